"""From the cursor to an attachment's node, and from a place in the source to its file."""

from pathlib import Path

from lsprotocol import types as lsp

from irls.features.context import path_of
from irls.features.cursor import Cursor
from irls.grammar.lexer import scan
from irls.ir.debug import SourcePlace
from irls.ir.values import Value, canonical

_LAST_POSITION = 2**31 - 1


def position_of(place: SourcePlace) -> lsp.Position:
    return lsp.Position(*(min(max(number - 1, 0), _LAST_POSITION) for number in (place.line, place.column)))


def file_of(place: SourcePlace, uri: str) -> Path | None:
    """If it exists, for the document at `uri`."""
    document = path_of(uri)
    return place.find(Path(document).parent if document else Path.cwd())


def attached_node(cursor: Cursor) -> Value | None:
    """The node that follows, where the cursor is on the kind of an attachment such as `!dbg`."""
    token, index = cursor.token, cursor.site.instruction
    if token is None or token.kind != "metadata_name":
        return None
    if index is not None and (attached := cursor.entity.body.instructions[index].attachment(token.text)):
        return attached
    following = next(scan(cursor.entity.text, token.end), None)
    return canonical(following.text) if following and following.kind == "metadata" else None
