"""Accesses past their object or to a constant, those with too much alignment, and overlapping copies."""

from collections.abc import Iterator

from irls.analysis.attributes.captures import captured
from irls.analysis.control.constants import signed
from irls.analysis.findings.calls import spell
from irls.analysis.findings.counts import counted, surely_counted
from irls.analysis.findings.deeds import Deed, Subject, Wanted, touching
from irls.analysis.findings.finding import Finding, Link
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.terms import ALLOCATION
from irls.analysis.findings.paths.walk import Walk
from irls.analysis.findings.uses import Use, role, uses
from irls.analysis.memory.events import Event
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.places import low_bit
from irls.analysis.memory.spans import is_start
from irls.analysis.solve import facts
from irls.analysis.solve.facts import READ_WRITE, WRITE
from irls.analysis.solve.rules import Rule
from irls.ir.instructions import ADDRESS_SLOT
from irls.ir.values import Value, is_global

MOST_TURNS = 260
"""A counted loop is followed to its last turn if it has no more. A longer one must have the plainest of shapes."""
MOST_DIMENSIONS = 4
_COPIES = ("memcpy", "memcpy.inline", "@memcpy", "@mempcpy")


def _deed(inspection: Inspection, event: Event, wanted: Wanted) -> Deed | None:
    """What the event's instruction surely does through that operand, by itself or in its callee."""
    at, slot = event.at, event.slot
    for use in uses(inspection, at):
        if use.slot == slot and wanted(use, 0):
            return Deed((), use, 0)
    is_argument = slot is not None and slot < len(inspection.body.instructions[at].arguments)
    return touching(inspection, at, Subject(slot or 0), wanted) if is_argument else None


def is_outside(start: int, use: Use, size: int) -> bool:
    if not use.access & READ_WRITE or not use.firm:
        return False
    return start < 0 or start + (use.size or 1) > size


def past(inspection: Inspection, at: int, target: Object, size: int, start: int, deed: Deed) -> Finding:
    assert deed.use
    words: dict[str, str | int] = {"done": role(deed.use.access), "start": start, "size": size}
    words["length"] = deed.use.size or 1
    return Finding("out-of-bounds", at, inspection.label(target), inspection.made(target) + deed.chain, "", words)


def _reaches_past(inspection: Inspection, event: Event, room: int) -> bool:
    """Whether a callee may load or store a pointer, or zeroes, that far on from its parameter."""
    callee = inspection.model.calls.outcomes[event.at].targets.get(event.inside.callee) if event.inside else None
    if callee is None or callee.transfer is None or event.inside is None or event.inside.node < 0:
        return False
    node = callee.transfer.nodes[event.inside.node]
    spans = (*node.zeroed, *node.numbered, *(span for span, _ in (*node.cells, *node.loads)))
    return any(not stride and start + length > room for start, stride, _, length in spans)


def _fixed(inspection: Inspection, event: Event, target: Object, size: int, start: int) -> Finding | None:
    if event.size:
        suspect = start < 0 or start + event.size > size
    else:
        spans = event.plain or ()
        suspect = not 0 <= start < size or any(not each[1] and start + each[0] + each[3] > size for each in spans)
        site = inspection.summary.sites.get(event.at)
        is_direct = site is None or site.library or event.rule is Rule.ACCESS
        suspect = suspect or is_direct or _reaches_past(inspection, event, size - start)

    def wanted(use: Use, offset: int | None) -> bool:
        return offset is not None and is_outside(start + offset, use, size)

    deed = _deed(inspection, event, wanted) if suspect else None
    return deed and past(inspection, event.at, target, size, start + (deed.offset or 0), deed)


