import pytest
from lsprotocol import types as lsp

TEXT = """\
%T = type { i8 } @"😀" = global i8 0 ; é
/* two
   lines */
define internal void @f(ptr noundef %p) #0 {
top:
  %v = load %T, ptr %p, !dbg !1
  not an instruction 1.5
  br label %top
}
!1 = !DIBasicType(name: "x", encoding: DW_ATE_float)
"""
EXPECTED = [
    "%T struct | type keyword | i8 type | @\"😀\" variable | global keyword | i8 type | 0 number | ; é comment",
    "/* two comment",
    "   lines */ comment",
    "define keyword | internal modifier | void type | @f function | ptr type | noundef modifier | %p parameter"
    " | #0 macro",
    "top: namespace",
    "%v variable | load keyword | %T struct | ptr type | %p parameter | !dbg decorator | !1 decorator",
    "not keyword | an keyword | instruction keyword | 1.5 number",
    "br keyword | label type | %top namespace",
    '!1 decorator | !DIBasicType decorator | name: property | "x" string | encoding: property'
    ' | DW_ATE_float enumMember',
]  # fmt: skip


def decoded(buffer, tokens):
    types = buffer.editor.capabilities.semantic_tokens_provider.legend.token_types
    lines, line, column = {}, 0, 0
    for at in range(0, len(tokens.data), 5):
        down, right, length, type_, _ = tokens.data[at : at + 5]
        line, column = line + down, right + (0 if down else column)
        text = buffer.slice(lsp.Range(lsp.Position(line, column), lsp.Position(line, column + length)))
        lines.setdefault(line, []).append(f"{text} {types[type_]}")
    return [" | ".join(each) for each in lines.values()]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\n"), ("utf-8", "\r\n")])
async def test_whole_and_by_range(start, encoding, newline):
    buffer = (await start(encoding=encoding)).open(TEXT.replace("\n", newline))
    assert decoded(buffer, await buffer.ask("semanticTokens/full")) == EXPECTED
    lines = lsp.Range(lsp.Position(5, 0), lsp.Position(8, 0))
    assert decoded(buffer, await buffer.ask("semanticTokens/range", range=lines)) == EXPECTED[5:8]


async def test_an_edit_elsewhere_changes_the_colour_of_a_name(editor):
    buffer = editor.open("@g = global i8 0\n@p = global ptr @g\n")
    assert decoded(buffer, await buffer.ask("semanticTokens/full"))[1].endswith("@g variable")
    buffer.replace("@g = global i8 0", "declare void @g()")
    assert decoded(buffer, await buffer.ask("semanticTokens/full"))[1].endswith("@g function")


async def test_a_callee_is_a_function_without_a_declaration(editor):
    buffer = editor.open("define void @f() {\n  call void @g(ptr @h)\n  ret void\n}\n")
    line = decoded(buffer, await buffer.ask("semanticTokens/full"))[1]
    assert line == "call keyword | void type | @g function | ptr type | @h variable"
