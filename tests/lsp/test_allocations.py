"""`irls.allocations`, which the editors' lists are made from."""

from pathlib import Path

INLINED = Path(__file__).parents[1] / "allocations/inlined.ll"


async def test_rows_lead_to_the_source_and_to_each_copy(editor):
    buffer = editor.open(INLINED.read_text(), INLINED.as_uri())
    report = await editor.execute("irls.allocations", {"uri": buffer.uri})
    first, _, last = report["allocations"]
    source = INLINED.with_suffix(".c").resolve().as_uri()
    assert (first["verdict"], first["name"], report["hint"]) == ("stack", "block", "")
    assert first["source"] == {"file": "inlined.c", "uri": source, "line": 6, "character": 16}
    assert [copy["line"] for copy in last["copies"]] == [buffer.at("%first =").line, buffer.at("%second =").line]


async def test_it_is_of_the_current_text_and_says_what_it_leaves_out(editor):
    buffer = editor.open(INLINED.read_text())
    buffer.replace("free(ptr %p)", "free(ptr %missing)")
    report = await editor.execute("irls.allocations", {"uri": buffer.uri})
    assert [(row["verdict"], row["source"]["uri"]) for row in report["allocations"]] == [
        ("outlives", None),
        ("unknown", None),
    ]
    assert report["hint"].startswith("1 function has errors")


async def test_a_document_that_is_not_open_has_none(editor):
    assert await editor.execute("irls.allocations", {"uri": "file:///none.ll"}) is None
