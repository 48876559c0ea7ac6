"""Strips a module of its debug information, of all its metadata, or of its attributes."""

import re
from collections.abc import Callable, Iterator, Sequence

from irls.analysis.motion.effects import is_debug
from irls.document import Document, Module
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.grammar.lexer import NODE_NUMBER, SKIP, Token
from irls.ir.instructions import Instruction
from irls.ir.values import canonical
from irls.ir.words import ATTRIBUTES, TYPE_ATTRIBUTES
from irls.refactor.cut.demands import attaches_to_void, needed_attributes
from irls.refactor.cut.needs import StillNeeded
from irls.refactor.cut.result import absolute
from irls.refactor.result import Change, Refusal
from irls.refactor.statements import (
    arguments_opener,
    attachments,
    attribute_runs,
    closer,
    item_start,
    list_items,
    outermost,
    without,
    without_items,
    without_lines,
)
from irls.text import Edit, Span

_DEBUG_NODE = re.compile(rf"{NODE_NUMBER}{SKIP}={SKIP}(?:distinct{SKIP})?!(?:DI|GenericDI)")
_DEBUG_LISTS = ("!llvm.dbg.", "!llvm.debugify", "!llvm.mir.debugify", "!llvm.gcov")
_DEBUG_FLAGS = re.compile(r'!"(?:Debug Info Version|Dwarf Version|DWARF64|CodeView\w*|debug-info-assignment-tracking)"')
_SUMMARY_COMMENT = re.compile(r"(?:^|(?<=\ufeff)); Function Attrs:[^\r\n]*+(?:\r\n?|\n)", re.MULTILINE)
_STRUCTURAL = TYPE_ATTRIBUTES | {"convergent", "immarg", "nest", "swiftasync", "swifterror", "swiftself"}
"""Attributes that say what is passed, or that the verifier asks for."""


def _stripped(
    document: Document,
    module: Module,
    what: str,
    roots: Sequence[Entity | str],
    cuts_of: Callable[[Entity], Iterator[Edit]],
) -> Change | Refusal:
    """The nodes and groups that are no root and have lost their uses go too."""
    needs = StillNeeded(document, module, lambda entity: absolute(document, entity, list(cuts_of(entity))))
    needs.add(roots)
    return edits if isinstance(edits := needs.edits(), Refusal) else Change(f"Strip {what}", tuple(edits))


def _node_text(module: Module, token: Token) -> str:
    name = canonical(token.text)
    run = module.nodes.get(name) if token.kind == "metadata" else None
    return run.text[slice(*run.nodes[name])] if run else ""


def _is_debug_node(module: Module, token: Token) -> bool:
    return token.text.startswith("!DI") or bool(_DEBUG_NODE.match(_node_text(module, token)))


def _code_spans(entity: Entity) -> list[Span]:
    if entity.kind not in ("function", "declaration", "variable"):
        return []
    return [entity.statements[0][1:], *zip(entity.body.starts, entity.body.ends, strict=True)]


def _without_attachments(entity: Entity, goes: Callable[[Token], bool]) -> Iterator[Edit]:
    """`goes` is asked of the first token of each node. Debug records always go."""
    text, body = entity.text, entity.body
    for span in _code_spans(entity):
        tokens = lexer.tokens(text, span) if text.find("!", *span) >= 0 else []
        for kind, run in attachments(tokens):
            node = next(at for at in run if tokens[at].text == kind) + 1
            if kind == "!dbg" or goes(tokens[node + (tokens[node].text == "distinct")]):
                yield from without(text, tokens, run)
    spans = [(record.start, record.end) for record in body.records if is_debug(record.statement)]
    yield from without_lines(text, spans + [body.span(i) for i, each in enumerate(body.instructions) if is_debug(each)])


def _without_operands(text: str, span: Span, goes: Callable[[Token], bool]) -> list[Edit]:
    """For a tuple."""
    tokens = lexer.tokens(text, span)
    items = list_items(tokens, next(at for at, token in enumerate(tokens) if token.text == "{"))
    return without_items(text, tokens, items, [n for n, item in enumerate(items) if goes(tokens[item.start])])


def _all_but(module: Module, goes: Callable[[Entity], bool]) -> list[Entity]:
    return [entity for entity in module.entities if entity.kind != "metadata" and not goes(entity)]


