"""The first obstacle of each point that a run dominates, from one sweep over the blocks below it."""

from collections.abc import Iterable

from irls.analysis.motion.obstacles import Kind, MoveObstacle
from irls.analysis.motion.paths import Paths
from irls.lazy import cached_property


class Sinking:
    def __init__(self, paths: Paths) -> None:
        self._paths, self._dependences = paths, paths.dependences
        self._body, self._cfg, self._run, self._home = paths.body, paths.cfg, paths.run, paths.home

    def obstacle(self, point: int) -> MoveObstacle | None:
        paths, block = self._paths, self._body.block_of[point]
        if block == self._home:
            found = self._first_below
        elif self._unrepeatable is not None and paths.repeats(block):
            return MoveObstacle("more-often", self._unrepeatable, point)
        elif paths.effectful is not None and not paths.follows(block):
            again = self._cfg.post_dominators.dominates(block, self._home)
            return MoveObstacle("less-often" if again else "fewer-paths", paths.effectful, paths.terminator(self._home))
        else:
            before, inside = self._sweep
            if block in before:
                return before[block]
            found = inside.get(block)
        return found if found and found.other is not None and found.other < point else None

    @cached_property
    def blocks(self) -> list[int]:
        """Those that the run's block dominates, each after its own dominators."""
        dominates = self._cfg.dominators.dominates
        return [block for block in self._cfg.order if block != self._home and dominates(self._home, block)]

    @cached_property
    def _unrepeatable(self) -> int | None:
        return next((index for index in self._run if self._dependences.effects(index).runs != "any"), None)

    def _passing(self, others: Iterable[int]) -> MoveObstacle | None:
        dependences = self._dependences
        for other in others:
            for index in self._run:
                kind: Kind | None = dependences.data(index, other) or dependences.control(index, other)
                # A loop that must end is undefined where it does not, so it too may rest on a call that never returns.
                if not kind and dependences.is_missed(index):
                    kind = "endless" if self._paths.is_endless(other, not dependences.effects(index).stops) else None
                if kind:
                    return MoveObstacle(kind, index, other)
        return None

    @cached_property
    def _first_below(self) -> MoveObstacle | None:
        return self._passing(range(self._run.stop, self._body.blocks[self._home].stop))

    @cached_property
    def _sweep(self) -> tuple[dict[int, MoveObstacle], dict[int, MoveObstacle]]:
        """For each block below, an obstacle on some path to its start, and else the first one inside it."""
        before, inside, region = dict[int, MoveObstacle](), dict[int, MoveObstacle](), set(self.blocks)
        for block in (self._home, *self.blocks):
            if block in before:
                continue
            if found := self._first_below if block == self._home else self._passing(self._paths.instructions(block)):
                inside[block], stack = found, [block]
                while stack:
                    for following in self._cfg.successors[stack.pop()]:
                        if following in region and following not in before:
                            before[following] = found
                            stack.append(following)
        return before, inside
