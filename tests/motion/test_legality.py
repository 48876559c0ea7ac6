"""Runs the claims in `legality/*.ll`.

Above a function, `; A before B: yes` says that the instruction marked `; <A>` can move before the one marked `; <B>`.
In place of `yes` stands the kind of obstacle, and in place of `A` a run such as `A-C`.
"""

import re
import subprocess
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

from irls.analysis.motion.dependences import Dependences
from irls.analysis.motion.legality import Motion
from irls.analysis.motion.obstacles import Kind, MoveObstacle
from irls.document import Document
from irls.engine import analyse
from irls.explain.motion import reason
from irls.refactor.move import destinations, instruction_at, move, step
from irls.refactor.result import Change, Refusal
from irls.settings import Settings
from irls.text import apply_edits

FILES = sorted((Path(__file__).parent / "legality").glob("*.ll"))
CLAIM = re.compile(r"; (\w)(?:-(\w))? before (\w): ([-a-z]+)")


@cache
def analysed(text):
    return analyse(Document.parse(text), Settings())


def claims(path):
    lines = path.read_text().split("\n")
    for number, line in enumerate(lines):
        if claim := CLAIM.fullmatch(line):
            function = range(number, lines.index("}", number))
            marks = (claim[1], claim[2] or claim[1], claim[3])
            marked = [next(n for n in function if lines[n].endswith(f"<{mark}>")) for mark in marks]
            yield pytest.param(path, marked, claim[4], id=f"{path.stem}:{number + 1}")


@pytest.mark.parametrize(("path", "lines", "expected"), [claim for path in FILES for claim in claims(path)])
def test_claim(path, lines, expected):
    analysis = analysed(path.read_text())
    (entity, first), (_, last), (_, before) = (instruction_at(analysis.document, line) for line in lines)
    run = range(first, last + 1)
    obstacle = Motion(Dependences(analysis.function(entity)), run).obstacle(before)
    assert (obstacle.kind if obstacle else "yes") == expected
    assert isinstance(move(analysis, entity, run, before), Refusal if obstacle else Change)


def runs(analysis):
    for function in analysis.functions():
        count = len(function.body.instructions)
        yield from ((function.entity, range(i, i + n)) for n in (1, 2) for i in range(count - n + 1))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_list_the_steps_and_the_moves_agree(path):
    analysis = analysed(path.read_text())
    for entity, run in runs(analysis):
        found = destinations(analysis, entity, run)
        points = range(len(entity.body.instructions))
        assert found.legal == [point for point in points if isinstance(move(analysis, entity, run, point), Change)]
        assert bool(found.reason) != bool(found.legal)
        for direction in ("up", "down", "earliest", "latest"):
            target = step(analysis, entity, run, direction)
            assert isinstance(target, Refusal) or target in found.legal


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_llvm_accepts_every_offered_move(path, tool):
    text = path.read_text()
    analysis, copies = analysed(text), []
    for entity, run in runs(analysis):
        for point in destinations(analysis, entity, run).legal:
            start = analysis.document.start_of(entity)
            edits = [edit.shifted(-start) for edit in move(analysis, entity, run, point).edits]
            copies.append(apply_edits(entity.text, edits).replace(entity.name, f"@copy{len(copies)}", 1))
    command = [tool("llvm-as-22"), "-disable-output"]
    done = subprocess.run(command, input=text + "".join(copies), text=True, capture_output=True)
    assert copies
    assert (done.returncode, done.stderr) == (0, "")


STEPS = """\
declare void @unknown()
define i32 @f(ptr %p, i1 %c) {
entry:
  call void @unknown()
  %a = add i32 1, 1
  br label %middle
middle:
  %phi = phi i32 [ 0, %entry ]
  %v = load i32, ptr %p
  br i1 %c, label %then, label %else
then:
  %b = add i32 1, 1
  store i32 0, ptr %p
  ret i32 %v
else:
  ret i32 0
}
"""


def test_steps_follow_control_flow_and_barriers_name_the_instruction():
    analysis = analysed(STEPS)
    entity, load = instruction_at(analysis.document, 8)
    run = range(load, load + 1)
    assert [step(analysis, entity, run, way) for way in ("up", "earliest", "down", "latest")] == [2, 1, 6, 7]
    ending = "may touch the same memory, and one of them may write it."
    assert destinations(analysis, entity, run).barriers == [
        (0, f"The call to `@unknown` (line 4) and `%v` {ending}"),
        (7, f"`%v` and the store to `%p` (line 13) {ending}"),
    ]
    (note,) = move(analysis, entity, run, 0).notes
    assert STEPS[note.start : note.end] == "call void @unknown()"


def test_a_function_with_an_error_is_refused():
    analysis = analysed(STEPS.replace("ret i32 0", "ret i32 %missing"))
    entity, index = instruction_at(analysis.document, 4)
    assert "has errors" in move(analysis, entity, range(index, index + 1), 0).reason


def test_an_escape_is_still_seen_in_a_function_too_large_for_exact_reachability(monkeypatch):
    monkeypatch.setattr("irls.analysis.control.order.MOST_EXACT_BLOCKS", 0)
    refusals = [claim.values for claim in claims(FILES[0]) if claim.values[2] != "yes"]
    assert refusals
    for values in refusals:
        test_claim(*values)


@pytest.mark.parametrize(("type_", "result"), [("x86_mmx", Refusal), ("<2 x i32>", Change)])
def test_an_mmx_value_of_older_llvms_stays_below_x87_arithmetic(type_, result):
    body = f"%y = fmul x86_fp80 %x, %x\n%m = bitcast i64 %v to {type_}\nret void"
    analysis = analysed(f"define void @f(x86_fp80 %x, i64 %v, i8* %p) {{\n{body}\n}}\n")
    entity, index = instruction_at(analysis.document, 2)
    assert not analysis.function(entity).summary.opaque
    assert isinstance(move(analysis, entity, range(index, index + 1), 0), result)


def test_every_kind_of_obstacle_has_its_sentence():
    body = next(analysed(STEPS).functions()).body
    kinds = {kind for group in get_args(Kind) for kind in get_args(group)}
    sentences = {reason(body, MoveObstacle(kind, 1, 0, word="novel"), int) for kind in kinds}
    assert len(sentences) == len(kinds) > 30


@pytest.mark.parametrize(
    ("word", "old", "new"),
    [
        ("llvm.novel", "@unknown", "@llvm.novel"),
        ("novel", "call void @unknown()\n  %a", "call void @unknown() novel\n  %a"),
        ("cc99", "call void", "call cc 99 void"),
        ("!novel", "call void @unknown()\n  %a", "call void @unknown(), !novel !{}\n  %a"),
        ("novel", "i1 %c) {", "i1 %c) novel {"),
    ],
)
def test_a_word_without_a_rule_is_named_in_the_refusal(word, old, new):
    def hoisted(text):
        analysis = analysed(text)
        entity, index = instruction_at(analysis.document, 4)
        return move(analysis, entity, range(index, index + 1), 0)

    assert isinstance(hoisted(STEPS), Change)
    assert f"`{word}`" in hoisted(STEPS.replace(old, new)).reason
