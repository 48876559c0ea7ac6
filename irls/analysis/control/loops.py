"""Proves that a loop ends by counting: a test that runs on every turn must fail in the end, or meet poison.

A branch on poison is undefined, so a counter that may not wrap bounds any loop that tests it.
"""

from typing import NamedTuple

from irls.analysis.control.constants import compare, literal
from irls.analysis.memory.places import Places
from irls.ir.instructions import Instruction
from irls.ir.values import Value

_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_SWAPPED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_MOST_STEPS = 8


class _Counter(NamedTuple):
    op: str
    step: int
    start: int | None
    may_wrap: bool


class _Loop:
    def __init__(self, places: Places, header: int, spans: dict[int, range]) -> None:
        self.places, self.body, self.header, self._spans = places, places.body, header, spans
        self.latches = self.body.cfg.loops.latches[header]

    def holds(self, block: int) -> bool:
        inner = self.body.cfg.loops.header[block]
        return inner >= 0 and self._spans[inner].start in self._spans[self.header]

    def instruction(self, value: Value) -> Instruction | None:
        """Its definition, where that is inside the loop."""
        found = self.places.defining(value)
        return found[1] if found and self.holds(self.body.block_of[found[0]]) else None

    def runs_each_turn(self, block: int) -> bool:
        cfg = self.body.cfg
        return cfg.loops.header[block] == self.header and all(cfg.dominators.dominates(block, b) for b in self.latches)

    def counter(self, value: Value) -> _Counter | None:
        """For a phi of the header, or a load from a private slot, that changes by the same step on every turn."""
        found = self.places.defining(value)
        if found and found[1].op == "load" and self.holds(self.body.block_of[found[0]]):
            return self._slot_counter(found[0])
        if found is None or found[1].op != "phi" or self.body.block_of[found[0]] != self.header:
            return None
        args = found[1].args
        inside = [self.holds(self.body.labels[str(label)]) for label in args[1::2]]
        again, first = ({v for v, own in zip(args[::2], inside, strict=True) if own == side} for side in (True, False))
        update = self.instruction(again.pop()) if len(again) == 1 else None
        return update and self._stepped(update, value, first.pop() if len(first) == 1 else "undef")

    def _slot_counter(self, load: int) -> _Counter | None:
        slot, block_of = self.places.slots.get(load), self.body.block_of
        stores = [store for store in slot.stores if self.holds(block_of[store])] if slot else []
        if not slot or len(stores) != 1 or not self.runs_each_turn(block_of[stores[0]]):
            return None
        if any(self.holds(block_of[reset]) for reset in slot.resets):
            return None
        update = self.instruction(self.body.instructions[stores[0]].args[0])
        old = self.places.defining(update.args[0]) if update else None
        if update is None or old is None or self.places.slots.get(old[0]) is not slot:
            return None
        return self._stepped(update, update.args[0], "undef") if block_of[old[0]] == block_of[stores[0]] else None

    def _stepped(self, update: Instruction, old: Value, start: Value) -> _Counter | None:
        if old not in update.args[: 2 if update.op == "add" else 1]:
            return None
        if update.op == "getelementptr":
            place, base = self.places.place(update.name or ""), self.places.place(old)
            step = place.offset - base.offset
            bounded = bool(update.form.flags) and place.root == base.root and not place.stride
            return _Counter(update.op, step, None, False) if bounded and 0 < abs(step) < 2**15 else None
        if update.op not in ("add", "sub", "lshr"):
            return None
        type_ = update.form.types[0]
        by = literal(update.args[update.args[0] == old], type_)
        return _Counter(update.op, by, literal(start, type_), not update.form.flags & {"nsw", "nuw"}) if by else None

    def test_fails(self, predicate: str, tested: Value, bound: Value, test: Instruction) -> bool:
        """Whether `tested predicate bound` cannot hold for ever."""
        path: list[Instruction] = []
        while (counter := self.counter(tested)) is None:
            step = self.instruction(tested)
            if step is None or len(path) == _MOST_STEPS or step.op not in _KEEPS_POISON:
                return False
            path.append(step)
            tested = step.args[0]
        if not counter.may_wrap:
            return True
        bits, limit = test.form.types[0].size, literal(bound, test.form.types[0])
        if counter.op == "lshr":
            return all(s.op == "lshr" for s in path) and limit is not None and not compare(predicate, 0, limit, bits)
        shifts = [literal(step.args[1], test.form.types[0]) if step.op in ("add", "sub") else None for step in path]
        if None in shifts:
            return False
        period = counter.step & -counter.step
        if period == 1 and limit is None:
            # The counter takes every value in turn.
            return predicate[-2:] in ("lt", "gt") or (predicate in ("eq", "ne") and self.instruction(bound) is None)
        if limit is None or (period > 1 and (counter.start is None or any((s or 0) % period for s in shifts))):
            return False
        rest, top = (counter.start or 0) % period, 1 << bits
        taken = [rest, top - period + rest, top // 2 + rest, top // 2 - period + rest, limit - limit % period + rest]
        return not all(compare(predicate, number % top, limit, bits) for number in taken)

    def condition_fails(self, condition: Value, stays_on: bool) -> bool:
        pending, budget = [condition], _MOST_STEPS
        while pending and (budget := budget - 1):
            test = self.instruction(pending.pop())
            if test is None:
                continue
            if test.op == ("and" if stays_on else "or"):
                pending += test.args
            elif test.op == "select" and test.args[2 if stays_on else 1] == ("false" if stays_on else "true"):
                pending += [test.args[0], test.args[1 if stays_on else 2]]
            elif test.op == "icmp":
                sign, order = test.form.predicate[:-2], test.form.predicate[-2:]
                order, (left, right) = order if stays_on else _NEGATED[order], test.args
                swapped = sign + _SWAPPED.get(order, order)
                if self.test_fails(sign + order, left, right, test) or self.test_fails(swapped, right, left, test):
                    return True
        return False

    def is_counted(self) -> bool:
        cfg = self.body.cfg
        block = self.latches[0]
        for latch in self.latches[1:]:
            block = cfg.dominators.common(block, latch)
        for _ in range(64):
            last, stays = self.body.terminator(block), list(map(self.holds, cfg.successors[block]))
            if last and last.op == "br" and stays.count(False) == 1 and self.condition_fails(last.args[0], stays[0]):
                return True
            if block == self.header:
                break
            block = cfg.dominators.parent[block]
        return False


_KEEPS_POISON = frozenset({"add", "sub", "sext", "zext", "trunc", "lshr", "getelementptr"})


def counted_loops(places: Places) -> frozenset[int]:
    """The headers of the loops that end, given that the loops and calls inside them do."""
    cfg = places.body.cfg
    if not cfg.retreating_edges:
        return frozenset()
    outer = cfg.loops.outer
    # Numbers the loop tree so that nesting is a test of ranges. `outer` lists inner loops first.
    sizes = dict.fromkeys([*outer, -1], 1)
    for header, parent in outer.items():
        sizes[parent] += sizes[header]
    spans, free = {}, {-1: 0}
    for header, parent in reversed(outer.items()):
        spans[header] = range(free[parent], free[parent] + sizes[header])
        free[header], free[parent] = free[parent] + 1, spans[header].stop
    return frozenset(header for header in outer if _Loop(places, header, spans).is_counted())
