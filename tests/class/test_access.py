"""Who may see and change what, and the server's limits."""

import json
import re
import stat
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest

from classroom import FAILED, OVERRUN, PASS, REPO, SOLUTION, WRONG, Client, request

ROUTER = (REPO / "src/cli/class/server/routes.rs").read_text()
# Under the join address, these come before a learner has a key.
ENTRANCES = ["", "/", "/book", "/book/", "/book/index.html"]
# Every route ignores the fields that it does not know.
BODY = {"name": "Eve", "raised": False, "id": "a", "exercise": "a", "message": "", "source": ""}


def routes_under(role):
    """What follows the token in each of the router's routes, and a body if it takes a POST."""
    routes = re.findall(r'\.route\(\s*"([^"]+)",(.*?)(?=\n +\.(?:route|layer)\()', ROUTER, re.S)
    assert len(routes) == ROUTER.count(".route(")
    found = []
    for pattern, handlers in routes:
        if pattern.startswith(f"/{role}/"):
            rest = pattern.partition("{token}")[2].replace("{*name}", "index.html")
            path = rest.format(learner=1, exercise="vector-add")
            methods = re.findall(r"\b(get|post)\(", handlers)
            assert methods, pattern
            found += [(path, BODY if method == "post" else None) for method in methods]
    assert found
    return found


def token(link):
    return link.rpartition("/")[2]


class TestTokens:
    def test_it_listens_on_loopback_unless_told_otherwise(self, server):
        server.kill()
        # With no address it takes its last port, which is known to be free.
        server.start(listen=None)
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}

    def test_an_https_link_is_never_sent_in_the_clear(self, server, user):
        link = server.join.replace("http://", "https://")
        said = user().run("class", "join", link, "--name", "Ada", status=FAILED)
        assert "cannot be reached" in said
        assert server.query("SELECT * FROM learners") == []

    def test_only_the_instructors_token_opens_the_board(self, server):
        ada = Client(server, "Ada")
        ada.report()
        ada.raise_hand()
        root, right = server.board.rpartition("/")[0], token(server.board)
        wrong = [token(server.join), token(server.projector), ada.key, right[:-1], right + "0", ""]
        before = server.query("SELECT * FROM learners")
        for given in wrong:
            for path, body in routes_under("board"):
                status, text = request(f"{root}/{given}{path}", body, ada.key)
                assert status in (403, 404) and "Ada" not in text, (given, path)
        assert server.query("SELECT * FROM learners") == before
        for path, body in routes_under("board"):
            assert request(server.board + path, body)[0] == 200, path

    def test_the_projector_has_no_names_code_or_tokens(self, server):
        ada = Client(server, "Ada")
        ada.report(source="// private", diagnosis="race", message="private")
        ada.raise_hand("private")
        status, text = request(f"{server.projector}/data")
        assert (status, json.loads(text)["learners"]) == (200, 1)
        for secret in ("Ada", "private", token(server.board), token(server.join)):
            assert secret not in text

    def test_all_but_joining_needs_a_learners_key(self, server):
        ada = Client(server, "Ada")
        ada.raise_hand()
        routes = [(path, body) for path, body in routes_under("join") if path not in ENTRANCES]
        for path in ENTRANCES:
            assert request(f"{server.join}0{path}")[0] == 403, path
        before = server.query("SELECT * FROM learners")
        for key in (None, uuid.uuid4().hex, token(server.join), token(server.board)):
            for path, body in routes:
                assert request(server.join + path, body, key)[0] == 401, (path, key)
        assert not server.sources() and server.query("SELECT * FROM learners") == before
        for path, body in routes:
            assert request(server.join + path, body, ada.key)[0] == 200, path

    def test_files_with_secrets_are_private(self, server, learner):
        for path in (server.db, learner.workspace / "class.json"):
            assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert learner.key.encode() not in server.db.read_bytes()

    def test_a_wrong_link_is_explained(self, server, user):
        def join(url):
            return user().run("class", "join", url, "--name=Ada", status=FAILED)

        assert "not a join address" in join(server.board)
        assert "copied whole" in join(server.join[:-1])


