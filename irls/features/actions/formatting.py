"""Formatting: LLVM's own indentation and spacing.

Only the blanks between the tokens of a line change, so every token, comment and line break stays. Where LLVM prints a
pair of tokens both with and without a space, as in `%f(` and `%T (`, the writer's choice is kept.
"""

import re
from collections.abc import Iterator, Sequence

from lsprotocol import types as lsp

from irls.document import Document
from irls.features.context import Context
from irls.features.cursor import CLOSER_OF
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token, scan
from irls.text import Edit, Span

_COMMENT_COLUMN = 50
_CONTINUATIONS = {"to": 10, "cleanup": 10, "catch": 10, "filter": 10, "]": 2}
_CLOSERS = frozenset(CLOSER_OF.values())
_NAMES = frozenset({"local", "global", "metadata", "metadata_name", "group", "comdat", "summary"})
_TIGHT_LISTS = ("allocsize", "vscale_range")
_PRINTED_WITH_A_SPACE = ("avr_intrcc", "avr_signalcc")
_BEFORE_SPACED_EQUALS = ("source_filename", "triple", "datalayout")
_BLANKS_AT_LINE_END = re.compile(r"[ \t]++(?=[\r\n])")
_LINE_BREAK = re.compile(r"[\r\n]")


def _indents(entity: Entity) -> dict[int, int]:
    """For the start of each statement and label."""
    if entity.kind == "metadata":
        return {start: 0 for start, _ in entity.nodes.values()}
    found = {statement.start: 0 for statement in entity.statements}
    if entity.kind == "function":
        body = entity.body
        found |= dict.fromkeys(body.starts, 2)
        found |= {record.start: 4 if record.statement.op[0] == "#" else 2 for record in body.records}
        found |= {block.label[0]: 0 for block in body.blocks if block.label}
        found[body.closing] = 0
    return found


def _padding(tokens: list[Token], index: int, incoming: bool) -> str:
    """What stands just inside the bracket that opens at `index`. `incoming` is for the top level of a phi."""
    before, opener, *after = [token.text for token in tokens[index - 1 : index + 3]]
    if opener == "{":
        return "" if before == "!" or before.endswith(":") else " "
    is_bundle = after[:1] != [] and after[0][0] == '"'
    return " " if opener == "[" and (is_bundle or (incoming and after[1:] != ["x"])) else ""


def _gap(tokens: list[Token], index: int, brackets: list[tuple[str, str]], written: str) -> str:
    """What goes before the token at `index`, on the same line. `brackets` has each one's padding and leading word."""
    left, right = tokens[index - 1], tokens[index]
    padding, owner = brackets[-1] if brackets else ("", "")
    kept = " " if written else ""
    if left.text in CLOSER_OF:
        return written if right.text in _CLOSERS else padding
    if left.text in _PRINTED_WITH_A_SPACE and written == "  ":
        return written
    if right.text in _CLOSERS:
        return padding
    if (
        right.text in (",", "*")
        or (left.text == "!" and right.text[0] in '{"')
        or (right.text == "(" and left.kind in ("global", "metadata_name"))
    ):
        return ""
    if owner == "denormal_fpenv" and "|" in (left.text, right.text):
        return ""
    if left.text == ",":
        return kept if owner in _TIGHT_LISTS else " "
    if "=" in (left.text, right.text):
        key = left if right.text == "=" else tokens[index - 2]
        return " " if key.kind in _NAMES or key.text in _BEFORE_SPACED_EQUALS else ""
    if right.kind in _NAMES or left.kind == "label" or "|" in (left.text, right.text):
        return " "
    return " " if right.text != "(" and (left.text in _CLOSERS or left.text == "*" or left.kind in _NAMES) else kept


