"""What a plain computation owes to a coroutine's frame, once the coroutine is cut up at its suspends.

A value that lives across a suspend is read back from the frame, which must then still be there. A slot whose lifetime
crosses no suspend stays on the stack, where it has another address after each of them. A `byval` parameter that
is used after one is copied into the frame. Each part has its own copy of a block, with its own `blockaddress`.
"""

from collections.abc import Callable, Iterable, Iterator

from irls.analysis.motion.effects import Effects, has_constant, types_within
from irls.analysis.motion.places import Pins
from irls.analysis.solve.function import Function
from irls.analysis.solve.sites import BY_COPY
from irls.ir.types import Type
from irls.ir.values import integer_value
from irls.lazy import cached_property

_PLAIN = ("int", "byte", "float", "array", "struct", "vector")


class Frame:
    def __init__(self, function: Function, pins: Pins, effects: Callable[[int], Effects]) -> None:
        self._function, self._body, self._pins, self._effects = function, function.body, pins, effects

    def may_cross(self, index: int) -> bool:
        """Whether it gives the same on either side of a suspend, and the frame can carry its operands and result."""
        instruction = self._body.instructions[index]
        if index in self._slot_users or has_constant(instruction, ["blockaddress"]):
            return False
        site = self._function.summary.sites.get(index)
        if site and site.is_refused_intrinsic:
            # A target's intrinsic may tell which thread runs it, even if it is `speculatable`.
            return False
        types = types_within(self._function, (*instruction.form.types, instruction.form.result))
        users = self._body.users.get(self._body.names[index] or "", ())
        return all(map(self._fits, types)) and all(self._is_there(user) for user, _ in users)

    def _fits(self, type_: Type) -> bool:
        """A frame has a fixed size, holds no target's own kind of pointer, and is not shown to a collector."""
        if type_.kind in ("void", "metadata") or (type_.kind, type_.size) == ("ptr", 0):
            return True
        extent = self._function.scope.extent(type_) if type_.kind in _PLAIN else None
        return extent is not None and not extent.scalable and extent.align <= self._alignment

    @cached_property
    def _alignment(self) -> int:
        """What `coro.id` says of the frame's memory. LLVM aligns a field by its type, whatever that is."""
        usual = 2 * self._function.scope.layout.pointer()[0] // 8
        stated = (integer_value(self._body.instructions[index].args[0]) for index in self._calls("coro.id"))
        return min((usual if each == 0 else each or 1 for each in stated), default=usual)

    def _is_there(self, index: int) -> bool:
        """Whether the frame can still be read when the instruction runs. A phi may run on any edge into its block."""
        return not self._pins.is_suspended(index) and not self._after_release(index)

    @cached_property
    def _after_release(self) -> Callable[[int], bool]:
        return self._function.flow.order.after([*self.releases, *self._calls("coro.destroy"), *self._calls("coro.end")])

    @cached_property
    def releases(self) -> set[int]:
        """What may free the frame or overwrite it. An inlined deallocator is only stores, and any callee may have one.

        That is each effect that follows `coro.free` or is not sure to be followed by a use of the frame, and each call
        with effects that is handed the frame.
        """
        if not self._begins:
            return set()
        sites, freed = self._function.summary.sites, self._function.flow.order.after(self._calls("coro.free"))
        handed = (index for index in self._frame_users if index in sites and not sites[index].intrinsic)
        suspects = {*filter(freed, range(len(self._body.instructions))), *self._last_stretch(), *handed}
        return {index for index in suspects if self._effects(index).visible}

    def _last_stretch(self) -> Iterator[int]:
        """The instructions after which the function may be left with no further sign that the frame is there."""
        body, cfg = self._body, self._body.cfg
        exits = (block for block, following in enumerate(cfg.successors) if not following)
        pending = [block for block in exits if body.instructions[body.blocks[block].stop - 1].op != "unreachable"]
        seen = set(pending)
        while pending:
            block = pending.pop()
            for index in reversed(range(body.blocks[block].first, body.blocks[block].stop)):
                if self._shows_frame(index):
                    break
                yield index
            else:
                pending += set(cfg.predecessors[block]) - seen
                seen.update(cfg.predecessors[block])

    def _shows_frame(self, index: int) -> bool:
        """A `coro.end` that unwinds marks the coroutine as done, in its frame."""
        site = self._function.summary.sites.get(index)
        if site and site.intrinsic == "coro.end":
            return self._body.instructions[index].arguments[1:2] == ("true",)
        return site is not None and site.intrinsic.startswith(("coro.suspend", "coro.free"))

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
        allocas = self._body.where("alloca")
        return self._users(allocas, (each.name for each in self._body.parameters if BY_COPY & each.attributes.keys()))

    @cached_property
    def _begins(self) -> list[int]:
        return [*self._calls("coro.begin"), *self._calls("coro.begin.custom.abi")]

    @cached_property
    def _frame_users(self) -> set[int]:
        memory = [str(value) for index in self._begins for value in self._body.instructions[index].arguments[1:2]]
        return self._users([*self._begins, *self._calls("coro.frame")], memory)

    def _users(self, definitions: Iterable[int], values: Iterable[str] = ()) -> set[int]:
        """Of these, and of all that is computed from them. A pointer that is loaded may be one of them again."""
        body, found = self._body, set[int]()
        pending = [*(body.names[index] for index in definitions), *values]
        while pending:
            for user, _ in body.users.get(pending.pop() or "", ()):
                op, _, form, _, _ = body.instructions[user]
                if user not in found and (op != "load" or (form.result and form.result.kind == "ptr")):
                    pending.append(body.names[user])
                found.add(user)
        return found
