import os
import shutil

import pytest


@pytest.fixture(scope="session")
def tool():
    """Finds an outside program. Where it is missing the test skips, but fails in CI."""

    def find(name):
        if path := shutil.which(name):
            return path
        if os.environ.get("CI"):
            pytest.fail(f"{name} is not installed, and CI skips nothing")
        pytest.skip(f"{name} is not installed")

    return find
