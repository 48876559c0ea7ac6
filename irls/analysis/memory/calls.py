"""Calls: by the callee's attributes, by replaying its transfer, or through a pointer whose targets can grow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from irls.analysis.memory import spans
from irls.analysis.memory.events import ESCAPES, UNTOUCHED, Event, Inside
from irls.analysis.memory.graph import Graph
from irls.analysis.memory.objects import Kind, Object, Pointer, Targets
from irls.analysis.memory.spans import ANYWHERE, EVERY_BYTE, FROM_THERE_ON, ZERO, Offset, shifted
from irls.analysis.memory.transfer import WORLD, Callee, Deferred, Refs, Signature, Transfer
from irls.analysis.solve import facts
from irls.analysis.solve.facts import EVERYTHING, PROVENANCE, READ_WRITE, RET, Behaviour, Fate
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.sites import meet
from irls.ir.types import Type

MOST_DEFERRED = 8
"""Further calls through pointers from outside are calls of unknown code."""

_NOT_ARGUMENTS = ~(READ_WRITE << facts.ARGUMENT)
_OF_THE_CALL = facts.REFUSED | facts.CAST | facts.ATOMIC


@dataclass(slots=True)
class Call:
    """An instruction's `own` call, or one that its callee makes through a pointer."""

    at: int
    arguments: Sequence[Pointer | None]
    result: Targets | None
    behaviour: Behaviour
    inside: Inside | None = None
    first_slot: int | None = 0
    """The operand that holds the first argument, where they are operands at all."""
    own: bool = True

    def slot(self, position: int) -> int | None:
        return None if self.first_slot is None else position + self.first_slot


@dataclass(slots=True)
class Outcome:
    """What one call instruction does besides its events."""

    effects: int = 0
    memory: int = 0
    deferred: bool = False
    """Whether some of it is left to a caller, and so is unknown here."""
    unknown: bool = False
    """Whether it calls through a pointer that may lead anywhere."""
    loses: bool = False
    """As `Transfer.loses`, of any callee."""
    targets: dict[str, Callee] = field(default_factory=dict)
    """Of the instruction's own call."""
    reached: set[str] = field(default_factory=set)
    """The functions that it, or a callee on its behalf, calls through a pointer."""

    @property
    def is_followed(self) -> bool:
        """Whether all that it may call is known, body and all."""
        known = bool(self.targets) and not self.deferred and not self.unknown
        return known and all(callee.transfer for callee in self.targets.values())


@dataclass(slots=True)
class _Indirect:
    call: Call
    signature: Signature
    target: Pointer
    done: set[str | Kind] = field(default_factory=set)


