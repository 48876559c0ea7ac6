"""Calls that do not fit their callee: in an attribute of the ABI, in type, in a format, or in `noalias` arguments.

The verifier reports a call by name that has another type or convention, and one that lacks its `!dbg`.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

from irls.analysis.findings.deeds import Subject, touching
from irls.analysis.findings.finding import Finding, Link
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.uses import Use, constant_text
from irls.analysis.memory.spans import is_start
from irls.analysis.solve import formats
from irls.analysis.solve.facts import READ_WRITE, WRITE
from irls.analysis.solve.linkage import is_final
from irls.ir.definitions import Variable
from irls.ir.instructions import Attributes, Form
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import Value, is_global, written_name

ABI_WORDS = tuple(
    """byval sret byref inalloca preallocated inreg zeroext signext nest swiftself swiftasync swifterror
    alignstack""".split()
)
_FORMAT_SLOT = formats.FORMAT_SLOT | {
    "@dprintf": 1,
    "@asprintf": 1,
    "@syslog": 1,
    "@__printf_chk": 1,
    "@__fprintf_chk": 2,
    "@__sprintf_chk": 3,
    "@__snprintf_chk": 4,
}
"""Also those whose effects irls does not know."""
Difference = tuple[int | None, str, str, str]
"""A slot, or None for the result, with a word as the callee has it and as the call has it."""


def spell(word: str, attributes: Attributes) -> str:
    if word not in attributes:
        return ""
    argument = attributes[word]
    return word if argument is None else f"align {argument}" if word == "align" else f"{word}({argument})"


def _is_alike(scope: Lookup, one: Any, other: Any) -> bool:
    """Linked modules name one struct in several ways."""
    if not isinstance(one, Type) or not isinstance(other, Type):
        return one is None or other is None or bool(one == other)
    mine, theirs = scope.extent(one), scope.extent(other)
    return mine is None or theirs is None or (mine.stride, mine.align) == (theirs.stride, theirs.align)


def _differences(scope: Scope, form: Form, name: str) -> tuple[Difference, ...]:
    """A query."""
    header, found = scope.header(name), list[Difference]()
    assert header and form.call
    slots: list[int | None] = [None, *range(len(header.parameters))]
    declared = [header.result, *(each.attributes for each in header.parameters)]
    for slot, theirs, mine in zip(slots, declared, [form.call.result, *form.call.parameters], strict=False):
        if "?" in theirs or "?" in mine or theirs == mine:
            continue
        words = [
            w for w in ABI_WORDS if (w in theirs) != (w in mine) or not _is_alike(scope, theirs.get(w), mine.get(w))
        ]
        if not words and "byval" in mine and not _is_alike(scope, theirs.get("align"), mine.get("align")):
            words = ["align"]
        found += [(slot, word, spell(word, theirs), spell(word, mine)) for word in words]
    return tuple(found)


def _attributes(inspection: Inspection, at: int, name: str) -> Iterator[Finding]:
    """Passes make calls of the C library that leave an extension to the declaration."""
    found = inspection.scope.ask(_differences, inspection.body.instructions[at].form, name)
    if found and inspection.survey.optimised:
        found = tuple([each for each in found if each[3] or each[1] not in ("zeroext", "signext")])
    for slot, word, theirs, mine in found[:1]:
        variant = "differs" if theirs and mine else "missing" if theirs else "extra"
        words: dict[str, str | int] = {"theirs": theirs, "mine": mine, "word": word}
        yield Finding("abi-mismatch", at, name, (Link("defined", name, None, name),), variant, words, slot)


def _aliasee(scope: Scope, name: str) -> Value:
    """A query. The name itself, unless it is an alias of another."""
    found = scope.definition(name)
    is_alias = isinstance(found, Variable) and found.kind == "alias" and is_final(scope, found)
    return found.initializer or name if is_alias and isinstance(found, Variable) else name


def _behind_a_pointer(inspection: Inspection, at: int, callee: Value) -> Iterator[Finding]:
    """Through a cast, an alias, or a pointer that can only be this function."""
    form, found = inspection.body.instructions[at].form, inspection.sole(callee)
    name = found[0].name if found and found[0].static and is_start(found[1]) else inspection.places.place(callee).root
    if is_global(name) and not inspection.survey.optimised:
        name = inspection.scope.ask(_aliasee, name)
    if not isinstance(name, str) or name == callee:
        return
    header = inspection.scope.header(name)
    if header is None or form.type is None or form.call is None or header.has_no_prototype:
        return
    chain = (Link("defined", name, None, name),)
    if header.type is form.type:
        yield from _attributes(inspection, at, name)
        if header.convention != form.call.convention and not (header.convention + form.call.convention)[-1].isdigit():
            words = {"theirs": header.convention, "mine": form.call.convention}
            yield Finding("call-mismatch", at, name, chain, "convention", words)
    elif not _passes_alike(inspection.scope, header.type, form.type):
        yield Finding("call-mismatch", at, name, chain, "", {"theirs": header.type.text, "mine": form.type.text})


def _passes_alike(scope: Lookup, theirs: Type, mine: Type) -> bool:
    """Clang calls a function through a pointer without a prototype as variadic, with all arguments fixed."""
    alike = [scope.resolve(each) for each in theirs.parts] == [scope.resolve(each) for each in mine.parts]
    return alike and (theirs.flag == mine.flag or mine.flag)


def _wanted(inspection: Inspection, length: bytes, letter: bytes) -> tuple[str, ...]:
    """The types that a conversion takes. An integer of a pointer's width and a pointer are passed alike."""
    word, windows = f"i{inspection.summary.word * 8}", "windows" in inspection.scope.triple
    if letter in b"spn":
        return ("ptr", word) if letter == b"p" else ("ptr",)
    if letter in b"eEfFgGaA":
        is_extended = inspection.scope.triple.startswith("x86_64") and inspection.scope.triple.endswith("linux-gnu")
        return ("double",) if length != b"L" else ("x86_fp80", "fp128") * is_extended
    widths = {b"l": "i32" if windows else word, b"ll": "i64", b"j": "i64", b"L": "i64", b"z": word, b"t": word}
    wanted = "i32" if letter == b"c" else widths.get(length, "i32")
    return (wanted, "ptr") if wanted == word and letter != b"*" and length else (wanted,)


