"""`irls allocations`: one line for each heap allocation, at the user's own source line."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from irls.cli import files, options, projects, reporters
from irls.cli.reporters import counted, paint, printable
from irls.cli.sources import source_of
from irls.settings import Settings

if TYPE_CHECKING:
    from irls.api import Diagnostic
    from irls.explain.allocations.report import Entry

_TOTALS = {"stack": "can go on the stack", "local": "local", "outlives": "may outlive", "unknown": "may escape"}


class _Found(NamedTuple):
    path: str
    line: int
    entry: Entry


def _read(path: str, settings: Settings) -> tuple[list[_Found], list[Diagnostic]]:
    from irls import api
    from irls.cli import documents
    from irls.explain.allocations.report import entries

    document = documents.read(path, settings)
    analysis = projects.analysis(path, document, settings)
    found = [_Found(path, document.position(entry.offset)[0] + 1, entry) for entry in entries(analysis)]
    return found, api.errors_in(document) + api.diagnose(document, analysis.faults)


def _as_json(found: _Found) -> dict[str, Any]:
    from irls.ir.values import bare

    path, line, entry = found
    row = {
        "path": path,
        "line": line,
        "function": bare(entry.function),
        "name": bare(entry.name or "%"),
        "size": None if entry.size.is_bound else entry.size.bytes,
        "max_size": entry.size.bytes,
        "stack": entry.kind == "stack",
        "local": entry.is_local,
        "in_loop": entry.in_loop,
        "verdict": entry.kind,
        "reason": entry.reason,
        "advice": entry.advice,
        "library": entry.in_library,
    }
    if entry.source:
        row["source"] = {**source_of(entry.source, path)._asdict(), "variable": entry.variable or None}
    if entry.inlined_at:
        row["inlined_at"] = source_of(entry.inlined_at, path)._asdict()
    return row


def _as_text(found: Sequence[_Found], totals: Counter[str]) -> Iterator[str]:
    from irls.explain.allocations import report

    # Two files may have equal entries, so they are told apart by identity.
    origins = {id(each.entry): each for each in found}
    for row in report.rows(each.entry for each in found):
        path, line, first = origins[id(row[0])]
        totals[first.kind] += 1
        where = source_of(first.source, path) if first.source else f"{'<stdin>' if path == '-' else path}:{line}"
        yield f"{paint(printable(f'{where}:'))} {printable(report.message(row))}\n"


def _write_text(found: Sequence[_Found], everything: bool) -> None:
    from irls.explain.allocations import report

    shown, totals = [each for each in found if everything or not each.entry.in_library], Counter[str]()
    files.write("".join(_as_text(shown, totals)))
    counts = ", ".join(f"{totals[kind]} {words}" for kind, words in _TOTALS.items() if totals[kind])
    lines = [f"{counted(totals.total(), 'allocation')}: {counts}." if totals else "No heap allocations."]
    if hidden := len(found) - len(shown):
        lines.append(
            f"Library code shows at the lines that call it; --all adds its own {counted(hidden, 'allocation')}."
        )
    if hint := report.hint([each.entry for each in found]):
        lines.append(hint)
    click.echo("\n".join(lines), err=True)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False))
@options.format_option("text", "json")
@click.option("--all", "everything", is_flag=True, help="In text, also list the allocations inside library functions.")
@options.analysis_settings
def allocations(paths: Sequence[str], form: str, everything: bool, settings: Settings) -> None:
    """List each heap allocation at its source line.

    Those that can go on the stack come first, then the other local ones. Compile with -g for source lines and
    variables. Folders are searched for .ll files. A function with errors is left out, and the exit status is then 1.
    """
    from irls.explain.allocations.report import rank

    found, failures, was_read, has_errors = list[_Found](), list[str](), False, False
    for path in projects.find_files(paths, settings):
        try:
            if not isinstance(path, str):
                raise path
            listed, errors = _read(path, settings)
        except files.FileProblem as problem:
            failures.append(problem.message)
            continue
        files.write(reporters.as_text(path, errors, err=True), err=True)
        found, was_read, has_errors = found + listed, True, has_errors or bool(errors)
    found.sort(key=lambda each: rank(each.entry))
    if form == "json":
        files.write("[" + ",\n ".join(json.dumps(_as_json(each)) for each in found) + "]\n")
    elif found or (was_read and not has_errors):
        _write_text(found, everything)
    for failure in failures:
        click.echo(f"Error: {printable(failure)}", err=True)
    sys.exit(2 if failures else 1 if has_errors else 0)
