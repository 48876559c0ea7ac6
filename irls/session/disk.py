"""The file behind a buffer. LSP tells of a save, but not of a reload, a revert or an undo back to the saved text."""

from pathlib import Path

from irls.document import Document
from irls.features import context
from irls.reading import stamp
from irls.text import LINE_END

__all__ = ["holds", "path_of", "stamp"]


def path_of(uri: str) -> Path | None:
    path = context.path_of(uri)
    return Path(path) if path else None


def _plain(text: str) -> str:
    """Editors drop a BOM, unify line ends, and add a last one."""
    return (LINE_END.sub("\n", text) if "\r" in text else text).removeprefix("\ufeff").removesuffix("\n")


def holds(path: Path, document: Document) -> bool:
    try:
        # A character takes at most four bytes, so a larger file need not be read.
        if path.stat().st_size > 4 * (document.size + 1):
            return False
        return _plain(path.read_text("utf-8", "replace")) == _plain(document.text)
    except OSError:
        return False
