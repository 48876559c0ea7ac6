"""A global as another file sees it: its definition with no word that only its own file could explain.

Attribute groups are merged in, and named types are spelled out, since `%struct.node` may be anything elsewhere.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from irls.analysis.solve.linkage import EXACT_LINKAGES, called, is_final
from irls.ir import types
from irls.ir.definitions import GlobalValue, Header, Variable
from irls.ir.instructions import Attributes
from irls.ir.scope import Lookup, Scope
from irls.ir.substitution import Substitution
from irls.ir.types import Type
from irls.ir.values import Const, Typed, is_global, leaves
from irls.project.codec import decode, encode

_ABI = "zeroext signext inreg nest swiftself swiftasync swifterror sret byval byref inalloca preallocated".split()
_LONGEST_TYPE, _LONGEST_DATA, _LONGEST_TABLE = 20_000, 2000, 200_000
_NOT_KEPT = Const("array", omitted=1)
_SOME_DATA = Typed(types.I1, "poison")


class Interface(NamedTuple):
    signature: str
    """What a declaration must agree with, as it is shown where one does not."""
    definition: str
    attributes: str
    """Apart from the definition, since thousands of functions share theirs."""


@lru_cache(maxsize=1 << 12)
def definition_of(seen: Interface) -> GlobalValue:
    found: GlobalValue = replace(decode(seen.definition), attributes=decode(seen.attributes))
    return found


def _literals(_: Scope) -> dict[Type, Type]:
    return {}


def _literal(scope: Scope, wanted: Type) -> Type:
    """A query: the type with no name in it, or the opaque one where that is too long. Parts come first, on a stack."""
    known, entered, stack = scope.ask(_literals), set(), [wanted]
    while stack:
        type_ = stack[-1]
        body = scope.resolve(type_)
        if type_ in known:
            stack.pop()
        elif type_ not in entered:
            entered.add(type_)
            stack += [part for part in body.parts if part not in entered]
        else:
            parts = tuple([known.get(part, types.OPAQUE) for part in body.parts])
            fits = sum(len(part.text) for part in parts) <= _LONGEST_TYPE
            known[type_] = body.with_parts(parts) if fits else types.OPAQUE
    return known[wanted]


def _position(scope: Lookup, type_: Type, attributes: Attributes) -> str:
    """The size of a copy counts and its type does not, since clang spells one union in several ways."""
    words = [scope.ask(_literal, type_).text, *(word for word in _ABI if word in attributes)]
    if (copied := attributes.get("byval")) and (extent := scope.extent(copied)):
        words[words.index("byval")] = f"byval({extent.size} bytes)"
    return " ".join(words)


def signature(scope: Lookup, value: GlobalValue) -> str:
    """The type of a variable does not count: `extern int table[]` is declared with none of its elements."""
    space = scope.address_type(value).size
    where = f" addrspace({space})" * bool(space)
    if isinstance(value, Header):
        result, convention = _position(scope, value.type.parts[0], value.result), f"{value.convention} "
        parameters = [_position(scope, each.type, each.attributes) for each in value.parameters]
        listed = ", ".join([*parameters, *["..."] * value.type.flag])
        return f"{convention * (convention != 'ccc ')}{result} ({listed}){where}"
    if isinstance(value, Variable) and value.kind in ("alias", "ifunc"):
        return ""
    return "thread_local " * ("thread_local" in value.words) + "global" + where


def agree(one: str, other: str) -> bool:
    """Of two signatures. An alias has none."""
    return one == other or not one or not other


def is_firm(scope: Lookup, value: GlobalValue) -> bool:
    """An alias of a weak function keeps that body, though another file's may take over the function's name."""
    is_alias = isinstance(value, Variable) and value.kind == "alias"
    return called(scope, value.name) != value.name if is_alias else is_final(scope, value)


def interface(scope: Lookup, value: GlobalValue) -> Interface:
    linkage = "weak" if value.linkage in EXACT_LINKAGES and not is_firm(scope, value) else value.linkage
    kinds = tuple([(kind, "null") for kind, _ in value.attachments if kind != "!dbg"])
    bare = replace(value, linkage=linkage, attributes={}, attachments=kinds)
    if isinstance(bare, Header):
        bare = replace(bare, data={word: _SOME_DATA for word in bare.data if word == "prefix"})
    elif isinstance(bare, Variable) and bare.initializer is not None:
        longest = _LONGEST_TABLE if any(map(is_global, leaves(bare.initializer))) else _LONGEST_DATA
        if bare.kind == "global" or len(bare.text) > longest:
            bare = replace(bare, initializer=_NOT_KEPT)
    bare = Substitution(lambda type_: scope.ask(_literal, type_)).definition(bare)
    # A call through a pointer is matched with the function's type as it is written.
    written = value.type if isinstance(value, Header) else bare.type
    bare = replace(bare, name="", text="", type=written, type_tokens=frozenset(), taken=())
    return Interface(signature(scope, value), encode(bare), encode(dict(scope.attributes(value.attributes))))
