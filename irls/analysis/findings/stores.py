"""Where a function leaves a pointer to an object in memory that its caller can read after it has returned."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from irls.analysis.findings.deeds import only_in, surely
from irls.analysis.findings.finding import Chain
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.plain import plainly_reaches
from irls.analysis.findings.paths.terms import ALLOCATION, PARAMETER, Bytes
from irls.analysis.findings.paths.walk import Walk
from irls.analysis.findings.paths.writes import Writes
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.solve.facts import PROVENANCE
from irls.analysis.solve.rules import Rule
from irls.ir.values import is_global


class Left(NamedTuple):
    """Instruction `at` stores it in `holder`, by the chain `inside` if it is a call. `route` leads on to `exit`."""

    at: int
    holder: str
    inside: Chain
    route: Chain
    exit: int


def _outlives(inspection: Inspection, cell: Bytes) -> bool:
    def outlives(holder: Object) -> bool:
        if holder.kind is Kind.HEAP:
            return holder in inspection.model.graph.returned.places
        return holder.kind is Kind.GLOBAL or (holder.kind <= Kind.LOADED and not inspection.is_on_the_stack(holder))

    holders = inspection.pointees(cell.pointer)
    return bool(holders) and all(map(outlives, holders))


def _overwriting(inspection: Inspection, at: int, cell: Bytes) -> list[int]:
    """What may follow, and may overwrite the cell or free its object."""
    writes, later = Writes(inspection), inspection.flow.order.after([at])
    listed = (each for block in inspection.body.cfg.order for each in writes.of_block(block))
    freeing = [event.at for each in inspection.pointees(cell.pointer) for event in each.events if event.fate.freed]
    found = [each for each in listed if later(each) and writes.may_change(each, *cell)] + list(filter(later, freeing))
    return [each for each in found if each != at]


def _own_stores(inspection: Inspection, target: Object) -> Iterator[tuple[int, Bytes]]:
    """For a parameter, also those of its address as an integer. That of an alloca is how a program finds its stack."""
    instructions = inspection.body.instructions
    for event in target.events:
        op, _, form, args, _ = instructions[event.at]
        if event.rule in (Rule.PUBLISHED, Rule.HANDED) and op == "store" and form.types[0].kind == "ptr":
            stores = [event.at]
        elif op == "ptrtoint" and target.kind is Kind.PARAMETER:
            stores = [at for at, slot in inspection.users(event.at) if instructions[at].op == "store" and not slot]
        else:
            continue
        for at in stores if list(inspection.pointees(args[0])) == [target] else ():
            if at not in inspection.summary.store_captures:
                yield at, Bytes(instructions[at].args[1], 0, inspection.summary.word)


def _in_wholes(inspection: Inspection, target: Object) -> Iterator[tuple[int, Bytes]]:
    """As a part of what a `memcpy` copies, or of an aggregate that is stored."""
    body, word = inspection.body, inspection.summary.word
    for event in target.events:
        op, _, form, args, _ = body.instructions[event.at]
        if event.rule not in (Rule.PUBLISHED, Rule.HANDED):
            continue
        if op == "store" and inspection.scope.resolve(form.types[0]).kind == "struct":
            extent, whole, seen = inspection.scope.extent(form.types[0]), inspection.ranges.source(args[0]), set[int]()
            while extent and (found := inspection.places.defining(whole)) and found[1].op == "insertvalue":
                (whole, member), (position, *inner) = found[1].args, found[1].form.indices
                if position not in seen and not inner and inspection.places.place(member).root == target.name:
                    yield event.at, Bytes(args[1], extent.offsets[position], word)
                seen.add(position)
        elif (length := inspection.copied(event.at)) and (source := inspection.surely_into(args[1])):
            starts = [span[0] - source[1] for span, cell in source[0].cells.items() if target in cell.places]
            starts = [each for each in starts if 0 <= each <= length - word]
            walk = Walk(inspection, [event.at], [event.at], sources=PARAMETER | ALLOCATION)
            for step, at in islice(walk, 1) if starts else ():
                if body.block_of[max(target.at, 0)] in step.latest:
                    held = ((each, walk.held(Bytes(args[1], each, word), step, at)) for each in starts)
                    own = walk.pointer(target.name, step).base
                    yield from (
                        (at, Bytes(args[0], each, word))
                        for each, term in held
                        if term.base is own and _is_fixed(source[0], each + source[1], target)
                    )


def _is_fixed(holder: Object, start: int, target: Object) -> bool:
    """Whether the cell holds nothing else on any path."""
    return all(list(cell.places) == [target] for span, cell in holder.cells.items() if span[0] == start or span[1])


def _stores_of_callees(inspection: Inspection, target: Object) -> Iterator[tuple[int, Bytes, Chain]]:
    """To a global, or behind another argument."""
    for event in target.events:
        at, slot = event.at, event.slot
        if slot is None or not event.inside or not event.fate.captures & PROVENANCE:
            continue
        callee, args = inspection.callee(at), inspection.body.instructions[at].arguments
        parameter = callee.model.parameters[slot] if callee and slot < len(callee.model.parameters) else None
        if callee is None or parameter is None or list(inspection.pointees(args[slot])) != [target]:
            continue
        for store, cell in () if callee.is_on_the_stack(parameter) else _own_stores(callee, parameter):
            root, offset, stride, _ = callee.places.place(cell.pointer)
            position = callee.body.parameter_index.get(str(root))
            outer = Bytes(root if position is None else args[position], offset, cell.size)
            if stride or not (is_global(root) or (position is not None and _outlives(inspection, outer))):
                continue
            own: dict[int, Chain] = {store: (callee.link("stored", store, callee.spelled(cell.pointer)),)}
            if not _overwriting(callee, store, cell) and (
                chain := surely(inspection, at, partial(only_in, callee, own))
            ):
                yield at, outer, chain


def left_behind(inspection: Inspection, target: Object) -> Iterator[Left]:
    """Each store of a pointer into `target` that some path leaves in place until a `ret`."""
    exits = [at for at in inspection.exits if inspection.body.instructions[at].op == "ret"]
    if not exits or not (target.escaped or target.shared or any(e.rule is Rule.HANDED for e in target.events)):
        return
    stores = (*_own_stores(inspection, target), *_in_wholes(inspection, target))
    own = [(at, cell, ()) for at, cell in stores if _outlives(inspection, cell)]
    for at, cell, inside in (*own, *_stores_of_callees(inspection, target)):
        ends = _overwriting(inspection, at, cell)
        if any(each > at and inspection.body.block_of[each] == inspection.body.block_of[at] for each in ends):
            continue
        home = inspection.body.block_of[at]
        blocks = (inspection.body.block_of[each] for each in exits)
        if not any(block == home or plainly_reaches(inspection, home, block) for block in blocks):
            continue
        walk = Walk(inspection, [at, *ends, *exits], [at], exits, ends)
        for step, here in walk:
            if step.state is None:
                step.state = step if here == at else None
            elif here != at:
                step.ended = True
                if here in exits and walk.is_plain(step, step.state) and walk.is_believable(step):
                    route = walk.route(step, step.state) if ends else ()
                    yield Left(at, inspection.spelled(inspection.places.place(cell.pointer).root), inside, route, here)
                    break
