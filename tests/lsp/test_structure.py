import pytest

TEXT = """\
; one
; two
declare void @a()
declare void @b(i32, ptr)

define void @f(ptr %p) {
entry:
  call void @b(i32 1, ptr %p)
  br label %next

next:
  ret void
}

; alone
define void @short() { ret void }
"""


@pytest.mark.parametrize("text", [TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("%p)\n", "%p\n")])
async def test_folds(editor, text):
    found = await editor.open(text).ask("foldingRange")
    assert [(each.start_line, each.end_line, each.kind) for each in found] == [
        (0, 1, "comment"),
        (2, 3, None),
        (5, 11, None),
        (6, 8, None),
        (10, 11, None),
    ]


async def test_a_selection_grows_from_the_token_to_the_function(editor):
    buffer = editor.open(TEXT)
    [found] = await buffer.ask("selectionRange", positions=[buffer.at("1, ptr %|p")])
    texts = []
    while found:
        texts.append(buffer.slice(found.range))
        found = found.parent
    call = "call void @b(i32 1, ptr %p)"
    assert texts[:-1] == [
        "%p",
        "ptr %p",
        "i32 1, ptr %p",
        "(i32 1, ptr %p)",
        call,
        f"entry:\n  {call}\n  br label %next",
    ]
    assert texts[-1] == TEXT[TEXT.index("define") : TEXT.index("\n\n; alone")]
