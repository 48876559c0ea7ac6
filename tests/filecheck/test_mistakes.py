"""Each warning about a line that checks nothing, its fix, and the nearest lines that must draw none."""

import subprocess

import pytest

from irls.document import Document
from irls.text import apply_edits
from irls.verify import check

RUN = "; RUN: opt -S %s | FileCheck %s"
MODULE = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n"


def warnings(lines, options="", end="\n"):
    text = f"{RUN} {options}\n; CHECK: define\n{lines}\n{MODULE}".replace("\n", end)
    return text, [each for each in check(Document.parse(text)) if each.code.startswith(("check-", "internal"))]


SLIPS = [
    ("; CHECK-NXET: ret i64", "misspelt", "; CHECK-NEXT: ret i64"),
    ("; CHEKC: ret i64", "misspelt", "; CHECK: ret i64"),
    ("; CHECK_NEXT: ret i64", "misspelt", "; CHECK-NEXT: ret i64"),
    ("; CHECK NEXT: ret i64", "misspelt", "; CHECK-NEXT: ret i64"),
    ("; CHECK-next: ret i64", "misspelt", "; CHECK-NEXT: ret i64"),
    ("\t;CHECK-LABLE: @g(", "misspelt", "\t;CHECK-LABEL: @g("),
    ("; CHECK-COUNT2: ret i64", "misspelt", "; CHECK-COUNT-2: ret i64"),
    ("; CHECK-NEXT ret i64", "missing-colon", "; CHECK-NEXT: ret i64"),
    ("; CHECK : ret i64", "missing-colon", "; CHECK: ret i64"),
    ("; CHECK ret i64 %x", "missing-colon", "; CHECK: ret i64 %x"),
    ("; CHECK-OFF-NEXT: ret i64", "unused-prefix", "; CHECK-NEXT: ret i64"),
]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(("line", "code", "mended"), SLIPS)
def test_a_slip_is_reported_and_mended(line, code, mended, end):
    text, [found] = warnings(line, end=end)
    assert (found.code, found.severity) == (f"check-{code}", "warning")
    assert apply_edits(text, found.fixes[0].edits) == text.replace(line, mended)


@pytest.mark.parametrize(("line", "mended"), [(line, mended) for line, _, mended in SLIPS])
def test_filecheck_passes_over_the_slip_and_not_over_its_fix(tool, tmp_path, line, mended):
    def passes(directive):
        (tmp_path / "test.ll").write_text(f"; CHECK: define\n{directive}\n")
        command = [tool("FileCheck-22"), tmp_path / "test.ll"]
        done = subprocess.run(command, input=MODULE, capture_output=True, text=True)
        return not done.returncode or "misspelled directive" in done.stderr

    assert (passes(line), passes(mended)) == (True, False)


@pytest.mark.parametrize(
    ("lines", "options", "codes"),
    [
        ("; RUN opt -S %s", "", ["missing-colon"]),
        ("; AVX-LABEL: @f(\n; AVX: ret i32", "", ["unused-prefix"]),
        ("", "--check-prefixes=CHECK,AVX", ["no-directive"]),
        (f"{RUN} --check-prefixes=CHECK,AVX", "--check-prefixes=CHECK,AVX", ["no-directive"]),
        ("; CHECK: ret i32 [[X]]", "", ["undefined-variable"]),
        ("; CHECK: ret i32 [[X]]\n; CHECK: [[X:%.*]]", "", ["undefined-variable"]),
        ("; CHECK: [[#N+1]]", "", ["undefined-variable"]),
        ("; CHECK: [[X:%.*]]\n; CHECK-LABEL: ret\n; CHECK: [[X]]", "--enable-var-scope", ["undefined-variable"]),
        (f"{RUN} --check-prefixes=CHECK,A\n; A: [[X:%.*]]\n; CHECK: [[X]]", "", ["undefined-variable"]),
    ],
)
def test_what_the_run_lines_leave_unchecked(lines, options, codes):
    assert [each.code for each in warnings(lines, options)[1]] == [f"check-{code}" for code in codes]


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        ("; Check that the value is returned.\n; Check: nothing else\n; CHECK the result too", ""),
        ("; TODO-CHECK: ret i64\n; COM: CHECK-NXET: ret\n; FIXME: ret i32 %x\n; NOTE: generated", ""),
        ("; AVX-LABEL: @f(", "--check-prefixes=CHECK,AVX"),
        ("; AVX-LABEL: @f(", "-check-prefix CHECK \\\n; RUN: -check-prefix 'AVX'"),
        ("; AVX-LABEL: @f(", "%{options}"),
        ("; AVX-LABEL: @f(", "--check-prefix=%prefix"),
        ("; AVX-LABEL: @f(\n; FIXME: opt -S %s | FileCheck %s --check-prefix=AVX", ""),
        ("", "--check-prefixes=CHECK,AVX --allow-unused-prefixes"),
        ("", "--check-prefixes=CHECK,A,B,C"),
        ("; CHECK: [[X]] [[#N]] [[@LINE]] [[#@LINE+1]]", "-DX=1 -D#N=2"),
        ("; CHECK: [[X:%.*]] [[X]]\n; CHECK-LABEL: ret\n; CHECK: [[X]]", ""),
        ("; CHECK: [[$X:%.*]]\n; CHECK-LABEL: ret\n; CHECK: [[$X]]", "--enable-var-scope"),
        ("; CHECK-NOT: [[X]]\n; CHECK: [[X:%.*]]", ""),
        ("; CHECK{LITERAL}: [[X]]\n; CHECK: {{[[:space:]]}}", ""),
    ],
)
def test_what_is_meant_draws_no_warning(lines, options):
    assert warnings(lines, options)[1] == []


def test_an_undefined_variable_is_offered_the_nearest_name():
    text, [found] = warnings("; CHECK: [[VALUE:%.*]]\n; CHECK: [[VALEU]]")
    assert apply_edits(text, found.fixes[0].edits) == text.replace("VALEU", "VALUE")
