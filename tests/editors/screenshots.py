"""Makes the pictures in docs/images from examples/tour.ll, in real VS Code: python tests/editors/screenshots.py"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect
from workbench import PROJECT, TOUR, Workbench, browse, build_vsix, serve

IMAGES = PROJECT / "docs" / "images"
LOOK = {
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.activityBar.location": "hidden",
    "breadcrumbs.enabled": False,
    "editor.stickyScroll.enabled": False,
    "editor.hover.above": False,
    "editor.fontFamily": "DejaVu Sans Mono",
    "editor.fontSize": 13,
}


def shoot(window, name):
    window.page.wait_for_timeout(1000)  # Widgets fade in.
    window.page.screenshot(path=IMAGES / name)


def take_pictures(window):
    window.wait_for_status("up to date")
    window.run("View: Close Primary Side Bar")
    expect(window.line("define internal void @fill")).to_contain_text("captures(none)")
    window.click("%kept = call", "%kept")
    expect(window.hover()).to_contain_text("@remember")
    shoot(window, "remark.png")
    window.press("Escape")

    window.press("Control+End")
    window.click("%scale = mul", "%scale")
    window.run("irls: Show Control-Flow Graph")
    expect(window.graph.locator(".node.cursor")).to_be_visible()
    window.page.mouse.move(0, 0)
    shoot(window, "graph.png")

    window.run("View: Close Editors in Other Groups")
    window.page.mouse.move(0, 0)
    window.press("Alt+m")
    expect(window.picker).to_contain_text("%empty = icmp")
    shoot(window, "move.png")


def main():
    code_server, chromium = shutil.which("code-server"), shutil.which("chromium")
    if not (code_server and chromium):
        sys.exit("code-server and chromium must be on PATH; `source .ci/editors` installs them.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        vsix = os.environ.get("IRLS_VSIX") or build_vsix(scratch)
        (scratch / "examples").mkdir()
        tour = Path(shutil.copy(TOUR, scratch / "examples"))
        with serve(code_server, vsix, scratch / "profile", LOOK) as port, browse(chromium) as browser:
            take_pictures(Workbench(browser, port, tour, width=1380, height=760, scale=1.25))


if __name__ == "__main__":
    main()
