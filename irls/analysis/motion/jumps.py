"""The values that a second return of `setjmp` finds again, and that may have been computed anew by then.

Each value has one place in the frame, so after a `longjmp` it holds what its instruction gave last. To run that
instruction before a jump that it used to follow, or on a path that jumps instead, overwrites it.
"""

from irls.analysis.control.order import Order
from irls.analysis.solve.function import Function
from irls.lazy import cached_property


class Jumps:
    def __init__(self, function: Function) -> None:
        self._body, sites = function.body, function.summary.sites.items()
        self._setjmps = sorted(index for index, site in sites if "returns_twice" in site.attributes)
        self._order = Order(self._body, self._body.cfg.successors, returns_twice=False)
        self._runs_later = self._order.after(self._setjmps)
        self._found: dict[int, int | None] = {}

    @cached_property
    def mixes_turns(self) -> bool:
        """Whether a second return may find a newer value than the first did.

        Then no earlier test or access, and no value that was computed from it, is sure to speak of the same one.
        """
        indices = range(len(self._body.instructions)) if self._setjmps else ()
        return any(self.outlived_by(index) is not None for index in indices)

    def outlived_by(self, index: int) -> int | None:
        """A `setjmp` across which the result lives, if the instruction may also run after one."""
        if not self._runs_later(index):
            return None
        if index not in self._found:
            uses = self._body.users.get(self._body.names[index] or "", ())
            crossed = (self._crossed(index, user, slot) for user, slot in uses)
            self._found[index] = next((each for each in crossed if each is not None), None)
        return self._found[index]

    def _crossed(self, definition: int, user: int, slot: int) -> int | None:
        body = self._body
        if source := body.instructions[user].source_of(slot):
            user = body.blocks[body.labels[source]].stop - 1
            if user in self._setjmps:
                return user
        return self._order.between([definition], self._setjmps, user)
