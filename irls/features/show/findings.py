"""The analysis's part of a hover: each finding, with its chain of causes as links."""

import re
from collections.abc import Iterator

from irls import prose
from irls.engine import Analysis
from irls.explain.chains import without_repeats
from irls.explain.demangling import short_name
from irls.explain.report import Paragraph, explain
from irls.features.context import Context
from irls.features.markup import Aside, Bullets, Rule, Section
from irls.grammar.entity import Entity
from irls.grammar.lexer import NAME
from irls.text import Note, Problem

_GLOBAL = re.compile(f"@{NAME}")


def _readable(text: str) -> str:
    """A chain through C++ or Rust is unreadable in mangled names."""
    return prose.of(
        part._replace(text=short_name(part.text)) if part.code and _GLOBAL.fullmatch(part.text) else part
        for part in prose.parts_of(text)
    )


def _link(context: Context, analysis: Analysis, entity: Entity, note: Note) -> str | None:
    """A place in a function that has been edited since is no longer known."""
    document = context.document
    if note.spot:
        return prose.link(note.spot.label, f"{context.spot(note.spot)['uri']}#L{note.spot.line + 1}")
    if note.symbol:
        now, then = (each.module_of(entity).find(note.symbol) for each in (document, analysis.document))
        if now is None or now is not then:
            return None
    [placed] = document.place(entity, [Problem(0, 0, "", "", notes=(note,))])
    line = document.position(placed.notes[0].start)[0] + 1
    return prose.link(f"line {line}", f"{context.uri}#L{line}")


def _paragraph(text: str, causes: list[tuple[str | None, str]]) -> Iterator[Section]:
    """Each cause is a link and a sentence. A first one that only repeats the text gives the text its link."""
    shown = _readable(text)
    if causes and text.lower().endswith(causes[0][1].lower()):
        (link, _), *causes = causes
        shown += prose.say(" ({})", link) if link else ""
    yield shown
    yield Bullets([link + ": " + _readable(cause) if link else _readable(cause) for link, cause in causes])


def findings(context: Context, entity: Entity, name: str | None = None, at: int | None = None) -> Iterator[Section]:
    """Sections for a function, or for its value `name` as instruction `at` uses it."""
    analysis = context.analysis
    if analysis is None:
        return
    if entity not in analysis.document:
        if context.waits_for_save and entity.kind == "function":
            yield Aside("This function has changed. Saving will analyse it again.")
        return
    function = analysis.definition_of(entity) if entity.kind == "declaration" else analysis.function(entity)
    paragraphs = explain(function, name, at) if function else []
    if function and function.file:
        where = function.note(function, function.entity.name_span, "Its definition, of which the following holds.")
        paragraphs.insert(0, Paragraph("It is defined in another file of the project.", (where,)))
    if paragraphs:
        yield Rule()
    yield from sections(context, analysis, entity, paragraphs)


def sections(context: Context, analysis: Analysis, entity: Entity, paragraphs: list[Paragraph]) -> Iterator[Section]:
    for paragraph in without_repeats(paragraphs):
        causes = [(_link(context, analysis, entity, note), note.message) for note in paragraph.notes]
        yield from _paragraph(paragraph.text, causes)
    if paragraphs and context.stale and context.waits_for_save:
        yield Aside("These findings are as of last save.")
