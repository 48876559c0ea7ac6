"""Which bytes an access may touch, as an interval from each pointer that its own is sure to be derived from.

`offsets` compares two addresses term by term. This bounds each alone, so it goes through selects and phis, and needs
only one side: a cursor that starts at byte 4 and only advances never meets byte 0. A base dominates all that is derived
from it, so two accesses that code motion compares speak of the same run of it.

It covers what BasicAA takes from the ranges of indices, from `inbounds` and `nuw`, and from the size of an object.
"""

from typing import NamedTuple

from irls.analysis import meanings
from irls.analysis.control.intervals import as_signed
from irls.analysis.control.ranges import Ranges
from irls.analysis.memory.offsets import Operation, operation
from irls.ir.body import Body
from irls.ir.definitions import Header, Variable
from irls.ir.scope import Lookup
from irls.ir.values import Value, integer_value, is_global, is_local

MOST_STEPS = 48
INT_SIZE = 4

_EXACT_LINKAGES = meanings.words("facts", "exact")
_ERRNO_FINDERS = ("@__errno_location", "@__errno", "@_errno", "@__error", "@___errno", "@__getreent", "@_impure_ptr")


class Window(NamedTuple):
    """The access of instruction `at` through operand `slot`. Unless it is `upward`, it may reach below the pointer."""

    at: int
    slot: int
    size: int | None
    upward: bool


class _Distance(NamedTuple):
    """Inclusive. Unless `exact`, a step on the way may have wrapped, and it holds only modulo the index width."""

    low: int = 0
    high: int = 0
    exact: bool = True

    def plus(self, other: "_Distance") -> "_Distance":
        return _Distance(self.low + other.low, self.high + other.high, self.exact and other.exact)


_Bases = dict[Value, _Distance | None]
"""None where the pointer is based on it, at any distance."""


