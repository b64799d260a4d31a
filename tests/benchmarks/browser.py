"""The runnable site in Chromium, served from loopback: its size, a first Run, later checks."""

from __future__ import annotations

import shutil
import statistics
import threading
import time
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from measuring import CHECKOUT, Failure, Row, Settings, at_most, cost_of

MIB = 1 << 20


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any, **__: Any) -> None:
        pass


def size(what: str, size_bytes: int, limit_mib: int) -> Row:
    met = size_bytes <= limit_mib * MIB
    return Row(what, f"{size_bytes / MIB:.1f} MiB", target=f"at most {limit_mib} MiB", met=met)


def check(page: Any, exercise: str, attempt: int) -> float:
    """Seconds from the click until the pass shows. A comment makes the text new to the compiler."""
    cell = page.locator(f'[data-exercise="{exercise}"]')
    solution = (CHECKOUT / "exercises" / exercise / "solution.cu").read_text()
    cell.locator("textarea").fill(f"// attempt {attempt}\n{solution}")
    start = time.perf_counter()
    cell.evaluate("""(cell) => new Promise((resolve) => {
        const ended = () => cell.dataset.state !== "running" && resolve();
        new MutationObserver(ended).observe(cell, { attributes: true });
        cell.querySelector('[data-action="run"]').click();
    })""")
    seconds = time.perf_counter() - start
    if cell.get_attribute("data-state") != "ok":
        raise Failure(f"the solution of {exercise} did not pass:\n{cell.inner_text()}")
    return seconds


def first_run(chromium: Any, root: str) -> float:
    """In a browser that has just started, with nothing stored."""
    with chromium() as browser:
        page = browser.new_page()
        page.goto(root + "vector-add.html")
        return check(page, "vector-add", 0)


def later_checks(chromium: Any, root: str) -> Iterator[Row]:
    """Every exercise's solution, which meets every case and budget, and so takes the longest."""
    first_on_page: list[float] = []
    seconds: dict[str, float] = {}
    with chromium() as browser:
        page = browser.new_page()
        page.goto(root + "vector-add.html")
        check(page, "vector-add", 0)
        listed = page.evaluate("async () => (await import('./runnable/site.js')).site.exercises")
        lesson = None
        for exercise in listed:
            if exercise["lesson"] != lesson:
                lesson = exercise["lesson"]
                page.goto(f"{root}{lesson}.html")
                first_on_page.append(check(page, exercise["id"], 1))
            seconds[exercise["id"]] = check(page, exercise["id"], 2)
    median = statistics.median(seconds.values())
    yield at_most(f"A later check in the browser, median of {len(seconds)} solutions", median, 2)
    slowest = max(seconds, key=lambda name: seconds[name])
    yield Row(f"The slowest of them, {slowest}", f"{seconds[slowest]:.2f} s")
    stored = statistics.median(first_on_page)
    yield Row("The first check on a page, with the compiler stored, median", f"{stored:.2f} s")


def site(settings: Settings) -> Iterator[Row]:
    # Imported here, so that the other parts do not need it.
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        raise Failure("this needs Chromium on PATH")
    folder: Path = settings.scratch / "site"
    cost_of([settings.warpbook, "book", "--runnable", "--out", str(folder)])
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    yield size("The runnable site", sum(sizes), 50)
    yield size("Its largest file", max(sizes), 25)

    handler = partial(QuietHandler, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}/"
        chromium = partial(playwright.chromium.launch, executable_path=program)
        try:
            cold = statistics.median(first_run(chromium, root) for _ in range(settings.runs))
            yield at_most("The first Run in the browser, from a cold cache", cold, 10)
            yield from later_checks(chromium, root)
        finally:
            server.shutdown()
