"""Words the warnings: what happens, what LLVM may do as a result, and a note for each link of the chain."""

from typing import LiteralString

from irls.analysis.findings.finding import Finding, Link
from irls.analysis.solve.function import Function
from irls.explain.chains import callee_name, note_at
from irls.explain.demangling import short_name
from irls.ir.values import written_name
from irls.prose import code, say, sentence
from irls.text import Note, Problem

_UNREACHABLE = "LLVM may take this line to be unreachable, and delete the code that leads to it"
_REUSED = "The block may be in use again by then, and LLVM may drop the stores before the free"
_CORRUPTS = "That can corrupt the heap, and LLVM may delete the path"
_LEAKS = "The memory is lost each time, unless LLVM can delete the allocation whole"
_GONE = "LLVM may delete the stores to it, and the next call reuses its bytes"
_SHARED = "LLVM may give its bytes to another alloca, delete a store and turn a load into poison"
_ABI = "The two sides then look for it in different places, and may seem to agree only once it is inlined"
_CAPTURED = "LLVM may keep the caller's object in registers, or on its stack, while the copy is in use"
_OVERRUNS = "LLVM may delete the access or the path to it, or it may hit a neighbour"
_ARGUMENTS = "It then reads the wrong register or stack slot, and LLVM may rewrite the call by its format"
_STALE = "LLVM may reuse an earlier load across a call of it, or delete or move the call"

