"""Inlay hints, and the settings that decide when they are made."""

from pathlib import Path

import pytest
from lsprotocol import types as lsp

TOUR = Path(__file__).parents[2].joinpath("examples", "tour.ll").read_text(encoding="utf-8")
EVERYTHING = lsp.Range(lsp.Position(0, 0), lsp.Position(10_000, 0))


async def labels(buffer, needle):
    line = buffer.at(needle).line
    return " ".join(
        hint.label for hint in await buffer.ask("inlayHint", range=EVERYTHING) if hint.position.line == line
    )


async def test_a_hint_stands_where_its_attribute_would_be_written(start):
    editor = await start(encoding="utf-8")
    buffer = editor.open('define void @"é😀"(ptr %p) {\r\n  ret void\r\n}')
    await buffer.analysed()
    hints = await buffer.ask("inlayHint", range=EVERYTHING)
    assert any("captures(none)" in hint.label for hint in hints)
    buffer.change([lsp.TextEdit(lsp.Range(hint.position, hint.position), f" {hint.label} ") for hint in hints])
    buffer.save()
    assert await buffer.analysed() == []
    assert not await buffer.ask("inlayHint", range=EVERYTHING)


async def test_only_the_range_asked_for_is_sent(editor):
    buffer = editor.open(TOUR)
    await buffer.analysed()
    line = buffer.at("void @fill").line
    hints = await buffer.ask("inlayHint", range=lsp.Range(lsp.Position(line, 0), lsp.Position(line + 1, 0)))
    assert {hint.position.line for hint in hints} == {line}


async def test_an_edited_function_waits_for_the_save_and_the_others_keep_their_hints(editor):
    buffer = editor.open(TOUR)
    await buffer.analysed()
    before = await labels(buffer, "void @remember")
    buffer.replace("  store i64 7", "  fence seq_cst\n  store i64 7")
    assert await labels(buffer, "void @fill") == "edited: save to analyse again"
    assert await labels(buffer, "void @remember") == before != ""
    buffer.save()
    await buffer.analysed()
    assert "captures(none)" in await labels(buffer, "void @fill")
    assert "nosync" not in await labels(buffer, "void @fill")


async def test_settings_apply_at_once(editor):
    buffer = editor.open(TOUR)
    await buffer.analysed()
    editor.configure({"hints": {"captures": False}, "heapToStack.limit": 16})
    assert "heap-to-stack" not in [each.code for each in await buffer.analysed()]
    assert "captures" not in await labels(buffer, "void @fill") != ""
    editor.configure({"analysis": {"when": "off"}})
    assert (await buffer.analysed(), await labels(buffer, "void @fill")) == ([], "")
    editor.configure({"analysis": {"when": "type"}})
    await buffer.analysed()
    buffer.replace("  store ptr %p, ptr @last, align 8\n", "")
    await buffer.analysed()
    assert "captures(none)" in await labels(buffer, "void @remember")


async def test_a_hint_that_another_implies_shows_only_once_that_is_off(editor):
    buffer = editor.open(
        "declare noalias ptr @make()\n"
        "define ptr @f(ptr %p) {\n  store i8 0, ptr %p\n  %m = call ptr @make()\n  ret ptr %m\n}\n"
    )
    names = {"noalias", "dereferenceable(1)", "nonnull", "noundef"}
    for hints, shown in [
        ({}, {"noalias", "dereferenceable(1)"}),
        ({"dereferenceable": False}, {"noalias", "nonnull", "noundef"}),
        ({"dereferenceable": False, "nonnull": False, "noalias": False}, {"noundef"}),
    ]:
        if hints:
            editor.configure({"hints": hints})
        await buffer.analysed()
        assert names.intersection((await labels(buffer, "@f(")).split()) == shown


async def test_a_bad_setting_gives_one_message_and_the_default(start):
    editor = await start(settings={"heapToStack": {"limit": "lots"}})
    editor.configure({"heapToStack": {"limit": "lots"}})
    assert "heap-to-stack" in [each.code for each in await editor.open(TOUR).analysed()]
    (shown,) = editor.got(lsp.WINDOW_SHOW_MESSAGE)
    assert "irls.heapToStack.limit" in shown.message


async def test_settings_are_asked_for_and_those_of_other_servers_change_nothing(start):
    editor = await start(settings={"analysis.when": "off"}, workspace={"configuration": True})
    editor.client.workspace_did_change_configuration(lsp.DidChangeConfigurationParams({"python": {"x": 1}}))
    buffer = editor.open(TOUR)
    assert await buffer.analysed() == []
    editor.client.set_configuration({"analysis": {"when": "save"}}, section="irls")
    editor.client.workspace_did_change_configuration(lsp.DidChangeConfigurationParams(None))
    assert await buffer.diagnostics(bool)


RESOLVING = {"hover": {"contentFormat": ["markdown"]}, "inlayHint": {"resolveSupport": {"properties": ["tooltip"]}}}
EXPLAINED = """\
@g = global ptr null
declare void @use(ptr)
define void @f(ptr %p, ptr %q) {
  store i64 0, ptr %q, align 8
  %same = icmp eq ptr %p, @g
  ret void
}
define void @caller() {
  %slot = alloca i64, align 16
  call void @use(ptr %slot)
  ret void
}
define weak void @replaceable() {
  ret void
}
"""


@pytest.mark.parametrize("resolving", [False, True])
async def test_a_hint_says_what_it_means_and_why_it_holds(editor, start, resolving):
    editor = await start(textDocument=RESOLVING) if resolving else editor
    buffer = editor.open(EXPLAINED)
    await buffer.analysed()
    hints = await buffer.ask("inlayHint", range=EVERYTHING)
    assert {hint.tooltip is None for hint in hints} == {resolving}
    hints = [await editor.request(lsp.INLAY_HINT_RESOLVE, hint) for hint in hints] if resolving else hints
    said = {hint.label: hint.tooltip.value for hint in reversed(hints)}
    for label, text in said.items():
        meaning, *why = text.split("\n\n")
        assert "deduced: " in meaning, label
        assert why, label
    assert "#L5)" in said["captures(address)"]
    assert "aligned" not in said["captures(address)"]
    assert "#L4)" in said["align 8"]
    assert "#L9)" in said["align 16"]
    assert "exception" in said["nounwind"]
    assert "recurse" not in said["nounwind"]
    assert "linker" in next(text for label, text in said.items() if label.startswith("this body"))


async def test_a_hint_that_is_gone_gets_no_tooltip(start):
    editor = await start(textDocument=RESOLVING)
    buffer = editor.open(EXPLAINED)
    await buffer.analysed()
    hint, *_ = await buffer.ask("inlayHint", range=EVERYTHING)
    buffer.replace("i64 0", "i64 1")
    assert (await editor.request(lsp.INLAY_HINT_RESOLVE, hint)).tooltip is None
