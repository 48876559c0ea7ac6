"""The commands that run a test, and the one that updates its CHECK lines. Nothing else starts a RUN line."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import TypeVar
from urllib.parse import unquote

from lsprotocol import types as lsp

from irls.features.actions import testing
from irls.features.context import Context, Json
from irls.llvm_tools import ToolError
from irls.scheduler import Checkpoint, run_outside
from irls.session import disk
from irls.session.buffer import Buffer
from irls.session.client import Client
from irls.session.commands import field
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


class Tests:
    def __init__(self, client: Client, buffers: Mapping[str, Buffer]) -> None:
        self._client, self._buffers = client, buffers
        self.table: dict[str, Callable[[Json], Awaitable[Json | None]]] = {
            testing.RUN: self._run,
            testing.UPDATE: self._update,
            "irls.cancelTest": self._cancel,
        }

    def _buffer(self, argument: Json) -> Buffer | str:
        if (buffer := self._buffers.get(field(argument, "uri", str))) is None:
            return _NOT_OPEN
        return buffer if buffer.context.settings.test_enable else _SWITCHED_OFF

    async def _work(self, buffer: Buffer, title: str, job: Callable[[Checkpoint], T]) -> T | None:
        """None where it was cancelled: by the user, by a newer run, or because the document was closed."""
        task = buffer.start_test(run_outside(job))
        name = unquote(buffer.context.uri.rpartition("/")[2])
        try:
            with self._client.progress(f"{title} {name}", cancel=task.cancel):
                await asyncio.wait([task])
        finally:
            task.cancel()
        return None if task.cancelled() else task.result()

    def _tell(self, argument: Json, message: str, is_fine: bool) -> None:
        """A stock client drops a command's result."""
        if argument.get("tell") is True:
            self._client.show(message, lsp.MessageType.Info if is_fine else lsp.MessageType.Warning)

    async def _run(self, argument: Json) -> Json:
        if isinstance(buffer := self._buffer(argument), str):
            self._tell(argument, buffer, False)
            return testing.without_outcome("error", buffer)
        context, only = buffer.context, None
        if argument.get("line") is not None:
            line = field(argument, "line", int)
            only = context.document.offset(line, len(context.document.line(line)))
        outcome = await self._work(buffer, "Running", partial(_run, context, only))
        if outcome is None:
            return testing.without_outcome("cancelled", "The test was cancelled.")
        buffer.show_failures(context, outcome.problems)
        self._tell(argument, outcome.summary, outcome.verdict == "passed")
        return testing.as_json(context, outcome)

    async def _updated(self, buffer: Buffer) -> str | None:
        """Why nothing was changed."""
        context = buffer.context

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
        buffer = self._buffer(argument)
        if reason := buffer if isinstance(buffer, str) else await self._updated(buffer):
            self._tell(argument, reason, False)
            return {"applied": False, "reason": reason}
        return {"applied": True}

    async def _cancel(self, argument: Json) -> None:
        if buffer := self._buffers.get(field(argument, "uri", str)):
            buffer.cancel_test()
