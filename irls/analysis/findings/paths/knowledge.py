"""What the guesses of a path say of its symbols, and whether one more can hold with them.

A symbol has a set of values, as sorted unsigned ranges, and a pair of terms a set of ways in which they may be ordered.
An assumption is pushed down through the operations that made a symbol, to a fixed depth, which bounds the recursion.
"""

from collections.abc import Hashable
from typing import Any

from irls.analysis.control import intervals
from irls.analysis.control.constants import FOLDED, fold
from irls.analysis.control.intervals import Bounds
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.terms import PARAMETER, Symbol, Term
from irls.ir.types import Type

Values = tuple[Bounds, ...]
Facts = dict[Hashable, Any]
TRUE: Values = ((1, 1),)
FALSE: Values = ((0, 0),)
MOST_DEPTH, MOST_OPEN = 8, 6

_ORDERS = {"eq": 1, "ne": 30, "ult": 6, "ule": 7, "ugt": 24, "uge": 25, "slt": 10, "sle": 11, "sgt": 20, "sge": 21}
"""A bit for equal, and one for each pairing of an unsigned order with a signed one."""
OPEN = "open"
"""The key of the latest symbols whose facts say nothing of their operands."""


def width(type_: Type) -> int:
    return type_.size if type_.kind == "int" else 64


def both(one: Values, other: Values) -> Values:
    return tuple([(max(a, c), min(b, d)) for a, b in one for c, d in other if max(a, c) <= min(b, d)])


def moved(values: Values, by: int, bits: int) -> Values:
    if not by:
        return values
    top, found = 1 << bits, list[Bounds]()
    for low, high in values:
        low, high = (low + by) % top, (high + by) % top
        found += [(low, high)] if low <= high else [(0, high), (low, top - 1)]
    return tuple(sorted(found))


def satisfying(predicate: str, others: Values, bits: int) -> Values:
    """The values that stand in this relation to at least one of `others`."""
    top, half = (1 << bits) - 1, (1 << bits - 1) * (predicate[0] == "s")
    others = moved(others, half, bits)
    low, high = others[0][0], others[-1][1]
    if predicate == "eq":
        return others
    if predicate == "ne":
        found = [(0, low - 1), (low + 1, top)] if low == high else [(0, top)]
    else:
        strict = predicate[2] == "t"
        found = [(0, high - strict)] if predicate[1] == "l" else [(low + strict, top)]
    return moved(tuple([each for each in found if each[0] <= each[1]]), half, bits)


def single(values: Values) -> int | None:
    return values[0][0] if len(values) == 1 and values[0][0] == values[0][1] else None


