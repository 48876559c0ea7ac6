"""What `!tbaa`, `!alias.scope` and `!noalias` say about two accesses, by the rules of the LangRef.

Nodes are compared by content, as LLVM uniques them: `!1` and `!2` with the same text are one type. A node of any shape
not known here, the sized TBAA format included, separates nothing. Nor does a type with a part of which irls cannot tell
what LLVM makes equal to it: to take two roots for one is as wrong as to take one type for two.
"""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup
from irls.ir.values import Typed, Value, integer_value, unquote

MOST_DEPTH = 200

_Content = tuple[int | str, ...]
"""A node's operands: an int is another node, and a str is a string or a number."""


class _Tag(NamedTuple):
    base: int
    access: int
    offset: int


def _number(operand: int | str) -> int | None:
    return integer_value(operand) if isinstance(operand, str) else None


class AliasMetadata:
    def __init__(self, scope: Lookup) -> None:
        self._scope = scope
        self._ids: dict[Value, int] = {}
        self._unique: dict[_Content, int] = {}
        self._contents: dict[int, _Content] = {}
        self._exact: set[int] = set()
        self._serials = count()
        self._verdicts: dict[tuple[Value, Value], bool] = {}

    def _id(self, wanted: Value) -> int:
        """Operands first, on a stack. A node that is distinct, on a cycle or not exact equals only itself."""
        ids, entered, stack = self._ids, dict[Value, int](), [wanted]
        while stack:
            value = stack[-1]
            node = self._scope.node(value)
            if value in ids:
                stack.pop()
            elif value not in entered:
                entered[value] = next(self._serials)
                self._contents[entered[value]] = ()
                stack += [v for v in (node.values if node else ()) if v not in entered and self._scope.node(v)]
            else:
                operands = node.values if node and not node.kind else ()
                own = ids[value] = entered[value]
                content = tuple(ids.get(v, entered.get(v, _spelling(v))) for v in operands)
                if content and self._is_exact(own, content, operands):
                    self._exact.add(own)
                # LLVM reads a scalar type that stands as a tag without its third operand.
                content = content[:2] if content[2:] == ("0",) and isinstance(content[0], str) else content
                self._contents[own] = content
                if own in self._exact and own not in content and node and not node.distinct:
                    ids[value] = self._unique.setdefault(content, own)
        return ids[wanted]

    def _is_exact(self, own: int, content: _Content, operands: Sequence[Value]) -> bool:
        """Whether it holds only strings, numbers that fit their type, itself and exact nodes. A root is no number."""
        return all(
            (part == own or part in self._exact) if isinstance(part, int) else _is_plain(operand, len(operands) > 1)
            for part, operand in zip(content, operands, strict=True)
        )

    def scopes(self, listed: Value | None) -> frozenset[int]:
        operands = self._contents[self._id(listed)] if listed else ()
        return frozenset(scope for scope in operands if isinstance(scope, int))

    def scopes_differ(self, one: Instruction, other: Instruction) -> bool:
        """Holds only within one run of each scope's `noalias.scope.decl`, which the caller has to see to."""
        return self._excludes(one, other) or self._excludes(other, one)

    def _excludes(self, one: Instruction, other: Instruction) -> bool:
        excluded = self.scopes(one.attachment("!noalias"))
        domains: dict[_Content, set[int]] = {}
        for scope in self.scopes(other.attachment("!alias.scope")) if excluded else ():
            domains.setdefault(self._contents[scope][1:2], set()).add(scope)
        return any(domain and scopes <= excluded for domain, scopes in domains.items())

    def types_differ(self, one: Instruction, other: Instruction) -> bool:
        first, second = one.attachment("!tbaa"), other.attachment("!tbaa")
        if first is None or second is None:
            return False
        if (first, second) not in self._verdicts:
            a, b = self._tag(first), self._tag(second)
            self._verdicts[first, second] = bool(a and b and self._tags_differ(a, b))
        return self._verdicts[first, second]

    def _tag(self, value: Value) -> _Tag | None:
        node = self._id(value)
        match self._contents[node] if node in self._exact else ():
            case (int(base), int(access), str(offset), *_) if (number := _number(offset)) is not None:
                return _Tag(base, access, number)
            case (str(), int(), *_):
                return _Tag(node, node, 0)
        return None

    def _path(self, type_: int, offset: int) -> list[tuple[int, int]] | None:
        """Each type that holds the byte at `offset`, with the offset into it: fields, then parents, to the root."""
        path = []
        for _ in range(MOST_DEPTH):
            path.append((type_, offset))
            content = self._contents[type_]
            if len(content) < 2:
                return path
            starts = [_number(start) for start in content[2::2]] or [0]
            fields = [(n, f) for n, f in zip(starts, content[1::2], strict=False) if n is not None and n <= offset]
            if isinstance(content[0], int) or not fields or not isinstance(field := fields[-1][1], int):
                return None
            type_, offset = field, offset - fields[-1][0]
        return None

    def _tags_differ(self, one: _Tag, other: _Tag) -> bool:
        for outer, inner in ((one, other), (other, one)):
            path, parents = self._path(outer.base, outer.offset), self._path(inner.access, 0)
            if path is None or parents is None or path[-1][0] != parents[-1][0]:
                return False
            if all(type_ != outer.access for type_, _ in path):
                return False
            for type_, offset in path:
                if type_ == inner.base and (offset == inner.offset or type_ in (outer.access, inner.access)):
                    return False
        return True


def may_say_constant(scope: Lookup, kind: str, attached: Value) -> bool:
    """A query: whether a `!tbaa` tag, or one in a `!tbaa.struct`, may have the flag for memory that never changes."""
    if (node := scope.node(attached)) is None:
        return True
    if kind == "!tbaa.struct":
        return any(_is_flagged(scope, tag.values) for tag in map(scope.node, node.values[2::3]) if tag)
    return _is_flagged(scope, node.values)


def _is_flagged(scope: Lookup, tag: Sequence[Value]) -> bool:
    """The flag follows a name and a parent; or two types, an offset and, where types begin with a parent, a size."""
    if len(tag) < 3 or (type(tag[0]) is str and tag[0][:2] == '!"'):
        flags = tag[2:]
    else:
        base = scope.node(tag[0]) if len(tag) > 3 else None
        flags = tag[4:] if base and len(base.values) > 2 and scope.node(base.values[0]) else tag[3:]
    return any(_spelling(flag) != "0" for flag in flags)


def _is_plain(operand: Value, numbers: bool) -> bool:
    if isinstance(operand, Typed):
        number = integer_value(operand.value) if numbers and operand.type.kind == "int" else None
        return number is not None and number >= 0 and number.bit_length() <= operand.type.size
    return isinstance(operand, str) and operand[:2] == '!"'


def _spelling(operand: Value) -> str:
    if isinstance(operand, Typed):
        number = integer_value(operand.value)
        return str(operand.value if number is None else number)
    return "!" + unquote(operand[1:]) if isinstance(operand, str) and operand[:2] == '!"' else str(operand)
