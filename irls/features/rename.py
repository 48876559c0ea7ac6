"""Rename, within one module. Giving a numbered value a name closes the gap that it leaves."""

import re
from collections.abc import Sequence

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from irls.document import Document, Module
from irls.features.context import Context
from irls.features.cursor import cursor_at
from irls.features.names import Occurrence, Symbol, addressed_labels, definition_of, occurrences, written_names
from irls.grammar.entity import Entity
from irls.grammar.lexer import METADATA_NAME
from irls.ir.definitions import GlobalValue
from irls.ir.dialect import dialect_of
from irls.ir.values import bare, canonical, is_numbered, spell_name
from irls.refactor import renumber
from irls.refactor.result import Change, Refusal, checked
from irls.text import Edit

_NUMBER = re.compile(r"[0-9]+")
_NUMBERED_GLOBAL = re.compile(r"@[0-9]")
_LONGEST_LOCAL, _LARGEST_NUMBER = 1024, 2**32 - 1


def _is_reserved(name: str) -> bool:
    return name[0] in "@!" and bare(name).startswith("llvm.")


def _obstacle(module: Module, symbol: Symbol) -> Refusal | None:
    if _is_reserved(symbol.name):
        return Refusal(f"`{symbol.name}` has a meaning to LLVM that another name would not have.")
    if definition_of(module, symbol) is None and is_numbered(symbol.name):
        return Refusal(f"`{symbol.name}` is not defined.")
    return None


def _spell(old: str, typed: str) -> str | Refusal:
    """What the user typed, with or without the sigil and quotes, as a name of the same kind as `old`."""
    sigil = old[0]
    text = typed.strip().removeprefix(sigil)
    if sigil in "#^!" and is_numbered(old):
        if _NUMBER.fullmatch(text) and len(text) <= 10 and int(text) <= _LARGEST_NUMBER:
            return f"{sigil}{int(text)}"
        return Refusal(f"`{old}` can only be given another number.")
    if sigil == "!":
        fits = re.fullmatch(METADATA_NAME, sigil + text)
        return (
            sigil + text
            if fits
            else Refusal("Named metadata takes only letters, digits and `-$._`, and no digit first.")
        )
    if _NUMBER.fullmatch(text) and sigil != "$":
        return Refusal(f'Numbers follow from position. For a name made of digits, write `"{text}"` with the quotes.')
    new = canonical(sigil + text) if re.fullmatch(r'"[^"]*"', text) else spell_name(sigil, text)
    return new if bare(new) and "\0" not in bare(new) else Refusal("A name cannot be empty or hold a zero byte.")


def _replace(document: Document, occurrence: Occurrence, new: str) -> Edit:
    text = f"comdat({new})" if occurrence.text == "comdat" else new
    return Edit(occurrence.start, occurrence.end, text).shifted(document.start_of(occurrence.entity))


def _write_definition(document: Document, function: Entity, old: str, at: int, new: str) -> Edit:
    """For a number that was left unwritten, and would have stood at `at`."""
    body, text = function.body, function.text
    if old in body.parameter_index:
        return Edit(at, at, f" {new}")
    if old not in body.labels:
        return Edit(at, at, f"{new} = ")
    first = body.blocks[body.labels[old]].first
    at = min([at, *(record.start for record in body.records if record.before == first)])
    indent = len(text[:at].rstrip(" \t"))
    return (
        Edit(indent, indent, f"{new[1:]}:{document.newline}")
        if text[indent - 1] in "\r\n"
        else Edit(at, at, f"{new[1:]}: ")
    )


def _closing_the_gap(module: Module, function: Entity, old: str) -> dict[str, str] | Refusal:
    numbers = renumber.numbers(function.body)
    used = {found.symbol.name for found in written_names(module, function) if found.symbol.function is function}
    if function.header is None or len(set(numbers)) < len(numbers) or any(map(is_numbered, used - set(numbers))):
        return Refusal(
            f"`{function.name}` has a number that is undefined or defined twice, so it cannot be renumbered."
        )
    addressed = set(filter(is_numbered, addressed_labels(module, function)))
    if {old} < addressed and not dialect_of(entity.text for entity in module.entities).captures:
        # LLVM 14 silently reads `blockaddress(@f, %a), blockaddress(@f, %1)` as the same block twice.
        return Refusal("Older LLVMs mix up named and numbered labels in `blockaddress`. Name all values at once.")
    return renumber.consecutive(name for name in numbers if name != old)


