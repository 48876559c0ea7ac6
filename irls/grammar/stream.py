"""The general path: the longest statement at an offset, whatever the layout, and where to go on after an error."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from irls.grammar import parser
from irls.grammar.lexer import Token, scan
from irls.grammar.parser import Start, Stop, Tree
from irls.grammar.syntax_errors import syntax_error
from irls.grammar.terminals import CLASS_OF, classify
from irls.ir.words import OPCODES, TAIL_MARKERS
from irls.text import LINE_END, Problem

_OPENING_WORDS = OPCODES | TAIL_MARKERS | {"uselistorder", "}"}


class Reading(NamedTuple):
    """`tokens` are the statement's own, also where it is broken. `resume` is at or before the next one's first."""

    outcome: Tree | Problem
    tokens: list[Token]
    resume: int


def opens_statement(token: Token, terminal: str, start: Start) -> bool:
    if terminal.startswith("NEW_") or token.text == "uselistorder":
        return True
    return start == "statement" and (token.kind in ("label", "record") or token.text in _OPENING_WORDS)


def first_token(text: str, at: int) -> tuple[Token, str] | None:
    return next(classify(text, scan(text, at), parser.literals()), None)


def read_statement(text: str, at: int, start: Start, ends: Callable[[Token], bool] = lambda _: False) -> Reading:
    """There must be a token at or after `at`. `ends` names further tokens that may follow the statement."""
    tokens: list[Token] = []
    terminals: list[str] = []

    def feed() -> Iterator[str]:
        for token, terminal in classify(text, scan(text, at, runs=start == "top"), parser.literals()):
            tokens.append(token)
            terminals.append(terminal)
            yield terminal

    stop = parser.run(feed(), start)
    if not isinstance(stop, Stop):
        return Reading(stop, tokens, len(text))

    def opens(index: int) -> bool:
        return ends(tokens[index]) or opens_statement(tokens[index], terminals[index], start)

    def starts_line(index: int) -> bool:
        return bool(LINE_END.search(text, tokens[index - 1].end, tokens[index].start))

    # `ret void` takes an unnamed `add nsw` after it for the start of a constant.
    for end in (stop.at, 2) if [token.text for token in tokens[:2]] == ["ret", "void"] else (stop.at,):
        if 0 < end < len(tokens) and (opens(end) or starts_line(end)):
            tree = parser.parse_terminals(tuple(terminals[:end]), start)
            if isinstance(tree, Tree):
                return Reading(tree, tokens[:end], tokens[end].start)
    cut_short = stop.at == len(tokens) or (stop.at > 0 and starts_line(stop.at) and opens(stop.at))
    problem = syntax_error(text, start, tokens, terminals, stop, cut_short)
    resume = _recover(text, problem.start, start)
    return Reading(problem, list(scan(text, at, resume)) or tokens[:1], resume)


def _recover(text: str, at: int, start: Start) -> int:
    """The next line that starts with what could start a statement, a mistyped opcode included."""
    for line_end in LINE_END.finditer(text, at):
        if line_end.end() <= at:
            continue
        if (first := first_token(text, line_end.end())) is None:
            break
        token, terminal = first
        mistyped = start == "statement" and terminal == "WORD" and token.text not in CLASS_OF
        if mistyped or opens_statement(token, terminal, start):
            return token.start
        at = token.start
    return len(text)