def strip_debug_info(document: Document, module: Module) -> Change | Refusal:
    def is_node(token: Token) -> bool:
        return _is_debug_node(module, token)

    def is_debug_flag(token: Token) -> bool:
        return bool(_DEBUG_FLAGS.search(_node_text(module, token)))

    def cuts_of(entity: Entity) -> Iterator[Edit]:
        yield from _without_attachments(entity, is_node)
        for span in entity.nodes.values():
            if not _DEBUG_NODE.match(entity.text, span[0]):
                # A loop's node holds its locations.
                yield from _without_operands(entity.text, span, is_node)
        if entity.kind == "named_metadata":
            is_flags = entity.name == "!llvm.module.flags"
            yield from _without_operands(entity.text, entity.statements[0][1:], is_debug_flag if is_flags else is_node)

    def goes(entity: Entity) -> bool:
        if entity.name == "!llvm.module.flags":
            return all(is_debug_flag(token) for token in lexer.scan(entity.text) if token.kind == "metadata")
        return entity.name.startswith((*_DEBUG_LISTS, "@llvm.dbg."))

    return _stripped(document, module, "debug info", _all_but(module, goes), cuts_of)


def strip_metadata(document: Document, module: Module) -> Change | Refusal:
    """Debug information included. A node that is a call's argument stays."""
    roots = _all_but(module, lambda entity: entity.kind == "named_metadata" or entity.name.startswith("@llvm.dbg."))
    return _stripped(document, module, "metadata", roots, lambda entity: _without_attachments(entity, lambda _: True))


def _call_places(tokens: Sequence[Token], call: Instruction) -> list[range]:
    """Where the attributes of the result, of each argument and of the call itself stand."""
    at, count, after = call.form.tokens, len(call.arguments), closer(tokens, arguments_opener(tokens, call)) + 1
    stop = next((each for each in outermost(tokens, after) if tokens[each].text in (",", "[", "to")), len(tokens))
    return [range(at[count]), *(range(item_start(tokens, each), each) for each in at[:count]), range(after, stop)]


def _places(entity: Entity) -> Iterator[tuple[list[Token], list[range]]]:
    """The tokens of each statement that can have attributes, and the stretches among which those stand."""
    if entity.kind in ("function", "declaration", "group", "variable"):
        tokens = list(lexer.scan(entity.text, *entity.statements[0][1:], runs=entity.kind == "variable"))
        if header := entity.header:
            name = next(at for at, token in enumerate(tokens) if token.start == entity.name_span[0])
            parameters = (range(each.first_token, each.token) for each in header.parameters)
            own = range(closer(tokens, name + 1) + 1, header.attributes_token)
            yield tokens, [range(header.result_token), *parameters, own]
        elif entity.kind == "group":
            yield tokens, [range(4, len(tokens) - 1)]
        else:
            yield tokens, [range(at, at + 1) for at, token in enumerate(tokens) if token.kind == "group"]
    for index, instruction in enumerate(entity.body.instructions):
        if instruction.form.call:
            tokens = lexer.tokens(entity.text, entity.body.span(index))
            yield tokens, _call_places(tokens, instruction)


def strip_attributes(document: Document, module: Module) -> Change | Refusal:
    everywhere = _STRUCTURAL | ({"noreturn"} if any(map(attaches_to_void, module.functions)) else set())

    def cuts_of(entity: Entity) -> Iterator[Edit]:
        staying = everywhere | needed_attributes(entity)

        def goes(token: Token) -> bool:
            if token.kind == "group":
                return staying.isdisjoint(module.scope.attributes({"#": (canonical(token.text),)}))
            return token.kind == "string" or (token.text in ATTRIBUTES and token.text not in staying)

        for tokens, places in _places(entity):
            for run in (run for place in places for run in attribute_runs(tokens, place, goes)):
                yield from without(entity.text, tokens, run)

    roots: list[Entity | str] = [*_all_but(module, lambda entity: entity.kind == "group"), *module.nodes]
    change = _stripped(document, module, "attributes", roots, cuts_of)
    if isinstance(change, Refusal):
        return change
    stale = [
        Edit(*comment.span(), "").shifted(document.start_of(entity))
        for entity in module.entities
        for comment in _SUMMARY_COMMENT.finditer(entity.text)
    ]
    return change._replace(edits=(*change.edits, *stale))
