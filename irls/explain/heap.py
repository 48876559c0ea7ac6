"""Words the heap-to-stack decision for one allocation."""

from irls.analysis.attributes.captures import Use
from irls.analysis.findings.heap import LARGEST, SHARED, Allocation
from irls.analysis.solve import facts
from irls.analysis.solve.evidence import Question, Step, why_use
from irls.analysis.solve.function import Function
from irls.explain import chains
from irls.explain.chains import Paragraph, callee_name, note_at
from irls.prose import say, sentence
from irls.text import Note

_OBSTACLES = {
    "opaque": "the function has `{word}`, and irls has no rule by which a stack slot is safe with that",
    "word": "it meets {kind}`{word}`, and irls has no rule by which a stack slot is safe with that",
    "word-in-callee": "{callee} uses it in a way for which irls has no rule by which a stack slot is safe",
    "promise": "it may meet `{word}`, which could turn false of a slot that is zeroed or used again",
    "align-over": "its alignment of {align} can take that much of the stack, which is over the limit of {limit}",
    "align-hidden": "its allocator states no alignment, and code that irls does not follow may count on any",
    "layout": "the data layout is not known, and so neither is the address space of the stack",
    "contents": "`allockind` does not say whether the memory is zeroed or uninitialised",
    "size-unknown": "its size is not a constant",
    "size-zero": "its size is 0, for which the allocator may return null",
    "size-over": "its {size} bytes are over the limit of {limit}",
    "align-unknown": "its alignment is not a constant power of two",
    "address-space": "it is used in an address space that the stack is not in",
    "call-form": "the call to {callee} is `musttail`, or has a bundle or a result, so it cannot be removed",
    "recursive": "the function may be recursive, so its frames could overflow the stack",
    "returns-twice": "{callee} can return twice, so two of its objects could be live at once",
    "resized": "{callee} resizes it, which needs a heap pointer",
    "other-family": "{callee} frees it, but belongs to another allocator",
    "shared-free": "{callee} may be given another pointer too, so that call can neither stay nor go",
    "shared-marker": "a lifetime marker may refer to it or to another object",
    "musttail": "{callee} may reach it, in a `musttail` or other guaranteed tail call, when the frame is gone",
    "gpu-atomic": "it is accessed atomically, which a GPU cannot do on its stack",
    "overlaps": "the previous turn's object may still be in use when the call runs again",
}
_NOESCAPE = say(
    "Assumption: if the callee keeps the pointer to itself, `__attribute__((noescape))` on its parameter says so; "
    "it must also be `nofree` and `nosync`."
)


def _chain(function: Function, allocation: Allocation, use: Use) -> list[Step]:
    if captured := use.captures & ~facts.IS_NULL:
        return why_use(function, Question("captured", captured, allocation.name), use)
    return why_use(function, Question("freed", 0, allocation.name), use) if use.freed else []


def _escape(function: Function, allocation: Allocation, use: Use) -> tuple[str, tuple[Note, ...]]:
    if chain := _chain(function, allocation, use):
        return chains.cause(function, chain), chains.notes(function, chain)
    clause = say(
        "{} gives it to code that is not `nosync`, which could lend it to other threads", callee_name(function, use.at)
    )
    return clause, (note_at(function, function, use.at, sentence(clause)),)


def _skipped(function: Function, allocation: Allocation, at: int) -> Note:
    if at == allocation.index:
        message = "The call can run again before this object is freed."
    elif function.flow.successors[function.body.block_of[at]] and function.passes_control(at):
        message = "Nothing shows that this loop ends, and the free comes after it."
    elif function.passes_control(at):
        message = "The function can end here without freeing it."
    else:
        message = "This may unwind or never come back, and then the free does not run."
    return note_at(function, function, at, message)


def _missed(function: Function, allocation: Allocation) -> Paragraph:
    assert allocation.obstacle
    rule, at, use, skips_free, word = allocation.obstacle
    if use is None:
        limit, call = function.settings.heap_limit, function.body.instructions[at].form.call
        clause: str = say(
            _OBSTACLES[rule],
            size=allocation.size,
            align=allocation.align,
            word=word,
            kind="the bundle " * any(bundle.tag == word for bundle in (call.bundles if call else ())),
            limit=LARGEST if limit is None else min(limit, LARGEST),
            callee=callee_name(function, at),
        )
        notes: tuple[Note, ...] = (note_at(function, function, at, sentence(clause)),) * (at != allocation.index)
    else:
        clause, notes = _escape(function, allocation, use)
        if skips_free is not None:
            notes += (_skipped(function, allocation, skips_free),)
        elif rule == "gpu-escapes":
            notes += (note_at(function, function, allocation.index, "On a GPU no other thread can reach the stack."),)
        if allocation.family == SHARED and use.rule == "argument":
            notes += (note_at(function, function, use.at, _NOESCAPE),)
    stays = "stays globalized, in slower shared memory" if allocation.family == SHARED else "stays on the heap"
    return Paragraph(say("`{}` {}: {}.", allocation.name, stays, clause), notes)


def _movable(function: Function, allocation: Allocation) -> Paragraph:
    site, callee = function.site(allocation.index), callee_name(function, allocation.index)
    basis = say("its `allockind`") if "allockind" in site.attributes else "its name"
    notes = [
        note_at(function, function, allocation.index, say("Relies on {} being an allocator, by {}.", callee, basis))
    ]
    if allocation.escape:
        why = "it escapes, but its free always runs before the function ends"
        notes.append(note_at(function, function, allocation.escape.at, "It escapes here."))
    else:
        why = "it does not escape, and nothing else frees it"
    notes += [
        note_at(function, function, free, "This free is removed.") for free in allocation.frees[: chains.MOST_STEPS]
    ]
    move = "need not be globalized, and can move" if allocation.family == SHARED else "can move"
    text = say("`{}` ({} bytes) {} to the stack: {}.", allocation.name, allocation.size, move, why)
    return Paragraph(text, tuple(notes))


def decision(function: Function, allocation: Allocation) -> Paragraph:
    return (_missed if allocation.obstacle else _movable)(function, allocation)


def reason(function: Function, allocation: Allocation) -> str:
    return decision(function, allocation).text
