"""What a job's script deletes. It runs with no scheduler, as a user who owns only one folder."""

import os
from pathlib import Path

import pytest

from machines import AS_LEARNER, LEARNER, Shell, lacking


def run_job(here: Shell, module: str, work: str, code: int = 0) -> Path:
    """`module` is the shell text that loading a module runs."""
    if os.geteuid() != 0:
        lacking("root, to become another user")
    words = ["job", "script", "--site", "slurm", "--module", "theirs", "--", "bash", "-c", work]
    script = here.write("../job.sh", here.warpbook(*words).stdout)
    startup = here.write("../startup.sh", f"module() {{ {module}; }}\n")
    for name in ["submitted", "tmp"]:
        (here.folder.parent / name).mkdir()
    for path in [here.folder.parent, *here.folder.parent.rglob("*")]:
        os.chown(path, LEARNER, LEARNER, follow_symlinks=False)
    env = {
        "BASH_ENV": startup,
        "SLURM_JOB_ID": 1,
        "SLURM_SUBMIT_DIR": here.folder.parent / "submitted",
        "TMPDIR": here.folder.parent / "tmp",
    }
    here.run(*AS_LEARNER, "bash", script, env=env, code=code)
    assert (here.folder.parent / "submitted/job-1.exit").read_text() == f"{code}\n"
    assert not list((here.folder.parent / "tmp").iterdir()), "the scratch folder is removed"
    return here.folder.parent / "submitted/job-1"


@pytest.mark.parametrize("ending", ["true", "false"], ids=["loads", "fails"])
def test_a_modules_variables_name_nothing_that_is_deleted(here: Shell, ending: str) -> None:
    thesis = here.write("../theirs/work/thesis.txt", "years of work")
    (thesis.parent / "latest").symlink_to("thesis.txt")
    names = ["scratch", "SCRATCH", "job", "status", "file", "link", "warpbook_scratch"]
    settings = " ".join(f"{name}={thesis.parents[1]}" for name in names)
    results = run_job(here, f"export {settings}; {ending}", "touch made", int(ending == "false"))
    assert (thesis.parent / "latest").read_text() == "years of work"
    assert (results / "made").exists() == (ending == "true")


def test_only_the_scripts_own_links_are_removed(here: Shell) -> None:
    for name in ["input", ".hidden", "a b\nc", "relinked", "replaced", "deleted"]:
        here.write(name, "original")
    (here.folder / "broken").symlink_to("nowhere")
    work = (
        "echo 1 > step-1; ln -s step-1 latest; ln -s $0/input alias; ln -sfn step-1 relinked; "
        "rm replaced deleted; echo new > replaced"
    )
    results = run_job(here, "true", work.replace("$0", str(here.folder)))
    kept = sorted(path.name for path in results.iterdir())
    assert kept == ["alias", "latest", "relinked", "replaced", "step-1"]
    assert (results / "latest").is_symlink() and (results / "relinked").read_text() == "1\n"
    assert (here.folder / "replaced").read_text() == (here.folder / "deleted").read_text()
