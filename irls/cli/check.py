"""`irls check`: the diagnostics of many files, in the order given, whatever the number of jobs."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING

import click

from irls.cli import files, options, projects, reporters
from irls.cli.sources import Sources, sources_of
from irls.settings import Settings

if TYPE_CHECKING:
    from irls.api import Diagnostic

    Outcome = tuple[list[Diagnostic], Sources] | str
    """A file's diagnostics with their source lines, or why it could not be read."""

_REMARK_SETTINGS = {
    "heap-to-stack": "remark_heap_to_stack",
    "heap-to-stack-missed": "remark_heap_to_stack_missed",
    "deduced-attributes": "remark_deduced_attributes",
    "raise-alignment": "remark_raise_alignment",
}


def _codes(_: click.Context, __: click.Parameter, given: Sequence[str]) -> Sequence[str]:
    from irls.explain.codes import table

    for code in given:
        if code not in table():
            close = get_close_matches(code, table(), n=1)
            raise click.BadParameter(f"{code!r} is no code." + "".join(f" Did you mean {each!r}?" for each in close))
    return given


def _check_file(path: str, settings: Settings, analysed: bool, remarks: bool) -> Outcome:
    from irls import api
    from irls.cli import documents

    try:
        linker = projects.linker(path, settings)
        reports = documents.read_for_reports(path, settings) if analysed and not linker else None
        document = reports.document if reports else documents.read(path, settings, analyses=analysed)
        found = api.check_document(document, settings, analysed, linker, reports)
        diagnostics = [each for each in found if remarks or each.severity != "remark"]
        return diagnostics, sources_of(document, diagnostics, path)
    except files.FileProblem as problem:
        return problem.message
    except Exception as fault:
        # A fault in irls costs this file, and not the others.
        return [api.Diagnostic(api.Place(1, 1, 1, 1, ""), "error", "internal-error", f"irls failed: {fault!r}")], {}


def _outcomes(check_file: Callable[[str], Outcome], paths: Sequence[str], jobs: int) -> Iterator[Outcome]:
    if jobs == 1 or len(paths) < 2 or "-" in paths:
        yield from map(check_file, paths)
        return
    from irls.workers import Pool

    with Pool(jobs or None) as pool:
        yield from pool.map(check_file, paths)


def _summary(severities: Counter[str], checked: int) -> str:
    counts = [reporters.counted(severities[s], s) for s in ("error", "warning", "remark") if severities[s]]
    return f"{', '.join(counts) or 'No errors'} in {reporters.counted(checked, 'file')}."


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False))
@options.format_option("text", "json", "sarif")
@click.option("--no-remarks", is_flag=True, help="Only parse and verify, unless --fail-on-warnings needs the analyses.")
@click.option("--hide", metavar="CODE", multiple=True, callback=_codes, help="Leave out this remark or warning.")
@click.option("--fail-on-warnings", is_flag=True, help="Exit with 1 where there is a warning too.")
@click.option(
    "-j", "--jobs", type=click.IntRange(0), default=1, metavar="N", help="Check N files at once; 0 is one a core."
)
@click.option("--llvm-as", default="", metavar="PROGRAM", help="Also report what this llvm-as rejects.")
@options.analysis_settings
def check(
    paths: Sequence[str],
    form: str,
    no_remarks: bool,
    hide: Sequence[str],
    fail_on_warnings: bool,
    jobs: int,
    llvm_as: str,
    settings: Settings,
) -> None:
    """Report errors, warnings and remarks.

    Folders are searched for .ll files. The exit status is 1 where there is an error, and 2 where a file is unreadable.
    """
    switches = {name: False for code, name in _REMARK_SETTINGS.items() if code in hide or no_remarks}
    settings = replace(settings, llvm_as=llvm_as, warnings_off=tuple(hide), **switches)  # type: ignore[arg-type]
    listed = list(projects.find_files(paths, settings))
    paths = [path for path in listed if isinstance(path, str)]
    failures = [problem.message for problem in listed if not isinstance(problem, str)]
    # A project has workers of its own, and its files share what those find.
    jobs = 1 if settings.project_files else jobs
    # A build must not pass because the warnings that would fail it were never looked for.
    check_file = partial(
        _check_file, settings=settings, analysed=fail_on_warnings or not no_remarks, remarks=not no_remarks
    )
    outcomes = _outcomes(check_file, paths, jobs)
    found: list[tuple[str, Diagnostic]] = []
    sources: dict[str, Sources] = {}
    checked, with_bar = 0, len(paths) > 1 and sys.stderr.isatty()
    with click.progressbar(
        outcomes, len(paths), "Checking", hidden=not with_bar, show_pos=True, file=sys.stderr
    ) as bar:
        for outcome, path in zip(bar, paths, strict=True):
            if isinstance(outcome, str):
                failures.append(outcome)
                continue
            checked += 1
            diagnostics, sources[path] = outcome
            found += [(path, diagnostic) for diagnostic in diagnostics]
            if form == "text" and diagnostics:
                if with_bar:
                    files.write("\r\x1b[K", err=True)
                files.write(reporters.as_text(path, diagnostics, sources[path]))
    severities = Counter[str](diagnostic.severity for _, diagnostic in found)
    if form == "sarif":
        from irls.cli.sarif import as_sarif

        files.write(as_sarif(found, sources, failures))
    elif form == "json":
        files.write(reporters.as_json(found, sources))
    elif checked:
        click.echo(_summary(severities, checked), err=True)
    for failure in failures:
        click.echo(f"Error: {reporters.printable(failure)}", err=True)
    sys.exit(2 if failures else 1 if severities["error"] or (fail_on_warnings and severities["warning"]) else 0)
