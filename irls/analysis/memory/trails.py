"""How an instruction can find an object, starting at one of its own operands: the bytes that it loads on the way.

Trails are searched in the solved model, for explanations. Where the callee has a transfer they follow only its loads.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Object
from irls.analysis.memory.spans import ALL, Offset, Span, moved, overlap, shifted
from irls.analysis.memory.transfer import WORLD, Transfer
from irls.ir.instructions import accessed_type

MOST_VISITS, MOST_TRAILS = 2000, 32
NO_NODE = -1


class Leg(NamedTuple):
    """The bytes `span` of `holder` may point into `held`. Unless `stored`, they did so when the function began."""

    holder: Object
    span: Span
    held: Object
    stored: bool


class Trail(NamedTuple):
    """It has no links where the operand `slot` points into the object itself. `node` is the object in the transfer."""

    slot: int
    links: tuple[Leg, ...] = ()
    node: int = NO_NODE


_SEARCHED = WeakKeyDictionary[Memory, dict[tuple[int, int, Transfer | None], dict[Object, list[Trail]]]]()


def _contents(holder: Object, span: Span) -> Iterator[tuple[Leg, Offset]]:
    for stored, cell in holder.cells.items():
        if overlap(stored, span):
            for held, offset in cell.places.items():
                yield Leg(holder, stored, held, True), offset
    for loaded, child in holder.children.items():
        if overlap(loaded, span):
            yield Leg(holder, loaded, child, False), (0, 0, False)


def _places(model: Memory, at: int, slot: int) -> Iterator[tuple[Object, Offset]]:
    targets, shift = model.pointer(model.body.instructions[at].args[slot])
    return ((each, shifted(offset, shift)) for each, offset in targets.places.items())


def of_load(model: Memory, at: int, target: Object) -> list[Trail]:
    size = model.summary.shapes[accessed_type(model.body.instructions[at].form)].size or 1
    return [
        Trail(0, (link,))
        for holder, offset in _places(model, at, 0)
        for link, _ in _contents(holder, moved((0, 0, False, size), offset))
        if link.held is target
    ]


def of_call(
    model: Memory, at: int, target: Object, slots: Iterable[int], transfer: Transfer | None = None
) -> list[Trail]:
    """The shortest first. Without a transfer, the callee is taken to load anything."""
    searched, found = _SEARCHED.setdefault(model, {}), list[Trail]()
    for slot in slots:
        if (at, slot, transfer) not in searched:
            searched[at, slot, transfer] = _search(model, at, slot, transfer)
        found += searched[at, slot, transfer].get(target, ())
    return sorted(found, key=lambda trail: len(trail.links))[:MOST_TRAILS]


def _search(model: Memory, at: int, slot: int, transfer: Transfer | None) -> dict[Object, list[Trail]]:
    """Breadth first. Two trails to one object differ in their last link, or in their node."""
    root = Trail(slot, (), NO_NODE if transfer is None else (transfer.parameters[slot : slot + 1] or (WORLD,))[0])
    pending = deque([(each, offset, root) for each, offset in _places(model, at, slot)])
    found, seen = {each: [root] for each, _, _ in pending}, set[tuple[Leg, int]]()
    visited = {(each, offset, root.node) for each, offset, _ in pending}
    while pending and len(visited) < MOST_VISITS:
        holder, offset, trail = pending.popleft()
        for span, node in transfer.nodes[trail.node].loads if transfer else ((ALL, NO_NODE),):
            for link, inner in _contents(holder, moved(span, offset)):
                if (link, node) in seen:
                    continue
                seen.add((link, node))
                found.setdefault(link.held, []).append(longer := Trail(slot, (*trail.links, link), node))
                if (link.held, inner, node) not in visited:
                    visited.add((link.held, inner, node))
                    pending.append((link.held, inner, longer))
    return found
