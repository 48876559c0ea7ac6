"""What a request may look at besides its own document: the other open ones, and the project's files that are not."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from pygls.uris import from_fs_path

from irls.features.context import Context, path_of
from irls.lazy import cached_property
from irls.project.neighbours import Neighbours


def uri_of(path: str) -> str:
    return from_fs_path(path) or path


def real_path(uri: str) -> str:
    return os.path.realpath(path_of(uri) or uri)


class Workspace(list[Context]):
    """As a list, the other open documents. `blank` has what the contexts of all files share."""

    def __init__(self, others: Iterable[Context], blank: Context, neighbours: Callable[[], Neighbours | None]) -> None:
        super().__init__(others)
        self.blank, self._neighbours = blank, neighbours

    @cached_property
    def project(self) -> Neighbours | None:
        """It looks at each file's stamp, which most requests have no need of."""
        return self._neighbours()

    def closed(self, paths: Iterable[str]) -> Iterator[Context]:
        """Each is read only when its turn comes."""
        for path in paths:
            if self.project and (document := self.project.document(path)):
                yield replace(self.blank, uri=uri_of(path), document=document)

    def closed_naming(self, name: str) -> Iterator[Context]:
        return self.closed(self.project.claims(name) if self.project else ())

    def closed_at(self, uri: str) -> Context | None:
        path = self.project.path_of(real_path(uri)) if self.project else None
        return next(self.closed([path] if path else []), None)