_WARNINGS: dict[tuple[str, str], tuple[LiteralString, str]] = {
    ("use-after-free", "always"): ("{it} is {done} after it was freed", _REUSED),
    ("use-after-free", "path"): ("{it} is {done} after it was freed, on the path shown", _REUSED),
    ("use-after-free", "resized"): ("{it} is {done} after a `realloc` that succeeded has freed it", _REUSED),
    ("double-free", "always"): ("{it} is freed a second time", _CORRUPTS),
    ("double-free", "path"): ("{it} is freed a second time, on the path shown", _CORRUPTS),
    ("double-free", "resized"): ("{it} is freed again after a `realloc` that succeeded has freed it", _CORRUPTS),
    ("leak", ""): ("{it} is never freed, and nothing keeps it", _LEAKS),
    ("leak", "callee"): ("{callee} leaves memory here that is never freed, and that nothing keeps", _LEAKS),
    ("leak-on-path", "leaves"): ("{it} is not freed on the path that returns by way of `{through}`", _LEAKS),
    ("leak-on-path", "resumes"): ("{it} is not freed when an exception leaves by way of `{through}`", _LEAKS),
    ("leak-on-path", "again"): ("{it} is not freed before the next turn of the loop replaces it", _LEAKS),
    ("wrong-deallocator", ""): ("{it} comes from {allocator}, but is given to another family's deallocator", _CORRUPTS),
    ("free-of-interior", ""): ("this frees a pointer at offset {offset} of {it}, and not its start", _CORRUPTS),
    ("free-of-interior", "somewhere"): ("this frees a pointer into {it} that is past its start", _CORRUPTS),
    ("free-of-global", ""): ("{it} is a global, and cannot be freed", _CORRUPTS),
    ("free-of-stack", ""): ("{it} is on the stack, and cannot be freed", _CORRUPTS),
    ("use-after-lifetime", ""): ("{it} is {done} after its lifetime has ended", _SHARED),
    ("use-after-lifetime", "path"): ("{it} is {done} after its lifetime has ended, on the path shown", _SHARED),
    ("use-after-lifetime", "early"): ("{it} is {done} before its lifetime starts", _SHARED),
    ("returns-alloca", ""): ("{it} is on the stack, and is gone once the function returns", _GONE),
    ("dangling-alloca", ""): ("the function returns with the address of its own {it} left in `{holder}`", _GONE),
    ("tail-call-alloca", ""): (
        "this `tail` call accesses {it}, which is on the caller's stack",
        "LLVM may delete the stores to it, and pop the frame before the call",
    ),
    ("tail-call-alloca", "unseen"): (
        "this `tail` call is given {it}, which is on the caller's stack and which the callee may not access",
        "LLVM may delete the stores to it, and pop the frame before the call",
    ),
    ("alloca-in-loop", ""): (
        "{it} takes new stack on each turn of the loop, and gives none back before the function returns",
        "The stack may overflow, and LLVM keeps only allocas of the entry block in registers",
    ),
    ("out-of-bounds", ""): ("{bytes} {done} at offset {start} of {it}, which has {size}", _OVERRUNS),
    ("out-of-bounds", "turn"): (
        "on one turn of the loop, {bytes} {done} at offset {start} of {it}, which has {size}",
        "LLVM may take that turn never to run, and drop the loop's exit test",
    ),
    ("out-of-bounds", "before"): ("memory is {done} at offset {start} of {it}, before its start", _OVERRUNS),
    ("out-of-bounds", "end"): ("{it} has `{count}` elements, but the one at index `{count}` is {done}", _OVERRUNS),
    ("out-of-bounds", "promised"): (
        "argument {argument} is `{word}`, which takes {length} bytes, but {it} has {size}",
        "The callee may access them all, and LLVM may move its loads ahead of their tests",
    ),
    ("overlapping-copy", ""): (
        "the source and the destination of this `memcpy` share {shared} of their bytes",
        "LLVM may copy in any order, and read bytes that it has already overwritten",
    ),
    ("write-to-constant", ""): (
        "{it} is `constant`, but is written here",
        "LLVM may delete the write and go on reading the initial value, or the write may trap",
    ),
    ("write-to-constant", "several"): (
        "this writes {it} or another global, and each of them is `constant`",
        "LLVM may delete the write and go on reading the initial value, or the write may trap",
    ),
    ("null-access", ""): ("memory is {done} through {null}", _UNREACHABLE),
    ("null-access", "called"): ("this calls {null}", _UNREACHABLE),
    ("over-aligned-access", ""): (
        "this access states `align {stated}`, but {it} there is only {align}-aligned",
        "LLVM may pick an instruction that traps on it",
    ),
    ("undefined-value", "undef"): ("{use}, which is {partly}`undef`", _UNREACHABLE),
    ("undefined-value", "poison"): ("{use}, which is {partly}poison", _UNREACHABLE),
    ("undefined-value", "unwritten"): ("{use}, which comes from `{holder}` before it is written", _UNREACHABLE),
    ("undefined-value", "literal"): ("{use}", _UNREACHABLE),
    ("undefined-value", "passed-below"): (
        "{callee} needs a defined value in argument {argument}, which is {it}",
        _UNREACHABLE,
    ),
    ("undefined-value", "read-below"): (
        "{callee} needs a defined value in {it}, which nothing has written",
        _UNREACHABLE,
    ),
    ("division-by-zero", ""): ("this divides by zero", _UNREACHABLE),
    ("division-by-zero", "callee"): ("{callee} divides by an argument that is 0 here", _UNREACHABLE),
    ("division-by-zero", "overflow"): ("this divides the least `{type}` by -1, which overflows", _UNREACHABLE),
    ("oversized-shift", ""): (
        "this shifts a value of {limit} bits by {number}",
        "The result is poison, and not 0: LLVM may put any value in its place",
    ),
    ("lane-out-of-range", ""): (
        "this names lane {number} of a vector whose {limit} lanes start at 0",
        "The result is poison: LLVM may put any value in its place",
    ),
    ("null-for-nonnull", ""): ("argument {argument} is null, but must be `{word}`", _UNREACHABLE),
    ("null-for-nonnull", "returned"): ("this returns null, but the result must be `{word}`", _UNREACHABLE),
    ("readonly-contradicted", ""): ("{it} is `{word}`, but is {done} here", _STALE),
    ("memory-contradicted", ""): ("the function is `{word}`, but {it} is {done} here", _STALE),
    ("memory-contradicted", "output"): ("the function is `{word}`, but does input or output here", _STALE),
    ("memory-contradicted", "callee"): ("the function is `{word}`, but {callee} does more than that allows", _STALE),
    ("memory-contradicted", "allocates"): (
        "the function is `{word}`, but allocates {it} here and returns it",
        "LLVM may merge two calls of it, so that both give one block",
    ),
    ("captures-contradicted", ""): ("{it} is marked as not captured, but is left in `{holder}` here", _CAPTURED),
    ("captures-contradicted", "returned"): (
        "{it} is marked as not captured, but is returned here",
        "LLVM may take the result not to alias the argument, and reorder accesses through the two",
    ),
    ("nofree-contradicted", ""): (
        "{it} is freed here, against the `nofree` in this function's header",
        "LLVM may move a caller's load to after the call",
    ),
    ("noreturn-contradicted", ""): (
        "the function is `noreturn`, but returns here",
        "LLVM deletes what follows each call of it, so control runs on into whatever comes next",
    ),
    ("nounwind-contradicted", ""): (
        "the function is `nounwind`, but an exception leaves it here",
        "LLVM may delete its callers' handlers and its unwind table",
    ),
    ("norecurse-contradicted", ""): (
        "the function is `norecurse`, but calls itself here",
        "LLVM may turn a global that only it uses into a local",
    ),
    ("norecurse-contradicted", "callee"): (
        "the function is `norecurse`, but {callee} leads back to it",
        "LLVM may turn a global that only it uses into a local",
    ),
    ("noalias-contradicted", ""): (
        "{it} is `noalias` as argument {argument}, but the callee also reaches the same bytes by argument {other}, "
        "and writes them",
        "LLVM may reorder the callee's accesses through the two",
    ),
    ("noalias-contradicted", "global"): (
        "{it} is `noalias` as argument {argument}, but the callee also reaches the same bytes as `{other}`, "
        "and writes them",
        "LLVM may reorder the callee's accesses through the two",
    ),
    ("noalias-contradicted", "returned"): (
        "the result is `noalias`, but is based on {it}, which the caller can reach too",
        "LLVM may reorder accesses through the two, and delete stores through the result",
    ),
    ("readonly-contradicted", "call"): ("this call has `{word}` on {position}, but {callee} does more to it", _STALE),
    ("memory-contradicted", "call"): ("this call is `{word}`, but {callee} does more than that allows", _STALE),
    ("captures-contradicted", "call"): ("this call has `{word}` on {position}, but {callee} lets it out", _CAPTURED),
    ("noreturn-contradicted", "call"): ("this call is `noreturn`, but {callee} returns", "LLVM deletes what follows"),
    ("nounwind-contradicted", "call"): ("this call is `nounwind`, but {callee} throws", "LLVM may delete its handlers"),
    ("abi-mismatch", "missing"): ("{it} has `{theirs}` on {position}, but this call does not", _ABI),
    ("abi-mismatch", "extra"): ("this call has `{mine}` on {position}, but {it} does not", _ABI),
    ("abi-mismatch", "differs"): ("{it} has `{theirs}` on {position}, but this call has `{mine}`", _ABI),
    ("call-mismatch", ""): (
        "{it} has the type `{theirs}`, but is called as `{mine}`",
        "The two sides may then look for the arguments in different places, and LLVM does not inline the call",
    ),
    ("call-mismatch", "convention"): ("{it} has the convention `{theirs}`, but is called with `{mine}`", _UNREACHABLE),
    ("format-mismatch", ""): ("`{conversion}` takes `{wanted}`, but argument {argument} is `{given}`", _ARGUMENTS),
    ("format-mismatch", "missing"): ("`{conversion}` takes argument {argument}, which the call lacks", _ARGUMENTS),
}
_NEEDS: dict[str, LiteralString] = {
    "branched": "this branches on {it}",
    "passed": "argument {argument} must be well defined, but is {it}",
    "returned": "the result must be well defined, but is {it}",
    "loaded": "this load is `!noundef`, but gives {it}",
    "accessed": "memory is accessed through {it}",
    "called": "this calls {it}",
    "freed": "this frees {it}",
    "divided": "this divides by {it}",
}
_LINKS: dict[str, LiteralString] = {
    "allocated": "{it} is allocated here",
    "defined": "{it} is defined here",
    "copied": "{it} is the function's own copy, on the stack",
    "format": "the format is {it}",
    "promised": "{it} is promised here",
    "freed": "{it} is freed here",
    "resized": "{it} is freed here, if {callee} succeeds",
    "not-resized": "{callee} fails here, which leaves {it} allocated",
    "read": "{it} is read here",
    "written": "{it} is written here",
    "passed": "{it} is passed on to {callee}",
    "stored": "it is stored in {it} here",
    "merged": "{it} goes into the result here",
    "calls": "{callee} is called here",
    "prints": "{callee} does input or output",
    "throws": "{callee} throws here",
    "branch": "the path goes to {it}",
    "unwinds": "{callee} throws, and the path goes to {it}",
    "leaves": "the function returns here without it",
    "resumes": "the exception goes on to the caller here",
    "again": "the allocation then runs again",
    "turns": "the loop goes round here",
    "freed-elsewhere": "other paths free it here",
    "kept-elsewhere": "other paths hand it on here",
    "started": "the lifetime of {it} starts here",
    "ended": "the lifetime of {it} ends here",
    "null-here": "this goes to {it} only if the pointer is null",
    "zero-here": "this goes to {it} only if the divisor is 0",
    "becomes": "it becomes {subject} here",
    "returns": "the function returns here",
    "returned": "{it} is returned here",
    "divides": "this divides by {it}",
    "constant": "this is always {subject}",
    "always-passed": "every caller passes {subject}",
    "needed": "{it} must be well defined here",
    "only-null": "{callee} returns nothing but null",
    "from": "{it} comes in here",
    "overflows": "this overflows, against its {it}",
    "unwritten": "nothing has written these bytes of {it} when they are loaded here",
    "maybe-unwritten": "{it} is loaded here",
}
ALLOCATORS = {"malloc": "malloc", "_Znwm": "operator new", "_Znam": "operator new[]"}


