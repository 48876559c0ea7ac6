"""The cuts on offer at a selection. They change behaviour, so they have a kind of their own, and every title says so.

They are listed only on an explicit request. One for this kind alone also gets those of the function and of the file.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from irls.document import Document
from irls.features.actions.offer import CUT, Offer, Selection
from irls.grammar.entity import Entity
from irls.ir.words import PADS
from irls.names import name_at
from irls.refactor.cut.blocks import can_fold, delete_block, fold_branch
from irls.refactor.cut.declarations import delete_body
from irls.refactor.cut.extract import extract_function
from irls.refactor.cut.parameters import delete_parameter
from irls.refactor.cut.result import Cut, perform
from irls.refactor.cut.strip import strip_attributes, strip_debug_info, strip_metadata
from irls.refactor.cut.unused import remove_unused
from irls.refactor.cut.values import delete_instructions, poison_value, value_to_parameter
from irls.refactor.result import Change, Refusal

_MOST_TARGETS = 8
"""Of a larger switch, only the target under the cursor is offered."""
_OF_FUNCTION: dict[str, Cut] = {
    "instructions": delete_instructions,
    "poison": poison_value,
    "to-parameter": value_to_parameter,
    "fold": fold_branch,
    "block": delete_block,
    "parameter": delete_parameter,
    "body": delete_body,
    "extract": extract_function,
}
_OF_MODULE: dict[str, tuple[str, Cut]] = {
    "unused": ("Remove what is unused", remove_unused),
    "debug-info": ("Strip debug info", strip_debug_info),
    "attributes": ("Strip attributes", strip_attributes),
    "metadata": ("Strip metadata", strip_metadata),
}
_Found = Iterator[tuple[str, str, Sequence[Any]]]
"""A title, a key of one of the tables, and the cut's further arguments."""


def _of_value(entity: Entity, name: str) -> _Found:
    if name in entity.body.users and name not in entity.body.labels:
        yield f"Replace {name} with poison", "poison", (name,)
        if name in entity.body.defs:
            yield f"Replace {name} with a new parameter", "to-parameter", (name,)


def _of_run(entity: Entity, run: range, pointed: str) -> _Found:
    body = entity.body
    first = body.instructions[run.start]
    if len(run) > 1:
        yield f"Delete {len(run)} instructions", "instructions", (run.start, run.stop)
        return
    if first.op not in PADS and first.op != "unreachable":
        yield f"Delete {body.names[run.start] or f'this {first.op}'}", "instructions", (run.start, run.stop)
    yield from _of_value(entity, pointed if pointed and pointed not in body.labels else body.names[run.start] or "")
    targets = dict.fromkeys(first.targets if can_fold(first) else ())
    for target in targets:
        if len(targets) <= _MOST_TARGETS or target == pointed:
            yield f"Always branch to {target}", "fold", (run.start, target)


def _of_block(selection: Selection, pointed: str) -> _Found:
    body = selection.entity.body
    labelled = (number for number, each in enumerate(body.blocks) if each.label and each.label[0] <= selection.start)
    here = body.block_of[selection.run.start] if selection.run else max(labelled, default=0)
    if block := body.labels.get(pointed, here):
        yield f"Delete the block {body.blocks[block].name}", "block", (block,)


def _of_header(entity: Entity, pointed: str) -> _Found:
    names = [parameter.name for parameter in entity.header.parameters] if entity.header else []
    for position, name in enumerate(names):
        if name == pointed or pointed not in names:
            yield f"Delete the parameter {name}", "parameter", (position,)
    yield from _of_value(entity, pointed)


def _found(document: Document, entity: Entity, offset: int, selection: Selection | None, everything: bool) -> _Found:
    occurrence = name_at(document.module_of(entity), entity, offset) if entity.header else None
    pointed = occurrence.symbol.name if occurrence and occurrence.symbol.function is entity else ""
    on_header = entity.header is not None and offset <= max(entity.statements[0].end, entity.body.opening)
    if selection and selection.run:
        yield from _of_run(entity, selection.run, pointed)
    if selection and (selection.run or not on_header):
        yield from _of_block(selection, pointed)
    if on_header:
        yield from _of_header(entity, pointed)
    if selection and (on_header or everything):
        yield f"Keep only {entity.name} and what it needs", "extract", ()
        yield f"Turn {entity.name} into a declaration", "body", ()
    if on_header or everything:
        yield from ((title, key, ()) for key, (title, _) in _OF_MODULE.items())


def cut_offers(document: Document, offset: int, selection: Selection | None, everything: bool) -> list[Offer]:
    entity, start = document.entity_at(offset) or (None, 0)
    if entity is None or not document.module_of(entity).checked or (entity.header and entity.body.broken):
        return []
    return [
        Offer(f"Cut (changes behaviour): {title}", CUT, "cut", (start, key, *arguments))
        for title, key, arguments in _found(document, entity, offset - start, selection, everything)
    ]


def build_cut(document: Document, start: int, key: str, *arguments: Any) -> Change | Refusal:
    """From the arguments of an offer for this very text."""
    entity, _ = document.entity_at(start) or (None, 0)
    if entity is None:
        return Refusal("There is nothing to cut here.")
    if key in _OF_MODULE:
        result = perform(_OF_MODULE[key][1], document, document.module_of(entity))
    else:
        result = perform(_OF_FUNCTION[key], document, entity, *arguments)
    if isinstance(result, Refusal) and result.notes:
        return Refusal(f"{result.reason} See line {document.position(result.notes[0].start)[0] + 1}.")
    return result if isinstance(result, Refusal) or result.edits else Refusal("This cut finds nothing to remove.")
