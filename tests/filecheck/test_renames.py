"""Renames and renumbering keep a test passing, by the verdict of the real lit, or say which lines they left."""

from pathlib import Path

import pytest

from irls.document import Document
from irls.names import Symbol
from irls.refactor import renumber
from irls.refactor.rename import rename_symbol
from irls.settings import Settings
from irls.testing.lit import Request, run_test

PASSING = Path(__file__).with_name("passing.ll").read_text()
RENAMES = ["%pair", "@counter", "@callee", "@caller", "@twin", "@callee %square", "@twin %x", "@twin %5", "@twin %0"]
RENAMES += ["@caller %x", "@caller %add", "@caller %more"]


def rename(document, names, new):
    *function, old = names.split()
    [module] = document.modules
    return rename_symbol(document, module, Symbol(old, module.find(*function) if function else None), new)


def outcome(document, llvm_bin):
    return run_test(Request(document, None, False), Settings(llvm_bin=str(llvm_bin)))


@pytest.mark.parametrize("names", RENAMES)
def test_a_rename_keeps_the_test_passing(llvm_bin, names):
    document = Document.parse(PASSING)
    change = rename(document, names, "fresh")
    assert not change.caveat and any(document.line(document.position(at)[0])[0] == ";" for at, _, _ in change.edits)
    assert outcome(document.edit(*change.edits), llvm_bin).summary == "The test passed."


@pytest.mark.parametrize("rewrite", [renumber.renumber, renumber.name_values])
def test_numbers_in_patterns_follow(llvm_bin, rewrite):
    document = Document.parse(PASSING.replace("\n", "\r\n"))
    change = rewrite(document, document.modules[0].find("@twin"))
    assert change.edits and outcome(document.edit(*change.edits), llvm_bin).summary == "The test passed."


@pytest.mark.parametrize(
    ("old", "new", "names", "typed", "line"),
    [
        ("", "", "@caller", "two words", 21),
        ("%3 = mul i32 %2", "%3 = shl i32 %2", "@twin %5", "sum", 37),
        ("-passes=inline,dse", "-passes=inline,dse -exclude-prefixes=pa", "%pair", "two", 1),
    ],
)
def test_a_line_that_cannot_follow_is_named(old, new, names, typed, line):
    caveat = rename(Document.parse(PASSING.replace(old, new)), names, typed).caveat
    assert "cannot tell" in caveat and str(line) in caveat.partition("how line")[2]


@pytest.mark.parametrize(
    ("lines", "added"),
    [
        ("; CHECK-SAME: {\n; A-NEXT: ret\n; B-NEXT: ret", 2),
        ("; CHECK: ret", 0),
        ("; A-NEXT: add\n; CHECK-NEXT: ret", None),
    ],
)
def test_a_label_for_the_entry_is_checked_once_by_each_run_line(lines, added):
    runs = "".join(f"; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,{each}\n" for each in "AB")
    document = Document.parse(f"{runs}; CHECK-LABEL: @f(\n{lines}\ndefine void @f() {{\n  ret void\n}}\n")
    change = renumber.name_values(document, document.modules[0].find("@f"))
    assert (document.edit(*change.edits).text.count("-NEXT:  entry:"), bool(change.caveat)) == (
        added or 0,
        added is None,
    )


TWO = """\
; CHECK-LABEL: @f(
define void @f() {{
loop:
  ret void
}}
{}define void @g() {{
loop:
  br label %body
body:
  ret void
}}
"""


@pytest.mark.parametrize(
    ("between", "names", "follows"),
    [
        ("; CHECK: .symidx __imp_g\n", "@g", True),
        ("; CHECK: g = f+1\n", "@g", True),
        ('; CHECK: call void @h() [ "g"(i32 0) ]\n', "@g", False),
        ("\n; CHECK: body.lr.ph:\n; CHECK: ret\n", "@g %body", True),
        ("; CHECK: loop.lr.ph:\n; CHECK: ret\n\n", "@g %loop", False),
        ("; CHECK: loop.lr.ph:\n; CHECK: ret\n\n", "@f %loop", True),
        ("\n; CHECK: loop.lr.ph:\n; CHECK-LABEL: @g(\n", "@g %loop", False),
    ],
)
def test_what_a_pattern_names(between, names, follows):
    document = Document.parse(TWO.format(between))
    assert (between not in document.edit(*rename(document, names, "fresh").edits).text) == follows


