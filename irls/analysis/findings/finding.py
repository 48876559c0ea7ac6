"""A warning before it has words: `explain/warnings.py` has those, and `refactor/remedies.py` the quick fixes."""

from collections.abc import Mapping
from typing import NamedTuple


class Link(NamedTuple):
    """One step of a chain. `at` is an instruction of `symbol`, or None for the header or definition of `symbol`."""

    role: str
    symbol: str
    at: int | None = None
    subject: str = ""


Chain = tuple[Link, ...]


class Finding(NamedTuple):
    """`variant` picks one of the code's sentences, and `words` fill it. Only `subject` is always there."""

    code: str
    at: int
    subject: str = ""
    chain: Chain = ()
    variant: str = ""
    words: Mapping[str, str | int] = {}
    slot: int | None = None
    """The argument of the call, or for a broken promise the parameter of the function, that it is about."""
