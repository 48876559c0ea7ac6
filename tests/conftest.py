import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def tool():
    """Finds an outside program. Where it is missing the test skips, but fails in CI."""

    def find(name):
        if path := shutil.which(name):
            return path
        if os.environ.get("CI"):
            pytest.fail(f"{name} is not installed, and CI skips nothing")
        pytest.skip(f"{name} is not installed")

    return find


@pytest.fixture(scope="session")
def llvm_bin(tool, tmp_path_factory):
    """The real tools that LLVM's tests need, and a stand-in for update_test_checks.py, which no package holds."""
    folder, real = tmp_path_factory.mktemp("llvm"), Path(tool("opt-22")).resolve().parent
    for name in ("opt", "llc", "FileCheck", "not", "lit", "llvm-as", "llvm-dis", "split-file"):
        (folder / name).symlink_to(tool(str(real / name)))
    shutil.copy(Path(__file__).with_name("filecheck") / "stand_in.py", folder / "update_test_checks.py")
    return folder
