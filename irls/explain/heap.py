"""Words the verdict on one allocation: whether it can move to the stack, and else whether it outlives its function."""

from enum import Enum
from typing import NamedTuple

from irls.analysis.findings.heap import LARGEST, SHARED, Allocation, Bar
from irls.analysis.findings.locality import Lifetime
from irls.analysis.memory.events import Event
from irls.analysis.memory.ownership import Survival
from irls.analysis.solve import facts
from irls.analysis.solve.evidence import ESCAPE, Question, Step, capture_of, resizes, why_events
from irls.analysis.solve.function import Function
from irls.analysis.solve.rules import Rule
from irls.explain import chains
from irls.explain.chains import Paragraph, callee_name, note_at
from irls.ir.values import is_global
from irls.prose import code, say, sentence
from irls.text import Note


class Verdict(Enum):
    STACK = "can move to the stack"
    LOCAL = "is local"
    OUTLIVES = "outlives the function"
    UNKNOWN = "could not tell"


class Judgement(NamedTuple):
    """`cause` is the one reason, as a clause, and `paragraph` the whole explanation."""

    verdict: Verdict
    cause: str
    paragraph: Paragraph
    way_out: tuple[Step, ...] = ()
    """For one that is not local."""
    certain: bool = False
    """Whether it surely outlives the function on that way."""


_BARS = {
    Bar.OPAQUE: "the function has `{word}`, and irls has no rule by which a stack slot is safe with that",
    Bar.WORD: "it meets {kind}`{word}`, and irls has no rule by which a stack slot is safe with that",
    Bar.WORD_IN_CALLEE: "{callee} uses it in a way for which irls has no rule by which a stack slot is safe",
    Bar.PROMISE: "it may meet `{word}`, which could turn false of a slot that is zeroed or used again",
    Bar.ALIGN_OVER: "its alignment of {align} can take that much of the stack, which is over the limit of {limit}",
    Bar.ALIGN_HIDDEN: "its allocator states no alignment, and code that irls does not follow may count on any",
    Bar.ALIGN_ASKEW: "its allocator may align a place past its start, and a slot is aligned only at the start",
    Bar.LAYOUT: "the data layout is not known, and so neither is the address space of the stack",
    Bar.CONTENTS: "`allockind` does not say whether the memory is zeroed or uninitialised",
    Bar.SIZE_UNKNOWN: "its size is not a constant, and nothing bounds it",
    Bar.SIZE_ZERO: "its size is 0, for which the allocator may return null",
    Bar.SIZE_OVER: "its {size} are over the limit of {limit}",
    Bar.SIZE_MEASURED: "its size varies, and `llvm.objectsize` could see that of the larger slot",
    Bar.ALIGN_UNKNOWN: "its alignment is not a constant power of two",
    Bar.ADDRESS_SPACE: "it is used in an address space that the stack is not in",
    Bar.CALL_FORM: "the call to {callee} is `musttail`, never returns, or has a bundle or a result, so it must stay",
    Bar.OUTPUT: "{callee} may also write through another argument, so that call must stay",
    Bar.RECURSIVE: "the function may be recursive, so its frames could overflow the stack",
    Bar.RETURNS_TWICE: "{callee} can return twice, so two of its objects could be live at once",
    Bar.RESIZED: "{callee} may resize it, which needs a heap pointer",
    Bar.HEAP_ONLY: "it may reach `{word}`, which needs a heap pointer",
    Bar.OTHER_FAMILY: "{callee} may free it, but belongs to another allocator",
    Bar.SHARED_FREE: "{callee} may be given another pointer too, so that call can neither stay nor go",
    Bar.SILENT_FREE: "{callee} may hand it to an `allockind` deallocator, and that call cannot go",
    Bar.SHARED_MARKER: "a lifetime marker here or in a callee may refer to it or to another object",
    Bar.MUSTTAIL: "{callee} may reach it, in a `musttail` or other guaranteed tail call, after the frame is gone",
    Bar.GPU_ATOMIC: "it is accessed atomically, which a GPU cannot do on its stack",
    Bar.OVERLAPS: "it is in a loop, and the previous turn's object may still be in use when the call runs again",
}
_UNSEEN_GROUP = "the function has `{word}`, whose attributes are not in this text"
_WAYS_OUT = (Rule.RETURN, Rule.HANDED, Rule.PUBLISHED)
_REMADE = "This call may resize it, and irls cannot follow what that makes of it."
_STRAYS = "This call may leave an object that its result does not point to, which a free of the result misses."
_NOESCAPE = say("If the callee keeps the pointer to itself, `__attribute__((noescape))` on its parameter says so.")
_Reason = tuple[str, tuple[Note, ...]]


