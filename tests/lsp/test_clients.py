"""Clients that are older, newer or less careful than the usual ones."""

import json
import os
import subprocess
import sys
from subprocess import PIPE

import pytest

from benchmarks.wire import Wire, at

URI = "untitled:1"
DOCUMENT = {"textDocument": {"uri": URI}}
TEXT = """\
%S = type { i8 }
declare void @"??_Gfoo@@UEAAPEAXI@Z"(i8)
define void @f() {
  %a = alloca %S
  call void @"??_Gfoo@@UEAAPEAXI@Z"(i8 1)
  ret void
}
!named = !{}
"""
INITIALIZE = b'{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}'
SERVER = [sys.executable, "-m", "irls", "--stdio"]


def client(capabilities, watch=lambda _: None, **params):
    wire = Wire(watch, initialize=False)
    assert "result" in wire.call("initialize", {"capabilities": capabilities, **params})
    wire.open(URI, 1, TEXT)
    return wire


def ask(wire, feature, **params):
    return wire.call(f"textDocument/{feature}", {**DOCUMENT, **params})["result"]


def names(wire):
    return [each["name"] for each in ask(wire, "documentSymbol") or ()]


def kinds(wire):
    lists = [ask(wire, "documentSymbol"), wire.call("workspace/symbol", {"query": ""})["result"]]
    lists.append(ask(wire, "completion", position=at(3, 14))["items"])
    return [max(each["kind"] for each in found) for found in lists]


def test_unknown_values_of_an_enumeration_are_tolerated():
    symbols = {"symbolKind": {"valueSet": [1, 23, 27]}}
    features = {
        "documentSymbol": symbols,
        "hover": {"contentFormat": ["asciidoc", "markdown"]},
        "completion": {"completionItemKind": {"valueSet": [22, 99]}},
        "publishDiagnostics": {"tagSupport": {"valueSet": [1, 9]}},
    }
    workspace = {"symbol": symbols, "workspaceEdit": {"failureHandling": "new", "resourceOperations": ["link"]}}
    with client({"textDocument": features, "workspace": workspace}, trace="compact") as wire:
        assert kinds(wire) == [23, 23, 22]
        assert ask(wire, "hover", position=at(0, 1))["contents"]["kind"] == "markdown"
        assert ask(wire, "completion", position=at(3, 14), context={"triggerKind": 4})["items"]
        assert ask(wire, "signatureHelp", position=at(4, 37), context={"triggerKind": 9, "isRetrigger": False})
        diagnostics = [{"range": {"start": at(0), "end": at(0)}, "message": "", "severity": 9, "tags": [7]}]
        action = wire.call("codeAction/resolve", {"title": "", "diagnostics": diagnostics})["result"]
        assert action["diagnostics"] == diagnostics


def test_a_client_that_lists_nothing_gets_the_first_kinds_and_plain_text():
    with client({}) as wire:
        assert max(kinds(wire)) <= 18
        items = ask(wire, "completion", position=at(3, 7))["items"]
        [signature] = ask(wire, "signatureHelp", position=at(4, 37))["signatures"]
        assert {each["documentation"]["kind"] for each in [*items, signature] if "documentation" in each} == {
            "plaintext"
        }
        assert "foo::`scalar deleting dtor'" in signature["documentation"]["value"]


@pytest.mark.parametrize(
    "header",
    [
        b"content-length: %d\r\n\r\n",
        b"Content-Type: a; charset=utf-8\r\nCONTENT-LENGTH:%d\r\n\r\n",
        b"{}Content-Length: %d\n\n",
    ],
)
def test_a_header_is_read_however_it_is_spelled(header):
    with Wire(initialize=False) as wire:
        wire.process.stdin.write(header % len(INITIALIZE) + INITIALIZE)
        wire.process.stdin.flush()
        wire.wait(lambda: 1 in wire.replies)
        assert "result" in wire.replies[1]


def change(*changes, **document):
    params = {"textDocument": {"uri": URI, "version": 2, **document}, "contentChanges": changes}
    return json.dumps({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}).encode()


def test_a_change_that_cannot_be_decoded_is_told_and_stops_all_answers_until_the_text_is_known():
    seen = []
    bodies = [
        change({"range": {"start": at(0, -1), "end": at(0)}, "text": ";"}),
        change({"range": {"start": at(0)}, "text": ";"}),
        change({"text": None}),
        change({"text": ""}, version=None),
        change({"text": ""}, uri=None),
        change({"text": ""})[:-3],
        change({"text": ""}).replace(b"2.0", b"1.0"),
    ]
    with client({}, seen.append) as wire:
        for number, body in enumerate(bodies):
            seen.clear()
            wire.write(body)
            wire.change(URI, 3, {"range": {"start": at(0), "end": at(0)}, "text": "\n"})
            assert names(wire) == [], body
            [shown] = [each["params"]["message"] for each in seen if each.get("method") == "window/showMessage"]
            assert "open it again" in shown
            if number % 2:
                wire.change(URI, 4, {"range": None, "text": "declare void @whole()"})
            else:
                wire.open(URI, 4, "declare void @whole()")
            assert names(wire) == ["@whole"]


def test_a_document_that_cannot_be_decoded_is_not_opened():
    seen = []
    with client({}, seen.append) as wire:
        wire.open(URI, 2, None)
        assert ask(wire, "documentSymbol") is None
        assert "window/showMessage" in [each.get("method") for each in seen]


def test_a_byte_that_is_not_utf8_takes_one_column():
    with client({"general": {"positionEncodings": ["utf-8"]}}) as wire:
        wire.write(change({"text": '@s = global [1 x i8] c"?" declare void @a()'}).replace(b"?", b"\xe9"))
        wire.change(URI, 3, {"range": {"start": at(0, 40), "end": at(0, 41)}, "text": "b"})
        assert "declare void @b()" in ask(wire, "hover", position=at(0, 40))["contents"]["value"]


@pytest.mark.skipif(os.name != "posix", reason="there the server watches only its input")
def test_the_editors_process_can_be_given_as_a_flag():
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=PIPE) as editor:
        command = [*SERVER, f"--clientProcessId={editor.pid}"]
        server = subprocess.Popen(command, stdin=PIPE, stdout=PIPE)
        server.stdin.write(b"Content-Length: %d\r\n\r\n" % len(INITIALIZE) + INITIALIZE)
        server.stdin.flush()
        assert server.stdout.readline().startswith(b"Content-Length")
    with server:
        assert server.wait(60) == 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_server_that_cannot_write_says_so_and_ends():
    with open("/dev/full", "wb") as full, subprocess.Popen(SERVER, stdin=PIPE, stdout=full, stderr=PIPE) as server:
        server.stdin.write(b"Content-Length: %d\r\n\r\n" % len(INITIALIZE) + INITIALIZE)
        server.stdin.flush()
        assert server.wait(60) == 2
        assert server.stderr.read() == b"Error: cannot write to standard output: No space left on device\n"
