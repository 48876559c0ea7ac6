"""The rename requests. `refactor.rename` makes the edit, or says why not."""

from collections.abc import Sequence

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from irls.features.context import Context, Told
from irls.features.navigate.check_lines import symbol_at, variable_at
from irls.refactor.check_lines import rename_variable
from irls.refactor.rename import fixed_name, rename_symbol
from irls.refactor.result import Refusal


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
    if refusal := fixed_name(named.module, named.symbol):
        raise _failure(refusal)
    return lsp.PrepareRenamePlaceholder(context.range(*named.span), named.symbol.name[1:])


def rename(context: Context, params: lsp.RenameParams, _: Sequence[Context]) -> Told | None:
    if variable := variable_at(context, params.position):
        result = rename_variable(context.document, *variable, params.new_name)
    elif named := symbol_at(context, params.position):
        result = rename_symbol(context.document, named.module, named.symbol, params.new_name)
    else:
        return None
    if isinstance(result, Refusal):
        raise _failure(result)
    return Told(context.workspace_edit(result.edits), result.caveat)
