"""The comparisons that hold on each edge of a function's graph. They follow from its text alone."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from irls.analysis.control import intervals
from irls.analysis.solve.summary import Summary
from irls.ir.values import Value
from irls.lazy import cached_property

MOST_COPIES = 96
MOST_TESTS = 32


class Test(NamedTuple):
    """On the edge between two blocks, `value predicate other` holds; for a switch, `value` is one of `cases`."""

    source: int
    target: int
    value: Value
    predicate: str = ""
    other: Value = ""
    cases: tuple[Value, ...] = ()


class Branches:
    def __init__(self, summary: Summary) -> None:
        self._summary, self._body, self._places = summary, summary.body, summary.places
        self._tests: dict[Value, list[Test]] = {}

    def source(self, value: Value) -> Value:
        """What a load from a private slot is a copy of."""
        for _ in range(MOST_COPIES):
            if type(value) is not str or value not in self._places.copies:
                break
            value = self._places.copies[value]
        return value

    def tests_before(self, value: Value, at: int) -> Iterator[Test]:
        block = self._body.block_of[at]
        return (test for test in self.tests(value) if self._edge_dominates(test.source, test.target, block))

    def tests(self, value: Value) -> list[Test]:
        source = self.source(value)
        if (found := self._tests.get(source)) is None:
            tests = (test for block in self._testing.get(source, ()) for test in self.leaving(block))
            found = self._tests[source] = list(islice((t for t in tests if self.source(t.value) == source), MOST_TESTS))
        return found

    def _edge_dominates(self, source: int, target: int, block: int) -> bool:
        cfg = self._body.cfg
        dominates = cfg.dominators.dominates
        if not cfg.dominators.reaches(block) or not dominates(target, block):
            return False
        return all(each == source or dominates(target, each) for each in cfg.predecessors[target])

    @cached_property
    def _testing(self) -> dict[Value, list[int]]:
        return self._summary.remember(_blocks_by_value)

    def leaving(self, block: int) -> Iterator[Test]:
        """What the edges out of a block tell."""
        last, labels = self._body.terminator(block), self._body.labels
        if last is None or last.condition is None:
            return
        if last.op == "switch":
            cases: dict[str, list[Value]] = {}
            for case in last.cases:
                cases.setdefault(case.target, []).append(case.value)
            default = last.targets[0]
            for target, values in cases.items():
                if target != default:
                    yield Test(block, labels[target], last.condition, cases=tuple(values))
            excluded = [case.value for case in last.cases if case.target != default]
            yield from (Test(block, labels[default], last.condition, "ne", value) for value in excluded[:MOST_TESTS])
        elif len(set(targets := self._body.cfg.successors[block])) == 2:
            for following, holds in zip(targets, (True, False), strict=True):
                for each in self.implied(last.condition, holds):
                    yield Test(block, following, *each)

    def implied(self, condition: Value, holds: bool) -> Iterator[tuple[Value, str, Value]]:
        """The comparisons of integers or pointers that follow from a condition, each both ways round."""
        pending = [(condition, holds)]
        for _ in range(MOST_TESTS):
            if not pending:
                break
            value, holds = pending.pop()
            found = self._places.defining(self.source(value))
            if found is None or (found[1].form.types[:1] and found[1].form.types[0].kind not in ("int", "ptr")):
                continue
            op, _name, form, args, _metadata = found[1]
            if op == "icmp":
                predicate = form.predicate if holds else intervals.NEGATED[form.predicate]
                yield args[0], predicate, args[1]
                yield args[1], intervals.swapped(predicate), args[0]
            elif op == ("and" if holds else "or"):
                pending += [(each, holds) for each in args]
            elif op == "xor" and args[1] == "true":
                pending.append((args[0], not holds))
            elif op == "select" and args[1 + holds] == ("false" if holds else "true"):
                pending += [(args[0], holds), (args[2 - holds], holds)]


def _blocks_by_value(summary: Summary) -> dict[Value, list[int]]:
    """Those whose edges may tell something of a value."""
    body, source, found = summary.body, Branches(summary).source, dict[Value, list[int]]()
    for block in body.cfg.order:
        if (condition := body.instructions[body.blocks[block].stop - 1].condition) is None:
            continue
        pending, values = [condition], {source(condition)}
        for value in islice(pending, 3 * MOST_TESTS):
            if made := summary.places.defining(source(value)):
                if made[1].op == "icmp":
                    values.update(map(source, made[1].args))
                elif made[1].op in ("and", "or", "xor", "select"):
                    pending += made[1].args
        for value in values:
            found.setdefault(value, []).append(block)
    return found
