"""After the class: export, grading, and the database's version."""

import ctypes
import functools
import json

import pytest

from classroom import FAILED, OVERRUN, PASS, SOLUTION, WRONG, Client, exercise_text, lacking
from released import give_scheduler

RUST = "there-and-back"


@functools.cache
def has_landlock():
    create_ruleset, ask_for_version = 444, 1
    return ctypes.CDLL(None).syscall(create_ruleset, None, 0, ask_for_version) > 0


@pytest.fixture
def landlock():
    if not has_landlock():
        lacking("Landlock in the kernel")


def results(server, exercise="vector-add"):
    return [row[exercise] for row in server.rows()]


class TestExport:
    def test_a_row_for_each_learner(self, server):
        ada, bo = Client(server, "Ada"), Client(server, "Bo")
        Client(server, "Cy")
        ada.report(diagnosis="race")
        ada.report()
        ada.report(diagnosis="compile-error", source="// tinkering after the pass")
        bo.report(diagnosis="out-of-bounds", source=OVERRUN)
        totals = [(row["name"], row["solved"], row["checks"]) for row in server.rows()]
        assert totals == [("Ada", "1", "3"), ("Bo", "0", "1"), ("Cy", "0", "0")]
        assert results(server) == ["passed (self-reported)", "failed (out-of-bounds)", ""]
        first = server.instructor.json("class", "export")["learners"][0]
        assert first["exercises"]["vector-add"]["source"] == SOLUTION

    def test_names_stay_text_in_a_spreadsheet(self, server):
        plain = ['O\'Neil, "Bo"', "a;b", "Zoë 李雷 🚀", "<b>Ada</b>", "Anne-Marie", "back\\"]
        formulas = ["=1+1", "+1", "-1", "@SUM(A1)", " =1+1", "＝1+1", '=HYPERLINK("x","y")']
        for name in plain + formulas:
            Client(server, name)
        assert [row["name"] for row in server.rows()] == plain + [f"'{f}" for f in formulas]
        exported = server.instructor.json("class", "export")["learners"]
        assert [learner["name"] for learner in exported] == plain + formulas
        data = server.csv_bytes()
        assert data.startswith(b"\xef\xbb\xbf") and data.endswith(b"\r\n")

    def test_what_a_report_names_is_no_formula_either(self, server):
        Client(server, "Ada").report(exercise="-A1", diagnosis="=1+1")
        assert results(server, "'-A1") == ["failed (=1+1)"]


@pytest.mark.usefixtures("landlock")
class TestGrade:
    def test_a_forged_pass_is_caught(self, server):
        Client(server, "Honest").report()
        Client(server, "Forger").report(source=OVERRUN)
        assert results(server) == ["passed (self-reported)"] * 2
        assert "2 of 2 answers were graded" in server.instructor.run("class", "grade")
        caught = "failed (out-of-bounds), but reported as passed"
        assert results(server) == ["passed (verified)", caught]
        totals = [(row["solved"], row["verified"]) for row in server.rows()]
        assert totals == [("1", "1"), ("0", "0")]

    def test_a_failure_that_the_simulator_cannot_see_is_kept(self, server):
        # The first release does not say where a check ran.
        Client(server, "Crashed").report(diagnosis="crashed")
        Client(server, "Wrong at full size").report(diagnosis="edges", on_gpu=True)
        Client(server, "The same, from the first release").report(diagnosis="edges")
        Client(server, "Wrong on both").report(diagnosis="crashed", source=OVERRUN)
        server.grade()
        assert results(server) == [
            "failed (crashed) on a GPU, but passes on the simulator",
            "failed (edges) on a GPU, but passes on the simulator",
            "failed (edges) for the learner, but passes on the simulator",
            "failed (out-of-bounds), and failed (crashed) on a GPU",
        ]
        assert {(row["solved"], row["verified"]) for row in server.rows()} == {("0", "0")}
        first = server.instructor.json("class", "export")["learners"][0]["exercises"]["vector-add"]
        assert (first["solved"], first["verified"], first["diagnosis"]) == (False, False, "crashed")

    def test_a_pass_of_the_same_code_does_not_hide_a_crash(self, server):
        crash, simulated, on_gpu = {"diagnosis": "crashed"}, {}, {"on_gpu": True}
        mended = {"source": SOLUTION + "// mended\n"}
        for checks in ([simulated, crash], [crash, simulated], [crash, mended], [crash, on_gpu]):
            client = Client(server, "Ada")
            for check in checks:
                client.report(**check)
        server.grade()
        crashed = "failed (crashed) on a GPU, but passes on the simulator"
        assert results(server) == [crashed, crashed, "passed (verified)", "passed (verified)"]
        assert server.data()["failures"] == [
            {"exercise": "vector-add", "diagnosis": "crashed", "learners": [1, 2], "recent": 2}
        ]

    def test_a_check_says_when_a_gpu_failed_it(self, server, learner):
        verdict = {"diagnosis": "edges", "summary": "A stand-in.", "printed": "", "notes": []}
        leave_verdict = f"echo '{json.dumps(verdict)}' > job-200.verdict"
        sbatch = f'cd "$WARPBOOK_WORKSPACE"/jobs/* && {leave_verdict} && echo 200'
        give_scheduler(learner, sbatch=sbatch)
        learner.env["WARPBOOK_SITE"] = "slurm"
        learner.check(SOLUTION, PASS)
        learner.run("check", "vector-add", "--submit", status=WRONG)
        learner.wait_until_sent()
        assert server.grade()[0]["result"] == "failed (edges) on a GPU, but passes on the simulator"

    def test_an_answer_that_knows_the_checks_inputs_is_caught(self, server, learner):
        def checked(statement):
            learner.save(SOLUTION.replace("    if (i < n)", f"    {statement}\n    if (i < n)"))
            return learner.finish("check", "vector-add").stdout

        # The check shows what a failing case printed, which gives away that case's input.
        told = checked('if (i == 0) printf("<%d %d>", n, __float_as_int(a[0])); return;')
        n, bits = told.partition("<")[2].partition(">")[0].split()
        assert "Passed" in checked(f"if (n == {n} && __float_as_int(a[0]) != {bits}) return;")
        learner.wait_until_sent()
        assert server.grade()[0]["result"] == "failed (unwritten), but reported as passed"

    def test_an_answer_cannot_include_a_private_file(self, server, learner, tmp_path):
        # The first would pass if the compiler could read it, and the second be echoed.
        # `%:` is C's other spelling of `#`. A plain `#include` is skipped as a host header.
        statement = "if (i < n) c[i] = a[i] + b[i];"
        (tmp_path / "model.cu").write_text(statement + "\n")
        (tmp_path / "marks.txt").write_text("the marks are confidential\n")
        learner.check(SOLUTION.replace(statement, f'%:include "{tmp_path}/model.cu"'), PASS)
        learner.wait_until_sent()
        Client(server, "Bo").report(source=f'%:include "{tmp_path}/marks.txt"\n{SOLUTION}')
        Client(server, "Cy").report(source=f"#include <cooperative_groups.h>\n{SOLUTION}")
        printed = server.instructor.run("class", "grade", "--json")
        refused = "failed (compile-error), but reported as passed"
        assert results(server) == [refused, refused, "passed (verified)"]
        assert "confidential" not in printed and b"confidential" not in server.db.read_bytes()

    def test_rust_answers_run_only_when_asked(self, server, tmp_path):
        mark = tmp_path / "it ran"
        source = exercise_text(RUST, "solution.rs")
        marking = source.replace("{\n", f'{{\n    let _ = std::fs::write("{mark}", "");\n', 1)
        Client(server, "Ada").report(exercise=RUST, source=marking)
        assert "--run-rust" in server.grade()[0]["not_graded"]
        assert results(server, RUST) == ["passed (self-reported)"] and not mark.exists()
        server.grade("--run-rust")
        assert results(server, RUST) == ["passed (verified)"] and mark.exists()

    def test_an_unknown_exercise_is_left_ungraded(self, server):
        Client(server, "Ada").report(exercise="our-own")
        assert "WARPBOOK_EXERCISES" in server.grade()[0]["not_graded"]
        assert results(server, "our-own") == ["passed (self-reported)"]


