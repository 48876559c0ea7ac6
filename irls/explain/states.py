"""What is known of a value, in words: one entry for each fact."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from irls.analysis.attributes.align import ALIGN
from irls.analysis.attributes.dereferenceable import DEREFERENCEABLE, ENDLESS
from irls.analysis.attributes.fact import Fact
from irls.analysis.attributes.known import Known
from irls.analysis.attributes.nonnull import NONNULL
from irls.analysis.attributes.noundef import NOUNDEF
from irls.analysis.solve.facts import MAX_ALIGN
from irls.prose import join


def _aligned(found: Known) -> str:
    if found.align >= MAX_ALIGN:
        return "has every alignment"
    return f"is {found.align}-aligned" if found.align > 1 else "may have any address"


def _bytes(found: Known) -> str:
    size, or_null, _, _ = found.dereferenceable
    if or_null == ENDLESS or not or_null:
        return ""
    count = size or or_null
    return f"{'' if size else 'otherwise '}has {count} byte{'s' * (count > 1)} that can be loaded"


class _Wording(NamedTuple):
    """`has` says what is known of a value. Where that is nothing, the value may be any of `otherwise`."""

    has: Callable[[Known], str]
    otherwise: tuple[str, ...] = ()
    lost_by_offset: str = ""


WORDING = {
    NOUNDEF: _Wording(
        lambda found: "is well defined" * found.noundef,
        ("undef", "poison"),
        "Its flags give poison if that leaves the object, and so does an index that is poison.",
    ),
    NONNULL: _Wording(
        lambda found: "is not null" * found.nonnull, ("null",), "Nothing keeps that from leading to null."
    ),
    ALIGN: _Wording(_aligned),
    DEREFERENCEABLE: _Wording(_bytes, ("unsafe to load from",), "That may be outside the bytes that are known."),
}


def listed(words: Sequence[str], conjunction: str) -> str:
    return join(f" {conjunction} ", filter(None, [join(", ", words[:-1]), *words[-1:]]))


def state(found: Known, *facts: Fact) -> str:
    said = {fact: WORDING[fact].has(found) for fact in facts}
    doubts = [word for fact in facts if not said[fact] for word in WORDING[fact].otherwise]
    if said.get(DEREFERENCEABLE) and not found.dereferenceable.size and "null" not in doubts:
        doubts.append("null")
    return " and ".join(filter(None, [f"may be {listed(doubts, 'or')}" * bool(doubts), *said.values()]))
