"""Whether ten times the input costs about ten times as much: in the library, on the command line and over LSP.

The library's figures leave out starting up, so they show the growth itself. The others are all that a user pays.
"""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from benchmarks import shapes
from benchmarks.usage import measured, resident
from benchmarks.wire import Wire, at
from irls import verify
from irls.document import Document
from irls.engine import Analysis, analyse
from irls.explain.allocations.report import entries, message, rows
from irls.explain.hints import hints
from irls.features.show.remarks import collect_remarks
from irls.history.timeline import timeline_of
from irls.project.project import Project
from irls.refactor.move import destinations
from irls.settings import Settings
from irls.workers import Pool

MOST = 15
NOISE_SECONDS, NOISE_MEGABYTES = 0.05, 5
"""A smaller cost counts as this much: a ratio of two figures near zero means nothing."""

Figures = tuple[float, float]
"""CPU seconds and peak megabytes."""


class Task(NamedTuple):
    """What follows opening the file, by each route."""

    library: Callable[[Analysis], object] = lambda _: None
    command: str = "check"
    lsp_command: str = ""


def _list_destinations(analysis: Analysis) -> None:
    assert destinations(analysis, analysis.document.modules[0].functions[0], range(1)).legal


_DESTINATIONS = Task(_list_destinations, lsp_command="irls.moveDestinations")
_HISTORY = Task(
    lambda analysis: [each.steps for each in timeline_of(analysis.document).tracks], "history", "irls.history"
)
_ALLOCATIONS = Task(lambda analysis: [*map(message, rows(entries(analysis)))], "allocations", "irls.allocations")


class Case(NamedTuple):
    what: str
    size: int
    make: Callable[[int], str]
    task: Task = Task()
    others: Callable[[int], Iterable[str]] = lambda _: ()
    """The other files of its project."""

    def write(self, size: int, folder: Path) -> Path:
        """Gives the file to open."""
        folder.mkdir()
        for number, text in enumerate([self.make(size), *self.others(size)]):
            (folder / f"{number}.ll").write_text(text, "utf-8")
        return folder / "0.ll"


def _files(size: int) -> Iterable[str]:
    return map(shapes.chained_file, range(1, size))


CASES = {
    "cycle": Case("functions in one call cycle", 50_000, shapes.cycle),
    "loops": Case("blocks of nested loops", 50_000, shapes.loops),
    "geps": Case("GEPs in a chain", 50_000, shapes.geps),
    "allocations": Case("allocations in one function", 50_000, shapes.allocations),
    "switch": Case("cases of a switch", 10_000, shapes.switch),
    "constant": Case("bytes of an array on one line", 10_000_000, shapes.constant),
    "string": Case("bytes of a string on one line", 10_000_000, shapes.string),
    "hand-down": Case("functions that hand their allocations down", 2_000, shapes.hand_down),
    "loose": Case(
        "such functions that the linker may replace",
        2_000,
        lambda size: shapes.loosened(shapes.hand_down(size)),
    ),
    "wrappers": Case("functions that hand their allocations up", 2_000, shapes.wrappers),
    "published": Case("published allocations, freed at the end", 2_500, shapes.published),
    "checked": Case("allocations that are tested, used and freed", 2_500, shapes.checked),
    "selects": Case("allocations merged by selects", 2_500, shapes.selects),
    "mesh": Case("stores and loads among sixty objects", 2_500, shapes.mesh),
    "fields": Case("pointer fields of a struct", 10_000, shapes.fields),
    "targets": Case("targets of an indirect call", 5_000, shapes.targets),
    "integers": Case("differences from one pointer", 10_000, shapes.integers),
    "dump": Case("lines of a pass dump", 200_000, shapes.dump, _HISTORY),
    "destinations": Case("blocks to list a move's destinations in", 50_000, shapes.diamonds, _DESTINATIONS),
    "leaks": Case("allocations that leak when the next fails", 2_500, shapes.leaks),
    "mistakes": Case("uses after a free", 2_500, shapes.mistakes),
    "overruns": Case("stores past one object", 2_500, shapes.overruns),
    "scopes": Case("variables with lifetimes, and one landing pad", 2_500, shapes.scopes),
    "variable": Case("allocations that one variable holds in turn", 2_500, shapes.variable),
    "nodes": Case("nodes of a list, linked and then freed", 2_500, shapes.nodes),
    "copies": Case("structs, each a copy of the last", 2_500, shapes.copies),
    "phis": Case("pointer phis in a chain", 2_500, shapes.phis),
    "counted": Case("counted loops over one array", 2_500, shapes.counted),
    "assumptions": Case("assumptions about one pointer", 2_500, shapes.assumptions),
    "parameters": Case("parameters, each stored in the next", 2_500, shapes.parameters),
    "callers": Case("callers of as long a chain that frees", 2_000, shapes.callers),
    "statics": Case("functions in a chain, each with a global", 2_000, shapes.statics),
    "inlined": Case("allocations, each inlined deeper", 2_500, shapes.inlined, _ALLOCATIONS),
    "rewritten": Case("equal statements that passes thin out", 5_000, shapes.rewritten, _HISTORY),
    "renamed": Case("functions that one pass renames", 2_000, shapes.renamed, _HISTORY),
    "check-lines": Case("CHECK lines with variables", 10_000, shapes.check_lines),
    "prefixes": Case("RUN lines, each with its prefix", 1_000, shapes.prefixes),
    "files": Case("files of a project in one call chain", 1_000, lambda _: shapes.chained_file(0), others=_files),
    "crossing": Case(
        "calls to and fro between two files",
        1_000,
        partial(shapes.crossing, side=0),
        others=lambda size: [shapes.crossing(size, 1)],
    ),
}


