"""Whether a floating-point literal fits its type, and in which releases.

Up to LLVM 22 a decimal is read as a `double`, which the type must hold exactly. LLVM 23 rounds it to the type, but
rejects a number that is out of the type's range.
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from irls.ir import floats
from irls.ir.releases import EVERY_RELEASE, NO_RELEASE, Releases, since, until
from irls.ir.types import PRIMITIVES, Type
from irls.verify.faults import quote

ROUNDING = since(23)
_MANTISSA_OF_NAN = (1 << floats.DOUBLE.fraction) - 1


class Verdict(NamedTuple):
    releases: Releases = EVERY_RELEASE
    objection: str = ""
    """What the other releases have against it."""
    replacement: str = ""
    """A spelling that they all read."""
    code: str = "invalid-constant"


def _inexact(literal: str, type_: Type, releases: Releases, rounded: Fraction | None) -> Verdict:
    if rounded is None:
        return Verdict(releases, f"{quote(literal)} is too large for {quote(type_)}")
    bits = floats.spell_bits(rounded, type_.text)
    return Verdict(releases, f"{quote(type_)} cannot hold {quote(literal)} exactly; it can hold `{bits}`", bits)


def _needs_letter(type_: Type) -> str:
    letter = next(letter for letter, name in floats.TYPE_OF_LETTER.items() if name == type_.text)
    return f"A constant of {quote(type_)} is written as `0x{letter}...`"


def _double_bits(literal: str, type_: Type) -> Verdict:
    if type_.size > 64:
        return Verdict(NO_RELEASE, _needs_letter(type_))
    format_, bits = floats.FORMATS[type_.text], int(literal, 16)
    negative, size = floats.decode(bits, floats.DOUBLE)
    if isinstance(size, str):
        lost = bits & _MANTISSA_OF_NAN >> format_.fraction
        return Verdict(NO_RELEASE, f"{quote(type_)} cannot hold the payload of {quote(literal)}") if lost else Verdict()
    rounded = floats.nearest(value := -size if negative else size, format_)
    return Verdict() if rounded == value else _inexact(literal, type_, NO_RELEASE, rounded)


def _number(literal: str, value: Fraction, type_: Type) -> Verdict:
    format_ = floats.FORMATS[type_.text]
    rounded = floats.nearest(value, format_)
    fits = rounded is not None and bool(rounded) == bool(value)
    if "x" not in literal and type_.size <= 64:
        as_double = floats.nearest(value, floats.DOUBLE)
        if as_double is None or floats.nearest(as_double, format_) == as_double:
            return Verdict() if fits else Verdict(until(22), f"{quote(literal)} is out of the range of {quote(type_)}")
    if rounded is None or not fits:
        return Verdict(
            NO_RELEASE, f"{quote(literal)} is too {'large' if rounded is None else 'small'} for {quote(type_)}"
        )
    if "x" in literal:
        return Verdict()
    if type_.size > 64:
        return Verdict(ROUNDING, _needs_letter(type_), floats.spell_bits(rounded, type_.text))
    return _inexact(literal, type_, ROUNDING, rounded)


@lru_cache(maxsize=1 << 12)
def judge(literal: str, type_: Type) -> Verdict:
    """`type_` is a floating-point type. That a spelling itself is new, as `+inf` is, does not count here."""
    if (value := floats.number(literal)) is not None:
        return _number(literal, value, type_)
    if literal.startswith("f0x") and (found := len(literal) - 3) != type_.size // 4:
        return Verdict(
            NO_RELEASE, f"The bits of {quote(type_)} take {type_.size // 4} digits after `f0x`, found {found}"
        )
    if not literal.startswith("0x"):
        return Verdict()
    own = floats.TYPE_OF_LETTER.get(literal[2])
    if own is None:
        return _double_bits(literal, type_)
    if own == type_.text:
        return Verdict()
    releases = ROUNDING if PRIMITIVES[own].size == type_.size else NO_RELEASE
    return Verdict(
        releases, f"Expected {quote(type_)}, found the `{own}` constant {quote(literal)}", code="type-mismatch"
    )
