"""Wording in which code is known by type, never by looking for backticks: a name can hold any number of them.

Only irls's own templates are read for marks. Whatever fills them stays as it is, and `features/markup.py` escapes it.
"""

from collections.abc import Iterable
from functools import lru_cache
from string import Formatter
from typing import LiteralString, NamedTuple, SupportsIndex


class Part(NamedTuple):
    text: str
    code: bool = False
    uri: str = ""
    """Where the part links to."""


class Prose(str):
    """As a string it has its code between backticks, which is how a diagnostic and the command line show it.

    `+`, `*` and the functions here keep the parts. Any other string operation gives a plain string, which is still
    safe to show: it is all text, backticks included.
    """

    parts: tuple[Part, ...]

    def __add__(self, other: str) -> "Prose":
        return of([*self.parts, *parts_of(other)])

    def __radd__(self, other: str) -> "Prose":
        return of([*parts_of(other), *self.parts])

    def __mul__(self, times: SupportsIndex) -> "Prose":
        return of(self.parts * times)


def of(parts: Iterable[Part]) -> Prose:
    kept = tuple([part for part in parts if part.text])
    prose = Prose("".join([f"`{text}`" if code else text for text, code, _ in kept]))
    prose.parts = kept
    return prose


def parts_of(text: str) -> tuple[Part, ...]:
    return text.parts if isinstance(text, Prose) else (Part(text),)


def code(text: object) -> Prose:
    return of([Part(str(text), code=True)])


def link(label: str, uri: str) -> Prose:
    return of([part._replace(uri=uri) for part in parts_of(label)])


def join(separator: str, items: Iterable[str]) -> Prose:
    between = parts_of(separator)
    return of([part for item in items for part in (*between, *parts_of(item))][len(between) :])


def marked(text: str) -> Prose:
    """From text that irls wrote whole, with code between backticks."""
    return of([Part(piece, code=index % 2 == 1) for index, piece in enumerate(text.split("`"))])


@lru_cache(maxsize=1 << 10)
def _pieces(template: str) -> list[list[tuple[str, str | None]]]:
    """Text and code in turn, each as literals and the field that follows each."""
    return [[(literal, field) for literal, field, _, _ in Formatter().parse(piece)] for piece in template.split("`")]


def say(template: LiteralString, /, *values: object, **named: object) -> Prose:
    """Fills `{}` and `{name}`. Backticks in the template mark code; those in a value are only characters."""
    parts, following = list[Part](), iter(values)
    for index, piece in enumerate(_pieces(template)):
        filled: list[str] = []
        for literal, field in piece:
            if literal:
                filled.append(literal)
            if field is not None:
                value = named[field] if field else next(following)
                filled.append(value if isinstance(value, str) else str(value))
        parts += [Part("".join(filled), code=True)] if index % 2 else [p for each in filled for p in parts_of(each)]
    return of(parts)


def sentence(clause: str) -> Prose:
    """With a full stop, and a capital unless it opens with code or with the name of irls."""
    parts = [*parts_of(clause), Part(".")]
    if not parts[0].code and not parts[0].text.startswith("irls "):
        parts[0] = parts[0]._replace(text=parts[0].text[:1].upper() + parts[0].text[1:])
    return of(parts)


def without_stop(text: str) -> Prose:
    *parts, last = parts_of(text)
    return of([*parts, last if last.code else last._replace(text=last.text.removesuffix("."))])
