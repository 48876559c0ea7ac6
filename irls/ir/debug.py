"""Where in the source a `!dbg` attachment points, through which inlined calls, and which of that is the user's code.

Debug info does not mark system headers, so they are told by their paths. The file that was compiled is always the
user's. Any node may be missing or of another kind, since the text need not verify.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from irls.ir.definitions import GlobalValue
from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup, Scope
from irls.ir.values import Node, Value, integer_value, unquote

_LIBRARY = re.compile(
    r"""^/(usr/local|usr|opt/homebrew|opt/local)/(include|lib|lib64|Cellar)/ | /usr/include/
    | ^/nix/store/[^/]+/include/ | /include/(.+/)?c\+\+/ | /lib(64)?/(clang|gcc|gcc-cross)/ | /sysroot/include/
    | /cuda[-\d.]*/(.+/)?include/ | /VC/Tools/MSVC/ | /Windows\ Kits/ | /vcpkg_installed/ | /\.conan2?/
    | ^/rustc/[^/]+/ | ^/rust/deps/ | /rustlib/src/ | /\.?cargo/(registry|git)/ | /zig[^/]*/(lib/)?std/
    | (^|/)<(unknown|built-in|command\ line|compiler-generated)>$""",
    re.VERBOSE | re.IGNORECASE,
)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
MOST_FRAMES = 100
"""Of code that was inlined deeper, frames from the middle are left out, but never the innermost of the user's."""


class SourcePlace(NamedTuple):
    """Line and column start at 1, and are 0 where the compiler gave none."""

    directory: str
    file: str
    line: int
    column: int
    function: str
    linkage_name: str
    is_own: bool
    """Whether it is the user's code, and not a system header, a standard library, a package or the compiler's."""
    frame: tuple[Value | None, Value | None]
    """The subprogram and the call that it was inlined at, which tell one copy of a function's body from another."""

    def find(self, folder: Path) -> Path | None:
        """The file, if it exists: where it was compiled, or else relative to `folder`, which holds the IR."""
        for path in (folder / self.directory / self.file, folder / self.file):
            try:
                if path.is_file():
                    return path
            except OSError:  # The name is too long, or a folder on the way is closed to us.
                continue
        return None


def _chain(lookup: Lookup, start: Value | None, field: str) -> Iterator[tuple[Value | None, Node]]:
    """The nodes that following `field` leads through, until it ends or comes round again."""
    seen = set()
    while start not in seen and (node := lookup.node(start)):
        seen.add(start)
        yield start, node
        start = node.get(field)


def string_field(node: Node | None, field: str) -> str:
    value = node.get(field) if node else None
    return unquote(value) if isinstance(value, str) and value[:1] == '"' else ""


def _number(node: Node, field: str) -> int:
    return max(integer_value(node.get(field)) or 0, 0)


@lru_cache(maxsize=1 << 12)
def _full_path(directory: str, file: str) -> str:
    """With forward slashes, whatever system compiled it. rustc names a unit `lib.rs/@/crate-cgu.0`."""
    directory, file = directory.replace("\\", "/"), file.replace("\\", "/").partition("/@/")[0]
    return posixpath.normpath(file if _ABSOLUTE.match(file) else posixpath.join(directory, file))


def _path_of(file: Node | None) -> str:
    return _full_path(string_field(file, "directory"), string_field(file, "filename"))


def _units(scope: Scope) -> tuple[str, ...]:
    """A query: the path of each compile unit."""
    listed = scope.node("!llvm.dbg.cu")
    units = filter(None, map(scope.node, listed.values if listed else ()))
    return tuple([_path_of(scope.node(unit.get("file"))) for unit in units])


def _is_own_path(scope: Scope, path: str) -> bool:
    """A query. Whoever compiles a file that lies among libraries is working on its folder."""
    folders = (posixpath.dirname(unit) + "/" for unit in scope.ask(_units))
    return not _LIBRARY.search(path) or any(_LIBRARY.search(each) and path.startswith(each) for each in folders)


