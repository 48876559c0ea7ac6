"""The real server in its own process, behind a small editor that keeps its own copy of each buffer.

`editor` is a full-featured client; `await start(...)` makes any other. Tests wait for events, never for time.
"""

import asyncio
import itertools
import re
import sys
from typing import Union

import pytest
from lsprotocol import converters
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, make_test_lsp_client

PATIENCE = 60
FULL = {
    "workspace": {"applyEdit": True, "inlayHint": {"refreshSupport": True}, "workspaceEdit": {"documentChanges": True}},
    "window": {"workDoneProgress": True},
    "textDocument": {
        "publishDiagnostics": {"versionSupport": True, "relatedInformation": True},
        "hover": {"contentFormat": ["markdown"]},
        "inlayHint": {},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "completion": {"completionItem": {"documentationFormat": ["markdown"], "snippetSupport": True}},
        "rename": {"prepareSupport": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}},
            "dataSupport": True,
            "disabledSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
    "experimental": {"irlsStatus": True},
}
CONVERTER = converters.get_converter()
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Buffer:
    """One open document. `needle` is text to look for; a `|` in it marks the cursor, which is otherwise its start."""

    def __init__(self, editor, uri, text):
        self.editor, self.client, self.uri, self.text, self.version = editor, editor.client, uri, text, 1
        self.id = lsp.TextDocumentIdentifier(uri)

    def _width(self, text):
        codec, size = UNITS[self.editor.encoding]
        return len(text.encode(codec, "surrogatepass")) // size

    def position(self, offset):
        *above, line = re.split(r"\r\n?|\n", self.text[:offset])
        return lsp.Position(len(above), self._width(line))

    def offset(self, position):
        start = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))][position.line]
        ends = range(start, len(self.text) + 1)
        return next(end for end in ends if self._width(self.text[start:end]) == position.character)

    def at(self, needle):
        return self.position(self.text.index(needle.replace("|", "")) + max(needle.find("|"), 0))

    def span(self, needle):
        start = self.text.index(needle)
        return lsp.Range(self.position(start), self.position(start + len(needle)))

    def slice(self, span):
        return self.text[self.offset(span.start) : self.offset(span.end)]

    def _backwards(self, edits):
        return sorted(edits, key=lambda edit: self.offset(edit.range.start))[::-1]

    def edited(self, edits):
        """The text after a list of TextEdits."""
        text = self.text
        for edit in self._backwards(edits):
            text = text[: self.offset(edit.range.start)] + edit.new_text + text[self.offset(edit.range.end) :]
        return text

    def _send(self, text, changes):
        self.text, self.version = text, self.version + 1
        document = lsp.VersionedTextDocumentIdentifier(uri=self.uri, version=self.version)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, changes))

    def change(self, edits):
        backwards = self._backwards(edits)
        changes = [lsp.TextDocumentContentChangePartial(edit.range, edit.new_text) for edit in backwards]
        self._send(self.edited(edits), changes)

    def replace(self, old, new):
        self.change([lsp.TextEdit(self.span(old), new)])

    def rewrite(self, text):
        self._send(text, [lsp.TextDocumentContentChangeWholeDocument(text)])

    def apply(self, edit):
        """Applies a WorkspaceEdit, unless it is for another version."""
        if edit.changes:
            self.change(edit.changes[self.uri])
            return True
        (change,) = edit.document_changes
        if fits := change.text_document.version == self.version:
            self.change(change.edits)
        return fits

    def save(self):
        self.editor.states.pop(self.uri, None)
        self.client.text_document_did_save(lsp.DidSaveTextDocumentParams(self.id))

    def close(self):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.id))

    async def diagnostics(self, wanted=lambda found: True):
        """The latest for the current version, once `wanted` accepts them."""

        def ready():
            latest = self.editor.published.get(self.uri)
            return latest and latest.version == self.version and wanted(latest.diagnostics)

        await self.editor.until(ready)
        return list(self.editor.published[self.uri].diagnostics)

    async def analysed(self):
        """Waits until the hints and diagnostics are those of the current text."""
        await self.diagnostics()
        await self.editor.until(lambda: self.editor.states.get(self.uri) in ("current", "off"))
        return await self.diagnostics()

    async def ask(self, feature, **fields):
        """Sends `textDocument/<feature>` with these fields beside `text_document`."""
        method = f"textDocument/{feature}"
        return await self.editor.request(method, lsp.METHOD_TO_TYPES[method][2](text_document=self.id, **fields))


