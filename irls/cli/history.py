"""`irls history`, which reads a pass dump, and `irls dump`, which makes one."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from difflib import unified_diff
from typing import TYPE_CHECKING, Any

import click

from irls.cli import files, options
from irls.cli.lookup import known_name
from irls.cli.reporters import counted, fail, paint, printable, warn
from irls.settings import Settings

if TYPE_CHECKING:
    from irls.document import Document
    from irls.history.report import Row
    from irls.history.timeline import Step, Timeline, Track

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def _diff(timeline: Timeline, step: Step) -> str:
    from irls.history import wording
    from irls.history.diffs import sides

    if (found := sides(timeline.track_of(step), step)) is None:
        return ""
    old, new = (f"{step.function} {when} {wording.title(step)}" for when in ("before", "after"))
    return "".join(unified_diff(found.before.splitlines(True), found.after.splitlines(True), old, new))


class _Writer:
    def __init__(self, document: Document, timeline: Timeline) -> None:
        self.document, self.timeline = document, timeline

    def line(self, offset: int) -> int:
        return self.document.position(offset)[0] + 1

    def change_as_json(self, step: Step, diff: bool) -> dict[str, Any]:
        from irls.ir.values import bare

        assert step.by
        return {
            "function": bare(step.function),
            "pass": step.by.heading.name,
            "line": self.line(step.by.start),
            "result_line": self.line(step.start),
            "kind": step.kind,
            "certain": step.certain,
            "suspects": [each.heading.name for each in step.suspects],
            **({"diff": _diff(self.timeline, step)} if diff else {}),
        }

    def rows_as_json(self, track: Track, rows: Iterable[Row]) -> dict[str, Any]:
        from irls.ir.values import bare

        events = [{"line": self.line(row.offset), "title": row.title, "detail": row.detail} for row in rows]
        return {"function": bare(track.name), "events": events}

    def row_as_text(self, row: Row) -> str:
        return printable(f"  line {self.line(row.offset)}: {': '.join(filter(None, row[1:]))}") + "\n"

    def changes_as_text(self, track: Track, detailed: bool, diff: bool) -> Iterator[str]:
        from irls.history import report, wording

        count = sum(step.is_change for step in track.steps)
        # Of a function that -filter-print-funcs leaves out, LLVM says that nothing changed.
        yield f"{paint(printable(track.name))}: {counted(count, 'change') if count else 'no change shown'}\n"
        for step in track.steps:
            if detailed:
                yield self.row_as_text(report.step_row(self.timeline, step))
            elif step.is_change:
                detail = "" if step.kind == "changed" else wording.summary(step, None)
                yield self.row_as_text(report.Row(step.start, wording.title(step), detail))
            for line in _diff(self.timeline, step).splitlines() if diff else ():
                yield f"{paint(printable(line), _COLOURS[line[0]]) if line[0] in _COLOURS else printable(line)}\n"


def _write_json(rows: Iterable[dict[str, Any]]) -> None:
    files.write("[" + ",\n ".join(map(json.dumps, rows)) + "]\n")


@click.command()
@click.argument("file", metavar="DUMP", type=click.Path(allow_dash=True, readable=False))
@click.argument("function_name", metavar="[@FUNCTION]", required=False)
@options.format_option("text", "json")
@click.option("--diff", is_flag=True, help="Print each change, with renumbering left out.")
@click.option("--line", type=click.IntRange(1), metavar="N", help="Follow the instruction on this line of the dump.")
@click.option("--find", metavar="TEXT", help="Follow each instruction that holds this text.")
@click.option("--facts", is_flag=True, help="List where each fact is gained or lost.")
@options.llvm_bin_option
def history(
    file: str,
    function_name: str | None,
    form: str,
    diff: bool,
    line: int | None,
    find: str | None,
    facts: bool,
    llvm_bin: str,
) -> None:
    """List the passes that changed each function.

    DUMP is what opt, clang or rustc write with -print-after-all, -print-before-all or -print-changed.
    """
    from irls.document import MAX_SIZE, Document
    from irls.history import report, wording
    from irls.history.timeline import timeline_of

    if sum([diff, line is not None, find is not None, facts]) > 1:
        raise click.UsageError("Give only one of --diff, --line, --find and --facts.")
    document = Document.parse(files.read(file, llvm_bin))
    if document.size > MAX_SIZE:
        raise files.FileProblem(f"irls reads up to {MAX_SIZE:,} characters. Use -print-changed or -filter-print-funcs")
    timeline = timeline_of(document)
    if not timeline.is_dump:
        raise click.UsageError(f"{wording.NOT_A_DUMP} `irls dump` makes one.")
    if any(stage.machine_code for stage in timeline.stages):
        warn(wording.NO_MACHINE_CODE)
    if timeline.stages[-1].is_cut_off:
        warn(wording.CUT_OFF)
    tracks, writer = timeline.tracks, _Writer(document, timeline)
    if function_name is not None:
        name = known_name("@", function_name, {track.name for track in tracks}, "The dump prints no function")
        tracks = [track for track in tracks if track.name == name]

    if line is not None:
        found, life = report.print_at(timeline, document.offset(line - 1)), report.life_at(document, timeline, line - 1)
        if not found or not life:
            raise click.UsageError(f"Line {line} holds no instruction.")
        listings = [(found[0], life)]
    elif find is not None:
        listings = [(track, life) for track in tracks for life in report.lives_with(track, find)]
        if not listings and form == "text":
            fail(file, [], f"No instruction holds {find!r}.")
    elif facts:
        listings = [(track, report.fact_rows(document, Settings(), track)) for track in tracks]
    elif form == "json":
        wanted = {step for track in tracks for step in track.steps if step.is_change and step.by}
        return _write_json(writer.change_as_json(step, diff) for step in timeline.steps if step in wanted)
    else:
        for track in tracks:
            files.write("".join(writer.changes_as_text(track, diff or function_name is not None, diff)))
        return None
    if form == "json":
        return _write_json(writer.rows_as_json(*listing) for listing in listings)
    for track, rows in listings:
        files.write("".join([paint(printable(track.name)), "\n", *map(writer.row_as_text, rows)]))
    return None


@click.command()
@options.file_argument
@click.argument("function_names", metavar="[@FUNCTION]...", nargs=-1)
@click.option("-p", "--passes", required=True, metavar="PIPELINE", help="As for opt, such as 'sroa,dse' or O2.")
@options.llvm_bin_option
def dump(file: str, function_names: tuple[str, ...], passes: str, llvm_bin: str) -> None:
    """Run a pipeline with your opt, and print a pass dump.

    To read it: irls dump a.ll -p O2 | irls history -
    """
    from irls.document import Document
    from irls.history.making import make_dump
    from irls.ir.values import bare
    from irls.llvm_tools import ToolError

    text = files.read(file, llvm_bin)
    defined = {each.name for module in Document.parse(text).modules for each in module.functions}
    names = [bare(known_name("@", typed, defined, "The file defines no function")) for typed in function_names]
    try:
        made, complaint = make_dump(text, passes, names, llvm_bin)
    except ToolError as error:
        raise files.FileProblem("\n".join(map(printable, str(error).splitlines()))) from None
    files.write(made)
    if complaint:
        fail(file, [], complaint)
