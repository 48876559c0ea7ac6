"""Allocas that are used when they no longer exist, and those that pile up in a loop."""

from collections.abc import Iterator

from irls.analysis.findings.deeds import constants_at, passed_on, possibly, touching
from irls.analysis.findings.finding import Chain, Finding
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.terms import ALLOCATION, PARAMETER
from irls.analysis.findings.paths.walk import Walk
from irls.analysis.findings.stores import left_behind
from irls.analysis.findings.turns import Turns
from irls.analysis.findings.uses import role
from irls.analysis.memory.events import Event
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.solve.rules import Rule
from irls.ir.cfg import reach
from irls.ir.values import Value

_STORED = (Rule.HELD, Rule.HANDED, Rule.PUBLISHED)


def _returned(inspection: Inspection) -> Iterator[Finding]:
    for at, value in inspection.evaluation.returns:
        # Nothing can be read through a pointer to no bytes, dangling or not.
        held = [each for each in inspection.pointees(value) if inspection.is_on_the_stack(each)]
        held = [each for each in held if inspection.size_of(each) != 0]
        pending = [value] if held else []
        for each in pending:
            found = inspection.places.defining(each)
            if found and found[1].op == "insertvalue":
                pending += found[1].args
            elif finding := _returned_on_a_path(inspection, at, each, held):
                yield finding
                break


def _returned_on_a_path(inspection: Inspection, at: int, value: Value, held: list[Object]) -> Finding | None:
    targets = inspection.model.objects(value)
    if targets and all(each in held for each in targets):
        return Finding("returns-alloca", at, targets[0].name, inspection.made(targets[0]))
    walk, by_index = Walk(inspection, [at], [at], sources=PARAMETER | ALLOCATION), {each.at: each for each in held}
    for step, _ in walk if any(each in held for each in targets) else ():
        base = walk.pointer(value, step).base
        if base and base.at is not None and (target := by_index.get(base.at)):
            return Finding("returns-alloca", at, target.name, inspection.made(target) + walk.route(step, None))
    return None


def _left(inspection: Inspection, target: Object) -> Iterator[Finding]:
    for left in left_behind(inspection, target):
        stored = inspection.link("calls" if left.inside else "stored", left.at, left.holder)
        chain = (*inspection.made(target), stored, *left.inside, *left.route)
        yield Finding("dangling-alloca", left.exit, target.name, chain, "", {"holder": left.holder})


def _passed_to_a_tail_call(inspection: Inspection, target: Object, event: Event) -> Chain | None:
    """The chain into the callee, which is empty for one that is out of view. None where it leaves the object alone."""
    at, slot, site = event.at, event.slot, inspection.summary.sites[event.at]
    if slot is None or slot >= len(site.parameters) or not event.fate.access or event.rule is Rule.MARKER:
        return None
    targets = inspection.pointees(inspection.body.instructions[at].args[slot])
    if "byval" in site.parameters[slot] or site.frees is not None or not all(map(inspection.is_on_the_stack, targets)):
        return None
    callee = inspection.callee(at)
    if callee is None or slot >= len(callee.model.parameters) or (parameter := callee.model.parameters[slot]) is None:
        return ()
    accesses = {each.at: each for each in parameter.events if each.fate.access}
    for inner, _ in possibly(callee, list(accesses), constants_at(inspection, at)):
        is_own = accesses[inner].rule is Rule.ACCESS
        return (callee.link(role(accesses[inner].fate.access) if is_own else "passed", inner, parameter.name),)
    return None


def _tail_calls(inspection: Inspection, target: Object, tails: set[int]) -> Iterator[Finding]:
    body, made = inspection.body, inspection.made(target)
    for event in target.events:
        if event.at in tails and (inside := _passed_to_a_tail_call(inspection, target, event)) is not None:
            yield Finding("tail-call-alloca", event.at, target.name, made + inside, "" if inside else "unseen")
    stores = [each.at for each in target.events if each.rule in _STORED and body.instructions[each.at].op == "store"]
    later = inspection.flow.order.after(stores) if stores else None
    if later and (calls := [at for at in sorted(tails) if later(at) and inspection.callee(at)]):
        places = [inspection.places.place(body.instructions[at].args[1]) for at in stores]
        cells = [(place.root, place.offset) for place in places if not place.stride]
        for step, at in (walk := Walk(inspection, calls, calls)):
            if body.block_of[max(target.at, 0)] not in step.latest:
                continue
            for subject, _ in passed_on(walk, step, at, walk.pointer(target.name, step), cells):
                if subject.cell is not None and (deed := touching(inspection, at, subject, lambda *_: True)):
                    stored = inspection.link("stored", stores[0], inspection.spelled(places[0].root))
                    yield Finding("tail-call-alloca", at, target.name, (*made, stored, *deed.chain))


def _in_a_loop(inspection: Inspection, target: Object) -> Iterator[Finding]:
    """A turn that passes `stackrestore` gives the stack back."""
    body, edges, home = inspection.body, list(inspection.flow.successors), inspection.body.block_of[target.at]
    for at, site in inspection.summary.sites.items():
        if site.intrinsic == "stackrestore":
            edges[body.block_of[at]] = []
    if home not in reach(edges, edges[home]) or inspection.size_of(target) == 0:
        return
    walk = Walk(inspection, [target.at], [target.at], [target.at], [target.at])
    for step, _ in walk:
        if step.state and step.parent:
            back = next(each for each in step.back() if each.turns or each is step.state)
            latch = body.blocks[back.parent.block if back.parent else home].stop - 1
            movable = inspection.size_of(target) is not None and Turns(inspection.model).carrier(target) is None
            chain = (inspection.link("turns", latch),)
            yield Finding("alloca-in-loop", target.at, target.name, chain, "", {"movable": movable})
            return
        step.state = step


def stack_findings(inspection: Inspection) -> Iterator[Finding]:
    body, graph = inspection.body, inspection.model.graph
    objects = [each for each in graph.objects if each.kind <= Kind.FRAME and inspection.is_on_the_stack(each)]
    if not objects:
        return
    if not graph.returned.places.keys().isdisjoint(objects):
        yield from _returned(inspection)
    tails = {
        at for at in inspection.summary.sites if not body.instructions[at].form.flags.isdisjoint(("tail", "musttail"))
    }
    for target in objects:
        if target.at >= body.blocks[0].stop and body.cfg.cycle[body.block_of[target.at]] >= 0:
            yield from _in_a_loop(inspection, target)
        if target.events and tails:
            yield from _tail_calls(inspection, target, tails)
        # Nothing reads it once `main` has returned, as a rule.
        if target.events and inspection.name != "@main":
            yield from _left(inspection, target)
