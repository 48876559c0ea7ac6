"""The bounds of an integer at one place in a function, from how it is made and from the branches that lead there.

Bounds say nothing of a value that is poison. One that depends on `undef` may be any of several, and then at least one
of those is within them: `x < 9 ? x : 9` can be larger if each use of `x` differs. So they hold wherever the value is
known to be well defined, as an address or a `noundef` argument is, and `freeze` starts again from nothing.

A question looks at a fixed number of values, which bounds its recursion too. Past that, an integer may be any.
"""

from collections.abc import Callable

from irls.analysis.control import intervals
from irls.analysis.control.branches import Branches, Test
from irls.analysis.control.constants import literal
from irls.analysis.control.flow import Flow
from irls.analysis.control.intervals import Bounds, anything, hull
from irls.ir.instructions import Attributes, Instruction, split_range
from irls.ir.types import Type
from irls.ir.values import Value
from irls.lazy import cached_property

MOST_STEPS = 96
_WIDEST = 128


def stated(attributes: Attributes, type_: Type) -> Bounds | None:
    """What a `range` attribute allows, unless that wraps round."""
    ends = [literal(word.rstrip(","), type_) for word in split_range(attributes.get("range", ""))[1:]]
    if len(ends) != 2 or ends[0] is None or ends[1] is None:
        return None
    low, high = ends[0], (ends[1] - 1) % (1 << type_.size)
    return (low, high) if low <= high and ends[0] != ends[1] else None


class Ranges(Branches):
    def __init__(self, flow: Flow) -> None:
        super().__init__(flow.summary)
        self._flow = flow

    def of(self, value: Value, type_: Type, at: int) -> Bounds:
        """Inclusive and unsigned, just before instruction `at`. `type_` is an integer type."""
        return _Question(self, self._flow).bounds(value, type_, at)

    def tested(self, value: Value, type_: Type, at: int) -> Bounds | None:
        """What the branches on every path to `at` show by themselves, or None where none of them tests the value.

        This holds without reserve, since a branch on poison, or on what `undef` decides, is undefined.
        """
        tests = list(self.tests_before(value, at))
        return _Question(self, self._flow).narrowed(anything(type_.size), tests, type_, at) if tests else None


