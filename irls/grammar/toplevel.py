"""Parses an entity's text: its top-level statements, and a function's body."""

import re
from dataclasses import replace
from typing import NamedTuple

from irls.grammar.definitions import build_definition
from irls.grammar.functions import read_body
from irls.grammar.lexer import Token, scan
from irls.grammar.operands import MalformedError
from irls.grammar.parser import Tree, parse_tokens
from irls.grammar.stream import Reading, first_token, opens_statement, read_statement
from irls.ir.body import Body
from irls.ir.definitions import Definition, Directive, Header
from irls.ir.values import canonical
from irls.text import Problem, Span, end_of_line

PLAIN_COMDAT = re.compile(r'((\$(?:[-a-zA-Z$._][-a-zA-Z$._0-9]*+|"[^"\r\n]*+")) = comdat any)[ \t\r\n]*+')
"""C++ has one for each inline function."""
_LONGEST_GUESS = 4000
_MOST_HEADERS = 20_000
_headers: dict[tuple[str, str], tuple[Header, int, int, int]] = {}
"""By the text around the name: a header, its start, and how far past the name it ends and its body opens."""


class Statement(NamedTuple):
    definition: Definition
    start: int
    end: int


class Parsed(NamedTuple):
    statements: list[Statement]
    body: Body
    problems: list[Problem]


def _is_brace(token: Token) -> bool:
    return token.text == "{"


def _read(text: str, first: Token) -> Reading:
    """Guesses that the statement is the rest of its line, since a known extent can reuse a parse."""
    is_function, end = first.text == "define", end_of_line(text, first.start)
    if end - first.start < _LONGEST_GUESS:
        tokens = list(scan(text, first.start, end))
        if is_function and _is_brace(tokens[-1]):
            end, whole = tokens.pop().start, True
        else:
            following = first_token(text, end)
            whole = not is_function and (following is None or opens_statement(*following, "top"))
        if whole and tokens and isinstance(tree := parse_tokens(text, tokens, "top"), Tree):
            return Reading(tree, tokens, end)
    return (
        read_statement(text, first.start, "top", _is_brace) if is_function else read_statement(text, first.start, "top")
    )


def _opening(text: str, reading: Reading, problems: list[Problem]) -> int:
    """Where the body starts. After a broken header that is the first brace to end a line, or the next line."""
    if isinstance(reading.outcome, Tree):
        last, brace = reading.tokens[-1], next(scan(text, reading.resume), None)
        if brace and _is_brace(brace):
            return brace.end
        problems.append(Problem(last.start, last.end, "syntax", f"Expected `{{` after `{last.text[:64]}`"))
        return last.end
    start = reading.outcome.start
    brace_at_end = re.compile(r"\{[ \t]*+(?![^;\r\n])").search(text, start)
    return brace_at_end.start() + 1 if brace_at_end else end_of_line(text, start)


def _parse_statements(text: str, name: str, at: int, parsed: Parsed) -> Parsed:
    """Adds to the lists of `parsed`. Stops after a leading `define`, with an empty body that knows its opening."""
    statements, _, problems = parsed
    while first := next(scan(text, at), None):
        reading = _read(text, first)
        outcome, tokens, at = reading
        try:
            if isinstance(outcome, Problem):
                raise MalformedError(outcome)
            definition, found = build_definition(outcome, tokens, text)
        except MalformedError as malformed:
            own = canonical(first.text) if first.kind == "metadata" else "" if statements else name
            definition, found = Definition(name=own, text=text[first.start : tokens[-1].end]), [malformed.problem]
        problems += found
        if first.text == "define" and not statements:
            opening = _opening(text, reading, problems)
            statements.append(Statement(definition, first.start, min(tokens[-1].end, opening)))
            return Parsed(statements, Body(opening=opening), problems)
        statements.append(Statement(definition, first.start, tokens[-1].end))
    return parsed


def parse_head(text: str, name: str) -> Parsed:
    """All but a function's body and what follows it, which callers do not need."""
    if name[:1] == "$" and (plain := PLAIN_COMDAT.fullmatch(text)):
        return Parsed([Statement(Directive(name=name, text=plain[1], value="any"), *plain.span(1))], Body(), [])
    return _parse_statements(text, name, 0, Parsed([], Body(), []))


def parse_function_head(text: str, name: str, name_span: Span) -> Parsed:
    """As `parse_head`. Templates give thousands of headers that differ only in the name, and those are parsed once."""
    start, end = name_span
    line_end = end_of_line(text, end)
    key = text[:start], text[end:line_end]
    if known := _headers.get(key):
        header, first, rest, to_opening = known
        if to_opening or not next(scan(text, line_end), None):
            words = {**header.words, "comdat": "$" + name[1:]} if "comdat" in header.words else header.words
            header = replace(header, name=name, text=text[first : end + rest], words=words)
            return Parsed([Statement(header, first, end + rest)], Body(opening=to_opening and end + to_opening), [])
    head = parse_head(text, name)
    if not head.problems and len(head.statements) == 1 and not any(sign in key[1] for sign in "$;/"):
        definition, first, last = head.statements[0]
        if isinstance(definition, Header) and definition.name == name and max(last, head.body.opening) <= line_end:
            if len(_headers) >= _MOST_HEADERS:
                _headers.clear()
            _headers[key] = definition, first, last - end, head.body.opening and head.body.opening - end
    return head


def parse_entity(text: str, name: str, head: Parsed | None = None) -> Parsed:
    """`name` is what the first statement defines, should it be too broken to say. `head` is `parse_head`'s result."""
    head = head or parse_head(text, name)
    if not (opening := head.body.opening):
        return head
    definition, problems = head.statements[0].definition, list(head.problems)
    if not isinstance(definition, Header) and "}" in text[:opening] and not next(scan(text, opening), None):
        body, at = Body(opening=opening, closing=opening), len(text)
    else:
        body = read_body(text, opening, definition.parameters if isinstance(definition, Header) else (), problems)
        at = body.closing + 1
    body.broken |= not isinstance(definition, Header)
    return _parse_statements(text, name, at, Parsed(list(head.statements), body, problems))