def _bytes(allocation: Allocation) -> str:
    return f"{'at most ' * allocation.is_bound}{allocation.size} bytes"


def _escape(function: Function, allocation: Allocation, event: Event) -> _Reason:
    captured = event.captures(allocation.object) & ~facts.IS_NULL
    question = Question("freed") if event.fate.freed and not captured else capture_of(captured)
    chain = why_events(function, question, function.evaluation.model, allocation.object, [event])
    return chains.cause(function, chain), chains.notes(function, chain)


def _survives(function: Function, index: int, survival: Survival) -> Note:
    if (at := survival.at) is None:
        return note_at(function, function, index, "There are too many paths from here to see a free on each.")
    if at == index and function.body.cfg.cycle[function.body.block_of[at]] >= 0:
        message = "The call may run again before this object is freed."
    elif at in function.summary.sites and "reading-bundle" in function.site(at).meaning.facts:
        message = "This may deoptimise, and then the frame is gone before the free runs."
    elif function.flow.successors[function.body.block_of[at]] and function.passes_control(at):
        message = "Nothing shows that this loop ends, and the free comes after it."
    elif function.passes_control(at):
        message = "The function may end here without freeing it."
    else:
        message = "This may unwind or never come back, and then the free does not run."
    return note_at(function, function, at, message)


def _obstacle(function: Function, allocation: Allocation) -> _Reason:
    assert allocation.obstacle
    bar, at, event, survival, word = allocation.obstacle
    if event is None:
        limit, call = function.settings.heap_limit, function.body.instructions[at].form.call
        clause: str = say(
            _UNSEEN_GROUP if bar is Bar.OPAQUE and word.startswith("#") else _BARS[bar],
            size=_bytes(allocation).replace("at most", "up to"),
            align=allocation.align,
            word=word,
            kind="the bundle " * any(bundle.tag == word for bundle in (call.bundles if call else ())),
            limit=LARGEST if limit is None else min(limit, LARGEST),
            callee=callee_name(function, at),
        )
        return clause, (note_at(function, function, at, sentence(clause)),) * (at != allocation.index)
    clause, notes = _escape(function, allocation, event)
    if survival:
        notes += (_survives(function, allocation.index, survival),)
    elif bar is Bar.GPU_ESCAPES:
        notes += (note_at(function, function, allocation.index, "On a GPU no other thread can reach the stack."),)
    if allocation.family == SHARED and event.rule is Rule.ARGUMENT:
        notes += (note_at(function, function, event.at, _NOESCAPE),)
    return clause, notes