def _is_the_librarys(inspection: Inspection, at: int, name: str) -> bool:
    if name in formats.FORMAT_SLOT:
        return inspection.summary.sites[at].library
    return inspection.survey.body(name) is None and "nobuiltin" not in inspection.summary.sites[at].attributes


def _format(inspection: Inspection, at: int, name: str) -> Iterator[Finding]:
    summary, (_, _, form, args, _) = inspection.summary, inspection.body.instructions[at]
    first = _FORMAT_SLOT[name] + 1
    if form.type is None or not form.type.flag or len(form.type.parts) != first + 1:
        return
    text = constant_text(inspection, args[first - 1])
    text = None if text is None else text + b"\0"
    listed = formats.conversions(text) if text and summary.word >= 4 and not summary.on_gpu else None
    holder, count = str(inspection.places.place(args[first - 1]).root), len(summary.sites[at].parameters)
    chain = (Link("format", holder, None, holder),)
    for slot, (length, letter) in enumerate(listed or (), first):
        conversion = "*" if letter == b"*" else f"%{(length + letter).decode()}"
        words: dict[str, str | int] = {"conversion": conversion, "argument": slot + 1}
        if slot >= count:
            yield Finding("format-mismatch", at, name, chain, "missing", words)
            return
        wanted, given = _wanted(inspection, length, letter), form.types[slot]
        if wanted and ("ptr" if given.kind == "ptr" else given.text) not in wanted:
            yield Finding(
                "format-mismatch", at, name, chain, "", words | {"wanted": wanted[0], "given": given.text}, slot
            )
            return


def _shared(inspection: Inspection, at: int, slot: int, other: Subject, distance: int) -> Finding | None:
    """`other` points `distance` bytes further than the `noalias` argument."""
    for first, second, apart in ((Subject(slot), other, distance), (other, Subject(slot), -distance)):
        written = touching(
            inspection, at, first, lambda use, offset: bool(use.access & WRITE and use.size) and offset is not None
        )
        if written is None or written.use is None:
            continue
        low = (written.offset or 0) - apart
        high = low + (written.use.size or 0)

        def overlaps(use: Use, offset: int | None, low: int = low, high: int = high) -> bool:
            return (
                offset is not None
                and bool(use.access & READ_WRITE)
                and offset < high
                and low < offset + (use.size or 1)
            )

        if touched := touching(inspection, at, second, overlaps):
            name, callee = inspection.spelled(inspection.body.instructions[at].args[slot]), written.chain[0].symbol
            chain = (Link("promised", callee, None, "noalias"), *written.chain, *touched.chain)
            words = {
                "argument": slot + 1,
                "other": other.root + 1 if isinstance(other.root, int) else written_name(other.root),
            }
            return Finding("noalias-contradicted", at, name, chain, "global" * isinstance(other.root, str), words, slot)
    return None


def _aliased(inspection: Inspection, at: int, slots: list[int]) -> Iterator[Finding]:
    instruction, parameters = inspection.body.instructions[at], inspection.summary.sites[at].parameters
    places = {
        slot: inspection.places.place(value)
        for slot, value in enumerate(instruction.arguments)
        if instruction.form.types[slot].kind == "ptr" and "byval" not in parameters[slot]
    }
    pairs: list[tuple[int, Subject, int]] = []
    for (slot, one), (second, other) in permutations(places.items(), 2):
        same = instruction.args[slot] == instruction.args[second]
        lower, distance = slot if one.offset < other.offset else second, abs(one.offset - other.offset)
        if 0 < parameters[lower].get("dereferenceable", 0) <= distance:
            continue
        if slot in slots and one.root == other.root != "null" and (same or not (one.stride or other.stride)):
            pairs.append((slot, Subject(second), other.offset - one.offset))
    for slot, one in places.items():
        if slot in slots and one.root in inspection.summary.statics and not one.stride:
            pairs.append((slot, Subject(inspection.summary.known_as(one.root)), -one.offset))
    if finding := next(filter(None, (_shared(inspection, at, *pair) for pair in pairs)), None):
        yield finding


def call_findings(inspection: Inspection) -> Iterator[Finding]:
    live, instructions = inspection.flow.live, inspection.body.instructions
    for at, site in inspection.summary.sites.items():
        if site.intrinsic or not live[at]:
            continue
        if site.target is None:
            yield from _behind_a_pointer(inspection, at, instructions[at].callee or "")
            continue
        yield from _attributes(inspection, at, site.target)
        if site.target in _FORMAT_SLOT and _is_the_librarys(inspection, at, site.target):
            yield from _format(inspection, at, site.target)
        elif slots := [slot for slot, each in enumerate(site.parameters) if "noalias" in each]:
            yield from _aliased(inspection, at, slots)
