"""The Jupyter kernel: the protocol, and everything that a learner might type into it."""

import json
import os
import re
import shutil
import signal
import time
from pathlib import Path

import jupyter_kernel_test
import psutil
import pytest
from jupyter_client.manager import KernelManager

import samples
from harness import (
    PATIENCE,
    answer_file,
    cpu_seconds,
    descendants,
    exercise_text,
    is_solved,
    living,
    wait_until,
    warpbook,
)
from kernel_client import Kernel

pytestmark = pytest.mark.usefixtures("kernelspec")

GENERATED_NAMES = re.compile(r"evcxr_|run_user_code|src/lib\.rs")


@pytest.fixture(scope="module")
def kernel(kernelspec):
    """Shared by most tests. As under JupyterHub, cargo is not on its PATH."""
    # A folder that also holds the C compiler, such as /usr/bin, has to stay.
    folders = [
        folder
        for folder in os.get_exec_path()
        if shutil.which("cc", path=folder) or not shutil.which("cargo", path=folder)
    ]
    env = {**os.environ, "PATH": os.pathsep.join(folders)}
    with Kernel(env=env, cwd=os.environ["WARPBOOK_WORKSPACE"]) as shared:
        shared.ok("let gpu = Gpu::open()?;")
        yield shared


def scratch_folders(parent):
    return set(Path(parent).glob("warpbook-*"))


def interrupt(kernel, sent):
    began = time.monotonic()
    kernel.manager.interrupt_kernel()
    reply = kernel.finish(sent)
    assert time.monotonic() - began < 2
    assert reply.status == "error", reply.text
    return reply.text


class TestProtocol(jupyter_kernel_test.KernelTests):
    language_name = "rust"
    file_extension = ".rs"
    code_hello_world = 'println!("hello, world");'
    code_stderr = 'eprintln!("oh dear");'
    code_generate_error = 'let wrong: u32 = "text";'
    code_execute_result = [{"code": "6 * 7", "result": "42"}]
    code_display_data = [{"code": f"show(&{samples.PLOT});", "mime": "text/html"}]
    code_inspect_sample = "Gpu"
    completion_samples = [{"text": "Gpu::open_i"}]
    complete_code_samples = ["1 + 1", "let x = 3;", 'let brace = "{";', "fn f() {} // ("]
    incomplete_code_samples = ["fn f() {", "let v = vec![1,", 'let s = "open']
    invalid_code_samples = ["let x = (1];"]

    supported_history_operations = ("tail", "range", "search")
    code_history_pattern = "6 ? 7*"

    # The kernel has no pager or clear_output.
    test_pager = test_clear_output = None

    @classmethod
    def setUpClass(cls):
        """The `kernel` fixture starts and stops the kernel."""

    tearDownClass = setUpClass

    @pytest.fixture(autouse=True)
    def connect(self, kernel, monkeypatch):
        self.kc = kernel.client
        kernel.ok("")
        # The suite allows 0.1 s for a message, and a loaded machine can need more. Draining the
        # channels depends on that timeout, so the finished cell above takes its place.
        monkeypatch.setattr(self, "flush_channels", lambda: kernel.ok(""))
        for channel in (self.kc.iopub_channel, self.kc.shell_channel):
            get = channel.get_msg
            monkeypatch.setattr(channel, "get_msg", lambda timeout, get=get: get(PATIENCE))


def test_completion_counts_in_code_points(kernel):
    code = 'let s = "é🦀"; gpu.uplo'
    reply = kernel.ask("complete", code)
    assert any(match.startswith("upload") for match in reply["matches"])
    assert code[reply["cursor_start"] : reply["cursor_end"]] == "uplo"


def test_completion_runs_no_command(kernel):
    kernel.ask("complete", ":clear\ngp")
    kernel.ask("inspect", ":clear\ngpu")
    assert kernel.ok("gpu.is_simulator()") == "true"


def test_inspection_shows_the_signature(kernel):
    reply = kernel.ask("inspect", '"é🦀"; gpu.upload(&[1])', 12)
    assert "fn upload" in reply["data"]["text/plain"]


