"""The steps of an explanation: those that lead up to one event, and those that a callee takes on the pointer's behalf.

`evidence.py` picks the events. Nothing here decides a fact, so a step that cannot be found only makes a chain shorter.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from irls.analysis.memory import routes, spans, trails
from irls.analysis.memory.events import Event
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Object
from irls.analysis.memory.routes import Hop
from irls.analysis.solve.behaviours import Behaviours
from irls.analysis.solve.function import Function
from irls.analysis.solve.rules import Rule
from irls.ir.values import Value, written_name

MOST_STEPS = 12
"""A chain is shown whole up to this length, and what a callee stores or returns is spelled out only within it."""
_MOST_FORWARDED = 16


class Question(NamedTuple):
    """Why a function has an `effect` or writes `memory`, or why a pointer is `captured`, `freed` or `accessed`."""

    kind: Literal["effect", "memory", "captured", "freed", "accessed"]
    bits: int = 0


class Step(NamedTuple):
    """One instruction of a chain."""

    function: Function
    question: Question
    hop: Hop

    @property
    def at(self) -> int:
        return self.hop.at

    @property
    def rule(self) -> Rule:
        return self.hop.rule

    @property
    def certain(self) -> bool:
        return self.hop.certain

    @property
    def holder(self) -> Value | None:
        return self.hop.holder

    @property
    def callee(self) -> str | None:
        return self.hop.callee

    def but(self, rule: Rule, certain: bool = False) -> "Step":
        return self._replace(hop=self.hop._replace(rule=rule, certain=certain))


class Tail(NamedTuple):
    """The end of a chain, in bounded space: its first and last steps, and of those between only the first doubt."""

    first: tuple[Step, ...] = ()
    doubt: tuple[Step, ...] = ()
    last: tuple[Step, ...] = ()
    length: int = 0

    def after(self, earlier: list[Step]) -> "Tail":
        front, length = (*earlier, *self.first), self.length + len(earlier)
        cut = max(len(front) + len(self.last) - MOST_STEPS, 0)
        front, last = front[:cut], (*front[cut:], *self.last)
        doubts = [step for step in front[MOST_STEPS:] if not step.certain or step.hop.depth]
        return Tail(front[:MOST_STEPS], tuple(doubts[:1]) or self.doubt, last, length)

    def steps(self) -> list[Step]:
        kept = [*self.first, *self.doubt, *self.last]
        if omitted := self.length - len(kept):
            kept[-len(self.last)] = self.last[0]._replace(hop=self.last[0].hop._replace(omitted=omitted))
        return kept


class Sighting(NamedTuple):
    """An event on an object that is the pointer's own, or that leads to the pointer by `depth` loads."""

    function: Function
    model: Memory
    question: Question
    target: Object
    event: Event
    depth: int = 0

    def steps(self) -> list[Step]:
        """The route, and last the event."""
        function, model, question, target, event, depth = self
        hops = [*routes.route(model, target, event), routes.hop_at(model, target, event)]
        return [Step(function, question, hop._replace(depth=hop.depth + depth)) for hop in hops]


def passing(step: Step) -> Step:
    """As the step into its callee."""
    return step.but(Rule.INSIDE, step.callee == step.function.site(step.at).target and step.hop.slot is not None)


def ending(step: Step) -> Step:
    """Why the chain cannot go on into the callee."""
    function, _, hop = step
    site, callee, form = function.site(hop.at), function.other(hop.callee), function.body.instructions[hop.at].form
    entity = function.module.symbols.get(written_name(hop.callee or ""))
    if "?" in site.attributes:
        return step.but(Rule.UNKNOWN_WORD)
    if hop.rule is Rule.PENDING or (hop.callee is None and not site.intrinsic):
        return step.but(Rule.INDIRECT)
    if hop.slot is not None and form.types[hop.slot].kind != "ptr":
        return step.but(Rule.UNTRACKED)
    if hop.slot is not None and entity and entity.header and hop.slot >= len(entity.header.parameters):
        return step.but(Rule.VARIADIC)
    if callee is None:
        # What `qsort` calls back is the program's own.
        declared = Rule.LIBRARY if site.library and hop.callee in (None, site.target) else Rule.DECLARED
        return step.but(Rule.BROKEN if entity and entity.kind == "function" else declared)
    if callee.summary.opaque or not callee.exact:
        return step.but(Rule.OPAQUE if callee.summary.opaque else Rule.REPLACEABLE)
    return step.but(Rule.BUNDLE if form.call and form.call.bundles else Rule.UNFOLLOWED)


