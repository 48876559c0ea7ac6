"""Solves one module: runs each function's steps in the order that its calls impose, to a fixpoint around cycles.

Every solve starts from nothing. It is quick all the same, since a step whose inputs are unchanged is remembered on its
summary; so an incremental result equals a fresh one by construction. There is no iteration limit.

1. Callers first: constant arguments of functions whose callers are all known (`callgraph.py`).
2. Callees first, optimistic within a cycle: behaviours. Then what each body needs, from nothing.
3. Optimistic, in both directions: what is known of parameters and results (`positions.py`).
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cache
from typing import Any, Protocol

from irls.analysis.solve import facts
from irls.analysis.solve.behaviours import Behaviours
from irls.analysis.solve.callgraph import arrange, disconnect
from irls.analysis.solve.linkage import ODR_LINKAGES
from irls.analysis.solve.outside import NO_STUBS, Outside, Stub
from irls.analysis.solve.parts import parts_of
from irls.analysis.solve.passes import is_optimised
from irls.analysis.solve.positions import solve_needs, solve_positions
from irls.analysis.solve.reach import Outgoing, Promises, Reach, outgoing, together
from irls.analysis.solve.sites import settle
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import Origin, Vertex
from irls.ir.definitions import Header
from irls.ir.types import Type
from irls.lazy import cached_property
from irls.text import Spot


class Tails(dict[Hashable, Any]):
    """The chains that `evidence` has found in one solution, by where they start."""


class Rest(Protocol):
    """The functions of a module that a solve leaves until they are asked for, since they are loose (`parts.py`)."""

    @property
    def origin(self) -> Origin: ...

    def summary(self, name: str) -> Summary | None:
        """Of any function of the module that has no errors."""

    def vertices(self, names: Iterable[str]) -> dict[str, Vertex]:
        """Unsolved, for those of the names that are loose and have no errors."""


def _solve(
    nodes: dict[str, Vertex], stubs: Mapping[str, Stub], layer: Behaviours, checkpoint: Callable[[], None]
) -> None:
    cycles = arrange(nodes, stubs)
    layer.solve(nodes.values(), checkpoint)
    for node in (node for cycle in cycles for node in cycle):
        summary, node.evaluation = node.summary, layer.of(node.name)
        node.behaviour = node.evaluation.behaviour if node.exact else settle(summary.written, None, summary.traits)
        solve_needs(node)
    solve_positions(nodes, checkpoint)
    for cycle in reversed(cycles):
        if cycle[0].closed and not cycle[0].cyclic:
            cycle[0].called_once = all(
                caller.called_once or not caller.behaviour.effects & facts.RECURSES for caller, _ in cycle[0].callers
            )


def _none(_: str) -> None:
    return None


class _Nodes:
    """It stands apart from its solution, so that the layers can hold it and not each other."""

    def __init__(self, solved: dict[str, Vertex], rest: Rest | None) -> None:
        self.solved, self._rest, self._core = solved, rest, len(solved)
        self._absent: set[str] = set()

    def load(self, names: Collection[str], checkpoint: Callable[[], None] = lambda: None) -> None:
        """A vertex appears only once it is final, since another thread may be reading or loading too."""
        if self._rest and (fresh := self._rest.vertices(name for name in names if name not in self.solved)):
            _solve(fresh, NO_STUBS, Behaviours(fresh.get, _none, False, {}, _none), checkpoint)
            places = parts_of(self._rest.origin.module).loose
            for name, node in fresh.items():
                node.rank, node.callers = self._core + 1 + places[name], []
                self.solved.setdefault(name, node)

    def get(self, name: str) -> Vertex | None:
        if (node := self.solved.get(name)) or name in self._absent:
            return node
        self.load([name])
        if name not in self.solved:
            self._absent.add(name)
        return self.solved.get(name)

    def trusted(self, name: str) -> Vertex | None:
        node = self.get(name)
        is_odr = node and node.summary.header.linkage in ODR_LINKAGES and not node.summary.opaque
        return node if node and (node.exact or is_odr) else None

    def summary(self, name: str) -> Summary | None:
        if node := self.solved.get(name):
            return node.summary
        return self._rest.summary(name) if self._rest else None


class Solution:
    def __init__(
        self,
        nodes: dict[str, Vertex],
        taken: Callable[[], Collection[str]],
        checkpoint: Callable[[], None],
        stubs: Mapping[str, Stub] = NO_STUBS,
        outside: Outside | None = None,
        rest: Rest | None = None,
    ) -> None:
        """`taken` gives the functions whose address is taken. `stubs` are the callees in other files."""
        self._taken, self._stubs, self._outside, self._rest = taken, stubs, outside, rest
        self.nodes = nodes
        """Those that are solved by now."""
        self.answers = outside.answers if outside else {}
        self._nodes = _Nodes(nodes, rest)
        self.node, self.load = self._nodes.get, self._nodes.load
        self.tails: Callable[[], Tails | None] = lambda: None
        """A weak reference, since a chain refers to its solution."""
        self._own = (
            rest.origin if rest else next((each.origin for each in nodes.values() if not each.origin.file), None)
        )
        self.strict = self._layer({name: node for name, node in nodes.items() if node.exact}.get, False)
        _solve(nodes, stubs, self.strict, checkpoint)

    def __del__(self, disconnect: Callable[[dict[str, Vertex]], None] = disconnect) -> None:
        """It holds the function itself, since the module's names may be gone when the interpreter exits."""
        disconnect(self.nodes)

    @cached_property
    def trusting(self) -> Behaviours:
        """The same, but relying on `_odr` definitions too. It is for reports, and never for an edit or an attribute."""
        return self._layer(self._nodes.trusted, True)

    @cached_property
    def optimised(self) -> bool:
        """Other files of a project have no say in that."""
        return self._own is not None and is_optimised(self._own.module)

    @cached_property
    def leaving(self) -> set[str]:
        """The functions that may come to run code of another file of the project."""

        def leaves(node: Vertex) -> bool:
            sites = node.summary.sites.values()
            calls_out = any(not site.library and site.target not in self.nodes for site in sites)
            return calls_out or node.summary.calls_through_pointers or node.origin.file is not None

        pending = list(filter(leaves, self.nodes.values())) if self._outside else []
        found = {node.name for node in pending}
        for node in pending:
            for caller, _ in node.callers:
                if caller.name not in found:
                    found.add(caller.name)
                    pending.append(caller)
        return found

    def _layer(self, counting: Callable[[str], Vertex | None], trusting: bool) -> Behaviours:
        outside = self._outside

        def elsewhere(name: str) -> Behaviours | None:
            other = outside.solution_of(name) if outside else None
            return None if other is None else other.trusting if trusting else other.strict

        given = ((name, (trusting and stub.trusting) or stub.strict) for name, stub in self._stubs.items())
        known = {name: callee for name, callee in given if callee and name not in self.nodes}
        return Behaviours(self.node, counting, trusting, known, elsewhere)

    def holding(self, name: str) -> "Solution | None":
        """The solution that has a function's body: this one, or one of another file's."""
        return self if self.node(name) else self._outside.solution_of(name) if self._outside else None

    def never_deallocates(self, name: str) -> bool:
        """Whether the text of a loose function shows that it calls no deallocator. It is not solved for that."""
        parts = parts_of(self._rest.origin.module) if self._rest else None
        return parts is not None and name in parts.loose and not parts.may_call_a_deallocator(name)

    def calls_of(self, node: Vertex) -> list[tuple[Vertex, int]]:
        """A loose function does not know its callers, so they are looked for."""
        parts = parts_of(node.origin.module)
        if self._outside or node.name not in parts.loose:
            return node.callers
        users = filter(None, [self.node(entity.name) for entity in parts.users.get(node.name, ())])
        return [(user, at) for user in users for at, site in user.summary.sites.items() if site.target == node.name]

    def calls_through_pointers(self, header: Header) -> list[tuple[Summary, int]]:
        """Those in the file that may take the result of the function with this header, as may one of another type."""
        return self._untargeted.get(header.type.parts[0], []) if header.name in self._mentioned else []

    @cached_property
    def _mentioned(self) -> frozenset[str]:
        """A loose function, which may not be solved yet, names no function that is exact."""
        own = [node.summary.mentions for node in list(self.nodes.values()) if not node.origin.file]
        return parts_of(self._own.module).taken.union(*own) if self._own else frozenset()

    @cached_property
    def _untargeted(self) -> dict[Type | None, list[tuple[Summary, int]]]:
        """By the type of the result, one call of each form."""
        names = [entity.name for entity in self._own.module.functions] if self._own else []
        summaries = filter(None, map(self._nodes.summary, names))
        calls = {each.body.instructions[at].form: (each, at) for each in summaries for at in each.untargeted}
        found: dict[Type | None, list[tuple[Summary, int]]] = {}
        for form, call in calls.items():
            found.setdefault(form.result, []).append(call)
        return found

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
        nodes, taken, own, outside = self._nodes, self._taken, self._own, self._outside

        def calls(name: str) -> Outgoing | None:
            found = summary.remember(outgoing) if (summary := nodes.summary(name)) else None
            if found is None or outside is None:
                return found
            # The project has none of the bodies of a file with an error, but that file still calls into the project.
            below = filter(None, map(outside.reach_of, (*found.targets, *found.mentions)))
            return found._replace(promises=together([found.promises, *(each for _, each in below)]))

        @cache
        def by_type() -> dict[str, list[str]]:
            found: dict[str, list[str]] = {}
            variables = {each.name for each in own.module.entities if each.kind == "variable"} if own else set()
            for name in sorted(set(taken()) - variables):
                header = node.summary.header if (node := nodes.solved.get(name)) else own and own.scope.header(name)
                if header and header.is_definition:
                    found.setdefault(header.type.text, []).append(name)
            return found

        return Reach(calls, lambda type_: by_type().get(type_, ()), taken)
