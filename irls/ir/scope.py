"""What a function can see of its module, and a record of what it looked at.

All that lies outside an entity is reached through `ask(query, *arguments)`. A query is a module-level function of a
`Scope` whose answers can be compared. A `View` notes each question and answer, so a cached result still stands under
a new scope exactly when that gives the same answers. An edit inside a body keeps the scope, and nothing is asked again.

A scope gives the module that LLVM builds from the text. In its definitions each alias like `%Flag = type i1` and each
`addrspace("A")` is resolved, so that only structs are left as names. So is an alias of over `LONGEST_ALIAS` characters,
since a few lines can spell a type of any size: that is an aggregate or a signature, and `resolve` gives its parts.
"""

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from itertools import count, repeat
from operator import is_
from typing import Any, NamedTuple, TypeVar

from irls.ir import types
from irls.ir.body import Body
from irls.ir.datalayout import DataLayout, Extent, measure, read_layout
from irls.ir.definitions import Definition, Directive, GlobalValue, Group, Header, MetadataDefinition, TypeDefinition
from irls.ir.instructions import Attributes, Form
from irls.ir.substitution import D, Substitution
from irls.ir.triples import implied_layout
from irls.ir.types import Type
from irls.ir.values import Node, Value, integer_value
from irls.ir.words import MEMORY_ATTRIBUTES

T = TypeVar("T")
Question = tuple[Any, ...]
_AMDGPU = re.compile(r"\Aamdgpu[^-]*")
LONGEST_ALIAS = 1000
LINKED_LAYOUTS = "linked layouts"
"""In a project, a directive with the other files' layouts, one a line, for a file that states no target."""
_MAY_NAME_SPACE = re.compile(r"addrspace(?!\(\d|cast)")
_serials = count()
_UNASKED: Any = object()


class Offset(NamedTuple):
    """What a GEP adds: `constant` bytes, and for each (slot, stride) that operand times the stride.

    `constant` is signed, and wrapped at the index width; `wraps` says that this changed it. A sum of offsets must be
    wrapped again, with `DataLayout.wrap`.
    """

    constant: int
    variable: tuple[tuple[int, int], ...] = ()
    wraps: bool = False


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

    def is_unknown(self, name: str) -> bool:
        """Whether the definition that counts may lie outside the text, as it does for a fragment."""
        return self.ask(_is_unknown, name)

    def respells(self, text: str) -> bool:
        """Whether a type in `text` may be spelled otherwise than LLVM would. Nearly no module has such."""
        return self.ask(_respells_all) or ("addrspace" in text and _MAY_NAME_SPACE.search(text) is not None)

    def built_type(self, written: Type) -> Type:
        return self.ask(_built_type, written)

    def built(self, written: D) -> D:
        return Substitution(self.built_type).definition(written) if self.respells(written.text) else written

    def built_body(self, written: Body) -> Body:
        return Substitution(self.built_type).body(written, lambda form: self.ask(_built_form, form))

    def resolve(self, type_: Type) -> Type:
        """A named type's body; `OPAQUE` where it has none."""
        return self.ask(_resolve, type_) if type_.kind == "named" else type_

    def extent(self, type_: Type) -> Extent | None:
        """None for a type with no size, and for every type where the layout is not known."""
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
        """`written` with its groups merged in, each over what came before it.

        A group that a whole module does not define is empty. One that is out of view may hold anything, and is in `?`.
        """
        if "#" not in written:
            return written
        merged = dict(written)
        for name in merged.pop("#"):
            group, unknown = self.definition(name), merged.get("?", ())
            if self.is_unknown(name) or (group and not isinstance(group, Group)):
                merged["?"] = (*unknown, name)
            elif isinstance(group, Group):
                if not MEMORY_ATTRIBUTES.isdisjoint(group.attributes):
                    # `readonly` and its kin are spellings of the one attribute `memory`.
                    merged = {word: argument for word, argument in merged.items() if word not in MEMORY_ATTRIBUTES}
                merged.update(group.attributes)
                if unknown and "?" in group.attributes:
                    merged["?"] += unknown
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

    def gep_offset(
        self, source: Type, index_types: Sequence[Type], indices: Sequence[Value], space: int = 0
    ) -> Offset | None:
        """For a pointer in the address space `space`. Slots count from the first index.

        None where an index does not fit, or a size that matters is unknown or scalable.
        """
        known = tuple([integer_value(v, t.scalar.size or None) for t, v in zip(index_types, indices, strict=True)])
        return self.ask(_gep_offset, source, known, space)


