"""Where a run of instructions can go: the question of `isSafeToMoveBefore`, answered for all places at once.

A *point* is the place just before an instruction. A run goes up to a point that dominates it, or down to one that it
dominates. It then changes places with every instruction on any path between the two that does not come back to the
upper one, so those paths include the later turns of a loop. One sweep each way, linear in the function, finds the first
obstacle of every point, and a single move reads the same sweep as the list of destinations does.

Unlike in LLVM, what has an effect must run once for each time that it did, and what may be undefined must not run on a
new path. Only values may be dropped, hoisted out of loops, or computed in advance.
"""

from collections.abc import Iterator
from itertools import product

from irls.analysis.meanings import REFUSE
from irls.analysis.motion.dependences import Dependences
from irls.analysis.motion.hoisting import Hoisting
from irls.analysis.motion.obstacles import MoveObstacle
from irls.analysis.motion.operands import Operands
from irls.analysis.motion.paths import Paths
from irls.analysis.motion.sinking import Sinking
from irls.analysis.solve.function import Function
from irls.ir.words import PURE
from irls.lazy import cached_property


class Motion:
    def __init__(self, dependences: Dependences, run: range) -> None:
        self.dependences, self.run = dependences, run
        self._function, self._body = dependences.function, dependences.function.body
        self._cfg, self._home = self._body.cfg, self._body.block_of[run.start]
        self._paths, self._operands = Paths(dependences, run), Operands(self._body, run)
        self._up, self._down = Hoisting(self._paths, self._operands), Sinking(self._paths)

    def obstacle(self, point: int) -> MoveObstacle | None:
        """None where the run can move to `point`."""
        return self._named(self._obstacle(point))

    def _named(self, found: MoveObstacle | None) -> MoveObstacle | None:
        if found and found.kind == "wall" and found.other is not None:
            word = self._function.meaning(found.other).move.get(REFUSE)
            return found._replace(kind="word", word=word) if word else found
        return found

    def _obstacle(self, point: int) -> MoveObstacle | None:
        if self.pinned or point in self.run or point == self.run.stop:
            return self.pinned or MoveObstacle("inside", self.run.start)
        if found := self._misplaced(point):
            return found
        if self._body.instruction_dominates(point, self.run.start):
            return self._operands.missing(point) or self._up.obstacle(point) or self._made_on_entry(point)
        if self._body.instruction_dominates(self.run.start, point):
            return self._operands.stranded_user(point) or self._down.obstacle(point)
        if found := self._operands.missing(point) or self._operands.stranded_user(point):
            return found
        free = self._is_idle and self._paths.bound(point) is None
        return None if free else MoveObstacle("other-path", self.run.start, point)

    @cached_property
    def _is_idle(self) -> bool:
        """No sweep covers the way to another path, so the function must have nothing that a computation cannot pass."""
        dependences, sites = self.dependences, self._function.summary.sites
        if any(self._body.instructions[i].op not in PURE or dependences.effects(i).reads for i in self.run):
            return False
        return not any(dependences.data(index, call) for index, call in product(self.run, sites))

    def above(self) -> Iterator[int]:
        """The points that dominate the run, nearest first."""
        block, stop = self._home, self.run.start
        while block >= 0:
            yield from reversed(range(self._body.blocks[block].first, stop))
            block = self._cfg.dominators.parent[block]
            stop = self._body.blocks[block].stop

    def below(self) -> Iterator[int]:
        """The points that the run dominates, each after those that dominate it."""
        yield from range(self.run.stop + 1, self._body.blocks[self._home].stop)
        for block in self._down.blocks:
            yield from self._paths.instructions(block)

    @cached_property
    def pinned(self) -> MoveObstacle | None:
        """What keeps the run from going anywhere."""
        if self._body.block_of[self.run[-1]] != self._home:
            return MoveObstacle("two-blocks", self._body.blocks[self._home].stop - 1)
        if not self._cfg.dominators.reaches(self._home):
            return MoveObstacle("unreachable", self.run.start)
        if word := self._function.summary.meaning.move.get(REFUSE):
            return MoveObstacle("function-word", self.run.start, word=word)
        return self._named(next(filter(None, map(self._pin, self.run)), None))

    def _pin(self, index: int) -> MoveObstacle | None:
        if pin := self.dependences.places.pin(index):
            return MoveObstacle(pin[0], index, pin[1] if pin[0] == "wall" else None)
        if REFUSE in self._function.meaning(index).move:
            return MoveObstacle("wall", index, index)
        if self.dependences.is_wall(index):
            return MoveObstacle("pinned", index)
        setjmp = self.dependences.jumps.outlived_by(index)
        return None if setjmp is None else MoveObstacle("second-return", index, setjmp)

    def _misplaced(self, point: int) -> MoveObstacle | None:
        block = self._body.block_of[point]
        if gap := self.dependences.places.gap(point):
            return MoveObstacle(gap[0], self.run.start, gap[1])
        if not self._cfg.dominators.reaches(block):
            return MoveObstacle("to-unreachable", self.run.start, point)
        if block and not self._home and self._fixed_allocas:
            return MoveObstacle("static-alloca", self._fixed_allocas[0])
        return None

    def _made_on_entry(self, point: int) -> MoveObstacle | None:
        """An alloca that becomes static is made before anything runs, wherever in the entry block it stands."""
        return self._on_entry if self._home and not self._body.block_of[point] else None

    @cached_property
    def _on_entry(self) -> MoveObstacle | None:
        for index, other in product(self._fixed_allocas, reversed(self._paths.instructions(0))):
            if kind := self.dependences.data(other, index) or self.dependences.control(other, index):
                return MoveObstacle(kind, index, other, upward=True)
        return None

    @cached_property
    def _fixed_allocas(self) -> list[int]:
        allocas = (index for index in self.run if self._body.instructions[index].op == "alloca")
        return list(filter(self._function.summary.is_fixed, allocas))


class LastMotion:
    """An editor asks about one function again and again, and about one run several times in a row."""

    def __init__(self) -> None:
        self._last: Motion | None = None

    def of(self, function: Function, run: range) -> Motion:
        motion = self._last
        if motion is None or motion.dependences.function is not function:
            motion = Motion(Dependences(function), run)
        elif motion.run != run:
            motion = Motion(motion.dependences, run)
        self._last = motion
        return motion
