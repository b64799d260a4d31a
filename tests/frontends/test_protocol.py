"""The kernel against Jupyter's messaging specification, in what no ordinary cell shows."""

import json
import subprocess
from queue import Empty

import pytest
from jupyter_client.session import Session

from harness import PATIENCE, binary
from kernel_client import Kernel

CELLS = ["%%cuda\n// één", "%%cuda\n// two", "%%cuda\n// één", "6 * 7"]


@pytest.fixture(scope="module")
def kernel(kernelspec):
    with Kernel() as shared:
        for code in CELLS:
            shared.run(code)
        yield shared


def send(kernel, channel, message_type, content):
    message = kernel.client.session.msg(message_type, content)
    getattr(kernel.client, f"{channel}_channel").send(message)
    return message["msg_id"]


def until_idle(kernel, sent):
    """All that was broadcast about a request."""
    messages = []
    while not messages or messages[-1]["content"].get("execution_state") != "idle":
        message = kernel.client.get_iopub_msg(timeout=PATIENCE)
        if message["parent_header"].get("msg_id") == sent:
            messages.append(message)
    assert messages[0]["content"] == {"execution_state": "busy"}
    return messages[1:-1]


def reply_to(kernel, channel, sent):
    while True:
        reply = getattr(kernel.client, f"get_{channel}_msg")(timeout=PATIENCE)
        if reply["parent_header"].get("msg_id") == sent:
            return reply


def ask(kernel, message_type, content, channel="shell"):
    """The reply's content, for a request that broadcasts nothing but busy and idle."""
    sent = send(kernel, channel, message_type, content)
    assert not until_idle(kernel, sent)
    reply = reply_to(kernel, channel, sent)
    assert reply["msg_type"] == message_type.replace("_request", "_reply")
    return reply["content"]


@pytest.mark.parametrize(
    ("query", "counts"),
    [
        ({"hist_access_type": "range", "session": 0, "start": 2, "stop": 4}, [2, 3]),
        ({"hist_access_type": "range", "session": -1, "start": 0}, []),
        ({"hist_access_type": "search", "pattern": "*// ??n"}, [1, 3]),
        ({"hist_access_type": "search", "pattern": "%%cuda*// *", "unique": True}, [2, 3]),
        ({"hist_access_type": "search", "pattern": "%%cuda*// *", "n": 1}, [3]),
        ({"hist_access_type": "search", "pattern": "two"}, []),
    ],
)
def test_history(kernel, query, counts):
    reply = ask(kernel, "history_request", {"output": False, "raw": True, **query})
    assert reply["history"] == [[1, count, CELLS[count - 1]] for count in counts]


def test_history_has_results_and_leaves_out_what_is_not_stored(kernel):
    count = kernel.ask("execute", "6 * 7")["execution_count"]
    for options in ({"silent": True}, {"store_history": False}):
        kernel.finish(kernel.client.execute("", **options))
    query = {"hist_access_type": "tail", "n": 1, "output": True, "raw": True}
    assert ask(kernel, "history_request", query)["history"] == [[1, count, ["6 * 7", "42"]]]


def test_user_expressions_are_evaluated_after_the_cell_and_fail_one_by_one(kernel):
    expressions = {"broken": "missing", "list": "list", "sum": "list[0] + list[1] // a note"}
    content = {"code": "let list = vec![1, 2];", "silent": True, "user_expressions": expressions}
    reply = ask(kernel, "execute_request", content)
    assert reply["status"] == "ok"
    values = reply["user_expressions"]
    assert values["list"] == {"status": "ok", "data": {"text/plain": "[1, 2]"}, "metadata": {}}
    assert values["sum"]["data"] == {"text/plain": "3"}
    assert values["broken"]["status"] == "error"
    assert "missing" in values["broken"]["evalue"]


