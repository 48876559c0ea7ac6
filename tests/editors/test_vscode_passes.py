"""A pass developer's work in real VS Code: running tests, and reading a pass dump."""

import os
import re
from pathlib import Path

import pytest

if not os.environ.get("CI"):
    pytest.importorskip("playwright")

from editors.workbench import TRIED_AGAIN, Workbench, configure, serve, wait_until, words
from playwright.sync_api import expect

pytestmark = TRIED_AGAIN
HERE = Path(__file__).parent
FAILING = (HERE / "dead_store.ll").read_text()
PASSING = FAILING.replace("NEXT:    store i32 41", "NEXT:    store i32 42")


@pytest.fixture(scope="module")
def furnish(llvm_bin):
    return lambda tour: configure(tour, {"irls.llvmBin": str(llvm_bin)})


@pytest.fixture
def show(shared_window, request):
    """Opens a file with this text."""

    def open_text(text):
        (path := shared_window.path.with_name(f"{request.node.name[5:25]}.ll")).write_text(text)
        shared_window.replace_file(path)
        shared_window.run("Notifications: Clear All Notifications")
        shared_window.wait_for_status("up to date")
        return shared_window

    return open_text


def lens(window, title):
    return window.page.locator(".codelens-decoration a", has_text=title)


def test_a_lens_runs_the_test_and_its_output_opens_beside_it(show):
    window = show(FAILING)
    lens(window, "Run test").click()
    expect(window.notices).to_contain_text(re.compile("Line 7: CHECK-NEXT.*store i32 42"))
    expect(window.page.locator(".squiggly-error")).to_have_count(1)
    window.notices.get_by_role("button", name="Show Output").click()
    output = window.page.locator(".editor-group-container").nth(1)
    expect(output).to_contain_text(words("store i32 42, ptr %place, align 4"))
    expect(output).not_to_contain_text(words("store i32 41"))

    lens(window, "Run this line").last.click()
    expect(window.notices).to_contain_text("The test passed")
    expect(window.page.locator(".squiggly-error")).to_have_count(0)
    expect(window.page.locator(".testing-run-glyph.codicon-testing-failed-icon")).to_have_count(1)
    expect(output).to_contain_text(words("store i32 41"))
    window.run("irls: Show the Test's Log")
    expect(output).to_contain_text(words("Exit Code: 0"))


def test_an_update_is_an_edit_and_a_rename_keeps_the_test_passing(show):
    window = show(FAILING)
    lens(window, "Update the CHECK lines").click()
    expect(window.line("; CHECK: store i32 42")).to_be_visible()
    assert window.path.read_text() == FAILING
    window.line("%sum = add").click()
    window.press("Home")
    window.press("ArrowRight")
    window.press("F2")
    window.page.locator(".rename-box input").fill("total")
    window.press("Enter")
    expect(window.line("; CHECK: ret i32 %total")).to_be_visible()
    window.run("irls: Run This Test")
    expect(window.notices).to_contain_text("The test passed")


def test_a_run_starts_only_on_request_and_can_be_cancelled(show, tmp_path):
    window = show(f"; RUN: sh -c 'echo $$ > {tmp_path}/new; mv {tmp_path}/new {tmp_path}/pid; exec sleep 600'\n")
    expect(lens(window, "Run test")).to_be_visible()
    assert not (tmp_path / "pid").exists()
    lens(window, "Run test").click()
    wait_until((tmp_path / "pid").exists, "the RUN line")
    window.notices.get_by_role("button", name="Cancel").click()
    status = Path("/proc", (tmp_path / "pid").read_text().strip(), "cmdline")
    wait_until(lambda: not (status.exists() and status.read_bytes()), "the end of the command")
    window.path.write_text("; no longer a test\n")
    expect(lens(window, "Run test")).to_have_count(0)


