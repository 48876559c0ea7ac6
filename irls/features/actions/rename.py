"""The rename requests. `refactor.rename` makes the edit, or says why not."""

from collections.abc import Sequence

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from irls.features.context import Context
from irls.features.cursor import cursor_at
from irls.refactor.rename import fixed_name, rename_symbol
from irls.refactor.result import Refusal


def _failure(refusal: Refusal) -> JsonRpcException:
    return JsonRpcException(refusal.reason, lsp.LSPErrorCodes.RequestFailed)


def prepare(
    context: Context, params: lsp.PrepareRenameParams, _: Sequence[Context]
) -> lsp.PrepareRenamePlaceholder | None:
    cursor = cursor_at(context, params.position)
    if cursor is None or (found := cursor.name) is None:
        return None
    if refusal := fixed_name(cursor.module, found.symbol):
        raise _failure(refusal)
    return lsp.PrepareRenamePlaceholder(cursor.range((found.start, found.end)), found.symbol.name[1:])


def rename(context: Context, params: lsp.RenameParams, _: Sequence[Context]) -> lsp.WorkspaceEdit | None:
    cursor = cursor_at(context, params.position)
    if cursor is None or cursor.name is None:
        return None
    result = rename_symbol(context.document, cursor.module, cursor.name.symbol, params.new_name)
    if isinstance(result, Refusal):
        raise _failure(result)
    return context.workspace_edit(result.edits)
