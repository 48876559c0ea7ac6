"""`irls test`: run the RUN lines of LLVM tests."""

from __future__ import annotations

import signal
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from irls.cli import files, options, reporters, rewriting
from irls.settings import Settings

if TYPE_CHECKING:
    from irls.api import Diagnostic

_WORDS = {"passed": "passed", "failed": "failed", "skipped": "skipped", "error": "could not run"}


def _place(path: str) -> Path | None:
    return Path(path).absolute() if path != "-" and Path(path).is_file() else None


def _update(path: str, text: str, settings: Settings, diff: bool) -> str:
    from irls.document import Document
    from irls.llvm_tools import ToolError
    from irls.testing.update import updated_checks
    from irls.text import apply_edits

    try:
        updated = apply_edits(text, updated_checks(Document.parse(text), _place(path), settings))
    except (ToolError, OSError) as failure:
        raise files.FileProblem(f"cannot update {click.format_filename(path)}: {failure}") from None
    if diff:
        files.write(rewriting.diff(path, text, updated))
    elif updated != text:
        rewriting.replace(path, text, updated)
    return updated


def _run(path: str, text: str, settings: Settings, line: int | None, show: str | None) -> tuple[str, list[Diagnostic]]:
    from irls import api, filecheck
    from irls.document import Document
    from irls.testing.lit import Request, run_test

    document, place = Document.parse(text), _place(path)
    only = None if line is None else document.offset(line - 1, len(document.line(line - 1)))
    if only is not None and not ((test := filecheck.read(document)) and test.run_at(only)):
        raise files.FileProblem(f"line {line} of {click.format_filename(path)} is no RUN line")
    outcome = run_test(Request(document, place, place is not None, only), settings)
    if show:
        shown = outcome.log if show == "log" else outcome.output
        files.write("".join(reporters.printable(each) + "\n" for each in shown.splitlines()))
    return outcome.verdict, api.diagnose(document, outcome.problems)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False))
@options.format_option("text", "json")
@options.llvm_bin_option
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=Settings.test_timeout,
    show_default=True,
    metavar="SECONDS",
    help="Stop a test after this long.",
)
@click.option("--line", type=click.IntRange(1), metavar="N", help="Run only the RUN line that is on line N.")
@click.option("--show", type=click.Choice(["output", "log"]), help="Print what FileCheck was given, or lit's log.")
@click.option("--update", is_flag=True, help="First rewrite the CHECK lines with LLVM's update_test_checks.py.")
@click.option("--diff", is_flag=True, help="With --update, print the change as a unified diff, and write nothing.")
def test(
    paths: Sequence[str],
    form: str,
    llvm_bin: str,
    timeout: float,
    line: int | None,
    show: str | None,
    update: bool,
    diff: bool,
) -> None:
    """Run the RUN lines with your own lit and FileCheck.

    RUN lines are shell commands: run only tests that you trust. Folders are searched for .ll files with a RUN line.
    The exit status is 1 where a test fails or cannot run, and 2 where a file is unreadable.
    """
    if diff and not update:
        raise click.UsageError("--diff needs --update.")
    if (show or diff) and form == "json":
        raise click.UsageError("--show and --diff print text, and do not go with --format json.")
    if update and not diff and "-" in paths:
        raise click.UsageError("--update needs a regular file, or --diff.")
    # Unlike the default action, an exception ends the processes of the test.
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], lambda number, _: sys.exit(128 + number))
    settings = Settings(llvm_bin=llvm_bin, test_timeout=timeout)
    verdicts, found, failures = Counter[str](), [], []
    for path in files.find_files(paths):
        try:
            if not isinstance(path, str):
                raise path
            text = files.read(path, llvm_bin)
            if path not in paths and "RUN:" not in text:
                continue
            text = _update(path, text, settings, diff) if update else text
            if not diff:
                verdict, diagnostics = _run(path, text, settings, line, show)
                verdicts[verdict] += 1
                found += [(path, diagnostic) for diagnostic in diagnostics]
                files.write(reporters.as_text(path, diagnostics) if form == "text" else "")
        except files.FileProblem as problem:
            failures.append(problem.message)
    if not (verdicts or failures or diff):
        failures.append("no file has a RUN line")
    if form == "json":
        files.write(reporters.as_json(found))
    elif verdicts:
        counts = ", ".join(f"{verdicts[verdict]} {word}" for verdict, word in _WORDS.items() if verdicts[verdict])
        click.echo(f"{reporters.counted(verdicts.total(), 'test')}: {counts}.", err=True)
    for failure in failures:
        click.echo(f"Error: {reporters.printable(failure)}", err=True)
    sys.exit(2 if failures else 1 if verdicts["failed"] or verdicts["error"] else 0)
