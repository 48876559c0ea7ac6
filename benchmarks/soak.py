"""A long, seeded session of random use. The server must answer all, log no fault, and agree with a fresh one."""

import random
import re
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import shapes
from benchmarks.usage import resident
from benchmarks.wire import Json, Wire, at
from irls.ahead import WORTH_A_WORKER

LEVEL = 1.2
"""Memory is level if it ends at most this many times what it was after a third of the steps."""
TOUR = Path(__file__).parents[1].joinpath("examples", "tour.ll").read_text(encoding="utf-8")
DEBUG_INFO = "".join(f'!{n} = !{{!"{"padding " * 20}", !{n + 1}}}\n' for n in range(700)) + "!700 = !{}\n"
LONG = "define void @long(ptr %p) {\n" + f"  store i8 0, ptr %p ; {'padding ' * 100}\n" * 20 + "  ret void\n}\n"
"""Mostly comments: it counts towards starting the workers, and is still quick to read."""
LOOSE = shapes.loosened(TOUR)
"""The reports of such functions come from workers, and are kept over edits."""
ORIGINALS = {
    "file:///soak/tour.ll": TOUR,
    "file:///soak/caf%C3%A9%20crlf.ll": "\ufeff; é\f😀\u2028\r\n" + TOUR.replace("\n", "\r\n"),
    "untitled:Untitled-1": f"; *** IR Dump After A ***\n{TOUR}; *** IR Dump After B ***\n{TOUR}",
    "file:///soak/large.ll": LOOSE + DEBUG_INFO,
    "file:///soak/workers.ll": LOOSE
    + "".join(
        LONG.replace("void @long", f"{'weak ' * (n % 2)}void @long{n}") for n in range(1 + WORTH_A_WORKER // len(LONG))
    ),
}
PROJECT = {
    "first.ll": TOUR + shapes.chained_file(0).removeprefix(shapes.HEAP),
    "second.ll": shapes.chained_file(1),
}
"""The open files of the project. Their chain of calls ends in a closed one, which is rewritten now and then."""
CLOSED = [
    f"{shapes.HEAP}{shapes.SINK}define void @f2(ptr %p) {{\n  {use}\n  ret void\n}}\n"
    for use in ("store i8 0, ptr %p", "store ptr %p, ptr @sink", "call void @free(ptr %p)", "no instruction")
]
CATCHING_UP = 30
"""Seconds for a change in one file of the project to show in the others. No state tells when it has."""
TYPED = [*' \t\n\r"{}()[],%@!#;=é😀', "\r\n", "/*", "*/", "%0", "ptr ", "define ", "  store ptr %kept, ptr @last\n"]
AT_POSITION = (
    "hover definition declaration documentHighlight completion signatureHelp prepareRename prepareCallHierarchy"
)
OF_DOCUMENT = "documentSymbol foldingRange semanticTokens/full"
EXPECTED_ERRORS = {-32800: "cancelled", -32801: "content modified", -32803: "refused"}
EVERYTHING = {"start": at(0), "end": at(10**6)}


@dataclass
class Outcome:
    requests: int = 0
    comparisons: int = 0
    megabytes: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def _position(text: str, offset: int) -> Json:
    *above, line = re.split(r"\r\n?|\n", text[:offset])
    return at(len(above), len(line.encode("utf-16-le")) // 2)


def _results(wire: Wire, uri: str) -> Iterator[tuple[str, object]]:
    wire.settle(uri)
    document = {"textDocument": {"uri": uri}}
    yield "inlayHint", wire.call("textDocument/inlayHint", {**document, "range": EVERYTHING}).get("result")
    for feature in OF_DOCUMENT.split():
        yield feature, wire.call(f"textDocument/{feature}", document).get("result")
    yield "diagnostics", wire.published[uri]["diagnostics"]


class _Session:
    def __init__(self, seed: int, folder: Path) -> None:
        self.outcome, self._random = Outcome(), random.Random(seed)
        self._files = {(folder / name).as_uri(): folder / name for name in PROJECT}
        self._originals = ORIGINALS | {uri: PROJECT[file.name] for uri, file in self._files.items()}
        self._texts, self._versions, self._clock = dict(self._originals), dict.fromkeys(self._originals, 0), 0
        self._closed, self._settings = folder / "closed.ll", {"project.files": [str(folder)]}
        self._closed.write_text(CLOSED[0], "utf-8")
        for uri in self._files:
            self._write(uri)
        self._waiting: dict[int, tuple[str, dict[str, int]]] = {}
        """Each request without a reply, and the versions that were sent before it."""
        self._oldest = dict(self._versions)
        """The versions that the server is known to have seen."""
        self._actions: list[Json] = []
        self.wire = Wire(self._watch, settings=self._settings)
        for uri, text in self._texts.items():
            self.wire.open(uri, 0, text)

    def _watch(self, message: Json) -> None:
        fault = None
        match message:
            case {"method": "window/logMessage", "params": {"type": 1, "message": logged}}:
                fault = logged
            case {"method": "textDocument/publishDiagnostics", "params": {"uri": uri, "version": version}}:
                fault = version < self._oldest[uri] and f"{uri}: published for the old version {version}"
                self._oldest[uri] = max(self._oldest[uri], version)
            case {"id": number} if "method" not in message and number in self._waiting:
                method, versions = self._waiting.pop(number)
                self._oldest = {uri: max(version, versions[uri]) for uri, version in self._oldest.items()}
                fault = (
                    "error" in message and message["error"]["code"] not in EXPECTED_ERRORS and f"{method}: {message}"
                )
                if method == "textDocument/codeAction":
                    self._actions = [
                        action for action in message.get("result") or () if "data" in action
                    ] or self._actions
        if fault:
            self.outcome.faults.append(fault)

    def _offset(self, text: str) -> int:
        offset = self._random.randint(0, len(text) if self._random.random() < 0.1 else min(len(text), 2 * len(TOUR)))
        return offset + (text[offset - 1 : offset + 1] == "\r\n")

    def _version(self, uri: str) -> int:
        self._clock += 1
        self._versions[uri] = self._clock
        return self._clock

    def _edit(self, uri: str) -> None:
        changes = []
        for _ in range(self._random.choice([1, 1, 1, 3])):
            text, roll = self._texts[uri], self._random.random()
            start, end = sorted((self._offset(text), self._offset(text)))
            new = self._random.choice(TYPED)
            if roll < 0.5:
                start = text.rfind("\n", 0, start) + 1
                end = start if roll < 0.3 else text.find("\n", start) + 1 or len(text)
                new = self._random.choice(TOUR.splitlines(keepends=True)) if roll < 0.4 else ""
            elif roll < 0.97:
                end = start
            changes.append({"range": {"start": _position(text, start), "end": _position(text, end)}, "text": new})
            self._texts[uri] = text[:start] + new + text[end:]
        self.wire.change(uri, self._version(uri), *changes)

    def _revert(self, uri: str) -> None:
        self._texts[uri] = self._originals[uri]
        self.wire.change(uri, self._version(uri), {"text": self._originals[uri]})

    def _write(self, uri: str) -> None:
        if uri in self._files:
            self._files[uri].write_bytes(self._texts[uri].encode())

    def _rebuild(self, _: str) -> None:
        self._closed.write_text(self._random.choice(CLOSED), "utf-8")
        self.wire.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": self._closed.as_uri(), "type": 2}]})

    def _save(self, uri: str) -> None:
        self._write(uri)
        self.wire.notify("textDocument/didSave", {"textDocument": {"uri": uri}})

    def _reopen(self, uri: str) -> None:
        self.wire.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
        self.wire.open(uri, self._version(uri), self._texts[uri])

    def _questions(self, uri: str) -> list[tuple[str, Json]]:
        text, document = self._texts[uri], {"textDocument": {"uri": uri}}
        position = _position(text, self._offset(text)) if self._random.random() < 0.95 else at(10**6, 10**6)
        here, lines = {**document, "position": position}, {"start": position, "end": at(position["line"] + 2)}
        place = {"uri": uri, "version": self._versions[uri], "line": position["line"], "direction": "earliest"}
        asked: list[tuple[str, Json]] = [
            *((feature, here) for feature in AT_POSITION.split()),
            *((feature, document) for feature in OF_DOCUMENT.split()),
            ("references", {**here, "context": {"includeDeclaration": True}}),
            ("rename", {**here, "newName": "renamed"}),
            ("formatting", {**document, "options": {"tabSize": 2, "insertSpaces": True}}),
            ("inlayHint", {**document, "range": EVERYTHING}),
            ("codeAction", {**document, "range": lines, "context": {"diagnostics": [], "triggerKind": 1}}),
            ("codeAction", {**document, "range": {**lines, "end": position}, "context": {"diagnostics": []}}),
        ]
        commands = ("irls.moveStep", "irls.moveDestinations", "irls.controlFlowGraph")
        return [
            *((f"textDocument/{feature}", params) for feature, params in asked),
            *(("workspace/executeCommand", {"command": command, "arguments": [place]}) for command in commands),
            *(("codeAction/resolve", action) for action in self._actions[:3]),
        ]

    def _ask(self, uri: str) -> None:
        # Replies come at their own pace, so they must not decide how many random numbers are drawn.
        questions = self._questions(uri)
        method, params = questions[int(self._random.random() * len(questions))]
        number = self.wire.request(method, params)
        self._waiting[number] = method, dict(self._versions)
        self.outcome.requests += 1
        if self._random.random() < 0.2:
            self.wire.notify("$/cancelRequest", {"id": number})

    def step(self) -> None:
        moves = [self._edit, self._ask, self._save, self._revert, self._reopen, self._rebuild]
        self._random.choices(moves, [35, 44, 10, 8, 2, 1])[0](self._random.choice(list(self._texts)))
        self.wire.wait(lambda: len(self._waiting) < 6)

    def _differences(self, uri: str, fresh: Wire) -> list[str]:
        deadline = time.monotonic() + CATCHING_UP
        while True:
            pairs = zip(_results(self.wire, uri), _results(fresh, uri), strict=True)
            different = [name for (name, ours), (_, theirs) in pairs if ours != theirs]
            if not different or time.monotonic() > deadline:
                return different
            time.sleep(0.5)

    def compare(self) -> None:
        self.wire.wait(lambda: not self._waiting)
        self.wire.replies.clear()
        for uri in self._texts:
            self._save(uri)
        with Wire(settings=self._settings) as fresh:
            for uri, text in self._texts.items():
                fresh.open(uri, self._versions[uri], text)
            for uri, text in self._texts.items():
                different = self._differences(uri, fresh)
                self.outcome.faults += [
                    f"{uri}: {name} is not a fresh server's, for {text[:5000]!r}" for name in different
                ]
                self.outcome.comparisons += 1
        self.outcome.megabytes.append(resident(self.wire.process.pid, "VmRSS"))


def run(steps: int, seed: int, rounds: int = 10) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        session = _Session(seed, Path(folder))
        with session.wire:
            for _ in range(rounds):
                for _ in range(steps // rounds):
                    session.step()
                session.compare()
    return session.outcome
