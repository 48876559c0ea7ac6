"""What happened to a text on its way into the file, said once in place of the errors that it causes.

Only a text with syntax errors is searched, and only outside its strings and comments, where anything may stand.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from irls.document import Document
from irls.grammar.lexer import COMMENT
from irls.text import Edit, Fix, Problem, end_of_line, is_utf16
from irls.verify.old_syntax import Texts, old_syntax

_STRING = r'"[^"\r\n]*+"'
_LINE_START = r"(?:(?<![^\r\n])|(?<=\A\ufeff))"
_REST = r"[^\r\n]*+(?:\r\n?|\n|\Z)"
_BYTE_ORDER_MARK = re.compile(r"\A[^\0-\x7f]{1,2}")
_WIDE_SPACES = "\xa0\u2000-\u200a\u202f\u205f\u3000"
_INVISIBLE = "\u200b\u200c\u200d\u2060\xad"


class _Cause(NamedTuple):
    """`pattern` has the group `found`; its other matches are passed over. Without `repair` there is no quick fix."""

    pattern: re.Pattern[str]
    message: str
    title: str = ""
    repair: Callable[[str], str] | None = None


def _outside(skipped: str, found: str) -> re.Pattern[str]:
    return re.compile(f"(?P<found>{found})|{skipped}")


_CAUSES = (
    _Cause(
        # A comment's colour ends inside the comment.
        _outside(_STRING, r"(?:\x1b|\u241b|\^\[)\[[\d;]*+[mK]"),
        "This text has a terminal's colour codes in it",
        "Remove the colour codes",
        lambda _: "",
    ),
    _Cause(
        _outside(COMMENT, rf"{_LINE_START}[ \t]*+(?:```|~~~){_REST}"),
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
        _outside(f"{_STRING}|{COMMENT}", "[\u201c\u201d]"),
        'This text has curly quotes, as a word processor gives them. LLVM reads only `"`',
        "Replace them with straight quotes",
        lambda _: '"',
    ),
    _Cause(
        _outside(
            COMMENT,
            rf'{_LINE_START}(?:(?:[^\s;"]+: )?(?:warning|remark|note|error): |\d++ warnings? generated|julia> ){_REST}'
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
        return problems
    texts = list(_checked_texts(document))
    broken = {found[1] for p in problems if p.code == "syntax" and (found := document.entity_at(p.start))}
    suspects = [(start, text) for start, text in texts if start in broken]
    causes = [_problem(cause, texts) for cause in _CAUSES if any(_occurrences(cause, suspects))]
    return causes or old_syntax(texts, suspects, problems)
