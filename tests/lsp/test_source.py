TEXT = """\
define i32 @outer(i32 %x) !dbg !3 {{
  %y = add i32 %x, 1, !dbg !6
  ret i32 %y, !dbg !7
}}
!1 = !DIFile(filename: "a [1].c", directory: "{folder}")
!2 = !DIFile(filename: "gone.h", directory: "/nowhere")
!3 = distinct !DISubprogram(name: "outer", file: !2, line: 20)
!4 = distinct !DISubprogram(name: "inner", file: !1, line: 2)
!5 = distinct !DILexicalBlock(scope: !4, file: !1, line: 3)
!6 = !DILocation(line: 4, column: 9, scope: !5, inlinedAt: !7)
!7 = distinct !DILocation(line: 21, column: 3, scope: !3)
"""


async def test_dbg_shows_the_inlining_chain_and_leads_to_files_that_exist(editor, tmp_path):
    source = tmp_path / "a [1].c"
    source.write_text("\n" * 5)
    buffer = editor.open(TEXT.format(folder=tmp_path.as_posix()))

    for needle in ("!dbg !6", "!dbg |!6", "%y ="):
        text = (await buffer.ask("hover", position=buffer.at(needle))).contents.value
        assert f"[a \\[1\\].c:4:9]({source.as_uri()}#L4) in `inner`" in text
        assert "inlined at gone.h:21:3 in `outer`" in text

    [found] = await buffer.ask("definition", position=buffer.at("!dbg !6"))
    assert (found.uri, found.range.start.line, found.range.start.character) == (source.as_uri(), 3, 8)
    for needle, node in (("!dbg |!6", "!6 ="), ("!dbg !7", "!7 =")):
        [found] = await buffer.ask("definition", position=buffer.at(needle))
        assert (found.uri, found.range.start) == (buffer.uri, buffer.at(node))


async def test_a_source_is_also_looked_for_beside_the_document(editor, tmp_path):
    (tmp_path / "gone.h").write_text("")
    buffer = editor.open(TEXT.format(folder="."), (tmp_path / "a.ll").as_uri())
    [found] = await buffer.ask("definition", position=buffer.at("!dbg !3"))
    assert (found.uri, found.range.start.line) == ((tmp_path / "gone.h").as_uri(), 19)


async def test_a_chain_that_comes_round_again_ends(editor):
    text = TEXT.format(folder=".").replace("scope: !3)", "scope: !5, inlinedAt: !6)").replace("scope: !4", "scope: !5")
    buffer = editor.open(text)
    assert (await buffer.ask("hover", position=buffer.at("!dbg !6"))).contents.value.count("inlined at") == 1
