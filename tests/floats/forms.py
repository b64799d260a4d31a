"""The floating-point instructions to try on a card, and the operands to try them with."""

from __future__ import annotations

import itertools
import random
import struct
from collections.abc import Iterator
from dataclasses import dataclass

INTEGERS = ["s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64"]
SCALARS = ["f16", "bf16", "f32", "f64"]
FLOATS = [*SCALARS, "f16x2", "bf16x2"]
ROUNDINGS = ["", "rn", "rz", "rm", "rp"]
TO_WHOLE = ["rni", "rzi", "rmi", "rpi"]
FTZ = ["", "ftz"]
CLAMPS = ["", "sat", "relu"]
COMPARISONS = [
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "equ",
    "neu",
    "ltu",
    "leu",
    "gtu",
    "geu",
    "num",
    "nan",
]
CLASSES = ["finite", "infinite", "number", "notanumber", "normal", "subnormal"]


@dataclass(frozen=True)
class Form:
    opcode: str
    result: str
    operand: str
    arity: int


@dataclass(frozen=True)
class Layout:
    exponent_bits: int
    fraction_bits: int


LAYOUTS = {"f16": Layout(5, 10), "bf16": Layout(8, 7), "f32": Layout(8, 23), "f64": Layout(11, 52)}


def spellings(*choices: list[str]) -> Iterator[str]:
    for words in itertools.product(*choices):
        yield ".".join(word for word in words if word)


def arithmetic(ty: str) -> Iterator[Form]:
    approximate = ["approx", "full"]
    # The assembler takes other modes for a bfloat16 too, but they are not in PTX and give nonsense.
    fused_roundings = ["rn"] if ty.startswith("bf16") else ROUNDINGS[1:]
    opcodes_by_arity = {
        1: [
            *spellings(["abs", "neg"], FTZ),
            *spellings(["rcp", "sqrt"], [*ROUNDINGS[1:], "approx"], FTZ),
            *spellings(["rsqrt", "sin", "cos", "lg2", "ex2", "tanh"], ["approx"], FTZ),
        ],
        2: [
            *spellings(["add", "sub", "mul"], ROUNDINGS, FTZ, ["", "sat"]),
            *spellings(["div"], ROUNDINGS[1:] + approximate, FTZ),
            *spellings(["min", "max"], FTZ, ["", "NaN"], ["", "xorsign.abs"]),
            "copysign",
        ],
        3: list(spellings(["fma", "mad"], fused_roundings, FTZ, CLAMPS)),
    }
    for arity, opcodes in opcodes_by_arity.items():
        for opcode in opcodes:
            yield Form(f"{opcode}.{ty}", ty, ty, arity)
    for opcode in spellings(["atom", "red"], ["global", "shared"], ["add"], ["", "noftz"], [ty]):
        yield Form(opcode, ty, ty, 2)


def tests(ty: str) -> Iterator[Form]:
    for opcode in spellings(["testp"], CLASSES, [ty]):
        yield Form(opcode, "pred", ty, 1)
    for opcode in spellings(["setp"], COMPARISONS, FTZ, [ty]):
        yield Form(opcode, "pred", ty, 2)
    for result in ["u16", "u32", "s32", *FLOATS]:
        for opcode in spellings(["set"], ["eq", "lt", "geu"], FTZ, [result], [ty]):
            yield Form(opcode, result, ty, 2)


def conversions() -> Iterator[Form]:
    for result, operand in itertools.product([*INTEGERS, *FLOATS, "tf32"], INTEGERS + SCALARS):
        if result in INTEGERS and operand in INTEGERS:
            continue
        modes = [*ROUNDINGS, *TO_WHOLE, "rna"]
        for opcode in spellings(
            ["cvt"], modes, FTZ, CLAMPS, ["", "satfinite"], [result], [operand]
        ):
            yield Form(opcode, result, operand, 2 if result.endswith("x2") else 1)


