"""The outline and the search for symbols. Both come from the split into entities alone: nothing is parsed."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import nsmallest

from lsprotocol import types as lsp

from irls.document import Module
from irls.explain.demangling import demangled, quick_name, short_name
from irls.features import kinds
from irls.features.context import Context, Json
from irls.features.cursor import code_span
from irls.features.workspace import Workspace, uri_of
from irls.grammar.entity import Entity
from irls.project.neighbours import Defined
from irls.text import sweep, width

KINDS = {
    "function": lsp.SymbolKind.Function,
    "declaration": lsp.SymbolKind.Interface,
    "variable": lsp.SymbolKind.Variable,
    "type": lsp.SymbolKind.Struct,
    "group": lsp.SymbolKind.Property,
    "named_metadata": lsp.SymbolKind.Key,
}
"""Comdats only repeat the names of functions, and numbered metadata would drown the rest."""

_Point = Callable[[int], Json]
_MOST_FOUND = 500
_MOST_DEMANGLED = 30_000
"""Characters of all names, past which the outline does not wait for their arguments."""


def _listed(module: Module) -> Iterator[Entity]:
    return (entity for entity in module.entities if entity.name and entity.kind in KINDS)


def ranges(context: Context, entity: Entity) -> tuple[lsp.Range, lsp.Range]:
    """Of the whole entity, and of its name."""
    base, (start, end) = context.document.start_of(entity), code_span(entity)
    name_start, name_end = entity.name_span
    return context.range(base + start, base + end), context.range(base + name_start, base + name_end)


def _symbol(context: Context, point: _Point, entity: Entity, name: str, kind: int) -> Json:
    base, (start, end), (name_start, name_end) = context.document.start_of(entity), code_span(entity), entity.name_span
    first, selection = point(base + start), {"start": point(base + name_start), "end": point(base + name_end)}
    symbol = {
        "name": name,
        "kind": kind,
        "range": {"start": first, "end": point(base + end)},
        "selectionRange": selection,
    }
    if name != entity.name:
        symbol["detail"] = entity.name
    return symbol


def _flat(context: Context, module: Module, symbol: Json) -> Json:
    flat = {"name": symbol["name"], "kind": symbol["kind"], "location": {"uri": context.uri, "range": symbol["range"]}}
    return flat | {"containerName": module.title} if module.title else flat


def _section(context: Context, module: Module, children: list[Json]) -> Json:
    start = context.document.start_of(module.entities[0])
    heading = {"start": context.point(start - len(module.heading)), "end": context.point(start)}
    whole = {"start": heading["start"], "end": (children[-1]["range"] if children else heading)["end"]}
    name, kind = module.title or module.heading, lsp.SymbolKind.Module.value
    return {"name": name, "kind": kind, "range": whole, "selectionRange": heading, "children": children}


def outline(context: Context, _: lsp.DocumentSymbolParams, __: Sequence[Context]) -> list[Json]:
    modules, symbols = context.document.modules, list[Json]()
    names = {entity.name for module in modules for entity in _listed(module)}
    shown = short_name if sum(map(len, names)) <= _MOST_DEMANGLED else quick_name
    nested = context.supports("text_document.document_symbol.hierarchical_document_symbol_support")
    number = {own: kinds.known(context, kinds.OUTLINE, kind).value for own, kind in KINDS.items()}
    point = sweep(context.document.text, context.encoding)
    for module in modules:
        children = [_symbol(context, point, each, shown(each.name), number[each.kind]) for each in _listed(module)]
        if not nested:
            symbols += [_flat(context, module, each) for each in children]
        else:
            symbols += [_section(context, module, children)] if module.heading and module.entities else children
    return symbols


def _information(context: Context, module: Module, entity: Entity) -> lsp.SymbolInformation:
    location = lsp.Location(context.uri, ranges(context, entity)[0])
    kind = kinds.known(context, kinds.SEARCH, KINDS[entity.kind])
    return lsp.SymbolInformation(
        location=location, name=short_name(entity.name), kind=kind, container_name=module.title or None
    )


def _distance(query: str, name: str) -> int | None:
    """0 for a part of the name as listed, 1 for a part of its other spellings, 2 for letters in the right order."""
    shown = short_name(name).lower()
    if query in shown:
        return 0
    if query in name.lower() or query in (demangled(name) or "").lower():
        return 1
    letters = iter(shown)
    return 2 if all(letter in letters for letter in query) else None


def _in_closed_files(query: str, workspace: Workspace) -> Iterator[tuple[tuple[int, int], Defined]]:
    """Demangling a whole project would take many seconds, so the words of the query must stand in the name as it is."""
    words = re.findall(r"[^\W_]+", query)
    listed = workspace.project.definitions() if workspace.project else ()
    likely = (each for each in listed if all(word in each.name.lower() for word in words))
    for each in nsmallest(2 * _MOST_FOUND, likely, key=lambda each: len(each.name)):
        if (distance := _distance(query, each.name)) is not None:
            yield (distance, len(short_name(each.name))), each


def _elsewhere(blank: Context, defined: Defined) -> lsp.SymbolInformation:
    path, name, symbol, line, column = defined
    span = lsp.Range(lsp.Position(line, column), lsp.Position(line, column + width(name, blank.encoding)))
    kind = kinds.known(blank, kinds.SEARCH, KINDS[symbol.kind])
    return lsp.SymbolInformation(location=lsp.Location(uri_of(path), span), name=short_name(name), kind=kind)


def search(_: None, params: lsp.WorkspaceSymbolParams, workspace: Workspace) -> list[lsp.SymbolInformation]:
    """In all open documents, and among the functions and variables that the project defines. The best first."""
    query = params.query.lower()
    found: list[tuple[tuple[int, int], Callable[[], lsp.SymbolInformation]]] = [
        ((distance, len(short_name(entity.name))), partial(_information, context, module, entity))
        for context in workspace
        for module in context.document.modules
        for entity in _listed(module)
        if (distance := _distance(query, entity.name)) is not None
    ]
    found += [(rank, partial(_elsewhere, workspace.blank, each)) for rank, each in _in_closed_files(query, workspace)]
    return [describe() for _, describe in nsmallest(_MOST_FOUND, found, key=lambda match: match[0])]
