"""Everything that people stored with the release 7b73451 still opens whole."""

import contextlib
import html
import json
import re
import shutil
import sqlite3

import pytest

from classroom import FAILED, WRONG, Client, request
from released import SAVED, copy, give_scheduler, saved_class, saved_learner, saved_link


@pytest.fixture
def server(user):
    saved = saved_class(user())
    yield saved.start()
    saved.kill()


@pytest.fixture
def ada(user, server):
    return saved_learner(user(), server)


def saved_json(name):
    return json.loads((SAVED / name).read_text())


def assert_holds(new, old, place="the JSON"):
    """`new` may have keys that `old` has not."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{place} has no {key}"
            assert_holds(new[key], value, f"{place}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), place
        for index, value in enumerate(old):
            assert_holds(new[index], value, f"{place}[{index}]")
    else:
        assert new == old, place


def by_id(entries):
    return {entry["id"]: entry for entry in entries}


class TestWorkspace:
    def test_progress_is_as_it_was(self, ada):
        listed = by_id(ada.json("list")["exercises"])
        assert [name for name, entry in listed.items() if entry["solved"]] == ["vector-add"]
        checks = {name: entry["checks"] for name, entry in listed.items() if entry["checks"]}
        assert checks == {"vector-add": 2, "global-index": 1, "grid-stride": 1}
        hints = ada.run("hint", "global-index")
        assert "Hint 2 of" in hints
        assert "Hint 3 of" not in hints

    def test_writing_progress_loses_nothing(self, ada):
        ada.run("hint", "transpose")
        progress = json.loads((ada.workspace / "progress.json").read_text())["exercises"]
        assert_holds(progress, saved_json("workspace/progress.json")["exercises"])
        assert progress["stencil"]["saw_solution"] is True

    def test_the_answers_get_the_same_verdicts(self, ada):
        assert ada.json("check", "vector-add")["passed"] is True
        assert "[serial]" in ada.run("check", "global-index", status=WRONG)
        verdict = json.loads(ada.finish("check", "grid-stride", "--json").stdout)
        assert verdict["diagnosis"] == waiting_report()["diagnosis"]

    def test_answers_and_backups_outlast_another_reset(self, ada):
        ada.run("list")
        ada.save("// A later attempt.\n", "stencil")
        ada.run("reset", "stencil")
        backups = ada.workspace.glob("exercises/stencil/backups/*")
        texts = sorted(path.read_text() for path in backups)
        assert texts == ["// A later attempt.\n", "// Ada's first idea for the stencil.\n"]
        for path in SAVED.glob("workspace/exercises/*/kernel.cu"):
            assert ada.answer_file(path.parent.name).read_text() == path.read_text()

    def test_the_chosen_site_is_charged(self, ada):
        script = ada.run("job", "script", "--", "true")
        for directive in ("account=course", "partition=gpu", "reservation=monday", "qos=short"):
            assert f"#SBATCH --{directive}\n" in script

    def test_jobs_keep_their_outcomes_logs_and_results(self, ada):
        jobs = by_id(ada.json("job", "status")["jobs"])
        assert list(jobs) == ["102", "101", "100"]
        assert_holds(jobs["100"], {"name": "greeting", "state": "completed", "exit_code": 0})
        # Nobody asked after this one, so its outcome is only in the file that the job left.
        assert_holds(jobs["101"], {"name": "mishap", "state": "failed", "exit_code": 3})
        assert_holds(jobs["102"], {"name": "warpbook-book", "state": "running"})
        assert "Hello from the job" in ada.run("job", "logs", "100")
        with open(f"{jobs['100']['results']}/answer.txt") as result:
            assert result.read() == "42\n"

    def test_a_running_book_is_found_at_its_address(self, ada):
        ada.env["USER"] = "ada"
        assert_holds(ada.json("job", "lab", "--book"), saved_json("printed/job-lab.json"))


def waiting_report():
    (path,) = SAVED.glob("workspace/outbox/*/*.json")
    return json.loads(path.read_text())["report"]


class TestClass:
    def test_the_export_is_the_same(self, server):
        exported = server.instructor.json("class", "export")
        assert_holds(exported, saved_json("printed/class-export.json"))
        results = {row["name"]: row["vector-add"] for row in server.rows()}
        assert results == {"Ada": "passed (verified)", "Bào": "failed (out-of-bounds)"}

    def test_the_old_links_show_the_same_board(self, server):
        links = (SAVED / "printed/class-links.txt").read_text()
        for role, link in server.links.items():
            assert f"/{role}/{link.rpartition('/')[2]}\n" in links
        learners = server.data()["learners"]
        before = saved_json("printed/board.json")["learners"]
        for row in before:
            # It is not stored: who needs help depends on how long ago their checks were.
            del row["stuck"]
        assert_holds(learners, before)
        assert_holds(server.data()["failures"], saved_json("printed/board.json")["failures"])
        assert learners[1]["hand"]["note"] == "Row 3, by the window"
        assert server.code(1) == (SAVED / "workspace/exercises/vector-add/kernel.cu").read_text()

    def test_grading_again_agrees(self, server):
        assert_holds(server.grade(), saved_json("printed/class-grade.json")["grades"])

    def test_a_learners_key_brings_back_her_answers(self, server, user):
        elsewhere = user()
        assert "Ada" in elsewhere.run("class", "join", server.join, "--key", saved_link()["key"])
        assert elsewhere.answer_file().read_text() == server.code(1)
        assert len(server.data()["learners"]) == 2

    def test_the_waiting_report_arrives_exactly_once(self, server, user):
        assert request(f"{server.board}/learners/1/exercises/grid-stride")[0] == 404
        ada = saved_learner(user(), server)
        ada.run("class", "send")
        assert not ada.queued()
        # As if the server's reply had been lost.
        copy("workspace/outbox", ada.workspace / "outbox")
        ada.run("class", "send")
        assert not ada.queued()

        report = waiting_report()
        stored = server.data("learners/1/exercises/grid-stride")
        for key in ("source", "diagnosis", "message"):
            assert stored[key] == report[key]
        assert abs(stored["at"] - report["made_at_micros"] / 1e6) < 60
        assert server.data()["learners"][0]["work"]["grid-stride"]["checks"] == 1

    def test_a_server_in_a_job_gives_its_links_again(self, server):
        printed = server.instructor.run("class", "serve", "--job")
        assert (SAVED / "printed/class-links.txt").read_text() in printed
        assert "Job 103 is serving a class already" in printed


class TestMigration:
    def test_every_stored_value_is_kept(self, server):
        assert server.query("PRAGMA user_version") == [(2,)]
        address = (SAVED / "instructor/class.db").as_uri() + "?immutable=1"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as saved:
            assert saved.execute("PRAGMA user_version").fetchall() == [(1,)]
            for table in ("learners", "reports", "answers", "grades"):
                rows = saved.execute(f"SELECT * FROM {table}")
                columns = ", ".join(column[0] for column in rows.description)
                assert server.query(f"SELECT {columns} FROM {table}") == rows.fetchall() != []
        assert "with 2 learners" in server.log.read_text()

    def test_the_old_learners_can_be_renamed_removed_and_restored(self, server):
        server.change(1, "rename", name="Ada Lovelace")
        server.change(2, "remove")
        assert [row["name"] for row in server.rows()] == ["Ada Lovelace"]
        server.change(2, "restore")
        assert server.data()["learners"][1]["hand"]["note"] == "Row 3, by the window"

    def test_a_crash_overrules_an_old_pass_of_the_same_code(self, server):
        ada = Client(server, "Ada")
        ada.key = saved_link()["key"]
        ada.report(diagnosis="crashed", source=server.code(1))
        assert server.rows()[0]["vector-add"] == "failed (crashed)"

    def test_exporting_leaves_the_old_file_as_it_is(self, user):
        stopped = saved_class(user())
        stopped.db.chmod(0o400)
        exported = stopped.instructor.json("class", "export")
        assert_holds(exported, saved_json("printed/class-export.json"))
        assert stopped.db.read_bytes() == (SAVED / "instructor/class.db").read_bytes()

    def test_a_step_that_fails_changes_nothing(self, user):
        stopped = saved_class(user())
        # The migration adds this column last.
        stopped.query("ALTER TABLE reports ADD source_digest TEXT")
        before = stopped.db.read_bytes()
        assert str(stopped.db) in stopped.instructor.run("class", "serve", status=FAILED)
        assert stopped.db.read_bytes() == before

    def test_the_releases_own_requests_are_taken(self, server):
        """Each body has exactly the fields that the release sends."""
        key, report = saved_link()["key"], waiting_report()
        status, text = request(server.join, {"key": key, "name": "Ada"}, key)
        assert status == 200 and json.loads(text).keys() >= {"id", "name", "answers"}
        assert request(f"{server.join}/reports", report, key) == (200, "{}")
        assert request(f"{server.join}/hand", {"raised": True, "note": "Here"}, key) == (200, "{}")
        assert server.code(1, "grid-stride") == report["source"]
        assert server.data()["learners"][0]["hand"]["note"] == "Here"


def test_a_site_file_gives_the_same_directives(user):
    person = user()
    give_scheduler(person)
    site = shutil.copy(SAVED / "ours.toml", person.workspace.parent)
    assert "Ask Grace for an account." in person.run("job", "site", site)
    script = person.run("job", "script", "--gpus", "2", "--time", "3h", "--", "true").splitlines()
    before = (SAVED / "printed/job-script.txt").read_text().splitlines()
    wanted = [line for line in before if line.lstrip().startswith(("#SBATCH", "module "))]
    assert "#SBATCH --gres=gpu:a100:2" in wanted
    assert [line for line in wanted if line not in script] == []
    assert "4" in person.run("job", "script", "--gpus", "5", "--", "true", status=FAILED)


class TestExercises:
    @pytest.fixture
    def person(self, user, tmp_path):
        person = user()
        person.env["WARPBOOK_EXERCISES"] = str(copy("exercises", tmp_path / "ours"))
        return person

    def test_they_are_listed_with_their_hints(self, person):
        listed = by_id(person.json("list")["exercises"])
        square = {"title": "Square each element", "lesson": "vector-add", "minutes": 5}
        assert_holds(listed, {"square": {**square, "kind": "kernel"}, "upload": {"kind": "host"}})
        assert "Start from the global index." in person.run("hint", "square")
        assert "Each thread takes one element." in person.run("solution", "square")

    @pytest.mark.parametrize(
        ("answer", "diagnosis"),
        [
            ("square/starter.cu", "unwritten"),
            ("square/solution.cu", None),
            ("square/mistakes/one-thread.cu", "serial"),
            ("upload/starter.rs", "copy-count"),
            ("upload/solution.rs", None),
        ],
    )
    def test_an_answer_gets_its_verdict(self, person, answer, diagnosis):
        path = f"{person.env['WARPBOOK_EXERCISES']}/{answer}"
        done = person.finish("check", answer.partition("/")[0], "--file", path, "--json")
        assert_holds(json.loads(done.stdout), {"passed": not diagnosis, "diagnosis": diagnosis})


class TestRecording:
    @pytest.fixture
    def book(self, tmp_path):
        return copy("course", tmp_path / "course") / "book"

    def recorded_outputs(self):
        cells = saved_json("course/book/recordings/vector-add.json")["cells"]
        return [output for cell in cells for output in cell["outputs"]]

    def test_it_is_fresh_and_its_page_shows_every_output(self, user, book, tmp_path):
        user().run("book", "--source", book, "--out", tmp_path / "site", "--strict")
        page = (tmp_path / "site/vector-add.html").read_text()
        recording = saved_json("course/book/recordings/vector-add.json")
        for part in (recording["card"]["name"], recording["card"]["driver"], recording["date"]):
            assert part in page
        shown = words_of(page)
        assert self.recorded_outputs()
        for output in self.recorded_outputs():
            assert words_in(output) in shown

    def test_an_edit_makes_it_stale(self, user, book, tmp_path):
        lesson = book / "src/vector-add.md"
        lesson.write_text(lesson.read_text().replace("```rust\n", "```rust\nlet new = 1;\n", 1))
        user().run("book", "--source", book, "--out", tmp_path / "site", "--strict", status=WRONG)


def words_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def words_in(output):
    """What a reader sees of one recorded output."""
    display = output.get("display", {})
    markup = display.get("html") or display.get("svg")
    return words_of(markup or html.escape(display.get("text") or output["stdout"]))
