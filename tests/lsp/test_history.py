"""The commands that read a pass dump, and the one that makes one."""

import asyncio
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

F = "define i32 @f(ptr %p, i32 %0) {{\n{}  ret i32 %0\n}}\n"
FIRST = F.format("  %2 = add i32 %0, 1\n  %3 = mul i32 %0, 7\n  store i32 %3, ptr @g\n  store ptr %p, ptr @kept\n")
SECOND = F.format("  %2 = mul i32 %0, 7\n  store i32 %2, ptr @g\n  store ptr %p, ptr @kept\n")
THIRD = F.format("  %2 = mul i32 %0, 7\n  store i32 %2, ptr @g\n")
OTHER = "define void @other() {\n  ret void\n}\n"
SECTIONS = [("A", "f", FIRST), ("A", "other", OTHER), ("B", "f", FIRST), ("C", "f", FIRST), ("Dce", "f", SECOND)]
SECTIONS += [("Dce", "other", OTHER), ("Dse", "f", THIRD), ("Last", "f", THIRD)]
DUMP = "".join(f"; *** IR Dump After {name}Pass on {unit} ***\n{text}" for name, unit, text in SECTIONS)
SOURCE = (Path(__file__).parents[1] / "editors" / "stores.ll").read_text()


async def ask(buffer, command, needle, below=0, **more):
    line = buffer.at(needle).line + below
    return await buffer.editor.execute(f"irls.{command}", {"uri": buffer.uri, "line": line, **more})


def titles(found):
    return [row["title"] for row in found["rows"]]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
async def test_steps_pass_over_other_functions_and_idle_passes(editor, end):
    dump = editor.open(DUMP.replace("\n", end))
    found = await ask(dump, "historyStep", "%2 = add", direction="next")
    assert found == {"line": dump.at("DcePass").line + 1, "function": "@f", "title": "DcePass", "detail": "1 removed"}
    assert (await ask(dump, "historyStep", "DcePass", 1, direction="next"))["title"] == "DsePass"
    assert (await ask(dump, "historyStep", "DsePass", 3, direction="previous"))["title"] == "DcePass"
    assert (await ask(dump, "historyStep", "LastPass", 3, direction="previous"))["title"] == "DsePass"
    assert await ask(dump, "historyStep", "DsePass", 1, direction="next") == {"reason": "No later pass changed @f."}


async def test_the_diff_leaves_renumbering_out(editor):
    dump = editor.open(DUMP)
    for below in (0, 2):
        found = await ask(dump, "historyDiff", "DcePass", below)
        assert (found["title"], found["after"]) == ("DcePass", SECOND)
        assert found["before"].replace("  %old.2 = add i32 %0, 1\n", "") == SECOND
    assert (await ask(dump, "historyDiff", "LastPass"))["title"] == "DsePass"
    assert "no change of @other" in (await ask(dump, "historyDiff", "ret void"))["reason"]


async def test_lists_of_changes_of_an_instruction_and_of_facts(editor):
    dump = editor.open(DUMP)
    assert titles(await ask(dump, "history", "%3 = mul", topic="changes")) == ["DcePass", "DsePass"]
    assert titles(await ask(dump, "history", "store ptr", topic="instruction"))[1:] == ["Removed by DsePass"]
    assert titles(await ask(dump, "history", "%3 = mul", topic="instruction"))[1:] == ["Never removed in this dump"]
    assert "no instruction" in (await ask(dump, "history", "define", topic="instruction"))["reason"]
    _, gained = (await ask(dump, "history", "define", topic="facts"))["rows"]
    assert gained["title"] == "DsePass" and "%p captures(none)" in gained["detail"]


async def test_the_answers_follow_an_edit(editor):
    dump = editor.open(DUMP)
    await ask(dump, "history", "define", topic="changes")
    dump.replace(f"LastPass on f ***\n{THIRD}", f"LastPass on f ***\n{F.format('')}")
    assert titles(await ask(dump, "history", "define", topic="changes")) == ["DcePass", "DsePass", "LastPass"]


async def test_the_last_function_decides_among_several_that_one_pass_deleted(editor):
    start = '; *** IR Dump After {}Pass on [module] ***\nsource_filename = "a.c"\n'
    dump = editor.open(start.format("A") + FIRST + OTHER + start.format("Sweep"))
    for name in ("@f", "@other"):
        found = await ask(dump, "historyDiff", "SweepPass", function=name)
        assert f"{name}(" in found["before"] and not found["after"]


