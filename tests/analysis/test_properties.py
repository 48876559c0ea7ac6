import random

import pytest

from irls.analysis.control.constants import compare
from irls.analysis.solve.facts import HANGS
from irls.document import Document
from irls.engine import analyse
from irls.explain.hints import hints
from irls.explain.remarks import remarks
from irls.explain.report import explain
from irls.settings import Settings
from irls.text import Edit

FUNCTIONS = 5
STATEMENTS = [
    "store ptr %{p}, ptr @sink",
    "store i32 0, ptr %{p}, align {align}",
    "call void @free(ptr %{p})",
    "call void @outside(ptr %{p})",
    "call ptr @f{n}(ptr %{p}, ptr %{q})",
    "call ptr @f{n}(ptr %{p}, ptr @sink)",
    "call ptr @f{n}(ptr %{q}, ptr %{p}) #0",
    "icmp eq ptr %{p}, null",
    "fence seq_cst",
    "add i32 %nowhere, 1",
    "; nothing",
    "; nothing",
]


def line_makers(chance):
    """One function for each line of a module, which gives a random line that fits there."""

    def statement():
        pointers = {key: chance.choice(["p", "q", "m", "g"]) for key in "pq"}
        return "  " + chance.choice(STATEMENTS).format(
            n=chance.randrange(FUNCTIONS), align=2 ** chance.randrange(5), **pointers
        )

    def one_of(*lines):
        return lambda: chance.choice(lines)

    makers = [
        one_of("@sink = global ptr null, align 8", "@sink = global ptr @f0, align 64"),
        one_of("%T = type { i8, i32 }", "%T = type { i128, i128 }"),
        one_of('target datalayout = "e"', 'target datalayout = "e-i32:8"'),
        one_of("declare ptr @malloc(i64)", "declare ptr @malloc(i64) nobuiltin"),
        one_of("declare void @free(ptr)"),
        one_of("declare void @outside(ptr) #0", "declare void @outside(ptr captures(none) nofree)", ""),
        one_of("attributes #0 = { nounwind willreturn }", "attributes #0 = { memory(read) }"),
    ]
    for n in range(FUNCTIONS):
        makers += [
            one_of(*(f"define {word} ptr @f{n}(ptr %p, ptr %q) {{" for word in ("", "internal", "internal", "weak"))),
            one_of("  %m = call ptr @malloc(i64 8)", "  %m = alloca i64, align 32"),
            one_of("  %g = getelementptr %T, ptr %p, i32 0, i32 1"),
            *[statement] * 3,
            one_of("  ret ptr %g", "  ret ptr @sink", "  ret ptr null"),
            one_of("}"),
        ]
    return makers


def everything(document):
    analysis, found = analyse(document, Settings()), []
    assert not analysis.faults
    for function in analysis.functions():
        found.append((function.entity.name, function.behaviour, function.parameters, function.result))
        found += [remarks(function, Settings()), hints(function, Settings())]
        found += [explain(function, name) for name in (None, "%p", "%q", "%m", "%g")]
    return found


@pytest.mark.parametrize("seed", range(6))
def test_incremental_results_and_explanations_equal_fresh_ones(seed):
    chance = random.Random(seed)
    makers = line_makers(chance)
    document, seen = Document.parse("\n".join(make() for make in makers)), set()
    for _ in range(50):
        line = chance.randrange(len(makers))
        start = document.offset(line)
        document = document.edit(Edit(start, start + len(document.line(line)), makers[line]()))
        incremental = everything(document)
        assert incremental == everything(Document.parse(document.text)), document.text
        seen.add(repr(incremental))
    assert len(seen) > 10


def runs_for_ever(start, step, predicate, bound, tests_next):
    counter = start
    for _ in range(17):
        following = (counter + step) % 16
        if not compare(predicate, following if tests_next else counter, bound, 4):
            return False
        counter = following
    return True


def test_a_loop_is_said_to_end_only_if_it_does():
    """Against running every loop over four bits."""
    chance, proved = random.Random(1), 0
    for _ in range(600):
        start, bound = (chance.choice([None, chance.randrange(16)]) for _ in range(2))
        step, tests_next, leaves = chance.randrange(16), chance.random() < 0.5, chance.random() < 0.5
        predicate, opposite = chance.sample(
            chance.choice([("eq", "ne"), ("ult", "uge"), ("ule", "ugt"), ("slt", "sge"), ("sle", "sgt")]), 2
        )
        tested, limit = "%next" if tests_next else "%i", "%bound" if bound is None else bound
        text = f"""define void @f(i4 %start, i4 %bound) {{
entry:
  br label %loop
loop:
  %i = phi i4 [ {"%start" if start is None else start}, %entry ], [ %next, %loop ]
  %next = add i4 %i, {step}
  %c = icmp {opposite if leaves else predicate} i4 {tested}, {limit}
  br i1 %c, {"label %out, label %loop" if leaves else "label %loop, label %out"}
out:
  ret void
}}"""
        [function] = analyse(Document.parse(text), Settings()).functions()
        if not function.behaviour.effects & HANGS:
            proved += 1
            starts, bounds = (range(16) if known is None else [known] for known in (start, bound))
            assert not any(runs_for_ever(s, step, predicate, b, tests_next) for s in starts for b in bounds), text
    assert proved > 200
