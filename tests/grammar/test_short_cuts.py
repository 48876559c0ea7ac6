"""What is read without the parser equals what the parser reads."""

import pytest

from irls.grammar import metadata, toplevel


@pytest.mark.parametrize(
    ("node", "is_plain"),
    [
        ("distinct !{!7, !10}\n", True),
        ('!{!"any pointer", !0, i64 8}\r\n', True),
        ('!{!"a, b"}', False),
        ('!{!"\\61"}', False),
        ("!{!07}", False),
        ("!{i32 1}", False),
        ("!{!1} ; why", False),
    ],
)
def test_a_plain_tuple(node, is_plain):
    found, [(parsed, _, _)] = metadata.plain_tuple(text := f"!7 = {node}", "!7"), toplevel.parse_head(text, "!7")[0]
    assert (found and vars(found)) == (vars(parsed) if is_plain else None)


@pytest.mark.parametrize("name", ["$_Z1fv", '$"a b"'])
def test_a_plain_comdat(name):
    plain, commented = (toplevel.parse_head(f"{name} = comdat any{end}", name) for end in ("\n", " ; why\n"))
    assert [(vars(each), *span) for each, *span in plain.statements] == [
        (vars(each), *span) for each, *span in commented.statements
    ]
