"""How often, and on which paths, other blocks run against a run of instructions, and how much of that matters to it."""

from irls.analysis.motion.dependences import Dependences
from irls.ir.cfg import Graph, reach
from irls.lazy import cached_property


class Paths:
    def __init__(self, dependences: Dependences, run: range) -> None:
        self.dependences, self.run, self.body = dependences, run, dependences.function.body
        self.cfg, self.home = self.body.cfg, self.body.block_of[run.start]

    def instructions(self, block: int) -> range:
        return range(self.body.blocks[block].first, self.body.blocks[block].stop)

    def terminator(self, block: int) -> int:
        return self.body.blocks[block].stop - 1

    @cached_property
    def effectful(self) -> int | None:
        """An instruction of the run that must run exactly as often as it did."""
        return next((index for index in self.run if self.dependences.effects(index).runs == "same"), None)

    def bound(self, point: int) -> int | None:
        """An instruction that may run at `point` only if it would have run anyway."""
        if self.effectful is not None:
            return self.effectful
        return next((index for index in self.run if not self.dependences.speculation.is_safe(index, point)), None)

    @cached_property
    def _cut(self) -> Graph:
        """The graph in which each edge into the run's block leads to one more exit instead."""
        again = len(self.body.blocks)
        return Graph([*([again if b == self.home else b for b in edges] for edges in self.cfg.successors), []])

    def repeats(self, block: int) -> bool:
        """Whether `block` can run twice with no run of the moved instructions between."""
        return block != self.home and self._cut.cycle[block] >= 0

    def follows(self, block: int) -> bool:
        """Whether every path from the run meets `block` before it ends or comes back."""
        return self._cut.post_dominators.dominates(block, self.home)

    @cached_property
    def bypasses(self) -> dict[int, int]:
        """Each block from which the run's block may never be reached, with a branch that turns away from it."""
        cfg, leading = self.cfg, reach(self.cfg.predecessors, [self.home])
        turning = (b for b in cfg.order if b in leading and b != self.home and not leading >= set(cfg.successors[b]))
        found = {block: self.terminator(block) for block in turning}
        stack = list(found)
        while stack:
            for source in cfg.predecessors[block := stack.pop()]:
                if source != self.home and source not in found:
                    found[source] = found[block]
                    stack.append(source)
        return found

    def is_endless(self, index: int, trusting: bool = True) -> bool:
        """Whether `index` is a branch that closes a cycle which may not end. Unless `trusting`, any cycle may not."""
        block = self.body.block_of[index]
        if index != self.terminator(block) or block not in self._loop_backs:
            return False
        return not (trusting and self._ends(block, self._loop_backs[block]))

    @cached_property
    def _loop_backs(self) -> dict[int, int]:
        """Each block whose edge closes a cycle that avoids the run's block, and the worst such edge's target."""
        cycle, found = self._cut.cycle, dict[int, int]()
        for source, target in self.cfg.retreating_edges:
            if cycle[source] == cycle[target] >= 0 and (source not in found or not self._ends(source, target)):
                found[source] = target
        return found

    def _ends(self, source: int, target: int) -> bool:
        function = self.dependences.function
        if self.cfg.dominators.dominates(target, source) and function.loop_ends(target):
            return True
        # `willreturn` holds of the function as it stands: a wait may end only because of what is being moved.
        return "loops-end" in function.summary.meaning.move and not any(map(self.dependences.signals, self.run))
