"""The packaged extension in real VS Code."""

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

from editors.workbench import PROJECT, TOUR, TRIED_AGAIN, Workbench, configure, serve, wait_until, words, write_program
from playwright.sync_api import expect

pytestmark = TRIED_AGAIN


def number(lines, text):
    return next(index for index, line in enumerate(lines, 1) if line.strip().startswith(text))


def tour_line(text):
    return number(TOUR.read_text().splitlines(), text)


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


def test_every_cut_in_turn(window):
    script = json.loads(Path(__file__).with_name("cuts.json").read_text())
    window.replace_file(Path(shutil.copy(Path(__file__).with_name("cuts.ll"), window.path.parent)))
    window.wait_for_status("up to date")
    forgotten = window.notices.get_by_text("Actual command not found")

    def cut(line, word, title, gone):
        window.click(line, word)
        window.act(title)
        wait_until(lambda: not window.line(gone).count() or forgotten.count(), title)
        if forgotten.count():
            window.run("Notifications: Clear All Notifications")
            expect(forgotten).to_have_count(0)
        return not window.line(gone).count()

    for step in script["steps"]:
        expect(window.line(step["gone"]).first).to_be_visible()
        assert any(cut(**step) for _ in range(3))
    assert window.save() == script["result"]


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


def test_a_large_graph_starts_at_its_entry_and_survives_zooming_out_and_a_narrow_window(window):
    cases = range(40)
    arms = "".join(f"arm{n}:\n  %v{n} = add i32 %selector, {n}\n  br label %done\n" for n in cases)
    targets = " ".join(f"i32 {n}, label %arm{n}" for n in cases)
    body = f"entry:\n  switch i32 %selector, label %done [ {targets} ]\n{arms}done:\n  ret void\n"
    window.path.write_text(f"define void @_ZN5space4wideEi(i32 %selector) {{\n{body}}}\n")
    window.click("define void @_ZN5space", "define")
    window.run("irls: Show Control-Flow Graph")
    expect(window.graph.locator("#name")).to_have_text("space::wide(int)")
    entry, arm = (window.graph.get_by_role("link", name=name, exact=True) for name in ("%entry", "%arm3"))
    expect(entry).to_be_in_viewport(ratio=0.9)

    window.graph.locator("#fit").click()
    expect(window.graph.locator(".outline .node")).to_have_count(42)
    expect(arm).to_be_in_viewport(ratio=1)
    expect(arm.locator("polygon")).to_have_css("vector-effect", "non-scaling-stroke")
    expect(arm.locator("text").first).to_be_hidden()
    entry.click()
    expect(entry.locator("text").first).to_be_visible()

    window.click("%v3 = add", "add")
    expect(arm).to_have_class(re.compile("cursor"))
    size = window.page.viewport_size
    window.page.set_viewport_size({"width": 760, "height": 700})
    wait_until(lambda: window.graph.locator("main").evaluate("main => main.clientWidth") < 380, "the narrow panel")
    expect(arm).to_be_in_viewport(ratio=0.7)
    for part in ("#name", "#zoom-out", "#fit"):
        expect(window.graph.locator(part)).to_be_in_viewport(ratio=1)
    assert window.graph.locator("#name").evaluate("name => name.scrollWidth <= name.clientWidth")
    window.page.set_viewport_size(size)


def test_a_function_is_typed_from_nothing(window):
    window.run("File: New Untitled Text File")
    window.run("Change Language Mode")
    window.choose("LLVM IR")
    window.wait_for_status("up to date")
    suggestions = window.page.locator(".suggest-widget.visible")
    window.type("define void @f(ptr %pointer, i32 %v) {\nentry:\nbr label %loop.end\nloop.end:\nbr label %loop")
    expect(suggestions).to_contain_text("%loop.end")
    window.type("\nloop:\n%w = add i64 %v, 1\nstore i64 %w, ptr %poi")
    expect(suggestions).to_contain_text("%pointer")
    window.press("Tab")
    window.type("\ncall void @f(ptr null, ")
    expect(window.page.locator(".parameter-hints-widget .parameter.active")).to_have_text("i32 %v")
    window.type("i32 0)\nret voi")
    expect(suggestions).to_contain_text("void")
    window.type("d\n; end")
    expect(window.page.locator(".squiggly-error")).to_have_count(1)
    window.click("%w = add", "%v")
    window.act("sext")
    expect(window.line("define void @f")).to_contain_text("captures(none)")
    window.wait_for_status("up to date")
    assert window.drawn()[1:] == [
        "entry:",
        "  br label %loop.end",
        "loop.end:",
        "  br label %loop",
        "loop:",
        "  %v.i64 = sext i32 %v to i64",
        "  %w = add i64 %v.i64, 1",
        "  store i64 %w, ptr %pointer",
        "  call void @f(ptr null, i32 0)",
        "  ret void",
        "  ; end",
        "}",
    ]


def test_a_clean_tab_is_current_and_few_remarks_are_problems(window):
    header = window.line("define internal void @remember")
    expect(window.page.locator("#status\\.problems")).to_have_attribute("aria-label", "Infos: 1")
    for back in (lambda: window.press("Control+z"), lambda: window.run("File: Revert File")):
        window.click("store ptr %p, ptr @last", "store")
        window.press("Control+/")
        expect(header).to_contain_text(words("save to analyse"))
        back()
        expect(header).to_contain_text("nofree")
        window.wait_for_status("up to date")
    window.path.write_text(TOUR.read_text().replace("store ptr %p, ptr @last", "store ptr null, ptr @last"))
    expect(header).to_contain_text("captures(none)")
    window.wait_for_status("up to date")
    hover = window.point_at(header.get_by_text("captures(none)"))
    expect(hover).to_contain_text(re.compile("deduced: .*escape", re.DOTALL))


