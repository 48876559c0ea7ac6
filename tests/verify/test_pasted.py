"""Pasted text gets one message that names the cause, and its fix gives back the text."""

import re

import pytest

from irls.document import Document
from irls.text import apply_edits
from irls.verify import check

CLEAN = """; ModuleID = 'a.c'
@s = constant [4 x i8] c"a b\\00"

declare i32 @printf(i8*, ...)

define i32 @main(i32* %p, i8 addrspace(1)** %q) {
  %a = load volatile i32, i32* %p, !x !0
  %b = load i8 addrspace(1)*, i8 addrspace(1)** %q
  %c = getelementptr inbounds i8, i8 addrspace(1)* %b, i32 1
  %r = call i32 (i8*, ...) @printf(i8* getelementptr inbounds ([4 x i8], [4 x i8]* @s, i32 0, i32 0))
  ret i32 %r
}

!0 = !{!"x", i32 1}
"""
OLD = re.sub(r"i32, (?=i32\*)|i8 addrspace\(1\)\*, |i8, |\[4 x i8\], ", "", CLEAN)
OLD = OLD.replace("...) @", "...)* @").replace('!{!"x"', 'metadata !{metadata !"x"')
COLOURED = re.sub(r";.*|\b(?:i32|define|ret)\b|%\w", "\x1b[1;33m\\g<0>\x1b[0m", CLEAN)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"```llvm\n{CLEAN}```\n", "Markdown"),
        (f"~~~\n{CLEAN}~~~", "Markdown"),
        (CLEAN.replace("\n  ", "\n\xa0\xa0").replace("define ", "define\xa0"), "no-break"),
        (CLEAN.replace("ret", "\u200bret"), "invisible"),
        (CLEAN.replace('"x"', "\u201cx\u201d"), "curly"),
        (COLOURED, "colour codes"),
        (COLOURED.replace("\x1b", "^["), "colour codes"),
        (f"a.c:1:5: warning: unused\n    1 | int x;\n      |     ^\n1 warning generated.\n{CLEAN}", "tool's message"),
        (OLD, "before LLVM 3.7"),
    ],
    ids=lambda each: each if len(each) < 20 else "",
)
def test_one_message_and_its_fix(text, cause, line_end):
    text = text.replace("\n", line_end)
    [problem] = check(Document.parse(text))
    assert cause in problem.message
    assert apply_edits(text, problem.fixes[0].edits) == CLEAN.replace("\n", line_end)


@pytest.mark.parametrize("errors", ["surrogateescape", "replace"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16(encoding, errors):
    text = CLEAN.encode(encoding).decode("utf-8", errors)
    [problem] = check(Document.parse(text))
    assert "UTF-16" in problem.message
    assert apply_edits(text, problem.fixes[0].edits) == CLEAN
    [problem] = check(Document.parse((CLEAN + "; \u0416").encode(encoding).decode("utf-8", errors)))
    assert problem.fixes == ()


@pytest.mark.parametrize("name", ["@main(int*, char**)", "@a::b<int>::main(int) const"])
def test_a_demangled_name(name):
    [problem] = check(Document.parse(CLEAN.replace("@main", name)))
    assert "demangled" in problem.message


def test_strings_and_comments_may_hold_anything():
    text = CLEAN.replace('"x"', '"\xa0\x1b[0m\u201c@a::b"').replace("  ret", "; ``` \xa0 load i32* %p\n  rte")
    assert [problem.code for problem in check(Document.parse(text))] == ["syntax"]


def test_one_old_load_hides_no_other_mistake():
    text = CLEAN.replace("i32, i32* %p", "i32* %p").replace("ret i32 %r", "ret i32 %z")
    assert [problem.code for problem in check(Document.parse(text))] == ["old-syntax", "undefined-local"]


def test_a_load_of_a_pointer_that_lacks_its_address_is_not_old():
    text = CLEAN.replace("i32, i32* %p", "ptr %p")
    assert [problem.code for problem in check(Document.parse(text))] == ["syntax"]
