"""Standard output and error that write all that they are given, or end the command.

Python's own may write only a part when they are unbuffered, and are None when they are closed.
"""

import errno
import io
import os
import select
import sys
from typing import Any, TextIO


class WriteFailed(BaseException):
    """Neither an `OSError` nor an `Exception`, so that no handler on the way takes it for a fault of its own."""

    def __init__(self, stream: str, error: OSError) -> None:
        super().__init__(f"cannot write to {stream}: {error.strerror or error}")
        self.pipe_closed = isinstance(error, BrokenPipeError)


class _Checked(io.RawIOBase):
    def __init__(self, stream: TextIO | None, title: str) -> None:
        self._raw: Any = stream and getattr(stream.buffer, "raw", stream.buffer)
        self._title, self._failed = title, False

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return bool(self._raw and self._raw.isatty())

    def fileno(self) -> int:
        if self._raw is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        return int(self._raw.fileno())

    def write(self, data: Any) -> int:
        if self._failed:
            # Python flushes once more as it ends, and would complain.
            return len(data)
        try:
            descriptor = self.fileno()
            # Whoever shares a pipe or a terminal with us may have made it non-blocking.
            while (written := self._raw.write(data)) is None:
                select.select([], [descriptor], [])
        except OSError as error:
            self._failed = True
            raise WriteFailed(self._title, error) from None
        return int(written)


def _checked(stream: TextIO | None, title: str) -> TextIO:
    buffered = io.BufferedWriter(_Checked(stream, title))
    return io.TextIOWrapper(buffered, stream.encoding if stream else "utf-8", "backslashreplace", line_buffering=True)


def install() -> None:
    """Streams that a calling program has put in place are its own affair."""
    if sys.stdout is sys.__stdout__:
        sys.stdout = _checked(sys.stdout, "standard output")
    if sys.stderr is sys.__stderr__:
        sys.stderr = _checked(sys.stderr, "standard error")
