"""The explanation of a function or of one pointer, as hover and `irls explain` show it."""

from collections.abc import Iterator

from irls.analysis import meanings
from irls.analysis.attributes.captures import captured, capturing, earliest_capture
from irls.analysis.memory.events import Event, fate_of
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.solve import facts
from irls.analysis.solve.evidence import ESCAPE, Question, capture_of, why, why_events
from irls.analysis.solve.function import Function
from irls.explain import heap, values
from irls.explain.chains import Paragraph, callee_name, is_certain, note_at, why_not
from irls.explain.clauses import unknown_word
from irls.ir.types import Type
from irls.ir.values import written_name
from irls.ir.words import FUNCTION_ATTRIBUTES
from irls.prose import code, join, say, sentence
from irls.text import Note

__all__ = ["Paragraph", "explain"]

_MOST_LISTED = 4
_PROOFS = {
    facts.FREES: "nothing in it frees an object that existed before the call",
    facts.SYNCS: "it has no fence, volatile access or ordering above `monotonic`, and neither have its callees",
    facts.UNWINDS: "no exception can leave it",
    facts.HANGS: "its loops end and its calls come back",
    facts.RECURSES: "no call can lead back to it",
}
_UNFOLLOWED = say("a pointer that irls does not follow, such as the result of a call that is not `noalias`")
_OBJECTS = {
    Kind.PARAMETER: "the parameter `{}`",
    Kind.LOADED: "what a pointer from the caller's memory points to",
    Kind.RESULT: "what an indirect call returns",
    Kind.FRAME: "the stack object `{}`",
    Kind.HEAP: "the allocation `{}`",
    Kind.GLOBAL: "the global `{}`",
    Kind.WORLD: "any object that has escaped",
    Kind.NULL: "null",
}


def _standing(function: Function) -> Iterator[Paragraph]:
    if word := function.summary.opaque:
        cause = say("is `{}`", word) if word in FUNCTION_ATTRIBUTES else "has " + unknown_word(word)
        if word.removeprefix("llvm.") in meanings.words("facts", "deoptimises"):
            cause = say("calls `{}`, where other code may take over and return in its place", word)
        yield Paragraph(say("The function {}, so its body proves nothing. Only written attributes count.", cause))
    elif not function.exact:
        yield Paragraph(
            say("The function is `{}`, so the linker may pick another body. ", function.header.linkage)
            + "What follows holds for this body only: it is not written as an attribute, and no caller relies on it."
        )


def _relied_on(function: Function) -> Iterator[Paragraph]:
    notes: dict[str, Note] = {}
    for index, site in function.summary.sites.items():
        if function.flow.live[index] and site.target and site.target not in notes and not site.intrinsic:
            callee = function.other(site.target)
            if callee and callee.exact:
                whole = ", as the whole program is assumed in view" * function.settings.whole_program
                basis: str = say("its body, which is `{}`{}", callee.header.linkage, whole)
            else:
                basis = "being the library function of that name" if site.library else "its written attributes"
            notes[site.target] = note_at(function, function, index, say("{}: {}.", callee_name(function, index), basis))
    if notes:
        more = f" (the first {_MOST_LISTED} of {len(notes)})" * (len(notes) > _MOST_LISTED)
        yield Paragraph(f"What holds relies on its callees{more}:", tuple(notes.values())[:_MOST_LISTED])


