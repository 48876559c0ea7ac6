"""Each `.ll` file is one case of the action that its folder names, applied to every function.

A case has a `before.ll` and an `after.ll` section, or a `; REFUSED:` line with words of the reason.
"""

import re
import subprocess
from pathlib import Path

import pytest

from irls import api
from irls.document import Document
from irls.engine import analyse
from irls.grammar.lexer import scan
from irls.refactor.alignment import raise_alignment
from irls.refactor.attributes import write_attributes
from irls.refactor.heap_to_stack import heap_to_stack
from irls.refactor.result import Refusal
from irls.settings import Settings
from irls.text import apply_edits


def promote_in_last(analysis, entities):
    allocations = analysis.function(entities[-1]).allocations
    return heap_to_stack(analysis, entities[-1], [allocation.index for allocation in allocations])


ACTIONS = {"heap_to_stack": promote_in_last, "attributes": write_attributes, "alignment": raise_alignment}
CASES = {f"{file.parent.name}/{file.stem}": file.read_text() for file in sorted(Path(__file__).parent.glob("*/*.ll"))}
REFUSALS = [name for name, text in CASES.items() if "; REFUSED:" in text]
SUCCESSES = [name for name in CASES if name not in REFUSALS]
LAYOUTS = {
    "one line": " ".join,
    "a token a line": "\n".join,
    "a comment after each token": " ; note\n".join,
    "no needless blank": lambda words: re.sub(r"\0?([,()=\[\]{}*])\0?", r"\1", "\0".join(words)).replace("\0", " "),
}


def sections(name):
    return re.split(r";--- (?:before|after)\.ll\n", CASES[name])[1:]


def rewritten(name, text, action=None):
    document = api.parse_for_editing(text)
    result = (action or ACTIONS[name.split("/")[0]])(analyse(document, Settings()), document.modules[0].functions)
    return result if isinstance(result, Refusal) else apply_edits(text, result.edits)


def words(text):
    return [token.text for token in scan(text)]


@pytest.mark.parametrize("name", SUCCESSES)
def test_result(name):
    before, after = sections(name)
    assert rewritten(name, before) == after != before
    assert isinstance(rewritten(name, after), Refusal)


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(name):
    text = CASES[name]
    assert re.search(r"; REFUSED: (.*)", text)[1] in rewritten(name, text).reason
    assert api.fix(text, only=[name.split("/")[0].replace("_", "-")]) == text


@pytest.mark.parametrize("name", SUCCESSES)
def test_llvm_accepts_the_result(name, tool):
    before, after = sections(name)
    llvm_as = tool("llvm-as-14" if "*" in before else "llvm-as-22")
    done = subprocess.run([llvm_as, "-disable-output"], input=after, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", SUCCESSES)
def test_the_way_a_file_is_saved_is_kept(name):
    before, after = ("\ufeff" + text.replace("\n", "\r\n").replace("\n  ", "\n\t").rstrip() for text in sections(name))
    assert rewritten(name, before) == after


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", SUCCESSES)
def test_layout_changes_nothing_and_comments_stay(name, layout):
    before, after = sections(name)
    text = LAYOUTS[layout](words(before))
    result = rewritten(name, text)
    assert words(result) == words(after)
    assert result.count("; note") == text.count("; note")


def test_one_position_alone():
    def second_parameter(analysis, entities):
        return write_attributes(analysis, entities, 1)

    text = "define void @f(ptr %p, ptr %q) {\n  ret void\n}\n"
    assert re.fullmatch(
        r"define void @f\(ptr %p, ptr [^%]+ %q\) \{.*", rewritten("", text, second_parameter), re.DOTALL
    )


def test_fix_goes_on_while_one_edit_opens_the_way_for_another():
    text = """\
declare ptr @malloc(i64)
declare void @free(ptr)
define i64 @f() {
  %m = call ptr @malloc(i64 8)
  store i64 1, ptr %m, align 1
  %v = load i64, ptr %m, align 1
  call void @free(ptr %m)
  ret i64 %v
}
"""
    result = api.fix(text)
    assert "alloca" in result and "align 1\n" not in result and "memory(none)" in result
    assert api.fix(result) == result


ADDRESSED = """declare ptr @malloc(i64)
declare void @throws()
declare i32 @__gxx_personality_v0(...)
define ptr @g() personality ptr @__gxx_personality_v0 {
entry:
  %m = invoke ptr @malloc(i64 8) to label %next unwind label %pad
next:
  invoke void @throws() to label %done unwind label %pad
pad:
  %block = phi ptr [ blockaddress(@f, %1), %entry ], [ blockaddress(@f, %2), %next ]
  %caught = landingpad { ptr, i32 } cleanup
  ret ptr %block
done:
  ret ptr null
}
define void @f() {
  br label %1
1:
  br label %2
2:
  %3 = call ptr @malloc(i64 8)
  ret void
}
"""


def test_one_function_drops_a_block_address_that_another_renumbers():
    fixed = api.fix(ADDRESSED, only=["heap-to-stack"])
    assert "phi ptr [ blockaddress(@f, %3), %next ]\n" in fixed and fixed.count("alloca") == 2


ONLY_UP_TO_18 = """declare void @llvm.va_start(ptr)
define void @early(ptr %list) {
  call void @llvm.va_start(ptr %list)
  ret void
}
define i8 @reads(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
"""


def test_fix_writes_what_the_only_releases_that_accept_the_file_can_read():
    assert "nocapture" in (fixed := api.fix(ONLY_UP_TO_18)) and "captures(" not in fixed
    assert "captures(none)" in api.fix(ONLY_UP_TO_18.replace("(ptr %list) {", "(ptr %list, ...) {"))


def test_an_action_does_not_rule_out_the_releases_that_another_function_needs():
    document = Document.parse(ONLY_UP_TO_18)
    refusal = write_attributes(analyse(document, Settings()), document.modules[0].functions[1:])
    assert "Only LLVM 13 to 18" in refusal.reason
