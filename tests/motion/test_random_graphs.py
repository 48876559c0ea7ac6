"""Runs every offered move of small functions with arbitrary control flow, irreducible cycles too, in an interpreter.

A moved function must show what the original did on each run that was defined: its output, and the globals when it ends.
"""

import random

import pytest

from irls.document import Document
from irls.engine import analyse
from irls.ir.cfg import Graph
from irls.ir.instructions import ADDRESS_SLOT
from irls.refactor.move import destinations
from irls.settings import Settings

PRELUDE = """\
@g0 = global i32 0
@g1 = global i32 0
declare noundef i1 @choose() nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @show(i32) nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @exit_on_zero(i32) nosync nounwind memory(none)
"""
STATEMENTS = [
    *["{new} = load i32, ptr {place}"] * 3,
    *["store i32 {one}, ptr {place}"] * 2,
    "store i32 {number}, ptr {place}",
    "{new} = add i32 {one}, {number}",
    "{new} = atomicrmw add ptr {place}, i32 1 monotonic",
    "{new} = udiv i32 7, {one}",
    "call void @show(i32 {one})",
    "call void @exit_on_zero(i32 {one})",
]
MOST_BLOCKS_RUN = 40


def program(chance):
    size = chance.randint(2, 7)
    edges = [chance.sample(range(1, size + 1), chance.choice([1, 2, 2])) for _ in range(size)] + [[]]
    edges = [[block + 1, *targets[1:]] if targets else [] for block, targets in enumerate(edges)]
    parent, visible, lines = Graph(edges).dominators.parent, {-1: ["%x", "%y"]}, []
    for block, targets in enumerate(edges):
        values = visible[block] = list(visible[parent[block]])
        lines += [f"b{block}:", *["%slot = alloca i32", "store i32 1, ptr %slot"] * (block == 0)]
        for shape in chance.choices(STATEMENTS, k=chance.randint(0, 3)):
            new, place = f"%v{len(lines)}", chance.choice(["@g0", "@g1", "%slot", "%p"])
            lines.append(shape.format(new=new, place=place, one=chance.choice(values), number=chance.randint(0, 2)))
            values += [new] * ("{new}" in shape)
        if len(targets) == 2:
            condition = chance.choice(["%c", f"%c{block}", f"%c{block}"])
            lines += [f"{condition} = call i1 @choose()"] * (condition != "%c")
            lines.append(f"br i1 {condition}, label %b{targets[0]}, label %b{targets[1]}")
        else:
            lines.append(f"br label %b{targets[0]}" if targets else f"ret i32 {chance.choice(values)}")
    text = "\n".join(lines)
    promise = "" if "@exit_on_zero" in text else chance.choice(["", "willreturn"])
    return f"{PRELUDE}define i32 @f(i32 %x, i32 %y, i1 %c, ptr %p) {promise} {{\n{text}\n}}\n"


def execute(body, blocks, seed):
    """None where the run is undefined, or goes on too long. `blocks` lists the instructions of each."""
    chance, shown = random.Random(seed), []
    values = {name: chance.randint(0, 1) for name in ("%x", "%y", "%c")}
    values |= {"%p": chance.choice(["@g0", "@g1", "@g1", None]), "@g0": "@g0", "@g1": "@g1"}
    memory, block = {"@g0": 0, "@g1": 1, "%slot": 99}, 0
    for _ in range(MOST_BLOCKS_RUN):
        for index in blocks[block]:
            op, name, form, args, _ = body.instructions[index]
            given = [int(arg) if arg.isdigit() else values.get(arg, arg) for arg in args]
            if (op in ADDRESS_SLOT and given[ADDRESS_SLOT[op]] is None) or (op == "udiv" and given[1] == 0):
                return None
            if op == "ret" or (given[-1:] == ["@exit_on_zero"] and given[0] == 0):
                return shown, memory["@g0"], memory["@g1"], given[0] if op == "ret" else "exit"
            if op == "br":
                block = body.labels[args[form.labels[given[0] == 0]]]
            elif op == "store":
                memory[given[1]] = given[0]
            elif op == "atomicrmw":
                values[name] = memory[given[0]]
                memory[given[0]] += 1
            elif op == "call":
                shown += given[:-1] * (given[-1] == "@show")
                values[name] = chance.randint(0, 1) if name else None
            elif op == "load":
                values[name] = memory[given[0]]
            else:
                values[name] = name if op == "alloca" else sum(given) if op == "add" else given[0] // given[1]
    return None


def miscompiles(seed):
    text = program(random.Random(seed))
    analysis = analyse(Document.parse(text), Settings())
    (function,) = analysis.functions()
    body = function.body
    original = [range(block.first, block.stop) for block in body.blocks]
    expected = {run: result for run in range(24) if (result := execute(body, original, run))}
    count = len(body.instructions)
    for run in (range(first, first + length) for length in (1, 2) for first in range(count - length + 1)):
        for point in destinations(analysis, function.entity, run).legal:
            moved = [[j for i in block if i not in run for j in [*run] * (i == point) + [i]] for block in original]
            if any(execute(body, moved, each) != result for each, result in expected.items()):
                yield f"{run} before {point} in\n{text}"


@pytest.mark.parametrize("seed", range(40))
def test_no_offered_move_changes_a_run(seed):
    assert next(miscompiles(seed), None) is None


@pytest.mark.parametrize(
    "guard",
    ["hoisting.Hoisting._leaving", "hoisting.Hoisting._passing", "sinking.Sinking._passing", "paths.Paths.repeats"],
)
def test_the_runs_notice_a_missing_guard(guard, monkeypatch):
    monkeypatch.setattr(f"irls.analysis.motion.{guard}", lambda *_: None)
    assert any(next(miscompiles(seed), None) for seed in range(110, 150))