def test_the_explorer_finds_and_runs_tests_that_are_not_open(show):
    window = show("; no test\n")
    (folder := window.path.with_name("suite")).mkdir()
    for name, text in {"good.ll": PASSING, "bad.ll": FAILING, "input.ll": "; no test\n"}.items():
        (folder / name).write_text(text)
    window.run("Testing: Focus on Test Explorer View")
    window.run("Test: Refresh Tests")
    rows = window.page.locator(".test-explorer .monaco-list-row")
    suite = rows.filter(has_text="suite")
    suite.hover()
    suite.get_by_role("button", name="Run Test").click()
    expect(suite).to_have_attribute("aria-label", re.compile("Failed"))
    if suite.get_attribute("aria-expanded") == "false":
        suite.locator(".monaco-tl-twistie").click()
    expect(rows.filter(has_text="good.ll")).to_have_attribute("aria-label", re.compile("Passed"))
    expect(rows.filter(has_text="bad.ll")).to_have_attribute("aria-label", re.compile("Failed"))
    expect(rows.filter(has_text="input.ll")).to_have_count(0)
    (folder / "good.ll").unlink()
    expect(rows.filter(has_text="good.ll")).to_have_count(0)
    window.run("View: Toggle Panel Visibility")


def test_a_dump_is_made_stepped_through_and_folded(show):
    window = show((HERE / "stores.ll").read_text())
    window.click("%5 = mul", "mul")
    window.run("irls: Run Passes")
    expect(window.picker).to_contain_text("Run passes on this file")
    window.picker.locator("input").fill("function(sroa,adce,adce,dse,instcombine)")
    window.press("Enter")
    expect(window.page.locator(".tab.active")).to_contain_text("IR Dump At Start")
    rows = window.picker.locator(".monaco-list-row")

    window.run("irls: Where Are Facts Gained")
    expect(rows.filter(has_text="At the start")).to_contain_text("nofree")
    window.press("Escape")
    window.run("irls: List the Passes That Changed")
    expect(rows).to_contain_text(["SROAPass", "DSEPass", "InstCombinePass"])
    window.choose("SROAPass")
    window.click("store i32 41, ptr %0", "41")
    window.run("irls: Which Pass Added or Removed")
    expect(rows).to_contain_text(["There at the start", "Changed by SROAPass", "Removed by DSEPass"])
    window.choose("Removed by")

    window.run("irls: Show This Pass's Diff")
    expect(window.page.locator(".tab", has_text="DSEPass on @overwrite")).to_be_visible()
    expect(window.page.locator(".monaco-diff-editor.side-by-side")).to_contain_text(words("store i32 41"))
    expect(window.page.locator(".editor-instance .monaco-editor.focused")).to_contain_text(words("IR Dump After"))
    window.press("Alt+.")
    expect(window.page.locator(".tab", has_text="InstCombinePass on @overwrite")).to_be_visible()
    expect(window.page.locator(".tab", has_text="DSEPass")).to_have_count(0)
    window.press("Alt+.")
    expect(window.notices).to_contain_text("No later pass changed @overwrite")
    window.press("Alt+,")
    expect(window.page.locator(".tab", has_text="DSEPass on @overwrite")).to_be_visible()

    window.page.locator(".tab", has_text="DSEPass on @overwrite").click(button="middle")
    expect(window.line("ADCEPass on overwrite")).to_have_count(2)
    window.run("irls: Fold the Passes That Changed Nothing")
    expect(window.line("ADCEPass on overwrite")).to_have_count(1)


def test_no_test_runs_until_the_workspace_is_trusted(tool, vsix, browser, llvm_bin, tmp_path, tmp_path_factory):
    test = tmp_path_factory.mktemp("untrusted") / "test.ll"
    test.write_text(f"; RUN: touch {tmp_path}/ran\n")
    configure(test, {"irls.test.enable": True, "irls": {"test": {"enable": True}}})
    with serve(tool("code-server"), vsix, tmp_path / "profile", {"irls.llvmBin": str(llvm_bin)}, False) as port:
        window = Workbench(browser, port, test)
        window.wait_for_status("up to date")
        window.run("irls: Run This Test")
        expect(window.notices).to_contain_text("untrusted workspace")
        expect(lens(window, "Run test")).to_have_count(0)
        assert not (tmp_path / "ran").exists()
        window.page.locator(".statusbar-item", has_text="Restricted Mode").click()
        window.page.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()
        expect(window.page.locator(".statusbar-item", has_text="Restricted Mode")).to_have_count(0)
        window.press("Escape")
        window.open(test)
        lens(window, "Run test").click()
        expect(window.notices).to_contain_text("The test passed")
        assert (tmp_path / "ran").exists()
        window.page.close()
