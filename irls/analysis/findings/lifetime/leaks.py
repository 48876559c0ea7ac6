"""Leaks: a path from an allocation to a `ret` or `resume` on which nothing may free the object or let it out.

The model's events say what may, so unknown code that is given the pointer ends the path. An exception that leaves
through a plain `call` is no path, and nor is the end of the program in `exit` or `abort`.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from irls.analysis.findings.deeds import only_in, surely
from irls.analysis.findings.finding import Chain, Finding
from irls.analysis.findings.inspection import Inspection, Maker
from irls.analysis.findings.lifetime.frees import count_change, family
from irls.analysis.findings.locality import lets_out
from irls.analysis.findings.paths.terms import Stage, Symbol, Term
from irls.analysis.findings.paths.walk import Walk, can_run
from irls.analysis.findings.turns import Turns
from irls.analysis.memory import spans
from irls.analysis.memory.events import Event
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.solve import libcalls
from irls.analysis.solve.facts import DEALLOCATED, RETURNS
from irls.analysis.solve.rules import Rule
from irls.ir.cfg import reach
from irls.ir.values import Value

_TESTS = (Rule.NULL_TEST, Rule.COMPARE)
_BY_OPERAND = (Rule.FREE, Rule.RESIZE, Rule.RETURN, Rule.PUBLISHED, Rule.HANDED, *_TESTS)
_OF_RUST = re.compile(r'@"?(?:_R[A-Z]|_ZN(?:4core|5alloc))')


class _Alive(NamedTuple):
    pointer: Term
    step: Stage
    resized: int | None = None
    """A `realloc` that has failed, and so has left it allocated."""


def _stays_in_view(event: Event) -> bool:
    """A store into a block that only this function handles. The model counts it as an escape where the block's
    allocator is not `noalias`, but no program leaves its pointers for `operator delete` to free."""
    if event.rule is not Rule.PUBLISHED or event.inside or not event.other or not event.size:
        return False
    holders, shift = event.other
    for holder, offset in holders.places.items():
        if not holder.kept or holder.escaped or holder.shared or not holder.name:
            return False
        cell = spans.moved((*shift, event.size), offset)
        for each in (each for each in holder.events if each.at != holder.at and each.rule is not Rule.FREE):
            is_plain = any(spans.overlap(spans.moved(span, each.offset(holder)), cell) for span in each.plain or ())
            if is_plain or each.rule not in (Rule.ACCESS, Rule.HELD, Rule.DERIVED, *_TESTS):
                return False
    return bool(holders.places)


def _takes(target: Object, event: Event) -> bool:
    if _stays_in_view(event):
        return False
    # A deallocator takes it even where it is said to be `nofree`.
    is_freed = event.fate.freed or bool(event.fate.hazards & DEALLOCATED)
    return is_freed or event.rule in (Rule.RESIZE, Rule.DISGUISED) or lets_out(target, event)


def _counts_down(inspection: Inspection, event: Event) -> bool:
    """As a reference count does, on which a path could only guess."""
    is_atomic = inspection.body.instructions[event.at].op in ("atomicrmw", "cmpxchg")
    return is_atomic or (event.rule is Rule.ACCESS and count_change(inspection, event.at) < 0)


def _has_panicked(inspection: Inspection, last: Stage) -> bool:
    """Optimised Rust holds the library's own assertions, which never fail, and past which it frees nothing."""
    ends = (inspection.body.blocks[step.block].stop - 1 for step in last.back())
    return inspection.survey.optimised and any(
        _OF_RUST.match(site.target or "") and not inspection.flow.calls[at].effects & RETURNS
        for at in ends
        if (site := inspection.summary.sites.get(at))
    )


def _never_gives_null(callee: Inspection) -> bool:
    returns = dict(callee.evaluation.returns)
    walk = Walk(callee, returns, returns)
    return not any(walk.may_be_null(returns[at], step) for step, at in walk) and walk.complete


