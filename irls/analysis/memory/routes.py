"""How a pointer gets from where its object starts to where an event happens: every change of name on the way.

Routes are searched backward over the solved model, and only when an explanation asks, so solving records nothing.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irls.analysis.memory import spans, trails
from irls.analysis.memory.events import Event
from irls.analysis.memory.library import COPIES
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.pointers import may_hold_pointers
from irls.analysis.memory.trails import MOST_VISITS, Leg, Trail
from irls.analysis.memory.transfer import Transfer
from irls.analysis.solve.rules import Rule
from irls.ir.instructions import accessed_type
from irls.ir.values import Value

STORES = (Rule.HELD, Rule.HANDED, Rule.PUBLISHED)
_SHIFTS = ("getelementptr", "bitcast", "addrspacecast", "freeze", "ptrtoint")


class Hop(NamedTuple):
    """What instruction `at` does with the pointer. Every value here stands in that instruction."""

    at: int
    rule: Rule
    certain: bool
    name: Value | None = None
    slot: int | None = None
    """Which operand `name` is, unless it is the result."""
    behind: bool = False
    """Whether `name` only leads to what the instruction acts on."""
    depth: int = 0
    """Above 0, it acts on memory that leads to the pointer, by so many loads."""
    source: Value | None = None
    """The operand that `name` comes from, but for a run of offsets and casts."""
    holder: Value | None = None
    """The address that it is stored to or loaded from."""
    offset: int | None = None
    """Of the pointer from `holder`, where that is known."""
    late: bool = False
    """Whether this store cannot run before the hop that reads it: the model keeps no order."""
    callee: str | None = None
    node: int = trails.NO_NODE
    """What the pointer's object is in the transfer of `callee`."""
    omitted: int = 0
    """How many steps before this one a long chain does not keep."""


class _Store(NamedTuple):
    """A hop that is worked out only if the route takes it."""

    target: Object
    event: Event
    depth: int
    late: bool


_State = tuple[Object, Value | Event]
_Hops = tuple[Hop | _Store, ...]
_Move = tuple[_Hops, _State, int]
"""Hops, the state that they start from, and how many loads lie between that state's object and this one."""


def transfers(model: Memory, at: int) -> dict[str, Transfer]:
    """Of the functions that the instruction itself may call."""
    outcome = model.calls.outcomes.get(at)
    return {name: each.transfer for name, each in outcome.targets.items() if each.transfer} if outcome else {}


def _may_be(model: Memory, value: Value, target: Object) -> bool:
    return target in model.pointer(value)[0].places


def _pointers(model: Memory, at: int) -> list[int]:
    """Of a call, only the arguments."""
    types, site = model.body.instructions[at].form.types, model.summary.sites.get(at)
    return [
        slot for slot, type_ in enumerate(types[: len(site.parameters)] if site else types) if may_hold_pointers(type_)
    ]


def _copies(model: Memory, at: int) -> bool:
    site = model.summary.sites[at]
    return bool(site.allocator) or (site.intrinsic or site.target) in COPIES


def is_by_value_copy(target: Object, at: int) -> bool:
    return target.kind is Kind.FRAME and not target.name and target.at == at


def _trails(model: Memory, target: Object, event: Event) -> list[Trail]:
    """Empty where the instruction makes the object."""
    at, args = event.at, model.body.instructions[event.at].args
    if event.slot is not None and (_may_be(model, args[event.slot], target) or is_by_value_copy(target, at)):
        return [Trail(event.slot)]
    if model.body.instructions[at].op == "load":
        return trails.of_load(model, at, target)
    if at not in model.summary.sites:
        return [Trail(0)] if event.rule in STORES and model.carries(args[0]) else []
    if target.is_new and target.at == at:
        return []
    slots, known = _pointers(model, at), transfers(model, at)
    if event.inside and event.inside.node >= 0 and (transfer := known.get(event.inside.callee)):
        found = trails.of_call(model, at, target, slots, transfer)
        if found := [each for each in found if each.node == event.inside.node]:
            return found
    if event.rule in STORES and _copies(model, at):
        return [each for each in trails.of_call(model, at, target, slots[-1:]) if len(each.links) == 1]
    followed = [each for transfer in known.values() for each in trails.of_call(model, at, target, slots, transfer)]
    return followed or trails.of_call(model, at, target, slots)


