"""Tells the loose functions that differ only in C++ names, as a third of a file of templates do, without reading them.

Twins have the same text but for their own name and those of their callees, and these callees have the same headers. So
they have the same problems and the same report, as long as that reads no callee's body.
"""

import re
from collections.abc import Hashable

from irls.analysis.solve.libcalls import LIBRARY
from irls.analysis.solve.parts import parts_of
from irls.document import Module
from irls.grammar.entity import Entity

LONGEST = 4000
"""Characters. A longer function seldom has a twin."""

_TO_A_GLOBAL = re.compile(r'((?:[^"@;]++|"[^"]*+"|;[^\n\r]*+)*+)(@[-\w$.]*+|\Z)')
_END = re.compile(r"\n\}(?:[ \t\r\n]++|;[^\n\r]*+)*+")


class Twins:
    def __init__(self, module: Module) -> None:
        self._symbols, self._parts = module.symbols, parts_of(module)
        self._faces: dict[str, Hashable] = {}

    def _face(self, name: str) -> Hashable:
        """All that a caller sees of a function. Where a rule may know its name, or its address is used, the name."""
        if name not in self._faces:
            parts, entity = self._parts, self._symbols.get(name)
            is_plain = name[:3] == "@_Z" and name[1:] not in LIBRARY and name in parts.loose and name not in parts.taken
            if is_plain and entity and (header := entity.header):
                self._faces[name] = header.text.replace(name, "@", 1), parts.may_call_a_deallocator(name)
            else:
                self._faces[name] = name
        return self._faces[name]

    def likeness(self, function: Entity) -> Hashable:
        """Equal for twins alone."""
        text, end = function.text, function.text.rfind("\n}")
        if not 0 < end < LONGEST or "/*" in text or not _END.fullmatch(text, end):
            return function
        pieces = _TO_A_GLOBAL.findall(text, 0, end)
        if self._symbols[function.name] is not function or sum(len(a) + len(b) for a, b in pieces) != end:
            return function
        numbers: dict[str, int] = {}
        code = tuple([(piece, numbers.setdefault(name, len(numbers))) for piece, name in pieces])
        return code, tuple(map(self._face, numbers)), "$" + function.name[1:] in self._symbols
