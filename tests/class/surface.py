"""Lists what outside programs can rely on, a line for each thing, by asking the real binary.

Run as a program, it writes a release's lists to the folder that it is given.
"""

import contextlib
import http.client
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from classroom import PATIENCE, SOLUTION, Client, User, binary, wait_until
from released import SAVED, saved_class, saved_learner, saved_link

# Jupyter, mdBook and job scripts use these, and no help lists them.
HIDDEN = [
    "kernel connection.json",
    "preprocess supports html",
    "check vector-add --file answer.cu --gpu-verdict verdict.json",
    "class serve --address-file job.address",
]


def help_for(words):
    """None if the words are refused."""
    done = subprocess.run([binary(), *words, "--help"], capture_output=True, text=True)
    return done.stdout if done.returncode == 0 else None


def section(text, heading):
    found = re.search(rf"^{heading}:\n((?:(?: .*)?\n)*)", text, re.M)
    return found[1] if found else ""


def commands(words=()):
    text = help_for(words)
    name = " ".join(["warpbook", *words])
    lines = {name}
    arguments = re.findall(r"^  [<\[]\S+", section(text, "Arguments"), re.M)
    for place, argument in enumerate(arguments, 1):
        lines.add(f"{name} (argument {place})")
        if argument.endswith("..."):
            lines.add(f"{name} (argument {place}, repeated)")
        if argument.lstrip().startswith("["):
            lines.add(f"{name} (argument {place}, left out)")
    # A heading other than "Options" may group some of the flags.
    for short, long, value in re.findall(r"^  (?:(-\w), |    )(--[\w-]+)( <|\[=)?", text, re.M):
        for flag in filter(None, (short, long)):
            lines.add(f"{name} {flag} VALUE" if value else f"{name} {flag}")
    for command in re.findall(r"^  (\S+)", section(text, "Commands"), re.M):
        if command != "help":
            lines |= commands((*words, command))
    return lines


def command_lines():
    return commands() | {f"warpbook {line}" for line in HIDDEN if help_for(line.split())}


def key_paths(value, path=""):
    """Such as `.learners[].hand.note`."""
    paths = set()
    if isinstance(value, dict):
        for key, inner in value.items():
            paths |= {f"{path}.{key}"} | key_paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            paths |= key_paths(item, f"{path}[]")
    return paths


def keys(name, value):
    return {f"{name}: {path}" for path in key_paths(value)}


def json_lines(ada, instructor):
    """The keys of each `--json` that needs no GPU."""
    folder = ada.workspace
    (folder / "race.cu").write_text("__global__ void k(int* x) { x[0] = threadIdx.x; }")
    (folder / "clean.cu").write_text("__global__ void k(int* x) { x[threadIdx.x] = 1; }")
    (folder / "words.md").write_text("# A lesson with no cells\n")
    lines = set()
    for command in [
        "list --json",
        "check vector-add --json",
        "check global-index --json",
        "check vector-add --file race.cu --json",
        "check no-such-exercise --json",
        "launch clean.cu k --grid 1 --block 32 --json -- zeros:32",
        "launch race.cu k --grid 1 --block 64 --json -- zeros:32",
        "run words.md --out results --json",
        "devices --json",
        "doctor --json",
        "bench vector-add --json",
        "job status --json",
        "job lab --book --json",
        "job submit --json -- true",
    ]:
        lines |= keys(command, printed_json(ada, command))
    for command in ["class grade --json", "class export --json"]:
        lines |= keys(command, printed_json(instructor, command))
    return lines


def printed_json(person, command):
    done = person.finish(*command.split(), cwd=person.workspace)
    assert done.stdout, f"{command}: {done.stderr}"
    return json.loads(done.stdout)


class Routes:
    """Asks a server, and notes each route that answers, with the keys of its reply."""

    def __init__(self, address, headers, **names):
        self.host = urlsplit(address).netloc
        self.headers = {"Content-Type": "application/json", **headers}
        self.names = names
        self.lines = set()

    def ask(self, route, body=None):
        method, path = route.split()
        data = json.dumps(body or {}) if method == "POST" else None
        with contextlib.closing(http.client.HTTPConnection(self.host, timeout=PATIENCE)) as server:
            server.request(method, path.format(**self.names), data, self.headers)
            response = server.getresponse()
            text = response.read().decode()
        if response.status != 200:
            print(f"{route} gave {response.status}: {text}", file=sys.stderr)
            return None
        is_json = response.getheader("Content-Type") == "application/json"
        reply = json.loads(text) if is_json else None
        self.lines |= {route} | keys(route, reply)
        return reply


