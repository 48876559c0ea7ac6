"""Cuts as code actions: where each is offered, that it says what it is, and that a refusal is shown."""

import pytest
from lsp.test_actions import LITERALS, listed, perform
from lsprotocol import types as lsp

PREFIX = "Cut (changes behaviour): "
TEXT = """\
; é😀
@unused = global i8 0

declare void @sink(i32 noundef)

define i32 @f(i1 %c, i32 %n) nounwind {
entry:
  %a = add i32 %n, 1
  call void @sink(i32 %a)
  br i1 %c, label %yes, label %no

yes:
  ret i32 %a, !note !0

no:
  ret i32 0
}

!0 = !{}
"""
OF_FUNCTION = ["Keep only @f and what it needs", "Turn @f into a declaration"]
OF_FILE = ["Remove what is unused", "Strip debug info", "Strip attributes", "Strip metadata"]
OF_VALUE = ["Delete %a", "Replace %a with poison", "Replace %a with a new parameter"]


async def cuts(buffer, needle, **how):
    found = await listed(buffer, needle, **how)
    assert all((action.kind == "cut") == title.startswith(PREFIX) for title, action in found.items())
    return {title.removeprefix(PREFIX): action for title, action in found.items() if action.kind == "cut"}


async def test_what_is_offered_where(editor):
    buffer = editor.open(TEXT)
    assert list(await cuts(buffer, "%a = add")) == OF_VALUE
    assert list(await cuts(buffer, "%a = add", only=["cut"])) == OF_VALUE + OF_FUNCTION + OF_FILE
    assert list(await cuts(buffer, "yes:")) == ["Delete the block %yes"]
    assert list(await cuts(buffer, "br i1")) == ["Delete this br", "Always branch to %yes", "Always branch to %no"]
    of_parameter = ["Delete the parameter %n", "Replace %n with poison"]
    assert list(await cuts(buffer, "%n) nounwind")) == of_parameter + OF_FUNCTION + OF_FILE
    assert list(await cuts(buffer, "@unused", only=["cut"])) == OF_FILE


@pytest.mark.parametrize(
    "how", [{"automatic": True}, *({"only": [kind]} for kind in ("refactor", "source", "quickfix"))]
)
async def test_none_comes_unasked_or_as_a_refactoring(editor, how):
    assert await cuts(editor.open(TEXT), "%a = add", **how) == {}


@pytest.mark.parametrize(
    ("needle", "title", "gone", "new"),
    [
        ("%a = add", "Delete %a", "add", "@sink(i32 poison)"),
        ("%n, 1", "Replace %n with poison", "%n, 1", "add i32 poison, 1"),
        ("%a = add", "Replace %a with a new parameter", "add", "i32 %n, i32 %a)"),
        ("br i1", "Always branch to %no", "yes", "br label %no\r\n\r\nno:"),
        ("no:", "Delete the block %no", "no:", "br label %yes"),
        ("noundef", "Delete the parameter %0", "noundef", "call void @sink()"),
        ("define", "Turn @f into a declaration", "entry", "declare i32 @f(i1 %c, i32 %n) nounwind\r\n"),
        ("define", "Keep only @f and what it needs", "@unused", "é😀\r\n\r\ndeclare"),
        ("!0 = ", "Remove what is unused", "@unused", "declare"),
        ("!0 = ", "Strip attributes", "nounwind", "@sink(i32)"),
        ("!0 = ", "Strip metadata", "!0", "ret i32 %a\r\n"),
    ],
)
async def test_each_cut_is_applied(editor, needle, title, gone, new):
    buffer = editor.open(TEXT.replace("\n", "\r\n"))
    await perform(buffer, (await cuts(buffer, needle, only=["cut"]))[title])
    assert (gone in buffer.text, new in buffer.text) == (False, True), buffer.text


async def test_a_selection_is_deleted_as_one(editor):
    buffer = editor.open(TEXT)
    offered = await cuts(buffer, "%a = add i32 %n, 1\n  call void @sink(i32 %a)\n", selected=True)
    await perform(buffer, offered["Delete 2 instructions"])
    assert "entry:\n  br i1" in buffer.text


async def test_a_refusal_is_shown_with_its_line(editor):
    buffer = editor.open(text := TEXT.replace("ret i32 0", "ret i32 %missing"))
    await perform(buffer, (await cuts(buffer, "%a = add"))["Delete %a"])
    await editor.until(lambda: editor.got(lsp.WINDOW_SHOW_MESSAGE))
    assert editor.got(lsp.WINDOW_SHOW_MESSAGE)[-1].message.endswith("has errors. See line 16.")
    assert buffer.text == text


async def test_a_cut_is_not_applied_to_another_text(editor):
    buffer = editor.open(TEXT)
    action = (await cuts(buffer, "%a = add"))["Delete %a"]
    buffer.replace("%n, 1", "%n, 2")
    await perform(buffer, action)
    assert "%a = add i32 %n, 2" in buffer.text


async def test_a_client_that_takes_no_edits_from_the_server_gets_them_with_the_list(start):
    buffer = (await start({"textDocument": LITERALS})).open(TEXT)
    action = (await cuts(buffer, "%a = add"))["Delete %a"]
    assert "@sink(i32 poison)" in buffer.edited(action.edit.changes[buffer.uri])
