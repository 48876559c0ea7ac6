"""A variable, a merge or a field that holds a harmful constant when an instruction takes it, such as null or a 0.

That must be so on every path, or on one that only flags among the parameters choose, after which the instruction runs
in any case: two tests may be tied by what callers pass. Optimised code is left alone.
"""

from collections.abc import Callable

from irls.analysis.control.constants import literal
from irls.analysis.findings.finding import Chain
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.knowledge import single
from irls.analysis.findings.paths.plain import follows
from irls.analysis.findings.paths.terms import ALLOCATION, PARAMETER, Stage
from irls.analysis.findings.paths.walk import Walk
from irls.ir.types import Type
from irls.ir.values import Value

MOST_MISSES = 3
"""How many paths may bring another value before the search ends."""


def _sources(inspection: Inspection, value: Value, type_: Type, harmful: Callable[[int], bool]) -> list[int]:
    """The instructions that may give it such a constant."""
    body, places = inspection.body, inspection.places
    if (found := places.defining(inspection.ranges.source(value))) is None:
        return []

    def is_harmful(operand: Value) -> bool:
        return (number := literal(operand, type_)) is not None and harmful(number)

    def stores_one(at: int) -> bool:
        op, _, form, args, _ = body.instructions[at]
        return op == "store" and form.types[0] is type_ and is_harmful(args[0])

    at, instruction = found
    if instruction.op == "phi":
        return [at] * any(is_harmful(entry.value) for entry in instruction.entries)
    if instruction.op != "load":
        return []
    if slot := places.slots.get(at):
        return list(filter(stores_one, slot.stores))
    holder = inspection.surely_into(instruction.args[0])
    if holder is None or not holder[0].is_new:
        return []
    target, offset = holder
    site = inspection.summary.sites.get(target.at)
    zeroing = [target.at] * bool(site and site.allocator and site.allocator.contents == "zeroed")
    zeroing += [each.at for each in target.events if inspection.zeroed(each.at)]
    stores = [each.at for each in target.events if stores_one(each.at) and each.offset(target)[0] == offset]
    return zeroing * harmful(0) + stores


def _finds_null(walk: Walk, step: Stage) -> bool:
    """A cast to a base class, and a `new` that may fail, hand null on. That is no sign that it ever comes."""
    form, operands = (step.guess.form, step.guess.operands) if step.guess else (None, ())
    if form is None or form.op != "icmp" or form.types[0].kind != "ptr":
        return False
    return all(single(walk.knowledge.values(each, 64, step.facts)) == 0 for each in operands)


def _is_chosen_by_flags(walk: Walk, last: Stage) -> bool:
    """A call on the side that is chosen may report an error and never return, whether or not it says so."""
    inspection, body = walk.inspection, walk.inspection.body
    for step in last.back():
        if not step.guess or not step.parent:
            continue
        source, (_, first, stop, _) = step.parent.block, body.blocks[step.block]
        is_branch = body.instructions[body.blocks[source].stop - 1].op == "br" and body.cfg.cycle[source] < 0
        if not is_branch or step.guess.sources & ~(PARAMETER | ALLOCATION):
            return False
        if _finds_null(walk, step):
            return False
        sites = (inspection.summary.sites.get(at) for at in range(first, stop))
        calls = any(site and not site.library and not site.intrinsic for site in sites)
        if calls and step.guess.sources & PARAMETER and not follows(inspection, step.block, source):
            return False
    return walk.is_plain(last, None, ALLOCATION) and walk.is_believable(last)


def held_constant(
    inspection: Inspection, at: int, value: Value, type_: Type, harmful: Callable[[int], bool]
) -> tuple[int, Chain] | None:
    """The constant, and the chain to instruction `at`."""
    if inspection.survey.optimised or inspection.summary.returns_twice is not None:
        return None
    if not (sources := _sources(inspection, value, type_, harmful)):
        return None
    walk, found, misses = Walk(inspection, [at], [at], exact=True), None, 0
    for step, _ in walk:
        step.ended = True
        symbol, number = walk.terms.of(value, type_, step)
        passed = [each for each in sources if inspection.body.block_of[each] in step.latest]
        if symbol or not harmful(number) or not passed or any(each.widened for each in step.back()):
            if (misses := misses + 1) > MOST_MISSES:
                break
            continue
        last = max(passed, key=lambda each: (inspection.flow.order.may_precede(each, at), each))
        shown = "null" if type_.kind == "ptr" else str(number)
        found = number, (inspection.link("becomes", last, shown),)
        if _is_chosen_by_flags(walk, step):
            return number, found[1] + walk.route(step, None)
    return found if walk.complete and not misses else None