async def test_idle_passes_fold_as_regions(editor):
    dump = editor.open(DUMP)
    found = [(fold["line"], fold["endLine"]) for fold in (await ask(dump, "quietPasses", "APass"))["folds"]]
    assert found[0] == (dump.at("BPass").line, dump.at("DcePass").line - 1)
    assert [first for first, _ in found[1:]] == [dump.at("DcePass on other").line, dump.at("LastPass").line]
    folds = await dump.ask("foldingRange")
    assert [(fold.start_line, fold.end_line) for fold in folds if fold.kind == "region"] == found
    assert len({fold.start_line for fold in folds}) == len(folds)


async def test_what_is_no_dump_or_no_request_is_refused(editor):
    plain = editor.open(SOURCE)
    for command in ("history", "historyStep", "historyDiff", "quietPasses"):
        assert "not a pass dump" in (await ask(plain, command, "ret", topic="facts", direction="next"))["reason"]
    with pytest.raises(JsonRpcException, match="must be one of"):
        await ask(plain, "history", "ret", topic="gossip")
    assert "not open" in (await editor.execute("irls.historyDiff", {"uri": "file:///no.ll", "line": 0}))["reason"]
    assert "dump already" in (await ask(editor.open(DUMP), "makeDump", "ret", pipeline="O2"))["reason"]


async def test_a_dump_is_made_of_the_text_in_the_editor(editor, tool):
    editor.configure({"llvmBin": str(Path(tool("opt-22")).resolve().parent)})
    source = editor.open(SOURCE)
    source.replace("i32 41", "i32 43")
    made = await ask(source, "makeDump", "%5 = mul", pipeline="-passes='sroa,dse'")
    assert made["text"].splitlines()[made["line"]].startswith("define i32 @overwrite")
    found = await ask(editor.open(made["text"]), "history", "store i32 43", topic="instruction")
    assert titles(found)[-1] == "Removed by DSEPass"
    assert "unknown pass name" in (await ask(source, "makeDump", "ret", pipeline="nonsense"))["reason"]


async def test_a_dump_opens_at_a_function_whose_name_llvm_escapes(editor, tool):
    editor.configure({"llvmBin": str(Path(tool("opt-22")).resolve().parent)})
    made = await ask(editor.open(SOURCE.replace("@overwrite", '@"über"')), "makeDump", "%5 = mul", pipeline="sroa")
    assert made["text"].splitlines()[made["line"]].startswith(r'define i32 @"\C3\BCber"')


async def test_of_a_large_file_only_the_function_at_the_cursor_is_printed(editor, tool):
    editor.configure({"llvmBin": str(Path(tool("opt-22")).resolve().parent)})
    source = editor.open(SOURCE + "".join(OTHER.replace("other", f"more{n}") for n in range(200)))
    made = await ask(source, "makeDump", "%5 = mul", pipeline="sroa,dse")
    assert "only @overwrite" in made["note"] and "define void @more1" not in made["text"].partition("SROAPass")[2]
    found = await ask(editor.open(made["text"]), "history", "store i32 41", topic="changes")
    assert titles(found) == ["SROAPass", "DSEPass"]


async def test_a_missing_opt_is_named_and_a_slow_one_can_be_cancelled(editor, tmp_path):
    editor.configure({"llvmBin": str(tmp_path)})
    source = editor.open(SOURCE)
    assert "Could not find opt" in (await ask(source, "makeDump", "ret", pipeline="O2"))["reason"]
    (opt := tmp_path / "opt").write_text('#!/bin/sh\necho $$ > "$0.new"; mv "$0.new" "$0.pid"\nexec sleep 600\n')
    opt.chmod(0o755)
    params = lsp.ExecuteCommandParams("irls.makeDump", [{"uri": source.uri, "line": 0, "pipeline": "O2"}])
    request = asyncio.create_task(editor.client.protocol.send_request_async("workspace/executeCommand", params, "slow"))
    async with asyncio.timeout(60):
        while not (tmp_path / "opt.pid").exists():
            await asyncio.sleep(0.05)
        editor.client.protocol.notify(lsp.CANCEL_REQUEST, lsp.CancelParams("slow"))
        with pytest.raises(JsonRpcException):
            await request
        while Path("/proc", (tmp_path / "opt.pid").read_text().strip()).exists():
            await asyncio.sleep(0.05)
