"""The user's source lines behind places in the IR, with paths that lead there from the working folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from irls.api import Diagnostic, Place
    from irls.document import Document
    from irls.ir.debug import SourcePlace


class Source(NamedTuple):
    """The column counts bytes from 1, as compilers do, and is 0 where there is none."""

    path: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" + f":{self.column}" * bool(self.column)


Sources = Mapping["Place", Source]


def source_of(place: SourcePlace, ir_path: str) -> Source:
    """A file that is not on this machine keeps the name that the compiler was given."""
    path = place.file
    if found := place.find(Path(ir_path).parent):
        full, here = found.parent.resolve() / found.name, Path.cwd()
        path = os.fspath(full.relative_to(here) if full.is_relative_to(here) else full)
    return Source(path, place.line, place.column)


def _behind(document: Document, place: Place) -> SourcePlace | None:
    from irls.api import PlaceElsewhere
    from irls.ir import debug
    from irls.ir.definitions import GlobalValue
    from irls.names import site_at

    if isinstance(place, PlaceElsewhere):
        return None
    offset = document.offset(place.line - 1, place.column - 1)
    entity, start = document.entity_at(offset) or (None, 0)
    if entity is None or "!dbg" not in entity.text or not isinstance(owner := entity.definition, GlobalValue):
        return None
    index = site_at(entity, offset - start).instruction
    instruction = None if index is None else entity.body.instructions[index]
    return debug.own_place(debug.frames(document.module_of(entity).scope, owner, instruction))


def sources_of(document: Document, diagnostics: Iterable[Diagnostic], ir_path: str) -> Sources:
    """For the diagnostics and their notes, where debug info has a line of the user's."""
    places = {place for d in diagnostics for place in (d.place, *(place for place, _ in d.notes))}
    return {place: source_of(found, ir_path) for place in places if (found := _behind(document, place))}
