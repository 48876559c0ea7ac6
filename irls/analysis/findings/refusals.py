"""What the text alone says against a stack slot, whichever way the pointer was followed to an instruction."""

from irls.analysis import meanings
from irls.analysis.meanings import REFUSE, Meaning
from irls.analysis.solve import libcalls
from irls.analysis.solve.facts import MAX_ALIGN
from irls.analysis.solve.sites import Site
from irls.analysis.solve.summary import Summary
from irls.ir.values import integer_value


def meaning_at(summary: Summary, at: int) -> Meaning:
    site = summary.sites.get(at)
    return site.meaning if site else meanings.of_form(summary.body.instructions[at].form)


def refusing_word(summary: Summary, at: int) -> str:
    """For an instruction that makes, uses or frees the object.

    A slot exists before it is zeroed and is the same on each turn, so a promise that it is unchanging can turn false.
    """
    rules = meaning_at(summary, at).heap
    return rules.get(REFUSE) or rules.get("unchanging", "")


def must_stay_tail(summary: Summary, at: int) -> bool:
    """Whether a call that would lose its `tail` cannot, since the program counts on the frame being reused."""
    flags = summary.body.instructions[at].form.flags
    return "musttail" in flags or ("tail" in flags and "guaranteed-tail" in meaning_at(summary, at).heap)


def stated_align(summary: Summary, at: int, slot: int) -> int:
    """The alignment that a call states of the pointer in `slot`. One that is not a constant may be any."""
    instruction, site = summary.body.instructions[at], summary.sites[at]
    assert instruction.form.call
    if "stated-align" not in site.meaning.heap:
        return 1
    if site.intrinsic == "ptrmask":
        # Rounding down stays inside the object only if that is aligned.
        mask = integer_value(instruction.args[1])
        return mask & -mask if mask else MAX_ALIGN
    if slot < len(site.parameters):
        return int(site.parameters[slot].get("align", 1))
    for tag, slots in instruction.form.call.bundles if site.intrinsic == "assume" else ():
        if tag == "align" and slot == slots[0] and len(slots) > 1:
            align = integer_value(instruction.args[slot + 1])
            return align & -align if align else MAX_ALIGN
    return 1


def hides_alignment(allocation: Site) -> bool:
    """Whether the allocator may give more alignment than it states, which code out of view may count on."""
    allocator = allocation.allocator
    assert allocator
    return allocator.align is None and allocator.family not in libcalls.FAMILIES and "align" not in allocation.result
