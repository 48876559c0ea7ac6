"""The moves on offer at a selection. None is offered without a verdict, and each refusal has its reason."""

from collections.abc import Iterator

from irls.engine import Analysis
from irls.features.actions.offer import MOVE, Offer, Selection
from irls.features.context import Context, Json
from irls.grammar.entity import Entity
from irls.refactor import move as motion
from irls.refactor.result import Change, Refusal

STEPS = {"up": "up", "down": "down", "earliest": "as early as is safe", "latest": "as late as is safe"}
OTHER_FUNCTION = Refusal("An instruction cannot move to another function.")
_WIDTH = 100


def describe(entity: Entity, run: range) -> str:
    if len(run) > 1:
        return f"{len(run)} instructions"
    instruction = entity.body.instructions[run.start]
    return instruction.name or f"the {instruction.op}"


def _one_line(entity: Entity, index: int) -> str:
    text = " ".join(entity.text[slice(*entity.body.span(index))].split())
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"


def _offer(title: str, run: range, before: int | Refusal) -> Offer:
    if isinstance(before, Refusal):
        return Offer(title, MOVE, "move", refusal=before.reason)
    return Offer(title, MOVE, "move", (run.start, run.stop, before))


def _judged(analysis: Analysis, entity: Entity, title: str, run: range, before: int) -> Offer:
    result = motion.move(analysis, entity, run, before)
    return _offer(title, run, result if isinstance(result, Refusal) else before)


def _dropping(context: Context, selection: Selection, analysis: Analysis | None) -> Iterator[Offer]:
    if (picked := context.picked) is None:
        return
    name, before = describe(picked.entity, picked.run), selection.run.start
    title = f"Move {name} before here"
    if selection.entity is not picked.entity:
        yield _offer(title, picked.run, OTHER_FUNCTION)
    elif before in picked.legal:
        yield _offer(title, picked.run, before)
    elif analysis and before not in picked.run:
        yield _judged(analysis, picked.entity, title, picked.run, before)
    yield Offer(f"Put down {name}", MOVE, "put-down")


def _within(analysis: Analysis, entity: Entity, run: range) -> Iterator[Offer]:
    first, last = run[:1], run[-1:]
    one, other = describe(entity, first), describe(entity, last)
    yield _judged(analysis, entity, f"Move {other} before {one}", last, run.start)
    title, block_of = f"Move {one} after {other}", entity.body.block_of
    if block_of[run.stop : run.stop + 1] == block_of[last.start : last.stop]:
        yield _judged(analysis, entity, title, first, run.stop)
    else:
        yield _offer(title, first, Refusal("Nothing can follow the last instruction of a block."))


def _steps(analysis: Analysis, entity: Entity, run: range) -> Iterator[Offer]:
    name = describe(entity, run)
    targets = {direction: motion.step(analysis, entity, run, direction) for direction in STEPS}
    for near, far in (("up", "earliest"), ("down", "latest")):
        yield _offer(f"Move {name} {STEPS[near]}", run, targets[near])
        if not isinstance(targets[far], Refusal):
            yield _offer(f"Move {name} {STEPS[far]}", run, targets[far])


def move_offers(context: Context, selection: Selection, analysis: Analysis | None) -> Iterator[Offer]:
    """`analysis` is that of the context's text. Without it, only what needs no new verdict is offered."""
    entity, _, _, run = selection
    if not run:
        return
    yield from _dropping(context, selection, analysis)
    if context.picked is None or context.picked[:2] != (entity, run):
        what = "this instruction" if len(run) == 1 else f"these {len(run)} instructions"
        yield Offer(f"Pick up {what}", MOVE, "pick-up", (run.start, run.stop))
    if analysis and len(run) > 1:
        yield from _within(analysis, entity, run)
    if analysis:
        yield from _steps(analysis, entity, run)


def line_after(context: Context, entity: Entity, run: range, before: int, change: Change) -> int:
    """The line of the first moved instruction, once `change` is made."""
    document = context.document.edit(*change.edits)
    # Renumbering may change a `blockaddress` above the function, and so its offset, but not its line.
    line, _ = context.document.position(context.document.start_of(entity) + entity.name_span[0])
    moved, start = document.entity_at(document.offset(line, len(document.line(line)))) or (entity, 0)
    return document.position(start + moved.body.starts[before - len(run) if before > run.start else before])[0]


def list_destinations(context: Context, analysis: Analysis, entity: Entity, run: range) -> Json:
    """The result of `irls.moveDestinations`."""
    found, body, start = motion.destinations(analysis, entity, run), entity.body, context.document.start_of(entity)

    def line(index: int) -> int:
        return context.document.position(start + body.starts[index])[0]

    # Where instructions share a line, `beforeLine` can name only the first.
    legal = [index for index in sorted(found.legal) if index == 0 or line(index - 1) != line(index)]
    listing = {
        "version": context.version,
        "instruction": _one_line(entity, run.start),
        "destinations": [
            {"line": line(index), "text": _one_line(entity, index), "block": body.blocks[body.block_of[index]].name}
            for index in legal
        ],
        "barriers": [{"line": line(index), "reason": reason} for index, reason in found.barriers],
    }
    return listing if legal else {**listing, "reason": found.reason or "It can move only within its line."}
