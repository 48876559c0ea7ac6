"""Operands.

A simple operand is its canonical spelling: `%x`, `@g`, `!7`, `42`, `1.5`, `null`, `true`, `!"text"`. So a name
indexes a table directly, and every spelling of one name (`%"x"`, `%"\\78"`) is one string.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from irls.ir.types import Type


class Typed(NamedTuple):
    type: Type
    value: "Value"


@dataclass(frozen=True, slots=True)
class Const:
    """A constant with parts.

    `op` is an opcode, `array`, `vector`, `struct`, `packed`, `splat`, `cstring`, `asm`, `blockaddress`,
    `dso_local_equivalent`, `no_cfi` or `ptrauth`. `type` is a cast's destination or a GEP's source element type.
    `words` holds flags and predicates; for `cstring` the quoted text; for `asm` flags, then the quoted code and
    constraints; for `blockaddress` the label. `omitted` counts the leading integers of a long array that are not kept.
    """

    op: str
    operands: tuple[Typed, ...] = ()
    type: Type | None = None
    words: tuple[str, ...] = ()
    omitted: int = 0


@dataclass(frozen=True, slots=True)
class Node:
    """A metadata node. `kind` is "" for a tuple, or such as `DILocation`. `fields` has "" for an unnamed value.

    A field's number, word, quoted string or `A | B` is kept as its text.
    """

    kind: str
    values: tuple["Value", ...]
    fields: tuple[str, ...] = ()
    distinct: bool = False

    def get(self, field: str) -> "Value | None":
        return self.values[self.fields.index(field)] if field in self.fields else None


Value = str | Const | Node | Typed
"""`Typed` is a value wrapped as metadata: the `i32 %x` of `metadata i32 %x`, or of `!{i32 1}`."""

FILE_MARK = "\0"
"""In a project, what follows this in a global's name tells it from others that are spelled the same."""

_PLAIN = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")
_SPACED_NODE = re.compile(r"!.*[\s\0\ufeff/]([0-9]++)", re.DOTALL)
_LONE_BACKSLASH = re.compile(rb"\\(?![0-9a-fA-F]{2})")
_NEEDS_ESCAPE = re.compile(r'[\x00-\x1f"\\\x7f\udc80-\udcff]')
_INTEGER = re.compile(r"-?\d{1,4000}")


def string_bytes(quoted: str) -> bytes:
    """The bytes that `"..."` stands for."""
    raw = quoted[1:-1].encode("utf-8", "surrogateescape" if quoted.isascii() or _fits(quoted) else "surrogatepass")
    # Python's own codec makes no object for each escape, and a string may hold millions.
    escaped = _LONE_BACKSLASH.sub(rb"\\5c", raw.replace(b"\\\\", b"\\5c")).replace(b"\\", b"\\x")
    return escaped.decode("unicode_escape").encode("latin-1")


def _fits(text: str) -> bool:
    """An editor can send half of a surrogate pair, which stands for no byte."""
    return not re.search(r"[\ud800-\udc7f\udd00-\udfff]", text)


def unquote(quoted: str) -> str:
    return string_bytes(quoted).decode("utf-8", "surrogateescape") if "\\" in quoted else quoted[1:-1]


def spell_name(sigil: str, name: str) -> str:
    """The canonical spelling of a name that is not a number."""
    return sigil + (name if _PLAIN.fullmatch(name) else _quoted(name))


def _quoted(text: str) -> str:
    return f'"{_NEEDS_ESCAPE.sub(lambda bad: f"{chr(92)}{ord(bad[0]) & 0xFF:02X}", text)}"'


def canonical_string(spelling: str) -> str:
    """One spelling for each metadata string: `!"\\61"` is `!"a"`."""
    return "!" + _quoted(unquote(spelling[1:])) if "\\" in spelling and spelling[:2] == '!"' else spelling


EMPTY_LOCAL = '%""'
"""No name at all: LLVM gives a parameter, block or result that is written so the next number."""


@lru_cache(maxsize=1 << 14)
def canonical(spelling: str) -> str:
    """One spelling for each name: `%"a"` is `%a` and `%01` is `%1` and `! 1` is `!1`, while `%"1"` is not a number."""
    if spelling[1:2] == '"':
        return spell_name(spelling[0], unquote(spelling[1:]))
    if spelling[:1] == "!" and (spaced := _SPACED_NODE.fullmatch(spelling)):
        spelling = "!" + spaced[1]
    if spelling[:1] == "!" and "\\" in spelling and _PLAIN.fullmatch(name := unquote(f'"{spelling[1:]}"')):
        return "!" + name
    if spelling[1:2] == "0" and spelling[1:].isdigit():
        return spelling[0] + (spelling[1:].lstrip("0") or "0")
    return spelling


def label_name(label: str) -> str:
    """The name that `loop:` defines: `%loop`."""
    word = label[:-1]
    return canonical("%" + word) if word.isdigit() or word[0] == '"' else spell_name("%", word)


def bare(name: str) -> str:
    """A name without sigil, quotes or escapes."""
    return unquote(name[1:]) if name[1:2] == '"' else name[1:]


def written_name(name: str) -> str:
    """Without the mark that a project may have added."""
    return name.partition(FILE_MARK)[0]


def is_numbered(name: str) -> bool:
    return name[1:2].isdigit()


def is_local(value: Value) -> bool:
    return type(value) is str and value[0] == "%"


def is_global(value: Value) -> bool:
    return type(value) is str and value[0] == "@"


def integer_value(value: Value | None, bits: int | None = None) -> int | None:
    """A literal's value as written, or with `bits` as the signed number that so many bits hold."""
    return _integer_value(value, bits) if type(value) is str and value[:1] != "%" else None


@lru_cache(maxsize=1 << 12)
def _integer_value(value: str, bits: int | None) -> int | None:
    if _INTEGER.fullmatch(value):
        number = int(value)
    elif value.startswith("u0x"):
        number = int(value[3:], 16)
    elif value in ("true", "false", "zeroinitializer"):
        number = int(value == "true")
    else:
        return None
    if bits is None or (bits > 64 and abs(number) < 1 << 63):
        return number
    half = 1 << (bits - 1)
    return (number + half) % (2 * half) - half


def leaves(value: Value) -> Iterator[str]:
    """The simple operands inside `value`, itself included."""
    stack = [value]
    while stack:
        top = stack.pop()
        if isinstance(top, str):
            yield top
        elif isinstance(top, Typed):
            stack.append(top.value)
        else:
            stack.extend(reversed(top.operands if isinstance(top, Const) else top.values))
