"""A promise that its body breaks gives no fact, and a warning never outlives what it was drawn from."""

import pytest

import irls
from irls.document import Document
from irls.engine import analyse
from irls.settings import Settings
from irls.text import Edit

MODULE = """\
@g = global ptr null
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @__cxa_throw(ptr, ptr, ptr)

define void @callee(ptr {parameter} %p) {function} {{
  {body}
  ret void
}}

define void @caller(ptr %p) {{
  call void @callee(ptr {parameter} %p) {function}
  ret void
}}

define void @allocates() {{
  %m = call ptr @malloc(i64 8)
  call void @caller(ptr %m)
  ret void
}}
"""


@pytest.mark.parametrize(
    ("parameter", "function", "body"),
    [
        ("readonly", "", "store i8 0, ptr %p"),
        ("captures(none)", "", "store ptr %p, ptr @g"),
        ("nofree", "", "call void @free(ptr %p)"),
        ("", "nofree", "call void @free(ptr %p)"),
        ("", "memory(none)", "store ptr %p, ptr @g"),
        ("", "memory(read)", "store i8 0, ptr %p"),
        ("", "noreturn", "store i8 0, ptr %p"),
        ("", "nounwind", "call void @__cxa_throw(ptr null, ptr null, ptr null)"),
        ("", "norecurse", "call void @caller(ptr %p)"),
    ],
)
def test_callers_have_the_facts_that_they_would_have_without_it(parameter, function, body):
    broken = MODULE.format(parameter=parameter, function=function, body=body)
    honest = MODULE.format(parameter="", function="", body=body)
    assert irls.facts(broken)[1:] == irls.facts(honest)[1:]
    header = next(line for line in broken.split("\n") if line.startswith("define void @callee"))
    fixed, expected = irls.fix(broken), irls.fix(honest)
    assert header in fixed
    assert fixed.partition("define void @allocates")[2] == expected.partition("define void @allocates")[2]


@pytest.mark.parametrize(
    ("parameter", "function"),
    [("readonly", ""), ("captures(none)", ""), ("", "memory(none)"), ("", "noreturn")],
)
def test_nor_does_a_fact_rest_on_one_that_only_the_call_makes(parameter, function):
    honest = MODULE.format(parameter="", function="", body="store ptr %p, ptr @g\n  store i8 0, ptr %p")
    broken = honest.replace("call void @callee(ptr  %p)", f"call void @callee(ptr {parameter} %p) {function}")
    assert [each.code for each in irls.check(broken) if each.code.endswith("-contradicted")]
    assert irls.facts(broken) == irls.facts(honest)
    assert irls.fix(fixed := irls.fix(broken)) == fixed != broken


def test_a_promise_that_is_not_seen_to_be_broken_still_counts():
    text = MODULE.format(parameter="", function="nounwind", body="call void %p()")
    assert "nounwind" in irls.facts(text)[1]["attributes"]


BEFORE = """\
@table = global [8 x i8] zeroinitializer
declare void @free(ptr)
define void @inner(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @outer(ptr %p) {
  call void @inner(ptr %p)
  ret void
}
define void @f(ptr %p) {
  call void @outer(ptr %p)
  store i8 0, ptr %p
  store i64 0, ptr @table, align 1
  ret void
}
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("  call void @free", "  %unused = add i8 0, 0\n  call void @free"),
        ("call void @free(ptr %p)", ""),
        ("[8 x", "[4 x"),
    ],
)
def test_after_an_edit_elsewhere_the_warnings_are_those_of_a_fresh_analysis(old, new):
    def findings(document):
        return [function.findings for function in analyse(document, Settings()).functions()]

    document, start = Document.parse(BEFORE), BEFORE.index(old)
    before, edited = findings(document), document.edit(Edit(start, start + len(old), new))
    assert findings(edited) == findings(Document.parse(edited.text)) != before
