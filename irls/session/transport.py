"""JSON-RPC over standard input and output, where pygls alone falls short of the specification or is slow.

Every request gets a reply: one with malformed parameters, and one before `initialize` or after `shutdown`, too.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from io import BufferedWriter, FileIO
from typing import Any

from cattrs import Converter, transform_error
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

from irls.session import messages
from irls.session.messages import Dropped, Malformed

_PULSE = 2
"""Seconds between two looks at the editor's process."""


def _is_alive(process: int) -> bool:
    try:
        os.getpgid(process)
    except OSError:
        return False
    return True


class _Output:
    """Hands a failed write to `failed`. pygls would try to tell the client, and fail again."""

    def __init__(self, failed: Callable[[OSError], None]) -> None:
        # With PYTHONUNBUFFERED, `sys.stdout.buffer` may write only part of what it is given.
        self._stream, self._failed = BufferedWriter(FileIO(sys.stdout.fileno(), "w", closefd=False)), failed

    def write(self, data: bytes) -> None:
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError as error:
            self._failed(error)

    def close(self) -> None:
        self._stream.close()


class Protocol(LanguageServerProtocol):
    on_dropped: Callable[[Dropped], None]

    def __init__(self, server: Any, converter: Converter) -> None:
        super().__init__(server, converter)
        self.converter = converter
        self._inbox: asyncio.Queue[Any] = asyncio.Queue()
        # pygls's document store copies the text at each key, and takes a form feed for a line end. Its other
        # built-in notifications, and its commands, each leave a future behind.
        for method in self.fm.builtin_features.keys() - {lsp.INITIALIZE, lsp.SHUTDOWN}:
            del self.fm.builtin_features[method]

    def get_message_type(self, method: str) -> type[Any] | None:
        return None if method == lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS else super().get_message_type(method)

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            reason = "; ".join(transform_error(error.__cause__ or error))
            method, problem = data.get("method"), f"Malformed message: {reason}"
            if method is None and isinstance(data.get("id"), int | str):
                return lsp.ResponseErrorMessage(data["id"], lsp.ResponseError(lsp.ErrorCodes.ParseError, problem))
            if "id" not in data:
                return messages.dropped(data, reason)
            if not isinstance(method, str) or not isinstance(data["id"], int | str):
                return Malformed(None, lsp.ErrorCodes.InvalidRequest, problem)
            known = method in self.fm.features or method in self.fm.builtin_features
            return Malformed(
                data["id"], lsp.ErrorCodes.InvalidParams if known else lsp.ErrorCodes.MethodNotFound, problem
            )

    def handle_message(self, message: Any) -> None:
        """Called on the reader's thread."""
        self._loop.call_soon_threadsafe(self._inbox.put_nowait, message)

    def _send_handler_result(self, future: Future[Any], *, msg_id: int | str) -> None:
        """A refusal's traceback and its task refer to each other, and would keep the snapshot that it was about."""
        super()._send_handler_result(future, msg_id=msg_id)
        if not future.cancelled() and (error := future.exception()):
            error.__traceback__ = None

    def _read(self) -> None:
        try:
            for body in messages.bodies(sys.stdin.buffer):
                for each in messages.parse(body):
                    self.handle_message(self.structure_message(each) if isinstance(each, dict) else each)
                # The thread now waits, and would keep the text of a document that may have been closed.
                del body, each
        finally:
            self.handle_message(lsp.ExitNotification())

    def _refuse(self, request: int | str | None, code: int, message: str) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": request, "error": {"code": code, "message": message}})

    def _out_of_turn(self, method: str) -> tuple[int, str] | None:
        started = hasattr(self, "client_capabilities")
        if self._shutdown:
            return lsp.ErrorCodes.InvalidRequest, "The server is shutting down."
        if method == lsp.INITIALIZE:
            return (lsp.ErrorCodes.InvalidRequest, "The server is already initialized.") if started else None
        return None if started else (lsp.ErrorCodes.ServerNotInitialized, "The server is not initialized yet.")

    def _dispatch(self, message: Any) -> None:
        if isinstance(message, Malformed):
            self._refuse(*message)
        elif isinstance(message, Dropped):
            if not self._out_of_turn(message.method):
                self.on_dropped(message)
        elif isinstance(message, OSError):
            raise message
        elif hasattr(message, "method") and (refusal := self._out_of_turn(message.method)):
            if hasattr(message, "id"):
                self._refuse(message.id, *refusal)
        else:
            super().handle_message(message)

    async def end_with(self, process: int) -> None:
        """For an editor that dies while another of its children holds our input open.

        A process that cannot be seen to begin with is outside this container, and is not waited for.
        """
        if os.name == "posix" and _is_alive(process):
            while _is_alive(process):
                await asyncio.sleep(_PULSE)
            self._inbox.put_nowait(lsp.ExitNotification())

    async def serve(self) -> int:
        """Runs until the client says `exit` or goes away, and gives the exit status. A failed write is raised.

        One thread reads whole messages. pygls's own reader goes to a thread and back three times for each.
        """
        self._loop = asyncio.get_running_loop()
        self.set_writer(_Output(self.handle_message))
        sys.stdout = sys.stderr
        threading.Thread(target=self._read, daemon=True).start()
        while not isinstance(message := await self._inbox.get(), lsp.ExitNotification):
            self._dispatch(message)
            del message
            # Lets the handler start, so that it takes its snapshot before the next edit is applied.
            await asyncio.sleep(0)
        return 0 if self._shutdown else 1
