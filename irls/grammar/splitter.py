"""Cuts text into chunks of whole lines, and chunks into entities, without parsing.

A top-level statement can be told from its first tokens alone, so a missing `}` or quote costs one entity, never the
file. The price: a string that spans lines must not hold a line that looks like the start of an entity.
"""

import re
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from irls.grammar.entity import Entity, Kind
from irls.grammar.lexer import COMMENT, METADATA_NAME, NODE_NUMBER, SKIP, scan
from irls.grammar.toplevel import PLAIN_COMDAT
from irls.ir.values import canonical
from irls.lazy import cached_property
from irls.text import end_of_line, line_starts

_TEST_LINE = re.compile(r"(?:^\ufeff?|[\r\n])[ \t]*+[;#/][^\r\n]*?(?:RUN:|CHECK)")
_NAME = r'(?:[-a-zA-Z$._0-9]++|"[^"\r\n]*+")'
_WORD_END = r"(?![-\w$.:])"
_STARTS: dict[Kind, str] = {
    "function": rf"define{_WORD_END}",
    "declaration": rf"declare{_WORD_END}",
    "variable": rf"@{_NAME}{SKIP}=",
    "type": rf"%{_NAME}{SKIP}={SKIP}type{_WORD_END}",
    "group": rf"attributes{_WORD_END}",
    "comdat": rf"\${_NAME}{SKIP}=",
    "named_metadata": rf"{METADATA_NAME}{SKIP}=",
    "directive": rf"(?:target{SKIP}(?:triple|datalayout)|source_filename|module{SKIP}asm|uselistorder_bb){_WORD_END}"
    rf"|\^\d++{SKIP}=",
}
_ANY_START = "|".join(_STARTS.values())
_NODE = rf"{NODE_NUMBER}{SKIP}="
_SPLIT_HEADING = r"(?:;|//|#)--- [^\s]+[ \t]*(?=[\r\n]|\Z)"
_BANNER = r"-*+(?:LLVM|(?:FUNCTION )?OPTIMIZED) DUMP [^\n\r]*|-{3,}+[A-Z][^\n\r]*---(?=[\r\n]|\Z)"
COLOUR_RESET = "\x1b[0m"
"""What clang leaves at the start of the line after a coloured remark."""
_HEADING = rf"(?:{re.escape(COLOUR_RESET)})?(?:; |# )?\*\*\* IR [^\n\r]*\*\*\*[^\n\r]*|{_BANNER}|{_SPLIT_HEADING}"
HEADING = re.compile(rf"\ufeff?({_HEADING})")
"""A line that may open a section of a pass dump, of Numba's dumps or of a `split-file` test."""
SPLIT_HEADING = re.compile(rf"\ufeff?{_SPLIT_HEADING}")

# Metadata is cut before every hundredth node: a rule that looks only at the line keeps re-splitting local.
# `_NO_CUT` only saves time on the commonest lines.
_NO_CUT = r"  (?:%[\w.]++ = (?!type)[a-z]|br |call |store | ++#)|![0-9]*+(?<=[1-9])"
_CUT_BEFORE = rf"(?!{_NO_CUT})(?=[ \t]*+(?:{_ANY_START}|!(?:\d*0)?0{SKIP}=)|{_HEADING})"
_CUT, _CUT_WITH_CR = re.compile(rf"\n{_CUT_BEFORE}"), re.compile(rf"[\r\n]{_CUT_BEFORE}")
_ENTITY = re.compile(
    rf'"[^"\r\n]*+"|{COMMENT}|(?<![-a-zA-Z$._%@!#])(?<![%@][0-9])(?:'
    + "|".join(f"(?P<{kind}>{start})" for kind, start in {**_STARTS, "metadata": _NODE}.items())
    + r")|[%@$!]?[-\w$.]++"
)
_AFTER_BRACE = re.compile(rf"\}}(?:[ \t]*+(?:/\*|{_ANY_START})|{SKIP}{_NODE})")
_FUNCTION = re.compile(rf"[ \t]*+{_STARTS['function']}")
_FUNCTION_NAME = re.compile(rf'(?:[^@";/]++|"[^"\r\n]*+"|{COMMENT})*+(@{_NAME})')
_LINE_NODE = re.compile(r"\n!\d++ = ")
_STRING = re.compile(r'"[^"\r\n]*+"')
_BEFORE_COMMENT = re.compile(r'(?:[^";/]++|"[^"]*+"|/(?!\*))*+')
_LOG_LINE = re.compile(
    r'(?:\A\ufeff?|[\r\n])()[ \t]*+(?:[A-Z\x1b]|[^\s"(;]+:\s|[-=*]{3}|\d++ [a-z]++ [a-z]|\[\d{4}-|\.{3})'
)
"""A line of a tool, such as `Running pass: ...` or `a.c:3:1: remark: ...`. No top-level line of IR starts so."""
_FOREIGN = re.compile(r"[\r\n](?:; Preheader:|; Loop:|# Machine code|(?:\x1b\[\d++m)?[-+](?:[a-z@%!$]|  ))")


