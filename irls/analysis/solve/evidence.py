"""Why a fact does not hold: the shortest chain of calls down to one instruction, ties going to the earlier text.

Evidence is found on demand, from the final solution, so it never cites an assumption that was later withdrawn. Within
each function a chain has every change of the pointer's name, and it follows the pointer into the memory that holds it.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irls.analysis.memory import routes, spans
from irls.analysis.memory.events import Event, Inside
from irls.analysis.memory.graph import exposes
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.routes import Hop
from irls.analysis.memory.spans import Span
from irls.analysis.solve import facts, steps
from irls.analysis.solve.function import Function
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.solver import Solution
from irls.analysis.solve.steps import Question, Sighting, Step, Tail

__all__ = ["ESCAPE", "Question", "Step", "capture_of", "resizes", "why", "why_events"]

MOST_GOALS, _MOST_DEPTH = 5000, 8
_LEFT_TO_THE_CALLER = (Rule.HANDED, Rule.RETURN, Rule.PENDING)
ESCAPE = Question("captured", facts.PROVENANCE | facts.PROVENANCE << facts.RET)


def capture_of(components: int) -> Question:
    """About the gravest of these, so that a null test is never given as the reason for more."""
    for grave in (facts.PROVENANCE, facts.ADDRESS & ~facts.IS_NULL):
        if bits := components & (grave | grave << facts.RET):
            return Question("captured", bits)
    return Question("captured", components)


class _Goal(NamedTuple):
    """A question about a function, or one of its objects. With `span`: how the pointer stored there gets out."""

    function: Function
    model: Memory
    question: Question
    target: Object | None = None
    span: Span | None = None
    after: int | None = None
    """Only what may run after this instruction counts."""
    replayed: bool = False
    """Whether the caller follows what this function returns, hands back or defers, so that none of it is the cause."""
    depth: int = 0
    """The loads that lie between `target` and the pointer."""

    def deeper(self, loads: int) -> int:
        """A depth that is too great to count stays so."""
        return self.depth + loads * (self.depth < _MOST_DEPTH)

    def sees(self, target: Object, event: Event) -> Sighting:
        return Sighting(self.function, self.model, self.question, target, event, self.depth)


class _Cause(NamedTuple):
    """A step, or an event that the pointer is led to and the rule to give it, and the questions that remain."""

    what: Step | Sighting
    rule: Rule | None = None
    following: tuple[_Goal, ...] = ()


class _Search:
    def __init__(self, solution: Solution, trusting: bool = False) -> None:
        self._layer, tails = solution.trusting if trusting else solution.strict, solution.tails()
        self._tails: dict[tuple[object, ...], Tail] = {} if tails is None else tails.setdefault(trusting, {})
        self._ran_in_circles = False
        """A holder may escape only by its own field, as a string does. Then the cause is what reads that field."""

    def chain(self, causes: Iterator[_Cause]) -> list[Step]:
        """Breadth first, and only the links that are taken get their routes.

        Where one goal alone is left, the rest of the search does not depend on how it came there. The chain from
        there on is then kept, so the chains of a thousand callers share the tail of their callee.
        """
        queue: deque[tuple[Iterator[_Cause], int, _Goal | None]] = deque([(causes, -1, None)])
        links: list[tuple[_Cause, int, _Goal | None]] = []
        seen: set[tuple[object, ...]] = set()
        tail, link, tails = Tail(), None, self._tails
        while queue and link is None and len(seen) < MOST_GOALS:
            causes, parent, sole = queue.popleft()
            sole = None if queue else sole
            if sole and (known := tails.get(sole[1:])):
                tail, link = known, parent
                break
            for cause in causes:
                links.append((cause, parent, sole))
                if not cause.following:
                    link = len(links) - 1
                    break
                for goal in cause.following:
                    if goal[1:-1] not in seen:
                        seen.add(goal[1:-1])
                        queue.append((self.causes(goal), len(links) - 1, goal))
        if link is None and links and not queue and not self._ran_in_circles:
            self._ran_in_circles, self._tails = True, {}
            return self.chain(cause for cause, parent, _ in links if parent < 0)
        if link is None:
            return self._unfinished(links[0][0]) if links else []
        while link >= 0:
            cause, link, sole = links[link]
            tail = tail.after(self._steps(cause))
            if sole:
                tails[sole[1:]] = tail
        return steps.detailed(self._layer, tail.steps())

    def _unfinished(self, first: _Cause) -> list[Step]:
        """Round a call cycle a cause may lead only back to itself."""
        chain = self._steps(first)
        if chain and chain[-1].rule in (Rule.INSIDE, Rule.CALL):
            chain[-1] = chain[-1].but(Rule.UNFOLLOWED)
        return steps.detailed(self._layer, chain)

    def _steps(self, cause: _Cause) -> list[Step]:
        what, rule, _ = cause
        if isinstance(what, Step):
            return [what]
        event = what.event
        if rule in (None, Rule.INSIDE) and event.rule not in routes.STORES and steps.is_forwarded(what.model, event):
            *route, last = steps.forwarded(self._layer, what)
            callee = event.inside.callee if event.inside and event.inside[1:] != (-1, -1) else None
            if last.rule is Rule.FORWARDED:
                route.append(last)
                last = last._replace(hop=Hop(last.at, event.rule, False))
            last = last._replace(hop=last.hop._replace(rule=event.rule, callee=callee))
        else:
            *route, last = what.steps()
        if rule is Rule.INSIDE:
            return [*route, steps.passing(last)]
        if rule is Rule.HELD:
            # The next step, at the same call, passes what is copied.
            copied = event.other and all(routes.is_by_value_copy(each, event.at) for each in event.other[0].places)
            return route if copied and last.hop.behind else [*route, last.but(rule, last.certain)]
        if rule:
            return [*route, last.but(rule)]
        return [*route, steps.ending(last) if event.rule in (Rule.ARGUMENT, Rule.PENDING) else last]

    def causes(self, goal: _Goal) -> Iterator[_Cause]:
        if goal.target is None:
            return self._of_function(goal)
        return self._of_bytes(goal, goal.target, goal.span) if goal.span else self._of_object(goal, goal.target)

    def _of_function(self, goal: _Goal) -> Iterator[_Cause]:
        function, model, question = goal[:3]
        found = self._layer.of(function.name).causes()
        wanted = [
            each
            for each in found
            if question.bits & (each.effects if question.kind == "effect" else each.memory)
            and (goal.after is None or model.flow.order.may_precede(goal.after, each.at))
        ]
        for at, rule, _, _, _, event in sorted(wanted, key=lambda each: each.at):
            hop = Hop(at, rule, rule.is_certain)
            if event and rule in (Rule.FREE, Rule.RESIZE) and event.slot is not None:
                name = model.body.instructions[at].args[event.slot]
                # Only an object from before the call counts.
                certain = question.kind == "memory" or all(each.is_outside for each in event.targets.places)
                yield _Cause(Step(function, question, hop._replace(name=name, slot=event.slot, certain=certain)))
            elif at in model.calls.outcomes and rule not in (Rule.RECURSION, Rule.ACCESS):
                yield from self._into_call(goal, at)
            else:
                yield _Cause(Step(function, question, hop))

    def _into_call(self, goal: _Goal, at: int) -> Iterator[_Cause]:
        site, outcome, question = goal.function.site(at), goal.model.calls.outcomes[at], goal.question
        added = site.traits.added_effects if question.kind == "effect" else site.traits.added_memory
        if added & question.bits:
            twice = "returns_twice" in site.attributes
            rule = Rule.VOLATILE if site.volatile else Rule.RETURNS_TWICE if twice else Rule.BUNDLE
            yield _Cause(Step(goal.function, question, Hop(at, rule, rule.is_certain)))
            return
        if question == Question("effect", facts.RECURSES):
            question = Question("effect", facts.CALLS_BACK)
        names = [site.target] if site.target or outcome.unknown or outcome.deferred else list(outcome.targets)
        for name in names or [None]:
            step = Step(goal.function, goal.question, Hop(at, Rule.CALL, len(names) == 1, callee=name))
            callee = self._callee(goal, name, question)
            yield _Cause(step, None, (callee,)) if callee else _Cause(steps.ending(step))

    def _callee(self, goal: _Goal, name: str | None, question: Question) -> _Goal | None:
        callee = goal.function.other(name) if self._layer.counts(name) else None
        return _Goal(callee, self._layer.of(callee.name).model, question, depth=goal.depth) if callee else None

    def _of_object(self, goal: _Goal, target: Object) -> Iterator[_Cause]:
        kind, bits = goal.question
        for event in sorted(target.events, key=lambda event: event.at):
            fate = event.fate
            if goal.replayed and kind == "captured" and event.rule in _LEFT_TO_THE_CALLER:
                continue
            if goal.question == ESCAPE and event.keeps_in_view(target) and (target.escaped or not goal.replayed):
                continue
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
            evaluation = self._layer.of(goal.function.name)
            if escape := evaluation.escape_before_a_free(target):
                freeing = _Goal(goal.function, evaluation.model, Question("effect", facts.FREES), after=escape.at)
                rule = escape.rule if escape.rule is Rule.RECORDED else Rule.ESCAPES_FIRST
                yield _Cause(goal.sees(target, escape), rule, (freeing,))

    def of_event(self, goal: _Goal, target: Object, event: Event) -> _Cause:
        sighting, question = goal.sees(target, event), goal.question
        if event.rule in routes.STORES and event.other:
            if holders := tuple(self._holders(goal, event)):
                return _Cause(sighting, Rule.HELD, holders)
            question = Question("captured", facts.PROVENANCE)
        inside = self._inside(goal, target, event, question)
        return _Cause(sighting, Rule.INSIDE, inside) if inside else _Cause(sighting)

    def _holders(self, goal: _Goal, store: Event) -> Iterator[_Goal]:
        """Where a store is no capture by itself, the objects that let the pointer out later."""
        assert store.other
        holders, shift = store.other
        if all(each.is_new or each.kind is Kind.NULL or (goal.replayed and _is_lent(each)) for each in holders.places):
            for holder, offset in holders.places.items():
                span = spans.moved((*shift, store.size or 1), offset)
                exposed = span if exposes(holder, span) else None
                yield goal._replace(question=ESCAPE, target=holder, span=exposed, depth=goal.deeper(1))

    def _inside(
        self, goal: _Goal, target: Object, event: Event, question: Question, span: Span | None = None
    ) -> tuple[_Goal, ...]:
        """The same question of the objects that stand for this one in the callee."""
        inside = event.inside or (None if span else _by_deduced_attributes(goal.model, event))
        if inside is None or (callee := self._callee(goal, inside.callee, question)) is None:
            return ()
        name, node, position = inside
        if question.kind == "captured":
            # A shifted null test or an integer result widens what the callee itself does.
            shifted = bool(question.bits & facts.ADDRESS) and not spans.is_start(event.offset(target))
            bits = question.bits & facts.EVERYTHING | facts.IS_NULL * shifted
            question = Question(
                "captured", bits | (bits << facts.RET) * (callee.function.summary.traits.result != "ptr")
            )
        members = self._layer.of(name).export.members
        found = members[node] if 0 <= node < len(members) else callee.model.parameters[position:][:1] * (position >= 0)
        followed = event.inside is not None and event.rule not in routes.STORES
        callee = callee._replace(question=question, span=span)
        return tuple(
            [callee._replace(target=each, replayed=followed and (node >= 0 or each.escaped)) for each in found if each]
        )

    def _of_bytes(self, goal: _Goal, holder: Object, span: Span) -> Iterator[_Cause]:
        for loaded, child in holder.children.items():
            if child.escaped and not holder.escaped and spans.overlap(loaded, span):
                yield from self._of_object(goal._replace(span=None, depth=goal.deeper(-1)), child)
        if holder.escaped:
            yield from self._of_object(goal._replace(span=None), holder)
            if not self._ran_in_circles:
                return
        for event in sorted(holder.events, key=lambda event: event.at):
            start, stride, _ = offset = event.offset(holder)
            if any(spans.overlap(spans.moved(each, offset), span) for each in event.plain or ()):
                within = spans.ALL if stride else spans.moved(span, (-start, 0, False))
                if inside := self._inside(goal, holder, event, ESCAPE, within):
                    yield _Cause(goal.sees(holder, event), Rule.INSIDE, inside)
                elif event.rule is Rule.COPIED:
                    yield _Cause(goal.sees(holder, _at_its_load(goal.model, event)), Rule.COPIED)
                else:
                    yield _Cause(goal.sees(holder, event), Rule.REACHED if event.rule is Rule.ARGUMENT else Rule.PLAIN)


def _is_lent(holder: Object) -> bool:
    """Whether it is a caller's memory, and its own events show how a pointer gets out of it."""
    return holder.kind is Kind.PARAMETER or (holder.is_outside and not holder.escaped)


