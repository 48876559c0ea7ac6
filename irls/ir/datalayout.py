"""The `target datalayout` string, and the size and alignment of a type under it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from irls.ir.types import Type


@dataclass
class DataLayout:
    """Alignments are in bytes, sizes in bits. The defaults are the LangRef's."""

    integers: dict[int, int] = field(default_factory=lambda: {1: 1, 8: 1, 16: 2, 32: 4, 64: 4})
    floats: dict[int, int] = field(default_factory=lambda: {16: 2, 32: 4, 64: 8, 128: 16})
    vectors: dict[int, int] = field(default_factory=lambda: {64: 8, 128: 16})
    pointers: dict[int, tuple[int, int, int]] = field(default_factory=lambda: {0: (64, 8, 64)})
    """Address space to size, alignment and index size."""
    spaces: dict[str, int] = field(default_factory=lambda: {"A": 0, "G": 0, "P": 0})
    """The address spaces of allocas, globals and functions, and those that the layout names."""
    vectors_follow_elements: bool = False
    aggregate: int = 1
    function_pointer: int = 1
    function_pointer_follows_align: bool = False
    known: bool = True
    """Where it is not, the rest is only what llvm-as would take: no fact may rest on it."""

    def pointer(self, space: int = 0) -> tuple[int, int, int]:
        return self.pointers.get(space, self.pointers[0])

    def wrap(self, offset: int, space: int = 0) -> int:
        """The signed offset that has the same effect on a pointer in this address space."""
        half = 1 << (self.pointer(space)[2] - 1)
        return (offset + half) % (2 * half) - half


_SPECIFICATION = re.compile(r"(Fn|Fi|ve|[pifvaAGP])(\d{0,9})(?:\((\w+)\))?((?::\d{1,9})*)")
_BESIDE_SIZES = re.compile(r"[eE]?|m:.|[nSs][\d:]*|ni[\d:]*")


def read_layout(text: str) -> DataLayout:
    """Of two parts on one type the later counts. A part that irls cannot read leaves the layout unknown."""
    layout = DataLayout()
    for part in re.sub(r"(?<![^-])p[uezo]+", "p", text).split("-"):
        if (match := _SPECIFICATION.fullmatch(part)) is None:
            layout.known &= _BESIDE_SIZES.fullmatch(part) is not None
            continue
        letter, first, rest = match[1], int(match[2] or 0), [int(n) for n in match[4].split(":")[1:]]
        if match[3]:
            layout.spaces[match[3]] = first
        if letter in "AGP":
            layout.spaces[letter] = first
        elif letter == "ve":
            layout.vectors_follow_elements = True
        elif letter[0] == "F":
            layout.function_pointer, layout.function_pointer_follows_align = max(first // 8, 1), letter == "Fn"
        elif letter == "p" and len(rest) > 1 and rest[0] and max(rest) < 2**24:
            layout.pointers[first] = rest[0], max(rest[1] // 8, 1), (rest[3] if len(rest) > 3 else 0) or rest[0]
        elif letter == "a" and rest:
            layout.aggregate = max(rest[0] // 8, 1)
        elif letter in "ifv" and rest:
            {"i": layout.integers, "f": layout.floats, "v": layout.vectors}[letter][first] = max(rest[0] // 8, 1)
    return layout


class Extent(NamedTuple):
    """In bytes. For a scalable type, `size` and `stride` are multiplied by vscale."""

    size: int
    """What a store writes."""
    stride: int
    """What an array element or an alloca takes."""
    align: int
    offsets: tuple[int, ...] = ()
    scalable: bool = False


def _round_up(size: int, align: int) -> int:
    return -(-size // align) * align


def measure(layout: DataLayout, type_: Type, part: Callable[[Type], Extent | None]) -> Extent | None:
    """None for a type with no size. `part` measures an element or field."""
    if type_.kind in ("array", "struct"):
        parts = [extent for inner in type_.parts if (extent := part(inner))]
        if len(parts) < len(type_.parts):
            return None
        scalable = any(extent.scalable for extent in parts)
        if type_.kind == "array":
            size = parts[0].stride * type_.size
            return Extent(size, size, parts[0].align, (), scalable)
        offsets, size, align = [], 0, 1
        for extent in parts:
            needed = 1 if type_.flag else extent.align
            offsets.append(_round_up(size, needed))
            size, align = offsets[-1] + extent.stride, max(align, needed)
        size = _round_up(size, align)
        align = 1 if type_.flag else max(align, layout.aggregate)
        return Extent(size, _round_up(size, align), align, tuple(offsets), scalable)
    scalar = type_.scalar
    if scalar.kind not in ("int", "byte", "float", "ptr", "x86_amx", "x86_mmx"):
        return None
    bits = layout.pointer(scalar.size)[0] if scalar.kind == "ptr" else scalar.size
    bits *= type_.size if type_.kind == "vector" else 1
    size = -(-bits // 8)
    natural = 1 << max(size - 1, 0).bit_length()
    if type_.kind == "ptr":
        align = layout.pointer(type_.size)[1]
    elif type_.kind in ("int", "byte"):
        align = layout.integers[min((n for n in layout.integers if n >= bits), default=max(layout.integers))]
    elif type_.kind == "x86_amx":
        align = 64
    elif type_.kind == "vector" and layout.vectors_follow_elements and (element := measure(layout, scalar, part)):
        align = layout.vectors.get(bits, element.align)
    else:
        align = (layout.floats if type_.kind == "float" else layout.vectors).get(bits, natural)
    return Extent(size, _round_up(size, align), align, (), type_.kind == "vector" and type_.flag)
