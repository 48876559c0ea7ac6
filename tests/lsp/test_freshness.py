"""A buffer is analysed whenever it equals its file, and after a pause where it has none."""

import os

import pytest
from lsprotocol import types as lsp

from irls.document import Document
from irls.session import disk

KEEPS = "@g = global ptr null\n; é\ndefine void @f(ptr %p) {\n  store ptr %p, ptr @g\n  ret void\n}\n"
DROPS = KEEPS.replace("ptr %p, ptr", "ptr null, ptr")
WAITS = "edited: save to analyse again"


async def labels(buffer):
    everything = lsp.Range(lsp.Position(0, 0), lsp.Position(100, 0))
    return [hint.label for hint in await buffer.ask("inlayHint", range=everything)]


@pytest.fixture
async def opened(editor, tmp_path):
    path = tmp_path / "a é.ll"
    path.write_text(KEEPS, "utf-8")
    buffer = editor.open(KEEPS, path.as_uri())
    await buffer.analysed()
    return buffer, path


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file://", "file:///nowhere/new.ll"])
async def test_a_buffer_with_no_file_is_analysed_after_a_pause(editor, uri):
    buffer = editor.open("", uri)
    await buffer.analysed()
    buffer.rewrite(DROPS)
    await buffer.analysed()
    assert "captures(none)" in await labels(buffer)
    buffer.rewrite(KEEPS)
    assert WAITS not in await labels(buffer)
    await buffer.analysed()
    assert "nofree" in await labels(buffer)


async def test_a_recompiled_file_is_analysed_when_the_editor_reloads_it(opened):
    buffer, path = opened
    path.write_text(DROPS, "utf-8")
    buffer.rewrite(DROPS)
    await buffer.analysed()
    assert "captures(none)" in await labels(buffer)


async def test_an_undo_back_to_the_saved_text_is_analysed(opened):
    buffer, _ = opened
    before = await labels(buffer)
    buffer.replace("ptr %p, ptr", "ptr null, ptr")
    assert await labels(buffer) == [WAITS]
    buffer.replace("ptr null, ptr", "ptr %p, ptr")
    await buffer.analysed()
    assert await labels(buffer) == before


async def test_an_unsaved_edit_waits_until_the_file_catches_up(editor, opened):
    buffer, path = opened
    buffer.rewrite(DROPS)
    # This one's pause began later, so by its end the first has been compared with its file.
    other = editor.open("", "file:///nowhere/clock.ll")
    other.rewrite(DROPS)
    await other.analysed()
    assert (editor.states[buffer.uri], await labels(buffer)) == ("stale", [WAITS])
    path.write_text(DROPS, "utf-8")
    await buffer.analysed()
    assert "captures(none)" in await labels(buffer)


@pytest.mark.parametrize(
    ("saved", "same"),
    [("\ufeff" + KEEPS, True), (KEEPS.replace("\n", "\r\n", 2), True), (KEEPS[:-1], True), (KEEPS + ";", False)],
    ids=["bom", "mixed line ends", "no last newline", "longer"],
)
def test_what_an_editor_changes_on_loading_is_no_edit(tmp_path, saved, same):
    (tmp_path / "a.ll").write_bytes(saved.encode())
    assert disk.holds(tmp_path / "a.ll", Document.parse(KEEPS.replace("\n", "\r\n"))) == same


def test_a_pipe_is_no_file(tmp_path):
    os.mkfifo(tmp_path / "a.ll")
    assert disk.stamp(tmp_path / "a.ll") is None
