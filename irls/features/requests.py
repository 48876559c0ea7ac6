"""The requests that only read a snapshot, as a table for the server to register.

A handler takes the request's document (None where it names none), its parameters, and the rest of the workspace.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from lsprotocol import types as lsp

from irls.features.actions import formatting, rename, testing
from irls.features.navigate import calls, navigation, structure, symbols
from irls.features.show import completion, hints, hover, signature, tokens
from irls.features.workspace import Workspace


class Request(NamedTuple):
    method: str
    options: object
    handler: Callable[[Any, Any, Workspace], object]


REQUESTS = (
    Request(lsp.TEXT_DOCUMENT_HOVER, None, hover.hover),
    Request(lsp.TEXT_DOCUMENT_INLAY_HINT, None, hints.inlay_hints),
    Request(lsp.INLAY_HINT_RESOLVE, None, hints.resolve),
    Request(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, None, symbols.outline),
    Request(lsp.WORKSPACE_SYMBOL, None, symbols.search),
    Request(lsp.TEXT_DOCUMENT_DEFINITION, None, navigation.definition),
    Request(lsp.TEXT_DOCUMENT_DECLARATION, None, navigation.declaration),
    Request(lsp.TEXT_DOCUMENT_REFERENCES, None, navigation.references),
    Request(lsp.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, None, navigation.highlights),
    Request(lsp.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, None, calls.prepare),
    Request(lsp.CALL_HIERARCHY_INCOMING_CALLS, None, calls.incoming),
    Request(lsp.CALL_HIERARCHY_OUTGOING_CALLS, None, calls.outgoing),
    Request(lsp.TEXT_DOCUMENT_FOLDING_RANGE, None, structure.folds),
    Request(lsp.TEXT_DOCUMENT_SELECTION_RANGE, None, structure.selections),
    Request(lsp.TEXT_DOCUMENT_CODE_LENS, None, testing.lenses),
    Request(lsp.TEXT_DOCUMENT_PREPARE_RENAME, None, rename.prepare),
    Request(lsp.TEXT_DOCUMENT_RENAME, None, rename.rename),
    Request(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(completion.TRIGGERS), completion.complete),
    Request(lsp.TEXT_DOCUMENT_SIGNATURE_HELP, lsp.SignatureHelpOptions(["(", ","]), signature.signature_help),
    Request(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, tokens.LEGEND, tokens.whole),
    Request(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, tokens.LEGEND, tokens.in_range),
    Request(lsp.TEXT_DOCUMENT_FORMATTING, None, formatting.whole),
    Request(lsp.TEXT_DOCUMENT_RANGE_FORMATTING, None, formatting.in_range),
    Request(lsp.TEXT_DOCUMENT_ON_TYPE_FORMATTING, lsp.DocumentOnTypeFormattingOptions(":"), formatting.on_colon),
)
