"""The analysis's part of a hover: each finding, with its chain of causes as links."""

from collections.abc import Iterator

from irls.engine import Analysis
from irls.explain.report import explain
from irls.features import markdown
from irls.features.context import Context
from irls.grammar.entity import Entity
from irls.text import Note, Problem


def _cause(context: Context, analysis: Analysis, entity: Entity, note: Note) -> str:
    """A place in a function that has been edited since is no longer known, so it gets no link."""
    document, text = context.document, markdown.prose(note.message)
    if note.symbol:
        now, then = (each.module_of(entity).find(note.symbol) for each in (document, analysis.document))
        if now is None or now is not then:
            return text
    [placed] = document.place(entity, [Problem(0, 0, "", "", notes=(note,))])
    line = document.position(placed.notes[0].start)[0] + 1
    return f"{markdown.link(f'line {line}', context.uri, line)}: {text}"


def findings(context: Context, entity: Entity, name: str | None = None, at: int | None = None) -> Iterator[str]:
    """Markdown sections for a function, or for its value `name` as instruction `at` uses it."""
    analysis = context.analysis
    if analysis is None:
        return
    if entity not in analysis.document:
        if context.settings.analyse_when == "save":
            yield "*This function has changed. Saving will analyse it again.*"
        return
    function = analysis.function(entity)
    paragraphs = explain(function, name, at) if function else []
    if paragraphs:
        yield "---"
    for paragraph in paragraphs:
        yield "  \n".join(map(markdown.prose, paragraph.text.split("\n")))
        yield markdown.bullets([_cause(context, analysis, entity, note) for note in paragraph.notes])
    if paragraphs and context.stale:
        yield "*These findings are as of last save.*"
