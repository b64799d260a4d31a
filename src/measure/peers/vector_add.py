"""Times c = a + b in PyTorch, on two files of raw f32. Usage: vector_add.py FILE FILE

The last line printed is JSON. Exit 3: the library or a GPU is missing. Exit 1: a wrong result.
"""

import json
import sys
from typing import NoReturn

WARM_UPS = 5
REPEATS = 30


def unavailable(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(3)


def main(paths: "list[str]") -> None:
    try:
        import numpy
        import torch
    except (ImportError, OSError) as error:
        unavailable(f"PyTorch cannot be imported: {error}")
    if not torch.cuda.is_available():
        unavailable("PyTorch finds no GPU")

    a, b = (torch.from_numpy(numpy.fromfile(path, dtype=numpy.float32)).cuda() for path in paths)
    c = torch.full_like(a, float("nan"))
    torch.add(a, b, out=c)
    if not torch.equal(c.cpu(), a.cpu() + b.cpu()):
        sys.exit("PyTorch's a + b differs between the GPU and the CPU")

    # Nothing waits until the end, so the GPU never stands idle while Python makes the next call.
    events = [torch.cuda.Event(enable_timing=True) for _ in range(REPEATS + 1)]
    for _ in range(WARM_UPS):
        torch.add(a, b, out=c)
    events[0].record()
    for event in events[1:]:
        torch.add(a, b, out=c)
        event.record()
    events[-1].synchronize()

    result = {
        "library": f"PyTorch {torch.__version__}",
        "device": torch.cuda.get_device_name(),
        "times_ms": [events[i].elapsed_time(events[i + 1]) for i in range(REPEATS)],
        "value": c.sum(dtype=torch.float64).item(),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    main(sys.argv[1:])