class TestLearners:
    def test_joining_says_what_is_shared(self, server, user):
        printed = user().join(server, "Ada")
        assert "code" in printed and "class leave" in printed

    def test_two_with_one_name_keep_their_own_work(self, server, user):
        first, second = user(), user()
        assert "learner 1" in first.join(server, "Sam")
        first.check(SOLUTION + "// first\n", PASS)
        first.wait_until_sent()
        assert "learner 2" in second.join(server, "Sam")
        assert not second.answer_file().exists()
        second.check(OVERRUN, WRONG)
        second.wait_until_sent()
        assert [server.code(1), server.code(2)] == [SOLUTION + "// first\n", OVERRUN]
        assert [row["solved"] for row in server.rows()] == ["1", "0"]

    def test_another_learners_report_id_overwrites_nothing(self, server):
        Client(server, "Sam").report(id="same", source="first")
        second = Client(server, "Sam")
        second.report(id="same", source="second")
        assert [server.code(1), server.code(2)] == ["first", "second"]
        assert "first" not in request(server.join, {"key": second.key, "name": "Sam"})[1]

    def test_joining_again_makes_no_second_learner(self, server, learner):
        learner.join(server, "Ada Lovelace")
        assert [row["name"] for row in server.rows()] == ["Ada Lovelace"]

    def test_a_second_machine_carries_on(self, server, learner, user):
        learner.check(SOLUTION, PASS)
        learner.check("// begun\n", WRONG, "stencil")
        learner.wait_until_sent()
        laptop = user()
        laptop.save("// newer\n", "stencil")
        assert "as Ada" in laptop.run("class", "join", server.join, "--key", learner.key)
        assert laptop.answer_file().read_text() == SOLUTION
        assert laptop.answer_file("stencil").read_text() == "// newer\n"
        solved = [each["id"] for each in laptop.json("list")["exercises"] if each["solved"]]
        assert solved == ["vector-add"]
        laptop.run("check", "stencil", status=WRONG)
        laptop.wait_until_sent()
        assert [row["checks"] for row in server.rows()] == ["3"]

    def test_a_mistyped_key_makes_no_learner(self, server, user):
        words = ["class", "join", server.join, "--name=Ada", "--key", uuid.uuid4().hex]
        assert "has that key" in user().run(*words, status=FAILED)
        assert not server.rows()

    def test_nothing_is_sent_after_leaving(self, server, learner):
        learner.run("class", "leave")
        learner.check(SOLUTION, PASS)
        assert not learner.queued() and not server.sources()

    def test_a_hand_goes_up_and_down(self, server, learner):
        learner.run("class", "hand", "row", "3")
        assert server.data()["learners"][0]["hand"]["note"] == "row 3"
        learner.run("class", "hand", "--lower")
        assert server.data()["learners"][0]["hand"] is None


class TestLimits:
    @pytest.mark.parametrize(
        ("field", "most"), [("source", 64 << 10), ("message", 8 << 10), ("diagnosis", 80)]
    )
    def test_sizes_stop_at_the_stated_limit(self, server, field, most):
        client = Client(server, "Ada")
        client.report(**{field: "x" * most})
        status, text = client.send(**{field: "x" * (most + 1)})
        assert status == 400 and "limit" in text
        assert len(server.sources()) == 1

    def test_a_request_over_512_kib_is_refused(self, server):
        client = Client(server, "Ada")
        assert client.send(padding="x" * (512 << 10))[0] == 413
        client.report(padding="x" * (500 << 10))

    @pytest.mark.parametrize("name", ["", "  ", "x" * 81, "two\nlines", "\x1b[2J"])
    def test_a_name_is_one_short_line(self, server, name):
        assert request(server.join, {"key": uuid.uuid4().hex, "name": name})[0] == 400

    def test_a_large_answer_is_checked_but_not_sent(self, learner):
        printed = learner.check(SOLUTION + "//" + "x" * (64 << 10), PASS)
        assert "not reported" in printed and "64 KiB" in printed
        assert not learner.queued()

    def test_a_flood_slows_only_its_sender(self, server):
        flooder, other = Client(server, "Flood"), Client(server, "Ada")
        start = time.monotonic()
        with ThreadPoolExecutor(16) as pool:
            statuses = list(pool.map(lambda _: flooder.send()[0], range(400)))
        assert set(statuses) == {200, 429}
        assert 100 <= statuses.count(200) <= 101 + 10 * (time.monotonic() - start)
        assert len(server.sources()) == statuses.count(200)
        other.report()
        time.sleep(0.2)
        flooder.report()

    def test_joining_is_limited_too(self, server):
        def join(_):
            return request(server.join, {"key": uuid.uuid4().hex, "name": "Ada"})[0]

        with ThreadPoolExecutor(32) as pool:
            statuses = list(pool.map(join, range(1200)))
        assert set(statuses) == {200, 429} and statuses.count(200) >= 500


def test_links_can_name_a_proxy(stopped):
    stopped.start("--public-url", "https://class.example/gpu/")
    for role, link in stopped.links.items():
        assert urlsplit(link)[:3] == ("https", "class.example", f"/gpu/{role}/{token(link)}")
