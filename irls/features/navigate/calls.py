"""The call hierarchy: direct calls, in all open files and the project. Taking an address is no call."""

from lsprotocol import types as lsp

from irls.document import Module
from irls.explain.demangling import short_name
from irls.features.context import Context
from irls.features.cursor import cursor_at
from irls.features.navigate.navigation import defining_entity, linked_entities
from irls.features.navigate.symbols import KINDS, ranges
from irls.features.workspace import Workspace
from irls.grammar.entity import Entity
from irls.ir.instructions import Instruction
from irls.ir.values import Const, is_global
from irls.names import Symbol, occurrences_in, site_at


def _callee(instruction: Instruction) -> str | None:
    """With typed pointers, a call of another type goes through a cast."""
    value = instruction.callee
    while isinstance(value, Const) and value.op in ("bitcast", "addrspacecast"):
        value = value.operands[0].value
    return value if isinstance(value, str) and is_global(value) else None


def _item(context: Context, entity: Entity) -> lsp.CallHierarchyItem:
    whole, selection = ranges(context, entity)
    name = short_name(entity.name)
    return lsp.CallHierarchyItem(
        name=name,
        kind=KINDS[entity.kind],
        uri=context.uri,
        range=whole,
        selection_range=selection,
        detail=entity.name if name != entity.name else None,
        data=entity.name,
    )


def _find(context: Context, item: lsp.CallHierarchyItem) -> tuple[Module, Entity] | None:
    """An item's function, if it is still there. The text may have moved since, so its position only picks a section."""
    near = cursor_at(context, item.selection_range.start)
    entity = near.module.find(str(item.data)) if near else None
    return (near.module, entity) if near and entity else None


def prepare(
    context: Context, params: lsp.CallHierarchyPrepareParams, others: Workspace
) -> list[lsp.CallHierarchyItem] | None:
    """For the function that is named at the cursor, or else the one that it stands in."""
    if (cursor := cursor_at(context, params.position)) is None:
        return None
    for name in (cursor.name.symbol.name if cursor.name else "", cursor.entity.name):
        found = defining_entity(context, cursor.module, name, others) if name[:1] == "@" else None
        if found and found[1].kind in ("function", "declaration"):
            return [_item(*found)]
    return None


def _call_range(context: Context, caller: Entity, index: int) -> lsp.Range:
    call = caller.body.instructions[index].form.call
    assert call
    base, (start, end) = context.document.start_of(caller), caller.operand_span(index, len(call.parameters))
    return context.range(base + start, base + end)


def _calls_of(module: Module, caller: Entity, name: str) -> list[int]:
    sites = dict.fromkeys(
        site_at(caller, each.start).instruction for each in occurrences_in(module, caller, Symbol(name))
    )
    return [index for index in sites if index is not None and _callee(caller.body.instructions[index]) == name]


def incoming(
    context: Context, params: lsp.CallHierarchyIncomingCallsParams, others: Workspace
) -> list[lsp.CallHierarchyIncomingCall]:
    if (found := _find(context, params.item)) is None:
        return []
    home, callee = found
    return [
        lsp.CallHierarchyIncomingCall(_item(owner, caller), [_call_range(owner, caller, index) for index in calls])
        for owner, module, caller in linked_entities(context, home, callee.name, others)
        if caller.kind == "function" and caller.name and (calls := _calls_of(module, caller, callee.name))
    ]


def outgoing(
    context: Context, params: lsp.CallHierarchyOutgoingCallsParams, others: Workspace
) -> list[lsp.CallHierarchyOutgoingCall]:
    if (found := _find(context, params.item)) is None:
        return []
    module, caller = found
    places: dict[str, list[lsp.Range]] = {}
    for index, instruction in enumerate(caller.body.instructions):
        if name := _callee(instruction):
            places.setdefault(name, []).append(_call_range(context, caller, index))
    callees = {name: defining_entity(context, module, name, others) for name in places}
    return [lsp.CallHierarchyOutgoingCall(_item(*callee), places[name]) for name, callee in callees.items() if callee]
