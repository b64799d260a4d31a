"""The course's own jobs. The node has no GPU, so they use the simulator or say that they cannot."""

import json
from pathlib import Path

from machines import REPO

LESSON = "getting-started"
EXERCISE = "vector-add"


def answer(shell, name):
    path = shell.env["WARPBOOK_WORKSPACE"] / "exercises" / EXERCISE / "kernel.cu"
    shell.write(path, (REPO / "exercises" / EXERCISE / name).read_text())


def jobs(shell):
    return shell.json("job", "status", "--json")["jobs"]


def test_a_lesson_runs_in_a_job_and_its_report_comes_back(sge):
    lesson = sge.write("my lesson.md", '# Mine\n\n```rust\nprintln!("{}", 6 * 7);\n```\n')
    job = sge.submit("--gpus", "0", "--lesson", lesson.name)
    assert "42\n" in job["printed"]
    assert Path(job["results"], "my lesson.ipynb").exists()


def test_a_gpu_job_does_not_fall_back_to_the_simulator(slurm):
    assert "NVIDIA" in slurm.submit("--lesson", LESSON, code=2)["printed"]


def test_a_check_runs_in_a_job(slurm):
    answer(slurm, "starter.cu")
    job = slurm.submit("--gpus", "0", "--check", EXERCISE, code=1)
    assert "Not yet [unwritten]" in job["printed"]


def test_check_submit_sends_only_a_passing_answer(cluster):
    answer(cluster, "starter.cu")
    cluster.warpbook("check", EXERCISE, "--submit", code=1)
    assert not jobs(cluster)

    answer(cluster, "solution.cu")
    said = cluster.warpbook("check", EXERCISE, "--submit").stdout
    assert "It was not run on a GPU" in said and "NVIDIA" in said
    [job] = jobs(cluster)
    assert "00:05:00" in Path(job["log"]).with_name("job.sh").read_text()


def test_a_refused_timing_job_leaves_the_pass_standing(slurm):
    answer(slurm, "solution.cu")
    said = slurm.warpbook("check", EXERCISE, "--submit", env={"WARPBOOK_PARTITION": "absent"})
    assert "It was not run on a GPU" in said.stdout and "sinfo" in said.stdout


def test_a_rehearsal_runs_in_a_job_outside_the_classs_reservation(slurm):
    reservation = ["ReservationName=class", "StartTime=now+2days", "Duration=60"]
    slurm.run("scontrol", "create", *reservation, "Users=root", "Nodes=ALL")
    try:
        words = ["class", "rehearse", "--site", "slurm", "--reservation", "class", LESSON]
        said = slurm.warpbook("--device", "sim", *words).stdout
    finally:
        slurm.run("scontrol", "delete", reservation[0])
    assert f"lesson {LESSON}" in said and "solution of" in said and "Nothing broke" in said
    report = slurm.env["WARPBOOK_WORKSPACE"] / f"class/rehearsal/{LESSON}.json"
    assert json.loads(report.read_text())["device"] == "the simulator"