def hop_at(model: Memory, target: Object, event: Event) -> Hop:
    """The event itself. It is certain where the instruction does it to one of its own operands."""
    at, instruction, site = event.at, model.body.instructions[event.at], model.summary.sites.get(event.at)
    hop = Hop(at, event.rule, False, callee=site.target if site else None)
    if event.inside and event.inside.callee in model.calls.outcomes[at].targets:
        hop = hop._replace(callee=event.inside.callee, node=event.inside.node)
    if found := _trails(model, target, event):
        slot, links, _ = found[0]
        hop = hop._replace(name=instruction.args[slot], slot=slot, behind=bool(links))
    elif _may_be(model, model.body.names[at] or "", target) and target.at == at:
        hop = hop._replace(name=model.body.names[at])
    certain = hop.name is not None and not hop.behind and event.rule.is_certain
    if event.rule in STORES:
        holder, offset = _destination(model, target, event)
        return hop._replace(certain=certain and instruction.op in ("store", "atomicrmw"), holder=holder, offset=offset)
    return hop._replace(certain=certain)


def _destination(model: Memory, target: Object, store: Event) -> tuple[Value | None, int | None]:
    """The operand or result that points into the holder, and how far from it the pointer goes."""
    instruction = model.body.instructions[store.at]
    if store.other is None:
        return instruction.address, 0
    (holders, shift), result = store.other, model.body.names[store.at]
    values = [instruction.args[slot] for slot in _pointers(model, store.at)] + [result] * (result is not None)
    for value in [instruction.address] if instruction.address else values:
        targets, own = model.pointer(value or "")
        if targets is holders:
            return value, shift[0] - own[0] if shift[1] == own[1] else None
    values = [each for each in values if not holders.places.keys().isdisjoint(model.objects(each or ""))]
    # A routine that links nodes stores each of them in all, and the other operand is the one that tells.
    return min(values, key=lambda each: target in model.objects(each or ""), default=None), None


def _search(model: Memory, start: _State, in_order: bool) -> list[tuple[_Hops, int]] | None:
    """Breadth first, back to the object's origin. Gives the moves in their order, each with its depth."""
    came: dict[_State, tuple[_Hops, _State] | None] = {start: None}
    depths, pending = {start: 0}, deque([start])
    while pending and len(came) < MOST_VISITS:
        if _is_origin(model, *(state := pending.popleft())):
            moves = []
            while link := came[state]:
                hops, state = link
                moves.append((hops, depths[state]))
            return moves
        for hops, earlier, deeper in _before(model, *state):
            if earlier not in came and not (in_order and hops and hops[0].late):
                came[earlier], depths[earlier] = (hops, state), depths[state] + deeper
                pending.append(earlier)
    return None


def route(model: Memory, target: Object, event: Event) -> list[Hop]:
    """The shortest way to the event, in an order that can run if any can. Offsets and casts in a row are one hop."""
    if (moves := _search(model, (target, event), True)) is None:
        moves = _search(model, (target, event), False)
    if moves is None:
        return [hop_at(model, target, event)._replace(rule=Rule.UNTRACED, certain=False)]
    found: list[Hop] = []
    for hops, depth in moves:
        for each in hops:
            hop = _held(model, each) if isinstance(each, _Store) else each
            hop = hop._replace(depth=hop.depth + depth)
            if hop.rule is Rule.DERIVED and found and found[-1].rule is Rule.DERIVED:
                hop = hop._replace(source=None)
                found.pop()
            found.append(hop)
    return found


def _is_origin(model: Memory, target: Object, where: Value | Event) -> bool:
    made = target.is_new or target.kind is Kind.RESULT
    if isinstance(where, Event):
        # No operand leads to what the header says.
        promised = where.rule in (Rule.DEALLOCATOR, Rule.FILLED, Rule.RECORDED)
        return promised or (made and where.at == target.at and not _trails(model, target, where))
    root = where if isinstance(where, str) else model.summary.places.place(where).root
    return root == target.name or (made and model.body.defs.get(str(where)) == target.at)


def _before(model: Memory, target: Object, where: Value | Event) -> Iterator[_Move]:
    if isinstance(where, Event):
        args = model.body.instructions[where.at].args
        found = _trails(model, target, where)
        if found and not found[0].links and is_by_value_copy(target, where.at):
            yield from (((), (each, args[found[0].slot]), 0) for each in model.objects(args[found[0].slot]))
        elif found:
            # The operand is the one that `hop_at` names.
            same = [each for each in found if each.slot == found[0].slot and bool(each.links) == bool(found[0].links)]
            yield from _along(model, target, where.at, [(each, ()) for each in same])
        return
    if (defining := model.summary.places.defining(where)) is None:
        return
    at, (op, _, form, args, _) = defining
    if op == "load":
        yield from _loaded(model, target, at, where)
    elif form.call:
        yield from _returned(model, target, at, where)
    elif op == "inttoptr":
        yield (Hop(at, Rule.DERIVED, True, where, source=args[0]),), (target, args[0]), 0
    else:
        rule = Rule.DERIVED if op in _SHIFTS else Rule.MERGED
        for value in args:
            if _may_be(model, value, target):
                yield (Hop(at, rule, rule is Rule.DERIVED, where, source=value),), (target, value), 0


