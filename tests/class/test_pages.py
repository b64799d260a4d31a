"""The board, the projector and the handout, in a real browser."""

import contextlib
import re
import subprocess

import pytest
from jupyter_client.manager import KernelManager
from playwright.sync_api import expect

from classroom import (
    OVERRUN,
    PASS,
    PATIENCE,
    REPO,
    SOLUTION,
    WRONG,
    Client,
    binary,
    wait_until,
)

EXERCISES = (REPO / "exercises/order.txt").read_text().split()
MARKUP = "<img src=x onerror=alert(1)></script><b>&amp;"


def panel(page, name):
    return page.get_by_role("region", name=name)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def fits(page, side):
    return page.evaluate(f"document.documentElement.scroll{side} <= inner{side}")


@contextlib.contextmanager
def live_book(learner):
    """Gives the address of a lesson."""
    log = learner.workspace / "serve.log"
    with log.open("w") as output:
        command = [binary(), "serve", "--no-open", "--port", "0"]
        process = subprocess.Popen(command, env=learner.env, stdout=output, stderr=output)
    try:
        found = wait_until(lambda: re.search(r"(http\S+/)(\?\S+)\s", log.read_text()), "it starts")
        yield f"{found[1]}vector-add.html{found[2]}"
    finally:
        process.terminate()
        process.wait(PATIENCE)


