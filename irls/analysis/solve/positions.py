"""Solves what is known of each function's parameters and result, for all the facts of `attributes/known.py` at once.

First, callees first and from nothing: what each body needs of its parameters, and whether its result is `noalias`.
Then, optimistically and in both directions: what known callers pass, and what each body returns.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import reduce

from irls.analysis.attributes import known
from irls.analysis.attributes.known import DEFINED, EVERYTHING, NOTHING, Known, by_copy, facts_of, join, meet
from irls.analysis.attributes.needs import Needs
from irls.analysis.attributes.noalias import freshness
from irls.analysis.attributes.values import MOST_CHANGES, Values, written_parameters, written_result
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import Vertex, iterate


def solve_needs(node: Vertex) -> None:
    """For a function that has its evaluation, and whose callees outside its cycle have been here."""
    summary = node.summary
    callees = [callee if callee and callee.name not in node.cyclic else None for callee in node.callees]
    needs = tuple([callee.needed if callee else () for callee in callees])
    node.needs = node.step(Needs, node.evaluation.flow, needs)
    if summary.traits.result == "ptr" and not summary.opaque and node.evaluation.returns:
        fresh = frozenset(each.name for each in callees if each and each.returns_fresh)
        node.freshness = node.step(freshness, node.evaluation, fresh)


def _written(summary: Summary, needs: Needs) -> tuple[tuple[Known, ...], Known]:
    """What holds of the parameters and of the result, whatever callers and callees turn out to do."""
    return tuple(map(join, written_parameters(summary), needs.parameters)), written_result(summary)


def _result(_: Summary, values: Values) -> Known:
    return reduce(meet, (values.returned(at, value) for at, value in values.evaluation.returns), EVERYTHING)


def _most(summary: Summary) -> Known:
    """All that can be known of the result."""
    type_ = summary.header.type.parts[0]
    return (EVERYTHING if type_.kind == "ptr" else DEFINED) if facts_of(type_) else written_result(summary)


def body_result(node: Vertex) -> Known:
    """Of a solved function's own body. No caller reads that where it can be replaced, so it is left until now."""
    if node.exact or node.summary.opaque:
        return node.result
    return join(node.result, meet(_most(node.summary), node.summary.remember(_result, node.values)))


def _passed(summary: Summary, values: Values, closed: tuple[str, ...]) -> dict[str, tuple[Known, ...]]:
    """For each of these callees, the least that the calls which can run pass."""
    found: dict[str, tuple[Known, ...]] = {}
    wanted = frozenset(closed)
    for index, site in summary.sites.items():
        if site.target and site.target in wanted and values.flow.live[index]:
            passed = tuple([values.argument(index, slot) for slot in range(len(site.parameters))])
            found[site.target] = tuple(map(meet, found.get(site.target, passed), passed))
    return found


class _Solver:
    def __init__(self, nodes: Mapping[str, Vertex], checkpoint: Callable[[], None]) -> None:
        self._nodes, self._checkpoint = nodes, checkpoint
        self._floors: dict[Vertex, tuple[Known, ...]] = {}
        self._results: dict[Vertex, Known] = {}
        """The floor of each result."""
        self._changes = Counter[tuple[Vertex, int]]()

    def start(self, node: Vertex) -> None:
        summary = node.summary
        floors, node.result = node.step(_written, node.needs)
        node.parameters, self._results[node] = floors, node.result
        if node.closed:
            self._floors[node] = floors
            node.parameters = tuple(
                floor if by_copy(each.attributes) else EVERYTHING if each.type.kind == "ptr" else DEFINED
                for each, floor in zip(summary.header.parameters, floors, strict=True)
            )
        if node.exact:
            node.result = _most(summary)

    def _lowered(self, key: tuple[Vertex, int], floor: Known, before: Known, found: Known) -> Known:
        if before in (floor, found) or (after := join(floor, meet(before, found))) == before:
            return before
        self._changes[key] += 1
        return join(floor, known.coarse(after)) if self._changes[key] > MOST_CHANGES else after

    def update(self, node: Vertex) -> Iterable[Vertex]:
        self._checkpoint()
        readers = []
        results = tuple([callee.result if callee else NOTHING for callee in node.callees])
        node.values = values = node.step(Values, node.needs, node.evaluation, node.parameters, results)
        if (before := node.result) != (floor := self._results[node]):
            node.result = self._lowered((node, -1), floor, before, node.step(_result, values))
            readers += [caller for caller, _ in node.callers] if node.result != before else []
        closed = tuple([callee.name for callee in node.callees if callee and callee.closed])
        for name, passed in node.step(_passed, values, closed).items() if closed else ():
            callee = self._nodes[name]
            triples = enumerate(zip(self._floors[callee], callee.parameters, passed, strict=False))
            lowered = tuple([self._lowered((callee, slot), *triple) for slot, triple in triples])
            if lowered != callee.parameters:
                callee.parameters = lowered
                readers.append(callee)
        return readers


def solve_positions(nodes: Mapping[str, Vertex], checkpoint: Callable[[], None]) -> None:
    solver = _Solver(nodes, checkpoint)
    for node in nodes.values():
        solver.start(node)
    iterate(nodes.values(), solver.update, -1)