def test_an_error_cancels_the_cells_queued_behind_it(kernel):
    sent = [kernel.client.execute(code) for code in ("assert!(1 > 2);", 'println!("ran");')]
    failed, queued = map(kernel.finish, sent)
    assert (failed.status, queued.status, queued.text) == ("error", "aborted", "")
    assert kernel.ok("1 + 1") == "2"


def test_vars_lists_the_variables(kernel):
    assert re.search(r"gpu.*Gpu", kernel.ok(":vars"))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('assert!(kept.is_empty(), "not empty");', "not empty"),
        ('"x".parse::<u8>()?;', "invalid digit"),
        ('gpu.compile("__global__ void k(int n) {}")?.launch(1, 2000, (1,))?;', "1024"),
        (samples.OVERRUN, "out-of-bounds"),
        ("}", "closes nothing"),
    ],
    ids=["assert", "question mark", "refused launch", "faulty launch", "stray brace"],
)
def test_a_failure_is_an_error_and_variables_survive(kernel, code, message):
    kernel.ok("let kept = vec![1, 2, 3];")
    text = kernel.fails(code)
    assert message in text.replace("1,024", "1024")
    assert not GENERATED_NAMES.search(text)
    assert kernel.ok("kept") == "[1, 2, 3]"


def test_a_compile_error_points_into_the_cell(kernel):
    text = kernel.fails('let fine = 1;\nlet wrong: u32 = "é";')
    assert re.search(r'2 +[|│] let wrong: u32 = "é";', text)
    assert not GENERATED_NAMES.search(text)


@pytest.mark.parametrize(
    ("code", "word"),
    [
        ("let owner = vec![1, 2];\nlet part = &owner[..1];", "borrow"),
        ("let double = |x: i32| 2 * x;", "`double` is a closure"),
        ("let warned_of = (|x: i32| 2 * x);", "closure"),
    ],
)
def test_a_variable_that_cannot_be_kept_is_explained(kernel, code, word):
    text = kernel.fails(code)
    assert word in text
    assert "{ }" in text, "the fix is to use a block"
    assert not GENERATED_NAMES.search(text)


def test_plots_and_text_appear_in_order(kernel):
    reply = kernel.run(f'show(&{samples.PLOT});\nprintln!("between");\n{samples.PLOT}')
    first, *middle, last = (output["content"] for output in reply.outputs)
    assert "<svg" in json.dumps(first)
    assert "".join(part["text"] for part in middle) == "between\n"
    assert "<svg" in json.dumps(last)


@pytest.mark.parametrize("then", ["", "std::io::Write::flush(&mut std::io::stdout())?;"])
def test_print_with_no_newline_appears(kernel, then):
    assert kernel.ok(f'print!("no newline"); {then}').strip() == "no newline"
    assert kernel.ok("let quiet = 1;") == ""


def test_device_printf_appears_in_its_own_cell(kernel):
    kernel.ok('%%cuda\n__global__ void greet(int n) { printf("[%d]", n + threadIdx.x); }')
    assert kernel.ok('gpu.kernel("greet")?.launch(1, 2, (7,))?;').strip() == "[7][8]"
    assert kernel.ok("let quiet = 1;") == ""


def test_a_flood_is_cut_with_a_notice(kernel):
    text = kernel.ok('for i in 0..500_000 { println!("line {i} of a flood"); }')
    assert text.startswith("line 0 of a flood\n")
    assert len(text) < 2_000_000
    assert "cut" in text
    assert kernel.ok("1 + 1") == "2"


def test_reading_stdin_does_not_hang(kernel):
    assert kernel.ok("std::io::stdin().read_line(&mut String::new())?").endswith("\n0")
    assert kernel.ok("1 + 1") == "2"


def test_half_typed_cells_get_a_reply(kernel):
    rust = ["fn f() {", "let x =", 'let s = "é', "}", "/* note", "gpu.", "'", "#[", "r#", "é"]
    commands = [":", ":nonsense", "%%", "%%cud", "%%exercise", "%%exercise nonsense\n"]
    for code in [*rust, *commands, "%%cuda\n__global__ void k("]:
        assert kernel.run(code).status in ("ok", "error"), code
        kernel.client.is_complete(code)
        assert kernel.client.get_shell_msg(timeout=PATIENCE)["content"]["status"], code
        assert kernel.ask("complete", code)["status"] == "ok", code
    assert kernel.ok("gpu.is_simulator()") == "true"


