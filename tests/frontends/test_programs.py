"""Whole programs, as cells of a notebook and of the live book."""

import psutil
import pytest
from playwright.sync_api import expect

from harness import living, wait_until
from kernel_client import Kernel
from test_book import cell, run, start_server, visit

PROGRAM = r"""#include <cstdio>
__global__ void greet() { printf("<b>thread %d\n", threadIdx.x); }
int main(int count, char** arguments) {
    greet<<<1, THREADS>>>();
    cudaDeviceSynchronize();
    puts(arguments[count - 1]);
}"""
RIGHT = PROGRAM.replace("THREADS", "2")
WRONG = PROGRAM.replace("THREADS", "2000")
ENDLESS = """#include <fstream>
#include <unistd.h>
int main(int, char** arguments) {
    std::ofstream(arguments[1]) << getpid();
    for (volatile bool on = true; on;) {}
}"""


@pytest.fixture(scope="module")
def kernel(kernelspec):
    with Kernel() as shared:
        yield shared


def test_a_program_cell_takes_arguments_and_fails_at_a_finding(kernel):
    printed = kernel.ok(f"%%Program -- 'Two Words'\n{RIGHT}")
    assert "<b>thread 0\n<b>thread 1\nTwo Words\n" in printed
    assert "error[failed-launch]" in kernel.fails(f"%%program\n{WRONG}")
    assert "error[failed-launch]" in kernel.ok(f"%%program --explain\n{WRONG}")
    assert "program.cu(4)" in kernel.fails(f"%%program --explain\n{PROGRAM}")
    assert "%%program [--explain]" in kernel.fails(f"%%program --fast\n{RIGHT}")


def test_an_endless_program_can_be_interrupted(kernel, tmp_path):
    # A cell shows its output only at the end, so a file tells us that the program has begun.
    mark = tmp_path / "pid"
    sent = kernel.client.execute(f"%%program -- '{mark}'\n{ENDLESS}", stop_on_error=False)
    pid = wait_until(lambda: mark.exists() and mark.read_text(), "the program runs")
    program = psutil.Process(int(pid))
    kernel.manager.interrupt_kernel()
    assert kernel.finish(sent).status == "error"
    wait_until(lambda: not living([program]), "the program has gone")
    assert "thread 1" in kernel.ok(f"%%program\n{RIGHT}")


def test_in_the_book_a_program_stands_alone(page, sandbox, tmp_path):
    with start_server(tmp_path, env={"WARPBOOK_WORKSPACE": str(tmp_path / "work")}) as server:
        visit(page, server.root, server.token, "cuda-cpp")
        first, second = cell(page, 0), cell(page, 1)
        second.get_by_role("textbox").fill(RIGHT)
        expect(run(second)).to_contain_text("<b>thread 1")
        expect(first.locator(".wb-state")).to_have_text("")
        first.get_by_role("textbox").fill(WRONG)
        expect(first.locator(".wb-recorded.wb-edited")).to_have_count(1)
        expect(second.locator(".wb-state")).to_have_text("Done")
        second.get_by_role("textbox").fill(WRONG)
        expect(second.locator(".wb-state")).to_have_text("Out of date")