def _movable(function: Function, allocation: Allocation) -> Judgement:
    site, callee = function.site(allocation.index), callee_name(function, allocation.index)
    basis = say("its `allockind`") if "allockind" in site.attributes else "its name"
    relies = say("Relies on {} being an allocator, by {}.", callee, basis)
    notes = [note_at(function, function, allocation.index, relies)]
    why = "it does not escape, and nothing else frees it"
    if allocation.escape:
        why = "whatever may learn of it, its free always runs before the function ends"
        notes += _escape(function, allocation, allocation.escape)[1][: chains.MOST_STEPS // 2]
    notes += [note_at(function, function, at, "This free is removed.") for at in allocation.frees[: chains.MOST_STEPS]]
    move = "need not be globalized, and can move" if allocation.family == SHARED else "can move"
    text = say("`{}` ({}) {} to the stack: {}.", allocation.name, _bytes(allocation), move, why)
    return Judgement(Verdict.STACK, why, Paragraph(text, tuple(notes)))


def _way_out(function: Function, lifetime: Lifetime) -> list[Step]:
    events, model = [lifetime.event] if lifetime.event else [], lifetime.evaluation.model
    question = Question("freed") if lifetime.is_remade else ESCAPE
    trusting = lifetime.evaluation is not function.evaluation
    chain = why_events(function, question, model, lifetime.object, events, trusting)
    return chain and resizes(function, model, lifetime.at, lifetime.object) + chain


def _gets_out(function: Function, lifetime: Lifetime, chain: list[Step]) -> bool:
    """What a callee returns or hands back has left only the callee, unless the call itself is such a store."""
    if not chain or chain[-1].rule not in _WAYS_OUT:
        return False
    stores = lifetime.event is not None and lifetime.event.rule in _WAYS_OUT
    return stores or chain[-1].rule is Rule.PUBLISHED or chain[-1].function.entity is function.entity


def _is_surely_out(function: Function, last: Step) -> bool:
    """A holder that this function makes may end with it, and so may whatever a callee stores to, but for a global."""
    if last.rule is not Rule.PUBLISHED:
        return True
    if last.function.entity is function.entity:
        return not any(each.is_new for each in function.evaluation.model.objects(last.hop.holder or ""))
    return is_global(last.function.summary.places.place(last.hop.holder or "").root)


def _subject(function: Function, lifetime: Lifetime) -> str:
    name, callee = function.body.names[lifetime.at], callee_name(function, lifetime.at)
    # The callee may make several objects, of which it returns one.
    inner = lifetime.object.at == lifetime.at and lifetime.object not in lifetime.evaluation.model.objects(name or "")
    return (
        code(name)
        if name and lifetime.is_result and not (inner and lifetime.event)
        else say("What {} allocates", callee)
    )


def _local(function: Function, lifetime: Lifetime, allocation: Allocation | None) -> Judgement:
    allocator, callee = function.site(lifetime.at).allocator, callee_name(function, lifetime.at)
    if allocation:
        clause, notes = _obstacle(function, allocation)
    elif allocator:
        clause, notes = say("{} cannot be replaced by a stack slot", callee), ()
    else:
        clause, notes = say("it is allocated inside {}", callee), ()
    why = "It is surely freed" if lifetime.event else "No pointer to it gets out"
    trusts = say(", if each `_odr` body is the one that is linked") * (lifetime.evaluation is not function.evaluation)
    basis = note_at(function, function, lifetime.at, say("{} before the function ends{}.", why, trusts))
    stays = "stays globalized" if allocation and allocation.family == SHARED else "stays on the heap"
    text = say("{} is local to the function, but {}: {}.", _subject(function, lifetime), stays, clause)
    return Judgement(Verdict.LOCAL, clause, Paragraph(text, (*notes, basis)))


def judge(function: Function, index: int) -> Judgement:
    """For a call that allocates."""
    allocation = function.allocation(index)
    if allocation and allocation.obstacle is None:
        return _movable(function, allocation)
    lifetime = function.lifetime(index)
    if lifetime.local:
        return _local(function, lifetime, allocation)
    if chain := _way_out(function, lifetime):
        clause, notes = chains.cause(function, chain), chains.notes(function, chain)
    elif allocation:
        clause, notes = _obstacle(function, allocation)
    else:
        clause, notes = "irls cannot follow it to the end of the function", ()
    returned = bool(chain) and chain[-1].rule is Rule.RETURN
    has_free = any(event.fate.freed and event.rule is not Rule.ARGUMENT for event in lifetime.object.events)
    if lifetime.event and lifetime.is_remade:
        notes += (note_at(function, function, lifetime.event.at, _REMADE),)
    if lifetime.survival and lifetime.object.strays:
        notes += (note_at(function, function, index, _STRAYS),)
    elif lifetime.survival and has_free and not (returned and chain[-1].at == lifetime.survival.at):
        notes += (_survives(function, index, lifetime.survival),)
    subject, outlives = _subject(function, lifetime), _gets_out(function, lifetime, chain)
    # A store lets it outlive the function only where no free follows.
    certain = outlives and chains.is_certain(chain) and _is_surely_out(function, chain[-1]) and not lifetime.survival
    if allocation and allocation.family == SHARED:
        clause, notes = _obstacle(function, allocation)
        text = say("{} stays globalized, in slower shared memory: {}.", subject, clause)
    elif outlives:
        text = say(
            "{} stays on the heap, and {} the function: {}.", subject, "outlives" if certain else "may outlive", clause
        )
    else:
        text = say(
            "{} stays on the heap, and irls could not tell whether it outlives the function: {}.", subject, clause
        )
    verdict = Verdict.OUTLIVES if outlives else Verdict.UNKNOWN
    return Judgement(verdict, clause, Paragraph(text, notes), tuple(chain), certain)