class Scope(Lookup):
    """The top-level definitions of one module. `find` parses a name's definition on demand, as it is written.

    `nodes` gives the names of its numbered metadata, unparsed. `may_lack` answers `is_unknown`.
    """

    def __init__(
        self,
        find: Callable[[str], Definition | None],
        nodes: Callable[[], Collection[str]],
        may_lack: Callable[[str], bool],
        has_aliases: bool,
    ) -> None:
        self.find, self.nodes, self.may_lack, self.has_aliases = find, nodes, may_lack, has_aliases
        self.link_name: Callable[[str], str] = str
        """What the analyses call a global. In a project, that tells apart the local ones of different files."""
        self.is_written_elsewhere: Callable[[str | None], bool] = lambda _: False
        """Whether a function of a project, or a call of it, has the attributes that another file gave it than the one
        under analysis. None is a call through a pointer."""
        self.serial = next(_serials)
        self._answers: dict[Question, Any] = {}

    def ask(self, query: Callable[..., T], *arguments: Hashable) -> T:
        question = (query, *arguments)
        answer: T = self._answers.get(question, _UNASKED)
        if answer is _UNASKED:
            answer = self._answers[question] = query(self, *arguments)
        return answer

    def agrees_with(self, asked: dict[Question, Any]) -> bool:
        if all(map(is_, map(self._answers.get, asked, repeat(_UNASKED)), asked.values())):
            return True
        return all(self.ask(*question) == answer for question, answer in asked.items())


class View(Lookup):
    def __init__(self, scope: Scope) -> None:
        self._scope, self._answers = scope, scope._answers
        self.asked: dict[Question, Any] = {}

    def ask(self, query: Callable[..., T], *arguments: Hashable) -> T:
        question = (query, *arguments)
        answer: T = self.asked.get(question, _UNASKED)
        if answer is _UNASKED:
            if (answer := self._answers.get(question, _UNASKED)) is _UNASKED:
                answer = self._scope.ask(query, *arguments)
            self.asked[question] = answer
        return answer


def _definition(scope: Scope, name: str) -> Definition | None:
    found = scope.find(name)
    if found is None or name in ("datalayout", "triple") or isinstance(found, Directive):
        # Building a definition asks for the target, so that is never built, even where it has an error.
        return found
    found = scope.built(found)
    if isinstance(found, Header) and "align" in found.words:
        # A group's `align=4` replaces the function's own.
        align = scope.attributes(found.attributes).get("align")
        return replace(found, words={**found.words, "align": align}, taken=(*found.taken, align)) if align else found
    return found


def _is_unknown(scope: Scope, name: str) -> bool:
    return scope.may_lack(name)


def _layout(scope: Scope) -> DataLayout:
    stated = scope.definition("datalayout")
    if isinstance(stated, Directive) and stated.value:
        return read_layout(stated.value)
    if stated is not None and not isinstance(stated, Directive):
        return DataLayout(known=False)
    in_view = scope.triple or not (scope.is_unknown("triple") or scope.is_unknown("datalayout"))
    implied = implied_layout(scope.triple) if in_view else None
    own = DataLayout(known=False) if implied is None else read_layout(implied)
    others = scope.ask(_linked_layouts)
    agree = all(each.known and (each.pointer(), each.spaces) == (own.pointer(), own.spaces) for each in others)
    return own if agree else DataLayout(known=False)


