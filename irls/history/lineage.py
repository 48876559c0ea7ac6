"""The life of each instruction of one function, and what each step did to them.

The prints are played in order onto one list of statements. A loop replaces just its own blocks there, and what is
missing from them is only in doubt until the whole function is seen again: it may have been moved out of view.
"""

from bisect import bisect_left
from itertools import count
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from irls.history.forms import unnumbered
from irls.history.matching import Item, Operand, match
from irls.history.prints import Print
from irls.history.statements import Statement, statements_of
from irls.history.timeline import Sighting, Step, Track


class Turn(NamedTuple):
    kind: Literal["present", "added", "changed", "moved", "removed"]
    """`present` is for what the first print of the function holds already."""
    sighting: Sighting
    statement: Statement
    """As it is afterwards, or as it last was."""
    was_in_view: bool = True
    """Whether the print just before showed its place, so that no suspect can have done this."""


class Delta(NamedTuple):
    """The two sides of a step. Statements that have one identity are one."""

    before: list[Item]
    after: list[Item]


def is_unchanged(old: Item, new: Item) -> bool:
    pairs = zip(old.operands, new.operands, strict=False)
    is_known = all(one == other or None in (one, other) or type(one) is not type(other) for one, other in pairs)
    return old.statement.shape == new.statement.shape and is_known


class Lineage:
    def __init__(self, track: Track) -> None:
        self.events: dict[int, list[Turn]] = {}
        self.deltas: dict[Step, Delta] = {}
        self._shown: dict[Print, list[Item]] = {}
        """A print that repeats the one before shares its list, in which the offsets are the earlier one's."""
        self._identities = count(1)
        self._state: list[Item] = []
        self._in_view: set[int] = set()
        self._doubted: dict[int, Turn] = {}
        last: Print | None = None
        for sighting in track.sightings:
            shown = sighting.shown
            if shown and last and not sighting.step and (shown.text, shown.attributes) == (last.text, last.attributes):
                self._shown[shown] = self._shown[last]
            else:
                self._play(sighting)
            last = shown
        for identity, event in self._doubted.items():
            self.events[identity].append(event)

    def at(self, shown: Print, offset: int) -> int | None:
        """The identity of the instruction that is on the line that starts at `offset`."""
        lines = [start for start, _ in shown.lines()]
        pairs = zip(statements_of(shown), self._shown.get(shown, ()), strict=False)
        for statement, item in pairs:
            first = bisect_left(lines, statement.start)
            if statement.is_instruction and offset in lines[first : first + 1 + statement.text.count("\n")]:
                return item.identity
        return None

    def _items(self, shown: Print) -> list[Item]:
        statements = statements_of(shown)
        identities = [next(self._identities) for _ in statements]
        names = {each.name: identity for each, identity in zip(statements, identities, strict=True) if each.name}
        if shown.kind == "loop":
            lasting = (
                each
                for each in self._state
                if each.statement.op == "parameter" or not each.statement.name[1:].isdigit()
            )
            names = {
                each.statement.name: each.identity for each in lasting if each.identity not in self._doubted
            } | names

        def resolve(name: str) -> Operand:
            return names.get(name) or (None if shown.kind == "loop" and name[1].isdigit() else name)

        items, block = [], 0
        for statement, identity in zip(statements, identities, strict=True):
            block = identity if statement.op == "label" else block
            items.append(Item(identity, statement, tuple(map(resolve, statement.uses)), block))
        return items

    def _partners(self, items: list[Item]) -> dict[int, int]:
        """Code that is as it was needs no search."""
        old, new = ([each for each in side if each.block] for side in (self._state, items))
        if len(old) == len(new) and all(
            unnumbered(a.statement.text) == unnumbered(b.statement.text) for a, b in zip(old, new, strict=True)
        ):
            head = match([each for each in self._state if not each.block], [each for each in items if not each.block])
            return head | {b.identity: a.identity for a, b in zip(old, new, strict=True)}
        return match(self._state, items)

    def _play(self, sighting: Sighting) -> None:
        shown, step = sighting.shown, sighting.step
        items = self._items(shown) if shown else []
        same = self._partners(items) if items else {}
        for item in items:
            item.identity, item.block = same.get(item.identity, item.identity), same.get(item.block, item.block)
            item.operands = tuple([same.get(each, each) if isinstance(each, int) else each for each in item.operands])
        old, present = {item.identity: item for item in self._state}, {item.identity for item in items}
        is_part = shown is not None and shown.kind == "loop"
        covered = [item for item in self._state if not is_part or item.block in present or item.identity in present]
        if step:
            before = [item for item in covered if item.identity not in self._doubted or item.identity in present]
            if is_part:
                order = {item.block: at for at, item in enumerate(items)}
                before.sort(key=lambda item: order.get(item.block, len(items)))
            self.deltas[step] = Delta(before, items)
        for item in items:
            self._note(sighting, old.get(item.identity), item, present)
        for item in covered:
            if item.identity not in present and item.statement.is_instruction:
                event = Turn("removed", sighting, item.statement, item.identity in self._in_view)
                if is_part:
                    self._doubted.setdefault(item.identity, event)
                else:
                    self.events[item.identity].append(self._doubted.pop(item.identity, event))
        self._state, self._in_view = _spliced(self._state, items) if is_part else items, present
        if shown:
            self._shown[shown] = items

    def _note(self, sighting: Sighting, old: Item | None, item: Item, present: set[int]) -> None:
        doubt = self._doubted.pop(item.identity, None)
        if old is None:
            kind: Literal["present", "added"] = "added" if self._state and sighting.step else "present"
            if sighting.step and sighting.step.kind == "created":
                kind = "added"
            self.events[item.identity] = [Turn(kind, sighting, item.statement, item.block in self._in_view)]
            return
        if old.statement.shape == item.statement.shape:
            item.operands = tuple([new or known for new, known in zip(item.operands, old.operands, strict=False)])
        was_in_view, events = item.identity in self._in_view, self.events[item.identity]
        if doubt:
            events.append(doubt._replace(kind="moved", statement=item.statement))
        elif sighting.step and old.block != item.block and old.block in present:
            events.append(Turn("moved", sighting, item.statement, was_in_view))
        if sighting.step and not is_unchanged(old, item):
            events.append(Turn("changed", sighting, item.statement, was_in_view))


def _spliced(state: list[Item], items: list[Item]) -> list[Item]:
    """The function with the blocks of a loop in their old places, and each new one after the one printed before it."""
    present = {item.identity for item in items}
    blocks: dict[int, list[Item]] = {}
    for item in state:
        blocks.setdefault(item.block, []).extend([item] * (item.identity not in present))
    order, previous = list(blocks), None
    for block in dict.fromkeys(item.block for item in items):
        if block not in blocks:
            order.insert(order.index(previous) + 1 if previous else len(order), block)
        previous = block
    printed: dict[int, list[Item]] = {}
    for item in items:
        printed.setdefault(item.block, []).append(item)
    return [item for block in order for item in (*printed.get(block, ()), *blocks.get(block, ()))]


_lineages: WeakKeyDictionary[Track, Lineage] = WeakKeyDictionary()


def lineage_of(track: Track) -> Lineage:
    if track not in _lineages:
        _lineages[track] = Lineage(track)
    return _lineages[track]
