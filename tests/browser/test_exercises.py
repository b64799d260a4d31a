"""Exercises in the browser: verdicts, hints, progress, and errors on the reader's line."""

import json
import os
from pathlib import Path

import pytest

from building import REPO, exercise_file, warpbook
from tabs import Bench

SOLUTION = exercise_file("vector-add", "solution.cu")
NO_GUARD = exercise_file("vector-add", "mistakes/no-guard.cu")


def open_vector_add(tab, host):
    tab.open(host.root + "vector-add.html")
    return Bench.of_exercise(tab, "vector-add")


def test_an_exercise_is_solved_and_stays_solved(tab, host):
    bench = open_vector_add(tab, host)
    bench.write(NO_GUARD)
    assert host.downloads() == []
    assert "Not yet [out-of-bounds]" in bench.run()
    assert tab.text(f"{bench.selector} .wb-solved") is None

    bench.click("hint")
    assert "Hint 1 of" in tab.wait_for(f"{bench.selector} .wb-hints")
    bench.click("solution")
    assert SOLUTION in tab.wait_for(f"{bench.selector} .wb-answer")
    bench.write(SOLUTION)
    assert bench.state() == "Out of date"
    tab.press(bench.editor, "Shift+Enter")
    assert "Passed." in bench.finish()

    downloaded = host.downloads()
    tab.reload()
    assert bench.text() == SOLUTION
    assert bench.state() == "Done"
    assert tab.text(f"{bench.selector} .wb-solved") == "Solved"
    assert "Hint 1 of" in tab.text(f"{bench.selector} .wb-hints")
    assert tab.text('#mdbook-sidebar a[href$="vector-add.html"] .wb-progress').startswith("1/")
    assert bench.history() == [SOLUTION, NO_GUARD]
    # The focus alone starts a compiler that is stored.
    tab.press(bench.editor, "Escape")
    tab.wait_for(".wb-status", "The compiler is ready")
    assert "Passed." in bench.run()
    assert host.downloads() == downloaded


@pytest.mark.parametrize(
    ("exercise", "name"),
    [("vector-add", "mistakes/stops-short.cu"), ("vector-add", "mistakes/no-guard.cu")],
)
def test_a_verdict_has_the_commands_words(warm, exercise, name):
    source = exercise_file(exercise, name)
    answer = Path(os.environ["WARPBOOK_WORKSPACE"], "exercises", exercise, "kernel.cu")
    answer.parent.mkdir(parents=True, exist_ok=True)
    answer.write_text(source)
    command = json.loads(warpbook("check", exercise, "--json").stdout)
    reply = warm.run_job({"type": "check", "exercise": exercise, "source": source})
    assert reply["verdict"] == {"diagnosis": command["diagnosis"], "message": command["message"]}


@pytest.mark.parametrize(
    "exercise", sorted(path.parent.name for path in REPO.glob("exercises/*/reference.c"))
)
def test_the_solution_passes_and_the_starter_does_not(warm, exercise):
    for name, status in [("solution.cu", "ok"), ("starter.cu", "wrong")]:
        source = exercise_file(exercise, name)
        reply = warm.run_job({"type": "check", "exercise": exercise, "source": source})
        assert reply["status"] == status, reply["text"]
        assert "Remark" not in reply["text"]


def test_an_error_points_at_its_line_and_a_gap_is_no_mistake(chromium, host):
    bench = open_vector_add(chromium, host)
    lines = ["// <img src=x onerror=alert(1)> é", *SOLUTION.splitlines()]
    lines.insert(-1, "    oops = 1; // <b>bold</b>")
    bench.write("\n".join(lines))
    assert "<b>bold</b>" in bench.run()
    line = len(lines) - 1
    assert chromium.text(f'{bench.selector} [data-action="mark"]').startswith(f"Line {line}: ")
    assert chromium.text(f'{bench.selector} .wb-bands [data-line="{line}"]') == ""
    bench.click("mark")
    after_caret = "() => document.activeElement.value.slice(document.activeElement.selectionStart)"
    assert chromium.script(after_caret).startswith("oops")

    bench.write(
        "#include <cub/cub.cuh>\n"
        + SOLUTION.replace("{", "{ __shared__ cub::WarpReduce<int>::TempStorage room;", 1)
    )
    assert chromium.text(f'{bench.selector} [data-action="mark"]') is None
    assert "Not yet" not in bench.run()
    assert bench.state() == "Not supported here"
    assert (
        chromium.script(
            "() => JSON.parse(localStorage['warpbook:site:v1:progress:vector-add']).checks"
        )
        == 1
    )


def test_a_rust_exercise_says_that_it_cannot_run_and_keeps_its_hints(chromium, host):
    chromium.open(host.root + "vector-add.html")
    bench = Bench.of_exercise(chromium, "launch-shape")
    assert "cannot run in a browser" in chromium.text(f"{bench.selector} .wb-fixed")
    assert chromium.text(bench.editor) is None
    assert chromium.text(f"{bench.selector} .wb-hint") == "Hint 1"