def _linked_layouts(scope: Scope) -> tuple[DataLayout, ...]:
    """Linking or compiling may give the file any of these, though `opt` alone takes the default."""
    found = scope.definition(LINKED_LAYOUTS)
    return tuple(map(read_layout, found.value.split("\n"))) if isinstance(found, Directive) else ()


def _respells_all(scope: Scope) -> bool:
    """A callee's address space goes unwritten."""
    return scope.has_aliases or scope.layout.spaces["P"] != 0


def _built_types(_: Scope) -> dict[Type, Type]:
    return {}


def _built_type(scope: Scope, wanted: Type) -> Type:
    """Aliases can nest without bound, so parts are built first, on a stack. An alias inside itself stays a name."""
    known, entered, stack = scope.ask(_built_types), set(), [wanted]
    while stack:
        type_ = stack[-1]
        found = scope.find(type_.text) if type_.kind == "named" and scope.has_aliases else None
        alias = found.type if isinstance(found, TypeDefinition) and found.is_alias else None
        if type_ in known:
            stack.pop()
        elif type_ not in entered:
            entered.add(type_)
            stack += [part for part in ((alias,) if alias else type_.parts) if part not in entered]
        elif alias:
            built = known.get(alias, type_)
            known[type_] = built if len(built.text) <= LONGEST_ALIAS else type_
        elif type_.kind == "ptr" and type_.size < 0:
            known[type_] = types.pointer(scope.layout.spaces.get(types.space_name(type_.size), type_.size))
        else:
            known[type_] = type_.with_parts(tuple([known.get(part, part) for part in type_.parts]))
    return known[wanted]


def _built_form(scope: Scope, written: Form) -> Form:
    return Substitution(scope.built_type).form(written, scope.resolve, scope.layout.spaces["P"])


def _resolve(scope: Scope, type_: Type) -> Type:
    seen = set()
    while type_.kind == "named" and type_ not in seen:
        seen.add(type_)
        found = scope.definition(type_.text)
        type_ = found.type if isinstance(found, TypeDefinition) else types.OPAQUE
    return types.OPAQUE if type_.kind == "named" else type_


def _extents(scope: Scope) -> list[tuple[DataLayout, dict[Type, Extent | None]]]:
    return [(layout, {}) for layout in (scope.layout, *scope.ask(_linked_layouts))]


def _extent(scope: Scope, wanted: Type) -> Extent | None:
    """Named types can nest without bound, so parts are measured first, on a stack. A type inside itself has no size."""
    if not scope.layout.known:
        return None
    [(layout, known), *others], entered, stack = scope.ask(_extents), set(), [wanted]
    while stack:
        type_ = stack[-1]
        body = scope.resolve(type_)
        if type_ in known:
            stack.pop()
        elif type_ in entered or body.kind not in ("array", "struct"):
            own = measure(layout, body, known.get)
            for other, theirs in others:
                theirs[type_] = measure(other, body, theirs.get)
                own = own if _lie_alike(own, theirs[type_]) else None
            known[type_] = own
        else:
            entered.add(type_)
            stack += [part for part in body.parts if part not in entered]
    return known[wanted]


def _lie_alike(own: Extent | None, other: Extent | None) -> bool:
    """Whether all that `own` says holds under the other layout, which may align the type more."""
    if own is None or other is None:
        return False
    return own.align <= other.align and (own.size, own.stride, own.offsets) == (other.size, other.stride, other.offsets)


def _gep_offset(scope: Scope, source: Type, indices: tuple[int | None, ...], space: int) -> Offset | None:
    if not scope.layout.known:
        return Offset(0) if all(index == 0 for index in indices) else None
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
    wrapped = scope.layout.wrap(constant, space)
    return Offset(wrapped, tuple(variable), wrapped != constant)
