"""Reading and writing. Text is UTF-8 with surrogate escapes and untranslated line ends, so every byte survives."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from irls import reading


class FileProblem(click.ClickException):
    exit_code = 2


def problem(action: str, path: str, error: OSError) -> FileProblem:
    return FileProblem(f"cannot {action} {click.format_filename(path)}: {error.strerror or error}")


def find_files(paths: Iterable[str], suffixes: tuple[str, ...] = (".ll",)) -> Iterator[str | FileProblem]:
    """Each path as it was given, and for a folder every regular file under it with such a suffix, sorted."""
    for path in paths:
        if path == "-" or not os.path.isdir(path):
            yield path
            continue
        errors: list[OSError] = []
        walk = os.walk(path, onerror=errors.append)
        listed = (os.path.join(top, name) for top, _, names in walk for name in names)
        found = sorted(each for each in listed if reading.is_source(each, suffixes))
        yield from found
        yield from (problem("read", error.filename, error) for error in errors)
        if not found and not errors:
            yield FileProblem(f"{click.format_filename(path)} holds no {' or '.join(suffixes)} file")


def read(path: str, llvm_bin: str) -> str:
    """Bitcode is given as `llvm-dis` prints it."""
    if path == "-" and sys.stdin is None:
        raise FileProblem("cannot read standard input: it is closed")
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise problem("read", path, error) from None
    try:
        return reading.decode(data, llvm_bin)
    except reading.Unreadable as cause:
        raise FileProblem(f"{click.format_filename(path)} {cause}") from None


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def write(text: str, *, err: bool = False) -> None:
    click.echo(encode(text), nl=False, err=err)
