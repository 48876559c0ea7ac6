"""The five operations of the model, and their least fixpoint: Andersen's analysis, by fields, with a work list.

Each operation watches a set of places, and acts once on each place that comes into it. Nothing here knows an opcode.
"""

from collections import deque
from collections.abc import Callable
from typing import Any

from irls.analysis.memory import spans, statics
from irls.analysis.memory.events import ESCAPES, UNTOUCHED, Event, Inside
from irls.analysis.memory.objects import NO_SPANS, Kind, Object, Pointer, Targets
from irls.analysis.memory.spans import ANYWHERE, ZERO, Offset, Span, moved, overlap, shifted
from irls.analysis.memory.statics import Static
from irls.analysis.solve.facts import PROVENANCE
from irls.analysis.solve.rules import Rule

MOST_TARGETS = 64
"""One more object escapes instead of joining the set."""
MOST_CELLS = 64
"""Past this many cells, or distinct loads, an object's further ones are merged."""
MOST_DEPTH, MOST_LOADED = 4, 32
"""Past either, all that is loaded from one outside object is one object. Its fields stay apart."""
FEWEST_STEPS, STEPS_AN_EVENT = 100_000, 100
"""Past so much work, each object that would join a set escapes instead."""
MOST_COPIED = 8
"""The words of a longer copy are merged."""

Reader = Callable[[Object, Offset, Any], None]


