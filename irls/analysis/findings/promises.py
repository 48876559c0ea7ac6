"""Attributes of a function that its own body breaks.

Nothing is looked at unless the deduced behaviour goes beyond the promised one, which is a comparison of bits.
"""

import re
from collections.abc import Iterator
from functools import partial

from irls.analysis.findings.deeds import Deed, Subject, Wanted, constants_at, possibly, surely, touching
from irls.analysis.findings.finding import Chain, Finding
from irls.analysis.findings.inspection import MOST_CALLS, Inspection
from irls.analysis.findings.nulls import is_tested_null
from irls.analysis.findings.paths.walk import Walk, can_run
from irls.analysis.findings.stores import left_behind
from irls.analysis.findings.uses import FREE, RESIZE, role, uses
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.solve import facts
from irls.analysis.solve.facts import ADDRESS, ARGUMENT, OTHER, PROVENANCE, READ, READ_WRITE, RET, WRITE
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.sites import OLD_MEMORY
from irls.ir.instructions import Attributes
from irls.ir.types import PTR
from irls.ir.values import bare, written_name

_THROWERS = frozenset({"__cxa_throw", "__cxa_rethrow", "_CxxThrowException", "_Unwind_Resume", "__cxa_bad_cast"})
_OUTPUT = frozenset(
    "puts printf putchar fprintf fputs fputc putc fwrite perror scanf fscanf getchar fgets fgetc".split()
)
_INSTRUMENTS = re.compile(r'@"?__(?:(?:a|hwa|m|t|ty|df|n)san_|sancov_|prof[a-z]+_|llvm_gcov_|llvm_profile_|memprof_)')
MEMORY_WORDS = ("memory", *OLD_MEMORY)


def as_written(attributes: Attributes, *names: str) -> str:
    present = [name for name in names if name in attributes]
    return " ".join(f"{name}({attributes[name]})" if attributes[name] else name for name in present)


def _broken(inspection: Inspection, finding: Finding, word: str) -> Finding:
    chain = (inspection.link("promised", None, word), *finding.chain)
    return finding._replace(chain=chain, words={**finding.words, "word": word})


def _deeds(inspection: Inspection, target: Object, bits: int) -> Iterator[tuple[int, Deed]]:
    """The instructions that surely do one of these to the object."""
    wanted: Wanted = lambda use, _: bool(use.access & bits)  # noqa: E731
    for event in target.events:
        at, slot = event.at, event.slot
        if slot is None or not (event.fate.access & bits or (event.fate.freed and bits & FREE)):
            continue
        instruction = inspection.body.instructions[at]
        if (
            list(inspection.pointees(instruction.args[slot])) != [target]
            or "!invariant.load" in instruction.form.attachments
            or (bits & FREE and is_tested_null(inspection, instruction.args[slot], at))
        ):
            continue
        if use := next((use for use in uses(inspection, at) if use.slot == slot and wanted(use, 0)), None):
            yield at, Deed((), use)
        elif slot < len(instruction.arguments) and (deed := touching(inspection, at, Subject(slot), wanted)):
            yield at, deed


def _forbidden(inspection: Inspection, target: Object, allowed: int) -> tuple[int, Deed] | None:
    """A function that may only write can still read what it has written itself."""
    for at, deed in _deeds(inspection, target, READ_WRITE & ~allowed) if allowed != READ_WRITE else ():
        writes = (each.at for each in target.events if each.fate.access & WRITE)
        if not allowed & WRITE or not any(inspection.flow.order.may_precede(each, at) for each in writes):
            return at, deed
    return None


def _memory_finding(inspection: Inspection, at: int, deed: Deed, name: str) -> Finding:
    assert deed.use
    finding = Finding("memory-contradicted", at, name, deed.chain, "", {"done": role(deed.use.access)})
    return _broken(inspection, finding, as_written(inspection.summary.attributes, *MEMORY_WORDS))


