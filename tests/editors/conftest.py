"""VS Code for the tests that drive it. Set IRLS_VSIX to test a VSIX that is already built."""

import os
import shutil
from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def workbench():
    """It needs Playwright, which Neovim's tests do not."""
    return import_module("editors.workbench")


@pytest.fixture(scope="session")
def vsix(workbench, tool, tmp_path_factory):
    tool("code-server")
    tool("npm")
    return Path(os.environ.get("IRLS_VSIX") or workbench.build_vsix(tmp_path_factory.mktemp("clone")))


@pytest.fixture(scope="module")
def browser(workbench, tool):
    with workbench.browse(tool("chromium")) as opened:
        yield opened


@pytest.fixture(scope="module")
def shared_window(workbench, tool, vsix, browser, tmp_path_factory):
    """Loading VS Code takes longer than any test, so the tests share a window."""
    tour = Path(shutil.copy(workbench.TOUR, tmp_path_factory.mktemp("work")))
    with workbench.serve(tool("code-server"), vsix, tmp_path_factory.mktemp("profile")) as port:
        opened = workbench.Workbench(browser, port, tour)
        opened.wait_for_status("up to date")
        yield opened
        opened.page.close()


@pytest.fixture
def window(workbench, shared_window, request):
    """Shows a copy of the tour that is the test's own."""
    shared_window.replace_file(
        Path(shutil.copy(workbench.TOUR, shared_window.path.with_name(f"{request.node.name}.ll")))
    )
    shared_window.wait_for_status("up to date")
    return shared_window
