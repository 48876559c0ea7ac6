"""Why a fact does not hold: the shortest chain of calls down to one instruction, ties going to the earlier text.

Evidence is found on demand, from the final solution, so it never cites an assumption that was later withdrawn.
"""

from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from irls.analysis.attributes.captures import Use
from irls.analysis.solve import facts
from irls.analysis.solve.function import Function


class Question(NamedTuple):
    """Why a function has an `effect` or writes `memory`, or why `name` is `captured`, `freed` or `accessed`."""

    kind: Literal["effect", "memory", "captured", "freed", "accessed"]
    bits: int = 0
    name: str = ""


class Step(NamedTuple):
    """`slot` is the operand that holds the pointer, where the question is about one."""

    function: Function
    question: Question
    at: int
    rule: str
    slot: int | None = None


_Cause = tuple[tuple[Step, ...], tuple[Function, Question] | None]


def _into_callee(step: Step) -> _Cause:
    """Goes on in the callee's body, or ends with the reason why that cannot be done."""
    function, question, at, _, slot = step
    site, callee = function.site(at), function.other(function.site(at).target)
    added = site.traits.added_effects if question.kind == "effect" else site.traits.added_memory
    if slot is None and added & question.bits:
        rule = "volatile" if site.volatile else "returns-twice" if "returns_twice" in site.attributes else "bundle"
    elif "?" in site.attributes:
        rule = "unknown-word"
    elif site.target is None and not site.intrinsic:
        rule = "indirect"
    elif site.allocator and site.frees is not None and (slot is None and question.bits == facts.FREES):
        rule = "free"
    elif slot is not None and callee and slot >= len(callee.header.parameters):
        rule = "variadic"
    elif callee and callee.exact:
        name = "" if slot is None else callee.header.parameters[slot].name
        if slot is not None and callee.header.parameters[slot].type.kind != "ptr":
            return (step._replace(rule="untracked"),), None
        bits = question.bits
        if question.kind == "captured":
            # A shifted null test or an integer result widens what the callee itself does.
            bits = bits & facts.EVERYTHING | (bits & facts.ADDRESS and facts.IS_NULL)
            bits |= bits << facts.RET if callee.summary.traits.result != "ptr" else 0
        elif question.kind == "effect" and bits == facts.RECURSES:
            bits = facts.CALLS_BACK
        return (step,), (callee, Question(question.kind, bits, name))
    elif callee:
        rule = "opaque" if callee.summary.opaque else "replaceable"
    else:
        entity = function.module.symbols.get(site.target or "")
        rule = "broken" if entity and entity.kind == "function" else "library" if site.library else "declared"
    return (step._replace(rule=rule),), None


def _from_use(function: Function, question: Question, use: Use) -> _Cause:
    step = Step(function, question, use.at, use.rule, use.slot)
    return _into_callee(step._replace(rule="call")) if use.rule == "argument" else ((step,), None)


def _causes(function: Function, question: Question) -> Iterator[_Cause]:
    kind, bits, name = question
    if kind in ("effect", "memory"):
        for at, rule, effects, memory in sorted(function.evaluation.causes()):
            if bits & (effects if kind == "effect" else memory):
                step = Step(function, question, at, rule)
                yield _into_callee(step) if rule == "call" else ((step,), None)
        return
    uses = function.trace(name).uses
    for use in uses:
        if {"captured": use.captures & bits, "freed": use.freed, "accessed": use.access & bits}[kind]:
            yield _from_use(function, question, use)
    if kind == "accessed":
        yield from _causes(function, Question("captured", facts.PROVENANCE, name))
    elif kind == "freed" and (escape := function.evaluation.escapes_before_a_free(name)) is not None:
        later = filter(function.flow.runs_after(escape), function.evaluation.freeing)
        steps, following = _into_callee(Step(function, Question("effect", facts.FREES), next(later), "call"))
        yield (Step(function, question, escape, "escapes-first"), *steps), following


def _search(causes: Iterator[_Cause]) -> list[Step]:
    """Breadth first. A chain is a linked list, so that long ones share their beginnings."""
    queue: deque[tuple[Iterator[_Cause], int]] = deque([(causes, -1)])
    links: list[tuple[tuple[Step, ...], int]] = []
    seen = set()
    while queue:
        causes, parent = queue.popleft()
        for steps, following in causes:
            links.append((steps, parent))
            if following is None:
                queue.clear()
                break
            if (key := (following[0].entity, following[1])) not in seen:
                seen.add(key)
                queue.append((_causes(*following), len(links) - 1))
    chain: list[Step] = []
    link = len(links) - 1
    while link >= 0:
        steps, link = links[link]
        chain += reversed(steps)
    return chain[::-1]


def why(function: Function, question: Question) -> list[Step]:
    """Empty where the fact holds."""
    return _search(_causes(function, question))


def why_use(function: Function, question: Question, use: Use) -> list[Step]:
    """The chain that starts at one use."""
    return _search(iter([_from_use(function, question, use)]))
