"""Each case breaks `debug/sound.ll` in one place. irls must say so once, and LLVM must drop the debug info."""

import subprocess
from pathlib import Path

import pytest

import irls
from irls.document import Document
from irls.text import Edit
from irls.verify import check

SOUND = Path(__file__).with_name("debug").joinpath("sound.ll").read_text(encoding="utf-8")
# What to replace, with what, how the marked line starts, and a part of the message.
CASES = [
    ("line: 7, scope: !15", "line: 7, scope: !1", "!16 =", "but `!1` is a `!DIFile`"),
    ("line: 7, scope: !15", "line: 7, scope: !18", "!16 =", "without `DISPFlagDefinition`"),
    ("line: 1, type: !4", "line: 1, type: !3", "!10 =", "takes a `!DISubroutineType`"),
    ("null, !3, !3, !6", "null, !3, !3, !1", "!4 =", "each entry a type or `null`"),
    ("{!25, !27,", "{null, !25, !27,", "!0 =", "found `null`"),
    ('"word", baseType: !3', '"word", baseType: !"int"', "!6 =", "found a string"),
    ("enums: !{!22}", "enums: !{!28}", "!0 =", "DW_TAG_enumeration_type"),
    ("globals: !{!20}", "globals: !{!21}", "!0 =", "DIGlobalVariableExpression"),
    ("templateParams: !{!29}", "templateParams: !29", "!28 =", "takes a list"),
    ("arg: 1, scope: !10, type: !3", "arg: 1, scope: !10, type: !4", "!12 =", "other than a function's"),
    ("DW_TAG_typedef", "DW_TAG_structure_type", "!6 =", "but a `!DICompositeType` can"),
    ("DW_TAG_pointer_type", "DW_TAG_const_type", "!27 =", "`dwarfAddressSpace` applies"),
    ("DW_TAG_array_type", "DW_TAG_union_type", "!25 =", "`rank` applies"),
    ("DW_TAG_array_type, baseType: !3", "DW_TAG_array_type", "!25 =", "needs a `baseType`"),
    ("count: 4", "count: 4, upperBound: 3", "!26 =", "not both"),
    (", stride: 4", "", "!36 =", "needs a `stride`"),
    ("DIFlagTypePassByValue", "DIFlagTypePassByValue | DIFlagTypePassByReference", "!28 =", "not both"),
    ("0e0f", "0e", "!1 =", "32 hex digits"),
    ('"leaf", file: !1', '"leaf"', "!10 =", "needs a `file`"),
    ("DISPFlagDefinition, unit: !0", "DISPFlagDefinition", "!10 =", "needs a `unit`"),
    ("spFlags: 0", "spFlags: 0, unit: !0", "!18 =", "has a `unit` only with"),
    ("line: 6, column: 1", "line: 0, column: 1", "!15 =", "needs a `line`"),
    ("type: !3, isDefinition", "isDefinition", "!21 =", "needs a `type`"),
    ("expr: !DIExpression()", "expr: !DIExpression(DW_OP_swap)", "!20 =", "two values"),
    ("1, DW_OP_stack_value", "1, DW_OP_stack_value, DW_OP_deref", "#dbg_value(i32 %r", "Only a fragment"),
    ("uconst, 1, DW_OP_stack_value", "uconst", "#dbg_value(i32 %r", "needs a number"),
    ("DW_OP_plus_uconst, 1", "DW_OP_fbreg, 1", "#dbg_value(i32 %r", "have no `DW_OP_fbreg`"),
    ("0, 16)", "0, 16, DW_OP_deref)", "#dbg_value(i32 %y", "can only come last"),
    ("0, 16)", "24, 16)", "#dbg_value(i32 %y", "ends at bit 40, but `!13` has 32"),
    ("0, 16)", "0, 32)", "#dbg_value(i32 %y", "cannot be all"),
    ("arg: 2", "arg: 1", "#dbg_value(i32 %y", "both have `arg: 1`"),
    ("%x, !12,", "%x, !21,", "#dbg_value(i32 %x", "takes a `!DILocalVariable`"),
    ("stack_value), !17", "stack_value), !16", "#dbg_value(i32 %r", "belongs to `!10`, but its location lies in `!11`"),
    ("!DILabel(scope: !10", "!DILabel(scope: !15", "#dbg_label", "belongs to `!11`"),
    ("ret void, !dbg !17", "ret void, !dbg !14", "ret void", "lies in `!10`, but the function's subprogram is `!11`"),
    ("ret void, !dbg !17", "ret void, !dbg !DILocation(line: 1, scope: !10)", "ret void", "lies in `!10`"),
    ("ret void, !dbg !17", "ret void, !dbg !15", "ret void", "takes a `!DILocation`"),
    ("i32 2), !dbg !16", "i32 2)", "%r =", "`@leaf` can be inlined"),
    ("@root() !dbg !11", "@root() !dbg !10", "define void", "already describes `@leaf`"),
    ("@root() !dbg !11", "@root() !dbg !18", "define void", "`distinct !DISubprogram`"),
    ("declare !dbg !18", "declare !dbg !10", "declare", "cannot be `distinct`"),
    ("0, !dbg !20", "0, !dbg !21", "@count", "takes a `!DIGlobalVariableExpression`"),
    ("!llvm.dbg.cu = !{!0}", "", "!0 =", "not listed"),
    ("!llvm.dbg.cu = !{!0}", "!llvm.dbg.cu = !{!0, !1}", "!llvm.dbg.cu", "each entry a `!DICompileUnit`"),
    ("!llvm.module.flags = !{!2}", "", "!llvm.dbg.cu", "Debug Info Version"),
    ('Version", i32 3', 'Version", i32 5', "!llvm.dbg.cu", "Debug Info Version"),
]
LAYOUTS = {
    "printed": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "tight": lambda text: text.replace(": ", ":"),
    "commented": lambda text: text.replace(")\n", ") ; see !1\n"),
}