def _parameter(inspection: Inspection, position: int, target: Object) -> Iterator[Finding]:
    summary, name = inspection.summary, target.name
    promised, attributes = summary.promised.arguments[position], summary.header.parameters[position].attributes
    if found := _forbidden(inspection, target, promised.access):
        assert found[1].use
        words = {"done": role(found[1].use.access)}
        finding = Finding("readonly-contradicted", found[0], name, found[1].chain, "", words, position)
        yield _broken(inspection, finding, as_written(attributes, "readonly", "readnone", "writeonly"))
    if inspection.is_on_the_stack(target):
        return
    if found := _forbidden(inspection, target, summary.promised.memory >> ARGUMENT & READ_WRITE):
        yield _memory_finding(inspection, *found, name)
    if not promised.freed or not summary.promised.effects & facts.FREES:
        for at, deed in _deeds(inspection, target, FREE | RESIZE):
            own = position if "nofree" in attributes else None
            yield _broken(inspection, Finding("nofree-contradicted", at, name, deed.chain, slot=own), "nofree")
    elif not promised.access & WRITE or not summary.promised.memory >> ARGUMENT & WRITE:
        for at, deed in _deeds(inspection, target, FREE | RESIZE):
            if promised.access & WRITE:
                yield _memory_finding(inspection, at, deed, name)
            else:
                finding = Finding("readonly-contradicted", at, name, deed.chain, "", {"done": "freed"}, position)
                yield _broken(inspection, finding, as_written(attributes, "readonly", "readnone"))
    if not promised.captures & PROVENANCE:
        yield from _captures(inspection, position, target, as_written(attributes, "captures", "nocapture"))


def _captures(inspection: Inspection, position: int, target: Object, word: str) -> Iterator[Finding]:
    """A copy that is overwritten before the return has not escaped."""
    promised = inspection.summary.promised.arguments[position].captures
    for left in left_behind(inspection, target) if promised & ADDRESS != ADDRESS else ():
        words = {"holder": left.holder}
        finding = Finding("captures-contradicted", left.at, target.name, left.inside + left.route, "", words, position)
        yield _broken(inspection, finding, word)
    if promised >> RET & ADDRESS != ADDRESS and not promised >> RET & PROVENANCE:
        for at, chain in returning(inspection, target):
            finding = Finding("captures-contradicted", at, target.name, chain, "returned", slot=position)
            yield _broken(inspection, finding, word)


def returning(inspection: Inspection, target: Object) -> Iterator[tuple[int, Chain]]:
    if not any(event.rule in (Rule.RETURN, Rule.PTRTOINT) for event in target.events):
        return
    for at, value in inspection.evaluation.returns:
        cast = inspection.places.defining(value)
        value = cast[1].args[0] if cast and cast[1].op == "ptrtoint" else value
        if is_tested_null(inspection, target.name, at):
            continue
        if inspection.places.place(value).root == target.name:
            yield at, ()
        elif target in inspection.pointees(value):
            merged = inspection.places.defining(inspection.places.place(value).root)
            operands = merged[1].args if merged and merged[1].op in ("select", "insertvalue") else ()
            if merged and any(inspection.places.place(each).root == target.name for each in operands):
                yield at, (inspection.link("merged", merged[0], target.name),)
                continue
            for step, _ in (walk := Walk(inspection, [at], [at])):
                is_same = walk.pointer(value, step).base is walk.pointer(target.name, step).base
                if is_same and walk.constant(target.name, PTR, step) != 0:
                    yield at, walk.route(step, None)
                    break


def _elsewhere(inspection: Inspection, allowed: int) -> dict[int, tuple[str, Deed]]:
    """The instructions that do more than `allowed` to memory that no argument is based on."""
    found: dict[int, tuple[str, Deed]] = {}
    # A load may give back an argument that the function has stored.
    is_stored = any(each and each.shared for each in inspection.model.parameters)
    loaded = allowed | (inspection.summary.promised.memory >> ARGUMENT & READ_WRITE) * is_stored
    for target in inspection.model.graph.objects:
        is_variable = target.static is not None and not target.static.constant and target.name != "@errno"
        most = allowed if is_variable else loaded
        if (is_variable or target.kind is Kind.LOADED) and (broken := _forbidden(inspection, target, most)):
            at, deed = broken
            assert deed.use
            found[at] = (
                target.name
                or inspection.spelled(inspection.body.instructions[at].args[0] if deed.chain else deed.use.pointer),
                deed,
            )
    return found


