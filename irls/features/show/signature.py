"""Signature help: the parameters of the function whose arguments the cursor stands in."""

from collections.abc import Sequence
from itertools import pairwise

from lsprotocol import types as lsp

from irls.explain import reference
from irls.explain.demangling import demangled
from irls.features import markup
from irls.features.context import Context
from irls.features.cursor import Cursor, Frame, cursor_at
from irls.grammar.lexer import scan
from irls.ir.definitions import Header
from irls.ir.values import canonical
from irls.ir.words import CALLS
from irls.text import width


def called(cursor: Cursor, frames: list[Frame]) -> Header | None:
    """The callee, where the second frame holds the arguments of a direct call."""
    if len(frames) < 2 or frames[0].opcode not in CALLS or frames[1].opener != "(" or not frames[0].operands[-1]:
        return None
    return cursor.module.scope.header(canonical(frames[0].operands[-1][-1]))


def _parameters(header: Header) -> list[str]:
    """Each as it is written, with its attributes and name."""
    tokens, found = list(scan(header.text)), []
    for parameter in header.parameters:
        own = tokens[parameter.first_token : parameter.token + parameter.named]
        found.append(own[0].text + "".join(" " * (a.end < b.start) + b.text for a, b in pairwise(own)))
    return found + ["..."] * header.type.flag


def signature_help(context: Context, params: lsp.SignatureHelpParams, _: Sequence[Context]) -> lsp.SignatureHelp | None:
    cursor = cursor_at(context, params.position)
    frames = cursor.frames_before(cursor.offset) if cursor else []
    if cursor is None or (header := called(cursor, frames)) is None:
        return None
    label, parameters = f"{header.type.parts[0]} {header.name}(", list[lsp.ParameterInformation]()
    by_offset = context.supports(
        "text_document.signature_help.signature_information.parameter_information.label_offset_support"
    )
    for text in _parameters(header):
        label += ", " if parameters else ""
        start = width(label, context.encoding)
        parameters.append(
            lsp.ParameterInformation((start, start + width(text, context.encoding)) if by_offset else text)
        )
        label += text
    entry, active = reference.describe(header.name), len(frames[1].operands) - 1
    active = min(active, len(parameters) - 1) if header.type.flag else active
    section = entry.text if entry else (plain := demangled(header.name)) and markup.Listing(plain, "cpp")
    about = markup.content(context, markup.SIGNATURE, [section]) if section else None
    # The signature's own index overrides the outer one, and lsprotocol would send it as null: no parameter.
    return lsp.SignatureHelp([lsp.SignatureInformation(f"{label})", about, parameters, active)], 0, active)
