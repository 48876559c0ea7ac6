"""The paragraphs on the facts of one value or of a result: those that it has, and those that it may lack."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from irls.analysis.attributes import known
from irls.analysis.attributes.align import ALIGN
from irls.analysis.attributes.deductions import Position, Withheld, withheld
from irls.analysis.attributes.dereferenceable import DEREFERENCEABLE
from irls.analysis.attributes.fact import Fact
from irls.analysis.attributes.known import Known, claims
from irls.analysis.solve.function import Function
from irls.explain import trails
from irls.explain.chains import Paragraph
from irls.explain.states import listed, state
from irls.ir.types import Type
from irls.prose import code, say
from irls.text import Note

_WITHHELD = {
    Withheld.MAY_BE_FREED: "the object may be freed later, and LLVM 22 would still move loads of it there",
    Withheld.WRITABLE: "beside `writable` it would also say that the bytes can be written",
    Withheld.SANITIZED: "under `sanitize_memory` it would change the ABI",
    Withheld.POISONED: "a call may make poison of the result, and with `noundef` would be undefined",
    Withheld.MAY_BE_NULL: "in a caller without `null_pointer_is_valid` it would also say `nonnull`",
}


def _unwritten(function: Function, position: Position | None, fact: Fact, found: Known) -> str:
    if position is None or all(each[:2] != (position, fact.name) for each in function.deductions()):
        return ""
    reason = withheld(function.node.values, position, fact, found, function.said_at_calls)
    return say(" It is not written, since {}.", say(_WITHHELD[reason])) if reason else ""


def _paragraphs(
    function: Function,
    subject: str,
    place: str,
    type_: Type,
    found: Known,
    trail: Callable[[Sequence[Fact]], tuple[Note, ...]],
    position: Position | None,
) -> Iterator[Paragraph]:
    """Facts that one implies, or that have the same trail, share a paragraph."""
    null_is_address = function.summary.null_is_address_in(type_)
    held = claims(found, type_, null_is_address)
    if held.pop(ALIGN, None):
        opening = "The result" if position == "return" else subject
        yield Paragraph(say("{} {}{}.", opening, state(found, ALIGN), place), trail([ALIGN]))
    groups: dict[tuple[object, ...], list[Fact]] = {}
    implied = [fact for fact in held if known.implier(fact, held, null_is_address)]
    for fact in (fact for fact in held if fact not in implied):
        groups.setdefault((not held[fact], *[(note.start, note.end) for note in trail([fact])]), []).append(fact)
    for facts in sorted(groups.values(), key=lambda facts: not held[facts[0]]):
        said = say("{} {}{}", subject, state(found, *facts), place)
        if held[facts[0]]:
            names = listed([code(fact.spell(held[fact])) for fact in facts], "and")
            also = say(", and so {}", listed([code(fact.name) for fact in implied], "and")) * bool(implied)
            text = say("{}{}: {}.{}", names, also, said, _unwritten(function, position, facts[-1], found))
        else:
            but = ", but only if it is well defined" * (DEREFERENCEABLE in facts and bool(found.dereferenceable.size))
            text = say("Could not tell {}: {}{}.", listed([code(fact.name) for fact in facts], "or"), said, but)
        yield Paragraph(text, trail(facts))


def of_value(function: Function, name: str, type_: Type, at: int | None) -> Iterator[Paragraph]:
    position = function.body.parameter_index.get(name) if at is None else None
    found, trail = function.node.values.of(name, at), partial(trails.origin, function, value=name, at=at)
    return _paragraphs(function, code(name), " here" * (at is not None), type_, found, trail, position)


def of_result(function: Function) -> Iterator[Paragraph]:
    """Of a result that is no pointer, only what the header does not say."""
    type_ = function.header.type.parts[0]
    if function.evaluation.returns and (type_.kind == "ptr" or "noundef" not in function.header.result):
        yield from _paragraphs(
            function, "the result", "", type_, function.body_result, partial(trails.of_result, function), "return"
        )