def check_in_jupyter(learner, source, monkeypatch):
    for name in ("JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(learner.workspace / "jupyter"))
        learner.env[name] = str(learner.workspace / "jupyter")
    learner.run("setup", "--register-kernel")
    manager = KernelManager(kernel_name="warpbook")
    manager.start_kernel(env=learner.env)
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(PATIENCE)
        client.execute(f"%%exercise vector-add\n{source}", reply=True, timeout=PATIENCE)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def test_the_books_hand_is_the_servers(page, server, learner):
    with live_book(learner) as address, page.context.new_page() as board:
        board.goto(server.board)
        page.goto(address)
        button(page, "Raise hand").click()
        expect(button(page, "Lower hand")).to_be_visible()
        expect(panel(board, "Raised hands")).to_contain_text("Adding two vectors")
        button(board, "Lower the hand of Ada").click()
        expect(button(page, "Raise hand")).to_be_visible()

        learner.run("class", "hand")
        expect(button(page, "Lower hand")).to_be_visible()
        page.reload()
        button(page, "Lower hand").click()
        expect(button(page, "Raise hand")).to_be_visible()
        assert server.data()["learners"][0]["hand"] is None

        server.change(1, "remove")
        expect(page.get_by_text("removed you from the board")).to_be_visible()
        server.change(1, "restore")
        expect(page.get_by_text("removed you from the board")).to_be_hidden()
        server.kill()
        button(page, "Raise hand").click()
        expect(page.get_by_text("Your hand was not raised")).to_be_visible()
        expect(button(page, "Raise hand")).to_be_visible()


def test_a_class_from_joining_to_export(page, server, user, monkeypatch):
    page.goto(server.board)
    expect(page.get_by_text("Nobody has joined yet")).to_be_visible()
    ada, bo, cy = user(), user(), user()
    for learner, name in [(ada, "Ada"), (bo, "Bo"), (cy, "Cy")]:
        learner.join(server, name)
    expect(page.get_by_text("3 learners, 3 with no check yet")).to_be_visible()

    # One mistake, from each of the three front ends.
    ada.check(OVERRUN + "// Ada's\n", WRONG)
    check_in_jupyter(bo, OVERRUN, monkeypatch)
    with live_book(cy) as address, page.context.new_page() as book:
        book.goto(address)
        expect(book.locator(".wb-bar")).to_have_attribute("data-status", "ready")
        editor = book.locator('[data-exercise="vector-add"]').get_by_role("textbox")
        editor.fill(OVERRUN)
        editor.press("Shift+Enter")
        wait_until(lambda: book.title() and len(server.sources()) == 3, "all three are reported")
    expect(panel(page, "Failures")).to_contain_text("3 people: out-of-bounds in vector-add")
    expect(panel(page, "Stuck")).to_contain_text("Nobody is stuck")

    ada.run("class", "hand", "by the door")
    expect(panel(page, "Raised hands")).to_contain_text("by the door")
    expect(page).to_have_title("(1) Class board")
    button(panel(page, "Raised hands"), "Ada").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("// Ada's")
    expect(dialog).to_contain_text("error[out-of-bounds]")
    expect(dialog.locator("mark")).to_contain_text("c[i]")
    ada.check(SOLUTION, PASS)
    expect(dialog).to_contain_text("Passed.")
    button(dialog, "Close").click()
    button(page, "Lower the hand of Ada").click()
    expect(panel(page, "Raised hands")).to_contain_text("No hand is up")
    expect(panel(page, "Failures")).to_contain_text("2 people: out-of-bounds in vector-add")
    expect(button(page, "vector-add: solved, 2 checks")).to_be_visible()

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Projector view").click()
    expect(opened.value.locator("body")).to_contain_text("2 trying, 1 solved")
    expect(opened.value.locator("body")).not_to_contain_text("Ada")
    assert opened.value.url == server.projector

    assert [(row["name"], row["vector-add"]) for row in server.rows()] == [
        ("Ada", "passed (self-reported)"),
        ("Bo", "failed (out-of-bounds)"),
        ("Cy", "failed (out-of-bounds)"),
    ]


def test_the_longest_stuck_come_first_and_moving_on_ends_it(page, server):
    ada, bo, cy, di, _ = (Client(server, name) for name in ("Ada", "Bo", "Cy", "Di", "Ed"))
    server.query("UPDATE learners SET arrived_at = arrived_at - 40 * 60")
    ada.fail(12)
    bo.fail(3000, 14, 9, 1)
    cy.fail(30, 20, 10)
    cy.report(exercise="stencil")
    di.fail(1)
    page.goto(server.board)
    expect(panel(page, "Stuck").get_by_role("listitem")).to_have_text(
        [
            re.compile("Ed.*no check yet, while the room is working.*40 min"),
            re.compile("Bo.*race in vector-add, 3 checks.*14 min"),
            re.compile("Ada.*1 check, then quiet for 12 min"),
        ]
    )
    expect(page.get_by_text("Stuck means")).to_be_visible()


def test_yesterdays_failures_do_not_hide_todays(page, server):
    for name in ("Ada", "Bo"):
        Client(server, name).fail(24 * 60)
    Client(server, "Chidi Okafor").fail(1, exercise="stencil")
    page.goto(server.board)
    expect(page.locator("summary")).to_have_text(
        ["1 person: race in stencil", "2 people: race in vector-add, none in the last hour"]
    )
    names = page.locator("#rows bdi")
    assert names.evaluate_all("all => all.every(name => name.scrollWidth <= name.clientWidth)")


def test_a_learner_is_renamed_and_removed_from_the_keyboard_with_an_undo(page, server):
    Client(server, "ada99").report()
    page.goto(server.board)
    names, press = page.locator("#rows .name"), page.keyboard.press
    button(page, "ada99").press("Enter")
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        press(key)
    page.keyboard.type(" ")
    press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("the name is empty")
    page.keyboard.type(MARKUP)
    press("Enter")
    expect(names).to_have_text([MARKUP])
    expect(button(page, "Undo")).to_be_focused()
    press("Enter")
    expect(names).to_have_text(["ada99"])

    for undo in ("Undo", "Restore ada99 #1"):
        button(page, "ada99").press("Enter")
        button(page, "Remove").press("Enter")
        expect(names).to_have_count(0)
        assert not server.rows()
        if undo != "Undo":
            page.reload()
        button(page, undo).press("Enter")
        expect(button(page, "vector-add: solved, 1 check")).to_be_visible()


def test_the_dialog_stays_put_while_it_is_read(page, server):
    ada = Client(server, "Ada")
    ada.fail(9, 6, 3, source="".join(f"// line {number}\n" for number in range(200)))
    page.set_viewport_size({"width": 400, "height": 700})
    page.goto(server.board)
    button(panel(page, "Stuck"), "Ada").press("Enter")
    dialog, line = page.get_by_role("dialog"), page.get_by_text("// line 199")
    expect(line).to_be_attached()
    page.keyboard.press("End")
    page.wait_for_function(
        "box => box.scrollTop + box.clientHeight >= box.scrollHeight - 1",
        arg=dialog.element_handle(),
    )
    place, close = line.bounding_box(), button(dialog, "Close").bounding_box()

    ada.report(source="// short", message="Passed.\nWith\nmore\nlines.")
    expect(panel(page, "Stuck")).to_contain_text("Nobody is stuck")
    expect(button(dialog, "Show the newer check")).to_be_in_viewport()
    assert (line.bounding_box(), button(dialog, "Close").bounding_box()) == (place, close)
    # A selection that ends outside the dialog does not close it.
    line.hover()
    page.mouse.down()
    page.mouse.move(2, place["y"])
    page.mouse.up()
    button(dialog, "Show the newer check").press("Enter")
    expect(dialog).to_contain_text("// short")
    # The button that opened it has gone.
    page.keyboard.press("Escape")
    expect(button(page.locator("#rows"), "Ada")).to_be_focused()


def test_a_failed_request_leaves_the_code_in_the_dialog(page, server):
    ada = Client(server, "Ada")
    ada.report(source="// first")
    page.goto(server.board)
    button(page, "Ada").click()
    expect(page.locator("#source")).to_have_text("// first")
    page.route("**/exercises/*", lambda route: route.abort())
    ada.report(source="// second")
    for _ in range(2):
        page.wait_for_event("requestfailed")
    expect(page.locator("#source")).to_have_text("// first")
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("#source")).to_have_text("// second")


