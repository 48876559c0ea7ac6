"""The files of a project, for finding a name in those that are not open. It needs their indexes, and no analysis."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from irls.document import Document
from irls.project.index import Claim, Symbol
from irls.project.program import File
from irls.project.sources import Changed
from irls.project.view import Loaded


class Defined(NamedTuple):
    path: str
    name: str
    symbol: Symbol
    line: int
    column: int


class Neighbours:
    """A snapshot. `members` are the real paths of all files, open or not. `find` lists those that there are now."""

    def __init__(
        self, closed: Mapping[str, File], members: frozenset[str], loaded: Loaded, find: Callable[[], Mapping[str, str]]
    ) -> None:
        self._closed, self.members, self._loaded, self._find = closed, members, loaded, find

    def claims(self, name: str) -> dict[str, Claim]:
        """The files in which the name is one that the linker can see."""
        symbols = ((path, file.index.symbols.get(name)) for path, file in self._closed.items())
        return {path: symbol.claim for path, symbol in symbols if symbol and symbol.claim is not Claim.LOCAL}

    @property
    def closed_paths(self) -> list[str]:
        return list(self._closed)

    def document(self, path: str) -> Document | None:
        """None where the file has changed since it was indexed."""
        try:
            return self._loaded.document(self._closed[path].source)
        except Changed:
            return None

    def path_of(self, real: str) -> str | None:
        return next((path for path in self._closed if os.path.realpath(path) == real), None)

    @property
    def unread(self) -> list[str]:
        """The files whose names are not known, with those that have come since the last look."""
        known = [path for path, file in self._closed.items() if file.index.fault and not file.index.symbols]
        return known + [path for real, path in self._find().items() if real not in self.members]

    def definitions(self) -> Iterator[Defined]:
        """Of the copies of one inline function, only the first."""
        seen = set[str]()
        for path, file in self._closed.items():
            for name, place in file.index.places.items():
                symbol = file.index.symbols[name]
                if not symbol.is_odr or name not in seen:
                    seen.update([name] * symbol.is_odr)
                    yield Defined(path, name, symbol, *place)
