"""The order of solving: the cycles of the graph of names, callees first, and what must be redone after a change.

A function leads to all that it calls or mentions, and a constant to all that it points to. That is more than the solver
needs, which finds the true cycles within a unit by itself. Only what an open file leads to is ever planned.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from irls.ir.cfg import components_from
from irls.project.link import Link

LARGEST_UNIT = 4_000_000
"""Characters of bodies. A larger cycle across files is cut, since all its bodies would have to be in memory at once."""


class Solved(NamedTuple):
    stub: str
    digest: str
    leads_to: tuple[str, ...]
    """The functions whose address it may hand to a caller, which may then call them."""


@dataclass(eq=False, slots=True)
class Unit:
    """Names that are solved together, once the units in `after` are."""

    names: Sequence[str]
    functions: Sequence[str]
    """Those with a body."""
    after: Sequence["Unit"]
    users: set["Unit"] = field(default_factory=set)
    parts: dict[str, "Unit"] | None = None
    """For a cycle that was cut, where each function is solved."""
    gate: "Unit | None" = None
    """For such a part, the unit that has the whole cycle's names, and so its key."""
    key: str = ""
    solved: dict[str, Solved] | None = None
    turn: int = 0
    """Counts up as units are solved."""
    is_dropped: bool = False

    def part(self, name: str) -> "Unit":
        return self.parts.get(name, self) if self.parts else self


def size_of(link: Link, names: Iterable[str]) -> int:
    return sum(found.symbol.size for found in map(link.body, names) if found)


def tags_of(link: Link, names: Iterable[str]) -> frozenset[str]:
    return frozenset(found.tag for found in map(link.body, names) if found)


def _is_too_large(link: Link, names: Sequence[str]) -> bool:
    return len(names) > 1 and size_of(link, names) > LARGEST_UNIT and len(tags_of(link, names)) > 1


def _cut(link: Link, names: Sequence[str], after: Sequence[Unit]) -> Unit:
    """By direct calls alone, which loses little. What is still too large goes file by file, in one sweep."""
    gate, parts, inside = Unit(names, (), after), dict[str, Unit](), set(filter(link.body, names))

    def callees(name: str) -> list[str]:
        found = link.body(name)
        called = link.qualified(found.tag, found.symbol.outgoing.targets) if found else []
        return [each for each in link.through_tables(called) if each in inside]

    for cycle, leaving in components_from(sorted(inside), callees, ()):
        pieces: dict[frozenset[str], list[str]] = {}
        is_cut = _is_too_large(link, cycle)
        for name in reversed(cycle):
            pieces.setdefault(tags_of(link, [name] * is_cut), []).append(name)
        for piece in pieces.values():
            earlier = (parts[each] for name in piece for each in callees(name) if each in parts)
            unit = Unit(
                piece,
                sorted(piece),
                [gate, *dict.fromkeys(earlier if is_cut else map(parts.__getitem__, leaving))],
                gate=gate,
            )
            parts.update(dict.fromkeys(piece, unit))
    return Unit(names, (), list(dict.fromkeys(parts.values())), parts=parts)


class Plan:
    def __init__(self) -> None:
        self.units: dict[str, Unit] = {}

    def extend(self, link: Link, roots: Iterable[str]) -> None:
        def successors(name: str) -> list[str]:
            found = link.body(name)
            return link.named_by(name) + (link.qualified(found.tag, found.symbol.callers) if found else [])

        for names, leaving in components_from(roots, successors, self.units):
            names.sort()
            after = list(dict.fromkeys(self.units[name] for name in leaving))
            if _is_too_large(link, names):
                unit = _cut(link, names, after)
            else:
                unit = Unit(names, tuple(filter(link.body, names)), after)
            for each in after:
                each.users.add(unit)
            self.units.update(dict.fromkeys(names, unit))

    def drop(self, names: Iterable[str]) -> None:
        """Their units, and all that lead to those. A dropped unit stays true of the link that it was made for."""
        pending = [self.units[name] for name in names if name in self.units]
        while pending:
            if (unit := pending.pop()).is_dropped:
                continue
            pending += unit.users
            gate = unit.after[0].gate if unit.parts else None
            for each in (unit, *unit.after, gate) if gate else (unit,):
                each.is_dropped = True
            for each in (gate or unit).after:
                each.users.discard(unit)
            for name in unit.names:
                del self.units[name]
