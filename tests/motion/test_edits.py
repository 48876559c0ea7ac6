"""Runs the before/after files in `edits/`.

The first line of `NAME.ll` says what to do: `; move 5 before 3` or `; move 5-6 before 3` with lines counted from 1,
where `5.2` is the second instruction of line 5; or `; renumber`; or `; name`. `NAME.after.ll` is the result.
"""

import re
import subprocess
from pathlib import Path

import pytest

from irls.document import Document
from irls.engine import analyse
from irls.refactor.editor import FunctionEditor
from irls.refactor.move import instruction_at, move
from irls.refactor.renumber import name_values, renumber
from irls.refactor.result import Change, Refusal, checked
from irls.settings import Settings
from irls.text import Edit, apply_edits

AFTER = sorted((Path(__file__).parent / "edits").glob("*.after.ll"))


def located(document, place):
    line, _, nth = place.partition(".")
    entity, index = instruction_at(document, int(line) - 1)
    return entity, index + int(nth or 1) - 1


def edited(text):
    document = Document.parse(text)
    if order := re.search(r"; move ([\d.]+)(?:-([\d.]+))? before ([\d.]+)", text):
        (entity, first), (_, last), (_, before) = (located(document, place or order[1]) for place in order.groups())
        change = move(analyse(document, Settings()), entity, range(first, last + 1), before)
    else:
        action = renumber if "; renumber" in text else name_values
        change = action(document, document.modules[0].symbols["@f"])
    assert isinstance(change, Change), change
    return apply_edits(text, change.edits)


SAVED_AS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom, no last newline": lambda text: "\ufeff" + text.rstrip("\n"),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("after", AFTER, ids=lambda path: path.name)
def test_before_and_after(after, saved):
    before = after.with_name(after.name.replace(".after", ""))
    assert edited(SAVED_AS[saved](before.read_text("utf-8"))) == SAVED_AS[saved](after.read_text("utf-8"))


@pytest.mark.parametrize("after", AFTER, ids=lambda path: path.name)
def test_llvm_accepts_the_result(after, tool):
    program = tool("llvm-as-14" if "llvm14" in after.name else "llvm-as-22")
    done = subprocess.run([program, "-disable-output", after], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("after", [path for path in AFTER if not path.name.startswith("move")], ids=lambda p: p.name)
def test_a_second_run_changes_nothing(after):
    assert edited(after.read_text("utf-8")) == after.read_text("utf-8")


@pytest.mark.parametrize("action", [renumber, name_values])
@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("%1 = add i32 1, 1\n  %1 = add i32 2, 2\n  ret i32 %1", "`%1` is defined twice"),
        ("%5 = add i32 1, 1\n  ret i32 %1", "`%1` is not defined"),
        ("%5 = add i32 1,\n  ret i32 %5", "does not parse"),
    ],
)
def test_numbers_that_are_in_doubt_are_left_alone(action, body, reason):
    document = Document.parse(f"define i32 @f() {{\n  {body}\n}}\n")
    assert reason in action(document, document.modules[0].functions[0]).reason


NUMBERED = "define i32 @f() {\n  %1 = add i32 1, 1\n  %2 = add i32 2, 2\n  %3 = add i32 %2, %2\n  ret i32 %3\n}\n"


def test_numbers_close_up_around_another_edit():
    document = Document.parse(NUMBERED)
    entity = document.modules[0].functions[0]
    editor = FunctionEditor(document, entity)
    editor.delete(0)
    assert apply_edits(NUMBERED, editor.edits()) == (
        "define i32 @f() {\n  %1 = add i32 2, 2\n  %2 = add i32 %1, %1\n  ret i32 %2\n}\n"
    )


def test_a_change_may_keep_an_error_but_not_add_one():
    def change(text, old, new):
        return checked(Document.parse(text), Change("", (Edit(text.index(old), text.index(old) + len(old), new),)))

    assert isinstance(change(NUMBERED, "ret i32 %3", "ret i32 %9"), Refusal)
    assert isinstance(change(NUMBERED.replace("ret i32 %3", "ret i32 %9"), "1, 1", "1, 5"), Change)


def test_a_line_names_its_first_instruction_or_the_one_that_goes_on_there():
    document = Document.parse("@g = global i8 0\ndefine void @f() { %a = add i8\n 1,\n 1 ret void\n\n}\n")
    found = [instruction_at(document, line) for line in range(-1, 9)]
    assert [each and each[1] for each in found] == [None, None, 0, 0, 1, None, None, None, None, None]
