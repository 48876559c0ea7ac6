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
SINK = "@sink = global ptr null\n"


def _function(signature: str, lines: Iterable[str]) -> str:
    return f"define {signature} {{\n" + "\n".join(lines) + "\n}\n"


def _cycle(size: int) -> str:
    def link(number: int) -> str:
        store = ["  store ptr %p, ptr @sink"] if number == 0 else []
        return _function(
            f"void @f{number}(ptr %p)", [*store, f"  call void @f{(number + 1) % size}(ptr %p)", "  ret void"]
        )

    return SINK + "".join(map(link, range(size)))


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


def _hand_down(size: int) -> str:
    def link(n: int) -> str:
        lines = ["  %m = call ptr @malloc(i64 8)", "  store ptr %p, ptr %m", f"  call void @f{n + 1}(ptr %m)"]
        return _function(f"void @f{n}(ptr %p)", [*lines, "  ret void"])

    last = _function(f"void @f{size}(ptr %p)", ["  store ptr %p, ptr @sink", "  ret void"])
    return HEAP + SINK + "".join(map(link, range(size))) + last


def _published(size: int) -> str:
    made = (
        f"b{n}:\n  %m{n} = call ptr @malloc(i64 8)\n  store ptr %m{n}, ptr @sink\n  br label %b{n + 1}"
        for n in range(size)
    )
    frees = (f"  call void @free(ptr %m{n})" for n in range(size))
    return HEAP + SINK + _function("void @f()", [*made, f"b{size}:", *frees, "  ret void"])


def _selects(size: int) -> str:
    merged = (
        f"  %m{n} = call ptr @malloc(i64 8)\n  %s{n + 1} = select i1 %c, ptr %s{n}, ptr %m{n}" for n in range(size)
    )
    return HEAP + _function("void @f(ptr %s0, i1 %c)", [*merged, f"  call void @free(ptr %s{size})", "  ret void"])


def _fields(size: int) -> str:
    def each(use: str) -> list[str]:
        return [f"  %f{n} = getelementptr %S, ptr %s, i64 0, i32 {n}\n  {use.format(n=n)}" for n in range(size)]

    reader = _function("void @g(ptr %s)", [*each("%x{n} = load ptr, ptr %f{n}\n  store i8 0, ptr %x{n}"), "  ret void"])
    stores = ["  %s = alloca %S", *each("store ptr %p, ptr %f{n}"), "  call void @g(ptr %s)", "  ret void"]
    return f"%S = type {{ {', '.join(['ptr'] * size)} }}\n" + reader + _function("void @f(ptr %p)", stores)


def _targets(size: int) -> str:
    targets = (_function(f"void @t{n}(ptr %p)", [f"  store i32 {n}, ptr %p", "  ret void"]) for n in range(size))
    table = f"@table = constant [{size} x ptr] [{', '.join(f'ptr @t{n}' for n in range(size))}]\n"
    chosen = (f"  %s{n + 1} = select i1 %c, ptr %s{n}, ptr @t{n}" for n in range(size))
    calls = ["  %at = getelementptr ptr, ptr @table, i64 %i", "  %s0 = load ptr, ptr %at", "  call void %s0(ptr %p)"]
    lines = [*calls, *chosen, f"  call void %s{size}(ptr %p)", "  ret void"]
    return table + "".join(targets) + _function("void @f(ptr %p, i64 %i, i1 %c)", lines)


def _wrappers(size: int) -> str:
    def link(n: int) -> str:
        lines = [f"  %m = call ptr @f{n + 1}(ptr %p)", "  %own = call ptr @malloc(i64 8)", "  store ptr %m, ptr %own"]
        return _function(f"ptr @f{n}(ptr %p)", [*lines, "  call void @free(ptr %p)", "  ret ptr %own"])

    return HEAP + "".join(map(link, range(size))) + _function(f"ptr @f{size}(ptr %p)", ["  ret ptr null"])


def _integers(size: int) -> str:
    def step(n: int) -> str:
        return f"  %a{n} = ptrtoint ptr %p to i64\n  %d{n} = sub i64 %a{n}, %b\n  %t{n + 1} = add i64 %t{n}, %d{n}"

    lines = ["  %b = ptrtoint ptr %q to i64", *map(step, range(size)), f"  ret i64 %t{size}"]
    return _function("i64 @f(ptr %p, ptr %q, i64 %t0)", lines)


def _checks(size: int) -> str:
    def block(n: int) -> str:
        made = f"b{n}:\n  %m{n} = call ptr @malloc(i64 8)\n  %z{n} = icmp eq ptr %m{n}, null"
        used = f"u{n}:\n  call void @use(ptr %m{n})\n  call void @free(ptr %m{n})\n  br label %b{n + 1}"
        return f"{made}\n  br i1 %z{n}, label %b{n + 1}, label %u{n}\n{used}"

    return (
        HEAP + "declare void @use(ptr)\n" + _function("void @f()", [*map(block, range(size)), f"b{size}:\n  ret void"])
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
    "hand-down": Case("functions that hand their allocations down", 2_000, _hand_down),
    "wrappers": Case("functions that hand their allocations up", 2_000, _wrappers),
    "published": Case("published allocations, freed at the end", 2_500, _published),
    "checked": Case("allocations that are tested, used and freed", 2_500, _checks),
    "selects": Case("allocations merged by selects", 2_500, _selects),
    "fields": Case("pointer fields of a struct", 10_000, _fields),
    "targets": Case("targets of an indirect call", 5_000, _targets),
    "integers": Case("differences from one pointer", 10_000, _integers),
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
