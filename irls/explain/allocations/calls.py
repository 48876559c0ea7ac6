"""The calls at which a function allocates, as its author would count them, and how many bytes each asks for.

The memory model knows the calls whose objects come back to the function. A call into library code also counts where
that code allocates for itself, or where the model loses the object on its way back: the library's own lines are of no
use to the author.
"""

from collections.abc import Iterator
from enum import Enum, auto
from math import prod
from typing import NamedTuple

from irls.analysis.control.constants import Constants
from irls.analysis.control.ranges import Ranges
from irls.analysis.findings.heap import size_of
from irls.analysis.solve.function import Function
from irls.explain.allocations.library import destroys, may_allocate
from irls.explain.demangling import plain_name
from irls.grammar.entity import Entity
from irls.ir import debug
from irls.ir.cfg import reach
from irls.ir.debug import SourcePlace

MOST_FOLLOWED = 40
"""The depth of calls that is searched for the size of one allocation."""


class Inside(Enum):
    """What becomes of the memory that a call into library code allocates and does not visibly hand back."""

    GONE = auto()
    """It is local to one of the library's functions."""
    LOST = auto()


class Call(NamedTuple):
    """Without `inside`, it is one of `function.allocating`."""

    function: Function
    at: int
    frames: list[SourcePlace]
    inside: Inside | None = None

    @property
    def callee(self) -> str:
        return self.function.site(self.at).target or ""


class Size(NamedTuple):
    bytes: int | None = None
    is_bound: bool = False
    """Whether it may be smaller."""


def frames_at(function: Function, index: int) -> list[SourcePlace]:
    return debug.frames(function.scope, function.header, function.body.instructions[index])


def is_library(frames: list[SourcePlace]) -> bool:
    """Code without debug info is taken for the user's."""
    return bool(frames) and not any(place.is_own for place in frames)


def inlined_library(frames: list[SourcePlace]) -> list[SourcePlace]:
    """The frames below the user's innermost, outermost first."""
    return frames[: next((depth for depth, place in enumerate(frames) if place.is_own), 0)][::-1]


def _frame_name(place: SourcePlace) -> str:
    """`-gline-tables-only` leaves only the last part of a name."""
    if place.linkage_name:
        return plain_name("@" + place.linkage_name)
    return place.function if place.function.startswith("operator") else place.function.partition("<")[0]


def library_names(function: Function, index: int) -> list[str]:
    """The functions that the user's line goes through to the instruction's callee, outermost first."""
    frames, site = frames_at(function, index), function.summary.sites.get(index)
    return [*map(_frame_name, inlined_library(frames)), *([plain_name(site.target)] if site and site.target else [])]


def _ordinary_blocks(function: Function) -> set[int]:
    """Those that lead to a return or into a loop. In the rest a library only builds an exception or a panic."""
    body = function.body
    ends = [
        number
        for number, block in enumerate(body.blocks)
        if body.instructions[block.stop - 1].op == "ret" or body.cfg.cycle[number] >= 0
    ]
    return reach(body.cfg.predecessors, ends)


def _other_calls(function: Function) -> Iterator[tuple[int, str]]:
    """Those that can run, and of which the model knows no object."""
    known = set(function.allocating)
    for index, site in function.summary.sites.items():
        if site.target and not site.intrinsic and index not in known and function.flow.live[index]:
            yield index, site.target


def goes_into_library(call: Call) -> bool:
    callee = call.function.other(call.callee)
    is_library_body = callee and is_library(debug.frames(callee.scope, callee.header))
    return bool(inlined_library(call.frames) or is_library_body)


def is_cleanup(call: Call) -> bool:
    """In a library's destructor. That of `std::function` shares a routine with its copy, so it seems to allocate."""
    return goes_into_library(call) and any(map(destroys, library_names(call.function, call.at)[:1]))


class _Own(NamedTuple):
    """What the library code in one function allocates, and what it calls. The user's code has its own report."""

    made: set[Inside]
    callees: list[str]
    """Those that hand no object back."""
    further: list[str]
    """Those that do, and those that a pointer leads to."""
    loses: bool
    """Whether one of `further` lets an object out that it does not hand back."""


