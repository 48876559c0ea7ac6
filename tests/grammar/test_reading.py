"""Seeded properties of reading: layout, edits and damage."""

import random
import re
from itertools import chain
from pathlib import Path

import pytest

from irls import document as documents
from irls.document import Document
from irls.grammar.lexer import scan
from irls.grammar.terminals import MAX_NESTING
from irls.text import Edit
from irls.verify import check
from irls.verify.module import modules

TESTS = Path(__file__).parents[1]
FILES = [path.read_text(encoding="utf-8") for path in sorted(TESTS.glob("verify/filetests/*.ll"))]
TOUR = TESTS.parent.joinpath("examples", "tour.ll").read_text(encoding="utf-8")
SECTIONS = [each.split("\n", 1)[1] for text in FILES for each in text.split("\n;--- ")[1:]]
WELL_FORMED = [TOUR, *(text for text in SECTIONS if not re.search(r"syntax:|unknown-word:|\A  ret ", text))]
"""Not the end of a function that has a comment like a heading in it."""
SCRAPS = [*'{}()[]<>,=*"!#%@;:\n\r\0é\udcff', "/*", "*/", "define ", "\n!0 = ", "\n;--- a.ll\n", "9" * 30, " x ", "-1"]


def outcome(text):
    document = Document.parse(text)
    bodies = [entity.body for module in document.modules for entity in module.functions]
    read = [(each.op, each.form.types, each.args, each.metadata) for body in bodies for each in body.instructions]
    # A `/* */` comment is evidence of a release, which the end of a message may name.
    problems = sorted((each.code, re.split(r"; LLVM \d|\. Only LLVM", each.message)[0]) for each in check(document))
    return read, [body.names for body in bodies], problems


@pytest.mark.parametrize("gaps", [[" "], ["\n"], ["\r"], [" ", "\t", "\r\n", " ; }\n", '/* "\n*/']], ids=repr)
def test_layout_changes_nothing(gaps):
    chance = random.Random(1)
    for text in WELL_FORMED:
        words = (["!", token.text[1:]] if token.kind == "metadata" else [token.text] for token in scan(text))
        reflowed = "".join(word + chance.choice(gaps) for word in chain.from_iterable(words))
        assert outcome(reflowed) == outcome(text), reflowed


def random_edit(chance, text):
    start = chance.randrange(len(text) + 1)
    end = min(start + chance.choice([0, 0, 1, 3, 10, 60]), len(text))
    source = chance.choice(FILES)
    at = chance.randrange(len(source))
    word = chance.choice(source.split())
    return Edit(start, end, chance.choice(["", chance.choice(SCRAPS), f" {word} ", source[at : at + 80]]))


@pytest.mark.parametrize("seed", range(8))
def test_edits_give_what_a_fresh_parse_does(seed):
    chance = random.Random(seed)
    document = Document.parse(FILES[seed % len(FILES)])
    for _ in range(20):
        document = document.edit(random_edit(chance, document.text))
        assert check(document) == check(Document.parse(document.text)), document.text


@pytest.mark.parametrize("seed", range(4))
def test_damage_gives_problems_that_lie_in_the_text(seed):
    chance = random.Random(seed)
    for _ in range(150):
        text = chance.choice(SECTIONS)
        for _ in range(chance.randint(1, 3)):
            start, end, new = random_edit(chance, text)
            text = text[:start] + new + text[end:]
        for problem in check(Document.parse(text)):
            assert problem.code != "internal-error", text
            places = [problem, *problem.notes, *(edit for fix in problem.fixes for edit in fix.edits)]
            assert all(0 <= place.start <= place.end <= len(text) for place in places), text


def test_an_edit_elsewhere_reaches_a_cached_result():
    text = "%T = type { i8, i8 }\ndefine void @f(%T %t) {\n  extractvalue %T %t, 1, !a !0\n  ret void\n}\n!0 = !{}\n"
    document = Document.parse(text)
    assert check(document) == []
    for old, code in ((", i8", "invalid-index"), ("!0 = !{}", "undefined-symbol")):
        edited = document.edit(Edit(text.index(old), text.index(old) + len(old), ""))
        assert [problem.code for problem in check(edited)] == [code]


def test_bytes_that_are_not_utf8_count_as_themselves():
    text = b'\xef\xbb\xbf@s = constant [2 x i8] c"\xff\xfe" ; \xe9'.decode("utf-8", "surrogateescape")
    assert check(Document.parse(text)) == []


@pytest.mark.parametrize(("depth", "codes"), [(MAX_NESTING, []), (MAX_NESTING + 1, ["limit"]), (50_000, ["limit"])])
def test_nesting_has_a_limit(depth, codes):
    text = f"!0 = {'!{' * depth}{'}' * depth}\n"
    assert [problem.code for problem in check(Document.parse(text))] == codes


def test_size_has_a_limit(monkeypatch):
    for module in (documents, modules):
        monkeypatch.setattr(module, "MAX_SIZE", 100)
    document = Document.parse(TOUR)
    assert [problem.code for problem in check(document)] == ["limit"]
    assert document.text == TOUR
