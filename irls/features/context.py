"""What a feature sees of one open document: an immutable snapshot, and its offsets as the client counts them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lsprotocol import types as lsp
from pygls.uris import from_fs_path, to_fs_path

from irls.document import Document
from irls.engine import Analysis
from irls.grammar.entity import Entity
from irls.reading import holds_bitcode
from irls.settings import Settings
from irls.text import Edit, Encoding, Spot, width

Json = dict[str, Any]
"""For what is sent by the thousand: lsprotocol's classes cost several times as much to build and to encode."""
BITCODE_SCHEME = "irls-bitcode:"
"""For an editor that cannot show a binary file as text: `irls-bitcode:/a.bc.ll` stands for the file `/a.bc`."""


class Picked(NamedTuple):
    """Instructions that are picked up to be moved, and those that they can move before."""

    entity: Entity
    run: range
    legal: Sequence[int]
    barriers: Sequence[tuple[int, str]]


class Told(NamedTuple):
    """A request's result, and a message to show with it, if any."""

    result: object
    message: str


@dataclass(frozen=True)
class Context:
    uri: str
    version: int
    """Below 0 for a file of the project that is not open."""
    document: Document
    encoding: Encoding = "utf-16"
    settings: Settings = field(default_factory=Settings)
    analysis: Analysis | None = None
    """The last one that finished. It may be of an older document."""
    capabilities: lsp.ClientCapabilities = field(default_factory=lsp.ClientCapabilities)
    revision: int = 0
    """Names this text. A version does not: it starts again when a document is reopened."""
    picked: Picked | None = None
    has_file: bool = True

    @property
    def waits_for_save(self) -> bool:
        """Whether an edit stays unanalysed until the text equals its file again."""
        return self.has_file and self.settings.analyse_when == "save"

    @property
    def is_bitcode(self) -> bool:
        """Then the text is only a view of the file, and no edit of it could be saved."""
        path = path_of(self.uri) or ""
        return path.endswith(".bc") or (not path.endswith(".ll") and holds_bitcode(path))

    @property
    def stale(self) -> bool:
        """Whether the text has changed since the analysis."""
        return self.analysis is not None and self.analysis.document is not self.document

    def supports(self, path: str) -> bool:
        return bool(capability(self.capabilities, path))

    def offset(self, position: lsp.Position) -> int:
        return self.document.offset(position.line, position.character, self.encoding)

    def position(self, offset: int) -> lsp.Position:
        return lsp.Position(*self.document.position(offset, self.encoding))

    def point(self, offset: int) -> Json:
        line, character = self.document.position(offset, self.encoding)
        return {"line": line, "character": character}

    def range(self, start: int, end: int) -> lsp.Range:
        return lsp.Range(self.position(start), self.position(end))

    def location(self, start: int, end: int) -> lsp.Location:
        return lsp.Location(self.uri, self.range(start, end))

    def spot(self, spot: Spot) -> Json:
        """The location of a place in another file."""
        start, end = ({"line": spot.line, "character": width(spot.text[:at], self.encoding)} for at in spot[2:4])
        return {"uri": from_fs_path(spot.path), "range": {"start": start, "end": end}}

    def text_edits(self, edits: Iterable[Edit]) -> list[lsp.TextEdit]:
        return [lsp.TextEdit(self.range(start, end), text) for start, end, text in sorted(edits, key=lambda e: e[:2])]

    def workspace_edit(self, edits: Iterable[Edit], *others: tuple["Context", Iterable[Edit]]) -> lsp.WorkspaceEdit:
        """Tied to this version, where the client can check one. `others` are the edits of other files."""
        changes = [(context, context.text_edits(own)) for context, own in [(self, edits), *others]]
        if not self.supports("workspace.workspace_edit.document_changes"):
            return lsp.WorkspaceEdit(changes={context.uri: own for context, own in changes})
        identify = lsp.OptionalVersionedTextDocumentIdentifier
        return lsp.WorkspaceEdit(
            document_changes=[
                lsp.TextDocumentEdit(identify(uri=each.uri, version=None if each.version < 0 else each.version), own)
                for each, own in changes
            ]
        )


def path_of(uri: str) -> str | None:
    """None for a buffer that names no file, such as an untitled one."""
    if uri.startswith(BITCODE_SCHEME):
        uri = "file:" + uri.removeprefix(BITCODE_SCHEME).removesuffix(".ll")
    return to_fs_path(uri) if uri != "file://" else None


def capability(capabilities: lsp.ClientCapabilities, path: str) -> object:
    """The value at a dotted path of lsprotocol's names, or None where the client left out any part of it."""
    found: object = capabilities
    for name in path.split("."):
        found = found.get(name) if isinstance(found, dict) else getattr(found, name, None)
    return found