def is_forwarded(model: Memory, event: Event) -> bool:
    """Whether it happens at a call through a pointer that the instruction's callee makes."""
    if event.inside is None:
        return event.rule is Rule.PENDING and model.summary.sites[event.at].target is not None
    name, node, parameter = event.inside
    return name not in model.calls.outcomes[event.at].targets or node == parameter == -1


def _within(
    layer: Behaviours, step: Step, callee: str | None, node: int, rules: tuple[Rule, ...]
) -> Iterator[Sighting]:
    """What the callee does to the objects of one node of its transfer."""
    function = step.function.other(callee) if layer.counts(callee) and node > 1 else None
    if function:
        evaluation = layer.of(function.name)
        for target in (evaluation.export.members[node:] or [[]])[0]:
            for event in sorted(target.events, key=lambda event: event.at):
                if event.rule in rules:
                    yield Sighting(function, evaluation.model, step.question, target, event, step.hop.depth)


def forwarded(layer: Behaviours, sighting: Sighting) -> list[Step]:
    """On through each callee that hands the pointer along. The last step is the call through a pointer.

    Where that is out of sight, as in `qsort`, the last step is the call that leads to it, as `FORWARDED`.
    """
    found: list[Step] = []
    for _ in range(_MOST_FORWARDED):
        *route, step = sighting.steps()
        model, event, found = sighting.model, sighting.event, found + route
        if not is_forwarded(model, event):
            return [*found, step]
        slots, inner = [step.hop.slot] if step.hop.slot is not None else [], None
        for name, transfer in routes.transfers(model, event.at).items():
            nodes = [each.node for each in trails.of_call(model, event.at, sighting.target, slots, transfer)]
            if inner := next(
                (each for node in nodes for each in _within(layer, step, name, node, (Rule.PENDING,))), None
            ):
                found.append(passing(step._replace(hop=step.hop._replace(callee=name))))
                break
        if inner is None:
            break
        sighting = inner
    return [*found, step.but(Rule.FORWARDED)]


def _is_at(store: Event, offset: int | None) -> bool:
    holders, shift = store.other or (store.targets, spans.ANYWHERE)
    return any(spans.shifted(each, shift)[:2] == (offset, 0) for each in holders.places.values())


def _callees_part(layer: Behaviours, step: Step) -> list[Step]:
    """How the callee stores the pointer, or loads it to return it."""
    hop = step.hop
    if hop.rule in routes.STORES:
        stores = list(_within(layer, step, hop.callee, hop.node, routes.STORES))
        inner = min(
            stores, key=lambda each: (each.event.rule is Rule.HELD, not _is_at(each.event, hop.offset)), default=None
        )
        if inner:
            *route, store = inner.steps()
            return [*route, store.but(Rule.HELD, store.certain)]
    returns = _within(layer, step, hop.callee, hop.node, (Rule.RETURN,))
    inner = next(returns, None) if hop.rule is Rule.COMES_BACK and hop.behind else None
    return inner.steps() if inner else []


def detailed(layer: Behaviours, chain: list[Step]) -> list[Step]:
    """With each callee's part after its call, for as long as there is room. The last step keeps its rule."""
    found, pending = list[Step](), chain[::-1]
    while pending:
        found.append(step := pending.pop())
        room = MOST_STEPS - len(found) - len(pending)
        if room > 0 and pending and len(part := _callees_part(layer, step)) <= room:
            pending += reversed(part)
    return found
