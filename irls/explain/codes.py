"""What each diagnostic code means, from `codes.toml`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from irls.text import Severity


class Code(NamedTuple):
    """`meaning` and `advice` have code between backticks."""

    title: str
    meaning: str
    advice: str
    severity: Severity = "error"
    """The usual one."""


@cache
def table() -> dict[str, Code]:
    rows = tomllib.loads(files("irls.explain").joinpath("codes.toml").read_text("utf-8"))
    return {code: Code(**row) for code, row in rows.items()}