class Knowledge:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection = inspection

    def values(self, term: Term, bits: int, facts: Facts, depth: int = 0) -> Values:
        symbol, offset = term
        if symbol is None:
            return ((offset % (1 << bits),) * 2,)
        found = self._made(symbol, bits, facts, depth + 1) if depth < MOST_DEPTH else None
        if (known := facts.get(symbol)) is not None:
            found = known if found is None else both(found, known)
        return ((0, (1 << bits) - 1),) if found is None else moved(found, offset, bits)

    def _made(self, symbol: Symbol, bits: int, facts: Facts, depth: int) -> Values | None:
        if (form := symbol.form) is None:
            return self._opaque(symbol, bits)
        if form.op == "icmp":
            holds = self._compared(
                form.predicate, symbol.operands[0], symbol.operands[1], width(form.types[0]), facts, depth
            )
            return None if holds is None else TRUE if holds else FALSE
        if any(each.kind not in ("int", "ptr") for each in form.types):
            return None
        pairs = zip(symbol.operands, form.types, strict=True)
        inputs = [self.values(term, width(type_), facts, depth) for term, type_ in pairs]
        if not all(inputs):
            return ()
        if form.op == "select":
            arms = [arm for arm, side in zip(inputs[1:], (TRUE, FALSE), strict=True) if both(inputs[0], side)]
            apart = len(arms) == 1 or not both(*arms)
            return (
                tuple(sorted(each for arm in arms for each in arm)) if apart else (intervals.hull(arms[0] + arms[1]),)
            )
        if form.op in FOLDED and (number := fold(form, list(map(single, inputs)))) is not None:
            return ((number, number),)
        if form.op in intervals.OPERATIONS:
            hulls = [intervals.hull(each) for each in inputs]
            low, high = intervals.result(form.op, form.flags, hulls, width(form.types[0]), bits)
            return ((low, high),) if low <= high else None
        return None

    def _opaque(self, symbol: Symbol, bits: int) -> Values | None:
        inspection = self._inspection
        site = inspection.summary.sites.get(symbol.at) if symbol.at is not None else None
        if (symbol.fresh and not site) or (site and ("nonnull" in site.result or "dereferenceable" in site.result)):
            return ((1, (1 << bits) - 1),)
        callee = inspection.callee(symbol.at) if site and symbol.at is not None else None
        return (callee.result,) if callee and callee.result else None

    def _compared(self, predicate: str, left: Term, right: Term, bits: int, facts: Facts, depth: int) -> bool | None:
        if left == right or (left.symbol is right.symbol and predicate in ("eq", "ne")):
            return bool(_ORDERS[predicate] & 1) == (left == right)
        orders = facts.get((left, right), 31) & (30 if self._are_apart(left, right, bits, facts) else 31)
        mine, theirs = self.values(left, bits, facts, depth), self.values(right, bits, facts, depth)
        for holds, asked in ((False, predicate), (True, intervals.NEGATED[predicate])):
            if not orders & _ORDERS[asked] or not theirs or not both(mine, satisfying(asked, theirs, bits)):
                return holds
        return None

    def _are_apart(self, left: Term, right: Term, bits: int, facts: Facts) -> bool:
        """A new object that is not null lies apart from all that is older."""
        for one, other in ((left.base, right.base), (right.base, left.base)):
            if one and other and one is not other and one.fresh:
                older = other.fresh or (one.at is not None and other.sources == PARAMETER and not other.form)
                if older and not both(self.values(Term(one), bits, facts, MOST_DEPTH - 1), FALSE):
                    return True
        return False

    def assume(self, term: Term, values: Values, bits: int, facts: Facts) -> bool:
        """Adds to `facts` that the term is one of `values`. False where it cannot be."""
        if not self._assume(term, values, bits, facts, 0):
            return False
        # `a && b` that is false says nothing of either, until the other is known.
        return all(self.values(Term(symbol), own, facts) for symbol, own in facts.get(OPEN, ()))

    def _assume(self, term: Term, values: Values, bits: int, facts: Facts, depth: int) -> bool:
        known = self.values(term, bits, facts, depth)
        values = both(known, values)
        if not values or term.symbol is None or values == known:
            return bool(values)
        symbol = term.symbol
        values = facts[symbol] = moved(values, -term.offset, bits)
        if symbol.form is None or depth >= MOST_DEPTH:
            return True
        op, types, operands, number = symbol.form.op, symbol.form.types, symbol.operands, single(values)
        inner, depth = width(types[0]), depth + 1
        if op == "icmp":
            predicate = symbol.form.predicate if number else intervals.NEGATED[symbol.form.predicate]
            return self._relate(predicate, operands[0], operands[1], inner, facts, depth)
        if op in ("zext", "sext"):
            half = (1 << inner - 1) * (op == "sext")
            narrow = both(moved(values, half, bits), ((0, (1 << inner) - 1),))
            return self._assume(operands[0], moved(narrow, -half, inner), inner, facts, depth)
        if (op == "or" and number == 0) or (op == "and" and number == (1 << bits) - 1):
            return all(self._assume(each, values, bits, facts, depth) for each in operands)
        if op == "select":
            sides = zip(operands[1:], (TRUE, FALSE), strict=True)
            arms = [(arm, side) for arm, side in sides if both(self.values(arm, bits, facts, depth), values)]
            arms = [(arm, side) for arm, side in arms if both(self.values(operands[0], 1, facts, depth), side)]
            if len(arms) == 1:
                chosen = self._assume(operands[0], arms[0][1], 1, facts, depth)
                return chosen and self._assume(arms[0][0], values, bits, facts, depth)
        facts[OPEN] = (*facts.get(OPEN, ())[1 - MOST_OPEN :], (symbol, bits))
        return True

    def _relate(self, predicate: str, left: Term, right: Term, bits: int, facts: Facts, depth: int) -> bool:
        for asked, one, other in ((predicate, left, right), (intervals.swapped(predicate), right, left)):
            if left.symbol and right.symbol:
                facts[one, other] = facts.get((one, other), 31) & _ORDERS[asked]
            theirs = self.values(other, bits, facts, depth)
            if not theirs or not self._assume(one, satisfying(asked, theirs, bits), bits, facts, depth):
                return False
        return True
