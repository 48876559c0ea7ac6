"""VS Code for the tests that drive it. Set IRLS_VSIX to test a VSIX that is already built."""

import os
import shutil
from contextlib import ExitStack
from functools import cache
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
def furnish(workbench):
    """Puts beside the tour what must be there before its window opens. A module may override it."""
    return lambda tour: workbench.configure(tour, {})


@pytest.fixture(scope="module")
def windows(workbench, tool, vsix, browser, furnish, tmp_path_factory):
    """Gives the module's window, or with `anew` another one, in a new folder and profile."""

    @cache
    def opened():
        furnish(tour := Path(shutil.copy(workbench.TOUR, tmp_path_factory.mktemp("work"))))
        port = stack.enter_context(workbench.serve(tool("code-server"), vsix, tmp_path_factory.mktemp("profile")))
        window = workbench.Workbench(browser, port, tour)
        stack.callback(window.page.close)
        window.wait_for_status("up to date")
        return window

    def get(anew):
        if anew:
            stack.close()
            opened.cache_clear()
        return opened()

    with ExitStack() as stack:
        yield get


@pytest.fixture
def shared_window(windows, request):
    """Loading VS Code takes longer than any test, so the tests share a window until one has to be run again."""
    return windows(anew=request.node.execution_count > 1)


@pytest.fixture
def window(workbench, shared_window, request):
    """Shows a copy of the tour that is the test's own."""
    shared_window.replace_file(
        Path(shutil.copy(workbench.TOUR, shared_window.path.with_name(f"{request.node.name}.ll")))
    )
    shared_window.wait_for_status("up to date")
    return shared_window
