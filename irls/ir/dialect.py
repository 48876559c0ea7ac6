"""Which spellings the LLVM that a file is meant for accepts, as far as its text shows.

Every LLVM reads the spellings of those before it, so a doubt goes to the older one. The exception is a file with opaque
pointers and no sign of age at all, which is taken to be current. Comments and strings are no signs.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

OLDEST, NEWEST = 13, 23
EVERY_RELEASE = range(OLDEST, NEWEST + 1)


def since(first: int) -> range:
    return range(first, NEWEST + 1)


def until(last: int) -> range:
    return range(OLDEST, last + 1)


class Dialect(NamedTuple):
    typed_pointers: bool = False
    """`i8*`, the default until LLVM 14."""
    captures: bool = True
    """`captures(...)`, since LLVM 21. Before it there is only `nocapture`."""
    memory: bool = True
    """`memory(...)`, since LLVM 16. Before it there are `readonly`, `argmemonly` and their kin."""


_FIRST_WITH_MEMORY, _FIRST_WITH_CAPTURES = 16, 21
_NOT_CODE = re.compile(r'"[^"]*+"|;[^\n\r]*+|/\*.*?\*/|[%@$][-\w$.]++', re.DOTALL)
_METADATA = re.compile(r"\s*!")
_CLANG = re.compile(r"clang version (\d{1,3})\.")
_ACCESS = r"\b(?:readnone|readonly|writeonly)\b"
_FUNCTION_ACCESS = re.compile(rf"\Aattributes.*{_ACCESS}|\)[\w \t#]*{_ACCESS}(?![\w \t]*[%,()])", re.DOTALL)
"""One of these in a group, or after a parameter list. Before a name, a comma or a parenthesis it is a parameter's."""


def _keywords(text: str) -> str:
    """`text` with a blank for each comment, and a bare `%` for each name and string."""
    return _NOT_CODE.sub(lambda match: " " if match[0][0] in ";/" else "%", text).lstrip("\ufeff \t\r\n")


def dialect_of(texts: Iterable[str]) -> Dialect:
    """From the texts of a module's entities."""
    texts = list(texts)
    code = [text for text in texts if not _METADATA.match(text)]

    def uses(literal: str, pattern: str | re.Pattern[str]) -> bool:
        # The substring test spares nearly all the text from the regular expressions.
        return any(re.search(pattern, _keywords(text)) for text in code if literal in text)

    if uses("captures", r"\bcaptures\s*\("):
        return Dialect()
    has_memory = uses("memory", r"\bmemory\s*\(")
    if uses("*", r"\*"):
        return Dialect(typed_pointers=True, captures=False, memory=has_memory)
    clang = next((int(found[1]) for text in texts if (found := _CLANG.search(text))), None)
    old_memory = uses("memonly", r"memonly\b(?!:)") or any(
        uses(word, _FUNCTION_ACCESS) for word in ("readnone", "readonly", "writeonly")
    )
    current = clang >= _FIRST_WITH_CAPTURES if clang else has_memory or uses("ptr", r"\bptr\b")
    if current and not old_memory and not uses("nocapture", r"\bnocapture\b(?!:)"):
        return Dialect()
    return Dialect(captures=False, memory=has_memory or (not old_memory and (clang or 0) >= _FIRST_WITH_MEMORY))
