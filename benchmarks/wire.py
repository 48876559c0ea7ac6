"""A blocking LSP client that works on plain JSON, so that its own cost stays out of the figures."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any, Self

Json = dict[str, Any]

PATIENCE = 300
CAPABILITIES = {
    "workspace": {"inlayHint": {"refreshSupport": True}, "workspaceEdit": {"documentChanges": True}},
    "window": {"workDoneProgress": True},
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
    "experimental": {"irlsStatus": True},
}


def at(line: int, character: int = 0) -> Json:
    return {"line": line, "character": character}


class Wire:
    """One server. Messages are taken in only during `wait`, which shows each to `watch`."""

    def __init__(
        self, watch: Callable[[Json], None] = lambda _: None, *, initialize: bool = True, settings: Json | None = None
    ) -> None:
        self.replies: dict[Any, Json] = {}
        self.published: dict[str, Json] = {}
        self.states: dict[str, str] = {}
        self.arrival = 0.0
        """When the message last taken in had arrived."""
        self._watch, self._ids, self._arrived = watch, count(1), SimpleQueue[tuple[float, bytes]]()
        command = [sys.executable, "-m", "irls", "--stdio"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if initialize:
            self.call("initialize", {"capabilities": CAPABILITIES, "initializationOptions": settings})
            self.notify("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.kill()
            self._reader.join()

    def _read(self) -> None:
        assert self.process.stdout
        while first := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            body = self.process.stdout.read(int(first.removeprefix(b"Content-Length:")))
            self._arrived.put((time.perf_counter(), body))
        self._arrived.put((0, b""))

    def write(self, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n" % len(body) + body)
        self.process.stdin.flush()

    def send(self, message: Json) -> float:
        """Gives the time at which sending began."""
        body, now = json.dumps({"jsonrpc": "2.0", **message}).encode(), time.perf_counter()
        self.write(body)
        return now

    def notify(self, method: str, params: Json) -> float:
        return self.send({"method": method, "params": params})

    def request(self, method: str, params: Json | None) -> int:
        self.send({"id": (number := next(self._ids)), "method": method, "params": params})
        return number

    def call(self, method: str, params: Json | None) -> Json:
        """The whole reply."""
        number = self.request(method, params)
        self.wait(lambda: number in self.replies)
        return self.replies.pop(number)

    def wait(self, condition: Callable[[], object]) -> None:
        while not condition():
            try:
                self.arrival, body = self._arrived.get(timeout=PATIENCE)
            except Empty:
                raise TimeoutError(f"the server said nothing for {PATIENCE} s") from None
            if not body:
                raise ConnectionError("the server has ended")
            message = json.loads(body)
            self._watch(message)
            match message:
                case {"id": number, "method": _}:
                    self.send({"id": number, "result": None})
                case {"id": number}:
                    self.replies[number] = message
                case {"method": "textDocument/publishDiagnostics", "params": params}:
                    self.published[params["uri"]] = {**params, "arrival": self.arrival}
                case {"method": "irls/status", "params": params}:
                    self.states[params["uri"]] = params["state"]

    def open(self, uri: str, version: int, text: str) -> float:
        item = {"uri": uri, "languageId": "llvm", "version": version, "text": text}
        return self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, uri: str, version: int, *changes: Json) -> float:
        params = {"textDocument": {"uri": uri, "version": version}, "contentChanges": changes}
        return self.notify("textDocument/didChange", params)

    def settle(self, uri: str) -> None:
        """Waits for the end of the analysis that was last asked for."""
        # The reply to any request shows that the states from before it have been taken in.
        self.call("textDocument/hover", {"textDocument": {"uri": uri}, "position": at(0)})
        self.wait(lambda: self.states.get(uri) == "current")
