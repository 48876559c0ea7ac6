"""The runs of a function on which one allocation takes the place of a small buffer.

A string starts with a pointer to a few bytes of its own, and swaps that for an allocation only if it is long. The model
knows no order, so there each use of the characters may also be one of the string itself, and of the pointer in it. But
an object exists only on the runs that allocate it. On those, the pointer to the small buffer is overwritten unread.
"""

from irls.analysis.control.flow import Flow
from irls.analysis.memory.places import Place
from irls.analysis.solve.facts import READ
from irls.ir.instructions import Instruction


def _stored(flow: Flow, instruction: Instruction) -> tuple[Place, Place] | None:
    """The value and the address of a plain store of a pointer to a fixed offset."""
    op, _, form, args, _ = instruction
    if op != "store" or form.flags or form.orderings or form.types[0].kind != "ptr" or form.types[0].size:
        return None
    value, address = map(flow.summary.places.place, args)
    return None if address.stride else (value, address)


def _field_of(flow: Flow, call: int) -> Place | None:
    """The field of an alloca that takes the call's result before anything else happens."""
    body = flow.body
    is_invoke = body.instructions[call].op == "invoke"
    at = body.blocks[body.cfg.successors[body.block_of[call]][0]].first if is_invoke else call + 1
    while body.instructions[at].op == "getelementptr":
        at += 1
    found = _stored(flow, body.instructions[at])
    is_result = found is not None and found[0] == Place(body.names[call] or "")
    return found[1] if found and is_result and flow.summary.places.is_alloca(found[1].root) else None


def _unread_stores(flow: Flow, call: int, field: Place) -> list[int]:
    """Of the alloca's own address to the field, before the call. None if anything may have looked at the field."""
    body, places, is_before = flow.body, flow.summary.places, flow.order.before([call])
    found, names = [], [str(field.root)]
    for name in names:
        for at, slot in body.users.get(name, ()):
            instruction = body.instructions[at]
            if instruction.op == "getelementptr":
                names.append(body.names[at] or "")
            elif at != call and not is_before(at):
                continue
            elif (pair := _stored(flow, instruction)) and pair[1] == field and pair[0].root == field.root:
                found.append(at)
            elif not _is_blind(flow, at, slot):
                return []
    return found if all(places.place(name).root == field.root for name in names) else []


def _is_blind(flow: Flow, at: int, slot: int) -> bool:
    """Whether the use neither reads through the pointer nor passes it on."""
    op, _, form, _, _ = flow.body.instructions[at]
    if (site := flow.summary.sites.get(at)) is None:
        return op == "store" and slot == 1 and not form.flags
    if not site.library or slot >= len(site.parameters) or site.volatile or "byval" in site.parameters[slot]:
        return False
    fate = flow.calls[at].arguments[slot]
    return site.intrinsic.startswith("lifetime.") or not (fate.captures or fate.access & READ)


def runs_that_allocate(flow: Flow, call: int) -> Flow | None:
    """Those on which the call returns, less the stores of the small buffer. None where it replaces none."""
    if flow.summary.returns_twice is not None or flow.body.cfg.cycle[flow.body.block_of[call]] >= 0:
        return None
    field = _field_of(flow, call)
    unread = _unread_stores(flow, call, field) if field else []
    return flow.through(call, without=unread) if unread else None
