import os
import time

import pytest

from irls import llvm_tools


def install(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).write_text("#!/bin/sh\n")
        (folder / name).chmod(0o755)
    return folder


def test_the_plain_name_wins_and_then_the_highest_version(tmp_path, monkeypatch):
    install(tmp_path, "llc", "llc-22", "llvm-dis-9", "llvm-dis-18", "llvm-dis-30-old")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert llvm_tools.find("llc") == str(tmp_path / "llc")
    assert llvm_tools.find("llvm-dis") == str(tmp_path / "llvm-dis-18")


def test_tools_on_path_come_from_the_release_of_opt(tmp_path, monkeypatch):
    release, shared = install(tmp_path / "14", "opt", "FileCheck"), install(tmp_path / "bin", "FileCheck-22")
    (shared / "opt").symlink_to(release / "opt")
    monkeypatch.setenv("PATH", str(shared))
    assert llvm_tools.find("FileCheck") == str(release / "FileCheck")


def test_a_folder_replaces_path_and_a_missing_tool_names_the_setting(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(install(tmp_path / "bin", "opt")))
    with pytest.raises(llvm_tools.ToolError, match=r"find opt in .*irls\.llvmBin.*--llvm-bin"):
        llvm_tools.find("opt", str(tmp_path))


def test_the_current_folder_is_not_searched(tmp_path, monkeypatch):
    monkeypatch.chdir(install(tmp_path, "opt"))
    monkeypatch.setenv("PATH", f".{os.pathsep}")
    assert llvm_tools.look_for("opt") is None


def test_a_large_input_goes_through():
    source = b"x" * 1_000_000
    assert llvm_tools.run(["sh", "-c", "sleep 0.1; cat"], source, seconds=60).stdout == source


def test_cancelling_ends_what_the_tool_started(tmp_path):
    def checkpoint():
        if (tmp_path / "started").exists():
            raise InterruptedError

    script = "(touch started; until [ -e go ]; do sleep 0.01; done; touch survived) & wait"
    with pytest.raises(InterruptedError):
        llvm_tools.run(["sh", "-c", script], seconds=60, folder=str(tmp_path), checkpoint=checkpoint)
    (tmp_path / "go").touch()
    time.sleep(0.2)
    assert not (tmp_path / "survived").exists()
