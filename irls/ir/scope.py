"""What a function can see of its module, and a record of what it looked at.

All that lies outside an entity is reached through `ask(query, *arguments)`. A query is a module-level function of a
`Scope` whose answers can be compared. A `View` notes each question and answer, so a cached result still stands under
a new scope exactly when that gives the same answers. An edit inside a body keeps the scope, and nothing is asked again.
"""

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeVar

from irls.ir import types
from irls.ir.datalayout import DataLayout, Extent, implied_layout, measure, read_layout
from irls.ir.definitions import Definition, Directive, GlobalValue, Group, Header, MetadataDefinition, TypeDefinition
from irls.ir.instructions import Attributes, Form
from irls.ir.types import Type
from irls.ir.values import Node, Value, integer_value

T = TypeVar("T")
Question = tuple[Any, ...]
_AMDGPU = re.compile(r"\Aamdgpu[^-]*")
_serials = count()
_UNASKED: Any = object()


class Offset(NamedTuple):
    """What a GEP adds: `constant` bytes, and for each (slot, stride) that operand times the stride."""

    constant: int
    variable: tuple[tuple[int, int], ...] = ()


class Lookup:
    def ask(self, query: Callable[..., T], *arguments: Hashable) -> T:
        raise NotImplementedError

    def definition(self, name: str) -> Definition | None:
        """For `@g`, `%T`, `#0`, `!0`, `!name`, `$comdat`, `datalayout` or `triple`."""
        return self.ask(_definition, name)

    def header(self, value: Value | None) -> Header | None:
        found = self.definition(value) if type(value) is str and value[0] == "@" else None
        return found if isinstance(found, Header) else None

    def node(self, value: Value | None) -> Node | None:
        """The node that `value` is or refers to."""
        if type(value) is str and value[0] == "!":
            found = self.definition(value)
            return found.node if isinstance(found, MetadataDefinition) else None
        return value if isinstance(value, Node) else None

    def resolve(self, type_: Type) -> Type:
        """A named type's body; `OPAQUE` where it has none."""
        return self.ask(_resolve, type_) if type_.kind == "named" else type_

    def extent(self, type_: Type) -> Extent | None:
        return self.ask(_extent, type_)

    @property
    def layout(self) -> DataLayout:
        return self.ask(_layout)

    @property
    def triple(self) -> str:
        """LLVM 23's `amdgpu`, with or without a version, is given by its older name `amdgcn`."""
        found = self.definition("triple")
        return _AMDGPU.sub("amdgcn", found.value) if isinstance(found, Directive) else ""

    def attributes(self, written: Attributes) -> Attributes:
        """`written` with its groups merged in."""
        if "#" not in written:
            return written
        merged = dict(written)
        for name in merged.pop("#"):
            if isinstance(group := self.definition(name), Group):
                merged.update(group.attributes)
        return merged

    def address_type(self, value: GlobalValue) -> Type:
        default = self.layout.spaces["P"] if isinstance(value, Header) else 0
        return types.pointer(value.words.get("addrspace", default))

    def member(self, aggregate: Type, indices: Sequence[int]) -> Type | None:
        """The type that extractvalue reaches, or None where the indices do not fit."""
        for index in indices:
            aggregate = self.resolve(aggregate)
            if aggregate.kind not in ("array", "struct") or not 0 <= index < aggregate.size:
                return None
            aggregate = aggregate.parts[index if aggregate.kind == "struct" else 0]
        return aggregate

    def result_type(self, form: Form) -> Type | None:
        if form.result is None and form.op == "extractvalue":
            return self.member(form.types[0], form.indices)
        return form.result

    def gep_offset(self, source: Type, index_types: Sequence[Type], indices: Sequence[Value]) -> Offset | None:
        """Slots count from the first index. None where an index does not fit, or a size is unknown or scalable."""
        known = tuple([integer_value(v, t.scalar.size or None) for t, v in zip(index_types, indices, strict=True)])
        return self.ask(_gep_offset, source, known)


class Scope(Lookup):
    """The top-level definitions of one module. `find` parses a name's definition on demand.

    `nodes` gives the names of its numbered metadata, unparsed.
    """

    def __init__(self, find: Callable[[str], Definition | None], nodes: Callable[[], Collection[str]] = tuple) -> None:
        self.find, self.nodes = find, nodes
        self.serial = next(_serials)
        self._answers: dict[Question, Any] = {}

    def ask(self, query: Callable[..., T], *arguments: Hashable) -> T:
        question = (query, *arguments)
        answer: T = self._answers.get(question, _UNASKED)
        if answer is _UNASKED:
            answer = self._answers[question] = query(self, *arguments)
        return answer

    def agrees_with(self, asked: dict[Question, Any]) -> bool:
        return all(self.ask(*question) == answer for question, answer in asked.items())


class View(Lookup):
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.asked: dict[Question, Any] = {}

    def ask(self, query: Callable[..., T], *arguments: Hashable) -> T:
        question = (query, *arguments)
        answer: T = self.asked.get(question, _UNASKED)
        if answer is _UNASKED:
            answer = self.asked[question] = self._scope.ask(query, *arguments)
        return answer


def _definition(scope: Scope, name: str) -> Definition | None:
    return scope.find(name)


def _layout(scope: Scope) -> DataLayout:
    found = scope.definition("datalayout")
    return read_layout(found.value if isinstance(found, Directive) else implied_layout(scope.triple))


def _resolve(scope: Scope, type_: Type) -> Type:
    seen = set()
    while type_.kind == "named" and type_ not in seen:
        seen.add(type_)
        found = scope.definition(type_.text)
        type_ = found.type if isinstance(found, TypeDefinition) else types.OPAQUE
    return types.OPAQUE if type_.kind == "named" else type_


def _extents(_: Scope) -> dict[Type, Extent | None]:
    return {}


def _extent(scope: Scope, wanted: Type) -> Extent | None:
    """Named types can nest without bound, so parts are measured first, on a stack. A type inside itself has no size."""
    known, entered, stack = scope.ask(_extents), set(), [wanted]
    while stack:
        type_ = stack[-1]
        body = scope.resolve(type_)
        if type_ in known:
            stack.pop()
        elif type_ in entered or body.kind not in ("array", "struct"):
            known[type_] = measure(scope.layout, body, known.get)
        else:
            entered.add(type_)
            stack += [part for part in body.parts if part not in entered]
    return known[wanted]


def _gep_offset(scope: Scope, source: Type, indices: tuple[int | None, ...]) -> Offset | None:
    constant, variable, current = 0, [], types.array(0, source)
    for slot, index in enumerate(indices):
        body = scope.resolve(current)
        if body.kind == "struct":
            extent = scope.extent(current)
            if extent is None or extent.scalable or index is None or not 0 <= index < body.size:
                return None
            constant, current = constant + extent.offsets[index], body.parts[index]
        elif body.kind in ("array", "vector") and (extent := scope.extent(body.parts[0])) and not extent.scalable:
            current = body.parts[0]
            stride = extent.size if body.kind == "vector" else extent.stride
            if index is None:
                variable.append((slot, stride))
            else:
                constant += index * stride
        else:
            return None
    return Offset(constant, tuple(variable))
