"""From a file's bytes to IR text. Text is UTF-8 with surrogate escapes, and bitcode goes through the user's `llvm-dis`.

Every reader of a `.bc` gets the same text, so a line in it means the same to the server, the editor and the commands.
"""

import os
import re
import stat
from collections.abc import Callable
from pathlib import Path

from irls import llvm_tools
from irls.text import is_utf16

_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_RELEASES = re.compile(r"Producer: '(?:LLVM|APPLE_1_)? ?(\d+)[^']*' Reader: 'LLVM ?(\d+)")
_COMPANIONS = (".#", "._")
"""Files that Emacs and macOS name after another."""
_DISASSEMBLY_SECONDS = 300


Stamp = tuple[int, int, int]
"""Differs once the file has been written: its size, time and inode."""


def stamp(path: str | Path | None) -> Stamp | None:
    """None where there is no regular file."""
    try:
        found = os.stat(path or "")
    except (OSError, ValueError):
        return None
    return (found.st_size, found.st_mtime_ns, found.st_ino) if stat.S_ISREG(found.st_mode) else None


class Unreadable(Exception):
    """The message goes on from the file's name: "is not UTF-8 text"."""


def is_bitcode(data: bytes) -> bool:
    return data.startswith(_BITCODE)


def holds_bitcode(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return is_bitcode(file.read(4))
    except (OSError, ValueError):
        return False


def is_source(path: str, suffixes: tuple[str, ...]) -> bool:
    """Not an editor's lock, a link to nothing, or a pipe that nobody may ever write to."""
    if not path.endswith(suffixes) or os.path.basename(path).startswith(_COMPANIONS):
        return False
    try:
        return stat.S_ISREG(os.stat(path).st_mode)
    except OSError as error:
        # Reading a file that is closed to us will say so.
        return isinstance(error, PermissionError)


def _disassemble(data: bytes, llvm_bin: str, checkpoint: Callable[[], object], name: str = "llvm-dis") -> bytes:
    try:
        tool = llvm_tools.find(name, llvm_bin)
        done = llvm_tools.run([tool, "-", "-o", "-"], data, seconds=_DISASSEMBLY_SECONDS, checkpoint=checkpoint)
    except llvm_tools.ToolError as error:
        raise Unreadable(f"is LLVM bitcode, which takes llvm-dis to read. {error}") from None
    if done.stdout and not done.returncode:
        return done.stdout
    said = done.stderr.decode("utf-8", "replace").strip()
    if (releases := _RELEASES.search(said)) and int(releases[1]) > int(releases[2]):
        # Several releases are often installed side by side.
        if (fitting := f"llvm-dis-{releases[1]}") != name and llvm_tools.look_for(fitting, llvm_bin):
            return _disassemble(data, llvm_bin, checkpoint, fitting)
        raise Unreadable(
            f"is bitcode of LLVM {releases[1]}, and {tool} is too old for it (LLVM {releases[2]}). Set irls.llvmBin, "
            f"or pass --llvm-bin, to a folder with the llvm-dis of LLVM {releases[1]} or later."
        )
    cause = said.partition("\n")[0].rpartition("error: ")[2] or "it printed no module"
    raise Unreadable(f"is bitcode that {tool} cannot read, and may be damaged or half written: {cause}")


def decode(data: bytes, llvm_bin: str = "", checkpoint: Callable[[], object] = lambda: None) -> str:
    head = data[:4096]
    if is_bitcode(head):
        data = _disassemble(data, llvm_bin, checkpoint)
    elif is_utf16(head.decode("latin-1")):
        cause = "it is UTF-16, as PowerShell's `>` writes it. Write it with `-o`, or save it as UTF-8"
        raise Unreadable(f"is not UTF-8 text: {cause}")
    # A stray control character in a comment or string is valid IR, and colour codes have a diagnostic of their own.
    elif len(_CONTROL.findall(head)) > 2 + len(head) // 20:
        raise Unreadable("is not UTF-8 text")
    return data.decode("utf-8", "surrogateescape")
