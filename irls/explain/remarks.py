"""A function's optimization remarks, and its warnings."""

from collections.abc import Callable, Iterable, Iterator

from irls.analysis.attributes.deductions import Deduction
from irls.analysis.solve.function import Function
from irls.analysis.solve.summary import Summary
from irls.explain import heap, trails
from irls.explain.warnings import warning
from irls.prose import code, join, say, without_stop
from irls.settings import Settings
from irls.text import Problem

_MOST_LISTED = 6


def _deduced(summary: Summary, deductions: tuple[Deduction, ...]) -> str:
    places: dict[str, list[str]] = {}
    for each in deductions:
        if not isinstance(position := each.position, tuple):
            name = code(summary.header.parameters[position].name) if isinstance(position, int) else f"the {position}"
            places.setdefault("the result" if position == "return" else name, []).append(each.to_write)
    listed = [say("`{}` on {}", " ".join(texts), name) for name, texts in places.items()]
    if arguments := sum(isinstance(deduction.position, tuple) for deduction in deductions):
        listed.append(say("`align` on {} call argument{}", arguments, "s" * (arguments > 1)))
    more = f", and {len(listed) - _MOST_LISTED} more" * (len(listed) > _MOST_LISTED)
    return say("Can be written: {}{}", join(", ", listed[:_MOST_LISTED]), more)


def warnings(function: Function, _: Settings) -> Iterator[Problem]:
    return (warning(function, finding) for finding in function.findings)


def _on_allocations(function: Function, missed: bool) -> Iterator[Problem]:
    for allocation in function.allocations:
        if missed == (allocation.obstacle is not None):
            text, notes = heap.judge(function, allocation.index).paragraph
            span, message = function.body.span(allocation.index), without_stop(text)
            yield Problem(*span, "heap-to-stack-missed" if missed else "heap-to-stack", message, "remark", notes)


def _movable(function: Function, settings: Settings) -> Iterable[Problem]:
    return _on_allocations(function, False) if settings.remark_heap_to_stack else ()


def _missed(function: Function, settings: Settings) -> Iterable[Problem]:
    return _on_allocations(function, True) if settings.remark_heap_to_stack_missed else ()


def _raisable(function: Function, settings: Settings) -> Iterator[Problem]:
    for index, align in function.raisable if settings.remark_raise_alignment else ():
        message = say("This access is {}-aligned, but states `align {}`", align, function.summary.accesses[index])
        notes = trails.of_access(function, index)
        yield Problem(*function.body.span(index), "raise-alignment", message, "remark", notes)


def _writable(function: Function, settings: Settings) -> Iterator[Problem]:
    if settings.remark_deduced_attributes and (writable := function.writable):
        message = function.summary.remember(_deduced, tuple(writable))
        yield Problem(*function.entity.name_span, "deduced-attributes", message, "remark")


KINDS: tuple[Callable[[Function, Settings], Iterable[Problem]], ...] = _movable, _missed, _raisable, _writable
"""Those most worth showing first. Each words a remark only when it is asked for the next."""


def remarks(function: Function, settings: Settings) -> list[Problem]:
    """Spans are relative to the function's entity."""
    return [problem for kind in (warnings, *KINDS) for problem in kind(function, settings)]
