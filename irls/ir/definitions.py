"""What a top-level statement says. Definitions are equal when their text and its meaning are, wherever they stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from irls.ir.instructions import Attributes
from irls.ir.types import Type
from irls.ir.values import Node, Typed, Value


@dataclass(frozen=True, eq=False, kw_only=True)
class Definition:
    """Used as it is for a statement that did not parse, so that its name is still defined."""

    name: str
    text: str
    type_tokens: frozenset[int] = frozenset()
    """The indices of the tokens that name a type."""
    taken: tuple[object, ...] = ()
    """What other statements lend to its meaning, such as the types that its names stand for."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Definition) and self.text == other.text and self.taken == other.taken

    def __hash__(self) -> int:
        return hash(self.text)


@dataclass(frozen=True, eq=False, kw_only=True)
class GlobalValue(Definition):
    type: Type
    """A function's type, or the type of what a variable or alias holds."""
    linkage: str
    """`external` where none is written."""
    words: Attributes
    """All else that is written around the name: the linkage, `hidden`, `unnamed_addr`, `thread_local`, `section`,
    `comdat` (with its `$name`), `addrspace`, `align`, `gc` and so on."""
    attributes: Attributes
    attachments: tuple[tuple[str, Value], ...]

    @property
    def is_local(self) -> bool:
        return self.linkage in ("private", "internal")


class Parameter(NamedTuple):
    name: str
    """Its number, where it has no name."""
    type: Type
    attributes: Attributes
    named: bool
    token: int
    """The index of its name's token, or of the `,` or `)` that follows where it has none."""
    first_token: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Header(GlobalValue):
    """A `declare`, or a `define` up to its `{`."""

    is_definition: bool
    convention: str
    result: Attributes
    parameters: tuple[Parameter, ...]
    data: dict[str, Typed]
    """`personality`, `prefix` and `prologue`."""
    result_token: int
    """The index of the result type's first token."""
    attributes_token: int
    """The index of the token before which a new function attribute can go; it may be one past the last."""

    @property
    def has_no_prototype(self) -> bool:
        """Clang calls these as whatever type the arguments make."""
        return self.type.flag and (not self.parameters or self.name.startswith("@objc_msgSend"))


@dataclass(frozen=True, eq=False, kw_only=True)
class Variable(GlobalValue):
    kind: str
    """`global`, `constant`, `alias` or `ifunc`."""
    initializer: Value | None
    initializer_type: Type | None
    """None for an aliasee that is written without its type."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TypeDefinition(Definition):
    type: Type

    @property
    def is_alias(self) -> bool:
        """Only a struct is told apart by its name. Any other name is one more spelling of its type."""
        return self.type.kind not in ("struct", "opaque")


@dataclass(frozen=True, eq=False, kw_only=True)
class Group(Definition):
    attributes: Attributes


@dataclass(frozen=True, eq=False, kw_only=True)
class MetadataDefinition(Definition):
    """`!7 = ...`, or `!name = !{...}`."""

    node: Node


@dataclass(frozen=True, eq=False, kw_only=True)
class Directive(Definition):
    """A comdat with its kind as `value`, or a statement that defines no symbol, named by its keyword: `datalayout`,
    `triple`, `source_filename`, `asm`, `uselistorder`, `uselistorder_bb`. A summary entry is named `^n`."""

    value: str = ""
    operands: tuple[Value, ...] = ()
    indices: tuple[int, ...] = ()


def is_declaration(found: Definition | None) -> bool:
    if isinstance(found, Header):
        return not found.is_definition
    return isinstance(found, Variable) and found.initializer is None


def joined(lists: Sequence[Definition | None]) -> Definition | None:
    """The one list that several definitions of a `!name` make, or the one text of several `module asm`. Those that did
    not parse add nothing."""
    if lines := [each for each in lists if isinstance(each, Directive)]:
        return replace(lines[0], text="\n".join(e.text for e in lines), value="\n".join(e.value for e in lines))
    sound = [each for each in lists if isinstance(each, MetadataDefinition)]
    if len(sound) < 2:
        return sound[0] if sound else lists[0]
    values = tuple(value for each in sound for value in each.node.values)
    return replace(sound[0], text="\n".join(each.text for each in sound), node=Node("", values))