def candidates() -> list[Form]:
    """Most of these do not exist. The assembler says which do."""
    return [*(form for ty in FLOATS for form in [*arithmetic(ty), *tests(ty)]), *conversions()]


def nearest_below(value: float, layout: Layout) -> int:
    """The bits of a positive number, cut to the layout. Zero if it is out of the normal range."""
    (double,) = struct.unpack("<Q", struct.pack("<d", value))
    bias = (1 << (layout.exponent_bits - 1)) - 1
    exponent = (double >> 52) - 1023 + bias
    if not 0 < exponent <= 2 * bias:
        return 0
    fraction = (double & ((1 << 52) - 1)) >> (52 - layout.fraction_bits)
    return int(exponent << layout.fraction_bits | fraction)


def float_corners(layout: Layout) -> list[int]:
    """The most telling come first, as an instruction with more operands gets fewer of them."""
    normal = 1 << layout.fraction_bits
    infinity = ((1 << layout.exponent_bits) - 1) * normal
    sign = infinity + normal
    one = nearest_below(1, layout)
    root_of_normal = (one + normal) // 2

    def numbers(*values: float) -> list[int]:
        return [nearest_below(value, layout) for value in values]

    def both_signs(magnitudes: list[int]) -> list[int]:
        return [bits for magnitude in magnitudes for bits in (magnitude, sign | magnitude)]

    dice = random.Random(1)
    quiet_nan = infinity + normal // 2
    table = both_signs([0, 1, normal - 1, normal, one, one + 1, one - 1, infinity - 1, infinity])
    table += [
        quiet_nan + 5,
        sign | (infinity + 3),
        infinity - 2 * normal,
        infinity - 2 * normal + 1,
    ]
    table += [root_of_normal + 3, root_of_normal - normal - 1, normal + 1, normal // 2 + 1]
    table += numbers(0.5, 3, 0.1, 1e-9, 1e-300, 1.5)
    table += both_signs(numbers(2.5, 1 / 3, 127.5, 255.5, 65504, 65520, 2.0**31, 2.0**63))
    table += [2 * sign - 1, sign - 1, 2, 3, one + normal, infinity - normal, infinity - 3 * normal]
    # Ties and limits of the narrower formats, and of the integers.
    edges = numbers(
        2.0**-14, 2.0**-24, 2.0**-25, 2.0**-126, 2.0**-133, 2.0**-134, 2.0**-149, 2.0**-150
    )
    edges += numbers(
        1 + 2.0**-8, 1 + 2.0**-11, 1 + 2.0**-24, 2.0**128 - 2.0**103, 2.0**128 - 2.0**119
    )
    edges += numbers(65520, 32767.5, 2.0**32, 2.0**64, 2.0**-126 - 2.0**-151, 2.0**-126 - 2.0**-150)
    table += [edge + step for edge in edges if edge for step in (-1, 0, 1)]
    table += [sign | edge for edge in edges]
    table += [dice.randrange(2 * sign) for _ in range(12)]
    return list(dict.fromkeys(table))


def integer_corners(bits: int) -> list[int]:
    powers = [1 << bit for bit in (0, 7, 8, 9, 11, 12, 15, 16, 24, 25, 31, 53, 54, 63)]
    table = [power + step for power in powers for step in (-1, 0, 1, 3)]
    # Just past a tie, by less than a double can hold.
    table += [(1 << 62) + (1 << (62 - kept)) + 1 for kept in (8, 24, 53)] + [
        65519,
        65520,
        (1 << 30) + (1 << 22) + 1,
    ]
    return list(
        dict.fromkeys(
            value % (1 << bits) for magnitude in table for value in (magnitude, -magnitude)
        )
    )


def corners(ty: str) -> list[int]:
    if ty in INTEGERS:
        return integer_corners(int(ty[1:]))
    table = float_corners(LAYOUTS[ty.removesuffix("x2")])
    if ty.endswith("x2"):
        return [low | table[(7 * index + 3) % 32] << 16 for index, low in enumerate(table[:32])]
    return table
