"""What the server says to the editor unasked. Nothing is sent that the editor did not say it supports."""

import asyncio
import traceback
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from irls.features.context import Json, capability
from irls.features.markup import without_links

State = Callable[[], tuple[str, int]]
"""Tells how far some work is, in words and in percent."""
_REPORT_SECONDS = 0.3


class Client:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._tasks: set[asyncio.Task[Any]] = set()
        self._tokens = count()

    @property
    def capabilities(self) -> lsp.ClientCapabilities:
        return self._server.client_capabilities

    @property
    def folder(self) -> str:
        """The first of the workspace, or "" where there is none."""
        workspace = self._server.workspace
        return next((to_fs_path(uri) for uri in workspace.folders), workspace.root_path) or ""

    def supports(self, path: str) -> bool:
        return bool(capability(self.capabilities, path))

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """A task that is kept alive until it ends, and whose fault is logged."""

        def finished(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (fault := task.exception()):
                self.log_fault(fault)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    def log_fault(self, fault: BaseException | str) -> None:
        text = fault if isinstance(fault, str) else "".join(traceback.format_exception(fault))
        self._server.window_log_message(lsp.LogMessageParams(lsp.MessageType.Error, text))

    def show(self, message: str, kind: lsp.MessageType = lsp.MessageType.Warning) -> None:
        self._server.window_show_message(lsp.ShowMessageParams(kind, without_links(message)))

    def publish(self, uri: str, version: int, diagnostics: list[Json]) -> None:
        params = {"uri": uri, "version": version, "diagnostics": diagnostics}
        self._server.protocol.notify(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def status(self, uri: str, state: str) -> None:
        if self.supports("experimental.irlsStatus"):
            self._server.protocol.notify("irls/status", {"uri": uri, "state": state})

    def refresh_hints(self) -> None:
        if self.supports("workspace.inlay_hint.refresh_support"):
            self._server.workspace_inlay_hint_refresh(None)

    def refresh_lenses(self) -> None:
        if self.supports("workspace.code_lens.refresh_support"):
            self._server.workspace_code_lens_refresh(None)

    async def apply(self, title: str, edit: lsp.WorkspaceEdit) -> str | None:
        """Why the edit was not applied, or None where it was."""
        if not self.supports("workspace.apply_edit"):
            return "This editor does not let a server apply edits."
        try:
            result = await self._server.workspace_apply_edit_async(lsp.ApplyWorkspaceEditParams(edit, title))
        except JsonRpcException as error:
            return f"The editor did not apply the edit: {error.message}"
        return (
            None
            if result and result.applied
            else (result and result.failure_reason) or "The editor did not apply the edit."
        )

    async def configuration(self) -> object:
        """The `irls` section, or None where the editor does not give it."""
        if self.supports("workspace.configuration"):
            with suppress(JsonRpcException):
                params = lsp.ConfigurationParams([lsp.ConfigurationItem(section="irls")])
                return next(iter(await self._server.workspace_configuration_async(params) or ()), None)
        return None

    def watch_configuration(self) -> None:
        if self.supports("workspace.did_change_configuration.dynamic_registration"):
            registration = lsp.Registration("irls.settings", lsp.WORKSPACE_DID_CHANGE_CONFIGURATION)
            self._server.client_register_capability(lsp.RegistrationParams([registration]))

    def watch_files(self, pattern: str) -> None:
        if self.supports("workspace.did_change_watched_files.dynamic_registration"):
            options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher(pattern)])
            registration = lsp.Registration("irls.files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self._server.client_register_capability(lsp.RegistrationParams([registration]))

    @contextmanager
    def progress(
        self, title: str, cancel: Callable[[], object] | None = None, state: State | None = None
    ) -> Iterator[None]:
        """Shows progress for as long as the block runs. The work does not wait for the editor to agree."""
        done = asyncio.Event()
        if self.supports("window.work_done_progress"):
            self.spawn(self._show_progress(title, done, cancel, state))
        try:
            yield
        finally:
            done.set()

    def cancel_progress(self, params: lsp.WorkDoneProgressCancelParams) -> None:
        if shown := self._server.work_done_progress.tokens.get(params.token):
            shown.cancel()

    async def _show_progress(
        self, title: str, done: asyncio.Event, cancel: Callable[[], object] | None, state: State | None
    ) -> None:
        token, progress = f"irls-{next(self._tokens)}", self._server.work_done_progress
        with suppress(JsonRpcException):
            await progress.create_async(token)
            progress.begin(
                token,
                lsp.WorkDoneProgressBegin(without_links(title), cancellable=cancel and True, percentage=state and 0),
            )
            if cancel:
                progress.tokens[token].add_done_callback(lambda _: cancel())
            while state and not done.is_set():
                message, percentage = state()
                progress.report(token, lsp.WorkDoneProgressReport(message=message, percentage=percentage))
                await asyncio.sleep(_REPORT_SECONDS)
            await done.wait()
            progress.end(token, lsp.WorkDoneProgressEnd())
