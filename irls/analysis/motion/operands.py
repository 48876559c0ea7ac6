"""What keeps a run of instructions below its operands and above its users."""

from irls.analysis.motion.effects import local_operands
from irls.analysis.motion.obstacles import MoveObstacle
from irls.ir.body import Body
from irls.lazy import cached_property


class Operands:
    def __init__(self, body: Body, run: range) -> None:
        self._body, self._run = body, run

    def missing(self, point: int) -> MoveObstacle | None:
        for index, definition, available in self._definitions:
            if point != available and not self._body.instruction_dominates(available, point):
                return MoveObstacle("operand", index, definition, upward=True)
        return None

    def stranded_user(self, point: int) -> MoveObstacle | None:
        for index, user, use in self._outermost_users:
            if point != use and not self._body.instruction_dominates(point, use):
                return MoveObstacle("user", index, user)
        return None

    @cached_property
    def _definitions(self) -> list[tuple[int, int, int]]:
        """Each instruction of the run with a definition from outside, and the first point where that is available."""
        body, found = self._body, []
        for index in self._run:
            for name in local_operands(body.instructions[index]):
                if (definition := body.defs.get(name)) is not None and definition not in self._run:
                    found.append((index, definition, self._first_use(definition)))
        return found

    def _first_use(self, definition: int) -> int:
        """A terminator's result exists past its first edge. That of a `callbr` may be used past the others too, and
        then the first target may have other ways in: such a user goes no higher than it is."""
        body = self._body
        edges = body.instructions[definition].targets
        if not edges:
            return definition + 1
        first = body.blocks[body.labels[edges[0]]].first
        return first if first != definition and body.instruction_dominates(definition, first) else self._run.start

    @cached_property
    def _outermost_users(self) -> list[tuple[int, int, int]]:
        """As (moved, user, point of use), the uses that come first and last in a walk of the dominator tree. A point
        that dominates those two dominates all."""
        body, enter, uses = self._body, self._body.cfg.dominators.enter, []
        for index in self._run:
            for user, slot in body.users.get(body.names[index] or "", ()):
                source = body.instructions[user].source_of(slot)
                point = body.blocks[body.labels[source]].stop - 1 if source else user
                if user not in self._run and enter[body.block_of[point]] >= 0:
                    uses.append((index, user, point))
        uses.sort(key=lambda use: (enter[body.block_of[use[2]]], use[2]))
        return uses[:1] + uses[-1:]
