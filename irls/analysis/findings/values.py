"""Constant operands that an instruction cannot take: a divisor, a shift or a lane."""

from collections.abc import Iterator
from functools import partial

from irls.analysis.control.constants import literal
from irls.analysis.findings.deeds import only_in, surely, unguarded
from irls.analysis.findings.finding import Chain, Finding, Link
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.literals import held_constant
from irls.analysis.solve.summary import Summary
from irls.ir.values import Const, Value, is_local

_DIVISIONS = ("udiv", "sdiv", "urem", "srem")
_SHIFTS = ("shl", "lshr", "ashr")
_LANES = ("extractelement", "insertelement")
_CHECKED = frozenset({*_DIVISIONS, *_SHIFTS, *_LANES})


def _numbers(inspection: Inspection, at: int, slot: int) -> list[int | None]:
    """What an operand is, lane by lane."""
    _, _, form, args, _ = inspection.body.instructions[at]
    value, type_ = args[slot], form.types[slot]
    if type_.kind != "vector":
        return [inspection.constant(at, slot)]
    if isinstance(value, Const) and value.op in ("vector", "splat"):
        return [literal(each.value, each.type) for each in value.operands]
    return [0 if value == "zeroinitializer" else None]


def _why(inspection: Inspection, value: Value, number: int) -> Chain:
    """Where a constant that is not written in place comes from."""
    if not is_local(value):
        return ()
    at = inspection.body.defs.get(str(value))
    return (inspection.link("constant" if at is not None else "always-passed", at, f"{number}"),)


def _is_tested_zero(inspection: Inspection, at: int) -> Link | None:
    _, _, form, args, _ = inspection.body.instructions[at]
    if inspection.survey.optimised or form.types[1].kind != "int" or not is_local(args[1]):
        return None
    for test in inspection.ranges.tests_before(args[1], at):
        if test.predicate == "eq" and literal(test.other, form.types[1]) == 0:
            blocks = inspection.body.blocks
            return inspection.link("zero-here", blocks[test.source].stop - 1, blocks[test.target].name)
    return None


def _keeps_every_lane(inspection: Inspection, at: int) -> bool:
    """Passes leave a lane that nothing reads at any amount."""
    users = [inspection.body.instructions[user].op for user, _ in inspection.users(at)]
    return not inspection.survey.optimised and bool(users) and all(op in ("ret", "store") for op in users)


def _operation(inspection: Inspection, at: int) -> Finding | None:
    op, _, form, args, _ = inspection.body.instructions[at]
    slot, bits = len(args) - 1, form.types[0].scalar.size
    numbers, name = _numbers(inspection, at, slot), inspection.spelled(args[slot])
    if op in _DIVISIONS:
        if 0 in numbers:
            return Finding("division-by-zero", at, name, _why(inspection, args[1], 0))
        if op[0] == "s" and numbers == [(1 << bits) - 1] and _numbers(inspection, at, 0) == [1 << bits - 1]:
            return Finding("division-by-zero", at, name, (), "overflow", {"type": form.types[0].text})
        if numbers != [None]:
            return None
        if tested := _is_tested_zero(inspection, at):
            return Finding("division-by-zero", at, name, (tested,))
        held = held_constant(inspection, at, args[1], form.types[1], lambda number: not number)
        return Finding("division-by-zero", at, name, held[1]) if held else None
    limit = bits if op in _SHIFTS else form.types[0].size
    if all(each is not None and each >= limit for each in numbers):
        held = numbers[0] or 0, _why(inspection, args[slot], numbers[0] or 0)
    elif len(numbers) > 1:
        worst = max(each or 0 for each in numbers)
        held = (worst, ()) if worst >= limit and _keeps_every_lane(inspection, at) else None
    else:
        held = held_constant(inspection, at, args[slot], form.types[slot], lambda number: number >= limit)
    if held is None or inspection.only_speculated(at):
        return None
    chain, words = held[1], {"number": held[0], "limit": limit}
    if op in _SHIFTS:
        return Finding("oversized-shift", at, name, chain, "", words)
    return None if form.types[0].flag else Finding("lane-out-of-range", at, name, chain, "", words)


def _divisions(summary: Summary) -> dict[int, Value]:
    """Each with its divisor."""
    return {at: summary.body.instructions[at].args[1] for at in summary.body.where(*_DIVISIONS)}


def _in_the_callee(inspection: Inspection, call: int) -> Finding | None:
    """A 0 that the callee must divide by. Where every caller passes it, the warning is on the division."""
    zeros = [slot for slot, value in enumerate(inspection.body.instructions[call].arguments) if value == "0"]
    if not zeros or (callee := inspection.callee(call)) is None:
        return None
    names = [each.name for slot, each in enumerate(callee.body.parameters) if slot in zeros]
    own: dict[int, Chain] = {
        at: (callee.link("divides", at, name),)
        for at, divisor in callee.summary.remember(_divisions).items()
        if (name := callee.ranges.source(divisor)) in names and callee.constant(at, 1) is None
    }
    own = {at: own[at] for at in unguarded(callee, own)}
    chain = surely(inspection, call, partial(only_in, callee, own)) if own else ()
    return Finding("division-by-zero", call, "", chain, "callee") if chain else None


def value_findings(inspection: Inspection) -> Iterator[Finding]:
    live = inspection.flow.live
    for at in filter(live.__getitem__, inspection.body.where(*_CHECKED)):
        if finding := _operation(inspection, at):
            yield finding
    for at in () if inspection.survey.optimised else inspection.summary.sites:
        if live[at] and "0" in inspection.body.instructions[at].args and (finding := _in_the_callee(inspection, at)):
            yield finding
