"""What the release 7b73451 stored, and a scheduler that stands in for the one that ran its jobs."""

import json
import os
import shutil

from classroom import REPO, Server

SAVED = REPO / "tests/released/7b73451"

# The two servers' jobs are still running. Slurm has forgotten the others.
STAND_INS = {
    "sbatch": "echo 200",
    "squeue": 'case "$*" in *102*|*103*|*200*) echo "RUNNING|node1|None";; esac',
    "sacct": "true",
}


def copy(name, to):
    """Commands write to what they open, and the saved files must never change."""
    shutil.copytree(SAVED / name, to, dirs_exist_ok=True)
    return to


def give_scheduler(person, **other_scripts):
    folder = person.workspace.with_name(person.workspace.name + " commands")
    folder.mkdir()
    for name, script in (STAND_INS | other_scripts).items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    person.env["PATH"] = f"{folder}{os.pathsep}{person.env['PATH']}"


def saved_link():
    """Ada's address, key and name."""
    classes = json.loads((SAVED / "workspace/class.json").read_text())
    return classes["links"][classes["current"]]


def saved_class(instructor):
    """A server that has not been started, with the saved database."""
    copy("instructor", instructor.workspace)
    give_scheduler(instructor)
    return Server(instructor)


def saved_learner(person, server):
    """Ada, with her workspace as it was saved."""
    copy("workspace", person.workspace)
    give_scheduler(person)
    # The server takes its old port unless that is busy. Then she must join it where it is.
    if server.join != saved_link()["url"]:
        person.run("class", "join", server.join)
    return person
