"""Which instructions may put another value in a cell.

Unlike a claim of safety, a warning takes the program to be sane in all else: no other thread and no callback of stdio
changes the cell, a free does not, and nor does a narrower store through an unrelated pointer.
"""

from irls.analysis.findings.inspection import Inspection
from irls.analysis.memory import spans
from irls.analysis.memory.events import Event
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.solve import libcalls
from irls.analysis.solve.facts import OTHER, WRITE
from irls.analysis.solve.rules import Rule
from irls.ir.values import Value, bare


def _is_unseen(target: Object) -> bool:
    """Unlike `Object.is_private`, it takes an allocator not to write to a block that it has handed out."""
    return target.is_new and not target.escaped and not target.shared


def _may_be_one(one: Object, other: Object) -> bool:
    if _is_unseen(one) or _is_unseen(other) or Kind.NULL in (one.kind, other.kind):
        return False
    kinds = {one.kind, other.kind}
    if one.is_new or other.is_new:
        return not kinds <= {Kind.FRAME, Kind.HEAP, Kind.GLOBAL, Kind.PARAMETER}
    return kinds != {Kind.GLOBAL}


class Writes:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection, self._model = inspection, inspection.model
        self._by_block: dict[int, list[int]] = {}

    def of_block(self, block: int) -> list[int]:
        """All that can write at all, but to a private slot."""
        if (found := self._by_block.get(block)) is None:
            inspection = self._inspection
            (_, first, stop, _), events, sites = inspection.body.blocks[block], inspection.events, self._model.calls
            found = self._by_block[block] = [
                at
                for at in range(first, stop)
                if at in sites.outcomes or (at in events and any(each.fate.access & WRITE for each in events[at]))
            ]
        return found

    def may_change(self, at: int, pointer: Value, further: int, size: int) -> bool:
        """Whether instruction `at` may write the `size` bytes that lie `further` on from `pointer`."""
        targets, shift = self._model.pointer(pointer)
        held = targets.places
        if self._writes_elsewhere(at) and not all(map(_is_unseen, held)):
            return True
        for event in self._inspection.events.get(at, ()):
            if event.fate.access & WRITE and event.rule is not Rule.FREE:
                for target in event.targets.places:
                    if target in held and (target.is_new or target.name):
                        cell = spans.moved((further, 0, False, size), spans.shifted(held[target], shift))
                        if spans.overlap(_written(event, target), cell):
                            return True
                    elif self._reaches(event, target, size) and any(_may_be_one(target, each) for each in held):
                        return True
        return False

    def _reaches(self, event: Event, target: Object, size: int) -> bool:
        return (event.size or size) >= size and not (event.fate.freed and target.kind is not Kind.WORLD)

    def _writes_elsewhere(self, at: int) -> bool:
        outcome, site = self._model.calls.outcomes.get(at), self._inspection.summary.sites.get(at)
        if outcome is None or site is None or site.allocator:
            return False
        if site.library and bare(site.target or "@") not in libcalls.CALLING_BACK:
            return False
        return outcome.deferred or bool(outcome.memory & self._inspection.flow.calls[at].memory & WRITE << OTHER)


def _written(event: Event, target: Object) -> spans.Span:
    return spans.moved((0, 0, False, event.size), event.offset(target)) if event.size else spans.ALL
