"""Has lit run one test: in the suite that the file lies in, or else in one that is made for it.

A made suite lives in a scratch folder, so nothing is written beside the test, and unsaved text can run too.
"""

import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from irls import filecheck, llvm_tools
from irls.document import Document
from irls.filecheck.script import Run
from irls.settings import Settings
from irls.testing import toolchain
from irls.testing.report import Outcome, not_run, read_report
from irls.text import Edit, apply_edits, with_line_feeds

_CONFIGS = ("lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg")
_UNSAFE = re.compile(r"[^-\w./+:]", re.ASCII)
"""lit puts a path into a command without quotes."""
_PREPARES = re.compile(r"%\{?[/:]?[tT]|\b(?:cd|export|unset|pushd|popd)\b|>\s*[^&\s/]|-o\s*[^-\s/]")
_DUMP_ALL = "--dump-input=always --dump-input-filter=all"


class Request(NamedTuple):
    document: Document
    path: Path | None
    """Where the text is, or was last, saved."""
    is_saved: bool
    only: int | None = None
    """An offset in the one RUN line that is wanted."""


def _left_out(test: filecheck.TestFile, wanted: Run) -> Iterator[Edit]:
    """An earlier line stays if it may write a file, or change the shell, for the wanted one."""
    for run in test.script.runs:
        if run.start > wanted.start or (run != wanted and not _PREPARES.search(test.text, run.start, run.end)):
            yield from (Edit(start, end, "") for start, end in run.keywords)


def _substitutions(subject: Path, folder: str, triple: str) -> list[tuple[str, str]]:
    """Those of LLVM's own suite that need no build, and the places that lit would take for the copy's."""
    pairs = [("%llc_dwarf", "llc"), ("%lli", "lli"), ("%split-file", "split-file"), ("%target_triple", triple)]
    pairs += [("%itanium_abi_triple", triple), ("%python", shutil.which("python3") or "python")]
    pairs += [(name, subject.as_posix()) for name in ("%s", "%/s")]
    return pairs + [(name, folder) for name in ("%S", "%/S", "%p", "%/p")]


def _for_tools(text: str) -> str:
    """LLVM takes no byte order mark, and counts no line that ends in a bare CR."""
    return with_line_feeds(text).removeprefix("\ufeff")


class _Trial:
    def __init__(
        self, request: Request, test: filecheck.TestFile, settings: Settings, scratch: Path, check: Callable[[], object]
    ) -> None:
        self.request, self.test, self.settings, self.scratch, self.checkpoint = request, test, settings, scratch, check
        self.environment = toolchain.environment(test, settings.llvm_bin, scratch)
        self.environment |= {"FILECHECK_OPTS": _DUMP_ALL, "LIT_OPTS": ""}
        self.lit = toolchain.lit_command(settings.llvm_bin)

    def run(self, target: Path, subject: Path) -> Outcome | str:
        """Gives what lit said, if it came to no result."""
        report = self.scratch / "report.json"
        command = [*self.lit, "-j1", "-o", str(report), str(target)]
        done = llvm_tools.run(
            command,
            seconds=self.settings.test_timeout,
            folder=str(self.scratch),
            environment=self.environment,
            checkpoint=self.checkpoint,
        )
        for result in json.loads(report.read_bytes())["tests"] if report.exists() else ():
            code, log = result["code"], result["output"]
            return read_report(self.request.document, self.test, subject, code, log, self.settings.llvm_bin)
        return (done.stdout + done.stderr).decode(errors="replace")

    def _write(self, folder: str, name: str, text: str) -> Path:
        (path := self.scratch / folder / name).parent.mkdir()
        path.write_bytes(_for_tools(text).encode("utf-8", "surrogateescape"))
        return path

    def run_alone(self) -> Outcome | str:
        (_, path, is_saved, only), test = self.request, self.test
        name = _UNSAFE.sub("_", path.name) if path else "untitled.ll"
        folder = path.parent.as_posix() if path else self.scratch.as_posix()
        if _UNSAFE.search(folder):
            (link := self.scratch / "source").symlink_to(folder, target_is_directory=True)
            folder = link.as_posix()
        is_usable = path and is_saved and name == path.name and _for_tools(test.text) == test.text
        subject = Path(folder, name) if is_usable else self._write("text", name, test.text)
        wanted = None if only is None else test.run_at(only)
        script = apply_edits(test.text, _left_out(test, wanted) if wanted else ())
        target = self._write("suite", name if name.endswith(".ll") else f"{name}.ll", script)
        shutil.copy(Path(__file__).with_name("lit.cfg"), target.parent)
        host = toolchain.host(test, self.settings.llvm_bin, self.checkpoint)
        suite = {**host._asdict(), "substitutions": _substitutions(subject, folder, host.triple)}
        target.with_name("suite.json").write_text(json.dumps(suite))
        return self.run(target, subject)


def has_suite(path: Path | None) -> bool:
    return path is not None and any((folder / name).is_file() for folder in path.parents for name in _CONFIGS)


def _run(trial: _Trial) -> Outcome:
    path, remark = trial.request.path, ""
    if path and has_suite(path):
        if not trial.request.is_saved:
            return not_run(trial.test, "Save the file first: its lit suite runs it as it is on disk.")
        if isinstance(outcome := trial.run(path, path), Outcome):
            return outcome
        # As in a checkout of LLVM that the tools were not built from.
        remark = f"The test's own suite gave no result, so it ran without one. lit said:\n{outcome}\n"
    if isinstance(outcome := trial.run_alone(), str):
        return not_run(trial.test, "lit gave no result.")._replace(log=remark + outcome)
    return outcome._replace(log=remark + outcome.log)


def run_test(request: Request, settings: Settings, checkpoint: Callable[[], object] = lambda: None) -> Outcome:
    """`checkpoint` cancels by raising, and then all that the test started is ended."""
    if (test := filecheck.read(request.document)) is None or not test.script.runs:
        return not_run(test, "This file has no RUN line.")
    try:
        with tempfile.TemporaryDirectory(prefix="irls-", ignore_cleanup_errors=True) as scratch:
            return _run(_Trial(request, test, settings, Path(scratch), checkpoint))
    except llvm_tools.Overrun:
        limit = f"{settings.test_timeout:g} seconds"
        return not_run(test, f"The test was stopped after {limit}. irls.test.timeout, or --timeout, allows more.")
    except (llvm_tools.ToolError, OSError) as failure:
        return not_run(test, str(failure))
