"""The author's name for an allocation: the variable or field of theirs that gets it first.

A name must belong to a frame that the allocation is in, so it is neither the library's `__p` nor the parameter of a
function that is inlined later. Optimised code may have lost every record of the holder, which is then the one
variable of the right type that the line declares, or else has no name.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from irls.analysis.memory import routes
from irls.analysis.memory.objects import Kind
from irls.analysis.solve.function import Function
from irls.explain.allocations.calls import Call, inlined_library, library_names
from irls.explain.allocations.library import fills_first_argument, is_container, is_type_of, owner_among
from irls.explain.demangling import plain_name
from irls.explain.fields import field_name, is_pointer, type_name
from irls.explain.variables import SourceVariable, described_values, source_variables
from irls.ir import debug
from irls.ir.debug import SourcePlace
from irls.ir.values import Value, integer_value

MOST_STEPS = 60
"""The instructions after a call that are searched for copies of its result."""
_COPIES = ("extractvalue", "insertvalue", "bitcast", "addrspacecast", "freeze")


def _is_visible(function: Function, frames: list[SourcePlace], variable: SourceVariable) -> bool:
    """Whether the user's code at `frames` can name it."""
    if variable.location is None:
        return debug.is_own(function.scope, variable.node)
    if variable.name.startswith("__") or not (place := debug.innermost(function.scope, variable.location)):
        return False
    declared = integer_value(variable.node.get("line")) or 0
    return any(each.is_own and each.frame == place.frame and declared <= each.line for each in frames)


def name_at(function: Function, frames: list[SourcePlace], at: int, address: Value, callee: str = "") -> str:
    """For an address that instruction `at` stores through, by itself or in a callee, which may be an inlined one."""
    site = function.summary.sites.get(at)
    callee = callee or plain_name(site.target or "" if site else "")
    is_exact = site is None or (is_container(callee) and address != _result_slot(function, at))
    return field_name(function, address, partial(_is_visible, function, frames), not is_exact)


def _result_slot(function: Function, index: int) -> Value | None:
    """Where the call puts a result that is too large for registers."""
    slots = (slot for slot, attributes in enumerate(function.site(index).parameters) if "sret" in attributes)
    return next((function.body.instructions[index].args[slot] for slot in slots), None)


def _copies(call: Call) -> tuple[set[Value], list[tuple[int, Value]]]:
    """By the text alone: the values that are the call's result or part of it, and the addresses that it is put at."""
    function, index = call.function, call.at
    body, place = function.body, function.summary.places.place
    values: set[Value] = {name} if (name := body.names[index]) else set()
    addresses = [(index, slot)] if (slot := _result_slot(function, index)) else []
    if not addresses and fills_first_argument(plain_name(call.callee)) and body.instructions[index].arguments:
        return set(), [(index, body.instructions[index].args[0])]
    roots = {place(address).root for _, address in addresses}
    for at in range(index + 1, min(index + MOST_STEPS, len(body.instructions))):
        op, _, _, args, _ = body.instructions[at]
        site = function.summary.sites.get(at)
        if (op in _COPIES and not values.isdisjoint(args)) or (op == "load" and place(args[0]).root in roots):
            values.add(body.names[at] or "")
        elif op == "store" and args[0] in values:
            addresses.append((at, args[1]))
        elif site and site.intrinsic == "memcpy" and place(args[1]).root in roots:
            addresses.append((at, args[0]))
        roots.update(place(address).root for _, address in addresses[-1:] if place(address).is_root)
    return values, addresses


def _declared_there(call: Call) -> str:
    scope, place = call.function.scope, debug.own_place(call.frames)
    subprogram = scope.node(place.frame[0]) if place else None
    retained = scope.node(subprogram.get("retainedNodes")) if subprogram else None
    owner = owner_among(library_names(call.function, call.at))
    names = [
        debug.string_field(node, "name")
        for node in filter(None, map(scope.node, retained.values if retained else ()))
        if place and node.get("line") == str(place.line) and not node.get("arg")
        if is_type_of(owner, type_name(scope, node))
    ]
    return names[0] if len(names) == 1 else ""


class Holders:
    """Of one function."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._variables: list[tuple[Value, SourceVariable]] = []
        self._receivers: dict[object, list[Value]] = defaultdict(list)
        """The `this` or `self` of each frame."""
        for value in described_values(function):
            for variable in (each for each in source_variables(function, value) if not each.loads):
                if variable.name in ("this", "self"):
                    if place := debug.innermost(function.scope, variable.location):
                        self._receivers[place.frame].append(value)
                elif debug.is_own(function.scope, variable.node):
                    self._variables.append((value, variable))

    def _candidates(self, call: Call) -> Iterator[tuple[int, int, str]]:
        """Each with its doubt, and the instruction at which it gets the object."""
        function, index = self._function, call.at
        visible = partial(_is_visible, function, call.frames)
        values, addresses = _copies(call)
        model = None if call.inside else function.lifetime(index).evaluation.model
        made = {each for each in model.made_at.get(index, ()) if each.kind is Kind.HEAP} if model else set()
        yield from ((0, at, name_at(function, call.frames, at, address)) for at, address in addresses)
        for value, variable in self._variables:
            if value in values and visible(variable):
                yield 0, variable.before - 1, variable.name
            elif model and not made.isdisjoint(model.objects(value)) and visible(variable):
                yield 1 + is_pointer(function.scope, variable), variable.before - 1, variable.name
        if (inlined := inlined_library(call.frames)) and fills_first_argument(
            name := library_names(function, index)[0]
        ):
            for receiver in self._receivers[inlined[0].frame]:
                yield 1, index, name_at(function, call.frames, index, receiver, name)
        for target in made:
            for event in target.events:
                if model and event.rule in routes.STORES and (holder := routes.hop_at(model, target, event).holder):
                    yield 1, event.at, name_at(function, call.frames, event.at, holder)

    def name(self, call: Call) -> str:
        named = ((doubt, at < call.at, at, name) for doubt, at, name in self._candidates(call) if name)
        return min(named, default=("",))[-1] or _declared_there(call)
