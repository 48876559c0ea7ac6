"""Solving loose functions each alone, and keeping their reports over edits, changes no result."""

import random
import re
from pathlib import Path

import pytest

from irls import engine
from irls.document import Document
from irls.explain.reports import Reports
from irls.explain.summary import summarise
from irls.features.show.remarks import collect_remarks
from irls.settings import Settings
from irls.text import Edit

TESTS = Path(__file__).parents[1]
FILES = sorted([*TESTS.glob("analysis/claims/*.ll"), *TESTS.glob("findings/**/*.ll")])[::2]
SETTINGS = Settings()
LIBRARY = """declare noalias ptr @malloc(i64)
declare void @free(ptr)
@hook = global ptr null
"""
ALLOCATES = """define linkonce_odr void @allocates(i8 %n) {
  %m = call ptr @malloc(i64 8)
  %f = load ptr, ptr @hook
  call void %f(i8 %n)
  call void @free(ptr %m)
  ret void
}"""


def loosened(text, share, seed=0):
    rng = random.Random(seed)
    plain = r"(?m)^define (?!linkonce|weak|available)(internal |private )?"
    return re.sub(plain, lambda found: "define linkonce_odr " if rng.random() < share else found[0], text)


def shown(reports):
    document = reports.document
    analysis = engine.analyse(document, SETTINGS, vouched=reports.kept)
    return collect_remarks(analysis, lambda: None, reports).placed(document), summarise(analysis)


def as_one(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "loose_in", lambda *_: ())
        return shown(Reports(Document.parse(text), SETTINGS))


def after_edit(text, old, new):
    """The remarks before and after, and the functions whose reports were kept."""
    reports = Reports(Document.parse(text), SETTINGS)
    before, start = shown(reports), text.index(old)
    later = reports.after(reports.document.edit(Edit(start, start + len(old), new)), SETTINGS)
    kept = {entity.name for entity in later.kept}
    after = shown(later)
    assert after == as_one(later.document.text)
    return [each.code for each in before[0]], [each.code for each in after[0]], kept


@pytest.mark.parametrize(
    ("body", "loose"),
    [
        ("call void @inline()", {"@f", "@inline"}),
        ("call void @exact()", {"@inline"}),
        ("store ptr @table, ptr %p", {"@inline"}),
        ('call void @"exact"()', {"@inline"}),
        ("; call void @exact()", {"@f", "@inline"}),
    ],
)
def test_a_function_is_loose_only_if_it_leads_to_no_exact_one(body, loose):
    document = Document.parse(f"""@table = constant ptr @exact
define void @exact() {{ ret void }}
define weak_odr void @inline() {{ ret void }}
define linkonce_odr void @f(ptr %p) {{
  {body}
  ret void
}}""")
    assert set(engine.loose_in(document, SETTINGS)) == loose
    assert not engine.loose_in(document, Settings(whole_program=True))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_reports_that_are_kept_over_random_edits_equal_fresh_ones(file):
    rng, text = random.Random(file.stem), loosened(file.read_text(), 0.9)
    reports = Reports(Document.parse(text), SETTINGS)
    for _ in range(3):
        assert shown(reports) == as_one(text)
        if lines := list(re.finditer(r"(?m)^  (store|call) .*\n", text)):
            reports = reports.after(reports.document.edit(Edit(*rng.choice(lines).span(), "")), SETTINGS)
            text = reports.document.text


def test_an_edit_of_a_callee_renews_its_callers_reports_and_no_other():
    text = f"""{LIBRARY}
define linkonce_odr void @release(ptr %p) {{
  store i8 0, ptr %p
  ret void
}}
define linkonce_odr void @caller(ptr %p) {{
  call void @release(ptr %p)
  store i8 1, ptr %p
  ret void
}}
define linkonce_odr void @other() {{
  ret void
}}"""
    before, after, kept = after_edit(text, "store i8 0, ptr %p", "call void @free(ptr %p)")
    assert "use-after-free" in set(after) - set(before)
    assert kept == {"@other"}


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("; takes", "store ptr @allocates, ptr @hook", False),
        ("; calls", "call void @allocates(i8 0)", False),
        ("; calls", "%sum = add i8 1, 1", True),
    ],
)
def test_an_allocation_is_judged_again_once_a_pointer_may_lead_back_to_it(old, new, is_kept):
    text = f"""{LIBRARY}
@table = global ptr @target
{ALLOCATES}
define linkonce_odr void @target(i8 %n) {{
  ; calls
  ret void
}}
define linkonce_odr void @other() {{
  ; takes
  ret void
}}"""
    before, after, kept = after_edit(text, old, new)
    assert "heap-to-stack" in before
    assert ("heap-to-stack" in after) == ("@allocates" in kept) == is_kept


def test_a_promise_that_an_edit_breaks_is_taken_back_from_every_caller():
    text = """define linkonce_odr void @reads(ptr readonly %p) {
  ; writes
  ret void
}
define linkonce_odr void @loose(ptr %p) {
  call void @reads(ptr %p)
  ret void
}
define void @exact(ptr %p) {
  call void @reads(ptr %p)
  ret void
}"""
    before, after, _ = after_edit(text, "; writes", "store i8 0, ptr %p")
    assert "readonly-contradicted" in set(after) - set(before)


def codes_over_edit_and_undo(text, old, new):
    """Those of the remarks in each of the three versions."""
    reports, start = Reports(Document.parse(text), SETTINGS), text.index(old)
    versions = [shown(reports)]
    for edit in Edit(start, start + len(old), new), Edit(start, start + len(new), old):
        reports = reports.after(reports.document.edit(edit), SETTINGS)
        versions.append(shown(reports))
        assert versions[-1] == as_one(reports.document.text)
    return [{each.code for each in problems} for problems, _ in versions]


def test_a_report_that_is_made_while_a_promise_is_broken_is_not_kept():
    text = f"""{LIBRARY}
define linkonce_odr void @looks(ptr %p) nounwind willreturn memory(argmem: read) {{
  %v = load i8, ptr %p
  ret void
}}
define linkonce_odr void @allocates() {{
  %m = call ptr @malloc(i64 8)
  call void @looks(ptr %m)
  ret void
}}
define void @other(ptr %p) {{
  call void @looks(ptr %p) ; promises
  ret void
}}"""
    versions = codes_over_edit_and_undo(text, "; promises", "memory(none)")
    assert ["heap-to-stack" in codes for codes in versions] == [True, False, True]


def test_an_allocation_is_judged_again_once_another_body_makes_an_error_of_a_warning():
    text = f"""target datalayout = "e"
{LIBRARY}
@table = global ptr @target
declare ptr @llvm.ptrmask.p0.i32(ptr, i32)
{ALLOCATES}
define void @target(i8 %n) {{
  %until17 = call ptr @llvm.ptrmask.p0.i32(ptr @hook, i32 -8)
  call void @allocates(i8 0)
  ret void
}}
define void @other(i8 %n) {{
  %since18 = or i8 %n, 1
  ret void
}}"""
    versions = codes_over_edit_and_undo(text, "or i8", "or disjoint i8")
    assert ["heap-to-stack-missed" in codes for codes in versions] == [True, False, True]


def test_an_edit_outside_a_body_keeps_no_report():
    text = "define linkonce_odr void @f() #0 {\n  ret void\n}\nattributes #0 = { cold }\n"
    before, after, kept = after_edit(text, "cold", "noreturn")
    assert (before, after, kept) == ([], ["noreturn-contradicted"], set())
