"""From what the user typed, a name or a line, to what it stands for in the document."""

from __future__ import annotations

import re
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple

import click

from irls.cli.reporters import counted, printable

if TYPE_CHECKING:
    from collections.abc import Collection

    from irls.document import Document
    from irls.grammar.entity import Entity


class Lines(NamedTuple):
    typed: str
    first: int
    last: int


def read_lines(typed: str) -> Lines:
    match = re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", typed)
    if not match or not 0 < int(match[1]) <= int(match[2] or match[1]):
        raise ValueError(f"{typed!r} is neither a line, such as 12, nor a range, such as 12-14.")
    return Lines(typed, int(match[1]), int(match[2] or match[1]))


def known_name(sigil: str, typed: str, names: Collection[str], missing: str) -> str:
    """The one of `names` that was meant. The sigil and the quotes, which a shell would eat, may be left out."""
    from irls.ir.values import canonical, spell_name

    word = typed.removeprefix(sigil)
    for name in (canonical(sigil + word), spell_name(sigil, word)):
        if name in names:
            return name
    hint = "".join(f" Did you mean {name}?" for name in get_close_matches(sigil + word, names, 1))
    raise click.UsageError(printable(f"{missing} {sigil}{word}.{hint}"))


def find_function(document: Document, typed: str, section: int | None, *, declared: bool = False) -> Entity:
    kinds = ("function", "declaration") if declared else ("function",)
    functions = [entity for module in document.modules for entity in module.entities if entity.kind in kinds]
    name = known_name("@", typed, {entity.name for entity in functions}, "The file defines no function")
    found = [entity for entity in functions if entity.name == name]
    if section and section > len(found):
        raise click.UsageError(f"The file has only {counted(len(found), 'definition')} of {printable(name)}.")
    return found[section - 1 if section else -1]


def find_function_before(document: Document, typed: str, line: int) -> Entity:
    """Its last definition in a section above that of the line."""
    name, offset = find_function(document, typed, None).name, document.offset(line - 1)
    for module in reversed(document.modules):
        found = module.find(name)
        if found and found.kind == "function":
            last = module.entities[-1]
            if document.start_of(last) + len(last.text.rstrip()) <= offset:
                return found
    raise click.UsageError(f"No section above line {line} defines {printable(name)}.")


def find_instruction(document: Document, line: int) -> tuple[Entity, int]:
    from irls.refactor.move import instruction_at

    if found := instruction_at(document, line - 1):
        return found
    raise click.UsageError(f"Line {line} holds no instruction.")


def line_of(document: Document, entity: Entity, index: int) -> int:
    return document.position(document.start_of(entity) + entity.body.starts[index])[0] + 1


def find_run(document: Document, lines: Lines) -> tuple[Entity, range]:
    """A line means its first instruction, and a range every instruction that starts in it."""
    entity, first = find_instruction(document, lines.first)
    owner, last = find_instruction(document, lines.last)
    if owner is not entity:
        raise click.UsageError(f"Lines {lines.first} and {lines.last} are in different functions.")
    count = len(entity.body.starts)
    while "-" in lines.typed and last + 1 < count and line_of(document, entity, last + 1) <= lines.last:
        last += 1
    return entity, range(first, last + 1)
