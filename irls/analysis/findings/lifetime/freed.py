"""Use after free, and double free: a path on which a pointer is freed, and the same pointer is then used.

The path may choose freely where the free comes first on every path to the use, or the use follows in any case.
Otherwise it may only guess at parameters, since a test of memory or of a call's result may be tied to the free.
Optimised code also has the frees of inlined releases that are never the last one, with the next use copied after each.
"""

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.findings.deeds import constants_at, passed_on, touching
from irls.analysis.findings.finding import Chain, Finding
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.lifetime.frees import Free, confirm, count_change, freed_pointer
from irls.analysis.findings.lifetime.suspects import Suspects
from irls.analysis.findings.paths.plain import plainly_reaches, reads_a_number
from irls.analysis.findings.paths.terms import Stage, Term
from irls.analysis.findings.paths.walk import Walk
from irls.analysis.findings.uses import FREE, RESIZE, role, uses_of_live
from irls.ir.values import Value


class _Gone(NamedTuple):
    pointer: Term
    step: Stage
    chain: Chain


def _hangs_on_a_count(walk: Walk, step: Stage) -> bool:
    body = walk.inspection.body
    branches = (body.blocks[each.parent.block].stop - 1 for each, _ in walk.guesses(step) if each.parent)
    return any(reads_a_number(walk.inspection, body.instructions[at].condition or "") for at in branches)


def _is_retained(inspection: Inspection, free: Free) -> bool:
    """Whether the function may have raised a count in the object before."""
    accesses = (each.at for target in inspection.pointees(free.pointer) for each in target.events if each.size)
    return any(count_change(inspection, at) > 0 and inspection.flow.order.may_precede(at, free.at) for at in accesses)


def _frees(walk: Walk, step: Stage, free: Free) -> _Gone | None:
    """None where this run of the call frees nothing."""
    inspection, pointer = walk.inspection, freed_pointer(walk, step, free)
    if pointer.base is None or pointer.base.undefined or (pointer.base.fresh and not pointer.base.sources):
        return None
    if _hangs_on_a_count(walk, step) and (inspection.survey.optimised or _is_retained(inspection, free)):
        return None
    if not walk.suppose(pointer, step, None) or (free.cell is None and not walk.suppose_object(free.pointer, step)):
        return None
    if (deed := confirm(inspection, free, constants_at(inspection, free.at, walk, step))) is None:
        return None
    allocator, chain = inspection.summary.sites[free.at].allocator, deed.chain
    if allocator and allocator.kind == "realloc":
        if not walk.suppose_object(inspection.body.names[free.at] or "", step):
            return None
        chain = (chain[0]._replace(role="resized"),)
    walk.after_return(step, free.at)
    return _Gone(pointer, step, chain)


def _use(walk: Walk, step: Stage, at: int, cells: list[tuple[Value, int]]) -> tuple[str, int, Chain] | None:
    """The name by which the instruction uses the freed pointer, how, and the chain into a callee."""
    inspection, gone = walk.inspection, step.state
    for use in uses_of_live(inspection, at):
        if walk.pointer(use.pointer, step).base is gone.pointer.base:
            return inspection.spelled(use.pointer), use.access, ()
    for subject, _ in passed_on(walk, step, at, gone.pointer, cells):
        if deed := touching(inspection, at, subject, lambda *_: True, constants_at(inspection, at, walk, step)):
            assert deed.use
            args, root = inspection.body.instructions[at].args, subject.root
            name = inspection.spelled(args[root]) if isinstance(root, int) and subject.cell is None else ""
            return name, deed.use.access, deed.chain
    return None


def _after(inspection: Inspection, free: Free, suspects: set[int], cells: list[tuple[Value, int]]) -> Iterator[Finding]:
    walk, reported = Walk(inspection, [free.at, *suspects], [free.at], suspects, [free.at]), set[int]()
    for step, at in walk:
        gone = step.state
        if gone is None:
            step.state = _frees(walk, step, free) if at == free.at else None
        elif at in suspects and (used := _use(walk, step, at, cells)):
            step.ended = True
            always = at != free.at and inspection.body.instruction_dominates(free.at, at)
            if at not in reported and (always or walk.is_plain(step, gone.step)) and walk.is_believable(step):
                reported.add(at)
                (name, access, inside), made = used, gone.pointer.base.at
                is_call = made in inspection.summary.sites
                chain = (inspection.link("allocated", made, inspection.body.names[made] or ""),) if is_call else ()
                route = () if always else walk.route(step, gone.step)
                chain += gone.chain + route + inside
                how = "resized" if gone.chain[0].role == "resized" else "always" if always else "path"
                if access & (FREE | RESIZE):
                    yield Finding("double-free", at, name, chain, how)
                else:
                    yield Finding("use-after-free", at, name, chain, how, {"done": role(access)})
                if len(reported) == len(suspects):
                    return


def _may_count(inspection: Inspection, free: int, use: int) -> bool:
    body = inspection.body
    return body.instruction_dominates(free, use) or plainly_reaches(inspection, body.block_of[free], body.block_of[use])


def uses_after_free(inspection: Inspection, frees: list[Free]) -> Iterator[Finding]:
    if frees and inspection.summary.returns_twice is None:
        index = Suspects(inspection)
        for free in frees:
            suspects, cells = index.of(free)
            suspects = {at for at in suspects if _may_count(inspection, free.at, at)}
            if suspects:
                yield from _after(inspection, free, suspects, cells)
