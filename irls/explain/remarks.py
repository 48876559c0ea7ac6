"""A function's optimization remarks, and its warnings."""

from dataclasses import replace

from irls.analysis.attributes.deductions import Deduction
from irls.analysis.solve.function import Function
from irls.explain import heap, trails
from irls.explain.warnings import warning
from irls.prose import code, join, say, without_stop
from irls.settings import Settings
from irls.text import Problem

_MOST_LISTED = 6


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
    found = [warning(function, finding) for finding in function.findings]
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
        found.append(Problem(*span(index), "raise-alignment", message, "remark", trails.of_access(function, index)))
    return found
