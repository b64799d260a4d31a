"""In Jupyter, a kernel's name stands for the code that its cell holds now."""

import os

import pytest

from harness import REPO
from kernel_client import Kernel

HOLD = 'let held = gpu.kernel("{0}")?; let mut out = gpu.zeros::<i32>(1)?;'
LAUNCH = "held.launch(1, 1, (&mut out,))?; out.download()?"


@pytest.fixture(scope="module")
def kernel(kernelspec):
    with Kernel(cwd=os.environ["WARPBOOK_WORKSPACE"]) as shared:
        shared.ok("let gpu = Gpu::open()?;")
        yield shared


def cuda(name, value):
    return f"%%cuda\n__global__ void {name}(int* out) {{ *out = {value}; }}"


def run_in_cell(kernel, cell, code):
    """As JupyterLab does, which says which cell it runs."""
    content = {
        "code": code,
        "silent": False,
        "store_history": True,
        "user_expressions": {},
        "allow_stdin": False,
        "stop_on_error": False,
    }
    message = kernel.client.session.msg("execute_request", content, metadata={"cellId": cell})
    kernel.client.shell_channel.send(message)
    return kernel.finish(message["header"]["msg_id"]).status


def test_a_kernel_that_is_held_follows_its_cell_and_never_outlives_it(kernel):
    kernel.ok(cuda("mark", 1))
    kernel.ok(HOLD.format("mark"))
    kernel.ok(cuda("mark", 2))
    assert kernel.ok(LAUNCH) == "[2]"

    kernel.fails(cuda("mark", "3; {"))
    assert "failed to compile" in kernel.fails(LAUNCH)
    assert "failed to compile" in kernel.fails('gpu.kernel("mark")?;')
    kernel.ok(":replay")
    assert "failed to compile" in kernel.fails(LAUNCH)

    kernel.ok(cuda("mark", 4))
    assert kernel.ok(LAUNCH) == "[4]"


def test_a_renamed_kernel_is_gone_and_another_cells_is_not(kernel):
    assert run_in_cell(kernel, "other", cuda("bystander", 1)) == "ok"
    for name in ("before", "after"):
        assert run_in_cell(kernel, "mine", cuda(name, 1)) == "ok"
    error = kernel.fails('gpu.kernel("bystander")?; gpu.kernel("after")?; gpu.kernel("before")?;')
    assert "`before` was renamed" in error
    assert "now has: after" in error


def test_a_console_sees_a_rename_and_a_misspelt_keyword(kernel):
    for value in (11, 12):
        kernel.ok(cuda("old", value))
    kernel.ok(cuda("unrelated", 13))
    kernel.ok(cuda("newer", 12))
    assert "`old` was renamed" in kernel.fails('gpu.kernel("unrelated")?; gpu.kernel("old")?;')
    kernel.fails(cuda("newer", 12).replace("__global__", "__globl__"))
    assert "failed to compile" in kernel.fails('gpu.kernel("newer")?;')


def test_a_recorded_time_never_stands_beside_an_edited_kernel(kernel):
    original = (REPO / "kernels/vector_add.cu").read_text()
    measure = """{
        let (a, mut c) = (gpu.zeros::<f32>(64)?, gpu.empty::<f32>(64)?);
        let (add, zeros) = (gpu.kernel("vector_add")?, Expected::exact(vec![0.0f32; 64]));
        let mut rivals = Timings::new(&gpu, "Vector add against a copy");
        let work = Work::new(64).bytes(768);
        rivals.kernel("add", work, &mut c, &zeros, |c| add.launch(1, 64, (&a, &a, c, 64)))?;
        show(&rivals);
        show(&rivals.bars(Metric::Bandwidth)?);
    }"""
    kernel.ok(f"%%cuda\n{original}")
    assert kernel.ok(measure).count("Recorded") == 2

    kernel.ok("%%cuda\n" + original.replace("a[i] + b[i]", "b[i] + a[i]"))
    edited = kernel.ok(measure)
    assert "Recorded" not in edited
    assert edited.count("the kernel has been edited") == 2


def test_a_fresh_start_forgets_the_kernels(kernel):
    kernel.ok(cuda("forgotten", 1))
    kernel.ok(":clear")
    kernel.ok("let gpu = Gpu::open()?;")
    assert "no CUDA cell has defined" in kernel.fails('gpu.kernel("forgotten")?;')
