"""The plug-in in real, headless Neovim with no other configuration. Each file of neovim/ is one scenario."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]


@pytest.mark.parametrize("scenario", sorted((HERE / "neovim").glob("*.lua")), ids=lambda path: path.stem)
def test_scenario(tool, request, tmp_path, scenario):
    shutil.copy(PROJECT / "examples" / "tour.ll", tmp_path)
    environment = os.environ | {
        "PATH": f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}",
        "PLUGIN": str(PROJECT / "editors" / "neovim"),
        "DRIVER": str(HERE / "driver.lua"),
        "SCENARIO": str(scenario),
        **{f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE")},
    }
    if "LLVM_BIN" in scenario.read_text():
        shutil.copytree(HERE / "project", tmp_path / "project")
        environment["LLVM_BIN"] = str(request.getfixturevalue("llvm_bin"))
    install = ["--cmd", "lua vim.opt.runtimepath:append(vim.env.PLUGIN)"]
    command = [tool("nvim"), "--headless", "--clean", "-n", *install, "-c", "lua dofile(vim.env.DRIVER)"]
    ran = subprocess.run(
        command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
    )
    assert (ran.returncode, ran.stdout) == (0, "passed"), ran.stderr
