"""Where in the source a `!dbg` attachment points, and through which inlined calls."""

from pathlib import Path
from typing import NamedTuple

from pygls.uris import to_fs_path

from irls.features.cursor import Cursor
from irls.grammar.lexer import scan
from irls.ir.scope import Lookup
from irls.ir.values import Node, Value, canonical, integer_value, unquote


class SourcePlace(NamedTuple):
    """Line and column start at 1, and are 0 where the compiler gave none."""

    directory: str
    file: str
    line: int
    column: int
    function: str

    def path(self, uri: str) -> Path | None:
        """The file, if it exists: where it was compiled, or else relative to the document at `uri`."""
        document = to_fs_path(uri)
        folder = Path(document).parent if document else Path.cwd()
        for path in (folder / self.directory / self.file, folder / self.file):
            try:
                if path.is_file():
                    return path
            except OSError:  # The name is too long, or a folder on the way is closed to us.
                continue
        return None


def _chain(lookup: Lookup, start: Value | None, field: str) -> list[Node]:
    """The nodes that following `field` leads through, until it ends or comes round again."""
    nodes, seen = [], set()
    while start not in seen and (node := lookup.node(start)):
        seen.add(start)
        nodes.append(node)
        start = node.get(field)
    return nodes


def _string(node: Node | None, field: str) -> str:
    value = node.get(field) if node else None
    return unquote(value) if isinstance(value, str) and value[0] == '"' else ""


def places(lookup: Lookup, value: Value | None) -> list[SourcePlace]:
    """For a location, its own place and then each call that it was inlined through. For a declaration, its place."""
    if (node := lookup.node(value)) and node.kind == "DIGlobalVariableExpression":
        value = node.get("var")
    found = []
    for location in _chain(lookup, value, "inlinedAt"):
        if not location.kind or (location.kind != "DILocation" and location.get("line") is None):
            break
        scopes = [location, *_chain(lookup, location.get("scope"), "scope")]
        file = next(filter(None, (lookup.node(scope.get("file")) for scope in scopes)), None)
        function = next((scope for scope in scopes if scope.kind == "DISubprogram"), None)
        line, column = (max(integer_value(location.get(field)) or 0, 0) for field in ("line", "column"))
        found.append(
            SourcePlace(_string(file, "directory"), _string(file, "filename"), line, column, _string(function, "name"))
        )
    return found


def attached_node(cursor: Cursor) -> Value | None:
    """The node that follows, where the cursor is on the kind of an attachment such as `!dbg`."""
    token, index = cursor.token, cursor.site.instruction
    if token is None or token.kind != "metadata_name":
        return None
    if index is not None and (attached := cursor.entity.body.instructions[index].attachment(token.text)):
        return attached
    following = next(scan(cursor.entity.text, token.end), None)
    return canonical(following.text) if following and following.kind == "metadata" else None
