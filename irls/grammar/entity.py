"""A top-level entity: its own text, parsed on demand, and the results cached on it.

An entity never learns where it stands, and refers to others by name only, so an edit elsewhere leaves it untouched.
"""

import re
from collections.abc import Callable, Hashable
from typing import Any, Literal, TypeVar

from irls.grammar import lexer, metadata, toplevel
from irls.grammar.toplevel import Parsed, Statement
from irls.ir.body import Body
from irls.ir.definitions import Definition, Header, TypeDefinition
from irls.ir.scope import Lookup, Question, Scope, View
from irls.ir.values import canonical
from irls.lazy import cached_property
from irls.text import Problem, Span

T = TypeVar("T")
Kind = Literal[
    "function", "declaration", "variable", "type", "group", "comdat", "metadata", "named_metadata", "directive", "text"
]
_STRUCT = re.compile(r'[ \t]*%(?:[-\w$.]++|"[^"]*+") = type (?:<?\{|opaque\b)')
_MARK = re.compile(
    rf'{lexer.COMMENT}|"[^"\r\n]*+"|(@{lexer.NAME}|[#!]\d++|!dbg\b|%(?="?(?:struct|class|union)\.){lexer.NAME}'
    r"|(?<= )(?:dso_local|local_unnamed_addr|noundef|comdat)(?=[ (]))"
)


class Entity:
    """The text runs up to the next entity, comments included.

    Kind `metadata` is a run of numbered nodes. Kind `text` is what stands before the first entity: normally comments.
    `name` is canonical, and "" for these two; `name_span` is where it is written.
    """

    def __init__(self, kind: Kind, name: str, name_span: Span, text: str) -> None:
        self.kind, self.name, self.name_span, self.text = kind, name, name_span, text
        self._parsed: Parsed | None = None
        self._results: dict[Hashable, tuple[int, dict[Question, Any], Any]] = {}

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"

    @property
    def _whole(self) -> Parsed:
        if self._parsed is None:
            self._parsed = toplevel.parse_entity(self.text, self.name, self._head)
        return self._parsed

    @cached_property
    def _head(self) -> Parsed:
        if self.kind in ("function", "declaration"):
            return toplevel.parse_function_head(self.text, self.name, self.name_span)
        return toplevel.parse_head(self.text, self.name)

    @property
    def statements(self) -> list[Statement]:
        """The top-level statements, each with its span: one, but for a run of metadata. A `define` ends at its `{`."""
        return (self._parsed or self._head).statements

    @property
    def definition(self) -> Definition | None:
        return self.statements[0].definition if self.statements else None

    @property
    def header(self) -> Header | None:
        """None where this is no function, or its header did not parse."""
        found = self.definition if self.kind in ("function", "declaration") else None
        return found if isinstance(found, Header) else None

    @cached_property
    def is_alias(self) -> bool:
        """Whether it names a type that is no struct. A struct as LLVM prints it is not parsed for that."""
        found = self.definition if self.kind == "type" and not _STRUCT.match(self.text) else None
        return isinstance(found, TypeDefinition) and found.is_alias

    @cached_property
    def marks(self) -> frozenset[str]:
        """The globals, groups, nodes and clang's types that it names, and words that only compilers tend to write."""
        return frozenset(map(canonical, filter(None, _MARK.findall(self.text))))

    def built(self, scope: Lookup) -> tuple[Header, Body]:
        """A function as LLVM builds it, with every type resolved. `header` and `body` have them as they are written."""
        assert self.header
        if not scope.respells(self.text):
            return self.header, self.body
        return scope.built(self.header), scope.built_body(self.body)

    @property
    def body(self) -> Body:
        """Empty where this is no function definition."""
        return self._whole.body

    @property
    def problems(self) -> list[Problem]:
        """Syntax errors, and words that are unknown or out of place."""
        return self._whole.problems

    @cached_property
    def nodes(self) -> dict[str, Span]:
        """For a run of metadata, the span of each `!n = ...` up to the next, found without parsing."""
        return metadata.index(self.text) if self.kind == "metadata" else {}

    def find(self, name: str) -> Definition | None:
        if self.kind != "metadata":
            return self.definition
        start, end = self.nodes[name]
        return toplevel.parse_entity(self.text[start:end], name).statements[0].definition

    def operand_span(self, index: int, slot: int) -> Span:
        """The span of the first token of an instruction's operand."""
        token = lexer.tokens(self.text, self.body.span(index))[self.body.instructions[index].form.tokens[slot]]
        return token.start, token.end

    def cached(self, scope: Scope, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(view, self, *arguments)`, kept for as long as what it asked the view stays the same.

        The result must not hold the view: that would keep every earlier version of the document alive.
        """
        key = (compute, *arguments)
        result: T
        if known := self._results.get(key):
            serial, asked, result = known
            if serial == scope.serial:
                return result
        if not known or not scope.agrees_with(asked):
            view = View(scope)
            result, asked = compute(view, self, *arguments), view.asked
        self._results[key] = scope.serial, asked, result
        return result