def class_lines(server):
    tokens = {role: link.rpartition("/")[2] for role, link in server.links.items()}
    key = saved_link()["key"]
    routes = Routes(server.join, {"Authorization": f"Bearer {key}"}, **tokens)
    # Only a report with a time makes the board show its keys for times.
    timing = {"card": "a made-up card", "answer_ms": 2, "solution_ms": 1}
    Client(server, "Timed").report(timing=timing)
    # And only a learner who keeps failing makes it show those for being stuck.
    Client(server, "Stuck").fail(9, 6, 3)
    report = {"id": "a", "exercise": "vector-add", "diagnosis": None, "message": "", "source": ""}
    routes.ask("GET /join/{join}")
    routes.ask("POST /join/{join}", {"key": key, "name": None})
    routes.ask("POST /join/{join}/reports", {**report, "source": SOLUTION})
    routes.ask("POST /join/{join}/hand", {"raised": True, "note": "Here"})
    routes.ask("GET /board/{board}")
    routes.ask("GET /board/{board}/data")
    routes.ask("GET /board/{board}/learners/1/exercises/vector-add")
    routes.ask("POST /board/{board}/learners/1/lower")
    routes.ask("GET /projector/{projector}")
    routes.ask("GET /projector/{projector}/data")
    routes.ask("GET /static/favicon.svg")
    return routes.lines


@contextlib.contextmanager
def live_book(person):
    file = person.workspace / "book.address"
    command = [binary(), "serve", "--port", "0", "--no-open", "--address-file", file]
    with subprocess.Popen(command, env=person.env, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(file.exists, "the book writes its address")
            address = json.loads(file.read_text())
            token = address["path"].partition("token=")[2]
            yield Routes(f"http://{address['socket']}", {"X-Warpbook-Token": token})
        finally:
            process.terminate()


def book_lines(ada):
    with live_book(ada) as routes:
        for path in ("/", "/vector-add.html", "/api/status", "/api/exercises"):
            routes.ask(f"GET {path}")
        routes.ask("POST /api/hand", {"raised": True, "note": "Here"})
        saved = routes.ask("GET /api/exercises/stencil")
        routes.ask("POST /api/exercises/stencil/save", {"source": "//\n", "base": saved["source"]})
        for verb in ("hint", "reset", "solution"):
            routes.ask(f"POST /api/exercises/stencil/{verb}")
        return event_lines(routes) | routes.lines


def event_lines(routes):
    """Runs a cell that shows things and one that loses the session, for an event of every type."""
    lesson = "/api/lessons/vector-add"
    sources = ['println!("text");\nTable::new("A table", &["column"])', "std::process::exit(1);"]
    cells = [{"cell": index, "kind": "rust", "source": text} for index, text in enumerate(sources)]
    routes.ask(f"POST {lesson}/run", {"cells": cells})
    lines = set()

    def has_come(kind):
        for event in routes.ask(f"GET {lesson}/events")["events"]:
            lines.update(keys(f"the event {event['type']}", event))
        return f"the event {kind}: .type" in lines

    wait_until(lambda: has_come("restarted"), "the second cell has lost the session")
    routes.ask(f"POST {lesson}/stop")
    routes.ask(f"POST {lesson}/restart")
    return lines


def saved_lines(name):
    return set((SAVED / "surface" / f"{name}.txt").read_text().splitlines())


def write_lists(out, scratch):
    server = saved_class(User(scratch / "instructor")).start()
    try:
        ada = saved_learner(User(scratch / "ada"), server)
        lists = {"commands": command_lines(), "class-server": class_lines(server)}
        lists["json"] = json_lines(ada, server.instructor)
        lists["live-book"] = book_lines(ada)
    finally:
        server.kill()
    out.mkdir()
    for name, lines in lists.items():
        (out / f"{name}.txt").write_text("".join(f"{line}\n" for line in sorted(lines)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_lists(Path(sys.argv[1]), Path(folder))
