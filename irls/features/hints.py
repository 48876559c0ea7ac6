"""Inlay hints: deduced attributes where they would be written, and where a picked-up instruction can go.

A function that was edited since the analysis shows none of its old attributes, only that it waits for a save.
"""

from collections.abc import Iterator, Sequence

from lsprotocol import types as lsp

from irls.document import Document
from irls.explain.hints import hints
from irls.features.context import Context, Json, Picked
from irls.features.moves import describe
from irls.grammar.entity import Entity

_Placed = tuple[int, Json]


def _functions(document: Document, start: int, end: int) -> Iterator[tuple[Entity, int]]:
    for module in document.modules:
        for entity in module.functions if module.checked else ():
            if (at := document.start_of(entity)) <= end and start < at + len(entity.text):
                yield entity, at


def _attributes(context: Context, entity: Entity) -> Iterator[_Placed]:
    if (analysis := context.analysis) is None:
        return
    if entity not in analysis.document:
        if context.waits_for_save and entity.statements:
            yield entity.statements[0].end, {"label": "edited: save to analyse again", "paddingLeft": True}
    elif function := analysis.function(entity):
        text, extra = entity.text, {"tooltip": "As of the last save."} if context.stale else {}
        for offset, label, *_ in hints(function, context.settings):
            hint: Json = {"label": label, **extra}
            if text[offset - 1 : offset] not in " \t(" and not label.startswith(","):
                hint["paddingLeft"] = True
            if text[offset : offset + 1] not in " \t\r\n,)":
                hint["paddingRight"] = True
            yield offset, hint


def _destinations(picked: Picked) -> Iterator[_Placed]:
    body, name = picked.entity.body, describe(picked.entity, picked.run)
    yield body.ends[picked.run[-1]], {"label": "picked up", "paddingLeft": True}
    for index in picked.legal:
        yield body.starts[index], {"label": f"{name} can move here", "paddingRight": True}
    for index, reason in picked.barriers:
        yield body.ends[index], {"label": f"stops {name}", "tooltip": reason, "paddingLeft": True}


def inlay_hints(context: Context, params: lsp.InlayHintParams, _: Sequence[Context]) -> list[Json]:
    start, end = context.offset(params.range.start), context.offset(params.range.end)
    found = []
    for entity, at in _functions(context.document, start, end):
        placed = list(_attributes(context, entity))
        if context.picked and context.picked.entity is entity:
            placed += _destinations(context.picked)
        for offset, hint in placed:
            if start <= at + offset <= end:
                hint["position"] = context.point(at + offset)
                found.append(hint)
    return found
