"""Each file of cases/ holds several small projects, whose files are checked by the real command line.

`;;; name [--flag]` starts a project and `;; file` one of its files. In a file, `; HOLDS @f %p: text` says that this
stands in that row of `irls facts`, `; LACKS` that it does not, and `; WARNS code other.ll` that a line has that
warning, with notes in just those other files. A warning that is not expected fails.
"""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from irls.cli import main

PROJECTS = [
    part
    for path in sorted(Path(__file__).with_name("cases").glob("*.ll"))
    for part in re.split(r"(?m)^;;; ", path.read_text("utf-8"))[1:]
]


def rows(output):
    found = {}
    for block in output.split("\n\n"):
        title, *lines = block.strip().split("\n")
        for line in lines:
            position, _, words = line.strip().partition(": ")
            found.setdefault(
                f"{title.split()[0]} {position.partition(' (')[0]}", "" if line.startswith("    ") else words
            )
    return found


@pytest.mark.parametrize("project", PROJECTS, ids=lambda text: text.split()[0])
def test_case(write, monkeypatch, project):
    heading, *files = re.split(r"(?m)^;; (\w+)\n", project.replace("PADDING", " " * 10_000))
    texts, flags = (
        dict(zip(files[::2], files[1::2], strict=True)),
        ["--project", ".", *heading.split("\n")[0].split()[1:]],
    )
    monkeypatch.chdir(write(**texts))

    def irls(*arguments):
        return CliRunner().invoke(main, [*arguments, *flags], catch_exceptions=False).stdout

    assert re.search("HOLDS|LACKS|WARNS", project)
    for name, text in texts.items():
        claims = re.findall(r"; (HOLDS|LACKS) (@\S+ \S+): (.+)", text)
        facts = rows(output := irls("facts", f"{name}.ll")) if claims else {}
        for verb, row, words in claims:
            assert row.split()[0] in output and (words in facts.get(row, "")) == (verb == "HOLDS"), output
        expected = [
            (number, *found.groups())
            for number, line in enumerate(text.split("\n"), 1)
            if (found := re.search(r"; WARNS (\S+) ?(\S*)", line))
        ]
        reported = json.loads(irls("check", f"{name}.ll", "--format", "json"))
        assert "\0" not in str([each["message"] for found in reported for each in (found, *found["notes"])])
        warnings = [each for each in reported if each["severity"] == "warning"]
        paths = [",".join(dict.fromkeys(note["path"] for note in each["notes"] if "path" in note)) for each in warnings]
        assert [(each["line"], each["code"], path) for each, path in zip(warnings, paths, strict=True)] == expected
