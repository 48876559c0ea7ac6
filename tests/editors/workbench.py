"""Drives real VS Code: code-server on loopback, seen through Chromium. For the tests and the screenshots."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect, sync_playwright

PROJECT = Path(__file__).parents[2]
TOUR = PROJECT / "examples" / "tour.ll"
PATIENCE_MS = 120_000
MOMENT_MS = 5_000
TRIED_AGAIN = pytest.mark.flaky(reruns=2)
"""VS Code loses a key or a click now and then, so a test gets three windows. pytest's summary counts the reruns."""
QUIET = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoUpdate": False,
    "extensions.autoCheckUpdates": False,
    "workbench.enableExperiments": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "files.hotExit": "off",
    # VS Code indents no line that its background tokenizer has yet to reach, which on a busy machine is most.
    "editor.experimental.asyncTokenization": False,
    # A webview takes the focus a moment after the editor beside it closes, and would shut a picker opened meanwhile.
    "workbench.quickOpen.closeOnFocusLost": False,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
}


def build_vsix(scratch):
    """Runs the documented command in a copy of the sources, as after a fresh clone."""
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, scratch)
    for name in ("irls", "editors/vscode"):
        built = shutil.ignore_patterns("node_modules", "dist", "*.vsix", "__pycache__")
        shutil.copytree(PROJECT / name, scratch / name, ignore=built)
    command = ["npm", "--prefix", "editors/vscode", "run", "package"]
    subprocess.run(command, cwd=scratch, env=os.environ | {"PYTHON": sys.executable}, check=True)
    return scratch / "editors" / "vscode" / "irls.vsix"


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


@contextmanager
def serve(code_server, vsix, home, settings=None, trusting=True):
    """Installs the VSIX in a new profile under `home`, and yields the port that VS Code is served on."""
    (home / "data" / "User").mkdir(parents=True)
    (home / "data" / "User" / "settings.json").write_text(json.dumps(QUIET | (settings or {})))
    environment = os.environ | {
        # conda-forge's launcher takes Node from PATH, and needs the one beside it.
        "PATH": f"{Path(code_server).parent}{os.pathsep}{os.environ['PATH']}",
        "EXTENSIONS_GALLERY": "{}",
        "XDG_CONFIG_HOME": str(home / "config"),
        "XDG_DATA_HOME": str(home / "share"),
    }
    profile = [code_server, "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    subprocess.run([*profile, "--install-extension", vsix], env=environment, check=True)
    flags = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy".split()
    flags += ["--disable-workspace-trust"] if trusting else []
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*profile, *flags], env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        yield int(wait_until(lambda: re.search(r"http://127\.0\.0\.1:(\d+)", log.read_text()), "code-server")[1])
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def browse(chromium):
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def configure(file, settings):
    """An open window takes these up some time later: write them before it opens, or wait for their effect."""
    (file.parent / ".vscode").mkdir(exist_ok=True)
    (file.parent / ".vscode" / "settings.json").write_text(json.dumps(settings))


def write_program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def words(text):
    """A pattern for `text` as the editor draws it, with no-break spaces."""
    return re.compile(r"\s+".join(re.escape(word).replace("/", r"\/") for word in text.split()))


