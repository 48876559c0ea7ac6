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
LINES = CLEAN.splitlines(keepends=True)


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
        (CLEAN.replace("define", "\u202adefine\u200e"), "invisible"),
        (CLEAN.replace('"', "&quot;").replace("  %", "&nbsp;&nbsp;%"), "HTML"),
        ("".join(f"> {line}" for line in LINES), "quoted"),
        ("".join(f"> > {line}" for line in LINES), "quoted"),
        ("".join(f"{number:3}: {line}" for number, line in enumerate(LINES, 1)), "their numbers"),
        ("".join(f"{number:6}\t{line}" for number, line in enumerate(LINES, 1)), "their numbers"),
        ("--- a/a.ll\n+++ b/a.ll\n@@ -1 +1,14 @@\n-@old = global i8 0\n+" + "+".join(LINES), "diff"),
        (CLEAN.replace("@s =", "```@s =") + "```", "Markdown"),
        (CLEAN.replace("\n}", "\n}```"), "Markdown"),
        (CLEAN.replace("\n  ", "\n\udca0\udca0"), "no-break"),
        (CLEAN.replace("i32 ", "[0;32mi32[0m "), "colour codes"),
        (CLEAN.replace("i32 ", "\x1b[38:2::1:2:3mi32\x1b(B\x1b[m "), "colour codes"),
        ("".join(f"2025-01-02T03:04:05.1234567Z {line}" for line in LINES), "a time"),
        (f"$ clang -S -emit-llvm a.c -o -\n{CLEAN}$ ", "prompt"),
        (f"PS C:\\src> clang -S -emit-llvm a.c -o -\n{CLEAN}", "prompt"),
        (f"BISECT: running pass (1) sroa on main\n{CLEAN}", "tool's message"),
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
    text = CLEAN.replace('"x"', '"\xa0\x1b[0m\u201c@a::b"').replace("  ret", "; ``` [5ms] \xa0 load i32* %p\n  rte")
    assert [problem.code for problem in check(Document.parse(text))] == ["syntax"]


def test_one_old_load_hides_no_other_mistake():
    text = CLEAN.replace("i32, i32* %p", "i32* %p").replace("ret i32 %r", "ret i32 %z")
    assert [problem.code for problem in check(Document.parse(text))] == ["old-syntax", "undefined-local"]


def test_a_load_of_a_pointer_that_lacks_its_address_is_not_old():
    text = CLEAN.replace("i32, i32* %p", "ptr %p")
    assert [problem.code for problem in check(Document.parse(text))] == ["syntax"]


def test_a_typeset_minus():
    text = "@a = global i32 \u22121\n"
    [problem] = check(Document.parse(text))
    assert apply_edits(text, problem.fixes[0].edits) == "@a = global i32 -1\n"


@pytest.mark.parametrize(("character", "name"), [("\x07", "U+0007"), ("\u2028", "U+2028 (line separator)")])
def test_any_other_invisible_character_is_named(character, name):
    text = CLEAN.replace("ret", "ret" + character)
    [problem] = check(Document.parse(text))
    assert name in problem.message
    assert apply_edits(text, problem.fixes[0].edits) == CLEAN


def test_instructions_without_their_function():
    [problem] = check(Document.parse("".join(LINES[6:11])))
    assert "outside a function" in problem.message
    [problem] = check(Document.parse("next:\n  store i8 0, ptr %p\n  br label %next\n"))
    assert "outside a function" in problem.message
    assert [each.code for each in check(Document.parse(CLEAN + "%x = add i8 1, 1\n"))] == ["syntax"]


def test_a_label_is_no_line_number():
    text = "define void @f() {\n  br label %1\n1:\n  rte void\n}\n"
    assert [problem.code for problem in check(Document.parse(text))] == ["syntax"]