def test_a_misplaced_magic_is_explained(kernel):
    for code in ["%cuda\n__global__ void k() {}", "// mine\n%%cuda\n__global__ void k() {}"]:
        assert "first line" in kernel.fails(code)


def test_running_a_cuda_cell_again_replaces_its_kernels(kernel):
    for value in (1, 2):
        kernel.ok(f"%%cuda\n__global__ void mark(int* out) {{ *out = {value}; }}")
        launch = """let mut out = gpu.zeros::<i32>(1)?;
            gpu.kernel("mark")?.launch(1, 1, (&mut out,))?;
            out.download()?"""
        assert kernel.ok(launch) == f"[{value}]"


def test_a_cuda_cell_is_compiled_at_once(kernel):
    assert "misspelt" in kernel.fails("%%cuda\n__global__ void k(int* out) { *out = misspelt; }")


def test_an_exercise_shares_its_answer_and_progress_with_the_terminal(kernel):
    starter, solution = (exercise_text("vector-add", f"{n}.cu") for n in ("starter", "solution"))
    kernel.fails(f"%%exercise vector-add\n{starter}")
    assert not is_solved("vector-add")

    reply = kernel.run(f"%%exercise vector-add\n{solution}")
    assert reply.status == "ok", reply.text
    # nbgrader gives no marks to a cell that writes to stderr.
    assert all(output["content"].get("name") != "stderr" for output in reply.outputs)
    assert answer_file("vector-add").read_text().strip() == solution.strip()
    assert is_solved("vector-add")
    warpbook("check", "vector-add")


def test_a_remark_shows_under_a_pass_and_costs_no_marks(kernel):
    reply = kernel.run(f"%%exercise image-2d\n{exercise_text('image-2d', 'poor/ignores-y.cu')}")
    assert reply.status == "ok", reply.text
    assert "Remark [repeated-work]." in reply.text
    pages = [output["content"].get("data", {}).get("text/html", "") for output in reply.outputs]
    assert "Remark [repeated-work]." in "".join(pages)
    assert all(output["content"].get("name") != "stderr" for output in reply.outputs)


def test_thirty_cells_leave_the_thread_count_flat(kernel):
    kernel.ok("%%cuda\n__global__ void count(int* out) { out[blockIdx.x] = blockIdx.x; }")
    cell = """{
        let mut out = gpu.zeros::<i32>(64)?;
        gpu.kernel("count")?.fast().launch(64, 1, (&mut out,))?;
        assert_eq!(out.download()?.par_iter().sum::<i32>(), 2016);
    }"""

    def threads():
        return sum(p.num_threads() for p in [psutil.Process(kernel.pid), *descendants(kernel.pid)])

    kernel.ok(cell)
    before = threads()
    for _ in range(30):
        kernel.ok(cell)
    # A leak would add a thread or more for each cell.
    wait_until(lambda: threads() <= before + 2, "the thread count settles", 20)


ENDLESS_KERNEL = """
let spin = gpu.compile("__global__ void spin(volatile long long* n) { while (*n >= 0) *n += 1; }")?;
let mut counter = gpu.zeros::<i64>(1)?;
println!("launching");
spin.launch(1, 1, (&mut counter,))?;"""

LONG_RUST_COMPILE = """
#[allow(long_running_const_eval)]
const SLOW: u64 = { let mut i = 0; while i < u64::MAX { i += 1; } i };
println!("{SLOW}");"""

LONG_CUDA_COMPILE = """%%cuda
template <int N, int M> struct T { enum { v = T<N - 1, 2 * M>::v + T<N - 1, 2 * M + 1>::v }; };
template <int M> struct T<0, M> { enum { v = 1 }; };
__global__ void slow(int* out) { *out = T<16, 1>::v; }"""


