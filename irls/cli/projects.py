"""`--project`: a command's file is linked with others. One that cannot be read costs a warning, and its facts."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from irls.cli import files
from irls.cli.reporters import warn

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from irls.document import Document
    from irls.engine import Analysis, Linked, Linker
    from irls.project.project import Project
    from irls.settings import Settings

_ERASE = "\r\x1b[K"


def _progress(doing: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        files.write(f"{_ERASE}{doing}: {done}/{total}" if done < total else _ERASE, err=True)


def _project(settings: Settings) -> tuple[Project, set[str]]:
    """The one of this command, and what has been said of it."""
    from irls.project import jobs
    from irls.project.project import Project

    context = click.get_current_context()
    if __name__ not in context.meta:
        context.meta[__name__] = Project(settings, "", context.with_resource(jobs.pool())), set()
    found: tuple[Project, set[str]] = context.meta[__name__]
    return found


def find_files(paths: Iterable[str], settings: Settings) -> Iterator[str | files.FileProblem]:
    """A folder's bitcode counts only with a project: beside tests, it is mostly input that is meant to be invalid."""
    return files.find_files(paths, (".ll", ".bc") if settings.project_files else (".ll",))


def linker(path: str, settings: Settings) -> Linker | None:
    """None without `--project`."""
    if not settings.project_files:
        return None
    from irls.project.index import is_linkable

    project, said = _project(settings)

    def link(document: Document) -> Linked | None:
        view = project.link(path if path != "-" and os.path.isfile(path) else None, document, _progress)
        _progress("", 0, 0)
        unlinked = [f"{path} is not one whole module, so it is not linked with the project."]
        for message in [*project.complaints(), *unlinked * (not is_linkable(document))]:
            if message not in said:
                said.add(message)
                warn(message)
        return view

    return link


def analysis(path: str, document: Document, settings: Settings) -> Analysis:
    from irls.engine import analyse

    link = linker(path, settings)
    return analyse(document, settings, linked=link(document) if link else None)
