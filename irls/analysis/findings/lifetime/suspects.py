"""The instructions that may use a pointer once it is freed, by the names and cells that may still hold it.

This only spares `freed` its search where nothing can come of it, which is nearly everywhere. It may list too much.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.lifetime.frees import Free
from irls.analysis.findings.paths.writes import Writes
from irls.analysis.findings.uses import uses_of_live
from irls.analysis.memory.events import Event
from irls.ir.instructions import ADDRESS_SLOT
from irls.ir.values import Value, is_local

MOST_HOLDERS, MOST_NESTING = 24, 3
FEWEST_STEPS, STEPS_AN_INSTRUCTION = 50_000, 30
"""The budget of one function, for all its frees. Past it, no more is listed."""


class NamedCell(NamedTuple):
    """A cell as the text names it: from a root, or from what is loaded from another spot. None is any offset."""

    base: "Value | NamedCell"
    offset: int | None


Holder = Value | NamedCell
Way = tuple[Value, int]
"""An operand, and the offset from it at which a spot lies."""
_NO_WAY: Way = ("", 0)


class Suspects:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection, self._body, self._places = inspection, inspection.body, inspection.places
        self._writes, self._word = Writes(inspection), inspection.summary.word
        self._users: dict[Holder, list[int]] = {}
        """The instructions that have a root as an operand, or load from or store to a spot."""
        self._calls: dict[Holder, list[int]] = {}
        """The calls that are given the base of some spot."""
        self._edges = inspection.flow.successors
        """Those that can be taken once the free in hand has freed something."""
        self._hasty = False
        self._budget = FEWEST_STEPS + STEPS_AN_INSTRUCTION * len(self._body.instructions)
        self._index()

    def _affords(self, steps: int) -> bool:
        self._budget -= steps
        return self._budget >= 0

    def _users_of(self, holder: Holder) -> list[int]:
        users = self._users.get(holder, [])
        return users if self._affords(len(users)) else []

    def _index(self) -> None:
        body, place, users, live = self._body, self._places.place, self._users, self._inspection.flow.live
        for at in self._inspection.summary.accesses:
            op, _, form, args, _ = body.instructions[at]
            if live[at]:
                users.setdefault(place(address := args[ADDRESS_SLOT[op]]).root, []).append(at)
                if (form.type or form.types[0]).kind == "ptr" and op in ("load", "store"):
                    users.setdefault(self._spot(address), []).append(at)
                    if op == "store":
                        users.setdefault(place(args[0]).root, []).append(at)
        for at, site in self._inspection.summary.sites.items():
            _, _, form, args, _ = body.instructions[at]
            for slot in range(len(site.parameters)) if live[at] else ():
                if form.types[slot].kind == "ptr":
                    users.setdefault(root := place(args[slot]).root, []).append(at)
                    self._calls.setdefault(self._base(root), []).append(at)
        for at in filter(live.__getitem__, body.where("phi", "select")):
            _, _, form, args, _ = body.instructions[at]
            for value in args if form.result and form.result.kind == "ptr" else ():
                users.setdefault(place(value).root, []).append(at)

    def _base(self, root: Value, nesting: int = 0) -> Holder:
        found = self._places.defining(root)
        if found and found[1].op == "load" and nesting < MOST_NESTING:
            return self._spot(found[1].args[0], 0, nesting + 1)
        return root

    def _spot(self, address: Value, further: int = 0, nesting: int = 0) -> NamedCell:
        root, offset, stride, _ = self._places.place(address)
        return NamedCell(self._base(root, nesting), None if stride else offset + further)

    def _root(self, value: Value) -> Value:
        return self._places.place(value).root

    def _holders_at(self, free: Free, hasty: bool = False) -> dict[Holder, Way]:
        """What may hold the pointer as it is freed. With `hasty`, as if no cell ever changed."""
        self._hasty = hasty
        first = self._root(free.pointer) if free.cell is None else self._spot(free.pointer, free.cell)
        found, pending = {first: (free.pointer, free.cell or 0)}, [(first, free.at)]
        for holder, until in pending:
            for other, address, at in self._equal(holder, found[holder], until, free.at):
                if other not in found and len(found) < MOST_HOLDERS:
                    found[other] = address
                    pending.append((other, at))
        loaded_at = dict(pending)
        return {
            holder: cell
            for holder, cell in found.items()
            if (
                self._lasts(holder, cell, loaded_at[holder], free.at)
                if isinstance(holder, NamedCell)
                else self._is_available(holder, free.at)
            )
        }

    def _equal(self, holder: Holder, cell: Way, then: int, free: int) -> Iterator[tuple[Holder, Way, int]]:
        """What may equal a holder before the free, the way to it if it is a spot, and the instruction that says so."""
        body, precedes = self._body, self._inspection.flow.order.may_precede
        defined = None if isinstance(holder, NamedCell) else self._places.defining(holder)
        if defined and defined[1].op == "load":
            yield self._spot(defined[1].args[0]), (defined[1].args[0], 0), defined[0]
        elif defined and defined[1].op == "phi" and not self._inspection.survey.optimised:
            yield from ((self._root(entry.value), _NO_WAY, defined[0]) for entry in defined[1].entries)
        yield from self._copies(holder, free) if isinstance(holder, NamedCell) else ()
        for at in self._users_of(holder):
            op, _, _, args, _ = body.instructions[at]
            if op == "store" and precedes(at, free):
                if not isinstance(holder, NamedCell):
                    yield from [(self._spot(args[1]), (args[1], 0), at)] * (self._root(args[0]) == holder)
                elif precedes(at, then) and self._lasts(holder, cell, at, then):
                    yield self._root(args[0]), _NO_WAY, at
            elif op in ("phi", "select", "load") and body.instruction_dominates(at, free):
                first, second = sorted(
                    (at, then), key=lambda each: not body.instruction_dominates(each, then) or each == then
                )
                if op != "load" or (isinstance(holder, NamedCell) and self._lasts(holder, cell, first, second)):
                    yield self._root(body.names[at] or ""), _NO_WAY, at

    def _copies(self, spot: NamedCell, free: int) -> Iterator[tuple[Holder, Way, int]]:
        """The other side of each `memcpy` that covers it."""
        for at in self._calls.get(spot.base, ()) if spot.offset is not None else ():
            length, args = self._inspection.copied(at), self._body.instructions[at].args
            for mine, theirs in (
                (args[:2], args[1::-1]) if length and self._inspection.flow.order.may_precede(at, free) else ()
            ):
                base, start = self._spot(mine)
                if (
                    base == spot.base
                    and start is not None
                    and 0 <= (further := (spot.offset or 0) - start) < (length or 0)
                ):
                    yield self._spot(theirs, further), (theirs, further), at

    def _lasts(self, spot: NamedCell, cell: Way, since: int, until: int) -> bool:
        """Whether some path from one to the other leaves the spot alone."""
        return self._hasty or since == until or bool(self._along(spot, cell, since, [until]))

    def _has_later_user(self, holder: Holder, free: int) -> bool:
        users, precedes = self._users_of(holder), self._inspection.flow.order.may_precede
        if isinstance(holder, NamedCell):
            if holder.base in self._inspection.summary.statics:
                return True
            calls = (at for at in self._calls.get(holder.base, ()) if not self._inspection.summary.sites[at].library)
            users = [*(at for at in users if self._body.instructions[at].op == "load"), *calls]
        in_a_loop = self._body.cfg.cycle[self._body.block_of[free]] >= 0
        return any(precedes(free, at) and (at != free or in_a_loop) for at in users)

    def _follows(self, root: Value, at: int) -> bool:
        defined = self._places.defining(root)
        return defined is not None and self._inspection.flow.order.may_precede(at, defined[0])

    def _is_available(self, root: Value, at: int) -> bool:
        defined = self._places.defining(root)
        if defined is None:
            return is_local(root)
        return defined[1].op != "alloca" and self._body.instruction_dominates(defined[0], at)

    def _extracted_again(self, free: Free) -> Iterator[tuple[Value, int]]:
        """The other names of a member of an aggregate, each with the instruction after which it counts."""
        found, body = self._places.defining(self._root(free.pointer)), self._body
        if found and found[1].op == "extractvalue" and free.cell is None:
            for at, _ in body.users.get(str(found[1].args[0]), ()):
                if body.instructions[at].form.indices == found[1].form.indices and (name := body.names[at]):
                    yield name, at if self._follows(name, free.at) else free.at

    def _is_direct(self, event: Event) -> bool:
        """Whether its operand points to one object, or is a member of an aggregate, whose members the model mixes."""
        found = self._places.defining(self._root(self._body.instructions[event.at].args[event.slot or 0]))
        return len(event.targets.places) == 1 or (found is not None and found[1].op == "extractvalue")

    def of(self, free: Free) -> tuple[set[int], list[Way]]:
        """The instructions, and the cells that a callee among them may find the pointer in."""
        body, inspection = self._body, self._inspection
        self._edges = inspection.flow.successors
        # To tell whether a cell still holds the pointer is costly, and mostly nothing comes of it either way.
        is_used = any(self._has_later_user(holder, free.at) for holder in self._holders_at(free, hasty=True))
        pending = [(holder, cell, free.at) for holder, cell in self._holders_at(free).items()] if is_used else []
        allocator = inspection.summary.sites[free.at].allocator
        if allocator and allocator.kind == "realloc":
            self._edges = list(self._edges)
            inspection.cut_null_tests(body.names[free.at] or "", self._edges, null=True)
        found, cells, seen = set[int](), dict[Way, None](), set[tuple[Holder, int]]()
        if free.cell is None and (known := inspection.surely_into(free.pointer)):
            events = (each for each in known[0].events if each.slot is not None and self._is_direct(each))
            later = [
                each for each in events if each.at != free.at and inspection.flow.order.may_precede(free.at, each.at)
            ]
            roots = (self._root(body.instructions[each.at].args[each.slot or 0]) for each in later)
            pending += [
                (root, _NO_WAY, body.defs[str(root)] if self._follows(root, free.at) else free.at) for root in roots
            ]
        pending += [(name, _NO_WAY, since) for name, since in self._extracted_again(free)]
        for holder, cell, since in pending:
            if (holder, since) in seen or len(seen) > MOST_HOLDERS:
                continue
            seen.add((holder, since))
            if not isinstance(holder, NamedCell):
                for at in self._after_name(holder, since):
                    op, _, _, args, _ = body.instructions[at]
                    if op in ("phi", "select"):
                        pending.append((body.names[at] or "", _NO_WAY, at))
                    elif op == "store" and self._root(args[0]) == holder:
                        pending.append((self._spot(args[1]), (args[1], 0), at))
                    if self._uses(at, holder):
                        found.add(at)
                continue
            for at in self._after_spot(holder, cell, since):
                if body.instructions[at].op == "load":
                    pending.append((self._root(body.names[at] or ""), _NO_WAY, at))
                else:
                    found.add(at)
                    place = self._places.place(cell[0])
                    cells[cell if place.stride else (place.root, place.offset + cell[1])] = None
        return found, list(cells)

    def _after_name(self, root: Value, since: int) -> list[int]:
        """A phi takes it only at the end of a block that it comes from."""
        body, users = self._body, dict[int, list[int]]()
        for at in self._users_of(root):
            if body.instructions[at].op != "phi":
                users.setdefault(at, []).append(at)
            for value, label, _ in body.instructions[at].entries:
                if self._root(value) == root and body.block_of[at] in self._edges[body.labels[label]]:
                    users.setdefault(body.blocks[body.labels[label]].stop - 1, []).append(at)
        defined = body.defs.get(str(root))
        reached = self._reached(since, users, [] if defined is None else [defined], None)
        return [
            user
            for at in [*reached, *[since] * (since in users)]
            for user in users[at]
            if at != since or at in reached or user != at
        ]

    def _uses(self, at: int, root: Value) -> bool:
        if any(self._root(use.pointer) == root for use in uses_of_live(self._inspection, at)):
            return True
        return at in self._inspection.summary.sites and self._inspection.callee(at) is not None

    def _after_spot(self, spot: NamedCell, cell: Way, since: int) -> list[int]:
        inspection, instructions = self._inspection, self._body.instructions
        calls = inspection.summary.sites if spot.base in inspection.summary.statics else self._calls.get(spot.base, ())
        wanted = [at for at in self._users_of(spot) if instructions[at].op == "load"]
        wanted += [at for at in calls if inspection.flow.order.may_precede(since, at) and inspection.callee(at)]
        return self._along(spot, cell, since, wanted)

    def _along(self, spot: NamedCell, cell: Way, since: int, wanted: list[int]) -> list[int]:
        body, instructions, accesses = self._body, self._body.instructions, self._users_of(spot)
        if not (wanted := [at for at in wanted if self._inspection.flow.order.may_precede(since, at)]):
            return []
        ends: list[int] = []
        inner: Holder = spot
        while isinstance(inner, NamedCell):
            if inner.offset is not None:
                ends += [at for at in self._users_of(inner) if instructions[at].op == "store"]
            elif (header := body.cfg.loops.header[body.block_of[since]]) >= 0:
                # The next turn has another index.
                ends += [body.blocks[latch].stop - 1 for latch in body.cfg.loops.latches[header]]
            inner = inner.base
        ends += [body.defs[inner]] if isinstance(inner, str) and inner in body.defs else []

        def changes(at: int) -> bool:
            _, _, form, args, _ = instructions[at]
            is_beside = form.op == "store" and self._spot(args[1]).base == spot.base
            return not is_beside and self._writes.may_change(at, *cell, self._word)

        is_private = bool(accesses) and accesses[0] in self._places.slots
        return self._reached(since, wanted, ends, None if is_private else changes)

    def _reached(
        self, since: int, wanted: Iterable[int], ends: list[int], changes: Callable[[int], bool] | None
    ) -> list[int]:
        """Those that can run after `since`, with none of `ends` between, nor a write that `changes` the cell."""
        body, flow, by_block = self._body, self._inspection.flow, dict[int, list[int]]()
        for at in wanted:
            if flow.order.may_precede(since, at) and (at != since or body.cfg.cycle[body.block_of[at]] >= 0):
                by_block.setdefault(body.block_of[at], []).append(at)
        found: list[int] = []
        if not by_block:
            return found
        home, seen = body.block_of[since], set[int]()
        pending = [(home, since + 1)]
        for block, first in pending:
            if not self._affords(1 + len(ends)):
                break
            stop = body.blocks[block].stop
            last = min([at for at in ends if first <= at < stop], default=stop)
            if changes:
                last = next((at for at in self._writes.of_block(block) if first <= at < last and changes(at)), last)
            found += [at for at in by_block.get(block, ()) if first <= at <= last]
            if block != home or first <= since:
                by_block.pop(block, None)
            for target in self._edges[block] if last == stop and by_block else ():
                if target not in seen:
                    seen.add(target)
                    pending.append((target, body.blocks[target].first))
        return found