def _prints(inspection: Inspection) -> list[int]:
    sites = inspection.summary.sites.items()
    return [
        at for at, site in sites if site.library and bare(site.target or "@") in _OUTPUT and inspection.flow.live[at]
    ]


def _is_silent(promised: int) -> bool:
    return not promised & (WRITE << OTHER | WRITE << facts.INACCESSIBLE)


def beyond(promised: int, callee: Inspection) -> dict[int, Chain] | None:
    """A `direct` for what a callee does to globals and streams, which the `memory` of `promised` does not allow."""
    allowed, silent = promised >> OTHER & READ_WRITE, _is_silent(promised)
    if not callee.evaluation.memory >> OTHER & READ_WRITE & ~allowed:
        return None
    found: dict[int, Chain] = {at: (callee.link("prints", at),) for at in _prints(callee) * silent}
    for at, (name, deed) in _elsewhere(callee, allowed | READ * bool(allowed)).items():
        if written_name(name) in callee.summary.statics and deed.use:
            found[at] = (
                (callee.link("calls", at), *deed.chain)
                if deed.chain
                else (callee.link(role(deed.use.access), at, name),)
            )
    return found


def _memory(inspection: Inspection) -> Iterator[Finding]:
    promised, word = inspection.summary.promised.memory, as_written(inspection.summary.attributes, *MEMORY_WORDS)
    allowed = promised >> OTHER & READ_WRITE
    if not inspection.evaluation.memory >> OTHER & READ_WRITE & ~allowed:
        return
    for at, (name, deed) in _elsewhere(inspection, allowed).items():
        yield _memory_finding(inspection, at, deed, name)
    for at in _prints(inspection) * _is_silent(promised):
        yield _broken(inspection, Finding("memory-contradicted", at, "", (), "output"), word)

    for at in inspection.model.calls.outcomes:
        if chain := surely(inspection, at, partial(beyond, promised)):
            yield _broken(inspection, Finding("memory-contradicted", at, "", chain, "callee"), word)


def _allocates(inspection: Inspection) -> Iterator[Finding]:
    """A block that it frees again changes nothing that a caller can see, but two calls may not give one block."""
    word = as_written(inspection.summary.attributes, *MEMORY_WORDS)
    for target in inspection.model.graph.returned.places:
        site = inspection.summary.sites[target.at] if target.kind is Kind.HEAP else None
        if site and site.allocator and site.library and "allockind" not in inspection.summary.attributes:
            yield _broken(inspection, Finding("memory-contradicted", target.at, target.name, (), "allocates"), word)


def throwing(inspection: Inspection) -> dict[int, Chain] | None:
    if not inspection.evaluation.effects & facts.UNWINDS and inspection.summary.promised.effects & facts.UNWINDS:
        return None
    body, found = inspection.body, dict[int, Chain]()
    for at, site in inspection.summary.sites.items():
        name = bare(site.target or "@")
        throws = name in _THROWERS or (name.startswith("_ZSt") and "__throw_" in name[:16])
        if throws and body.instructions[at].op == "call" and inspection.flow.live[at]:
            found[at] = (inspection.link("throws", at),)
    return found | {
        at: (inspection.link("resumes", at),) for at in inspection.exits if body.instructions[at].op == "resume"
    }


def _unwinds(inspection: Inspection) -> Iterator[Finding]:
    found = dict.fromkeys(throwing(inspection) or (), Chain())
    for at, outcome in inspection.model.calls.outcomes.items():
        # A callee that says `nounwind` and throws has that taken back first, and the next round comes here.
        may_unwind = outcome.effects & inspection.flow.calls[at].effects & facts.UNWINDS
        if may_unwind and inspection.body.instructions[at].op == "call":
            found |= {at: chain} if (chain := surely(inspection, at, throwing)) else {}
    for at, chain in found.items():
        yield _broken(inspection, Finding("nounwind-contradicted", at, "", chain), "nounwind")


