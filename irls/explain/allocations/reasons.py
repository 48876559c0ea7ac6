"""The one reason for a verdict, in the author's terms: their names and their lines, and no value of the IR.

It shortens what `explain/heap.py` says, and never says more: a doubtful step stays a "may".
"""

from enum import Enum, auto
from typing import NamedTuple

from irls.analysis.findings.heap import LARGEST, Bar, Obstacle
from irls.analysis.solve.evidence import Step
from irls.analysis.solve.function import Function
from irls.analysis.solve.rules import Rule
from irls.explain.allocations.calls import Call, Inside, frames_at, library_names
from irls.explain.allocations.holders import name_at
from irls.explain.allocations.library import familiar
from irls.explain.demangling import plain_name
from irls.explain.heap import Judgement, Verdict, judge
from irls.ir.values import Const, is_global
from irls.prose import say


class Cause(Enum):
    """What the advice goes by."""

    NONE = auto()
    LARGE = auto()
    VARIES = auto()
    WRAPPED = auto()
    FILLED = auto()
    """A callee allocates it, and stores it through a parameter."""
    GROWS = auto()
    RETURNED = auto()
    STORED = auto()
    UNSEEN = auto()
    """It is passed to a function whose body is in another file."""


class Reason(NamedTuple):
    """`step` is the instruction of the allocating function that the clause speaks of."""

    verdict: Verdict
    clause: str
    cause: Cause = Cause.NONE
    step: int | None = None
    certain: bool = False


_BARS = {
    Bar.SIZE_UNKNOWN: ("its size is known only at run time", Cause.VARIES),
    Bar.RESIZED: ("it may be resized", Cause.VARIES),
    Bar.SHARED_FREE: ("the call that frees it may free another object instead", Cause.VARIES),
    Bar.OVERLAPS: ("one turn's object may still be in use in the next", Cause.NONE),
}
_OUT_OF_VIEW = (Rule.DECLARED, Rule.VARIADIC, Rule.REACHED, Rule.LIBRARY, Rule.REPLACEABLE, Rule.OPAQUE, Rule.BROKEN)


def _called(function: Function, index: int) -> str:
    return next((say("`{}`", familiar(name)) for name in library_names(function, index)), "the callee")


def _seen_or_freed(function: Function, obstacle: Obstacle) -> str:
    """For one that is local, but has no free of its own that is sure to run."""
    event, end = obstacle.event, obstacle.survival.at if obstacle.survival else None
    if event and event.fate.freed and (event.rule is Rule.INSIDE or not event.fate.captures):
        return say("{} may free it", _called(function, event.at))
    if end is not None and end in function.summary.sites and not function.passes_control(end):
        return "other code may see it, and a call before its free may never return"
    return "its address may become known, and no free in this function is sure to run"


def _local(call: Call, judgement: Judgement) -> Reason:
    function, index = call.function, call.at
    allocation, allocator = function.allocation(index), function.site(index).allocator
    obstacle = allocation.obstacle if allocation else None
    if allocation and obstacle and obstacle.bar is Bar.SIZE_OVER:
        limit = LARGEST if function.settings.heap_limit is None else min(function.settings.heap_limit, LARGEST)
        clause = f"it {'may be' if allocation.is_bound else 'is'} over the stack limit of {limit} bytes"
        return Reason(Verdict.LOCAL, clause, Cause.VARIES if allocation.is_bound else Cause.LARGE)
    if obstacle and obstacle.bar is Bar.ESCAPES:
        return Reason(Verdict.LOCAL, _seen_or_freed(function, obstacle), Cause.WRAPPED)
    if obstacle:
        return Reason(Verdict.LOCAL, *_BARS.get(obstacle.bar, (judgement.cause, Cause.NONE)))
    if allocator and allocator.kind in ("duplicate", "realloc"):
        cause = Cause.GROWS if allocator.kind == "realloc" else Cause.VARIES
        return Reason(Verdict.LOCAL, say("{} works only on the heap", _called(function, index)), cause)
    cause = Cause.WRAPPED if function.lifetime(index).is_result else Cause.FILLED
    return Reason(Verdict.LOCAL, say("it is allocated inside {}", _called(function, index)), cause)


