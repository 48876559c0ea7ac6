"""Inlay hints: deduced attributes where they would be written, and where a picked-up instruction can go.

A function that was edited since the analysis shows none of its old attributes, only that it waits for a save.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import repeat

from lsprotocol import types as lsp

from irls.analysis.solve.function import Function
from irls.document import Document
from irls.engine import analyse_early
from irls.explain.hint_reasons import Explain, meaning, reasons
from irls.explain.hints import Hint, hints
from irls.explain.report import explain
from irls.features import markup
from irls.features.actions.moves import describe
from irls.features.context import Context, Json, Picked, capability
from irls.features.show.findings import sections
from irls.grammar.entity import Entity

_Placed = tuple[int, Json]
_MOST_EXPLAINED = 100
"""For a client that cannot ask for a tooltip later, this many hints of one request also say why they hold."""
MOST_EARLY_TEXT = 1_000_000
"""A client that asks for the hints of more characters at once gets them with the whole analysis."""
_WAITING = {
    "label": "edited: save to analyse again",
    "tooltip": 'The old hints may no longer hold. To analyse while typing, set irls.analysis.when to "type".',
    "paddingLeft": True,
}


def _functions(document: Document, start: int, end: int) -> Iterator[tuple[Entity, int]]:
    for module in document.modules:
        for entity in module.functions if module.checked else ():
            if (at := document.start_of(entity)) <= end and start < at + len(entity.text):
                yield entity, at


def _tooltip(context: Context, function: Function, hint: Hint, explain: Explain | None) -> lsp.MarkupContent:
    """What the hint means and, given a way to `explain`, why it holds."""
    assert context.analysis
    paragraphs = [*meaning(hint), *(reasons(function, hint, explain) if explain else ())]
    return markup.content(context, markup.HOVER, sections(context, context.analysis, function.entity, paragraphs))


def _with_facts(context: Context, shown: list[Entity]) -> Context:
    """What is on screen does not wait for the first analysis of the whole text."""
    if context.analysis or context.settings.analyse_when == "off":
        return context
    return replace(context, analysis=analyse_early(context.document, context.settings, shown))


def _analysed(context: Context, entity: Entity) -> Function | None:
    analysis = context.analysis
    return analysis.function(entity) if analysis and entity in analysis.document else None


def _attributes(context: Context, entity: Entity, wanted: range, explains: Iterator[Explain]) -> Iterator[_Placed]:
    if context.analysis and entity not in context.analysis.document:
        if context.waits_for_save and entity.statements:
            yield entity.statements[0].end, dict(_WAITING)
    elif function := _analysed(context, entity):
        resolved = capability(context.capabilities, "text_document.inlay_hint.resolve_support.properties")
        for hint in hints(function, context.settings):
            offset, label, text = hint.offset, hint.label, entity.text
            if offset not in wanted:
                continue
            shown: Json = {"label": label}
            if isinstance(resolved, Sequence) and "tooltip" in resolved:
                shown["data"] = context.uri
            else:
                tooltip = _tooltip(context, function, hint, next(explains, None))
                shown["tooltip"] = {"kind": tooltip.kind.value, "value": tooltip.value}
            if text[offset - 1 : offset] not in " \t(" and not label.startswith(","):
                shown["paddingLeft"] = True
            if text[offset : offset + 1] not in " \t\r\n,)":
                shown["paddingRight"] = True
            yield offset, shown


def _destinations(picked: Picked) -> Iterator[_Placed]:
    body, name = picked.entity.body, describe(picked.entity, picked.run)
    yield (
        body.ends[picked.run[-1]],
        {"label": "picked up", "tooltip": "A code action puts it down.", "paddingLeft": True},
    )
    for index in picked.legal:
        tooltip = "The move is checked to be safe. A code action on this line makes it."
        yield body.starts[index], {"label": f"{name} can move here", "tooltip": tooltip, "paddingRight": True}
    for index, reason in picked.barriers:
        yield body.ends[index], {"label": f"stops {name}", "tooltip": reason, "paddingLeft": True}


def inlay_hints(context: Context, params: lsp.InlayHintParams, _: Sequence[Context]) -> list[Json]:
    start, end = context.offset(params.range.start), context.offset(params.range.end)
    found, explains = [], repeat(cache(explain), _MOST_EXPLAINED)
    shown = list(_functions(context.document, start, end))
    if sum(len(entity.text) for entity, _ in shown) <= MOST_EARLY_TEXT:
        context = _with_facts(context, [entity for entity, _ in shown])
    for entity, at in shown:
        placed = list(_attributes(context, entity, range(start - at, end - at + 1), explains))
        if context.picked and context.picked.entity is entity:
            placed += _destinations(context.picked)
        for offset, hint in placed:
            if start <= at + offset <= end:
                hint["position"] = context.point(at + offset)
                found.append(hint)
    return found


def resolve(_: None, shown: lsp.InlayHint, contexts: Sequence[Context]) -> lsp.InlayHint:
    """Adds the tooltip, unless the hint is gone by now."""
    for context in (each for each in contexts if each.uri == shown.data):
        offset = context.offset(shown.position)
        entity, at = context.document.entity_at(offset) or (None, 0)
        context = _with_facts(context, [entity] if entity and entity.kind == "function" else [])
        if entity and (function := _analysed(context, entity)):
            for hint in hints(function, context.settings):
                if (at + hint.offset, hint.label) == (offset, shown.label):
                    shown.tooltip = _tooltip(context, function, hint, explain)
    return shown
