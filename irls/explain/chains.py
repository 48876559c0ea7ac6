"""Words a chain of evidence: a note for each step, a verdict for its end, and what would unlock it.

Each step says "may" unless it is certain, and names only values that stand on its own line.
"""

from typing import NamedTuple

from irls.analysis.solve import facts
from irls.analysis.solve.evidence import Question, Step
from irls.analysis.solve.function import Function
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.sites import HARMLESS_BUNDLES
from irls.explain.demangling import short_name
from irls.explain.fields import field_name
from irls.ir.instructions import Instruction
from irls.ir.values import Value, is_global, is_local
from irls.prose import code, say, sentence
from irls.text import Note

MOST_STEPS = 12

_CLAUSES = {
    Rule.ACCESS: "{it} {is} {accessed} here",
    Rule.VOLATILE: "the access is volatile, so the outside world sees it, and it need not come back",
    Rule.COPIED: "{it} is copied to where irls does not follow it",
    Rule.HELD: "{it} {is} stored in {holder}{by}",
    Rule.HANDED: "{it} {is} stored in {holder}{by}, where the caller may find it",
    Rule.PUBLISHED: "{it} {is} stored to {holder}{by}, where other code may read it",
    Rule.RETURN: "{it} {is} returned",
    Rule.NULL_TEST: "{it} {is} compared with null{shifted}",
    Rule.COMPARE: "{it} {is} compared{by}, which tells something about its address",
    Rule.DIFFERENCE: "{it} {is} turned into an integer for a subtraction{by}, which may tell its address",
    Rule.DISTANCE: "{it} {is} turned into an integer for a subtraction{by}, which may tell its address",
    Rule.PTRTOINT: "{it} {is} turned into an integer, which exposes its address and its provenance",
    Rule.DISGUISED: "{it} {is} turned into an integer, which exposes its address and its provenance",
    Rule.PTRTOADDR: "the address of {it} {is} turned into an integer",
    Rule.CAST: "{it} {is} cast to another address space",
    Rule.FREE: "{callee} frees {it}",
    Rule.RESIZE: "{callee} may resize {it}, and so free it",
    Rule.MARKER: "the lifetime of {it} is marked here",
    Rule.INSIDE: "{passed}",
    Rule.CALLEE: "{it} is called, and a function can know its own address",
    Rule.BUNDLE: "{bundle} may do anything, whatever the callee promises",
    Rule.ASSUME: "an assumption about {it} may tell something about its address",
    Rule.UNTRACKED: "{it} goes into `{op}` in a form that irls does not follow",
    Rule.CUT_OFF: "{it} is merged with more pointers than irls follows",
    Rule.CALL: "{callee} {is} called",
    Rule.ORDERING: "an ordering above `monotonic` synchronises with other threads",
    Rule.RESUME: "the exception goes on to the caller",
    Rule.RECURSION: "{callee} leads back to this function",
    Rule.LOOP: "nothing shows that this loop ends",
    Rule.DERIVED: "{it} is derived from {earlier}",
    Rule.MERGED: "{it} may be {earlier}",
    Rule.LOADED: "{it} {is} that pointer, loaded from {holder}",
    Rule.COMES_BACK: "{it} {is} {earlier}, returned by {callee}",
    Rule.REACHED: "{callee} is given {it}, and may keep the pointers stored there",
    Rule.PLAIN: "the bytes at {it} are used as plain data, so irls cannot follow a pointer stored there",
    Rule.ESCAPES_FIRST: "{it} may be captured here, and a later call may then find it",
    Rule.RETURNS_TWICE: "{callee} can return twice, which makes a cycle",
    Rule.VARIADIC: "{it} is a variadic argument of {callee}, so no parameter describes it",
    Rule.INDIRECT: "{given}the callee is not known here, or has another type than the call",
    Rule.UNKNOWN_WORD: "irls has no rule for `{word}`, so the call may do anything",
    Rule.DECLARED: "{given}{callee} is only declared, and does not say {lacking}",
    Rule.LIBRARY: "{given}{callee} is a library function that is not known to be {lacking}",
    Rule.REPLACEABLE: "{given}{callee} is `{linkage}`, so it can be replaced, and it does not say {lacking}",
    Rule.OPAQUE: "{given}the body of {callee} is not the whole story, and it does not say {lacking}",
    Rule.BROKEN: "{given}{callee} has errors, so its body proves nothing",
}
_UNLOCKED_BY_ATTRIBUTE = (Rule.DECLARED, Rule.REPLACEABLE, Rule.OPAQUE, Rule.INDIRECT)
_DOUBTFUL_HOPS = (Rule.MERGED, Rule.LOADED, Rule.COMES_BACK, Rule.HELD)


class Paragraph(NamedTuple):
    text: str
    notes: tuple[Note, ...] = ()


def note_at(home: Function, function: Function, at: int, message: str) -> Note:
    """A note on an instruction of `function`, for a problem in `home`."""
    return Note(message, *function.body.span(at), None if function.entity is home.entity else function.entity.name)


def callee_name(function: Function, at: int) -> str:
    callee = function.body.instructions[at].callee
    return code(short_name(callee)) if isinstance(callee, str) else "the callee"


