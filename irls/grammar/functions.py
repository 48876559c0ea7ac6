"""Reads a function's body: line by line while each line is a whole statement, and by tokens where one is not."""

import re

from irls.grammar import shapes
from irls.grammar.forms import build_statement
from irls.grammar.lexer import Token
from irls.grammar.operands import MalformedError
from irls.grammar.stream import first_token, opens_statement, read_statement
from irls.ir.body import Body, assemble
from irls.ir.definitions import Parameter
from irls.ir.instructions import BROKEN, Instruction
from irls.ir.values import canonical, label_name
from irls.text import Edit, Fix, Problem, with_line_feeds

# LLVM prints invokes, landing pads and switches over several lines. Keeping those together is only a shortcut.
_LINE_BREAK = re.compile(
    r"\n(?! ++(?:to label |cleanup(?:\r?$|,)|catch |filter |\]|i\d++ -?\d++, label ))", re.MULTILINE
)


class _Reader:
    def __init__(self, text: str, problems: list[Problem]) -> None:
        self.text, self.problems = text, problems
        self.items: list[tuple[Instruction | str, int, int]] = []
        self.closing: int | None = None
        self.broken = False

    def read(self, at: int) -> None:
        items, known, read_line = self.items, shapes.lines.get, shapes.read_line
        following, by_tokens = at, 0
        for line in _LINE_BREAK.split(with_line_feeds(self.text[at:])):
            start = following
            following += len(line) + 1
            if at <= start:
                if found := known(line) or read_line(line):
                    if found[0]:
                        items.append((found[0], start + found[1], start + found[2]))
                    continue
                if line == "}":
                    self.closing = start
                    return
                at = self._back_up(start) if len(items) > by_tokens else start
            while at < following:
                at = self._read_tokens(at, following)
                by_tokens = len(items)
                if self.closing is not None:
                    return

    def _back_up(self, at: int) -> int:
        """A line that starts no statement may go on with the one above, which then has to be read again."""
        first = first_token(self.text, at)
        if first is None or opens_statement(*first, "statement") or isinstance(self.items[-1][0], str):
            return at
        return self.items.pop()[1]

    def _read_tokens(self, at: int, line_end: int) -> int:
        """Reads one statement if it starts before `line_end`, and gives the offset to go on from."""
        first = first_token(self.text, at)
        if first is None:
            return len(self.text) + 1
        token = first[0]
        if token.start >= line_end:
            line_start = max(self.text.rfind(end, at, token.start) + 1 for end in "\r\n") or at
            return token.start if self.text[line_start : token.start].strip() else line_start
        if token.text == "}":
            self.closing = token.start
            return token.end
        if token.kind == "label":
            self.items.append((label_name(token.text), token.start, token.end))
            return token.end
        outcome, tokens, resume = read_statement(self.text, token.start, "statement")
        try:
            if isinstance(outcome, Problem):
                raise MalformedError(outcome)
            instruction, _, problems = build_statement(outcome, tokens)
        except MalformedError as malformed:
            instruction, problems = self._broken(tokens, resume), [malformed.problem]
        self.problems += problems
        self.items.append((instruction, token.start, tokens[-1].end))
        return resume

    def _broken(self, tokens: list[Token], resume: int) -> Instruction:
        """It still defines its name. The function's `}` may have been on its line."""
        self.broken = True
        if len(tokens) > 1 and tokens[-1].text == "}" and resume == len(self.text):
            self.closing = tokens.pop().start
        return Instruction("?", canonical(tokens[0].text) if tokens[0].kind == "local" else None, BROKEN, ())


def read_body(text: str, opening: int, parameters: tuple[Parameter, ...], problems: list[Problem]) -> Body:
    """Adds to `problems`. `opening` is the offset after the `{`."""
    reader = _Reader(text, problems)
    reader.read(opening)
    body = Body(parameters, opening=opening, closing=reader.closing or len(text), broken=reader.broken)
    assemble(body, reader.items)
    if reader.closing is None:
        _, start, end = reader.items[-1] if reader.items else (None, opening - 1, opening)
        line_end = re.compile(r"\r\n?|\n|\Z").search(text, end)
        assert line_end
        fix = Fix("Add `}`", (Edit(line_end.start(), line_end.start(), (line_end[0] or "\n") + "}"),))
        problems.append(Problem(start, end, "syntax", "Expected `}` after this, to end the function", fixes=(fix,)))
    return body
