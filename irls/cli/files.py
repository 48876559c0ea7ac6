"""Reading and writing. Text is UTF-8 with surrogate escapes and untranslated line ends, so every byte survives."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from difflib import unified_diff
from pathlib import Path

import click

_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class FileProblem(click.ClickException):
    exit_code = 2


def _problem(action: str, path: str, error: OSError) -> FileProblem:
    return FileProblem(f"cannot {action} {click.format_filename(path)}: {error.strerror or error}")


def find_files(paths: Iterable[str]) -> Iterator[str | FileProblem]:
    """Each path as it was given, and for a folder every `.ll` file under it, sorted."""
    for path in paths:
        if path == "-" or not os.path.isdir(path):
            yield path
            continue
        errors: list[OSError] = []
        walk = os.walk(path, onerror=errors.append)
        found = sorted(os.path.join(top, name) for top, _, names in walk for name in names if name.endswith(".ll"))
        yield from found
        yield from (_problem("read", error.filename, error) for error in errors)
        if not found and not errors:
            yield FileProblem(f"{click.format_filename(path)} holds no .ll file")


def read(path: str) -> str:
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise _problem("read", path, error) from None
    head = data[:4096]
    if head.startswith(_BITCODE):
        raise FileProblem(f"{click.format_filename(path)} is LLVM bitcode; llvm-dis turns it into text")
    # A stray control character in a comment or string is valid IR. In binary data and UTF-16 they abound.
    if len(_CONTROL.findall(head)) > 2 + len(head) // 20:
        raise FileProblem(f"{click.format_filename(path)} is not UTF-8 text")
    return data.decode("utf-8", "surrogateescape")


def write(text: str, *, err: bool = False) -> None:
    click.echo(text.encode("utf-8", "surrogateescape"), nl=False, err=err)


def replace(path: str, text: str) -> None:
    """Atomically, keeping the file's mode. A link stays a link, and its target changes."""
    target = Path(os.path.realpath(path))
    try:
        # A rename would replace a read-only file without asking.
        target.open("ab").close()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".irls-") as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                file.write(text.encode("utf-8", "surrogateescape"))
                file.flush()
                os.fsync(file.fileno())
            shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise _problem("write", path, error) from None


def diff(path: str, before: str, after: str) -> str:
    """As `patch` reads it: only LF ends a line."""
    lines = unified_diff(_LINE.findall(before), _LINE.findall(after), path, path)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
