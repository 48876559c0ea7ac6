"""Errors and remarks as LSP diagnostics, and the errors to show while a large file is only partly checked.

Until its turn comes, an entity that an edit left alone keeps the errors that it had, so that nothing flickers.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lsprotocol import types as lsp

from irls import verify
from irls.document import Document
from irls.features.context import Context, Json
from irls.features.show.remarks import Remarks
from irls.grammar.entity import Entity
from irls.text import Note, Problem

MOST_ERRORS = 1000
"""A file with more is hardly IR, and each key would send them all again."""
MOST_LISTED = 50
"""Editors list every diagnostic but a hint. Remarks fill that list only up to here."""
_WORTH_LISTING = ("heap-to-stack",)
"""The remarks to act on. Most compiler output has hundreds of the others."""


class Errors(NamedTuple):
    document: Document
    problems: list[Problem]


def _carried(old: Errors | None, document: Document, wanted: Callable[[Entity], bool]) -> Iterator[Problem]:
    """Without their fixes, whose edits may lie anywhere."""
    if old is None:
        return

    def moved(offset: int) -> tuple[Entity, int] | None:
        entity, start = old.document.entity_at(offset) or (None, 0)
        return (entity, document.start_of(entity) - start) if entity and entity in document else None

    for problem in old.problems[:MOST_ERRORS]:
        if (owner := moved(problem.start)) and wanted(owner[0]):
            places = [(note, place[1]) for note in problem.notes if (place := moved(note.start))]
            notes = tuple(Note(note.message, note.start + by, note.end + by) for note, by in places)
            yield replace(problem.shifted(owner[1]), notes=notes, fixes=())


def _merged(document: Document, fresh: list[Problem], carried: Iterator[Problem]) -> Errors:
    seen = {(problem.start, problem.code) for problem in fresh}
    both = fresh + [problem for problem in carried if (problem.start, problem.code) not in seen]
    return Errors(document, sorted(both, key=lambda problem: problem.start))


def errors_at(document: Document, offset: int) -> list[Problem]:
    """Those of the entity that holds `offset`."""
    entity, _ = document.entity_at(offset) or (None, 0)
    return document.place(entity, verify.check_entity(document.module_of(entity), entity)) if entity else []


def errors_near(document: Document, cursor: int, old: Errors | None) -> Errors:
    """Checks only the entity at the cursor."""
    edited, _ = document.entity_at(cursor) or (None, 0)
    return _merged(document, errors_at(document, cursor), _carried(old, document, lambda entity: entity is not edited))


def errors_but_metadata(document: Document, old: Errors | None, checkpoint: Callable[[], None]) -> Errors:
    fresh = verify.check(document, checkpoint, metadata=False)
    return _merged(document, fresh, _carried(old, document, lambda entity: entity.kind == "metadata"))


def _worth_listing(document: Document, problems: Sequence[Problem]) -> set[int]:
    """Their indices. A dump repeats a function after each pass, and only the last version with such a remark counts."""
    owners = {
        index: found[0]
        for index, problem in enumerate(problems)
        if problem.code in _WORTH_LISTING and (found := document.entity_at(problem.start))
    }
    latest = {entity.name: entity for entity in sorted(owners.values(), key=document.start_of)}
    return {
        index
        for index, entity in owners.items()
        if latest[entity.name] is entity or not document.module_of(entity).is_dump
    }


def _severities(document: Document, problems: Sequence[Problem]) -> Iterator[lsp.DiagnosticSeverity]:
    room = MOST_LISTED - sum(problem.severity != "remark" for problem in problems)
    listed = _worth_listing(document, problems)
    for index, problem in enumerate(problems):
        if problem.severity != "remark":
            yield lsp.DiagnosticSeverity.Error if problem.severity == "error" else lsp.DiagnosticSeverity.Warning
        elif problem.code == "error-limit" or (index in listed and room > 0):
            room -= 1
            yield lsp.DiagnosticSeverity.Information
        else:
            yield lsp.DiagnosticSeverity.Hint


def _range(context: Context, place: Problem | Note) -> Json:
    return {"start": context.point(place.start), "end": context.point(place.end)}


def _related(context: Context, note: Note) -> Json:
    location = context.spot(note.spot) if note.spot else {"uri": context.uri, "range": _range(context, note)}
    return {"location": location, "message": note.message}


def _note_line(context: Context, note: Note) -> str:
    place = note.spot.label if note.spot else f"Line {context.point(note.start)['line'] + 1}"
    return f"{place}: {note.message}"


def _diagnostic(context: Context, problem: Problem, severity: lsp.DiagnosticSeverity, links: bool) -> Json:
    found: Json = {
        "range": _range(context, problem),
        "severity": int(severity),
        "code": problem.code,
        "source": "irls",
        "message": problem.message,
    }
    if links and problem.notes:
        found["relatedInformation"] = [_related(context, note) for note in problem.notes]
    elif problem.notes:
        found["message"] = "\n".join([problem.message, *(_note_line(context, note) for note in problem.notes)])
    return found


def render(context: Context, errors: Sequence[Problem], remarks: Remarks) -> list[Json]:
    """Where a limit leaves some out, one more on the first line says so."""
    hides = context.settings.hides
    errors = [each for each in errors if not hides(each.severity, each.code)]
    placed = (each for each in remarks.placed(context.document) if not hides(each.severity, each.code))
    problems = [*errors[:MOST_ERRORS], *placed]
    if len(errors) > MOST_ERRORS:
        message = f"Only the first {MOST_ERRORS} of {len(errors)} errors and warnings are shown."
        problems.append(Problem(0, 0, "error-limit", message, "remark"))
    if remarks.has_more and (limit := context.settings.remark_limit):
        message = f"Only {limit} remarks are shown, those on heap-to-stack first. Raise irls.remarks.limit to see more."
        problems.append(Problem(0, 0, "remark-limit", message, "remark"))
    links = context.supports("text_document.publish_diagnostics.related_information")
    severities = _severities(context.document, problems)
    return [_diagnostic(context, *each, links) for each in zip(problems, severities, strict=True)]
