"""Values for which the guesses of a path all hold, where ranges cannot tell, as with `n & 1` and `n % 2 == 0`.

A few likely values are tried for the one or two unknowns that such guesses share. To find none only makes irls silent.
"""

from collections.abc import Callable
from itertools import islice, product
from typing import NamedTuple

from irls.analysis.control.constants import FOLDED, fold, signed
from irls.analysis.findings.paths.knowledge import OPEN, Facts, Knowledge, Values
from irls.analysis.findings.paths.terms import Symbol, Term

MOST_SYMBOLS, MOST_UNKNOWNS, MOST_TRIES = 16, 2, 1000
"""The first also bounds the recursion."""
_SIGNED: dict[str, Callable[[int, int], int]] = {
    "ashr": lambda a, b: a >> max(b, 0),
    "sdiv": lambda a, b: abs(a) // abs(b) * (-1 if a * b < 0 else 1) if b else 0,
    "srem": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1) if b else 0,
}


class _Formula(NamedTuple):
    unknowns: dict[Symbol, int]
    """With their widths."""
    numbers: set[int]
    parts: list[Symbol]


def _formula(symbol: Symbol) -> _Formula | None:
    """None unless all of it is integer arithmetic."""
    found = _Formula({}, set(), [symbol])
    for each in found.parts:
        if len(found.parts) > MOST_SYMBOLS or not each.form or not (each.form.op in FOLDED or each.form.op in _SIGNED):
            return None
        for (operand, offset), type_ in zip(each.operands, each.form.types, strict=True):
            if type_.kind != "int":
                return None
            found.numbers.add(offset)
            if operand and operand.form:
                found.parts.append(operand)
            elif operand:
                found.unknowns[operand] = type_.size
    return found


def _value(symbol: Symbol, given: dict[Symbol, int]) -> int:
    if (form := symbol.form) is None:
        return given[symbol]
    inputs = [
        ((_value(operand, given) if operand else 0) + offset) % (1 << type_.size)
        for (operand, offset), type_ in zip(symbol.operands, form.types, strict=True)
    ]
    if form.op in _SIGNED:
        bits = form.types[0].size
        return _SIGNED[form.op](signed(inputs[0], bits), signed(inputs[1], bits)) % (1 << bits)
    return fold(form, inputs) or 0


def _is_among(number: int, values: Values) -> bool:
    return any(low <= number <= high for low, high in values)


def has_witness(knowledge: Knowledge, facts: Facts) -> bool:
    formulas = {key: found for key in facts if isinstance(key, Symbol) and (found := _formula(key))}
    for symbol, _ in facts.get(OPEN, ()):
        if symbol not in formulas or len(unknowns := formulas[symbol].unknowns) > MOST_UNKNOWNS:
            continue
        tied = {each: found for each, found in formulas.items() if found.unknowns.keys() <= unknowns.keys()}
        if any(tied.keys() <= set(found.parts) for found in tied.values()):
            # They are the parts of one guess.
            continue
        near = sorted({number + by for found in tied.values() for number in found.numbers for by in (-1, 0, 1)})
        choices = []
        for unknown, bits in unknowns.items():
            allowed = knowledge.values(Term(unknown), bits, facts)
            likely = (*range(-1, 17), *near, *(end for bounds in allowed for end in bounds))
            numbers = dict.fromkeys(number % (1 << bits) for number in likely)
            choices.append([number for number in numbers if _is_among(number, allowed)])
        tries = (dict(zip(unknowns, chosen, strict=True)) for chosen in islice(product(*choices), MOST_TRIES))
        if not any(all(_is_among(_value(each, given), facts[each]) for each in tied) for given in tries):
            return False
    return True
