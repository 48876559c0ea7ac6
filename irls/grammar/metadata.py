"""Finds the nodes in a run of numbered metadata without parsing them: they are half the lines of a `-g` file."""

import re
from itertools import pairwise
from operator import itemgetter

from irls.grammar.lexer import scan
from irls.ir.definitions import MetadataDefinition
from irls.ir.types import I64
from irls.ir.values import Node, Typed, canonical
from irls.text import Span

_EQUALS = re.compile(r"=(?=\s*+[!d;])")
_AT_LINE_START = re.compile(r"\n(![1-9][0-9]*+|!0) = ")
_MEMBER = r'(?:![1-9][0-9]*+|!0|!"[-a-zA-Z0-9_.: ]*+"|i64 [0-9]++)'
_PLAIN_TUPLE = re.compile(rf"(![0-9]++ = (distinct )?!\{{({_MEMBER}(?:, {_MEMBER})*+)\}})[ \r\n]*+")


def index(text: str) -> dict[str, Span]:
    """Each name with the span from its first definition up to the next node."""
    matches = list(_AT_LINE_START.finditer("\n" + text))
    names, starts = list(map(itemgetter(1), matches)), list(map(re.Match.start, matches))
    if (len(names) != text.count("=") and len(names) != len(_EQUALS.findall(text))) or "/*" in text:
        tokens = [a for a, b in pairwise(scan(text)) if a.kind == "metadata" and b.text == "="]
        names, starts = [canonical(each.text) for each in tokens], [each.start for each in tokens]
    return dict(zip(reversed(names), reversed(list(pairwise([*starts, len(text)]))), strict=True))


def plain_tuple(text: str, name: str) -> MetadataDefinition | None:
    """A node as LLVM prints those of `!tbaa` and `!llvm.loop`, of which a large function asks for hundreds."""
    if (found := _PLAIN_TUPLE.fullmatch(text)) is None:
        return None
    values = [Typed(I64, each[4:]) if each[0] == "i" else each for each in found[3].split(", ")]
    return MetadataDefinition(name=name, text=found[1], node=Node("", tuple(values), (), bool(found[2])))
