"""The texts of a project's files: finding them, telling when they change, and loading a few at a time."""

import os
import re
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from glob import escape, has_magic, iglob
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from irls import llvm_tools, reading
from irls.document import MAX_SIZE, Document
from irls.project.codec import digest, digest_of

T = TypeVar("T")
SUFFIXES = (".ll", ".bc")
_ANY_DEPTH = re.compile(r"(?<=[/\\])\*\*(?:[/\\]+|$)")


def _folders(root: str) -> Iterator[str]:
    """What `**` stands for, with each folder once: `glob` would go round links to a parent without end."""
    seen = set[str]()
    for top, inner, _ in os.walk(root, followlinks=True):
        if (real := os.path.realpath(top)) in seen:
            inner.clear()
        else:
            seen.add(real)
            inner[:] = sorted(name for name in inner if not name.startswith("."))
            yield top


def _expanded(pattern: str) -> Iterator[str]:
    head, *rest = _ANY_DEPTH.split(pattern, maxsplit=1)
    if not rest:
        yield from iglob(pattern)
        return
    for root in iglob(head):
        for folder in _folders(root):
            yield from _expanded(os.path.join(escape(folder), rest[0] or "*"))


def _matches(pattern: str, folder: str) -> Iterator[str]:
    """A name that exists is no glob, whatever it holds. Only a file that is named outright may have any suffix."""
    pattern = os.path.expanduser(pattern)
    named = os.path.join(folder, pattern)
    if os.path.isfile(named):
        yield named
        return
    is_glob = has_magic(pattern) and not os.path.exists(named)
    for path in _expanded(os.path.join(escape(folder or os.curdir), pattern)) if is_glob else [named]:
        searched = () if is_glob and "**" in pattern else os.walk(path)
        inside = (os.path.join(top, name) for top, _, names in searched for name in names)
        yield from (each for each in (path, *inside) if reading.is_source(each, SUFFIXES))


def twin(path: str) -> str:
    """The other form of the same module, as `llvm-as` and `llvm-dis` name it."""
    stem, suffix = os.path.splitext(path)
    return stem + {".ll": ".bc", ".bc": ".ll"}.get(suffix, suffix + ".twin")


def find(patterns: Iterable[str], folder: str) -> dict[str, str]:
    """Each file once, by its real path, with the path that found it. A pattern after `!` takes files out again."""
    found: dict[str, str] = {}
    for pattern in patterns:
        for path in sorted(map(os.path.normpath, _matches(pattern.removeprefix("!"), folder))):
            if pattern.startswith("!"):
                found.pop(os.path.realpath(path), None)
            else:
                found.setdefault(os.path.realpath(path), path)
    return {real: path for real, path in found.items() if not (real.endswith(".bc") and twin(real) in found)}


class Changed(Exception):
    """A file is no longer what was indexed."""


class Source(NamedTuple):
    """One version of a file. An open buffer brings its own text, which a worker gets as a string."""

    path: str
    digest: str
    text: Document | str | None = None


def read(path: str, llvm_bin: str) -> tuple[Source, bytes]:
    """Raises `Unreadable`. The text of bitcode also depends on the tool that prints it."""
    try:
        if os.path.getsize(path) > 4 * MAX_SIZE:
            raise reading.Unreadable("is larger than irls reads")
        data = Path(path).read_bytes()
    except OSError as error:
        raise reading.Unreadable(f"cannot be read: {error.strerror or error}") from None
    tool = llvm_tools.look_for("llvm-dis", llvm_bin) if reading.is_bitcode(data) else None
    return Source(path, digest(digest_of(data), reading.stamp(tool))), data


def decode(data: bytes, llvm_bin: str) -> str:
    """As an editor would show it, with no byte order mark."""
    return reading.decode(data, llvm_bin).removeprefix("\ufeff")


class Shelf(Generic[T]):
    """Keeps what was used last, up to a total size. The newest is kept whatever its size."""

    def __init__(self, room: int) -> None:
        self._room, self._used, self._lock = room, 0, threading.Lock()
        self._kept: dict[Hashable, tuple[T, int]] = {}

    def get(self, key: Hashable, make: Callable[[], tuple[T, int]]) -> T:
        found = self._kept.get(key) or make()
        with self._lock:
            self._used += found[1] - self._kept.pop(key, (None, 0))[1]
            self._kept[key] = found
            while self._used > self._room and len(self._kept) > 1:
                self._used -= self._kept.pop(next(iter(self._kept)))[1]
        return found[0]


def document_of(source: Source, llvm_bin: str, shelf: Shelf[Document]) -> Document:
    """Cut into entities, of which nothing is parsed yet. Raises `Changed`."""

    def load() -> tuple[Document, int]:
        if not isinstance(text := source.text, str):
            try:
                now, data = read(source.path, llvm_bin)
                if now.digest != source.digest:
                    raise Changed(source.path)
                text = decode(data, llvm_bin)
            except reading.Unreadable:
                raise Changed(source.path) from None
        return Document.parse(text), len(text)

    return source.text if isinstance(source.text, Document) else shelf.get(source.digest, load)
