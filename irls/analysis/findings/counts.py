"""A guess at the first and last value of an index that a loop counts, from the literals that start and end the loop.

It only picks the loops that are worth following turn by turn, so it need not be sound.
"""

from irls.analysis.findings.inspection import Inspection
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
    """The least and the most, where instruction `at` runs on each turn of a loop with such an index."""
    body, block = inspection.body, inspection.body.block_of[at]
    own = _counter(inspection, index) if body.cfg.cycle[block] >= 0 else None
    header = body.cfg.loops.header[block] if own else -1
    latches = body.cfg.loops.latches.get(header, [])
    if own is None or not latches or not all(body.cfg.dominators.dominates(block, each) for each in latches):
        return None
    for exiting in (header, *latches):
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
