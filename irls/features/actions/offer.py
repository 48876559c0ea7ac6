"""A code action before its edit is built: a title, and enough plain data to build the edit later."""

from typing import Any, NamedTuple

from irls.grammar.entity import Entity

MOVE, REWRITE, QUICK_FIX = "refactor.move", "refactor.rewrite", "quickfix"
CUT = "cut"
"""Not under `refactor`, which promises to keep behaviour, nor under `source`, which editors run on save."""


class Offer(NamedTuple):
    title: str
    kind: str
    action: str
    arguments: tuple[Any, ...] = ()
    """JSON values. They make a round trip through the client."""
    refusal: str = ""
    """Why it cannot be done."""
    solves: str = ""
    """The code of the diagnostic that it makes go away."""


class Selection(NamedTuple):
    """Where actions are asked for. Offsets are relative to the function."""

    entity: Entity
    start: int
    end: int
    run: range
    """The instructions that it touches, or that of the cursor's line."""