class Editor:
    def __init__(self, encoding):
        self.encoding, self.client = encoding, make_test_lsp_client()
        self.buffers, self.published, self.states, self.received = {}, {}, {}, []
        self._news, self._numbers = asyncio.Event(), itertools.count()
        # lsprotocol takes every action that has a command for a bare command.
        self.client.protocol._converter.register_structure_hook(
            Union[lsp.Command, lsp.CodeAction],  # noqa: UP007
            lambda action, _: CONVERTER.structure(action, lsp.CodeAction if "kind" in action else lsp.Command),
        )
        handlers = {
            lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda params: self.published.update({params.uri: params}),
            "irls/status": lambda params: self.states.update({params.uri: params.state}),
            lsp.WORKSPACE_APPLY_EDIT: self._apply,
            lsp.WORKSPACE_INLAY_HINT_REFRESH: lambda params: None,
            lsp.WINDOW_SHOW_MESSAGE: lambda params: None,
            lsp.WINDOW_LOG_MESSAGE: lambda params: None,
            lsp.WINDOW_WORK_DONE_PROGRESS_CREATE: lambda params: None,
            lsp.PROGRESS: lambda params: None,
        }
        for method, handler in handlers.items():
            self.client.protocol.fm.features[method] = self._recording(method, handler)

    def _recording(self, method, handler):
        def record(params):
            self.received.append((method, params))
            self._news.set()
            return handler(params)

        return record

    def _apply(self, params):
        uri = next(iter(params.edit.changes or [params.edit.document_changes[0].text_document.uri]))
        return lsp.ApplyWorkspaceEditResult(applied=self.buffers[uri].apply(params.edit))

    def got(self, method):
        return [params for name, params in self.received if name == method]

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                self._news.clear()
                await self._news.wait()

    async def request(self, method, params):
        return await asyncio.wait_for(self.client.protocol.send_request_async(method, params), PATIENCE)

    async def execute(self, command, *arguments):
        return await self.request(lsp.WORKSPACE_EXECUTE_COMMAND, lsp.ExecuteCommandParams(command, list(arguments)))

    def configure(self, settings):
        self.states.clear()
        self.client.workspace_did_change_configuration(lsp.DidChangeConfigurationParams({"irls": settings}))

    def open(self, text, uri=None):
        buffer = Buffer(self, uri or f"file:///work/{next(self._numbers)}.ll", text)
        self.buffers[buffer.uri] = buffer
        item = lsp.TextDocumentItem(buffer.uri, "llvm", buffer.version, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        return buffer

    async def reset(self):
        """Closes everything and restores the default settings. Gives what the server had logged."""
        for buffer in self.buffers.values():
            buffer.close()
        self.configure({})
        await self.request(lsp.WORKSPACE_SYMBOL, lsp.WorkspaceSymbolParams(""))
        logs = self.got(lsp.WINDOW_LOG_MESSAGE)
        for record in (self.buffers, self.published, self.states, self.received):
            record.clear()
        return logs

    async def quit(self):
        if not self.client.stopped:
            await asyncio.wait_for(self.client.shutdown_session(), PATIENCE)
        await self.client.stop()


async def launch(capabilities=FULL, encoding="utf-16", settings=None, arguments=("-m", "irls"), **changed):
    """`capabilities` are JSON, and each of `changed` replaces a top-level key of them."""
    editor = Editor(encoding)
    await ClientServerConfig([sys.executable, *arguments, "--stdio"], lambda: editor.client).start()
    general = {} if encoding == "utf-16" else {"general": {"positionEncodings": [encoding]}}
    known = CONVERTER.structure({**capabilities, **general, **changed}, lsp.ClientCapabilities)
    params = lsp.InitializeParams(known, initialization_options=settings)
    editor.capabilities = (await editor.client.initialize_session(params)).capabilities
    return editor


@pytest.fixture
async def start():
    """Launches servers for this test alone."""
    editors = []

    async def start_one(*arguments, **options):
        editors.append(await launch(*arguments, **options))
        return editors[-1]

    yield start_one
    for editor in editors:
        await editor.quit()


@pytest.fixture(scope="session")
def launcher():
    """For a server that the tests of one module share."""
    return launch


@pytest.fixture(scope="session")
async def shared_editor():
    editor = await launch()
    yield editor
    await editor.quit()


@pytest.fixture
async def editor(shared_editor):
    """Starting a server takes longer than most tests, so they share one. The teardown fails if it logged a fault."""
    yield shared_editor
    logs = await shared_editor.reset()
    assert not [log.message for log in logs if log.type == lsp.MessageType.Error]