class Calls:
    """`lookup` gives a function's body, where that is solved and may be relied on."""

    def __init__(self, graph: Graph, lookup: Callable[[str], Callee | None]) -> None:
        self._graph, self._lookup = graph, lookup
        self.outcomes: dict[int, Outcome] = {}
        self.deferred: list[Deferred] = []
        self._entered: dict[tuple[int, str, bool], Call] = {}

    def add_effects(self, at: int, effects: int, memory: int) -> None:
        outcome = self.outcomes[at]
        outcome.effects |= effects
        outcome.memory |= memory & _NOT_ARGUMENTS

    # By attributes

    def by_attributes(self, call: Call) -> None:
        self.add_effects(call.at, call.behaviour.effects, call.behaviour.memory)
        for position, argument in enumerate(call.arguments):
            if argument:
                self.pass_argument(call, position)
        if call.result:
            self._graph.add(self._graph.world, ZERO, call.result)

    def pass_argument(self, call: Call, position: int, way: Offset = ANYWHERE, inside: Inside | None = None) -> None:
        """Not to capture a pointer is no promise about those stored behind it. `way` is where the callee may go."""
        argument, fate = call.arguments[position], call.behaviour.arguments[position]
        assert argument
        captures, returned = fate.captures & EVERYTHING, fate.captures >> RET
        if call.result and returned and captures != EVERYTHING:
            self._graph.flow(_at_offset(argument, way), call.result)
        if call.result and fate.freed:
            # These are the attributes of `realloc`, whose result is not based on its argument.
            fate = fate._replace(hazards=fate.hazards | facts.REMADE)
        self._graph.use(
            Event(
                call.at,
                Rule.ARGUMENT,
                Fate(captures, *fate[1:]),
                *argument,
                call.slot(position),
                plain=(EVERY_BYTE if way is ANYWHERE else FROM_THERE_ON) if fate.access else None,
                inside=inside or call.inside,
            )
        )

    # By the callee's transfer

    def replay(self, call: Call, name: str, transfer: Transfer, cyclic: bool = False) -> None:
        """Round a call cycle, loads and fresh objects are merged so that the transfers stop growing."""
        graph, at, nodes = self._graph, call.at, transfer.nodes
        self.add_effects(at, transfer.effects & call.behaviour.effects, transfer.memory & call.behaviour.memory)
        self.outcomes[at].loses |= transfer.loses
        bound: list[Pointer | None] = [graph.anything, graph.nothing, *[None] * (len(nodes) - 2)]
        positions: dict[int, int] = {}
        for position, argument in enumerate(call.arguments):
            number = transfer.parameters[position] if position < len(transfer.parameters) else WORLD
            promised = not call.behaviour.arguments[position].captures & PROVENANCE
            if number == WORLD or argument is None or (nodes[number].shared and promised):
                bound[number] = graph.anything
                if argument:
                    self.pass_argument(call, position, inside=Inside(name, -1, position))
            else:
                bound[number], positions[number] = argument, position
        pointers = self._bind(call, name, transfer, bound, cyclic)

        def places(listed: Refs) -> Pointer:
            return graph.union([_at_offset(pointers[number], offset) for number, offset in listed])

        for number, node in enumerate(nodes):
            pointer, position = pointers[number], positions.get(number, -1)
            inside, slot = Inside(name, number), call.slot(position) if position >= 0 else None
            fate = node.fate
            if node.shared and position >= 0:
                fate = fate._replace(access=fate.access | _through_copies(transfer, call.behaviour))
            fate = _promised(fate, node.kind, call.behaviour, position)
            if fate != UNTOUCHED or node.plain or slot is not None:
                event = Event(at, Rule.INSIDE, fate, *pointer, slot, None, node.plain or None, None, inside)
                graph.record(event, node.escaped)
            if node.zeroed:
                graph.fill(pointer, node.zeroed, graph.null)
            if node.numbered:
                graph.fill(pointer, node.numbered, graph.world)
            for span, stored in node.cells:
                for member, offset in stored:
                    source = positions.get(member)
                    slot = None if source is None else call.slot(source)
                    graph.store(_at_offset(pointers[member], offset), pointer, span, at, slot, Inside(name, member))
            if node.resized is not None:
                graph.events.append(Event(at, Rule.RESIZE, fate, *pointer, other=places(node.resized), inside=inside))
        for rule, members in transfer.groups:
            events = []
            for number in members:
                position = positions.get(number, -1)
                fate = Fate(facts.ADDRESS if rule is Rule.COMPARE else EVERYTHING, 0, False)
                slot = call.slot(position) if position >= 0 else None
                fate = _promised(fate, Kind.PARAMETER, call.behaviour, position) if position >= 0 else fate
                side = _at_offset(pointers[number], ANYWHERE if nodes[number].fate.hazards & facts.WANDERS else ZERO)
                events.append(Event(at, rule, fate, *side, slot, inside=Inside(name, number)))
            graph.relate(events)
        if transfer.returned and call.result:
            graph.flow(places(transfer.returned), call.result)
        for pending in transfer.calls:
            result = None if pending.result is None else graph.variable()
            if result and pending.result is not None:
                self._deliver(result, pointers[pending.result], at)
            arguments = [None if each is None else places(each) for each in pending.arguments]
            inner = Call(at, arguments, result, pending.signature.written, Inside(name, -1), None, own=False)
            self.indirect(inner, pending.signature, places(pending.target))

    def _deliver(self, result: Targets, to: Pointer, at: int) -> None:
        if to is self._graph.anything:
            self._graph.use(Event(at, Rule.UNTRACKED, Fate(EVERYTHING, 0, False), result))
        else:
            self._graph.flow((result, ZERO), to[0])

    def _bind(
        self, call: Call, name: str, transfer: Transfer, bound: list[Pointer | None], cyclic: bool
    ) -> list[Pointer]:
        """What each node is here. A node's first parent comes before it."""
        graph, at, fresh = self._graph, call.at, dict[object, Object]()
        for number, node in enumerate(transfer.nodes):
            if node.static:
                bound[number] = graph.pointer_to(graph.of_static(node.static))
            elif node.kind in (Kind.FRAME, Kind.HEAP):
                key = node.kind if cyclic else number
                made = fresh[key] = fresh.get(key) or graph.make(node.kind, at)
                made.kept = made.kept or node.kept
                made.strays = node.strays or cyclic or not call.own
                made.aside = made.aside or all(number != returned for returned, _ in transfer.returned)
                bound[number] = graph.pointer_to(made)
            elif bound[number] is None and (node.kind is not Kind.LOADED or transfer.sources[number] != 1):
                bound[number] = graph.variable(), ZERO
        merged = [pointer is not None for pointer in bound]
        pending = [number for number, known in enumerate(merged) if known]
        for number in pending:
            holder = bound[number]
            assert holder
            for span, child in transfer.nodes[number].loads:
                loaded = graph.load(holder, span, at, (at, span) if cyclic else (at, name, child))
                if merged[child] and (variable := bound[child]):
                    graph.flow(loaded, variable[0])
                else:
                    bound[child] = loaded
                    pending.append(child)
        return [pointer or graph.anything for pointer in bound]

    # Through a pointer

    def indirect(self, call: Call, signature: Signature, target: Pointer) -> None:
        if not call.own:
            # Whatever the target is here, even null, the callee may be on the stack already, with other arguments.
            self.outcomes[call.at].effects |= facts.RECURSES | facts.CALLS_BACK
        self._graph.watch(target, self._reach, _Indirect(call, signature, target))

    def _reach(self, target: Object, offset: Offset, indirect: _Indirect) -> None:
        entry, signature = target.static and target.static.entry, indirect.signature
        key: str | Kind = Kind.WORLD
        if entry and spans.is_start(offset) and signature.fits(entry):
            key = target.name
        elif target.is_outside and not target.escaped:
            key = Kind.RESULT
        if (key is Kind.WORLD or len(self.deferred) >= MOST_DEFERRED) and target.kind < Kind.GLOBAL:
            if not indirect.call.own:
                # Only an instruction's own callee operand has such an event already.
                self._graph.events.append(Event(indirect.call.at, Rule.CALLEE, ESCAPES, Targets({target: offset})))
            self._graph.escape_object(target)
        if key in indirect.done or (target.kind is Kind.NULL and spans.of_null(offset) is ZERO):
            return
        indirect.done.add(key)
        if entry and isinstance(key, str):
            behaviour, transfer = self._lookup(key) or Callee(entry.behaviour)
            self._place(indirect.call, entry.behaviour)
            self._enter(indirect.call, key, Callee(for_result(behaviour, entry.type.parts[0]), transfer))
        elif key is Kind.RESULT and len(self.deferred) < MOST_DEFERRED:
            self._defer(indirect)
        else:
            self.outcomes[indirect.call.at].unknown = True
            self.by_attributes(indirect.call)

    def _place(self, call: Call, header: Behaviour) -> None:
        """What the call and its target's header ask of the place of each argument. The body does not show that."""
        for position, (argument, own, theirs) in enumerate(
            zip(call.arguments, call.behaviour.arguments, header.arguments, strict=False)
        ):
            fate = Fate(0, 0, False, own.hazards & _OF_THE_CALL, max(own.stated_align, theirs.stated_align))
            if argument and fate != UNTOUCHED:
                self._graph.events.append(Event(call.at, Rule.DERIVED, fate, *argument, call.slot(position)))

    def _enter(self, call: Call, name: str, callee: Callee) -> None:
        """One instruction replays a target once, however many of its callees' calls lead there."""
        graph, outcome, transfer = self._graph, self.outcomes[call.at], callee.transfer
        outcome.reached.add(name)
        if call.own:
            outcome.targets[name] = callee
        else:
            call = replace(call, first_slot=None)
        if transfer is None or (transfer.null_is_address and not graph.null_is_address):
            call = replace(call, behaviour=meet(call.behaviour, callee.behaviour))
            effects, memory, _ = call.behaviour
            # To such a body, a null that it is given here is an address.
            self.add_effects(call.at, effects, facts.beyond_arguments(memory) if transfer else memory)
            for position in (position for position, argument in enumerate(call.arguments) if argument):
                self.pass_argument(call, position, inside=Inside(name, -1, position))
            if call.result:
                graph.add(graph.world, ZERO, call.result)
            return
        if (entered := self._entered.get((call.at, name, call.own))) is None:
            arguments = [argument and (graph.variable(), ZERO) for argument in call.arguments]
            behaviour = meet(call.behaviour, callee.behaviour) if call.own else callee.behaviour
            entered = replace(call, arguments=arguments, result=graph.variable(), behaviour=behaviour)
            self._entered[call.at, name, call.own] = entered
            self.replay(entered, name, transfer)
        elif transfer.calls:
            outcome.effects |= facts.HANGS
        for argument, parameter in zip(call.arguments, entered.arguments, strict=False):
            if argument and parameter:
                graph.flow(argument, parameter[0])
        if call.result and entered.result:
            graph.flow((entered.result, ZERO), call.result)

    def _defer(self, indirect: _Indirect) -> None:
        graph, call = self._graph, indirect.call
        self.outcomes[call.at].deferred = True
        arguments = list(call.arguments)
        for position, argument in enumerate(arguments):
            fate = call.behaviour.arguments[position]
            if argument and not fate.captures & (PROVENANCE | PROVENANCE << RET):
                # The call's own promise says more here than a caller could find out later.
                self.pass_argument(call, position)
                arguments[position] = graph.anything
            elif argument:
                fate = fate._replace(captures=(fate.captures | fate.captures >> RET * bool(call.result)) & EVERYTHING)
                graph.events.append(
                    Event(call.at, Rule.PENDING, fate, *argument, call.slot(position), inside=call.inside)
                )
                graph.share(argument)
        result = graph.make(Kind.RESULT, call.at) if call.result else None
        if call.result and result:
            graph.add(result, ZERO, call.result)
        self.deferred.append(Deferred(call.at, indirect.signature, indirect.target, tuple(arguments), result))


