import pytest
from differential.trial import Tools


@pytest.fixture(scope="session")
def tools(tool, tmp_path_factory):
    return Tools.build(tool("lli-22"), tool("opt-22"), tool("clang-22"), tmp_path_factory.mktemp("monitor"))
