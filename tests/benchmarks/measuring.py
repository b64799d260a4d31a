"""What the parts of feedback.py share: the table's rows, and the cost of one command."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]


class Failure(Exception):
    """The work went wrong, so its time means nothing."""


@dataclass(frozen=True)
class Settings:
    warpbook: str
    stock: str | None
    runs: int
    oclgrind_size: int
    scratch: Path


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str = ""
    target: str = ""
    # None where there is no target, or no peer to compare with.
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "yes", False: "no", None: ""}[self.met]
        return f"| {self.work} | {self.ours} | {self.peer} | {self.target} | {verdict} |"


def at_most(work: str, seconds: float, limit: float) -> Row:
    return Row(work, f"{seconds:.2f} s", target=f"at most {limit:g} s", met=seconds <= limit)


def versus(work: str, ours: float, peer: str, theirs: float | None, factor: float) -> Row:
    target = "no slower" if factor == 1 else f"{factor:g} times less"
    if theirs is None:
        return Row(work, f"{ours:.2f} s", f"skipped: no {peer}", target)
    compared = f"{peer}: {theirs:.2f} s, {theirs / ours:.1f} times ours"
    return Row(work, f"{ours:.2f} s", compared, target, theirs >= factor * ours)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    stdout: str
    stderr: str


def cost_of(command: list[str], folder: Path = CHECKOUT) -> Cost:
    """Runs a command that must succeed. CPU time includes the children that it waits for."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdout=out, stderr=err)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        stdout, stderr = out.read(), err.read()
    if child.returncode != 0:
        raise Failure(f"{shlex.join(command)} exited with {child.returncode}:\n{stdout}{stderr}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, stdout, stderr)


def median_cost(command: list[str], runs: int) -> Cost:
    """The run with the median time, after one that is thrown away."""
    costs = [cost_of(command) for _ in range(runs + 1)][1:]
    return sorted(costs, key=lambda cost: cost.seconds)[runs // 2]
