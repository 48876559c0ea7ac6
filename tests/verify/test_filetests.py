"""Each line of `filetests/` says all that is reported on it, as `; error CODE: part of the message`."""

import re
import subprocess
from pathlib import Path

import pytest

from irls.document import Document
from irls.verify import check

FILES = sorted(Path(__file__).with_name("filetests").glob("*.ll"))
EXPECTATION = re.compile(r"; (error|warning) ([\w-]+): (.*)")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_reports_what_the_comments_say(path, line_end):
    lines = path.read_text(encoding="utf-8").splitlines()
    expected = {number: found for number, line in enumerate(lines) if (found := EXPECTATION.search(line))}
    document = Document.parse(line_end.join(lines))
    reported = [(document.position(problem.start)[0], problem) for problem in check(document)]
    assert [(line, each.severity, each.code) for line, each in reported] == [
        (line, *found.group(1, 2)) for line, found in expected.items()
    ]
    for line, problem in reported:
        assert expected[line][3] in problem.message


@pytest.mark.parametrize("path", [p for p in FILES if "split-file" in p.read_text("utf-8")], ids=lambda path: path.stem)
def test_llvm_rejects_exactly_the_sections_with_errors(path, tool):
    for section in path.read_text(encoding="utf-8").split("\n;--- ")[1:]:
        name, text = section.split("\n", 1)
        done = subprocess.run([tool("llvm-as-22"), "-disable-output"], input=text.encode(), capture_output=True)
        assert bool(done.returncode) == bool(re.search("; error |; warning unknown-word| rejects this", text)), name


def test_every_code_is_documented():
    manual = Path(__file__).parents[2].joinpath("docs", "diagnostics.md").read_text(encoding="utf-8")
    codes = {found[2] for path in FILES for found in EXPECTATION.finditer(path.read_text(encoding="utf-8"))}
    assert sorted(code for code in codes if f"| `{code}` |" not in manual) == []
