"""Seeded random programs that are free of undefined behaviour, end, and print all that they compute.

A program is made of features that nest: a pointer may be put into a heap record by a callee that a vtable reaches,
be copied from there byte by byte, and leave in an exception handler. Each module beside this one adds some.
"""

import random
import re
from pathlib import Path
from typing import NamedTuple

from differential import escapes, unusable  # noqa: F401  They import the other features.
from differential.spellings import SPELLINGS
from differential.writer import OBJECT_SIZE, Program, Writer, sample

GLOBAL = re.compile(r"@[\w.]+")
RUNTIME = {
    GLOBAL.search(entity)[0]: entity
    for entity in re.findall(r"(?ms)^define .*?^}\n|^[@d][^\n]*", Path(__file__).with_name("runtime.ll").read_text())
}


class Generated(NamedTuple):
    text: str
    used: set[str]


def _runtime_for(text):
    needed, pending = set(), set(GLOBAL.findall(text))
    while pending := (pending & RUNTIME.keys()) - needed:
        needed |= pending
        pending = {name for each in pending for name in GLOBAL.findall(RUNTIME[each])}
    return [entity for name, entity in RUNTIME.items() if name in needed]


def _main(program, functions):
    w = Writer(program)
    for name in functions * 3:
        one, other = w.chance.choices(["@first", "@second", "getelementptr (i8, ptr @first, i64 3)"], k=2)
        result = w.value(f"call i32 {name}(ptr {one}, ptr {other}, i32 {w.chance.randrange(1000)})")
        w.do(f"call void @print(i32 {result})")
    for name in ("@first", "@second"):

        def show(index, name=name):
            word = w.value(f"load i32, ptr {w.value(f'getelementptr i32, ptr {name}, i32 {index}')}")
            w.do(f"call void @print(i32 {word})")
            return []

        w.repeat([], show, OBJECT_SIZE // 4 - 1)
    w.define("@main", "i32", "0", "", linkage="")


def generate(seed, features=None, lines=120):
    """Without `features` the seed picks them. Nothing more nests in a function once it has brought `lines` lines."""
    chance = random.Random(seed)
    program, functions = Program(chance, sample(seed) if features is None else features, 0), []
    for _ in range(chance.randint(2, 3)):
        program.most_lines = program.lines + lines
        w = Writer(program, functions[-2:]).with_arguments()
        functions.append(w.define(program.name("f"), "i32", w.statements(7)))
    _main(program, functions)
    text = "\n".join(program.entities)
    text = "\n".join([*_runtime_for(text), text])
    for spelling in SPELLINGS:
        if spelling.__name__ in program.features:
            text = spelling(random.Random(f"{seed} {spelling.__name__}"), text)
            program.used.add(spelling.__name__)
    return Generated(text, program.used)
