"""Nothing that a learner types in the book is lost, whatever replaces it."""

import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

import samples
from forwarder import Forwarder
from harness import Server, answer_file, exercise_text, wait_until, warpbook

LESSON = "vector-add"
EXERCISE = "grid-stride"
FIRST_CELL = f"{LESSON}:1"
# The answer and an ordinary cell must behave alike.
either = pytest.mark.parametrize("name", [EXERCISE, FIRST_CELL])


@pytest.fixture(scope="module")
def server(sandbox, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPBOOK_WORKSPACE", str(sandbox / "mon passé"))
        with Server(tmp_path_factory.mktemp("serve") / "log", "serve", "--port", "0") as shared:
            yield shared


@pytest.fixture(autouse=True)
def workspace(server):
    root = Path(os.environ["WARPBOOK_WORKSPACE"])
    shutil.rmtree(root, ignore_errors=True)
    return root


class Tab:
    """The lesson in a tab, and one of its cells."""

    def __init__(self, page, server, name, port=None):
        self.page, self.name = page, name
        page.goto(f"http://localhost:{port or server.port}/{LESSON}.html?token={server.token}")
        selector = f'[data-exercise="{name}"]' if name == EXERCISE else '[data-cell="0"]'
        self.cell = page.locator(selector)
        self.editor = self.cell.get_by_role("textbox")
        self.alert = self.cell.get_by_role("alert")

    def button(self, name):
        return self.cell.get_by_role("button", name=name, exact=True)

    def save(self, text):
        with self.page.expect_response("**/save"):
            self.editor.fill(text)

    @contextmanager
    def typing_unseen(self, text):
        """Types, and reaches the server only after the block has changed the same text."""
        self.page.route("**/api/**", lambda route: route.abort())
        self.editor.fill(text)
        self.editor.blur()
        yield
        self.page.unroute("**/api/**")
        self.editor.focus()


def document(name):
    return json.loads(warpbook("history", name, "--json"))["documents"][0]


def versions(name):
    return [version["source"].strip() for version in document(name)["versions"]]


def saved(name):
    return Path(document(name)["file"]).read_text().strip()


@either
def test_a_reset_can_be_undone_after_a_reload(page, server, name):
    tab = Tab(page, server, name)
    original = tab.editor.input_value()
    # Sooner than it would be saved.
    tab.editor.fill("// mine")
    tab.button("Reset").click()
    expect(tab.editor).to_have_value(original)

    page.reload()
    expect(tab.button("History")).to_be_visible()
    assert "// mine" in warpbook("history", name)
    tab.button("Undo reset").click()
    expect(tab.editor).to_have_value("// mine")
    assert saved(name) == "// mine"
    expect(tab.button("Reset")).to_be_visible()


@either
def test_versions_are_restored_from_the_page_and_the_terminal(page, server, name):
    tab = Tab(page, server, name)
    first = f"// {samples.MARKUP}"
    for text in (first, "// second", "// second, and more"):
        tab.save(text)
    assert versions(name) == [first], "a step that only adds makes no version"

    tab.button("History").press("Enter")
    expect(tab.cell.get_by_role("region").locator("pre")).to_have_text(first)
    assert not page.locator("#injected").count()
    tab.button("Restore version 1").press("Enter")
    expect(tab.editor).to_have_value(first)
    expect(tab.button("History")).to_be_focused()

    warpbook("history", name, "--restore", "2")
    tab.editor.focus()
    expect(tab.editor).to_have_value("// second, and more")


@pytest.mark.parametrize(
    ("choice", "winner", "loser"),
    [
        ("Keep this page's text", "// page", "// terminal"),
        ("Load the saved answer", "// terminal", "// page"),
    ],
)
def test_the_side_that_loses_a_conflict_is_kept(page, server, choice, winner, loser):
    tab = Tab(page, server, EXERCISE)
    tab.save("// both")
    with tab.typing_unseen("// page"):
        answer_file(EXERCISE).write_text("// terminal\n")
    expect(tab.alert).to_contain_text("// terminal")
    tab.button(choice).click()
    expect(tab.alert).to_be_hidden()
    expect(tab.editor).to_have_value(winner)
    assert (saved(EXERCISE), versions(EXERCISE)) == (winner, [loser])


def test_a_reset_during_a_conflict_keeps_both_sides(page, server):
    tab = Tab(page, server, EXERCISE)
    tab.save("// both")
    with tab.typing_unseen("// page"):
        answer_file(EXERCISE).write_text("// terminal\n")
    expect(tab.alert).to_be_visible()
    tab.button("Reset").click()
    expect(tab.editor).to_have_value(exercise_text(EXERCISE, "starter.cu").removesuffix("\n"))
    assert versions(EXERCISE) == ["// page", "// terminal"]


@either
def test_a_second_tab_asks_before_it_wins(page, server, name):
    first = Tab(page, server, name)
    first.save("// both")
    second = Tab(page.context.new_page(), server, name)
    expect(second.editor).to_have_value("// both")
    with second.typing_unseen("// second tab"):
        first.save("// first tab")
    expect(second.alert).to_contain_text("// first tab")
    assert saved(name) == "// first tab"

    second.button("Keep this page's text").click()
    expect(second.alert).to_be_hidden()
    first.editor.blur()
    first.editor.focus()
    expect(first.editor).to_have_value("// second tab")
    assert "// first tab" in versions(name)


def test_two_tabs_closed_with_no_server_both_keep_their_text(page, server):
    with Forwarder(server.port) as tunnel:
        tabs = [Tab(page.context.new_page(), server, FIRST_CELL, tunnel.port) for _ in range(2)]
        tunnel.drop()
        for tab, text in zip(tabs, ["// first tab", "// second tab"], strict=True):
            tab.editor.fill(text)
        for tab in tabs:
            tab.page.close()
        tunnel.connected = True
        with page.expect_response("**/save"):
            Tab(page, server, FIRST_CELL, tunnel.port)
    assert (saved(FIRST_CELL), versions(FIRST_CELL)) == ("// second tab", ["// first tab"])


def test_damaged_progress_stops_no_answer_from_being_saved(page, server, workspace):
    workspace.mkdir()
    (workspace / "progress.json").write_text("")
    tab = Tab(page, server, EXERCISE)
    tab.editor.fill("// mine")
    wait_until(lambda: saved(EXERCISE) == "// mine", "the answer is saved")
    tab.button("Hint").click()
    expect(tab.alert).to_contain_text("warpbook repair")


def test_a_text_that_cannot_be_saved_says_so_and_stays(page, server):
    tab = Tab(page, server, FIRST_CELL)
    type_zero = "e => { e.value = '// zero \\0'; e.dispatchEvent(new Event('input')); }"
    tab.editor.evaluate(type_zero)
    expect(tab.alert).to_contain_text("zero byte")
    page.reload()
    expect(tab.editor).to_have_value("// zero \0")
