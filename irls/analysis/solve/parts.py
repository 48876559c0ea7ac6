"""Splits a module's functions by the names in their text, without parsing any.

A function is loose if the linker may replace it, and so may all the functions that it names, directly or through
others. No fact of another function rests on its body, and none of its own on another's, so it can be solved alone, at
any time and in any process. Nearly all of a C++ file is so. The other functions are the core, which is solved as one.
"""

import re
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from irls.analysis.solve.libcalls import LIBRARY
from irls.document import Module
from irls.grammar.entity import Entity
from irls.ir.cfg import components_from
from irls.ir.values import bare
from irls.lazy import cached_property

_REPLACEABLE = re.compile(r"\s*+define\s++(?:(?:linkonce|weak)(?:_odr)?|available_externally)\s")
_known: WeakKeyDictionary[Module, "Parts"] = WeakKeyDictionary()


class Parts:
    def __init__(self, module: Module) -> None:
        self._entities, self._functions, self._symbols = module.entities, module.functions, module.symbols
        self._deallocators: dict[str, bool] = {}

    @cached_property
    def users(self) -> dict[str, list[Entity]]:
        """For a global, the functions and variables whose text names it."""
        found: dict[str, list[Entity]] = {}
        for entity in self._entities:
            for name in entity.globals.named if entity.kind in ("function", "variable") else ():
                if name in found:
                    found[name].append(entity)
                else:
                    found[name] = [entity]
        return found

    @cached_property
    def taken(self) -> frozenset[str]:
        """The globals that are named anywhere but before a call's arguments."""
        return frozenset[str]().union(*[entity.globals.taken for entity in self._entities])

    def above(self, names: Iterable[str]) -> set[str]:
        """These, and all that lead to one of them by names."""
        found, users = set(pending := list(names)), self.users
        while pending:
            for user in users.get(pending.pop(), ()):
                if user.name not in found:
                    found.add(user.name)
                    pending.append(user.name)
        return found

    def callees_first(self) -> list[str]:
        """The functions and variables, each after those that it names, as far as cycles allow."""
        named = {each.name: each.globals.named for each in self._entities if each.kind in ("function", "variable")}
        cycles = components_from(named, lambda name: sorted(named.keys() & named[name]), ())
        return [name for members, _ in cycles for name in members]

    @cached_property
    def loose(self) -> dict[str, int]:
        """Each with its place among the module's functions."""
        fixed = [entity.name for entity in self._functions if not _REPLACEABLE.match(entity.text)]
        core = self.above(fixed) if len(fixed) < len(self._functions) else set(fixed)
        return {entity.name: place for place, entity in enumerate(self._functions) if entity.name not in core}

    def may_call_a_deallocator(self, name: str) -> bool:
        """A call through a pointer can say `allockind` too, so the function's own text counts."""
        return any(map(self._may_deallocate, (name, *self._symbols[name].globals.named)))

    def _may_deallocate(self, name: str) -> bool:
        if name not in self._deallocators:
            known, text = LIBRARY.get(bare(name)), entity.text if (entity := self._symbols.get(name)) else ""
            is_marked = "allockind" in text or any(group.search(text) for group in self._allocator_groups)
            self._deallocators[name] = is_marked or bool(
                known and known.allocator and known.allocator.frees is not None
            )
        return self._deallocators[name]

    @cached_property
    def _allocator_groups(self) -> list[re.Pattern[str]]:
        groups = [each.name[1:] for each in self._entities if each.kind == "group" and "allockind" in each.text]
        return [re.compile(rf"#0*+(?:{'|'.join(groups)})\b")] if groups else []


def parts_of(module: Module) -> Parts:
    return _known.get(module) or _known.setdefault(module, Parts(module))
