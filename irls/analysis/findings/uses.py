"""What one instruction does to the memory behind its operands whenever it runs, as against what it may do."""

from typing import NamedTuple

from irls.analysis.findings.inspection import Inspection
from irls.analysis.solve import formats, libcalls
from irls.analysis.solve.facts import READ, READ_WRITE, WRITE
from irls.ir.instructions import ADDRESS_SLOT, accessed_type
from irls.ir.values import Value, bare

FREE, RESIZE = 4, 8
"""Beside `READ` and `WRITE`."""

_SIZED: dict[str, tuple[int, ...]] = {
    "memcpy": (WRITE, READ),
    "memmove": (WRITE, READ),
    "mempcpy": (WRITE, READ),
    "memcpy.inline": (WRITE, READ),
}
_SIZED |= {"memset": (WRITE,), "memset.inline": (WRITE,), "memcmp": (READ, READ), "bcmp": (READ, READ)}
_SIZED |= {"strncpy": (WRITE,), "stpncpy": (WRITE,)}
"""These take their length third."""
_LETTERS = {"r": READ, "w": WRITE, "m": READ_WRITE}
_TAKES_NULL = frozenset({"perror", "fflush", "snprintf", "__kmpc_global_thread_num", *libcalls.NUMBER_PARSERS})


class Use(NamedTuple):
    at: int
    slot: int
    pointer: Value
    access: int
    size: int | None = None
    firm: bool = True
    """False where a length of 0, or a null pointer, can make it do nothing."""


def uses(inspection: Inspection, at: int, length: int | None = None) -> list[Use]:
    """What a callee's body does is left to `deeds`. `length` is what a path knows of a call's third argument.

    A value of no bytes, such as a front end's unit type `{}`, is loaded and stored anywhere without an access.
    """
    op, _, form, args, _ = inspection.body.instructions[at]
    if (slot := ADDRESS_SLOT.get(op)) is not None:
        access = READ if op == "load" else WRITE if op == "store" else READ_WRITE
        size = inspection.summary.shapes[accessed_type(form)].size
        return [Use(at, slot, args[slot], access, size)] * (size != 0)
    if (site := inspection.summary.sites.get(at)) is None:
        return []
    if site.allocator and (slot := site.frees) is not None:
        return [Use(at, slot, args[slot], FREE if site.allocator.kind == "free" else RESIZE, None, False)]
    if site.library:
        return _of_the_library(inspection, at, site.intrinsic or bare(site.target or "@"), length)
    assert form.call
    copied = [(slot, each["byval"]) for slot, each in enumerate(form.call.parameters) if each.get("byval")]
    sizes = [(slot, inspection.summary.shapes[type_].size) for slot, type_ in copied]
    return [Use(at, slot, args[slot], READ, size) for slot, size in sizes if size != 0]


def uses_of_live(inspection: Inspection, at: int) -> list[Use]:
    """Also, with no access, the arguments that a callee out of view takes as `dereferenceable`."""
    site, args = inspection.summary.sites.get(at), inspection.body.instructions[at].args
    if site is None or site.library or site.allocator or inspection.survey.optimised or inspection.callee(at):
        return uses(inspection, at)
    promised = (slot for slot, each in enumerate(site.parameters) if each.get("dereferenceable"))
    return [*uses(inspection, at), *(Use(at, slot, args[slot], 0, None, False) for slot in promised)]


def constant_text(inspection: Inspection, pointer: Value) -> bytes | None:
    place = inspection.places.place(pointer)
    static = inspection.summary.statics.get(place.root) if place.is_root else None
    return static.text.partition(b"\0")[0] if static and static.text and b"\0" in static.text else None


def _of_the_library(inspection: Inspection, at: int, name: str, length: int | None) -> list[Use]:
    site, args = inspection.summary.sites[at], inspection.body.instructions[at].arguments
    if name in _SIZED and len(args) > 2:
        size = inspection.constant(at, 2) if length is None else length
        found = [Use(at, slot, args[slot], access, size, bool(size)) for slot, access in enumerate(_SIZED[name])]
        found += [Use(at, 1, args[1], READ, None, bool(size))] * name.endswith("ncpy")
        return found if size != 0 else []
    if site.intrinsic or (known := libcalls.LIBRARY.get(name)) is None:
        return []
    if name in ("strcpy", "stpcpy") and (text := constant_text(inspection, args[1])) is not None:
        return [Use(at, 0, args[0], WRITE, len(text) + 1)]
    letters = known.signature[2:].rstrip(".").lower()
    if any(letter == "i" and inspection.constant(at, slot) == 0 for slot, letter in enumerate(letters)):
        return []
    firm = name not in _TAKES_NULL and "i" not in letters
    # Of what is both read and written, only the read is sure: `strcat` of nothing changes nothing.
    found = [
        Use(at, slot, args[slot], READ if letter == "m" and name != "sprintf" else _LETTERS[letter], None, firm)
        for slot, letter in enumerate(letters)
        if letter in _LETTERS
    ]
    if site.target in formats.FORMAT_SLOT and (text := inspection.summary.format_of(at)):
        listed = zip(range(len(letters), len(args)), formats.conversions(text) or (), strict=False)
        found += [Use(at, slot, args[slot], READ, None, False) for slot, (_, letter) in listed if letter == b"s"]
    return found


def role(access: int) -> str:
    return "freed" if access & (FREE | RESIZE) else "written" if access & WRITE else "read" if access else "passed"
