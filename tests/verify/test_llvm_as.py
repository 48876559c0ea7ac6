from irls.document import Document
from irls.text import Problem
from irls.verify import check, llvm_as

LONG_TAIL = """\
declare i32 @llvm.amdgcn.ds.swizzle(i32, i32)
define i32 @f(i32 %pattern) {
  %r = call i32 @llvm.amdgcn.ds.swizzle(i32 0, i32 %pattern), !note !9
  ret i32 %r
}
!9 = !{}
"""


def complaints(text, program, known=()):
    document = Document.parse(text)
    assert not any(problem.severity == "error" for problem in check(document))
    found = llvm_as.complaints(document, program, list(known))
    return [(document.position(each.start)[0], each.severity, each.message) for each in found]


def test_a_verifier_complaint_is_given_its_line(tool):
    assert complaints(LONG_TAIL, tool("llvm-as-22")) == [(2, "error", "immarg operand has non-immediate parameter")]


def test_a_parser_complaint_keeps_its_line(tool):
    [(line, severity, message)] = complaints("\n!0 = !GenericDINode(tag: DW_TAG_nothing)\n", tool("llvm-as-22"))
    assert (line, severity) == (1, "error")
    assert "DW_TAG_nothing" in message


def test_a_sound_file_has_none(tool):
    assert complaints("\ufeffdeclare void @f()\n", tool("llvm-as-22")) == []


def test_an_error_of_our_own_is_not_repeated(tool):
    assert complaints(LONG_TAIL, tool("llvm-as-22"), [Problem(0, 1, "syntax", "")]) == []


def test_a_missing_program_is_a_warning(tmp_path):
    [(_, severity, message)] = complaints(LONG_TAIL, str(tmp_path / "llvm-as"))
    assert severity == "warning"
    assert message.startswith("Could not run")


def test_the_time_limit_is_a_warning(tool, monkeypatch):
    monkeypatch.setattr(llvm_as, "TIME_LIMIT", 0)
    [(_, severity, message)] = complaints(LONG_TAIL, tool("llvm-as-22"))
    assert severity == "warning"
    assert "did not finish" in message