def test_a_callee_in_a_dump_leads_to_its_latest_version(window):
    dump = Path(shutil.copy(Path(__file__).with_name("passes.ll"), window.path.parent))
    window.path.write_text("define void @sum(ptr %input) {\n  ret void\n}\n")
    expect(window.line("%input")).to_be_visible()
    window.run("View: Keep Editor")
    window.open(dump)
    window.click("call void @sum", "@sum")
    window.press("F12")
    window.expect_cursor_on(number(dump.read_text().splitlines(), "define void @sum(ptr %latest"))
    expect(window.page.locator(".tab.active")).to_contain_text(dump.name)


def test_settings_apply_at_once_and_a_wrong_path_says_why_until_it_is_mended(window):
    tour, toasts = window.path, window.notices.locator(".notification-toast")
    header = window.line("define internal void @fill")
    window.run("Notifications: Clear All Notifications")
    expect(header).to_contain_text("captures(none)")
    configure(tour, {"irls.hints.captures": False})
    expect(header).not_to_contain_text("captures(none)")
    expect(header).to_contain_text("nofree")

    write_program(tour.with_name("right"), f"PYTHONPATH='{PROJECT}' exec '{sys.executable}' -m irls \"$@\"")
    write_program(tour.with_name("as"), "echo '<stdin>:6:1: error: not today' >&2; exit 1")
    configure(tour, {"irls.path": "./right", "irls.llvmAs": "./as"})
    expect(header).to_contain_text("captures(none)")
    expect(toasts).to_have_count(0)
    window.click("store i64 7", "store")
    window.press("Control+/")
    window.save()
    expect(window.page.locator("#status\\.problems")).to_have_attribute("aria-label", re.compile("Errors: 1"))

    write_program(tour.with_name("failing"), "echo no such module >&2; exit 3")
    write_program(tour.with_name("broken"), '[ "$1" = --version ]')
    for path, cause in {
        "missing/irls": "does not exist. Correct the setting irls.path",
        "./.vscode": "it is a folder",
        f"./{tour.name}": "it is not executable",
        "no-such-irls": "no such program on PATH",
        "./failing": "no such module",
        "./broken": "stopped as it started",
    }.items():
        configure(tour, {"irls.path": path})
        expect(toasts).to_have_text([re.compile(cause)])
        window.wait_for_status("not running")
    toasts.get_by_text("Open Settings").click()
    expect(window.page.locator('.setting-item-contents[data-key="irls.path"] input')).to_have_value("./broken")
    window.press("Control+w")

    configure(tour, {})
    window.wait_for_status("up to date")
    window.run("Notifications: Show Notifications")
    expect(window.page.locator(".notifications-center")).to_contain_text("No new notifications", ignore_case=True)


def test_a_workspace_names_programs_only_once_trusted(tool, vsix, browser, tmp_path, tmp_path_factory):
    tour = Path(shutil.copy(TOUR, tmp_path_factory.mktemp("untrusted")))
    program, trace = tmp_path / "program", tmp_path / "ran"
    write_program(program, f"touch '{trace}'; exit 1")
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

        # With no value in the workspace, the page that has the setting is the remote machine's.
        configure(tour, {})
        expect(window.notices.locator(".notification-toast")).to_have_count(0)
        window.run("Preferences: Open Remote Settings (JSON)")
        expect(window.page.get_by_role("textbox", name=re.compile(r"^settings\.json"))).to_be_attached()
        (tmp_path / "profile/data/Machine/settings.json").write_text(json.dumps({"irls.path": "/missing/irls"}))
        window.notices.get_by_text("Open Settings").click()
        expect(window.page.locator('.setting-item-contents[data-key="irls.path"] input')).to_have_value("/missing/irls")
        window.page.close()


def test_the_allocations_view_leads_to_the_source_and_to_the_ir(window):
    for name in ("inlined.c", "inlined.ll"):
        copy = Path(shutil.copy(PROJECT / "tests" / "allocations" / name, window.path.parent))
    view = window.page.locator(".pane", has=window.page.locator(".pane-header", has_text="Heap Allocations"))
    rows, active = view.locator(".monaco-list-row"), window.page.locator(".editor-group-container.active .tab.active")
    window.run("irls: Show Heap Allocations")
    expect(rows.nth(1)).to_contain_text("%scratch")
    expect(view).to_contain_text("Compile with -g")

    window.open(copy)
    expect(rows).to_contain_text(["on the stack", "16 bytes", "outlive", "4 bytes", "escape", "2 copies"])
    rows.nth(1).click()
    expect(active).to_contain_text("inlined.c")
    window.expect_cursor_on(7)
    rows.nth(3).hover()
    rows.nth(3).get_by_role("button", name="Go to IR").click()
    expect(active).to_contain_text("inlined.ll")
    window.expect_cursor_on(17)

    window.click("store ptr %p, ptr @last", "store")
    window.press("Control+/")
    expect(view).to_contain_text("The text has changed")
    window.save()
    expect(rows).to_contain_text(["on the stack", "4 to 16 bytes", "escape", "2 copies"])
    rows.nth(3).locator(".monaco-tl-twistie").click()
    rows.filter(has_text="IR line 11, in fill").click()
    window.expect_cursor_on(11)
