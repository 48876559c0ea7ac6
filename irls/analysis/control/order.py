"""Whether one instruction may run after another: the one place that answers it, for a pair or for many at once."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from irls.ir.body import Body
from irls.ir.cfg import Edges, components, reach, reverse
from irls.lazy import cached_property

MOST_EXACT_BLOCKS = 4000
"""In a larger function, the answer for a pair takes all blocks to lie in one line."""
MOST_WALKED_BLOCKS = 300
"""Past so many blocks between two instructions, anything may run in between."""


def _last_below(indices: Sequence[int], stop: int) -> int:
    at = bisect_left(indices, stop)
    return indices[at - 1] if at else -1


class Order:
    """With `returns_twice`, a longjmp can lead from anywhere back to a setjmp, so anything may run after anything."""

    def __init__(self, body: Body, successors: Edges, returns_twice: bool) -> None:
        self._body, self._successors, self._returns_twice = body, successors, returns_twice

    def after(self, indices: Iterable[int]) -> Callable[[int], bool]:
        """A test of whether an instruction may run after one of these has."""
        return self._beyond(sorted(indices, reverse=True), self._successors, 1)

    def before(self, indices: Iterable[int]) -> Callable[[int], bool]:
        """A test of whether one of these may run after an instruction has."""
        return self._beyond(sorted(indices), self._predecessors, -1)

    def _beyond(self, indices: list[int], edges: Edges, direction: int) -> Callable[[int], bool]:
        if self._returns_twice:
            return lambda _: bool(indices)
        block_of = self._body.block_of
        outermost = {block_of[index]: index for index in indices}
        blocks = reach(edges, [following for block in outermost for following in edges[block]])
        return lambda at: block_of[at] in blocks or (at - outermost.get(block_of[at], at)) * direction > 0

    def may_precede(self, first: int, second: int) -> bool:
        """Whether instruction `first` may have run by the time that `second` has."""
        block = self._body.block_of[first]
        one, other = self._component[block], self._component[self._body.block_of[second]]
        if self._returns_twice:
            return True
        if one == other:
            return first <= second or len(self._components[one]) > 1 or block in self._successors[block]
        return one > other and (len(self._successors) > MOST_EXACT_BLOCKS or bool(self._leads_to[one] >> other & 1))

    def between(
        self, starts: Sequence[int], among: Sequence[int], stop: int, *, from_start: bool = False
    ) -> int | None:
        """One of `among` that may run before `stop`, with none of `starts` since. Both lists are sorted.

        One that is in both counts only with `from_start`.
        """
        if not among or self._returns_twice:
            return among[0] if among else None
        blocks, block = self._body.blocks, self._body.block_of[stop]
        pending, seen = [(block, stop)], set[int]()
        while pending:
            block, stop = pending.pop()
            first, start, found = blocks[block].first, _last_below(starts, stop), _last_below(among, stop)
            if found >= first and found + from_start > start:
                return found
            for source in self._predecessors[block] if start < first else ():
                if source not in seen:
                    seen.add(source)
                    pending.append((source, blocks[source].stop))
            if len(seen) > MOST_WALKED_BLOCKS:
                return among[0]
        return None

    @cached_property
    def _predecessors(self) -> list[list[int]]:
        return reverse(self._successors)

    @cached_property
    def _components(self) -> list[list[int]]:
        return components(self._successors)

    @cached_property
    def _component(self) -> dict[int, int]:
        """A block leads only to components with its own number or a lower one."""
        return {block: number for number, blocks in enumerate(self._components) for block in blocks}

    @cached_property
    def _leads_to(self) -> list[int]:
        """For each component, a bit set of those that it leads to. It takes quadratic space."""
        found: list[int] = []
        for number, blocks in enumerate(self._components):
            found.append(1 << number)
            for block in blocks:
                for following in self._successors[block]:
                    found[number] |= found[self._component[following]]
        return found
