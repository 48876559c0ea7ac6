"""Reading and writing. Text is UTF-8 with surrogate escapes and untranslated line ends, so every byte survives."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from irls.text import is_utf16

_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_COMPANIONS = (".#", "._")
"""Files that Emacs and macOS name after another."""


class FileProblem(click.ClickException):
    exit_code = 2


def problem(action: str, path: str, error: OSError) -> FileProblem:
    return FileProblem(f"cannot {action} {click.format_filename(path)}: {error.strerror or error}")


def _is_source(path: str) -> bool:
    """Not an editor's lock, a link to nothing, or a pipe that nobody may ever write to."""
    if not path.endswith(".ll") or os.path.basename(path).startswith(_COMPANIONS):
        return False
    try:
        return stat.S_ISREG(os.stat(path).st_mode)
    except OSError as error:
        # Reading a file that is closed to us will say so.
        return isinstance(error, PermissionError)


def find_files(paths: Iterable[str]) -> Iterator[str | FileProblem]:
    """Each path as it was given, and for a folder every regular `.ll` file under it, sorted."""
    for path in paths:
        if path == "-" or not os.path.isdir(path):
            yield path
            continue
        errors: list[OSError] = []
        walk = os.walk(path, onerror=errors.append)
        found = sorted(filter(_is_source, (os.path.join(top, name) for top, _, names in walk for name in names)))
        yield from found
        yield from (problem("read", error.filename, error) for error in errors)
        if not found and not errors:
            yield FileProblem(f"{click.format_filename(path)} holds no .ll file")


def read(path: str) -> str:
    if path == "-" and sys.stdin is None:
        raise FileProblem("cannot read standard input: it is closed")
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise problem("read", path, error) from None
    head = data[:4096]
    if head.startswith(_BITCODE):
        raise FileProblem(f"{click.format_filename(path)} is LLVM bitcode; llvm-dis turns it into text")
    if is_utf16(head.decode("latin-1")):
        cause = "it is UTF-16, as PowerShell's `>` writes it. Write it with `-o`, or save it as UTF-8"
        raise FileProblem(f"{click.format_filename(path)} is not UTF-8 text: {cause}")
    # A stray control character in a comment or string is valid IR, and colour codes have a diagnostic of their own.
    if len(_CONTROL.findall(head)) > 2 + len(head) // 20:
        raise FileProblem(f"{click.format_filename(path)} is not UTF-8 text")
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def write(text: str, *, err: bool = False) -> None:
    click.echo(encode(text), nl=False, err=err)