class _Allocation:
    """The fresh objects that one call may return."""

    def __init__(self, inspection: Inspection, at: int, made: list[Object], origin: Maker) -> None:
        self.inspection, self.body, self.at, self.made, self.origin = inspection, inspection.body, at, made, origin
        self.name = inspection.body.names[at] or ""
        self.takers: dict[int, list[Event]] = {}
        self.tests: dict[int, list[Event]] = {}
        for target in made:
            for event in target.events:
                if event.rule in _TESTS:
                    self.tests.setdefault(event.at, []).append(event)
                elif _takes(target, event) or _counts_down(inspection, event):
                    self.takers.setdefault(event.at, []).append(event)

    def _is_operand(self, event: Event) -> bool:
        kinds = self.body.instructions[event.at].form.types
        return (
            event.rule in _BY_OPERAND
            and event.slot is not None
            and not event.inside
            and kinds[event.slot].kind == "ptr"
        )

    def _may_be_ours(self, value: Value) -> bool:
        return any(each in self.made for each in self.inspection.model.objects(value))

    def _ends(self, at: int, edges: list[list[int]]) -> list[int]:
        """Where the paths end that may bring the object to one of its takers. Some edges may be cut instead."""
        inspection, body, event = self.inspection, self.body, self.takers[at][0]
        if not all(map(self._is_operand, self.takers[at])):
            return [at]
        operand = body.instructions[at].args[event.slot or 0]
        if event.rule is Rule.RESIZE:
            return [] if inspection.cut_null_tests(body.names[at] or "", edges, null=False) else [at]
        source = inspection.places.defining(inspection.places.place(operand).root)
        if event.rule is not Rule.RETURN or source is None:
            several = any(each.kind is Kind.HEAP and each not in self.made for each in inspection.pointees(operand))
            return [] if several and not inspection.survey.optimised else [at]
        if slot := inspection.places.slots.get(source[0]):
            return [store for store in slot.stores if self._may_be_ours(body.instructions[store].args[0])]
        for value, label, _ in source[1].entries:
            if self._may_be_ours(value):
                edges[body.labels[label]] = [
                    each for each in edges[body.labels[label]] if each != body.block_of[source[0]]
                ]
        return [] if source[1].op in ("phi", "select") else [at]

    def is_in_reach(self) -> bool:
        """Once the budget is spent, a walk sees only the entry."""
        return self.inspection.survey.budget >= 0 or self.body.block_of[self.at] == 0

    def may_survive(self) -> bool:
        """By the graph alone, less the edges on which the object is null. Few allocations get past this."""
        body, home, edges = self.body, self.body.block_of[self.at], list(self.inspection.flow.successors)
        for at in self.tests:
            self.inspection.cut_null_test(at, edges, null=True)
        ends = [end for at in self.takers for end in self._ends(at, edges)]
        if any(at >= self.at and body.block_of[at] == home for at in ends):
            return False
        following = edges[home][:1] if body.instructions[self.at].op == "invoke" else edges[home]
        closed = {body.block_of[at] for at in ends}
        for block in closed:
            edges[block] = []
        after = reach(edges, following) - closed
        return home in after or any(
            body.block_of[at] in after or body.block_of[at] == home for at in self.inspection.exits
        )

    def _is_another(self, walk: Walk, step: Stage, event: Event) -> bool:
        """Whether the event's operand is not the object. If it is a `select`, the path may choose that."""

        def is_another(base: Symbol | None) -> bool:
            return base is None or (base is not step.state.pointer.base and (base.fresh or self._is_older(base.at)))

        if not self._is_operand(event):
            return False
        base = walk.pointer(self.body.instructions[event.at].args[event.slot or 0], step).base
        if base and base.form and base.form.op == "select" and event.rule not in _TESTS:
            condition, *arms = base.operands
            sides = zip(arms, (1, 0), strict=True)
            return any(is_another(arm.base) and walk.suppose(condition, step, side, 1) for arm, side in sides)
        return is_another(base)

    def _is_older(self, made: int | None) -> bool:
        """Whether an operand is the result of a call that cannot give the object."""
        results = self.inspection.pointees(self.body.names[made] or "") if made is not None else None
        return results is not None and results.keys().isdisjoint(self.made)

    def _passes(self, walk: Walk, step: Stage, at: int) -> bool:
        """Whether the object is still the function's own after the instruction."""
        alive, args = step.state, self.body.instructions[at].args
        for event in self.tests.get(at, ()):
            # A pointer that only may be the object would be guessed to be null.
            is_ours = self._is_operand(event) and walk.pointer(args[event.slot or 0], step).base is alive.pointer.base
            if not is_ours and not self._is_another(walk, step, event):
                return False
        events = [event for event in self.takers.get(at, ()) if not self._is_another(walk, step, event)]
        site = self.inspection.summary.sites.get(at)
        if events and site and site.target == "@realloc" and site.allocator:
            step.state = alive._replace(resized=at)
            result = walk.pointer(self.body.names[at] or "", step)
            kind = self.body.instructions[at].form.types[1]
            # With a size of 0, null may mean that it is freed.
            has_failed = walk.suppose(result, step, 0) and walk.suppose(
                walk.terms.of(args[1], kind, step, False), step, None, kind.size
            )
            return walk.pointer(args[0], step) == alive.pointer and has_failed
        return not events

    def _has_succeeded(self, walk: Walk, step: Stage) -> bool:
        """A function of the program may give null for a reason that the path has guessed at in another way."""
        if self.inspection.summary.sites[self.at].allocator or not self.takers:
            return True
        accesses = (event.at for each in self.made for event in each.events if event.rule is Rule.ACCESS)
        if not walk.may_be_null(self.name, step) or any(self.body.block_of[at] in step.latest for at in accesses):
            return True
        callee = self.inspection.callee(self.at)
        return callee is not None and _never_gives_null(callee)

    def leak(self) -> Finding | None:
        inspection, at = self.inspection, self.at
        exits, direct = set(inspection.exits), inspection.summary.sites[at].allocator is not None
        counted = [at, *self.takers] if self.takers else []
        walk = Walk(inspection, [at, *self.takers, *self.tests, *exits], [at], [at, *exits], counted)
        for step, here in walk:
            alive = step.state
            if alive is None:
                if here == at and (not direct or walk.suppose_object(self.name, step)):
                    step.state = _Alive(walk.pointer(self.name, step), step)
                    walk.after_return(step, at)
            elif not self._passes(walk, step, here):
                step.ended = True
            elif here in exits or (here == at and step is not alive.step and self._is_lost_each_turn()):
                step.ended = True
                home = step if here in exits else step.parent
                assert home
                succeeded = self._has_succeeded(walk, home) and walk.suppose(alive.pointer, step, None)
                if succeeded and walk.is_believable(step) and not _has_panicked(inspection, step):
                    return self._finding(walk, step, here)
        return None

    def _is_lost_each_turn(self) -> bool:
        turns = Turns(self.inspection.model)
        return all(each.name and turns.carrier(each) is None for each in self.made)

    def _place_for_a_free(self, last: Stage) -> int:
        """The last terminator of the path before which nothing may have taken it and after which nothing uses it."""
        body, flow = self.body, self.inspection.flow
        events = [event for each in self.made for event in each.events]
        # On the straight stretch before its `ret`, the path has shown that the result is another value.
        uses, returns = ([each.at for each in events if (each.rule is Rule.RETURN) == side] for side in (False, True))
        edges = list(flow.successors)
        taken = flow.order.after([*self.takers, *(end for at in self.takers for end in self._ends(at, edges))])
        for step in last.back():
            end = body.blocks[step.block].stop - 1
            uses += returns if len(flow.successors[step.block]) > 1 or self._chooses(end) else []
            is_last = end not in uses and not flow.order.before(uses)(end)
            is_once = body.cfg.cycle[step.block] < 0 and "musttail" not in body.instructions[end - 1].form.flags
            if not is_last:
                break
            if is_once and end not in self.takers and not taken(end) and body.instruction_dominates(self.at, end):
                return end
        return -1

    def _chooses(self, end: int) -> bool:
        """Whether a `select` gives the result, which the path has only supposed to go one way."""
        source = self.inspection.places.defining(
            self.inspection.places.place(self.body.instructions[end].returned or "").root
        )
        return source is not None and source[1].op == "select"

    def _finding(self, walk: Walk, step: Stage, end: int) -> Finding:
        inspection, alive = self.inspection, step.state
        words: dict[str, str | int] = {"family": family(self.origin.family), "before": self._place_for_a_free(step)}
        inside: Chain = self.origin.chain[1:]
        if not self.takers:
            return Finding("leak", self.at, self.name, inside, "", words)
        route = walk.route(step, alive.step)
        if alive.resized is not None:
            route = (inspection.link("not-resized", alive.resized, self.name), *route)
        role = "again" if end == self.at else "leaves" if self.body.instructions[end].op == "ret" else "resumes"
        taker = min(self.takers, key=lambda at: (not self.takers[at][0].fate.freed, at))
        other = inspection.link("freed-elsewhere" if self.takers[taker][0].fate.freed else "kept-elsewhere", taker)
        chain = (*inside, *route, inspection.link(role, end, self.name), *[other] * (taker not in (end, alive.resized)))
        through = next((link.subject for link in reversed(route) if link.role != "not-resized"), "")
        through = through or self.body.blocks[step.block].name
        return Finding("leak-on-path", self.at, self.name, chain, role, {**words, "through": through})


