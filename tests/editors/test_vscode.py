"""The packaged extension in real VS Code. Set IRLS_VSIX to test a VSIX that is already built."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

if not os.environ.get("CI"):
    pytest.importorskip("playwright")

from editors.workbench import PROJECT, TOUR, Workbench, browse, build_vsix, serve
from playwright.sync_api import expect


def number(lines, text):
    return next(index for index, line in enumerate(lines, 1) if line.strip().startswith(text))


def tour_line(text):
    return number(TOUR.read_text().splitlines(), text)


@pytest.fixture(scope="module")
def vsix(tool, tmp_path_factory):
    tool("code-server")
    tool("npm")
    return Path(os.environ.get("IRLS_VSIX") or build_vsix(tmp_path_factory.mktemp("clone")))


@pytest.fixture(scope="module")
def browser(tool):
    with browse(tool("chromium")) as opened:
        yield opened


@pytest.fixture(scope="module")
def shared_window(tool, vsix, browser, tmp_path_factory):
    """Loading VS Code takes longer than any test, so the tests share a window."""
    tour = Path(shutil.copy(TOUR, tmp_path_factory.mktemp("work")))
    with serve(tool("code-server"), vsix, tmp_path_factory.mktemp("profile")) as port:
        opened = Workbench(browser, port, tour)
        opened.wait_for_status("up to date")
        yield opened
        opened.page.close()


@pytest.fixture
def window(shared_window, request):
    """Shows a copy of the tour that is the test's own."""
    shared_window.replace_file(Path(shutil.copy(TOUR, shared_window.path.with_name(f"{request.node.name}.ll"))))
    shared_window.wait_for_status("up to date")
    return shared_window


def configure(tour, settings):
    (tour.parent / ".vscode").mkdir(exist_ok=True)
    (tour.parent / ".vscode" / "settings.json").write_text(json.dumps(settings))


def test_the_bundle_is_portable_and_complete(vsix, tmp_path):
    with zipfile.ZipFile(vsix) as archive:
        assert not [name for name in archive.namelist() if name.endswith((".so", ".pyd", ".pyc"))]
        archive.extractall(tmp_path)
    command = [sys.executable, "-S", "-m", "irls", "check", TOUR]
    checked = subprocess.run(command, cwd=tmp_path / "extension/dist/server", capture_output=True, text=True)
    assert (checked.returncode, "heap-to-stack" in checked.stdout) == (0, True), checked.stderr


def test_the_grammar_gives_each_token_its_scope(tool):
    extension = PROJECT / "editors" / "vscode"
    checker = tool(str(extension / "node_modules" / ".bin" / "vscode-tmgrammar-test"))
    subprocess.run([checker, Path(__file__).with_name("grammar.txt")], cwd=extension, check=True)


def test_hints_remarks_hover_and_heap_to_stack(window):
    expect(window.line("void @fill(ptr").first).to_contain_text("captures(none)")
    window.click("%kept = call", "%kept")
    expect(window.hover()).to_contain_text("@remember")
    window.press("Escape")
    window.click("define internal void @remember", "%p")
    expect(window.hover()).to_contain_text("is stored")
    window.press("Escape")

    expect(window.page.locator(".squiggly-info").first).to_be_visible()
    window.click("%scratch = call", "%scratch")
    window.act(re.compile("stack"))
    expect(window.line("%scratch = alloca")).to_be_visible()
    window.wait_for_status("as of last save")
    assert not [line for line in window.save() if "call void @free" in line]
    window.wait_for_status("up to date")


def test_saving_renews_the_hints(window):
    header = window.line("define internal void @remember")
    expect(header).to_contain_text("nofree")
    expect(header).not_to_contain_text("captures(none)")
    window.click("store ptr %p, ptr @last", "store")
    window.press("Control+/")
    assert "  ; store ptr %p, ptr @last, align 8" in window.save()
    expect(header).to_contain_text("captures(none)")


def test_cuts_by_code_action_and_by_command(window):
    window.click("%scale = mul", "%scale")
    window.act("Cut (changes behaviour): Replace %scale with a new parameter")
    expect(window.line("%scale = mul")).to_have_count(0)
    window.click("%term = mul", "%term")
    window.run("irls: Cut Down")
    rows = window.page.locator(".action-widget:visible .monaco-list-row.action")
    expect(rows.first).to_contain_text("Cut (changes behaviour): Delete %term")
    expect(rows.filter(has_not_text="changes behaviour")).to_have_count(0)
    rows.filter(has_text="Keep only @scaled_mean").hover(force=True)
    rows.filter(has_text="Keep only @scaled_mean").click()
    expect(window.line("@last = global")).to_have_count(0)
    headers = [line for line in window.save() if line.startswith(("define", "declare"))]
    assert headers == ["define i64 @scaled_mean(ptr %values, i64 %n, i64 %k, i64 %scale) {"]


