"""Definition, references and highlights. A global that the linker can see is followed into other files."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from lsprotocol import types as lsp

from irls.document import Module
from irls.features import source
from irls.features.context import Context
from irls.features.cursor import Cursor, cursor_at, locate
from irls.features.navigate import check_lines, dumps
from irls.features.workspace import Workspace
from irls.grammar.entity import Entity
from irls.ir import debug
from irls.ir.definitions import GlobalValue
from irls.ir.values import is_numbered
from irls.names import Symbol, definition_of, occurrences, occurrences_in
from irls.project.index import Claim, claim_of

_NEAR = 200_000
"""Characters: far more than a screen holds."""


def is_exported(module: Module, name: str) -> bool:
    """A name that is used but not declared yet is taken to be meant for the linker."""
    if name[0] != "@" or is_numbered(name):
        return False
    found = module.scope.definition(name)
    return not (isinstance(found, GlobalValue) and found.is_local)


def _linked_modules(
    context: Context, module: Module, name: str, others: Iterable[Context]
) -> Iterator[tuple[Context, Module]]:
    """The module itself, then those in which `name` is the same global. A dump's sections are copies, so not those."""
    yield context, module
    if not is_exported(module, name):
        return
    for each in chain([context], others):
        for other in each.document.modules:
            if other is not module and not other.is_dump and name in other.symbols and is_exported(other, name):
                yield each, other


def linked_entities(
    context: Context, module: Module, name: str, others: Workspace
) -> Iterator[tuple[Context, Module, Entity]]:
    """All in which the top-level `name` means what it does in `module`. From a dump, none is in another file."""
    if not module.is_dump:
        for owner, linked in _linked_modules(context, module, name, chain(others, others.closed_naming(name))):
            yield from ((owner, linked, entity) for entity in linked.entities)
    else:
        entities = dumps.versions(context.document, module) if dumps.is_lasting(name) else module.entities
        yield from ((context, context.document.module_of(entity), entity) for entity in entities)


def _claim(module: Module, name: str) -> Claim:
    """A definition that does not parse is one all the same."""
    found, entity = module.scope.definition(name), module.find(name)
    if isinstance(found, GlobalValue):
        return Claim.STRONG if found.is_local else claim_of(found)
    return Claim.STRONG if entity and entity.kind != "declaration" else Claim.DECLARED


def defining_entity(context: Context, module: Module, name: str, others: Workspace) -> tuple[Context, Entity] | None:
    """The definition of a global, wherever it is open or in the project, or else its declaration here.

    A dump is left only for a name that none of its sections has.
    """
    if module.is_dump and (printed := dumps.version(context.document, module, name)):
        return context, printed
    claims = [(_claim(linked, name), each, linked) for each, linked in _linked_modules(context, module, name, others)]
    best, owner, home = max(claims, key=lambda each: each[0])
    closed = others.project.claims(name) if others.project and is_exported(module, name) else {}
    for each in others.closed(sorted((path for path in closed if closed[path] > best), key=lambda path: -closed[path])):
        return each, each.document.modules[0].symbols[name]
    entity = home.find(name)
    return (owner, entity) if entity else None


def _declared_at(cursor: Cursor, symbol: Symbol) -> list[lsp.Location]:
    document, module = cursor.context.document, cursor.module
    if module.is_dump and not symbol.function and not module.find(symbol.name):
        printed = dumps.version(document, module, symbol.name)
        module = document.module_of(printed) if printed else module
    found = definition_of(module, symbol)
    return [locate(cursor.context, found)] if found else []


def _attachment_target(cursor: Cursor) -> list[lsp.Location]:
    """From `!dbg` to the source. Where that is missing, and from any other kind, to the node."""
    node = source.attached_node(cursor)
    for place in debug.places(cursor.module.scope, node)[:1]:
        if path := source.file_of(place, cursor.context.uri):
            position = source.position_of(place)
            return [lsp.Location(path.resolve().as_uri(), lsp.Range(position, position))]
    return _declared_at(cursor, Symbol(node)) if isinstance(node, str) else []


def definition(context: Context, params: lsp.DefinitionParams, others: Workspace) -> list[lsp.Location]:
    if (cursor := cursor_at(context, params.position)) is None:
        return []
    if cursor.name is None:
        return check_lines.definition(context, params.position) or _attachment_target(cursor)
    symbol, is_own = cursor.name.symbol, (cursor.name.start, cursor.name.end) == cursor.entity.name_span
    if is_own and (labels := check_lines.labels_of(context, cursor.entity)):
        return labels
    if symbol.name[0] == "@" and (found := defining_entity(context, cursor.module, symbol.name, others)):
        owner, entity = found
        base = owner.document.start_of(entity)
        return [owner.location(base + entity.name_span[0], base + entity.name_span[1])]
    return _declared_at(cursor, symbol)


def declaration(context: Context, params: lsp.DeclarationParams, _: Sequence[Context]) -> list[lsp.Location]:
    """Like `definition`, but it never leaves the module, or the dump."""
    cursor = cursor_at(context, params.position)
    return _declared_at(cursor, cursor.name.symbol) if cursor and cursor.name else []


def references(context: Context, params: lsp.ReferenceParams, others: Workspace) -> list[lsp.Location]:
    if variable := check_lines.variable_at(context, params.position):
        family, whole = variable[0].variables.family(variable[1]), params.context.include_declaration
        return [context.location(each.start, each.end) for each in family if whole or not each.defines]
    if (named := check_lines.symbol_at(context, params.position)) is None:
        return []
    home, symbol, _ = named
    if symbol.function:
        found = [(context, home, each) for each in occurrences(home, symbol)]
    else:
        linked = linked_entities(context, home, symbol.name, others)
        found = [(owner, module, each) for owner, module, e in linked for each in occurrences_in(module, e, symbol)]
    defining = cache(lambda module: None if params.context.include_declaration else definition_of(module, symbol))
    in_code = [locate(owner, each) for owner, module, each in found if each != defining(module)]
    return in_code + check_lines.mentions_of(context, symbol)


def highlights(
    context: Context, params: lsp.DocumentHighlightParams, _: Sequence[Context]
) -> list[lsp.DocumentHighlight]:
    """Editors ask whenever the cursor rests, so in a large module only the text around it is searched."""
    kinds = lsp.DocumentHighlightKind
    if variable := check_lines.variable_at(context, params.position):
        return [
            lsp.DocumentHighlight(context.range(each.start, each.end), kinds.Write if each.defines else kinds.Read)
            for each in variable[0].variables.family(variable[1])
        ]
    cursor = cursor_at(context, params.position)
    if cursor is None or cursor.name is None:
        return []
    module, symbol, start_of = cursor.module, cursor.name.symbol, context.document.start_of
    if symbol.function:
        found = occurrences(module, symbol)
    else:
        here = cursor.base + cursor.offset
        near = (e for e in module.entities if start_of(e) - _NEAR <= here <= start_of(e) + len(e.text) + _NEAR)
        found = [each for entity in near for each in occurrences_in(module, entity, symbol)]
    defined = definition_of(module, symbol)
    return [
        lsp.DocumentHighlight(locate(context, each).range, kinds.Write if each == defined else kinds.Read)
        for each in found
    ]