class _Question:
    def __init__(self, ranges: Ranges, flow: Flow) -> None:
        self._ranges, self._flow, self._body, self._places = ranges, flow, flow.body, flow.summary.places
        self._steps = MOST_STEPS
        self._open: set[object] = set()

    def _guarded(self, key: object, type_: Type, find: Callable[[], Bounds]) -> Bounds:
        """What is met again while it is being worked out, or past the budget, may be anything."""
        if key in self._open or not self._steps:
            return anything(type_.size)
        self._steps -= 1
        self._open.add(key)
        found = find()
        self._open.remove(key)
        return found

    def bounds(self, value: Value, type_: Type, at: int) -> Bounds:
        if type_.kind != "int" or type_.size > _WIDEST:
            return anything(type_.scalar.size)
        if (number := literal(value, type_)) is not None:
            return number, number
        value = self._ranges.source(value)
        if (number := self._flow.constants.of(value, type_)) is not None:
            return number, number
        made = self._guarded(value, type_, lambda: self._made(value, type_, at))
        tests = list(self._ranges.tests_before(value, at))
        return self.narrowed(made, tests, type_, at)

    def narrowed(self, bounds: Bounds, tests: list[Test], type_: Type, at: int | None = None) -> Bounds:
        """What a value was compared with is taken at `at`, or else at the branch."""
        comparisons = []
        for test in tests:
            if test.cases:
                numbers = [literal(case, type_) for case in test.cases]
                comparisons.append(("eq", hull(anything(type_.size) if n is None else (n, n) for n in numbers)))
            else:
                place = self._last(test.source) if at is None else at
                comparisons.append((test.predicate, self._other(test.other, type_, place)))
        return intervals.narrowed(bounds, comparisons, type_.size)

    def _other(self, value: Value, type_: Type, at: int) -> Bounds:
        if (number := literal(value, type_)) is not None:
            return number, number
        return self._guarded(("compared", value), type_, lambda: self.bounds(value, type_, at))

    def _last(self, block: int) -> int:
        return self._body.blocks[block].stop - 1

    def _made(self, value: Value, type_: Type, at: int) -> Bounds:
        if (found := self._places.defining(value)) is None:
            return anything(type_.size)
        if (site := self._flow.summary.sites.get(found[0])) and (bounds := stated(site.result, type_)):
            return bounds
        index, instruction = found
        op, _, form, args, _ = instruction
        if op == "phi":
            return self._merged(index, instruction, type_)
        if op == "select":
            return hull(self._chosen(args[0], holds, args[2 - holds], type_, at) for holds in (True, False))
        if op == "load":
            return self._loaded(index, index, type_)
        if op == "call":
            op, args = self._flow.summary.sites[index].intrinsic, instruction.arguments
        if op not in intervals.OPERATIONS or not args:
            return anything(type_.size)
        operands = [self.bounds(each, own, at) for each, own in zip(args[:2], form.types, strict=False)]
        return intervals.result(op, form.flags, operands, form.types[0].size, type_.size)

    def _chosen(self, condition: Value, holds: bool, value: Value, type_: Type, at: int) -> Bounds:
        source = self._ranges.source
        tests = [
            Test(0, 0, *each) for each in self._ranges.implied(condition, holds) if source(each[0]) == source(value)
        ]
        return self.narrowed(self.bounds(value, type_, at), tests, type_, at)

    def _merged(self, index: int, phi: Instruction, type_: Type) -> Bounds:
        block, found, flags = self._body.block_of[index], [], []
        for value, label, _ in phi.entries:
            source = self._body.labels[label]
            tests = [test for test in self._ranges.tests(value) if test[:2] == (source, block)]
            incoming = self.narrowed(self.bounds(value, type_, self._last(source)), tests, type_)
            step = self._step(value, self._body.names[index], type_)
            found.append((incoming, step is not None))
            flags += [] if step is None else [step]
        low, high = hull(bounds for bounds, _ in found)
        starts = [bounds for bounds, steps in found if not steps]
        if flags and starts:
            # A counter that only goes up, and may not wrap, stays at or above where it started.
            least, most = hull(starts)
            top = anything(type_.size - 1)[1]
            if all("nsw" in each for each in flags) and most <= top:
                return least, min(high, top)
            if all("nuw" in each for each in flags):
                return least, high
        return low, high

    def _step(self, value: Value, counter: str | None, type_: Type) -> frozenset[str] | None:
        """The flags of an `add` that raises the counter by a literal."""
        found = self._places.defining(value)
        if found is None or found[1].op != "add" or found[1].args[0] != counter:
            return None
        by = literal(found[1].args[1], type_)
        return found[1].form.flags if by is not None and not by >> type_.size - 1 else None

    def _loaded(self, load: int, before: int, type_: Type) -> Bounds:
        """What the private slot of a load holds just before an instruction, by the stores and tests that lead there."""
        slot, body = self._places.slots.get(load), self._body
        if slot is None or self._flow.summary.returns_twice is not None:
            return anything(type_.size)
        block = body.block_of[before]
        stores = [store for store in slot.stores if body.blocks[block].first <= store < before]
        if stores:
            return self.bounds(body.instructions[max(stores)].args[0], type_, before)
        sources = [each for each in body.cfg.predecessors[block] if body.cfg.dominators.reaches(each)]
        if not sources or self._has_funclets:
            return anything(type_.size)
        return hull(self._along(load, source, block, type_) for source in dict.fromkeys(sources))

    def _along(self, load: int, source: int, target: int, type_: Type) -> Bounds:
        slot, last, body = self._places.slots[load], self._last(source), self._body
        held = self._guarded((id(slot), source), type_, lambda: self._loaded(load, last, type_))
        since = max([body.blocks[source].first - 1, *(store for store in slot.stores if store < last)])
        current = {body.names[each] for each in slot.loads if since < each < last}
        tests = [test for test in self._ranges.leaving(source) if test.target == target and test.value in current]
        return self.narrowed(held, tests, type_)

    @cached_property
    def _has_funclets(self) -> bool:
        """Under SEH a pad can be reached from the middle of a block."""
        return bool(self._body.where("catchswitch", "cleanuppad"))
