"""The calls that free something, by themselves or in a callee, and those that free what they may not."""

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.findings.deeds import Deed, Given, Subject, constants_at, touching
from irls.analysis.findings.finding import Chain, Finding
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.terms import ALLOCATION, PARAMETER, Bytes, Stage, Term
from irls.analysis.findings.paths.walk import Walk
from irls.analysis.findings.uses import FREE
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.ownership import Ownership
from irls.analysis.memory.spans import ZERO, Offset, is_start
from irls.analysis.solve import libcalls
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.facts import FREES, RETURNS
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.summary import Summary
from irls.ir.values import Value, is_global


class Free(NamedTuple):
    """It frees `pointer`, or with `cell` what is held that far on from it. With `subject` a callee may, and `confirm`
    tells whether it must."""

    at: int
    pointer: Value
    cell: int | None = None
    subject: Subject | None = None


def _freed_by(summary: Summary, evaluation: Evaluation) -> tuple[list[Subject], list[Subject]]:
    """What a function surely frees, and the parameters that it frees on some path, which a flag may decide."""
    own = [(at, site.frees) for at, site in summary.sites.items() if site.frees is not None]
    if not own and not any(
        each.transfer and each.transfer.releases and each.behaviour.effects & RETURNS
        for each in evaluation.callees.direct.values()
    ):
        return [], []
    # Of a body that callers rely on, the solver has them already.
    transfer = evaluation.callee.transfer if summary.final else None
    releases = transfer.releases if transfer else Ownership(evaluation.model).releases()
    sure, flagged = [Subject(*release) for release in releases], []
    for at, slot in own:
        root = summary.places.place(summary.body.instructions[at].args[slot]).root
        if (position := summary.body.parameter_index.get(str(root))) is not None:
            flagged.append(Subject(position))
        elif (load := summary.places.defining(root)) and load[1].op == "load":
            holder, offset, stride, _ = summary.places.place(load[1].args[0])
            sure += [Subject(summary.known_as(holder), offset)] * (is_global(holder) and not stride)
            # `releases` does not overlook the path on which the holder is null.
            position = None if stride else summary.body.parameter_index.get(str(holder))
            parameter = None if position is None else evaluation.model.parameters[position]
            if position is not None and parameter and any(each.rule is Rule.NULL_TEST for each in parameter.events):
                sure.append(Subject(position, offset))
    return list(dict.fromkeys(sure)), [each for each in dict.fromkeys(flagged) if each not in sure]


def _freed_in(callee: Inspection) -> tuple[list[Subject], list[Subject]]:
    return callee.summary.remember(_freed_by, callee.evaluation) if callee.evaluation.freeing else ([], [])


def frees(inspection: Inspection) -> list[Free]:
    found, flow = [], inspection.flow
    for at, site in inspection.summary.sites.items():
        if not flow.live[at] or not (site.allocator or flow.calls[at].effects & FREES):
            continue
        args = inspection.body.instructions[at].args
        if site.frees is not None:
            found.append(Free(at, args[site.frees]))
        elif flow.calls[at].effects & RETURNS and (name := inspection.called(at)) and inspection.survey.may_free(name):
            sure, flagged = inspection.survey.ask(_freed_in, name) or ([], [])
            has_flag = flagged and any(each is not None for each in constants_at(inspection, at))
            for root, cell in sure + flagged if has_flag else sure:
                pointer = inspection.summary.written_as(root) if isinstance(root, str) else args[root]
                found.append(Free(at, pointer, cell, Subject(root, cell)))
    return found


def confirm(inspection: Inspection, free: Free, given: Given | None = None) -> Deed | None:
    """With the chain from the call down to the deallocator."""
    if free.subject is None:
        return Deed((inspection.link("freed", free.at, inspection.spelled(free.pointer)),), None, 0)
    deed = touching(inspection, free.at, free.subject, lambda use, _: use.access == FREE, given)
    return deed and deed._replace(chain=(inspection.link("calls", free.at), *deed.chain))


def family(name: str) -> str:
    """LLVM has a family for each overload of `new`, and irls one for `new` and one for `new[]`."""
    return f"{name[:4]}m" if name.startswith(("_Znw", "_Zna")) else name


def _family_at(inspection: Inspection, chain: Chain) -> str:
    _, symbol, at, _ = chain[-1]
    home = inspection if symbol == inspection.name else inspection.survey.body(symbol)
    allocator = home.summary.sites[at].allocator if home and at is not None else None
    return family(allocator.family) if allocator else ""


def freed_pointer(walk: Walk, step: Stage, free: Free) -> Term:
    if free.cell is None:
        return walk.pointer(free.pointer, step)
    return walk.held(Bytes(free.pointer, free.cell, walk.inspection.summary.word), step, free.at)


def _families(inspection: Inspection, free: Free) -> set[str]:
    """Of the deallocators that are in view at the call or in its callee."""
    callee = inspection.callee(free.at)
    sites = callee.summary.sites.values() if callee else [inspection.summary.sites[free.at]]
    return {family(site.allocator.family) for site in sites if site.allocator and site.frees is not None}