def _function(function: Function) -> Iterator[Paragraph]:
    behaviour, written = function.as_written, function.summary.written
    for bit, name in facts.ATTRIBUTE_OF.items():
        if not behaviour.effects & bit:
            proof = say(_PROOFS[bit]) if written.effects & bit else "written in the text"
            if bit == facts.RECURSES and function.node.called_once and function.evaluation.behaviour.effects & bit:
                proof = "every caller is known, and none of them recurses"
            elif bit == facts.FREES and written.effects & bit and behaviour.effects & facts.SYNCS:
                proof += say(" (not written, since after LLVM 22 it also needs `nosync`)")
            yield Paragraph(say("`{}`: {}.", name, proof))
        elif chain := why(function, Question("effect", bit)):
            yield why_not(function, chain, say("Not `{}`", name), say("Could not tell `{}`", name))
    if behaviour.memory != facts.ANY_MEMORY:
        yield Paragraph(say("`memory({})`: all that it and its callees access.", facts.spell_memory(behaviour.memory)))
    elif chain := why(function, Question("memory", facts.WRITES_ALL)):
        yield why_not(function, chain, "Writes memory", "May write memory")
    yield from values.of_result(function)
    yield from _noalias(function)
    yield from _relied_on(function)


def _describe(function: Function, target: Object) -> str:
    if target.kind is Kind.HEAP and not target.name:
        return say("an allocation made by {}", callee_name(function, target.at))
    return (
        say(_OBJECTS[target.kind], written_name(target.name))
        if target.name or not target.is_new
        else "a callee's stack object"
    )


def _noalias(function: Function) -> Iterator[Paragraph]:
    if function.node.freshness is None:
        return
    (model, shared), undecided = function.node.freshness, say("Could not tell `noalias` on the result")
    if "noalias" in function.header.result:
        yield Paragraph(say("`noalias` on the result: written in the text."))
    elif shared is None:
        text = say("`noalias` on the result: it is null or a fresh object, and no other pointer to that is left.")
        yield Paragraph(text, _births(function, list(model.graph.returned.places)))
    elif shared.kind is Kind.HEAP and (events := capturing(shared, facts.PROVENANCE)):
        chain = why_events(function, ESCAPE, model, shared, events)
        yield why_not(function, chain, say("The result is not `noalias`"), undecided)
    else:
        kept = ", of which the allocator may have kept a copy" * (shared.kind is Kind.HEAP)
        returns = [at for at, value in function.evaluation.returns if shared in model.objects(value)]
        notes = [note_at(function, function, at, "It is returned here.") for at in returns[:1]]
        what = _UNFOLLOWED if shared.kind is Kind.WORLD else _describe(function, shared)
        text = say("{}: it may be {}{}.", undecided, what, kept)
        yield Paragraph(text, (*_births(function, [shared]), *notes))


def _births(function: Function, targets: list[Object]) -> tuple[Note, ...]:
    made = [each for each in targets[:_MOST_LISTED] if each.is_new]
    return tuple(
        note_at(function, function, each.at, sentence(_describe(function, each) + " is made here")) for each in made
    )


def _object(function: Function, name: str) -> Iterator[Paragraph]:
    model, place = function.evaluation.model, function.summary.places.place(name)
    targets = model.objects(name)
    if place.root == name and all(each.name == name or not (each.name or each.is_new) for each in targets):
        return
    listed = join(" or ", dict.fromkeys(_describe(function, each) for each in targets[:_MOST_LISTED]))
    offset = f", at offset {place.offset}" * ([each.name for each in targets] == [place.root] and not place.stride)
    if targets:
        more = " or another" * (len(targets) > _MOST_LISTED)
        yield Paragraph(say("Underlying object: {}{}{}.", listed, more, offset), _births(function, targets))


