"""What a use asks of the place where an object lives, beyond keeping it alive. Only heap-to-stack cares."""

from irls.analysis.attributes.captures import Use
from irls.analysis.control.flow import Flow
from irls.analysis.solve import facts


def hazards(flow: Flow, use: Use) -> int:
    """The bits `CAST`, `ATOMIC` and `LENT` of `facts`, through callees too."""
    if use.rule == "argument":
        return flow.calls[use.at].arguments[use.slot].hazards
    form = flow.body.instructions[use.at].form
    if use.rule == "cast" and form.result and form.result.scalar.size not in (0, flow.summary.stack_space):
        return facts.CAST
    return facts.ATOMIC if form.orderings else 0


def stated_align(flow: Flow, use: Use) -> int:
    """The most alignment that the use, or an access in a callee, takes for granted."""
    if use.rule == "argument":
        written: int = flow.summary.sites[use.at].parameters[use.slot].get("align", 1)
        return max(written, flow.calls[use.at].arguments[use.slot].stated_align)
    return flow.summary.accesses.get(use.at, 1) if use.access else 1