def _target(inspection: Inspection, call: int) -> str:
    """By name, or through a pointer that is a copy of the name."""
    root = inspection.places.place(inspection.body.instructions[call].callee or "").root
    return inspection.called(call) or inspection.summary.known_as(root)


def _way_back(inspection: Inspection, call: int) -> Chain | None:
    """Through calls that can run, given the constants that each passes."""
    pending: list[tuple[Inspection, int, list[int | None], Chain]] = [
        (inspection, call, constants_at(inspection, call), ())
    ]
    seen = set[str]()
    for caller, at, given, chain in pending:
        if _target(caller, at) == inspection.name:
            return chain
        callee = caller.callee(at) if len(chain) < MOST_CALLS else None
        if callee and callee.name not in seen:
            seen.add(callee.name)
            calls = [each for each in callee.summary.sites if callee.called(each) in callee.evaluation.callees.cyclic]
            pending += [
                (callee, each, more, (*chain, callee.link("calls", each)))
                for each, more in possibly(callee, calls, given)
            ]
    return None


def _recurses(inspection: Inspection) -> Iterator[Finding]:
    cyclic = inspection.evaluation.callees.cyclic | {inspection.name}
    for at in inspection.summary.sites:
        if (
            _target(inspection, at) in cyclic
            and inspection.flow.live[at]
            and (chain := _way_back(inspection, at)) is not None
        ):
            finding = Finding("norecurse-contradicted", at, "", chain, "callee" * bool(chain))
            yield _broken(inspection, finding, "norecurse")


def _fresh_result(inspection: Inspection) -> Iterator[Finding]:
    """An allocator may cut its results from a global, at offsets that vary."""
    for at, value in inspection.evaluation.returns:
        root, _, stride, _ = inspection.places.place(value)
        position = inspection.body.parameter_index.get(str(root))
        shared = position is not None and "noalias" not in inspection.body.parameters[position].attributes
        if (
            not stride
            and (shared or root in inspection.summary.statics)
            and "allockind" not in inspection.summary.attributes
            and not is_tested_null(inspection, value, at)
        ):
            yield _broken(inspection, Finding("noalias-contradicted", at, str(root), (), "returned"), "noalias")


def _all(inspection: Inspection) -> Iterator[Finding]:
    summary, promised = inspection.summary, inspection.summary.promised
    for position, target in enumerate(inspection.model.parameters):
        if target and target.events:
            yield from _parameter(inspection, position, target)
    if promised.memory != facts.ANY_MEMORY:
        yield from _memory(inspection)
    if _is_silent(promised.memory):
        yield from _allocates(inspection)
    if not promised.effects & facts.RETURNS:
        for at in (at for at in inspection.exits if inspection.body.instructions[at].op == "ret"):
            yield _broken(inspection, Finding("noreturn-contradicted", at), "noreturn")
    if inspection.evaluation.effects & ~promised.effects & facts.UNWINDS:
        yield from _unwinds(inspection)
    if not promised.effects & facts.RECURSES and (
        inspection.evaluation.callees.cyclic or inspection.name in (*summary.targets, *summary.mentions)
    ):
        yield from _recurses(inspection)
    if "noalias" in summary.header.result:
        yield from _fresh_result(inspection)


def is_instrumentation(finding: Finding) -> bool:
    """Sanitizers and profilers add accesses and leave `memory` as it was, which no author can mend."""
    names = (finding.subject, *(link.subject for link in finding.chain))
    return finding.code == "memory-contradicted" and any(map(_INSTRUMENTS.match, names))


def broken_in_the_header(inspection: Inspection) -> list[Finding]:
    found = list(_all(inspection))
    return [each for each in found if can_run(inspection, each.at, False)]