@pytest.mark.parametrize("code", [LONG_RUST_COMPILE, LONG_CUDA_COMPILE], ids=["rust", "cuda"])
def test_a_long_compile_can_be_interrupted(kernel, code):
    resident = set(descendants(kernel.pid))

    def compilers():
        return [p for p in set(descendants(kernel.pid)) - resident if cpu_seconds(p) > 0.7]

    sent = kernel.client.execute(code, stop_on_error=False)
    busy = wait_until(compilers, "a compiler is hard at work")
    interrupt(kernel, sent)
    wait_until(lambda: not living(busy), "the compiler has gone", 10)
    assert kernel.ok("gpu.is_simulator()") == "true"


def test_an_interrupt_with_nothing_running_is_harmless(kernel):
    kernel.manager.interrupt_kernel()
    kernel.ask("kernel_info")
    assert kernel.ok("gpu.is_simulator()") == "true"


class TestLosingTheRunner:
    """These replay every earlier cell, so they share a kernel with a short history."""

    @pytest.fixture(scope="class")
    @staticmethod
    def kernel(kernelspec):
        with Kernel() as own:
            own.ok("let gpu = Gpu::open()?;\nlet treasure = gpu.upload(&[4, 2])?;")
            yield own

    @staticmethod
    def recover(kernel, text):
        assert "treasure" in text, "it says what was lost"
        assert ":replay" in text
        assert "treasure" not in kernel.ok(":vars")
        kernel.ok(":replay")
        assert kernel.ok("treasure.download()?") == "[4, 2]"

    @pytest.mark.parametrize(
        "code",
        [samples.ENDLESS_LOOP, 'while !false { println!("flood"); }'],
        ids=["loop", "flood"],
    )
    def test_endless_work_can_be_interrupted(self, kernel, code):
        self.recover(kernel, interrupt(kernel, kernel.start(code)))

    def test_interrupting_the_simulator_keeps_the_variables(self, kernel):
        assert "nterrupted" in interrupt(kernel, kernel.start(ENDLESS_KERNEL))
        assert kernel.ok("treasure.download()?") == "[4, 2]"

    def test_a_crash_is_blamed_on_its_cell(self, kernel):
        self.recover(kernel, kernel.fails("if true { std::process::abort(); }"))


def test_dep_restart_and_shutdown_over_ipc(sandbox):
    """One kernel's whole life, with spaces and accents in its scratch path too."""
    crate, scratch = sandbox / "ma bibliothèque", sandbox / "brouillon à moi"
    (crate / "src").mkdir(parents=True)
    scratch.mkdir()
    (crate / "Cargo.toml").write_text('[package]\nname = "mine"\nedition = "2021"\n')
    (crate / "src/lib.rs").write_text("pub fn answer() -> u32 { 42 }")
    manager = KernelManager(kernel_name="warpbook", transport="ipc", ip=str(sandbox / "ipc"))

    with Kernel(manager, env={**os.environ, "TMPDIR": str(scratch)}) as kernel:
        kernel.ok(f':dep mine = {{ path = "{crate}" }}')
        assert kernel.ok("let earlier = mine::answer();\nearlier") == "42"

        manager.restart_kernel()
        kernel.client.wait_for_ready(PATIENCE)
        assert "earlier" in kernel.fails("earlier")
        assert kernel.ok("Gpu::open()?.is_simulator()") == "true"

        process, children = manager.provisioner.process, descendants(kernel.pid)
        assert kernel.ask("shutdown")["status"] == "ok"
        assert process.wait(PATIENCE) == 0
        wait_until(lambda: not living(children), "its processes have gone", 20)
        assert not scratch_folders(scratch)


def test_nothing_outlives_a_killed_kernel(sandbox):
    scratch = sandbox / "killed"
    scratch.mkdir()
    env = {**os.environ, "TMPDIR": str(scratch)}
    with Kernel(env=env) as victim:
        victim.start(samples.ENDLESS_LOOP)
        children, folders = descendants(victim.pid), scratch_folders(scratch)
        assert children
        assert folders
        os.kill(victim.pid, signal.SIGKILL)
        try:
            wait_until(lambda: not living(children), "its processes have gone", 20)
        finally:
            for child in living(children):
                child.kill()

    with Kernel(env=env) as successor:
        successor.ok("1")
        assert not folders & scratch_folders(scratch)
    assert not scratch_folders(scratch)
