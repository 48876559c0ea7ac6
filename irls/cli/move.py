"""`irls move`: move instructions, or list where they can go."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import click

from irls.cli import files, options, reporters
from irls.cli.lookup import find_instruction
from irls.settings import Settings

if TYPE_CHECKING:
    from irls.document import Document
    from irls.engine import Analysis
    from irls.grammar.entity import Entity


class Lines(NamedTuple):
    typed: str
    first: int
    last: int


def _lines(typed: str) -> Lines:
    match = re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", typed)
    if not match or not 0 < int(match[1]) <= int(match[2] or match[1]):
        raise ValueError(f"{typed!r} is neither a line, such as 12, nor a range, such as 12-14.")
    return Lines(typed, int(match[1]), int(match[2] or match[1]))


def _line_of(document: Document, entity: Entity, index: int) -> int:
    return document.position(document.start_of(entity) + entity.body.starts[index])[0] + 1


def _run(document: Document, lines: Lines) -> tuple[Entity, range]:
    """A line means its first instruction, and a range every instruction that starts in it."""
    entity, first = find_instruction(document, lines.first)
    owner, last = find_instruction(document, lines.last)
    if owner is not entity:
        raise click.UsageError(f"Lines {lines.first} and {lines.last} are in different functions.")
    count = len(entity.body.starts)
    while "-" in lines.typed and last + 1 < count and _line_of(document, entity, last + 1) <= lines.last:
        last += 1
    return entity, range(first, last + 1)


def _destination_lines(analysis: Analysis, lines: Lines) -> list[int]:
    from irls.refactor.move import destinations, instruction_at

    document = analysis.document
    try:
        entity, run = _run(document, lines)
    except click.UsageError:
        return []
    found = {index: _line_of(document, entity, index) for index in destinations(analysis, entity, run).legal}
    # Where instructions share a line, `--before LINE` names only one of them.
    return sorted(line for index, line in found.items() if instruction_at(document, line - 1) == (entity, index))


@click.command()
@options.file_argument
@click.argument("runs", metavar="LINE[-LINE]...", nargs=-1, required=True, type=_lines)
@click.option("--before", type=click.IntRange(1), metavar="LINE", help="Move before the instruction on this line.")
@click.option("--list", "listing", is_flag=True, help="Print, as JSON, the lines that each can move before.")
@options.edit_output
@options.analysis_settings
def move(
    file: str,
    runs: Sequence[Lines],
    before: int | None,
    listing: bool,
    deliver: Callable[[str, str], None],
    settings: Settings,
) -> None:
    """Move instructions, where that is safe.

    Prints the edited module. A move that could change what the program does ends with status 1 and the reason.
    """
    from irls import api
    from irls.engine import analyse
    from irls.refactor import move as motion
    from irls.refactor.result import Refusal
    from irls.text import apply_edits

    if listing == (before is not None):
        raise click.UsageError("Give either --before LINE or --list.")
    if before and len(runs) > 1:
        raise click.UsageError("--before takes one line, or one range such as 12-14.")
    text = files.read(file)
    try:
        document = api.parse_for_editing(text, settings)
    except api.Refused as refused:
        reporters.fail(file, refused.diagnostics, str(refused))
    if before is None:
        analysis = analyse(document, settings)
        files.write(json.dumps({lines.typed: _destination_lines(analysis, lines) for lines in runs}) + "\n")
        return
    (entity, run), (owner, target) = _run(document, runs[0]), find_instruction(document, before)
    if owner is entity:
        result = motion.move(analyse(document, settings), entity, run, target)
    else:
        result = Refusal("An instruction cannot move to another function.")
    if isinstance(result, Refusal):
        start, end = (document.start_of(entity) + offset for offset in entity.body.span(run[0]))
        notes = api.locate_notes(document, result.notes)
        reporters.fail(
            file, [api.Diagnostic(api.locate(document, start, end), "error", "move-refused", result.reason, notes)]
        )
    deliver(text, apply_edits(text, result.edits))