def test_fields_that_have_defaults_can_be_left_out_and_others_added(kernel):
    before = ask(kernel, "execute_request", {"code": "", "silent": True})["execution_count"]
    sent = send(kernel, "shell", "execute_request", {"code": "", "from_the_future": 1})
    assert reply_to(kernel, "shell", sent)["content"]["execution_count"] == before + 1
    reply = ask(kernel, "complete_request", {"code": "%%é", "cursor_pos": 99})
    assert reply["cursor_end"] == 3


@pytest.mark.parametrize(
    ("channel", "message_type", "content", "word"),
    [
        ("shell", "execute_request", {"code": 7}, "cannot be read"),
        ("shell", "history_request", {"hist_access_type": "sideways"}, "sideways"),
        ("shell", "connect_request", {}, "does not support connect_request"),
        ("control", "debug_request", {"seq": 1}, "does not support debug_request"),
        ("control", "execute_request", {"code": "1"}, "control channel"),
    ],
)
def test_the_rest_is_refused_with_a_reason(kernel, channel, message_type, content, word):
    reply = ask(kernel, message_type, content, channel)
    assert reply["status"] == "error"
    assert word in reply["evalue"]
    assert reply["ename"]
    assert reply["traceback"]


def test_a_comm_is_closed_at_once(kernel):
    sent = send(kernel, "shell", "comm_open", {"comm_id": "c1", "target_name": "w", "data": {}})
    (closing,) = until_idle(kernel, sent)
    assert (closing["msg_type"], closing["content"]["comm_id"]) == ("comm_close", "c1")
    assert not until_idle(kernel, send(kernel, "shell", "comm_msg", {"comm_id": "c1", "data": {}}))
    assert ask(kernel, "comm_info_request", {})["comms"] == {}


def test_the_control_channel_also_says_busy_and_idle(kernel):
    assert ask(kernel, "kernel_info_request", {}, "control")["protocol_version"] == "5.3"
    assert ask(kernel, "interrupt_request", {}, "control") == {"status": "ok"}


@pytest.mark.parametrize("allow_stdin", [True, False])
def test_input_is_refused_in_words(kernel, allow_stdin):
    code = "std::io::stdin().read_line(&mut String::new())?"
    reply = kernel.finish(kernel.client.execute(code, allow_stdin=allow_stdin))
    assert "cannot ask for input" in reply.text
    assert reply.text.endswith("0")
    with pytest.raises(Empty):
        kernel.client.get_stdin_msg(timeout=0)


def test_a_message_signed_with_another_key_is_not_run(kernel):
    before = ask(kernel, "execute_request", {"code": "", "silent": True})["execution_count"]
    socket = kernel.client.shell_channel.socket
    Session(key=b"another key").send(socket, "execute_request", {"code": ""})
    assert ask(kernel, "execute_request", {"code": "", "silent": True})["execution_count"] == before


def test_another_signature_scheme_is_refused_at_the_start(kernel, tmp_path):
    with open(kernel.manager.connection_file) as file:
        connection = {**json.load(file), "signature_scheme": "hmac-md5"}
    (tmp_path / "kernel.json").write_text(json.dumps(connection))
    command = [binary(), "kernel", tmp_path / "kernel.json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 2
    assert "hmac-md5" in done.stderr


@pytest.mark.parametrize("channel", ["shell", "control"])
@pytest.mark.parametrize("restart", [True, False])
def test_a_shutdown_says_whether_a_restart_follows(kernelspec, channel, restart):
    with Kernel() as own:
        reply = ask(own, "shutdown_request", {"restart": restart}, channel)
        assert reply == {"status": "ok", "restart": restart}
        assert own.manager.provisioner.process.wait(PATIENCE) == 0


def test_a_shutdown_behind_a_failed_cell_is_carried_out(kernelspec):
    with Kernel() as own:
        own.client.execute("%%nonsense")
        assert ask(own, "shutdown_request", {"restart": True})["restart"]
        assert own.manager.provisioner.process.wait(PATIENCE) == 0
