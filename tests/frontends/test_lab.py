"""`warpbook lab`: JupyterLab in a real browser."""

import os
import re
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

import samples
from harness import REPO, Server, answer_file, descendants, living, wait_until, warpbook

NOTEBOOK = "vector-add.ipynb"


def start_lab(folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    lab = Server(folder / "lab.log", "lab", "--port", str(port))
    wait_until(lambda: is_listening(lab.port), "JupyterLab listens")
    return lab


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def in_workspace(name):
    return next(Path(os.environ["WARPBOOK_WORKSPACE"]).rglob(name))


@pytest.fixture
def lab(browser, tmp_path):
    with start_lab(tmp_path) as server:
        yield server
        children = descendants(server.process.pid)
    wait_until(lambda: not living(children), "JupyterLab and its kernel have gone", 60)


def run(cell, source):
    editor = cell.locator(".cm-content")
    editor.fill(source)
    editor.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def test_edit_run_plot_finding_stop_and_reload(page, lab):
    for notebook in (REPO / "notebooks").glob("*.ipynb"):
        assert in_workspace(notebook.name)
    page.goto(lab.address)
    page.locator(".jp-DirListing-item", has_text=NOTEBOOK).dblclick()
    expect(page.locator("#jp-bottom-panel")).to_contain_text(re.compile(r"warpbook.* \| Idle"))
    notebook = page.locator(".jp-Notebook:visible")
    diagram = notebook.locator(".jp-RenderedMarkdown img").first
    page.wait_for_function("image => image.naturalWidth > 0", arg=diagram.element_handle())

    # A new cell at the top, which JupyterLab draws however little of the notebook is in view.
    notebook.locator(".jp-Cell .jp-InputPrompt").first.click()
    page.keyboard.press("a")
    cell = notebook.locator('.jp-CodeCell[data-windowed-list-index="0"]')

    output = run(cell, f"let treasure = 42; {samples.PLOT}")
    expect(output.locator("svg, img").first).to_be_visible()
    expect(run(cell, samples.OVERRUN)).to_contain_text("out[threadIdx.x] = 1;")
    expect(cell.locator(".jp-InputPrompt")).to_have_text("[2]:")
    expect(run(cell, samples.ENDLESS_LOOP)).to_contain_text("looping")
    page.locator('[data-command="notebook:interrupt-kernel"]:visible').first.click()
    expect(output).to_contain_text(":replay")
    expect(cell.locator(".jp-InputPrompt")).to_have_text("[3]:")
    run(cell, ":replay")
    expect(cell.locator(".jp-InputPrompt")).to_have_text("[4]:")

    page.keyboard.press("Control+s")
    wait_until(lambda: '":replay"' in in_workspace(NOTEBOOK).read_text(), "the notebook is saved")
    page.reload()
    expect(page.locator("#jp-bottom-panel")).to_contain_text(re.compile(r"warpbook.* \| Idle"))
    expect(run(cell, "treasure + 1")).to_contain_text("43")


def test_a_hint_and_the_saved_answer_appear_in_the_notebook(page, lab):
    warpbook("list")
    answer_file("stencil").write_text("// from the terminal\n")
    page.goto(lab.address.replace("/lab?", "/lab/workspaces/help/tree/matmul.ipynb?"))
    expect(page.locator("#jp-bottom-panel")).to_contain_text(re.compile(r"warpbook.* \| Idle"))
    notebook = page.locator(".jp-Notebook:visible")
    notebook.locator(".jp-Cell .jp-InputPrompt").first.click()
    page.keyboard.press("a")
    cell = notebook.locator('.jp-CodeCell[data-windowed-list-index="0"]')
    expect(run(cell, ":hint stencil")).to_contain_text("Hint 1 of")
    run(cell, ":load stencil")
    added = notebook.locator('.jp-CodeCell[data-windowed-list-index="1"] .cm-content')
    expect(added).to_contain_text("// from the terminal")


def test_a_second_start_keeps_the_learners_notebooks(tmp_path):
    start_lab(tmp_path).stop()
    mine = in_workspace("matmul.ipynb")
    edited = mine.read_text().replace("# ", "# My ", 1)
    mine.write_text(edited)
    with start_lab(tmp_path):
        assert mine.read_text() == edited
