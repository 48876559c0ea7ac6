"""The Python API, which the commands share: text in, plain data out, with lines and columns that start at 1.

The analyses and the edits are imported where they are used: a plain check does not pay for loading them.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from irls import verify
from irls.document import Document
from irls.settings import Settings
from irls.text import Note, Problem, Severity

if TYPE_CHECKING:
    from irls.engine import Linker
    from irls.explain.reports import Reports


class Place(NamedTuple):
    """Columns count code points, and the end is exclusive. `source` is the text of the first line."""

    line: int
    column: int
    end_line: int
    end_column: int
    source: str


class PlaceElsewhere(Place):
    """That of a note in another file of the project."""

    path: str


class Diagnostic(NamedTuple):
    """An error, warning or remark. Each note is another place involved, and what it has to do with it."""

    place: Place
    severity: Severity
    code: str
    message: str
    notes: tuple[tuple[Place, str], ...] = ()


class Refused(Exception):
    """An edit that irls will not make. `diagnostics` holds the errors in the text, if those are the reason."""

    def __init__(self, reason: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(reason)
        self.diagnostics = list(diagnostics)


def locate(document: Document, start: int, end: int) -> Place:
    (line, column), (end_line, end_column) = document.position(start), document.position(end)
    source = document.line(line)
    if line == 0 and source.startswith("\ufeff"):
        # No editor shows a byte order mark, so it takes no column.
        source, column, end_column = source[1:], max(column - 1, 0), max(end_column - (end_line == 0), 0)
    return Place(line + 1, column + 1, end_line + 1, end_column + 1, source)


def _locate_note(document: Document, note: Note) -> Place:
    if note.spot is None:
        return locate(document, note.start, note.end)
    path, line, column, end_column, source = note.spot
    place = PlaceElsewhere(line + 1, column + 1, line + 1, end_column + 1, source)
    place.path = path
    return place


def locate_notes(document: Document, notes: Iterable[Note]) -> tuple[tuple[Place, str], ...]:
    return tuple((_locate_note(document, note), str(note.message)) for note in notes)


def diagnose(document: Document, problems: Iterable[Problem]) -> list[Diagnostic]:
    """From problems with absolute spans, in text order."""
    return [
        Diagnostic(
            locate(document, p.start, p.end), p.severity, p.code, str(p.message), locate_notes(document, p.notes)
        )
        for p in sorted(problems, key=lambda problem: problem.start)
    ]


def errors_in(document: Document) -> list[Diagnostic]:
    return diagnose(document, (problem for problem in verify.check(document) if problem.severity == "error"))


def parse_for_editing(text: str, settings: Settings | None = None) -> Document:
    document = Document.parse(text, settings)
    if errors := errors_in(document):
        raise Refused("irls does not edit a file that has errors.", errors)
    return document


def _linker(settings: Settings, path: str | None) -> "Linker | None":
    """It starts no process, since that would run a script's top level again."""
    if not settings.project_files:
        return None
    from irls.project.project import Project
    from irls.workers import Pool

    return partial(Project(settings, "", Pool(0)).link, path)


def check(
    text: str, settings: Settings | None = None, *, remarks: bool = True, path: str | None = None
) -> list[Diagnostic]:
    """The errors, warnings and remarks of `text`. Without `remarks` the analyses do not run.

    `path` says which file of `settings.project_files` the text stands for, if any.
    """
    settings = settings or Settings()
    return check_document(Document.parse(text, settings), settings, remarks, _linker(settings, path))


def check_document(
    document: Document, settings: Settings, remarks: bool, linker: "Linker | None", reports: "Reports | None" = None
) -> list[Diagnostic]:
    """`reports` are those that workers have made of the same document, with no limit."""
    linked = linker(document) if linker else None
    problems = [problem for problem in verify.check(document) if remarks or problem.severity != "remark"]
    problems += linked.conflicts() if linked else []
    if settings.llvm_as:
        from irls.verify.llvm_as import complaints

        problems += complaints(document, settings.llvm_as, problems)
    if remarks:
        from irls.engine import analyse
        from irls.explain.reports import Reports, unlimited

        reports = reports or Reports(document, unlimited(settings))
        analysis = analyse(document, settings, linked=linked, vouched=reports.kept)
        for entity, problem in reports.of(analysis, analysis.entities, lambda: None)[0]:
            problems += document.place(entity, [problem])
        problems += analysis.faults
    return diagnose(document, (each for each in problems if not settings.hides(each.severity, each.code)))


def facts(text: str, settings: Settings | None = None, *, path: str | None = None) -> list[dict[str, Any]]:
    """What holds for each defined function that has no errors, as `irls facts --format json` lists it."""
    from irls.engine import analyse
    from irls.explain.summary import summarise

    document, settings = Document.parse(text, settings), settings or Settings()
    linker = _linker(settings, path)
    return summarise(analyse(document, settings, linked=linker(document) if linker else None))


def fix(
    text: str,
    settings: Settings | None = None,
    *,
    only: Iterable[str] | None = None,
    warn: Callable[[str], object] | None = None,
    path: str | None = None,
) -> str:
    """`text` with every safe edit applied, as by `irls fix`. Raises `Refused` where the text has errors.

    `warn` is told of CHECK lines that could not follow a new name or number, and of edits that rely on other files.
    """
    settings = settings or Settings()
    return fix_linked(text, settings, only, warn, _linker(settings, path))


def fix_linked(
    text: str,
    settings: Settings,
    only: Iterable[str] | None,
    warn: Callable[[str], object] | None,
    linker: "Linker | None",
) -> str:
    from irls.refactor.fix import DEFAULT_KINDS, KINDS, fix_all
    from irls.refactor.result import Refusal

    kinds = DEFAULT_KINDS if only is None else tuple(only)
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise ValueError(f"{unknown[0]!r} is not one of {', '.join(KINDS)}")
    result = fix_all(parse_for_editing(text, settings), settings, kinds, warn, linker)
    if isinstance(result, Refusal):
        raise Refused(result.reason)
    return result.text
