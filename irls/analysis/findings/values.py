"""Constant operands that an instruction cannot take: a divisor, a shift, a lane, and null where none is allowed."""

from collections.abc import Iterator

from irls.analysis.attributes.noundef import NOUNDEF
from irls.analysis.control.constants import literal
from irls.analysis.findings.finding import Chain, Finding, Link
from irls.analysis.findings.inspection import Inspection
from irls.ir.instructions import Attributes
from irls.ir.types import Type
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


def _operation(inspection: Inspection, at: int) -> Finding | None:
    op, _, form, args, _ = inspection.body.instructions[at]
    slot, bits = len(args) - 1, form.types[0].scalar.size
    numbers, name = _numbers(inspection, at, slot), inspection.spelled(args[slot])
    if op in _DIVISIONS:
        if 0 in numbers:
            return Finding("division-by-zero", at, name, _why(inspection, args[1], 0))
        if op[0] == "s" and numbers == [(1 << bits) - 1] and _numbers(inspection, at, 0) == [1 << bits - 1]:
            return Finding("division-by-zero", at, name, (), "overflow", {"type": form.types[0].text})
        tested = _is_tested_zero(inspection, at) if numbers == [None] else None
        return Finding("division-by-zero", at, name, (tested,)) if tested else None
    limit = bits if op in _SHIFTS else form.types[0].size
    if not all(each is not None and each >= limit for each in numbers) or inspection.only_speculated(at):
        return None
    number = numbers[0] or 0
    chain, words = _why(inspection, args[slot], number), {"number": number, "limit": limit}
    if op in _SHIFTS:
        return Finding("oversized-shift", at, name, chain, "", words)
    return None if form.types[0].flag else Finding("lane-out-of-range", at, name, chain, "", words)


def _forbids_null(attributes: Attributes, type_: Type, valid: bool) -> str:
    if "nonnull" in attributes and NOUNDEF.written(attributes, valid):
        return "nonnull noundef" if "noundef" in attributes else "nonnull"
    return "dereferenceable" * ("dereferenceable" in attributes and not type_.size and not valid)


def _nulls(inspection: Inspection) -> Iterator[Finding]:
    summary, body, place = inspection.summary, inspection.body, inspection.places.place
    valid = "null-is-address" in summary.meaning.facts

    def is_null(value: Value) -> bool:
        return place(value).root == "null" and place(value).is_root

    for at, site in summary.sites.items():
        _, _, form, args, _ = body.instructions[at]
        for slot, attributes in enumerate(site.parameters):
            if not attributes or not is_null(args[slot]) or not inspection.flow.live[at] or form.call is None:
                continue
            if word := _forbids_null(attributes, form.types[slot], valid):
                is_own = _forbids_null(form.call.parameters[slot], form.types[slot], valid) or not site.target
                chain = () if is_own else (Link("promised", site.target or "", None, word),)
                yield Finding("null-for-nonnull", at, "", chain, "", {"word": word, "argument": slot + 1}, slot)
    if word := _forbids_null(summary.header.result, summary.header.type.parts[0], valid):
        for at, value in inspection.evaluation.returns:
            if is_null(value):
                yield Finding(
                    "null-for-nonnull", at, "", (inspection.link("promised", None, word),), "returned", {"word": word}
                )


def value_findings(inspection: Inspection) -> Iterator[Finding]:
    live = inspection.flow.live
    for at in [at for at, each in enumerate(inspection.body.instructions) if each[0] in _CHECKED and live[at]]:
        if finding := _operation(inspection, at):
            yield finding
    if "null" in inspection.summary.literals:
        yield from _nulls(inspection)
