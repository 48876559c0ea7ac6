"""Code actions and commands: each way to move, each rewrite, each kind of client, and text that changes meanwhile."""

from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

TOUR = Path(__file__).parents[2].joinpath("examples", "tour.ll").read_text(encoding="utf-8")
EVERYTHING = lsp.Range(lsp.Position(0, 0), lsp.Position(10_000, 0))
CHAIN = """\
; é\f😀
define i32 @f(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %x, 2
  %c = add i32 %x, 3
  %d = add i32 %a, %c
  ret i32 %d
}
"""
LITERALS = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}


async def listed(buffer, needle, *, selected=False, automatic=False, only=None):
    where = buffer.span(needle) if selected else lsp.Range(buffer.at(needle), buffer.at(needle))
    context = lsp.CodeActionContext([], only, lsp.CodeActionTriggerKind(2 if automatic else 1))
    return {action.title: action for action in await buffer.ask("codeAction", range=where, context=context)}


async def perform(buffer, action):
    """As an editor does."""
    if isinstance(action, lsp.CodeAction) and action.data:
        action = await buffer.editor.request(lsp.CODE_ACTION_RESOLVE, action)
    if isinstance(action, lsp.CodeAction) and action.edit:
        assert buffer.apply(action.edit)
    elif command := action if isinstance(action, lsp.Command) else action.command:
        await buffer.editor.execute(command.command, *command.arguments)


async def choose(buffer, needle, title, **how):
    await perform(buffer, (await listed(buffer, needle, **how))[title])


def order(buffer):
    return "".join(line.split()[0][1:] for line in buffer.text.split("\n") if " = " in line)


def place(buffer, needle, **more):
    return {"uri": buffer.uri, "version": buffer.version, "line": buffer.at(needle).line, **more}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_pick_up_marks_destinations_and_drops_at_one(start, encoding):
    editor = await start(encoding=encoding)
    buffer = editor.open(TOUR.replace("\n", "\r\n").replace("A tour", "é\f😀"))
    await choose(buffer, "%scale = mul", "Pick up this instruction")
    marked = [
        hint.position for hint in await buffer.ask("inlayHint", range=EVERYTHING) if "can move here" in hint.label
    ]
    assert buffer.at("br i1 %empty") in marked
    assert buffer.at("%total = add") not in marked
    assert "%term" in (await listed(buffer, "%total = add"))["Move %scale before here"].disabled.reason
    assert "another function" in (await listed(buffer, "store i64 7"))["Move %scale before here"].disabled.reason
    await choose(buffer, "br i1 %empty", "Move %scale before here", automatic=True)
    assert "%n, 0\r\n  %scale = mul i64 %k, 3\r\n  br i1 %empty" in buffer.text
    assert not any("can move here" in hint.label for hint in await buffer.ask("inlayHint", range=EVERYTHING))


async def test_putting_down_and_editing_both_drop_the_instruction(editor):
    buffer = editor.open(CHAIN)
    await choose(buffer, "%c =", "Pick up this instruction")
    await choose(buffer, "%a =", "Put down %c")
    assert "Move %c before here" not in await listed(buffer, "%a =")
    await choose(buffer, "%c =", "Pick up this instruction")
    assert "Move %c before here" in await listed(buffer, "%a =")
    buffer.replace("%x, 2", "%x, 4")
    assert "Move %c before here" not in await listed(buffer, "%a =")


async def test_selections_and_steps(editor):
    three = "%a = add i32 %x, 1\n  %b = add i32 %x, 2\n  %c = add i32 %x, 3\n"
    for needle, title, expected in [
        (three, "Move %c before %a", "cabd"),
        (three, "Move %a after %c", "bcad"),
        ("2\n  %c", "Move 2 instructions up", "bcad"),
        ("|  %c =", "Move %c up", "acbd"),
        ("%x, 1|\n", "Move %a down", "bacd"),
        ("%c =", "Move %c as early as is safe", "cabd"),
        ("%b =", "Move %b as late as is safe", "acdb"),
    ]:
        buffer = editor.open(CHAIN)
        await choose(buffer, needle, title, selected="\n  " in needle)
        assert order(buffer) == expected, title


