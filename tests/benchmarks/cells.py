"""How long cells take, as a Jupyter front end sees it."""

from __future__ import annotations

import json
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from measuring import CHECKOUT, Failure, Row, Settings, at_most, versus

PATIENCE_SECONDS = 1800
WARM_CELLS = 41

# It goes in the same cell as FIRST, which spares the stock kernel a build.
STOCK_PRELUDE = f"""\
:dep warpbook = {{ path = {json.dumps(str(CHECKOUT))}, default-features = false }}
use warpbook::prelude::*;
"""
FIRST = """\
let gpu = Gpu::open()?;
let add = gpu.compile(kernels::VECTOR_ADD)?;
let a = gpu.upload(&(0..1000).map(|i| i as f32).collect::<Vec<_>>())?;
let mut c = gpu.empty::<f32>(1000)?;
add.launch(4, 256, (&a, &a, &mut c, 1000))?;
c.download()?[999]"""
LAUNCH = "add.launch(4, 256, (&a, &a, &mut c, 1000))?;\n"


@contextmanager
def started(argv: list[str], settings: Settings) -> Iterator[BlockingKernelClient]:
    folder = settings.scratch / "kernels" / "measured"
    folder.mkdir(parents=True, exist_ok=True)
    spec = {"argv": [*argv, "{connection_file}"], "display_name": "measured", "language": "rust"}
    (folder / "kernel.json").write_text(json.dumps(spec))
    specs = KernelSpecManager(kernel_dirs=[str(folder.parent)])
    manager = KernelManager(kernel_name=folder.name, kernel_spec_manager=specs)
    # Stdout is kept for the table.
    manager.start_kernel(cwd=str(settings.scratch), stdout=2)
    client = manager.blocking_client()
    try:
        client.start_channels()
        client.wait_for_ready(PATIENCE_SECONDS)
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def seconds_for(client: BlockingKernelClient, code: str, expected: str = "") -> float:
    """The stock kernel calls a panic a success, so the output is checked as well as the status."""
    shown: list[str] = []

    def keep(message: dict[str, Any]) -> None:
        content = message["content"]
        shown.extend([content.get("text", ""), content.get("data", {}).get("text/plain", "")])
        shown.extend(content.get("traceback", []))

    start = time.perf_counter()
    reply = client.execute_interactive(
        code, output_hook=keep, allow_stdin=False, timeout=PATIENCE_SECONDS
    )
    seconds = time.perf_counter() - start
    if reply["content"]["status"] != "ok" or expected not in "".join(shown):
        raise Failure(f"this cell did not give {expected or 'ok'}:\n{code}\n{''.join(shown)}")
    return seconds


def warm_medians(clients: list[BlockingKernelClient], ending: str) -> list[float]:
    """The kernels take turns, since a machine's speed drifts by more than they differ.

    Each cell differs from the last, so that no build is skipped. The first is thrown away.
    """
    rounds = [
        [
            seconds_for(client, LAUNCH + ending.replace("INDEX", str(index)), f"{2 * index}.0")
            for client in clients
        ]
        for index in range(500, 501 + WARM_CELLS)
    ]
    return [statistics.median(times) for times in zip(*rounds[1:])]


def rust(settings: Settings) -> Iterator[Row]:
    kernels = [([settings.warpbook, "kernel"], FIRST)]
    if settings.stock:
        kernels.append(([settings.stock, "--control_file"], STOCK_PRELUDE + FIRST))
    clients, first = [], []
    with ExitStack() as sessions:
        for argv, cell in kernels:
            # Untimed, so that neither kernel is charged for set-up or for downloading crates.
            with started(argv, settings) as client:
                seconds_for(client, cell, "1998.0")
            start = time.perf_counter()
            clients.append(sessions.enter_context(started(argv, settings)))
            seconds_for(clients[-1], cell, "1998.0")
            first.append(time.perf_counter() - start)
        statement = warm_medians(clients, 'println!("{:?}", c.download()?[INDEX]);')
        expression = warm_medians(clients, "c.download()?[INDEX]")
    for work, (ours, *stock), factor in [
        ("Kernel start to the first result", first, 4),
        ("Warm Rust cell, no last expression", statement, 1),
        ("Warm Rust cell, with a last expression", expression, 1),
    ]:
        yield versus(work, ours, "stock evcxr_jupyter", stock[0] if stock else None, factor)


def cuda(settings: Settings) -> Iterator[Row]:
    source = (CHECKOUT / "kernels" / "matmul_tiled.cu").read_text()
    with started([settings.warpbook, "kernel"], settings) as client:
        # Until a Rust cell has run, the session is still starting on the same cores.
        seconds_for(client, FIRST, "1998.0")
        edits = [source.replace("sum = 0.0f", f"sum = {edit}.0f") for edit in range(WARM_CELLS + 1)]
        times = [seconds_for(client, f"%%cuda\n{edit}") for edit in edits]
    yield at_most("`%%cuda` cell: tiled matmul", statistics.median(times[1:]), 0.2)