@pytest.mark.parametrize(
    ("checks", "names", "expected"),
    [
        ("@loop(|loop:", "@loop", "@fresh(|loop:"),
        ("@loop(|loop:", "@loop %loop", "@loop(|fresh:"),
        ("loop:|retq", "@loop", "fresh:|retq"),
        ("for 'loop.body':", "@loop", "for 'loop.body':"),
        ("for 'loop.body':", "@loop %loop.body", "for 'fresh':"),
    ],
)
@pytest.mark.parametrize("layout", ["{header}{checks}{body}", "declare void @g()\n{checks}{header}{body}"])
def test_a_block_is_told_from_a_function_of_its_name(layout, checks, names, expected):
    def text(patterns):
        return "".join(f"; CHECK: {each}\n" for each in patterns.split("|"))

    body = "loop:\n  br label %loop.body\nloop.body:\n  ret void\n}\n"
    document = Document.parse(layout.format(header="define void @loop() {\n", checks=text(checks), body=body))
    assert text(expected) in document.edit(*rename(document, names, "fresh").edits).text


@pytest.mark.parametrize(
    ("pattern", "names", "is_left"),
    [
        ("call void %x(), !callees", "@f %x", True),
        ("call void %x(), !callees", "@g %x", True),
        ("call void %x()", "@g %x", False),
        ("Shader g", "@g", True),
        ("call g.cold", "@g", True),
        ("call h.cold", "@h", False),
        ("NoAlias: i8* %a, i8* %b", "@f %a", True),
        ("NoAlias: i8* %a, i8* %b", "@f %b", False),
    ],
)
def test_a_pattern_in_doubt_is_named_whichever_name_changes(pattern, names, is_left):
    first = "define void @f(ptr %a, ptr %b, ptr %x) {\ng:\n  ret void\n}\n"
    second = "define void @g(ptr %x) {\n  call void %x()\n  ret void\n}\ndeclare void @h()\n"
    document = Document.parse(f"; RUN: opt -S %s | FileCheck %s\n; CHECK: {pattern}\n{first}{second}")
    change = rename(document, names, "fresh")
    assert (pattern in document.edit(*change.edits).line(1), "line 2 " in change.caveat) == (is_left, is_left)


@pytest.mark.parametrize(
    ("command", "is_renamed"),
    [("opt -S %s | FileCheck %s", True), ("opt %s | lli", False), ("llc %s -o %t.s && cc %t.s", False), ("", False)],
)
def test_main_is_renamed_only_where_nothing_runs_it(command, is_renamed):
    document = Document.parse(f"; RUN: {command}\n; CHECK: @main(\ndefine i32 @main() {{\n  ret i32 0\n}}\n")
    change = rename(document, "@main", "fresh")
    if is_renamed:
        assert "main" not in document.edit(*change.edits).text and "Run the test" in change.caveat
    else:
        assert "C runtime" in change.reason


SLOTS = """\
define i1 @f(ptr %p, i1 %c) !dbg !0 {
body:
  %slot = alloca i8
  ret i1 %c
}
define void @body() {
body:
  ret void
}
declare void @g()
!0 = distinct !DISubprogram(name: "f", linkageName: "f")
"""


