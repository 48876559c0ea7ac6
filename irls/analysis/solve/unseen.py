"""The local functions that may have a caller which no instruction shows: assembly, the code generator, or a call of
another name for the same symbol. Each answer is a "may", which only keeps facts from flowing in from known callers.
"""

import re

from irls.analysis.solve import libcalls
from irls.document import Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import COMMENT
from irls.ir.scope import Lookup
from irls.ir.symbols import stems
from irls.ir.values import bare, spell_name, unquote

_STRINGS = re.compile(rf'(?P<code>\basm\b[\sa-z]*+)?(?P<key>"[^"]*+"\s*+=\s*+)?(?P<text>"[^"]*+")|{COMMENT}')
_PAIR = re.compile(r'"\s*+=\s*+"')
_SYMBOL = re.compile(r"[\w.$]+")
_RUNTIME = re.compile(
    r"__(?:[a-z]+(?:[qhsdtxb][ifc]){1,2}\d?|(?:aeabi|atomic|sync|emutls|tls|stack_chk|cyg_profile)_\w+)|_Unwind_\w+"
    r"|(?:sincos|exp10|fma|l?l?rint|l?lround|nearbyint|roundeven)[fl]?"
)
"""What a code generator calls of its own accord, besides the library functions that irls knows."""


def _spelled(_: Lookup, entity: Entity) -> frozenset[str]:
    """The globals that its own name may be the symbol of, that its assembly names, or that an attribute does."""
    text, own = entity.text, bare(entity.name) if entity.name[:1] == "@" else ""
    found = spellings if len(spellings := stems(own) | {own}) > 1 else set()
    for match in _STRINGS.finditer(text) if '"' in text and ("asm" in text or _PAIR.search(text)) else ():
        if match["code"] or (match["text"] and entity.name == "asm"):
            found.update(stem for word in _SYMBOL.findall(unquote(match["text"])) for stem in stems("\x01" + word))
        elif match["key"]:
            found.add(unquote(match["text"]))
    return frozenset(spell_name("@", name) for name in found)


def called_unseen(module: Module, local: list[str]) -> set[str]:
    """Those of the names in `local`."""
    entities = (each for each in module.entities if each.name[:1] != "!") if local else ()
    named = set[str]().union(*(entity.cached(module.scope, _spelled) for entity in entities))
    return {name for name in local if name in named or name[1:] in libcalls.LIBRARY or _RUNTIME.fullmatch(name[1:])}
