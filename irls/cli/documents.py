"""A command's input as a document. A large one is read on every core."""

from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from irls import ahead
from irls.cli import files
from irls.document import Document
from irls.settings import Settings

if TYPE_CHECKING:
    from irls.explain.reports import Reports


def _read_ahead(document: Document, settings: Settings, analyses: bool, reports: "Reports | None" = None) -> None:
    if ahead.is_repaid(document):
        meanwhile = None
        if analyses:
            from irls.engine import prepare

            meanwhile = partial(prepare, document, settings)
        with closing(ahead.ReadAhead(document, settings)) as reader:
            reader.code(lambda: None, meanwhile, reports)
            reader.metadata(lambda: None)


def read(path: str, settings: Settings, *, analyses: bool = True) -> Document:
    """With `analyses`, this process begins them while it waits for the others."""
    _read_ahead(document := Document.parse(files.read(path, settings.llvm_bin), settings), settings, analyses)
    return document


def read_for_reports(path: str, settings: Settings) -> "Reports":
    """For a command that wants only the warnings and remarks, and no project. The workers make those too."""
    from irls.explain.reports import Reports, unlimited

    reports = Reports(Document.parse(files.read(path, settings.llvm_bin), settings), unlimited(settings))
    _read_ahead(reports.document, reports.settings, True, reports)
    return reports
