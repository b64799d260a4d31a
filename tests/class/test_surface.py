"""No command, flag, route, JSON key or environment variable of the release 7b73451 is removed."""

import json
import shutil

import pytest

import surface
from classroom import FAILED
from released import SAVED, saved_class, saved_learner


@pytest.fixture
def server(user):
    saved = saved_class(user())
    yield saved.start()
    saved.kill()


def assert_none_removed(name, lines):
    before = surface.saved_lines(name)
    assert before
    removed = sorted(before - lines)
    assert not removed, "these are gone:\n" + "\n".join(removed)


def test_commands_and_flags():
    assert_none_removed("commands", surface.command_lines())


def test_a_hidden_flag_that_is_gone_would_be_noticed():
    assert surface.help_for(["class", "serve", "--no-such-flag", "value"]) is None
    assert surface.help_for(["no-such-command", "value"]) is None


def test_the_class_servers_routes_and_keys(server):
    assert_none_removed("class-server", surface.class_lines(server))


def test_the_live_books_routes_and_keys(server, user):
    assert_none_removed("live-book", surface.book_lines(saved_learner(user(), server)))


def test_the_keys_that_commands_print(server, user):
    # It adds the reports that the list was made with.
    surface.class_lines(server)
    ada = saved_learner(user(), server)
    assert_none_removed("json", surface.json_lines(ada, server.instructor))


class TestEnvironment:
    """Every test here sets WARPBOOK_WORKSPACE, and test_released.py sets WARPBOOK_EXERCISES."""

    @pytest.mark.parametrize("name", ["account", "partition", "reservation", "qos"])
    def test_the_site_and_what_to_charge(self, user, name):
        person = user()
        person.env.update({"WARPBOOK_SITE": "slurm", f"WARPBOOK_{name.upper()}": "chosen"})
        assert f"#SBATCH --{name}=chosen\n" in person.run("job", "script", "--", "true")

    def test_the_device(self, user):
        person = user()
        person.env["WARPBOOK_DEVICE"] = "abacus"
        assert "abacus" in person.run("devices", status=FAILED)

    def test_the_compiler(self, user, tmp_path):
        person = user()
        person.env["WARPBOOK_NVRTC"] = str(tmp_path / "missing.so")
        assert "NVRTC" in person.run("check", "vector-add", status=FAILED)

    def test_the_home(self, user, tmp_path):
        person = user()
        person.env.update({"WARPBOOK_SITE": "slurm", "WARPBOOK_HOME": str(tmp_path / "cache")})
        assert str(tmp_path / "cache") in person.run("job", "script", "--check", "vector-add")

    def test_the_recordings(self, user, tmp_path):
        # Under another lesson's name, so that the built-in recording cannot pass for it.
        recording = SAVED / "course/book/recordings/vector-add.json"
        shutil.copy(recording, tmp_path / "getting-started.json")
        person = user()
        person.env["WARPBOOK_RECORDINGS"] = str(tmp_path)
        assert "getting-started" in person.run("book", "--out", tmp_path / "site")
        page = (tmp_path / "site/getting-started.html").read_text()
        assert json.loads(recording.read_text())["card"]["name"] in page
