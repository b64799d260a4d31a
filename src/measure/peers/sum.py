"""Times the sum of a file of raw f32 in CuPy, which calls CUB. Usage: sum.py FILE

The last line printed is JSON. Exit 3: the library or a GPU is missing. Exit 1: a wrong result.
"""

import json
import sys
from typing import NoReturn

WARM_UPS = 5
REPEATS = 30
TOLERANCE = 1e-5


def unavailable(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(3)


def main(path: str) -> None:
    try:
        import cupy
        import numpy
    except (ImportError, OSError) as error:
        unavailable(f"CuPy cannot be imported: {error}")
    try:
        device = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    except RuntimeError as error:
        unavailable(f"CuPy finds no GPU: {error}")

    on_host = numpy.fromfile(path, dtype=numpy.float32)
    x = cupy.asarray(on_host)
    value, expected = float(x.sum()), float(on_host.sum(dtype=numpy.float64))
    if not abs(value - expected) <= TOLERANCE * expected:
        sys.exit(f"CuPy's sum is {value}, but should be {expected}")

    # Nothing waits until the end, so the GPU never stands idle while Python makes the next call.
    events = [cupy.cuda.Event() for _ in range(REPEATS + 1)]
    for _ in range(WARM_UPS):
        x.sum()
    events[0].record()
    for event in events[1:]:
        x.sum()
        event.record()
    events[-1].synchronize()

    result = {
        "library": f"CuPy {cupy.__version__}",
        "device": device,
        "times_ms": [cupy.cuda.get_elapsed_time(*events[i : i + 2]) for i in range(REPEATS)],
        "value": value,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    main(sys.argv[1])
