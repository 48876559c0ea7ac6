"""What a use asks of the place where an object lives, beyond keeping it alive. Only heap-to-stack cares.

The answers travel in the `hazards` and `stated_align` of each event's fate, and so through transfers too.
"""

from functools import lru_cache

from irls.analysis import meanings
from irls.analysis.meanings import REFUSE, Meaning
from irls.analysis.solve import facts
from irls.analysis.solve.facts import MAX_ALIGN, Behaviour, Fate
from irls.analysis.solve.summary import Summary
from irls.ir.instructions import Form
from irls.ir.values import integer_value


def meaning_at(summary: Summary, at: int) -> Meaning:
    site = summary.sites.get(at)
    return site.meaning if site else meanings.of_form(summary.body.instructions[at].form)


def refusing_word(meaning: Meaning) -> str:
    """Of an instruction that makes, uses or frees the object.

    A slot exists before it is zeroed and is the same on each turn, so a promise that it is "unchanging" can turn false.
    """
    return meaning.heap.get(REFUSE) or meaning.heap.get("unchanging", "")


def _hazards(meaning: Meaning) -> int:
    """An access that does not state its alignment may count on as much of it as code out of view."""
    hazards = facts.ATOMIC * ("atomic" in meaning.heap) | facts.UNSEEN * ("implied-align" in meaning.heap)
    return hazards | facts.REFUSED * bool(refusing_word(meaning))


@lru_cache(maxsize=1 << 14)
def accessed(form: Form, access: int, align: int) -> Fate:
    """Of the address of a load, a store or an atomic operation. The outside world sees a volatile one."""
    return Fate(facts.EVERYTHING * ("volatile" in form.flags), access, False, _hazards(meanings.of_form(form)), align)


def placed(summary: Summary, at: int, slot: int, fate: Fate) -> Fate:
    """`fate`, for any other operand."""
    meaning, result = meaning_at(summary, at), summary.body.instructions[at].form.result
    hazards = _hazards(meaning)
    if "address-space" in meaning.heap and result and result.scalar.size not in (0, summary.stack_space):
        hazards |= facts.CAST
    align = stated_align(summary, at, slot) if at in summary.sites else 1
    if align > 1 and _assumes_at_an_offset(summary, at, slot):
        hazards |= facts.ASKEW
    if not hazards and align <= fate.stated_align:
        return fate
    return Fate(*fate[:3], fate.hazards | hazards, max(fate.stated_align, align))


def _assumes_at_an_offset(summary: Summary, at: int, slot: int) -> bool:
    """`"align"(ptr %p, i64 16, i64 8)` says that the place 8 bytes before `%p` is aligned."""
    _, _, form, args, _ = summary.body.instructions[at]
    bundles = form.call.bundles if form.call else ()
    offsets = (offset for tag, slots in bundles if tag == "align" and slot in slots[:1] for offset in slots[2:])
    return any(integer_value(args[offset]) != 0 for offset in offsets)


def at_call(summary: Summary, at: int, behaviour: Behaviour) -> Behaviour:
    site = summary.sites[at]
    if not site.meaning.heap:
        return behaviour
    fates = [placed(summary, at, slot, fate) for slot, fate in enumerate(behaviour.arguments)]
    return Behaviour(behaviour.effects, behaviour.memory, tuple(fates))


def stated_align(summary: Summary, at: int, slot: int) -> int:
    """The "stated-align" of the pointer that a call has in `slot`. One that is not a constant may be any."""
    instruction, site = summary.body.instructions[at], summary.sites[at]
    assert instruction.form.call
    if site.intrinsic == "ptrmask":
        # The result is the same place in the object only if its address has none of the bits that the mask clears.
        mask = integer_value(instruction.args[1], instruction.form.types[1].scalar.size)
        return min(1 << (~mask).bit_length(), MAX_ALIGN) if mask is not None and mask < 0 else MAX_ALIGN
    if slot < len(site.parameters):
        return int(site.parameters[slot].get("align", 1))
    for tag, slots in instruction.form.call.bundles if site.intrinsic == "assume" else ():
        if tag == "align" and slot == slots[0] and len(slots) > 1:
            align = integer_value(instruction.args[slot + 1])
            return align & -align if align else MAX_ALIGN
    return 1


def promised(summary: Summary, at: int) -> Fate | None:
    """What a load's metadata, or the attributes of a call's result, ask of the pointer that it gives."""
    site, meaning = summary.sites.get(at), meaning_at(summary, at)
    if not meaning.heap:
        return None
    align = int(site.result.get("align", 1)) if site else summary.aligned.get(summary.body.names[at] or "", 1)
    hazards = facts.REFUSED * (REFUSE in meaning.heap)
    return Fate(0, 0, False, hazards, align) if hazards or align > 1 else None
