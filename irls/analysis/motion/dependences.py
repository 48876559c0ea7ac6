"""Why two instructions cannot change places, if they cannot. Operands and control flow are not looked at here.

The question is always put in the order of execution, whichever of the two is the one that moves.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from typing import Literal

from irls.analysis.control.ranges import Ranges
from irls.analysis.memory.alias import Aliases, Location
from irls.analysis.memory.metadata import AliasMetadata
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.windows import Window, Windows
from irls.analysis.motion.callees import UNSTATED_READS, Callees
from irls.analysis.motion.collector import Collector
from irls.analysis.motion.effects import (
    CONVERGENCE,
    FUNCLET,
    HIDDEN,
    LIVENESS,
    NOTHING,
    STACK,
    THREAD,
    Access,
    Effects,
    effects_of,
)
from irls.analysis.motion.frames import Frame
from irls.analysis.motion.jumps import Jumps
from irls.analysis.motion.places import Pins
from irls.analysis.motion.speculation import Speculation
from irls.analysis.solve.facts import WRITE
from irls.analysis.solve.function import Function
from irls.ir.words import ACCESSES

Dependence = Literal[
    "wall", "funclet", "thread", "convergence", "stack", "lifetime", "hidden", "scope", "ordering", "memory",
    "guards", "skipped", "frame", "jump", "safepoint",
]  # fmt: skip

_STATES: dict[int, Dependence] = {
    STACK: "stack",
    CONVERGENCE: "convergence",
    HIDDEN: "hidden",
    LIVENESS: "lifetime",
    THREAD: "thread",
    FUNCLET: "funclet",
}


class Dependences:
    def __init__(self, function: Function) -> None:
        self.function, self._body = function, function.body
        self._aliases, self._metadata = Aliases(function), AliasMetadata(function.scope)
        self.effects: Callable[[int], Effects] = cache(partial(effects_of, function, self._aliases))
        ranges = Ranges(function.flow)
        self._windows = Windows(function.body, function.scope, ranges)
        self._callees, self.jumps = Callees(function), Jumps(function)
        self._walls: dict[int, bool] = {}
        self.places, self._collector = Pins(function), Collector(function, self.effects)
        self._frame = Frame(function, self.places, self.effects)
        self.speculation = Speculation(function, self._aliases, ranges, self.jumps, self.effects)

    def _has(self, rule: str, *indices: int) -> bool:
        return any(rule in self.function.meaning(index).move for index in indices)

    def control(self, first: int, second: int) -> Dependence | None:
        """What goes wrong if one of the two does not pass control on."""
        if self.effects(first).stops and not self.speculation.is_safe(second, first):
            return "guards"
        if self.effects(second).stops and self.is_missed(first, second):
            return "skipped"
        return None

    def is_missed(self, index: int, at: int | None = None) -> bool:
        """If the function is left at `at`, or else anywhere, before the instruction has run."""
        return self.effects(index).visible and not self.speculation.is_private_write(index, at)

    def data(self, first: int, second: int) -> Dependence | None:
        if self.is_wall(first) or self.is_wall(second):
            return "wall"
        if found := self._by_effects(first, second):
            return found
        if self._jumps_past(first, second) or self._jumps_past(second, first):
            return "jump"
        if self._collector.separates(first, second):
            return "safepoint"
        return "frame" if self._needs_frame(first, second) or self._needs_frame(second, first) else None

    def is_wall(self, index: int) -> bool:
        """A wrapper such as `_mm_empty` switches between MMX and x87 too. On some targets x87 computes any type."""
        if index not in self._walls:
            effects = self.effects(index)
            self._walls[index] = effects.wall or (effects.relaxed and "mmx" in self._callees.promises(index))
        return self._walls[index]

    def _jumps_past(self, call: int, other: int) -> bool:
        return self.effects(call).stops and self.jumps.outlived_by(other) is not None

    def _needs_frame(self, index: int, other: int) -> bool:
        if self._has("suspends", index):
            return not self._frame.may_cross(other)
        return index in self._frame.releases

    def _by_effects(self, first: int, second: int) -> Dependence | None:
        one, other = self.effects(first), self.effects(second)
        if one is NOTHING or other is NOTHING:
            return None
        if self._orders(first, second):
            return "ordering"
        if self._clobbers(first, second) or self._clobbers(second, first):
            return "lifetime" if self._has("lifetime", first, second) else "memory"
        if self.signals(first) and self.may_poll(second):
            return "ordering"
        if self._may_see_one_place(first, second) and self.may_poll(first) and self.may_poll(second):
            return "ordering"
        if self._declares_scope(first, second) or self._declares_scope(second, first):
            return "scope"
        if self._releases_slot(first, second) or self._releases_slot(second, first):
            return "stack"
        if self._may_share_an_address(first, second):
            return "lifetime"
        if self._sees_stack_move(first, second) or self._sees_stack_move(second, first):
            return "stack"
        shared = one.writes & other.reads | one.reads & other.writes | one.writes & other.writes & ~LIVENESS
        if shared & CONVERGENCE and not self._has("convergent", first, second):
            shared &= ~CONVERGENCE
        if shared & (HIDDEN | LIVENESS) and self._has("claims-live", first, second):
            return "lifetime"
        found = next((kind for state, kind in _STATES.items() if shared & state), None)
        found = found or ("ordering" if self._hands_over(first, second) else None)
        return found or self._breaks_promise(first, second) or self._breaks_promise(second, first)

    def _hands_over(self, first: int, second: int) -> bool:
        """A fence in a callee also orders an object that is private for now. A later callee or the caller may publish
        it with a monotonic store, and the caller may have waited for it with a monotonic load."""
        one, other = self.effects(first), self.effects(second)
        releases = other.fences and not other.acquires
        return (releases and self._touches_shared(one)) or (one.fences and other.borrows)

    def _touches_shared(self, effects: Effects) -> bool:
        return effects.borrows or any(map(self._is_shared, effects.accesses))

    def _orders(self, first: int, second: int) -> bool:
        """A plain access may enter the stretch between an acquire and a release, and never leave it."""
        one, other = self.effects(first), self.effects(second)
        if one.atomic and other.atomic:
            strong = one.acquires or one.releases or other.acquires or other.releases
            return strong or self._may_overlap(first, second)
        for atomic, plain, ordered in ((one, other, one.acquires), (other, one, other.releases)):
            if (atomic.acquires or atomic.releases) and (
                plain.elsewhere or (plain.reads | plain.writes) & HIDDEN or plain.reads & LIVENESS
            ):
                return True
            if ordered and plain.writes & STACK and plain.writes & LIVENESS:
                return True
            fenced = ordered or ((plain.relaxed or plain.unordered) and (atomic.acquires or atomic.releases))
            if fenced and self._touches_shared(plain):
                return True
            if atomic.atomic and plain.relaxed and (plain.elsewhere or self._may_overlap(first, second)):
                return True
        return False

    def signals(self, index: int) -> bool:
        """Whether it may write something that another thread, or a device, is waiting to see."""
        effects = self.effects(index)
        shared = effects.elsewhere & WRITE or any(self._is_shared(a) for a in effects.accesses if a.mode & WRITE)
        return bool(effects.writes & HIDDEN or (shared and (effects.atomic or self._may_hold_atomics(index))))

    def may_poll(self, index: int) -> bool:
        """Whether it is a call that may hold monotonic loads of shared memory, as one that only reads may.

        Each run may then see a later value. One that is sure to return may still spin until a write is answered.
        """
        effects = self.effects(index)
        shared = effects.elsewhere or any(map(self._is_shared, effects.accesses))
        return bool(shared) and self._may_hold_atomics(index)

    def _may_see_one_place(self, one: int, other: int) -> bool:
        """Of two calls."""
        mine, theirs = self.effects(one), self.effects(other)
        return (
            mine.relaxed
            and theirs.relaxed
            and bool(mine.elsewhere or theirs.elsewhere or self._may_overlap(one, other))
        )

    def _is_shared(self, access: Access) -> bool:
        return self._aliases.is_shared(access.location)

    def _may_hold_atomics(self, index: int) -> bool:
        return self.effects(index).relaxed and self._callees.may_hold_atomics(self.function.site(index))

    def _shows_slot(self, marker: int) -> bool:
        return any(self._aliases.shows_its_address(access.location) for access in self.effects(marker).accesses)

    def _may_share_an_address(self, first: int, second: int) -> bool:
        """Two slots that were alive together could come to, and so could a slot and one of a callee's."""
        markers = [self.function.meaning(index).move.get("lifetime") for index in (first, second)]
        starts, ends = markers[0] == "llvm.lifetime.start", markers[1] == "llvm.lifetime.end"
        if starts and ends:
            return True
        if ends:
            return self._shows_slot(second) and self._callees.may_take_stack(first)
        return starts and self._shows_slot(first) and self._callees.may_take_stack(second)

    def _sees_stack_move(self, call: int, other: int) -> bool:
        is_dynamic = self._has("allocates", other) and not self.function.summary.is_static(other)
        return (is_dynamic or self._has("restores-stack", other)) and self._callees.may_take_stack(call)

    def _breaks_promise(self, call: int, other: int) -> Dependence | None:
        """One that is made inside the callee, of an object that `other` touches or whose life it starts or ends."""
        if not self.effects(call).relaxed or not (promises := self._callees.promises(call)):
            return None
        effects = self.effects(other)
        if "hidden-state" in promises and self._uses_hidden_state(other):
            return "hidden"
        # `nosync` speaks of other threads, and allows a fence against a signal handler.
        fences_unsaid = "orders" in promises and not self.effects(call).fences
        if fences_unsaid and (effects.atomic or effects.elsewhere or self._touches_shared(effects)):
            return "ordering"
        orders = effects.acquires or effects.releases
        unnamed = (effects.elsewhere and not effects.only_errno) or effects.writes & STACK or orders
        if not unnamed and not any(self._aliases.may_be_given(access.location, call) for access in effects.accesses):
            return None
        if promises & {"claims-live", *UNSTATED_READS} and (effects.writes & LIVENESS or orders):
            return "lifetime"
        writes = effects.elsewhere & WRITE or any(access.mode & WRITE for access in effects.accesses)
        return "memory" if "stores-back" in promises or (writes and promises & UNSTATED_READS) else None

    def _uses_hidden_state(self, index: int) -> bool:
        effects = self.effects(index)
        inside = effects.relaxed and "hidden-state" in self._callees.promises(index)
        return inside or bool((effects.reads | effects.writes) & HIDDEN)

    def _may_overlap(self, one: int, other: int) -> bool:
        pairs = product(self.effects(one).accesses, self.effects(other).accesses)
        return any(self._overlap(one, mine, other, theirs) is not False for mine, theirs in pairs)

    def _window(self, index: int, access: Access) -> Window:
        return Window(index, access.slot or 0, access.location.size, access.upward)

    def _overlap(self, one: int, mine: Access, other: int, theirs: Access) -> bool | None:
        """True where they surely share a byte, False where they cannot, and None where they may."""
        if self.jumps.mixes_turns:
            # Only the objects count, and not the offsets into them.
            mine, theirs = (Access(each.location._replace(size=None), each.mode, None) for each in (mine, theirs))
        if mine.slot is None or theirs.slot is None:
            return self._aliases.overlap(mine.location, theirs.location)
        spaces = [
            self._body.instructions[i].form.types[a.slot or 0].scalar.size for i, a in ((one, mine), (other, theirs))
        ]
        base = mine.location.address.base
        if spaces[0] != spaces[1] and base == theirs.location.address.base:
            # The `null` of one address space lies at no known distance from that of another.
            return None
        found = self._aliases.overlap(mine.location, theirs.location)
        if found is None and self._windows.are_apart(self._window(one, mine), self._window(other, theirs)):
            return False
        return found

    def _clobbers(self, one: int, other: int) -> bool:
        """Whether `one` writes what `other` touches, or reaches it as escaped memory."""
        mine, theirs = self.effects(one), self.effects(other)
        if mine.elsewhere & WRITE and theirs.elsewhere and not self._scopes_differ(one, other):
            return True
        for access in theirs.accesses:
            reached = mine.elsewhere and mine.elsewhere & self._exposure(access.location, one)
            if (
                reached
                and mine.only_errno
                and access.slot is not None
                and not self._windows.may_be_errno(self._window(other, access))
            ):
                reached = 0
            if reached and (reached | access.mode) & WRITE and not self._scopes_differ(one, other):
                return True
            for own in mine.accesses:
                overlap = own.mode & WRITE and self._overlap(one, own, other, access)
                if overlap or (overlap is None and not self._declared_apart(one, other)):
                    return True
        return False

    def _exposure(self, location: Location, at: int) -> int:
        return self._aliases.exposure(location, None if self._aliases.is_published_atomically(location) else at)

    def _scopes_differ(self, one: int, other: int) -> bool:
        """Scopes speak of accesses, and not of freeing or of the end of a lifetime."""
        if self._has("lifetime", one, other) or self._frees(one) or self._frees(other):
            return False
        return self._metadata.scopes_differ(self._body.instructions[one], self._body.instructions[other])

    def _frees(self, index: int) -> bool:
        """Itself, in a callee, or through another thread."""
        site = self.function.summary.sites.get(index)
        return site is not None and (site.frees is not None or self.effects(index).frees)

    def _declared_apart(self, one: int, other: int) -> bool:
        writer, second = self._body.instructions[one], self._body.instructions[other]
        unchanging = second.op == "load" and self._has("invariant", other)
        if {writer.op, second.op} <= ACCESSES and (unchanging or self._metadata.types_differ(writer, second)):
            return True
        return self._scopes_differ(one, other)

    def _declares_scope(self, declaration: int, user: int) -> bool:
        """A scope starts anew at each run of its declaration: in a loop it says nothing across turns."""
        if not self._has("declares-scope", declaration):
            return False
        instructions, scopes = self._body.instructions, self._metadata.scopes
        declared = scopes(instructions[declaration].args[0])
        return any(declared & scopes(instructions[user].attachment(kind)) for kind in ("!alias.scope", "!noalias"))

    def _releases_slot(self, restore: int, user: int) -> bool:
        if not self._has("restores-stack", restore):
            return False
        effects = self.effects(user)
        lasting = (
            access.location.objects and all(map(self._lasts, access.location.objects)) for access in effects.accesses
        )
        return bool(effects.elsewhere) or not all(lasting)

    def _lasts(self, target: Object) -> bool:
        if target.kind is Kind.FRAME:
            return bool(target.name) and self.function.summary.is_permanent(target.at)
        # Only an allocation that is an object of its own: any other may be a part of a dynamic alloca.
        return target.kind in (Kind.PARAMETER, Kind.GLOBAL) or (target.kind is Kind.HEAP and not target.kept)
