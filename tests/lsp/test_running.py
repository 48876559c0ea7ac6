"""The lenses and commands that run a test, with the real lit."""

import asyncio
from pathlib import Path

import pytest
from lsprotocol import types as lsp

from benchmarks.wire import Wire

FAILING = (Path(__file__).parents[1] / "editors" / "dead_store.ll").read_text()


@pytest.fixture
def settings(editor, llvm_bin):
    editor.configure(chosen := {"llvmBin": str(llvm_bin)})
    return chosen


def failures(diagnostics):
    return [each.range.start.line for each in diagnostics if each.code == "test-failed"]


async def until_true(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.05)


@pytest.mark.usefixtures("settings")
async def test_a_failure_stays_on_its_line_until_the_next_edit(editor):
    test = editor.open(FAILING)
    whole, _, second, _ = lenses = await test.ask("codeLens")
    assert [lens.range.start.line for lens in lenses] == [0, 0, 1, 0]
    result = await editor.execute(whole.command.command, *whole.command.arguments)
    assert (result["verdict"], [each["line"] for each in result["failures"]]) == ("failed", [6])
    assert "store i32 42" in result["output"].splitlines()[result["outputLine"]]
    assert failures(await test.diagnostics(failures)) == [6]
    assert "Line 7" in editor.got(lsp.WINDOW_SHOW_MESSAGE)[0].message
    test.replace("%value, 1\n  store", "%value, 1 \n  store")
    assert not failures(await test.diagnostics())
    assert (await editor.execute(second.command.command, *second.command.arguments))["verdict"] == "passed"


@pytest.mark.usefixtures("settings")
async def test_a_file_that_is_not_open_runs_as_it_is_on_disk(editor, tmp_path):
    (path := tmp_path / "a test.ll").write_text(FAILING)
    assert (await editor.execute("irls.runTest", {"uri": path.as_uri()}))["failures"][0]["line"] == 6
    assert not editor.published
    for uri in ((tmp_path / "absent.ll").as_uri(), tmp_path.as_uri(), "untitled:1"):
        assert (await editor.execute("irls.runTest", {"uri": uri}))["verdict"] == "error"


async def test_nothing_runs_unasked_or_when_switched_off(editor, settings, tmp_path):
    (path := tmp_path / "test.ll").write_text(text := f"; RUN: touch {tmp_path}/ran\n{FAILING}")
    test = editor.open(text, path.as_uri())
    test.save()
    await test.analysed()
    assert await test.ask("codeLens")
    editor.configure(settings | {"test.enable": False})
    assert not await test.ask("codeLens")
    assert "untrusted" in (await editor.execute("irls.updateChecks", {"uri": test.uri}))["reason"]
    assert "untrusted" in (await editor.execute("irls.runTest", {"uri": test.uri}))["message"]
    test.close()
    assert "untrusted" in (await editor.execute("irls.runTest", {"uri": test.uri}))["message"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("how", ["command", "progress", "close"])
@pytest.mark.usefixtures("settings")
async def test_cancelling_ends_all_that_the_test_started(editor, tmp_path, how):
    test = editor.open(f"; RUN: cd {tmp_path}; sh -c 'echo $$ > new; mv new pid; exec sleep 600'\n")
    running = asyncio.create_task(editor.execute("irls.runTest", {"uri": test.uri, "tell": True}))
    await until_true((tmp_path / "pid").exists)
    if how == "command":
        await editor.execute("irls.cancelTest", {"uri": test.uri})
    elif how == "close":
        test.close()
    else:
        [token] = [each.token for each in editor.got(lsp.PROGRESS) if each.value.get("cancellable")]
        editor.client.window_work_done_progress_cancel(lsp.WorkDoneProgressCancelParams(token))
    assert (await running)["verdict"] == "cancelled"
    command = Path("/proc", (tmp_path / "pid").read_text().strip(), "cmdline")
    await until_true(lambda: not (command.exists() and command.read_bytes()))


async def test_a_server_that_exits_ends_the_test_that_runs(settings, tmp_path):
    uri, pid = (tmp_path / "slow.ll").as_uri(), tmp_path / "pid"
    with Wire(settings=settings) as wire:
        wire.open(uri, 1, f"; RUN: sh -c 'echo $$ > {pid}.new; mv {pid}.new {pid}; exec sleep 600'\n")
        wire.request("workspace/executeCommand", {"command": "irls.runTest", "arguments": [{"uri": uri}]})
        await until_true(pid.exists)
        wire.notify("exit", None)
        wire.process.wait(60)
    command = Path("/proc", pid.read_text().strip(), "cmdline")
    await until_true(lambda: not (command.exists() and command.read_bytes()))


async def test_the_time_limit_and_a_missing_tool_name_their_settings(editor, settings, tmp_path):
    editor.configure(settings | {"test.timeout": 0.1})
    slow, test = editor.open("; RUN: sleep 600\n"), editor.open(FAILING)
    assert "irls.test.timeout" in (await editor.execute("irls.runTest", {"uri": slow.uri}))["message"]
    editor.configure({"llvmBin": str(tmp_path)})
    said = (await editor.execute("irls.runTest", {"uri": test.uri}))["message"]
    assert "opt or FileCheck" in said and "irls.llvmBin" in said
    assert "Update" not in str(await test.ask("codeLens"))


@pytest.mark.usefixtures("settings")
async def test_an_update_is_an_edit_of_the_unsaved_text(editor):
    test = editor.open(FAILING)
    assert await editor.execute("irls.updateChecks", {"uri": test.uri}) == {"applied": True}
    assert (await editor.execute("irls.runTest", {"uri": test.uri}))["verdict"] == "passed"
    assert "up to date" in (await editor.execute("irls.updateChecks", {"uri": test.uri}))["reason"]
