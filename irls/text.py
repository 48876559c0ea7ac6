"""Text with no IR in it: edits, lines, position encodings, and the problems that point into text.

Offsets count code points. Only CR, LF and CRLF end a line, as in LSP; a form feed or U+2028 does not.
"""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Span = tuple[int, int]
Encoding = Literal["utf-8", "utf-16", "utf-32"]
Severity = Literal["error", "warning", "remark"]

LINE_END = re.compile(r"\r\n?|\n")
COLOUR = re.compile(r"\x1b\[[\d;]*m")
"""What a tool prints to change a terminal's colour."""
_BARE_CR = re.compile(r"\r(?!\n)")
_UTF16 = re.compile(r"[^\0]{0,2}\0?(?:[^\0]\0){8}")
_NEWLINE = re.compile("\n")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
"""Stands for one byte that is not UTF-8."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    def shifted(self, by: int) -> "Edit":
        return Edit(self.start + by, self.end + by, self.text)


class Spot(NamedTuple):
    """A place in another file, with the text of its line. Numbers start at 0, and columns count code points."""

    path: str
    line: int
    column: int
    end_column: int
    text: str

    @property
    def label(self) -> str:
        return f"{os.path.basename(self.path)}:{self.line + 1}"


class Note(NamedTuple):
    """Another place that a problem involves. With `symbol`, the span is relative to that name's entity.

    With `spot` it lies in another file, and has no span.
    """

    message: str
    start: int
    end: int
    symbol: str | None = None
    spot: Spot | None = None


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Problem:
    """An error, warning or remark. Spans are relative to an entity until `Document.place` makes them absolute."""

    start: int
    end: int
    code: str
    message: str
    severity: Severity = "error"
    notes: tuple[Note, ...] = ()
    fixes: tuple[Fix, ...] = ()
    accepted: frozenset[int] | None = None
    """The releases of LLVM that have nothing against it, until `verify.releases` has settled which one is meant."""

    def shifted(self, by: int) -> "Problem":
        notes, fixes = self.notes, self.fixes
        if notes:
            notes = tuple([n if n.symbol or n.spot else Note(n.message, n.start + by, n.end + by) for n in notes])
        if fixes:
            fixes = tuple([Fix(fix.title, tuple(edit.shifted(by) for edit in fix.edits)) for fix in fixes])
        return Problem(
            self.start + by, self.end + by, self.code, self.message, self.severity, notes, fixes, self.accepted
        )


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Edits may not overlap. Insertions at one offset keep their order."""
    pieces, at = [], 0
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if edit.start < at:
            raise ValueError(f"edits overlap at offset {edit.start}")
        pieces += [text[at : edit.start], edit.text]
        at = edit.end
    # One piece alone is not copied.
    return "".join(filter(None, [*pieces, text[at:]]))


def line_starts(text: str) -> list[int]:
    # `re` finds one fixed character several times faster than either of two.
    return [0, *map(re.Match.end, (LINE_END if "\r" in text else _NEWLINE).finditer(text))]


def end_of_line(text: str, at: int) -> int:
    """The offset of the first line end from `at` on, or of the text's end."""
    found = LINE_END.search(text, at)
    return found.start() if found else len(text)


def with_line_feeds(text: str) -> str:
    """With LF for each CR that ends a line alone, so that offsets stay and a search for LF finds every line."""
    return _BARE_CR.sub("\n", text) if "\r" in text else text


def is_utf16(head: str) -> bool:
    """Whether a text starts as UTF-16 does when it is read a byte at a time."""
    return _UTF16.match(head) is not None


def count_lines(text: str) -> int:
    """The number of line ends."""
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def width(text: str, encoding: Encoding) -> int:
    if encoding == "utf-32" or text.isascii():
        return len(text)
    if encoding == "utf-8":
        return len(text.encode("utf-8", "surrogatepass")) - 2 * len(_STRAY_BYTE.findall(text))
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def sweep(text: str, encoding: Encoding) -> Callable[[int], dict[str, int]]:
    """Gives the positions of offsets that never fall, as LSP has them. It needs no table of lines."""
    text = with_line_feeds(text)
    last = line = character = 0

    def position(offset: int) -> dict[str, int]:
        nonlocal last, line, character
        if ends := text.count("\n", last, offset):
            last, line, character = text.rindex("\n", last, offset) + 1, line + ends, 0
        last, character = offset, character + width(text[last:offset], encoding)
        return {"line": line, "character": character}

    return position


def index_at(line: str, column: int, encoding: Encoding) -> int:
    """The index of `column` in `line`. A column inside a character or past the end is rounded down."""
    if encoding == "utf-32" or line.isascii():
        return min(column, len(line))
    for index, character in enumerate(line):
        column -= width(character, encoding)
        if column < 0:
            return index
    return len(line)
