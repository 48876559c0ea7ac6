"""What one run of a body may do besides to its parameters: its effects, and the kinds of memory that it accesses."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irls.analysis import meanings
from irls.analysis.control.flow import Flow, synchronises
from irls.analysis.memory.events import Event
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.solve import facts
from irls.analysis.solve.facts import ARGUMENT, ERRNO, HANGS, OTHER, READ_WRITE, READS_ALL, SYNCS, UNWINDS, WRITE
from irls.analysis.solve.rules import Rule

_NOT_AN_ARGUMENT = READ_WRITE << ERRNO | READ_WRITE << OTHER
_ANYWHERE = READ_WRITE << ARGUMENT | _NOT_AN_ARGUMENT
_LOCATIONS = {Kind.PARAMETER: READ_WRITE << ARGUMENT, Kind.FRAME: 0, Kind.NULL: 0}
_LOCATIONS |= dict.fromkeys((Kind.HEAP, Kind.GLOBAL), _NOT_AN_ARGUMENT)
_ANY_MEMORY = meanings.words("facts", "any-memory")
_RARE = _ANY_MEMORY | meanings.words("facts", "leaves") | {"fence"}


class Effect(NamedTuple):
    """With `in_transfer`, a caller that replays the function's transfer finds this by itself."""

    at: int
    rule: Rule
    effects: int
    memory: int = 0
    in_transfer: bool = False
    event: Event | None = None


def memory_of(targets: Iterable[Object]) -> int:
    """The memory effects of reading and writing these. A block without `noalias` may be carved out of any object."""
    bits = 0
    for each in targets:
        if each.static and each.static.constant:
            bits |= WRITE << OTHER
        else:
            bits |= _ANYWHERE if each.kept else _LOCATIONS.get(each.kind, _ANYWHERE)
    return bits


def causes(model: Memory, cyclic: frozenset[str]) -> Iterator[Effect]:
    """Each thing that adds to the function's effects. `cyclic` names the callees in its own call cycle."""
    yield from _of_events(model)
    yield from _of_calls(model, cyclic)
    yield from _of_the_rest(model.flow)


def _of_events(model: Memory) -> Iterator[Effect]:
    for event in model.graph.events:
        _, access, freed, _, _ = event.fate
        if access or freed:
            targets = event.targets.places
            memory = memory_of(targets) & access * READS_ALL
            frees = freed and any(not each.is_new and each.kind is not Kind.NULL for each in targets)
            if memory or frees:
                yield Effect(event.at, event.rule, facts.FREES * frees, memory, True, event)
            elif event.rule is Rule.ACCESS and all(each.kind is Kind.NULL for each in targets):
                # It is undefined, but someone who wrote it means it to happen.
                yield Effect(event.at, event.rule, 0, _NOT_AN_ARGUMENT & access * READS_ALL, False, event)


def _of_a_call(flow: Flow, index: int, effects: int, memory: int, in_transfer: bool) -> Effect:
    call = flow.calls[index]
    effects, memory = effects & call.effects & ~facts.RETURNS, memory & call.memory & ~(READ_WRITE << ARGUMENT)
    if effects & UNWINDS and flow.body.instructions[index].op == "invoke" and flow.catches_all(index):
        effects &= ~UNWINDS
    if not effects & facts.CALLS_BACK:
        effects &= ~facts.RECURSES
    # The callee may reach an argument of ours through a copy that was captured.
    return Effect(index, Rule.CALL, effects, memory | (memory >> OTHER & READ_WRITE) << ARGUMENT, in_transfer)


def _of_calls(model: Memory, cyclic: frozenset[str]) -> Iterator[Effect]:
    flow, summary = model.flow, model.summary
    for index, outcome in model.calls.outcomes.items():
        if outcome.effects or outcome.memory:
            yield _of_a_call(flow, index, outcome.effects, outcome.memory, False)
        if cyclic and (site := summary.sites[index]).target in cyclic:
            # The solver is optimistic around a cycle, which cannot show that the cycle ends.
            ends = ("mustprogress" in summary.attributes and flow.is_silent) or not site.written.effects & HANGS
            yield Effect(index, Rule.RECURSION, facts.RECURSES | (0 if ends else HANGS))
    for call in model.calls.deferred:
        yield _of_a_call(flow, call.at, call.signature.written.effects, call.signature.written.memory, True)


def _of_the_rest(flow: Flow) -> Iterator[Effect]:
    body, live = flow.body, flow.live
    for index in flow.summary.accesses:
        form = body.instructions[index].form
        if "volatile" in form.flags and live[index]:
            yield Effect(index, Rule.VOLATILE, SYNCS | HANGS, READ_WRITE << facts.INACCESSIBLE)
        if form.orderings and live[index] and synchronises(form):
            yield Effect(index, Rule.ORDERING, SYNCS, facts.ANY_MEMORY)
    for index in filter(live.__getitem__, body.where(*_RARE)):
        instruction = body.instructions[index]
        if instruction.op == "ret":
            yield Effect(index, Rule.RETURN, facts.RETURNS)
        elif instruction.op == "fence":
            yield Effect(index, Rule.ORDERING, SYNCS, facts.ANY_MEMORY)
        elif instruction.op in _ANY_MEMORY:
            yield Effect(index, Rule.ACCESS, 0, facts.ANY_MEMORY)
        else:
            yield Effect(index, Rule.RESUME, UNWINDS * (instruction.unwind_target is None))
            if instruction.op == "cleanupret":
                yield Effect(index, Rule.ACCESS, 0, facts.ANY_MEMORY)
    for source, _ in flow.endless_edges:
        yield Effect(body.blocks[source].stop - 1, Rule.LOOP, HANGS)
