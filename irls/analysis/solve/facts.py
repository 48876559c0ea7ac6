"""The vocabulary of the analyses: what a function or a call may do. In every bit set, fewer bits say more."""

import re
from typing import NamedTuple

MAX_ALIGN = 2**32

# Capture components. `address` includes `address_is_null`, and `provenance` includes `read_provenance`.
IS_NULL, ADDRESS, READ_PROVENANCE, PROVENANCE = 1, 3, 4, 12
EVERYTHING = ADDRESS | PROVENANCE
RET = 4
"""Shifted left by this, a component is captured through the return value only."""
CAPTURES_ALL = EVERYTHING | EVERYTHING << RET

# Memory effects: an access, shifted to its location. ERRNO is told apart from OTHER only as LLVM 21 and later do.
READ, WRITE, READ_WRITE = 1, 2, 3
ARGUMENT, INACCESSIBLE, ERRNO, OTHER, TARGET_0, TARGET_1 = 0, 2, 4, 6, 8, 10
READS_ALL, WRITES_ALL, ANY_MEMORY = 0x555, 0xAAA, 0xFFF
TARGET_STATE = READ_WRITE << TARGET_0 | READ_WRITE << TARGET_1

# What a function may do besides. Each is the absence of the attribute in `ATTRIBUTE_OF`.
FREES, SYNCS, UNWINDS, HANGS, RECURSES, RETURNS, CALLS_BACK = (1 << bit for bit in range(7))
ANY_EFFECT = 127
ATTRIBUTE_OF = {FREES: "nofree", SYNCS: "nosync", UNWINDS: "nounwind", HANGS: "willreturn", RECURSES: "norecurse"}


CAST, ATOMIC, UNSEEN, REFUSED, REMADE, DEALLOCATED, WANDERS, ASKEW = (1 << bit for bit in range(8))
"""A pointer is cast to an address space without the stack; is accessed atomically; is given to unseen code; meets a
word that rules out the stack; may be resized, with no link to what that makes of it; reaches a deallocator whose
body or attributes do not show a free; is shifted without `inbounds`, and so perhaps out of its object; or has an
alignment stated at an offset that need not be a multiple of it."""


class Fate(NamedTuple):
    """What may happen to one pointer, such as an argument. The last two fields are as in `memory/placement.py`."""

    captures: int = CAPTURES_ALL
    access: int = READ_WRITE
    freed: bool = True
    hazards: int = 0
    stated_align: int = 1

    @property
    def is_remade(self) -> bool:
        return self.freed and bool(self.hazards & REMADE)


class Behaviour(NamedTuple):
    """What a function, or one call with its own attributes and bundles, may do."""

    effects: int = ANY_EFFECT
    memory: int = ANY_MEMORY
    arguments: tuple[Fate, ...] = ()


def either(one: Fate, other: Fate) -> Fate:
    return Fate(
        one.captures | other.captures,
        one.access | other.access,
        one.freed or other.freed,
        one.hazards | other.hazards,
        max(one.stated_align, other.stated_align),
    )


def join(one: Behaviour, other: Behaviour) -> Behaviour:
    """What holds when either does."""
    arguments = tuple(map(either, one.arguments, other.arguments))
    return Behaviour(one.effects | other.effects, one.memory | other.memory, arguments)


def beyond_arguments(memory: int) -> int:
    """For a callee whose arguments lead to memory that the caller's operands do not show."""
    return memory | (memory >> ARGUMENT & READ_WRITE) << OTHER


_COMPONENTS = {"address_is_null": IS_NULL, "address": ADDRESS, "read_provenance": READ_PROVENANCE}
_COMPONENTS |= {"provenance": PROVENANCE, "none": 0}
_ACCESSES = ("none", "read", "write", "readwrite")
_LOCATIONS = {"argmem": ARGUMENT, "inaccessiblemem": INACCESSIBLE, "errnomem": ERRNO}
_LOCATIONS |= {"target_mem0": TARGET_0, "target_mem1": TARGET_1}


def read_components(text: str) -> int:
    bits = 0
    for word in re.findall(r"\w+", text):
        bits |= _COMPONENTS.get(word, EVERYTHING)
    return bits


def read_captures(text: str) -> int:
    """From the argument of `captures(...)`. What is captured at all may also be captured by the return."""
    other, _, returned = text.partition("ret:")
    return read_components(other) | read_components(f"{other} {returned}") << RET


def spell_components(bits: int) -> str:
    address = {0: "", IS_NULL: "address_is_null"}.get(bits & ADDRESS, "address")
    provenance = {0: "", READ_PROVENANCE: "read_provenance"}.get(bits & PROVENANCE, "provenance")
    return ", ".join(filter(None, [address, provenance])) or "none"


def spell_captures(bits: int) -> str:
    other, returned = bits & EVERYTHING, (bits | bits >> RET) & EVERYTHING
    if other == returned:
        return spell_components(other)
    return f"{spell_components(other) + ', ' if other else ''}ret: {spell_components(returned)}"


def read_memory(text: str) -> int:
    """From the argument of `memory(...)`. An unknown location may be any but that of the arguments."""
    bits = unknown = 0
    for part in text.split(","):
        location, _, word = (piece.strip() for piece in part.rpartition(":"))
        access = _ACCESSES.index(word) if word in _ACCESSES else READ_WRITE
        if not location:
            bits = access * READS_ALL
        elif location in _LOCATIONS or location == "target_mem":
            mask = TARGET_STATE if location == "target_mem" else READ_WRITE << _LOCATIONS[location]
            bits = bits & ~mask | access * READS_ALL & mask
        else:
            unknown |= access * READS_ALL & ~(READ_WRITE << ARGUMENT)
    return bits | unknown


def spell_memory(bits: int) -> str:
    """Without `errnomem` and `target_mem`, which older LLVMs reject: they are folded into the default."""
    default = (bits >> OTHER | bits >> ERRNO | bits >> TARGET_0 | bits >> TARGET_1) & READ_WRITE
    accesses = {name: bits >> _LOCATIONS[name] & READ_WRITE for name in ("argmem", "inaccessiblemem")}
    parts = [f"{name}: {_ACCESSES[access]}" for name, access in accesses.items() if access != default]
    return ", ".join([_ACCESSES[default], *parts] if default or not parts else parts)
