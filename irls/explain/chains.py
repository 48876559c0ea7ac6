"""Words a chain of evidence: a note for each step, a verdict for its end, and what would unlock it."""

from typing import NamedTuple

from irls.analysis.solve import facts
from irls.analysis.solve.evidence import Question, Step
from irls.analysis.solve.function import Function
from irls.explain.demangling import short_name
from irls.ir.instructions import ADDRESS_SLOT
from irls.ir.values import is_global
from irls.prose import code, say, sentence
from irls.text import Note

MOST_STEPS = 12

_CERTAIN = {
    "store": "{it} is stored to {target}, where other code can read it",
    "ptrtoint": "{it} becomes an integer, which exposes its address and its provenance",
    "ptrtoaddr": "the address of {it} becomes an integer",
    "compare": "{it} is compared, which tells something about its address",
    "null-test": "{it} is compared with null; after an offset or a mask that tells its address",
    "ret": "{it} is returned",
    "volatile": "the access is volatile, so the outside world sees it, and it need not come back",
    "free": "{callee} frees {it}",
    "ordering": "an ordering above `monotonic` synchronises with other threads",
    "resume": "the exception goes on to the caller",
    "recursion": "{callee} leads back to this function",
    "access": "{it} is {accessed} here",
}
_UNCERTAIN = {
    "loop": "nothing shows that this loop ends",
    "reinterpreted": "the slot that holds {it} is read as another type",
    "untracked": "{it} goes into `{op}`, which irls does not follow",
    "callee": "{it} is called, and a function can know its own address",
    "assume": "an assumption about {it} tells something about its address",
    "bundle": "an operand bundle that irls does not know may do anything, whatever the callee promises",
    "returns-twice": "{callee} can return twice, which makes a cycle",
    "variadic": "{it} is a variadic argument of {callee}, so no parameter describes it",
    "indirect": "the callee is not known here, or has another type than the call",
    "unknown-word": "irls has no rule for `{word}`, so the call may do anything",
    "declared": "{callee} is only declared, and does not say {lacking}",
    "library": "{callee} is a library function that is not known to be {lacking}",
    "replaceable": "{callee} is `{linkage}`, so it can be replaced, and it does not say {lacking}",
    "opaque": "the body of {callee} is not the whole story, and it does not say {lacking}",
    "broken": "{callee} has errors, so its body proves nothing",
}
_PASSING = {
    "call": "{passed}",
    "escapes-first": "{it} is captured here, so a later call can find it",
}
_UNLOCKED_BY_ATTRIBUTE = ("declared", "replaceable", "opaque", "indirect")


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
    attribute = {"captured": "captures(none)", "freed": "nofree", "accessed": access}[question.kind]
    return say("`{}` on parameter {}", attribute, (slot or 0) + 1)


def _target(function: Function, at: int) -> str:
    op, _, _, args, _ = function.body.instructions[at]
    root = function.summary.pointers.place(args[ADDRESS_SLOT[op]]).root if op in ADDRESS_SLOT else "null"
    return code(short_name(str(root))) if is_global(root) else "memory"


def clause(step: Step) -> str:
    function, question, at, rule, slot = step
    instruction = function.body.instructions[at]
    it, callee = code(question.name) if question.name else "memory", callee_name(function, at)
    other = function.other(function.site(at).target) if instruction.form.call else None
    passed = callee + " is called" if slot is None else say("{} is passed to {} as argument {}", it, callee, slot + 1)
    return say(
        _CERTAIN.get(rule) or _UNCERTAIN.get(rule) or _PASSING[rule],
        it=it,
        callee=callee,
        op=instruction.op,
        word=function.site(at).attributes["?"][0] if rule == "unknown-word" else "",
        passed=passed,
        target=_target(function, at),
        accessed="written through" if question.name else "written",
        lacking=_lacking(question, slot),
        linkage=other.header.linkage if other else "",
    )


def _placed(home: Function, step: Step) -> str:
    entity = step.function.entity
    return ("" if entity is home.entity else say("in `{}`, ", short_name(entity.name))) + clause(step)


def is_certain(chain: list[Step]) -> bool:
    """Whether the chain ends at an instruction that does the thing, rather than at one that irls cannot see into."""
    if chain[-1].question == Question("effect", facts.HANGS):
        return False
    return chain[-1].rule in _CERTAIN and all(step.rule != "escapes-first" for step in chain)


def unlock(chain: list[Step]) -> str:
    """What would remove the chain's last step, or ""."""
    function, question, at, rule, slot = chain[-1]
    if rule not in _UNLOCKED_BY_ATTRIBUTE:
        return ""
    who = "the call" if rule == "indirect" else callee_name(function, at)
    whole = say(" So would the setting `irls.analysis.wholeProgram`.") * (rule == "replaceable")
    lacks = say("{} lacks {}", who, _lacking(question, slot))
    return say("Assumption: {}; if that is true of it, writing it removes this cause.{}", lacks, whole)


def notes(home: Function, chain: list[Step]) -> tuple[Note, ...]:
    """A very long chain loses its middle."""
    found = []
    for number, step in enumerate(chain):
        if number < MOST_STEPS - 1 or number == len(chain) - 1:
            skipped = f"{len(chain) - MOST_STEPS} calls further down, " * (number >= MOST_STEPS)
            found.append(note_at(home, step.function, step.at, sentence(skipped + _placed(home, step))))
    if chain and (remedy := unlock(chain)):
        found.append(found[-1]._replace(message=remedy))
    return tuple(found)


def cause(home: Function, chain: list[Step]) -> str:
    """The chain's end as one clause."""
    return _placed(home, chain[-1])


def why_not(home: Function, chain: list[Step], denied: str, undecided: str) -> Paragraph:
    """Takes one opening for a chain that is certain, and one for a chain that is not."""
    opening = denied if is_certain(chain) else undecided
    return Paragraph(say("{}: {}.", opening, cause(home, chain)), notes(home, chain))
