"""Runs every floating-point instruction on a card, for the simulator to be tested against.

    python3 tests/floats/record.py > tests/floats/card.txt

It needs CuPy, and `ptxas` on the PATH. src/sim/alu/card_tests.rs describes the file.
"""

from __future__ import annotations

import importlib
import itertools
import math
import re
import struct
import subprocess
import tempfile
from pathlib import Path

from forms import FLOATS, INTEGERS, Form, candidates, corners

MOST_CORNERS_OF_THREE = 32
MOST_CORNERS_OF_APPROXIMATE_PAIR = 22
HEADER = ".version 8.1\n.target sm_90\n.address_size 64\n"
BITS = {"s8": 16, "u8": 16, "f16x2": 32, "bf16x2": 32, "pred": 32}


def bits_of(ty: str) -> int:
    """Of the register that holds it."""
    return BITS.get(ty) or int(ty[-2:])


def statements(form: Form) -> str:
    """From the registers a, b and c to the register d."""
    width = bits_of(form.operand)
    operands = ", ".join("abc"[: form.arity])
    if form.opcode.startswith(("atom", "red")):
        space = form.opcode.split(".")[1]
        address = "[output]" if space == "global" else "[slot]"
        old = "d, " if form.opcode.startswith("atom") else ""
        access = f"volatile.{space}.b{width}"
        return (
            f"st.{access} {address}, a; {form.opcode} {old}{address}, b; ld.{access} d, {address};"
        )
    if form.result != "pred":
        return f"{form.opcode} d, {operands};"
    if form.operand.endswith("x2"):
        return f"{form.opcode} p|q, {operands}; selp.b32 d, 1, 0, p; @q or.b32 d, d, 0x10000;"
    return f"{form.opcode} p, {operands}; selp.b32 d, 1, 0, p;"


def kernel(number: int, form: Form) -> str:
    """On one line. Each thread is a block, with three words of input and one of output."""
    width = bits_of(form.operand)
    loads = " ".join(
        f"ld.global.b{width} {name}, [input+{8 * index}];" for index, name in enumerate("abc")
    )
    return (
        f".entry k{number}(.param .u64 inputs, .param .u64 outputs) {{ "
        ".shared .b64 slot; .reg .pred p, q; "
        ".reg .b32 i; .reg .b64 input, output; "
        f".reg .b{width} a, b, c; .reg .b{bits_of(form.result)} d; "
        "mov.u32 i, %ctaid.x; ld.param.u64 input, [inputs]; ld.param.u64 output, [outputs]; "
        "mad.wide.u32 input, i, 24, input; mad.wide.u32 output, i, 8, output; "
        f"{loads} {statements(form)} "
        f"st.global.b{bits_of(form.result)} [output], d; }}\n"
    )


def assemble(forms: list[Form], cubin: Path) -> list[Form]:
    """Returns the forms that the assembler takes. Each is the kernel of its number."""
    while True:
        source = cubin.with_suffix(".ptx")
        source.write_text(
            HEADER + "".join(kernel(number, form) for number, form in enumerate(forms))
        )
        command = ["ptxas", "-arch=sm_90", "-o", str(cubin), str(source)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode == 0:
            return forms
        first_line = HEADER.count("\n") + 1
        refused = {
            int(line) - first_line
            for line in re.findall(r"line (\d+); (?:error|fatal)", done.stderr)
        }
        if not refused:
            raise RuntimeError(done.stderr)
        forms = [form for number, form in enumerate(forms) if number not in refused]


def is_approximate(form: Form) -> bool:
    return ".approx" in form.opcode or ".full" in form.opcode


def operands_of(form: Form) -> list[int]:
    table = corners(form.operand)
    if form.arity == 3:
        return table[:MOST_CORNERS_OF_THREE]
    return (
        table[:MOST_CORNERS_OF_APPROXIMATE_PAIR]
        if form.arity == 2 and is_approximate(form)
        else table
    )


def run_on_card(forms: list[Form], cubin: Path) -> dict[Form, list[int]]:
    """Each form's results, for every choice of its operands. The last operand changes fastest."""
    cupy = importlib.import_module("cupy")
    module = cupy.RawModule(path=str(cubin))
    results = {}
    for number, form in enumerate(forms):
        choices = itertools.product(operands_of(form), repeat=form.arity)
        inputs = cupy.array([[*choice, 0, 0][:3] for choice in choices], dtype=cupy.uint64)
        outputs = cupy.zeros(len(inputs), dtype=cupy.uint64)
        module.get_function(f"k{number}")((len(inputs),), (1,), (inputs, outputs))
        results[form] = outputs.tolist()
    return results


def in_hex(values: list[int]) -> str:
    return " ".join(f"{value:x}" for value in values)


def without_payload(double: int) -> int:
    (value,) = struct.unpack("<d", struct.pack("<Q", double))
    return 2**64 - 1 if math.isnan(value) else double


def digest(values: list[int]) -> int:
    total = 0
    for value in values:
        total = (total * 1_000_003 + value) % (2**61 - 1)
    return total


def print_file(card: str, results: dict[Form, list[int]]) -> None:
    print(f"card {card}")
    for ty in FLOATS + INTEGERS:
        print(f"corners {ty} {in_hex(corners(ty))}")
    for form, values in results.items():
        shape = f"{form.opcode} {form.arity} {len(operands_of(form))} {bits_of(form.result)}"
        if is_approximate(form):
            print(f"near {shape} {in_hex(values)}")
        elif form.result == "f64" and not form.opcode.startswith(("cvt", "abs", "neg", "copysign")):
            print(f"any-nan {shape} {digest([without_payload(value) for value in values]):x}")
        else:
            print(f"exact {shape} {digest(values):x}")


def card_name() -> str:
    query = ["nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    return subprocess.run(query, capture_output=True, text=True, check=True).stdout.strip()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder) / "forms.cubin"
        print_file(card_name(), run_on_card(assemble(candidates(), built), built))
