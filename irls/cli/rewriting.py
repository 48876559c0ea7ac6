"""Where an edit goes: back into its file, or out as a diff."""

import os
import re
import shutil
import tempfile
from difflib import unified_diff
from pathlib import Path
from typing import BinaryIO

import click

from irls.cli import files

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_NEEDS_QUOTES = re.compile(r'[\x00-\x1f"\\]|^ | $')


def _fill(file: BinaryIO, data: bytes) -> None:
    file.seek(0)
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
    file.truncate()
    os.fsync(file.fileno())


def _can_stand_in(draft: Path, target: Path) -> bool:
    """Gives the draft the target's owner, mode and extended attributes, if a rename can then pass for a write."""
    old, new = target.stat(), draft.stat()
    if old.st_nlink > 1:
        return False
    if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except OSError:
            return False
    shutil.copystat(target, draft)
    draft.touch()
    return True


def _overwrite(target: Path, draft: Path, old: bytes, new: bytes) -> None:
    with target.open("r+b", buffering=0) as file:
        try:
            _fill(file, new)
        except BaseException:
            try:
                _fill(file, old)
            except OSError as error:
                kept = draft.replace(f"{draft.parent}-{target.name[-50:]}")
                raise OSError(
                    error.errno, f"{error.strerror}; it may be damaged, and {kept} has the new text"
                ) from None
            raise


def replace(path: str, before: str, after: str) -> None:
    """Only while the file still holds `before`. A symbolic link stays a link, and its target changes.

    A rename is atomic, but would split hard links or take another user's file. Those are overwritten, and a draft
    beside them holds the whole text meanwhile.
    """
    target, old, new = Path(os.path.realpath(path)), files.encode(before), files.encode(after)
    try:
        # A rename would replace a read-only file without asking.
        target.open("r+b").close()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".irls-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb", buffering=0) as file:
                _fill(file, new)
            by_rename = _can_stand_in(draft, target)
            # Last of all, so that a save has the least time to slip in.
            if target.read_bytes() != old:
                name = click.format_filename(path)
                raise files.FileProblem(f"{name} changed while irls was working on it, so nothing was written")
            if by_rename:
                draft.replace(target)
            else:
                _overwrite(target, draft, old, new)
    except OSError as error:
        raise files.problem("write", path, error) from None


def _patch_name(path: str) -> str:
    """`patch` takes no link, `..` or absolute path, and ends a name at a space unless a tab or quotes follow."""
    real, here = Path(os.path.realpath(path)), Path(os.path.realpath("."))
    if real.is_relative_to(here) and (os.path.isabs(path) or ".." in Path(path).parts or real != here / path):
        path = real.relative_to(here).as_posix()
    path = path.replace(os.sep, "/")
    if _NEEDS_QUOTES.search(path):
        return '"' + _NEEDS_QUOTES.sub(lambda character: f"\\{ord(character[0]):03o}", path) + '"'
    return path + "\t" * (" " in path)


def diff(path: str, before: str, after: str) -> str:
    """As `patch -p0` reads it: only LF ends a line."""
    name = _patch_name(path)
    lines = unified_diff(_LINE.findall(before), _LINE.findall(after), name, name)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
