"""What becomes of a pointer, read off the events of its object: what of it is captured, and whether it may be freed.

Follows the "Pointer Capture" section of the LangRef. Unlike LLVM's CaptureTracking it has no use limit, follows the
pointer through memory that has not escaped, and widens a null test to `address` once the pointer has been shifted.
"""

from collections.abc import Callable, Collection

from irls.analysis.memory.events import Event, fate_of
from irls.analysis.memory.objects import Object
from irls.analysis.solve.facts import (
    EVERYTHING,
    PROVENANCE,
    READ,
    READ_PROVENANCE,
    READ_WRITE,
    REMADE,
    RET,
    UNSEEN,
    Fate,
)
from irls.analysis.solve.rules import Rule
from irls.ir.body import Body

WRITE_PROVENANCE = PROVENANCE & ~READ_PROVENANCE


def captured(target: Object) -> int:
    bits = fate_of(target, target.events).captures
    return bits | (bits & EVERYTHING) << RET


def capturing(target: Object, components: int = EVERYTHING) -> list[Event]:
    """The events that capture any of `components`, in the order of the text. By default, a return is none of them."""
    return sorted([event for event in target.events if event.captures(target) & components], key=lambda event: event.at)


def escape_before_a_free(target: Object, freeing: Collection[int], precedes: Callable[[int], bool]) -> Event | None:
    """A capture after which a call may free the copy.

    A callee's `nofree` parameter speaks for its own call. That of a callback, which has no operand here, does not speak
    for what the instruction does after the callback has returned.
    """
    for event in capturing(target, WRITE_PROVENANCE) if freeing else ():
        vouched = event.rule is Rule.ARGUMENT and event.slot is not None
        if (event.at in freeing and not vouched) or precedes(event.at):
            return event
    return None


def parameter_fate(parameter: Object, freeing: Collection[int], precedes: Callable[[int], bool]) -> Fate:
    """`freeing` are the calls that may free, and `precedes` tells whether one of them may run after an instruction."""
    captures, access, freed, hazards, stated = fate_of(parameter, parameter.events)
    hazards |= REMADE * any(event.rule is Rule.RESIZE for event in parameter.events)
    if captures & PROVENANCE:
        # A written `captures(none)` may hide this from a caller, but the uses of the copy are still out of view.
        hazards |= UNSEEN
        access |= READ_WRITE if captures & WRITE_PROVENANCE else READ
        freed = freed or escape_before_a_free(parameter, freeing, precedes) is not None
    return Fate(captures | (captures & EVERYTHING) << RET, access, freed, hazards, stated)


def earliest_capture(body: Body, target: Object) -> int | None:
    """The last instruction that runs before or as every capture: the first capture itself, if it dominates the rest."""
    earliest = None
    for at in dict.fromkeys(event.at for event in capturing(target)):
        if earliest is None or body.instruction_dominates(at, earliest):
            earliest = at
        elif not body.instruction_dominates(earliest, at):
            earliest = body.blocks[body.cfg.dominators.common(body.block_of[earliest], body.block_of[at])].stop - 1
    return earliest
