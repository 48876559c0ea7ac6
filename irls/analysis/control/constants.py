"""Folds integers that simple arithmetic makes from literals, private slots and the arguments of known callers.

Values are unsigned. An overflow that would be poison wraps, which is one of the things that poison may be.
"""

import operator
from collections.abc import Callable, Mapping, Sequence

from irls.analysis.memory.places import Places
from irls.ir.instructions import Form
from irls.ir.types import Type
from irls.ir.values import Value, integer_value

_ARITHMETIC: dict[str, Callable[[int, int], int | None]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": lambda a, b: a << b if b < 64 else None,
    "lshr": operator.rshift,
    "udiv": lambda a, b: a // b if b else None,
    "urem": lambda a, b: a % b if b else None,
}
FOLDED = frozenset({*_ARITHMETIC, "icmp", "select", "zext", "sext", "trunc"})
_WIDEST = 128


def signed(number: int, bits: int) -> int:
    return number - (1 << bits) if number >> (bits - 1) else number


def compare(predicate: str, left: int, right: int, bits: int) -> bool:
    if predicate[0] == "s":
        left, right = signed(left, bits), signed(right, bits)
    return bool(getattr(operator, predicate[-2:])(left, right))


def literal(value: Value, type_: Type) -> int | None:
    """A null pointer counts as 0."""
    if type_.kind != "int" or type_.size > _WIDEST:
        is_null = value == "null" or (value == "zeroinitializer" and type_.kind == "ptr")
        return 0 if is_null and type_.size == 0 else None
    number = integer_value(value)
    return None if number is None else number % (1 << type_.size)


def fold(form: Form, inputs: Sequence[int | None]) -> int | None:
    """For an opcode of `FOLDED`, or a load that is given what it copies."""
    op, first, result = form.op, inputs[0], form.result
    if op == "select" and first is not None:
        return inputs[1 if first else 2]
    if op == "load" or first is None or result is None:
        return first
    if (second := inputs[-1]) is None or result.size > _WIDEST:
        return None
    if op == "icmp":
        return int(compare(form.predicate, first, second, form.types[0].size or 64))
    if op in _ARITHMETIC:
        number = _ARITHMETIC[op](first, second)
    else:
        number = signed(first, form.types[0].size) if op == "sext" else first
    return None if number is None else number % (1 << result.size)


class Constants:
    def __init__(self, places: Places, parameters: Mapping[str, int]) -> None:
        self._places = places
        self._known: dict[Value, int | None] = dict(parameters.items())

    def _inputs(self, name: Value) -> list[tuple[Value, Type]]:
        found = self._places.defining(name)
        if found is None:
            return []
        op, _, form, args, _ = found[1]
        if op == "load" and name in self._places.copies and form.type:
            return [(self._places.copies[name], form.type)]
        return list(zip(args, form.types, strict=True)) if op in FOLDED and self._may_fold(args[0]) else []

    def _may_fold(self, first: Value) -> bool:
        """Nothing folds without its first operand, and most come straight from a load, a call or a phi."""
        if type(first) is not str or first[0] != "%" or first in self._places.copies:
            return True
        found = self._places.defining(first)
        return found[1].op in FOLDED if found else self._known.get(first) is not None

    def _peek(self, value: Value, type_: Type) -> int | None:
        return self._known.get(value) if type(value) is str and value[0] == "%" else literal(value, type_)

    def of(self, value: Value, type_: Type) -> int | None:
        known = self._known
        pending: list[tuple[Value, list[tuple[Value, Type]] | None]] = [(value, None)]
        while pending:
            name, inputs = pending.pop()
            if inputs:
                found = self._places.defining(name)
                assert found
                known[name] = fold(found[1].form, [self._peek(*each) for each in inputs])
            elif type(name) is str and name[0] == "%" and name not in known:
                known[name] = None
                if inputs := self._inputs(name):
                    pending += [(name, inputs), *((each, None) for each, _ in inputs)]
        return self._peek(value, type_)
