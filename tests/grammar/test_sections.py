"""Which headings open sections, and that a comment changes no fact."""

import random

import pytest

import irls
from irls.document import Document
from irls.text import Edit
from irls.verify import check

DUMP = "; *** IR Dump After GVNPass on f ***\n"
MODULE = """target datalayout = "p:32:32"
define internal void @fill(ptr %p) #0 {
  store i32 1, ptr %p, align 1
  ret void
}
define void @aligned() {
  %x = alloca [4 x ptr], align 16
  call void @fill(ptr %x)
  ret void
}
define void @odd() {
  %x = alloca [4 x ptr], align 16
  %y = getelementptr ptr, ptr %x, i32 1
  call void @fill(ptr %y)
  call void @nowhere()
  ret void
}
declare void @g()
  returns_twice
attributes #0 = { nounwind }
attributes #0 = { cold }
"""
F, G = "define void @f() {\n  ret void\n}\n", "define void @g() {\n  ret void\n}\n"


def said(text):
    facts = [{key: each[key] for key in ("name", "attributes", "memory", "parameters")} for each in irls.facts(text)]
    return facts, [(each.code, each.place.source) for each in irls.check(text, remarks=False)]


@pytest.mark.parametrize("comment", [";--- Helpers.\n", ";--- driver\n", ";--- b.ll\n", ";--- notes.txt\n", DUMP])
@pytest.mark.parametrize("module", [MODULE, MODULE.replace("  call void @nowhere()\n", "")], ids=["broken", "valid"])
def test_a_comment_changes_nothing_on_any_line(module, comment):
    lines = module.splitlines(keepends=True)
    for at in range(len(lines) + 1):
        assert said("".join([*lines[:at], comment, *lines[at:]])) == said(module), at
        assert said("".join([comment, *lines[:at], comment, *lines[at:]])) == said(module), at


@pytest.mark.parametrize(
    ("text", "sections"),
    [
        (f"; RUN: split-file %s %t\n;--- a.ll\n{F};--- b.ll\n{G}", [("", False), ("a.ll", False), ("b.ll", False)]),
        (f"; RUN: split-file %s %t\n;--- a.ll\n{F};--- b.ll\n{F}", [("", True), ("a.ll", True), ("b.ll", True)]),
        (f";--- a.ll\n{F};--- b.ll\n{F}", [("a.ll", True), ("b.ll", True)]),
        (f"#--- a.ll\n{F}#--- b.ll\n{G}", [("a.ll", True), ("b.ll", True)]),
        (f";--- a.ll\n{F};--- b.ll\n{G}", [("", True)]),
        (f";--- one\n{F};--- two\n{F}", [("", True)]),
        (DUMP + F + DUMP + G, [("IR Dump After GVNPass on f", False)] * 2),
        (F + DUMP + F + DUMP + F, [("", False), *[("IR Dump After GVNPass on f", False)] * 2]),
        (F + DUMP + F, [("", True)]),
    ],
)
def test_sections_and_whether_they_are_closed(text, sections):
    assert [(module.title, module.closed) for module in Document.parse(text).modules] == sections


def test_a_part_that_may_go_on_trusts_nothing_that_another_could_change():
    text = "; RUN: split-file %s %t\n" + MODULE.replace("  call void @nowhere()\n", "")
    text = text.replace("define void @odd", ";--- odd.ll\ndeclare void @h()\ndefine void @odd")
    first, second = Document.parse(text).modules
    assert (first.scope.layout.known, second.scope.layout.known) == (True, False)
    assert first.scope.attributes({"#": ("#0",)}) == {"?": ("#0",)}
    assert second.scope.attributes({"#": ("#0",)}) == {"cold": None}


def test_a_part_of_a_dump_takes_the_target_that_its_whole_modules_agree_on():
    def sizes(*triples):
        wholes = [f'{DUMP}source_filename = "a"\ntarget triple = "{triple}"\n{F}' for triple in triples]
        layout = Document.parse("".join(wholes) + DUMP + F).modules[-1].scope.layout
        return layout.known and layout.pointer()[0]

    assert [sizes("i686", "i686"), sizes("i686", "x86_64"), sizes()] == [32, False, False]


@pytest.mark.parametrize("seed", range(20))
def test_editing_gives_the_sections_of_a_fresh_reading(seed):
    chance, document = random.Random(seed), Document.parse(MODULE)
    pieces = [DUMP, ";--- a.ll\n", "; RUN: split-file\n", F, G, "Running pass: X\n", 'source_filename = "a"\n', ""]
    for _ in range(25):
        line = chance.choice([0, chance.randrange(document.line_count)])
        start, end = document.offset(line), document.offset(line + chance.choice([0, 0, 1, 3]))
        document = document.edit(Edit(start, end, chance.choice(pieces)))
        fresh = Document.parse(document.text)
        shapes = [[(m.title, m.closed, [e.text for e in m.entities]) for m in d.modules] for d in (document, fresh)]
        assert shapes[0] == shapes[1]
        assert check(document) == check(fresh)
