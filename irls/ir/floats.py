"""Floating-point literals: what each spelling stands for, and how a number is rounded to a type.

The arithmetic is exact, since Python's own floats have neither the range nor the precision of the wide types.
"""

import re
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

LITERAL = (
    r"[-+]?0x[0-9a-fA-F]++\.[0-9a-fA-F]*+[pP][-+]?[0-9]++"
    r"|[-+]?[0-9]++\.[0-9]*+(?:[eE][-+]?[0-9]++)?"
    r"|(?:0x[KLMHR]?|f0x)[0-9a-fA-F]++"
    r"|[-+](?:inf|qnan|s?nan\(0x[0-9a-fA-F]++\))"
)
TYPE_OF_LETTER = {"H": "half", "R": "bfloat", "K": "x86_fp80", "L": "fp128", "M": "ppc_fp128"}
"""By the letter after `0x`. With no letter the bits are those of a `double`, whatever the type."""

_LITERAL = re.compile(LITERAL)
_NUMBER = re.compile(r"([-+]?)(0x)?([0-9a-fA-F]*)\.([0-9a-fA-F]*?)(?:(?(2)[pP]|[eE])([-+]?\d+))?")
_FAR = 20_000
"""An exponent that is out of every type's range. It is also more digits than can sway a rounding."""


class Format(NamedTuple):
    exponent: int
    fraction: int
    """The bits after the leading one."""
    explicit_one: bool = False

    @property
    def bias(self) -> int:
        return (1 << self.exponent - 1) - 1


DOUBLE = Format(11, 52)
FORMATS = {
    "half": Format(5, 10),
    "bfloat": Format(8, 7),
    "float": Format(8, 23),
    "double": DOUBLE,
    "x86_fp80": Format(15, 63, explicit_one=True),
    "fp128": Format(15, 112),
    "ppc_fp128": Format(11, 105),
}
"""A `ppc_fp128` is stored as two doubles. Its entry gives only its range and precision."""


def is_literal(value: str) -> bool:
    return _LITERAL.fullmatch(value) is not None


def number(literal: str) -> Fraction | None:
    """What `0.1` or `0x1.8p3` says before any rounding. None for a bit pattern, an infinity or a NaN."""
    if not (found := _NUMBER.fullmatch(literal)):
        return None
    sign, is_hex, whole, part, power = found.groups("")
    digits, exponent = (whole + part).lstrip("0"), int(Decimal(power or 0).min(10**12).max(-(10**12)))
    kept, step = digits[:_FAR] or "0", 4 if is_hex else 1
    exponent += step * (len(digits) - len(kept) - len(part))
    exponent = max(-_FAR - step * len(kept), min(exponent, _FAR))
    size = int(kept, 16) * Fraction(2) ** exponent if is_hex else Fraction(Decimal(kept)) * Fraction(10) ** exponent
    return -size if sign == "-" else size


def _scale(size: Fraction, format_: Format) -> int:
    """The exponent of the last bit that the format keeps of a positive number."""
    leading = size.numerator.bit_length() - size.denominator.bit_length()
    leading -= size < Fraction(2) ** leading
    return max(leading, 1 - format_.bias) - format_.fraction


def nearest(value: Fraction, format_: Format) -> Fraction | None:
    """Ties go to even. None where the number is too large."""
    unit = Fraction(2) ** _scale(abs(value), format_)
    rounded = round(value / unit) * unit
    return rounded if abs(rounded) < 2 ** (format_.bias + 1) else None


def _encode(value: Fraction, format_: Format) -> int:
    """`value` is one that the format holds."""
    scale = _scale(abs(value), format_)
    significand = int(abs(value) / Fraction(2) ** scale)
    exponent = scale + format_.fraction + format_.bias if significand >> format_.fraction else 0
    stored = format_.fraction + format_.explicit_one
    return ((value < 0) << format_.exponent | exponent) << stored | significand % (1 << stored)


def spell_bits(value: Fraction, type_name: str) -> str:
    """The `0x...` that every release reads, for a value that the type holds."""
    if type_name == "ppc_fp128":
        high = Fraction(float(value))
        return f"0xM{_encode(high, DOUBLE):016X}{_encode(Fraction(float(value - high)), DOUBLE):016X}"
    if type_name == "fp128":
        high_half, low_half = divmod(_encode(value, FORMATS[type_name]), 1 << 64)
        return f"0xL{low_half:016X}{high_half:016X}"
    return (
        f"0xK{_encode(value, FORMATS[type_name]):020X}"
        if type_name == "x86_fp80"
        else f"0x{_encode(value, DOUBLE):016X}"
    )


def decode(bits: int, format_: Format) -> tuple[bool, Fraction | str]:
    """Whether it is negative, and its size, or `infinity` or `NaN`."""
    sign, exponent = divmod(bits >> format_.fraction + format_.explicit_one, 1 << format_.exponent)
    fraction = bits % (1 << format_.fraction)
    if exponent == (1 << format_.exponent) - 1:
        return bool(sign & 1), "NaN" if fraction else "infinity"
    leading = bits >> format_.fraction & 1 if format_.explicit_one else exponent > 0
    scale = max(exponent, 1) - format_.bias - format_.fraction
    return bool(sign & 1), (leading << format_.fraction | fraction) * Fraction(2) ** scale


def decimal(value: Fraction, format_: Format) -> str:
    """With enough digits to tell it from its neighbours."""
    if format_.fraction <= DOUBLE.fraction:
        return repr(float(value))
    shown = Context(prec=21 if format_.explicit_one else 36)
    return f"{shown.divide(value.numerator, value.denominator).normalize(shown):g}"
