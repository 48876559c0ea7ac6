"""The kinds of symbol and completion that a client can show. One that lists none knows only the first 18 of each."""

from collections.abc import Collection
from typing import TypeVar

from lsprotocol import types as lsp

from irls.features.context import Context, capability

OUTLINE = "text_document.document_symbol.symbol_kind.value_set"
SEARCH = "workspace.symbol.symbol_kind.value_set"
COMPLETION = "text_document.completion.completion_item_kind.value_set"

Kind = TypeVar("Kind", lsp.SymbolKind, lsp.CompletionItemKind)

_LAST_ORIGINAL = 18
_NEAREST = {"Struct": "Class", "TypeParameter": "Class", "Key": "Property", "Constant": "Value"}


def known(context: Context, value_set: str, kind: Kind) -> Kind:
    """`kind`, or the nearest of the first 18 where the capability `value_set` does not list it."""
    if kind <= _LAST_ORIGINAL:
        return kind
    listed = capability(context.capabilities, value_set)
    return (
        kind if isinstance(listed, Collection) and kind in listed else type(kind)[_NEAREST.get(kind.name, "Variable")]
    )
