"""FileCheck's directives, and the regular expressions and variables in their patterns.

As in FileCheck, a directive may stand anywhere in a line, and takes the rest of it. Offsets are those of the text.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

SUFFIXES = ("NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY")
SUFFIX = rf"(?:{'|'.join(SUFFIXES)}|COUNT-\d+)"
VARIABLE_NAME = r"\$?[A-Za-z_]\w*"

_OPENER = re.compile(r"\{\{|\[\[(?!\[)")
_BRACKET = re.compile(r"\\.|\]\]?|\[")
_STRING_VARIABLE = re.compile(rf"({VARIABLE_NAME})(:|$)")
_FORMAT = re.compile(r"#\s*(?:%[#.\w]*\s*,)?")
_OPERAND = re.compile(rf"(?<![@\w])({VARIABLE_NAME})\b(?!\s*\()(\s*:)?")


class Directive(NamedTuple):
    prefix: str
    kind: str
    """Such as NEXT or COUNT-2, and empty for the plain one."""
    start: int
    pattern_start: int
    """Just after the colon."""
    pattern: str
    is_literal: bool

    @property
    def end(self) -> int:
        return self.pattern_start + len(self.pattern)


class Piece(NamedTuple):
    """A `variable` is all of `[[...]]`."""

    kind: Literal["text", "regex", "variable"]
    start: int
    end: int


class Name(NamedTuple):
    """Where a variable is defined or used."""

    start: int
    end: int
    text: str
    defines: bool


@lru_cache(maxsize=64)
def _finder(prefixes: tuple[str, ...], comments: tuple[str, ...]) -> re.Pattern[str]:
    def either(words: tuple[str, ...]) -> str:
        return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"

    directive = rf"({either(prefixes)})(?:-({SUFFIX}))?(\{{[ ,]*LITERAL[ ,LITERA]*\}})?"
    return re.compile(rf"(?<![-\w])(?:(?:{either(comments)})|{directive}):([^\r\n]*)", re.ASCII)


def find_directives(text: str, prefixes: tuple[str, ...], comments: tuple[str, ...]) -> Iterator[Directive]:
    for found in _finder(prefixes, comments).finditer(text):
        if prefix := found[1]:
            yield Directive(prefix, found[2] or "", found.start(), found.start(4), found[4].rstrip(), bool(found[3]))


def _variable_end(pattern: str, at: int) -> int:
    """Just after the `]]` that no `[` before it has a claim on, or 0."""
    depth = 0
    while mark := _BRACKET.search(pattern, at):
        if mark[0] == "]]" and not depth:
            return mark.end()
        depth = max(depth + {"[": 1, "]": -1}.get(mark[0][0], 0), 0)
        at = mark.end() if mark[0][0] == "\\" else mark.start() + 1
    return 0


@lru_cache(maxsize=1 << 14)
def _pieces(pattern: str) -> tuple[Piece, ...]:
    found, at = list[Piece](), 0
    while opener := _OPENER.search(pattern, at):
        is_regex = opener[0] == "{{"
        end = pattern.find("}}", opener.end()) + 2 if is_regex else _variable_end(pattern, opener.end())
        if end < opener.end():
            break
        found += Piece("text", at, opener.start()), Piece("regex" if is_regex else "variable", opener.start(), end)
        at = end
    return tuple(piece for piece in (*found, Piece("text", at, len(pattern))) if piece.start < piece.end)


def pieces(directive: Directive) -> tuple[Piece, ...]:
    """Relative to the pattern."""
    return (Piece("text", 0, len(directive.pattern)),) if directive.is_literal else _pieces(directive.pattern)


@lru_cache(maxsize=1 << 14)
def _names(pattern: str) -> tuple[Name, ...]:
    found = list[Name]()
    for kind, start, end in _pieces(pattern):
        if kind != "variable":
            continue
        if numeric := _FORMAT.match(pattern, start + 2):
            operands = _OPERAND.finditer(pattern, numeric.end(), end - 2)
            # `[[#N:N+1]]` uses the old value.
            found += sorted((Name(*m.span(1), m[1], bool(m[2])) for m in operands), key=lambda name: name.defines)
        elif string := _STRING_VARIABLE.match(pattern, start + 2, end - 2):
            found.append(Name(*string.span(1), string[1], bool(string[2])))
    return tuple(found)


def variables_in(directive: Directive) -> list[Name]:
    """In the order in which they take effect."""
    if directive.is_literal or "[[" not in directive.pattern:
        return []
    base = directive.pattern_start
    return [Name(base + start, base + end, text, defines) for start, end, text, defines in _names(directive.pattern)]
