"""The rewrites on offer at a selection: heap to stack, attributes, alignment, and numbered values.

Offers may rest on the last save's facts, which costs nothing. The edit is built from the current text's alone.
"""

from collections.abc import Iterator

from irls.analysis.attributes.deductions import Position
from irls.analysis.solve.function import Function
from irls.document import Document
from irls.explain.heap import judge
from irls.explain.hints import hints
from irls.features.actions.offer import QUICK_FIX, REWRITE, Offer, Selection
from irls.ir.values import is_numbered
from irls.refactor.numbering import has_gaps, numbers
from irls.settings import Settings


def _heap_offers(function: Function, selection: Selection, on_header: bool) -> Iterator[Offer]:
    movable = [allocation.index for allocation in function.allocations if allocation.obstacle is None]
    here = [allocation for allocation in function.allocations if allocation.index in selection.run]
    if len(here) == 1:
        refusal = judge(function, here[0].index).paragraph.text if here[0].obstacle else ""
        title = f"Move {here[0].name or 'this allocation'} to the stack"
        yield Offer(title, QUICK_FIX, "heap-to-stack", (here[0].index,), refusal, "heap-to-stack")
    if (here or on_header) and movable and movable != [allocation.index for allocation in here[:1]]:
        what = f"{len(movable)} allocations" if len(movable) > 1 else "1 allocation"
        yield Offer(f"Move {what} of this function to the stack", REWRITE, "heap-to-stack", tuple(movable))


def _alignment_offers(function: Function, selection: Selection, on_header: bool) -> Iterator[Offer]:
    here = [(index, align) for index, align in function.raisable if index in selection.run]
    if len(here) == 1:
        yield Offer(
            f"Raise the alignment to {here[0][1]}", QUICK_FIX, "alignment", (here[0][0],), solves="raise-alignment"
        )
    if (here or on_header) and len(function.raisable) > (len(here) == 1):
        yield Offer("Raise all alignments in this function", REWRITE, "alignment")
    if (here or on_header) and function.raisable:
        yield Offer("Raise all alignments in the file", REWRITE, "file-alignment")


def _place(function: Function, position: Position) -> str:
    if isinstance(position, tuple):
        return f"argument {position[1] + 1}"
    if isinstance(position, int):
        return function.header.parameters[position].name
    return "the function" if position == "function" else "the result"


def _attribute_offers(function: Function, lines: range, on_header: bool) -> Iterator[Offer]:
    if not function.writable:
        return
    here: dict[Position, list[str]] = {}
    for hint in hints(function, Settings()):
        if hint.offset in lines and hint.deduction.writable and not hint.deduction.replaceable:
            here.setdefault(hint.deduction.position, []).append(hint.deduction.to_write)
    if on_header or here:
        title = "Write all deduced attributes of this function"
        yield Offer(title, QUICK_FIX if on_header else REWRITE, "attributes", solves="deduced-attributes")
        for position, texts in here.items():
            yield Offer(f"Write {' '.join(texts)} on {_place(function, position)}", REWRITE, "attributes", (position,))
        yield Offer("Write all deduced attributes in the file", REWRITE, "file-attributes")


def rewrite_offers(
    document: Document, selection: Selection, function: Function | None, misnumbered: bool
) -> Iterator[Offer]:
    entity, start, end, run = selection
    body = entity.body
    on_header = start < body.opening or (not run and start == body.opening)
    if function:
        lines = range(min(start, body.starts[run.start]), max(end, body.ends[run[-1]]) + 1) if run else range(0)
        lines = range(max(body.opening, lines.stop)) if on_header else lines
        yield from _heap_offers(function, selection, on_header)
        yield from _alignment_offers(function, selection, on_header)
        yield from _attribute_offers(function, lines, on_header)
    on_number = any(name and is_numbered(name) for name in body.names[run.start : run.stop])
    if not body.broken and (on_header or on_number or misnumbered):
        if has_gaps(document, entity):
            kind = QUICK_FIX if misnumbered else REWRITE
            yield Offer("Renumber the values of this function", kind, "renumber", solves="numbering")
        if numbers(document, entity):
            yield Offer("Name all numbered values of this function", REWRITE, "names")
