"""What a function with `gc` owes to a collector that moves objects.

At a safepoint, LLVM updates only the pointers that are values of their own, or lanes of a vector. One in an aggregate,
in a slot or in an integer goes stale. So what may put a pointer there, or take it out, passes no safepoint.
Which pointers are updated is up to the strategy, so an access passes only if its object is a slot or a global.
"""

from collections.abc import Callable

from irls.analysis.memory.objects import Kind, Object
from irls.analysis.motion.effects import Effects, sees_objects_move, types_within
from irls.analysis.solve.function import Function
from irls.ir.instructions import ADDRESS_SLOT, accessed_type
from irls.ir.types import Type

_NO_SAFEPOINT = frozenset({"speculatable", "annotation", "assumes", "lifetime"})


class Collector:
    def __init__(self, function: Function, effects: Callable[[int], Effects]) -> None:
        self._function, self._body, self._effects = function, function.body, effects
        self._is_there = "collected" in function.summary.meaning.move
        edges = self._body.cfg.retreating_edges if self._is_there else ()
        self._polls = {self._body.blocks[source].stop - 1 for source, _ in edges}

    def separates(self, one: int, other: int) -> bool:
        pairs = ((one, other), (other, one)) if self._is_there else ()
        return any(self._may_collect(point) and self._may_hide(index) for point, index in pairs)

    def _may_collect(self, index: int) -> bool:
        """A call becomes a safepoint whatever its `memory` attribute says, and a loop may be given one."""
        site = self._function.summary.sites.get(index)
        if site is None:
            return index in self._polls
        return not site.intrinsic or _NO_SAFEPOINT.isdisjoint(self._function.meaning(index).move)

    def _may_hide(self, index: int) -> bool:
        op, _, form, _, _ = self._body.instructions[index]
        if op in ADDRESS_SLOT:
            return self._holds_pointers(accessed_type(form)) or not self._stays_put(index)
        types = (self._function.scope.resolve(each) for each in (*form.types, form.result) if each)
        packs = any(each.kind in ("struct", "array") and self._holds_pointers(each) for each in types)
        return packs or sees_objects_move(self._function, index) or bool(self._effects(index).accesses)

    def _stays_put(self, index: int) -> bool:
        """Whether its object is out of a collector's hands. A `gcroot` is not: a safepoint reads and updates it."""
        found = [access.location.objects for access in self._effects(index).accesses]
        return bool(found) and all(objects and all(map(self._is_fixed, objects)) for objects in found)

    def _is_fixed(self, target: Object) -> bool:
        if target.kind is not Kind.FRAME:
            return target.kind is Kind.GLOBAL
        return bool(target.name) and not any("pinned" in self._function.meaning(each.at).move for each in target.events)

    def _holds_pointers(self, type_: Type) -> bool:
        """The strategies that update values do so only outside address space 0."""
        return any(each.kind == "ptr" and each.size for each in types_within(self._function, [type_]))
