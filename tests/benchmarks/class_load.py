#!/usr/bin/env python3
"""Loads a class server on loopback, kills it midway, and prints a Markdown table.

Each learner is a thread that joins, then sends its reports and retries each until it is
acknowledged, as a learner's outbox does. The board is read throughout. It exits with 1 unless
every report is stored exactly once, and the board always answers in under a second.
"""

from __future__ import annotations

import argparse
import http.client
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from measuring import CHECKOUT, Failure

BOARD_TARGET_SECONDS = 1.0
BOARD_EVERY_SECONDS = 0.25
RETRY_SECONDS = 1.0
DOWN_SECONDS = 2.0
# The run is given up this long after its last report was due.
GRACE_SECONDS = 120.0
# A real check of a middling kernel sends about this much.
SOURCE_BYTES, MESSAGE_BYTES = 1500, 600
# As if one acknowledgement in this many were lost.
RESEND_EVERY = 10
EXERCISES = (CHECKOUT / "exercises/order.txt").read_text().split()
NO_ANSWER = (OSError, http.client.HTTPException)

# The learner's name, the report's id, and its source.
Stored = tuple[str, str, str]


def request(url: str, body: object = None, key: str = "") -> tuple[int, bytes]:
    parts = urlsplit(url)
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
    method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
    with closing(http.client.HTTPConnection(parts.netloc, timeout=10)) as connection:
        connection.request(method, parts.path, data, headers)
        response = connection.getresponse()
        return response.status, response.read()


