"""Where a run of instructions can go: the question of `isSafeToMoveBefore`, answered for all places at once.

A *point* is the place just before an instruction. A run goes up to a point that dominates it, or down to one that it
dominates. It then changes places with every instruction on any path between the two that does not come back to the
upper one, so those paths include the later turns of a loop. One sweep each way, linear in the function, finds the first
obstacle of every point, and a single move reads the same sweep as the list of destinations does.

Unlike in LLVM, what has an effect must run once for each time that it did, and what may be undefined must not run on a
new path. Only values may be dropped, hoisted out of loops, or computed in advance.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from irls.analysis.meanings import REFUSE
from irls.analysis.motion.dependences import Dependence, Dependences
from irls.analysis.motion.effects import local_operands
from irls.analysis.motion.places import Gap, Pin
from irls.ir.cfg import Graph, reach
from irls.ir.words import PURE
from irls.lazy import cached_property

Kind = (
    Dependence
    | Pin
    | Gap
    | Literal[
        "word", "function-word", "unreachable", "two-blocks", "inside", "to-unreachable", "static-alloca",
        "operand", "user", "other-path", "more-paths", "fewer-paths", "more-often", "less-often", "endless",
    ]
)  # fmt: skip


class Obstacle(NamedTuple):
    kind: Kind
    moved: int
    """The instruction of the run that cannot go."""
    other: int | None = None
    """The instruction in its way."""
    upward: bool = False
    word: str = ""
    """The word for which there is no rule."""


class Motion:
    def __init__(self, dependences: Dependences, run: range) -> None:
        self._dependences, self._run = dependences, run
        self._function, self._body = dependences.function, dependences.function.body
        self._cfg, self._home = self._body.cfg, self._body.block_of[run.start]

    def obstacle(self, point: int) -> Obstacle | None:
        """None where the run can move to `point`."""
        return self._named(self._obstacle(point))

    def _named(self, found: Obstacle | None) -> Obstacle | None:
        if found and found.kind == "wall" and found.other is not None:
            word = self._function.meaning(found.other).move.get(REFUSE)
            return found._replace(kind="word", word=word) if word else found
        return found

    def _obstacle(self, point: int) -> Obstacle | None:
        if self.pinned or point in self._run or point == self._run.stop:
            return self.pinned or Obstacle("inside", self._run.start)
        if found := self._misplaced(point):
            return found
        if self._dominates(point, self._run.start):
            return self._missing_operand(point) or self._going_up(point)
        if self._dominates(self._run.start, point):
            return self._stranded_user(point) or self._going_down(point)
        if found := self._missing_operand(point) or self._stranded_user(point):
            return found
        idle = all(self._body.instructions[i].op in PURE and not self._dependences.effects(i).reads for i in self._run)
        return None if idle and self._bound(point) is None else Obstacle("other-path", self._run.start, point)

    def above(self) -> Iterator[int]:
        """The points that dominate the run, nearest first."""
        block, stop = self._home, self._run.start
        while block >= 0:
            yield from reversed(range(self._body.blocks[block].first, stop))
            block = self._cfg.dominators.parent[block]
            stop = self._body.blocks[block].stop

    def below(self) -> Iterator[int]:
        """The points that the run dominates, each after those that dominate it."""
        yield from range(self._run.stop + 1, self._body.blocks[self._home].stop)
        for block in self._dominated:
            yield from self._instructions(block)

    @cached_property
    def pinned(self) -> Obstacle | None:
        """What keeps the run from going anywhere."""
        if self._body.block_of[self._run[-1]] != self._home:
            return Obstacle("two-blocks", self._body.blocks[self._home].stop - 1)
        if not self._cfg.dominators.reaches(self._home):
            return Obstacle("unreachable", self._run.start)
        if word := self._function.summary.meaning.move.get(REFUSE):
            return Obstacle("function-word", self._run.start, word=word)
        return self._named(next(filter(None, map(self._pin, self._run)), None))

    def _pin(self, index: int) -> Obstacle | None:
        if pin := self._dependences.places.pin(index):
            return Obstacle(pin[0], index, pin[1] if pin[0] == "wall" else None)
        if REFUSE in self._function.meaning(index).move:
            return Obstacle("wall", index, index)
        return Obstacle("pinned", index) if self._dependences.effects(index).wall else None

    def _misplaced(self, point: int) -> Obstacle | None:
        block = self._body.block_of[point]
        if gap := self._dependences.places.gap(point):
            return Obstacle(gap[0], self._run.start, gap[1])
        if not self._cfg.dominators.reaches(block):
            return Obstacle("to-unreachable", self._run.start, point)
        if block and self._static_alloca is not None:
            return Obstacle("static-alloca", self._static_alloca)
        return None

    @cached_property
    def _static_alloca(self) -> int | None:
        allocas = (index for index in self._run if self._body.instructions[index].op == "alloca")
        return next(filter(self._dependences.speculation.is_static, allocas), None)

    def _dominates(self, one: int, other: int) -> bool:
        return self._body.instruction_dominates(one, other)

    def _instructions(self, block: int) -> range:
        return range(self._body.blocks[block].first, self._body.blocks[block].stop)

    def _terminator(self, block: int) -> int:
        return self._body.blocks[block].stop - 1

    # Operands and users

    @cached_property
    def _operands(self) -> list[tuple[int, int, int]]:
        """Each instruction of the run with a definition from outside, and the first point where that is available."""
        body, found = self._body, []
        for index in self._run:
            for name in local_operands(body.instructions[index]):
                if (definition := body.defs.get(name)) is not None and definition not in self._run:
                    # The result of an invoke exists only past its first edge. As the run uses it, that edge dominates
                    # its target.
                    op, _, form, args, _ = body.instructions[definition]
                    edge = op in ("invoke", "callbr", "catchswitch")
                    point = body.blocks[body.labels[str(args[form.labels[0]])]].first if edge else definition + 1
                    found.append((index, definition, point))
        return found

    def _missing_operand(self, point: int) -> Obstacle | None:
        for index, definition, available in self._operands:
            if point != available and not self._dominates(available, point):
                return Obstacle("operand", index, definition, upward=True)
        return None

    @cached_property
    def _outermost_users(self) -> list[tuple[int, int, int]]:
        """As (moved, user, point of use), the uses that come first and last in a walk of the dominator tree. A point
        that dominates those two dominates all."""
        body, enter, uses = self._body, self._cfg.dominators.enter, []
        for index in self._run:
            for user, slot in body.users.get(body.names[index] or "", ()):
                op, _, _, args, _ = body.instructions[user]
                point = self._terminator(body.labels[str(args[slot + 1])]) if op == "phi" else user
                if user not in self._run and enter[body.block_of[point]] >= 0:
                    uses.append((index, user, point))
        uses.sort(key=lambda use: (enter[body.block_of[use[2]]], use[2]))
        return uses[:1] + uses[-1:]

    def _stranded_user(self, point: int) -> Obstacle | None:
        for index, user, use in self._outermost_users:
            if point != use and not self._dominates(point, use):
                return Obstacle("user", index, user)
        return None

    # How often, and on which paths

    @cached_property
    def _effectful(self) -> int | None:
        return next((index for index in self._run if self._dependences.effects(index).runs == "same"), None)

    def _bound(self, point: int) -> int | None:
        """An instruction that may run at `point` only if it would have run anyway."""
        if self._effectful is not None:
            return self._effectful
        return next((index for index in self._run if not self._dependences.speculation.is_safe(index, point)), None)

    @cached_property
    def _cut(self) -> Graph:
        """The graph in which each edge into the run's block leads to one more exit instead."""
        again = len(self._body.blocks)
        return Graph([*([again if b == self._home else b for b in edges] for edges in self._cfg.successors), []])

    def _repeats(self, block: int) -> bool:
        """Whether `block` can run twice with no run of the moved instructions between."""
        return block != self._home and self._cut.cycle[block] >= 0

    @cached_property
    def _loop_backs(self) -> dict[int, int]:
        """Each block whose edge closes a cycle that avoids the run's block, and the worst such edge's target."""
        cycle, found = self._cut.cycle, dict[int, int]()
        for source, target in self._cfg.retreating_edges:
            if cycle[source] == cycle[target] >= 0 and (source not in found or not self._ends(source, target)):
                found[source] = target
        return found

    def _ends(self, source: int, target: int) -> bool:
        natural = self._cfg.dominators.dominates(target, source)
        if natural and self._function.loop_ends(target):
            return True
        # `willreturn` holds of the function as it stands: a wait may end only because of what is being moved.
        return "loops-end" in self._function.summary.meaning.move and not any(map(self._dependences.signals, self._run))

    def _endless(self, index: int, trusting: bool = True) -> bool:
        """Whether `index` is a branch that closes a cycle which may not end. Unless `trusting`, any cycle may not."""
        block = self._body.block_of[index]
        if index != self._terminator(block) or block not in self._loop_backs:
            return False
        return not (trusting and self._ends(block, self._loop_backs[block]))

    # Upward

    def _hoisted_over(self, other: int) -> Obstacle | None:
        dependences = self._dependences
        # In a loop that the run leaves, what follows it is passed only by its later runs, which the first one replaces.
        first_time = not self._dominates(self._run.start, other)
        endless = first_time and self._endless(other)
        for index in self._run:
            kind: Kind | None = dependences.data(other, index) or (
                dependences.control(other, index) if first_time else None
            )
            if not kind and endless and not dependences.speculation.is_safe(index, other):
                kind = "endless"
            if kind:
                return Obstacle(kind, index, other, upward=True)
        return None

    @cached_property
    def _upward(self) -> tuple[set[int], Obstacle | None, int | None]:
        """The points above that nothing bars; what bars the next; and the lowest block that lies outside a cycle
        through the run. Going up the dominator tree only ever adds to the instructions that are passed."""
        clear, outside, seen = set[int](), None, set[int]()
        block, stop = self._home, self._run.start
        while True:
            for point in reversed(range(self._body.blocks[block].first, stop)):
                if found := self._missing_operand(point) or self._hoisted_over(point):
                    return clear, found, outside
                clear.add(point)
            parent = self._cfg.dominators.parent[block]
            if parent < 0:
                return clear, None, outside
            for between in self._flood(block, parent, seen):
                if between == self._home:
                    outside = parent
                for other in self._instructions(between):
                    if other not in self._run and (found := self._hoisted_over(other)):
                        return clear, found, outside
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

    @cached_property
    def _bypasses(self) -> dict[int, int]:
        """Each block from which the run's block may never be reached, with a branch that turns away from it."""
        cfg, leading = self._cfg, reach(self._cfg.predecessors, [self._home])
        turning = (b for b in cfg.order if b in leading and b != self._home and not leading >= set(cfg.successors[b]))
        found = {block: self._terminator(block) for block in turning}
        stack = list(found)
        while stack:
            for source in cfg.predecessors[block := stack.pop()]:
                if source != self._home and source not in found:
                    found[source] = found[block]
                    stack.append(source)
        return found

    def _going_up(self, point: int) -> Obstacle | None:
        clear, barrier, outside = self._upward
        block = self._body.block_of[point]
        found = self._leaving_up(point, block, outside) if block != self._home else None
        return found or (None if point in clear else barrier)

    def _leaving_up(self, point: int, block: int, outside: int | None) -> Obstacle | None:
        bound = self._bound(point)
        if bound is not None and block in self._bypasses:
            return Obstacle("more-paths", bound, self._bypasses[block], upward=True)
        counted = self._freeze if self._effectful is None else self._effectful
        if (index := counted if bound is None else bound) is not None and self._repeats(block):
            return Obstacle("more-often", index, point, upward=True)
        if counted is not None and outside is not None and self._cfg.dominators.dominates(block, outside):
            return Obstacle("less-often", counted, point, upward=True)
        return None

    @cached_property
    def _freeze(self) -> int | None:
        return next((index for index in self._run if self._body.instructions[index].op == "freeze"), None)

    # Downward

    @cached_property
    def _dominated(self) -> list[int]:
        dominates = self._cfg.dominators.dominates
        return [block for block in self._cfg.order if block != self._home and dominates(self._home, block)]

    def _sunk_past(self, others: Iterable[int]) -> Obstacle | None:
        dependences = self._dependences
        for other in others:
            for index in self._run:
                kind: Kind | None = dependences.data(index, other) or dependences.control(index, other)
                # A loop that must end is undefined where it does not, so it too may rest on a call that never returns.
                if not kind and dependences.is_missed(index):
                    kind = "endless" if self._endless(other, not dependences.effects(index).stops) else None
                if kind:
                    return Obstacle(kind, index, other)
        return None

    @cached_property
    def _first_below(self) -> Obstacle | None:
        return self._sunk_past(range(self._run.stop, self._body.blocks[self._home].stop))

    @cached_property
    def _downward(self) -> tuple[dict[int, Obstacle], dict[int, Obstacle]]:
        """For each block below, an obstacle on some path to its start, and else the first one inside it."""
        before, inside, region = dict[int, Obstacle](), dict[int, Obstacle](), set(self._dominated)
        for block in (self._home, *self._dominated):
            if block in before:
                continue
            if found := self._first_below if block == self._home else self._sunk_past(self._instructions(block)):
                inside[block], stack = found, [block]
                while stack:
                    for following in self._cfg.successors[stack.pop()]:
                        if following in region and following not in before:
                            before[following] = found
                            stack.append(following)
        return before, inside

    @cached_property
    def _unrepeatable(self) -> int | None:
        return next((index for index in self._run if self._dependences.effects(index).runs != "any"), None)

    def _going_down(self, point: int) -> Obstacle | None:
        block = self._body.block_of[point]
        if block == self._home:
            found = self._first_below
        elif self._unrepeatable is not None and self._repeats(block):
            return Obstacle("more-often", self._unrepeatable, point)
        elif self._effectful is not None and not self._cut.post_dominators.dominates(block, self._home):
            again = self._cfg.post_dominators.dominates(block, self._home)
            return Obstacle("less-often" if again else "fewer-paths", self._effectful, self._terminator(self._home))
        elif block in self._downward[0]:
            return self._downward[0][block]
        else:
            found = self._downward[1].get(block)
        return found if found and found.other is not None and found.other < point else None