def _project(file: Path) -> tuple[str, ...]:
    return (str(file.parent),) if file.with_name("1.ll").exists() else ()


def perform(case: Case, file: Path) -> Analysis:
    """What opening the file in an editor does, and then the case's task."""
    document, settings = Document.parse(file.read_text("utf-8")), Settings(project_files=_project(file))
    errors = [problem for problem in verify.check(document) if problem.severity != "remark"]
    linked = Project(settings, "", Pool(0)).link(str(file), document) if settings.project_files else None
    analysis = analyse(document, settings, linked=linked)
    remarks = collect_remarks(analysis, lambda: None).placed(document)
    if faults := errors + [remark for remark in remarks if remark.code == "internal-error"]:
        raise ValueError(faults[0].message)
    for function in analysis.functions():
        hints(function, settings)
    case.task.library(analysis)
    return analysis


def _warmed_up(name: str, file: Path) -> Figures:
    case = CASES[name]
    gc.disable()
    with tempfile.TemporaryDirectory() as folder:
        perform(case, case.write(max(case.size // 1000, 12), Path(folder, "tiny")))
    before, began = resident(os.getpid(), "VmRSS"), time.process_time()
    perform(case, file)
    return time.process_time() - began, resident(os.getpid(), "VmHWM") - before


def _library(name: str, file: Path) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_warmed_up, name, file).result()


def _command(name: str, file: Path) -> Figures:
    command = [sys.executable, "-m", "irls", CASES[name].task.command, str(file)]
    command += [f"--project={folder}" for folder in _project(file)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        with measured(process.pid) as cost:
            # It is not reaped yet, so its figures can still be read.
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, command)
    return cost.total_cpu, cost.megabytes


def _server(name: str, file: Path) -> Figures:
    uri, text, command = file.as_uri(), file.read_text("utf-8"), CASES[name].task.lsp_command
    document, lines = {"textDocument": {"uri": uri}}, {"start": at(0), "end": at(50)}
    with Wire(settings={"project.files": _project(file)}) as wire, measured(wire.process.pid) as cost:
        wire.open(uri, 1, text)
        replies = [wire.call("textDocument/inlayHint", {**document, "range": lines})]
        wire.settle(uri)
        replies.append(wire.call("textDocument/inlayHint", {**document, "range": lines}))
        replies += [wire.call(f"textDocument/{each}", document) for each in ("documentSymbol", "semanticTokens/full")]
        if command:
            arguments = [{"uri": uri, "version": 1, "line": 1, "topic": "passes"}]
            replies.append(wire.call("workspace/executeCommand", {"command": command, "arguments": arguments}))
    if failed := [reply["error"] for reply in replies if "error" in reply]:
        raise ValueError(failed[0])
    return cost.total_cpu, cost.megabytes


ROUTES: dict[str, Callable[[str, Path], Figures]] = {"library": _library, "command": _command, "server": _server}


def report(names: Iterable[str], routes: Sequence[str], scale: float) -> bool:
    with tempfile.TemporaryDirectory() as cache:
        # No run may find the summaries of another, or have to build the parser's tables.
        os.environ["XDG_CACHE_HOME"] = cache
        subprocess.run(
            [sys.executable, "-m", "irls", "check", "-"], input=shapes.SINK.encode(), capture_output=True, check=True
        )
        met = [_report(name, routes, scale, Path(cache)) for name in names]
    return all(met)


def _report(name: str, routes: Sequence[str], scale: float, cache: Path) -> bool:
    case, met = CASES[name], True
    size = round(case.size * scale)
    print(f"{name}: {size:,} {case.what}", flush=True)
    for route in routes:
        with tempfile.TemporaryDirectory() as folder:
            figures = []
            for each in (size // 10, size):
                shutil.rmtree(cache / "irls" / "summaries", ignore_errors=True)
                figures.append(ROUTES[route](name, case.write(each, Path(folder, str(each)))))
        small, (seconds, megabytes) = figures
        slower, larger = seconds / max(small[0], NOISE_SECONDS), megabytes / max(small[1], NOISE_MEGABYTES)
        print(f"  {route:8}{seconds:6.1f} s {slower:5.1f}x {megabytes:6.0f} MB {larger:5.1f}x", flush=True)
        met &= max(slower, larger) <= MOST
    return met
