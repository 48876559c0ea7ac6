"""What stands at a position, and the brackets and operands that lead up to it.

All of it comes from the tokens of one statement, so it is as good in a half-typed statement as in a whole one.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from lsprotocol import types as lsp

from irls.document import Module
from irls.features.context import Context
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token, scan
from irls.ir.words import OPCODES
from irls.lazy import cached_property
from irls.names import Occurrence, StatementSpan, name_at, site_at
from irls.text import Span, with_line_feeds

CLOSER_OF = {"(": ")", "[": "]", "{": "}", "<": ">"}


@dataclass
class Frame:
    """An open bracket, or the statement itself."""

    opener: str = ""
    opcode: str = ""
    operands: list[list[str]] = field(default_factory=lambda: [[]])
    """What stands between the commas: tokens, with all of a closed bracket as one, without spaces."""


def open_frames(tokens: Iterable[Token]) -> list[Frame]:
    """The statement's frame, then those of the brackets that are still open after `tokens`."""
    frames = [Frame()]
    for _, text, _, _ in tokens:
        frame = frames[-1]
        if text in CLOSER_OF:
            frames.append(Frame(text))
        elif text == CLOSER_OF.get(frame.opener):
            frames.pop()
            frames[-1].operands[-1].append(frame.opener + ",".join(map("".join, frame.operands)) + text)
        elif text == ",":
            frame.operands.append([])
        elif text in OPCODES and len(frames) == 1 and not frame.opcode:
            frames[0] = Frame("", text)
        else:
            frame.operands[-1].append(text)
    return frames


@dataclass(frozen=True)
class Cursor:
    context: Context
    module: Module
    entity: Entity
    base: int
    """Where the entity starts. All other offsets are relative to it."""
    offset: int

    @cached_property
    def site(self) -> StatementSpan:
        return site_at(self.entity, self.offset)

    @cached_property
    def name(self) -> Occurrence | None:
        return name_at(self.module, self.entity, self.offset)

    @cached_property
    def tokens(self) -> list[Token]:
        """From the start of the statement, up to the last that starts at or before the cursor. With comments."""
        tokens = scan(self.entity.text, self.site.start, comments=True, runs=True)
        return list(takewhile(lambda token: token.start <= self.offset, tokens))

    @property
    def token(self) -> Token | None:
        """The token under the cursor; at the punctuation or space just after a token, that token."""
        touching = [token for token in self.tokens[-2:] if token.end >= self.offset and token.kind != "punctuation"]
        return touching[-1] if touching else None

    @property
    def line_start(self) -> int:
        return max(self.entity.text.rfind(end, 0, self.offset) for end in "\r\n") + 1

    @cached_property
    def statement_start(self) -> int:
        """Of the statement that is being typed. A new line starts one, unless it is inside a statement or a bracket."""
        start, end = self.site[:2]
        if self.entity.text[end - 1 : end] == ":":
            return end
        if start >= self.line_start:
            return start
        above = [token for token in self.tokens if token.start < self.line_start and token.kind != "comment"]
        if self.entity.kind == "function" and start < self.entity.body.opening <= self.offset:
            return self.line_start
        index = self.site.instruction
        is_sound = index is not None and self.entity.body.instructions[index].op != "?"
        return start if open_frames(above)[1:] or (is_sound and self.offset <= end) else self.line_start

    def frames_before(self, offset: int) -> list[Frame]:
        first = self.statement_start
        return open_frames(each for each in self.tokens if first <= each.start < offset and each.kind != "comment")

    def range(self, span: Span) -> lsp.Range:
        return self.context.range(self.base + span[0], self.base + span[1])


def cursor_at(context: Context, position: lsp.Position) -> Cursor | None:
    offset = context.offset(position)
    if (found := context.document.entity_at(offset)) is None:
        return None
    entity, base = found
    return Cursor(context, context.document.module_of(entity), entity, base, offset - base)


def locate(context: Context, occurrence: Occurrence) -> lsp.Location:
    base = context.document.start_of(occurrence.entity)
    return context.location(base + occurrence.start, base + occurrence.end)


def code_span(entity: Entity) -> Span:
    """An entity without the comment lines that follow it, which belong to the next. Nothing is parsed."""
    text, end = with_line_feeds(entity.text), len(entity.text)
    while end > entity.name_span[1]:
        line_start = max(text.rfind("\n", 0, end), 0)
        line = text[line_start:end]
        if line.strip()[:1] not in ("", ";"):
            end = line_start + len(line.rstrip())
            break
        end = line_start
    first = None if text[:1].isalpha() else next(scan(text), None)
    return min(first.start, entity.name_span[0] or first.start) if first else 0, max(end, entity.name_span[1])
