"""A function's optimization remarks, and the warnings where its body contradicts its text."""

from dataclasses import replace

from irls.analysis.attributes.deductions import Deduction
from irls.analysis.findings.contradictions import Contradiction, contradictions
from irls.analysis.solve.function import Function
from irls.explain import heap, values
from irls.explain.chains import note_at
from irls.prose import code, join, say, without_stop
from irls.settings import Settings
from irls.text import Note, Problem

_MOST_LISTED = 6
_WARNINGS = {
    "captures-contradicted": "`{subject}` is marked as not captured, but is stored to a global here",
    "nofree-contradicted": "`{subject}` is freed here, against the `nofree` in this function's header",
    "over-aligned-access": "This access states `align {stated}`, but `{subject}` there is only {align}-aligned",
    "free-of-stack": "`{subject}` is on the stack, and cannot be freed",
    "returns-alloca": "`{subject}` is on the stack, and is gone once the function returns",
}


def _warning(function: Function, found: Contradiction) -> Problem:
    rule, at, subject, align = found
    message = say(_WARNINGS[rule], subject=subject, align=align, stated=function.body.instructions[at].form.align)
    if subject in function.body.defs:
        note = note_at(function, function, function.body.defs[subject], say("`{}` is allocated here.", subject))
    elif subject in function.body.parameter_index:
        note = Note("The promise is made here.", *function.entity.name_span)
    else:
        note = Note(say("`{}` is defined here.", subject), 0, len(subject), subject)
    return Problem(*function.body.span(at), rule, message, "warning", (note,))


def _deduced(function: Function, deductions: list[Deduction]) -> Problem:
    places: dict[str, list[str]] = {}
    for position, _, text, *_ in deductions:
        if not isinstance(position, tuple):
            name = code(function.header.parameters[position].name) if isinstance(position, int) else f"the {position}"
            places.setdefault("the result" if position == "return" else name, []).append(text)
    listed = [say("`{}` on {}", " ".join(texts), name) for name, texts in places.items()]
    if arguments := sum(isinstance(deduction.position, tuple) for deduction in deductions):
        listed.append(say("`align` on {} call argument{}", arguments, "s" * (arguments > 1)))
    more = f", and {len(listed) - _MOST_LISTED} more" * (len(listed) > _MOST_LISTED)
    message = say("Can be written: {}{}", join(", ", listed[:_MOST_LISTED]), more)
    return Problem(*function.entity.name_span, "deduced-attributes", message, "remark")


def remarks(function: Function, settings: Settings) -> list[Problem]:
    """Spans are relative to the function's entity."""
    span = function.body.span
    found = [_warning(function, each) for each in function.summary.remember(contradictions, function.evaluation)]
    for allocation in function.allocations:
        missed = allocation.obstacle is not None
        if settings.remark_heap_to_stack_missed if missed else settings.remark_heap_to_stack:
            text, notes = heap.judge(function, allocation.index).paragraph
            remark = Problem(*span(allocation.index), "heap-to-stack", without_stop(text), "remark", notes)
            found.append(replace(remark, code="heap-to-stack-missed") if missed else remark)
    if settings.remark_deduced_attributes and (writable := [each for each in function.deductions() if each.writable]):
        found.append(_deduced(function, writable))
    for index, align in function.raisable if settings.remark_raise_alignment else ():
        message = say("This access is {}-aligned, but states `align {}`", align, function.summary.accesses[index])
        found.append(Problem(*span(index), "raise-alignment", message, "remark", values.of_access(function, index)))
    return found
