"""The live book: the server's guards, and the page in a real browser."""

import http.client
import json
import os
import re

import psutil
import pytest
from playwright.sync_api import expect

import samples
from forwarder import Forwarder
from harness import (
    PATIENCE,
    REPO,
    Server,
    answer_file,
    descendants,
    exercise_text,
    is_solved,
    living,
    wait_until,
    warpbook,
)

LESSON = "getting-started"
RUN = {"cells": [{"cell": 0, "kind": "rust", "source": "6 * 7"}], "all": False}


def routes():
    """Each method and path in the table from which the router is built."""
    source = "".join(path.read_text() for path in (REPO / "src/cli/serve").rglob("*.rs"))
    entries = re.findall(r'\broute\(\s*"(/[^"]*)",(.*)', source)
    # A lesson and an exercise have this name, so it suits every path.
    return sorted(
        (method.upper(), "/api" + re.sub(r"\{\w+\}", "vector-add", path))
        for path, handlers in entries
        for method in re.findall(r"\b(get|post|put|patch|delete)\(", handlers)
    )


def request(server, method, path, body=None, headers=None):
    """Asks the server itself, whatever Host says. A header of None is left out."""
    headers = {
        "X-Warpbook-Token": server.token,
        "Content-Type": "application/json",
        **(headers or {}),
    }
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    sent = {name: value for name, value in headers.items() if value is not None}
    connection.request(method, path, json.dumps(body or {}) if method == "POST" else None, sent)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def start_server(folder, *args, env=None):
    return Server(folder / "serve.log", "serve", "--port", "0", *args, env=env)


@pytest.fixture(scope="module")
def server(sandbox, tmp_path_factory):
    warpbook("setup")
    with start_server(tmp_path_factory.mktemp("serve"), "--allow-host", "portal.test") as shared:
        yield shared


