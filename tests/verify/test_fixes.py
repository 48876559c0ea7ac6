import pytest

from irls.document import Document
from irls.verify import check


def function(*lines):
    return "\n".join(["define i8 @f(i8 %count, i1 %c, ptr %p) {", *lines, "} ; f", ""])


CASES = {
    "local": (function("%a = add i8 %cuont, %cuont", "ret i8 %cuont"), "Change to `%count`", "ret i8 %count"),
    "label": (function("br label %nxt", "next:", "ret i8 0"), "Change to `%next`", "br label %next"),
    "global": ("@total = global ptr @totl", "Change to `@total`", "ptr @total"),
    "opcode": (function("%a = lod i8, ptr %p", "ret i8 %a"), "Change to `load`", "= load i8"),
    "comma": (function("%a = load i8, ptr %p, , !note !{}", "ret i8 %a"), "Remove the second `,`", "%p, !note"),
    "attribute": ("declare void @f() nounwnd", "Change to `nounwind`", "nounwind"),
    "function": (
        function("%a = call swiftcc i8 (ptr, ...) @print(ptr %p, i8 1)", "ret i8 %a"),
        "Declare `@print`",
        "} ; f\n\ndeclare swiftcc i8 @print(ptr, ...)\n",
    ),
    "variable": (function("%a = load i8, ptr @byte", "ret i8 %a"), "Declare `@byte`", "@byte = external global i8"),
    "branch": (function("%a = add i8 1, 1 ; one", "next:", "ret i8 %a"), "Add `br label %next`", "one\n  br label"),
    "return": (function("%a = add i8 1, 1"), "Add `ret i8 poison`", "ret i8 poison\n}"),
    "phi": (
        function(
            "entry: br i1 %c, label %side, label %join",
            "side: br label %join",
            "join: %a = phi i8 [ 0, %entry ], !note !{}",
            "%b = phi i8 [ 1, %entry ]",
            "ret i8 %a",
        ),
        "Add an entry for `%side`",
        "[ 0, %entry ], [ poison, %side ], !note",
    ),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("text", "title", "expected"), CASES.values(), ids=CASES)
def test_one_fix_leaves_a_sound_file(text, title, expected, line_end):
    document = Document.parse(text.replace("\n", line_end))
    [problem] = check(document)
    [fix] = [fix for fix in problem.fixes if fix.title == title]
    fixed = document.edit(*fix.edits)
    assert expected.replace("\n", line_end) in fixed.text
    assert check(fixed) == []


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("%a = ad i8 %count, 1", "add and"),
        ("%a = ad nsw i8 %count, 1", "add"),
        ("%a = ad <2 x float> undef, undef", "fadd"),
        ("%a = ad i8, ptr %p", "load"),
        ("%a = div i8 %count, 1", "sdiv udiv"),
        ("%a = cmp eq i8 %count, 1", "icmp"),
        ("retrun i8 0", "ret"),
        ("retrun void", "ret"),
        ("%a = retrun i8 %count to i1", "trunc"),
        ("branch label %next", "br"),
        ("%a = frobnicate i8 %count, 1", ""),
    ],
)
def test_a_mistyped_word_gets_the_nearest_that_fit_its_line(line, meant):
    problems = check(Document.parse(function("%b = add i8 1, 1", line, "ret i8 0")))
    [problem] = [each for each in problems if each.code == "syntax"]
    assert [fix.edits[0].text for fix in problem.fixes] == meant.split()


def test_a_number_is_never_taken_for_a_typo():
    [problem] = check(Document.parse(function("%10 = add i8 1, 1", "ret i8 %100")))
    assert problem.fixes == ()


def test_no_opaque_pointer_is_declared_among_typed_ones():
    [problem] = check(Document.parse("define void @f(i8* %p) {\n  call void @print(i8* %p)\n  ret void\n}\n"))
    assert problem.fixes == ()


def test_a_mismatch_links_the_definition():
    text = function("%a = add i8 1, 1", "%b = add i16 %a, 1", "ret i8 0")
    [problem] = check(Document.parse(text))
    assert [text[note.start : note.end] for note in problem.notes] == ["%a = add i8 1, 1"]
