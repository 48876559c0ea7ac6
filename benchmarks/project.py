"""A project at scale, over LSP: the first pass, a save, a change in a closed file, and reopening with a warm cache.

Costs are CPU seconds of the server and its workers together, which a busy machine distorts far less than it does time.
"""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.latency import busiest_line
from benchmarks.usage import Cost, cpu_seconds, measured
from benchmarks.wire import CAPABILITIES, Wire, at
from irls.project.jobs import MOST_WORKERS
from irls.workers import cores

MOST_MEGABYTES, REOPENING, SAVING, BUSY_CORES = 1000, 0.1, 2.0, 0.8
"""The targets. The last three are in units of the first pass, of a save with no project, and of all cores."""


def _rest(wire: Wire) -> None:
    """Until what goes on after the last answer has ended, the collection of garbage included."""
    before = -1.0
    while (now := cpu_seconds(wire.process.pid)) - before > 0.15:
        before = now
        time.sleep(3)


@contextmanager
def _opened(file: Path, folder: Path | None) -> Iterator[tuple[Wire, Cost]]:
    with Wire(initialize=False) as wire:
        settings = {"project.files": [str(folder)] if folder else []}
        wire.call("initialize", {"capabilities": CAPABILITIES, "initializationOptions": settings})
        with measured(wire.process.pid) as cost:
            wire.notify("initialized", {})
            wire.open(file.as_uri(), 1, file.read_text("utf-8"))
            wire.settle(file.as_uri())
        yield wire, cost


def _save(wire: Wire, file: Path) -> Cost:
    """The median of five, each of one new instruction."""
    uri, line, costs = file.as_uri(), busiest_line(file.read_text("utf-8")), []
    for turn in range(5):
        _rest(wire)
        with measured(wire.process.pid) as cost:
            span = {"start": at(line), "end": at(line + min(turn, 1))}
            wire.change(uri, turn + 2, {"range": span, "text": f"  %new = xor i8 {turn}, 1\n"})
            wire.notify("textDocument/didSave", {"textDocument": {"uri": uri}})
            wire.settle(uri)
        costs.append(cost)
    return next(each for each in costs if each.cpu == median(each.cpu for each in costs))


def _rebuild(wire: Wire, other: Path) -> Cost:
    """Each function of a closed file comes to synchronise, which its callers must hear of."""
    _rest(wire)
    with measured(wire.process.pid) as cost:
        other.write_text(other.read_text("utf-8").replace("\n  ret ", "\n  fence seq_cst\n  ret "), "utf-8")
        wire.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": other.as_uri(), "type": 2}]})
        _rest(wire)
    return cost


def report(original: Path, name: str, changed: str | None) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(original, Path(scratch, "project")))
        os.environ["XDG_CACHE_HOME"], file = str(Path(scratch, "cache")), folder / name
        lines = [path.read_bytes().count(b"\n") for path in folder.rglob("*.ll")]
        print(f"{len(lines)} files, {sum(lines):,} lines; {name} has {file.read_bytes().count(10):,}", flush=True)
        with _opened(file, None) as (wire, alone):
            alone_save = _save(wire, file)
        print(f"  opening alone    {alone}\n  a save alone     {alone_save}", flush=True)
        with _opened(file, folder) as (wire, first):
            print(f"  first pass       {first}", flush=True)
            save = _save(wire, file)
            print(f"  a save           {save}", flush=True)
        cached = sum(path.stat().st_size for path in Path(scratch, "cache").rglob("summaries/*"))
        with _opened(file, folder) as (wire, again):
            print(f"  reopening        {again}, from {cached / 2**20:.0f} MB of cache", flush=True)
            if changed:
                print(f"  a changed file   {_rebuild(wire, folder / changed).cpu:7.2f} s of CPU")
    checks = {
        "memory": max(first.megabytes, save.megabytes, again.megabytes) <= MOST_MEGABYTES,
        "every core": first.busy >= BUSY_CORES * min(cores(), MOST_WORKERS),
        "reopening": again.cpu <= REOPENING * first.cpu,
        "saving": save.cpu <= SAVING * alone_save.cpu,
    }
    print(
        "  missed: " + ", ".join(name for name, met in checks.items() if not met)
        if not all(checks.values())
        else "  all targets met"
    )
    return all(checks.values())
