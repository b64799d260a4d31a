"""A class server and its learners, each the real binary in a temporary folder."""

import contextlib
import csv
import http.client
import io
import json
import os
import re
import sqlite3
import subprocess
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

REPO = Path(__file__).resolve().parents[2]
# Seconds. Only a failing test waits this long, so it can suit a heavily loaded machine.
PATIENCE = 120
PASS, WRONG, FAILED = 0, 1, 2


def binary():
    assert "WARPBOOK_BIN" in os.environ, "set WARPBOOK_BIN to the warpbook binary"
    return str(Path(os.environ["WARPBOOK_BIN"]).absolute())


def lacking(what):
    if os.environ.get("WARPBOOK_REQUIRE_ALL") == "1":
        pytest.fail(f"this needs {what}, and WARPBOOK_REQUIRE_ALL is set")
    pytest.skip(f"this needs {what}")


def wait_until(condition, what, seconds=PATIENCE):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)
    return value


def exercise_text(exercise, name):
    return (REPO / "exercises" / exercise / name).read_text()


SOLUTION = exercise_text("vector-add", "solution.cu")
OVERRUN = exercise_text("vector-add", "mistakes/no-guard.cu")


def request(url, body=None, key=None):
    """A GET, or with a body a POST. Returns the status and the text."""
    parts = urlsplit(url)
    headers = {"Content-Type": "application/json"}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    with contextlib.closing(connection):
        # The server may refuse a large body before it has all been sent.
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            connection.request(method, parts.path, data, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


class User:
    """Someone with a workspace of their own."""

    def __init__(self, workspace):
        self.workspace = workspace
        self.env = {**os.environ, "WARPBOOK_WORKSPACE": str(workspace)}

    def run(self, *args, status=PASS, **options):
        """Returns all that it printed, stdout first."""
        done = self.finish(*args, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def finish(self, *args, timeout=PATIENCE, **options):
        command = [binary(), *map(str, args)]
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=timeout, **options
        )

    def json(self, *args):
        done = self.finish(*args, "--json")
        assert done.returncode == PASS, done.stdout + done.stderr
        return json.loads(done.stdout)

    def join(self, server, name):
        printed = self.run("class", "join", server.join, f"--name={name}")
        self.key = re.search(r"--key (\w+)", printed)[1]
        return printed

    def answer_file(self, exercise="vector-add"):
        is_kernel = (REPO / "exercises" / exercise / "starter.cu").exists()
        return self.workspace / "exercises" / exercise / ("kernel.cu" if is_kernel else "answer.rs")

    def save(self, source, exercise="vector-add"):
        self.answer_file(exercise).parent.mkdir(parents=True, exist_ok=True)
        self.answer_file(exercise).write_text(source)

    def check(self, source, status, exercise="vector-add"):
        self.save(source, exercise)
        return self.run("check", exercise, status=status)

    def queued(self):
        return sorted(self.workspace.glob("outbox/*/*.json"))

    def wait_until_sent(self):
        wait_until(lambda: not self.queued(), "the outbox is empty")

    def senders(self):
        """The background processes that are sending this workspace's reports."""
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                is_sender = process.cmdline()[1:] == ["internal", "send"]
                if is_sender and process.environ().get("WARPBOOK_WORKSPACE") == str(self.workspace):
                    found.append(process)
        return found

    def stop_senders(self):
        for sender in self.senders():
            with contextlib.suppress(psutil.NoSuchProcess):
                sender.kill()
        wait_until(lambda: not self.senders(), "the senders have ended")


class Client:
    """A learner who speaks the protocol directly, and so may report anything."""

    def __init__(self, server, name):
        self.server, self.key = server, uuid.uuid4().hex
        status, text = request(server.join, {"key": self.key, "name": name})
        assert status == 200, text

    def send(self, **fields):
        """Reports a pass of vector-add, unless the fields say otherwise."""
        usual = {"id": uuid.uuid4().hex, "exercise": "vector-add", "diagnosis": None}
        body = {**usual, "message": "Passed.", "source": SOLUTION, **fields}
        return request(f"{self.server.join}/reports", body, self.key)

    def report(self, **fields):
        status, text = self.send(**fields)
        assert status == 200, text

    def fail(self, *minutes_ago, **fields):
        for minutes in minutes_ago:
            self.report(diagnosis="race", age_seconds=60 * minutes, **fields)

    def raise_hand(self, note="", **fields):
        hand = {"raised": True, "note": note, **fields}
        status, text = request(f"{self.server.join}/hand", hand, self.key)
        assert status == 200, text


class Server:
    """`warpbook class serve`, and the instructor's other commands on its database."""

    def __init__(self, instructor):
        self.instructor, self.process = instructor, None
        self.db = instructor.workspace / "class.db"
        self.log = instructor.workspace.with_name(instructor.workspace.name + ".log")

    def start(self, *args, listen="127.0.0.1:0", **options):
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                [binary(), "class", "serve", *(["--listen", listen] if listen else []), *args],
                env=self.instructor.env,
                stdout=output,
                stderr=output,
                **options,
            )

        def printed_links():
            assert self.process.poll() is None, self.log.read_text()
            printed = self.log.read_text()
            links = dict(re.findall(r"^(join|board|projector): (\S+)\n", printed, re.M))
            return len(links) == 3 and links

        self.links = wait_until(printed_links, "it prints its links")
        self.join, self.board = self.links["join"], self.links["board"]
        self.projector = self.links["projector"]
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def data(self, path="data"):
        status, text = request(f"{self.board}/{path}")
        assert status == 200, text
        return json.loads(text)

    def change(self, learner, verb, **fields):
        """As a button on the board does."""
        status, text = request(f"{self.board}/learners/{learner}/{verb}", fields)
        assert status == 200, text

    def code(self, learner, exercise="vector-add"):
        return self.data(f"learners/{learner}/exercises/{exercise}")["source"]

    def query(self, sql):
        with contextlib.closing(sqlite3.connect(self.db, timeout=PATIENCE)) as database:
            database.isolation_level = None
            return database.execute(sql).fetchall()

    def sources(self):
        """Of every stored report, oldest first."""
        sql = "SELECT source FROM reports LEFT JOIN answers ON report = number ORDER BY at, number"
        return [source for (source,) in self.query(sql)]

    def csv_bytes(self):
        command = [binary(), "class", "export", "--db", self.db]
        return subprocess.run(command, capture_output=True, check=True).stdout

    def rows(self):
        return list(csv.DictReader(io.StringIO(self.csv_bytes().decode("utf-8-sig"), newline="")))

    def grade(self, *args):
        return self.instructor.json("class", "grade", *args)["grades"]
