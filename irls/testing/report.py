"""Turns lit's log of one test into problems on the lines of that test, and recovers what FileCheck was given."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from irls import llvm_tools
from irls.document import Document
from irls.filecheck import TestFile
from irls.filecheck.script import LIT_LINE, Run
from irls.text import COLOUR, Note, Problem, Span

Verdict = Literal["passed", "failed", "skipped", "error"]

_FRAME = re.compile(r"(?m)^# \| ?")
_RUN_MARK = re.compile(r"""(?m)^(?:# |\+ : '|\$ ":" "|)RUN: at line (\d+)""")
_MESSAGE = re.compile(r"(?m)^(?:\S+: )?(?P<file>.+?):(?P<line>\d+):(?P<column>\d+): (?P<kind>error|note): (?P<text>.*)")
_DUMP = re.compile(r"(?ms)^<<<<<<\n(.*?)^>>>>>>")
_DUMPED_LINE = re.compile(r"(?m)^ *\d+: (.*?) ?$")
_PART = re.compile(r"(?m)^(?:;|//|#)--- (\S+)")
_NOT_FOUND = re.compile(r"'?([^\s':]+)'?: command not found")
_TOOL_FAILED = re.compile(r"(?m)^(?:Stack dump:|LLVM ERROR)")
_STDERR = re.compile(r"(?m)^(?:# \.---command stderr-*|# command stderr:|Command Output \(stderr\):\n--)\n")
_CHATTER = re.compile(r"[#$+]|--$|RUN: at line|FileCheck (?:error: '.*' is empty|command line)|Input was:|$")
_WHERE_IN_OUTPUT = (
    ("possible intended match", "Nearest output"),
    ("non-matching line", "The next line of output"),
    ("found here", "Output"),
    ("match was here", "Output"),
    ("scanning from here", "Output from there"),
)
_LONGEST_QUOTE = 300


class Outcome(NamedTuple):
    verdict: Verdict
    summary: str
    problems: Sequence[Problem] = ()
    log: str = ""
    output: str = ""
    """What the last FileCheck to run was given."""
    output_line: int = 0
    """Where in that the first failure is. Lines start at 0."""


def _first_run(test: TestFile | None) -> Span:
    return test.script.runs[0].keywords[0] if test and test.script.runs else (0, 0)


def not_run(test: TestFile | None, reason: str) -> Outcome:
    return Outcome("error", reason, [Problem(*_first_run(test), "test-not-run", reason.removesuffix("."))])


def _quote(line: str) -> str:
    line = line.strip()
    return line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + "..."


def _nearest(notes: Sequence[re.Match[str]], output: Sequence[str]) -> tuple[str, int] | None:
    for said, label in _WHERE_IN_OUTPUT:
        for note in (each for each in notes if said in each["text"]):
            line, column = int(note["line"]) - 1, int(note["column"]) - 1
            if said.startswith("scanning") and line < len(output) and not output[line][column:].strip():
                line += 1
            if line < len(output):
                return f"{label}, line {line + 1}: `{_quote(output[line])}`", line
    return None


def _line_in_test(document: Document, name: str, message: re.Match[str]) -> int | None:
    """Of a message about the file that is called `name`, or about a part that `split-file` has taken out of it."""
    file, line = Path(message["file"]).as_posix(), int(message["line"]) - 1
    for part in _PART.finditer(document.text):
        if file == part[1] or (".tmp" in file and file.endswith("/" + part[1])):
            return line if "--leading-lines" in document.text else document.position(part.start())[0] + 1 + line
    return line if Path(file).name == name else None


def _mismatches(
    document: Document, test: TestFile, name: str, run: Run, log: str, output: Sequence[str]
) -> Iterator[tuple[Problem, int]]:
    """Each error of FileCheck, with its line in the output."""
    messages = list(_MESSAGE.finditer(log))
    errors = [at for at, message in enumerate(messages) if message["kind"] == "error"]
    for first, stop in pairwise([*errors, len(messages)]):
        error, notes = messages[first], messages[first + 1 : stop]
        directive = None
        if (line := _line_in_test(document, name, error)) is not None:
            directive = test.directive_at(document.offset(line, len(document.line(line).rstrip())))
        if error.start("file") > error.start() or not (directive or error["file"] == "command line"):
            continue
        nearest, line = _nearest(notes, output) or ("", 0)
        values = dict.fromkeys(note["text"] for note in notes if note["text"].startswith("with "))
        message = ", ".join([error["text"], *values]) + (f". {nearest}" if nearest else "")
        if directive:
            cause = (Note("Checked by this RUN line", *run.keywords[0]),) * (len(test.script.runs) > 1)
            yield Problem(directive.start, directive.end, "test-failed", message, notes=cause), line
        else:
            yield Problem(run.start, run.end, "test-failed", message), line


def _complaint(log: str) -> str:
    """The first line that a command wrote to standard error, or of several the first that is an error."""
    written = "\n".join(part.partition("\n# `---")[0] for part in _STDERR.split(_DUMP.sub("", log))[1:])
    lines = [line for line in written.splitlines() if not _CHATTER.match(line)]
    return _quote(next((line for line in lines if "error" in line.lower()), "".join(lines[:1])))


def _command_failure(document: Document, name: str, run: Run, log: str, llvm_bin: str) -> Problem:
    if absent := _NOT_FOUND.search(log):
        return Problem(run.start, run.end, "test-not-run", llvm_tools.missing(absent[1], llvm_bin).removesuffix("."))
    status = re.findall(r"command failed with exit status: (\S+)", log)
    said = _complaint(log) or ("FileCheck's input is empty" if "' is empty" in log else "")
    notes: tuple[Note, ...] = ()
    if (located := _MESSAGE.match(said)) and Path(located["file"]).name in (name, "<stdin>"):
        said = f"{said[: located.start('file')]}line {located['line']}: {located['text']}"
        if located["file"] != "<stdin>" or len(run.commands) <= 2:
            start = document.offset(int(located["line"]) - 1, int(located["column"]) - 1, "utf-8")
            notes = (Note(located["text"], start, start),)
    message = "This command failed" + (f": {said}" if said else f" with status {status[0]}" if status else "")
    return Problem(run.start, run.end, "test-failed", message, notes=notes)


def _lit_line(test: TestFile, *keywords: str) -> Span:
    return next((line.span() for line in LIT_LINE.finditer(test.text) if line[1] in keywords), _first_run(test))


def read_report(document: Document, test: TestFile, subject: Path, code: str, log: str, llvm_bin: str) -> Outcome:
    """`code` is lit's verdict, and `subject` the file that `%s` stood for."""
    log = COLOUR.sub("", log)
    plain = _FRAME.sub("", log.replace("\r\n", "\n"))
    dumps = _DUMP.findall(plain)
    output = _DUMPED_LINE.findall(dumps[-1]) if dumps else []
    outcome = Outcome("passed", "The test passed.", (), log, "".join(f"{line}\n" for line in output))
    if code in ("PASS", "FLAKYPASS"):
        return outcome
    if code == "XFAIL":
        return outcome._replace(summary="The test failed, as its XFAIL line expects.")
    if code == "UNSUPPORTED":
        reason = _quote(log).removesuffix(".")
        problem = Problem(*_lit_line(test, "REQUIRES:", "UNSUPPORTED:"), "test-skipped", reason, "warning")
        return Outcome("skipped", f"{reason}.", [problem], log)
    if code == "XPASS":
        problem = Problem(
            *_lit_line(test, "XFAIL:"), "test-failed", "The test passed, but this line expects it to fail"
        )
        return outcome._replace(verdict="failed", summary=f"{problem.message}.", problems=[problem])
    if not (marks := list(_RUN_MARK.finditer(plain))):
        lines = [line for line in log.splitlines() if line.strip("- ")] or [code]
        # An error in a condition takes four lines: what was expected, what was found, the condition and its place.
        reason = ", ".join(lines[-4:]) if " directive on test line " in lines[-1] else lines[-1]
        return not_run(test, f"lit could not run the test: {_quote(reason)}")._replace(log=log)
    line, rest = int(marks[-1][1]) - 1, plain[marks[-1].end() :]
    run = test.run_at(document.offset(line, len(document.line(line)))) or test.script.runs[0]
    if not _DUMP.search(rest):
        outcome = outcome._replace(output="")
    found = list(_mismatches(document, test, subject.name, run, _DUMP.sub("", rest), output))
    problems = [problem for problem, _ in found]
    if not found or _TOOL_FAILED.search(rest):
        # A mismatch may be only the consequence of this.
        problems.append(_command_failure(document, subject.name, run, rest, llvm_bin))
    summary = f"Line {document.position(problems[0].start)[0] + 1}: {problems[0].message}"
    verdict: Verdict = "error" if problems[0].code == "test-not-run" else "failed"
    return outcome._replace(
        verdict=verdict, summary=summary, problems=problems, output_line=found[0][1] if found else 0
    )
