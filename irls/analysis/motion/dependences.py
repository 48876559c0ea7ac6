"""Why two instructions cannot change places, if they cannot. Operands and control flow are not looked at here.

The question is always put in the order of execution, whichever of the two is the one that moves.
"""

from typing import Literal

from irls.analysis.memory.alias import Aliases, Location
from irls.analysis.memory.metadata import AliasMetadata
from irls.analysis.motion.effects import (
    CONVERGENCE,
    FUNCLET,
    HIDDEN,
    LIVENESS,
    NOTHING,
    STACK,
    THREAD,
    Effects,
    effects_of,
    is_convergent,
)
from irls.analysis.motion.speculation import Speculation
from irls.analysis.solve.facts import WRITE
from irls.analysis.solve.function import Function
from irls.ir.words import ACCESSES

Dependence = Literal[
    "wall", "funclet", "thread", "convergence", "stack", "lifetime", "hidden", "scope", "ordering", "memory",
    "guards", "skipped",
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
        self._effects: dict[int, Effects] = {}
        self.speculation = Speculation(function, self._aliases, self.effects)

    def effects(self, index: int) -> Effects:
        if index not in self._effects:
            self._effects[index] = effects_of(self.function, self._aliases, index)
        return self._effects[index]

    def intrinsic(self, index: int) -> str:
        return self.function.site(index).intrinsic if self._body.instructions[index].form.call else ""

    def control(self, first: int, second: int) -> Dependence | None:
        """What goes wrong if one of the two does not pass control on."""
        if self.effects(first).stops and not self.speculation.is_safe(second, first):
            return "guards"
        if self.effects(second).stops and self.is_missed(first, second):
            return "skipped"
        return None

    def is_missed(self, index: int, at: int | None = None) -> bool:
        """If the function is left at `at`, or else anywhere, before the instruction has run."""
        return self.effects(index).visible and not self.speculation.is_private_store(index, at)

    def data(self, first: int, second: int) -> Dependence | None:
        one, other = self.effects(first), self.effects(second)
        if one.wall or other.wall:
            return "wall"
        if one is NOTHING or other is NOTHING:
            return None
        if self._orders(first, second):
            return "ordering"
        if self._clobbers(first, second) or self._clobbers(second, first):
            marker = self.intrinsic(first).startswith("lifetime.") or self.intrinsic(second).startswith("lifetime.")
            return "lifetime" if marker else "memory"
        if self._declares_scope(first, second) or self._declares_scope(second, first):
            return "scope"
        if self._releases_slot(first, second) or self._releases_slot(second, first):
            return "stack"
        if other.fences and any(self._aliases.escapes_to_a_call(access.location) for access in one.accesses):
            # A later callee may publish the object with a monotonic store, which that fence orders.
            return "ordering"
        if (self.intrinsic(first), self.intrinsic(second)) == ("lifetime.start", "lifetime.end"):
            # Two slots that were alive together could come to share an address.
            return "lifetime"
        shared = one.writes & other.reads | one.reads & other.writes | one.writes & other.writes & ~LIVENESS
        if shared & CONVERGENCE and not any(is_convergent(self.function, index) for index in (first, second)):
            shared &= ~CONVERGENCE
        return next((kind for state, kind in _STATES.items() if shared & state), None)

    def _orders(self, first: int, second: int) -> bool:
        """A plain access may enter the stretch between an acquire and a release, and never leave it."""
        one, other = self.effects(first), self.effects(second)
        if one.atomic and other.atomic:
            strong = one.acquires or one.releases or other.acquires or other.releases
            return strong or self._may_overlap(one, other)
        for atomic, plain, ordered in ((one, other, one.acquires), (other, one, other.releases)):
            if (atomic.acquires or atomic.releases) and (
                plain.elsewhere or (plain.reads | plain.writes) & HIDDEN or plain.reads & LIVENESS
            ):
                return True
            if ordered and plain.writes & STACK and plain.writes & LIVENESS:
                return True
            fenced = ordered or (plain.relaxed and (atomic.acquires or atomic.releases))
            if fenced and any(self._aliases.exposure(access.location) for access in plain.accesses):
                return True
            if atomic.atomic and plain.relaxed and (plain.elsewhere or self._may_overlap(atomic, plain)):
                return True
        return False

    def _may_overlap(self, one: Effects, other: Effects) -> bool:
        overlaps = (self._aliases.overlap(a.location, b.location) for a in one.accesses for b in other.accesses)
        return any(overlap is not False for overlap in overlaps)

    def _clobbers(self, one: int, other: int) -> bool:
        """Whether `one` writes what `other` touches, or reaches it as escaped memory."""
        mine, theirs = self.effects(one), self.effects(other)
        if mine.elsewhere & WRITE and theirs.elsewhere and not self._scopes_differ(one, other):
            return True
        for location, mode in theirs.accesses:
            access = mine.elsewhere and mine.elsewhere & self._exposure(location, one)
            if access and (access | mode) & WRITE and not self._scopes_differ(one, other):
                return True
            for own in mine.accesses:
                overlap = own.mode & WRITE and self._aliases.overlap(own.location, location)
                if overlap or (overlap is None and not self._declared_apart(one, other)):
                    return True
        return False

    def _exposure(self, location: Location, at: int) -> int:
        return self._aliases.exposure(location, None if self._aliases.is_published_atomically(location) else at)

    def _scopes_differ(self, one: int, other: int) -> bool:
        """Scopes speak of accesses, and not of freeing or of the end of a lifetime."""
        if any(self.intrinsic(index).startswith("lifetime.") or self._frees(index) for index in (one, other)):
            return False
        return self._metadata.scopes_differ(self._body.instructions[one], self._body.instructions[other])

    def _frees(self, index: int) -> bool:
        return bool(self._body.instructions[index].form.call) and self.function.site(index).frees is not None

    def _declared_apart(self, one: int, other: int) -> bool:
        writer, second = self._body.instructions[one], self._body.instructions[other]
        if writer.op in ACCESSES and second.op in ACCESSES:
            invariant = "!invariant.load" in second.form.attachments
            if invariant or self._metadata.types_differ(writer, second):
                return True
        return self._scopes_differ(one, other)

    def _declares_scope(self, declaration: int, user: int) -> bool:
        """A scope starts anew at each run of its declaration: in a loop it says nothing across turns."""
        if self.intrinsic(declaration) != "experimental.noalias.scope.decl":
            return False
        instructions, scopes = self._body.instructions, self._metadata.scopes
        declared = scopes(instructions[declaration].args[0])
        return any(declared & scopes(instructions[user].attachment(kind)) for kind in ("!alias.scope", "!noalias"))

    def _releases_slot(self, restore: int, user: int) -> bool:
        if self.intrinsic(restore) != "stackrestore":
            return False
        effects, instructions = self.effects(user), self._body.instructions
        for origin in (origin for access in effects.accesses for origin in access.location.origins):
            slot = origin.at is not None and instructions[origin.at].op == "alloca"
            if origin.kind == "opaque" or (slot and not self.speculation.is_permanent(origin.at or 0)):
                return True
        return bool(effects.elsewhere)