def _by_deduced_attributes(model: Memory, event: Event) -> Inside | None:
    """A callee with no transfer still has a body, which shows why its parameter lacks an attribute."""
    site, call = model.summary.sites.get(event.at), model.body.instructions[event.at].form.call
    if site is None or call is None or event.rule is not Rule.ARGUMENT or event.slot is None or not site.target:
        return None
    plain = not (call.bundles or site.library or site.allocator or "?" in site.attributes)
    return Inside(site.target, -1, event.slot) if plain else None


def _at_its_load(model: Memory, copy: Event) -> Event:
    """A copy by a load and a store names its source only in the load."""
    moved = model.body.instructions[copy.at].args[0]
    return copy._replace(at=model.body.defs[str(moved)]) if copy.slot == 0 and model.carries(moved) else copy


def why(function: Function, question: Question, name: str | None = None) -> list[Step]:
    """For the function, or for its pointer `name`. Empty where the fact holds."""
    model, target = function.follow(name) if name else (function.evaluation.model, None)
    search = _Search(function.solution)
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
    search = _Search(function.solution, trusting)
    goal = _Goal(function, model, question, target)
    return search.chain(search.of_event(goal, target, event) for event in events)


def resizes(function: Function, model: Memory, at: int, target: Object) -> list[Step]:
    """How what the call `at` allocates comes to be `target`, by `realloc`. Empty where it is that from the start."""
    ways: dict[Object, list[Sighting]] = {each: [] for each in model.made_at.get(at, ())}
    pending = list(ways)
    for each in pending:
        for event in each.events:
            for successor in event.other[0].places if event.rule is Rule.RESIZE and event.other else ():
                if successor not in ways:
                    ways[successor] = [*ways[each], Sighting(function, model, ESCAPE, each, event)]
                    pending.append(successor)
    found: list[Step] = []
    for sighting in ways.get(target, ()):
        *route, last = sighting.steps()
        found += [*route, last.but(Rule.MOVED)]
    return found
