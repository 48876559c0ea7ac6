"""Accesses past an object that take more than its constant size to see: at an offset or a length that a callee is
passed, and just outside an object whose size is a variable. Optimised code is left alone.
"""

from collections.abc import Iterator

from irls.analysis.findings.bounds import is_outside, past
from irls.analysis.findings.deeds import reaching
from irls.analysis.findings.finding import Finding
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.writes import Writes
from irls.analysis.findings.uses import Use, role, uses
from irls.analysis.memory.events import Event
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.spans import ZERO
from irls.analysis.solve.rules import Rule
from irls.ir.values import Value, is_local


def _by_arguments(inspection: Inspection, event: Event, target: Object, size: int) -> Finding | None:
    instruction, (start, stride, _) = inspection.body.instructions[event.at], event.offset(target)
    if stride or event.slot is None or event.at not in inspection.summary.sites:
        return None
    passed = range(len(instruction.arguments))
    if not any(instruction.form.types[slot].kind == "int" and inspection.constant(event.at, slot) for slot in passed):
        return None

    def wanted(use: Use, offset: int | None) -> bool:
        return offset is not None and is_outside(start + offset, use, size)

    deed = reaching(inspection, event.at, event.slot, wanted)
    return deed and past(inspection, event.at, target, size, start + (deed.offset or 0), deed)


def _plain(inspection: Inspection, value: Value) -> Value:
    """Without its copies and extensions."""
    value = inspection.ranges.source(value)
    while (found := inspection.places.defining(value)) and found[1].op in ("sext", "zext"):
        value = inspection.ranges.source(found[1].args[0])
    return value


def _count(inspection: Inspection, target: Object) -> tuple[Value, int] | None:
    """For an object that one run makes once: how many elements it has, and the size of each."""
    body, (_, _, form, args, _) = inspection.body, inspection.body.instructions[target.at]
    if target.kind is Kind.FRAME:
        extent = inspection.scope.extent(form.type) if form.type and args else None
        pending, unit = [(target.at, 0)] * bool(extent), extent.stride if extent and not extent.scalable else 0
    else:
        # A program's own allocator may give more than it is asked for, and a header before it.
        site = inspection.summary.sites[target.at]
        allocator = site.allocator if site.library else None
        pending, unit = [(target.at, slot) for slot in (allocator.sizes if allocator else ())], 1
    counts = []
    for at, slot in pending:
        found = inspection.places.defining(value := _plain(inspection, body.instructions[at].args[slot]))
        if (number := inspection.constant(at, slot)) is not None:
            unit *= number
        elif found and found[1].op == "mul":
            pending += [(found[0], 0), (found[0], 1)]
        else:
            counts.append(value)
        if len(counts) > 1:
            return None
    made = [target.at, *(body.defs.get(str(each), 0) for each in counts)]
    is_once = all(body.cfg.cycle[body.block_of[at]] < 0 for at in made)
    return (counts[0], unit) if counts and unit and is_once and is_local(counts[0]) else None


def _copies_its_length(inspection: Inspection, use: Use, count: Value) -> bool:
    """A `strcpy` to the start of a block of the string's `strlen`."""
    places, sites = inspection.places, inspection.summary.sites
    measured, call = places.defining(count), sites.get(use.at)
    if measured is None or call is None or use.slot or measured[0] not in sites:
        return False
    if (sites[measured[0]].target, call.target) != ("@strlen", "@strcpy") or not sites[measured[0]].library:
        return False
    source, to = places.place(inspection.body.instructions[use.at].args[1]), inspection.sole(use.pointer)
    body, writes = inspection.body, Writes(inspection)
    home = body.block_of[use.at]
    between = (at for block in body.cfg.order for at in writes.of_block(block) if at not in (use.at, measured[0]))
    precedes = inspection.flow.order.may_precede
    if (
        source.stride
        or places.place(measured[1].args[0]) != source
        or not to
        or to[1] != ZERO
        or body.cfg.cycle[home] >= 0
    ):
        return False
    return all(
        at in sites and sites[at].allocator for at in between if precedes(measured[0], at) and precedes(at, use.at)
    )


def _is_at_the_end(inspection: Inspection, use: Use, count: Value, unit: int) -> bool:
    """`p[n]`."""
    places = inspection.places
    step = places.defining(use.pointer)
    if step is None or step[1].op != "getelementptr" or step[1].form.type is None:
        return False
    _, _, form, args, _ = step[1]
    assert form.type
    base, offset = inspection.sole(args[0]), inspection.scope.gep_offset(form.type, form.types[1:], args[1:])
    if base is None or base[1][0] < 0 or base[1][1] or offset is None or offset.constant < 0:
        return False
    return [(_plain(inspection, args[slot + 1]), stride) for slot, stride in offset.variable] == [(count, unit)]


def _of_variable_size(inspection: Inspection, event: Event, target: Object, count: Value, unit: int) -> Finding | None:
    start, stride, _ = event.offset(target)
    for use in uses(inspection, event.at):
        if use.slot == event.slot and use.firm:
            is_before = start < 0 and not stride
            if (
                is_before
                or _is_at_the_end(inspection, use, count, unit)
                or (unit == 1 and _copies_its_length(inspection, use, count))
            ):
                words: dict[str, str | int] = {"done": role(use.access), "start": start, "count": str(count)}
                variant = "before" if is_before else "end"
                return Finding("out-of-bounds", event.at, target.name, inspection.made(target), variant, words)
    return None


def extent_findings(inspection: Inspection) -> Iterator[Finding]:
    for target in () if inspection.survey.optimised else inspection.model.graph.objects:
        if not target.events or not (target.is_new or target.kind is Kind.GLOBAL) or not target.name:
            continue
        size = inspection.size_of(target)
        count = _count(inspection, target) if size is None and target.is_new else None
        for event in target.events if size is not None or count else ():
            if (
                event.rule is Rule.MARKER
                or not event.fate.access
                or any(each is not target and each.kind is not Kind.NULL for each in event.targets.places)
            ):
                continue
            if (count and (finding := _of_variable_size(inspection, event, target, *count))) or (
                size is not None and (finding := _by_arguments(inspection, event, target, size))
            ):
                yield finding
