"""Evaluates a module's functions when they are asked for, callees first, and optimistically round a call cycle.

A function also comes after those whose address it names, itself or in a table, since it may call them. Where that makes
a cycle, such a call goes by the attributes of its target.
"""

from collections.abc import Callable, Iterable, Mapping

from irls.analysis.memory.statics import Static
from irls.analysis.memory.transfer import WORLD, Callee, Transfer
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.facts import Behaviour, Fate, join
from irls.analysis.solve.vertex import Vertex, iterate
from irls.ir.cfg import components

MOST_CHANGES = 8
"""A transfer that has not settled after so many rounds is given up, and the function's attributes serve instead."""
MOST_CYCLIC_NODES = 24
"""So is one that grows past this, since each round replays it at every call."""
LARGEST_CYCLE = 48
"""Within a larger call cycle, only attributes are passed round."""
MOST_REACHABLE = 200


class Behaviours:
    """`counting` gives only a vertex whose body callers may rely on. With `trusts_odr`, so they may on `_odr` tables.

    `given` are the callees that are solved in other files, and `elsewhere` loads the same layer of such a one.
    """

    def __init__(
        self,
        vertex: Callable[[str], Vertex | None],
        counting: Callable[[str], Vertex | None],
        trusts_odr: bool,
        given: Mapping[str, Callee],
        elsewhere: Callable[[str], "Behaviours | None"],
    ) -> None:
        self._given, self._elsewhere = given, elsewhere
        self._vertex, self._counting, self._trusts_odr = vertex, counting, trusts_odr
        self._evaluations: dict[str, Evaluation] = {}

    def counts(self, name: str | None) -> bool:
        if name is None or self._vertex(name):
            return bool(name and self._counting(name))
        layer = self._elsewhere(name)
        return layer is not None and layer.counts(name)

    def of(self, name: str) -> Evaluation:
        if name not in self._evaluations:
            if vertex := self._vertex(name):
                self.solve([vertex])
            elif layer := self._elsewhere(name):
                return layer.of(name)
        return self._evaluations[name]

    def solve(self, wanted: Iterable[Vertex], checkpoint: Callable[[], None] = lambda: None) -> None:
        """Results appear only once they are final, since another thread may be reading or solving too."""
        vertices = [vertex for vertex in wanted if vertex.name not in self._evaluations]
        seen = set(vertices)
        for vertex in vertices:
            needed = self._named(vertex)
            vertices += (fresh := [each for each in needed if each not in seen and each.name not in self._evaluations])
            seen.update(fresh)
        for group in _cycles(vertices, self._named):
            # Whether a function is asked for first, or with others, must not change the order within a cycle.
            group.sort(key=lambda vertex: vertex.rank)
            solved: dict[str, Evaluation] = {}
            for cycle in _cycles(group, lambda vertex: self._among(vertex.summary.targets)) if group[1:] else [group]:
                self._solve_cycle(cycle, solved, frozenset([vertex.name for vertex in group]), checkpoint)
            self._evaluations.update(solved)

    def _named(self, vertex: Vertex) -> list[Vertex]:
        """A callee in another file may hand back the address of a function in this one."""
        names = dict.fromkeys(vertex.summary.named)
        for name in (pending := list(names)) if self._given else ():
            transfer = callee.transfer if (callee := self._given.get(name)) else None
            for static in transfer.tables if transfer else ():
                pending += (fresh := [each for each in static.functions if each not in names])
                names.update(dict.fromkeys(fresh))
        return self._among(names)

    def _among(self, names: Iterable[str]) -> list[Vertex]:
        return [vertex for name in names if (vertex := self._counting(name))]

    def _solve_cycle(
        self, cycle: list[Vertex], solved: dict[str, Evaluation], group: frozenset[str], checkpoint: Callable[[], None]
    ) -> None:
        members = {vertex.name: vertex for vertex in cycle if self._counting(vertex.name)}
        assumed: dict[str, Callee] = {}
        changes = dict.fromkeys(members, 0 if len(cycle) <= LARGEST_CYCLE else MOST_CHANGES)
        callers: dict[str, list[Vertex]] = {name: [] for name in members}
        for vertex in cycle:
            for name in members.keys() & vertex.summary.targets if members else ():
                callers[name].append(vertex)
        for name in (name for name in members if callers[name]):
            count = len(members[name].summary.header.parameters)
            nothing = Transfer((WORLD,) * count) if changes[name] < MOST_CHANGES else None
            assumed[name] = Callee(Behaviour(0, 0, (Fate(0, 0, False),) * count), nothing)

        def callee(name: str) -> Callee | None:
            if not self._counting(name):
                return self._given.get(name)
            return assumed.get(name) or (solved.get(name) or self._evaluations[name]).callee

        def update(vertex: Vertex) -> list[Vertex]:
            checkpoint()
            name, summary = vertex.name, vertex.summary
            callees = tuple([callee(target) for target in summary.targets])
            cyclic = frozenset(assumed.keys() & summary.targets) if assumed else frozenset()
            reachable, trusts = self._reachable(vertex, callees, group)
            solved[name] = found = vertex.step(Evaluation, vertex.constants, callees, cyclic, reachable, trusts)
            if (before := assumed.get(name)) is None:
                return []
            transfer = found.callee.transfer if changes[name] < MOST_CHANGES else None
            changes[name] += transfer != before.transfer
            if transfer is None or len(transfer.nodes) > MOST_CYCLIC_NODES:
                transfer, changes[name] = None, MOST_CHANGES
            assumed[name] = Callee(join(before.behaviour, found.behaviour), transfer)
            return [] if assumed[name] == before else callers[name]

        if assumed:
            iterate(cycle, update, 1)
        else:
            update(cycle[0])

    def _reachable(
        self, vertex: Vertex, callees: tuple[Callee | None, ...], group: frozenset[str]
    ) -> tuple[tuple[tuple[str, Callee], ...], bool]:
        """The solved functions that a pointer in it may lead to, and whether a table that it may read is trusted."""
        transfers = [callee.transfer for callee in callees if callee and callee.transfer]
        statics: list[Static] = [*vertex.summary.tables, *(each for found in transfers for each in found.tables)]
        found: dict[str, Callee] = {}
        if vertex.summary.calls_through_pointers or any(transfer.calls for transfer in transfers):
            for static in statics:
                for name in static.functions:
                    if name in group or name in found or len(found) >= MOST_REACHABLE:
                        continue
                    if callee := self._evaluations[name].callee if self._counting(name) else self._given.get(name):
                        found[name] = callee
                        statics += callee.transfer.tables if callee.transfer else ()
        return tuple(found.items()), self._trusts_odr and not all(static.is_exact for static in statics)


def _cycles(vertices: list[Vertex], edges: Callable[[Vertex], list[Vertex]]) -> list[list[Vertex]]:
    """Callees first. Edges that leave `vertices` do not count."""
    number = {vertex: index for index, vertex in enumerate(vertices)}
    successors = [[number[each] for each in edges(vertex) if each in number] for vertex in vertices]
    return [[vertices[index] for index in reversed(members)] for members in components(successors)]
