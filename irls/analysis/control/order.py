"""Whether one instruction may run after another: the one place that answers it, for a pair or for many at once."""

from collections.abc import Callable, Iterable

from irls.ir.body import Body
from irls.ir.cfg import Edges, components, reach, reverse
from irls.lazy import cached_property

MOST_EXACT_BLOCKS = 4000
"""In a larger function, the answer for a pair takes all blocks to lie in one line."""


class Order:
    """With `returns_twice`, a longjmp can lead from anywhere back to a setjmp, so anything may run after anything."""

    def __init__(self, body: Body, successors: Edges, returns_twice: bool) -> None:
        self._body, self._successors, self._returns_twice = body, successors, returns_twice

    def after(self, indices: Iterable[int]) -> Callable[[int], bool]:
        """A test of whether an instruction may run after one of these has."""
        return self._beyond(sorted(indices, reverse=True), self._successors, 1)

    def before(self, indices: Iterable[int]) -> Callable[[int], bool]:
        """A test of whether one of these may run after an instruction has."""
        return self._beyond(sorted(indices), reverse(self._successors), -1)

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
