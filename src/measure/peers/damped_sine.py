"""Times the sum of sin(x) * exp(-x / 50) over SIZE doubles from 0 to 100, already in memory.

Usage: damped_sine.py numpy|cupy|cupy-reduction|torch|torch-cpu SIZE

The last line printed is JSON. Exit 3: the library or a GPU is missing. Exit 1: a wrong result.
"""

import importlib
import json
import math
import platform
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

GPU_WARM_UPS = 5
GPU_REPEATS = 30
CPU_REPEATS = 3, 30  # at least, at most
CPU_SECONDS = 2.0
TOLERANCE = 1e-12


class Peer(NamedTuple):
    library: str
    device: str
    work: Callable[[], Any]
    time_ms: Callable[[Callable[[], Any]], list[float]]


def unavailable(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(3)


def require(module: str, name: str) -> Any:
    try:
        return importlib.import_module(module)
    except (ImportError, OSError) as error:
        unavailable(f"{name} cannot be imported: {error}")


def cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


def time_on_cpu(work: Callable[[], Any]) -> list[float]:
    """The run that checked the result was the warm-up."""
    least, most = CPU_REPEATS
    times: list[float] = []
    while len(times) < least or (len(times) < most and sum(times) < CPU_SECONDS * 1e3):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1e3)
    return times


def time_on_gpu(
    work: Callable[[], Any], new_event: Callable[[], Any], elapsed_ms: Callable[[Any, Any], float]
) -> list[float]:
    """Nothing waits until the end, so the GPU never stands idle while Python makes a call."""
    events = [new_event() for _ in range(GPU_REPEATS + 1)]
    for _ in range(GPU_WARM_UPS):
        work()
    events[0].record()
    for event in events[1:]:
        work()
        event.record()
    events[-1].synchronize()
    return [elapsed_ms(events[i], events[i + 1]) for i in range(GPU_REPEATS)]


def array_expression(library: Any, x: Any) -> Any:
    """The same line in all three libraries. Each operation makes a whole new array."""
    return (library.sin(x) * library.exp(x / -50.0)).sum()


def numpy_peer(size: int) -> Peer:
    numpy = require("numpy", "NumPy")
    x = numpy.linspace(0.0, 100.0, size)
    name = f"NumPy {numpy.__version__}"
    return Peer(name, cpu_name(), lambda: array_expression(numpy, x), time_on_cpu)


def cupy_peer(size: int, fused: bool) -> Peer:
    cupy = require("cupy", "CuPy")
    try:
        device = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    except RuntimeError as error:
        unavailable(f"CuPy finds no GPU: {error}")
    x = cupy.linspace(0.0, 100.0, size)
    # The input is not called x, because CuPy renames it by replacing text, even inside "exp".
    reduction = cupy.ReductionKernel(
        "float64 v", "float64 y", "sin(v) * exp(v / -50.0)", "a + b", "y = a", "0", "damped_sine"
    )
    return Peer(
        f"CuPy {cupy.__version__}",
        device,
        lambda: reduction(x) if fused else array_expression(cupy, x),
        lambda work: time_on_gpu(work, cupy.cuda.Event, cupy.cuda.get_elapsed_time),
    )


def torch_peer(size: int, on_gpu: bool) -> Peer:
    torch = require("torch", "PyTorch")
    if on_gpu and not torch.cuda.is_available():
        unavailable("PyTorch finds no GPU")
    x = torch.linspace(0.0, 100.0, size, dtype=torch.float64, device="cuda" if on_gpu else "cpu")
    name = f"PyTorch {torch.__version__}"
    if not on_gpu:
        device = f"{cpu_name()} ({torch.get_num_threads()} threads)"
        return Peer(name, device, lambda: array_expression(torch, x), time_on_cpu)
    event = torch.cuda.Event
    return Peer(
        name,
        torch.cuda.get_device_name(),
        lambda: array_expression(torch, x),
        lambda work: time_on_gpu(work, lambda: event(enable_timing=True), event.elapsed_time),
    )


def exact_sum(size: int) -> float:
    """The terms are the imaginary parts of a geometric series, so their sum has a formula."""
    if size < 2:
        return 0.0
    step = 100.0 / (size - 1)

    def power_less_one(x: float) -> complex:
        # exp((i - 1/50) x) - 1, arranged to keep its digits when x is tiny.
        real = math.expm1(-x / 50.0) * math.cos(x) - 2.0 * math.sin(x / 2.0) ** 2
        return complex(real, math.exp(-x / 50.0) * math.sin(x))

    return (power_less_one(100.0 + step) / power_less_one(step)).imag


PEERS: dict[str, Callable[[int], Peer]] = {
    "numpy": numpy_peer,
    "cupy": lambda size: cupy_peer(size, fused=False),
    "cupy-reduction": lambda size: cupy_peer(size, fused=True),
    "torch": lambda size: torch_peer(size, on_gpu=True),
    "torch-cpu": lambda size: torch_peer(size, on_gpu=False),
}


def main(library: str, size: int) -> None:
    peer = PEERS[library](size)
    value, expected = float(peer.work()), exact_sum(size)
    if not abs(value - expected) <= TOLERANCE * max(abs(expected), 1.0):
        sys.exit(f"{peer.library} gives {value}, but the sum is {expected}")
    times = peer.time_ms(peer.work)
    result = {"library": peer.library, "device": peer.device, "times_ms": times, "value": value}
    print(json.dumps(result))


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in PEERS or not sys.argv[2].isdecimal():
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    main(sys.argv[1], int(sys.argv[2]))