def _local(document: Document, module: Module, function: Entity, old: str, new: str) -> Sequence[Edit] | Refusal:
    symbol = Symbol(old, function)
    if len(bare(new).encode(errors="replace")) > _LONGEST_LOCAL:
        return Refusal(f"LLVM allows a local name at most {_LONGEST_LOCAL} bytes.")
    # Labels are left to the renumbering, which keeps their `; preds` comments right and in line.
    edits = [_replace(document, found, new) for found in occurrences(module, symbol) if found.text[0] == "%"]
    if function.kind != "function":
        return edits
    mapping = _closing_the_gap(module, function, old) if is_numbered(old) else {}
    if isinstance(mapping, Refusal):
        return mapping
    if (defined := definition_of(module, symbol)) and not defined.text:
        edits.append(
            _write_definition(document, function, old, defined.start, new).shifted(document.start_of(function))
        )
    return renumber.rename(document, function, {**mapping, old: new}, edits)


def _later_globals(document: Document, module: Module, old: str) -> list[Edit]:
    numbered = [name for entity in module.entities if _NUMBERED_GLOBAL.match(name := entity.name) and name != old]
    mapping = {name: f"@{number}" for number, name in enumerate(numbered) if name != f"@{number}"}
    entities = [entity for entity in module.entities if mapping and _NUMBERED_GLOBAL.search(entity.text)]
    found = (each for entity in entities for each in written_names(module, entity))
    return [_replace(document, each, mapping[each.symbol.name]) for each in found if each.symbol.name in mapping]


def _top_level(document: Document, module: Module, old: str, new: str) -> Sequence[Edit] | Refusal:
    edits = [_replace(document, found, new) for found in occurrences(module, Symbol(old))]
    if _NUMBERED_GLOBAL.match(old):
        edits += _later_globals(document, module, old)
    definition = module.scope.definition(old)
    if isinstance(definition, GlobalValue) and definition.words.get("comdat") == (comdat := "$" + old[1:]):
        # A comdat that is named after its global goes with it: a bare `comdat` and COFF both rely on that.
        if module.find(renamed := "$" + new[1:]):
            return Refusal(f"The comdat `{comdat}` would be renamed too, but `{renamed}` exists already.")
        found = occurrences(module, Symbol(comdat))
        edits += [_replace(document, each, renamed) for each in found if each.text != "comdat"]
    return edits


def rename_symbol(document: Document, module: Module, symbol: Symbol, typed: str) -> Change | Refusal:
    old, function = symbol
    if typed.strip() in (old, old[1:]):
        return Change(f"Rename {old}", ())
    new = _obstacle(module, symbol) or _spell(old, typed)
    if isinstance(new, Refusal):
        return new
    if _is_reserved(new):
        return Refusal("Names that start with `llvm.` belong to LLVM.")
    if new != old and (taken := definition_of(module, Symbol(new, function))):
        line = document.position(document.start_of(taken.entity) + taken.start)[0] + 1
        return Refusal(f"`{new}` is already defined, on line {line}.")
    if new == old:
        return Change(f"Rename {old}", ())
    edits = _local(document, module, function, old, new) if function else _top_level(document, module, old, new)
    return edits if isinstance(edits, Refusal) else checked(document, Change(f"Rename {old} to {new}", tuple(edits)))


def _failure(refusal: Refusal) -> JsonRpcException:
    return JsonRpcException(refusal.reason, lsp.LSPErrorCodes.RequestFailed)


def prepare(
    context: Context, params: lsp.PrepareRenameParams, _: Sequence[Context]
) -> lsp.PrepareRenamePlaceholder | None:
    cursor = cursor_at(context, params.position)
    if cursor is None or (found := cursor.name) is None:
        return None
    if refusal := _obstacle(cursor.module, found.symbol):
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