def _allocations(inspection: Inspection) -> Iterator[_Allocation]:
    calls = dict.fromkeys(each.at for each in inspection.model.graph.objects if each.kind is Kind.HEAP)
    for at in calls:
        name = inspection.body.names[at]
        made = list(inspection.pointees(name)) if name else []
        if made and all(each.kind is Kind.HEAP and each.at == at for each in made):
            origins = list(map(inspection.origin, made))
            if origins[0] and all(each and _is_freed_by_hand(inspection, each.family) for each in origins):
                allocation = _Allocation(inspection, at, made, origins[0])
                is_held = any(_stays_in_view(event) for each in made for event in each.events)
                if allocation.takers and inspection.summary.sites[at].traits.result != "ptr":
                    continue
                if allocation.takers or is_held or not any(each.escaped or each.shared for each in made):
                    yield allocation


def _is_freed_by_hand(inspection: Inspection, name: str) -> bool:
    """An allocator that irls does not know may be a collector's, unless the function frees some of its objects."""
    allocators = (site.allocator for site in inspection.summary.sites.values())
    return family(name) in libcalls.FAMILIES or any(a and a.kind == "free" and a.family == name for a in allocators)


def _never_taken_back(inspection: Inspection) -> Iterator[Finding]:
    """What a callee surely allocates and leaves behind a pointer, and nothing here frees or lets out."""
    for target in inspection.model.graph.objects:
        if target.kind is not Kind.HEAP or target.name or target.escaped or target.shared:
            continue
        stored = next((each for each in target.events if each.rule is Rule.HELD and each.at == target.at), None)
        if stored is None or any(_takes(target, each) for each in target.events):
            continue
        callee = inspection.callee(target.at) if stored.inside else None
        if callee is None or stored.inside is None or callee.name != stored.inside.callee:
            continue
        members = callee.evaluation.export.members[stored.inside.node : stored.inside.node + 1]
        origin = callee.origin(members[0][0]) if members and len(members[0]) == 1 else None
        if (
            origin
            and family(origin.family) in libcalls.FAMILIES
            and target not in inspection.pointees(inspection.body.names[target.at] or "")
        ):
            own = {members[0][0].at: origin.chain}
            chain = surely(inspection, target.at, partial(only_in, callee, own))
            later = inspection.flow.order.after([target.at])
            if chain and any(map(later, inspection.exits)) and can_run(inspection, target.at, False):
                yield Finding("leak", target.at, "", chain, "callee", {"family": family(origin.family), "before": -1})


def _needs_trust(allocation: _Allocation) -> bool:
    """Whether only `_odr` callees, and frees, stand between it and a leak, as a constructor does at `-O0`."""
    inspection = allocation.inspection
    others = [at for at, events in allocation.takers.items() if events[0].rule is not Rule.FREE]
    opaque = (at in inspection.summary.sites and not inspection.model.calls.outcomes[at].targets for at in others)
    return bool(others) and all(opaque) and all(map(inspection.callee, others))


def leaks(inspection: Inspection) -> Iterator[Finding]:
    if inspection.summary.returns_twice is not None:
        return
    doubtful = set()
    for allocation in _allocations(inspection):
        if allocation.is_in_reach() and allocation.may_survive() and (finding := allocation.leak()):
            yield finding
        elif _needs_trust(allocation):
            doubtful.add(allocation.at)
    yield from _never_taken_back(inspection)
    trusting = inspection.survey.body(inspection.name, trusting=True) if doubtful else None
    for allocation in _allocations(trusting) if trusting else ():
        is_suspect = allocation.at in doubtful and allocation.is_in_reach() and allocation.may_survive()
        if is_suspect and (finding := allocation.leak()):
            yield finding
