"""Whether anything can use an allocation once its function has returned, by any path, exceptions included.

That is a question of lifetime alone, whatever the size. It holds if no pointer to the object gets out, nor one to what
`realloc` makes of it, or else if the object is surely freed. It is a report, so it may rely on `_odr` bodies.
"""

from typing import NamedTuple

from irls.analysis.findings.small_buffers import runs_that_allocate
from irls.analysis.memory.events import Event
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.ownership import Ownership, Survival, Until
from irls.analysis.solve import facts
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.summary import Summary

MOST_SOLVED_AGAIN = 50_000
"""A function's instructions times its allocas and allocations. Past that, none gets a model of its own runs."""

_LETS_OUT = (Rule.RETURN, Rule.HANDED, Rule.PUBLISHED, Rule.PENDING)


class Lifetime(NamedTuple):
    """Of all the fresh objects of the call `at`. `event` is how `object` gets out, if one does."""

    at: int
    local: bool
    evaluation: Evaluation
    object: Object
    event: Event | None = None
    survival: Survival | None = None
    """Where it may then miss its free, if it has one."""

    @property
    def is_result(self) -> bool:
        """Whether the call returns a fresh object, rather than storing it."""
        model = self.evaluation.model
        return any(each.at == self.at and each.is_new for each in model.objects(model.body.names[self.at] or ""))

    @property
    def is_remade(self) -> bool:
        """Whether no pointer to it gets out, but one to what `realloc` makes of it may."""
        return self.event is not None and self.event.fate.is_remade and not lets_out(self.object, self.event)

    @property
    def takes_a_word(self) -> bool:
        """Whether it is local only if a callee that was not followed, and may free it, does not resize it instead."""
        fates = (event.fate for event in self.object.events)
        return self.local and not self.event and any(fate.freed and fate.hazards & facts.UNSEEN for fate in fates)

    @property
    def is_settled(self) -> bool:
        """Whether more callees' bodies are not worth reading, since it is local or the function itself gives it away.

        One of them could still free it surely, which is rare.
        """
        instructions, holding = self.evaluation.summary.body.instructions, [] if self.local else [self.object]
        for held in holding:
            for event in held.events:
                if event.rule is Rule.RETURN:
                    return True
                stored = event.other and event.rule in _LETS_OUT and instructions[event.at].op == "store"
                for holder in event.other[0].places if stored and event.other else ():
                    if holder.is_outside or holder.static:
                        return True
                    if holder.kind is Kind.HEAP and holder not in holding:
                        holding.append(holder)
        return self.local


def lets_out(target: Object, event: Event) -> bool:
    if event.rule in _LETS_OUT:
        return True
    reason = target.escaped or event.rule is Rule.DIFFERENCE
    return reason and bool(event.fate.captures & facts.PROVENANCE) and not event.keeps_in_view(target)


def _rank(event: Event) -> tuple[bool, bool, int]:
    """A certain way says more than a doubt does. What the callee that makes it captures may well stay in view."""
    return event.rule not in _LETS_OUT[:3], event.rule is Rule.INSIDE, event.at


def _way_out(start: Object) -> tuple[Object, Event | None] | None:
    pending, seen = [start], {start}
    for target in pending:
        ways = [event for event in target.events if lets_out(target, event)]
        if ways or target.escaped or target.shared:
            return target, min(ways, key=_rank, default=None)
        for event in target.events:
            if event.fate.is_remade:
                return target, event
            for successor in event.other[0].places if event.rule is Rule.RESIZE and event.other else ():
                if successor.kind is not Kind.HEAP:
                    return target, event
                if successor not in seen:
                    seen.add(successor)
                    pending.append(successor)
    return None


def _may_give_another(evaluation: Evaluation, model: Memory, index: int, made: list[Object]) -> bool:
    """Whether a new object that the model has lost, as to a cache, may come in the place of one of `made`."""
    if not (outcome := model.calls.outcomes[index]).loses:
        return False
    results = model.objects(model.body.names[index] or "null")
    if model.graph.world in results and any(each in results for each in made):
        return True
    callees = *outcome.targets.values(), *map(evaluation.callees.reachable.get, outcome.reached)
    return any(callee and callee.transfer and callee.transfer.mixes for callee in callees)


def _lifetime(evaluation: Evaluation, ownership: Ownership, index: int) -> Lifetime:
    model = ownership.memory
    made = [each for each in model.made_at[index] if each.kind is Kind.HEAP]
    if evaluation.summary.opaque:
        return Lifetime(index, False, evaluation, made[0])
    found = Lifetime(index, True, evaluation, made[0])
    for start in made:
        if (way := _way_out(start)) is None:
            continue
        is_result = model.is_result(start) and len(made) == 1
        is_freed = any(event.fate.freed for event in [*start.events, *model.graph.world.events])
        if not is_result or not is_freed:
            return Lifetime(index, False, evaluation, *way)
        survival = Survival(index) if start.strays else ownership.of_allocation(index, Until.EXIT)
        found = Lifetime(index, survival is None, evaluation, *way, survival)
    return found._replace(local=False) if found.local and _may_give_another(evaluation, model, index, made) else found


def despite_jumps(summary: Summary, lifetime: Lifetime) -> Lifetime:
    """For one that gets out and is surely freed, where a `longjmp` may end the frame first. A callee may jump too."""
    frees = [index for index, site in summary.sites.items() if site.allocator]
    survival = lifetime.evaluation.ownership.of_allocation(lifetime.at, Until.ANY_END, frees)
    if lifetime.at not in frees and not lifetime.evaluation.flow.passes_control(lifetime.at):
        survival = survival or Survival(lifetime.at)
    return lifetime._replace(local=survival is None, survival=survival)


def lifetimes(_: Summary, evaluation: Evaluation) -> dict[int, Lifetime]:
    """For each call that gives fresh objects, by its result or through a parameter."""
    calls = {each.at for each in evaluation.model.graph.objects if each.kind is Kind.HEAP}
    return {index: _lifetime(evaluation, evaluation.ownership, index) for index in sorted(calls)}


def on_their_own_runs(summary: Summary, evaluation: Evaluation) -> dict[int, Lifetime]:
    """Those that are local only by a model of the runs that allocate them. Explanations still go by the whole one."""
    model, found = evaluation.model, {}
    if len(model.made_at) * len(model.body.instructions) > MOST_SOLVED_AGAIN:
        return {}
    for index, whole in summary.remember(lifetimes, evaluation).items():
        is_single = len(model.made_at[index]) == 1 and model.is_result(whole.object) and not whole.object.strays
        if whole.event and is_single and not whole.is_settled and (flow := runs_that_allocate(evaluation.flow, index)):
            own = Memory(flow, evaluation.callees)
            # On those runs a call through a pointer may have lost the target that allocates.
            allocates = any(each.kind is Kind.HEAP for each in own.made_at.get(index, ()))
            if allocates and (part := _lifetime(evaluation, Ownership(own), index)).local:
                found[index] = whole._replace(local=True, event=part.event and whole.event, survival=None)
    return found