@pytest.fixture
def page(page):
    """Also fails a test whose page throws, or asks any other host for anything."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    local = re.compile(r"file:|data:|http://localhost:")
    page.on("request", lambda sent: local.match(sent.url) or faults.append(sent.url))
    yield page
    assert not faults


@pytest.fixture
def lesson(page, server):
    """The first lesson, with no session yet."""
    request(server, "POST", f"/api/lessons/{LESSON}/restart")
    visit(page, server.root, server.token)
    return page


def visit(page, root, token, name=LESSON):
    page.goto(f"{root}{name}.html?token={token}")
    expect(page.locator(".wb-bar")).to_have_attribute("data-status", "ready")


def cell(page, index):
    return page.locator(f'.wb-cell[data-cell="{index}"]')


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def run(target, source=None, state="ok"):
    """Runs a cell from the keyboard, and returns its live output."""
    editor = target.get_by_role("textbox")
    if source is not None:
        editor.fill(source)
    with target.page.expect_response("**/run"):
        editor.press("Shift+Enter")
    expect(target).to_have_attribute("data-state", re.compile(f"ok|error|skipped|{state}"))
    assert target.get_attribute("data-state") == state, target.inner_text()
    return target.locator(".wb-live")


class TestGuards:
    def test_it_listens_on_loopback_only(self, server):
        sockets = psutil.Process(server.process.pid).net_connections()
        addresses = {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN}
        assert addresses
        assert addresses <= {"127.0.0.1", "::1"}

    def test_the_routes_that_are_tried_include_all_of_the_first_release(self):
        listed = (REPO / "tests/released/7b73451/surface/live-book.txt").read_text()
        released = re.findall(r"^(GET|POST) (/api/[^\s:]+)$", listed, re.MULTILINE)
        assert ("POST", "/api/hand") in released
        for method, path in released:
            assert (method, path.replace("stencil", "vector-add")) in routes()

    @pytest.mark.parametrize(("method", "route"), routes())
    def test_every_route_needs_the_token(self, server, method, route):
        for token in (None, "", server.token[:-1], server.token + "0"):
            headers = {"X-Warpbook-Token": token}
            assert request(server, method, route, RUN, headers)[0] == 401

    def test_pages_need_no_token_and_do_not_hold_it(self, server):
        status, text = request(server, "GET", "/", headers={"X-Warpbook-Token": None})
        assert status == 200
        assert "warpbook-live" in text
        assert server.token not in text

    @pytest.mark.parametrize(
        ("host", "origin", "status"),
        [
            ("localhost:9", "http://localhost:9", 200),
            ("portal.test", "https://portal.test", 200),
            ("other.test", None, 403),
            ("localhost.other.test", None, 403),
            ("localhost:9", "http://other.test", 403),
            ("localhost:9", "http://localhost:10", 403),
            ("localhost:9", "null", 403),
        ],
    )
    def test_host_and_origin_are_checked(self, server, host, origin, status):
        headers = {"Host": host, "Origin": origin}
        assert request(server, "GET", "/api/status", headers=headers)[0] == status

    @pytest.mark.parametrize("dots", ["../", "%2e%2e/", "..%2f"])
    def test_files_outside_the_book_are_not_served(self, server, sandbox, dots):
        private = sandbox / "private.txt"
        private.write_text("not for the web")
        for path in (f"/{dots * 12}{str(private)[1:]}", f"/{private}"):
            status, text = request(server, "GET", path)
            assert status in (400, 404)
            assert "not for the web" not in text

    def test_bad_requests_are_refused(self, server):
        assert request(server, "POST", "/api/lessons/nonsense/run", RUN)[0] == 404
        assert request(server, "GET", "/api/exercises/nonsense")[0] == 404
        assert request(server, "POST", f"/api/lessons/{LESSON}/run", {"cells": 3})[0] in (400, 422)

    def test_a_save_based_on_an_older_answer_is_refused(self, server):
        body = {"source": "// stale", "base": "// never the saved answer"}
        assert request(server, "POST", "/api/exercises/stencil/save", body)[0] == 409
        assert "stale" not in request(server, "GET", "/api/exercises/stencil")[1]


def test_the_token_leaves_the_address_and_serves_the_next_page(page, server):
    page.goto(f"{server.root}{LESSON}.html")
    expect(page.locator(".wb-status")).to_contain_text("Token needed")
    page.goto(server.address)
    expect(page.locator(".wb-status")).to_contain_text(re.compile("simulator", re.IGNORECASE))
    assert page.url == server.root
    page.goto(f"{server.root}{LESSON}.html")
    expect(page.locator(".wb-bar")).to_have_attribute("data-status", "ready")


def test_edit_run_plot_finding_and_reload(lesson):
    cell(lesson, 0).get_by_role("textbox").fill("let first = 20;")
    expect(run(cell(lesson, 1), 'println!("{}", first + 22);')).to_contain_text("42")
    expect(cell(lesson, 0)).to_have_attribute("data-state", "ok")
    expect(run(cell(lesson, 1), samples.PLOT).locator(".wb-figure svg")).to_be_visible()
    finding = run(cell(lesson, 2), samples.OVERRUN, "error").locator(".wb-finding")
    expect(finding).to_contain_text("out[threadIdx.x] = 1;")

    lesson.reload()
    expect(cell(lesson, 0).get_by_role("textbox")).to_have_value("let first = 20;")
    expect(cell(lesson, 1).locator(".wb-live svg")).to_be_visible()
    expect(finding).to_be_visible()

    run(cell(lesson, 3), state="skipped")
    button(cell(lesson, 3), "Go to that cell").click()
    expect(button(cell(lesson, 2), "Run")).to_be_focused()


def test_run_all_keeps_the_recordings_and_reset_session_clears_the_outputs(lesson):
    button(lesson, "Run all").click()
    last = lesson.locator('.wb-cell[data-kind="rust"]').last
    expect(last).to_have_attribute("data-state", re.compile("ok|error|skipped"))
    assert not lesson.locator('.wb-cell:not([data-kind="exercise"], [data-state="ok"])').count()

    cell(lesson, 0).get_by_text("Recorded on").click()
    expect(cell(lesson, 0).locator(".wb-recorded .wb-text").first).to_be_visible()
    expect(cell(lesson, 0).locator(".wb-live")).to_be_visible()

    button(lesson, "Reset session").click()
    expect(lesson.locator(".wb-live:visible")).to_have_count(0)
    expect(run(cell(lesson, 0), "gpu", "error")).to_contain_text("cannot find")


def test_output_streams_until_stop_and_one_button_replays(lesson):
    cell(lesson, 0).get_by_role("textbox").fill("let treasure = 42;")
    expect(run(cell(lesson, 1), samples.ENDLESS_LOOP, "running")).to_contain_text("looping")
    button(cell(lesson, 1), "Stop").click()
    expect(cell(lesson, 1).get_by_role("alert")).to_contain_text("treasure")
    expect(cell(lesson, 1)).to_have_attribute("data-state", "error")
    expect(cell(lesson, 0)).to_have_attribute("data-state", "idle")

    button(lesson, "Replay earlier cells").click()
    expect(cell(lesson, 0)).to_have_attribute("data-state", "ok")
    expect(button(lesson, "Replay earlier cells")).to_have_count(0)
    expect(run(cell(lesson, 1), "treasure")).to_contain_text("42")


def test_text_stays_text(lesson):
    markup = samples.MARKUP
    for source, state in [
        (f'println!("{markup}"); eprintln!("{markup}"); "{markup}"', "ok"),
        (f'let mut t = Table::new("{markup}", &["{markup}"]); t.row(["{markup}"]); t', "ok"),
        (f'Picture::bars("{markup}", "{markup}", &[("{markup}", 1.0)])?', "ok"),
        (f'assert!(false, "{markup}");', "error"),
        (f'let n: u8 = "{markup}";', "error"),
        (samples.OVERRUN.replace("= 1; }", f"= 1; }} // {markup}"), "error"),
    ]:
        expect(run(cell(lesson, 0), source, state)).to_contain_text(markup)
        assert not lesson.locator("#injected").count()


def test_reset_can_be_undone(lesson):
    editor = cell(lesson, 0).get_by_role("textbox")
    original = editor.input_value()
    editor.fill("let mine = 1;")
    expect(cell(lesson, 0).locator(".hljs-keyword")).to_have_text("let")
    button(cell(lesson, 0), "Reset").click()
    expect(editor).to_have_value(original)
    button(cell(lesson, 0), "Undo reset").click()
    expect(editor).to_have_value("let mine = 1;")


def test_the_editor_keeps_its_keys_but_never_traps_tab(lesson):
    editor, address = cell(lesson, 0).get_by_role("textbox"), lesson.url
    editor.focus()
    lesson.keyboard.press("Tab")
    expect(button(cell(lesson, 0), "Run")).to_be_focused()

    editor.fill("")
    lesson.keyboard.type("s/? {\nx")
    for key in ("ArrowLeft", "Tab", "Tab", "Shift+Tab", "ArrowRight", "Escape", "Tab"):
        lesson.keyboard.press(key)
    expect(editor).to_have_value("s/? {\n        x")
    expect(button(cell(lesson, 0), "Run")).to_be_focused()
    expect(lesson.locator("#mdbook-searchbar")).to_be_hidden()
    assert lesson.url == address


def test_a_remark_shows_under_a_pass(page, server):
    visit(page, server.root, server.token, "memory")
    exercise = page.locator('.wb-cell[data-exercise="image-2d"]')
    run(exercise, exercise_text("image-2d", "poor/ignores-y.cu"))
    expect(exercise.locator(".wb-pass")).to_be_visible()
    expect(exercise.locator(".wb-remark")).to_contain_text("Remark [repeated-work].")


def test_an_exercise_is_shared_with_the_terminal(page, server):
    visit(page, server.root, server.token, "vector-add")
    exercise = page.locator('.wb-cell[data-exercise="global-index"]')
    section = page.locator(".wb-exercise", has=exercise)
    editor, solution = exercise.get_by_role("textbox"), exercise_text("global-index", "solution.cu")

    run(exercise, state="error")
    button(section, "Hint").click()
    expect(section.locator(".wb-hints > div")).to_have_count(1)
    button(section, "Solution").click()
    expect(section.locator(".wb-answer")).to_contain_text("__global__")
    expect(section.locator(".wb-solved")).to_be_hidden()

    expect(run(exercise, solution.strip()).locator(".wb-pass")).to_be_visible()
    expect(section.locator(".wb-solved")).to_be_visible()
    expect(page.locator("a.active .wb-progress")).to_contain_text(re.compile("^[1-9]/"))
    assert answer_file("global-index").read_text() == solution
    assert is_solved("global-index")

    button(section, "Reset").click()
    expect(editor).to_have_value(exercise_text("global-index", "starter.cu").removesuffix("\n"))
    button(section, "Undo reset").click()
    wait_until(lambda: answer_file("global-index").read_text() == solution, "the undo is saved")


def test_a_tunnel_that_drops_loses_nothing_and_overwrites_nothing(page, server):
    exercise, saved = page.locator('[data-exercise="grid-stride"]'), answer_file("grid-stride")
    editor, bar = exercise.get_by_role("textbox"), page.locator(".wb-bar")
    with Forwarder(server.port) as tunnel:
        visit(page, f"http://localhost:{tunnel.port}/", server.token, "vector-add")
        editor.fill("// from the page")
        wait_until(lambda: saved.is_file() and "the page" in saved.read_text(), "it is saved")
        editor.blur()
        saved.write_text("// from the terminal\n")
        editor.focus()
        expect(editor).to_have_value("// from the terminal")

        tunnel.drop()
        expect(bar).to_contain_text("Reconnecting")
        editor.fill("// offline")
        saved.write_text("// newer\n")
        tunnel.connected = True
        expect(bar).to_have_attribute("data-status", "ready")
        run(cell(page, 0))

        page.reload()
        expect(exercise.get_by_role("alert")).to_contain_text("// newer")
        expect(editor).to_have_value("// offline")
        with page.expect_response("**/exercises/grid-stride"):
            button(exercise, "Check").click()
        expect(exercise).to_have_attribute("data-state", "idle")
        assert saved.read_text() == "// newer\n"
        button(exercise, "Keep this page's text").click()
        expect(exercise.get_by_role("alert")).to_be_hidden()
        assert saved.read_text() == "// offline\n"


def test_under_ssh_and_a_prefix_an_idle_session_is_closed(page, server, tmp_path):
    ssh = {"SSH_CONNECTION": "127.0.0.1 50000 127.0.0.1 22"}
    with start_server(tmp_path, "--prefix", "/a/b", "--idle-seconds", "2", env=ssh) as own:
        assert own.root.endswith("/a/b/")
        assert own.token != server.token
        visit(page, own.root, own.token)
        assert re.search(rf"ssh .*-L ?{own.port}:", own.log.read_text())

        output = run(cell(page, 0), 'let treasure = 1; println!("pid {}", std::process::id());')
        runner = int(re.search(r"pid (\d+)", output.inner_text())[1])
        expect(button(page, "Replay earlier cells")).to_be_visible()
        wait_until(lambda: not psutil.pid_exists(runner), "the idle runner has gone")

        expect(run(cell(page, 1), samples.ENDLESS_LOOP, "running")).to_contain_text("looping")
        children = descendants(own.process.pid)
    wait_until(lambda: not living(children), "the server's processes have gone", 20)


def test_a_site_brings_a_button_that_submits(page, server, tmp_path):
    visit(page, server.root, server.token, "vector-add")
    expect(button(page, "Check on a GPU")).to_have_count(0)
    expect(button(page, "Raise hand")).to_have_count(0)

    (tmp_path / "sbatch").write_text("#!/bin/sh\necho 'the queue is closed' >&2\nexit 1\n")
    (tmp_path / "sbatch").chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "WARPBOOK_SITE": "slurm"}
    with start_server(tmp_path, env={**env, "WARPBOOK_WORKSPACE": str(tmp_path)}) as own:
        visit(page, own.root, own.token, "vector-add")
        exercise = page.locator('.wb-cell[data-exercise="vector-add"]')
        exercise.get_by_role("textbox").fill(exercise_text("vector-add", "solution.cu"))
        button(exercise, "Check on a GPU").click()
        expect(exercise).to_contain_text("Passed")
        expect(exercise).to_contain_text("the queue is closed")


def test_with_no_server_every_page_is_read_only_and_fits_a_phone(page, tmp_path):
    warpbook("book", "--out", tmp_path / "site")
    asked = []
    page.on("request", lambda sent: asked.append(sent.url))
    page.set_viewport_size({"width": 360, "height": 740})
    for path in sorted((tmp_path / "site").glob("*.html")):
        if path.stem in ("404", "print", "toc"):
            continue
        page.goto(path.as_uri())
        assert not page.locator("textarea, .wb-button, .play-button").count()
        if page.locator(".wb-cell").count():
            expect(page.locator(".wb-lesson")).to_contain_text("warpbook serve")
        main = page.locator("main")
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth"), path.name
    assert any(url.endswith("matmul.html") for url in asked)
    assert not any("/api/" in url for url in asked)