async def test_a_refused_move_says_why(editor):
    buffer = editor.open(CHAIN)
    found = await listed(buffer, "%d =")
    assert "%c" in found["Move %d up"].disabled.reason
    await perform(buffer, found["Why can't this move?"])
    assert "%c" in editor.got(lsp.WINDOW_SHOW_MESSAGE)[0].message
    assert "Why can't this move?" not in await listed(buffer, "%d =", automatic=True)


async def test_a_cursor_move_starts_no_analysis_and_offers_no_unjudged_move(editor):
    buffer = editor.open(CHAIN)
    await buffer.analysed()
    buffer.replace("%x, 2", "%x, 4")
    assert list(await listed(buffer, "%b =", automatic=True)) == ["Pick up this instruction"]


async def test_rewrites(editor):
    for needle, title, present, absent in [
        ("%scratch =", "Move %scratch to the stack", "%scratch = alloca", "@free(ptr %scratch)"),
        ("%first =", "Raise the alignment to 16", "ptr %scratch, align 16", "align 1\n"),
        ("%first =", "Raise all alignments in the file", "ptr %scratch, align 16", "align 1\n"),
        ("void @fill", "Write all deduced attributes of this function", "nounwind", "@fill(ptr %p)"),
        ("void @fill", "Write all deduced attributes in the file", "captures(none)", "@scaled_mean(ptr %values"),
    ]:
        buffer = editor.open(TOUR)
        await choose(buffer, needle, title)
        assert present in buffer.text and absent not in buffer.text, title
        assert not [each for each in await buffer.diagnostics() if each.severity == 1]


async def test_attributes_of_one_position(editor):
    buffer = editor.open(TOUR)
    (action,) = [action for title, action in (await listed(buffer, "void @fill")).items() if title.endswith(" on %p")]
    await perform(buffer, action)
    assert "captures(none)" in buffer.text and "nounwind" not in buffer.text


async def test_numbered_values(editor):
    buffer = editor.open("define i32 @f(i32 %0) {\n  %7 = add i32 %0, 1\n  %3 = add i32 %7, 1\n  ret i32 %3\n}\n")
    await choose(buffer, "%3 =", "Renumber the values of this function", only=["quickfix"])
    assert "%2 = add i32 %0, 1\n  %3 = add i32 %2, 1" in buffer.text
    assert "Renumber the values of this function" not in await listed(buffer, "define")
    await choose(buffer, "%2 =", "Name all numbered values of this function")
    assert "%v3 = add i32 %v2, 1" in buffer.text


async def test_a_quick_fix_mends_its_error(editor):
    buffer = editor.open("define i32 @f(i32 %count) {\n  ret i32 %cuont\n}\n")
    action, *_ = (await listed(buffer, "ret", only=["quickfix"])).values()
    await perform(buffer, action)
    assert "ret i32 %count" in buffer.text


async def test_a_missing_symbol_is_mended_everywhere_from_any_of_its_uses(editor):
    uses = "".join(f"define ptr @f{n}() {{\n  ret ptr @cuonter ; {n}\n}}\n" for n in range(2))
    buffer = editor.open(f"@counter = global i32 0\n{uses}")
    await choose(buffer, "@cuonter ; 1", "Change to `@counter`", automatic=True)
    assert buffer.text.count("@counter") == 3


async def test_only_the_kinds_asked_for(editor):
    buffer = editor.open(TOUR)
    assert {action.kind for action in (await listed(buffer, "%scratch =", only=["refactor"])).values()} == {
        "refactor.move"
    }
    assert list(await listed(buffer, "%scratch =", only=["quickfix"])) == ["Move %scratch to the stack"]
    assert await listed(buffer, "@last = global") == {}