def for_result(behaviour: Behaviour, result: Type) -> Behaviour:
    """What is captured through a result that is no pointer cannot be followed there."""
    if result.kind in ("ptr", "void") or all(
        each.captures & EVERYTHING == each.captures >> RET for each in behaviour.arguments
    ):
        return behaviour
    arguments = [each._replace(captures=each.captures | each.captures >> RET) for each in behaviour.arguments]
    return behaviour._replace(arguments=tuple(arguments))


def _at_offset(pointer: Pointer, offset: Offset) -> Pointer:
    return pointer if offset == ZERO else (pointer[0], shifted(pointer[1], offset))


def _through_copies(transfer: Transfer, behaviour: Behaviour) -> int:
    """The accesses to other memory that a promise of `argmem` leaves standing.

    They are of an argument after all, whose copy has come back from memory or from a call.
    """
    allowed = behaviour.memory >> facts.ARGUMENT & ~(behaviour.memory >> facts.OTHER) & READ_WRITE
    found = READ_WRITE if transfer.calls else transfer.memory >> facts.OTHER
    for node in transfer.nodes if allowed else ():
        if node.kind in (Kind.LOADED, Kind.RESULT, Kind.WORLD):
            found |= node.fate.access
    return allowed & found


def _promised(fate: Fate, kind: Kind, behaviour: Behaviour, position: int) -> Fate:
    """Less what the attributes of the call, or of its callee, rule out."""
    if position >= 0:
        most = behaviour.arguments[position]
        placed = fate.hazards | most.hazards & _OF_THE_CALL, max(fate.stated_align, most.stated_align)
        return Fate(fate.captures & most.captures, fate.access & most.access, fate.freed and most.freed, *placed)
    if kind is not Kind.HEAP and kind is not Kind.FRAME:
        access = fate.access & (behaviour.memory >> facts.OTHER | behaviour.memory >> facts.ERRNO)
        freed = fate.freed and bool(behaviour.effects & facts.FREES)
        if access != fate.access or freed != fate.freed:
            return fate._replace(access=access, freed=freed)
    return fate