def _note(function: Function, link: Link) -> Note:
    role, symbol, at, subject = link
    home = function if symbol == function.name else function.other(symbol) if at is not None else None
    callee = callee_name(home, at) if home and at is not None else ""
    clause = say(_LINKS[role], it=code(short_name(subject)), subject=written_name(subject), callee=callee)
    if home is None or at is None:
        if symbol != function.name and (spot := function.solution.spot_of(symbol)):
            return Note(sentence(clause), 0, 0, spot=spot)
        entity = function.module.find(symbol) or function.entity
        return Note(sentence(clause), *entity.name_span, None if entity is function.entity else symbol)
    place = say("in `{}`, ", short_name(symbol)) * (home is not function)
    return note_at(function, home, at, sentence(place + clause))


def warning(function: Function, finding: Finding) -> Problem:
    """Spans are relative to the function's entity."""
    words: dict[str, object] = dict(finding.words)
    subject, variant, slot = finding.subject, finding.variant, finding.slot
    is_named = subject[:1] in ("%", "@")
    it = (
        code(short_name(subject)) if is_named or subject in ("undef", "poison") else "an object that the callee reaches"
    )
    words |= {"it": it, "callee": callee_name(function, finding.at)}
    words["null"] = say("{}, which is null", it) if is_named else "null"
    words["position"] = "its result" if slot is None else f"argument {slot + 1}"
    if "length" in words:
        words["bytes"] = "1 byte is" if words["length"] == 1 else f"{words['length']} bytes are"
    if family := str(words.get("family", "")):
        words["allocator"] = code(ALLOCATORS.get(family, family))
    if need := words.get("need"):
        words["it"] = it if subject else say("a constant that holds `{}`", variant)
        words |= {"use": say(_NEEDS[str(need)], **words)}
        words["partly"] = "in part " * bool(words.get("partly"))
        variant = variant if is_named else "literal"
    template, result = _WARNINGS[finding.code, variant]
    clause = say(template, **words)
    is_on_a_path = "path" in words or (
        finding.chain[:1]
        and finding.chain[0].role == "becomes"
        and any(link.role == "branch" for link in finding.chain)
    )
    message = sentence(clause + say(", on the path shown") * bool(is_on_a_path)) + " " + result
    notes = tuple([_note(function, link) for link in finding.chain])
    return Problem(*function.body.span(finding.at), finding.code, message, "warning", notes)