def test_moves_by_pick_up_by_picker_and_by_key(window):
    window.click("%next = add", "%next")
    window.act("Pick up")
    expect(window.line("%slot = getelementptr")).to_contain_text("%next")
    window.click("%slot = getelementptr", "%slot")
    window.act("before here")
    lines = window.save()
    assert number(lines, "%next") + 1 == number(lines, "%slot")

    window.click("%scale = mul", "%scale")
    window.press("Alt+m")
    window.picker.locator(".monaco-list-row", has_text="%empty = icmp").click()
    window.expect_cursor_on(tour_line("%empty"))
    window.press("Alt+j")
    window.expect_cursor_on(tour_line("%empty") + 1)
    lines = window.save()
    assert number(lines, "%empty") + 1 == number(lines, "%scale") < number(lines, "loop:")

    window.click("%total = add", "%total")
    window.press("Alt+k")
    expect(window.notices).to_contain_text("%term")
    expect(window.page.locator(".tab.dirty")).to_have_count(0)


def test_the_graph_follows_the_cursor_and_the_edits_and_leads_to_blocks(window):
    window.click("%scale = mul", "%scale")
    window.run("irls: Show Control-Flow Graph")
    expect(window.graph.locator(".node")).to_have_count(4)
    expect(window.graph.locator(".node.cursor")).to_have_attribute("aria-label", "%loop")
    overflows = "node => node.getBBox().width > node.querySelector('polygon').getBBox().width"
    assert not window.graph.locator(".node.cursor").evaluate(overflows)
    window.graph.get_by_role("link", name="%divide").click()
    window.expect_cursor_on(tour_line("divide:"))

    window.press("End")
    window.page.keyboard.insert_text("\n  br label %extra\nextra:")
    expect(window.graph.locator(".node")).to_have_count(5)
    window.press("Control+Home")
    window.click("%kept = call", "%kept")
    expect(window.graph.locator("#name")).to_have_text("@buffers")
    window.save()
    expect(window.graph.locator(".node.remark, .node.capture")).to_have_count(1)


def test_settings_apply_at_once_and_a_wrong_path_says_what_to_do(window):
    tour = window.path
    header = window.line("define internal void @fill")
    expect(header).to_contain_text("captures(none)")
    configure(tour, {"irls.hints.captures": False})
    expect(header).not_to_contain_text("captures(none)")
    expect(header).to_contain_text("nofree")

    configure(tour, {"irls.path": "missing/irls"})
    expect(window.notices).to_contain_text("Correct the setting irls.path")
    window.wait_for_status("not running")

    window.run("Notifications: Clear All Notifications")
    broken = tour.with_name("broken")
    broken.write_text('#!/bin/sh\n[ "$1" = --version ]\n')
    broken.chmod(0o755)
    configure(tour, {"irls.path": "./broken"})
    expect(window.notices.locator(".notification-toast")).to_have_text([re.compile("stopped as it started")])

    configure(tour, {})
    expect(header).to_contain_text("captures(none)")


def test_a_workspace_names_programs_only_once_trusted(tool, vsix, browser, tmp_path, tmp_path_factory):
    tour = Path(shutil.copy(TOUR, tmp_path_factory.mktemp("untrusted")))
    program, trace = tmp_path / "program", tmp_path / "ran"
    program.write_text(f"#!/bin/sh\ntouch '{trace}'\nexit 1\n")
    program.chmod(0o755)
    programs = {"path": str(program), "llvmAs": str(program)}
    configure(tour, {"irls": programs} | {f"irls.{key}": value for key, value in programs.items()})
    with serve(tool("code-server"), vsix, tmp_path / "profile", trusting=False) as port:
        window = Workbench(browser, port, tour)
        window.wait_for_status("up to date")
        assert not trace.exists()
        window.run("Workspaces: Manage Workspace Trust")
        window.page.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()
        expect(window.notices).to_contain_text("Cannot run")
        assert trace.exists()
        window.page.close()
