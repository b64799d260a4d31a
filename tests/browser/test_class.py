"""A class whose learners have only a browser: `warpbook class serve --book`."""

import sys

import pytest

from building import REPO
from conftest import program
from tabs import Bench, ChromiumTab, wait_until
from test_playground import MARKUP
from test_work import DENY_STORAGE

sys.path.append(str(REPO / "tests" / "class"))
from classroom import OVERRUN, SOLUTION, Server, User, request

HAND = '[data-action="hand"]'
STATE = ".wb-class-state"
# The server gets every request, but the page hears no reply.
LOSE_REPLIES = """(path) => {
    const real = (window.realFetch ??= window.fetch.bind(window));
    window.lost = 0;
    window.fetch = async (address, options) => {
        const response = await real(address, options);
        if (!path || !address.endsWith(path)) return response;
        window.lost += 1;
        throw new TypeError("lost");
    };
}"""


@pytest.fixture
def server(tmp_path):
    server = Server(User(tmp_path / "instructor"))
    yield server.start("--book")
    server.kill()


@pytest.fixture
def classroom_tab(chromium_browser):
    """To it, class.test is loopback. So it treats the site as it would on a room's plain http."""
    browser = chromium_browser.browser_type.launch(
        executable_path=program("chromium", "chromium-browser"),
        args=["--host-resolver-rules=MAP class.test 127.0.0.1", "--no-proxy-server"],
    )
    yield ChromiumTab(browser.new_context())
    browser.close()


def submit(tab, name, text):
    tab.fill(f'.wb-class [name="{name}"]', text)
    tab.press(f'.wb-class [name="{name}"]', "Enter")


def join(tab, name):
    submit(tab, "name", name)
    tab.wait_for(".wb-class", f"as {name} (learner")


def check(tab, source):
    bench = Bench.of_exercise(tab, "vector-add")
    bench.write(source)
    bench.run()
    return bench


def hand_on_board(server):
    return server.data()["learners"][0]["hand"]


def lose_replies(tab, path):
    tab.script(LOSE_REPLIES, path)


def wait_for_losses(tab, count):
    wait_until(lambda: tab.script("() => window.lost") >= count, "the page has tried again")


def test_checks_and_hands_arrive_once_through_an_outage(tab, server):
    tab.open(server.join)
    lose_replies(tab, server.join)
    submit(tab, "name", MARKUP)
    tab.wait_for(".wb-class", "You have not joined")
    lose_replies(tab, None)
    join(tab, MARKUP)
    assert [learner["name"] for learner in server.data()["learners"]] == [MARKUP]

    tab.open(server.join + "/book/vector-add.html")
    lose_replies(tab, "/reports")
    check(tab, OVERRUN)
    wait_for_losses(tab, 2)
    assert server.sources() == [OVERRUN]

    # The instructor lowers a hand that the page is still trying to raise.
    lose_replies(tab, "/hand")
    tab.click(HAND)
    assert wait_until(lambda: hand_on_board(server), "it is up")["note"] == "Adding two vectors"
    server.change(1, "lower")
    lose_replies(tab, None)
    tab.wait_for(HAND, "Raise hand")
    wait_until(lambda: tab.text(STATE) is None, "nothing is waiting")
    assert hand_on_board(server) is None

    server.kill()
    check(tab, SOLUTION)
    tab.click(HAND)
    tab.wait_for(STATE, "Your hand is not up yet. Checks waiting: 1.")
    # The queue outlasts the page.
    tab.open("about:blank")
    server.start("--book")
    tab.open(server.join)
    tab.wait_for(STATE, "Your hand is up")
    wait_until(lambda: server.sources() == [OVERRUN, SOLUTION], "the check arrives")
    assert [grade["result"] for grade in server.grade()] == ["passed (verified)"]
    server.change(1, "lower")
    tab.wait_for(HAND, "Raise hand")


def test_earlier_work_is_named_and_then_sent(classroom_tab, chromium, server):
    tab = classroom_tab
    book = server.join.replace("127.0.0.1", "class.test") + "/book/"
    tab.open(book + "vector-add.html")
    assert not tab.script("() => isSecureContext")
    check(tab, SOLUTION).write("// changed since")
    assert "Joining also sends" in tab.text(".wb-earlier")
    assert server.sources() == []
    join(tab, "Ada")
    wait_until(lambda: server.sources() == [SOLUTION], "the answer that passed arrives")
    assert server.data("learners/1/exercises/vector-add")["before_joining"]

    check(tab, SOLUTION + "//" + "x" * 70_000)
    tab.wait_for(".wb-class-refusal", "over the class's limit")

    tab.click(HAND)
    wait_until(lambda: hand_on_board(server), "the hand is up")
    tab.click('[data-action="leave"]')
    tab.wait_for(".wb-class", "You have left")
    assert hand_on_board(server) is None
    check(tab, OVERRUN)
    join(tab, "Ada L.")
    key = tab.script("() => find('.wb-key').textContent")

    # Another browser, which can store nothing.
    chromium.context.add_init_script(DENY_STORAGE)
    chromium.open(server.join + "/book/vector-add.html")
    chromium.click(".wb-class summary")
    submit(chromium, "key", "0" * 32)
    chromium.wait_for(".wb-class", "does not know your key")
    submit(chromium, "key", f" {key.upper()} ")
    assert "cannot store your key" in chromium.wait_for(".wb-class", "as Ada L. (learner 1)")
    assert Bench.of_exercise(chromium, "vector-add").text() == SOLUTION.rstrip()
    assert server.sources() == [SOLUTION]
    assert len(server.data()["learners"]) == 1

    assert request(server.join + "x/book/index.html")[0] == 403
    assert request(server.join + "/book/../../../class.db")[0] == 404
