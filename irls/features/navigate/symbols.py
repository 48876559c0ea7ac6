"""The outline and the search for symbols. Both come from the split into entities alone: nothing is parsed."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import nsmallest

from lsprotocol import types as lsp

from irls.document import Module
from irls.explain.demangling import demangled, short_name
from irls.features import kinds
from irls.features.context import Context
from irls.features.cursor import code_span
from irls.features.workspace import Workspace, uri_of
from irls.grammar.entity import Entity
from irls.project.neighbours import Defined
from irls.text import width

KINDS = {
    "function": lsp.SymbolKind.Function,
    "declaration": lsp.SymbolKind.Interface,
    "variable": lsp.SymbolKind.Variable,
    "type": lsp.SymbolKind.Struct,
    "group": lsp.SymbolKind.Property,
    "named_metadata": lsp.SymbolKind.Key,
}
"""Comdats only repeat the names of functions, and numbered metadata would drown the rest."""

_MOST_FOUND = 500


def _listed(module: Module) -> Iterator[Entity]:
    return (entity for entity in module.entities if entity.name and entity.kind in KINDS)


def ranges(context: Context, entity: Entity) -> tuple[lsp.Range, lsp.Range]:
    """Of the whole entity, and of its name."""
    base, (start, end) = context.document.start_of(entity), code_span(entity)
    name_start, name_end = entity.name_span
    return context.range(base + start, base + end), context.range(base + name_start, base + name_end)


def _symbol(context: Context, entity: Entity) -> lsp.DocumentSymbol:
    name, (whole, selection) = short_name(entity.name), ranges(context, entity)
    kind = kinds.known(context, kinds.OUTLINE, KINDS[entity.kind])
    return lsp.DocumentSymbol(name, kind, whole, selection, entity.name if name != entity.name else None)


def _section(context: Context, module: Module, children: list[lsp.DocumentSymbol]) -> lsp.DocumentSymbol:
    start = context.document.start_of(module.entities[0])
    heading = context.range(start - len(module.heading), start)
    whole = lsp.Range(heading.start, children[-1].range.end if children else heading.end)
    return lsp.DocumentSymbol(module.title or module.heading, lsp.SymbolKind.Module, whole, heading, children=children)


def outline(
    context: Context, _: lsp.DocumentSymbolParams, __: Sequence[Context]
) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    modules = context.document.modules
    if not context.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [
            _information(kinds.OUTLINE, context, module, entity) for module in modules for entity in _listed(module)
        ]
    symbols = []
    for module in modules:
        children = [_symbol(context, entity) for entity in _listed(module)]
        symbols += [_section(context, module, children)] if module.heading and module.entities else children
    return symbols


def _information(value_set: str, context: Context, module: Module, entity: Entity) -> lsp.SymbolInformation:
    location = lsp.Location(context.uri, ranges(context, entity)[0])
    kind = kinds.known(context, value_set, KINDS[entity.kind])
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
        ((distance, len(short_name(entity.name))), partial(_information, kinds.SEARCH, context, module, entity))
        for context in workspace
        for module in context.document.modules
        for entity in _listed(module)
        if (distance := _distance(query, entity.name)) is not None
    ]
    found += [(rank, partial(_elsewhere, workspace.blank, each)) for rank, each in _in_closed_files(query, workspace)]
    return [describe() for _, describe in nsmallest(_MOST_FOUND, found, key=lambda match: match[0])]
