"""The first obstacle of each point that dominates a run, from one sweep up the dominator tree."""

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.motion.obstacles import Kind, MoveObstacle
from irls.analysis.motion.operands import Operands
from irls.analysis.motion.paths import Paths
from irls.lazy import cached_property


class _Sweep(NamedTuple):
    clear: set[int]
    """The points that nothing bars."""
    barrier: MoveObstacle | None
    """What bars the next."""
    outside: int | None
    """The lowest block that lies outside a cycle through the run."""


class Hoisting:
    def __init__(self, paths: Paths, operands: Operands) -> None:
        self._paths, self._operands = paths, operands
        self._body, self._cfg, self._run, self._home = paths.body, paths.cfg, paths.run, paths.home

    def obstacle(self, point: int) -> MoveObstacle | None:
        block = self._body.block_of[point]
        found = self._leaving(point, block) if block != self._home else None
        return found or (None if point in self._sweep.clear else self._sweep.barrier)

    def _leaving(self, point: int, block: int) -> MoveObstacle | None:
        paths, outside = self._paths, self._sweep.outside
        bound = paths.bound(point)
        if bound is not None and block in paths.bypasses:
            return MoveObstacle("more-paths", bound, paths.bypasses[block], upward=True)
        counted = self._varying if paths.effectful is None else paths.effectful
        if (index := counted if bound is None else bound) is not None and paths.repeats(block):
            return MoveObstacle("more-often", index, point, upward=True)
        if counted is not None and outside is not None and self._cfg.dominators.dominates(block, outside):
            return MoveObstacle("less-often", counted, point, upward=True)
        return None

    @cached_property
    def _varying(self) -> int | None:
        """An instruction whose result may differ from turn to turn, with the same operands and no write between."""
        instructions, may_poll = self._body.instructions, self._paths.dependences.may_poll
        return next((index for index in self._run if instructions[index].op == "freeze" or may_poll(index)), None)

    def _passing(self, other: int) -> MoveObstacle | None:
        dependences = self._paths.dependences
        # In a loop that the run leaves, what follows it is passed only by its later runs, which the first one replaces.
        first_time = not self._body.instruction_dominates(self._run.start, other)
        endless = first_time and self._paths.is_endless(other)
        for index in self._run:
            kind: Kind | None = dependences.data(other, index) or (
                dependences.control(other, index) if first_time else None
            )
            if not kind and endless and not dependences.speculation.is_safe(index, other):
                kind = "endless"
            if kind:
                return MoveObstacle(kind, index, other, upward=True)
        return None

    @cached_property
    def _sweep(self) -> _Sweep:
        """Going up the dominator tree only ever adds to the instructions that are passed."""
        clear, outside, seen = set[int](), None, set[int]()
        block, stop = self._home, self._run.start
        while True:
            for point in reversed(range(self._body.blocks[block].first, stop)):
                if found := self._operands.missing(point) or self._passing(point):
                    return _Sweep(clear, found, outside)
                clear.add(point)
            parent = self._cfg.dominators.parent[block]
            if parent < 0:
                return _Sweep(clear, None, outside)
            for between in self._flood(block, parent, seen):
                if between == self._home:
                    outside = parent
                for other in self._paths.instructions(between):
                    if other not in self._run and (found := self._passing(other)):
                        return _Sweep(clear, found, outside)
            block, stop = parent, self._body.blocks[parent].stop

    def _flood(self, block: int, parent: int, seen: set[int]) -> Iterator[int]:
        """The blocks not yet seen that lead to `block` without passing `parent`."""
        stack = [block]
        while stack:
            for source in self._cfg.predecessors[stack.pop()]:
                if source != parent and source not in seen and self._cfg.dominators.reaches(source):
                    seen.add(source)
                    stack.append(source)
                    yield source
