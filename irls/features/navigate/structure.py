"""Folding and selection ranges. Folds are found by layout, so that a large file need not be parsed for them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from lsprotocol import types as lsp

from irls.document import Document, Module
from irls.explain.graph import block_span
from irls.features import history
from irls.features.context import Context, capability
from irls.features.cursor import CLOSER_OF, Cursor, code_span, cursor_at
from irls.features.navigate import check_lines
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token, scan
from irls.text import Span, count_lines, with_line_feeds

_LABEL_LINE = re.compile(r'\n[ \t]*+(?:[-a-zA-Z$._0-9]++|"[^"\n]*+"):')
_COMMENT_LINES = re.compile(r"(?:\n[ \t]*+;[^\n]*+){2,}+")
_DEEPEST = 50
"""The reply nests one level for each range, and encoding it recurses."""


def _function_spans(entity: Entity) -> Iterator[Span]:
    """The function and its labelled blocks. The closing brace stays in sight."""
    text, (start, end) = with_line_feeds(entity.text), code_span(entity)

    def last_code(first: int, stop: int) -> int:
        return first + len(text[first:stop].rstrip())

    if text[end - 1 : end] == "}":
        end = last_code(start, end - 1)
    yield start, end
    for first, stop in pairwise([*(label.start() + 1 for label in _LABEL_LINE.finditer(text, start, end)), end]):
        yield first, last_code(first, stop)


def _code_spans(document: Document, module: Module) -> Iterator[Span]:
    """A section, each entity, and each run of entities of one kind, such as all the metadata."""

    def run(first: Entity, last: Entity) -> Span:
        return document.start_of(first) + code_span(first)[0], document.start_of(last) + code_span(last)[1]

    if module.heading and module.entities:
        yield document.start_of(module.entities[0]) - len(module.heading), run(*[module.entities[-1]] * 2)[1]
    for kind, grouped in groupby(module.entities, lambda entity: entity.kind):
        entities = list(grouped)
        if kind == "function":
            for entity in entities:
                base = document.start_of(entity)
                yield from ((base + start, base + end) for start, end in _function_spans(entity))
        elif kind != "text":
            yield run(entities[0], entities[-1])
            if kind != "metadata" and len(entities) > 1:
                yield from (run(entity, entity) for entity in entities[1:] if count_lines(entity.text.strip()))


def _comment_spans(document: Document, module: Module) -> Iterator[Span]:
    for entity in module.entities:
        if ";" in entity.text:
            base = document.start_of(entity)
            yield from (
                (base + run.start(), base + run.end() - 1)
                for run in _COMMENT_LINES.finditer("\n" + with_line_feeds(entity.text))
            )


def folds(context: Context, _: lsp.FoldingRangeParams, __: Sequence[Context]) -> list[lsp.FoldingRange]:
    document, checks = context.document, dict(check_lines.blocks(context))
    found = [lsp.FoldingRange(first, last, kind=lsp.FoldingRangeKind.Region) for first, last in checks.items()]
    for module in document.modules:
        for kind, spans in ((None, _code_spans), (lsp.FoldingRangeKind.Comment, _comment_spans)):
            for start, end in spans(document, module):
                first, last = document.position(start)[0], document.position(end)[0]
                if last > first and not (kind and first in checks):
                    found.append(lsp.FoldingRange(first, last, kind=kind))
    # Editors keep one fold for each first line.
    quiet = {fold.start_line: fold for fold in history.folds(context)}
    found = [*quiet.values(), *(fold for fold in found if fold.start_line not in quiet)]
    limit = capability(context.capabilities, "text_document.folding_range.range_limit")
    if isinstance(limit, int) and len(found) > limit:
        found = sorted(found, key=lambda fold: (fold.start_line not in quiet, fold.start_line - fold.end_line))[:limit]
    return sorted(found, key=lambda fold: (fold.start_line, -fold.end_line))


def _parts(tokens: list[Token]) -> Iterator[Span]:
    """Each token, each stretch between commas, and each pair of brackets with and without them."""
    opened = [(-1, 0)]
    for index, token in enumerate([*tokens, Token("", ",", 0, 0)]):
        opener, first = opened[-1]
        closes = opener >= 0 and token.text == CLOSER_OF[tokens[opener].text]
        if (closes or token.text == ",") and first < index:
            yield tokens[first].start, tokens[index - 1].end
        if closes:
            opened.pop()
            yield tokens[opener].end, token.start
            yield tokens[opener].start, token.end
        elif token.text == ",":
            opened[-1] = opener, index + 1
        elif token.text in CLOSER_OF:
            opened.append((index, index + 1))
        elif token.kind != "punctuation":
            yield token.start, token.end


def _enclosing(cursor: Cursor) -> list[Span]:
    """From the outside in, each inside the one before."""
    entity, tokens = cursor.entity, list(scan(cursor.entity.text, *cursor.site[:2], runs=True))
    spans = [code_span(entity), *_parts(tokens)]
    if tokens:
        spans.append((tokens[0].start, tokens[-1].end))
    if entity.kind == "function":
        spans += [block_span(entity.body, block) for block in range(len(entity.body.blocks))]
    chain: list[Span] = []
    for start, end in sorted(set(spans), key=lambda span: (span[0] - span[1], -span[0])):
        if start <= cursor.offset <= end and (not chain or (chain[-1][0] <= start and end <= chain[-1][1])):
            chain.append((start, end))
    return chain


def selections(context: Context, params: lsp.SelectionRangeParams, _: Sequence[Context]) -> list[lsp.SelectionRange]:
    found = []
    for position in params.positions:
        inner = None
        if cursor := cursor_at(context, position):
            for span in _enclosing(cursor)[-_DEEPEST:]:
                inner = lsp.SelectionRange(cursor.range(span), inner)
        found.append(inner or lsp.SelectionRange(lsp.Range(position, position)))
    return found