def _wrong(
    inspection: Inspection, free: Free, offsets: dict[Object, Offset], given: Given | None = None
) -> Finding | None:
    targets = list(offsets)
    first, at = targets[0], free.at
    if not all(each.is_new or each.kind is Kind.GLOBAL for each in targets):
        return None
    origins = list(map(inspection.origin, targets))
    theirs = {family(each.family) if each else "" for each in origins}
    if _families(inspection, free) == theirs and all(map(is_start, offsets.values())):
        return None
    if (deed := confirm(inspection, free, given)) is None or deed.offset is None:
        return None
    name, chain = inspection.label(first), inspection.made(first) + deed.chain * bool(free.subject)
    if all(each.kind is not Kind.HEAP for each in targets):
        if first.kind is Kind.FRAME:
            return Finding("free-of-stack", at, name, chain)
        return Finding("free-of-global", at, name, chain)
    own = _family_at(inspection, deed.chain)
    if own and "" not in theirs and own not in theirs:
        return Finding("wrong-deallocator", at, name, chain, "", {"family": min(theirs)})
    inside = all(start + deed.offset > 0 and not (stride and signed) for start, stride, signed in offsets.values())
    if own in libcalls.FAMILIES and theirs == {own} and inside:
        exact = len(set(offsets.values())) == 1 and not offsets[first][1]
        words = {"offset": offsets[first][0] + deed.offset}
        return Finding("free-of-interior", at, name, chain, "" if exact else "somewhere", words)
    moves = theirs == {own} and len(targets) == 1 and offsets[first][1] and not inspection.survey.optimised
    return _moved(inspection, free, first, chain) if moves and not deed.offset else None


def _moved(inspection: Inspection, free: Free, target: Object, chain: Chain) -> Finding | None:
    """For a variable that holds the start at one time and an offset at another, which the model cannot tell apart."""
    for step, _ in (walk := Walk(inspection, [free.at], [free.at], sources=PARAMETER | ALLOCATION)):
        symbol, offset = walk.pointer(free.pointer, step)
        if symbol and symbol.fresh and symbol.at == target.at and offset > 0:
            return Finding(
                "free-of-interior", free.at, target.name, chain + walk.route(step, None), "", {"offset": offset}
            )
    return None


def _candidates(inspection: Inspection, free: Free) -> list[Object]:
    """What it may free."""
    if free.cell is None:
        return list(inspection.pointees(free.pointer))
    cells = (cell for holder in inspection.pointees(free.pointer) for cell in holder.cells.values())
    return list(dict.fromkeys(each for cell in cells for each in cell.places))


def _wrong_on_a_path(inspection: Inspection, free: Free) -> Finding | None:
    """For a pointer that a merge or a field may give other objects too."""
    known, candidates = _families(inspection, free), _candidates(inspection, free)
    if free.cell is None and len(candidates) < 2:
        return None

    def is_suspect(target: Object) -> bool:
        origin = inspection.origin(target)
        return {family(origin.family)} != known if origin else target.kind in (Kind.FRAME, Kind.GLOBAL)

    suspects = {each.name: each for each in candidates if each.name and is_suspect(each)}
    if not suspects or inspection.summary.returns_twice is not None:
        return None
    walk = Walk(inspection, [free.at], [free.at], sources=PARAMETER | ALLOCATION)
    for step, _ in walk:
        # Two tests of parameters may be tied, by arithmetic or by what callers pass.
        tests = sum(bool(each.guess and each.guess.sources & PARAMETER) for each in step.back())
        if tests > 1 and not walk.is_plain(step, None, ALLOCATION):
            continue
        pointer = freed_pointer(walk, step, free)
        for name, target in suspects.items():
            is_made = inspection.body.block_of[max(target.at, 0) * target.is_new] in step.latest
            if is_made and pointer.base and walk.pointer(name, step).base is pointer.base:
                given = constants_at(inspection, free.at, walk, step)
                if finding := _wrong(inspection, free, {target: ZERO}, given):
                    return finding._replace(
                        chain=finding.chain + walk.route(step, None), words={**finding.words, "path": 1}
                    )
    return None


def invalid_frees(inspection: Inspection, listed: list[Free]) -> Iterator[Finding]:
    for free in listed:
        targets = inspection.pointees(free.pointer) if free.cell is None else {}
        if (targets and (finding := _wrong(inspection, free, targets))) or (
            not inspection.survey.optimised and (finding := _wrong_on_a_path(inspection, free))
        ):
            yield finding


def count_change(inspection: Inspection, at: int) -> int:
    """What an `atomicrmw`, or the store of a sum, adds to memory, where that is 1 or -1 as for a reference count."""
    op, _, form, args, _ = inspection.body.instructions[at]
    if op == "store" and (stored := inspection.places.defining(args[0])):
        op, args = stored[1].op, stored[1].args
    elif op == "atomicrmw":
        op = form.predicate
    else:
        return 0
    by = inspection.places.copies.get(str(args[-1]), args[-1]) if args else ""
    return {"add": 1, "sub": -1}.get(op, 0) * {"1": 1, "-1": -1}.get(str(by), 0)
