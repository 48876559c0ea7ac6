"""Which of the comments above a function are its own, and so go with it. Offsets are absolute."""

import re
from collections.abc import Iterator

from irls.document import Document
from irls.grammar.entity import Entity
from irls.ir.values import bare
from irls.text import Span

_COMMENT = re.compile(r"[ \t\ufeff]*;(?!.*\b(?:RUN|REQUIRES|UNSUPPORTED|XFAIL|NOTE):|--- |.*\*\*\* IR |\s*ModuleID)")
"""One that may belong to the function below it. What belongs to the whole test does not."""


def _lines_above(document: Document, start: int) -> Iterator[tuple[str, Span | None]]:
    """Nearest first, for as long as they are comments or blank. A blank one has no span."""
    line = document.position(start)[0]
    if document.slice(document.offset(line), start).strip(" \t\ufeff"):
        return
    for number in reversed(range(line)):
        text, offset = document.line(number), document.offset(number)
        if text.strip() and not _COMMENT.match(text):
            return
        yield text, (offset + text.index(";"), offset + len(text)) if text.strip() else None


def _start(document: Document, function: Entity) -> int:
    return document.start_of(function) + function.statements[0].start


def adjoining(document: Document, function: Entity) -> Iterator[Span]:
    for _, span in _lines_above(document, _start(document, function)):
        if span is None:
            return
        yield span


def checks(document: Document, function: Entity) -> list[Span]:
    """From the highest `CHECK-LABEL` that names the function down. Without its body, they could only fail."""
    name, seen, found = re.compile(rf"(?<![\w.]){re.escape(bare(function.name))}(?![\w.])"), list[Span](), 0
    for text, span in _lines_above(document, _start(document, function)):
        seen += [span] if span else ()
        if label := text.partition("-LABEL:")[2]:
            if not name.search(label):
                break
            found = len(seen)
    return seen[:found]
