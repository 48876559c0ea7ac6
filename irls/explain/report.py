"""The explanation of a function or of one pointer, as hover and `irls explain` show it."""

from collections.abc import Iterator

from irls.analysis.attributes.captures import captured, capturing, earliest_capture
from irls.analysis.memory.events import Event, fate_of
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.solve import facts
from irls.analysis.solve.evidence import Question, why, why_events
from irls.analysis.solve.function import Function
from irls.explain import alignment, heap
from irls.explain.chains import Paragraph, callee_name, is_certain, note_at, why_not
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
        cause = say("is `{}`" if word in FUNCTION_ATTRIBUTES else "has `{}`, for which irls has no rule", word)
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
    if function.summary.traits.result == "ptr" and (returns := function.evaluation.returns):
        at, value = min(returns, key=lambda each: function.alignment(each[1], each[0]))
        yield Paragraph(
            f"The result {alignment.spell(function.node.return_align)}.", alignment.origin(function, value, at)
        )
    yield from _relied_on(function)


def _describe(function: Function, target: Object) -> str:
    if target.kind is Kind.HEAP and not target.name:
        return say("an allocation made by {}", callee_name(function, target.at))
    return say(_OBJECTS[target.kind], target.name) if target.name or not target.is_new else "a callee's stack object"


def _object(function: Function, name: str) -> Iterator[Paragraph]:
    model, place = function.evaluation.model, function.summary.places.place(name)
    targets = model.objects(name)
    if place.root == name and all(each.name == name or not (each.name or each.is_new) for each in targets):
        return
    listed = join(" or ", dict.fromkeys(_describe(function, each) for each in targets[:_MOST_LISTED]))
    offset = f", at offset {place.offset}" * ([each.name for each in targets] == [place.root] and not place.stride)
    made = [each for each in targets[:_MOST_LISTED] if each.is_new]
    notes = tuple(
        note_at(function, function, each.at, sentence(_describe(function, each) + " is made here")) for each in made
    )
    if targets:
        more = " or another" * (len(targets) > _MOST_LISTED)
        yield Paragraph(say("Underlying object: {}{}{}.", listed, more, offset), notes)


def _captures(function: Function, name: str, at: int | None) -> Iterator[Paragraph]:
    model, target = function.follow(name)
    if target is None:
        return
    position, found = function.body.parameter_index.get(name), captured(target)
    bits = found if position is None else function.as_written.arguments[position].captures
    spelled = say("`captures({})`", facts.spell_captures(bits))
    if bits != found:
        yield Paragraph(spelled + ": follows from the written attributes.")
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
        chain = why_events(function, Question("captured", components), model, target, events)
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


def _pointer(function: Function, name: str, at: int | None) -> Iterator[Paragraph]:
    yield from _object(function, name)
    align = function.alignment(name, at)
    yield Paragraph(
        say("`{}` {}{}.", name, alignment.spell(align), " here" * (at is not None)),
        alignment.origin(function, name, at),
    )
    yield from _captures(function, name, at)
    if name in function.body.parameter_index:
        yield from _parameter(function, name)
    # Last, since an editor shows the same words as a remark just above.
    index = function.body.defs.get(name, -1)
    if index in function.summary.sites and index in function.allocating:
        yield heap.judge(function, index).paragraph


def _is_pointer(function: Function, name: str) -> bool:
    body = function.body
    if name in body.parameter_index:
        return body.parameters[body.parameter_index[name]].type.kind == "ptr"
    type_ = function.scope.result_type(body.instructions[body.defs[name]].form) if name in body.defs else None
    return type_ is not None and type_.kind == "ptr"


def explain(function: Function, name: str | None = None, at: int | None = None) -> list[Paragraph]:
    """For the function, or for its local `name`, optionally as used at an instruction. Empty for what is no pointer."""
    if name is not None and not _is_pointer(function, name):
        return []
    standing = list(_standing(function))
    if function.summary.opaque:
        return standing
    return standing + list(_function(function) if name is None else _pointer(function, name, at))
