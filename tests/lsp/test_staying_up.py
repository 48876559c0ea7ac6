"""The edges of the protocol: each request gets a reply, a fault costs only itself, the server ends with its client."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from benchmarks import growth, soak
from benchmarks.wire import Wire, at

TOUR = Path(__file__).parents[2].joinpath("examples", "tour.ll").read_text(encoding="utf-8")
FAULTY = """
import irls.explain.remarks as remarks, irls.features.navigate.symbols as symbols
sound = remarks.warnings
remarks.warnings = lambda function, settings: 1 / 0 if function.entity.name == "@fill" else sound(function, settings)
symbols.outline = lambda *_: 1 / 0
from irls.server import serve
serve()
"""
COUNTING = """
import gc, irls.features.navigate.symbols as symbols
from lsprotocol import types as lsp
from irls.grammar.entity import Entity
def search(*_):
    gc.collect()
    alive = [each.name for each in gc.get_objects() if isinstance(each, Entity) and each.kind == "function"]
    return [lsp.WorkspaceSymbol(lsp.LocationUriOnly("untitled:1"), name, lsp.SymbolKind.Function) for name in alive]
symbols.search = search
from irls.server import serve
serve()
"""


def code(reply):
    return reply["error"]["code"]


def test_every_request_gets_a_reply_whatever_its_form_or_time():
    with Wire(initialize=False) as wire:
        hover = {"textDocument": {"uri": "file:///unknown.ll"}, "position": at(0)}
        assert code(wire.call("textDocument/hover", hover)) == lsp.ErrorCodes.ServerNotInitialized
        assert wire.call("initialize", {"capabilities": {}})["result"]["serverInfo"]["name"] == "irls"
        assert code(wire.call("initialize", {"capabilities": {}})) == lsp.ErrorCodes.InvalidRequest
        assert code(wire.call("textDocument/hover", {"position": 3})) == lsp.ErrorCodes.InvalidParams
        assert code(wire.call("no/such", {})) == lsp.ErrorCodes.MethodNotFound
        assert code(wire.call("workspace/executeCommand", {"command": "no.such"})) == lsp.ErrorCodes.InvalidParams
        for body, expected in [(b"{", lsp.ErrorCodes.ParseError), (b"[1]", lsp.ErrorCodes.InvalidRequest)]:
            wire.write(body)
            wire.wait(lambda: None in wire.replies)
            assert code(wire.replies.pop(None)) == expected
        wire.notify("textDocument/didChange", {"textDocument": 7})
        wire.change("file:///unknown.ll", 2, {"text": ""})
        wire.notify("$/cancelRequest", {"id": 999})
        assert wire.call("textDocument/hover", hover)["result"] is None
        assert wire.call("shutdown", None)["result"] is None
        assert code(wire.call("textDocument/hover", hover)) == lsp.ErrorCodes.InvalidRequest
        wire.send({"method": "exit"})
        assert wire.process.wait(60) == 0


def test_the_server_ends_when_its_client_goes_away():
    with Wire() as wire:
        wire.open("untitled:1", 1, TOUR * 200)
        wire.process.stdin.close()
        assert wire.process.wait(60) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="there the server watches only its input")
def test_the_server_ends_with_its_editors_process():
    with Wire(initialize=False) as wire:
        with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as editor:
            wire.call("initialize", {"capabilities": {}, "processId": editor.pid})
            assert "result" in wire.call("workspace/symbol", {"query": ""})
        assert wire.process.wait(60) == 1


def test_a_request_sees_the_text_as_it_was_when_it_was_sent():
    with Wire() as wire:
        wire.open("untitled:1", 0, "")
        asked = {}
        for version in range(1, 50):
            wire.change("untitled:1", version, {"text": f"declare void @f{version}()"})
            asked[wire.request("textDocument/documentSymbol", {"textDocument": {"uri": "untitled:1"}})] = version
        wire.wait(lambda: len(wire.replies) == len(asked))
        assert all(
            wire.replies[number]["result"][0]["name"].endswith(f"f{version}") for number, version in asked.items()
        )


async def test_a_client_with_no_capabilities_is_sent_nothing_optional(start):
    editor = await start({})
    buffer = editor.open(TOUR, "untitled:caf%C3%A9%20x")
    (missed,) = [each for each in await buffer.diagnostics(bool) if each.code == "heap-to-stack-missed"]
    assert missed.related_information is None and f"Line {buffer.at('store ptr %p').line + 1}: " in missed.message
    beyond = lsp.Range(lsp.Position(9999, 9999), lsp.Position(5000, 0))
    assert not await buffer.ask("codeAction", range=beyond, context=lsp.CodeActionContext([]))
    assert not await buffer.ask("inlayHint", range=beyond)
    assert {method for method, _ in editor.received} == {lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS}


async def test_a_fault_costs_one_function_or_one_request_and_is_logged(start):
    editor = await start(arguments=("-c", FAULTY))
    buffer = editor.open(TOUR)
    assert {"internal-error", "heap-to-stack"} <= {each.code for each in await buffer.analysed()}
    with pytest.raises(JsonRpcException, match="ZeroDivisionError"):
        await buffer.ask("documentSymbol")
    assert await buffer.ask("foldingRange")
    assert ["ZeroDivisionError" in log.message for log in editor.got(lsp.WINDOW_LOG_MESSAGE)] == [True, True]


async def test_old_versions_and_closed_documents_are_freed(start):
    editor = await start(arguments=("-c", COUNTING))

    async def alive(most):
        """The server lets go a moment later, on a thread."""
        for _ in range(100):
            names = [each.name for each in await editor.request(lsp.WORKSPACE_SYMBOL, lsp.WorkspaceSymbolParams(""))]
            if names.count("@fill") <= most and (most or not names):
                break
            await asyncio.sleep(0.2)
        return names

    buffer = editor.open(TOUR)
    for number in range(7, 12):
        buffer.replace(f"store i64 {number}", f"store i64 {number + 1}")
        buffer.save()
        await buffer.analysed()
        await buffer.ask("hover", position=buffer.at("%kept ="))
    # The module's scope outlives edits to bodies, and holds the first version.
    assert (await alive(2)).count("@fill") in (1, 2)
    buffer.close()
    assert await alive(0) == []


@pytest.mark.skipif(sys.platform != "linux", reason="the soak reads memory from /proc")
def test_a_short_soak():
    outcome = soak.run(steps=600, seed=7, rounds=2)
    assert outcome.faults == []


@pytest.mark.parametrize("name", growth.CASES)
def test_extreme_shapes_need_no_recursion(name, tmp_path):
    case = growth.CASES[name]
    analysis = growth.perform(case, case.write(min(1100, case.size // 2), tmp_path / name))
    assert len(list(analysis.functions())) == sum(len(module.functions) for module in analysis.document.modules)
