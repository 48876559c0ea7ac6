"""Tokens, by one regular expression. It has no context, so any span that starts at a token can be lexed alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from irls.ir import floats
from irls.text import Span

NAME = r'(?:[-a-zA-Z$._][-a-zA-Z$._0-9]*+|[0-9]++|"[^"]*+")'
METADATA_NAME = r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*+"
COMMENT = r";[^\n\r]*+|/\*(?s:.*?)\*/"
SKIP = rf"(?:[ \t\n\r\f\v\0\ufeff]++|{COMMENT})*+"
GAP_START = r"(?![ \t\r\n]++[a-z%])[ \t\n\r\f\v\0\ufeff;/]"
"""After a `!`. What follows LLVM's own `; No predecessors!` is plainly no number."""
NODE_NUMBER = rf"!(?:[0-9]++|(?={GAP_START}){SKIP}[0-9]++(?!:))"
"""To LLVM the sign and the number are two tokens. Here they are one, with any blanks and comments between them."""

_KINDS = {
    "local": rf"%{NAME}",
    "punctuation": r"[,()=\[\]{}<>*|]",
    "label": r'[-a-zA-Z$._0-9]++:|"[^"]*+":',
    "float": floats.LITERAL,
    "integer": r"-?[0-9]++|[us]0x[0-9a-fA-F]++",
    "word": r"i[0-9]++|[a-zA-Z_][a-zA-Z_0-9]*+",
    "global": rf"@{NAME}",
    "metadata": NODE_NUMBER,
    "metadata_name": METADATA_NAME,
    "string": r'"[^"]*+"',
    "group": r"#[0-9]++",
    "record": r"#[a-z_]++",
    "comdat": rf"\${NAME}",
    "summary": r"\^[0-9]++",
    "comment": COMMENT,
    "sign": r"\.\.\.|[!:]",
    "bad": r"/\*|[^ \t\n\r\f\v\0\ufeff]",
}
_TOKEN = re.compile(r"[ \t\n\r\f\v\0\ufeff]*+(?:" + "|".join(f"(?P<{k}>{p})" for k, p in _KINDS.items()) + ")")
_RUN = re.compile(r"(?=([ib][0-9]++ ))(?:\1-?[0-9]++, (?=\1)){64,}+")


class Token(NamedTuple):
    kind: str
    """A key of `_KINDS`. A `label` includes its colon, and may also be a field such as `line:`."""
    text: str
    start: int
    end: int


def scan(
    text: str, start: int = 0, end: int | None = None, *, comments: bool = False, runs: bool = False
) -> Iterator[Token]:
    """With `runs`, all but the last of the leading integers of a long array are one token of the kind `run`."""
    stop = len(text) if end is None else end
    while match := _TOKEN.match(text, start, stop):
        kind = match.lastgroup or ""
        start = match.end()
        if comments or kind != "comment":
            # Half the cost of `Token(...)`, whose constructor is written in Python.
            yield tuple.__new__(Token, (kind, match[kind], match.start(kind), start))
            if runs and match[kind] == "[" and (run := _RUN.match(text, start, stop)):
                yield Token("run", run[0], start, start := run.end())


def tokens(text: str, span: Span) -> list[Token]:
    """The tokens of a statement, as `Form.tokens` and its kin count them."""
    return list(scan(text, *span))
