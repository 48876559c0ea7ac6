"""Finds the nodes in a run of numbered metadata without parsing them: they are half the lines of a `-g` file."""

import re
from itertools import pairwise

from irls.grammar.lexer import scan
from irls.ir.values import canonical
from irls.text import Span

_EQUALS = re.compile(r"=(?=\s*+[!d;])")
_AT_LINE_START = re.compile(r"\n(![1-9][0-9]*+|!0) = ")


def index(text: str) -> dict[str, Span]:
    """Each name with the span from its first definition up to the next node."""
    found = [(match[1], match.start()) for match in _AT_LINE_START.finditer("\n" + text)]
    if len(found) != len(_EQUALS.findall(text)) or "/*" in text:
        pairs = pairwise(scan(text))
        found = [(canonical(a.text), a.start) for a, b in pairs if a.kind == "metadata" and b.text == "="]
    spans = [(name, (start, end)) for (name, start), (_, end) in pairwise([*found, ("", len(text))])]
    return dict(reversed(spans))
