"""A bundle, made once and set up on a machine with no network and no Rust."""

import os
import re
import sys
import time
from pathlib import Path

import pytest

from machines import AS_LEARNER, LEARNER, PATIENCE, REPO, SYSTEM_PATH, Machine, Shell, outside

pytestmark = pytest.mark.slow
BUILD_SECONDS = 1500
# Jupyter's wheels suit one Python, so the same one makes the bundle and sets it up.
WITH_PYTHON = f"{Path(sys.executable).parent}:{SYSTEM_PATH}"


@pytest.fixture(scope="module")
def offline(sandbox):
    with Machine("offline", sandbox) as machine:
        yield machine


@pytest.fixture(scope="module")
def unpacked(offline):
    archive, folder = offline.root / "bundle.tar", offline.root / "our course"
    maker = Shell(offline.root, {**os.environ, "PATH": f"{WITH_PYTHON}:{os.environ['PATH']}"})
    maker.warpbook("bundle", "--runnable", "--out", archive, seconds=BUILD_SECONDS)
    folder.mkdir()
    offline.admin.run("tar", "-xf", archive, "-C", folder)
    archive.unlink()
    # Nothing that it was made from is left in sight.
    for source in [(outside("WARPBOOK_HOME") / "toolchain").read_text(), outside("WARPBOOK_HOME")]:
        offline.admin.run("mount", "-t", "tmpfs", "none", source)
    return folder / "warpbook"


def test_set_up_checks_glibc_and_cc_before_anything_else(offline, unpacked, here):
    script = here.write("setup.sh", (unpacked / "setup.sh").read_text())
    here.write("glibc", "2.999\n")
    assert "login node" in here.run("sh", script, code=2).stderr

    here.write("glibc", "2.9\n")
    (here.folder / "tools").mkdir()
    for name in ["cat", "dirname", "getconf", "head", "sort"]:
        (here.folder / "tools" / name).symlink_to(f"/usr/bin/{name}")
    assert "C compiler" in here.run("/bin/sh", script, env={"PATH": "tools"}, code=2).stderr


@pytest.fixture(scope="module")
def installed(offline, unpacked):
    env = {"PATH": WITH_PYTHON, "HOME": offline.home}
    offline.admin.run(unpacked / "setup.sh", env=env, seconds=BUILD_SECONDS)
    offline.admin.run("mount", "--bind", "-o", "ro", unpacked, unpacked)
    return unpacked


@pytest.fixture
def learner(offline, installed, here):
    """An empty home, after `module load cuda`."""
    home, cuda = here.env["HOME"], here.folder
    os.chown(home, LEARNER, LEARNER)
    env = {"PATH": f"{installed / 'bin'}:/usr/bin:/bin", "HOME": home}
    env.update(CUDA_HOME=cuda, CUDA_PATH=cuda, CUDA_ROOT=cuda, LD_LIBRARY_PATH=cuda)
    return Shell(home, env, offline)


def test_a_learner_runs_a_lesson_and_compiles_only_its_cells(offline, learner):
    learner.run(*AS_LEARNER, "sh", "-c", "! command -v cargo && ! command -v rustc")
    lesson = learner.start(*AS_LEARNER, "warpbook", "run", "vector-add", "--out", "out")
    compiled, deadline = set(), time.monotonic() + PATIENCE
    while lesson.poll() is None and time.monotonic() < deadline:
        compiled.update(re.findall(r"--crate-name (\w+)", " ".join(offline.command_lines())))
        time.sleep(0.03)
    assert lesson.poll() == 0
    assert (learner.folder / "out/vector-add.ipynb").stat().st_uid == LEARNER
    # evcxr calls a cell `ctx`, and cargo asks rustc about itself with `___`.
    assert compiled - {"___"} == {"ctx"}


def test_a_learner_checks_answers(learner, here):
    for exercise, name in [("vector-add", "solution.cu"), ("launch-shape", "solution.rs")]:
        answer = here.write(name, (REPO / "exercises" / exercise / name).read_text())
        learner.run(*AS_LEARNER, "warpbook", "check", exercise, "--file", answer)


def test_the_runnable_site_is_built_from_what_the_bundle_carries(learner):
    learner.run(*AS_LEARNER, "warpbook", "book", "--runnable", "--out", "site")
    for tool in ["llvm.core.wasm.pack", "warpbook.wasm.pack"]:
        assert (learner.folder / "site/runnable/tools" / tool).stat().st_size > 100_000


def test_jupyterlab_is_installed_from_the_bundles_wheels(offline, installed):
    offline.admin.run(installed / "home/jupyterlab-4/bin/python", "-m", "jupyterlab", "--version")
