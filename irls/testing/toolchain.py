"""What a test needs of the user's LLVM: its tools under their plain names, lit, and the features for REQUIRES."""

import os
import platform
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from irls import llvm_tools
from irls.filecheck import TestFile

_LLVM_TOOL = re.compile(r"opt|llc|lli|FileCheck|count|split-file|verify-uselistorder|obj2yaml|yaml2obj|llvm-[-\w]+")
_OPTIONAL = ("not", "clang", "clang++", "ld.lld")
"""lit has a `not` of its own, and the others are often installed apart from LLVM."""
_ASKS_FOR_FEATURES = re.compile(r"(?:REQUIRES|UNSUPPORTED|XFAIL):|%if |%\w+_triple")
_BACKENDS = {"amdgcn": "amdgpu", "ppc32": "powerpc", "riscv32": "riscv", "wasm32": "webassembly", "dxil": "directx"}
_VERSION_SECONDS = 20


class Host(NamedTuple):
    triple: str
    features: list[str]


def _programs(test: TestFile) -> list[str]:
    """With LLVM's `%lli` and `%llc_dwarf` as the tools that they stand for."""
    names = (word.text.removeprefix("%").removesuffix("_dwarf") for run in test.script.runs for word in run.programs)
    return list(dict.fromkeys(filter(_LLVM_TOOL.fullmatch, names)))


def environment(test: TestFile, llvm_bin: str, scratch: Path) -> dict[str, str]:
    """With each tool of the test on PATH under its plain name, so that none is taken from another release."""
    found = {name: llvm_tools.look_for(name, llvm_bin) for name in (*_programs(test), *_OPTIONAL)}
    if absent := [name for name, path in found.items() if not path and name not in _OPTIONAL]:
        raise llvm_tools.ToolError(llvm_tools.missing(" or ".join(absent), llvm_bin))
    (links := scratch / "bin").mkdir()
    folders = [str(links), *([os.path.abspath(llvm_bin)] if llvm_bin else [])]
    for name, path in found.items():
        if path and os.name == "nt":
            folders.append(os.path.dirname(path))
        elif path:
            (links / name).symlink_to(path)
    return os.environ | {"PATH": os.pathsep.join([*folders, *os.get_exec_path()])}


def lit_command(llvm_bin: str) -> list[str]:
    """A build's `llvm-lit` comes first: it knows where the suites of that build are."""
    for folder in dict.fromkeys([llvm_bin, ""]):
        if found := llvm_tools.look_for("llvm-lit", folder) or llvm_tools.look_for("lit", folder):
            return [sys.executable, found] if found.endswith(".py") else [found]
        # Debian has it here up to LLVM 20.
        if beside := llvm_tools.look_for("FileCheck", folder):
            script = Path(beside).resolve().parents[1] / "build/utils/lit/lit.py"
            if script.is_file():
                return [sys.executable, str(script)]
    raise llvm_tools.ToolError(llvm_tools.missing("lit", llvm_bin) + " `pip install lit` installs it alone.")


def host(test: TestFile, llvm_bin: str, checkpoint: Callable[[], object]) -> Host:
    """The features that LLVM's own suite derives from its build, as far as `llc --version` tells them."""
    if not _ASKS_FOR_FEATURES.search(test.text):
        return Host("", [])
    tool = llvm_tools.look_for("llc", llvm_bin) or llvm_tools.look_for("opt", llvm_bin)
    asked = tool and llvm_tools.run([tool, "--version"], seconds=_VERSION_SECONDS, checkpoint=checkpoint)
    version = asked.stdout.decode(errors="replace") if asked else ""
    triple = "".join(re.findall(r"Default target: (\S+)", version))
    features = [f"system-{platform.system().lower()}", f"host-byteorder-{sys.byteorder}-endian", "can-execute"]
    features += [f"{_BACKENDS.get(name, name)}-registered-target" for name in re.findall(r"(?m)^ +(\S+) +- ", version)]
    features += ["asserts"] * ("with assertions" in version) + ["llvm-64-bits"] * ("64" in triple)
    features += ["shell"] * (os.name != "nt")
    features += [f"target={triple}", "default_triple", "object-emission", "native"] if triple else []
    features += ["x86_64-linux"] if re.match("x86_64.*linux", triple) else []
    return Host(triple, features)
