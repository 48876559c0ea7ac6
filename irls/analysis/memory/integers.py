"""Which integers of a function are pointers in disguise, and which can never become one again.

An integer that holds a pointer's bits and has any use that is not listed here lets the pointer out.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.solve.summary import Summary
from irls.ir.types import PTR, Type
from irls.ir.values import Value, integer_value
from irls.ir.words import INTEGER_BINARY

_MOST_NAMES = 64
_MERGES = ("phi", "select", "freeze")
_COMPUTING = INTEGER_BINARY | {*_MERGES, "zext", "sext", "trunc", "extractvalue"}
_COMPUTING |= {"insertelement", "extractelement", "shufflevector"}
_ARITHMETIC = re.compile(r"[su](?:min|max|(?:add|sub)\.sat|(?:add|sub|mul)\.with\.overflow)|abs|ct[lt]z|ctpop")
_COPIES = ("memcpy", "memmove", "@memcpy", "@memmove", "memset", "@memset")
_RUST_FAILURE = re.compile(r"@_[RZ]N\w*5alloc(?:7raw_vec12handle_error|5alloc18handle_alloc_error)(?:17h\w+E)?")
"""These report a size and an alignment."""


class Disguise(NamedTuple):
    """What the integer of a `ptrtoint` is used for. Each `differences` entry has the other `ptrtoint` and the `sub`."""

    merges: tuple[int, ...]
    differences: tuple[tuple[int, int], ...]
    is_only_subtracted: bool


def is_whole_store(summary: Summary, at: int, slot: int) -> bool:
    """Whether the instruction stores operand `slot` to memory whose cells the model keeps."""
    op, _, form, _, _ = summary.body.instructions[at]
    plain = op == "store" and not slot and not form.flags
    return plain and at not in summary.places.slots and at not in summary.store_captures


def is_only_moved(summary: Summary, load: int, type_: Type, size: int) -> bool:
    """Whether the bytes go nowhere but into other memory, or straight back into a pointer, as in a struct copy."""
    if type_.kind in ("ptr", "float") or size % summary.word:
        return False
    body = summary.body
    return all(
        is_whole_store(summary, user, slot) or _is_whole_pointer(summary, load, user)
        for user, slot in body.users.get(body.names[load] or "", ())
    )


def _is_whole_pointer(summary: Summary, load: int, user: int) -> bool:
    """Whether `user` makes a plain `ptr` of an aligned word. A null test of any other tells part of an address."""
    op, _, form, _, _ = summary.body.instructions[user]
    return op == "inttoptr" and form.result is PTR and summary.accesses[load] >= summary.word


def disguise(summary: Summary, cast: int) -> Disguise | None:
    """None unless the bits are only merged, stored, compared, subtracted, or turned back into a pointer."""
    body, form = summary.body, summary.body.instructions[cast].form
    whole = form.result and form.result.kind == "int" and form.result.size == 8 * summary.word
    whole = whole and not summary.null_is_address
    reached, differences, others = [cast], [], 0
    for at in reached:
        for user, slot in body.users.get(body.names[at] or "", ()):
            op = body.instructions[user].op
            if at == cast and op in ("add", "sub"):
                if (found := _differences(summary, cast, user, slot)) is None:
                    return None
                differences += found
                continue
            if not whole or len(reached) > _MOST_NAMES:
                return None
            if op in _MERGES:
                reached += [user] * (user not in reached)
            elif op not in ("icmp", "inttoptr") and not is_whole_store(summary, user, slot):
                return None
            others += 1
    return Disguise(tuple(reached[1:]), tuple(differences), bool(differences) and not others)


def cast_in(summary: Summary, value: Value) -> int | None:
    """The `ptrtoint` that gives the value, but for a constant. A vectorised loop counts `(end - 4) - start` bytes."""
    found = summary.places.defining(value)
    if found and found[1].op == "add" and integer_value(found[1].args[1]) is not None:
        found = summary.places.defining(found[1].args[0])
    return found[0] if found and found[1].op == "ptrtoint" else None


def _differences(summary: Summary, cast: int, user: int, slot: int) -> list[tuple[int, int]] | None:
    """None unless all that the user makes of the address is subtracted from another, or has one subtracted."""
    instructions, name, found = summary.body.instructions, summary.body.names[user] or "", []
    is_shifted = cast_in(summary, name) == cast
    for at, position in summary.body.users.get(name, ()) if is_shifted else [(user, slot)]:
        other = cast_in(summary, instructions[at].args[1 - position]) if instructions[at].op == "sub" else None
        if other is None or instructions[other].form.types[0] is not instructions[cast].form.types[0]:
            return None
        found.append((other, at))
    return found


def merges(summary: Summary) -> list[int]:
    """The integer phis and selects that a disguised pointer may reach."""
    casts = summary.body.where("ptrtoint")
    return sorted({at for cast in casts if (found := disguise(summary, cast)) for at in found.merges}) if casts else []


def is_only_a_size(summary: Summary, name: Value) -> bool:
    """Whether all that is computed from the integer ends as a test, a length, or an index that stays in its object.

    Then it can tell of an address, but no pointer can be made from it.
    """
    body, reached = summary.body, [name]
    for each in reached:
        for user, slot in body.users.get(str(each), ()):
            op, _, form, _, _ = body.instructions[user]
            site = summary.sites.get(user)
            if op in _COMPUTING or (site and _ARITHMETIC.fullmatch(site.intrinsic)):
                if (result := body.names[user] or "") not in reached:
                    reached.append(result)
            elif site:
                if slot not in _lengths(summary, user):
                    return False
            elif op == "getelementptr":
                if "inbounds" not in form.flags and not _is_only_accessed(summary, user):
                    return False
            elif op not in ("icmp", "br", "switch"):
                return False
        if len(reached) > _MOST_NAMES:
            return False
    return True


def _is_only_accessed(summary: Summary, gep: int) -> bool:
    """Then it is back in the object of its base, since an access of any other is undefined."""
    body, reached = summary.body, [gep]
    for at in reached:
        for user, slot in body.users.get(body.names[at] or "", ()):
            op, site = body.instructions[user].op, summary.sites.get(user)
            is_copied = site is not None and site.intrinsic in _COPIES and slot < 2
            if op == "getelementptr" and len(reached) < _MOST_NAMES:
                reached.append(user)
            elif (op, slot) not in (("load", 0), ("store", 1)) and not is_copied:
                return False
    return True


def _lengths(summary: Summary, call: int) -> Iterator[int]:
    site = summary.sites[call]
    if site.library and (site.intrinsic or site.target) in _COPIES:
        yield 2
    elif (site.frees is not None and site.is_known_allocator) or _RUST_FAILURE.fullmatch(site.target or ""):
        yield from range(len(site.parameters))
    elif site.allocator:
        yield from (slot for slot in (*site.allocator.sizes, site.allocator.align) if slot is not None)
