"""Arithmetic on the inclusive, unsigned bounds of integers. A result that would be poison is left out."""

from collections.abc import Collection, Iterable, Sequence

from irls.analysis.control.constants import signed

Bounds = tuple[int, int]

NEGATED = {"eq": "ne", "ne": "eq"} | {
    sign + one: sign + other for sign in "su" for one, other in (("lt", "ge"), ("ge", "lt"), ("gt", "le"), ("le", "gt"))
}
OPERATIONS = frozenset(
    """zext sext trunc add sub mul shl lshr ashr udiv urem sdiv srem and or xor umin umax smin smax ctpop ctlz cttz
    uadd.sat usub.sat expect""".split()
)
"""The opcodes and intrinsics that `result` knows."""
_AS_UNSIGNED = {"ashr": "lshr", "sdiv": "udiv", "srem": "urem", "sext": "zext"}


def swapped(predicate: str) -> str:
    return predicate.translate(str.maketrans("lg", "gl"))


def anything(bits: int) -> Bounds:
    return 0, (1 << bits) - 1


def hull(each: Iterable[Bounds]) -> Bounds:
    lows, highs = zip(*each, strict=True)
    return min(lows), max(highs)


def as_signed(bounds: Bounds, bits: int) -> Bounds:
    low, high = signed(bounds[0], bits), signed(bounds[1], bits)
    return (low, high) if bounds[0] >> bits - 1 == bounds[1] >> bits - 1 else (-(1 << bits - 1), (1 << bits - 1) - 1)


def _wrapped(low: int, high: int, bits: int) -> Bounds:
    return (low % (1 << bits), high % (1 << bits)) if low >> bits == high >> bits and low <= high else anything(bits)


def _compared(bounds: Bounds, relation: str, other: Bounds) -> Bounds:
    low, high = bounds
    if relation == "ne":
        return (low + (other == (low, low)), high - (other == (high, high)))
    if relation in ("eq", "lt", "le"):
        high = min(high, other[1] - (relation == "lt"))
    if relation in ("eq", "gt", "ge"):
        low = max(low, other[0] + (relation == "gt"))
    return low, high


def narrowed(bounds: Bounds, comparisons: Sequence[tuple[str, Bounds]], bits: int) -> Bounds:
    """Given that each predicate holds against some value within its bounds. Signed tests count together, since
    `n > 0` and `n < 9` bound nothing alone. Tests that cannot all hold are of dead code, and are ignored."""
    either, found = as_signed(bounds, bits), bounds
    for predicate, other in comparisons:
        if predicate[0] == "s":
            either = _compared(either, predicate[1:], as_signed(other, bits))
    found = _compared(found, "eq", _wrapped(*either, bits))
    for predicate, other in sorted(comparisons, key=lambda each: (each[0] == "ne", each[1])):
        if predicate[0] != "s":
            found = _compared(found, predicate[-2:], other)
    return found if found[0] <= found[1] else bounds


def result(op: str, flags: Collection[str], operands: Sequence[Bounds], source_bits: int, bits: int) -> Bounds:
    (a, b), (c, d), top = operands[0], operands[-1], (1 << bits) - 1
    natural = all(high >> source_bits - 1 == 0 for _, high in operands)
    if op in ("smin", "smax"):
        pick = min if op == "smin" else max
        one, other = (as_signed(each, bits) for each in operands)
        return _wrapped(pick(one[0], other[0]), pick(one[1], other[1]), bits)
    if op in _AS_UNSIGNED and not natural:
        return _wrapped(*as_signed((a, b), source_bits), bits) if op == "sext" else anything(bits)
    op = _AS_UNSIGNED.get(op, op)
    if op in ("add", "sub", "mul", "shl"):
        c, d = (1 << min(c, bits), 1 << min(d, bits)) if op == "shl" else (c, d)
        low, high = (a + c, b + d) if op == "add" else (a - d, b - c) if op == "sub" else (a * c, b * d)
        if "nuw" in flags or ("nsw" in flags and natural and op != "sub"):
            most = top >> ("nsw" in flags and natural)
            return (max(low, 0), min(high, most)) if low <= most and high >= 0 else anything(bits)
        return _wrapped(low, high, bits)
    ones = (1 << max(b, d).bit_length()) - 1
    return {
        "zext": (a, b),
        "expect": (a, b),
        "trunc": _wrapped(a, b, bits),
        "lshr": (a >> min(d, bits), b >> min(c, bits)),
        "udiv": (a // max(d, 1), b // max(c, 1)),
        "urem": (0, min(b, max(d - 1, 0))),
        "and": (0, min(b, d)),
        "or": (max(a, c), ones),
        "xor": (0, ones),
        "umin": (min(a, c), min(b, d)),
        "umax": (max(a, c), max(b, d)),
        "uadd.sat": (min(a + c, top), min(b + d, top)),
        "usub.sat": (max(a - d, 0), max(b - c, 0)),
    }.get(op, (0, min(source_bits, top)))