class Server:
    def __init__(self, warpbook: str, folder: Path) -> None:
        self.db, self.log = folder / "class.db", folder / "server.log"
        self.command = [warpbook, "class", "serve", "--listen=127.0.0.1:0", f"--db={self.db}"]
        self.env = {**os.environ, "WARPBOOK_WORKSPACE": str(folder)}
        self.links = self.start()

    def start(self) -> dict[str, str]:
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.command, env=self.env, stdout=log, stderr=log)
        deadline = time.monotonic() + GRACE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            lines = self.log.read_text().split("\n")[:-1]
            links = dict(line.split(": ", 1) for line in lines if ": http" in line)
            if {"join", "board"} <= links.keys():
                return links
            time.sleep(0.01)
        self.kill()
        raise Failure(f"the server did not start:\n{self.log.read_text()}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stored(self) -> Counter[Stored]:
        sql = """SELECT name, reports.id, source FROM reports JOIN learners ON learners.id = learner
                 LEFT JOIN answers ON report = number"""
        with closing(sqlite3.connect(self.db)) as database:
            return Counter(database.execute(sql))


@dataclass
class Run:
    server: Server
    learners: int
    reports_each: int
    seconds: float
    start: float = field(default_factory=time.monotonic)
    over: threading.Event = field(default_factory=threading.Event)
    # Threads share these, and only append.
    acknowledged: list[Stored] = field(default_factory=list)
    retried: list[str] = field(default_factory=list)
    report_seconds: list[float] = field(default_factory=list)
    board_seconds: list[float] = field(default_factory=list)

    def pause(self, seconds: float) -> None:
        late = time.monotonic() > self.start + self.seconds + GRACE_SECONDS
        if late or self.over.wait(max(seconds, 0)):
            raise Failure(f"the run was given up after {len(self.acknowledged)} reports")

    def deliver(self, path: str, body: object, key: str) -> float:
        """Returns how long the try that succeeded took."""
        while True:
            start = time.perf_counter()
            try:
                status, text = request(self.server.links["join"] + path, body, key)
                if status == 200:
                    return time.perf_counter() - start
                if status != 429:
                    raise Failure(f"the server answered {status}: {text.decode()}")
            except NO_ANSWER:
                pass
            self.retried.append(path)
            self.pause(RETRY_SECONDS)

    def learn(self, number: int) -> None:
        name, key, chance = f"Learner {number}", uuid.uuid4().hex, random.Random(number)
        self.deliver("", {"key": key, "name": name}, key)
        for turn in range(self.reports_each):
            due = self.start + self.seconds * (turn + chance.random()) / self.reports_each
            self.pause(due - time.monotonic())
            report_id, passed = uuid.uuid4().hex, chance.random() < 0.5
            source = f"// {name}, check {turn}\n".ljust(SOURCE_BYTES, "x")
            timing = {"card": "V100", "answer_ms": 1 + chance.random(), "solution_ms": 1.0}
            report = {
                "id": report_id,
                "exercise": EXERCISES[turn * len(EXERCISES) // self.reports_each],
                "diagnosis": None if passed else chance.choice(["race", "out-of-bounds", "nan"]),
                "message": "x" * MESSAGE_BYTES,
                "source": source,
                "timing": timing if passed else None,
            }
            self.report_seconds.append(self.deliver("/reports", report, key))
            self.acknowledged.append((name, report_id, source))
            if (number + turn) % RESEND_EVERY == 0:
                self.deliver("/reports", report, key)

    def read_board(self) -> bytes:
        start = time.perf_counter()
        try:
            status, text = request(self.server.links["board"] + "/data")
        except NO_ANSWER as why:
            raise Failure(f"the board did not answer: {why}") from why
        if status != 200:
            raise Failure(f"the board answered {status}: {text.decode()}")
        self.board_seconds.append(time.perf_counter() - start)
        return text

    def restart(self) -> None:
        self.server.kill()
        time.sleep(DOWN_SECONDS)
        if self.server.start() != self.server.links:
            raise Failure("the links changed when the server restarted")

    def drive(self) -> None:
        has_restarted = False
        with ThreadPoolExecutor(self.learners) as pool:
            try:
                learners = [pool.submit(self.learn, number) for number in range(self.learners)]
                while not (has_restarted and all(learner.done() for learner in learners)):
                    is_midway = 2 * len(self.acknowledged) >= self.learners * self.reports_each
                    if is_midway and not has_restarted:
                        self.restart()
                        has_restarted = True
                    self.read_board()
                    self.pause(BOARD_EVERY_SECONDS)
                    for learner in learners:
                        if learner.done():
                            learner.result()
            finally:
                self.over.set()
        for learner in learners:
            learner.result()


def spread(seconds: list[float]) -> str:
    ms = sorted(1000 * each for each in seconds)
    high = ms[len(ms) * 95 // 100]
    return f"median {statistics.median(ms):.0f} ms, 95% within {high:.0f} ms, most {ms[-1]:.0f} ms"


def measure(run: Run) -> bool:
    run.drive()
    seconds, board = time.monotonic() - run.start, run.read_board()
    shown = json.loads(board)["learners"]
    checks = sum(work["checks"] for learner in shown for work in learner["work"].values())
    run.server.kill()
    sent, stored = Counter(run.acknowledged), run.server.stored()
    lost, extra = sum((sent - stored).values()), sum((stored - sent).values())
    rows = {
        "Load": f"{run.learners} learners, {len(sent)} reports in {seconds:.0f} s",
        "Outage": f"killed midway for {DOWN_SECONDS:g} s; {len(run.retried)} requests were retried",
        "Stored": f"{sum(stored.values())} reports: {lost} lost, {extra} doubled or altered",
        "A report is acknowledged": spread(run.report_seconds),
        f"The board answers ({len(run.board_seconds)} times)": spread(run.board_seconds),
        "The board at the end": f"{checks} checks, in {len(board) >> 10} KiB",
        "The database": f"{run.server.db.stat().st_size / 2**20:.0f} MiB",
    }
    print(f"Measured on {len(os.sched_getaffinity(0))} cores.\n\n| What | Result |\n|---|---|")
    for what, result in rows.items():
        print(f"| {what} | {result} |")
    is_exact = sent == stored and (len(shown), checks) == (run.learners, len(sent))
    return is_exact and max(run.board_seconds) < BOARD_TARGET_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--warpbook", metavar="PATH", default=str(CHECKOUT / "target/release/warpbook"))
    add("--learners", type=int, default=400, metavar="N", help="(default: 400)")
    add("--reports", type=int, default=50, metavar="N", help="from each learner (default: 50)")
    add("--seconds", type=float, default=60, help="over which they are spread (default: 60)")
    add("--folder", metavar="DIR", help="on the disk to try (default: the temporary folder)")
    given = parser.parse_args()
    warpbook = shutil.which(given.warpbook)
    if warpbook is None:
        parser.error(f"{given.warpbook} is not a program: run `cargo build --release`")
    if not (1 <= given.learners <= 2000 and 1 <= given.reports < 2000):
        parser.error("the server takes 1 to 2000 learners, and fewer than 2000 reports from each")
    if not 0 <= given.seconds <= 3600:
        parser.error("--seconds must be from 0 to 3600")
    if given.folder and not Path(given.folder).is_dir():
        parser.error(f"{given.folder} is not a folder")
    with tempfile.TemporaryDirectory(dir=given.folder) as folder:
        try:
            server = Server(warpbook, Path(folder))
            try:
                if not measure(Run(server, given.learners, given.reports, given.seconds)):
                    raise Failure("a report was not stored exactly once, or the board was slow")
            finally:
                server.kill()
        except Failure as why:
            print(f"error: {why}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
