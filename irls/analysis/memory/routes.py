"""How a pointer gets from where its object starts to where an event happens: every change of name on the way.

Routes are searched backward over the solved model, and only when an explanation asks, so solving records nothing.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.memory.events import Event
from irls.analysis.memory.lowering import Memory, may_hold_pointers
from irls.analysis.memory.objects import Object
from irls.analysis.solve.rules import Rule
from irls.ir.values import Value

MOST_VISITS = 2000
STORES = (Rule.HELD, Rule.HANDED, Rule.PUBLISHED)
_SHIFTS = ("getelementptr", "bitcast", "addrspacecast", "freeze")


class Hop(NamedTuple):
    """At instruction `at` the pointer has the name `name`, or else lies in memory that `holder` leads to.

    A store or a load has both. `source` is the operand that it comes from, but for a run of offsets and casts.
    """

    at: int
    rule: Rule
    certain: bool
    name: Value | None
    holder: Value | None = None
    source: Value | None = None


_State = tuple[Object, Value | Event]


def operand(model: Memory, target: Object, event: Event) -> Value | None:
    """The operand that is the pointer, unless the instruction or its callee finds it in memory."""
    args = model.body.instructions[event.at].args
    if event.slot is not None and event.slot < len(args) and _may_be(model, args[event.slot], target):
        return args[event.slot]
    return model.body.names[event.at] if event.at == target.at and target.name else None


def carrier(model: Memory, target: Object, at: int) -> Value | None:
    """An operand of the instruction from which memory leads to the object, or its result if it makes that."""
    _, _, form, args, _ = model.body.instructions[at]
    values = [
        value for value, type_ in zip(args, form.types, strict=True) if may_hold_pointers(type_) or model.carries(value)
    ]
    pending = deque((value, each) for value in values for each in model.objects(model.carries(value) or value))
    seen = {each for _, each in pending}
    while pending and len(seen) < MOST_VISITS:
        value, holder = pending.popleft()
        held = [*holder.children.values(), *(each for cell in holder.cells.values() for each in cell.places)]
        if holder is target or target in held:
            return value
        pending += [(value, each) for each in held if each not in seen]
        seen.update(held)
    return None


def _may_be(model: Memory, value: Value, target: Object) -> bool:
    return target in model.pointer(value)[0].places


def route(model: Memory, target: Object, event: Event) -> list[Hop]:
    """The shortest, without the event itself. A run of offsets and casts is one hop."""
    start: _State = target, event
    came: dict[_State, tuple[tuple[Hop, ...], _State] | None] = {start: None}
    pending, state = deque([start]), start
    while pending and len(came) < MOST_VISITS:
        state = pending.popleft()
        if _is_origin(model, *state):
            break
        for hops, earlier in _before(model, *state):
            if earlier not in came:
                came[earlier] = hops, state
                pending.append(earlier)
    found: list[Hop] = []
    while link := came[state]:
        hops, state = link
        for hop in hops:
            if hop.rule is Rule.DERIVED and found and found[-1].rule is Rule.DERIVED:
                hop = hop._replace(source=None)
                found.pop()
            found.append(hop)
    return found


def _is_origin(model: Memory, target: Object, where: Value | Event) -> bool:
    if isinstance(where, Event):
        return target.is_new and not target.name and where.at == target.at
    return where == target.name or (target.is_new and model.body.defs.get(str(where)) == target.at)


def _before(model: Memory, target: Object, where: Value | Event) -> Iterator[tuple[tuple[Hop, ...], _State]]:
    if isinstance(where, Event):
        if (value := operand(model, target, where)) is not None:
            yield (), (target, value)
        else:
            yield from _from_memory(model, target, where.at, ())
        return
    if (found := model.summary.places.defining(where)) is None:
        return
    at, (op, _, form, args, _) = found
    inputs = [value for value, type_ in zip(args, form.types, strict=True) if may_hold_pointers(type_)]
    if slot := model.summary.places.slots.get(at):
        load = Hop(at, Rule.LOADED, where in model.summary.places.copies, where, args[0])
        for store in slot.stores:
            value, address = model.body.instructions[store].args
            if _may_be(model, value, target) and model.flow.live[store]:
                yield (Hop(store, Rule.HELD, True, value, address), load), (target, value)
    elif op in ("load", "inttoptr"):
        yield from _from_memory(model, target, at, (Hop(at, Rule.LOADED, False, where, args[0]),))
    elif form.call:
        returned = model.summary.sites[at].returned
        for position, value in enumerate(found[1].arguments):
            if value in inputs and _may_be(model, value, target):
                yield (Hop(at, Rule.COMES_BACK, position == returned, where, None, value),), (target, value)
        yield from _from_memory(model, target, at, (Hop(at, Rule.COMES_BACK, False, where),))
    else:
        rule = Rule.DERIVED if op in _SHIFTS else Rule.MERGED
        for value in inputs:
            if _may_be(model, value, target):
                yield (Hop(at, rule, rule is Rule.DERIVED, where, None, value),), (target, value)


def _from_memory(
    model: Memory, target: Object, at: int, hops: tuple[Hop, ...]
) -> Iterator[tuple[tuple[Hop, ...], _State]]:
    """Instruction `at` finds the pointer in memory: where it was stored, or where it lay when the function began."""
    _, _, form, args, _ = model.body.instructions[at]
    addresses = [
        model.carries(value) or value
        for value, type_ in zip(args, form.types, strict=True)
        if may_hold_pointers(type_) or model.carries(value)
    ]
    holders = {each for address in addresses for each in model.objects(address)}
    stores = [event for event in target.events if event.rule in STORES and event.other]
    near = [event for event in stores if event.other and not holders.isdisjoint(event.other[0].places)]
    for event in sorted(near or stores, key=lambda event: (event.at == at, event.at > at)):
        yield (store_hop(model, target, event), *hops), (target, event)
    ancestor = target.parent
    while ancestor:
        for address in addresses:
            if _may_be(model, address, ancestor):
                yield hops, (ancestor, address)
        ancestor = ancestor.parent


def store_hop(model: Memory, target: Object, event: Event) -> Hop:
    instruction, name = model.body.instructions[event.at], operand(model, target, event)
    holder = instruction.address
    if holder is None and event.other:
        holder = next(filter(None, (carrier(model, each, event.at) for each in event.other[0].places)), None)
    source = None if name else carrier(model, target, event.at)
    return Hop(event.at, Rule.HELD, name is not None and instruction.op == "store", name, holder, source)
