"""Diagnostics as text for people, and as JSON."""

from __future__ import annotations

import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NoReturn

import click

from irls.cli import files
from irls.cli.sources import Sources

if TYPE_CHECKING:
    from irls.api import Diagnostic, Place

    Found = Sequence[tuple[str, Diagnostic]]

_COLOURS = {"error": "red", "warning": "yellow", "remark": "blue", "note": "cyan"}
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARGIN, _EXCERPT = 80, 200
"""Of a long line, how many characters are shown before the caret, and how many in all."""


def printable(text: str) -> str:
    """The user's text, unable to steer a terminal."""
    return _UNPRINTABLE.sub("\ufffd", text)


def paint(text: str, colour: str | None = None, *, err: bool = False) -> str:
    wanted = (sys.stderr if err else sys.stdout).isatty() and not os.environ.get("NO_COLOR")
    return click.style(text, fg=colour, bold=True) if wanted else text


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def path_of(place: Place) -> str | None:
    """Of a note in another file."""
    return getattr(place, "path", None)


def _cells(text: str) -> int:
    widths = (0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
    return len(text) if text.isascii() else sum(widths)


def _excerpt(place: Place) -> tuple[str, str]:
    """The source line, cut where it is long, and the line that marks the place in it."""
    source, start = place.source, place.column - 1
    end = place.end_column - 1 if place.end_line == place.line else len(source)
    first = max(start - _MARGIN, 0) if len(source) > _EXCERPT else 0
    stop = first + _EXCERPT
    cuts = source[first:start], source[start : min(end, stop)], source[min(end, stop) : stop]
    before, marked, after = (printable(cut).replace("\t", "    ") for cut in cuts)
    before = "..." * (first > 0) + before
    shown = before + marked + after + "..." * (len(source) > stop)
    return shown, " " * _cells(before) + "^".ljust(_cells(marked), "~")


def _messages(path: str, messages: Iterable[tuple[Place, str, str]], sources: Sources, err: bool) -> Iterator[str]:
    """As compilers write them, with the source line and a caret, unless the message before has shown the same."""
    shown = None
    for place, label, message in messages:
        where = f"{printable(path_of(place) or ('<stdin>' if path == '-' else path))}:{place.line}:{place.column}:"
        yield f"{paint(where, err=err)} {paint(label + ':', _COLOURS[label], err=err)} {printable(message)}\n"
        if place != shown:
            shown, (source, caret), number = place, _excerpt(place), f"{place.line:>5}"
            yield f"{number} | {source}\n{' ' * len(number)} | {paint(caret, 'green', err=err)}\n"
            if place in sources:
                yield f"{' ' * len(number)} = source: {printable(str(sources[place]))}\n"


def notes_as_text(path: str, notes: Iterable[tuple[Place, str]]) -> str:
    return "".join(_messages(path, ((place, "note", message) for place, message in notes), {}, err=False))


def as_text(path: str, diagnostics: Iterable[Diagnostic], sources: Sources | None = None, *, err: bool = False) -> str:
    lines: list[str] = []
    for d in diagnostics:
        notes = [(place, "note", message) for place, message in d.notes]
        lines += _messages(path, [(d.place, d.severity, f"{d.message} [{d.code}]"), *notes], sources or {}, err)
    return "".join(lines)


def warn(message: str) -> None:
    files.write(f"{paint('Warning:', 'yellow', err=True)} {printable(message)}\n", err=True)


def fail(path: str, diagnostics: Iterable[Diagnostic], reason: str = "") -> NoReturn:
    """Ends the command with status 1, and says why on standard error."""
    files.write(as_text(path, diagnostics, err=True), err=True)
    if reason:
        files.write(f"{paint('Error:', 'red', err=True)} {printable(reason)}\n", err=True)
    sys.exit(1)


def _span(place: Place) -> dict[str, int]:
    return {"line": place.line, "column": place.column, "end_line": place.end_line, "end_column": place.end_column}


def as_json(found: Found, sources: Mapping[str, Sources] | None = None) -> str:
    def source(path: str, place: Place) -> dict[str, object]:
        behind = (sources or {}).get(path, {}).get(place)
        return {"source": behind._asdict()} if behind else {}

    def note(path: str, place: Place, message: str) -> dict[str, object]:
        where = {"path": other} if (other := path_of(place)) else source(path, place)
        return {**_span(place), "message": message, **where}

    rows = (
        {
            "path": path,
            **_span(d.place),
            "severity": d.severity,
            "code": d.code,
            "message": d.message,
            "notes": [note(path, place, message) for place, message in d.notes],
            **source(path, d.place),
        }
        for path, d in found
    )
    return "[" + ",\n ".join(map(json.dumps, rows)) + "]\n"
