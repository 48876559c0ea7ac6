"""Words a chain of evidence: a note for each step, a verdict for its end, and what would unlock it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irls.analysis.solve import facts
from irls.analysis.solve.function import Function
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.steps import MOST_STEPS, Question, Step
from irls.explain.clauses import callee_name, clause, field, lacking
from irls.explain.demangling import brief_name
from irls.prose import code, say, sentence
from irls.text import Note

__all__ = [
    "MOST_STEPS",
    "Paragraph",
    "callee_name",
    "cause",
    "is_certain",
    "note_at",
    "notes",
    "unlock",
    "why_not",
    "without_repeats",
]

_UNLOCKED_BY_ATTRIBUTE = (Rule.DECLARED, Rule.REPLACEABLE, Rule.OPAQUE, Rule.INDIRECT)
_DOUBTFUL_HOPS = (Rule.MERGED, Rule.LOADED, Rule.COMES_BACK, Rule.HELD, Rule.MOVED)


class Paragraph(NamedTuple):
    text: str
    notes: tuple[Note, ...] = ()


def note_at(home: Function, function: Function, at: int, message: str) -> Note:
    """A note on an instruction of `function`, for a problem in `home`."""
    return function.note(home, function.body.span(at), message)


def _placed(home: Function, step: Step) -> str:
    entity = step.function.entity
    return ("" if entity is home.entity else say("in `{}`, ", brief_name(entity.name))) + clause(step)


def is_certain(chain: list[Step]) -> bool:
    """Whether each step does its thing whenever it runs, as against irls not being able to rule that out.

    A holder may have been overwritten by the time that something happens to it.
    """
    hangs = chain[-1].question == Question("effect", facts.HANGS)
    last, body = chain[-1], chain[-1].function.body
    # It surely stores the pointer, but irls cannot tell who finds it there.
    unfollowed = last.rule is Rule.PUBLISHED and body.instructions[last.at].op == "atomicrmw"
    return not hangs and not unfollowed and all(step.certain and not step.hop.depth for step in chain)


def unlock(chain: list[Step]) -> str:
    """What would remove the chain's last step, or ""."""
    function, _, last = chain[-1]
    # Not to capture a holder is no promise about what it holds.
    if last.rule not in _UNLOCKED_BY_ATTRIBUTE or last.depth:
        return ""
    if last.rule is Rule.INDIRECT and function.site(last.at).target:
        return ""
    who = "the call" if last.rule is Rule.INDIRECT else code(brief_name(last.callee or ""))
    whole = say(" So would the setting `irls.analysis.wholeProgram`.") * (last.rule is Rule.REPLACEABLE)
    return say("If {} is true of {}, writing it there would remove this cause.{}", lacking(chain[-1]), who, whole)


def notes(home: Function, chain: list[Step]) -> tuple[Note, ...]:
    """A very long chain loses its middle."""
    head, tail = (chain, []) if len(chain) <= MOST_STEPS else (chain[: MOST_STEPS // 2], chain[-MOST_STEPS // 2 :])
    found, left_out = [], len(chain) + sum(step.hop.omitted for step in chain) - MOST_STEPS
    for number, step in enumerate(head + tail):
        skipped = f"after {left_out} more step{'s' * (left_out > 1)}, " * (number == len(head))
        found.append(note_at(home, step.function, step.at, sentence(skipped + _placed(home, step))))
    if chain and (remedy := unlock(chain)):
        found.append(found[-1]._replace(message=remedy))
    return tuple(found)


def without_repeats(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """For paragraphs that are shown together. Steps with which an earlier chain starts too become one, at their end."""
    seen: set[tuple[Note, ...]] = set()
    for text, steps in paragraphs:
        starts = [steps[:count] for count in range(2, len(steps) + 1)]
        if shared := max((len(start) for start in starts if start in seen), default=0):
            steps = (steps[shared - 1]._replace(message="The same steps as above lead here."), *steps[shared:])
        seen.update(starts)
        yield Paragraph(text, steps)


def _way(doubts: list[Step]) -> str:
    """The field of the source that the pointer goes through, or else the first step that makes the chain a may."""
    if name := next(filter(None, map(field, doubts)), ""):
        return code(name)
    function, _, hop = doubts[0]
    if hop.rule in (Rule.HELD, Rule.LOADED):
        return "memory"
    is_call = hop.at in function.summary.sites
    return callee_name(function, hop.at) if is_call else say("the `{}`", function.body.instructions[hop.at].op)


def cause(home: Function, chain: list[Step]) -> str:
    """The chain's end as one clause, and how the pointer may get there."""
    *route, last = chain
    doubts = [step for step in route if not step.certain and step.rule in _DOUBTFUL_HOPS]
    if any(step.rule is Rule.ESCAPES_FIRST for step in route):
        return _placed(home, last) + " (an earlier capture may let the pointer get there)"
    if not doubts or last.hop.depth:
        return _placed(home, last)
    return say("{} (the pointer may get there by way of {})", _placed(home, last), _way(doubts))


def why_not(home: Function, chain: list[Step], denied: str, undecided: str) -> Paragraph:
    """Takes one opening for a chain that is certain, and one for a chain that is not."""
    opening = denied if is_certain(chain) else undecided
    return Paragraph(say("{}: {}.", opening, cause(home, chain)), notes(home, chain))