def is_own(lookup: Lookup, declaration: Node) -> bool:
    """For a node with a `file`, such as a variable or a member."""
    return lookup.ask(_is_own_path, _path_of(lookup.node(declaration.get("file"))))


def _place(scope: Scope, reference: Value) -> SourcePlace | None:
    """A query, since the calls that code was inlined through recur in every location of that code."""
    location = scope.node(reference)
    if location is None or (location.kind != "DILocation" and (not location.kind or location.get("line") is None)):
        return None
    file, owner, function = None, None, None
    for key, node in _chain(scope, reference, "scope"):
        file = file or scope.node(node.get("file"))
        if function is None and node.kind == "DISubprogram":
            owner, function = key, node
        if file and function:
            break
    # C++'s implicit members stand at the line of their class, where nobody wrote them.
    declaration = scope.node(function.get("declaration")) if function else None
    is_implicit = declaration is not None and "DIFlagArtificial" in str(declaration.get("flags"))
    return SourcePlace(
        string_field(file, "directory"),
        string_field(file, "filename"),
        _number(location, "line"),
        _number(location, "column"),
        string_field(function, "name"),
        string_field(function, "linkageName"),
        file is not None and not is_implicit and scope.ask(_is_own_path, _path_of(file)),
        (owner, location.get("inlinedAt")),
    )


def innermost(lookup: Lookup, value: Value | None) -> SourcePlace | None:
    return lookup.ask(_place, value)


def _known_places(_: Scope) -> dict[Value | None, tuple[SourcePlace, ...]]:
    """A query, whose answer `_places` fills."""
    return {}


def _places(scope: Scope, value: Value | None) -> tuple[SourcePlace, ...]:
    """A query. Locations share the calls that they were inlined through, so each of those is followed once."""
    known, fresh, found = scope.ask(_known_places), [], tuple[SourcePlace, ...]()
    for reference, node in _chain(scope, value, "inlinedAt"):
        if reference in known or (place := innermost(scope, reference)) is None:
            found = known.get(reference, ())
            break
        fresh.append((reference, place))
        if not scope.node(node.get("inlinedAt")):
            break
    else:
        known = {}  # The chain comes round again, so its tails are not those of its members.
    for reference, place in reversed(fresh):
        found = (place, *found)
        if len(found) > MOST_FRAMES:
            middle = MOST_FRAMES // 2
            middle += own_place(found) is found[middle]
            found = found[:middle] + found[middle + 1 :]
        known[reference] = found
    return found


def places(lookup: Lookup, value: Value | None) -> list[SourcePlace]:
    """For a location, its own place and then each call that it was inlined through. For a declaration, its place."""
    if (node := lookup.node(value)) and node.kind == "DIGlobalVariableExpression":
        value = node.get("var")
    return list(lookup.ask(_places, value))


def _with_line(lookup: Lookup, place: SourcePlace) -> SourcePlace:
    """Code that was merged from several lines has none, and stands at its function."""
    if place.line:
        return place
    return next((each._replace(frame=place.frame) for each in places(lookup, place.frame[0])), place)


def frames(lookup: Lookup, owner: GlobalValue, instruction: Instruction | None = None) -> list[SourcePlace]:
    """The places of an instruction of `owner`, innermost first. Without one of its own, the place of `owner`."""
    found = places(lookup, instruction.attachment("!dbg")) if instruction else []
    return [_with_line(lookup, each) for each in found or places(lookup, dict(owner.attachments).get("!dbg"))]


def own_place(found: Iterable[SourcePlace]) -> SourcePlace | None:
    """The innermost that is a line of the user's."""
    return next((place for place in found if place.is_own and place.line), None)


def compile_unit(lookup: Lookup, place: SourcePlace) -> Node | None:
    function = lookup.node(place.frame[0])
    return lookup.node(function.get("unit")) if function else None
