"""The call hierarchy: direct calls, in all open files. Taking a function's address is a reference, not a call."""

from collections.abc import Iterator, Sequence

from lsprotocol import types as lsp

from irls.explain.demangling import short_name
from irls.features.context import Context
from irls.features.cursor import Cursor, cursor_at
from irls.features.names import Symbol, occurrences_in, site_at
from irls.features.navigation import defining_entity, linked_modules
from irls.features.symbols import KINDS, ranges
from irls.grammar.entity import Entity
from irls.ir.instructions import Instruction
from irls.ir.values import Const, is_global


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


def _find(item: lsp.CallHierarchyItem, contexts: Sequence[Context]) -> Iterator[Cursor]:
    """An item's function, if it is still there. The text may have moved since, so its position only picks a section."""
    for context in contexts:
        if context.uri == item.uri and (near := cursor_at(context, item.selection_range.start)):
            if entity := near.module.find(str(item.data)):
                yield Cursor(context, near.module, entity, context.document.start_of(entity), 0)
            return


def prepare(
    context: Context, params: lsp.CallHierarchyPrepareParams, others: Sequence[Context]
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


def incoming(
    _: Context | None, params: lsp.CallHierarchyIncomingCallsParams, contexts: Sequence[Context]
) -> list[lsp.CallHierarchyIncomingCall]:
    found = []
    for callee in _find(params.item, contexts):
        name = callee.entity.name
        for context, module in linked_modules(callee.context, callee.module, name, contexts):
            for caller in module.functions:
                sites = (
                    site_at(caller, each.start).instruction for each in occurrences_in(module, caller, Symbol(name))
                )
                calls = [
                    i for i in dict.fromkeys(sites) if i is not None and _callee(caller.body.instructions[i]) == name
                ]
                if calls and caller.name:
                    places = [_call_range(context, caller, index) for index in calls]
                    found.append(lsp.CallHierarchyIncomingCall(_item(context, caller), places))
    return found


def outgoing(
    _: Context | None, params: lsp.CallHierarchyOutgoingCallsParams, contexts: Sequence[Context]
) -> list[lsp.CallHierarchyOutgoingCall]:
    found = []
    for caller in _find(params.item, contexts):
        places: dict[str, list[lsp.Range]] = {}
        for index, instruction in enumerate(caller.entity.body.instructions):
            if name := _callee(instruction):
                places.setdefault(name, []).append(_call_range(caller.context, caller.entity, index))
        for name, listed in places.items():
            if callee := defining_entity(caller.context, caller.module, name, contexts):
                found.append(lsp.CallHierarchyOutgoingCall(_item(*callee), listed))
    return found
