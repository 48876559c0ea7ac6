"""The offers to run a test and to update its CHECK lines, and an outcome as the protocol has it. Nothing runs here."""

from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from irls import filecheck
from irls.document import Document
from irls.features.context import Context, Json
from irls.testing.lit import has_suite
from irls.testing.report import Outcome
from irls.testing.update import find_script

RUN, UPDATE = "irls.runTest", "irls.updateChecks"


def _test(context: Context) -> filecheck.TestFile | None:
    test = filecheck.read(context.document) if context.settings.test_enable else None
    return test if test and test.script.runs else None


def _path(context: Context) -> Path | None:
    return Path(path) if (path := to_fs_path(context.uri)) else None


def _command(context: Context, title: str, name: str, **more: int) -> lsp.Command:
    return lsp.Command(title=title, command=name, arguments=[{"uri": context.uri, "tell": True, **more}])


def _updates(context: Context, test: filecheck.TestFile) -> list[lsp.Command]:
    script = find_script(test, _path(context), context.settings.llvm_bin)
    return [_command(context, f"Update the CHECK lines with {script.name}", UPDATE)] if script else []


def lenses(context: Context, _: lsp.CodeLensParams, __: Sequence[Context]) -> list[lsp.CodeLens]:
    if (test := _test(context)) is None:
        return []
    runs, whole = test.script.runs, _command(context, "Run test", RUN)
    commands = [(runs[0], whole)]
    if len(runs) > 1 and not has_suite(_path(context)):
        lines = [context.position(run.start).line for run in runs]
        commands += zip(runs, (_command(context, "Run this line", RUN, line=line) for line in lines), strict=True)
    else:
        commands += [(run, whole) for run in runs[1:]]
    commands += [(runs[0], command) for command in _updates(context, test)]
    return [lsp.CodeLens(context.range(*run.keywords[0]), command) for run, command in commands]


def commands_at(context: Context, position: lsp.Position) -> list[lsp.Command]:
    """For the code actions on a RUN or CHECK line."""
    end = context.document.offset(position.line, len(context.document.line(position.line).rstrip()))
    if (test := _test(context)) is None or not (test.run_at(end) or test.directive_at(end)):
        return []
    return [_command(context, "Run the test", RUN), *_updates(context, test)]


def without_outcome(verdict: str, message: str) -> Json:
    return {"verdict": verdict, "message": message, "failures": [], "output": "", "outputLine": 0, "log": ""}


def as_json(document: Document, outcome: Outcome) -> Json:
    failures = [
        {"line": document.position(problem.start)[0], "message": problem.message}
        for problem in outcome.problems
        if problem.severity == "error"
    ]
    found = {"failures": failures, "output": outcome.output, "outputLine": outcome.output_line, "log": outcome.log}
    return without_outcome(outcome.verdict, outcome.summary) | found
