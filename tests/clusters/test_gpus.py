"""When a node's GPUs are hidden from a job, and what is fetched for a node with no network."""

import os
import sys
from pathlib import Path

import pytest

from machines import HERE, REPO, Shell, outside

HIDDEN = "[cards are hidden]"
VISIBLE = "[cards are visible]"


def devices(shell: Shell, *options: str) -> list[str | Path]:
    """A command that meets fixtures/driver.c in place of a driver."""
    for name in ["libcuda.so", "libcuda.so.1"]:
        shell.run("cc", "-shared", "-fPIC", "-o", name, HERE / "fixtures/driver.c")
    return ["env", f"LD_LIBRARY_PATH={shell.folder}", outside("WARPBOOK_BIN"), *options, "devices"]


def test_a_job_number_alone_hides_nothing(slurm: Shell) -> None:
    # A container has no scheduler to ask.
    for path in [slurm.env["PATH"], "/nowhere"]:
        env, *rest = devices(slurm)
        assert VISIBLE in slurm.run(env, "SLURM_JOB_ID=999999", f"PATH={path}", *rest).text
    report = slurm.warpbook("doctor", env={"SLURM_JOB_ID": 999999}, code=None).stdout
    assert "GPUs" in report and "asked for no GPU" not in report


def test_a_job_that_lost_its_gpus_variables_keeps_its_gpu(slurm: Shell) -> None:
    lost = ["CUDA_VISIBLE_DEVICES", "SLURM_STEP_GPUS", "SLURM_JOB_GPUS", "SLURM_GPUS_ON_NODE"]
    without = ["env", *[f"--unset={name}" for name in lost]]
    assert VISIBLE in slurm.run("srun", "--gres=gpu:1", *without, *devices(slurm)).text


def test_slurms_word_hides_the_gpus_until_it_is_overruled(slurm: Shell) -> None:
    said = slurm.run("srun", *devices(slurm)).text
    assert HIDDEN in said and "this job asked for no GPU" in said and "--device gpu" in said
    assert VISIBLE in slurm.run("srun", *devices(slurm, "--device", "gpu"), code=2).text
    # It is another machine, such as the one where `salloc` was typed.
    elsewhere = ["unshare", "--uts", "sh", "-c", 'hostname other && exec "$@"', "-"]
    assert VISIBLE in slurm.run("srun", *elsewhere, *devices(slurm)).text


def test_our_own_cpu_job_hides_the_gpus_until_it_is_overruled(cluster: Shell) -> None:
    printed = cluster.submit("--gpus", "0", "--", *devices(cluster))["printed"]
    assert HIDDEN in printed and "this job asked for no GPU" in printed
    insisting = devices(cluster, "--device", "gpu")
    assert VISIBLE in cluster.submit("--gpus", "0", "--", *insisting, code=2)["printed"]


def test_a_persons_own_choice_is_not_overruled(here: Shell) -> None:
    here.env["CUDA_VISIBLE_DEVICES"] = ""
    said = here.run(*devices(here, "--device", "gpu"), code=2).text
    assert HIDDEN in said and "CUDA_VISIBLE_DEVICES hides" in said


@pytest.mark.parametrize(
    ("options", "glibc", "fetched"),
    [
        ("slurm", "2.28", ["cublas-cu12==12.9.1.4", "cuda-nvcc-cu12==12.9.86"]),
        ("fsu", "2.17", ["cublas-cu12==12.6.4.1"]),
        ("midway2", "2.17", ["cuda-nvrtc-cu11==11.8.89", "cublas-cu11==11.11.3.6"]),
        ("midway2 --gpus 0", "2.17", []),
    ],
)
def test_a_nodes_libraries_are_fetched_first(
    here: Shell, options: str, glibc: str, fetched: list[str]
) -> None:
    """A stand-in for pip notes the first wheel of each request, and one for sbatch refuses."""
    home = here.folder / "our-home"
    home.mkdir()
    (home / "nvrtc-12.9.86").symlink_to(outside("WARPBOOK_HOME") / "nvrtc-12.9.86")
    asked = here.write("asked", "")
    programs = {
        "python3": f'printf "%s\\n" "$@" | sed -n "s/^nvidia-//p" | head -1 >> {asked}',
        "getconf": f"echo glibc {glibc}",
        "sbatch": "echo it came to sbatch >&2; exit 1",
    }
    for name, line in programs.items():
        here.write(f"bin/{name}", f"#!/bin/sh\n{line}\n").chmod(0o755)
    env = {
        "PATH": f"{here.folder / 'bin'}{os.pathsep}{here.env['PATH']}",
        "WARPBOOK_HOME": home,
        "WARPBOOK_DEVICE": "sim",
    }
    words = ["job", "submit", "--check", "vector-add", "--site", *options.split()]
    assert "it came to sbatch" in here.warpbook(*words, env=env, code=2).stderr
    assert asked.read_text().split() == fetched


def test_the_pinned_wheels_install_with_glibc_2_17(here: Shell) -> None:
    """It asks the package index, and downloads nothing."""
    words = (REPO / "src/platform/home.rs").read_text().split('"')
    pins = [word.split("==") for word in words if word.startswith("nvidia-")]
    pip = Shell(here.folder, dict(os.environ))
    listed = {}
    for name in {name for name, _ in pins}:
        ask = ["index", "versions", name, "--platform=manylinux2014_x86_64", "--only-binary=:all:"]
        listed[name] = pip.run(sys.executable, "-m", "pip", *ask).stdout.replace(",", " ").split()
    too_new = [[name, version] for name, version in pins if version not in listed[name]]
    assert too_new == [["nvidia-cublas-cu12", "12.9.1.4"]], "only that has an older twin"
