"""Whether one object is surely freed: follows it along every path, with the names and cells that must hold it.

This is the model's only use of order, and its strong update. A cell holds the object until something may write there.
Paths on which the pointer is null are not followed, since there is nothing to free on them.
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from irls.analysis.memory import spans
from irls.analysis.memory.events import Event
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.places import NULLS
from irls.analysis.memory.transfer import Release
from irls.analysis.solve import facts
from irls.analysis.solve.facts import HANGS, SYNCS, UNWINDS, WRITE
from irls.analysis.solve.rules import Rule
from irls.ir.instructions import ADDRESS_SLOT, Instruction
from irls.ir.values import Value
from irls.lazy import cached_property

MOST_STATES = 4
"""Further ways to reach a block are merged, which keeps only what holds the object on all of them."""
STEPS_AN_INSTRUCTION, FEWEST_STEPS = 40, 20_000
"""The budget of one function, for all its objects."""


class Cell(NamedTuple):
    root: Value
    offset: int


Holders = frozenset[Value | Cell]


class Until(Enum):
    """By when the object must be freed."""

    EXIT = auto()
    """The function returns or unwinds."""
    ANY_END = auto()
    """Also: control may stop or jump away, or the allocation runs again."""
    LOST = auto()
    """The function unwinds, or returns anything but the object."""
    NEXT_TURN = auto()
    """The allocation runs again."""


class Survival(NamedTuple):
    """The object may still exist at `at`, which is None where the search was cut off."""

    at: int | None


class Ownership:
    def __init__(self, memory: Memory) -> None:
        self.memory, self._flow, self._body, self._places = memory, memory.flow, memory.body, memory.summary.places
        self._budget = FEWEST_STEPS + STEPS_AN_INSTRUCTION * len(self._body.instructions)

    def of_allocation(self, index: int, until: Until, frees: Iterable[int] | None = None) -> Survival | None:
        """None if the call's result is surely freed in time. With `frees`, only those calls count."""
        body, holders = self._body, frozenset({self._body.names[index] or ""})
        counts = (lambda _: True) if frees is None else frozenset(frees).__contains__
        if body.instructions[index].op != "invoke":
            return self._follow([(index + 1, holders)], until, index, counts)
        block = body.block_of[index]
        return self._follow([self._enter(block, body.cfg.successors[block][0], holders)], until, index, counts)

    def strays(self, made: Object) -> bool:
        """What `Object.strays` is for a caller. One that nothing else points to is out of reach once it is lost."""
        body, memory = self._body, self.memory
        if made.strays or body.cfg.cycle[body.block_of[made.at]] >= 0 or memory.summary.returns_twice is not None:
            return True
        resized = any(event.rule is Rule.RESIZE or event.fate.is_remade for event in made.events)
        if not (made.escaped or made.shared or resized) or made not in memory.graph.returned.places:
            return False
        if not memory.is_result(made) or (made.escaped and self._holds_another(made)):
            return True
        return self.of_allocation(made.at, Until.LOST) is not None

    def _holds_another(self, made: Object) -> bool:
        """An object that has escaped has no cells to show that."""
        others = (each for each in self.memory.graph.objects if each.kind is Kind.HEAP and each is not made)
        stores = (event for each in others for event in each.events if event.rule is Rule.PUBLISHED)
        return any(event.other and made in event.other[0].places for event in stores)

    def releases(self) -> tuple[Release, ...]:
        """What the function surely frees of its parameters, and of the pointers directly behind them."""
        found = []
        for position, parameter in enumerate(self.memory.parameters):
            if parameter is None or "byval" in self._body.parameters[position].attributes:
                continue
            candidates: list[tuple[Object, Value | Cell, int | None]] = [(parameter, parameter.name, None)]
            candidates += [
                (child, Cell(parameter.name, span[0]), span[0])
                for span, child in parameter.children.items()
                if not span[1]
            ]
            for target, holder, offset in candidates:
                freed = any(event.fate.freed for event in target.events)
                if freed and not self._follow([(0, frozenset({holder}))], Until.EXIT, -1, lambda _: True):
                    found.append(Release(position, offset))
        return tuple(found)

    def _follow(
        self, pending: list[tuple[int, Holders]], until: Until, origin: int, counts: Callable[[int], bool]
    ) -> Survival | None:
        body, flow, seen = self._body, self._flow, dict[int, list[Holders]]()
        if self.memory.summary.returns_twice is not None:
            return Survival(self.memory.summary.returns_twice)
        while pending:
            if self._budget < 0:
                return Survival(None)
            first, holders = pending.pop()
            block = body.block_of[first]
            for index in range(first, body.blocks[block].stop):
                self._budget -= 1
                if not flow.live[index]:
                    break
                instruction = body.instructions[index]
                if instruction.form.call and counts(index) and self._frees(index, holders):
                    break
                if until is Until.LOST and instruction.returned and self._holds(instruction.returned, holders):
                    break
                if (index == origin and until is not Until.EXIT) or self._may_end(index, until):
                    return Survival(index)
                holders = self._after(index, instruction, holders)
            else:
                for target in self._taken(block, holders, until):
                    if until is Until.ANY_END and (block, target) in self._endless:
                        return Survival(body.blocks[block].stop - 1)
                    start, entering = self._enter(block, target, holders)
                    known = seen.setdefault(target, [])
                    if not any(earlier <= entering for earlier in known):
                        if len(known) >= MOST_STATES:
                            entering = entering.intersection(*known)
                            known[:] = [entering] * (MOST_STATES - 1)
                        known.append(entering)
                        pending.append((start, entering))
        return None

    @cached_property
    def _endless(self) -> frozenset[tuple[int, int]]:
        return frozenset(self._flow.endless_edges)

    def _may_end(self, index: int, until: Until) -> bool:
        flow, instruction = self._flow, self._body.instructions[index]
        if until is Until.NEXT_TURN:
            return False
        if instruction.op in ("ret", "resume", "cleanupret", "catchswitch"):
            return instruction.unwind_target is None or until is Until.ANY_END
        if (call := flow.calls.get(index)) is None:
            return until is Until.ANY_END and not flow.passes_control(index)
        lands = instruction.op == "invoke" and flow.sees_every_exception(index)
        if until is Until.ANY_END:
            # Deoptimisation ends the frame, and a continuation does the rest.
            deoptimises = "reading-bundle" in self.memory.summary.sites[index].meaning.facts
            return deoptimises or bool(call.effects & (UNWINDS * (not lands) | HANGS))
        return bool(call.effects & self.memory.summary.written.effects & UNWINDS) and not lands

    # What holds the object

    def _holds(self, value: Value, holders: Holders) -> bool:
        place = self._places.place(value)
        return place.is_root and place.root in holders

    def _cell(self, address: Value, further: int = 0) -> Cell | None:
        place = self._places.place(address)
        return Cell(place.root, place.offset + further) if place.is_anchored and not place.stride else None

    def _frees(self, index: int, holders: Holders) -> bool:
        site, args = self.memory.summary.sites[index], self._body.instructions[index].args
        if site.allocator:
            return site.allocator.kind == "free" and site.frees is not None and self._holds(args[site.frees], holders)
        outcome = self.memory.calls.outcomes[index]

        def applies(release: Release) -> bool:
            if release.offset is None:
                return self._holds(args[release.parameter], holders)
            return self._cell(args[release.parameter], release.offset) in holders

        transfers = [callee.transfer for callee in outcome.targets.values() if callee.transfer]
        return outcome.is_followed and all(any(map(applies, each.releases)) for each in transfers)

    def _after(self, index: int, instruction: Instruction, holders: Holders) -> Holders:
        (op, _, form, args, _), name = instruction, self._body.names[index]
        plain = not form.flags and not form.orderings
        if op == "phi":
            return holders
        if op == "load" and name and plain and form.type and form.type.kind == "ptr" and self._cell(args[0]) in holders:
            return _without(holders, name) | {name}
        stored = op == "store" and plain and form.types[0].kind == "ptr" and self._holds(args[0], holders)
        if form.call or (op in ADDRESS_SLOT and (op != "load" or not plain)) or op in ("fence", "va_arg", "catchpad"):
            cells = [each for each in holders if type(each) is Cell]
            holders = holders.difference([cell for cell in cells if self._may_write(index, cell)])
        if stored and (cell := self._cell(args[1])):
            return holders | {cell}
        return _without(holders, name) if name else holders

    @cached_property
    def _writes(self) -> dict[int, list[Event]]:
        found: dict[int, list[Event]] = {}
        for event in self.memory.graph.events:
            if event.fate.access & WRITE or event.fate.freed:
                found.setdefault(event.at, []).append(event)
        return found

    def _may_write(self, index: int, cell: Cell) -> bool:
        memory, (op, _, form, args, _) = self.memory, self._body.instructions[index]
        word = memory.graph.word
        if op == "store" and not form.orderings and (own := self._cell(args[1])) and own.root == cell.root:
            size = memory.summary.shapes[form.types[0]].size
            return size is None or (own.offset < cell.offset + word and cell.offset < own.offset + size)
        if index in self._places.slots:
            return self._places.place(args[1]).root == cell.root
        pointed, shift = memory.pointer(cell.root)
        targets = pointed.places
        private = all(each.is_private for each in targets)
        if outcome := memory.calls.outcomes.get(index):
            call, site = self._flow.calls[index], memory.summary.sites[index]
            unseen = outcome.deferred or outcome.memory & call.memory & WRITE << facts.OTHER
            heard = outcome.effects & SYNCS and not site.allocator
            # `new` may run the program's handler.
            elsewhere = bool(unseen or heard) and not (site.is_known_allocator and site.frees is not None)
        else:
            elsewhere = op != "store" or bool(form.orderings)
        if elsewhere and not private:
            return True
        for event in self._writes.get(index, ()):
            for target in event.targets.places:
                if target in targets:
                    written = spans.moved((0, 0, False, event.size) if event.size else spans.ALL, event.offset(target))
                    held = spans.moved((cell.offset, 0, False, word), spans.shifted(targets[target], shift))
                    if target.kind is not Kind.FRAME or spans.overlap(written, held):
                        return True
                elif not private and not target.is_private:
                    return True
        return False

    # Edges

    def _taken(self, block: int, holders: Holders, until: Until) -> list[int]:
        """The object is neither null nor on the stack, where a short string keeps its characters."""
        targets, last = self._flow.successors[block], self._body.terminator(block)
        found = self._places.defining(last.args[0]) if last and last.op == "br" and len(targets) == 2 else None
        if found is None or found[1].op != "icmp" or found[1].form.predicate not in ("eq", "ne"):
            return targets
        for held, other in (found[1].args, found[1].args[::-1]):
            is_null = other in NULLS and not self.memory.graph.null_is_address
            if self._holds(held, holders) and (is_null or self._is_in_a_slot(other, until)):
                return [targets[found[1].form.predicate == "eq"]]
        return targets

    def _is_in_a_slot(self, address: Value, until: Until) -> bool:
        """An object that moves to the stack may start at another slot's end, or take the bytes of a dead one."""
        summary, (root, offset, stride, _) = self.memory.summary, self._places.place(address)
        if not self._places.is_alloca(root) or stride or not 0 <= offset < summary.sizes[root]:
            return False
        lasts = root not in summary.markers and summary.is_permanent(self._body.defs[str(root)])
        return lasts or until in (Until.EXIT, Until.LOST)

    def _enter(self, source: int, target: int, holders: Holders) -> tuple[int, Holders]:
        body, first, label = self._body, self._body.blocks[target].first, self._body.blocks[source].name
        gained, entering = [], holders
        while (phi := body.instructions[first]).op == "phi":
            name = body.names[first] or ""
            entering = _without(entering, name)
            if phi.form.result and phi.form.result.kind == "ptr" and self._holds(phi.incoming(label) or "", holders):
                gained.append(name)
            first += 1
        return first, entering.union(gained)


def _without(holders: Holders, name: str) -> Holders:
    """For a name that gets a new value."""
    stale = [each for each in holders if each == name or (type(each) is Cell and each.root == name)]
    return holders.difference(stale) if stale else holders