def _loaded(model: Memory, target: Object, at: int, name: Value) -> Iterator[_Move]:
    places, instruction = model.summary.places, model.body.instructions[at]
    address, type_ = instruction.args[0], accessed_type(instruction.form)
    load = Hop(at, Rule.LOADED, name in places.copies, name, holder=address, offset=0)
    if slot := places.slots.get(at):
        written = {store: model.body.instructions[store].args for store in slot.stores if model.flow.live[store]}
        stores = [store for store, args in written.items() if _may_be(model, args[0], target)]
        if load.certain:
            stores = [store for store in stores if written[store][0] == places.copies[str(name)]]
        timely = [store for store in stores if model.flow.order.may_precede(store, at)]
        for store in timely or stores:
            value, holder = written[store]
            hop = Hop(store, Rule.HELD, True, value, 0, holder=holder, offset=0, late=not timely)
            yield (hop, load), (target, value), 0
        return
    size, found = model.summary.shapes[type_].size or 1, []
    for trail in trails.of_load(model, at, target):
        (holders, shift), link = model.pointer(address), trail.links[0]
        start, stride, _ = spans.shifted(holders.places[link.holder], shift)
        within = 0 if size <= model.graph.word else None if stride or link.span[1] else link.span[0] - start
        found.append((trail, (load._replace(offset=within),)))
    yield from _along(model, target, at, found)


def _returned(model: Memory, target: Object, at: int, name: Value) -> Iterator[_Move]:
    site, args, found = model.summary.sites[at], model.body.instructions[at].args, []
    slots = _pointers(model, at)
    for callee, transfer in transfers(model, at).items():
        returned = {node for node, _ in transfer.returned}
        found += [
            (callee, each) for each in trails.of_call(model, at, target, slots, transfer) if each.node in returned
        ]
    moves = []
    for callee, trail in found or [(site.target or "", each) for each in trails.of_call(model, at, target, slots)]:
        hop = Hop(at, Rule.COMES_BACK, trail.slot == site.returned and not trail.links, name, source=args[trail.slot])
        moves.append((trail, (hop._replace(behind=bool(trail.links), callee=callee or None, node=trail.node),)))
    yield from _along(model, target, at, moves)


def _stores(model: Memory, link: Leg) -> list[Event]:
    """Those that may have put the pointer there, one for each way that an instruction gets at it."""
    found: dict[tuple[object, ...], Event] = {}
    for event in link.held.events:
        if event.rule not in STORES or not event.other or link.holder not in event.other[0].places:
            continue
        holders, shift = event.other
        if spans.overlap(spans.moved((*shift, event.size or 1), holders.places[link.holder]), link.span):
            found.setdefault((event.at, event.slot, event.inside), event)
    return sorted(found.values(), key=lambda event: event.at)


def _along(model: Memory, target: Object, at: int, found: Sequence[tuple[Trail, _Hops]]) -> Iterator[_Move]:
    """Back from instruction `at`, to the last store on a trail, or to its operand. Each trail has its own hops."""
    args, timely, others = model.body.instructions[at].args, list[_Move](), list[_Move]()

    def stores(link: Leg, depth: int) -> list[_Store]:
        order = model.flow.order
        made = [_Store(link.held, each, depth, not order.may_precede(each.at, at)) for each in _stores(model, link)]
        return sorted(made, key=lambda store: (store.late, store.event.at == at))

    for (slot, links, _), hops in found:
        stored = [(link, depth) for depth, link in enumerate(reversed(links)) if link.stored]
        if not stored:
            timely.append((hops, (links[0].holder if links else target, args[slot]), len(links)))
            continue
        # Each holder was in turn stored in the one before it.
        holding = [store for outer in stored[1:] for store in stores(*outer)[:1]]
        for store in stores(*stored[0]):
            move: _Move = (store, *holding, *hops), (store.target, store.event), store.depth
            (others if store.late or store.event.at == at else timely).append(move)
    yield from timely + others


def _held(model: Memory, store: _Store) -> Hop:
    return hop_at(model, store.target, store.event)._replace(rule=Rule.HELD, depth=store.depth, late=store.late)
