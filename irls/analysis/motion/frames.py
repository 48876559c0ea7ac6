"""What a plain computation owes to a coroutine's frame, once the coroutine is cut up at its suspends.

A value that lives across a suspend is read back from the frame, which must then still be there. A slot whose lifetime
crosses no suspend stays on the stack, where it has another address after each of them. A `byval` parameter that
is used after one is copied into the frame.
"""

from collections.abc import Callable, Iterable

from irls.analysis.solve.function import Function
from irls.analysis.solve.sites import BY_COPY
from irls.lazy import cached_property


class Frame:
    def __init__(self, function: Function, may_precede: Callable[[int, int], bool]) -> None:
        self._function, self._body, self._may_precede = function, function.body, may_precede

    def uses_a_slot(self, index: int) -> bool:
        """Whether an operand is the address of an alloca or of a `byval` copy, or is computed from one."""
        return index in self._slot_users

    def may_be_released_by(self, index: int) -> bool:
        """Any call with effects may be the deallocator, if it follows `coro.free` or is handed the frame."""
        return index in self._frame_users or any(self._may_precede(each, index) for each in self._calls("coro.free"))

    def _calls(self, intrinsic: str) -> list[int]:
        return self._intrinsics.get(intrinsic, [])

    @cached_property
    def _intrinsics(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, site in self._function.summary.sites.items():
            found.setdefault(site.intrinsic, []).append(index)
        return found

    @cached_property
    def _slot_users(self) -> set[int]:
        allocas = (index for index, each in enumerate(self._body.instructions) if each.op == "alloca")
        return self._users(allocas, (each.name for each in self._body.parameters if BY_COPY & each.attributes.keys()))

    @cached_property
    def _frame_users(self) -> set[int]:
        begins = [*self._calls("coro.begin"), *self._calls("coro.begin.custom.abi")]
        memory = [str(value) for index in begins for value in self._body.instructions[index].arguments[1:2]]
        return self._users([*begins, *self._calls("coro.frame")], memory)

    def _users(self, definitions: Iterable[int], values: Iterable[str] = ()) -> set[int]:
        """Of these, and of all that is computed from them."""
        body, found = self._body, set[int]()
        pending = [*(body.names[index] for index in definitions), *values]
        while pending:
            for user, _ in body.users.get(pending.pop() or "", ()):
                if user not in found and body.instructions[user].op != "load":
                    pending.append(body.names[user])
                found.add(user)
        return found
