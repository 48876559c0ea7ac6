"""Filetests. `; code [fix][: text | text]` marks each warning; any other fails. The texts are of its message or notes.

`fix` says that it has a quick fix, which must leave valid IR with fewer such warnings.
"""

import re
from collections import Counter
from pathlib import Path

import pytest

import irls
from irls.document import Document
from irls.engine import analyse
from irls.refactor.remedies import call_remedies, remedy
from irls.settings import Settings

FILES = sorted(Path(__file__).parent.glob("*.ll"))
MARK = re.compile(r"^  .* ; ([a-z-]+)( fix)?(?:: (.*))?$")
each_file = pytest.mark.parametrize("file", FILES, ids=[file.name for file in FILES])


def marks(text):
    return {number: found for number, line in enumerate(text.split("\n"), 1) if (found := MARK.match(line))}


def warnings(text):
    return [each for each in irls.check(text) if each.severity != "remark"]


@each_file
def test_warnings_stand_on_the_marked_lines_only(file):
    text = file.read_text()
    found, marked = warnings(text), marks(text)
    assert {(each.place.line, each.code) for each in found} == {(line, mark[1]) for line, mark in marked.items()}
    assert len(found) == len(marked)
    for each in found:
        said = " ".join([each.message, *(note for _, note in each.notes)])
        assert [part for part in (marked[each.place.line][3] or "").split(" | ") if part not in said] == [], said


def quick_fixes(document):
    for function in analyse(document, Settings()).functions():
        changes = [(each.at, each.code, remedy(document, function, each)) for each in function.findings]
        changes += [(at, *each) for at in function.summary.sites for each in call_remedies(document, function, at)]
        for at, code, change in changes:
            if change:
                yield (
                    document.position(document.start_of(function.entity) + function.body.starts[at])[0] + 1,
                    code,
                    change,
                )


@each_file
def test_each_quick_fix_mends_its_warning(file):
    text = file.read_text()
    document, marked = Document.parse(text), marks(text)
    fixes = [each for each in quick_fixes(document) if each[0] in marked]
    assert {line for line, _, _ in fixes} == {line for line, mark in marked.items() if mark[2]}
    before = Counter(mark[1] for mark in marked.values())
    for line, code, change in fixes:
        after = warnings(document.edit(*change.edits).text)
        assert not [each for each in after if each.severity == "error"], line
        assert Counter(each.code for each in after)[code] < before[code], line