@dataclass(eq=False)
class Chunk:
    """Whole lines. `heading` is its first line, where that opens a section; the entities follow it."""

    text: str
    heading: str
    entities: tuple[Entity, ...]

    @cached_property
    def line_starts(self) -> Sequence[int]:
        return array("L", line_starts(self.text))

    @cached_property
    def is_foreign(self) -> bool:
        """Whether it holds a loop, machine code or a diff."""
        return _FOREIGN.search(self.text) is not None

    @cached_property
    def has_test_lines(self) -> bool:
        return ("RUN:" in self.text or "CHECK" in self.text) and _TEST_LINE.search(self.text) is not None

    @cached_property
    def _before_log(self) -> "Chunk | None":
        body_end = 0
        if _FUNCTION.match(self.text):
            body_end = max(self.text.find("\n}"), self.text.find("\r}")) % (len(self.text) + 1)
        log = _LOG_LINE.search(self.text, body_end or len(self.heading))
        return log and replace(read_chunk(self.text[: log.start(1)]), text=self.text)

    @property
    def without_log(self) -> "Chunk":
        """As it is read in a dump: what tools wrote after its entities belongs to none of them."""
        return self._before_log or self


def _block_comments(text: str) -> list[int]:
    """The starts and ends, in turn, of the closed `/* */` comments."""
    bounds: list[int] = []
    at = 0
    while (opening := text.find("/*", at)) >= 0:
        line_start = max(at, text.rfind("\n", at, opening) + 1, text.rfind("\r", at, opening) + 1)
        line_end = end_of_line(text, opening)
        code = _BEFORE_COMMENT.match(text, line_start, line_end)
        if code and text.startswith("/*", code.end()):
            if (closing := text.find("*/", code.end() + 2)) < 0:
                break
            bounds += [code.end(), at := closing + 2]
        else:
            at = line_end
    return bounds


def split_chunks(text: str) -> list[str]:
    cuts = [cut.end() for cut in (_CUT_WITH_CR if "\r" in text else _CUT).finditer(text)]
    if bounds := _block_comments(text):
        cuts = [cut for cut in cuts if bisect_left(bounds, cut) % 2 == 0]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _entity(kind: Kind, text: str) -> Entity:
    if kind in ("metadata", "text"):
        return Entity(kind, "", (0, 0), text)
    if kind in ("function", "declaration"):
        match = _FUNCTION_NAME.match(text)
        return Entity(kind, canonical(match[1]) if match else "", match.span(1) if match else (0, 0), text)
    words = scan(text)
    token = next(words)
    if token.text in ("attributes", "target", "module"):
        token = next(words, token)
    return Entity(kind, canonical(token.text), (token.start, token.end), text)


def _is_only_metadata(text: str) -> bool:
    if not text.startswith("!") or not text[1:2].isdigit():
        return False
    code = _STRING.sub("", text)  # Names such as "operator=" are common.
    marks = ("define", "declare", "module", "attributes", "uselistorder_bb", ";", "/")
    return code.count("=") == len(_LINE_NODE.findall(code)) + 1 and not any(mark in code for mark in marks)


def _entities(text: str) -> tuple[Entity, ...]:
    if comdat := PLAIN_COMDAT.fullmatch(text):
        return (Entity("comdat", canonical(comdat[2]), comdat.span(2), text),)
    if _FUNCTION.match(text) and not _AFTER_BRACE.search(text):
        return (_entity("function", text),)
    if _is_only_metadata(text):
        return (_entity("metadata", text),)
    starts: list[tuple[int, Kind]] = []
    for match in _ENTITY.finditer(text):
        kind: Kind | None = match.lastgroup  # type: ignore[assignment]
        if kind and not (kind == "metadata" and starts and starts[-1][1] == kind):
            starts.append((match.start(), kind))
    if not starts or text[: starts[0][0]].strip():
        starts.insert(0, (0, "text"))
    bounds = pairwise([0, *(start for start, _ in starts[1:]), len(text)])
    return tuple([_entity(kind, text[a:b]) for (_, kind), (a, b) in zip(starts, bounds, strict=True)])


def read_chunk(text: str, *, headed: bool = True) -> Chunk:
    """Without `headed`, a first line that looks like a heading is none."""
    heading = found[0] if headed and (found := HEADING.match(text)) else ""
    return Chunk(text, heading, _entities(text[len(heading) :]))
