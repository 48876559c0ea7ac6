"""Which spellings the LLVM that a file is meant for accepts, as far as its text shows.

Every LLVM reads the spellings of those before it, so a doubt goes to the older one. The exception is a file with opaque
pointers and no sign of age at all, which is taken to be current. Comments and strings are no signs.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Dialect(NamedTuple):
    typed_pointers: bool = False
    """`i8*`, the default until LLVM 14."""
    captures: bool = True
    """`captures(...)`, since LLVM 21. Before it there is only `nocapture`."""
    memory: bool = True
    """`memory(...)`, since LLVM 16. Before it there are `readonly`, `argmemonly` and their kin."""


_FIRST_WITH_PTR, _FIRST_WITH_MEMORY, _FIRST_WITH_CAPTURES = 15, 16, 21
_NOT_CODE = re.compile(r'"[^"]*+"|;[^\n\r]*+|/\*.*?\*/|[%@$][-\w$.]++', re.DOTALL)
_METADATA = re.compile(r"\s*!")
_CLANG = re.compile(r"clang version (\d{1,3})\.")
_PRODUCER = re.compile(r"(?<!Apple )\b[cf]lang version (\d{1,3})\.")
_ACCESS = r"\b(?:readnone|readonly|writeonly)\b"
_FUNCTION_ACCESS = re.compile(rf"\Aattributes.*{_ACCESS}|\)[\w \t#]*{_ACCESS}(?![\w \t]*[%,()])", re.DOTALL)
"""One of these in a group, or after a parameter list. Before a name, a comma or a parenthesis it is a parameter's."""


def _keywords(text: str) -> str:
    """`text` with a blank for each comment, and a bare `%` for each name and string."""
    return _NOT_CODE.sub(lambda match: " " if match[0][0] in ";/" else "%", text).lstrip("\ufeff \t\r\n")


def _uses(texts: Sequence[str], literal: str, pattern: str | re.Pattern[str]) -> bool:
    # The substring test spares nearly all the text from the regular expressions.
    return any(re.search(pattern, _keywords(text)) for text in texts if literal in text and not _METADATA.match(text))


def _has_typed_pointers(texts: Sequence[str]) -> bool:
    return _uses(texts, "*", r"\*")


def _has_nocapture(texts: Sequence[str]) -> bool:
    return _uses(texts, "nocapture", r"\bnocapture\b(?!:)")


def _has_old_memory(texts: Sequence[str]) -> bool:
    return _uses(texts, "memonly", r"memonly\b(?!:)") or any(
        _uses(texts, word, _FUNCTION_ACCESS) for word in ("readnone", "readonly", "writeonly")
    )


def old_spelling(texts: Sequence[str]) -> str:
    """Names a spelling that today's LLVM reads but no longer prints, if a module's entities have one."""
    if _has_typed_pointers(texts):
        return "typed pointers"
    if _has_nocapture(texts):
        return "`nocapture`"
    return "function attributes that `memory(...)` has replaced" if _has_old_memory(texts) else ""


def producer_of(texts: Sequence[str]) -> int | None:
    """The release of the newest compiler that a module's metadata names. Apple numbers its compilers differently."""
    nodes = (text for text in texts if "lang version" in text and _METADATA.match(text))
    return max((int(found[1]) for text in nodes for found in _PRODUCER.finditer(text)), default=None)


def _shown(texts: Sequence[str], release: int | None) -> Dialect:
    if _uses(texts, "captures", r"\bcaptures\s*\("):
        return Dialect()
    has_memory = _uses(texts, "memory", r"\bmemory\s*\(")
    if _has_typed_pointers(texts):
        return Dialect(typed_pointers=True, captures=False, memory=has_memory)
    release = release or next((int(found[1]) for text in texts if (found := _CLANG.search(text))), None)
    old_memory = _has_old_memory(texts)
    current = release >= _FIRST_WITH_CAPTURES if release else has_memory or _uses(texts, "ptr", r"\bptr\b")
    if current and not old_memory and not _has_nocapture(texts):
        return Dialect()
    return Dialect(captures=False, memory=has_memory or (not old_memory and (release or 0) >= _FIRST_WITH_MEMORY))


def dialect_of(texts: Iterable[str], release: int | None = None) -> Dialect:
    """From the texts of a module's entities. Nothing is newer than `release`, where the user has set one."""
    shown = _shown(list(texts), release)
    if release is None:
        return shown
    return Dialect(
        shown.typed_pointers or release < _FIRST_WITH_PTR,
        shown.captures and release >= _FIRST_WITH_CAPTURES,
        shown.memory and release >= _FIRST_WITH_MEMORY,
    )
