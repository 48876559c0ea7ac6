"""A project and its bitcode in real VS Code."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

if not os.environ.get("CI"):
    pytest.importorskip("playwright")

from editors.workbench import TRIED_AGAIN, configure
from playwright.sync_api import expect

from irls.project.program import WORTH_A_WORKER

pytestmark = TRIED_AGAIN


def assemble(llvm_bin, folder):
    subprocess.run([llvm_bin / "llvm-as", folder / "store.txt", "-o", folder / "store.bc"], check=True)


@pytest.fixture(scope="module")
def furnish(llvm_bin):
    def add_project(tour):
        folder = Path(shutil.copytree(Path(__file__).with_name("project"), tour.with_name("project")))
        assemble(llvm_bin, folder)
        # Large enough to be read by a worker, which must start from the VSIX, and new to the cache.
        with (folder / "middle.ll").open("a") as file:
            file.write(f"; {folder}\n" * (WORTH_A_WORKER // len(str(folder))))
        configure(tour, {"irls.llvmBin": str(llvm_bin), "irls.project.files": ["project"]})

    return add_project


def test_a_capture_is_followed_into_closed_files_and_bitcode_opens(shared_window, llvm_bin):
    window, folder = shared_window, shared_window.path.with_name("project")

    def follow(link):
        window.click("define void @main", "%kept")
        window.hover().locator("a", has_text=link).first.click()

    window.replace_file(folder / "main.ll")
    expect(window.line("define void @main")).to_contain_text("captures(none)")

    follow("middle.ll:9")
    expect(window.line("call void @remember(ptr %entry)")).to_be_visible()
    window.expect_cursor_on(9)
    window.click("call void @remember", "@remember")
    window.press("F12")
    expect(window.line("define void @remember")).to_contain_text("nofree")

    window.replace_file(folder / "main.ll")
    window.wait_for_status("up to date")
    follow("store.bc:7")
    expect(window.line("store ptr %item, ptr @last")).to_be_visible()
    window.expect_cursor_on(7)

    window.replace_file(folder / "store.bc")
    window.wait_for_status("up to date")
    expect(window.page.locator(".tabs-container .tab")).to_have_count(1)
    window.click("store ptr %item", "store")
    window.press("x")
    expect(window.page.locator(".monaco-editor-overlaymessage:visible")).to_contain_text("read-only")
    (folder / "store.txt").write_text("define void @remember(ptr %item) {\n  ret void\n}\n")
    assemble(llvm_bin, folder)
    expect(window.line("define void @remember")).to_contain_text("captures(none)")
