"""Runs the `.ll` files of this folder. Each line of these forms is one `irls cut` of the whole file:

    ; CUT poison @f %v REFUSED words of the reason
    ; CUT instruction "at:%v = add" GIVES text of the result | -text that is gone

`at:TEXT` stands for the line that holds the text. LLVM must accept every result.
"""

import re
import shlex
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from cut.trial import attempt, candidates, complaint

from irls.cli import main
from irls.document import Document

ORDER = re.compile(r"(?m)^; CUT (.*) (REFUSED|GIVES) (.*)\n")
WRITTEN = {file.stem: file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.ll"))}
FILES = {stem: ORDER.sub("", text) for stem, text in WRITTEN.items()}
CASES = {f"{stem}: {each[0]}": (stem, *each) for stem, text in WRITTEN.items() for each in ORDER.findall(text)}
ACCEPTED = [name for name, case in CASES.items() if case[2] == "GIVES"]
SAMPLE = 15


def cut(text, order):
    def line(word):
        return str(text[: text.index(word[3:])].count("\n") + 1) if word.startswith("at:") else word

    command, *arguments = map(line, shlex.split(order))
    return CliRunner().invoke(main, ["cut", command, "-", *arguments], input=text.encode(), catch_exceptions=False)


def judge(tool, stem):
    return tool("llvm-as-14" if "llvm14" in stem else "llvm-as-22")


@pytest.mark.parametrize("name", CASES)
def test_outcome(name):
    stem, order, outcome, expected = CASES[name]
    result = cut(FILES[stem], order)
    if outcome == "REFUSED":
        assert (result.exit_code, result.stdout) == (1, "")
        assert expected in result.stderr
    else:
        assert result.exit_code == 0, result.stderr
        parts = expected.replace("\\n", "\n").split(" | ")
        wrong = [part for part in parts if (part.removeprefix("-") in result.stdout) == part.startswith("-")]
        assert wrong == [], result.stdout


@pytest.mark.parametrize("name", ACCEPTED)
def test_llvm_accepts_the_result(name, tool):
    stem, order, *_ = CASES[name]
    assert complaint(judge(tool, stem), cut(FILES[stem], order).stdout) == ""


@pytest.mark.parametrize("name", ACCEPTED)
def test_a_file_saved_on_windows_gives_the_same(name):
    stem, order, *_ = CASES[name]
    plain = cut(FILES[stem], order).stdout_bytes
    saved = cut("\ufeff" + FILES[stem].replace("\n", "\r\n"), order).stdout_bytes
    assert saved == b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n")


@pytest.mark.parametrize("squeezed", [False, True], ids=["as written", "on one line"])
@pytest.mark.parametrize("stem", FILES)
def test_any_cut_is_valid_or_knowingly_refused(stem, squeezed, tool):
    text = FILES[stem]
    if squeezed:
        text = re.sub(r"(?ms)^define.*?^}", lambda body: re.sub(r"\s*(;.*)?\n\s*", " ", body[0]), text)
    document = Document.parse(text)
    [module] = document.modules
    found = (candidates(module, function) for function in module.functions)
    every = list(dict.fromkeys((edit, each) for cuts in found for edit, choices in cuts.items() for each in choices))
    for edit, arguments in Random(squeezed).sample(every, min(SAMPLE, len(every))):
        verdict, reason, _ = attempt(judge(tool, stem), document, edit, arguments)
        assert verdict in ("valid", "idle", "refused"), (edit.__name__, arguments, reason)
