"""Jobs on real Slurm and real Grid Engine."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from machines import PATIENCE, REPO, outside, wait_until

AWKWARD = [
    "",
    "two words",
    'it\'s "quoted"',
    "$HOME $(touch oops) `touch oops`",
    "%j %% 100%",
    "one\n#$ -l h_rt=0\n#SBATCH --time=0\r\n",
    "back\\slash * ~ ; é!",
    "--gpus",
]
SHOW_ARGUMENTS = "import json, sys; json.dump(sys.argv[1:], open('arguments.json', 'w'))"
SITE_FILES = sorted((REPO / "src/cli/cluster/sites").glob("*.toml"))
assert SITE_FILES, "with no site files, pytest would skip their tests"


def start(shell, *words):
    return shell.json("job", "submit", "--json", *words)


def wait_for_log(job, text):
    log = Path(job["log"])
    wait_until(lambda: log.exists() and text in log.read_text(), f"the job prints {text}")


@pytest.mark.parametrize("path", SITE_FILES, ids=lambda path: path.stem)
def test_every_built_in_sites_script_is_accepted_and_runs(request, path):
    is_slurm = 'scheduler = "slurm"' in path.read_text()
    shell = request.getfixturevalue("slurm" if is_slurm else "sge")
    shell.write("hello.py", "import os; print('loaded', os.environ.get('LOADEDMODULES'))")
    options = ["--site", path.stem, *(["--account", "abc123"] if path.stem == "expanse" else [])]
    shell.write("job.sh", shell.warpbook("job", "script", *options, "hello.py").stdout)
    number = shell.run(*(["sbatch", "--parsable"] if is_slurm else ["qsub", "-terse"]), "job.sh")
    stem = shell.folder / f"job-{number.stdout.strip()}"
    code = stem.with_suffix(".exit")
    wait_until(lambda: code.exists() and code.read_text(), "the job ends")
    log = stem.with_suffix(".log").read_text()
    assert code.read_text() == "0\n" and "loaded" in log, log
    assert ("Pretend V100" in log) == ("gpu_modules" in path.read_text()), log


def test_a_job_loads_modules_works_in_scratch_and_brings_results_back(cluster):
    cluster.write("input.txt", "data")
    work = 'pwd -P > place; cp input.txt copy.txt; echo "loaded $LOADEDMODULES"'
    job = cluster.submit("--module", "cuda", "--module", "extra", "--", "bash", "-c", work)
    results = Path(job["results"])
    assert (job["state"], job["exit_code"]) == ("completed", 0)
    assert "GPU 0: Pretend V100" in job["printed"] and "loaded cuda:extra" in job["printed"]
    assert sorted(path.name for path in results.iterdir()) == ["copy.txt", "place"]
    assert (results / "copy.txt").read_text() == "data"
    assert not Path((results / "place").read_text().strip()).exists()
    assert cluster.warpbook("job", "logs").stdout == job["printed"]


def test_a_failed_job_gives_its_exit_code_and_its_results_so_far(cluster):
    # Grid Engine runs a job again if it exits with 99, and holds it for 100.
    for code in [7, 99, 100, 139]:
        job = cluster.submit("--", "bash", "-c", f"touch half; exit {code}", code=code)
        assert (job["state"], job["exit_code"]) == ("failed", code)
        assert Path(job["results"], "half").exists()
    assert "failed with exit code 7" in cluster.warpbook("job", "status").stdout


def test_a_missing_module_stops_the_job(cluster):
    job = cluster.submit("--module", "absent", "--", "echo", "carried on", code=1)
    assert "absent" in job["printed"] and "carried on" not in job["printed"]
    # It had no scratch folder yet, so there is nothing to copy back.
    assert not Path(job["results"]).exists() and "cp:" not in job["printed"]


def test_logs_are_followed_while_the_job_runs(cluster):
    go = cluster.folder / "go"
    work = 'echo first; until [ -e "$0" ]; do sleep 0.1; done; echo second'
    job = start(cluster, "--", "bash", "-c", work, go)
    words = [outside("WARPBOOK_BIN"), "job", "logs", "--follow"]
    follower = cluster.start(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert "first\n" in follower.stdout
    assert any("is running on" in line for line in follower.stderr)
    assert cluster.job(job["id"])["state"] == "running"
    go.touch()
    assert follower.communicate(timeout=PATIENCE)[0] == "second\n"
    assert cluster.job(job["id"])["state"] == "completed"


def test_a_waiting_job_says_why_and_both_kinds_can_be_cancelled(cluster):
    running = start(cluster, "--gpus", "4", "--", "bash", "-c", "echo started; exec sleep 987")
    wait_for_log(running, "started")
    wait_until(lambda: "sleep 987" in cluster.machine.command_lines(), "the command runs")
    waiting = start(cluster, "--", "true")
    reason = {"slurm": "busy", "sge": "gpu"}[cluster.site]
    wait_until(lambda: reason in cluster.job(waiting["id"])["reason"], "it says why it waits")
    for job in [waiting, running]:
        assert "is cancelled" in cluster.warpbook("job", "cancel", job["id"]).stdout
        assert cluster.job(job["id"])["state"] == "stopped"
    wait_until(lambda: "sleep 987" not in cluster.machine.command_lines(), "the command has gone")
    assert "already ended" in cluster.warpbook("job", "cancel").stdout


def test_wait_fails_when_someone_else_cancels_the_job(cluster):
    cancel = {"slurm": "scancel $SLURM_JOB_ID", "sge": "qdel $JOB_ID"}[cluster.site]
    job = cluster.submit("--", "bash", "-c", f"{cancel}; sleep 600", code=2)
    assert job["state"] == "stopped"


def test_a_job_that_reaches_its_time_limit_says_so(sge):
    job = sge.submit("--time", "2s", "--", "sleep", "600", code=2)
    assert "time limit" in job["reason"]


def test_arguments_and_names_stay_literal(cluster):
    name = "1 it's $x %j\n#$ -N é"
    job = cluster.submit("--name", name, "--", sys.executable, "-c", SHOW_ARGUMENTS, *AWKWARD)
    assert job["name"] == name
    assert [path.name for path in Path(job["results"]).iterdir()] == ["arguments.json"]
    assert json.loads(Path(job["results"], "arguments.json").read_text()) == AWKWARD


@pytest.mark.parametrize(
    "name", ['it\'s "a b" é', "$HOME $JOB_ID `id`", "100%j %%", "one\ntwo", "a\\b", "a:b,c=d"]
)
def test_paths_stay_literal(cluster, name):
    source = cluster.write(f"{name}/{name}.py", "print('ran'); open('made', 'w')")
    cluster.folder = source.parent
    cluster.env["WARPBOOK_WORKSPACE"] = source.parent / name
    job = cluster.submit("--site", cluster.site, source.name)
    assert "ran\n" in job["printed"]
    assert Path(job["results"], "made").exists()
    assert source.parent / name in Path(job["log"]).parents


def test_a_cu_file_is_compiled_for_the_card_and_run(cluster):
    site, architecture = {"slurm": ("fsu", "sm_61"), "sge": ("arc4", "sm_70")}[cluster.site]
    cluster.write("my add.cu", '#!/bin/sh\necho "ran with $1"')
    printed = cluster.submit("--site", site, "my add.cu", "a b")["printed"]
    assert f"-arch={architecture} " in printed and "ran with a b\n" in printed
    cluster.write("my add.cu", "#error broken")
    assert "#error broken" in cluster.submit("--site", site, "my add.cu", code=1)["printed"]


def test_a_python_file_uses_the_active_environment(cluster):
    cluster.write("helper.py", "")
    cluster.write("main.py", "import helper, sys; print('prefix', sys.prefix)")
    cluster.run(sys.executable, "-m", "venv", "--without-pip", "my env")
    job = cluster.submit("main.py", env={"VIRTUAL_ENV": cluster.folder / "my env"})
    assert f"prefix {cluster.folder / 'my env'}\n" in job["printed"]


def test_the_examples_are_copied_and_edits_are_kept(here):
    paths = [Path(line) for line in here.warpbook("job", "examples").stdout.splitlines()]
    assert {path.name for path in paths} == {"device_query.cu", "matmul_tiled.cu", "vector_add.cu"}
    paths[0].write_text("mine")
    here.warpbook("job", "examples")
    assert paths[0].read_text() == "mine"


@pytest.mark.parametrize(
    ("scheduler", "options", "fix"),
    [
        ("slurm", "--partition absent", "sinfo -s"),
        ("slurm", "--time 13h", "--time"),
        ("slurm", "--gpus 5", "--gpus"),
        ("slurm", "--mem 2T", "--mem"),
        ("slurm", "--cpus 400", "--cpus"),
        ("slurm", "--reservation absent", "scontrol show reservation"),
        ("sge", "--gpu-type absent", "qconf -sc"),
        ("sge", "--gpus 5", "fewer GPUs"),
        ("sge", "--partition absent", "qconf -sql"),
        ("sge", "--account absent", "qconf -sprjl"),
    ],
)
def test_a_schedulers_refusal_comes_with_its_fix(request, scheduler, options, fix):
    shell = request.getfixturevalue(scheduler)
    error = shell.warpbook("job", "submit", *options.split(), "--", "true", code=2).stderr
    assert fix in error.partition("help:")[2], error
    assert shell.json("job", "status", "--json") == {"jobs": []}


def test_slurms_variables_do_not_override_the_script(slurm):
    env = {"SBATCH_PARTITION": "absent", "SBATCH_OUTPUT": "/dev/null"}
    job = slurm.submit("--partition", "gpu2", "--", "printenv", "SLURM_JOB_PARTITION", env=env)
    assert job["printed"].endswith("gpu2\n")


def test_a_job_gets_the_cores_and_memory_that_it_asks_for(cluster):
    job = cluster.submit("--cpus", "4", "--mem", "64M", "--", "env")
    given = {"slurm": ["SLURM_CPUS_PER_TASK=4", "SLURM_MEM_PER_NODE=64"], "sge": ["NSLOTS=4"]}
    assert set(given[cluster.site]) <= set(job["printed"].splitlines())


def test_a_job_is_followed_and_cancelled_in_its_own_cluster(slurm):
    """Several clusters need a database. With these wrappers, ours is reached only by name."""
    by_name = '[ "$1" = --clusters=far ] || { echo Invalid job id >&2; exit 1; }; shift'
    wrappers = {
        "sbatch": 'far=$SLURM_CLUSTERS; unset SLURM_CLUSTERS; echo "$(/usr/bin/sbatch "$@");$far"',
        "squeue": f'{by_name}; echo CLUSTER: far; exec /usr/bin/squeue "$@"',
        "scancel": f'{by_name}; exec /usr/bin/scancel "$@"',
    }
    for name, line in wrappers.items():
        slurm.write(f"bin/{name}", f"#!/bin/sh\n{line}\n").chmod(0o755)
    slurm.env["PATH"] = f"{slurm.folder / 'bin'}:{slurm.env['PATH']}"
    words = ["job", "submit", "--json", "--", "bash", "-c", "echo started; exec sleep 600"]
    job = slurm.json(*words, env={"SLURM_CLUSTERS": "far"})
    assert job["cluster"] == "far"
    wait_for_log(job, "started")
    assert slurm.job(job["id"])["state"] == "running"
    assert "is cancelled" in slurm.warpbook("job", "cancel", f"{job['id']}@far").stdout
    wait_until(lambda: not slurm.machine.admin.run("squeue", "--noheader").stdout, "it has ended")