def test_names_and_code_stay_text(page, server):
    client = Client(server, MARKUP)
    client.report(timing={"card": MARKUP, "answer_ms": 1, "solution_ms": 1})
    client.report(exercise="constructor", diagnosis=MARKUP, message=MARKUP, source=MARKUP)
    client.raise_hand(MARKUP)
    Client(server, "Ada")
    page.goto(server.board)
    button(panel(page, "Raised hands"), MARKUP).click()
    for part in ("#finding", "#source", "#hands .note", "#failures .diagnosis"):
        expect(page.locator(part)).to_have_text(MARKUP)
    expect(page.locator("#rows .mark")).to_have_count(2)
    assert page.locator("img, b").count() == 0
    page.goto(server.projector)
    expect(page.locator(".card")).to_have_text(MARKUP)


def test_learners_of_one_name_are_told_apart(page, server):
    for number, name in enumerate(["Sam Lee", "sam  lee", "Sam\u200b Lee", "Ada"], 1):
        Client(server, name).report(source=f"// learner {number}")
    page.goto(server.board)
    expect(page.locator("#rows .number")).to_have_count(3)
    page.get_by_role("searchbox").fill("#2")
    expect(page.locator("#rows tr")).to_have_count(1)
    button(page, "sam lee #2").click()
    expect(page.get_by_role("dialog")).to_contain_text("// learner 2")


def test_updates_keep_focus_scroll_and_open_groups(page, server):
    clients = [Client(server, f"Learner {number}") for number in range(60)]
    for client in clients:
        client.fail(11)
    page.goto(server.board)
    page.locator("summary").press("Enter")
    page.get_by_label("Order").select_option("ahead")
    name = button(page.locator("#rows"), "Learner 50")
    name.focus()
    lists = page.locator("#stuck, #grid")
    tops = lists.evaluate_all("all => all.map(list => list.scrollTop = 300)")

    clients[50].report()
    expect(page.locator("#rows tr").first).to_contain_text("Learner 50")
    expect(name).to_be_focused()
    expect(page.locator("details")).to_have_attribute("open", "")
    # The browser may shift a list by a row, to keep what is in view still.
    assert lists.evaluate_all("all => all.map(list => list.scrollTop)") == pytest.approx(tops, 0.2)

    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Passed.")
    page.keyboard.press("Escape")
    expect(name).to_be_focused()


