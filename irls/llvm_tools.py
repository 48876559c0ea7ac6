"""Finds the user's LLVM tools, and runs one with a time limit.

A tool is `opt` or `opt-22`. With a folder (`--llvm-bin`, `irls.llvmBin`) only that folder counts. On PATH, the tools
beside the user's `opt` come first, so that one release is used throughout where several are installed.
"""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from glob import escape, glob

_POLL_SECONDS = 0.05
_running: set[subprocess.Popen[bytes]] = set()


class ToolError(Exception):
    """A tool is missing, could not start or overran its time. The message is for the user."""


class Overrun(ToolError):
    """A tool was stopped at its time limit."""


def _search(name: str, folders: Sequence[str]) -> str | None:
    """The plain name, or else the highest version."""
    if plain := shutil.which(name, path=os.pathsep.join(folders)):
        return plain
    versions = [
        (int(suffix[1]), path)
        for folder in folders
        for path in glob(escape(os.path.join(folder, name)) + "-[0-9]*")
        if (suffix := re.fullmatch(r"-(\d+)(?:\.exe)?", os.path.basename(path)[len(name) :])) and shutil.which(path)
    ]
    return max(versions, key=lambda each: each[0])[1] if versions else None


def look_for(name: str, llvm_bin: str = "") -> str | None:
    """The absolute path of a tool, if there is one."""
    if llvm_bin:
        return _search(name, [os.path.abspath(llvm_bin)])
    # A relative entry would find a program in whatever folder is open.
    folders = list(filter(os.path.isabs, os.get_exec_path()))
    opt = _search("opt", folders)
    return (opt and _search(name, [os.path.dirname(os.path.realpath(opt))])) or _search(name, folders)


def missing(name: str, llvm_bin: str = "") -> str:
    where = f"in {llvm_bin}" if llvm_bin else "on PATH"
    return f"Could not find {name} {where}. Set irls.llvmBin, or pass --llvm-bin, to the folder of your LLVM tools."


def find(name: str, llvm_bin: str = "") -> str:
    if path := look_for(name, llvm_bin):
        return path
    raise ToolError(missing(name, llvm_bin))


def _end(process: subprocess.Popen[bytes]) -> None:
    """Ends the process and all that it started."""
    if os.name == "nt":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        return
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def end_all() -> None:
    """For a process that exits without waiting for its threads. Nothing else would hold the tools to their limits."""
    for process in _running.copy():
        _end(process)


def run(
    command: Sequence[str],
    source: bytes = b"",
    *,
    seconds: float,
    folder: str | None = None,
    environment: Mapping[str, str] | None = None,
    checkpoint: Callable[[], object] = lambda: None,
) -> subprocess.CompletedProcess[bytes]:
    """Feeds `source` to a program. `checkpoint` is called while it runs, and cancels it by raising."""
    deadline, pipe = time.monotonic() + seconds, subprocess.PIPE
    with tempfile.TemporaryFile() as given:
        given.write(source)
        given.seek(0)
        try:
            process = subprocess.Popen(
                command, stdin=given, stdout=pipe, stderr=pipe, cwd=folder, env=environment, start_new_session=True
            )
        except (OSError, ValueError) as failure:
            raise ToolError(f"Could not run {command[0]}: {failure}") from failure
    _running.add(process)
    with process:
        try:
            while time.monotonic() < deadline:
                checkpoint()
                with suppress(subprocess.TimeoutExpired):
                    output, errors = process.communicate(timeout=_POLL_SECONDS)
                    return subprocess.CompletedProcess(command, process.returncode, output, errors)
            raise Overrun(f"{command[0]} did not finish in {seconds:g} seconds")
        except BaseException:
            _end(process)
            raise
        finally:
            _running.discard(process)
