"""The first and last value of an index that a loop counts, from the literals that start and end the loop.

`counted` only picks the loops that are worth following turn by turn, so it need not be sound. `surely_counted` is.
"""

from irls.analysis.control.intervals import NEGATED
from irls.analysis.findings.inspection import Inspection
from irls.ir.cfg import reach
from irls.ir.values import Value, integer_value


def _counter(inspection: Inspection, value: Value) -> tuple[int, int] | None:
    """The phi, or the first access of the private slot, that a value is, and what is added to it."""
    added = 0
    while (found := inspection.places.defining(value)) and found[1].op in ("sext", "zext", "add", "sub"):
        op, _, _, args, _ = found[1]
        if (by := integer_value(args[1]) if args[1:] else 0) is None:
            return None
        value, added = args[0], added + (-by if op == "sub" else by)
    if found and (slot := inspection.places.slots.get(found[0])):
        return slot.first, added
    return (found[0], added) if found and found[1].op == "phi" else None


def _starts(inspection: Inspection, counter: int, header: int) -> list[int]:
    body, slot = inspection.body, inspection.places.slots.get(counter)
    before = [at for at in slot.stores if body.cfg.dominators.dominates(body.block_of[at], header)] if slot else []
    values = [body.instructions[at].args[0] for at in before[-1:]] or [
        e.value for e in body.instructions[counter].entries
    ]
    return [number for number in map(integer_value, values) if number is not None]


def counted(inspection: Inspection, index: Value, at: int) -> tuple[int, int] | None:
    """The least and the most, where `at` runs on each turn of its loop, and a loop around it counts the index."""
    body, block = inspection.body, inspection.body.block_of[at]
    own = _counter(inspection, index) if body.cfg.cycle[block] >= 0 else None
    header = body.cfg.loops.header[block] if own else -1
    latches = body.cfg.loops.latches.get(header, [])
    if own is None or not latches or not all(body.cfg.dominators.dominates(block, each) for each in latches):
        return None
    while header >= 0:
        if found := _ends(inspection, own, header):
            return found
        header = body.cfg.loops.outer[header]
    return None


def _ends(inspection: Inspection, own: tuple[int, int], header: int) -> tuple[int, int] | None:
    body = inspection.body
    for exiting in (header, *body.cfg.loops.latches.get(header, ())):
        test = inspection.places.defining(body.instructions[body.blocks[exiting].stop - 1].condition or "")
        end = integer_value(test[1].args[1]) if test and test[1].op == "icmp" else None
        tested = _counter(inspection, test[1].args[0]) if test and end is not None else None
        if (
            test
            and end is not None
            and tested
            and tested[0] == own[0]
            and (starts := _starts(inspection, own[0], header))
        ):
            rises, order = starts[0] <= end, test[1].form.predicate[-2:]
            last = end if order in (("le", "gt") if rises else ("ge", "lt")) else end - 1 if rises else end + 1
            return min(starts[0], last) + own[1], max(starts[0], last) + own[1]
    return None


def _stepping(inspection: Inspection, counter: int, entry: int, latch: int) -> tuple[int, int] | None:
    """The literal that a counter starts at, and what the loop's only latch adds to it."""
    body, slot = inspection.body, inspection.places.slots.get(counter)
    if slot:
        before = [at for at in slot.stores if body.block_of[at] == entry]
        inside = [
            at for at in slot.stores if at not in before and body.cfg.cycle[body.block_of[at]] == body.cfg.cycle[latch]
        ]
        if not before or inside != [body.blocks[latch].stop - 2]:
            return None
        first, then = body.instructions[before[-1]].args[0], body.instructions[inside[0]].args[0]
    else:
        first, then = (body.instructions[counter].incoming(body.blocks[each].name) or "" for each in (entry, latch))
    start, step = integer_value(first), _counter(inspection, then)
    return (start, step[1]) if start is not None and step and step[0] == counter and step[1] else None


def surely_counted(inspection: Inspection, index: Value, at: int) -> tuple[int, int] | None:
    """The same for a loop that `counted` accepts, if it has one way in, one way round, and one way out."""
    body, cfg, successors = inspection.body, inspection.body.cfg, inspection.flow.successors
    header, own = cfg.loops.header[body.block_of[at]], _counter(inspection, index)
    latch = cfg.loops.latches[header][0]
    entries = [each for each in cfg.predecessors[header] if each != latch]
    inside = reach([() if block == header else each for block, each in enumerate(cfg.predecessors)], [latch]) | {header}
    leaving = [block for block in sorted(inside) if not successors[block] or not inside.issuperset(successors[block])]
    if own is None or len(entries) != 1 or leaving not in ([header], [latch]):
        return None
    last, stepping = (
        body.instructions[body.blocks[leaving[0]].stop - 1],
        _stepping(inspection, own[0], entries[0], latch),
    )
    test = inspection.places.defining(last.condition or "") if last.op == "br" else None
    if stepping is None or test is None or test[1].op != "icmp" or (end := integer_value(test[1].args[1])) is None:
        return None
    (start, step), (_, _, form, args, _) = stepping, test[1]
    # At the top the counter is tested before the access, and at the bottom its next value is tested after it.
    is_on_top = leaving != [latch] and body.block_of[at] != header
    if _counter(inspection, args[0]) != (own[0], 0 if is_on_top else step) or not (is_on_top or leaving == [latch]):
        return None
    goes_on = form.predicate if body.labels[last.targets[0]] in inside else NEGATED[form.predicate]
    allowed = ("slt", "ult", "sle", "ule") if step > 0 else ("sgt", "sge")
    if goes_on not in allowed and not (goes_on == "ne" and abs(step) == 1):
        return None
    values = range(start, end + {"le": 1, "ge": -1}.get(goes_on[-2:], 0), step)
    if not values or min(start, end) < 0 or max(start, end) + abs(step) + abs(own[1]) >= 1 << form.types[0].size - 1:
        return None
    return min(values[0], values[-1]) + own[1], max(values[0], values[-1]) + own[1]