def test_grading_is_refused_without_landlock(server):
    Client(server, "Ada").report()
    printed = server.instructor.run("class", "grade", status=FAILED, preexec_fn=hide_landlock)
    assert "Landlock" in printed
    assert results(server) == ["passed (self-reported)"]


def hide_landlock():
    """Gives this process a seccomp filter under which the call is missing, as on Linux 4."""
    load_call_number, skip_unless, answer = 0x20, 0x15, 0x06
    no_such_call, allow = 0x0005_0000 | 38, 0x7FFF_0000
    steps = (ctypes.c_uint64 * 4)(
        load_call_number,
        skip_unless | 1 << 24 | 444 << 32,
        answer | no_such_call << 32,
        answer | allow << 32,
    )
    program = (ctypes.c_uint64 * 2)(len(steps), ctypes.addressof(steps))
    no_new_privileges, set_seccomp, with_a_filter = 38, 22, 2
    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = [ctypes.c_ulong] * 5
    assert prctl(no_new_privileges, 1, 0, 0, 0) == 0
    assert prctl(set_seccomp, with_a_filter, ctypes.addressof(program), 0, 0) == 0


class TestDatabase:
    def test_serving_says_whether_the_class_is_new(self, server):
        assert f"Began a new class in {server.db}" in server.log.read_text()
        Client(server, "Ada")
        server.kill()
        server.start()
        assert f"Resumed the class in {server.db}, with 1 learner." in server.log.read_text()
        server.kill()
        mistyped = server.db.with_name("clas.db")
        assert f"Began a new class in {mistyped}" in server.start("--db", mistyped).log.read_text()

    @pytest.mark.parametrize("command", [["serve", "--listen=127.0.0.1:0"], ["export"], ["grade"]])
    def test_a_later_schema_is_refused_and_left_alone(self, server, command):
        server.kill()
        assert server.query("PRAGMA user_version") == [(2,)]
        server.query("PRAGMA user_version = 3")
        before = server.db.read_bytes()
        assert "upgrade warpbook" in server.instructor.run("class", *command, status=FAILED)
        assert server.db.read_bytes() == before

    def test_another_programs_database_is_left_alone(self, stopped):
        stopped.db.parent.mkdir()
        stopped.query("CREATE TABLE recipes (name)")
        before = stopped.db.read_bytes()
        assert "not a class database" in stopped.instructor.run("class", "serve", status=FAILED)
        assert stopped.db.read_bytes() == before

    def test_a_missing_database_is_not_made(self, stopped):
        assert "--db" in stopped.instructor.run("class", "export", status=FAILED)
        assert not stopped.db.exists()
