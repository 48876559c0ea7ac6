"""Use of an alloca outside the lifetime that `llvm.lifetime.start` and `llvm.lifetime.end` give it.

A load then gives poison, which passes count on when they hoist one. So a load counts only if its value is used, and in
optimised code only if the object is dead on every path to it.
"""

from collections.abc import Iterator

from irls.analysis.findings.deeds import Subject, touching
from irls.analysis.findings.finding import Chain, Finding
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.walk import Walk
from irls.analysis.findings.uses import role, uses
from irls.analysis.solve.facts import READ
from irls.analysis.solve.rules import Rule
from irls.ir.values import Value

_START, _END, _USE = range(3)


def _markers(inspection: Inspection) -> dict[str, dict[int, int]]:
    """For each alloca whose markers all name it whole."""
    found: dict[str, dict[int, int]] = {}
    for at, site in inspection.summary.sites.items():
        if site.intrinsic in ("lifetime.start", "lifetime.end") and inspection.flow.live[at]:
            place = inspection.places.place(inspection.body.instructions[at].arguments[-1])
            if place.root in ("poison", "undef"):
                continue
            if not place.is_root or not inspection.places.is_alloca(place.root):
                return {}
            found.setdefault(str(place.root), {})[at] = _END if site.intrinsic == "lifetime.end" else _START
    return found


def _accesses(inspection: Inspection, names: dict[str, int]) -> Iterator[tuple[int, str]]:
    instructions, place = inspection.body.instructions, inspection.places.place
    for at in inspection.places.slots:
        if (root := place(instructions[at].address or "").root) in names:
            yield at, str(root)
    for name in names:
        for target in inspection.model.objects(name):
            for event in target.events:
                if event.fate.access and event.rule is not Rule.MARKER and event.slot is not None:
                    yield event.at, name


def _states(inspection: Inspection, changes: dict[int, tuple[int, int]], dead: int) -> dict[int, tuple[int, int]]:
    """At the start of each block, the allocas that may be dead and those that may be alive, as bits."""
    found, stale = {0: (dead, ~dead)}, {0}
    while stale:
        for block in inspection.body.cfg.order:
            if block in stale:
                stale.remove(block)
                (gone, alive), (started, ended) = found[block], changes.get(block, (0, 0))
                gone, alive = gone & ~started | ended, alive & ~ended | started
                for target in inspection.flow.successors[block]:
                    old = found.get(target, (0, 0))
                    if target not in found or gone & ~old[0] or alive & ~old[1]:
                        found[target] = old[0] | gone, old[1] | alive
                        stale.add(target)
    return found


def _use(inspection: Inspection, at: int, name: str) -> tuple[int, Chain] | None:
    def is_ours(pointer: Value) -> bool:
        return [each.name for each in inspection.pointees(pointer)] == [name]

    instruction = inspection.body.instructions[at]
    if instruction.op == "load" and (not inspection.users(at) or inspection.only_speculated(at)):
        return None
    if use := next((use for use in uses(inspection, at) if is_ours(use.pointer)), None):
        return use.access, ()
    for slot, value in enumerate(instruction.arguments):
        deed = touching(inspection, at, Subject(slot), lambda *_: True) if is_ours(value) else None
        if deed and deed.use:
            return deed.use.access, deed.chain
    return None


def _on_a_path(inspection: Inspection, at: int, name: str, markers: dict[int, int], always: bool) -> Finding | None:
    used = _use(inspection, at, name)
    if used is None or (used[0] == READ and inspection.survey.optimised and not always):
        return None
    walk = Walk(inspection, [at, *markers], [at], [at], markers)
    walk.first.state = (None, walk.first) if _START in markers.values() else None
    for step, here in walk:
        if here != at:
            step.state = (here, step) if markers[here] == _END else None
        elif step.state and (always or (walk.is_plain(step, step.state[1]) and walk.is_believable(step))):
            end, words = step.state[0], {"done": role(used[0])}
            if end is None:
                first = min(each for each, kind in markers.items() if kind == _START)
                chain = (inspection.link("started", first, name), *used[1])
                return Finding("use-after-lifetime", at, name, chain, "early", words) if always else None
            chain = (
                inspection.link("ended", end, name),
                *(() if always else walk.route(step, step.state[1])),
                *used[1],
            )
            return Finding("use-after-lifetime", at, name, chain, "" if always else "path", words)
    return None


def outside_lifetimes(inspection: Inspection) -> Iterator[Finding]:
    markers = _markers(inspection) if inspection.summary.returns_twice is None else {}
    if not markers:
        return
    bits, block_of = {name: 1 << number for number, name in enumerate(markers)}, inspection.body.block_of
    marked = sorted((at, kind, name) for name, own in markers.items() for at, kind in own.items())
    changes: dict[int, tuple[int, int]] = {}
    for at, kind, name in marked:
        (started, ended), bit = changes.get(block_of[at], (0, 0)), bits[name]
        changes[block_of[at]] = (started | bit, ended & ~bit) if kind == _START else (started & ~bit, ended | bit)
    states = _states(inspection, changes, sum(bits[name] for name, own in markers.items() if _START in own.values()))
    block, gone, alive, reported = -1, 0, 0, set[str]()
    for at, kind, name in sorted(marked + [(at, _USE, name) for at, name in _accesses(inspection, bits)]):
        if block_of[at] != block:
            gone, alive = states.get(block := block_of[at], (0, 0))
        bit = bits[name]
        if kind != _USE:
            gone, alive = (gone & ~bit, alive | bit) if kind == _START else (gone | bit, alive & ~bit)
        elif gone & bit and name not in reported and inspection.flow.live[at]:
            finding = _on_a_path(inspection, at, name, markers[name], not alive & bit)
            if finding:
                reported.add(name)
                yield finding
