"""The commands that run a test, and the one that updates its CHECK lines. Nothing else starts a RUN line."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from functools import partial
from typing import TypeVar
from urllib.parse import unquote

from lsprotocol import types as lsp

from irls.document import Document
from irls.features.actions import testing
from irls.features.context import Context, Json
from irls.llvm_tools import ToolError
from irls.scheduler import Checkpoint, run_outside
from irls.session import disk
from irls.session.buffer import Buffer
from irls.session.client import Client
from irls.session.commands import field
from irls.settings import Settings
from irls.testing.lit import Request, run_test
from irls.testing.report import Outcome
from irls.testing.update import updated_checks

T = TypeVar("T")

_SWITCHED_OFF = "RUN lines are shell commands, and do not run in an untrusted workspace, or with irls.test.enable off."
_NOT_OPEN = "This document is not open."


def _run(context: Context, only: int | None, checkpoint: Checkpoint) -> Outcome:
    path = disk.path_of(context.uri)
    is_saved = path is not None and disk.holds(path, context.document)
    return run_test(Request(context.document, path, is_saved, only), context.settings, checkpoint)


def _run_file(uri: str, settings: Settings, checkpoint: Checkpoint) -> Json:
    """An explorer runs many tests, and opening each would cost an analysis."""
    if (path := disk.path_of(uri)) is None or disk.stamp(path) is None:
        return testing.without_outcome("error", "This document is not open, and is no file.")
    try:
        document = Document.parse(path.read_bytes().decode("utf-8", "surrogateescape"), settings)
    except OSError as error:
        return testing.without_outcome("error", f"Could not read {path.name}: {error.strerror}.")
    return testing.as_json(document, run_test(Request(document, path, True), settings, checkpoint))


class Tests:
    def __init__(self, client: Client, buffers: Mapping[str, Buffer], settings: Callable[[], Settings]) -> None:
        self._client, self._buffers, self._settings = client, buffers, settings
        self.table: dict[str, Callable[[Json], Awaitable[Json | None]]] = {
            testing.RUN: self._run,
            testing.UPDATE: self._update,
            "irls.cancelTest": self._cancel,
        }

    async def _work(self, buffer: Buffer, title: str | None, job: Callable[[Checkpoint], T]) -> T | None:
        """None where it was cancelled: by the user, by a newer run, or because the document was closed."""
        task = buffer.start_test(run_outside(job))
        name = unquote(buffer.context.uri.rpartition("/")[2])
        try:
            with self._client.progress(f"{title} {name}", cancel=task.cancel) if title else nullcontext():
                await asyncio.wait([task])
        finally:
            task.cancel()
        return None if task.cancelled() else task.result()

    def _tell(self, argument: Json, message: str, is_fine: bool) -> None:
        """A stock client drops a command's result."""
        if argument.get("tell") is True:
            self._client.show(message, lsp.MessageType.Info if is_fine else lsp.MessageType.Warning)

    async def _run(self, argument: Json) -> Json:
        uri, settings = field(argument, "uri", str), self._settings()
        if not settings.test_enable:
            result = testing.without_outcome("error", _SWITCHED_OFF)
        elif buffer := self._buffers.get(uri):
            result = await self._run_buffer(buffer, argument)
        else:
            result = await run_outside(partial(_run_file, uri, settings))
        if result["verdict"] != "cancelled":
            self._tell(argument, result["message"], result["verdict"] == "passed")
        return result

    async def _run_buffer(self, buffer: Buffer, argument: Json) -> Json:
        context, only = buffer.context, None
        if argument.get("line") is not None:
            line = field(argument, "line", int)
            only = context.document.offset(line, len(context.document.line(line)))
        title = "Running" if argument.get("tell") is True else None
        outcome = await self._work(buffer, title, partial(_run, context, only))
        if outcome is None:
            return testing.without_outcome("cancelled", "The test was cancelled.")
        buffer.show_failures(context, outcome.problems)
        return testing.as_json(context.document, outcome)

    async def _updated(self, buffer: Buffer) -> str | None:
        """Why nothing was changed."""
        if not (context := buffer.context).settings.test_enable:
            return _SWITCHED_OFF

        def job(checkpoint: Checkpoint) -> lsp.WorkspaceEdit | str:
            try:
                edits = updated_checks(context.document, disk.path_of(context.uri), context.settings, checkpoint)
            except (ToolError, OSError) as failure:
                return str(failure)
            return context.workspace_edit(edits) if edits else "The CHECK lines are up to date."

        edit = await self._work(buffer, "Updating", job) or "The update was cancelled."
        if buffer.context.revision != context.revision:
            return "The text changed while the script ran. Try again."
        return edit if isinstance(edit, str) else await self._client.apply("Update the CHECK lines", edit)

    async def _update(self, argument: Json) -> Json:
        buffer = self._buffers.get(field(argument, "uri", str))
        if reason := await self._updated(buffer) if buffer else _NOT_OPEN:
            self._tell(argument, reason, False)
            return {"applied": False, "reason": reason}
        return {"applied": True}

    async def _cancel(self, argument: Json) -> None:
        if buffer := self._buffers.get(field(argument, "uri", str)):
            buffer.cancel_test()
