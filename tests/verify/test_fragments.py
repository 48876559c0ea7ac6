"""Parts of modules, and dumps as people capture them."""

import subprocess

import pytest

import irls
from irls.document import Document
from irls.settings import Settings

CALLER = "define HEAD void @f(ptr %p) TAIL {\n  call void @callee(ptr %p) MORE\n  ret void\n}\n"
LINE_ENDS = pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])


def caller(head="", tail="", more="", rest=""):
    return CALLER.replace("HEAD", head).replace("TAIL", tail).replace("MORE", more) + rest


def reported(text, **settings):
    found = irls.check(text, Settings(**settings))
    return [each.code for each in found if each.severity != "remark" or each.code == "fragment"]


@pytest.mark.parametrize(
    "text",
    [
        caller(tail="#0"),
        caller(more=", !dbg !7"),
        caller(head="dso_local"),
        'source_filename = "a.c"\n' + caller(tail="#0", more=", !dbg !7"),
        caller(more=", !tbaa !1"),
        "define linkonce_odr dso_local void @f() comdat {\n  ret void\n}",
        caller(more=", !dbg !7", rest="declare void @callee(ptr) #1\nattributes #1 = { cold }\n"),
        caller(head="dso_local", tail="#0", rest="declare void @callee(ptr) #1\n"),
        caller().replace("@callee", "@_Z6calleePv"),
        caller().replace("  ret", "  %q = getelementptr %struct.S, ptr %p, i64 1, i32 2\n  ret"),
    ],
)
def test_a_fragment_gets_one_notice(text):
    assert reported(text) == ["fragment"]
    assert irls.check(text, remarks=False) == []
    assert set(reported(text, fragment="never")) == {"undefined-symbol"}


@pytest.mark.parametrize(
    "text",
    [
        caller(),
        caller(rest='; dso_local #0 !dbg !7\n@s = constant [5 x i8] c" #0 x"'),
        caller(tail="#0", rest="attributes #0 = { cold }"),
        caller(head="dso_local", rest="declare void @calee(ptr)"),
        'source_filename = "a.c"\n' + caller(head="dso_local"),
        'source_filename = "a.c"\n' + caller(tail="#0", more=", !x !0", rest="attributes #0 = { cold }\n!0 = !{}"),
    ],
)
def test_a_missing_callee_is_an_error_in_a_whole_module(text):
    assert reported(text) == ["undefined-symbol"]
    assert reported(text, fragment="always") == []


def test_a_fragment_keeps_its_own_errors():
    assert reported(caller(tail="#0").replace("(ptr %p) \n", "(ptr %q)\n")) == ["fragment", "undefined-local"]


INTERNAL = """define internal void @fill(ptr %p) {
  store i32 0, ptr %p, align 1
  ret void
}
define weak void @hook() {
  ret void
}
define dso_local void @f() {
  %x = alloca i32, align 16
  call void @fill(ptr %x)
  call void @hook()
  ret void
}
"""


@pytest.mark.parametrize("whole_program", [False, True])
def test_a_fragment_is_no_closed_world(whole_program):
    settings = Settings(whole_program=whole_program)
    assert "store i32 0, ptr %p, align 16" in irls.fix(INTERNAL, settings)
    fixed = irls.fix(INTERNAL + caller().replace("@f", "@g"), settings)
    assert "store i32 0, ptr %p, align 1\n" in fixed
    assert "@hook() {" in fixed


def test_what_a_fragment_lacks_may_be_anything():
    text = "define void @f(%Ref %r) {\n  store i32 0, %Ref %r\n  ret void\n}\ndefine void @g() #0 {\n  ret void\n}"
    assert irls.fix(text) == text
    assert not Document.parse(text).modules[0].scope.layout.known


MODULE = """source_filename = "a.c"
target triple = "x86_64-unknown-linux-gnu"
%pair = type { i32, i32 }
@total = global %pair zeroinitializer
declare void @use(i32) nounwind
define internal void @each(i32 %i) nounwind {
  call void @use(i32 %i)
  ret void
}
define void @sum(i32 %n) nounwind !dbg !0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @each(i32 %i)
  store i32 %i, ptr getelementptr (%pair, ptr @total, i32 0, i32 1)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
!0 = distinct !DISubprogram(name: "sum")
"""


@LINE_ENDS
@pytest.mark.parametrize(
    "printing", ["-print-after-all", "-print-before-all", "-print-changed", "-print-after=globaldce"]
)
def test_a_dump_with_logs_and_the_final_module(tool, printing, line_end):
    passes = "-passes=globalopt,cgscc(inline),function(loop-mssa(licm),gvn,loop-vectorize),globaldce"
    flags = ["-S", "-debug-pass-manager", "-pass-remarks=.*", "-pass-remarks-missed=.*", "-time-passes", passes]
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "check": True}
    dump = subprocess.run([tool("opt-22"), printing, *flags], input=MODULE, **merged).stdout
    assert "remark:" in dump and "warning:" in dump
    assert reported(dump.replace("\n", line_end)) == []
    *_, last = (each for each in Document.parse(dump.replace("\n", line_end)).modules if each.checked)
    assert (last.closed, [each.name for each in last.functions]) == (True, ["@sum"])
    before, _, after = dump.rpartition("call void @use")
    assert reported(f"{before}call void @sue{after}".replace("\n", line_end)) == ["undefined-symbol"]


def test_a_coloured_remark_and_a_filtered_result():
    heading = "; *** IR Dump After GVNPass on f ***\n"
    remark = '\x1b[1ma.c:3:3: \x1b[0mremark: all attributes of "f\n      | ^\n\x1b[0m'
    text = heading + caller() + remark + heading + caller() + caller()
    assert (reported(text), len(Document.parse(text).modules)) == ([], 3)


@LINE_ENDS
def test_numba_s_banners(line_end):
    function = caller(rest="declare void @callee(ptr)\n\n" + "=" * 80 + "\n")
    text = f"---LLVM DUMP <function descriptor 'f$1'>---\n{function}OPTIMIZED DUMP {'f' * 80}\n{function}"
    text += "------ASSEMBLY f------\n\t.text\nf:\n\tretq\n"
    assert reported(text.replace("\n", line_end)) == []
    assert [each.checked for each in Document.parse(text.replace("\n", line_end)).modules] == [True, True, False]
