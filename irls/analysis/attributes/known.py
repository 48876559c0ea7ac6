"""All the facts about one value, which are solved together. Few such tuples differ, so each operation is cached."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from irls.analysis import meanings
from irls.analysis.attributes.align import ALIGN
from irls.analysis.attributes.dereferenceable import DEREFERENCEABLE, ENDLESS, Bytes
from irls.analysis.attributes.fact import Fact, Root
from irls.analysis.attributes.nonnull import NONNULL
from irls.analysis.attributes.noundef import NOUNDEF
from irls.analysis.attributes.shifts import Shift
from irls.analysis.solve.sites import BY_COPY
from irls.ir.instructions import Attributes
from irls.ir.types import Type


class Known(NamedTuple):
    noundef: bool
    nonnull: bool
    align: int
    dereferenceable: Bytes

    @property
    def is_vacuous(self) -> bool:
        """Whether all holds only because there is no such value, as of the result of a function that never returns."""
        return self.dereferenceable.size == ENDLESS


FACTS: tuple[Fact, ...] = (NOUNDEF, NONNULL, ALIGN, DEREFERENCEABLE)
"""In the order of `Known`, which is the one that LLVM prints them in."""

NOTHING = Known(*(fact.nothing for fact in FACTS))
EVERYTHING = Known(*(fact.everything for fact in FACTS))
DEFINED = NOTHING._replace(noundef=True)
POISON = EVERYTHING._replace(noundef=False)

DEMANDED = '"irls-demanded"'
"""On a result whose attributes include a declaration's, which what the definition returns has not been through."""

_POISONING = meanings.words("facts", "poisoning", "parameter")
_cached = lru_cache(maxsize=1 << 14)


def facts_of(type_: Type) -> tuple[Fact, ...]:
    if type_.kind == "ptr":
        return FACTS
    has_bits = type_.kind in ("int", "float", "vector", "array", "struct", "named")
    return tuple([fact for fact in FACTS if fact.of_any_type and has_bits])


def claims(known: Known, type_: Type, null_is_address: bool) -> dict[Fact, int]:
    """For each fact that a value of this type can have."""
    return {fact: fact.claim(known, null_is_address) for fact in facts_of(type_)}


def implier(fact: Fact, held: Mapping[Fact, int], null_is_address: bool) -> Fact | None:
    """Another of these claims, whose attribute alone would say as much as the one for `fact`."""
    for other, claim in held.items():
        said = fact.claim(written({other.name: claim}, null_is_address), null_is_address) if claim else 0
        if other is not fact and said >= held[fact] > fact.claim(NOTHING, null_is_address):
            return other
    return None


def by_copy(attributes: Attributes) -> bool:
    return not BY_COPY.isdisjoint(attributes)


def _closed(levels: list[Any]) -> Known:
    known = Known(*levels)
    return Known(*[fact.implied(known) for fact in FACTS])


@_cached
def meet(one: Known, other: Known) -> Known:
    return Known(*[fact.meet(mine, theirs) for fact, mine, theirs in zip(FACTS, one, other, strict=True)])


@_cached
def join(one: Known, other: Known) -> Known:
    return _closed([fact.join(mine, theirs) for fact, mine, theirs in zip(FACTS, one, other, strict=True)])


@_cached
def only(fact: Fact, level: Any) -> Known:
    return _closed([level if each is fact else each.nothing for each in FACTS])


def coarse(known: Known) -> Known:
    return Known(*[fact.coarse(level) for fact, level in zip(FACTS, known, strict=True)])


@_cached
def after_free(known: Known) -> Known:
    return _closed([fact.after_free(level) for fact, level in zip(FACTS, known, strict=True)])


@_cached
def forward(base: Known, shift: Shift) -> Known:
    return _closed([fact.forward(base, shift) for fact in FACTS])


@_cached
def backward(demand: Known, shift: Shift) -> Known:
    return _closed([fact.backward(demand, shift) for fact in FACTS])


def made(root: Root) -> Known:
    return POISON if root.value == "poison" else join(NOTHING, Known(*[fact.made(root) for fact in FACTS]))


def written(attributes: Attributes, null_is_address: bool) -> Known:
    return _written(tuple(attributes.items()), null_is_address) if attributes else NOTHING


@_cached
def _written(items: tuple[tuple[str, Any], ...], null_is_address: bool) -> Known:
    attributes = dict(items)
    return _closed([fact.written(attributes, null_is_address) for fact in FACTS])


def through(known: Known, attributes: Attributes, null_is_address: bool) -> Known:
    """What comes out of an argument or a result with these attributes. One that is not met gives poison."""
    if not attributes:
        return known
    promised = written(attributes, null_is_address)
    if known.noundef and not promised.noundef:
        met = {fact.name for fact in FACTS if fact.level(known) >= fact.level(promised)}
        if not met.issuperset(_POISONING.intersection(attributes)):
            known = meet(known, POISON)
    return join(known, promised)
