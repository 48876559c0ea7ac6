"""The quick fixes for an operand of the wrong type."""

import pytest
from lsprotocol import types as lsp

HEADER = "define i64 @f(i32 %v, i64 %w, i1 %c, float %x, <2 x i32> %pair, {i8} %s, i8 %0, i8 %v.i128) {"
CASES = {
    "%r = add i64 %v, 1": {
        "Change `i64` to `i32`": "%r = add i32 %v, 1",
        "Cast `%v` to `i64` with `sext`": "%v.i64 = sext i32 %v to i64|%r = add i64 %v.i64, 1",
        "Cast `%v` to `i64` with `zext`": "%v.i64 = zext i32 %v to i64|%r = add i64 %v.i64, 1",
    },
    "%r = add i32 %v, %w": {"Cast `%w` to `i32` with `trunc`": "%w.i32 = trunc i64 %w to i32|%r = add i32 %v, %w.i32"},
    "%r = fmul double %x, %x": {
        "Change `double` to `float`": "%r = fmul float %x, %x",
        "Cast `%x` to `double` with `fpext`": "%x.double = fpext float %x to double|"
        "%r = fmul double %x.double, %x.double",
    },
    "%r = load i64, ptr %w": {
        "Cast `%w` to `ptr` with `inttoptr`": "%w.ptr = inttoptr i64 %w to ptr|%r = load i64, ptr %w.ptr"
    },
    "%r = select i1 %0, i1 %c, i1 %c": {
        "Cast `%0` to `i1` with `trunc`": "%cast.i1 = trunc i8 %0 to i1|%r = select i1 %cast.i1, i1 %c, i1 %c"
    },
    "store <2 x i8> %pair, ptr null": {
        "Change `<2 x i8>` to `<2 x i32>`": "store <2 x i32> %pair, ptr null",
        "Cast `%pair` to `<2 x i8>` with `trunc`": "%pair.i8 = trunc <2 x i32> %pair to <2 x i8>|"
        "store <2 x i8> %pair.i8, ptr null",
    },
    "%r = sub i128 %v, 4294967296": {
        "Change `i128` to `i32`": "%r = sub i32 %v, 4294967296",
        "Cast `%v` to `i128` with `sext`": "%v.i128.1 = sext i32 %v to i128|%r = sub i128 %v.i128.1, 4294967296",
        "Cast `%v` to `i128` with `zext`": "%v.i128.1 = zext i32 %v to i128|%r = sub i128 %v.i128.1, 4294967296",
    },
    "%r = add i8 %s, 1": {},
    "ret i32 0": {"Change `i32` to `i64`": "ret i64 0"},
    "ret i1 %c": {
        "Cast `%c` to `i64` with `zext`": "%c.i64 = zext i1 %c to i64|ret i64 %c.i64",
        "Cast `%c` to `i64` with `sext`": "%c.i64 = sext i1 %c to i64|ret i64 %c.i64",
    },
}


def function(lines):
    return "\r\n\t".join([HEADER, *lines.split("|"), "unreachable"]) + "\r\n}"


async def fixes(buffer, needle):
    context = lsp.CodeActionContext([], ["quickfix"])
    actions = await buffer.ask("codeAction", range=lsp.Range(buffer.at(needle), buffer.at(needle)), context=context)
    return {action.title: buffer.edited(action.edit.document_changes[0].edits) for action in actions}


@pytest.mark.parametrize("line", CASES)
async def test_only_fixes_that_mend_the_statement_are_offered(editor, line):
    found = await fixes(editor.open(function(line)), line)
    assert found == {title: function(lines) for title, lines in CASES[line].items()}


async def test_a_later_use_has_its_own_fixes(editor):
    found = await fixes(editor.open(function("%q = add i64 %v, 1|%r = add i16 %v, 2")), "%r =")
    assert found["Change `i16` to `i32`"] == function("%q = add i64 %v, 1|%r = add i32 %v, 2")


async def test_a_phi_is_cast_where_its_value_comes_from(editor):
    text = "a:|{}br i1 %c, label %b, label %d|b:|{}br label %d|d:|%r = phi i32 [ {}, %a ], [ {}, %b ]"
    found = await fixes(editor.open(function(text.format("", "", "%w", "%w"))), "%r =")
    casts = [f"{name} = trunc i64 %w to i32|" for name in ("%w.i32", "%w.i32.1")]
    assert found["Cast `%w` to `i32` with `trunc`"] == function(text.format(*casts, "%w.i32", "%w.i32.1"))
