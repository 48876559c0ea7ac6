"""Words one step of a chain.

A clause says "may" unless its step is certain, and names only values that stand on its own line. Only the pointer
itself goes by a bare name: a value that holds it, or leads to it, is called so.
"""

from collections.abc import Callable

from irls.analysis.solve import facts
from irls.analysis.solve.function import Function
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.sites import HARMLESS_BUNDLES
from irls.analysis.solve.steps import Step
from irls.explain.demangling import brief_name
from irls.explain.fields import innermost_field_name
from irls.ir.instructions import Instruction
from irls.ir.values import Value, is_global, is_local
from irls.prose import code, say

_CLAUSES = {
    Rule.ACCESS: "{it} {is} written{via} here",
    Rule.VOLATILE: "the access{through} is volatile, so the outside world sees it, and it need not come back",
    Rule.COPIED: "the bytes at {bare} are copied to where irls does not follow them",
    Rule.RETURN: "{it} {is} returned",
    Rule.NULL_TEST: "{it} {is} compared with null{shifted}",
    Rule.COMPARE: "{it} {is} compared{by}, which tells something about its address",
    Rule.DIFFERENCE: "{it} {is} turned into an integer for a subtraction{by}, which may expose it",
    Rule.DISTANCE: "{it} {is} turned into an integer for a subtraction{by}, which may tell its address",
    Rule.PTRTOINT: "{it} {is} turned into an integer, which exposes its address and its provenance",
    Rule.DISGUISED: "{it} {is} turned into an integer, which exposes its address and its provenance",
    Rule.PTRTOADDR: "the address of {it} {is} turned into an integer",
    Rule.CAST: "{it} {is} cast to another address space",
    Rule.RESIZE: "{callee} may resize {it}, and so free it",
    Rule.DEALLOCATOR: "by its own `allockind`, the function may free its `allocptr` argument",
    Rule.FILLED: "by its own `initializes` or `writable`, the function may write through the parameter",
    Rule.RECORDED: "by its own `swiftasync`, the parameter is copied into the frame, where other code may find it",
    Rule.MARKER: "the lifetime of {it} is marked here",
    Rule.CALLEE: "{it} is called, and a function can know its own address",
    Rule.ASSUME: "an assumption about {it} may tell something about its address",
    Rule.UNTRACKED: "{it} goes into `{op}` in a form that irls does not follow",
    Rule.CUT_OFF: "{it} is merged with more pointers than irls follows",
    Rule.CALL: "{callee} {is} called",
    Rule.ORDERING: "an ordering above `monotonic` synchronises with other threads",
    Rule.RESUME: "the exception goes on to the caller",
    Rule.RECURSION: "{callee} leads back to this function",
    Rule.LOOP: "nothing shows that this loop ends",
    Rule.UNTRACED: "the pointer may get {to}, by a way that irls cannot retrace",
    Rule.MOVED: "{callee} may resize {it}, and the result takes its place",
    Rule.REACHED: "{callee} is given {bare}, and may keep the pointers {stored_at}",
    Rule.PLAIN: "the bytes at {bare} are used as plain data, so irls cannot follow a pointer stored there",
    Rule.ESCAPES_FIRST: "{it} may be captured here, and a later call may then find it",
    Rule.RETURNS_TWICE: "{callee} can return twice, which makes a cycle",
    Rule.VARIADIC: "{it} is a variadic argument of {callee}, so no parameter describes it",
    Rule.DECLARED: "{given}{callee} is only declared, and does not say {lacking}",
    Rule.LIBRARY: "{given}{callee} is a library function that is not known to be {lacking}",
    Rule.REPLACEABLE: "{given}{callee} is `{linkage}`, so it can be replaced, and it does not say {lacking}",
    Rule.OPAQUE: "{given}the body of {callee} is not the whole story, and it does not say {lacking}",
    Rule.BROKEN: "{given}{callee} has errors, so its body proves nothing",
    Rule.UNFOLLOWED: "{given}irls could not show that {callee} is {lacking}",
}
_LATE = "; that runs only after the step that reads it, but irls does not keep the order of stores and loads"


def callee_name(function: Function, at: int) -> str:
    callee = function.body.instructions[at].callee
    return code(brief_name(callee)) if isinstance(callee, str) else "the callee"


