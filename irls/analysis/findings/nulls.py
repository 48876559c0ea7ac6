"""Null where it may not be: as an address, and as an argument or a result that promises an object."""

from collections.abc import Iterator

from irls.analysis.attributes.noundef import NOUNDEF
from irls.analysis.findings.deeds import Subject, touching
from irls.analysis.findings.finding import Chain, Finding, Link
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.literals import held_constant
from irls.analysis.findings.uses import role, uses
from irls.analysis.memory.objects import Kind
from irls.ir.instructions import ADDRESS_SLOT, Attributes
from irls.ir.types import Type
from irls.ir.values import Value

_PAGE = 4096
"""A larger offset from null is a way to write an address."""


def _through_null(inspection: Inspection, at: int, slot: int) -> Finding | None:
    """A volatile access to null is a way to crash on purpose."""
    _, _, form, args, _ = inspection.body.instructions[at]
    if "volatile" in form.flags or form.types[slot].kind != "ptr" or form.types[slot].size:
        return None
    name = inspection.spelled(args[slot])
    if form.call and slot == len(form.call.parameters):
        return Finding("null-access", at, name, (), "called")
    site = inspection.summary.sites.get(at)
    if site and (site.volatile or slot > len(site.parameters)):
        return None
    if use := next((use for use in uses(inspection, at) if use.slot == slot and use.firm), None):
        return Finding("null-access", at, name, (), "", {"done": role(use.access)})
    deed = touching(inspection, at, Subject(slot), lambda use, _: use.firm, null=True) if site else None
    if deed and deed.use and "null-is-address" not in inspection.summary.sites[at].meaning.facts:
        return Finding("null-access", at, name, deed.chain, "", {"done": role(deed.use.access)})
    return None


def is_tested_null(inspection: Inspection, value: Value, at: int) -> bool:
    """Whether the instruction runs only where a test has found the pointer's root to be null."""
    body, edges = inspection.body, inspection.null_edges.get(inspection.places.place(value).root, ())
    return any(body.cfg.dominators.dominates(block, body.block_of[at]) for block, _ in edges)


def _forbids_null(attributes: Attributes, type_: Type, valid: bool) -> str:
    if "nonnull" in attributes and NOUNDEF.written(attributes, valid):
        return "nonnull noundef" if "noundef" in attributes else "nonnull"
    return "dereferenceable" * ("dereferenceable" in attributes and not type_.size and not valid)


class _Nulls:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection, self._body = inspection, inspection.body
        self._tested = {} if inspection.survey.optimised else inspection.null_edges

    def may_be(self, value: Value, within: int = 1) -> bool:
        """Whether it is worth asking `why`, for a pointer that is less than `within` bytes on from its root."""
        root, offset, stride, _ = self._inspection.places.place(value)
        if stride or not 0 <= offset < within:
            return False
        if root == "null" or root in self._tested:
            return True
        if self._inspection.survey.optimised or not self._inspection.places.defining(root):
            return False
        return any(each.kind is Kind.NULL for each in self._inspection.model.pointer(root)[0].places)

    def _is_returned(self, call: int, at: int) -> bool:
        """By a callee that returns nothing else. A stub does that too, so no test or call may stand before the use."""
        inspection, sites = self._inspection, self._inspection.summary.sites
        if call not in sites or self._body.block_of[call] != self._body.block_of[at]:
            return False
        if any(each in sites and not sites[each].intrinsic for each in range(call + 1, at)):
            return False
        callee = inspection.callee(call)
        places = [callee.places.place(value) for _, value in callee.evaluation.returns] if callee else []
        return bool(places) and all(each.root == "null" and each.is_root for each in places)

    def why(self, at: int, value: Value, type_: Type) -> Chain | None:
        """The chain that shows its root to be null at an instruction."""
        inspection, body, root = self._inspection, self._body, self._inspection.places.place(value).root
        if root == "null":
            return ()
        for block, branch in self._tested.get(root, ()):
            if body.cfg.dominators.dominates(block, body.block_of[at]):
                return (inspection.link("null-here", branch, body.blocks[block].name),)
        found = inspection.places.defining(root)
        if found and self._is_returned(found[0], at):
            return (inspection.link("only-null", found[0]),)
        held = found and held_constant(inspection, at, root, found[1].form.result or type_, lambda number: not number)
        return held[1] if held else None


def _accesses(inspection: Inspection, nulls: _Nulls) -> Iterator[tuple[Finding, int]]:
    summary, body = inspection.summary, inspection.body
    operands = [
        (at, ADDRESS_SLOT[body.instructions[at].op]) for at in summary.accesses if at not in inspection.places.slots
    ]
    for at, site in summary.sites.items():
        if not site.intrinsic.startswith("lifetime"):
            operands += [(at, slot) for slot in range(len(site.parameters) + (not site.target))]
    for at, slot in operands:
        is_suspect = inspection.flow.live[at] and nulls.may_be(body.instructions[at].args[slot], _PAGE)
        if is_suspect and (finding := _through_null(inspection, at, slot)):
            yield finding, slot


def _promised(inspection: Inspection, nulls: _Nulls, valid: bool) -> Iterator[tuple[Finding, int]]:
    summary, body = inspection.summary, inspection.body
    for at, site in summary.sites.items():
        _, _, form, args, _ = body.instructions[at]
        for slot, attributes in enumerate(site.parameters):
            if not attributes or not inspection.flow.live[at] or form.call is None:
                continue
            if (word := _forbids_null(attributes, form.types[slot], valid)) and nulls.may_be(args[slot]):
                is_own = _forbids_null(form.call.parameters[slot], form.types[slot], valid) or not site.target
                chain = () if is_own else (Link("promised", site.target or "", None, word),)
                yield Finding("null-for-nonnull", at, "", chain, "", {"word": word, "argument": slot + 1}, slot), slot
    if word := _forbids_null(summary.header.result, summary.header.type.parts[0], valid):
        chain = (inspection.link("promised", None, word),)
        for at, value in inspection.evaluation.returns:
            if nulls.may_be(value):
                yield Finding("null-for-nonnull", at, "", chain, "returned", {"word": word}), 0


def null_findings(inspection: Inspection) -> Iterator[Finding]:
    summary = inspection.summary
    if "null" not in summary.literals and (inspection.survey.optimised or not inspection.model.graph.null.events):
        return
    nulls, valid = _Nulls(inspection), "null-is-address" in summary.meaning.facts
    reported = set[Chain]()
    for finding, slot in (*_promised(inspection, nulls, valid), *(() if valid else _accesses(inspection, nulls))):
        _, _, form, args, _ = inspection.body.instructions[finding.at]
        if (why := nulls.why(finding.at, args[slot], form.types[slot])) is not None and why[:1] not in reported:
            reported.update([why[:1]] if why and why[0].role in ("becomes", "only-null") else [])
            yield finding._replace(chain=why + finding.chain)
