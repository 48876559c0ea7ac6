"""Why a fact does not hold: the shortest chain of calls down to one instruction, ties going to the earlier text.

Evidence is found on demand, from the final solution, so it never cites an assumption that was later withdrawn. Within
each function a chain has every change of the pointer's name, and it follows the pointer into the memory that holds it.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from irls.analysis.memory import routes, spans
from irls.analysis.memory.events import Event
from irls.analysis.memory.graph import exposes
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.spans import Span
from irls.analysis.solve import facts
from irls.analysis.solve.behaviours import Behaviours
from irls.analysis.solve.function import Function
from irls.analysis.solve.rules import Rule
from irls.ir.values import Value

MOST_GOALS = 5000


class Question(NamedTuple):
    """Why a function has an `effect` or writes `memory`, or why a pointer is `captured`, `freed` or `accessed`."""

    kind: Literal["effect", "memory", "captured", "freed", "accessed"]
    bits: int = 0


ESCAPE = Question("captured", facts.PROVENANCE | facts.PROVENANCE << facts.RET)


class Step(NamedTuple):
    """One instruction of a chain. The pointer is `name` there, or else lies in the memory behind `source`.

    `holder` is where it is stored to or loaded from. All three stand in the instruction, and so does the pointer's
    operand `slot`. `callee` is the function that the chain goes into, or cannot go into.
    """

    function: Function
    question: Question
    at: int
    rule: Rule
    certain: bool
    name: Value | None = None
    holder: Value | None = None
    source: Value | None = None
    slot: int | None = None
    callee: str | None = None


class _Goal(NamedTuple):
    """A question about a function, or one of its objects. With `span`: how the pointer stored there gets out."""

    function: Function
    model: Memory
    question: Question
    target: Object | None = None
    span: Span | None = None


class _Cause(NamedTuple):
    """A step, the event that the pointer must first be led to, and the questions that remain."""

    step: Step
    route: tuple[Memory, Object, Event] | None = None
    following: tuple[_Goal, ...] = ()


class _Search:
    def __init__(self, layer: Behaviours) -> None:
        self._layer = layer

    def chain(self, causes: Iterator[_Cause]) -> list[Step]:
        """Breadth first. Chains are linked lists that share their beginnings, and only the last one gets its routes."""
        queue: deque[tuple[Iterator[_Cause], int]] = deque([(causes, -1)])
        links: list[tuple[_Cause, int]] = []
        seen: set[tuple[object, ...]] = set()
        while queue and len(seen) < MOST_GOALS:
            causes, parent = queue.popleft()
            for cause in causes:
                links.append((cause, parent))
                if not cause.following:
                    queue.clear()
                    break
                for goal in cause.following:
                    if goal[1:] not in seen:
                        seen.add(goal[1:])
                        queue.append((self.causes(goal), len(links) - 1))
        chain: list[Step] = []
        link = len(links) - 1
        while link >= 0:
            (step, route, _), link = links[link]
            hops = routes.route(*route) if route else []
            chain += [step, *(Step(step.function, step.question, *hop) for hop in reversed(hops))]
        return chain[::-1]

    def causes(self, goal: _Goal) -> Iterator[_Cause]:
        if goal.target is None:
            return self._of_function(goal)
        return self._of_bytes(goal, goal.target, goal.span) if goal.span else self._of_object(goal, goal.target)

    def _of_function(self, goal: _Goal) -> Iterator[_Cause]:
        function, model, question, _, _ = goal
        found = self._layer.of(function.entity.name).causes()
        wanted = [
            each for each in found if question.bits & (each.effects if question.kind == "effect" else each.memory)
        ]
        for at, rule, _, _, _, event in sorted(wanted, key=lambda each: each.at):
            step = Step(function, question, at, rule, rule.is_certain)
            if event and rule in (Rule.FREE, Rule.RESIZE) and event.slot is not None:
                name = model.body.instructions[at].args[event.slot]
                # Only an object from before the call counts.
                certain = question.kind == "memory" or all(each.is_outside for each in event.targets.places)
                yield _Cause(step._replace(name=name, certain=certain))
            elif at in model.calls.outcomes and rule not in (Rule.RECURSION, Rule.ACCESS):
                yield from self._into_call(goal, step._replace(rule=Rule.CALL, certain=True))
            else:
                yield _Cause(step)

    def _into_call(self, goal: _Goal, step: Step) -> Iterator[_Cause]:
        site, outcome, question = goal.function.site(step.at), goal.model.calls.outcomes[step.at], goal.question
        added = site.traits.added_effects if question.kind == "effect" else site.traits.added_memory
        if added & question.bits:
            twice = "returns_twice" in site.attributes
            rule = Rule.VOLATILE if site.volatile else Rule.RETURNS_TWICE if twice else Rule.BUNDLE
            yield _Cause(step._replace(rule=rule, certain=rule.is_certain))
            return
        if question == Question("effect", facts.RECURSES):
            question = Question("effect", facts.CALLS_BACK)
        names = [site.target] if site.target or outcome.unknown or outcome.deferred else list(outcome.targets)
        for name in names or [None]:
            if callee := self._callee(goal, name, question):
                yield _Cause(step._replace(callee=name, certain=len(names) == 1), None, (callee,))
            else:
                yield _Cause(_ending(step._replace(callee=name)))

    def _callee(self, goal: _Goal, name: str | None, question: Question) -> _Goal | None:
        callee = goal.function.other(name) if self._layer.counts(name) else None
        return _Goal(callee, self._layer.of(callee.entity.name).model, question) if callee else None

    def _of_object(self, goal: _Goal, target: Object) -> Iterator[_Cause]:
        kind, bits = goal.question
        for event in sorted(target.events, key=lambda event: event.at):
            fate = event.fate
            if (
                event.captures(target) & bits
                if kind == "captured"
                else fate.freed
                if kind == "freed"
                else fate.access & bits
            ):
                yield self.of_event(goal, target, event)
        if kind == "accessed":
            yield from self._of_object(goal._replace(question=Question("captured", facts.PROVENANCE)), target)
        elif kind == "freed" and not target.is_new:
            evaluation = self._layer.of(goal.function.entity.name)
            if escape := evaluation.escape_before_a_free(target):
                step = _step(goal, target, escape)._replace(rule=Rule.ESCAPES_FIRST, certain=False)
                freeing = _Goal(goal.function, evaluation.model, Question("effect", facts.FREES))
                yield _Cause(step, (goal.model, target, escape), (freeing,))

    def of_event(self, goal: _Goal, target: Object, event: Event) -> _Cause:
        step, route = _step(goal, target, event), (goal.model, target, event)
        if event.rule in routes.STORES and event.other:
            if holders := tuple(self._holders(goal, event)):
                return _Cause(step._replace(rule=Rule.HELD), route, holders)
            inside = self._inside(goal, event, Question("captured", facts.EVERYTHING))
            return _Cause(step._replace(rule=Rule.INSIDE), route, inside) if inside else _Cause(step, route)
        if inside := self._inside(goal, event, goal.question):
            return _Cause(step._replace(rule=Rule.INSIDE), route, inside)
        return _Cause(_ending(step) if event.rule in (Rule.ARGUMENT, Rule.PENDING) else step, route)

    def _holders(self, goal: _Goal, store: Event) -> Iterator[_Goal]:
        """Where a store is no capture by itself, the objects that let the pointer out later."""
        assert store.other
        holders, shift = store.other
        if all(each.is_new or each.kind is Kind.NULL for each in holders.places):
            for holder, offset in holders.places.items():
                span = spans.moved((*shift, store.size or 1), offset)
                yield goal._replace(question=ESCAPE, target=holder, span=span if exposes(holder, span) else None)

    def _inside(self, goal: _Goal, event: Event, question: Question, span: Span | None = None) -> tuple[_Goal, ...]:
        """The same question of the objects that stand for this one in the callee."""
        if event.inside is None or (callee := self._callee(goal, event.inside.callee, question)) is None:
            return ()
        name, node, position = event.inside
        if question.kind == "captured":
            # A shifted null test or an integer result widens what the callee itself does.
            bits = question.bits & facts.EVERYTHING | (question.bits & facts.ADDRESS and facts.IS_NULL)
            question = Question(
                "captured", bits | (bits << facts.RET) * (callee.function.summary.traits.result != "ptr")
            )
        members = self._layer.of(name).export.members
        found = members[node] if 0 <= node < len(members) else callee.model.parameters[position:][:1] * (position >= 0)
        return tuple([callee._replace(question=question, target=each, span=span) for each in found if each])

    def _of_bytes(self, goal: _Goal, holder: Object, span: Span) -> Iterator[_Cause]:
        for loaded, child in holder.children.items():
            if child.escaped and not holder.escaped and spans.overlap(loaded, span):
                yield from self._of_object(goal._replace(span=None), child)
        if holder.escaped:
            yield from self._of_object(goal._replace(span=None), holder)
            return
        for event in sorted(holder.events, key=lambda event: event.at):
            start, stride, _ = offset = event.offset(holder)
            if any(spans.overlap(spans.moved(each, offset), span) for each in event.plain or ()):
                step, route = _step(goal, holder, event), (goal.model, holder, event)
                if inside := self._inside(
                    goal, event, ESCAPE, spans.ALL if stride else spans.moved(span, (-start, 0, False))
                ):
                    yield _Cause(step._replace(rule=Rule.INSIDE), route, inside)
                else:
                    rule = Rule.REACHED if event.rule is Rule.ARGUMENT else Rule.PLAIN
                    yield _Cause(step._replace(rule=rule, certain=False), route)


def _step(goal: _Goal, target: Object, event: Event) -> Step:
    function, model, question, _, _ = goal
    name, site = routes.operand(model, target, event), model.summary.sites.get(event.at)
    source = None if name else routes.carrier(model, target, event.at)
    holder = routes.store_hop(model, target, event).holder if event.rule in routes.STORES else None
    callee = event.inside.callee if event.inside else site.target if site else None
    direct = name is not None and (site is None or callee == site.target)
    certain = direct and (
        event.rule is Rule.INSIDE or (event.rule.is_certain and not (site and event.rule in routes.STORES))
    )
    return Step(
        function, question, event.at, event.rule, certain, name, holder, source, event.slot if name else None, callee
    )


def _ending(step: Step) -> Step:
    """Why the chain cannot go on into the callee."""
    site, callee = step.function.site(step.at), step.function.other(step.callee)
    types = step.function.body.instructions[step.at].form.types
    entity = step.function.module.symbols.get(step.callee or "")
    if "?" in site.attributes:
        rule = Rule.UNKNOWN_WORD
    elif step.rule is Rule.PENDING or (step.callee is None and not site.intrinsic):
        rule = Rule.INDIRECT
    elif step.slot is not None and types[step.slot].kind != "ptr":
        rule = Rule.UNTRACKED
    elif step.slot is not None and entity and entity.header and step.slot >= len(entity.header.parameters):
        rule = Rule.VARIADIC
    elif callee:
        rule = Rule.OPAQUE if callee.summary.opaque else Rule.BUNDLE if callee.exact else Rule.REPLACEABLE
    else:
        rule = Rule.BROKEN if entity and entity.kind == "function" else Rule.LIBRARY if site.library else Rule.DECLARED
    return step._replace(rule=rule, certain=False)


def why(function: Function, question: Question, name: str | None = None) -> list[Step]:
    """For the function, or for its pointer `name`. Empty where the fact holds."""
    model, target = function.follow(name) if name else (function.evaluation.model, None)
    search = _Search(function.solution.strict)
    return search.chain(search.causes(_Goal(function, model, question, target))) if target or not name else []


def why_events(
    function: Function,
    question: Question,
    model: Memory,
    target: Object,
    events: Iterable[Event],
    trusting: bool = False,
) -> list[Step]:
    """The shortest chain that starts at one of these. With `trusting`, the model relies on `_odr` bodies."""
    search = _Search(function.solution.trusting if trusting else function.solution.strict)
    goal = _Goal(function, model, question, target)
    return search.chain(search.of_event(goal, target, event) for event in events)
