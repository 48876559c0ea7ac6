"""A pointer as a base plus a sum of scaled values, and whether two byte ranges from one base are apart.

All arithmetic is modulo the index width, so it holds without `inbounds`. No phi is looked through: a name in a sum
stands for that value's latest definition, which is why two sums may be compared only where none of their values is
defined anew between the two accesses. Code motion has that, since what is moved stays below its operands.
"""

from math import gcd
from typing import NamedTuple

from irls.ir.body import Body
from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.ir.values import Const, Value, integer_value

MOST_STEPS = 16

Term = tuple[Value, str]
"""A value, and how it is widened to the index width: `sext`, `zext`, or "" for not at all."""


class Address(NamedTuple):
    base: Value
    offset: int
    terms: dict[Term, int]
    """Each with its scale."""
    bits: int


class Operation(NamedTuple):
    """What an instruction and a constant expression have in common."""

    op: str
    args: tuple[Value, ...]
    types: tuple[Type, ...]
    type: Type | None
    flags: frozenset[str]


def operation(body: Body, value: Value) -> Operation | None:
    if isinstance(value, Const):
        types, args = tuple(o.type for o in value.operands), tuple(o.value for o in value.operands)
        return Operation(value.op, args, types, value.type, frozenset(value.words))
    if isinstance(value, str) and value in body.defs:
        op, _, form, args, _ = body.instructions[body.defs[value]]
        return Operation(op, args, form.types, form.type, form.flags)
    return None


def decompose(body: Body, scope: Lookup, pointer: Value, space: int) -> Address:
    bits = scope.layout.pointer(space)[2]
    offset, terms = 0, dict[Term, int]()
    for _ in range(MOST_STEPS):
        step = operation(body, pointer)
        if step is None or step.op not in ("bitcast", "getelementptr"):
            break
        if any(type_.kind == "vector" for type_ in step.types):
            break
        if step.op == "getelementptr":
            types, indices = step.types[1:], step.args[1:]
            added = scope.gep_offset(step.type, types, indices, space) if step.type else None
            if added is None or "undef" in indices or any(types[slot].size > bits for slot, _ in added.variable):
                break
            offset += added.constant
            for slot, stride in added.variable:
                term, scale, constant = _linear(body, indices[slot], "sext" if types[slot].size < bits else "")
                terms[term] = terms.get(term, 0) + scale * stride
                offset += constant * stride
        pointer = step.args[0]
    wrapped = scope.layout.wrap(offset, space)
    return Address(pointer, wrapped, terms, bits)


def _linear(body: Body, value: Value, widening: str) -> tuple[Term, int, int]:
    """The widened `value` as term * scale + constant. Widening goes inside only an operation that cannot wrap."""
    scale, constant = 1, 0
    for _ in range(MOST_STEPS):
        step = operation(body, value)
        if step is None or not step.args or "undef" in step.args:
            break
        if step.op == "sext" and widening != "zext":
            widening = "sext"
        elif step.op == "zext":
            widening = "sext" if "nneg" in step.flags else "zext"
        else:
            width = step.types[0].size
            number = integer_value(step.args[-1], width) if len(step.args) == 2 else None
            disjoint = step.op == "or" and "disjoint" in step.flags
            if number is None or not (
                disjoint or not widening or {"sext": "nsw", "zext": "nuw"}[widening] in step.flags
            ):
                break
            number = number % (1 << width) if widening == "zext" else number
            if disjoint or step.op in ("add", "sub"):
                constant += scale * (-number if step.op == "sub" else number)
            elif step.op == "mul":
                scale *= number
            elif step.op == "shl" and 0 <= number < width - 1:
                scale <<= number
            else:
                break
        value = step.args[0]
    return (value, widening), scale, constant


def overlap(one: Address, one_size: int, other: Address, other_size: int) -> bool | None:
    """For ranges from one base: whether they share a byte, or None where that depends on values."""
    whole = period = 1 << one.bits
    for term in one.terms.keys() | other.terms.keys():
        period = gcd(period, one.terms.get(term, 0) - other.terms.get(term, 0))
    distance = (other.offset - one.offset) % period
    if one_size <= distance <= period - other_size:
        return False
    return True if period == whole else None