def unknown_word(word: str) -> str:
    """A word that stops an analysis, and why."""
    unseen = word.startswith("#")
    return say("`{}`, whose attributes are not in this text" if unseen else "`{}`, for which irls has no rule", word)


def lacking(step: Step) -> str:
    """The attribute that would answer the step's question."""
    question, slot = step.question, step.hop.slot
    if question.kind == "effect":
        return code(facts.ATTRIBUTE_OF.get(question.bits, "norecurse"))
    if question.kind == "memory":
        return code("memory(read)" if question.bits == facts.WRITES_ALL else "memory(none)")
    access = "readonly" if question.bits == facts.WRITE else "readnone"
    attribute = code({"captured": "captures(none)", "freed": "nofree", "accessed": access}[question.kind])
    return attribute + (" on its parameter" if slot is None else f" on parameter {slot + 1}")


def field(step: Step) -> str:
    """The source's own name for where the step stores or loads the pointer, or ""."""
    holder, offset = step.holder, step.hop.offset
    return "" if holder is None or offset is None else innermost_field_name(step.function, holder, offset)


# The parts of a clause


def _instruction(step: Step) -> Instruction:
    return step.function.body.instructions[step.at]


def _spelled(step: Step, value: Value | None, otherwise: str) -> str:
    """A constant expression goes by the global in it."""
    root = value if value is None or is_local(value) else step.function.summary.places.place(value).root
    return code(brief_name(str(root))) if root and (is_local(root) or is_global(root)) else otherwise


def _bare(step: Step) -> str:
    return _spelled(step, step.hop.name, "a holder of the pointer" if step.hop.depth else "the pointer")


def _callee(step: Step) -> str:
    return code(brief_name(step.callee)) if step.callee else callee_name(step.function, step.at)


def _holder(step: Step) -> str:
    spelled, name = _spelled(step, step.holder, "memory"), field(step)
    return spelled + say(" (`{}`)", name) * (name not in ("", spelled[2:-1]))


def _verb(step: Step) -> str:
    return "is" if step.certain else "may be"


def _is_pointer(step: Step) -> bool:
    """As against an aggregate, a vector or an integer with the pointer in it."""
    form = _instruction(step).form
    type_ = step.function.scope.result_type(form) if step.hop.slot is None else form.types[step.hop.slot]
    return type_ is None or type_.kind == "ptr"


def _relation(step: Step) -> str:
    """Of the step's value to the pointer."""
    if step.hop.depth:
        return "may lead to the pointer"
    return f"{_verb(step)} the pointer" if _is_pointer(step) else "may hold the pointer"


def _subject(step: Step) -> str:
    hop, bare = step.hop, _bare(step)
    if hop.name is None:
        return "memory" if step.question.kind in ("effect", "memory") else bare
    if hop.behind:
        return say("{} behind {}", "a holder of the pointer" if hop.depth else "the pointer", bare)
    return bare if _is_pointer(step) and not hop.depth else say("{} (which {})", bare, _relation(step))


def _given(step: Step) -> str:
    where = "can be reached here" if step.hop.behind else "is an argument here"
    return say("{} {}, but ", _subject(step), where) * (step.hop.name is not None)


# The rules that no one template fits


def _passed(step: Step) -> str:
    hop, callee = step.hop, _callee(step)
    direct = hop.callee == step.function.site(step.at).target
    if hop.slot is None:
        return say("{} may allocate it" if direct else "that may call {}", callee)
    it = say("{} (which may lead to the pointer)", _bare(step)) if hop.behind else _subject(step)
    return say("{} {} passed to {} as argument {}", it, "is" if direct else "may be", callee, hop.slot + 1)


