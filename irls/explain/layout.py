"""Numbers that the text does not show: sizes, field offsets, a GEP's byte offset and the value of a float."""

import struct
from collections.abc import Sequence

from irls.ir import floats
from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup
from irls.ir.types import PRIMITIVES, Type
from irls.prose import code, say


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
    offset = lookup.gep_offset(form.type, form.types[1:], indices, form.types[0].scalar.size)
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


def _bits(digits: str, type_name: str) -> str:
    """`digits` has the highest bit first."""
    if type_name == "ppc_fp128":
        low, high = struct.unpack(">dd", bytes.fromhex(digits))
        return f"{high!r} + {low!r}" if low else repr(high)
    negative, size = floats.decode(int(digits, 16), floats.FORMATS[type_name])
    return "-" * negative + (size if isinstance(size, str) else floats.decimal(size, floats.FORMATS[type_name]))


def float_value(literal: str, type_name: str = "double") -> str | None:
    """In decimal, what a literal is in a type. None where it does not fit, or says so itself."""
    if (value := floats.number(literal)) is not None:
        rounded = floats.nearest(value, floats.FORMATS[type_name])
        is_plain = "x" not in literal and (rounded == value or type_name == "double")
        return None if rounded is None or is_plain else floats.decimal(rounded, floats.FORMATS[type_name])
    if literal.startswith("f0x"):
        return _bits(literal[3:], type_name) if len(literal) - 3 == PRIMITIVES[type_name].size // 4 else None
    if not literal.startswith("0x"):
        return None
    type_name = floats.TYPE_OF_LETTER.get(literal[2], "double")
    digits, length = literal[2 + (type_name != "double") :], PRIMITIVES[type_name].size // 4
    if len(digits) > length or len(digits) < length == 32:
        return None
    # These write a number of 128 bits with its low half first.
    return _bits(digits[16:] + digits[:16] if length == 32 else digits, type_name)
