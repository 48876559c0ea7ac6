"""From what the user typed, a name or a line, to what it stands for in the document."""

from __future__ import annotations

from difflib import get_close_matches
from typing import TYPE_CHECKING

import click

from irls.cli.reporters import counted, printable

if TYPE_CHECKING:
    from collections.abc import Collection

    from irls.document import Document
    from irls.grammar.entity import Entity


def known_name(sigil: str, typed: str, names: Collection[str], missing: str) -> str:
    """The one of `names` that was meant. The sigil and the quotes, which a shell would eat, may be left out."""
    from irls.ir.values import canonical, spell_name

    word = typed.removeprefix(sigil)
    for name in (canonical(sigil + word), spell_name(sigil, word)):
        if name in names:
            return name
    hint = "".join(f" Did you mean {name}?" for name in get_close_matches(sigil + word, names, 1))
    raise click.UsageError(printable(f"{missing} {sigil}{word}.{hint}"))


def find_function(document: Document, typed: str, section: int | None) -> Entity:
    functions = [entity for module in document.modules for entity in module.functions]
    name = known_name("@", typed, {entity.name for entity in functions}, "The file defines no function")
    found = [entity for entity in functions if entity.name == name]
    if section and section > len(found):
        raise click.UsageError(f"The file has only {counted(len(found), 'definition')} of {printable(name)}.")
    return found[section - 1 if section else -1]


def find_instruction(document: Document, line: int) -> tuple[Entity, int]:
    from irls.refactor.move import instruction_at

    if found := instruction_at(document, line - 1):
        return found
    raise click.UsageError(f"Line {line} holds no instruction.")
