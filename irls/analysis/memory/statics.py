"""What the module says about memory before anything runs: its globals, and where a type keeps its pointers."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from irls.analysis.memory.spans import Span
from irls.analysis.solve import sites
from irls.analysis.solve.facts import Behaviour
from irls.analysis.solve.linkage import EXACT_LINKAGES, ODR_LINKAGES, is_final
from irls.assembly import named_at_top_level
from irls.ir.definitions import Header, Variable
from irls.ir.scope import Scope
from irls.ir.types import Type
from irls.ir.values import Const, Value, bare, is_global, leaves, string_bytes
from irls.lazy import cached_property

_MOST_PARTS = 600
_MOST_TABLES = 2
"""A table may point to tables, as an object in a constant does to its vtable."""
_RESPELLED = re.compile(r"\x01|[^?@]+@")
"""A symbol as it is after mangling, or with a version. MSVC's names begin with `?`."""


class Entry(NamedTuple):
    """How a function can be called through a pointer, by its declaration alone."""

    type: Type
    convention: str
    behaviour: Behaviour
    convergent: bool


@dataclass(frozen=True)
class Static:
    """A global. It holds all that the model needs of it, so that it can travel to callers in a transfer."""

    name: str
    constant: bool = False
    exact: bool = False
    """Whether `table` and `text` are those of the definition that the program gets, and not only of an equal one."""
    entry: Entry | None = None
    table: tuple[tuple[Span, "Static | None", int], ...] = field(default=(), repr=False)
    """For a constant: each run of bytes, with the global and offset that it points to, or None for plain data."""
    text: bytes | None = field(default=None, repr=False)

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def functions(self) -> tuple[str, ...]:
        """Itself, or those in its tables."""
        inner = (name for _, static, _ in self.table if static for name in static.functions)
        return (self.name,) if self.entry else tuple(dict.fromkeys(inner))

    @cached_property
    def is_exact(self) -> bool:
        """Whether no table in it, or behind it, can be replaced."""
        return not self.table or (self.exact and all(each.is_exact for _, each, _ in self.table if each))


NULL = Static("null")
"""In a table, a null pointer."""


def _may_be_another(scope: Scope, variable: Variable) -> bool:
    """On ELF `@x`, `@"\\01x"` and `@"x@@V1"` are one symbol, and assembly may `.set` a declared one to any other."""
    is_declared = variable.initializer is None or variable.linkage == "available_externally"
    return bool(_RESPELLED.match(bare(variable.name))) or (is_declared and named_at_top_level(scope, variable.name))


def static(scope: Scope, name: str, tables: int = _MOST_TABLES) -> Static | None:
    """A query. None for what may be another name for any global, as an alias may, and for what is not defined."""
    found, written, name = scope.definition(name), name, scope.link_name(name)
    if isinstance(found, Header):
        behaviour = sites.through_pointer(scope, written, found)
        convergent = "convergent" in scope.attributes(found.attributes)
        return Static(name, entry=behaviour and Entry(found.type, found.convention, behaviour, convergent))
    if not isinstance(found, Variable) or found.kind not in ("global", "constant"):
        return None
    value, constant = found.initializer, found.kind == "constant"
    if not constant and _may_be_another(scope, found):
        return None
    settled = found.linkage in EXACT_LINKAGES | ODR_LINKAGES and "externally_initialized" not in found.words
    if not constant or value is None or not settled:
        return Static(name, constant)
    if isinstance(value, Const) and value.op == "cstring":
        return Static(name, True, is_final(scope, found), text=string_bytes(value.words[0]))
    table = _table(scope, found.type, value, tables - 1) if tables and any(map(is_global, leaves(value))) else ()
    return Static(name, True, is_final(scope, found), table=table)


def _table(scope: Scope, type_: Type, value: Value, tables: int) -> tuple[tuple[Span, Static | None, int], ...]:
    found: list[tuple[Span, Static | None, int]] = []
    pending = [(0, type_, value)]
    while pending:
        offset, type_, value = pending.pop()
        extent = scope.extent(type_)
        if extent is None or extent.scalable or len(found) + len(pending) > _MOST_PARTS:
            return ()
        if isinstance(value, Const) and value.op in ("array", "struct", "packed") and not value.omitted:
            step = extent.size // max(len(value.operands), 1)
            starts = extent.offsets or [step * position for position in range(len(value.operands))]
            pending += [(offset + start, *part) for start, part in zip(starts, value.operands, strict=False)][::-1]
        elif extent.size:
            target, distance = _pointee(scope, value, tables) if type_.kind == "ptr" else (None, 0)
            found.append(((offset, 0, False, extent.size), target, distance))
    return tuple(found)


def _pointee(scope: Scope, value: Value, tables: int) -> tuple[Static | None, int]:
    distance = 0
    while isinstance(value, Const) and value.op in ("bitcast", "getelementptr"):
        types, values = zip(*value.operands, strict=True)
        if value.op == "getelementptr":
            offset = scope.gep_offset(value.type, types[1:], values[1:], types[0].size) if value.type else None
            if offset is None or offset.variable:
                return None, 0
            distance += offset.constant
        value = values[0]
    if value == "null" and not distance:
        return NULL, 0
    return (scope.ask(static, value, tables) if is_global(value) else None), distance


class Shape(NamedTuple):
    """The bytes of a type. Where its size is unknown, or it has too many parts, they are all plain."""

    size: int | None
    pointers: tuple[Span, ...]
    plain: frozenset[Span]


def shape(scope: Scope, wanted: Type) -> Shape:
    """A query."""
    whole = scope.extent(wanted)
    if whole is None or whole.scalable:
        return Shape(None, (), frozenset({(0, 1, False, 1)}))
    pointers, plain, pending = list[Span](), list[Span](), [(0, wanted)]
    for _ in range(_MOST_PARTS // 10):
        offset, type_ = pending.pop()
        body, extent = scope.resolve(type_), scope.extent(type_)
        assert extent
        if body.kind == "struct":
            pending += [(offset + start, part) for start, part in zip(extent.offsets, body.parts, strict=True)]
        elif body.kind in ("array", "vector") and body.parts[0].kind not in ("int", "float", "byte"):
            step = extent.size // max(body.size, 1)
            pending += [(offset + step * position, body.parts[0]) for position in range(min(body.size, _MOST_PARTS))]
        elif extent.size:
            (pointers if body.kind == "ptr" else plain).append((offset, 0, False, extent.size))
        if not pending:
            return Shape(whole.size, tuple(sorted(pointers)), frozenset(plain))
    return Shape(whole.size, (), frozenset({(0, 0, False, whole.size)}))
