"""The board shows the room as it is: who needs help, who is there, and what they have solved."""

import json

import pytest

from classroom import FAILED, OVERRUN, PASS, SOLUTION, WRONG, Client, request


def only_learner(server):
    (learner,) = server.data()["learners"]
    return learner


class TestStuck:
    @pytest.mark.parametrize(
        ("minutes_ago", "expected"),
        [
            ([0], None),
            ([9, 1], None),
            ([4, 2, 1], None),
            ([6, 2, 1], ("failing", 3, 6)),
            ([1, 1, 0, 0, 0], ("failing", 5, 1)),
            ([11], ("quiet", 1, 11)),
            ([40, 30, 20], ("quiet", 3, 40)),
            ([70, 65, 61], None),
            ([3000, 2990, 2980, 1], None),
            ([3000, 8, 4, 1], ("failing", 3, 8)),
        ],
    )
    def test_it_means_needing_help_now(self, server, minutes_ago, expected):
        Client(server, "Ada").fail(*minutes_ago)
        board = server.data()
        stuck = board["learners"][0]["stuck"]
        minutes = stuck and (board["now"] - stuck["since"]) // 60
        assert (stuck and (stuck["reason"], stuck["checks"], minutes)) == expected

    def test_silence_counts_only_while_the_room_is_working(self, server):
        silent, ahead, *others = (Client(server, f"Learner {number}") for number in range(5))
        server.query("UPDATE learners SET arrived_at = arrived_at - 30 * 60")
        ahead.report(age_seconds=20 * 60)

        def idle():
            return [row["id"] for row in server.data()["learners"] if row["idle_since"]]

        assert idle() == []
        for other in others:
            other.fail(1)
        assert idle() == [1]
        silent.fail(0)
        assert idle() == []

    def test_leaving_ends_it_and_lowers_the_hand(self, server, learner):
        client = Client(server, "Someone else")
        client.key = learner.key
        client.fail(9, 6, 3)
        learner.run("class", "hand")
        learner.run("class", "leave")
        row = server.data()["learners"][0]
        assert (row["has_left"], row["hand"], row["stuck"]) == (True, None, None)
        assert not server.data()["failures"]
        learner.run("class", "join", server.join)
        assert server.data()["learners"][0]["stuck"]

    def test_leaving_works_while_the_server_is_down(self, server, learner):
        server.kill()
        assert "could not be told" in learner.run("class", "leave")
        assert "in no class" in learner.run("class", "status", status=FAILED)


class TestHand:
    def test_the_terminal_asks_the_server(self, server, learner):
        learner.run("class", "hand")
        assert "hand is up" in learner.run("class", "status")
        server.change(1, "lower")
        assert "hand is down" in learner.run("class", "status")
        server.kill()
        assert "cannot be reached" in learner.run("class", "status", status=FAILED)

    def test_a_request_that_is_sent_twice_raises_it_once(self, server):
        ada = Client(server, "Ada")
        ada.raise_hand(id="first")
        server.change(1, "lower")
        ada.raise_hand(id="first")
        assert only_learner(server)["hand"] is None
        ada.raise_hand(id="second")
        assert only_learner(server)["hand"]


class TestEarlierWork:
    def test_the_code_that_passed_is_sent_once(self, server, user):
        ada = user()
        ada.check(SOLUTION, PASS)
        ada.check(OVERRUN, WRONG)
        ada.check("// begun\n", WRONG, "stencil")
        assert "already solved are sent now too: vector-add." in ada.join(server, "Ada")
        assert server.sources() == [SOLUTION]
        assert "already solved" not in ada.join(server, "Ada")
        row = only_learner(server)
        assert row["work"] == {"vector-add": {"solved": True, "checks": 1, "diagnosis": None}}
        assert row["last_check_at"] is None
        exported = server.instructor.json("class", "export")["learners"][0]
        assert exported["exercises"]["vector-add"]["before_joining"] is True

    def test_an_imported_pass_is_sent_with_the_code_that_passed(self, server, user, tmp_path):
        answer = {
            "name": "exercise/vector-add",
            "present": {"text": OVERRUN, "at": 2},
            "versions": [{"text": SOLUTION, "at": 1, "why": "passed"}],
        }
        work = {"documents": [answer], "progress": {"vector-add": {"solved": True}}}
        (tmp_path / "work").write_text(json.dumps({"kind": "warpbook-work", "format": 1, **work}))
        ada = user()
        ada.run("import", tmp_path / "work")
        ada.join(server, "Ada")
        assert server.sources() == [SOLUTION]

    def test_what_was_solved_after_leaving_is_sent_on_coming_back(self, server, learner):
        learner.check(OVERRUN, WRONG)
        learner.wait_until_sent()
        learner.run("class", "leave")
        learner.check(SOLUTION, PASS)
        learner.join(server, "Ada")
        assert server.rows()[0]["vector-add"] == "passed (self-reported)"

    def test_progress_from_the_first_release_is_sent_with_the_answer_as_it_is(self, server, user):
        ada = user()
        ada.save(SOLUTION)
        ada.save("//" + "x" * (64 << 10), "global-index")
        solved = {name: {"solved": True} for name in ("global-index", "vector-add")}
        (ada.workspace / "progress.json").write_text(json.dumps({"format": 1, "exercises": solved}))
        assert "global-index cannot be sent" in ada.join(server, "Ada")
        assert server.sources() == [SOLUTION]


class TestChanges:
    def test_the_instructors_name_outlasts_the_start_script(self, server, learner):
        server.change(1, "rename", name=" Ada Lovelace ")
        assert "Your instructor chose that name" in learner.join(server, "Ada")
        assert [row["name"] for row in server.rows()] == ["Ada Lovelace"]
        server.change(1, "rename", name="Ada")
        learner.join(server, "Ada L.")
        assert only_learner(server)["name"] == "Ada L."

    def test_a_bad_name_or_number_is_refused(self, server, learner):
        for name in (" ", "x" * 81, "two\nlines"):
            assert request(f"{server.board}/learners/1/rename", {"name": name})[0] == 400
        for verb in ("rename", "remove", "restore"):
            assert request(f"{server.board}/learners/2/{verb}", {"name": "Bo"})[0] == 404
        assert only_learner(server)["name"] == "Ada"

    def test_a_removed_learner_is_told_and_loses_nothing(self, server, learner):
        server.change(1, "remove")
        assert "removed you" in learner.run("class", "status")
        assert "removed you" in learner.run("class", "hand", status=FAILED)
        assert "removed you" in learner.run("class", "join", server.join, status=FAILED)
        learner.check(SOLUTION, PASS)
        learner.wait_until_sent()
        assert not server.rows() and not server.data()["learners"]
        assert json.loads(request(f"{server.projector}/data")[1])["learners"] == 0
        assert "Ada (learner 1) was removed" in server.instructor.run("class", "export")
        server.change(1, "restore")
        assert [row["solved"] for row in server.rows()] == ["1"]
