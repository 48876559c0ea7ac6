"""Whether ten times the input costs about ten times as much, for shapes that make careless code quadratic or recurse.

Each size runs in a process of its own, and does what opening the file in an editor does.
"""

import gc
import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

from benchmarks.wire import resident
from irls import verify
from irls.document import Document
from irls.engine import Analysis, analyse
from irls.explain.hints import hints
from irls.features.show.remarks import collect_remarks
from irls.refactor.move import destinations
from irls.settings import Settings

MOST = 15
NOISE_SECONDS, NOISE_MEGABYTES = 0.05, 5
"""A smaller cost counts as this much: a ratio of two figures near zero means nothing."""
HEAP = "declare noalias ptr @malloc(i64)\ndeclare void @free(ptr)\n"


def _function(signature: str, lines: Iterable[str]) -> str:
    return f"define {signature} {{\n" + "\n".join(lines) + "\n}\n"


def _cycle(size: int) -> str:
    def link(number: int) -> str:
        store = ["  store ptr %p, ptr @sink"] if number == 0 else []
        return _function(
            f"void @f{number}(ptr %p)", [*store, f"  call void @f{(number + 1) % size}(ptr %p)", "  ret void"]
        )

    return "@sink = global ptr null\n" + "".join(map(link, range(size)))


def _loops(size: int) -> str:
    depth = size // 2
    heads = (f"b{n}:\n  %v{n} = load i32, ptr %p\n  br label %b{n + 1}" for n in range(depth))
    latches = (f"b{depth + n}:\n  br i1 %c, label %b{depth - 1 - n}, label %b{depth + n + 1}" for n in range(depth))
    return _function("void @f(ptr %p, i1 %c)", ["  br label %b0", *heads, *latches, f"b{2 * depth}:\n  ret void"])


def _geps(size: int) -> str:
    chain = (f"  %p{n + 1} = getelementptr i64, ptr %p{n}, i64 1" for n in range(size))
    return _function(
        "ptr @f(ptr align 8 %p0)", [*chain, f"  store i64 0, ptr %p{size}, align 1", f"  ret ptr %p{size}"]
    )


def _allocations(size: int) -> str:
    uses = (
        f"  %m{n} = call ptr @malloc(i64 8)\n  store i8 1, ptr %m{n}\n  call void @free(ptr %m{n})" for n in range(size)
    )
    return HEAP + _function("void @f()", [*uses, "  ret void"])


def _switch(size: int) -> str:
    cases = (f"    i32 {n}, label %b{n}" for n in range(size))
    blocks = (f"b{n}:\n  store i32 {n}, ptr %p\n  br label %end" for n in range(size))
    phi = "end:\n  %r = phi i32 [ 0, %entry ], " + ", ".join(f"[ {n}, %b{n} ]" for n in range(size))
    head = "entry:\n  switch i32 %x, label %end ["
    return _function("i32 @f(i32 %x, ptr %p)", [head, *cases, "  ]", *blocks, phi, "  ret i32 %r"])


def _constant(size: int) -> str:
    elements = [f"i32 {10_000 + n * 7919 % 90_000}" for n in range(size // len("i32 12345, "))]
    return f"@table = constant [{len(elements)} x i32] [{', '.join(elements)}]\n"


def _string(size: int) -> str:
    return f'@blob = constant [{size // 2} x i8] c"' + "a\\00" * (size // 4) + '"\n'


def _dump(size: int) -> str:
    def section(number: int) -> str:
        sums = (f"  %v{n + 1} = add i32 %v{n}, {number + n}" for n in range(44))
        body = _function(
            "i32 @f(ptr %p)", ["  %v0 = load i32, ptr %p", *sums, "  call void @g(ptr %p)", "  ret i32 %v44"]
        )
        return f"; *** IR Dump After Pass{number} on f ***\n{body}"

    return "".join(map(section, range(size // 50)))


def _diamonds(size: int) -> str:
    def diamond(n: int) -> str:
        head = f"b{n}:\n  %v{n} = load i32, ptr %q\n  br i1 %c, label %t{n}, label %b{n + 1}"
        return f"{head}\nt{n}:\n  store i32 1, ptr %q\n  br label %b{n + 1}"

    rest = [*map(diamond, range(size // 2)), f"b{size // 2}:\n  ret i32 %x"]
    return _function(
        "i32 @f(ptr noalias %p, ptr noalias %q, i1 %c)", ["  %x = load i32, ptr %p\n  br label %b0", *rest]
    )


def _list_destinations(analysis: Analysis) -> None:
    assert destinations(analysis, analysis.document.modules[0].functions[0], range(1)).legal


class Case(NamedTuple):
    what: str
    size: int
    make: Callable[[int], str]
    then: Callable[[Analysis], None] | None = None
    """Where given, only this is timed."""


CASES = {
    "cycle": Case("functions in one call cycle", 50_000, _cycle),
    "loops": Case("blocks of nested loops", 50_000, _loops),
    "geps": Case("GEPs in a chain", 50_000, _geps),
    "allocations": Case("allocations in one function", 50_000, _allocations),
    "switch": Case("cases of a switch", 10_000, _switch),
    "constant": Case("bytes of an array on one line", 10_000_000, _constant),
    "string": Case("bytes of a string on one line", 10_000_000, _string),
    "dump": Case("lines of a pass dump", 1_000_000, _dump),
    "destinations": Case("blocks to list a move's destinations in", 50_000, _diamonds, _list_destinations),
}


def open_text(text: str) -> Analysis:
    document, settings = Document.parse(text), Settings()
    errors = [problem for problem in verify.check(document) if problem.severity != "remark"]
    analysis = analyse(document, settings)
    remarks = collect_remarks(analysis, settings, lambda: None).placed(document)
    if faults := errors + [remark for remark in remarks if remark.code == "internal-error"]:
        raise ValueError(faults[0].message)
    for function in analysis.functions():
        hints(function, settings)
    return analysis


def _cost(name: str, size: int) -> tuple[float, float]:
    """CPU seconds and megabytes, beyond those of starting up."""
    case = CASES[name]
    gc.disable()
    open_text(case.make(100))
    before, text = resident(os.getpid(), "VmRSS"), case.make(size)
    began = time.process_time()
    analysis = open_text(text)
    if case.then:
        began = time.process_time()
        case.then(analysis)
    return time.process_time() - began, resident(os.getpid(), "VmHWM") - before


def report(name: str) -> bool:
    case = CASES[name]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        small, (seconds, megabytes) = pool.map(_cost, [name, name], [case.size // 10, case.size])
    slower, larger = seconds / max(small[0], NOISE_SECONDS), megabytes / max(small[1], NOISE_MEGABYTES)
    print(
        f"{case.size:>10,} {case.what:40}{seconds:6.1f} s {slower:5.1f}x {megabytes:6.0f} MB {larger:5.1f}x", flush=True
    )
    return max(slower, larger) <= MOST
