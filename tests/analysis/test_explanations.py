import re
from pathlib import Path

import pytest

from irls.document import Document
from irls.engine import analyse
from irls.explain.hints import hints
from irls.explain.remarks import remarks
from irls.explain.report import explain
from irls.settings import Settings
from irls.text import Problem

FOLDER = Path(__file__).parent / "explanations"
CHAINS = (FOLDER / "chains.ll").read_text()
WORDING = (FOLDER / "wording.ll").read_text()


def solved(text, **settings):
    analysis = analyse(Document.parse(text), Settings(**settings))
    assert not analysis.faults
    return analysis.document, {function.entity.name: function for function in analysis.functions()}


@pytest.fixture(scope="module")
def worded():
    return solved(WORDING)[1]


@pytest.mark.parametrize(
    ("name", "value", "text", "marks"), re.findall(r"(?m)^; WHY (@\w+) (%\w+ )?(.*) =>(.*)", CHAINS)
)
def test_chain(name, value, text, marks):
    document, functions = solved(CHAINS)
    paragraphs = explain(functions[name], value.strip() or None)
    [notes] = [paragraph.notes for paragraph in paragraphs if text in paragraph.text]
    [placed] = document.place(functions[name].entity, [Problem(0, 0, "", "", notes=notes)])
    lines = [document.line(document.position(note.start)[0]) for note in placed.notes]
    assert [line.rpartition("<")[2].rstrip(">") for line in lines] == marks.split()


@pytest.mark.parametrize(
    ("name", "value", "text", "notes"), re.findall(r"(?m)^; SAYS (@\w+) (%\w+) (.*)\n((?:;   .*\n)*)", WORDING)
)
def test_wording(worded, name, value, text, notes):
    said = {paragraph.text: [note.message for note in paragraph.notes] for paragraph in explain(worded[name], value)}
    assert text in said
    assert said[text] == [line.removeprefix(";   ") for line in notes.splitlines()]


def test_a_group_that_the_text_lacks_is_not_called_a_word_without_a_rule():
    text = """declare ptr @malloc(i64)
define void @f() #4 {
  %m = call ptr @malloc(i64 8)
  ret void
}
define void @g(ptr %p) {
  call void @f() #5
  ret void
}"""
    functions = {
        each.entity.name: each
        for each in analyse(Document.parse(text, Settings(fragment="always")), Settings()).functions()
    }
    said = [explain(functions["@f"])[0].text, remarks(functions["@f"], Settings())[0].message]
    assert all("has `#4`, whose attributes are not in this text" in each for each in said)
    assert "has `#5`, whose attributes are not in this text" in explain(functions["@g"])[0].text


def test_a_use_before_the_capture_is_told_from_one_after():
    _, functions = solved("""@g = global ptr null
define void @f(ptr %p) {
  store i8 0, ptr %p
  store ptr %p, ptr @g
  store i8 1, ptr %p
  ret void
}""")
    before, after = (" ".join(each.text for each in explain(functions["@f"], "%p", at)) for at in (0, 2))
    assert "has not been captured before" in before
    assert "may have been captured before" in after


REPLACEABLE = """define linkonce_odr void @inline(ptr %p) {
  ret void
}
define void @caller(ptr %p) {
  call void @inline(ptr %p)
  ret void
}"""


def test_a_replaceable_body_is_marked_and_never_written_or_relied_on():
    _, functions = solved(REPLACEABLE)
    assert hints(functions["@inline"], Settings())[0].label.startswith("this body: captures(none)")
    assert not any(deduction.writable for deduction in functions["@inline"].deductions())
    assert not functions["@caller"].deductions()


def test_the_whole_program_setting_trusts_it():
    _, functions = solved(REPLACEABLE, whole_program=True)
    assert "captures(none)" in [hint.label for hint in hints(functions["@caller"], Settings())]


@pytest.mark.parametrize(("fence", "writable"), [("", True), ("fence seq_cst", False)])
def test_nofree_is_written_only_without_synchronisation(fence, writable):
    _, functions = solved(f"define void @f() {{\n  {fence}\n  ret void\n}}")
    assert [each.writable for each in functions["@f"].deductions() if each.text == "nofree"] == [writable]


@pytest.mark.parametrize(
    ("call", "header", "proved"),
    [("", "", True), ("futureword", "", False), ("", "futureword", False)],
)
def test_an_unknown_word_gives_the_cautious_answer(call, header, proved):
    _, functions = solved(f"""declare void @quiet(ptr captures(none)) nounwind
define void @f(ptr %p) {header} {{
  call void @quiet(ptr %p) {call}
  ret void
}}""")
    assert (functions["@f"].behaviour.arguments[0].captures == 0) == proved


@pytest.mark.parametrize(("line", "align"), [("", 16), ("bogus @callee", 1)])
def test_a_function_with_errors_is_an_unknown_caller(line, align):
    _, functions = solved(f"""@g = global i8 0, align 16
define internal void @callee(ptr %p) {{
  ret void
}}
define void @good() {{
  call void @callee(ptr @g)
  ret void
}}
define void @other() {{
  {line}
  ret void
}}""")
    assert functions["@callee"].parameters[0].align == align


def test_a_fault_in_one_function_costs_only_that(monkeypatch):
    from irls.analysis.solve.evaluation import Evaluation

    causes = Evaluation.causes
    monkeypatch.setattr(
        Evaluation, "causes", lambda self: 1 / 0 if self.summary.header.name == "@bad" else causes(self)
    )
    analysis = analyse(Document.parse("define void @bad() { ret void }\ndefine void @good() { ret void }"), Settings())
    assert [function.entity.name for function in analysis.functions()] == ["@good"]
    assert [fault.code for fault in analysis.faults] == ["internal-error"]


@pytest.mark.parametrize(("stated", "align"), [(4, 16), (64, 64)])
def test_a_custom_allocators_slot_covers_accesses_in_callees(stated, align):
    _, functions = solved(f"""declare ptr @pool(i64) allockind("alloc,uninitialized") allocsize(0)
define void @fill(ptr %p) {{
  store i32 0, ptr %p, align {stated}
  ret void
}}
define void @f() {{
  %m = call ptr @pool(i64 8)
  call void @fill(ptr %m)
  ret void
}}""")
    assert [(each.obstacle, each.align) for each in functions["@f"].allocations] == [(None, align)]
