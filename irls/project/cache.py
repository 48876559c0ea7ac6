"""Indexes and stubs on disk, in the user's cache folder. The cache is disposable: any failure is a miss.

An entry is compressed JSON behind a checksum of its contents, its name and the irls that wrote it. So a damaged or
foreign one is never parsed, and none holds anything that could run.
"""

import json
import os
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from irls.project.codec import digest, digest_of

MOST_BYTES = 256 * 2**20


@cache
def _version() -> str:
    """Of the code itself: two installs from git can have one version number."""
    package = Path(__file__).parent.parent
    files = sorted(path for suffix in ("py", "toml", "lark", "txt") for path in package.rglob(f"*.{suffix}"))
    return digest([digest_of(path.read_bytes()) for path in files])


class Cache:
    def __init__(self, folder: Path | None = None, most_bytes: int = MOST_BYTES) -> None:
        self._folder, self._most_bytes = folder or user_cache_path("irls") / "summaries", most_bytes
        self._has_grown = False

    def _path(self, key: str) -> Path:
        return self._folder / digest(_version(), key)

    @staticmethod
    def _checksum(path: Path, packed: bytes) -> bytes:
        return digest_of(path.name.encode() + packed).encode()

    def load(self, key: str) -> Any:
        """None for a miss."""
        path = self._path(key)
        with suppress(OSError, ValueError, zlib.error):
            checksum, _, packed = path.read_bytes().partition(b"\n") if path.is_file() else (b"", b"", b"")
            if checksum == self._checksum(path, packed):
                with suppress(OSError):
                    os.utime(path)
                return json.loads(zlib.decompress(packed))
        return None

    def store(self, key: str, value: object) -> None:
        """Another irls that reads meanwhile sees the old entry or the new one."""
        path, packed = self._path(key), zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 1)
        self._has_grown = True
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.write(self._checksum(path, packed) + b"\n" + packed)
            os.replace(file.name, path)

    def prune(self) -> None:
        """Removes the entries that were used longest ago, until the rest fit."""
        entries, has_grown, self._has_grown = [], self._has_grown, False
        with suppress(OSError):
            for entry in os.scandir(self._folder) if has_grown else ():
                with suppress(OSError):
                    found = entry.stat()
                    entries.append((found.st_mtime, found.st_size, entry.path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            total += size
            if total > self._most_bytes:
                with suppress(OSError):
                    os.unlink(path)
