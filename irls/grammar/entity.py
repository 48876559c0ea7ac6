"""A top-level entity: its own text, parsed on demand, and the results cached on it.

An entity never learns where it stands, and refers to others by name only, so an edit elsewhere leaves it untouched.
For the same reason entities with equal text, which fill a pass dump, can share all that is worked out about them.
"""

import re
from collections.abc import Callable, Hashable
from typing import Any, Literal, NamedTuple, TypeVar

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
    rf'{lexer.COMMENT}|"[^"\r\n]*+"|(@{lexer.NAME}|#\d++|{lexer.NODE_NUMBER}|!dbg\b|%(?="?(?:struct|class|union)\.){lexer.NAME}'
    r"|(?<= )(?:dso_local|local_unnamed_addr|noundef|comdat)(?=[ (]))"
)
# Opening with one character class lets `re` skip the text in between quickly.
_GLOBAL = re.compile(rf'[@";/](?:(?<=@)({lexer.NAME})(\s*+\()?|(?<=")[^"]*+"|(?<=;)[^\n\r]*+|(?<=/)\*(?s:.*?)\*/)')
_MOST_VARIANTS = 8
"""How many results of one computation equal entities keep, for surroundings that give different answers."""


class Globals(NamedTuple):
    """Those that a text names. `taken` stand somewhere else than before a call's arguments."""

    named: frozenset[str] = frozenset()
    taken: frozenset[str] = frozenset()


_NO_GLOBALS = Globals()


class Entity:
    """The text runs up to the next entity, comments included.

    Kind `metadata` is a run of numbered nodes. Kind `text` is what stands before the first entity: normally comments.
    `name` is canonical, and "" for these two; `name_span` is where it is written.
    """

    def __init__(self, kind: Kind, name: str, name_span: Span, text: str) -> None:
        self.kind, self.name, self.name_span, self.text = kind, name, name_span, text
        self._parsed: Parsed | None = None
        self._results: dict[Hashable, tuple[int, dict[Question, Any], Any]] = {}
        self._original: Entity | None = None
        self._variants: dict[Hashable, list[tuple[dict[Question, Any], Any]]] | None = None
        """The results of all the entities that share an original, the newest first."""
        self.sound_in: int | None = None
        """The serial of the scope in which this process or another has found no problem with it."""

    def __del__(self) -> None:
        for _, _, result in self._results.values():
            self._let_go(result)

    @staticmethod
    def _let_go(result: object) -> None:
        """A result whose own caches refer back to it has `forget`, so that it is freed without the collector."""
        if forget := getattr(result, "forget", None):
            forget()

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"

    def share_with(self, equal: "Entity") -> None:
        """From now on, what is parsed or cached for one of the two serves both. They must have the same text."""
        original = equal._original or equal
        if original is not self and self._variants is None:
            if original._variants is None:
                original._variants = {key: [known[1:]] for key, known in original._results.copy().items()}
            self._original, self._variants = original, original._variants

    @property
    def is_unread(self) -> bool:
        """Whether neither it nor an equal entity stands to be parsed by now."""
        return self._parsed is None and self._original is None and self.sound_in is None

    @property
    def lone_body(self) -> Body | None:
        """A function's body, unless more statements follow it."""
        return self.body if self.kind == "function" and len(self._whole.statements) == 1 else None

    def vouch(self, scope: Scope, lone_body: Body | None) -> None:
        """Takes what another process found for the same text in an equal scope: no problem, and this body."""
        if lone_body and self._parsed is None:
            self._parsed = Parsed(list(self._head.statements), lone_body, [])
        self.sound_in = scope.serial

    @property
    def _whole(self) -> Parsed:
        if self._parsed is None:
            original = self._original
            self._parsed = original._whole if original else toplevel.parse_entity(self.text, self.name, self._head)
        return self._parsed

    @cached_property
    def _head(self) -> Parsed:
        if self._original:
            return self._original._head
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
        if self._original:
            return self._original.marks
        return frozenset(map(canonical, filter(None, _MARK.findall(self.text))))

    @cached_property
    def globals(self) -> Globals:
        """After its own name. They are found without parsing."""
        if self._original:
            return self._original.globals
        start = self.name_span[1] if self.name[:1] == "@" else 0
        if self.text.find("@", start) < 0:
            return _NO_GLOBALS
        found = [(canonical("@" + name), call) for name, call in set(_GLOBAL.findall(self.text, start)) if name]
        return Globals(frozenset([name for name, _ in found]), frozenset([name for name, call in found if not call]))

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
        if self._original:
            return self._original.nodes
        return metadata.index(self.text) if self.kind == "metadata" else {}

    def find(self, name: str) -> Definition | None:
        if self.kind != "metadata":
            return self.definition
        text = self.text[slice(*self.nodes[name])]
        return metadata.plain_tuple(text, name) or toplevel.parse_entity(text, name).statements[0].definition

    def operand_span(self, index: int, slot: int) -> Span:
        """The span of the first token of an instruction's operand."""
        token = lexer.tokens(self.text, self.body.span(index))[self.body.instructions[index].form.tokens[slot]]
        return token.start, token.end

    def cached(self, scope: Scope, compute: Callable[..., T], *arguments: Hashable, aside: bool = False) -> T:
        """`compute(view, self, *arguments)`, kept for as long as what it asked the view stays the same.

        The result must not hold the view: that would keep every earlier version of the document alive. Nor may it
        hold the entity, since it also serves equal ones. With `aside` it is kept beside the usual result, which it
        starts from, so that two scopes can take turns.
        """
        key: Hashable = (compute, *arguments)
        if aside:
            usual, key = self._results.get(key), (key,)
            if usual:
                self._results.setdefault(key, usual)
        result: T
        if known := self._results.get(key):
            serial, asked, result = known
            if serial == scope.serial:
                return result
        if not known or not scope.agrees_with(asked):
            variants = self._variants.get(key, []) if self._variants else []
            if shared := next((each for each in variants if scope.agrees_with(each[0])), None):
                asked, result = shared
            else:
                view = View(scope)
                result, asked = compute(view, self, *arguments), view.asked
                if self._variants is not None:
                    self._variants[key] = [(asked, result), *variants[: _MOST_VARIANTS - 1]]
            if known and not aside:
                self._let_go(known[2])
        self._results[key] = scope.serial, asked, result
        return result
