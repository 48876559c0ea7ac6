"""The program as one section of a pass dump knows it.

A section mostly holds one function. Every other name stands for its latest version before the section, or, where none
has been printed yet, for its first after it.
"""

from collections.abc import Iterator

from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.ir.values import is_numbered


def is_lasting(name: str) -> bool:
    """Whether it means the same in each section. Numbers are given out anew."""
    return name[0] in "@%$" and not is_numbered(name)


def _nearest_first(document: Document, section: Module) -> Iterator[Module]:
    """A whole module ends the search: what it lacks has been deleted, or is not made yet."""
    at = document.modules.index(section)
    for direction in (document.modules[at::-1], document.modules[at + 1 :]):
        for module in direction:
            if module.checked or module is section:
                yield module
                if not module.partial:
                    return


def version(document: Document, section: Module, name: str) -> Entity | None:
    """A body counts before a declaration."""
    if not is_lasting(name):
        return section.find(name)
    declared = None
    for module in _nearest_first(document, section):
        if (entity := module.symbols.get(name)) and entity.kind != "declaration":
            return entity
        declared = declared or entity
    return declared


def versions(document: Document, section: Module) -> list[Entity]:
    """The section's entities, then the `version` of each name that it does not define."""
    found: dict[str, Entity] = {}
    for module in _nearest_first(document, section):
        for name, entity in module.symbols.items():
            if name not in found or found[name].kind == "declaration" != entity.kind:
                found[name] = entity
    own = set(section.entities)
    return [*section.entities, *sorted(set(found.values()) - own, key=document.start_of)]