def _captures(function: Function, name: str, at: int | None) -> Iterator[Paragraph]:
    model, target = function.follow(name)
    if target is None:
        return
    position, found = function.body.parameter_index.get(name), captured(target)
    bits = found if position is None else function.as_written.arguments[position].captures
    spelled = say("`captures({})`", facts.spell_captures(bits))
    if bits != found:
        written = position is not None and function.written.arguments[position].captures == bits
        basis = "the written attributes" if written else "the function's effects, which leave it no other way out"
        yield Paragraph(say("{}: follows from {}.", spelled, basis))
        return
    uses: dict[int, list[Event]] = {}
    for event in capturing(target, facts.CAPTURES_ALL):
        uses.setdefault(event.at, []).append(event)
    if not uses:
        calls = (event.at for event in target.events if event.at in function.summary.sites and event.at != target.at)
        callees = dict.fromkeys(callee_name(function, index) for index in calls)
        relies = say(" Relies on what is known of {}.", join(", ", list(callees)[:_MOST_LISTED])) * bool(callees)
        yield Paragraph(spelled + ": no use of it, or of a pointer derived from it, lets it escape." + relies)
        return
    yield Paragraph(spelled + f", by {len(uses)} use{'s' * (len(uses) > 1)}.")
    certain = set()
    for index, events in list(uses.items())[:_MOST_LISTED]:
        components = fate_of(target, events).captures
        chain = why_events(function, capture_of(components), model, target, events)
        if is_certain(chain):
            certain.add(index)
        component = code(facts.spell_captures(components))
        yield why_not(function, chain, "Captures " + component, "Could not rule out " + component)
    if (earliest := earliest_capture(function.body, target)) is not None:
        message = "Any capture comes after this; none comes before."
        if earliest in uses:
            message = (
                "It is first captured here." if earliest in certain else "This is the first use that may capture it."
            )
        yield Paragraph("Earliest capture:", (note_at(function, function, earliest, message),))
    if at is not None:
        yield _before(function, target, at)


def _before(function: Function, target: Object, at: int) -> Paragraph:
    precedes = function.flow.order.before([at])
    for event in capturing(target):
        if precedes(event.at):
            note = note_at(function, function, event.at, "This may capture it, and can run first.")
            return Paragraph("It may have been captured before this use.", (note,))
    return Paragraph("It has not been captured before this use.")


def _parameter(function: Function, name: str) -> Iterator[Paragraph]:
    argument = function.as_written.arguments[function.body.parameter_index[name]]
    if not argument.freed:
        yield Paragraph(say("`nofree`: nothing frees it through this pointer or a copy of it."))
    elif chain := why(function, Question("freed"), name):
        yield why_not(function, chain, say("Not `nofree`"), say("Could not tell `nofree`"))
    if argument.access != facts.READ_WRITE:
        spelled = ("`readnone`: never accessed", "`readonly`: only read", "`writeonly`: only written")[argument.access]
        yield Paragraph(say(spelled) + " through this pointer.")
    elif chain := why(function, Question("accessed", facts.WRITE), name):
        yield why_not(function, chain, say("Not `readonly`"), say("Could not tell `readonly`"))


def _pointer(function: Function, name: str, type_: Type, at: int | None) -> Iterator[Paragraph]:
    yield from _object(function, name)
    yield from values.of_value(function, name, type_, at)
    yield from _captures(function, name, at)
    if name in function.body.parameter_index:
        yield from _parameter(function, name)
    # Last, since an editor shows the same words as a remark just above.
    index = function.body.defs.get(name, -1)
    if index in function.summary.sites and index in function.allocating:
        yield heap.judge(function, index).paragraph


def _type_of(function: Function, name: str) -> Type | None:
    body = function.body
    if name in body.parameter_index:
        return body.parameters[body.parameter_index[name]].type
    return function.scope.result_type(body.instructions[body.defs[name]].form) if name in body.defs else None


def _local(function: Function, name: str, at: int | None) -> Iterator[Paragraph] | None:
    type_, position = _type_of(function, name), function.body.parameter_index.get(name)
    if type_ and type_.kind == "ptr":
        return _pointer(function, name, type_, at)
    if type_ is None or position is None or "noundef" in function.header.parameters[position].attributes:
        return None
    return values.of_value(function, name, type_, None) if at is None else None


def explain(function: Function, name: str | None = None, at: int | None = None) -> list[Paragraph]:
    """For the function, or for its local `name`, optionally as used at an instruction.

    Empty for a value that is no pointer, but for a parameter that could be `noundef`.
    """
    if (paragraphs := _function(function) if name is None else _local(function, name, at)) is None:
        return []
    standing = list(_standing(function))
    return standing if function.summary.opaque else standing + list(paragraphs)
