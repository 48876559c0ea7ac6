"""A function that is vouched for by its twin has the problems and the remarks that it would have alone."""

import re

import pytest

from irls import verify
from irls.document import Document
from irls.explain.reports import Reports
from irls.text import Edit
from tests.analysis.test_loose import FILES, SETTINGS, as_one, loosened, shown

HALF = """$_Z1gN = comdat any
$_Z1fN = comdat any
define linkonce_odr void @_Z1gN(ptr %p) comdat {
  store i8 0, ptr %p
  ret void
}
; Function Attrs: of N
define linkonce_odr void @_Z1fN(ptr %p) comdat {
  call void @_Z1gN(ptr %p)
  store i8 1, ptr %p
  ret void
}
"""
FREE = "declare void @free(ptr)\n"


def reported(text):
    """The reports as a worker makes them, and the functions that it did not have to read."""
    reports = Reports(document := Document.parse(text), SETTINGS)
    functions = [each for each in document.modules[0].functions if each.name in reports.loose]
    reports.add(functions, lambda: None)
    unread = {each.name for each in functions if each._parsed is None}
    assert verify.check(document) == verify.check(Document.parse(text))
    assert shown(reports) == as_one(text)
    return reports, unread


def codes(reports):
    return {each.code for each in [*verify.check(reports.document), *shown(reports)[0]]}


def halves(old="", new="", half=HALF):
    assert old in half
    return FREE + half.replace("N", "1") + half.replace(old, new, 1).replace("N", "2")


def test_a_twin_is_not_read():
    reports, unread = reported(halves())
    assert (codes(reports), unread) == (set(), {"@_Z1g2", "@_Z1f2"})


def test_the_body_of_a_callee_that_frees_nothing_does_not_count():
    assert reported(halves("store i8 0", "store i16 0"))[1] == {"@_Z1f2"}


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("store i8 0, ptr %p", "call void @free(ptr %p)", "use-after-free"),
        ("store i8 0, ptr %p", 'call void %p(ptr allocptr %p) allockind("free")', "use-after-free"),
        ("void @_Z1gN(ptr %p) comdat", "fastcc void @_Z1gN(ptr %p) comdat", "call-mismatch"),
        ("$_Z1fN = comdat any", "", "undefined-symbol"),
        ("call void @_Z1gN", "call void @_Z1hN", "undefined-symbol"),
        ("store i8 1, ptr %p\n  ret void\n}", "store i8 1, ptr %p\n  ret void\n} x", "syntax"),
    ],
)
def test_what_only_the_second_has_is_found(old, new, code):
    assert code in codes(reported(halves(old, new))[0])


def test_a_function_whose_warnings_read_a_callee_has_no_twin():
    half = HALF.replace("  call void @_Z1gN(ptr %p)", "  call void @_Z1gN(ptr null)")
    first_is_harmless = half.replace("  store i8 0, ptr %p\n", "")
    reports, _ = reported(first_is_harmless.replace("N", "1") + half.replace("N", "2"))
    assert [each.message.count("_Z1f2") for each in shown(reports)[0]] == [1]


def test_each_twin_has_its_own_remark():
    reports, _ = reported(halves(half=HALF.replace("@_Z1fN(ptr %p)", "@_Z1fN(ptr noundef align 8 %p)")))
    named = {name for each in shown(reports)[0] for name in re.findall(r"_Z1f\d", each.message)}
    assert named == {"_Z1f1", "_Z1f2"}


def test_a_name_in_a_string_is_text():
    half = HALF.replace("store i8 1,", 'store [7 x i8] c"@_Z1gN(",')
    assert "type-mismatch" in codes(reported(half.replace("N", "1") + half.replace("N", "22"))[0])


def test_a_twin_is_reported_on_again_once_its_callee_is_edited():
    reports, _ = reported(text := halves())
    start = text.rindex(old := "store i8 0, ptr %p")
    later = reports.after(reports.document.edit(Edit(start, start + len(old), "call void @free(ptr %p)")), SETTINGS)
    assert codes(later) == {"use-after-free"}


@pytest.mark.parametrize("file", FILES[::2], ids=lambda file: file.stem)
def test_a_copy_of_each_function_changes_no_result(file):
    text = loosened(file.read_text(), 1)
    names = "|".join(re.findall(r"(?m)^define [^@\n]*@(\w+)\(", text)) or "$^"

    def mangled(part, copy):
        return re.sub(rf"@({names})(?![-\w$.])", rf"@_Z{copy}_\1", part)

    reported(mangled(text, 1) + mangled("".join(re.findall(r"(?ms)^define [^@\n]*@\w+\([^\n]*\{$.*?^}\n", text)), 2))