async def test_an_action_for_an_older_text_is_refused(editor):
    buffer = editor.open(CHAIN)
    action = (await listed(buffer, "%b ="))["Move %b up"]
    buffer.replace("%x, 2", "%a, 2")
    with pytest.raises(JsonRpcException, match="has changed"):
        await perform(buffer, action)
    buffer.close()
    reopened = editor.open(buffer.text, buffer.uri)
    with pytest.raises(JsonRpcException, match="has changed"):
        await perform(reopened, action)


async def test_an_edit_never_rests_on_the_last_saves_facts(editor):
    buffer = editor.open(TOUR)
    await buffer.analysed()
    buffer.replace("store i64 7, ptr %p, align 8", "call void %p(ptr %p)")
    action = (await listed(buffer, "%scratch =", automatic=True))["Move %scratch to the stack"]
    with pytest.raises(JsonRpcException) as refusal:
        await perform(buffer, action)
    assert refusal.value.code == lsp.LSPErrorCodes.RequestFailed


@pytest.mark.parametrize(
    "capabilities",
    [
        {"textDocument": LITERALS},
        {"textDocument": LITERALS, "workspace": {"applyEdit": True}},
        {"workspace": {"applyEdit": True}},
    ],
    ids=["edits at once", "no resolve", "commands only"],
)
async def test_simpler_clients(start, capabilities):
    buffer = (await start(capabilities)).open(CHAIN)
    assert "Move %d up" not in await listed(buffer, "%d =")
    await choose(buffer, "%b =", "Move %b up")
    assert order(buffer) == "bacd"


async def test_move_commands(editor):
    buffer = editor.open(CHAIN)
    listing = await editor.execute("irls.moveDestinations", place(buffer, "%c ="))
    assert [(each["line"], each["text"]) for each in listing["destinations"]] == [
        (2, "%a = add i32 %x, 1"),
        (3, "%b = add i32 %x, 2"),
    ]
    assert [barrier["line"] for barrier in listing["barriers"]] == [5]
    outdated = place(buffer, "%b =", direction="up")
    assert await editor.execute("irls.moveBefore", place(buffer, "%a =", beforeLine=5)) == {"applied": True, "line": 4}
    assert await editor.execute("irls.moveStep", place(buffer, "%c =", direction="up")) == {"applied": True, "line": 2}
    assert order(buffer) == "cbad"
    for command, argument, reason in [
        ("irls.moveStep", outdated, "has changed"),
        ("irls.moveStep", place(buffer, "%d =", direction="up"), "%a"),
        ("irls.moveBefore", place(buffer, "define", beforeLine=2), "no instruction"),
        ("irls.moveBefore", place(buffer, "%b =", beforeLine=999), "no instruction"),
        ("irls.moveBefore", place(buffer, "%b =", beforeLine=2, uri="file:///other.ll"), "not open"),
    ]:
        result = await editor.execute(command, argument)
        assert not result["applied"] and reason in result["reason"]
    assert order(buffer) == "cbad"
    for arguments in [(), (3,), ({"uri": buffer.uri},), (place(buffer, "%b =", direction="left"),)]:
        with pytest.raises(JsonRpcException) as refusal:
            await editor.execute("irls.moveStep", *arguments)
        assert refusal.value.code == lsp.ErrorCodes.InvalidParams


async def test_the_graph_command_ties_blocks_to_lines(editor):
    buffer = editor.open(TOUR)
    await buffer.analysed()
    graph = await editor.execute("irls.controlFlowGraph", place(buffer, "%mean ="))
    assert graph["function"] == "@scaled_mean"
    assert graph["blocks"][2] == {
        "id": "b2",
        "name": "%divide",
        "line": buffer.at("divide:").line,
        "endLine": buffer.at("  br label %done").line,
    }
    assert "capture" in (await editor.execute("irls.controlFlowGraph", place(buffer, "void @remember")))["dot"]
    assert await editor.execute("irls.controlFlowGraph", place(buffer, "; %scale can")) is None
