"""Steps, events and facts as sentences, for the command line and the editors alike."""

import re
from collections.abc import Iterable

from irls.history.diffs import Tally
from irls.history.facts import Shift
from irls.history.lineage import Turn
from irls.history.prints import Stage
from irls.history.timeline import Sighting, Step

UNSHOWN = "a pass that the dump leaves out"
NOT_A_DUMP = "This is not a pass dump of -print-after-all, -print-before-all or -print-changed."
NO_MACHINE_CODE = "Passes on machine code are left out: irls compares only LLVM IR."
CUT_OFF = "The dump ends in the middle of a print, so the last pass may have changed more."
_AMOUNT = re.compile(r"\([^()]*\)$| \d+$|(?<= )(?:readnone|readonly|writeonly)$")
_VERBS = {"added": "Brought in", "changed": "Changed", "moved": "Moved", "removed": "Removed"}


def _either(stages: Iterable[Stage | None]) -> str:
    names = list(dict.fromkeys(stage.heading.name for stage in stages if stage))
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or UNSHOWN


def author(step: Step, *, alone: bool = False) -> str:
    """`alone` leaves out the suspects."""
    if step.kind == "revealed":
        return _either([*step.suspects, step.by])
    return _either([step.by, *(() if alone else step.suspects)])


def title(step: Step) -> str:
    return author(step, alone=step.certain)


def summary(step: Step, tally: Tally | None) -> str:
    """What the step did."""
    if step.kind in ("created", "deleted"):
        return f"{step.kind} the function"
    if step.after is None:
        return "took a loop away; the result is in the next diff"
    if tally is None:
        return "changed it; the dump does not show from what"
    counts = ", ".join(f"{number} {word}" for word, number in tally._asdict().items() if number)
    said = counts or "no instruction added, removed or changed"
    if step.kind == "revealed":
        return f"{said}; first printed here"
    return f"{said}; may include work of {_either(step.suspects)}" if step.suspects else said


def _first_print(sighting: Sighting) -> str:
    heading = sighting.stage.heading
    return "at the start" if heading.time == "start" else f"in the first print, {heading.time} {heading.name}".strip()


def _responsible(sighting: Sighting, *, alone: bool = False) -> str:
    step = sighting.step
    return author(step, alone=alone and step.certain) if step else _either(sighting.suspects)


def event(found: Turn) -> str:
    if found.kind == "present":
        return f"There {_first_print(found.sighting)}"
    step = found.sighting.step
    if step and step.kind == "deleted":
        return f"Removed with its function by {title(step)}"
    return f"{_VERBS[found.kind]} by {_responsible(found.sighting, alone=found.was_in_view)}"


def cause(shift: Shift, *, is_first: bool) -> str:
    sighting = shift.sighting
    if is_first:
        return (where := _first_print(sighting))[0].upper() + where[1:]
    if sighting.step or sighting.suspects:
        return _responsible(sighting)
    return f"{_either([sighting.by])}, in another function"


def _family(fact: str) -> str:
    return _AMOUNT.sub("", fact)


def effect(shift: Shift, *, is_first: bool) -> str:
    if is_first:
        return ", ".join(shift.gained) or "nothing is known"
    # `align 4` is not lost where `align 8` takes its place.
    was = {_family(fact): fact for fact in shift.lost}
    replaced = {was[_family(fact)]: fact for fact in shift.gained if _family(fact) in was}
    gained = [fact for fact in shift.gained if _family(fact) not in was]
    parts = (("gains", gained), ("loses", [fact for fact in shift.lost if fact not in replaced]))
    said = [f"{verb} {', '.join(facts)}" for verb, facts in parts if facts]
    return "; ".join([*said, *(f"{old} becomes {new}" for old, new in replaced.items())])
