"""What a plain computation owes to a coroutine's frame, once the coroutine is cut up at its suspends.

A value that lives across a suspend is read back from the frame, which must then still be there. A slot whose lifetime
crosses no suspend stays on the stack, where it has another address after each of them. A `byval` parameter that
is used after one is copied into the frame. Each part has its own copy of a block, with its own `blockaddress`.
"""

from collections.abc import Callable, Iterable

from irls.analysis.motion.effects import has_constant, types_within
from irls.analysis.motion.places import Pins
from irls.analysis.solve.function import Function
from irls.analysis.solve.sites import BY_COPY
from irls.ir.types import Type
from irls.lazy import cached_property

_PLAIN = ("void", "metadata", "int", "byte", "float", "array", "struct")


def _fits(type_: Type) -> bool:
    """A frame has a fixed size, holds no target's own kind of pointer, and is not shown to a collector."""
    return type_.kind in _PLAIN or (type_.kind == "vector" and not type_.flag) or (type_.kind, type_.size) == ("ptr", 0)


class Frame:
    def __init__(self, function: Function, pins: Pins, may_precede: Callable[[int, int], bool]) -> None:
        self._function, self._body, self._may_precede = function, function.body, may_precede
        self._pins = pins

    def may_cross(self, index: int) -> bool:
        """Whether it gives the same on either side of a suspend, and the frame can carry its operands and result."""
        instruction = self._body.instructions[index]
        if index in self._slot_users or has_constant(instruction, ["blockaddress"]):
            return False
        types = types_within(self._function, (*instruction.form.types, instruction.form.result))
        users = self._body.users.get(self._body.names[index] or "", ())
        return all(map(_fits, types)) and all(self._is_there(user) for user, _ in users)

    def _is_there(self, index: int) -> bool:
        """Whether the frame can still be read when the instruction runs. A phi may run on any edge into its block."""
        return not self._pins.is_suspended(index) and not self._after_release(index)

    @cached_property
    def _after_release(self) -> Callable[[int], bool]:
        calls = (index for index, site in self._function.summary.sites.items() if not site.intrinsic)
        releases = [*filter(self.may_be_released_by, calls), *self._calls("coro.destroy"), *self._calls("coro.end")]
        return self._function.flow.order.after(releases)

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
        """Those with an operand that is the address of an alloca or of a `byval` copy, or is computed from one."""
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
