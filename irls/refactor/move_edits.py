"""The text edits of a move that is known to be legal: the statements, their debug records, and the numbers.

A statement that has its lines to itself moves as those lines, with its trailing comment. Comment lines stay where they
are, unless they stand between two statements that move. No debug record is left describing a value not yet computed.
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from irls.analysis.motion.effects import is_debug, local_operands
from irls.document import Document
from irls.grammar.entity import Entity
from irls.grammar.lexer import SKIP
from irls.ir.body import Body, Record
from irls.refactor.editor import FunctionEditor
from irls.text import LINE_END, Edit, Span, apply_edits

_TRAILER = re.compile(r"(?:[ \t\f\v]|/\*(?:(?!\*/)[^\r\n])*+\*/)*+(;[^\r\n]*+)?(\r\n?|\n)?")
_NO_STATEMENT = re.compile(SKIP)
_BLANKS = " \t\f\v"


class _Piece(NamedTuple):
    """Statements that stand together, and the text that goes with them."""

    start: int
    end: int
    own_lines: bool
    """Then the span runs from the start of a line to the start of another."""


def move_edits(document: Document, entity: Entity, run: range, before: int) -> tuple[Edit, ...]:
    text, body, offset = entity.text, entity.body, document.start_of(entity)
    followers, stranded = _debug_records(body, run, before)
    pieces = list(_pieces(text, sorted([*map(body.span, run), *followers])))
    names = {name for index in run if (name := body.names[index])}
    editor = FunctionEditor(document, entity)
    editor.reorder(run, before)
    for record, name in product(stranded, sorted(names)):
        # That is how LLVM says that a variable has no known value.
        editor.replace_uses(name, "poison", within=(record.start, record.end))
    small = [edit.shifted(-offset) for edit in editor.edits()]
    moved = []
    for start, end, _ in pieces:
        moved.append(apply_edits(text[start:end], [e.shifted(-start) for e in small if start <= e.start < end]))
    kept = [edit for edit in small if not any(start <= edit.start < end for start, end, _ in pieces)]
    edits = [_insertion(text, body.starts[before], pieces, moved, document.newline), *kept]
    edits += [Edit(start, end, "") for start, end, _ in pieces]
    return tuple(sorted((edit.shifted(offset) for edit in edits), key=lambda edit: edit[:2]))


def _blanks_start(text: str, at: int) -> int:
    while text[at - 1] in _BLANKS:
        at -= 1
    return at


def _line_start(text: str, at: int) -> int | None:
    """None where something else stands before `at` on its line."""
    at = _blanks_start(text, at)
    return at if text[at - 1] in "\r\n" else None


def _pieces(text: str, spans: list[Span]) -> Iterator[_Piece]:
    joined = spans[:1]
    for start, end in spans[1:]:
        if _NO_STATEMENT.fullmatch(text, joined[-1][1], start):
            start = joined.pop()[0]
        joined.append((start, end))
    for start, end in joined:
        trailer, line_start = _TRAILER.match(text, end), _line_start(text, start)
        assert trailer
        if line_start is not None and trailer[2]:
            yield _Piece(line_start, trailer.end(), True)
        elif trailer[2]:
            # The line stays for what stands before.
            yield _Piece(_blanks_start(text, start), trailer.start(2), False)
        else:
            yield _Piece(start, trailer.end(), False)


def _insertion(text: str, at: int, pieces: list[_Piece], moved: list[str], newline: str) -> Edit:
    line_start = _line_start(text, at)
    indentation = "  " if line_start is None else text[line_start:at]
    lines = "".join(
        content if piece.own_lines else indentation + content.strip(_BLANKS) + newline
        for piece, content in zip(pieces, moved, strict=True)
    )
    if line_start is not None:
        return Edit(line_start, line_start, lines)
    if ";" in lines or len(LINE_END.findall(lines)) > 1:
        return Edit(at, at, lines.lstrip(_BLANKS) + indentation)
    return Edit(at, at, lines.strip() + " ")


def _debug_statements(body: Body) -> list[Record]:
    """Records, and the `llvm.dbg` calls that stood for them up to LLVM 18, in the order of the text."""
    calls = [Record(each, index, *body.span(index)) for index, each in enumerate(body.instructions) if is_debug(each)]
    return sorted([*calls, *(r for r in body.records if is_debug(r.statement))], key=lambda record: record.start)


def _debug_records(body: Body, run: range, before: int) -> tuple[list[Span], list[Record]]:
    """Of the records that would come before their value: those that move along, and those that lose the value.

    One moves along if that cannot take it past another record of its variable, which would swap two assignments.
    """
    names, home = {body.names[index] for index in run}, body.block_of[run.start]
    own = {body.starts[index] for index in (*run, before)}
    passed = [
        record
        for record in _debug_statements(body)
        if record.start not in own and body.instruction_dominates(run.start, record.before)
        if not body.instruction_dominates(before, record.before)
    ]
    early = {record.start for record in passed if not names.isdisjoint(local_operands(record.statement))}
    sinks = body.instruction_dominates(run.start, before)
    near = {record.start for record in passed if sinks and body.block_of[record.before] == home} & early
    blocked = {record.statement.variable for record in passed if record.start not in near}
    followers = {r.start: r.end for r in passed if r.start in near and r.statement.variable not in blocked}
    return list(followers.items()), [r for r in passed if r.start in early and r.start not in followers]
