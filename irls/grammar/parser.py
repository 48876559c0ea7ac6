"""Runs lark over one statement. A tree's leaves are token indices, so it serves every statement with its terminals."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lark import Lark, UnexpectedToken
from platformdirs import user_cache_path

from irls.grammar.lexer import Token
from irls.grammar.terminals import classify

Start = Literal["statement", "top"]
_LONGEST_CACHED = 500


class Leaf(int):
    type: str


class Tree:
    __slots__ = ("_by_rule", "children", "rule")

    def __init__(self, rule: str, children: list[Any]) -> None:
        self.rule, self.children = str(rule), children
        self._by_rule: dict[str, list[Tree]] | None = None

    def all(self, rule: str) -> Sequence["Tree"]:
        """Indexed once, since thousands of statements may share this tree."""
        if self._by_rule is None:
            by_rule: dict[str, list[Tree]] = {}
            for child in self.children:
                if type(child) is Tree:
                    by_rule.setdefault(child.rule, []).append(child)
            self._by_rule = by_rule
        return self._by_rule.get(rule, ())

    @property
    def first(self) -> int:
        """The index of its first token."""
        child = self.children[0]
        return child.first if type(child) is Tree else int(child)


class Stop(NamedTuple):
    """Where parsing could not go on: the token's index, and the terminals that would have fitted."""

    at: int
    expected: frozenset[str]


@cache
def _lark() -> Lark:
    # The cache is a pickle, so it belongs in a folder that only this user can write.
    folder = user_cache_path("irls")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        cached: str | bool = str(folder / "grammar.cache")
    except OSError:
        cached = False
    grammar = Path(__file__).with_name("llvm.lark").read_text(encoding="utf-8")
    options: dict[str, Any] = {"keep_all_tokens": True, "maybe_placeholders": False, "tree_class": Tree}
    return Lark(grammar, parser="lalr", lexer="basic", start=["statement", "top"], cache=cached, **options)


@cache
def literals() -> dict[str, str]:
    """The words and signs that the grammar spells out, with their terminals."""
    return {terminal.pattern.value: terminal.name for terminal in _lark().terminals}


def run(terminals: Iterable[str], start: Start) -> Tree | Stop:
    """Reads no further than the first terminal that does not fit."""
    parser: Any = _lark().parse_interactive(start=start)
    state, leaf, count = parser.parser_state, Leaf(), 0
    try:
        for terminal in terminals:
            leaf = Leaf(count)
            leaf.type = terminal
            state.feed_token(leaf)
            count += 1
        leaf = Leaf(count)
        leaf.type = "$END"
        tree: Tree = state.feed_token(leaf, True)
    except UnexpectedToken as stop:
        return Stop(count, frozenset(stop.expected))
    return tree


_remembered = lru_cache(maxsize=20_000)(run)


def parse_terminals(terminals: tuple[str, ...], start: Start) -> Tree | Stop:
    return (_remembered if len(terminals) <= _LONGEST_CACHED else run)(terminals, start)


def parse_tokens(text: str, tokens: list[Token], start: Start) -> Tree | Stop:
    """Parses `tokens` as exactly one statement."""
    return parse_terminals(tuple([terminal for _, terminal in classify(text, tokens, literals())]), start)
