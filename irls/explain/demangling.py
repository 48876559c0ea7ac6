"""The source-language names behind mangled ones."""

import re
from functools import lru_cache

from irls.explain.sketches import sketch
from irls.ir.values import bare, written_name

# The library also knows schemes with no prefix, which would misread plain C names such as `open__file`.
_MANGLED = re.compile(r"_{1,4}Z|_R|\?|_?\$[sS]|_D\d")
_INNERMOST_ARGUMENTS = re.compile(r"<(?<=\w<)(?<!operator<)[^<>]*+>")
_ELIDED = "\0"
_LONGEST, _LONGEST_IN_A_SENTENCE = 120, 40
_NOISE = re.compile(
    r"\(anonymous namespace\)::|(?<=std::)__(cxx11|1|ndk1)::|\[abi:\w+\]|::h[0-9a-f]{16}\b| \(?\[?\.\w.*"
    r"|(?<=\))( const| volatile| &&?)+|(?<=\w)\[[0-9a-f]+\]|(?<= )-> "
)
_WORD = re.compile(r"(?:`[^`']*+'|(?<![^ :])operator [^:].*|\S)++")
_BLANKET = re.compile(r"^<[A-Z] as ([\w:]+)(<[^<>]*>)?>")
"""Rust's `<T as ToString>::to_string` is known by its trait."""
_OPERATOR = re.compile(r"\(\)|\[\]| (new|delete)(\[\])?|<=>|<<=?(?!\w)|->\*?|([-+&|>])\3=?|[-+*/%^&|~!=<>,]=?")
_BRACKETS = re.compile(
    r"(?<=[\w>])(::)?<(?!impl )[^<>()]*+>|\([^<>()]*+\)"
    r"|<(impl [^<>()]*?\b(for )?)??(?P<type>[^<>() ]*)( as [^<>()]*+)?>"
)
"""An innermost pair. Rust's `<Vec as Clone>::clone` and `<impl str>::repeat` leave their type."""


@lru_cache(maxsize=1 << 15)
def demangled(name: str) -> str | None:
    """For a name with its sigil. None where it is not mangled."""
    mangled = bare(written_name(name)).removeprefix("\x01")
    if name[0] not in "@$" or not _MANGLED.match(mangled):
        return None
    import demangle

    plain: str = demangle.demangle(mangled)
    return plain if plain != mangled else None


@lru_cache(maxsize=1 << 15)
def short_name(name: str) -> str:
    """For a list: demangled, and with the innermost template arguments left out for as long as it is too long."""
    if not name or (plain := demangled(name)) is None:
        return written_name(name)
    found = 1
    while found and len(plain) > _LONGEST:
        plain, found = _INNERMOST_ARGUMENTS.subn(_ELIDED, plain)
    return plain.replace(_ELIDED, "<…>")


@lru_cache(maxsize=1 << 16)
def quick_name(name: str) -> str:
    """For a list of thousands, which would take seconds to demangle: a C++ name leaves out all its arguments."""
    return (name[0] == "@" and sketch(bare(name))) or short_name(name)


def listed_name(name: str) -> str:
    """For the head of a message, which a name with all its parameters would push out of sight."""
    return quick_name(name) if len(name) > _LONGEST else short_name(name)


@lru_cache(maxsize=1 << 15)
def plain_name(name: str) -> str:
    """As a programmer would say it: demangled, without result, template arguments, parameters or ABI namespaces."""
    if not name or (plain := demangled(name)) is None:
        return name and bare(written_name(name))
    plain = _BLANKET.sub(r"<\1>", _NOISE.sub("", plain))
    head, marker, operator = plain.rpartition("operator")
    sign = _OPERATOR.match(operator) if marker and head[-1:] in ("", ":", " ") else None
    if sign and not set(scope := _without_brackets(head)) & set("(<"):
        return _last_word(scope) + marker + sign[0]
    return _last_word(_without_brackets(plain).strip()) or bare(written_name(name))


def brief_name(name: str) -> str:
    """For a sentence, whose link tells overloads apart: the plain name, where the whole one is long."""
    whole = short_name(name)
    return whole if whole == written_name(name) or len(whole) <= _LONGEST_IN_A_SENTENCE else plain_name(name)


def _last_word(text: str) -> str:
    """MSVC quotes a phrase as one word, as in `scalar deleting dtor'."""
    return _WORD.findall(text)[-1] if text[-1:].strip() else ""


def _without_brackets(plain: str) -> str:
    found = 1
    while found:
        plain, found = _BRACKETS.subn(lambda match: match["type"] or "", plain)
    return plain
