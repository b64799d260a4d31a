"""`check --submit`: the simulator judges an answer here, and a job times it on a GPU.

Only the last test has a GPU. In the others, fixtures/time-answer.sh stands in for the job's half.
Their figures are made up: they show that a verdict travels back, and nothing about speed.
"""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

from machines import HERE, PATIENCE, REPO, outside, wait_until

EXERCISE = "vector-add"
SOLUTION = (REPO / "exercises" / EXERCISE / "solution.cu").read_text()
# It differs from the solution, so a job that got the wrong one of the two is noticed.
ANSWER = SOLUTION + "// my own answer\n"
GPU_REQUEST = {"slurm": "--gres=gpu:{gpus}", "sge": "-l gpu={gpus}"}

STAND_IN_TIMING = {
    "card": "a stand-in with made-up times",
    "case": "n = 16777216",
    "answer_ms": 111.0,
    "solution_ms": 222.0,
    "library": ["a device copy of a", 333.0],
}
PASSED = {
    "diagnosis": None,
    "summary": "",
    "detail": None,
    "printed": "",
    "timing": STAND_IN_TIMING,
    "notes": [],
}
WRONG_AT_FULL_SIZE = {
    **PASSED,
    "diagnosis": "unwritten",
    "summary": "It passed on the simulator. But on a stand-in, c[65536] was not written.",
    "timing": None,
}


def write_answer(shell, text):
    shell.write(shell.env["WARPBOOK_WORKSPACE"] / "exercises" / EXERCISE / "kernel.cu", text)


def is_solved(shell):
    exercises = shell.json("list", "--json")["exercises"]
    return next(entry["solved"] for entry in exercises if entry["id"] == EXERCISE)


class StandIn:
    """Chooses a site whose launcher is fixtures/time-answer.sh."""

    def __init__(self, shell):
        self.shell = shell
        self.folder = shell.folder / "stand-in"
        self.folder.mkdir()
        launcher = shlex.join([str(HERE / "fixtures/time-answer.sh"), str(self.folder)])
        settings = {
            "title": "A stand-in",
            "scheduler": shell.site,
            "gpu_request": [GPU_REQUEST[shell.site]],
            "launcher": launcher,
        }
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in settings.items()]
        shell.warpbook("job", "site", shell.write("stand-in.toml", "".join(lines)))

    def check(self, verdict, *options):
        """Submits ANSWER, lets the job give this verdict, and returns what the learner saw."""
        exit_code = 0 if verdict["diagnosis"] is None else 1
        write_answer(self.shell, ANSWER)
        words = [outside("WARPBOOK_BIN"), "check", EXERCISE, "--submit", *options]
        check = self.shell.start(*words, stdout=subprocess.PIPE)

        def has_started():
            assert check.poll() is None, f"it did not wait for the job:\n{check.stdout.read()}"
            return (self.folder / "command").exists()

        try:
            wait_until(has_started, "the job starts")
            write_answer(self.shell, "// edited while the job waits\n")
            (self.folder / "verdict").write_text(json.dumps(verdict))
            (self.folder / "exit-code").write_text(str(exit_code))
            said = check.communicate(timeout=PATIENCE)[0]
        finally:
            self.shell.machine.stop(check)
        assert check.returncode == exit_code, said
        self.assert_the_job_got_the_answer()
        return said

    def assert_the_job_got_the_answer(self):
        [job] = self.shell.json("job", "status", "--json")["jobs"]
        log = Path(job["log"])
        assert (self.folder / "command").read_text().splitlines() == [
            str(outside("WARPBOOK_BIN").resolve()),
            *["--device", "gpu", "check", EXERCISE],
            *["--file", str(log.with_name("kernel.cu"))],
            *["--gpu-verdict", str(log.with_suffix(".verdict"))],
        ]
        assert (self.folder / "answer").read_text() == ANSWER


def test_the_learner_sees_the_jobs_timing(cluster):
    said = StandIn(cluster).check(PASSED)
    assert "Passed." in said and "not run on a GPU" not in said
    assert "Measured on a stand-in with made-up times, with n = 16777216:\n" in said
    for row in ["your kernel: 111 ms", "the solution: 222 ms", "a device copy of a: 333 ms"]:
        assert row in said
    assert is_solved(cluster)


def test_the_jobs_timing_is_in_the_json(slurm):
    report = json.loads(StandIn(slurm).check(PASSED, "--json"))
    assert report["passed"] is True and report["notes"] == []
    assert report["timing"] == STAND_IN_TIMING


def test_an_answer_that_is_wrong_at_full_size_is_not_solved(cluster):
    said = StandIn(cluster).check(WRONG_AT_FULL_SIZE)
    assert f"Not yet [unwritten]. {WRONG_AT_FULL_SIZE['summary']}" in said
    assert "Passed." not in said and "Measured" not in said
    assert not is_solved(cluster)


def test_a_real_gpu_times_the_answer_and_finds_a_fault_at_full_size(request, here):
    if not here.json("devices", "--json")["gpus"]:
        pytest.skip("this test needs a GPU")
    slurm = request.getfixturevalue("slurm")
    write_answer(slurm, ANSWER)
    report = slurm.json("check", EXERCISE, "--submit", "--json")
    assert report["timing"], report
    assert report["timing"]["answer_ms"] > 0 and report["timing"]["solution_ms"] > 0

    # The simulator's cases are all smaller than this.
    write_answer(slurm, ANSWER.replace("i < n", "i < n && i < 1000000"))
    report = slurm.json("check", EXERCISE, "--submit", "--json", code=1)
    assert report["diagnosis"] == "unwritten" and "It passed on the simulator" in report["message"]