class Graph:
    """`word` is the size of a pointer. With `null_is_address`, null is one more pointer into the world."""

    def __init__(self, word: int, null_is_address: bool, trusts_odr: bool) -> None:
        self.word, self.null_is_address, self.trusts_odr = word, null_is_address, trusts_odr
        self.objects: list[Object] = []
        self.events: list[Event] = []
        self.world = self.make(Kind.WORLD)
        self.world.escaped = True
        self.null = self.world if null_is_address else self.make(Kind.NULL)
        self.anything = self.pointer_to(self.world)
        self.nothing = self.anything if null_is_address else self.pointer_to(self.null)
        self.returned = Targets()
        self._globals: dict[str, Object] = {}
        self._merged: dict[Object, Object] = {}
        self._lost: set[Object] = set()
        self._loaded, self._most_targets = 0, MOST_TARGETS
        self._growing: list[Targets] = [self.returned]
        self._work: deque[tuple[Reader, Object, Offset, Any]] = deque()

    def __del__(self) -> None:
        """Objects, events and cells refer to each other. Whoever reads an object holds its model."""
        for each in self.objects:
            del each.events, each.cells, each.loads, each.children

    def make(self, kind: Kind, at: int = -1, name: str = "") -> Object:
        self.objects.append(made := Object(kind, at, name))
        return made

    def of_static(self, static: Static | None) -> Object:
        if static is None or static is statics.NULL:
            return self.null if static else self.world
        if (found := self._globals.get(static.name)) is None:
            found = self._globals[static.name] = self.make(Kind.GLOBAL, name=static.name)
            found.static, found.escaped = static, True
        return found

    def pointer_to(self, target: Object) -> Pointer:
        return Targets({target: ZERO}), ZERO

    def leaves_null(self, pointer: Pointer) -> bool:
        """Whether it may be null plus an offset that wraps: a pointer into no object, which can have any address."""
        offset = pointer[0].places.get(self.null)
        return not self.null_is_address and offset is not None and spans.of_null(shifted(offset, pointer[1])) != ZERO

    def variable(self) -> Targets:
        self._growing.append(made := Targets())
        return made

    # The work list

    def watch(self, pointer: Pointer, reader: Reader, detail: Any = None) -> None:
        targets, shift = pointer
        if targets.readers is not None:
            targets.readers.append((reader, shift, detail))
        for target, offset in targets.places.items():
            self._work.append((reader, target, offset if shift is ZERO else shifted(offset, shift), detail))

    def add(self, target: Object, offset: Offset, to: Targets) -> None:
        old = to.places.get(target)
        if target is self.world or target is self.null:
            offset = ZERO if target is self.world else spans.of_null(offset)
            if old and (old is offset or offset is ZERO):
                return
        elif old:
            if offset == old or (offset := spans.joined(old, offset)) == old:
                return
        elif len(to.places) >= self._most_targets:
            self._lose(target)
            self.add(self.world, ZERO, to)
            return
        to.places[target] = offset
        for reader, shift, detail in to.readers or ():
            self._work.append((reader, target, offset if shift is ZERO else shifted(offset, shift), detail))

    def _lose(self, target: Object) -> None:
        """Even one that has escaped needs this event: its own capture may be only for reading, or may come later."""
        if not target.static and target not in self._lost:
            self._lost.add(target)
            self.events.append(Event(max(target.at, 0), Rule.CUT_OFF, ESCAPES, *self.pointer_to(target)))
            self.escape_object(target)

    def solve(self) -> None:
        work = self._work
        while work:
            for _ in range(FEWEST_STEPS + STEPS_AN_EVENT * len(self.events)):
                reader, target, offset, detail = work.popleft()
                reader(target, offset, detail)
                if not work:
                    return
            self._most_targets = 0

    # Flow

    def flow(self, source: Pointer, to: Targets) -> None:
        self.watch(source, self.add, to)

    def union(self, pointers: list[Pointer]) -> Pointer:
        if pointers and pointers.count(pointers[0]) == len(pointers):
            return pointers[0]
        merged = self.variable()
        for pointer in pointers:
            self.flow(pointer, merged)
        return merged, ZERO

    # Loads

    def load(self, address: Pointer, span: Span, at: int, site: object) -> Pointer:
        """A load that comes back to an object that the same `site` gave, as a walk down a list does, stays there."""
        targets, shift = address
        if targets.readers is None:
            [(target, offset)] = targets.places.items()
            return self._contents(target, moved(span, shifted(offset, shift)), at, site), ZERO
        result = self.variable()
        self.watch(address, self._load, (span, at, site, result))
        return result, ZERO

    def _load(self, target: Object, offset: Offset, detail: tuple[Span, int, object, Targets]) -> None:
        span, at, site, result = detail
        if target.kind is not Kind.NULL:
            self.flow((self._contents(target, moved(span, offset), at, site), ZERO), result)

    def _contents(self, holder: Object, span: Span, at: int, site: object) -> Targets:
        static = holder.static
        table = static.table if static and (static.exact or self.trusts_odr) else ()
        if (holder.escaped and not table) or holder.kind is Kind.NULL:
            return self.anything[0]
        if len(holder.loads) >= MOST_CELLS and span not in holder.loads:
            span = (*ANYWHERE, 1)
        if (found := holder.loads.get(span)) is not None:
            return found
        found = holder.loads[span] = self.variable()
        for entry, pointee, distance in table:
            if overlap(entry, span):
                whole = entry[3] == span[3] and not (entry[0] - span[0]) % (span[1] or 2**64)
                self.add(self.of_static(pointee if whole else None), (distance, 0, False), found)
        for stored, cell in holder.cells.items():
            if overlap(stored, span):
                self.flow((cell, ZERO), found)
        if spans.meets(span, holder.plain) or spans.meets(span, holder.numbered):
            self.add(self.world, ZERO, found)
        if spans.meets(span, holder.zeroed):
            self.add(self.null, ZERO, found)
        if holder.shared or holder.is_outside:
            self._add_child(holder, span, at, site)
        return found

    def _add_child(self, holder: Object, span: Span, at: int, site: object) -> None:
        child = holder
        while child.parent and (child.site != site or site is None) and child.depth <= MOST_DEPTH:
            child = child.parent
        if child.parent is None:
            root, depth = child, holder.depth + 1 if self._loaded < MOST_LOADED else MOST_DEPTH + 1
            if depth > MOST_DEPTH and root in self._merged:
                child = self._merged[root]
            else:
                child = self.make(Kind.LOADED, at)
                child.parent, child.site, child.depth = holder, site, depth
                self._loaded += 1
                if depth > MOST_DEPTH:
                    self._merged[root] = child
        holder.children[span] = child
        self.add(child, ZERO, holder.loads[span])

    # Stores

    def store(
        self, value: Pointer, address: Pointer, span: Span, at: int, slot: int | None, inside: Inside | None = None
    ) -> None:
        """The cell and the event get one span, since the order of a sum decides when it is too far to be exact."""
        holder = address[0], shifted(address[1], span[:3])
        if value is not self.anything and value is not self.nothing:
            self.events.append(Event(at, Rule.HELD, UNTOUCHED, *value, slot, span[3], None, holder, inside))
        self.watch((address[0], ZERO), self._store, ((*holder[1], span[3]), value))

    def _store(self, holder: Object, offset: Offset, detail: tuple[Span, Pointer]) -> None:
        span, value = detail
        if holder.escaped:
            self.escape(value)
        elif holder.kind is not Kind.NULL:
            self.flow(value, self._cell(holder, moved(span, offset)))

    def _cell(self, holder: Object, span: Span) -> Targets:
        if len(holder.cells) >= MOST_CELLS and span not in holder.cells:
            span = spans.ALL
        if (cell := holder.cells.get(span)) is None:
            cell = holder.cells[span] = self.variable()
            for loaded, contents in holder.loads.items():
                if overlap(loaded, span):
                    self.flow((cell, ZERO), contents)
            if spans.meets(span, holder.plain):
                self._expose(cell)
            if holder.shared or holder.is_outside:
                self.share((cell, ZERO))
        return cell

    def share(self, pointer: Pointer) -> None:
        self.watch(pointer, self._share)

    def _share(self, target: Object, *_: object) -> None:
        if target.shared or target.escaped:
            return
        target.shared = True
        if target.is_new:
            for span in target.loads:
                self._add_child(target, span, target.at, None)
            for cell in target.cells.values():
                self.share((cell, ZERO))

    # Plain data

    def _mark_plain(self, holder: Object, offset: Offset, plain: frozenset[Span]) -> None:
        if holder.escaped or spans.ALL in holder.plain:
            return
        holder.plain, new = _with(holder.plain, plain, offset)
        for span in new if holder.cells or holder.loads else ():
            for stored, cell in holder.cells.items():
                if not cell.exposed and overlap(stored, span):
                    self._expose(cell)
            self._fill(holder, span, self.world)

    def fill(self, address: Pointer, words: frozenset[Span], filling: Object) -> None:
        """A store of null, or of a number, which may point into the world. It needs no cell."""
        if address is not self.anything:
            self.watch(address, self._mark_filled, (words, filling))

    def _mark_filled(self, holder: Object, offset: Offset, detail: tuple[frozenset[Span], Object]) -> None:
        words, filling = detail
        if holder.escaped:
            return
        if filling.kind is Kind.NULL:
            holder.zeroed, new = _with(holder.zeroed, words, offset)
        else:
            holder.numbered, new = _with(holder.numbered, words, offset)
        for span in new if holder.loads else ():
            self._fill(holder, span, filling)

    def _fill(self, holder: Object, span: Span, filling: Object) -> None:
        for loaded, contents in holder.loads.items():
            if overlap(loaded, span):
                self.add(filling, ZERO, contents)

    def _expose(self, cell: Targets) -> None:
        cell.exposed = True
        self.escape((cell, ZERO))

    def copy(self, source: Pointer, to: Pointer, size: int | None, at: int, slot: int | None) -> None:
        """Word by word, so that fields stay apart. `slot` holds the source, or the bytes that were loaded from it."""
        word = self.word
        words: list[Span] = [(0, word, False, word)]
        if size is not None and size <= MOST_COPIED * word:
            words = [(start, 0, False, word) for start in range(0, size - word + 1, word)]
            if size % word:
                rest = frozenset({(size - size % word, 0, False, size % word)})
                self.use(Event(at, Rule.COPIED, UNTOUCHED, *source, slot, plain=rest))
                self.use(Event(at, Rule.COPIED, UNTOUCHED, *to, plain=rest))
        if to is self.anything:
            self.use(Event(at, Rule.COPIED, UNTOUCHED, *source, slot, plain=frozenset(words)))
            return
        for span in words:
            self.store(self.load(source, span, at, (at, span)), to, span, at, None)

    # Escapes

    def use(self, event: Event) -> None:
        """Records an event that the transfer states outright, and does what follows from it."""
        self.record(event, bool(event.fate.captures & PROVENANCE))

    def record(self, event: Event, escapes: bool) -> None:
        """A replaceable `delete` may capture what it frees, but that lets nothing out."""
        self.events.append(event)
        if event.targets is self.anything[0]:
            return
        if escapes:
            self.escape((event.targets, ZERO))
        elif event.plain:
            self.watch((event.targets, event.shift), self._mark_plain, event.plain)

    def relate(self, events: list[Event]) -> None:
        """The sides of one comparison or difference. A difference within one object says nothing of where that is, but
        one between two objects turns either address into the other."""
        together = self.union([(event.targets, spans.of_null(event.shift)) for event in events])
        self.events += [event._replace(other=together) for event in events]
        if events[0].rule is Rule.DIFFERENCE:
            self.watch(together, self._subtract, together[0])

    def _subtract(self, target: Object, _: Offset, together: Targets) -> None:
        if len(together.places) > 1 and not all(each.is_outside for each in together.places):
            for each in together.places:
                if not each.escaped:
                    self.escape_object(each)

    def escape(self, pointer: Pointer) -> None:
        """The caller records the event."""
        if pointer is not self.anything:
            self.watch(pointer, self._escape)

    def escape_object(self, target: Object) -> None:
        self._work.append((self._escape, target, ZERO, None))

    def _escape(self, target: Object, *_: object) -> None:
        if target.escaped or target.kind is Kind.NULL:
            return
        target.escaped = True
        for cell in target.cells.values():
            if not cell.exposed:
                self._expose(cell)
        for contents in target.loads.values():
            self.add(self.world, ZERO, contents)
        for child in target.children.values():
            self.escape_object(child)

    # The result

    def finish(self) -> None:
        """Solves, says of each store whether it lets the pointer out, and gives each object its events."""
        self.solve()
        for targets in self._growing:
            targets.readers = None
        self._growing.clear()
        handed, held = self._held_by(self.returned), Rule.HELD
        for number, event in enumerate(self.events):
            if event.rule is held and (rule := self._store_rule(event, handed)):
                event = self.events[number] = event._replace(rule=rule, fate=ESCAPES)
            for target in event.targets.places:
                target.events.append(event)

    def _held_by(self, targets: Targets) -> set[Object]:
        """These objects, and all that their cells lead to."""
        found, pending = set(targets.places), list(targets.places)
        while pending:
            for cell in pending.pop().cells.values():
                pending += (fresh := [target for target in cell.places if target not in found])
                found.update(fresh)
        return found

    def _store_rule(self, event: Event, handed: set[Object]) -> Rule | None:
        assert event.other
        (holders, shift), rule = event.other, None
        for holder, offset in holders.places.items():
            if exposes(holder, moved((*shift, event.size or 1), offset)):
                return Rule.PUBLISHED
            if holder.kind is not Kind.NULL and (holder.is_outside or holder.shared or holder in handed):
                rule = Rule.HANDED
        return rule


def exposes(holder: Object, span: Span) -> bool:
    """Whether a pointer that is stored there escapes."""
    cell = holder.cells.get(span) or holder.cells.get(spans.ALL)
    return holder.escaped or (cell is not None and cell.exposed)


def _with(known: frozenset[Span] | set[Span], added: frozenset[Span], by: Offset) -> tuple[set[Span], frozenset[Span]]:
    """The set with the spans added, and those that were new to it."""
    new = (added if by is ZERO else spans.all_moved(added, by)) - known
    grown = set() if known is NO_SPANS else known
    assert isinstance(grown, set)
    grown |= new
    return grown, new
