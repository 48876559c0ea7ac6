"""Moves a run of instructions, and lists where it can go. Instructions and destinations are indices into one body.

`analysis.motion` decides what is legal. A destination is the instruction to move before.
"""

from bisect import bisect_right
from typing import NamedTuple

from irls.analysis.motion.legality import Motion
from irls.analysis.motion.obstacles import MoveObstacle
from irls.document import Document
from irls.engine import Analysis
from irls.explain.motion import name_of, reason
from irls.grammar.entity import Entity
from irls.refactor.move_edits import move_edits
from irls.refactor.result import Change, Refusal, checked
from irls.text import Note

_NOT_A_PLACE = ("before-phi", "before-pad")


class Destinations(NamedTuple):
    legal: list[int]
    """In the order of the text, without the move that changes nothing."""
    barriers: list[tuple[int, str]]
    """The instruction that stops the run at each end, and why."""
    reason: str = ""
    """Why it cannot move at all, where `legal` is empty."""


def instruction_at(document: Document, line: int) -> tuple[Entity, int] | None:
    """The first instruction that starts on `line`, or else the one that goes on there."""
    if not 0 <= line < document.line_count:
        return None
    start = document.offset(line)
    end = start + len(document.line(line))
    for entity, offset in filter(None, map(document.entity_at, (start, end))):
        if entity.kind != "function":
            continue
        body = entity.body
        index = bisect_right(body.starts, start - offset - 1)
        if index < len(body.starts) and body.starts[index] < end - offset:
            return entity, index
        if index and body.ends[index - 1] > start - offset:
            return entity, index - 1
    return None


def _motion(analysis: Analysis, entity: Entity, run: range) -> Motion | Refusal:
    function = analysis.function(entity)
    if function is None:
        return Refusal(f"`{entity.name}` has errors, so nothing in it can be shown safe to move.")
    if not 0 <= run.start < run.stop <= len(entity.body.instructions):
        return Refusal("There is no instruction to move.")
    motion = analysis.last_motion.of(function, run)
    return _refusal(analysis.document, entity, motion.pinned) if motion.pinned else motion


def _refusal(document: Document, entity: Entity, obstacle: MoveObstacle) -> Refusal:
    body, start = entity.body, document.start_of(entity)
    text = reason(body, obstacle, lambda index: document.position(start + body.starts[index])[0] + 1)
    if obstacle.other is None:
        return Refusal(text)
    first, last = body.span(obstacle.other)
    return Refusal(text, (Note("This is in the way", start + first, start + last),))


def move(analysis: Analysis, entity: Entity, run: range, before: int) -> Change | Refusal:
    motion, body = _motion(analysis, entity, run), entity.body
    if isinstance(motion, Refusal):
        return motion
    if not 0 <= before < len(body.instructions):
        return Refusal("There is no instruction to move before.")
    if obstacle := motion.obstacle(before):
        return _refusal(analysis.document, entity, obstacle)
    moved = name_of(body, run.start) if len(run) == 1 else f"{len(run)} instructions"
    title = f"Move {moved} before {name_of(body, before)}".replace("`", "")
    return checked(analysis.document, Change(title, move_edits(analysis.document, entity, run, before)))


def _reach(motion: Motion, upward: bool, nearest: bool = False) -> tuple[int | None, MoveObstacle | None]:
    """The farthest legal point in one direction, or the nearest, and the first obstacle past it."""
    found, barrier = None, None
    for point in motion.above() if upward else motion.below():
        obstacle = motion.obstacle(point)
        if obstacle is None:
            found, barrier = point, None
            if nearest:
                break
        elif barrier is None or (barrier.kind in _NOT_A_PLACE and obstacle.kind not in _NOT_A_PLACE):
            barrier = obstacle
    return found, barrier


def destinations(analysis: Analysis, entity: Entity, run: range) -> Destinations:
    motion = _motion(analysis, entity, run)
    if isinstance(motion, Refusal):
        return Destinations([], [], motion.reason)
    legal = [point for point in range(len(entity.body.instructions)) if motion.obstacle(point) is None]
    obstacles = filter(None, (_reach(motion, upward)[1] for upward in (True, False)))
    barriers = [
        (obstacle.moved if obstacle.other is None else obstacle.other, _refusal(analysis.document, entity, obstacle)[0])
        for obstacle in obstacles
    ]
    why = " ".join(text for _, text in barriers) or "There is no other place in the function."
    return Destinations(legal, barriers, "" if legal else why)


def step(analysis: Analysis, entity: Entity, run: range, direction: str) -> int | Refusal:
    """The destination for `up`, `down`, `earliest` or `latest`, by the order of execution and not of the text."""
    motion = _motion(analysis, entity, run)
    if isinstance(motion, Refusal):
        return motion
    upward = direction in ("up", "earliest")
    found, barrier = _reach(motion, upward, nearest=direction in ("up", "down"))
    if found is not None:
        return found
    if barrier:
        return _refusal(analysis.document, entity, barrier)
    return Refusal("It is first in the function already." if upward else "No later place is reached only through it.")
