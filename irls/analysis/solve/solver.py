"""Solves one module: runs each function's steps in the order that its calls impose, to a fixpoint around cycles.

Every solve starts from nothing. It is quick all the same, since a step whose inputs are unchanged is remembered on its
summary; so an incremental result equals a fresh one by construction. There is no iteration limit.

1. Callers first: constant arguments of functions whose callers are all known (`callgraph.py`).
2. Callees first, optimistic within a cycle: behaviours. Then the alignment that each body needs, from nothing.
3. Optimistic, in both directions: the alignment of parameters and results.
"""

from collections.abc import Callable, Collection, Iterable, Mapping

from irls.analysis.attributes.align import Alignments, Needs, by_copy
from irls.analysis.memory.statics import ODR_LINKAGES
from irls.analysis.solve import facts
from irls.analysis.solve.behaviours import Behaviours
from irls.analysis.solve.callgraph import arrange
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.facts import MAX_ALIGN
from irls.analysis.solve.outside import NO_STUBS, Outside, Stub
from irls.analysis.solve.reach import Outgoing, Promises, Reach, outgoing
from irls.analysis.solve.sites import settle
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import Vertex, iterate
from irls.lazy import cached_property


def _return_align(_: Summary, evaluation: Evaluation, alignments: Alignments) -> int:
    return min((alignments.of(value, at) for at, value in evaluation.returns), default=MAX_ALIGN)


def _passed_aligns(summary: Summary, alignments: Alignments) -> dict[str, tuple[int, ...]]:
    """For each callee, the least that its calls pass."""
    found: dict[str, tuple[int, ...]] = {}
    for index, aligns in alignments.arguments.items():
        if target := summary.sites[index].target:
            found[target] = tuple(map(min, found.get(target, aligns), aligns))
    return found


class Solution:
    def __init__(
        self,
        nodes: dict[str, Vertex],
        mentioned: Collection[str],
        checkpoint: Callable[[], None],
        stubs: Mapping[str, Stub] = NO_STUBS,
        outside: Outside | None = None,
    ) -> None:
        """`nodes` and `mentioned` are as `callgraph.vertices_of` gives them. `stubs` are the callees without a node."""
        self.nodes, self._mentioned, self._checkpoint = nodes, mentioned, checkpoint
        self._stubs, self._outside = stubs, outside
        cycles = arrange(nodes, stubs)
        self.strict = self._layer(lambda node: node.exact, False, checkpoint)
        self.strict.solve(self.nodes.values())
        for cycle in cycles:
            self._take_behaviours(cycle)
        self._solve_alignments()
        for cycle in reversed(cycles):
            if cycle[0].closed and not cycle[0].cyclic:
                cycle[0].called_once = all(
                    caller.called_once or not caller.behaviour.effects & facts.RECURSES
                    for caller, _ in cycle[0].callers
                )

    @cached_property
    def trusting(self) -> Behaviours:
        """The same, but relying on `_odr` definitions too. It is for reports, and never for an edit or an attribute."""

        def counts(node: Vertex) -> bool:
            return node.exact or (node.summary.header.linkage in ODR_LINKAGES and not node.summary.opaque)

        return self._layer(counts, True, lambda: None)

    def _layer(self, counts: Callable[[Vertex], bool], trusting: bool, checkpoint: Callable[[], None]) -> Behaviours:
        def elsewhere(name: str) -> Behaviours | None:
            other = self.holding(name)
            return None if other is None else other.trusting if trusting else other.strict

        given = ((name, (trusting and stub.trusting) or stub.strict) for name, stub in self._stubs.items())
        known = {name: callee for name, callee in given if callee and name not in self.nodes}
        return Behaviours(self.nodes, counts, trusting, checkpoint, known, elsewhere)

    def holding(self, name: str) -> "Solution | None":
        """The solution that has a function's body: this one, or one of another file's."""
        return self if name in self.nodes else self._outside.solution_of(name) if self._outside else None

    def stub(self, name: str) -> Stub:
        node = self.nodes[name]
        strict = node.evaluation.callee if node.exact else None
        trusting = self.trusting.of(name).callee if self.trusting.counts(name) else None
        positions = node.needed, node.parameter_align, node.return_align
        return Stub(name, strict, None if trusting == strict else trusting, *positions)

    def reach_of(self, name: str) -> tuple[bool, Promises]:
        """Whether a function may recurse, and what it and all below it promise."""
        return (self._outside and self._outside.reach_of(name)) or self._reach.of(name)

    @cached_property
    def _reach(self) -> Reach:
        def calls(name: str) -> Outgoing | None:
            return node.summary.remember(outgoing) if (node := self.nodes.get(name)) else None

        taken: dict[str, list[str]] = {}
        for name, node in self.nodes.items():
            if name in self._mentioned:
                taken.setdefault(node.summary.header.type.text, []).append(name)
        return Reach(calls, lambda type_: taken.get(type_, ()))

    def _take_behaviours(self, cycle: list[Vertex]) -> None:
        for node in cycle:
            summary, node.evaluation = node.summary, self.strict.of(node.name)
            node.behaviour = node.evaluation.behaviour if node.exact else settle(summary.written, None, summary.traits)
            needs = [c.needed if c and c.name not in node.cyclic else () for c in node.callees]
            node.needs = node.step(Needs, node.evaluation.flow, tuple(needs))

    def _solve_alignments(self) -> None:
        for node in self.nodes.values():
            header = node.summary.header
            written = [each.attributes.get("align", 1) for each in header.parameters]
            node.floors = tuple(map(max, written, node.needs.parameters))
            node.parameter_align = tuple(
                MAX_ALIGN if node.closed and each.type.kind == "ptr" and not by_copy(each.attributes) else floor
                for each, floor in zip(header.parameters, node.floors, strict=True)
            )
            node.return_align = MAX_ALIGN if node.summary.traits.result == "ptr" else 1
        iterate(self.nodes.values(), self._update_alignments, -1)

    def _update_alignments(self, node: Vertex) -> Iterable[Vertex]:
        self._checkpoint()
        summary, readers = node.summary, []
        returns = tuple([callee.return_align if callee else 1 for callee in node.callees])
        node.alignments = node.step(Alignments, node.needs, node.parameter_align, returns)
        if node.return_align > 1:
            deduced = 1 if summary.opaque else node.step(_return_align, node.evaluation, node.alignments)
            if (align := max(deduced, summary.header.result.get("align", 1))) < node.return_align:
                node.return_align = align
                readers += [caller for caller, _ in node.callers]
        for name, passed in (
            node.step(_passed_aligns, node.alignments).items() if any(c and c.closed for c in node.callees) else ()
        ):
            if (callee := self.nodes.get(name)) and callee.closed:
                lowered = tuple(map(max, callee.floors, map(min, callee.parameter_align, passed)))
                if lowered != callee.parameter_align:
                    callee.parameter_align = lowered
                    readers.append(callee)
        return readers
