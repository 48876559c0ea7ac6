"""What each word of LLVM IR means to the facts, to a move and to heap-to-stack, from `meanings.toml`.

No analysis says yes on the strength of a word that it does not know: a word without a row is refused by all three.

| Refused by | On the function | On an instruction |
|---|---|---|
| facts | Its body proves nothing | A call may do anything, and return twice. Else as on the function |
| move | Nothing in it moves | It stays, with its neighbours, and nothing passes it |
| heap | Nothing in it goes to the stack | No object that it makes, uses or frees goes to the stack |
"""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

from irls.ir import intrinsics
from irls.ir.definitions import Header
from irls.ir.instructions import Attributes, Form

REFUSE = "refuse"
Column = Literal["facts", "move", "heap"]
Word = tuple[str, str]
"""A kind, which is a section of the table, and a spelling."""


class Row(NamedTuple):
    """The rules of each column. There are none where the word is harmless."""

    facts: tuple[str, ...]
    move: tuple[str, ...]
    heap: tuple[str, ...]


class Meaning(NamedTuple):
    """For some words together, each rule that applies, with the first word that asks for it."""

    facts: Mapping[str, str]
    move: Mapping[str, str]
    heap: Mapping[str, str]


_TABLE = tomllib.loads(files("irls.analysis").joinpath("meanings.toml").read_text("utf-8"))
RULES: Mapping[Column, Mapping[str, str]] = _TABLE["rules"]
ROWS = {
    (kind, word): Row(*(tuple(cell.split()) if cell != "harmless" else () for cell in cells))
    for section, rows in _TABLE["words"].items()
    for *cells, listing in rows
    for kind in section.split()
    for word in listing.split()
}
_OPEN_ENDED = sorted(((kind, word[:-1]) for kind, word in ROWS if word[-1] == "*"), key=lambda each: -len(each[1]))
_REFUSED = Row((REFUSE,), (REFUSE,), (REFUSE,))


@lru_cache(maxsize=4096)
def row(kind: str, word: str) -> Row | None:
    if kind == "intrinsic" and not intrinsics.intrinsic(word):
        return None
    matches = (ROWS[kind, f"{start}*"] for of, start in _OPEN_ENDED if of == kind and word.startswith(start))
    return ROWS.get((kind, word)) or next(matches, None)


def words(column: Column, rule: str, kind: str | None = None) -> frozenset[str]:
    """The words that a rule handles."""
    assert rule in RULES[column], rule
    return frozenset(word for (of, word), own in ROWS.items() if rule in getattr(own, column) and kind in (None, of))


def read(found: Iterable[Word]) -> Meaning:
    return _read(tuple(found))


@lru_cache(maxsize=1 << 14)
def _read(found: tuple[Word, ...]) -> Meaning:
    columns: tuple[dict[str, str], ...] = ({}, {}, {})
    for kind, word in found:
        for column, rules in zip(columns, row(kind, word) or _REFUSED, strict=True):
            for rule in rules:
                column.setdefault(rule, f"llvm.{word}" if kind == "intrinsic" else word)
    return Meaning(*columns)


def attribute_words(kind: str, *positions: Attributes) -> Iterator[Word]:
    for attributes in positions:
        for name, argument in attributes.items():
            if name == "?":
                yield from (("unknown", word) for word in argument)
            else:
                yield kind, name


def form_words(form: Form) -> Iterator[Word]:
    """All but what a call has besides, which `sites` adds."""
    yield "opcode", form.op
    # The mark `?` of an unknown flag sorts after the flag itself.
    yield from (("flag", word) for word in (*sorted(form.flags, reverse=True), *form.orderings))
    if form.predicate:
        yield "predicate", form.predicate
    yield from (("metadata", kind) for kind in form.attachments)


@lru_cache(maxsize=1 << 14)
def of_form(form: Form) -> Meaning:
    """For a call, `Site.meaning` has this and the rest."""
    return read(form_words(form))


def of_function(header: Header, attributes: Attributes) -> Meaning:
    """`attributes` are the header's, with its groups merged in. What a parameter asks of a call is left out."""
    positions = header.result, *(parameter.attributes for parameter in header.parameters)
    return read(
        [
            *attribute_words("function", attributes),
            *(word for word in attribute_words("parameter", *positions) if row(*word) is None),
            *attribute_words("global", header.words, header.data),
            ("global", header.linkage),
            ("convention", header.convention),
        ]
    )
