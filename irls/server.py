"""The language server: which handler answers which message. It decides nothing else."""

import asyncio
import logging
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any, NoReturn, cast
from urllib.parse import unquote

import attrs
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from irls import llvm_tools
from irls.document import Document
from irls.features.actions import menu
from irls.features.context import Context, Told
from irls.features.requests import REQUESTS
from irls.features.workspace import Workspace
from irls.scheduler import Scheduler
from irls.session.buffer import Buffer
from irls.session.client import Client
from irls.session.commands import Commands
from irls.session.history import History
from irls.session.messages import Dropped, make_converter
from irls.session.projects import Projects
from irls.session.tests import Tests
from irls.session.transport import Protocol
from irls.settings import Settings, is_ours, locate, locate_folder, read_settings
from irls.text import Encoding

Feature = Callable[[Any, Any, Workspace], Any]
_NOTHING = Document.parse("")


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self, editor_process: int | None = None) -> None:
        super().__init__("irls", version("irls"), protocol_cls=Protocol, converter_factory=make_converter)
        self._client, self._scheduler = Client(self), Scheduler()
        self._buffers: dict[str, Buffer] = {}
        self._lost: set[str] = set()
        """Open documents whose text is not known, since a message about it could not be decoded."""
        self._editor_process = editor_process
        self.protocol.on_dropped = self._dropped
        self._settings, self._complaints = Settings(), list[str]()
        self._initial_settings: object = None
        self._configuring: asyncio.Task[None] | None = None
        self._projects = Projects(self._client, self._buffers)
        commands = Commands(self._client, self._scheduler, self._buffers)

        immediate: dict[str, Callable[[Any], None]] = {
            lsp.INITIALIZE: self._initialize,
            lsp.SHUTDOWN: self._shut_down,
            lsp.INITIALIZED: self._initialized,
            lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: lambda params: self._reconfigure(params.settings),
            lsp.WINDOW_WORK_DONE_PROGRESS_CANCEL: self._client.cancel_progress,
            lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda _: self._projects.wake(),
            lsp.TEXT_DOCUMENT_DID_OPEN: self._open,
            lsp.TEXT_DOCUMENT_DID_CHANGE: self._change,
            lsp.TEXT_DOCUMENT_DID_SAVE: self._save,
            lsp.TEXT_DOCUMENT_DID_CLOSE: self._close,
        }
        for method, receive in immediate.items():
            self.feature(method)(partial(receive))  # pygls sets attributes on a handler, which a method cannot take.
        for method, options, feature in REQUESTS:
            self._answer(method, partial(self._read, feature), options)
        action_options = lsp.CodeActionOptions(menu.KINDS, resolve_provider=True)
        self._answer(lsp.TEXT_DOCUMENT_CODE_ACTION, commands.list_actions, action_options)
        self._answer(lsp.CODE_ACTION_RESOLVE, commands.resolve_action)
        self._answer(lsp.WORKSPACE_EXECUTE_COMMAND, self._execute)
        tests = Tests(self._client, self._buffers, lambda: self._settings)
        history = History(self._scheduler, self._buffers)
        for name, command in (commands.table | tests.table | history.table | self._projects.table).items():
            self.command(name)(partial(command))

    async def run(self) -> int:
        if self._editor_process:
            self._client.spawn(self.protocol.end_with(self._editor_process))
        return await self.protocol.serve()

    def report_server_error(self, error: Exception, source: object) -> None:
        """A refusal is an answer, not a fault. Faults in requests are logged where they are caught."""
        if isinstance(error, JsonRpcException) and error.code == lsp.ErrorCodes.InternalError:
            self._client.log_fault(f"{error.message}\n{''.join((error.data or {}).get('traceback', ()))}")
        elif not isinstance(error, JsonRpcException):
            self._client.log_fault(error)

    def _answer(self, method: str, handler: Callable[[Any], Awaitable[Any]], options: object = None) -> None:
        async def answer(params: Any) -> Any:
            return await handler(params)

        self.feature(method, options)(answer)

    async def _read(self, feature: Feature, params: Any) -> Any:
        """Runs a feature on a thread, and turns its result into JSON values there too."""
        owner = getattr(params, "text_document", None) or getattr(params, "item", None)
        contexts = {uri: buffer.context for uri, buffer in self._buffers.items()}
        context = contexts.pop(owner.uri, None) if owner else None
        if owner and context is None and not (hasattr(params, "item") and self._settings.project_files):
            return None
        blank = Context("", -1, _NOTHING, self._encoding, self._settings, None, self._client.capabilities)

        def plain(value: Any) -> Any:
            return self.protocol.converter.unstructure(value) if attrs.has(type(value)) else value

        def job() -> Told:
            workspace = Workspace(contexts.values(), blank, self._projects.neighbours)
            # The call hierarchy goes on from items in files that are not open.
            own = context or (workspace.closed_at(owner.uri) if owner else None)
            found = feature(own, params, workspace) if own or not owner else None
            result, message = found if isinstance(found, Told) else (found, "")
            return Told(list(map(plain, result)) if isinstance(result, list) else plain(result), message)

        result, message = await self._scheduler.answer(job)
        if message:
            self._client.show(message)
        return result

    async def _execute(self, params: lsp.ExecuteCommandParams) -> Any:
        if (command := self.protocol.fm.commands.get(params.command)) is None:
            raise JsonRpcInvalidParams(f"There is no command {params.command}.")
        match params.arguments:
            case [dict() as argument]:
                return await command(argument)
        raise JsonRpcInvalidParams(f"{params.command} takes one object.")

    def _initialize(self, params: lsp.InitializeParams) -> None:
        self._initial_settings = params.initialization_options
        self._configure(self._initial_settings)
        if params.process_id:
            self._client.spawn(self.protocol.end_with(params.process_id))

    def _shut_down(self, _: None) -> None:
        self._projects.stop()
        for buffer in self._buffers.values():
            buffer.stop()

    def _initialized(self, _: lsp.InitializedParams) -> None:
        self._client.watch_configuration()
        self._projects.start()
        self._reconfigure(None)

    def _reconfigure(self, sent: object) -> None:
        async def ask() -> None:
            if (section := await self._client.configuration()) is not None:
                self._configure(section or self._initial_settings)

        if self._configuring:
            self._configuring.cancel()
        if is_ours(sent):
            self._configure(sent)
        else:
            self._configuring = self._client.spawn(ask())

    def _configure(self, section: object) -> None:
        settings, complaints = read_settings(section)
        settings = replace(settings, llvm_as=locate(settings.llvm_as, self._client.folder))
        settings = replace(settings, llvm_bin=locate_folder(settings.llvm_bin, self._client.folder))
        for complaint in complaints:
            if complaint not in self._complaints:
                self._client.show(complaint)
        self._complaints = complaints
        if settings != self._settings:
            self._settings = settings
            self._projects.configure(settings)
            for buffer in self._buffers.values():
                buffer.configure(settings)
            if self._buffers:
                self._client.refresh_lenses()

    @property
    def _encoding(self) -> Encoding:
        return cast(Encoding, self.server_capabilities.position_encoding)

    def _open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        self._lost.discard(item.uri)
        if earlier := self._buffers.pop(item.uri, None):
            earlier.close()
        self._buffers[item.uri] = Buffer(
            self._client, self._scheduler, self._projects, item, self._encoding, self._settings
        )

    def _change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        uri, version, changes = params.text_document.uri, params.text_document.version, params.content_changes
        if uri in self._lost and any(isinstance(each, lsp.TextDocumentContentChangeWholeDocument) for each in changes):
            self._open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "llvm", version, "")))
        if buffer := self._buffers.get(uri):
            buffer.change(version, changes)

    def _dropped(self, dropped: Dropped) -> None:
        """A document that missed a change is let go: every answer, and every edit, would be for the wrong text."""
        method, named, reason = dropped
        self._client.log_fault(f"A {method} notification could not be decoded: {reason}")
        if method not in (lsp.TEXT_DOCUMENT_DID_OPEN, lsp.TEXT_DOCUMENT_DID_CHANGE):
            return
        suspects = self._buffers if method == lsp.TEXT_DOCUMENT_DID_CHANGE else ()
        for uri in [named] if named else list(suspects):
            if buffer := self._buffers.pop(uri, None):
                buffer.close()
            if uri not in self._lost:
                self._lost.add(uri)
                self._client.status(uri, "off")
                name = unquote(uri.rpartition("/")[2])
                advice = f"Close {name} and open it again."
                self._client.show(f"irls could not decode a change, and no longer knows the text. {advice}")

    def _save(self, params: lsp.DidSaveTextDocumentParams) -> None:
        if buffer := self._buffers.get(params.text_document.uri):
            buffer.save()

    def _close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        self._lost.discard(params.text_document.uri)
        if buffer := self._buffers.pop(params.text_document.uri, None):
            buffer.close()


def serve(editor_process: int | None = None) -> NoReturn:
    """Speaks LSP on standard input and output, and ends the process when the client is done."""
    # pygls would write a traceback for each refusal. Faults go to the client's log instead.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    status = 1
    try:
        status = asyncio.new_event_loop().run_until_complete(Server(editor_process).run())
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    except OSError as error:
        status = 2
        with suppress(OSError):
            print(f"Error: cannot write to standard output: {error.strerror}", file=sys.stderr, flush=True)
    llvm_tools.end_all()
    # A normal exit would wait for the analysis and the reader, and then free each object in turn.
    os._exit(status)
