"""The table of meanings covers the vocabulary, names only rules that exist, and is what the analyses go by."""

import re
import tomllib
from collections import Counter
from importlib.resources import files
from pathlib import Path

import pytest

from irls.analysis import meanings
from irls.document import Document
from irls.engine import analyse
from irls.explain.report import explain
from irls.ir import intrinsics, words
from irls.refactor.move import move
from irls.settings import Settings

ANALYSIS = Path(meanings.__file__).parent
VOCABULARY = {
    "opcode": words.OPCODES,
    "flag": {*words.TAIL_MARKERS, *words.ORDERINGS, "cleanup"}.union(*words.FLAGS.values()),
    "predicate": set().union(*words.PREDICATES.values()),
    "global": words.GLOBAL_WORDS | words.VARIABLE_WORDS,
    "convention": words.CALLING_CONVENTIONS,
    "parameter": words.PARAMETER_ATTRIBUTES,
    "function": words.FUNCTION_ATTRIBUTES,
    "call": words.FUNCTION_ATTRIBUTES,
    "intrinsic": intrinsics.families(),
}
RULES = [(column, rule) for column, rules in meanings.RULES.items() for rule in rules]


def topics(name):
    return tomllib.loads(files(f"irls.{name[0]}").joinpath(name[1]).read_text("utf-8"))


@pytest.mark.parametrize("kind", VOCABULARY)
def test_every_word_has_a_row(kind):
    assert sorted(word for word in VOCABULARY[kind] if meanings.row(kind, word) is None) == []


def test_all_metadata_that_hover_describes_has_a_row_of_its_own():
    described = (t for t in topics(("explain", "reference.toml"))["topic"] if t["kind"] == "metadata")
    assert [word for topic in described for word in topic["words"] if ("metadata", word) not in meanings.ROWS] == []


def test_no_word_has_two_rows_and_no_row_is_misspelled():
    sections = topics(("analysis", "meanings.toml"))["words"].items()
    listed = [(k, w) for kinds, rows in sections for k in kinds.split() for row in rows for w in row[3].split()]
    assert [word for word, count in Counter(listed).items() if count > 1] == []
    closed = [(kind, word) for kind, word in listed if kind in VOCABULARY and kind != "global" and word[0] != '"']
    strays = [
        word
        for kind, word in closed
        if word not in VOCABULARY[kind]
        and not (word[-1] == "*" and any(known.startswith(word[:-1]) for known in VOCABULARY[kind]))
    ]
    assert strays == ["cc11"]


def test_every_rule_in_a_row_is_listed():
    used = {(column, rule) for row in meanings.ROWS.values() for column, cell in row._asdict().items() for rule in cell}
    assert {each for each in used if each[1] != meanings.REFUSE} == set(RULES)


@pytest.mark.parametrize(("column", "rule"), RULES)
def test_the_rule_exists_where_the_table_says(column, rule):
    places = [ANALYSIS / place for place in meanings.RULES[column][rule].split()]
    source = "".join(
        path.read_text() for place in places for path in (place.glob("*.py") if place.is_dir() else [place])
    )
    code = re.sub(r'(?s)""".*?"""|# [^\n]*', "", source)
    unnamed = [word for word in meanings.words(column, rule) if '"' + word.strip('"*') not in code]
    assert f'"{rule}"' in code or not unnamed


@pytest.mark.parametrize("kind", VOCABULARY)
def test_a_word_without_a_row_is_refused_by_name(kind):
    for column in meanings.read([(kind, "x86.novel" if kind == "intrinsic" else "novel")]):
        assert column[meanings.REFUSE].endswith("novel")


USES_A_WORD = """declare ptr @malloc(i64)
declare void @llvm.novel(ptr captures(none)) memory(none) nounwind willreturn
declare void @idle(ptr captures(none)) memory(none) nounwind willreturn
define void @f(ptr %p) {function} {{
  %m = call ptr @malloc(i64 8)
  {statement}
  store i8 0, ptr %p
  ret void
}}
"""


def _answers(statement, function=""):
    """Whether @f is nofree, `%m` can go to the stack, and the store can rise; and what irls says of each."""
    analysis = analyse(Document.parse(USES_A_WORD.format(statement=statement, function=function)), Settings())
    [found] = analysis.functions()
    refusal = getattr(move(analysis, found.entity, range(2, 3), 1), "reason", "")
    said = [" ".join(paragraph.text for paragraph in explain(found, value)) for value in (None, "%m")]
    return {"facts": said[0], "heap": said[1], "move": refusal}


def test_known_words_stand_in_no_way():
    answers = _answers("call void @idle(ptr %m)")
    assert ("can move to the stack" in answers["heap"], answers["move"]) == (True, "")


@pytest.mark.parametrize(
    ("word", "columns", "statement", "function"),
    [
        ("novel", "facts heap move", "call void @idle(ptr %m)", "novel"),
        ("novel", "facts heap move", "call void @idle(ptr %m) novel", ""),
        ("llvm.novel", "facts heap move", "call void @llvm.novel(ptr %m)", ""),
        ("cc200", "facts heap move", "call cc 200 void @idle(ptr %m)", ""),
        ("!novel", "heap move", "store i8 0, ptr %m, !novel !{}", ""),
        ("novel", "facts heap", 'call void @idle(ptr %m) [ "novel"() ]', ""),
    ],
)
def test_the_refusal_names_the_word(word, columns, statement, function):
    answers = _answers(statement, function)
    for column in columns.split():
        assert f"`{word}`" in answers[column]
        assert "Irls" not in answers[column]
