"""What happened to a text on its way into the file, said once in place of the errors that it causes.

Only a text with errors is searched, and only outside its strings and comments, where anything may stand.
"""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from irls.document import Document
from irls.grammar.lexer import COMMENT
from irls.ir.words import OPCODES
from irls.text import Edit, Fix, Problem, end_of_line, is_utf16
from irls.verify.old_syntax import Texts, old_syntax

_STRING = r'"[^"\r\n]*+"'
_LINE_START = r"(?:(?<![^\r\n])|(?<=\A\ufeff))"
_REST = r"[^\r\n]*+(?:\r\n?|\n|\Z)"
_BYTE_ORDER_MARK = re.compile(r"\A[^\0-\x7f]{1,2}")
_WIDE_SPACES = "\xa0\u2000-\u200a\u202f\u205f\u3000\udca0"
_INVISIBLE = "\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\xad"
_HEADER = r"[ \t]*+(?:define|declare) "
_LINE_NUMBER = r"[ \t]*+\d++(?::| \||\b)"
_TIME = r"\[?\d{4}-\d\d-\d\d[T ]\d\d:[\d:.,]++Z?\]?"
_FENCE = "(?:`{3,}+|~{3,}+)"
_INSTRUCTION = re.compile(
    rf"{_LINE_START}[ \t]*+((?:%\S++ = )?(?:tail |musttail |notail )?(?:{'|'.join(sorted(OPCODES))})) "
)


class _Cause(NamedTuple):
    """`pattern` has the group `found`; its other matches are passed over. Without `repair` there is no quick fix."""

    pattern: re.Pattern[str]
    message: str
    title: str = ""
    repair: Callable[[str], str] | None = None
    sign: re.Pattern[str] | None = None
    """What the text must hold, where `pattern` alone also matches IR."""


def _outside(skipped: str, found: str) -> re.Pattern[str]:
    return re.compile(f"(?P<found>{found})|{skipped}")


def _margin(margin: str, found: str, message: str, title: str) -> _Cause:
    """Something before each line. A label looks like a line number, so it counts only once it is before a header."""
    pattern, sign = re.compile(f"{_LINE_START}(?P<found>{found})"), re.compile(_LINE_START + margin + _HEADER)
    return _Cause(pattern, message, title, lambda _: "", sign)


_MARGINS = (
    _margin(">[> ]*+", ">(?: ?>)*+ ?", "These lines are quoted with `>`, as in a reply", "Remove the quote marks"),
    _margin(_TIME, _TIME + " ?", "These lines start with a time, as in a build's log", "Remove the times"),
    _margin(_LINE_NUMBER, _LINE_NUMBER + r"[ \t]?", "These lines start with their numbers", "Remove the line numbers"),
    _margin(
        "[-+]",
        rf"(?:diff |index |\+\+\+ |@@ |-){_REST}|[+ ]",
        "This text is a diff, with `+` and `-` before its lines",
        "Keep the new side of the diff",
    ),
)
_CAUSES = (
    _Cause(
        # A comment's colour ends inside the comment.
        _outside(_STRING, r"(?:\x1b|\u241b|\ufffd|\^\[)(?:\[[\d;:]*+[mK]|\(B)"),
        "This text has a terminal's colour codes in it",
        "Remove the colour codes",
        lambda _: "",
    ),
    _Cause(
        _outside(f"{_STRING}|{COMMENT}", r"(?<![\x1b\u241b\ufffd])(?<!\^\[)\[\d[\d;]*+m"),
        "This text has a terminal's colour codes in it, which have lost their escape character",
        "Remove the colour codes",
        lambda _: "",
    ),
    _Cause(
        _outside(f"{_STRING}|{COMMENT}", rf"{_LINE_START}[ \t]*+{_FENCE}(?![^\r\n]*[@%=]){_REST}|{_FENCE}(?:llvm\b)?"),
        "This is a Markdown code fence, which is no part of the IR",
        "Remove the fences",
        lambda _: "",
    ),
    _Cause(
        _outside(f"{_STRING}|{COMMENT}", f"[{_WIDE_SPACES}{_INVISIBLE}]++"),
        "This text has no-break or invisible spaces, as a web page gives them. LLVM reads only plain ones",
        "Replace them with plain spaces",
        lambda found: " " * len(re.sub(f"[{_INVISIBLE}]", "", found)),
    ),
    _Cause(
        _outside(f"{_STRING}|{COMMENT}", r"&(?:quot|lt|gt|nbsp|#34|#160);"),
        "This text has HTML's escapes, as the source of a web page gives them",
        "Replace them with their characters",
        lambda found: html.unescape(found).replace("\xa0", " "),
    ),
    _Cause(
        _outside(f"{_STRING}|{COMMENT}", "[\u2013\u2212](?=[0-9])"),
        "This text has dashes for minus signs, as a typeset page gives them. LLVM reads only `-`",
        "Replace them with `-`",
        lambda _: "-",
    ),
    _Cause(
        _outside(f"{_STRING}|{COMMENT}", "[\u201c\u201d]"),
        'This text has curly quotes, as a word processor gives them. LLVM reads only `"`',
        "Replace them with straight quotes",
        lambda _: '"',
    ),
    _Cause(
        _outside(
            COMMENT,
            rf'{_LINE_START}(?:(?:[^\s;"]+: )?(?:warning|remark|note|error): |\d++ warnings? generated|julia> '
            rf"|BISECT: |\$(?: |(?![^\r\n]))|(?:PS )?[A-Z]:\\[^>\r\n]*+>){_REST}"
            rf"(?: ++(?:\d++ )?\|{_REST})*+",
        ),
        "This is a tool's message or prompt, which is no part of the IR",
        "Remove the lines of tools",
        lambda _: "",
    ),
    _Cause(
        _outside(
            f"{_STRING}|{COMMENT}", r"@[A-Za-z_][\w ]*+(?:::|<|\((?:[^()\r\n]|\([^()\r\n]*+\))*+\)(?: const)?(?=\())"
        ),
        "This name is demangled, which LLVM cannot read. In Compiler Explorer, turn off `Demangle identifiers`",
    ),
)


