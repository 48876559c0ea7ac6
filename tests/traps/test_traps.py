"""Valid programs that invite a wrong fact, an unsafe move or a breaking edit.

`FACT` and `HEAP` claims are read as in `analysis/claims`. `; MOVE @f A B no -- why` says that the instruction marked
`; <A>` must not go before the one marked `; <B>`, and `yes` that it may. `; SLOT @f %m 64 -- why` gives the least
alignment of the slot that `fix` makes. A program in `facts` must still exit with 0 after `fix`.
"""

import platform
import re
import subprocess
from pathlib import Path

import pytest
from analysis import test_claims

import irls
from irls.document import Document
from irls.engine import analyse
from irls.refactor.move import destinations, instruction_at, move
from irls.refactor.result import Refusal
from irls.settings import Settings

FILES = sorted(Path(__file__).parent.glob("*/*.ll"))
PROGRAMS = [file for file in FILES if file.parent.name == "facts" and "@main(" in file.read_text()]


def name(value):
    return value.stem if isinstance(value, Path) else value


def claims(pattern):
    return [(file, claim) for file in FILES for claim in re.findall(rf"(?m)^; {pattern} -- ", file.read_text())]


@pytest.mark.parametrize("file", FILES, ids=name)
def test_the_case_is_valid(file, tool):
    done = subprocess.run([tool("llvm-as-22"), "-disable-output", file], text=True, capture_output=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(("file", "claim"), claims("((?:FACT|HEAP) .*?)"), ids=name)
def test_fact(file, claim):
    test_claims.test_claim(file, claim)


@pytest.mark.parametrize(("file", "claim"), claims("MOVE (.*?)"), ids=name)
def test_move(file, claim):
    text, (function, *marks, answer) = file.read_text(), claim.split()
    analysis, lines = analyse(Document.parse(text), Settings()), text.split("\n")
    start = next(n for n, line in enumerate(lines) if line.startswith("define") and f"{function}(" in line)
    marked = (next(n for n in range(start, len(lines)) if lines[n].endswith(f"<{mark}>")) for mark in marks)
    (entity, moved), (_, point) = (instruction_at(analysis.document, line) for line in marked)
    run = range(moved, moved + 1)
    result = move(analysis, entity, run, point)
    assert (point in destinations(analysis, entity, run).legal) == (answer == "yes")
    assert isinstance(result, Refusal) == (answer == "no")
    assert answer == "yes" or "has errors" not in result.reason


@pytest.mark.parametrize(("file", "claim"), claims("SLOT (.*?)"), ids=name)
def test_slot(file, claim):
    function, slot, least = claim.split()
    body = irls.fix(file.read_text()).partition(f"{function}(")[2].partition("\n}")[0]
    assert int(re.search(rf"{slot} = alloca .*align (\d+)", body)[1]) >= int(least)


@pytest.mark.skipif((platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="they are x86-64 programs")
@pytest.mark.parametrize("file", PROGRAMS, ids=name)
def test_the_program_still_works_after_fix(file, tool):
    options = {"text": True, "capture_output": True, "timeout": 120}
    optimised = subprocess.run([tool("opt-22"), "-S", "-O2"], input=irls.fix(file.read_text()), **options)
    assert (optimised.returncode, optimised.stderr) == (0, "")
    done = subprocess.run([tool("lli-22"), "-O0"], input=optimised.stdout, **options)
    assert (done.returncode, done.stderr) == (0, "")
