"""Tells a fragment, such as Julia's `@code_llvm` or Compiler Explorer's filtered view, from a module with a mistake.

A slip loses one definition, where a fragment lacks all of a kind, and shows signs of having been printed by a tool.
Comments and strings are no signs.
"""

import re
from collections.abc import Sequence

from irls.grammar.entity import Entity

_KINDS = {"@": "declarations", "%": "types", "#": "attribute groups", "!": "metadata", "$": "comdats"}
_ENTITY_KINDS = {"@": "declaration", "%": "type", "#": "group", "!": "metadata"}
_PRINTED = re.compile(r'dso_local|local_unnamed_addr|noundef|!dbg|@(?:_[ZR]|\.str|"\?).*|%.*')


def lacking(entities: Sequence[Entity]) -> tuple[str, ...]:
    """The kinds of definition that a fragment uses and has none of. Empty for a whole module."""
    kinds = {entity.kind for entity in entities} - {"text"}
    has_head = any(entity.name == "source_filename" for entity in entities)
    if has_head and "metadata" in kinds:
        return ()
    absent = [sigil for sigil, kind in _ENTITY_KINDS.items() if kind not in kinds]
    if "function" not in kinds or absent in ([], ["%"]):
        return ()
    marks = frozenset[str]().union(*[entity.marks for entity in entities if entity.kind != "metadata"])
    undefined = marks - {entity.name for entity in entities}
    missing = {sigil: [name for name in undefined if name[0] == sigil and name != "!dbg"] for sigil in absent}
    missing["@"] = [name for name in missing.get("@", ()) if not name.startswith("@llvm.")]
    lacks = {sigil for sigil, names in missing.items() if names}
    lacks |= {"$"} if "comdat" in marks and "comdat" not in kinds else set()
    if lacks == {"#"} and "directive" in kinds:
        # LLVM accepts this, and many of its tests are written so.
        return ()
    is_printed = any(map(_PRINTED.fullmatch, undefined))
    is_bare = kinds == {"function"} and ("#" in lacks or len(lacks) > 1)
    # What a compiler prints last is left out of a paste that starts at the top.
    is_cut = lacks >= {"#", "!"}
    if (is_cut if has_head else is_printed or is_bare) or len(missing.get("!", ())) > 2:
        return tuple(words for sigil, words in _KINDS.items() if sigil in lacks)
    return ()
