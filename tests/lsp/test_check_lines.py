"""Colour, navigation, rename and folds in the CHECK lines of a test."""

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

TEXT = """\
; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,WIDE
define i32 @first(i32 %x) {
; CHECK-LABEL: define {{.*}} @first(
; CHECK-NEXT: [[TMP:%.*]] = add i32 %x, 1 ; 😀 [[OTHER:.*]]
; CHECK-NEXT: ret i32 [[TMP]]
;
  %sum = add i32 %x, 1
  ret i32 %sum
}
; WIDE-LABEL: @second(
; WIDE: [[TMP:%.*]] = mul i32 %x, [[OTHER]]
; WIDE: ret i32 [[TMP]]
; NARROW is no prefix: [[TMP]]
define i32 @second(i32 %x) {
  ret i32 %x
}
"""


@pytest.fixture(params=["\n", "\r\n"])
def test(editor, request):
    return editor.open(TEXT.replace("\n", request.param))


def lines(locations):
    return sorted(each.range.start.line for each in (locations if isinstance(locations, list) else [locations]))


async def test_directives_expressions_and_variables_have_colours(test):
    types, data = test.editor.capabilities.semantic_tokens_provider.legend.token_types, []
    line = column = 0
    tokens = (await test.ask("semanticTokens/full")).data
    for down, right, length, kind, _ in zip(*[iter(tokens)] * 5, strict=True):
        line, column = line + down, right + (0 if down else column)
        data.append(
            (test.slice(lsp.Range(lsp.Position(line, column), lsp.Position(line, column + length))), types[kind])
        )
    assert {("RUN:", "keyword"), ("%s", "macro"), ("WIDE-LABEL:", "keyword"), ("{{.*}}", "regexp")} <= set(data)
    assert {("[[OTHER:.*]]", "variable"), ("; NARROW is no prefix: [[TMP]]", "comment")} <= set(data)


@pytest.mark.parametrize(
    ("needle", "expected"),
    [
        ("NEXT: ret i32 [[|TMP", [3]),
        ("WIDE: ret i32 [[|TMP", [10]),
        ("%x, [[|OTHER", [3]),
        ("LABEL: |define", [1]),
        ("LABEL: @|second", [13]),
        ("mul i32 |%x", [13]),
        ("define i32 @|second", [9]),
        ("|WIDE: ret", [0]),
        ("CHECK,|WIDE", [9]),
    ],
)
async def test_definition(test, needle, expected):
    assert lines(list(await test.ask("definition", position=test.at(needle)))) == expected


@pytest.mark.parametrize(("needle", "expected"), [("[[|TMP", [3, 4]), ("@second(i32 |%x", [10, 13, 14])])
async def test_references_stay_with_their_function(test, needle, expected):
    found = await test.ask("references", position=test.at(needle), context=lsp.ReferenceContext(True))
    assert lines(list(found)) == expected


async def test_a_variable_is_renamed_unless_it_would_capture_another(test):
    before = test.text
    test.apply(await test.ask("rename", position=test.at("[[|TMP"), new_name="SUM"))
    assert test.text == before.replace("TMP", "SUM", 2)
    for name, reason in {"OTHER": "another definition", "1st": "no digit first"}.items():
        with pytest.raises(JsonRpcException, match=reason):
            await test.ask("rename", position=test.at("[[|SUM"), new_name=name)


async def test_a_rename_from_a_pattern_reaches_the_ir(test):
    before = test.text
    test.apply(await test.ask("rename", position=test.at("LABEL: @|second"), new_name="last"))
    assert test.text == before.replace("@second", "@last")


async def test_a_line_that_a_rename_leaves_is_told(editor):
    test = editor.open(TEXT.replace("LABEL: @second(", "LABEL: _second:"))
    await test.ask("rename", position=test.at("i32 @|second"), new_name="two words")
    await editor.until(lambda: editor.got(lsp.WINDOW_SHOW_MESSAGE))
    assert "line 10 of the test" in editor.got(lsp.WINDOW_SHOW_MESSAGE)[0].message


async def test_a_block_of_directives_folds(test):
    assert {(2, 5), (9, 11)} <= {(fold.start_line, fold.end_line) for fold in await test.ask("foldingRange")}
