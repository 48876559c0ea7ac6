"""Says where an alignment comes from."""

from irls.analysis.solve.facts import MAX_ALIGN
from irls.analysis.solve.function import Function
from irls.explain.chains import MOST_STEPS, callee_name, note_at
from irls.ir.instructions import ADDRESS_SLOT
from irls.ir.values import Value, is_global
from irls.prose import code, say
from irls.text import Note


def spell(align: int) -> str:
    return (
        "has every alignment" if align >= MAX_ALIGN else f"is {align}-aligned" if align > 1 else "may have any address"
    )


def _parameter(function: Function, position: int) -> Note:
    node, parameter = function.node, function.header.parameters[position]
    align, name = node.parameter_align[position], code(parameter.name)
    if align > 1 and parameter.attributes.get("align") == align:
        return Note(say("{} is written `align {}`.", name, align), *function.entity.name_span)
    if align > 1 and align == node.floors[position]:
        message = say("This always runs, and is undefined unless {} is {}-aligned.", name, align)
        return note_at(function, function, node.needs.at_entry[parameter.name][1], message)
    for caller, index in node.callers if node.closed else ():
        other = function.other(caller.entity.name)
        passed = caller.alignments.arguments.get(index)
        if other and passed and passed[position] <= align:
            basis = say("Every caller is known, since the function is `{}`", function.header.linkage)
            return note_at(
                function, other, index, basis + f"; the least aligned argument is this, which {spell(align)}."
            )
    why = "its address is taken, or nothing calls it" if function.header.is_local else "other modules can call it"
    return Note(
        say("No aligned access of {} always runs, and its callers are unknown: {}.", name, why),
        *function.entity.name_span,
    )


def _root(function: Function, root: Value) -> Note | None:
    align = function.alignment(root)
    if (position := function.body.parameter_index.get(str(root))) is not None:
        return _parameter(function, position)
    if is_global(root):
        return Note(say("`{}` {}.", root, spell(align)), 0, len(str(root)), str(root))
    if (found := function.summary.places.defining(root)) is None:
        return None
    source = "The result of " + callee_name(function, found[0]) if found[1].form.call else code(root)
    return note_at(function, function, found[0], say("{} {}.", source, spell(align)))


def origin(function: Function, value: Value, at: int | None = None) -> tuple[Note, ...]:
    """From the value back to an object, a parameter or an access, through the least aligned input of each merge."""
    notes: list[Note | None] = []
    places, seen = function.summary.places, set()
    while len(notes) < MOST_STEPS:
        place, found = places.place(value), places.defining(value)
        if found and not place.is_root:
            distance = "an offset that is a multiple of" if place.stride else "a distance of"
            message = say(
                "`{}` lies {} {} from its base.", value, distance, place.step if place.stride else place.offset
            )
            notes.append(note_at(function, function, found[0], message))
        proof = None if at is None else function.node.needs.proof(place.root, at, function.alignment(place.root))
        if proof:
            notes.append(
                note_at(function, function, proof[1], f"This runs too, and needs a base that {spell(proof[0])}.")
            )
            break
        seen.add(place.root)
        notes.append(_root(function, place.root))
        inputs = [
            each for each in function.node.alignments.inputs(place.root)[1] if places.place(each[0]).root not in seen
        ]
        if not inputs:
            break
        value, at = min(inputs, key=lambda each: function.alignment(*each))
    return tuple(filter(None, notes))


def of_access(function: Function, index: int) -> tuple[Note, ...]:
    op, _, _, args, _ = function.body.instructions[index]
    return origin(function, args[ADDRESS_SLOT[op]], index)