def _is_result(function: Function, step: Step) -> bool:
    """Whether the step stores to the function's own result, in memory that the caller gives for it."""
    root = function.summary.places.place(step.holder).root if step.holder else None
    return any(each.name == root and "sret" in each.attributes for each in function.header.parameters)


def _stored(call: Call, home: Step, last: Step, verb: str) -> tuple[str, Cause]:
    function = call.function
    if last.rule is Rule.HANDED and _is_result(function, home):
        return f"it {verb} returned", Cause.RETURNED
    name = name_at(function, frames_at(function, home.at), home.at, home.holder) if home.holder else ""
    if last.rule is Rule.HANDED:
        where: str = say("in `{}`, which the caller can reach", name) if name else "where the caller can reach it"
    elif is_global(root := last.function.summary.places.place(last.holder or "null").root):
        where = say(
            "in the global `{}`", name_at(last.function, [], last.at, last.holder or root) or plain_name(str(root))
        )
    else:
        where = say("in `{}`, where other code may find it", name) if name else "where other code may find it"
    return say("it {} stored {}", verb, where), Cause.STORED


def _lost(function: Function, at: int) -> str:
    return "irls loses track of it" + say(" inside {}", _called(function, at)) * bool(library_names(function, at))


def _way_out(call: Call, judgement: Judgement) -> Reason:
    function, chain = call.function, judgement.way_out
    last, verb = chain[-1], "is" if all(step.certain for step in chain[:-1]) else "may be"
    # A chain comes back from a callee that only stores the pointer, and then has more steps here.
    home = next(step for step in reversed(chain) if step.function.entity is function.entity)
    instruction, frames = last.function.body.instructions[last.at], frames_at(last.function, last.at)
    in_library = bool(frames) and not frames[0].is_own
    to_global = is_global(last.function.summary.places.place(last.holder or "null").root)
    # A library's store through a pointer that the model has lost shows only that it is lost.
    is_store = last.rule is Rule.HANDED or (last.rule is Rule.PUBLISHED and (to_global or not in_library))
    verdict, cause = Verdict.UNKNOWN, Cause.NONE
    if last.rule is Rule.RETURN and last is home:
        event = function.lifetime(call.at).event
        how = "returned" if event and event.rule is Rule.RETURN else "reachable from the result"
        verdict, clause, cause = judgement.verdict, f"it {verb} {how}", Cause.RETURNED
    elif is_store and judgement.verdict is Verdict.OUTLIVES:
        verdict, (clause, cause) = judgement.verdict, _stored(call, home, last, verb if last.certain else "may be")
    elif in_library:
        clause = _lost(function, home.at)
    elif last.rule in _OUT_OF_VIEW and last.callee:
        clause = say("it {} passed to `{}`, which may keep it", verb, familiar(name := plain_name(last.callee)))
        is_fixed = last.rule is Rule.LIBRARY or name.startswith(("std::", "core::", "alloc::"))
        cause = Cause.NONE if is_fixed or function.other(last.callee) else Cause.UNSEEN
    elif instruction.form.call and isinstance(instruction.callee, Const) and instruction.callee.op == "asm":
        clause = f"it {verb} passed to inline assembly"
    elif last.rule is Rule.INDIRECT:
        clause = f"it {verb} passed to a function that is chosen at run time"
    elif last.rule in (Rule.PTRTOINT, Rule.DIFFERENCE):
        clause = f"its address {verb} turned into an integer"
    else:
        clause = _lost(function, home.at)
    return Reason(verdict, clause, cause, home.at, judgement.certain)


def reason(call: Call) -> Reason:
    function, index, _, inside = call
    if inside is Inside.GONE:
        return Reason(Verdict.LOCAL, say("{} uses it only while it runs", _called(function, index)))
    if inside is Inside.LOST:
        clause = say("irls cannot follow what {} may allocate", _called(function, index))
        return Reason(Verdict.UNKNOWN, clause)
    judgement = judge(function, index)
    if judgement.verdict is Verdict.STACK:
        allocation = function.allocation(index)
        escapes = allocation and allocation.escape
        return Reason(Verdict.STACK, "it is always freed in time" if escapes else "it does not escape")
    if judgement.verdict is Verdict.LOCAL:
        return _local(call, judgement)
    return _way_out(call, judgement) if judgement.way_out else Reason(judgement.verdict, judgement.cause)