def test_the_pages_say_when_the_server_is_down_and_recover(page, server):
    client, projector = Client(server, "Ada"), page.context.new_page()
    page.goto(server.board)
    projector.goto(server.projector)
    for tab in (page, projector):
        expect(tab.locator("#summary")).to_contain_text("1 learner")
    server.kill()
    for tab in (page, projector):
        expect(tab.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(button(page, "Ada")).to_be_visible()
    server.start()
    client.report()
    expect(page.locator("#rows .solved")).to_be_visible()
    expect(page.locator("#trouble")).to_be_empty()


def test_the_pages_work_under_a_proxys_prefix(page, server):
    root = server.board.partition("/board/")[0]

    def proxy(route):
        assert route.request.url.startswith(f"{root}/gpu/")
        route.fulfill(response=route.fetch(url=route.request.url.replace("/gpu/", "/", 1)))

    Client(server, "Ada").report()
    page.route("**", proxy)
    page.goto(server.board.replace("/board/", "/gpu/board/"))
    button(page, "Ada").click()
    expect(page.get_by_role("dialog")).to_contain_text("vector_add")
    assert "/gpu/projector/" in page.locator("#projector").evaluate("link => link.href")
    page.unroute_all(behavior="ignoreErrors")


def test_the_board_fits_a_phone(page, server):
    client = Client(server, "W" * 80)
    for exercise in EXERCISES:
        client.report(exercise=exercise, diagnosis="x" * 80, source="y" * 500)
    client.raise_hand("z" * 200)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(server.board)
    expect(page.get_by_role("button", name="Lower the hand")).to_be_in_viewport(ratio=1)
    assert fits(page, "Width")


def test_the_projector_shows_timings_by_card(page, server):
    for card, times in [("V100", [9, 2]), ("V100", [4]), ("V100", [8]), ("K80", [30])]:
        client = Client(server, "Ada")
        for ms in times:
            client.report(timing={"card": card, "answer_ms": ms, "solution_ms": 1.5})
    page.goto(server.projector)
    expect(page.locator("#timings li")).to_contain_text(
        [
            re.compile("1 person.*K80.*30.0 best"),
            re.compile("3 people.*V100.*2.00 best.*4.00 median.*1.50 solution"),
        ]
    )


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1024, 768)])
def test_the_projector_turns_pages_and_never_scrolls(page, server, width, height):
    client, seen = Client(server, "Ada"), set()
    for exercise in EXERCISES:
        client.report(
            exercise=exercise, timing={"card": "K" * 80, "answer_ms": 1, "solution_ms": 1}
        )
    page.set_viewport_size({"width": width, "height": height})
    page.goto(server.projector)
    expect(page.locator("#progress-page")).to_contain_text(" of ")
    for _ in range(8):
        page.keyboard.press("ArrowRight")
        seen.update(page.locator("#progress .what").all_inner_texts())
        assert fits(page, "Width") and fits(page, "Height")
    assert seen == set(EXERCISES)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_handout_prints_on_one_sheet(page, server, tmp_path, paper):
    folder = tmp_path / "<gpu> & workshop"
    server.instructor.run("class", "prepare", "--folder", folder, "--site=expanse", "--account=a1")
    asked = []
    page.on("request", lambda sent: asked.append(sent.url))
    page.goto((folder / "handout.html").as_uri())
    for text in ("macOS", "Windows", "Linux", "ssh USER@login.expanse.sdsc.edu", f"{folder}/start"):
        expect(page.locator("body")).to_contain_text(text)
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
    assert len(asked) == 1
