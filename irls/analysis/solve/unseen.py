"""The local functions that may have a caller which no instruction shows: assembly, the code generator, or a call of
another name for the same symbol. Each answer is a "may", which only keeps facts from flowing in from known callers.
"""

import re

from irls.analysis.solve.runtime import may_be_called
from irls.assembly import Assembly
from irls.document import Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import COMMENT
from irls.ir.scope import Lookup
from irls.ir.symbols import stems
from irls.ir.values import bare, spell_name, unquote

_STRINGS = re.compile(rf'(?P<key>"[^"]*+"\s*+=\s*+)?(?P<text>"[^"]*+")|{COMMENT}')
_PAIR = re.compile(r'"\s*+=\s*+"')


def _spelled(_: Lookup, entity: Entity) -> frozenset[str]:
    """The globals that its own name may be the symbol of, or that an attribute names."""
    text, own = entity.text, bare(entity.name) if entity.name[:1] == "@" else ""
    found = spellings if len(spellings := stems(own) | {own}) > 1 else set()
    if '"' in text and _PAIR.search(text):
        found.update(unquote(match["text"]) for match in _STRINGS.finditer(text) if match["key"])
    return frozenset(spell_name("@", name) for name in found)


def called_unseen(module: Module, local: list[str]) -> set[str]:
    """Those of the names in `local`."""
    if not local:
        return set()
    entities, assembly = (each for each in module.entities if each.name[:1] != "!"), Assembly(module)
    named = set[str]().union(*(entity.cached(module.scope, _spelled) for entity in entities))
    return {name for name in local if name in named or may_be_called(bare(name)) or assembly.naming(name)}