def _lacking(question: Question, slot: int | None) -> str:
    if question.kind == "effect":
        return code(facts.ATTRIBUTE_OF.get(question.bits, "norecurse"))
    if question.kind == "memory":
        return code("memory(read)" if question.bits == facts.WRITES_ALL else "memory(none)")
    access = "readonly" if question.bits == facts.WRITE else "readnone"
    attribute = code({"captured": "captures(none)", "freed": "nofree", "accessed": access}[question.kind])
    return attribute + (" on its parameter" if slot is None else f" on parameter {slot + 1}")


def _spelled(value: Value | None, otherwise: str) -> str:
    return code(short_name(str(value))) if value and (is_local(value) or is_global(value)) else otherwise


def _holder(function: Function, holder: Value | None, whole: bool) -> str:
    """With the source's own name for it, where there is one."""
    if holder is None:
        return "memory"
    field, root = field_name(function, holder, whole=whole), function.summary.places.place(holder).root
    return _spelled(holder if is_local(holder) else root, "memory") + say(" (`{}`)", field) * bool(field)


def _bundle(instruction: Instruction) -> str:
    bundles = instruction.form.call.bundles if instruction.form.call else ()
    tag = next((each.tag for each in bundles if each.tag not in HARMLESS_BUNDLES), None)
    return say("the operand bundle `{}`", tag) if tag else "an operand bundle"


def clause(step: Step) -> str:
    function, question, at, rule, certain, name, holder, source, slot, target = step
    instruction, other = function.body.instructions[at], function.other(target)
    callee = code(short_name(target)) if target else callee_name(function, at)
    behind = say("a pointer that {} leads to", _spelled(source, "an operand")) if source else "the pointer"
    it = _spelled(name, "memory" if question.kind in ("effect", "memory") else behind)
    verb = "is" if certain else "may be"
    argument = f" as argument {slot + 1}" if slot is not None else ""
    passed = say("{} {} passed to {}{}", it, verb, callee, argument) if name else say("{} may get at {}", callee, it)
    return say(
        _CLAUSES[rule],
        it=it,
        callee=callee,
        op=instruction.op,
        word=function.site(at).attributes["?"][0] if rule is Rule.UNKNOWN_WORD else "",
        bundle=_bundle(instruction),
        passed=passed,
        given=say("{} is an argument here, but ", it) * bool(name),
        holder=_holder(function, holder, bool(instruction.form.call)),
        by=say(" by {}", callee) * bool(instruction.form.call),
        earlier=_spelled(source, "that pointer"),
        shifted="; after an offset or a mask that tells its address" * (not question.bits & facts.IS_NULL),
        accessed="written" + " through" * bool(name),
        lacking=_lacking(question, slot),
        linkage=other.header.linkage if other else "",
        **{"is": verb},
    )


def _placed(home: Function, step: Step) -> str:
    entity = step.function.entity
    return ("" if entity is home.entity else say("in `{}`, ", short_name(entity.name))) + clause(step)


def is_certain(chain: list[Step]) -> bool:
    """Whether each step does its thing whenever it runs, as against irls not being able to rule that out."""
    return chain[-1].question != Question("effect", facts.HANGS) and all(step.certain for step in chain)


def unlock(chain: list[Step]) -> str:
    """What would remove the chain's last step, or ""."""
    last = chain[-1]
    if last.rule not in _UNLOCKED_BY_ATTRIBUTE:
        return ""
    who = "the call" if last.rule is Rule.INDIRECT else code(short_name(last.callee or ""))
    whole = say(" So would the setting `irls.analysis.wholeProgram`.") * (last.rule is Rule.REPLACEABLE)
    lacking = _lacking(last.question, last.slot)
    return say("If {} is true of {}, writing it there would remove this cause.{}", lacking, who, whole)


def notes(home: Function, chain: list[Step]) -> tuple[Note, ...]:
    """A very long chain loses its middle."""
    head, tail = (chain, []) if len(chain) <= MOST_STEPS else (chain[: MOST_STEPS // 2], chain[-MOST_STEPS // 2 :])
    found = []
    for number, step in enumerate(head + tail):
        skipped = f"after {len(chain) - MOST_STEPS} more steps, " * (number == len(head))
        found.append(note_at(home, step.function, step.at, sentence(skipped + _placed(home, step))))
    if chain and (remedy := unlock(chain)):
        found.append(found[-1]._replace(message=remedy))
    return tuple(found)


def cause(home: Function, chain: list[Step]) -> str:
    """The chain's end as one clause, and the step that first makes it a may."""
    doubt = next((step for step in chain[:-1] if not step.certain and step.rule in _DOUBTFUL_HOPS), None)
    if chain[-1].question == Question("effect", facts.FREES) and not chain[-1].certain and chain[-1].rule is Rule.FREE:
        return _placed(home, chain[-1]) + ", which may have existed before the call"
    if doubt is None:
        return _placed(home, chain[-1])
    op = doubt.function.body.instructions[doubt.at].op
    return say("{} (it may get there by way of a `{}`)", _placed(home, chain[-1]), op)


def why_not(home: Function, chain: list[Step], denied: str, undecided: str) -> Paragraph:
    """Takes one opening for a chain that is certain, and one for a chain that is not."""
    opening = denied if is_certain(chain) else undecided
    return Paragraph(say("{}: {}.", opening, cause(home, chain)), notes(home, chain))
