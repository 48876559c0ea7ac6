"""No error on what LLVM itself writes."""

import subprocess
from pathlib import Path

import pytest

from irls.document import Document
from irls.verify import check

TOUR = Path(__file__).parents[2] / "examples" / "tour.ll"


@pytest.mark.parametrize("seed", range(4))
def test_random_functions(tool, seed):
    text = subprocess.check_output([tool("llvm-stress-22"), f"-seed={seed}", "-size=200"], text=True)
    assert check(Document.parse(text)) == []


@pytest.mark.parametrize("option", ["-print-after-all", "-print-changed", "-print-changed=diff"])
def test_pass_dumps(tool, option):
    command = [tool("opt-22"), "-O1", "-disable-output", option, TOUR]
    document = Document.parse(subprocess.run(command, capture_output=True, text=True, check=True).stderr)
    assert len(document.modules) > 10
    assert check(document) == []
