"""Solves one module: runs each function's steps in the order that its calls impose, to a fixpoint around cycles.

Every solve starts from nothing. It is quick all the same, since a step whose inputs are unchanged is remembered on its
summary; so an incremental result equals a fresh one by construction. There is no iteration limit.

1. Callers first: constant arguments of functions whose callers are all known (`callgraph.py`).
2. Callees first, optimistic within a cycle: behaviours. Then what each body needs, from nothing.
3. Optimistic, in both directions: what is known of parameters and results (`positions.py`).
"""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any

from irls.analysis.solve import facts
from irls.analysis.solve.behaviours import Behaviours
from irls.analysis.solve.callgraph import arrange, disconnect
from irls.analysis.solve.linkage import ODR_LINKAGES
from irls.analysis.solve.outside import NO_STUBS, Outside, Stub
from irls.analysis.solve.positions import solve_needs, solve_positions
from irls.analysis.solve.reach import Outgoing, Promises, Reach, outgoing
from irls.analysis.solve.sites import settle
from irls.analysis.solve.vertex import Vertex
from irls.lazy import cached_property
from irls.text import Spot


class Tails(dict[Hashable, Any]):
    """The chains that `evidence` has found in one solution, by where they start."""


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
        self.tails: Callable[[], Tails | None] = lambda: None
        """A weak reference, since a chain refers to its solution."""
        cycles = arrange(nodes, stubs)
        self.strict = self._layer(lambda node: node.exact, False, checkpoint)
        self.strict.solve(self.nodes.values())
        for cycle in cycles:
            self._take_behaviours(cycle)
        solve_positions(self.nodes, checkpoint)
        for cycle in reversed(cycles):
            if cycle[0].closed and not cycle[0].cyclic:
                cycle[0].called_once = all(
                    caller.called_once or not caller.behaviour.effects & facts.RECURSES
                    for caller, _ in cycle[0].callers
                )

    def __del__(self) -> None:
        disconnect(self.nodes)

    @cached_property
    def trusting(self) -> Behaviours:
        """The same, but relying on `_odr` definitions too. It is for reports, and never for an edit or an attribute."""

        def counts(node: Vertex) -> bool:
            return node.exact or (node.summary.header.linkage in ODR_LINKAGES and not node.summary.opaque)

        return self._layer(counts, True, lambda: None)

    @cached_property
    def optimised(self) -> bool:
        """Whether LLVM's passes have been at the module. Other files of a project have no say in that.

        A module that is written by hand has no `source_filename`, and may hold a function that is pasted from such.
        """
        own = [node for node in self.nodes.values() if not node.origin.file]
        showing = sum(node.summary.shows_passes for node in own)
        is_printed = any(node.origin.scope.definition("source_filename") for node in own[:1])
        return any(node.origin.module.is_dump for node in own[:1]) or showing > (0 if is_printed else len(own) // 2)

    def _layer(self, counts: Callable[[Vertex], bool], trusting: bool, checkpoint: Callable[[], None]) -> Behaviours:
        outside = self._outside

        def elsewhere(name: str) -> Behaviours | None:
            other = outside.solution_of(name) if outside else None
            return None if other is None else other.trusting if trusting else other.strict

        given = ((name, (trusting and stub.trusting) or stub.strict) for name, stub in self._stubs.items())
        known = {name: callee for name, callee in given if callee and name not in self.nodes}
        return Behaviours(self.nodes, counts, trusting, checkpoint, known, elsewhere)

    def holding(self, name: str) -> "Solution | None":
        """The solution that has a function's body: this one, or one of another file's."""
        return self if name in self.nodes else self._outside.solution_of(name) if self._outside else None

    def version_of(self, name: str) -> object:
        """Of a function in another file: it stays equal for as long as the body and all below it do."""
        return self._outside.version_of(name) if self._outside else None

    def spot_of(self, name: str) -> Spot | None:
        """Where another file of the project defines a global."""
        return self._outside.spot_of(name) if self._outside else None

    def stub(self, name: str) -> Stub:
        node = self.nodes[name]
        strict = node.evaluation.callee if node.exact else None
        trusting = self.trusting.of(name).callee if self.trusting.counts(name) else None
        positions = node.needed, node.parameters, node.result, node.returns_fresh, node.withdrawn
        return Stub(name, strict, None if trusting == strict else trusting, *positions)

    def reach_of(self, name: str) -> tuple[bool, Promises]:
        """Whether a function may recurse, and what it and all below it promise."""
        return (self._outside and self._outside.reach_of(name)) or self._reach.of(name)

    @cached_property
    def _reach(self) -> Reach:
        nodes = self.nodes

        def calls(name: str) -> Outgoing | None:
            return node.summary.remember(outgoing) if (node := nodes.get(name)) else None

        taken: dict[str, list[str]] = {}
        for name, node in self.nodes.items():
            if name in self._mentioned:
                taken.setdefault(node.summary.header.type.text, []).append(name)
        return Reach(calls, lambda type_: taken.get(type_, ()))

    def _take_behaviours(self, cycle: list[Vertex]) -> None:
        for node in cycle:
            summary, node.evaluation = node.summary, self.strict.of(node.name)
            node.behaviour = node.evaluation.behaviour if node.exact else settle(summary.written, None, summary.traits)
            solve_needs(node)