class Workbench:
    """One window, with one file open and its folder as the workspace."""

    def __init__(self, browser, port, path, width=1400, height=1200, scale=1):
        self.path = path
        self.page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        payload = json.dumps([["openFile", f"vscode-remote://127.0.0.1:{port}{path}"]])
        self.page.goto(f"http://127.0.0.1:{port}/?{urlencode({'folder': path.parent, 'payload': payload})}")
        # Playwright waits for ever to click on a word whose middle lies under the cursor.
        self.page.add_style_tag(content=".cursors-layer .cursor { pointer-events: none }")
        self.status = self.page.locator(".statusbar-item", has_text="irls:")
        self.picker = self.page.locator(".quick-input-widget")
        self.notices = self.page.locator(".notifications-toasts")
        self.graph = self.page.frame_locator("iframe.webview").frame_locator("#active-frame")
        self.press = self.page.keyboard.press

    def wait_for_status(self, text):
        expect(self.status).to_contain_text(text)

    def line(self, text):
        """The drawn lines that hold `text`, inlay hints included."""
        return self.page.locator(".editor-instance .view-line", has_text=words(text))

    def click(self, text, word):
        """Puts the cursor on `word` in the line that holds `text`."""
        self.line(text).get_by_text(word).first.click()

    def expect_cursor_on(self, line_number):
        expect(self.page.locator(".statusbar-item", has_text=words(f"Ln {line_number},"))).to_be_visible()

    def run(self, command):
        self._pick("F1", f">{command}", command)

    def replace_file(self, path):
        """Closes every editor, dropping unsaved edits, and opens `path`."""
        self.press("Escape")
        self.run("View: Focus First Editor Group")
        self.run("View: Revert and Close Editor")
        self.run("View: Close All Editors")
        expect(self.status).to_be_hidden()
        self.open(path)

    def open(self, path):
        self._pick("Control+p", str(path), path.name)
        self.path = path

    def _pick(self, key, typed, item):
        """Opens a picker with `key`, and takes `item`. Keys that are sent while the focus moves are lost."""
        row = self.picker.locator(".monaco-list-row", has_text=item).first

        def offered():
            if not self.picker.is_visible():
                self.press(key)
            with suppress(PlaywrightTimeoutError):
                self.picker.locator("input").fill(typed, timeout=MOMENT_MS)
                row.wait_for(timeout=MOMENT_MS)
            return row.is_visible() and self.picker.locator("input").input_value() == typed

        wait_until(offered, f"{item} in the picker")
        row.click()

    def choose(self, item):
        self.picker.locator("input").fill(item)
        self.picker.locator(".monaco-list-row", has_text=item).first.click()

    def type(self, text):
        """With a person's pauses: VS Code closes brackets and indents only once it has had an idle moment."""
        for key in text:
            self.page.evaluate("() => new Promise(done => requestIdleCallback(done))")
            self.page.keyboard.type(key)

    def drawn(self):
        """The lines in view, in their order, with their hints."""
        placed = "lines => lines.map(line => [line.offsetTop, line.textContent])"
        lines = self.page.locator(".editor-instance .view-line").evaluate_all(placed)
        return [text.replace("\xa0", " ") for _, text in sorted(lines)]

    def hover(self):
        """At the cursor."""
        return self._hover_after(lambda: [self.press(key) for key in ("Control+k", "Control+i")])

    def point_at(self, place):
        return self._hover_after(place.hover)

    def _hover_after(self, ask):
        """VS Code drops a hover when the hints are drawn again meanwhile, and shows no other until it is asked."""
        hover = self.page.locator(".monaco-hover:visible")

        def shown():
            self.page.mouse.move(0, 0)
            ask()
            with suppress(PlaywrightTimeoutError):
                hover.first.wait_for(timeout=MOMENT_MS)
            return hover.count()

        wait_until(shown, "the hover")
        return hover

    def act(self, title):
        """Runs the code action at the cursor whose title matches."""
        menu = self.page.locator(".action-widget:visible")
        nothing = self.page.locator(".monaco-editor-overlaymessage:visible")

        def open_menu():
            # VS Code's own request, a moment after the cursor moves, can cancel this one.
            self.press("Escape")
            expect(nothing).to_be_hidden()
            self.press("Control+.")
            expect(menu.or_(nothing).first).to_be_visible()
            return menu.is_visible()

        # That request also follows new diagnostics, and makes VS Code forget the commands of a menu that is open.
        self.page.wait_for_timeout(1000)
        wait_until(open_menu, "the code actions")
        row = menu.locator(".monaco-list-row.action", has_text=title).first
        # The menu ignores the mouse until it has moved.
        row.hover(force=True)
        row.click()

    def save(self):
        """Saves an edit that has been made or asked for, and returns the file's lines."""
        before = self.path.read_bytes()
        expect(self.page.locator(".tab.dirty")).to_be_visible()
        self.press("Control+s")
        expect(self.page.locator(".tab.dirty")).to_have_count(0)
        wait_until(lambda: self.path.read_bytes() != before, "the save")
        return self.path.read_text().splitlines()
