"""What a user waits for over LSP, in units of what they would otherwise run: `opt -passes=attributor` on the file."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.usage import cpu_seconds, measured
from benchmarks.wire import Wire, at
from irls.scheduler import QUIET

URI = "file:///benchmark.ll"
TARGETS = {
    "outline": 0.35,
    "visible": 0.75,
    "analysis": 2.5,
    "keystroke": 0.04,
    "save": 0.2,
    "busy hover": 0.02,
    "memory": 2.5,
}
LONGEST_STALL = 0.1
"""Seconds for which an idle server may not answer, whatever the file."""
IDLE = QUIET + 1.5
"""Long enough for the server to free what it has dropped, and to collect garbage."""
PROBE = "define i32 @irls.probe(ptr %p) {\n  %v = load i32, ptr %p\n  ret i32 %v\n}\n"
"""A function that is sure to get hints."""
SAMPLES = {
    "O0-ssa": ["-O1", "-Xclang", "-disable-llvm-passes"],
    "O2": ["-O2"],
    "O2-g": ["-O2", "-g"],
}


def compile_samples(folder: Path, llvm: str) -> Iterator[Path]:
    source = Path(__file__).with_name("sample.cpp")
    for name, flags in SAMPLES.items():
        file = folder / f"{name}.ll"
        subprocess.run([f"clang++-{llvm}", "-w", "-S", "-emit-llvm", *flags, source, "-o", file], check=True)
        if name.endswith("ssa"):
            subprocess.run([f"opt-{llvm}", "-S", "-passes=sroa", file, "-o", file], check=True)
        yield file


def _opt(file: Path, llvm: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    began = time.perf_counter()
    child = os.posix_spawnp(f"opt-{llvm}", ["opt", "-passes=attributor", "-disable-output", str(file)], os.environ)
    _, status, usage = os.wait4(child, 0)
    if status:
        raise SystemExit(f"opt rejects {file}")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def busiest_line(text: str) -> int:
    """That of a terminator half-way through the longest function: any instruction can stand before it."""
    longest = max(re.finditer(r"^define .*\n(?:.+\n|\n)*?^}", text, re.M), key=lambda found: found[0].count("\n"))
    ends = [end.start() for end in re.finditer(r"^  (?:br|ret|switch|unreachable)\b", longest[0], re.M)]
    return text.count("\n", 0, longest.start() + ends[len(ends) // 2])


def _timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def _shows_error(wire: Wire, version: int, line: int) -> bool:
    latest = wire.published.get(URI, {})
    found = latest["diagnostics"] if latest.get("version") == version else ()
    return any(each["severity"] == 1 and each["range"]["start"]["line"] == line for each in found)


def _visible(text: str) -> float:
    """Until a new server has hints for the 50 lines that end with a function added below the longest."""
    lines = text.splitlines(keepends=True)
    line = lines.index("}\n", busiest_line(text)) + 1
    shown = {"textDocument": {"uri": URI}, "range": {"start": at(max(line - 46, 0)), "end": at(line + 4)}}
    with Wire() as wire:
        opened = wire.open(URI, 1, "".join([*lines[:line], PROBE, *lines[line:]]))
        while True:
            is_final = wire.states.get(URI) == "current"
            hints = wire.call("textDocument/inlayHint", shown).get("result") or ()
            if any(hint["position"]["line"] == line for hint in hints):
                return wire.arrival - opened
            if is_final:
                raise SystemExit("the server has no hints for the visible lines")
            time.sleep(0.03)


def _stall(wire: Wire) -> float:
    """The longest wait for a reply while nothing else is asked. An unknown method gives the server no work, which
    would put off its collection.
    """
    until, longest = time.perf_counter() + IDLE, 0.0
    while time.perf_counter() < until:
        used, waited = cpu_seconds(wire.process.pid), _timed(lambda: wire.call("$/ping", None))
        # On a busy machine, a wait in which the server did no work is not its doing.
        longest = max(longest, min(waited, cpu_seconds(wire.process.pid) - used))
        time.sleep(0.005)
    return longest


def measure(text: str) -> tuple[dict[str, float], dict[str, float]]:
    """The figures that have a target in units of `opt`, and the stalls."""
    line, document = busiest_line(text), {"textDocument": {"uri": URI}}
    versions = iter(range(2, 1000))
    visible = _visible(text)
    with Wire() as wire, measured(wire.process.pid) as cost:

        def put(statement: str, replacing: int) -> tuple[int, float]:
            change = {"range": {"start": at(line), "end": at(line + replacing)}, "text": statement}
            return (version := next(versions)), wire.change(URI, version, change)

        opened = wire.open(URI, 1, text)
        wire.call("textDocument/documentSymbol", document)
        outline, hovers = wire.arrival - opened, list[float]()
        while len(hovers) < 20 and (not hovers or wire.states[URI] != "current"):
            hovers.append(_timed(lambda: wire.call("textDocument/hover", {**document, "position": at(line, 3)})))
            time.sleep(0.02)
        wire.wait(lambda: wire.states[URI] == "current")
        analysis, keystrokes, saves = wire.published[URI]["arrival"] - opened, [], []
        stalls = {"idle": _stall(wire)}
        for turn in range(9):
            version, sent = put(f"  %new = xor i8 %missing{turn}, 1\n", min(turn, 1))
            wire.wait(partial(_shows_error, wire, version, line))
            keystrokes.append(wire.arrival - sent)
            time.sleep(0.1)
        for turn in range(5):
            put(f"  %new = xor i8 {turn}, 1\n", 1)
            sent = wire.notify("textDocument/didSave", document)
            wire.settle(URI)
            saves.append(wire.published[URI]["arrival"] - sent)
        wire.notify("textDocument/didClose", document)
        stalls["closed"] = _stall(wire)
    busy = sorted(hovers)[len(hovers) * 9 // 10]
    figures = outline, visible, analysis, median(keystrokes), median(saves), busy, cost.megabytes
    return dict(zip(TARGETS, figures, strict=True)), stalls


def report(file: Path, llvm: str) -> bool:
    text = file.read_text(encoding="utf-8")
    seconds, megabytes = sorted(_opt(file, llvm) for _ in range(3))[1]
    print(f"{file.name}: {text.count(chr(10)):,} lines; opt takes {seconds:.2f} s and {megabytes:.0f} MB")
    (figures, stalls), met = measure(text), True
    for name, figure in figures.items():
        shown, ratio = (
            (f"{figure:.0f} MB", figure / megabytes)
            if name == "memory"
            else (f"{figure * 1000:.0f} ms", figure / seconds)
        )
        met &= ratio <= TARGETS[name]
        print(f"  {name:11}{shown:>9}{ratio:8.3f}x   at most {TARGETS[name]}x")
    for name, stall in stalls.items():
        print(f"  {name:11}{stall * 1000:6.0f} ms{'':12}at most {LONGEST_STALL * 1000:.0f} ms without an answer")
    return met and max(stalls.values()) <= LONGEST_STALL
