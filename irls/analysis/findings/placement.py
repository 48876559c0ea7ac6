"""What a use asks of the place where an object lives, beyond keeping it alive. Only heap-to-stack cares."""

from irls.analysis.attributes.captures import Trace, Use
from irls.analysis.control.flow import Flow
from irls.analysis.findings import refusals
from irls.analysis.solve import facts


def hazards(flow: Flow, use: Use) -> int:
    """The bits `CAST` to `REFUSED` of `facts`, through callees too."""
    form, rules = flow.body.instructions[use.at].form, refusals.meaning_at(flow.summary, use.at).heap
    found = flow.calls[use.at].arguments[use.slot].hazards if use.rule == "argument" else 0
    if "address-space" in rules and form.result and form.result.scalar.size not in (0, flow.summary.stack_space):
        found |= facts.CAST
    found |= facts.ATOMIC * ("atomic" in rules)
    return found | facts.REFUSED * bool(refusals.refusing_word(flow.summary, use.at))


def stated_align(flow: Flow, use: Use) -> int:
    """The most alignment that the use, or an access in a callee, takes for granted."""
    if use.at in flow.calls:
        inside = flow.calls[use.at].arguments[use.slot].stated_align if use.rule == "argument" else 1
        return max(inside, refusals.stated_align(flow.summary, use.at, use.slot))
    return flow.summary.accesses.get(use.at, 1) if use.access else 1


def derived_align(flow: Flow, found: Trace) -> int:
    """The most that `!align` or a result's `align` says of a copy of the pointer."""
    summary = flow.summary
    calls = filter(None, (summary.sites.get(flow.body.defs.get(name, -1)) for name in found.derived))
    return max([*(summary.aligned.get(name, 1) for name in found.derived), *(c.result.get("align", 1) for c in calls)])