def edited(old, new, text=SOUND):
    assert text.count(old) == 1
    return text.replace(old, new)


def llvm_as(tool, text):
    return subprocess.run([tool("llvm-as-22"), "-disable-output"], input=text, capture_output=True, text=True)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_breach_is_one_warning_however_the_file_is_laid_out(layout):
    assert irls.check(LAYOUTS[layout](SOUND), remarks=False) == []
    for old, new, line, message in CASES:
        found = irls.check(LAYOUTS[layout](edited(old, new)), remarks=False)
        assert [(each.severity, each.code) for each in found] == [("warning", "debug-info")], new
        assert found[0].place.source.strip().startswith(line), new
        assert message in found[0].message


def test_llvm_drops_the_debug_info_of_each_case(tool):
    assert llvm_as(tool, SOUND).stderr == ""
    for old, new, _, _ in CASES:
        done = llvm_as(tool, edited(old, new))
        assert "ignoring" in done.stderr or done.returncode < 0, new


@pytest.mark.parametrize(
    ("holder", "severity"),
    [("!mine = !{!24}", "error"), ("!mine = !{!22}", "warning"), ("!llvm.gcov = !{!24}", "warning")],
)
def test_a_breach_that_llvm_cannot_drop_is_an_error(holder, severity, tool):
    text = edited("count: 4", "count: 4, upperBound: 3") + holder
    assert [each.severity for each in irls.check(text, remarks=False)] == [severity]
    assert bool(llvm_as(tool, text).returncode) == (severity == "error")


def test_a_callee_that_can_be_replaced_needs_no_location():
    text = edited("define i32 @leaf", "define weak i32 @leaf", edited("i32 2), !dbg !16", "i32 2)"))
    assert irls.check(text, remarks=False) == []


def test_calls_of_the_intrinsics_are_read_as_records():
    call = "call void @llvm.dbg.value(metadata i32 %x, metadata !12, metadata !DIExpression())"
    lines = [line for line in SOUND.splitlines() if "#dbg" not in line]
    for location, expected in ((", !dbg !14", []), (", !dbg !17", ["lies in `!11`"]), ("", ["needs a `!dbg`"])):
        found = irls.check(edited("  ret i32", f"  {call}{location}\n  ret i32", "\n".join(lines)), remarks=False)
        assert len(found) == len(expected)
        assert all(part in each.message for part, each in zip(expected, found, strict=True))


def test_a_cycle_of_scopes_ends():
    assert irls.check(edited("Block(scope: !11", "Block(scope: !15"), remarks=False) == []


def test_an_edit_gives_what_a_fresh_reading_does():
    document = Document.parse(SOUND)
    for old, new, _, _ in CASES:
        at = SOUND.index(old)
        assert check(document) == []
        document = document.edit(Edit(at, at + len(old), new))
        assert check(document) == check(Document.parse(document.text)) != []
        document = document.edit(Edit(at, at + len(new), old))
