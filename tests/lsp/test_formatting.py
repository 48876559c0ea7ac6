import pytest
from lsprotocol import types as lsp

OPTIONS = lsp.FormattingOptions(8, False)
UNTIDY = """\
  @s=constant [ 4 x i8 ]   c"a,  "\t
%T = type {i8,<2 x i8 >}
define i32 @f ( i32%x ,i8 *%p )#0{
    ; kept  as it is
   entry:
%y=add   i32 %x ,1   ; kept,too
\tswitch i32 %y,label %next [
i32 0,label %next
      ]

 next: ; preds = %entry
 %z = phi i32 [%y,%entry],[%y,%entry] ,!note!0
 ret  i32 %z %z
   }
attributes #0={ "a" = "b" allocsize(0,1)}
!0 = !{ i32 1,!"x" }
"""
TIDY = """\
@s = constant [4 x i8] c"a,  "
%T = type { i8, <2 x i8> }
define i32 @f(i32 %x, i8* %p) #0 {
    ; kept  as it is
entry:
  %y = add i32 %x, 1   ; kept,too
  switch i32 %y, label %next [
    i32 0, label %next
  ]

next:                                             ; preds = %entry
  %z = phi i32 [ %y, %entry ], [ %y, %entry ], !note !0
  ret i32 %z %z
}
attributes #0 = { "a"="b" allocsize(0,1) }
!0 = !{i32 1, !"x"}
"""


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
async def test_a_document_gets_llvms_layout_and_keeps_its_line_ends(editor, mark, newline):
    buffer = editor.open(mark + UNTIDY.replace("\n", newline))
    buffer.change(await buffer.ask("formatting", options=OPTIONS))
    assert buffer.text == mark + TIDY.replace("\n", newline)
    assert not await buffer.ask("formatting", options=OPTIONS)


async def test_a_range_changes_only_its_lines(editor):
    buffer = editor.open(UNTIDY)
    edits = await buffer.ask(
        "rangeFormatting", range=lsp.Range(lsp.Position(5, 3), lsp.Position(7, 0)), options=OPTIONS
    )
    untidy, tidy = UNTIDY.split("\n"), TIDY.split("\n")
    assert buffer.edited(edits).split("\n") == [*untidy[:5], *tidy[5:7], *untidy[7:]]


@pytest.mark.parametrize(
    "text", ["!0 = !{!\n1}\n", '@s = constant [4 x i8] c"a ,  b\n', "; RUN: split-file %s %t\n;--- run.sh\ncp  a ,b\n"]
)
async def test_what_might_read_otherwise_is_left_alone(editor, text):
    assert not await editor.open(text).ask("formatting", options=OPTIONS)


async def test_a_typed_label_loses_its_indent(editor):
    for typed, wanted in {
        "  next:|": "next:",
        '\t"é 😀":|': '"é 😀":',
        "  ; next:|": "  ; next:",
        "  call void @f() memory(argmem:|": "  call void @f() memory(argmem:",
        "  br label %next next:|": "  br label %next next:",
    }.items():
        buffer = editor.open("define void @f() {\r\n  ret void\r\n" + typed[:-1] + "\r\n}")
        options = lsp.FormattingOptions(2, True)
        edits = await buffer.ask("onTypeFormatting", position=buffer.at(typed), ch=":", options=options)
        assert buffer.edited(edits).splitlines()[2] == wanted
