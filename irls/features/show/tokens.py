"""Semantic tokens: all the colour that an editor without a grammar for IR has. Only LSP's standard types are used."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from lsprotocol import types as lsp

from irls.document import Document
from irls.features.context import Context
from irls.features.show.check_tokens import Prefixes, comment_parts, prefixes_of
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token, scan
from irls.ir import words
from irls.ir.scope import Lookup
from irls.ir.types import PRIMITIVES, SIZED_NAME
from irls.ir.values import canonical
from irls.names import names_type, site_at
from irls.text import Encoding, line_starts, width

TYPES = """
    keyword modifier type struct function variable parameter namespace decorator macro
    property enumMember number string comment regexp
""".split()
LEGEND = lsp.SemanticTokensLegend(TYPES, [])
LARGEST = 2 * 2**20
"""The most characters to colour whole. Editors ask again after every key, and colour a larger file by range."""

_BY_KIND = {
    "integer": "number",
    "float": "number",
    "string": "string",
    "comment": "comment",
    "metadata": "decorator",
    "metadata_name": "decorator",
    "summary": "decorator",
    "group": "macro",
    "comdat": "macro",
    "record": "keyword",
}
_MODIFIERS = words.ATTRIBUTES.union(
    words.GLOBAL_WORDS, words.VARIABLE_WORDS, words.CALLING_CONVENTIONS, words.ORDERINGS, *words.FLAGS.values()
)
_BY_WORD = {
    **dict.fromkeys(_MODIFIERS, "modifier"),
    **dict.fromkeys([*PRIMITIVES, "ptr", "opaque"], "type"),
    **dict.fromkeys(words.SIMPLE_CONSTANTS, "enumMember"),
    "prefalign": "modifier",
    "c": "string",
}
_NUMBER_OF = {name: number for number, name in enumerate(TYPES)}
_LINE = re.compile(r"[^\r\n]+")

Piece = tuple[int, int, int, int]
"""Line, column, length and type. Lines count from the entity's first, and so do the columns of that line."""


def _type_of(lookup: Lookup, entity: Entity, token: Token) -> str | None:
    kind, text, start, _ = token
    if kind == "word":
        if SIZED_NAME.fullmatch(text):
            return "type"
        return _BY_WORD.get(text) or ("keyword" if text.islower() else "enumMember")
    if kind == "local":
        name = canonical(text)
        if names_type(lookup, entity, name, start):
            return "struct"
        if name in entity.body.labels:
            return "namespace"
        return "parameter" if name in entity.body.parameter_index or entity.kind == "declaration" else "variable"
    if kind == "global":
        is_called = entity.text.startswith("(", token.end)  # A dump or a fragment does not declare its callees.
        return "function" if is_called or lookup.header(canonical(text)) else "variable"
    if kind == "label":
        is_block = entity.kind == "function" and site_at(entity, start).start == start
        return "namespace" if is_block else "property"
    return _BY_KIND.get(kind)


def _parts(token: Token, type_: str, prefixes: Prefixes | None) -> Iterator[tuple[int, int, str]]:
    """A token that spans lines is cut at each line end, and a test's comment where its colour changes."""
    for line in _LINE.finditer(token.text):
        base = token.start + line.start()
        if prefixes and type_ == "comment":
            yield from ((base + start, base + end, each) for start, end, each in comment_parts(line[0], prefixes))
        else:
            yield base, base + len(line[0]), type_


def _pieces(
    lookup: Lookup, entity: Entity, encoding: Encoding, prefixes: Prefixes | None, start: int, end: int
) -> Iterator[Piece]:
    """Of the tokens that reach into a span of the entity."""
    text, starts = entity.text, line_starts(entity.text)
    narrow = text.isascii()
    for token in scan(text, site_at(entity, start).start if start else 0, comments=True):
        if token.start >= end:
            return
        if token.end <= start or token.kind == "punctuation" or not (type_ := _type_of(lookup, entity, token)):
            continue
        whole = type_ != "comment" and "\n" not in token.text and "\r" not in token.text
        for first, last, kind in [(token.start, token.end, type_)] if whole else _parts(token, type_, prefixes):
            line = bisect_right(starts, first) - 1
            if narrow:
                yield line, first - starts[line], last - first, _NUMBER_OF[kind]
            else:
                column = width(text[starts[line] : first], encoding)
                yield line, column, width(text[first:last], encoding), _NUMBER_OF[kind]


def _encode(pieces: Iterator[Piece]) -> tuple[list[int], int, int]:
    """LSP's relative form, and the line and column of the last piece."""
    data: list[int] = []
    last_line = last_column = 0
    for line, column, length, type_ in pieces:
        data += line - last_line, column - last_column if line == last_line else column, length, type_, 0
        last_line, last_column = line, column
    return data, last_line, last_column


def _encode_entity(
    lookup: Lookup, entity: Entity, encoding: Encoding, prefixes: Prefixes | None
) -> tuple[list[int], int, int]:
    return _encode(_pieces(lookup, entity, encoding, prefixes, 0, len(entity.text)))


def _runs(
    document: Document, encoding: Encoding, start: int, end: int
) -> Iterator[tuple[int, tuple[list[int], int, int]]]:
    """Each heading and entity in the span: its offset, and its tokens encoded as if it began the text."""
    prefixes = prefixes_of(document)
    for module in document.modules:
        if module.heading and module.entities:
            after = document.start_of(module.entities[0])
            if start < after and after - len(module.heading) < end:
                yield (
                    after - len(module.heading),
                    ([0, 0, width(module.heading, encoding), _NUMBER_OF["comment"], 0], 0, 0),
                )
        for entity in module.entities:
            base = document.start_of(entity)
            if start <= base and base + len(entity.text) <= end:
                yield base, entity.cached(module.scope, _encode_entity, encoding, prefixes)
            elif start < base + len(entity.text) and base < end:
                yield base, _encode(_pieces(module.scope, entity, encoding, prefixes, max(start - base, 0), end - base))


def _tokens(context: Context, start: int, end: int) -> lsp.SemanticTokens:
    """Only the first token of each run depends on what stands before it."""
    data: list[int] = []
    last_line = last_column = 0
    for offset, (run, final_line, final_column) in _runs(context.document, context.encoding, start, end):
        if run:
            top, left = context.document.position(offset, context.encoding)
            line, column = top + run[0], run[1] + (0 if run[0] else left)
            data += line - last_line, column - last_column if line == last_line else column
            data += run[2:]
            last_line, last_column = top + final_line, final_column + (0 if final_line else left)
    return lsp.SemanticTokens(data)


def whole(context: Context, _: lsp.SemanticTokensParams, __: Sequence[Context]) -> lsp.SemanticTokens | None:
    return _tokens(context, 0, context.document.size) if context.document.size <= LARGEST else None


def in_range(context: Context, params: lsp.SemanticTokensRangeParams, _: Sequence[Context]) -> lsp.SemanticTokens:
    return _tokens(context, context.offset(params.range.start), context.offset(params.range.end))