class Windows:
    def __init__(self, body: Body, scope: Lookup, ranges: Ranges) -> None:
        self._body, self._scope, self._ranges = body, scope, ranges
        self._found: dict[tuple[int, int], _Bases] = {}

    def _space(self, window: Window) -> int:
        return self._body.instructions[window.at].form.types[window.slot].scalar.size

    def _bases(self, window: Window) -> _Bases:
        if window[:2] not in self._found:
            instruction = self._body.instructions[window.at]
            walk = _Walk(self._body, self._scope, self._ranges, self._space(window))
            scalar = instruction.form.types[window.slot].kind == "ptr"
            self._found[window[:2]] = walk.bases(instruction.args[window.slot], window.at) if scalar else {}
        return self._found[window[:2]]

    def are_apart(self, one: Window, other: Window) -> bool:
        if self._is_too_large(one, other) or self._is_too_large(other, one):
            return True
        if not (one.upward and other.upward and self._scope.layout.known):
            return False
        bits, theirs = self._scope.layout.pointer(self._space(one))[2], self._bases(other)
        # No object is as large as half of the address space.
        sizes = [1 << bits - 1 if window.size is None else window.size for window in (one, other)]
        for base, first in self._bases(one).items():
            if first and (second := theirs.get(base)) and (is_local(base) or is_global(base)):
                near = all(abs(end) < 1 << max(bits - 3, 0) for end in (*first[:2], *second[:2]))
                apart = first.high + sizes[0] <= second.low or second.high + sizes[1] <= first.low
                if apart and (near or (first.exact and second.exact)):
                    return True
        return False

    def _is_too_large(self, one: Window, other: Window) -> bool:
        """Whether `one` would not fit in the object that `other` is in."""
        if one.size is None or "volatile" in self._body.instructions[one.at].form.flags:
            return False
        return any(size is not None and size < one.size for size in map(self._object_size, self._bases(other)))

    def _variable(self, base: Value) -> Variable | None:
        """One that is laid out in this module."""
        found = self._scope.definition(str(base)) if is_global(base) else None
        if not isinstance(found, Variable) or found.kind not in ("global", "constant") or found.initializer is None:
            return None
        return found if found.linkage in _EXACT_LINKAGES and "section" not in found.words else None

    def _object_size(self, base: Value) -> int | None:
        """Rounded up to its alignment, within which older LLVMs widen a load."""
        count: int | None = 1
        if variable := self._variable(base):
            type_, align = variable.type, variable.words.get("align")
        elif (step := operation(self._body, base)) and step.op == "alloca" and step.type:
            type_, align = step.type, self._body.instructions[self._body.defs[str(base)]].form.align
            count = integer_value(step.args[0], step.types[0].size) if step.args else 1
        else:
            return None
        extent = self._scope.extent(type_)
        if extent is None or extent.scalable or count is None or count < 0:
            return None
        align = int(align or extent.align)
        return -(-extent.stride * count // align) * align

    def may_be_errno(self, window: Window) -> bool:
        """The C library's `errno` is an `int` of its own, unless the module holds a part of that library."""
        if any(_is_defined(self._scope.definition(name)) for name in _ERRNO_FINDERS):
            return True
        if window.size is not None and window.size > INT_SIZE and not self._body.instructions[window.at].form.call:
            return False
        for base in self._bases(window):
            variable, step = self._variable(base), operation(self._body, base)
            if (variable and "errno" not in variable.name.lower()) or (step and step.op == "alloca"):
                return False
        return True


def _is_defined(found: object) -> bool:
    if isinstance(found, Header):
        return found.is_definition
    return isinstance(found, Variable) and found.initializer is not None


class _Walk:
    """It takes at most `MOST_STEPS` steps, which bounds its recursion too."""

    def __init__(self, body: Body, scope: Lookup, ranges: Ranges, space: int) -> None:
        self._body, self._scope, self._ranges = body, scope, ranges
        self._space, self._bits = space, scope.layout.pointer(space)[2]
        self._steps = MOST_STEPS
        self._open: set[Value] = set()

    def bases(self, pointer: Value, at: int) -> _Bases:
        step, found = operation(self._body, pointer), _Bases()
        if step and self._steps and pointer not in self._open:
            self._steps -= 1
            self._open.add(pointer)
            found = self._sources(pointer, step, at)
            self._open.remove(pointer)
        return found | {pointer: _Distance()}

    def _sources(self, pointer: Value, step: Operation, at: int) -> _Bases:
        if step.op == "select":
            return _common([self.bases(each, at) for each in step.args[1:]])
        if step.op == "phi":
            return self._merged(pointer)
        if step.op not in ("bitcast", "getelementptr") or step.types[0].kind != "ptr":
            return {}
        added = self._added(step, at) if step.op == "getelementptr" else _Distance()
        return {base: own and added and own.plus(added) for base, own in self.bases(step.args[0], at).items()}

    def _merged(self, phi: Value) -> _Bases:
        body = self._body
        entries = body.instructions[body.defs[str(phi)]].entries
        incoming = [self.bases(value, body.blocks[body.labels[source]].stop - 1) for value, source, _ in entries]
        turns, far = [each[phi] for each in incoming if phi in each], 1 << self._bits
        drift: _Distance | None = None
        if all(turn and turn.exact for turn in turns):
            down, up = any(turn and turn.low < 0 for turn in turns), any(turn and turn.high > 0 for turn in turns)
            drift = _Distance(-far * down, far * up)
        starts = _common([each for each in incoming if phi not in each])
        return {base: own and drift and own.plus(drift) for base, own in starts.items()}

    def _added(self, gep: Operation, at: int) -> _Distance | None:
        types, indices, unsigned = gep.types[1:], gep.args[1:], "nuw" in gep.flags
        if not gep.type or any(type_.kind != "int" or type_.size > self._bits for type_ in types):
            return None
        offset = self._scope.gep_offset(gep.type, types, indices, self._space)
        if offset is None or offset.wraps or (unsigned and offset.constant < 0):
            return None
        low = high = offset.constant
        for slot, stride in offset.variable:
            least, most = as_signed(self._ranges.of(indices[slot], types[slot], at), types[slot].size)
            if unsigned and least < 0:
                least, most = 0, 1 << self._bits
            low, high = low + least * stride, high + most * stride
        return _Distance(low, high, not gep.flags.isdisjoint(("inbounds", "nusw", "nuw")))


def _common(choices: list[_Bases]) -> _Bases:
    found: _Bases = {}
    for base in choices[0] if choices else ():
        if all(base in each for each in choices):
            known = [distance for each in choices if (distance := each[base])]
            lows, highs, exact = zip(*known, strict=True) if known else ((), (), ())
            found[base] = _Distance(min(lows), max(highs), all(exact)) if len(known) == len(choices) else None
    return found
