import pytest
from lsprotocol import types as lsp

TEXT = """\
; 😀 %x @g
%0 = type { i32 }
%"my type" = type { %0 }
$f = comdat any
@g = global ptr blockaddress(@f, %exit), comdat($f)
@s = constant [5 x i8] c"%x @g"
@"😀" = global i32 0

define i32 @f(i32, i32 %x) #0 comdat {
  %2 = alloca %0
  %slot = alloca %"my type"
  store i32 %0, ptr @"😀", !note !0
  store i32 %"\\78", ptr @"g"
  br label %exit
exit:
  %r = phi i32 [ %x, %1 ]
  ret i32 %r
}

define i32 @other(i32 %x) {
exit:
  ret i32 %x
}

attributes #0 = { nounwind }
!list = !{!0}
!0 = !{}
"""
LEADS_TO = {
    "[ |%x": "i32 |%x) #0",
    'i32 |%"\\78"': "i32 |%x) #0",
    "ret i32 |%x": "@other(i32 |%x",
    "ret i32 %r|": "%r =",
    "alloca |%0": "%0 = type",
    "store i32 |%0": "@f(i32|,",
    "%x, |%1": "%2 = alloca",
    'alloca %"my |type"': '%"my type" =',
    "label |%exit": "exit:",
    "@f, |%exit": "exit:",
    'ptr |@"g"': "@g =",
    'ptr @"😀"|,': '@"😀" =',
    ") |#0": "attributes |#0",
    "!note |!0": "!0 =",
    "comdat(|$f": "$f =",
    "#0 |comdat": "$f =",
}


async def references(buffer, needle, declaration=True):
    found = await buffer.ask("references", position=buffer.at(needle), context=lsp.ReferenceContext(declaration))
    return [(each.uri, each.range.start) for each in found]


@pytest.mark.parametrize(("encoding", "newline", "damage"), [("utf-16", "\n", ""), ("utf-8", "\r\n", "  oops (\n")])
async def test_every_kind_of_name_leads_to_its_definition(start, encoding, newline, damage):
    editor = await start(encoding=encoding)
    buffer = editor.open(TEXT.replace("  br label", damage + "  br label").replace("\n", newline))
    for use, defined in LEADS_TO.items():
        [found] = await buffer.ask("definition", position=buffer.at(use))
        assert found.range.start == buffer.at(defined), use
    for nothing in ("😀 %|x", 'c"%x @|g', "al|loca"):
        assert not await buffer.ask("definition", position=buffer.at(nothing))


async def test_references_keep_to_their_scope_and_out_of_comments_and_strings(editor):
    buffer = editor.open(TEXT)
    for places in (
        ["i32 |%x) #0", 'i32 |%"\\78"', "[ |%x"],
        ["%0 = type", "{ |%0 }", "alloca |%0"],
        ["@f, |%exit", "label |%exit", "exit:"],
        ["@g =", 'ptr |@"g"'],
        ["$f =", "comdat(|$f", "#0 |comdat"],
        ["!note |!0", "!{|!0}", "!0 ="],
    ):
        assert await references(buffer, places[1]) == [(buffer.uri, buffer.at(place)) for place in places]
    assert await references(buffer, "@g =", declaration=False) == [(buffer.uri, buffer.at('ptr |@"g"'))]


async def test_highlights_tell_the_definition_from_uses_in_broken_statements_too(editor):
    buffer = editor.open(TEXT.replace("ret i32 %r", "ret i32 %r %r"))
    found = await buffer.ask("documentHighlight", position=buffer.at("%r ="))
    kinds = lsp.DocumentHighlightKind
    assert [(buffer.slice(each.range), each.kind) for each in found] == [("%r", kinds.Write), *[("%r", kinds.Read)] * 2]


CALLER = """\
declare void @shared()
declare void @hidden()
define void @main(ptr %p) {
  call void @shared()
  store ptr @shared, ptr %p
  call void @shared()
  call void %p(ptr @shared)
  ret void
}
"""
CALLEE = "define void @shared() {\n  ret void\n}\ndefine internal void @hidden() {\n  ret void\n}\n"


async def test_a_declaration_leads_to_an_exported_definition_in_another_file(editor):
    caller, callee = editor.open(CALLER), editor.open(CALLEE)
    [found] = await caller.ask("definition", position=caller.at("@shared"))
    assert (found.uri, found.range) == (callee.uri, callee.span("@shared"))
    for feature, name in (("definition", "@hidden"), ("declaration", "@shared")):
        [found] = await caller.ask(feature, position=caller.at(name))
        assert (found.uri, found.range) == (caller.uri, caller.span(name))
    assert [uri for uri, _ in await references(callee, "@shared")] == [callee.uri, *[caller.uri] * 5]
    assert len(await references(callee, "@hidden")) == 1


async def test_the_call_hierarchy_holds_only_calls(editor):
    caller, callee = editor.open(CALLER), editor.open(CALLEE)
    [shared] = await caller.ask("prepareCallHierarchy", position=caller.at("call void |@shared"))
    assert (shared.name, shared.uri) == ("@shared", callee.uri)
    [inward] = await editor.request(lsp.CALL_HIERARCHY_INCOMING_CALLS, lsp.CallHierarchyIncomingCallsParams(shared))
    assert (inward.from_.name, [each.start.line for each in inward.from_ranges]) == ("@main", [3, 5])
    params = lsp.CallHierarchyOutgoingCallsParams(inward.from_)
    [outward] = await editor.request(lsp.CALL_HIERARCHY_OUTGOING_CALLS, params)
    assert (outward.to, outward.from_ranges) == (shared, inward.from_ranges)


async def test_each_section_of_a_dump_has_its_own_names(editor):
    section = "; *** IR Dump After {} ***\ndefine void @f() {{\n  call void @f()\n  ret void\n}}\n"
    buffer = editor.open(section.format("A") + section.format("B"))
    [found] = await buffer.ask("definition", position=lsp.Position(7, 13))
    assert found.range.start.line == 6
    assert len(await references(buffer, "@f")) == 2