def _starts(inspection: Inspection, at: int, pointer: Value) -> tuple[Value, int, int, int, bool] | None:
    """For a chain of `getelementptr` from a fixed place: its base, that place, its least and most offset, and if
    those are only a guess."""
    low = high = 0
    indices: list[tuple[int, int, int]] = []
    for _ in range(MOST_DIMENSIONS):
        found = inspection.places.defining(pointer)
        if found is None or found[1].op != "getelementptr" or (source := found[1].form.type) is None:
            return None
        _, _, form, args, _ = found[1]
        pointer, base = args[0], inspection.sole(args[0])
        if base is None or (offset := inspection.scope.gep_offset(source, form.types[1:], args[1:])) is None:
            return None
        low = high = low + offset.constant
        indices += [(found[0], slot + 1, stride) for slot, stride in offset.variable]
        if not base[1][1]:
            break
    else:
        return None
    turns = False
    for gep, slot, stride in indices:
        _, _, form, args, _ = inspection.body.instructions[gep]
        type_, number = form.types[slot], inspection.constant(gep, slot)
        if type_.kind != "int":
            return None
        ends = counted(inspection, args[slot], at) if number is None else (signed(number, type_.size),) * 2
        is_long = ends is not None and ends[1] - ends[0] > MOST_TURNS
        if is_long:
            ends = surely_counted(inspection, args[slot], at) if len(indices) == 1 else None
        if ends is None:
            return None
        low, high = low + ends[0] * stride, high + ends[1] * stride
        turns = turns or (number is None and not is_long)
    return pointer, base[1][0], base[1][0] + low, base[1][0] + high, turns


def _indexed(inspection: Inspection, at: int, target: Object, size: int) -> Finding | None:
    """By an index that is too large whenever it is used, or on some turn of a counted loop."""
    use = next(iter(uses(inspection, at)), None)
    if not use or not use.size or (found := _starts(inspection, at, use.pointer)) is None:
        return None
    base, start, low, high, turns = found
    if low >= 0 and high + use.size <= size:
        return None
    if not turns:
        finding = past(inspection, at, target, size, low if low < 0 else high, Deed((), use))
        return finding._replace(variant="turn" * (low != high))
    walk = Walk(inspection, [at], [at], [at], [at], turns=MOST_TURNS)
    for step, _ in walk:
        here, there = walk.pointer(use.pointer, step), walk.pointer(base, step)
        if here.symbol is not there.symbol or (not step.state and not walk.is_plain(step, None, ALLOCATION)):
            return None
        if is_outside(reached := start + here.offset - there.offset, use, size):
            finding = past(inspection, at, target, size, reached, Deed((), use))._replace(variant="turn")
            return finding if walk.is_plain(step, None, ALLOCATION) else None
        step.state = True
    return None


def _too_small(inspection: Inspection, event: Event, target: Object, size: int) -> Finding | None:
    """A whole object that is passed as a larger one. Programs do cut a heap block short of a type's unused tail."""
    at, slot, site = event.at, event.slot, inspection.summary.sites[event.at]
    if slot is None or slot >= len(site.parameters) or not (stated := site.parameters[slot]):
        return None
    word = "sret" if stated.get("sret") else "dereferenceable"
    extent = inspection.scope.extent(stated[word]) if word == "sret" else None
    length = extent.size if extent else stated.get("dereferenceable", 0)
    argument = inspection.body.instructions[at].args[slot]
    if length <= size or not size or not (found := inspection.sole(argument)) or not is_start(found[1]):
        return None
    words: dict[str, str | int] = {"word": spell(word, stated), "length": length, "size": size, "argument": slot + 1}
    return Finding("out-of-bounds", at, inspection.label(target), inspection.made(target), "promised", words)


def _of_an_object(inspection: Inspection, target: Object) -> Iterator[Finding]:
    size, constant = inspection.size_of(target), bool(target.static and target.static.constant)
    for event in target.events if size is not None or constant else ():
        if not event.fate.access or event.slot is None or event.rule in (Rule.MARKER, Rule.FREE, Rule.RESIZE):
            continue
        others = [each for each in event.targets.places if each is not target and each.kind is not Kind.NULL]
        forbidden = (
            constant and event.fate.access & WRITE and all(each.static and each.static.constant for each in others)
        )
        if forbidden and (deed := _deed(inspection, event, lambda use, _: bool(use.access & WRITE))):
            variant = "several" * bool(others)
            yield Finding("write-to-constant", event.at, target.name, inspection.made(target) + deed.chain, variant)
            continue
        start, stride, _ = event.offset(target)
        if size is None or others:
            continue
        if not stride:
            finding = _fixed(inspection, event, target, size, start)
        else:
            is_access = event.at in inspection.summary.accesses and not inspection.survey.optimised
            finding = _indexed(inspection, event.at, target, size) if is_access else None
        if finding:
            yield finding
    for event in target.events if target.kind is not Kind.HEAP and not inspection.survey.optimised else ():
        if size and event.at in inspection.summary.sites and (finding := _too_small(inspection, event, target, size)):
            yield finding


