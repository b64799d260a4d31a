"""Edits that a browser stored with the release 7b73451 are still in their editors."""

import json
import shutil

import pytest

from harness import REPO, Server, wait_until

SAVED = REPO / "tests/released/7b73451"
CELL = 'println!("Ada changed this cell");'
ANSWER = "// Ada's answer, which the server never got"


@pytest.fixture
def server(tmp_path):
    """The saved lesson, with today's page around it. An edit belongs to its cell's first text."""
    book = shutil.copytree(REPO / "book", tmp_path / "book", ignore=shutil.ignore_patterns("src"))
    shutil.rmtree(book / "recordings")
    for name in ("book/src", "book/recordings", "kernels"):
        shutil.copytree(SAVED / "course" / name, tmp_path / name)
    env = {"WARPBOOK_WORKSPACE": str(tmp_path / "workspace")}
    with Server(tmp_path / "serve.log", "serve", "--port", "0", "--source", book, env=env) as ours:
        yield ours


def texts_in_editors(page):
    read = "editors => editors.map(editor => editor.value ?? editor.innerText)"
    return [text.strip() for text in page.get_by_role("textbox").evaluate_all(read)]


def test_an_edited_cell_and_an_unsaved_answer_come_back(page, server):
    stored = json.loads((SAVED / "browser/local-storage.json").read_text())
    page.goto(server.root)
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    page.goto(f"{server.root}vector-add.html?token={server.token}")
    for _ in range(2):
        wait_until(lambda: {CELL, ANSWER} <= set(texts_in_editors(page)), "both edits are shown")
        assert texts_in_editors(page).count(CELL) == 1
        page.wait_for_load_state()
        page.reload()
