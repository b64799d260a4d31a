"""Exercises in a notebook: help, progress, and answers that also change elsewhere."""

import json
import os
import shutil

import nbformat
import pytest

from harness import answer_file, exercise_text, warpbook
from kernel_client import Kernel

NAME = "vector-add"
SOLUTION = exercise_text(NAME, "solution.cu")


@pytest.fixture(scope="module")
def kernel(kernelspec, sandbox):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPBOOK_WORKSPACE", str(sandbox / "mon carnet"))
        with Kernel() as shared:
            yield shared


@pytest.fixture(autouse=True)
def empty_workspace(kernel):
    shutil.rmtree(os.environ["WARPBOOK_WORKSPACE"], ignore_errors=True)


def cell(comment):
    return f"%%exercise {NAME}\n{SOLUTION}// {comment}"


def improve_elsewhere():
    answer_file(NAME).write_text(f"{SOLUTION}// from the book\n")


def test_hints_solutions_and_progress_need_no_terminal(kernel):
    assert f":hint {NAME}" in kernel.fails(f"%%exercise {NAME}\n")
    first = kernel.ok(f":hint {NAME}")
    assert "Hint 1 of" in first
    assert "Hint 2 of" not in first
    assert "Hint 2 of" in kernel.ok(" %Hint Vector_Add\r\n")
    assert SOLUTION in kernel.ok(f":solution {NAME}")
    assert f"tried   {NAME}" in kernel.ok(":progress")
    kernel.ok(cell("mine"))
    assert f"solved  {NAME}" in kernel.ok(":progress")
    with open(os.path.join(os.environ["WARPBOOK_WORKSPACE"], "progress.json")) as file:
        entry = json.load(file)["exercises"][NAME]
    assert (entry["hints"], entry["saw_solution"]) == (2, True)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (":hint", "name an exercise"),
        (":solution vector-ad", NAME),
        (f":hint {NAME}\nlet x = 1;", "cell to itself"),
        (f":restore {NAME}", "number"),
        (f":restore {NAME} 9", "no version 9"),
    ],
)
def test_a_mistyped_command_is_explained(kernel, code, message):
    assert message in kernel.fails(code)


def test_an_older_cell_does_not_replace_a_newer_answer(kernel):
    kernel.ok(cell("older"))
    improve_elsewhere()
    # What the first kernel remembers must not be needed.
    with Kernel() as restarted:
        for each in (kernel, restarted):
            assert f":load {NAME}" in each.ok(cell("older"))
            assert "from the book" in answer_file(NAME).read_text()

    (payload,) = kernel.ask("execute", f":load {NAME}")["payload"]
    assert payload == {"source": "set_next_input", "text": cell("from the book"), "replace": False}


def test_new_work_replaces_a_newer_answer_and_says_how_to_get_it_back(kernel):
    kernel.ok(cell("older"))
    improve_elsewhere()
    assert f":restore {NAME} 2" in kernel.ok(cell("new work"))
    assert "new work" in answer_file(NAME).read_text()
    assert "// from the book" in kernel.ok(f":history {NAME}")
    assert kernel.ok(f":history {NAME} 2") == f"{SOLUTION}// from the book\n"
    kernel.ok(f":restore {NAME} 2")
    assert "from the book" in answer_file(NAME).read_text()


def test_going_back_and_forth_in_one_notebook_needs_no_notice(kernel):
    for comment in ("one", "two", "one"):
        assert ":restore" not in kernel.ok(cell(comment))
        assert answer_file(NAME).read_text().endswith(f"// {comment}\n")
    assert f":restore {NAME}" in kernel.ok(f":reset {NAME}")
    assert answer_file(NAME).read_text() == exercise_text(NAME, "starter.cu")


def test_a_notebook_that_asks_for_a_hint_also_runs_with_no_jupyter(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(f":hint {NAME}")])
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    assert "Hint 1 of" in warpbook("run", tmp_path / "mine.ipynb", "--out", tmp_path / "out")