def _stored(step: Step) -> str:
    hop, instruction, it = step.hop, _instruction(step), _subject(step)
    if instruction.op == "cmpxchg" and hop.slot == 1:
        return say("{} is compared with what {} holds, which irls does not follow", it, _holder(step))
    where = ("to " if hop.rule is Rule.PUBLISHED else "in ") + _holder(step)
    if not instruction.form.call:
        said = say("{} {} stored {}", it, _verb(step), where)
    elif hop.slot is None:
        said = say(
            "{} may allocate {}, and store that {}", _callee(step), "a holder of it" if hop.depth else "it", where
        )
    else:
        said = say("{} may store {} {}", _callee(step), it, where)
    if hop.rule is not Rule.PUBLISHED:
        return said + (", where the caller may find it" if hop.rule is Rule.HANDED else _LATE * hop.late)
    places = step.function.summary.places
    if instruction.address is None or not places.is_alloca(places.place(instruction.address).root):
        return said + ", where other code may read it"
    # No code need read a local: the access itself is the reason.
    if "volatile" in instruction.form.flags:
        return said + " by a volatile access, which the outside world sees"
    return said + say(" by this `{}`, which irls does not follow", instruction.op)


def _renamed(step: Step) -> str:
    op, bare, earlier = _instruction(step).op, _bare(step), _spelled(step, step.hop.source, "that pointer")
    if step.rule is Rule.DERIVED:
        return say("{} is derived from {}", bare, earlier)
    if op in ("phi", "select"):
        return say("{} may be {}", bare, earlier)
    how = "taken out of" if op.startswith("extract") else "built from"
    return say("{} is {} {}, and {}", bare, how, earlier, _relation(step))


def _comes_back(step: Step) -> str:
    bare, earlier, callee = _bare(step), _spelled(step, step.hop.source, "that pointer"), _callee(step)
    if step.hop.behind:
        return say("{} {}, which {} finds through {}", bare, _relation(step), callee, earlier)
    return say("{} {} {}, returned by {}", bare, _verb(step) if _is_pointer(step) else "may hold", earlier, callee)


def _freed(step: Step) -> str:
    said = say("{} {} {}", _callee(step), "may free" if step.hop.behind else "frees", _subject(step))
    if step.question.kind == "effect" and not step.certain:
        return said + ", which may have existed before the call"
    return said + ", and may keep a copy of it" * (step.question.kind == "captured")


def _indirect(step: Step) -> str:
    if step.function.site(step.at).target:
        return say(
            "the function that {} calls through a pointer is not known here", callee_name(step.function, step.at)
        )
    return _given(step) + "the callee is not known here, or has another type than the call"


def _unknown(step: Step) -> str:
    word = step.function.site(step.at).attributes["?"][0]
    return say("the call has {}, so it may do anything", unknown_word(word))


def _bundle(step: Step) -> str:
    call = _instruction(step).form.call
    tag = next((each.tag for each in (call.bundles if call else ()) if each.tag not in HARMLESS_BUNDLES), None)
    bundle = say("the operand bundle `{}`", tag) if tag else "an operand bundle"
    return say("{} may do anything, whatever the callee promises", bundle)


_WORDED: dict[Rule, Callable[[Step], str]] = {
    **dict.fromkeys((Rule.HELD, Rule.HANDED, Rule.PUBLISHED), _stored),
    **dict.fromkeys((Rule.DERIVED, Rule.MERGED), _renamed),
    Rule.INSIDE: _passed,
    Rule.FORWARDED: lambda step: _passed(step) + ", which may hand it on through a function pointer",
    Rule.LOADED: lambda step: say("{} is loaded from {}, and {}", _bare(step), _holder(step), _relation(step)),
    Rule.COMES_BACK: _comes_back,
    Rule.FREE: _freed,
    Rule.INDIRECT: _indirect,
    Rule.BUNDLE: _bundle,
    Rule.UNKNOWN_WORD: _unknown,
}


def clause(step: Step) -> str:
    if worded := _WORDED.get(step.rule):
        return worded(step)
    function, question, hop = step
    instruction, other, it = _instruction(step), function.other(hop.callee), _subject(step)
    return say(
        _CLAUSES[hop.rule],
        it=it,
        bare=_bare(step),
        callee=_callee(step),
        op=instruction.op,
        given=_given(step),
        by=say(" by {}", _callee(step)) * bool(instruction.form.call),
        through=say(" through {}", it) * (hop.name is not None),
        to=say("to {}", _bare(step)) if hop.name else "here",
        via=" through" * (hop.name is not None),
        stored_at="that it leads to" if hop.behind else "stored there",
        shifted="; after an offset or a mask that tells its address" * (not question.bits & facts.IS_NULL),
        lacking=lacking(step),
        linkage=other.header.linkage if other else "",
        **{"is": _verb(step)},
    )
