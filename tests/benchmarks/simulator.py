"""The simulator's time and memory. Each figure is for the whole command, compiling included."""

from __future__ import annotations

import array
import json
import math
import re
import shutil
import statistics
from collections.abc import Iterator

from measuring import (
    CHECKOUT,
    HERE,
    Cost,
    Failure,
    Row,
    Settings,
    at_most,
    cost_of,
    median_cost,
    versus,
)

TILE = 16
BLOCK = 256
# Ten times the work may cost this many times more and still count as linear.
LINEAR = 12


def matmul(m: int, n: int, k: int, fill: str = "rand") -> list[str]:
    shape = ["--grid", f"{n // TILE},{m // TILE}", "--block", f"{TILE},{TILE}"]
    values = [f"{fill}:{m * k}", f"{fill}:{k * n}", f"empty:{m * n}", str(m), str(n), str(k)]
    return ["kernels/matmul_tiled.cu", "matmul_tiled", *shape, "--", *values]


def elementwise(file: str, kernel: str, fills: list[str], n: int) -> list[str]:
    shape = ["--grid", str(math.ceil(n / BLOCK)), "--block", str(BLOCK)]
    return [file, kernel, *shape, "--", *(f"{fill}:{n}" for fill in fills), str(n)]


def vector_add(n: int) -> list[str]:
    return elementwise("kernels/vector_add.cu", "vector_add", ["rand", "rand", "empty"], n)


def scale(n: int) -> list[str]:
    return elementwise("tests/benchmarks/scale.cu", "scale", ["rand"], n)


def launch(settings: Settings, *arguments: str) -> Cost:
    command = [settings.warpbook, "launch", "--device", "sim", "--json", *arguments]
    cost = median_cost(command, settings.runs)
    report = json.loads(cost.stdout)
    # A launch that drops a check says so in a note, and then counts nothing.
    if "--fast" not in arguments and not report["counters"]:
        raise Failure(f"{' '.join(arguments)} did not get every check: {report['notes']}")
    return cost


def check(settings: Settings) -> Iterator[Row]:
    times = {}
    for reference in sorted(CHECKOUT.glob("exercises/*/reference.c")):
        name = reference.parent.name
        solution = reference.with_name("solution.cu")
        command = [settings.warpbook, "check", name, "--file", str(solution)]
        times[name] = median_cost(command, settings.runs).seconds
    worst = max(times, key=times.__getitem__)
    median = statistics.median(times.values())
    yield at_most(f"Kernel exercise's check, median of {len(times)}", median, 1)
    yield at_most(f"Kernel exercise's check, worst (`{worst}`)", times[worst], 3)


def whole_program(settings: Settings) -> Iterator[Row]:
    source = CHECKOUT / "tests/programs/saxpy_with_events.cu"
    cost = median_cost([settings.warpbook, "cuda", "--device", "sim", str(source)], settings.runs)
    yield at_most("A small whole program, from source to verdict", cost.seconds, 5)


def oclgrind_cost(program: str, settings: Settings) -> Cost:
    size = settings.oclgrind_size
    shutil.copy(HERE / "matmul_tiled.cl", settings.scratch)
    lines = [
        "matmul_tiled.cl",
        "matmul_tiled",
        f"{size} {size} 1",
        f"{TILE} {TILE} 1",
        *[f"<size={4 * size * size} range=0:1:{size * size - 1}>"] * 2,
        f"<size={4 * size * size} fill=0 dump>",
        *[f"<size=4> {size}"] * 3,
    ]
    (settings.scratch / "matmul_tiled.sim").write_text("\n".join(lines) + "\n")
    cost = cost_of([program, "--data-races", "matmul_tiled.sim"], settings.scratch)
    # It exits with 0 whatever it finds.
    if cost.stderr.strip():
        raise Failure(f"Oclgrind reported:\n{cost.stderr}")
    return cost


def oclgrind(settings: Settings) -> Iterator[Row]:
    size = settings.oclgrind_size
    ours = launch(settings, "--save", str(settings.scratch), *matmul(size, size, size, "iota"))
    program, peer_seconds = shutil.which("oclgrind-kernel"), None
    if program:
        peer = oclgrind_cost(program, settings)
        theirs = [float(value) for value in re.findall(r"c\[\d+\] = (\S+)", peer.stdout)]
        product = array.array("f", (settings.scratch / "arg2.npy").read_bytes()[-4 * size * size :])
        close = (math.isclose(a, b, rel_tol=1e-4) for a, b in zip(product, theirs))
        if len(theirs) != len(product) or not all(close):
            raise Failure("Oclgrind and the simulator give different products")
        peer_seconds = peer.cpu_seconds
    work = f"All checks, tiled matmul {size}: CPU time"
    yield versus(work, ours.cpu_seconds, "Oclgrind", peer_seconds, 60)


def fast(settings: Settings) -> Iterator[Row]:
    for work, arguments, limit in [
        ("vector add 2^24", vector_add(1 << 24), 1),
        ("tiled matmul 1024", matmul(1024, 1024, 1024), 8),
    ]:
        yield at_most(f"`--fast`, {work}", launch(settings, "--fast", *arguments).seconds, limit)


def growth(work: str, small: float, large: float, unit: str) -> Row:
    figures = f"{small:.2f} and {large:.2f} {unit}: {large / small:.1f} times"
    return Row(work, figures, target=f"linear: {LINEAR} times at most", met=large <= LINEAR * small)


def scaling(settings: Settings) -> Iterator[Row]:
    n = 1_000_000
    # The last column is how many more bytes of buffer the larger launch has.
    for work, arguments, added_bytes in [
        ("tiled matmul, 64 and 640 rows of 256", [matmul(m, 256, 256) for m in (64, 640)], 0),
        ("vector add, 1M and 10M", [vector_add(n), vector_add(10 * n)], 9 * n * 12),
        ("scaling in place, 1M and 10M", [scale(n), scale(10 * n)], 9 * n * 4),
    ]:
        small, large = (launch(settings, *each) for each in arguments)
        work = f"All checks, {work}"
        yield growth(f"{work}: time", small.seconds, large.seconds, "s")
        mebibytes = small.peak_bytes / 2**20, large.peak_bytes / 2**20
        yield growth(f"{work}: peak memory", *mebibytes, "MiB")
        if added_bytes:
            # The difference leaves out the fixed cost of the program and the compiler.
            per_byte = (large.peak_bytes - small.peak_bytes) / added_bytes
            yield Row(f"{work}: memory for each byte of buffer", f"{per_byte:.1f} bytes")
