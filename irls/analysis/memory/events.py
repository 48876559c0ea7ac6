"""What happens to objects. Captures, effects, aliasing, heap-to-stack, findings and explanations all read this list."""

from typing import NamedTuple

from irls.analysis.memory.objects import Object, Pointer, Targets
from irls.analysis.memory.spans import ZERO, Offset, Span, is_start, shifted
from irls.analysis.solve import facts
from irls.analysis.solve.facts import Fate
from irls.analysis.solve.rules import Rule

UNTOUCHED = Fate(0, 0, False)
ESCAPES = Fate(facts.EVERYTHING, 0, False)
RELATIONS = (Rule.COMPARE, Rule.DIFFERENCE, Rule.DISTANCE)
"""These tell nothing of an object if both sides lie in it."""
_IN_VIEW = (Rule.FREE, Rule.RESIZE, Rule.DISGUISED, Rule.DISTANCE)


class Inside(NamedTuple):
    """The callee that an event happens in, and which node of its transfer the object is, or -1 for a parameter that
    went by its attributes."""

    callee: str
    node: int
    parameter: int = -1


class Event(NamedTuple):
    """Instruction `at` may do `fate` to each of `targets`, shifted by `shift`."""

    at: int
    rule: Rule
    fate: Fate
    targets: Targets
    shift: Offset = ZERO
    slot: int | None = None
    """The operand that holds the pointer, unless a callee loads it."""
    size: int | None = None
    """Of an access. None for any part of the object."""
    plain: frozenset[Span] | None = None
    """The bytes that it handles as plain data."""
    other: Pointer | None = None
    """Where it stores the pointer, what it resizes it to, or all that it compares or subtracts."""
    inside: Inside | None = None

    def offset(self, target: Object) -> Offset:
        return shifted(self.targets.places[target], self.shift)

    def captures(self, target: Object) -> int:
        """`p + k == null` compares the address with any value that the caller picks."""
        bits = self.fate.captures
        if bits & facts.ADDRESS == facts.IS_NULL and not is_start(self.offset(target)):
            return bits | facts.ADDRESS
        return bits

    def keeps_in_view(self, target: Object) -> bool:
        """Whether it lets nothing out, even where it counts as a capture, as a replaceable `delete` does."""
        if self.rule is Rule.INSIDE:
            return not (target.is_new and target.at == self.at)
        if self.rule is Rule.DIFFERENCE and self.other:
            return len(self.other[0].places) == 1
        return self.rule in _IN_VIEW


def fate_of(target: Object, events: list[Event]) -> Fate:
    """All that these events may do to it."""
    captures = access = hazards = 0
    freed, stated = False, 1
    for event in events:
        fate = event.fate
        if fate.captures:
            captures |= event.captures(target)
        access |= fate.access
        hazards |= fate.hazards
        freed = freed or fate.freed
        if (align := fate.stated_align) > 1:
            offset, shift = event.targets.places[target], event.shift
            if (offset[0] + shift[0] | offset[1] | shift[1]) & align - 1:
                hazards |= facts.ASKEW
            if align > stated:
                stated = align
    return Fate(captures, access, freed, hazards, stated)
