from lsprotocol import types as lsp

from irls.document import Document
from irls.explain.demangling import short_name
from irls.features.context import Context
from irls.features.navigate.symbols import outline

TEXT = """\
%S = type { i8 }
$_Z3addii = comdat any
@count = global i32 0

; Function Attrs: nounwind
define i32 @_Z3addii(i32 %a, i32 %b) comdat {
  this is broken
}

; about the next one
declare void @_RNvC6_123foo3bar()
!0 = !{}
"""


async def test_the_outline_is_demangled_and_leaves_out_comments(editor):
    buffer = editor.open(TEXT)
    found = await buffer.ask("documentSymbol")
    assert [each.name for each in found] == ["%S", "@count", "add(int, int)", "123foo::bar"]
    function = found[2]
    assert function.kind == lsp.SymbolKind.Function
    assert function.detail == buffer.slice(function.selection_range) == "@_Z3addii"
    assert buffer.slice(function.range) == TEXT[TEXT.index("define") : TEXT.index("\n\n; about")]


async def test_sections_hold_their_symbols(editor):
    buffer = editor.open("; RUN: split-file %s %t\n;--- a.ll\n@a = global i8 0\n;--- b.ll\n@b = global i8 0\n")
    found = await buffer.ask("documentSymbol")
    assert [(each.name, [child.name for child in each.children]) for each in found] == [
        ("a.ll", ["@a"]),
        ("b.ll", ["@b"]),
    ]


async def test_a_client_without_hierarchies_gets_a_flat_list(start):
    buffer = (await start({})).open(TEXT)
    assert [each.location.range.start.line for each in await buffer.ask("documentSymbol")] == [0, 2, 5, 10]


async def test_workspace_symbols_match_either_spelling_in_all_open_files(editor):
    one, other = editor.open(TEXT), editor.open("@a.dd = global i8 0\n")

    async def search(query):
        found = await editor.request(lsp.WORKSPACE_SYMBOL, lsp.WorkspaceSymbolParams(query))
        return [(each.name, each.location.uri) for each in found]

    assert await search("ADD") == [("add(int, int)", one.uri), ("@a.dd", other.uri)]
    assert await search("_Z3") == [("add(int, int)", one.uri)]
    assert await search("nothing") == []


def test_the_outline_parses_nothing(monkeypatch):
    monkeypatch.delattr("irls.grammar.toplevel.parse_head")
    assert len(outline(Context("file:///a.ll", 1, Document.parse(TEXT)), None, [])) == 4


def test_a_long_name_loses_its_inner_template_arguments():
    string = "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
    assert short_name(f"@_ZNSt6vectorI{string}SaIS5_EE5clearEv") == (
        "std::vector<std::__cxx11::basic_string<…>, std::allocator<std::__cxx11::basic_string<…>>>::clear()"
    )
