"""Servers in jobs, reached from a laptop through the `ssh` line that warpbook prints."""

import re
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from machines import HERE, REPO, lacking, outside, wait_until

CELL = """
let gpu = Gpu::open()?;
let square = gpu.compile("__global__ void square(float* x) { x[threadIdx.x] *= x[threadIdx.x]; }")?;
let mut x = gpu.upload(&[1.0f32, 2.0, 3.0])?;
square.launch(1, 3, (&mut x,))?;
println!("{:?}", x.download()?);
"""


def choose_site(shell, connect):
    text = (REPO / f"src/cli/cluster/sites/{shell.site}.toml").read_text()
    site = shell.write("ours.toml", f'{text}login_host = "login"\nconnect = "{connect}"\n')
    shell.warpbook("job", "site", site)


def browse(shell, address, *cell, code=0):
    return shell.run(sys.executable, HERE / "browser.py", *cell, stdin=address, code=code).text


def assert_secret(shell, token):
    assert not [line for line in shell.machine.command_lines() if token in line]
    for folder in [shell.env["WARPBOOK_WORKSPACE"] / "jobs", shell.machine.root]:
        for path in filter(Path.is_file, folder.rglob("*")):
            if token.encode() in path.read_bytes():
                assert path.suffix not in (".sh", ".log") and not path.stat().st_mode & 0o077, path


@pytest.mark.parametrize(("scheduler", "connect"), [("slurm", "jump"), ("sge", "direct")])
def test_a_notebook_cell_runs_through_job_lab(request, laptop, scheduler, connect):
    if not (outside("WARPBOOK_HOME") / "jupyterlab-4/ready").exists():
        lacking("JupyterLab: run `warpbook setup --lab`")
    shell = request.getfixturevalue(scheduler)
    choose_site(shell, connect)
    lab = shell.json("job", "lab", "--gpus", "0", "--json")
    again = shell.warpbook("job", "lab").stdout
    assert lab["tunnel"] in again and lab["url"] in again
    assert len(shell.json("job", "status", "--json")["jobs"]) == 1

    port = urlsplit(lab["url"]).port
    listening = shell.run("ss", "-Hltn", f"sport = :{port}").stdout.split()[3]
    assert listening == {"jump": f"127.0.0.1:{port}", "direct": f"10.0.1.2:{port}"}[connect]
    assert "refused" in browse(laptop, lab["url"], code=1)
    with laptop.tunnel(lab["tunnel"]):
        assert "[1.0, 4.0, 9.0]" in browse(laptop, lab["url"], CELL)
        assert "403" in browse(laptop, f"http://localhost:{port}/api/kernels", code=1)
        assert_secret(shell, lab["url"].partition("token=")[2])

    shell.warpbook("job", "cancel")
    ours = re.compile(r"jupyterlab|warpbook\S* (kernel|internal)")
    wait_until(
        lambda: not any(map(ours.search, shell.machine.command_lines())),
        "JupyterLab and its kernel have gone",
    )


@pytest.mark.parametrize(("scheduler", "connect"), [("slurm", "direct"), ("sge", "jump")])
def test_the_book_is_served_from_a_job(request, laptop, scheduler, connect):
    shell = request.getfixturevalue(scheduler)
    choose_site(shell, connect)
    book = shell.json("job", "lab", "--book", "--gpus", "0", "--json")
    with laptop.tunnel(book["tunnel"]):
        assert "warpbook-live" in browse(laptop, book["url"])
    assert_secret(shell, book["url"].partition("token=")[2])


def test_a_server_that_cannot_start_shows_its_log(slurm):
    error = slurm.warpbook("job", "lab", "--book", "--module", "absent", code=2).stderr
    assert "failed with exit code 1" in error


def test_a_class_is_served_from_a_job(cluster, laptop):
    choose_site(cluster, "jump")
    first = cluster.warpbook("class", "serve", "--job")
    assert "Began a new class" in first.stderr
    said = first.stdout
    assert cluster.warpbook("class", "serve", "--job").stdout == said
    links = dict(re.findall(r"^(join|board): (\S+)$", said, re.MULTILINE))
    learner = {"WARPBOOK_WORKSPACE": cluster.folder / "ada"}
    cluster.warpbook("class", "join", links["join"], "--name", "Ada", env=learner)
    with laptop.tunnel(re.search(r"ssh .*", said)[0]):
        assert "Ada" in browse(laptop, links["board"].replace("10.0.1.2", "localhost") + "/data")
    assert_secret(cluster, links["board"].rpartition("/")[2])
