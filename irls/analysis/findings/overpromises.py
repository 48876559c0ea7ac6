"""Attributes that only a call has, and that the callee's body breaks on every path."""

from collections.abc import Iterator
from functools import partial

from irls.analysis.findings.deeds import Subject, only_in, surely, touching
from irls.analysis.findings.finding import Chain, Finding
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.walk import can_run
from irls.analysis.findings.promises import MEMORY_WORDS, as_written, beyond, broken_in_the_header, returning, throwing
from irls.analysis.findings.stores import left_behind
from irls.analysis.solve import facts, sites
from irls.analysis.solve.facts import ARGUMENT, READ_WRITE, WRITE, Behaviour
from irls.ir.instructions import Attributes, Form
from irls.ir.scope import Scope

AT_A_CALL = "call"
"""The variant of these findings. Their subject is the callee."""
_ACCESS_WORDS = ("readonly", "readnone", "writeonly")


def _added(scope: Scope, form: Form, name: str) -> tuple[Attributes, Behaviour, Behaviour] | None:
    """A query: the call's attributes, its promises and those of the header, unless the call adds nothing."""
    header = scope.header(name)
    if header is None or form.call is None or not header.is_definition:
        return None
    own, mine = scope.ask(sites.promised_by, form)
    if mine.effects == facts.ANY_EFFECT and mine.memory == facts.ANY_MEMORY and set(mine.arguments) <= {facts.Fate()}:
        return None
    theirs, _ = sites.declared(header, scope.attributes(header.attributes))
    return None if sites.meet(mine, theirs) == theirs else (own, mine, theirs)


def _access(inspection: Inspection, at: int, slot: int, allowed: int) -> Chain:
    """What may be written may also be read back."""
    forbidden = 0 if allowed & WRITE else READ_WRITE & ~allowed
    deed = touching(inspection, at, Subject(slot), lambda use, _: bool(use.access & forbidden)) if forbidden else None
    return deed.chain if deed else ()


def _capture(inspection: Inspection, at: int, callee: Inspection, slot: int) -> Chain:
    target = callee.model.parameters[slot]
    if target is None or callee.is_on_the_stack(target):
        return ()
    own = {
        each.at: (callee.link("stored", each.at, each.holder),)
        for each in left_behind(callee, target)
        if not each.route
    }
    own |= {
        each: (callee.link("returned", each, target.name),) for each, chain in returning(callee, target) if not chain
    }
    return surely(inspection, at, partial(only_in, callee, dict[int, Chain](own))) if own else ()


def _suspects(
    inspection: Inspection, at: int, callee: Inspection, own: Attributes, mine: Behaviour, theirs: Behaviour
) -> Iterator[tuple[str, str, int | None, Chain]]:
    """Each promise that it adds, with its code, its argument, and the chain that breaks it if there is one."""
    form = inspection.body.instructions[at].form
    assert form.call
    memory = as_written(own, *MEMORY_WORDS)
    for slot, (promised, declared) in enumerate(zip(mine.arguments, theirs.arguments, strict=False)):
        attributes = form.call.parameters[slot]
        if form.types[slot].kind != "ptr":
            continue
        if declared.access & ~promised.access:
            chain = _access(inspection, at, slot, promised.access)
            yield "readonly-contradicted", as_written(attributes, *_ACCESS_WORDS), slot, chain
        if declared.captures and not promised.captures:
            chain = _capture(inspection, at, callee, slot)
            yield "captures-contradicted", as_written(attributes, "captures", "nocapture"), slot, chain
        if theirs.memory & ~mine.memory:
            yield (
                "memory-contradicted",
                memory,
                None,
                _access(inspection, at, slot, mine.memory >> ARGUMENT & READ_WRITE),
            )
    if theirs.memory & ~mine.memory:
        yield "memory-contradicted", memory, None, surely(inspection, at, partial(beyond, mine.memory))
    if theirs.effects & ~mine.effects & facts.UNWINDS:
        yield "nounwind-contradicted", "nounwind", None, surely(inspection, at, throwing)
    # A callee's own callee may end the program without saying so.
    if theirs.effects & ~mine.effects & facts.RETURNS and not callee.evaluation.effects & facts.HANGS:
        returns: dict[int, Chain] = {
            each: (callee.link("returns", each),) for each in callee.exits if callee.body.instructions[each].op == "ret"
        }
        yield "noreturn-contradicted", "noreturn", None, surely(inspection, at, partial(only_in, callee, returns))


def _of_calls(inspection: Inspection) -> Iterator[Finding]:
    for at, site in inspection.summary.sites.items():
        if site.library or not site.target or not inspection.flow.live[at]:
            continue
        added = inspection.scope.ask(_added, inspection.body.instructions[at].form, site.target)
        if added and (callee := inspection.callee(at)):
            for code, word, slot, chain in _suspects(inspection, at, callee, *added):
                if chain and can_run(inspection, at, True):
                    yield Finding(code, at, callee.name, chain, AT_A_CALL, {"word": word}, slot)
                    break


def broken_promises(inspection: Inspection) -> list[Finding]:
    """Those of the function's header, and of its calls."""
    return [] if inspection.summary.opaque else [*broken_in_the_header(inspection), *_of_calls(inspection)]
