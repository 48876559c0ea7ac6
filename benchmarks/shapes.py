"""Valid modules of a given size, each extreme in one way that makes careless code quadratic or recurse."""

import re
from collections.abc import Iterable

HEAP = "declare noalias ptr @malloc(i64)\ndeclare void @free(ptr)\n"
SINK = "@sink = global ptr null\n"


def _function(signature: str, lines: Iterable[str]) -> str:
    return f"define {signature} {{\n" + "\n".join(lines) + "\n}\n"


def cycle(size: int) -> str:
    def link(number: int) -> str:
        store = ["  store ptr %p, ptr @sink"] if number == 0 else []
        return _function(
            f"void @f{number}(ptr %p)", [*store, f"  call void @f{(number + 1) % size}(ptr %p)", "  ret void"]
        )

    return SINK + "".join(map(link, range(size)))


def loops(size: int) -> str:
    depth = size // 2
    heads = (f"b{n}:\n  %v{n} = load i32, ptr %p\n  br label %b{n + 1}" for n in range(depth))
    latches = (f"b{depth + n}:\n  br i1 %c, label %b{depth - 1 - n}, label %b{depth + n + 1}" for n in range(depth))
    return _function("void @f(ptr %p, i1 %c)", ["  br label %b0", *heads, *latches, f"b{2 * depth}:\n  ret void"])


def geps(size: int) -> str:
    chain = (f"  %p{n + 1} = getelementptr i64, ptr %p{n}, i64 1" for n in range(size))
    return _function(
        "ptr @f(ptr align 8 %p0)", [*chain, f"  store i64 0, ptr %p{size}, align 1", f"  ret ptr %p{size}"]
    )


def allocations(size: int) -> str:
    uses = (
        f"  %m{n} = call ptr @malloc(i64 8)\n  store i8 1, ptr %m{n}\n  call void @free(ptr %m{n})" for n in range(size)
    )
    return HEAP + _function("void @f()", [*uses, "  ret void"])


def switch(size: int) -> str:
    cases = (f"    i32 {n}, label %b{n}" for n in range(size))
    blocks = (f"b{n}:\n  store i32 {n}, ptr %p\n  br label %end" for n in range(size))
    phi = "end:\n  %r = phi i32 [ 0, %entry ], " + ", ".join(f"[ {n}, %b{n} ]" for n in range(size))
    head = "entry:\n  switch i32 %x, label %end ["
    return _function("i32 @f(i32 %x, ptr %p)", [head, *cases, "  ]", *blocks, phi, "  ret i32 %r"])


