"""Numbers that the text does not show: sizes, field offsets, a GEP's byte offset and the value of a hex float."""

import struct
from collections.abc import Sequence
from decimal import Context

from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.prose import code, say

_FORMATS = {"H": (5, 10), "R": (8, 7), "": (11, 52), "K": (15, 63), "L": (15, 112)}
"""By the letter after `0x`: the bits of the exponent, and those of the fraction after the leading one."""


def _bytes(count: int) -> str:
    return f"{count} byte{'s' * (abs(count) != 1)}"


def _fits(*numbers: int) -> bool:
    """Nested arrays can describe more than any memory holds, and more than Python will print."""
    return all(number.bit_length() <= 128 for number in numbers)


def size(lookup: Lookup, type_: Type) -> str | None:
    extent = lookup.extent(type_)
    if extent is None or not _fits(extent.stride):
        return None
    return f"{_bytes(extent.stride)}{' times vscale' * extent.scalable}, aligned to {extent.align}"


def fields(lookup: Lookup, type_: Type) -> list[str]:
    """One line for each field of a struct."""
    extent, body = lookup.extent(type_), lookup.resolve(type_)
    if extent is None or body.kind != "struct" or extent.scalable or not _fits(extent.stride):
        return []
    lines, ends = list[str](), [*extent.offsets[1:], extent.stride]
    for index, (part, offset, end) in enumerate(zip(body.parts, extent.offsets, ends, strict=False)):
        taken = own.stride if (own := lookup.extent(part)) else 0
        padding = f", then {_bytes(end - offset - taken)} of padding" if end > offset + taken else ""
        lines.append(say("field {} at offset {}: `{}`, {}{}", index, offset, part, _bytes(taken), padding))
    return lines


def address(lookup: Lookup, instruction: Instruction) -> str | None:
    """What a `getelementptr` adds to its base."""
    form = instruction.form
    if instruction.op != "getelementptr" or form.type is None or not instruction.args:
        return None
    base, *indices = instruction.args
    offset = lookup.gep_offset(form.type, form.types[1:], indices)
    if offset is None or not _fits(offset.constant, *(stride for _, stride in offset.variable)):
        return None
    terms = [f"{stride} * {_spelling(indices, slot)}" for slot, stride in offset.variable]
    if not terms:
        distance = _bytes(offset.constant)
    else:
        distance = say("`{}` bytes", " + ".join([str(offset.constant)] * bool(offset.constant) + terms))
    return say("Offset from {}: {}.", code(base) if isinstance(base, str) else "the base", distance)


def _spelling(indices: Sequence[object], slot: int) -> str:
    return index if isinstance(index := indices[slot], str) else f"(index {slot})"


def hex_float(literal: str) -> str | None:
    """The value in decimal. A `float` is written as the `double` of the same value."""
    letter = literal[2] if literal[2] in "HRKLM" else ""
    digits = literal[2 + len(letter) :]
    if letter in ("L", "M") and len(digits) != 32:
        return None
    if letter == "M":
        high, low = struct.unpack(">dd", bytes.fromhex(digits))
        return f"{high!r} + {low!r}" if low else repr(high)
    # An fp128 is written with its low half first, and an x86_fp80 spells out its leading one.
    bits = int(digits[16:] + digits[:16] if letter == "L" else digits, 16)
    exponent_bits, fraction_bits = _FORMATS[letter]
    sign, exponent = divmod(bits >> fraction_bits + (letter == "K"), 1 << exponent_bits)
    fraction = bits & (1 << fraction_bits) - 1
    if sign > 1:
        return None
    if exponent == (1 << exponent_bits) - 1:
        return "-" * sign + ("NaN" if fraction else "infinity")
    leading = bits >> fraction_bits & 1 if letter == "K" else exponent > 0
    significand = leading << fraction_bits | fraction
    scale = max(exponent, 1) - (1 << exponent_bits - 1) + 1 - fraction_bits
    if exponent_bits <= 11:
        return "-" * sign + repr(significand * 2.0**scale)
    shown = Context(prec=21 if letter == "K" else 36)
    return "-" * sign + f"{shown.multiply(significand, Context(prec=60).power(2, scale)).normalize(shown):g}"