def in_utf16(document: Document) -> list[Problem]:
    """Text that was read as UTF-8 has a NUL beside each character. Only ASCII can be had back from that."""
    if not is_utf16(document.slice(0, min(document.size, 64))):
        return []
    text = _BYTE_ORDER_MARK.sub("", document.text)
    narrow = text.replace("\0", "")
    is_ascii = narrow.isascii() and abs(len(text) - 2 * len(narrow)) < 2
    fixes = (Fix("Convert to UTF-8", (Edit(0, document.size, narrow),)),) if is_ascii else ()
    message = "This text is UTF-16, as PowerShell's `>` writes it. LLVM reads only UTF-8: write the file with `-o`"
    return [Problem(0, 1, "pasted-text", message, fixes=fixes)]


def _checked_texts(document: Document) -> Iterator[tuple[int, str]]:
    for module in document.modules:
        for entity in module.entities if module.checked else ():
            yield document.start_of(entity), entity.text


def _occurrences(cause: _Cause, texts: Texts) -> Iterator[Edit]:
    """Each with the text that was found."""
    for start, text in texts:
        yield from (Edit(*m.span(), m[0]).shifted(start) for m in cause.pattern.finditer(text) if m["found"])


def _margins(document: Document) -> list[Problem]:
    """An entity starts at its first word, so a margin is sought in the whole text. A dump may hold diffs of its own."""
    if len(document.modules) > 1 or document.modules[0].section.is_dump:
        return []
    text = document.text
    return [_problem(cause, [(0, text)]) for cause in _MARGINS if cause.sign and cause.sign.search(text)][:1]


def _bare_instructions(document: Document, suspects: Texts) -> list[Problem]:
    """Lines from the middle of a function, in a text that has no function."""
    if not any(module.functions for module in document.modules):
        for start, text in suspects:
            if found := _INSTRUCTION.search(text):
                message = "These instructions are outside a function. Put them in one, as in `define void @f() { ... }`"
                return [Problem(start + found.start(1), start + found.end(1), "pasted-text", message)]
    return []


def _second_module(document: Document, problems: list[Problem]) -> list[Problem]:
    """A target or a file name that comes too late, and is not the first of its kind."""
    late = (each for each in problems if each.code == "order") if len(document.modules) == 1 else ()
    for problem in late:
        entity, _ = document.entity_at(problem.start) or (None, 0)
        if entity and entity.kind == "directive":
            first = next(each for each in document.modules[0].entities if each.name == entity.name)
            if first is not entity:
                message = "A second module starts here. LLVM reads one to a file: keep them apart, or use `llvm-link`"
                return [Problem(problem.start, problem.end, "pasted-text", message)]
    return []


def _problem(cause: _Cause, texts: Texts) -> Problem:
    found = list(_occurrences(cause, texts))
    fixes = []
    if cause.repair:
        fixes.append(Fix(cause.title, tuple(edit._replace(text=cause.repair(edit.text)) for edit in found)))
    start, _, text = found[0]
    return Problem(start, start + end_of_line(text, 0), "pasted-text", cause.message, fixes=tuple(fixes))


def explained(document: Document, problems: list[Problem]) -> list[Problem]:
    """`problems`, or in their place one for each thing that happened to the text."""
    if not any(problem.code == "syntax" for problem in problems):
        return _second_module(document, problems) or problems
    texts = list(_checked_texts(document))
    broken = {found[1] for p in problems if p.code == "syntax" and (found := document.entity_at(p.start))}
    suspects = [(start, text) for start, text in texts if start in broken]
    if margins := _margins(document):
        return margins
    causes = [_problem(cause, texts) for cause in _CAUSES if any(_occurrences(cause, suspects))]
    return causes or _bare_instructions(document, suspects) or old_syntax(texts, suspects, problems)
