"""Raises the alignment of loads and stores to what their address is known to have.

%v = load i64, ptr %slot, align 1    becomes    %v = load i64, ptr %slot, align 8
"""

from collections.abc import Collection, Iterable

from irls.analysis.solve.function import Function
from irls.engine import Analysis
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.refactor.result import Change, Refusal, checked
from irls.refactor.statements import outermost
from irls.text import Edit


def _raised(function: Function, index: int, align: int) -> Edit:
    tokens = lexer.tokens(function.entity.text, function.body.span(index))
    end = next((at - 1 for at in outermost(tokens) if tokens[at].kind == "metadata_name"), len(tokens))
    # Of several, the last counts.
    if stated := [tokens[at + 1] for at in outermost(tokens) if at < end and tokens[at].text == "align"]:
        return Edit(stated[-1].start, stated[-1].end, str(align))
    return Edit(tokens[end - 1].end, tokens[end - 1].end, f", align {align}")


def alignment_edits(analysis: Analysis, entities: Iterable[Entity], only: Collection[int] | None = None) -> list[Edit]:
    return [
        _raised(function, index, align).shifted(analysis.document.start_of(function.entity))
        for function in filter(None, map(analysis.function, entities))
        for index, align in function.raisable
        if only is None or index in only
    ]


def raise_alignment(
    analysis: Analysis, entities: Iterable[Entity], only: Collection[int] | None = None
) -> Change | Refusal:
    """`only` narrows the change to these instructions."""
    if not (edits := alignment_edits(analysis, entities, only)):
        return Refusal("No load or store here is known to be more aligned than it says.")
    title = "Raise the alignment" if len(edits) == 1 else f"Raise the alignment of {len(edits)} accesses"
    return checked(analysis.document, Change(title, tuple(edits)))