@pytest.mark.parametrize(
    ("pattern", "names", "expected"),
    [
        ("(load (s8) from %ir.p)", "@f %p", "(load (s8) from %ir.fresh)"),
        ("%stack.0.slot", "@f %slot", "%stack.0.fresh"),
        ("- { id: 0, name: slot,", "@f %slot", "- { id: 0, name: fresh,"),
        ("name: slot", "@f %slot", "name: slot"),
        ("slot[1]: empty-set", "@f %slot", "fresh[1]: empty-set"),
        ("bb.0.body:", "@f %body", "bb.0.fresh:"),
        ("%not.c = xor", "@f %c", "%not.fresh = xor"),
        ("%not.cc = xor", "@f %c", "%not.cc = xor"),
        ("bodythread-pre-split1:", "@f %body", "freshthread-pre-split1:"),
        ("bodysplitter:", "@f %body", "bodysplitter:"),
        ("DEBUG_VALUE: f:p <- $rdi", "@f", "DEBUG_VALUE: f:p <- $rdi"),
        ('DW_AT_name ("f")', "@f", 'DW_AT_name ("f")'),
        ('attributes #0 = { "f" }', "@f", 'attributes #0 = { "f" }'),
        ("call void @f.1.body(", "@f %body", "call void @f.1.fresh("),
        ("call void @g.body(", "@f %body", "call void @g.body("),
        ("count for body: 1", "@f %body", "count for fresh: 1"),
        ('.section "g"', "@g", '.section "fresh"'),
    ],
)
def test_names_in_output_that_is_not_the_input(pattern, names, expected):
    document = Document.parse(f"; CHECK-LABEL: @f(\n; CHECK: {pattern}\n{SLOTS}")
    change = rename(document, names, "fresh")
    assert (document.edit(*change.edits).line(1).strip(), change.caveat) == (f"; CHECK: {expected}", "")


def test_a_generated_label_tells_a_block_from_its_function():
    checks = "; CHECK-LABEL: define {{[^@]+}}@%s\n; CHECK-NEXT: entry:\n"
    document = Document.parse(f"define void @entry() {{\n{checks % 'entry'}entry:\n  ret void\n}}\n")
    assert checks % "fresh" in document.edit(*rename(document, "@entry", "fresh").edits).text


@pytest.mark.parametrize(("new", "is_named"), [("a", False), ("z", True)])
def test_a_pass_that_sorts_by_name_is_named_where_the_order_changes(new, is_named):
    document = Document.parse(f"; RUN: opt -S -passes=mergefunc %s | FileCheck %s\n{SLOTS}")
    assert ("line 1 " in rename(document, "@body", new).caveat) == is_named


@pytest.mark.parametrize("place", ["<stdin>:[[@LINE+2]]", "[[#@LINE + 2]]", "{{.*}}:4"])
@pytest.mark.parametrize("new", ["fresh", "é"])
def test_the_place_of_an_expected_error_follows(llvm_bin, place, new):
    document = Document.parse(
        f"; RUN: not llvm-as < %s 2>&1 | FileCheck %s\n; CHECK: {place}:26: error\n"
        "define void @f(ptr %p) {\n  load i8, ptr %p, align 3\n  ret void\n}\n"
    )
    edited = document.edit(*rename(document, "@f %p", new).edits)
    assert [outcome(each, llvm_bin).summary for each in (document, edited)] == ["The test passed."] * 2


@pytest.mark.parametrize("pattern", ["body count for x:", "not found in body."])
def test_a_word_of_a_sentence_is_not_taken_for_a_block(pattern):
    document = Document.parse(f"; CHECK-LABEL: @f(\n; CHECK: {pattern}\n{SLOTS}")
    change = rename(document, "@f %body", "fresh")
    assert pattern in document.edit(*change.edits).text and "line 2 " in change.caveat


@pytest.mark.parametrize(("command", "follows"), [("llc", False), ("llc -stop-after=codegenprepare", True)])
def test_a_register_is_not_taken_for_a_value(command, follows):
    document = Document.parse(f"; RUN: {command} < %s | FileCheck %s\n; CHECK: f: # %body\n; CHECK: ld %p\n{SLOTS}")
    value, block = (document.edit(*rename(document, each, "fresh").edits).text for each in ("@f %p", "@f %body"))
    assert ("ld %fresh" in value, "# %fresh" in block) == (follows, True)


def test_a_machine_block_is_not_made_from_a_block_called_bb():
    checks = "; RUN: llc < %s | FileCheck %s\n; CHECK: %bb.0: # %{0}\n; CHECK: bb.0.{0}:\n"
    document = Document.parse(checks.format("bb") + "define void @f() {\nbb:\n  ret void\n}\n")
    assert checks.format("fresh") in document.edit(*rename(document, "@f %bb", "fresh").edits).text
