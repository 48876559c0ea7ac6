"""The source-language names behind mangled ones."""

import re
from functools import lru_cache

from irls.ir.values import bare

# The library also knows schemes with no prefix, which would misread plain C names such as `open__file`.
_MANGLED = re.compile(r"_{1,4}Z|_R|\?|_?\$[sS]|_D\d")
_INNERMOST_ARGUMENTS = re.compile(r"<(?<=\w<)(?<!operator<)[^<>]*+>")
_ELIDED = "\0"
_LONGEST = 120


@lru_cache(maxsize=1 << 15)
def demangled(name: str) -> str | None:
    """For a name with its sigil. None where it is not mangled."""
    mangled = bare(name).removeprefix("\x01")
    if name[0] not in "@$" or not _MANGLED.match(mangled):
        return None
    import demangle

    plain: str = demangle.demangle(mangled)
    return plain if plain != mangled else None


@lru_cache(maxsize=1 << 15)
def short_name(name: str) -> str:
    """For a list: demangled, and with the innermost template arguments left out for as long as it is too long."""
    if not name or (plain := demangled(name)) is None:
        return name
    found = 1
    while found and len(plain) > _LONGEST:
        plain, found = _INNERMOST_ARGUMENTS.subn(_ELIDED, plain)
    return plain.replace(_ELIDED, "<…>")
