"""A header that is built from an earlier one with another name must equal a fresh parse."""

import pytest

from irls.document import Document
from irls.grammar.toplevel import parse_head


@pytest.mark.parametrize(
    "template",
    [
        "define linkonce_odr ptr NAME(ptr align 8 %0, i32) #0 comdat align 2 {\n  ret ptr %0\n}\n",
        "  define void NAME() comdat($a) {\r\n  ret void\r\n}",
        "declare !dbg !0 i32 NAME(%T, ...) nounwind\n\n; a comment\n",
    ],
)
def test_headers_that_differ_only_in_name(template):
    for name in ("@a", "@much.longer", '@"with space"', "@7"):
        [entity] = Document.parse(template.replace("NAME", name)).modules[0].entities
        fresh = parse_head(entity.text, entity.name)
        assert entity.statements == fresh.statements
        assert vars(entity.header) == vars(fresh.statements[0].definition)
        assert entity.body.opening == fresh.body.opening


def test_a_declaration_that_goes_on_below_is_not_taken_for_a_known_one():
    short, long = Document.parse("declare void @a()\ndeclare void @b()\n  nounwind\n").modules[0].entities
    assert (dict(short.header.attributes), dict(long.header.attributes)) == ({}, {"nounwind": None})
