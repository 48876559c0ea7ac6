"""Whether two pointers may reach the same bytes, and what code with no pointer of its own can do to an object.

Byte ranges from one base are compared term by term. Otherwise the model's objects decide: two of them are one only if
both come from outside, or if one does and the other had escaped by the time that the pointer to the first was made.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from irls.analysis.control.order import Order
from irls.analysis.memory import spans
from irls.analysis.memory.events import Event
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.offsets import Address, decompose, overlap
from irls.analysis.memory.spans import ANYWHERE, Offset, shifted
from irls.analysis.solve import facts
from irls.analysis.solve.facts import READ, READ_WRITE, WRITE, Behaviour
from irls.analysis.solve.function import Function
from irls.analysis.solve.rules import Rule
from irls.ir.definitions import Variable
from irls.ir.instructions import Form
from irls.ir.values import Value, is_global
from irls.lazy import cached_property

_GRANTS = {0: 0, facts.READ_PROVENANCE: READ}


class Location(NamedTuple):
    address: Address
    size: int | None
    """None for any part of the object, below the pointer too."""
    objects: Mapping[Object, Offset]
    """Empty where the model says nothing, as in code that cannot run."""
    made_at: int | None
    """An instruction by which the pointer has been made, but for offsets."""


class Aliases:
    def __init__(self, function: Function) -> None:
        self._function, self._body = function, function.body
        self._order = Order(function.body, function.body.cfg.successors, function.returns_twice)
        self.may_precede = self._order.may_precede
        self._locations: dict[Value, Location] = {}
        self._escapes: dict[Object, list[tuple[int, int]]] = {}

    @cached_property
    def _model(self) -> Memory:
        """A `noalias` result of code out of view is an object of its own too."""
        evaluation, names = self._function.evaluation, self._body.names
        results = [names[at] or "" for at, site in evaluation.summary.sites.items() if "noalias" in site.result]
        unseen = frozenset(name for name in results if evaluation.model.graph.world in evaluation.model.objects(name))
        return Memory(evaluation.flow, evaluation.callees, unseen) if unseen else evaluation.model

    def location(self, index: int, slot: int, size: int | None = None) -> Location:
        instruction = self._body.instructions[index]
        return self._located(instruction.args[slot], instruction.form.types[slot].scalar.size)._replace(size=size)

    def _located(self, pointer: Value, space: int) -> Location:
        if pointer not in self._locations:
            address = decompose(self._body, self._function.scope, pointer, space)
            made_at = self._body.defs.get(str(self._function.summary.places.place(pointer).root))
            targets, shift = self._model.pointer(pointer)
            known = not self._function.summary.opaque and (made_at is None or self._function.flow.live[made_at])
            self._locations[pointer] = Location(
                address, None, _objects(targets.places, shift) if known else {}, made_at
            )
        return self._locations[pointer]

    @cached_property
    def _accessing(self) -> dict[int, list[Event]]:
        found: dict[int, list[Event]] = {}
        for event in self._model.graph.events:
            if event.fate.access or event.fate.freed:
                found.setdefault(event.at, []).append(event)
        return found

    def behind(self, call: int, behaviour: Behaviour) -> tuple[Behaviour, list[tuple[Location, int]]]:
        """The objects that a call gets at through memory or a bundle, with its access to each, and what else it does.

        Where every target's body was followed, the globals that they name are listed too, and are no longer "other".
        """
        outcome, events = self._model.calls.outcomes.get(call), self._accessing.get(call, [])
        followed = outcome is not None and outcome.is_followed and not self._function.summary.opaque
        listed, other = [], 0
        for number, event in enumerate(events):
            mode = READ_WRITE if event.fate.freed else event.fate.access
            if event.slot is None or event.slot >= len(behaviour.arguments):
                known = [each for each in event.targets.places if self._is_local(each) or (followed and each.static)]
                if known:
                    address = Address(f"#{call}.{number}", 0, {}, 64)
                    listed.append((Location(address, None, dict.fromkeys(known, ANYWHERE), None), mode))
                other |= mode * (len(known) < len(event.targets.places))
        if outcome and followed:
            memory = outcome.memory | READ_WRITE << facts.ARGUMENT | other << facts.OTHER | other << facts.ERRNO
            effects = outcome.effects | facts.FREES * any(event.fate.freed for event in events) | ~facts.FREES
            modes = [0] * len(behaviour.arguments)
            for event in events:
                if event.slot is not None and event.slot < len(modes):
                    modes[event.slot] |= READ_WRITE if event.fate.freed else event.fate.access
            arguments = [each._replace(access=each.access & modes[at]) for at, each in enumerate(behaviour.arguments)]
            behaviour = Behaviour(behaviour.effects & effects, behaviour.memory & memory, tuple(arguments))
        return behaviour, listed

    def variable(self, value: Value) -> Variable | None:
        """Not an alias, which is another name for some global."""
        found = self._function.scope.definition(str(value)) if is_global(value) else None
        return found if isinstance(found, Variable) and found.kind in ("global", "constant") else None

    def is_constant(self, location: Location) -> bool:
        """Whether nothing may write it while the function runs."""
        return bool(location.objects) and all(
            each.static.constant if each.static else self._attributes(each) >= {"noalias", "readonly"}
            for each in location.objects
        )

    def _attributes(self, target: Object) -> set[str]:
        position = self._body.parameter_index.get(target.name) if target.kind is Kind.PARAMETER else None
        return set() if position is None else set(self._body.parameters[position].attributes)

    def _is_local(self, target: Object) -> bool:
        """Whether only the copies of one pointer reach it. Without `noalias`, an allocation may lie in a global."""
        if target.kind is Kind.PARAMETER:
            return target.at >= 0 or not self._attributes(target).isdisjoint(("noalias", "byval"))
        return target.is_new and not target.kept

    def overlap(self, one: Location, other: Location) -> bool | None:
        """True where they surely share a byte, False where they cannot, and None where they may."""
        same_base = one.address.base == other.address.base and one.size is not None and other.size is not None
        if same_base and (found := overlap(one.address, one.size or 0, other.address, other.size or 0)) is not None:
            return found
        pairs = ((mine, theirs) for mine in one.objects for theirs in other.objects)
        apart = one.objects and other.objects and not any(self._may_meet(one, a, other, b) for a, b in pairs)
        return False if apart else None

    def _may_meet(self, one: Location, mine: Object, other: Location, theirs: Object) -> bool:
        if mine is theirs:
            # What is loaded from outside may point anywhere into its object, and elsewhere each time.
            whole = mine.name and not mine.kept and (mine.is_new or mine.at < 0)
            if one.size is None or other.size is None or not whole:
                return True
            return spans.overlap(
                spans.moved((*spans.ZERO, one.size), one.objects[mine]),
                spans.moved((*spans.ZERO, other.size), other.objects[theirs]),
            )
        if self._is_local(theirs):
            one, mine, other, theirs = other, theirs, one, mine
        if not self._is_local(mine):
            return not mine.kind == theirs.kind == Kind.GLOBAL
        if self._is_local(theirs) or theirs.kind in (Kind.PARAMETER, Kind.GLOBAL):
            return False
        return bool(self._granted(mine, other.made_at))

    def exposure(self, location: Location, at: int | None = None) -> int:
        """The access that other code may have to `location` once instruction `at` runs, or else at any time."""
        access = 0 if location.objects else READ_WRITE
        for each in location.objects:
            access |= self._granted(each, at) if self._is_local(each) else READ_WRITE
        return access

    def is_the_callers(self, location: Location) -> bool:
        """Whether it may lie in a `noalias` parameter's object, which others may use before and after this call."""
        return any(self._attributes(each) & {"noalias", "byval"} == {"noalias"} for each in location.objects)

    def is_shared(self, location: Location) -> bool:
        """Whether another thread may have it at some time, be that before the call or after the return."""
        returned = (event.rule is Rule.RETURN for each in location.objects for event in each.events)
        return bool(self.exposure(location)) or self.is_the_callers(location) or any(returned)

    def may_be_freed(self, location: Location) -> bool:
        """By this function, or by code that it gives the pointer to."""
        return bool(self.exposure(location)) or any(e.fate.freed for each in location.objects for e in each.events)

    def may_be_given(self, location: Location, call: int) -> bool:
        """Whether the callee may get a pointer to it, even one that it never accesses."""
        return bool(self.exposure(location)) or any(
            each in self._stored or (each, call) in self._uses for each in location.objects
        )

    @cached_property
    def _stored(self) -> set[Object]:
        return {each for event in self._model.graph.events if event.rule is Rule.HELD for each in event.targets.places}

    @cached_property
    def _uses(self) -> set[tuple[Object, int]]:
        return {(each, event.at) for event in self._model.graph.events for each in event.targets.places}

    def shows_its_address(self, location: Location) -> bool:
        events = (event for each in location.objects for event in each.events)
        return not location.objects or any(event.fate.captures & facts.ADDRESS > facts.IS_NULL for event in events)

    def is_published_atomically(self, location: Location) -> bool:
        """Then a fence that ran before the object escaped still orders the accesses to it."""
        return any(form.orderings for form in self._escaping(location))

    def _escaping(self, location: Location) -> Iterator[Form]:
        own = filter(self._is_local, location.objects)
        return (self._body.instructions[index].form for each in own for index, _ in self._escapes_of(each))

    def _granted(self, local: Object, at: int | None) -> int:
        access = 0
        for index, granted in self._escapes_of(local):
            if granted & ~access and (at is None or self.may_precede(index, at)):
                access |= granted
                if access == READ_WRITE:
                    break
        return access

    def _escapes_of(self, local: Object) -> list[tuple[int, int]]:
        """The first instruction of each sort in a block that gives it away, with the access that it grants."""
        if local not in self._escapes:
            body, first = self._body, dict[tuple[int, int, bool, bool], int]()
            for event in sorted(local.events, key=lambda event: event.at):
                if event.rule is not Rule.RETURN and (
                    granted := _GRANTS.get(event.fate.captures & facts.PROVENANCE, READ | WRITE)
                ):
                    form = body.instructions[event.at].form
                    # What is pinned describes the frame to a code generator, and so holds before it has run.
                    at = max(local.at, 0) if "pinned" in self._function.meaning(event.at).move else event.at
                    sort = body.block_of[at], granted, bool(form.orderings), bool(form.call)
                    first[sort] = min(at, first.get(sort, at))
            found = [(index, granted) for (_, granted, _, _), index in first.items()]
            if local.escaped and not found:
                found.insert(0, (max(local.at, 0), READ_WRITE))
            self._escapes[local] = found
        return self._escapes[local]


def _objects(places: Mapping[Object, Offset], shift: Offset) -> dict[Object, Offset]:
    return {each: shifted(offset, shift) for each, offset in places.items() if each.kind is not Kind.NULL}
