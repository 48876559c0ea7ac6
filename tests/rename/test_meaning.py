"""Runs the `.ll` files of this folder. Each line of these forms is one rename of the whole file:

    ; RENAME @old new REFUSED words of the reason
    ; RENAME @old new GIVES text of the result | more of it
    ; RENAME @old new WARNS words of the warning
    ; RENAME @old new QUIET text of the result

A local is written `@function %old`. LLVM must accept every result.
"""

import re
import subprocess
from pathlib import Path

import pytest

from irls.document import Document
from irls.names import Symbol
from irls.refactor.rename import rename_symbol
from irls.refactor.result import Refusal
from irls.text import apply_edits

LINE = re.compile(r"(?m)^; RENAME (?:(@\S+) (?=%))?(\S+) (\S+) (REFUSED|GIVES|WARNS|QUIET) (.*)\n")
FILES = {file.stem: file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.ll"))}
CASES = {
    f"{stem}: {order[2]} {order[3]}": (LINE.sub("", text), *order.groups())
    for stem, text in FILES.items()
    for order in LINE.finditer(text)
}


def renamed(text, function, old, new):
    document = Document.parse(text)
    [module] = document.modules
    return rename_symbol(document, module, Symbol(old, module.symbols.get(function)), new)


@pytest.mark.parametrize("name", CASES)
def test_outcome(name):
    text, *request, outcome, expected = CASES[name]
    result = renamed(text, *request)
    assert isinstance(result, Refusal) == (outcome == "REFUSED"), result
    if outcome == "REFUSED":
        assert expected in result.reason
    elif outcome == "WARNS":
        assert expected in result.caveat
    else:
        assert [part for part in expected.split(" | ") if part not in apply_edits(text, result.edits)] == []
        assert outcome == "GIVES" or not result.caveat


UNREAD = """%T = type i32
define i32 @f(i32 %T, i32 %other, i32 %0) {{
  {statement}
  %9 = add i32 %0, 1
  ret i32 %9
}}
"""


@pytest.mark.parametrize(
    ("statement", "function", "old", "reason"),
    [
        ("%r = add %T %T, %other %other", "@f", "%T", "may be the type or the local"),
        ("%r = add %T %T, %other %other", None, "%T", "may be the type or the local"),
        ("%r = add %T %T, %other %other", "@f", "%other", None),
        ("%r = add %T %T, %other %other", "@f", "%0", None),
        ("call i32 @f(i32 %0,)", "@f", "%0", "A number may be taken"),
        ("call i32 @f(i32 %0,)", "@f", "%T", None),
        ("store i32 %0", "@f", "%0", None),
    ],
)
def test_nothing_is_guessed_of_a_statement_that_does_not_parse(statement, function, old, reason):
    result = renamed(UNREAD.format(statement=statement), function, old, "new")
    assert isinstance(result, Refusal) == bool(reason), result
    assert not reason or reason in result.reason


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case[-2] != "REFUSED"])
def test_llvm_accepts_the_result(name, tool):
    text = apply_edits(CASES[name][0], renamed(*CASES[name][:-2]).edits)
    if "llvm23" in name:
        command = [tool("clang-23"), "-w", "-x", "ir", "-S", "-emit-llvm", "-o", "-", "-"]
    else:
        command = [tool("llvm-as-14" if "llvm14" in name else "llvm-as-22"), "-disable-output"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("linkage", "new", "warns"),
    [
        ("internal", "1f", True),
        ("internal", ".", True),
        ("private", '"\\01"', True),
        ("private", "1f", False),
        ("internal", '"1-f"', False),
    ],
)
def test_a_name_that_an_assembler_misreads_comes_with_a_warning(linkage, new, warns):
    document = Document.parse(f"@v = {linkage} global i32 0\n")
    change = rename_symbol(document, document.modules[0], Symbol("@v"), new)
    assert ("assembler" in change.caveat) == warns