def _of_slots(inspection: Inspection) -> Iterator[Finding]:
    """A private slot has no events. One access of it stands for all."""
    instructions, places = inspection.body.instructions, inspection.places
    for stores, loads, _ in {id(slot): slot for slot in places.slots.values()}.values():
        _, _, form, args, _ = instructions[at := (stores or loads)[0]]
        root, start, _, _ = places.place(args[1 if stores else 0])
        alloca = instructions[inspection.body.defs[str(root)]]
        if not start and not alloca.args and alloca.form.type is (form.type or form.types[0]):
            continue
        found, use = inspection.sole(root), next(iter(uses(inspection, at)), None)
        if found and use and (size := inspection.size_of(found[0])) is not None and is_outside(start, use, size):
            for at in [each for each in sorted(stores + loads) if inspection.flow.live[each]][:1]:
                yield past(inspection, at, found[0], size, start, Deed((), uses(inspection, at)[0]))


def _overlapping(inspection: Inspection, at: int) -> Finding | None:
    """LLVM allows the two to be equal."""
    args, size = inspection.body.instructions[at].args, inspection.constant(at, 2)
    if not size or inspection.pointees(args[0]).keys().isdisjoint(inspection.pointees(args[1])):
        return None
    places = [inspection.places.place(each) for each in args[:2]]
    roots = [place.root for place in places]
    if not 0 < abs(places[0].offset - places[1].offset) < size and not (places[0].stride and places[1].stride):
        return None
    if roots[0] != roots[1] and not all(
        (found := inspection.places.defining(root)) and found[1].op == "load" for root in roots
    ):
        return None
    walk = Walk(inspection, [at], [at])
    for step, _ in walk:
        to, source = (walk.pointer(each, step) for each in args[:2])
        distance = abs(to.offset - source.offset)
        if to.symbol is not source.symbol or not 0 < distance < size:
            break
        return Finding("overlapping-copy", at, inspection.spelled(roots[0]), (), "", {"shared": size - distance})
    return None


def _over_aligned(inspection: Inspection) -> Iterator[Finding]:
    summary, body = inspection.summary, inspection.body
    for at, stated in summary.accesses.items():
        op, _, form, args, _ = body.instructions[at]
        root, offset, stride, _ = inspection.places.place(args[ADDRESS_SLOT[op]])
        known = summary.aligned.get(root, stated)
        if not (known < stated or offset % stated) or not form.align or stride or not inspection.flow.live[at]:
            continue
        name = str(root)
        if alloca := summary.places.defining(name) if summary.places.is_alloca(name) else None:
            # An object can happen to be more aligned, which a program that sees its address can test.
            untested = bool(alloca[1].form.align) and not captured(inspection.model.objects(name)[0]) & facts.ADDRESS
            made = inspection.link("allocated", alloca[0], name)
        elif is_global(name):
            untested, made = body.block_of[at] == 0 and name in summary.laid_out, Link("defined", name, None, name)
        else:
            continue
        if untested or offset % min(known, stated):
            words = {"stated": stated, "align": min(known, low_bit(offset))}
            yield Finding("over-aligned-access", at, name, (made,), "", words)


def bounds_findings(inspection: Inspection) -> Iterator[Finding]:
    for target in inspection.model.graph.objects:
        if target.events and (target.is_new or target.kind is Kind.GLOBAL or inspection.is_on_the_stack(target)):
            yield from _of_an_object(inspection, target)
    yield from _of_slots(inspection)
    for at, site in inspection.summary.sites.items():
        if site.library and (site.intrinsic or site.target) in _COPIES and inspection.flow.live[at]:
            yield from filter(None, [_overlapping(inspection, at)])
    yield from _over_aligned(inspection)
