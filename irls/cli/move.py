"""`irls move`: move instructions, or list where they can go."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from irls.cli import files, options, projects, reporters
from irls.cli.lookup import Lines, find_instruction, find_run, line_of, read_lines
from irls.settings import Settings

if TYPE_CHECKING:
    from irls.engine import Analysis


def _destination_lines(analysis: Analysis, lines: Lines) -> list[int]:
    from irls.refactor.move import destinations, instruction_at

    document = analysis.document
    try:
        entity, run = find_run(document, lines)
    except click.UsageError:
        return []
    found = {index: line_of(document, entity, index) for index in destinations(analysis, entity, run).legal}
    # Where instructions share a line, `--before LINE` names only one of them.
    return sorted(line for index, line in found.items() if instruction_at(document, line - 1) == (entity, index))


@click.command()
@options.file_argument
@click.argument("runs", metavar="LINE[-LINE]...", nargs=-1, required=True, type=read_lines)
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
    from irls.refactor import move as motion
    from irls.refactor import reliance
    from irls.refactor.result import Refusal
    from irls.text import apply_edits

    if listing == (before is not None):
        raise click.UsageError("Give either --before LINE or --list.")
    if before and len(runs) > 1:
        raise click.UsageError("--before takes one line, or one range such as 12-14.")
    text = files.read(file, settings.llvm_bin)
    try:
        document = api.parse_for_editing(text, settings)
    except api.Refused as refused:
        reporters.fail(file, refused.diagnostics, str(refused))
    if before is None:
        analysis = projects.analysis(file, document, settings)
        files.write(json.dumps({lines.typed: _destination_lines(analysis, lines) for lines in runs}) + "\n")
        return
    (entity, run), (owner, target) = find_run(document, runs[0]), find_instruction(document, before)
    if owner is entity:
        analysis = projects.analysis(file, document, settings)
        result = reliance.told(analysis, [entity], lambda each: motion.move(each, entity, run, target))
    else:
        result = Refusal("An instruction cannot move to another function.")
    if isinstance(result, Refusal):
        start, end = (document.start_of(entity) + offset for offset in entity.body.span(run[0]))
        notes = api.locate_notes(document, result.notes)
        reporters.fail(
            file, [api.Diagnostic(api.locate(document, start, end), "error", "move-refused", result.reason, notes)]
        )
    deliver(text, apply_edits(text, result.edits))
    if result.caveat:
        reporters.warn(result.caveat)