def _own(function: Function) -> _Own:
    ordinary, allocating = _ordinary_blocks(function), set(function.allocating)

    def counts(at: int) -> bool:
        return function.body.block_of[at] in ordinary and is_library(frames_at(function, at))

    outcomes = function.trusting.model.calls.outcomes.items()
    further = [each for at, each in outcomes if (at in allocating or each.reached) and counts(at)]
    return _Own(
        {Inside.GONE if function.lifetime(at).local else Inside.LOST for at in filter(counts, allocating)},
        [callee for at, callee in _other_calls(function) if counts(at)],
        [name for each in further for name in (*each.targets, *each.reached)],
        any(each.loses for each in further),
    )


class Calls:
    """Remembers what each function of a library does by itself."""

    def __init__(self) -> None:
        self._own: dict[Entity, _Own] = {}
        self._reached: dict[Entity, Inside | None] = {}

    def _below(self, caller: Function, callee: str, *, further: bool) -> Iterator[_Own]:
        """The callee and all that it leads to. One out of view that is known to allocate loses what it makes."""
        pending, seen = [callee], {callee}
        for name in pending:
            if function := caller.other(name):
                if function.entity not in self._own:
                    self._own[function.entity] = _own(function)
                yield (own := self._own[function.entity])
                pending += (fresh := [each for each in {*own.callees, *own.further * further} if each not in seen])
                seen.update(fresh)
            elif may_allocate(name):
                yield _Own({Inside.LOST}, [], [], True)

    def _inside(self, caller: Function, callee: str) -> Inside | None:
        if (first := caller.other(callee)) is None:
            return Inside.LOST if may_allocate(callee) else None
        if first.entity not in self._reached:
            found = {each for own in self._below(caller, callee, further=False) for each in own.made}
            if found == {Inside.GONE} and self._keeps_more(caller, callee):
                found.add(Inside.LOST)
            self._reached[first.entity] = Inside.LOST if Inside.LOST in found else Inside.GONE if found else None
        return self._reached[first.entity]

    def _keeps_more(self, caller: Function, callee: str) -> bool:
        """A call's own lifetime speaks only of what it hands back, and it may allocate something else besides."""
        return any(own.loses for own in self._below(caller, callee, further=True))

    def of(self, function: Function) -> list[Call]:
        """In the order of the text."""
        found = [Call(function, index, frames_at(function, index)) for index in function.allocating]
        ordinary = _ordinary_blocks(function)
        for index, callee in _other_calls(function):
            call = Call(function, index, frames_at(function, index))
            is_failure = inlined_library(call.frames) and function.body.block_of[index] not in ordinary
            if is_failure or is_library(call.frames):
                continue
            if (inside := self._inside(function, callee)) and not is_cleanup(call):
                found.append(call._replace(inside=inside))
        return sorted(found, key=lambda call: call.at)


def in_loop(function: Function, index: int) -> bool:
    return function.body.cfg.cycle[function.body.block_of[index]] >= 0


def _handed_back(function: Function, index: int) -> int | None:
    """Follows the call's constant arguments down to the allocator, where each callee hands back just one object."""
    constants = function.flow.constants
    for _ in range(MOST_FOLLOWED):
        site, (_, _, form, args, _) = function.site(index), function.body.instructions[index]
        given = [constants.of(args[slot], form.types[slot]) for slot in range(len(site.parameters))]
        if site.allocator and site.allocator.sizes:
            factors = [factor for slot in site.allocator.sizes if (factor := given[slot]) is not None]
            return prod(factors) if len(factors) == len(site.allocator.sizes) else None
        if (callee := function.other(site.target)) is None:
            break
        sources = [at for at in callee.allocating if not callee.lifetime(at).local]
        if len(sources) != 1 or in_loop(callee, sources[0]):
            break
        pairs = zip(callee.header.parameters, given, strict=False)
        known = {parameter.name: number for parameter, number in pairs if number is not None}
        function, index, constants = callee, sources[0], Constants(callee.summary.places, known)
    return None


def size(call: Call) -> Size:
    function, index, _, inside = call
    if inside:
        return Size()
    if allocation := function.allocation(index):
        return Size(allocation.size, allocation.is_bound)
    if function.site(index).allocator:
        return Size(*size_of(Ranges(function.flow), function.summary, index))
    return Size(_handed_back(function, index))