def constant(size: int) -> str:
    elements = [f"i32 {10_000 + n * 7919 % 90_000}" for n in range(size // len("i32 12345, "))]
    return f"@table = constant [{len(elements)} x i32] [{', '.join(elements)}]\n"


def string(size: int) -> str:
    return f'@blob = constant [{size // 2} x i8] c"' + "a\\00" * (size // 4) + '"\n'


def dump(size: int) -> str:
    def section(number: int) -> str:
        sums = (f"  %v{n + 1} = add i32 %v{n}, {number + n}" for n in range(44))
        body = _function(
            "i32 @f(ptr %p)", ["  %v0 = load i32, ptr %p", *sums, "  call void @g(ptr %p)", "  ret i32 %v44"]
        )
        return f"; *** IR Dump After Pass{number} on f ***\n{body}"

    return "".join(map(section, range(size // 50)))


def diamonds(size: int) -> str:
    def diamond(n: int) -> str:
        head = f"b{n}:\n  %v{n} = load i32, ptr %q\n  br i1 %c, label %t{n}, label %b{n + 1}"
        return f"{head}\nt{n}:\n  store i32 1, ptr %q\n  br label %b{n + 1}"

    rest = [*map(diamond, range(size // 2)), f"b{size // 2}:\n  ret i32 %x"]
    return _function(
        "i32 @f(ptr noalias %p, ptr noalias %q, i1 %c)", ["  %x = load i32, ptr %p\n  br label %b0", *rest]
    )


def hand_down(size: int) -> str:
    def link(n: int) -> str:
        lines = ["  %m = call ptr @malloc(i64 8)", "  store ptr %p, ptr %m", f"  call void @f{n + 1}(ptr %m)"]
        return _function(f"void @f{n}(ptr %p)", [*lines, "  ret void"])

    last = _function(f"void @f{size}(ptr %p)", ["  store ptr %p, ptr @sink", "  ret void"])
    return HEAP + SINK + "".join(map(link, range(size))) + last


def published(size: int) -> str:
    made = (
        f"b{n}:\n  %m{n} = call ptr @malloc(i64 8)\n  store ptr %m{n}, ptr @sink\n  br label %b{n + 1}"
        for n in range(size)
    )
    frees = (f"  call void @free(ptr %m{n})" for n in range(size))
    return HEAP + SINK + _function("void @f()", [*made, f"b{size}:", *frees, "  ret void"])


def selects(size: int) -> str:
    merged = (
        f"  %m{n} = call ptr @malloc(i64 8)\n  %s{n + 1} = select i1 %c, ptr %s{n}, ptr %m{n}" for n in range(size)
    )
    return HEAP + _function("void @f(ptr %s0, i1 %c)", [*merged, f"  call void @free(ptr %s{size})", "  ret void"])


def mesh(size: int) -> str:
    """Every field of each of sixty objects comes to hold all of them."""
    lines = ["  %s0 = alloca [64 x ptr]"]
    lines += [f"  %o{n} = alloca [64 x ptr]\n  %s{n} = select i1 %c, ptr %s{n - 1}, ptr %o{n}" for n in range(1, 60)]
    for n in range(size):
        lines += [
            f"  %a{n} = getelementptr inbounds ptr, ptr {f'%l{n - 1}' if n else '%s59'}, i64 {n % 7 + 1}",
            f"  %b{n} = getelementptr inbounds ptr, ptr %s59, i64 {n % 60}",
            f"  store ptr %a{n}, ptr %b{n}\n  %l{n} = load ptr, ptr %b{n}",
        ]
    return _function("void @f(i1 %c)", [*lines, "  ret void"])


def fields(size: int) -> str:
    def each(use: str) -> list[str]:
        return [f"  %f{n} = getelementptr %S, ptr %s, i64 0, i32 {n}\n  {use.format(n=n)}" for n in range(size)]

    reader = _function("void @g(ptr %s)", [*each("%x{n} = load ptr, ptr %f{n}\n  store i8 0, ptr %x{n}"), "  ret void"])
    stores = ["  %s = alloca %S", *each("store ptr %p, ptr %f{n}"), "  call void @g(ptr %s)", "  ret void"]
    return f"%S = type {{ {', '.join(['ptr'] * size)} }}\n" + reader + _function("void @f(ptr %p)", stores)


def targets(size: int) -> str:
    targets = (_function(f"void @t{n}(ptr %p)", [f"  store i32 {n}, ptr %p", "  ret void"]) for n in range(size))
    table = f"@table = constant [{size} x ptr] [{', '.join(f'ptr @t{n}' for n in range(size))}]\n"
    chosen = (f"  %s{n + 1} = select i1 %c, ptr %s{n}, ptr @t{n}" for n in range(size))
    calls = ["  %at = getelementptr ptr, ptr @table, i64 %i", "  %s0 = load ptr, ptr %at", "  call void %s0(ptr %p)"]
    lines = [*calls, *chosen, f"  call void %s{size}(ptr %p)", "  ret void"]
    return table + "".join(targets) + _function("void @f(ptr %p, i64 %i, i1 %c)", lines)


def wrappers(size: int) -> str:
    def link(n: int) -> str:
        lines = [f"  %m = call ptr @f{n + 1}(ptr %p)", "  %own = call ptr @malloc(i64 8)", "  store ptr %m, ptr %own"]
        return _function(f"ptr @f{n}(ptr %p)", [*lines, "  call void @free(ptr %p)", "  ret ptr %own"])

    return HEAP + "".join(map(link, range(size))) + _function(f"ptr @f{size}(ptr %p)", ["  ret ptr null"])


def integers(size: int) -> str:
    def step(n: int) -> str:
        return f"  %a{n} = ptrtoint ptr %p to i64\n  %d{n} = sub i64 %a{n}, %b\n  %t{n + 1} = add i64 %t{n}, %d{n}"

    lines = ["  %b = ptrtoint ptr %q to i64", *map(step, range(size)), f"  ret i64 %t{size}"]
    return _function("i64 @f(ptr %p, ptr %q, i64 %t0)", lines)


def checked(size: int) -> str:
    def block(n: int) -> str:
        made = f"b{n}:\n  %m{n} = call ptr @malloc(i64 8)\n  %z{n} = icmp eq ptr %m{n}, null"
        used = f"u{n}:\n  call void @use(ptr %m{n})\n  call void @free(ptr %m{n})\n  br label %b{n + 1}"
        return f"{made}\n  br i1 %z{n}, label %b{n + 1}, label %u{n}\n{used}"

    return (
        HEAP + "declare void @use(ptr)\n" + _function("void @f()", [*map(block, range(size)), f"b{size}:\n  ret void"])
    )


def _repeated(size: int, lines: str) -> list[str]:
    """`{n}` counts, and `{m}` is the next number."""
    return [lines.format(n=n, m=n + 1) for n in range(size)]


def _chain(size: int, signature: str, lines: str, last: str) -> str:
    links = (_function(signature.format(n=n), [lines.format(n=n, m=n + 1)]) for n in range(size))
    return "".join(links) + _function(signature.format(n=size), [last])


def leaks(size: int) -> str:
    made = (
        "b{n}:\n  %m{n} = call ptr @malloc(i64 8)\n  %z{n} = icmp eq ptr %m{n}, null\n"
        "  br i1 %z{n}, label %out, label %b{m}"
    )
    frees = _repeated(size, "  call void @free(ptr %m{n})")
    return HEAP + _function("void @f()", [*_repeated(size, made), f"b{size}:", *frees, "  ret void\nout:\n  ret void"])


def mistakes(size: int) -> str:
    lines = (
        "b{n}:\n  %m{n} = call ptr @malloc(i64 8)\n  br i1 %c, label %t{n}, label %b{m}\n"
        "t{n}:\n  call void @free(ptr %m{n})\n  %v{n} = load i64, ptr %m{n}\n  br label %b{m}"
    )
    return HEAP + _function("void @f(i1 %c)", [*_repeated(size, lines), f"b{size}:\n  ret void"])


def overruns(size: int) -> str:
    lines = (
        "b{n}:\n  %c{n} = icmp eq i64 %i, {n}\n  br i1 %c{n}, label %t{n}, label %b{m}\n"
        "t{n}:\n  %p{n} = getelementptr i8, ptr %a, i64 {n}\n  store i64 %i, ptr %p{n}\n  br label %b{m}"
    )
    return _function(
        "void @f(i64 %i)", ["  %a = alloca i64\n  br label %b0", *_repeated(size, lines), f"b{size}:\n  ret void"]
    )


def scopes(size: int) -> str:
    lines = (
        "b{n}:\n  call void @llvm.lifetime.start.p0(ptr %a{n})\n"
        "  invoke void @use(ptr %a{n}) to label %t{n} unwind label %pad\n"
        "t{n}:\n  %v{n} = load i64, ptr %a{n}\n  call void @llvm.lifetime.end.p0(ptr %a{n})\n  br label %b{m}"
    )
    end = f"b{size}:\n  ret void\npad:\n  %e = landingpad {{ ptr, i32 }} cleanup\n  resume {{ ptr, i32 }} %e"
    declared = (f"declare void @{name}(ptr)\n" for name in ("use", "llvm.lifetime.start.p0", "llvm.lifetime.end.p0"))
    body = [*_repeated(size, "  %a{n} = alloca i64"), "  br label %b0", *_repeated(size, lines), end]
    return (
        "".join(declared)
        + "declare i32 @personality(...)\n"
        + _function("void @f() personality ptr @personality", body)
    )


def variable(size: int) -> str:
    lines = (
        "b{n}:\n  %m{n} = call ptr @malloc(i64 8)\n  store ptr %m{n}, ptr %v\n  %l{n} = load ptr, ptr %v\n"
        "  store i8 1, ptr %l{n}\n  call void @free(ptr %l{n})\n  br label %b{m}"
    )
    return HEAP + _function(
        "void @f()", ["  %v = alloca ptr\n  br label %b0", *_repeated(size, lines), f"b{size}:\n  ret void"]
    )


def nodes(size: int) -> str:
    made = _repeated(size, "  %m{m} = call ptr @malloc(i64 8)\n  store ptr %m{n}, ptr %m{m}")
    walked = _repeated(size, "  %w{m} = load ptr, ptr %w{n}\n  call void @free(ptr %w{n})")
    return HEAP + _function("void @f(ptr %m0)", [*made, f"  %w0 = freeze ptr %m{size}", *walked, "  ret void"])


def copies(size: int) -> str:
    lines = (
        "  %a{m} = alloca [2 x ptr]\n  call void @llvm.memcpy.p0.p0.i64(ptr %a{m}, ptr %a{n}, i64 16, i1 false)\n"
        "  %m{n} = call ptr @malloc(i64 8)\n  store ptr %m{n}, ptr %a{m}"
    )
    declared = HEAP + "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n"
    return declared + _function("void @f(ptr %a0)", [*_repeated(size, lines), "  ret void"])


def phis(size: int) -> str:
    lines = (
        "b{n}:\n  br i1 %c, label %t{n}, label %j{n}\nt{n}:\n  %g{n} = getelementptr i8, ptr %p{n}, i64 8\n"
        "  br label %j{n}\n"
        "j{n}:\n  %p{m} = phi ptr [ %p{n}, %b{n} ], [ %g{n}, %t{n} ]\n  store i64 0, ptr %p{m}, align 1\n"
        "  br label %b{m}"
    )
    return _function("ptr @f(ptr align 8 %p0, i1 %c)", [*_repeated(size, lines), f"b{size}:\n  ret ptr %p{size}"])


def counted(size: int) -> str:
    lines = (
        "b{n}:\n  br label %l{n}\nl{n}:\n  %i{n} = phi i64 [ 0, %b{n} ], [ %j{n}, %l{n} ]\n"
        "  %p{n} = getelementptr inbounds i64, ptr %a, i64 %i{n}\n  store i64 0, ptr %p{n}\n"
        "  %j{n} = add nuw i64 %i{n}, 1\n"
        "  %c{n} = icmp ult i64 %j{n}, 8\n  br i1 %c{n}, label %l{n}, label %b{m}"
    )
    body = ["  %a = alloca [8 x i64]\n  br label %b0", *_repeated(size, lines), f"b{size}:\n  ret void"]
    return _function("void @f()", body)


def assumptions(size: int) -> str:
    lines = (
        '  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 16)]\n'
        "  %v{n} = load i64, ptr %p, align 1\n  call void @use(ptr %p)"
    )
    declared = "declare void @llvm.assume(i1)\ndeclare void @use(ptr)\n"
    return declared + _function("void @f(ptr %p)", [*_repeated(size, lines), "  ret void"])


def parameters(size: int) -> str:
    listed = ", ".join(_repeated(size, "ptr %p{n}"))
    callee = _function(f"void @g({listed})", [*_repeated(size - 1, "  store ptr %p{n}, ptr %p{m}"), "  ret void"])
    return callee + _function(f"void @f({listed})", [f"  call void @g({listed})", "  ret void"])


def callers(size: int) -> str:
    lines = ["  %m = call ptr @malloc(i64 8)\n  call void @g(ptr %m)\n  store i8 0, ptr %m\n  ret void"]
    last = "  call void @free(ptr %p)\n  ret void"
    chain = _chain(size, "internal void @f{n}(ptr %p)", "  call void @f{m}(ptr %p)\n  ret void", last)
    return HEAP + chain.replace("@f0(", "@g(") + "".join(_function(f"void @c{n}()", lines) for n in range(size))


def statics(size: int) -> str:
    lines = (
        "  %m = call ptr @malloc(i64 8)\n  store ptr %m, ptr @g{n}\n  %v = load ptr, ptr @g{m}\n  store i8 0, ptr %v\n"
        "  call void @f{m}()\n  ret void"
    )
    held = "".join(_repeated(size + 1, "@g{n} = internal global ptr null\n"))
    return HEAP + held + _chain(size, "void @f{n}()", lines, "  ret void")


def inlined(size: int) -> str:
    head = (
        '!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!2}\n!1 = !DIFile(filename: "a.c", directory: "")\n'
        "!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)\n"
        '!2 = !{i32 2, !"Debug Info Version", i32 3}\n!4 = !DISubroutineType(types: !{})\n'
        '!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)\n'
        "!10 = !DILocation(line: 1, scope: !3)\n"
    )
    places = _repeated(size, "!1{m} = distinct !DILocation(line: {m}, scope: !3, inlinedAt: !1{n})\n")
    lines = _repeated(size, "  %m{n} = call ptr @malloc(i64 8), !dbg !1{m}\n  call void @free(ptr %m{n}), !dbg !1{m}")
    return HEAP + _function("void @f() !dbg !3", [*lines, "  ret void"]) + head + "".join(places)


def rewritten(size: int) -> str:
    def section(step: int) -> str:
        kept = [n for n in range(size) if n % 7 >= step]
        lines = (f"  %{at + 1} = load i32, ptr %p\n  store i32 %{at + 1}, ptr %p" for at in range(len(kept)))
        return f"; *** IR Dump After Pass{step} on f ***\n" + _function("void @f(ptr %p)", [*lines, "  ret void"])

    return "".join(map(section, range(3)))


def renamed(size: int) -> str:
    def section(step: int) -> str:
        functions = (_function(f"i32 @f{step}.{n}(ptr %p)", [f"  ret i32 {n + step}"]) for n in range(size))
        return f"; *** IR Dump After Pass{step} on [module] ***\n" + "".join(functions)

    return "".join(map(section, range(2)))


def check_lines(size: int) -> str:
    lines = "; CHECK-NEXT: [[V{m}:%.*]] = add i32 [[V{n}]], {n}\n  %v{m} = add i32 %v{n}, {n}"
    body = ["; CHECK-LABEL: @f(\n; CHECK-SAME: [[V0:%.*]])", *_repeated(size, lines), f"  ret i32 %v{size}"]
    return "; RUN: opt -S %s | FileCheck %s\n" + _function("i32 @f(i32 %v0)", body)


def prefixes(size: int) -> str:
    runs = _repeated(size, "; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,RUN{n}X\n")
    lines = "; CHECK-LABEL: @f{n}(\n; CHECK-SAME: [[P:%.*]])\n; RUN{n}X: ret ptr [[P]]\n  ret ptr %p"
    return "".join(runs) + _chain(size, "ptr @f{n}(ptr %p)", lines, "  ret ptr %p")


def chained_file(number: int) -> str:
    lines = f"  %m = call ptr @malloc(i64 8)\n  store ptr %p, ptr %m\n  call void @f{number + 1}(ptr %m)\n  ret void"
    return f"{HEAP}declare void @f{number + 1}(ptr)\n" + _function(f"void @f{number}(ptr %p)", [lines])


def crossing(size: int, side: int) -> str:
    """One of two files, whose functions call each other in turn."""
    numbers = range(side, 2 * size, 2)
    return HEAP + "".join(chained_file(number).removeprefix(HEAP) for number in numbers)


def loosened(text: str) -> str:
    """With each function one that the linker may replace."""
    return re.sub("(?m)^define (internal |private )?", "define linkonce_odr ", text)
