"""The colours within a comment that is a lit line or a FileCheck directive."""

from collections.abc import Iterator
from typing import NamedTuple

from irls import filecheck
from irls.document import Document
from irls.filecheck.directives import find_directives, pieces
from irls.filecheck.script import LIT_LINE, SUBSTITUTION

_TYPES = {"regex": "regexp", "variable": "variable"}


class Prefixes(NamedTuple):
    checks: tuple[str, ...]
    comments: tuple[str, ...]


def prefixes_of(document: Document) -> Prefixes | None:
    test = filecheck.read(document)
    return Prefixes(test.prefixes, test.comment_prefixes) if test else None


def _marked(comment: str, prefixes: Prefixes) -> Iterator[tuple[int, int, str]]:
    if directive := next(find_directives(comment, *prefixes), None):
        base = directive.pattern_start
        yield directive.start, base, "keyword"
        yield from (
            (base + start, base + end, _TYPES[kind]) for kind, start, end in pieces(directive) if kind in _TYPES
        )
    elif line := LIT_LINE.search(comment):
        yield *line.span(1), "keyword"
        yield from ((*found.span(), "macro") for found in SUBSTITUTION.finditer(comment, line.start(2), line.end()))


def comment_parts(comment: str, prefixes: Prefixes) -> Iterator[tuple[int, int, str]]:
    """Spans that cover the line of comment, each with its token type."""
    at = 0
    for start, end, type_ in _marked(comment, prefixes):
        if at < start:
            yield at, start, "comment"
        yield start, end, type_
        at = end
    if at < len(comment):
        yield at, len(comment), "comment"