def _gaps(entity: Entity, starts_line: bool) -> Iterator[tuple[int, int, str]]:
    """The span before each token, and after the last, with what should stand there."""
    text, indents = entity.text, _indents(entity)
    tokens = [Token("start", "", 0, 0), *scan(text, comments=True)]
    if any(token.kind == "bad" for token in tokens):
        return  # After a stray quote, what looks like code may be the inside of a string.
    opening = entity.body.opening if entity.kind == "function" else -1
    brackets: list[tuple[str, str]] = []
    in_phi = False
    for index in range(1, len(tokens)):
        left, token = tokens[index - 1], tokens[index]
        written = wanted = text[left.end : token.start]
        if token.start in indents:
            brackets, in_phi = [], False
        if "\n" in written or "\r" in written or (index == 1 and starts_line):
            indent = indents.get(token.start)
            if indent is None and token.start > opening >= 0 and token.kind != "comment":
                indent = _CONTINUATIONS.get(token.text, 4 if brackets and brackets[0][1] == "switch" else None)
            elif indent is None and token.kind == "string" and entity.name == "asm" and not brackets:
                indent = 4
            wanted = written if written == "\n" else _BLANKS_AT_LINE_END.sub("", written)
            wanted = wanted if indent is None else wanted.rstrip(" \t") + " " * indent
        elif token.kind == "comment":
            if left.kind == "label" and token.text.startswith(("; preds = ", "; No predecessors!")):
                wanted = " " * max(_COMMENT_COLUMN - len(left.text), 1)
        elif index > 1 and left.kind != "comment" and not written.strip(" \t"):
            apart = token.start in indents or opening in (left.end, token.end)
            wanted = " " if apart else _gap(tokens, index, brackets, written)
        if wanted != written:
            yield left.end, token.start, wanted
        if token.text in CLOSER_OF and token.end != opening:
            is_cases = (
                token.text == "[" and not brackets and tokens[index - 2].text == "label" and _is_switch(tokens, index)
            )
            brackets.append((_padding(tokens, index, in_phi and not brackets), "switch" if is_cases else left.text))
        elif token.text in _CLOSERS and brackets:
            brackets.pop()
        in_phi |= token.text == "phi"
    rest = text[tokens[-1].end :]
    wanted = _BLANKS_AT_LINE_END.sub("", rest)
    if _LINE_BREAK.search(rest) or (rest == text and starts_line):
        wanted = wanted.rstrip(" \t")
    if wanted != rest:
        yield tokens[-1].end, len(text), wanted


def _is_switch(tokens: list[Token], bracket: int) -> bool:
    """A `callbr` also has a list after a label, but after `to label`."""
    return tokens[bracket - 3].text == ","


def _smallest(text: str, start: int, end: int, wanted: str) -> Iterator[Edit]:
    """One edit for each line that changes, so that a range can take its own and line ends are never touched."""
    for old, new in zip(_LINE_BREAK.split(text[start:end]), _LINE_BREAK.split(wanted), strict=True):
        if old != new:
            yield Edit(start, start + len(old), new)
        start += len(old) + 1


def format_span(document: Document, span: Span) -> list[Edit]:
    """The edits inside `span`. Sections that hold no IR are left alone."""
    edits = []
    for module in document.modules:
        for entity in module.entities if module.checked else ():
            base = document.start_of(entity)
            if base <= span[1] and span[0] <= base + len(entity.text):
                for gap in _gaps(entity, document.position(base)[1] == 0):
                    edits += [edit.shifted(base) for edit in _smallest(entity.text, *gap)]
    return [edit for edit in edits if span[0] <= edit.start and edit.end <= span[1]]


def whole(context: Context, _: lsp.DocumentFormattingParams, __: Sequence[Context]) -> list[lsp.TextEdit]:
    return context.text_edits(format_span(context.document, (0, context.document.size)))


def in_range(context: Context, params: lsp.DocumentRangeFormattingParams, _: Sequence[Context]) -> list[lsp.TextEdit]:
    """Whole lines. A selection that ends at the start of a line does not take that line."""
    document, start, end = context.document, params.range.start, params.range.end
    last = end.line - (end.character == 0 and end.line > start.line)
    span = document.offset(start.line), document.offset(last, len(document.line(last)))
    return context.text_edits(format_span(document, span))


def on_colon(context: Context, params: lsp.DocumentOnTypeFormattingParams, _: Sequence[Context]) -> list[lsp.TextEdit]:
    """A label that has just been typed loses its indent."""
    document, end = context.document, context.offset(params.position)
    entity, base = document.entity_at(end) or (None, 0)
    if entity is None or entity.kind != "function":
        return []
    start = document.offset(params.position.line)
    labels = (block.label for block in entity.body.blocks if block.label and base + block.label[1] == end)
    edits = [Edit(start, base + first, "") for first, _ in labels if document.slice(start, base + first).isspace()]
    return context.text_edits(edits)
