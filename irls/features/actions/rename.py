"""The rename requests. `refactor.rename` makes the edit, or says why not."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from urllib.parse import unquote

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from irls.document import Module
from irls.features.context import Context, Told
from irls.features.navigate.check_lines import symbol_at, variable_at
from irls.features.navigate.navigation import is_exported
from irls.features.workspace import Workspace, real_path
from irls.ir.values import is_numbered
from irls.names import Symbol, numbered_globals
from irls.project.neighbours import Neighbours
from irls.refactor.check_lines import rename_variable
from irls.refactor.ordinary import linked_doubts
from irls.refactor.rename import (
    fixed_name,
    keyed_comdat,
    linked_comdat_refusals,
    linked_refusals,
    rename_symbol,
    respelled,
)
from irls.refactor.result import READ_ONLY, Change, Refusal


def _failure(refusal: Refusal) -> JsonRpcException:
    return JsonRpcException(refusal.reason, lsp.LSPErrorCodes.RequestFailed)


def prepare(
    context: Context, params: lsp.PrepareRenameParams, _: Sequence[Context]
) -> lsp.PrepareRenamePlaceholder | None:
    if variable := variable_at(context, params.position):
        start, end, text, _defines = variable[1]
        return lsp.PrepareRenamePlaceholder(context.range(start, end), text)
    if (named := symbol_at(context, params.position)) is None:
        return None
    if refusal := READ_ONLY if context.is_bitcode else fixed_name(context.document, named.module, named.symbol):
        raise _failure(refusal)
    return lsp.PrepareRenamePlaceholder(context.range(*named.span), named.symbol.name[1:])


def _changes_symbols(module: Module, name: str) -> bool:
    """Whether the linker may see a rename. To name one numbered global gives the others new symbols too."""
    if name[0] == "@" and is_numbered(name):
        return not all(getattr(each.definition, "is_local", False) for each in numbered_globals(module).values())
    return is_exported(module, name)


def _followed(context: Context, name: str, typed: str) -> Change | Refusal:
    module, *more = context.document.modules
    if more or module.is_dump:
        return Refusal("It is a pass dump or a test in several parts, and a rename does not reach into those.")
    return READ_ONLY if context.is_bitcode else rename_symbol(context.document, module, Symbol(name), typed)


def _in_project(context: Context, name: str, typed: str, workspace: Workspace) -> list[tuple[Context, Change]]:
    """The same rename in each other file that has the global. One file that cannot follow stops them all.

    A file that only gives cause for a warning has a change without edits.
    """
    project, new = workspace.project, respelled(name, typed)
    if project is None or isinstance(new, Refusal) or new == name:
        return []
    if unread := project.unread:
        raise _failure(Refusal(f"{os.path.basename(unread[0])} has not been read, and may use `{name}` too."))
    members = _open_members(project, workspace)

    def having(wanted: str) -> Iterator[Context]:
        for each in members:
            if any(module.find(wanted) and is_exported(module, wanted) for module in each.document.modules):
                yield each
        yield from _closed(project.claims(wanted), workspace)

    changes = []
    for each in having(new):
        raise _failure(Refusal(f"`{new}` is a name in {_file_name(each)} already."))
    for each in having(name):
        result = _followed(each, name, typed)
        if isinstance(result, Refusal):
            raise _failure(Refusal(f"{_file_name(each)} has `{name}` too: {result.reason}"))
        changes.append((each, result))
    renamed = [context, *(each for each, _ in changes)]
    keyed = any(keyed_comdat(module, name) for each in renamed for module in each.document.modules)
    for each in chain([context], members, _closed(project.closed_paths, workspace)):
        follows = any(each.uri == other.uri for other in renamed)
        for module in each.document.modules:
            for refusal in linked_refusals(each.document, module, name, new, keyed=keyed, follows=follows):
                raise _failure(Refusal(f"In {_file_name(each)}: {refusal.reason}"))
            if not follows and (doubt := next(linked_doubts(module, name, new), "")):
                changes.append((each, Change(f"Rename {name}", (), f"In {_file_name(each)}: {doubt}")))
    return changes


def _check_comdat(name: str, typed: str, workspace: Workspace) -> None:
    """One that is renamed in this file alone. The linker keeps one comdat of each name, whatever it holds."""
    project, new = workspace.project, respelled(name, typed)
    if project is None or isinstance(new, Refusal) or new == name:
        return
    for each in chain(_open_members(project, workspace), _closed(project.closed_paths, workspace)):
        for module in each.document.modules:
            for refusal in linked_comdat_refusals(each.document, module, name, new):
                raise _failure(Refusal(f"{_file_name(each)} {refusal.reason}"))


def _open_members(project: Neighbours, workspace: Workspace) -> list[Context]:
    return [each for each in workspace if real_path(each.uri) in project.members]


def _closed(paths: Iterable[str], workspace: Workspace) -> Iterator[Context]:
    for path in paths:
        if (found := next(workspace.closed([path]), None)) is None:
            raise _failure(Refusal("A file of the project has just changed. Try again."))
        yield found


def _file_name(context: Context) -> str:
    return unquote(context.uri.rpartition("/")[2])


def rename(context: Context, params: lsp.RenameParams, workspace: Workspace) -> Told | None:
    others = []
    if context.is_bitcode:
        raise _failure(READ_ONLY)
    if variable := variable_at(context, params.position):
        result = rename_variable(context.document, *variable, params.new_name)
    elif named := symbol_at(context, params.position):
        result = rename_symbol(context.document, named.module, named.symbol, params.new_name)
        is_member = workspace.project and real_path(context.uri) in workspace.project.members
        if is_member and isinstance(result, Change):
            name = named.symbol.name
            if _changes_symbols(named.module, name):
                others = _in_project(context, name, params.new_name, workspace)
            elif name[0] == "$" or keyed_comdat(named.module, name):
                _check_comdat(name, params.new_name, workspace)
    else:
        return None
    if isinstance(result, Refusal):
        raise _failure(result)
    caveats = dict.fromkeys(filter(None, [result.caveat, *(change.caveat for _, change in others)]))
    edited = ((each, change.edits) for each, change in others if change.edits)
    return Told(context.workspace_edit(result.edits, *edited), " ".join(caveats))
