"""A project in the server: facts, causes and navigation cross files, and follow the buffers and the disk."""

import subprocess

import pytest
from lsprotocol import types as lsp

MAIN = """\
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @look(ptr)
declare void @keep(ptr)

define void @main(ptr %seen, ptr %kept) {
  %small = call ptr @malloc(i64 4)
  call void @look(ptr %small)
  call void @free(ptr %small)
  %lost = call ptr @malloc(i64 4)
  call void @keep(ptr %lost)
  call void @look(ptr %seen)
  call void @keep(ptr %kept)
  ret void
}

define void @own(ptr %p) {
  ret void
}
"""
LIBRARY = """\
@"é" = global ptr null

define void @look(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

define void @keep(ptr %p) {
  store ptr %p, ptr @"é"
  call void @look(ptr %p)
  ret void
}
"""
KEEPING = LIBRARY.replace("%v = load i8, ptr %p", "call void @unknown(ptr %p)") + "declare void @unknown(ptr)\n"
MOVES = "heap-to-stack"


def codes(diagnostics):
    return [each.code for each in diagnostics]


@pytest.fixture(scope="module")
async def server(launcher, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        editor = await launcher()
    yield editor
    await editor.quit()


@pytest.fixture
async def editor(server, tmp_path):
    (tmp_path / "main.ll").write_text(MAIN, "utf-8")
    (tmp_path / "lib é.ll").write_text(LIBRARY, "utf-8")
    yield server
    assert not [log.message for log in await server.reset() if log.type == lsp.MessageType.Error]


@pytest.fixture
def library(tmp_path):
    return tmp_path / "lib é.ll"


@pytest.fixture
async def main(editor, tmp_path):
    return await opened(editor, tmp_path)


async def opened(editor, tmp_path):
    """The project starts only now, so that its first pass finds all that the test has written."""
    editor.configure({"project": {"files": [f"{tmp_path}/*.ll", f"{tmp_path}/*.bc"]}})
    buffer = editor.open(MAIN, (tmp_path / "main.ll").as_uri())
    assert MOVES in codes(await buffer.analysed())
    return buffer


async def actions(buffer, needle):
    context = lsp.CodeActionContext([], only=["refactor.rewrite", "quickfix"])
    return await buffer.ask("codeAction", range=buffer.span(needle), context=context)


async def test_the_file_alone_comes_first(editor, main):
    published = [codes(each.diagnostics) for each in editor.got(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)]
    assert any("deduced-attributes" in each and MOVES not in each for each in published)


async def test_a_chain_of_causes_leads_into_a_closed_file(main, library):
    [missed] = [each for each in await main.analysed() if each.code == "heap-to-stack-missed"]
    [store] = [each.location for each in missed.related_information if each.location.uri == library.as_uri()]
    assert store.range == lsp.Range(lsp.Position(8, 2), lsp.Position(8, 24))
    for needle, line in (("%kept)", 9), ("@keep(ptr)", 8)):
        assert f"({library.as_uri()}#L{line})" in (await main.ask("hover", position=main.at(needle))).contents.value


async def test_an_open_buffer_wins_over_the_disk_until_it_is_closed(editor, main, library):
    other = editor.open(LIBRARY, library.as_uri())
    other.rewrite(KEEPING)
    await main.diagnostics(lambda found: MOVES not in codes(found))
    other.close()
    await main.diagnostics(lambda found: MOVES in codes(found))


async def test_files_are_followed_with_no_word_from_the_editor(editor, main, library):
    library.write_text(LIBRARY[:60], "utf-8")
    await main.diagnostics(lambda found: MOVES not in codes(found))
    await editor.until(lambda: editor.got(lsp.WINDOW_SHOW_MESSAGE))
    library.with_name("new.ll").write_text("define void @own(ptr %p) {\n  ret void\n}\n")
    found = await main.diagnostics(lambda found: "duplicate-symbol" in codes(found))
    [duplicate] = [each for each in found if each.code == "duplicate-symbol"]
    assert duplicate.related_information[0].location.uri.endswith("/new.ll")
    library.with_name("new.ll").unlink()
    library.write_text(LIBRARY, "utf-8")
    await main.diagnostics(lambda found: MOVES in codes(found) and "duplicate-symbol" not in codes(found))
    [told] = editor.got(lsp.WINDOW_SHOW_MESSAGE)
    assert "lib é.ll is broken or half written" in told.message


async def test_a_file_that_the_globs_miss_is_linked_unless_it_is_a_copy(editor, main, tmp_path):
    extra = editor.open(MAIN.replace("@main", "@extra").replace("@own", "@more"), (tmp_path / "x/extra.ll").as_uri())
    copy = editor.open(MAIN, (tmp_path / "x/copy.ll").as_uri())
    assert MOVES in codes(await extra.analysed())
    assert not {MOVES, "duplicate-symbol"} & set(codes(await copy.analysed()))


async def test_navigation_reaches_closed_files(editor, main, library):
    at = main.at("@look(ptr %seen")
    [definition] = await main.ask("definition", position=at)
    assert (definition.uri, definition.range.start) == (library.as_uri(), lsp.Position(2, 12))
    references = await main.ask("references", position=at, context=lsp.ReferenceContext(True))
    assert [each.range.start.line for each in references if each.uri == library.as_uri()] == [2, 9]
    [item] = await main.ask("prepareCallHierarchy", position=at)
    callers = await editor.request(lsp.CALL_HIERARCHY_INCOMING_CALLS, lsp.CallHierarchyIncomingCallsParams(item))
    assert sorted(each.from_.name for each in callers) == ["@keep", "@main"]
    [keep] = [each.from_ for each in callers if each.from_.name == "@keep"]
    [callee] = await editor.request(lsp.CALL_HIERARCHY_OUTGOING_CALLS, lsp.CallHierarchyOutgoingCallsParams(keep))
    assert callee.to.uri == library.as_uri()
    symbols = await editor.request(lsp.WORKSPACE_SYMBOL, lsp.WorkspaceSymbolParams("é"))
    assert [each.location.uri for each in symbols] == [library.as_uri()]


async def test_rename_edits_every_file_or_none(editor, main, library):
    edit = await main.ask("rename", position=main.at("@look"), new_name="peek")
    changed = {each.text_document.uri: (each.text_document.version, len(each.edits)) for each in edit.document_changes}
    assert changed == {main.uri: (1, 3), library.as_uri(): (None, 2)}
    with pytest.raises(Exception, match="is a name in lib é"):
        await main.ask("rename", position=main.at("@own"), new_name="é")
    assert len((await main.ask("rename", position=main.at("@own"), new_name="mine")).document_changes) == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('module asm "jmp look"', "assembly"),
        ('module asm "peek: ret"', "assembly"),
        (r'declare void @"\01look"(ptr)', "its name to the linker"),
        ("$peek = comdat any\n@v = weak global i8 0, comdat($peek)", "comdat"),
        ("$look = comdat any\n@v = weak global i8 0, comdat($look)", "comdat"),
        ("$look = comdat any\n@look = internal global i8 0, comdat", "comdat"),
        ('module asm "jmp look"\n@look = private global i8 0', "assembly"),
        ('module asm "peek: ret"\n@peek = private global i8 0', "assembly"),
        ("@v = global ptr @look", "without a declaration"),
        ("@look = private global i8 0", None),
        ('module asm "jmp keep"', None),
        ("@look = internal global i8 0", None),
        ('module asm ".globl look"\n@look = internal global i8 0', "assembly"),
        ('module asm ".globl peek"\n@peek = internal global i8 0', "assembly"),
        ('@look = internal constant [5 x i8] c"look\\00"\ndeclare ptr @dlsym(ptr, ptr)', "look it up"),
    ],
)
async def test_rename_heeds_a_file_that_names_the_global_without_having_it(editor, library, tmp_path, text, reason):
    keyed = LIBRARY.replace("@look(ptr %p) {", "@look(ptr %p) comdat {")
    library.write_text("$look = comdat any\n" + keyed, "utf-8")
    (tmp_path / "third.ll").write_text(text + "\n", "utf-8")
    main = await opened(editor, tmp_path)
    asked = main.ask("rename", position=main.at("@look"), new_name="peek")
    if reason is None:
        assert len((await asked).document_changes) == 2
    else:
        with pytest.raises(Exception, match=rf"third\.ll.*{reason}"):
            await asked


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("declare ptr @dlsym(ptr, ptr)", "finds symbols by name"),
        ("@look.kd = external constant i8", "makes from `@look`"),
        ("@peek.kd = constant i8 0", "makes from `@peek`"),
        ("@peek.kd = internal constant i8 0\n@looks = constant i8 0", None),
    ],
)
async def test_rename_warns_of_a_file_that_may_depend_on_the_name(editor, tmp_path, text, warning):
    (tmp_path / "third.ll").write_text(text + "\n", "utf-8")
    main = await opened(editor, tmp_path)
    assert len((await main.ask("rename", position=main.at("@look"), new_name="peek")).document_changes) == 2
    # The answer to a later request follows any message about the rename.
    await main.ask("hover", position=main.at("@look"))
    told = [each.message for each in editor.got(lsp.WINDOW_SHOW_MESSAGE)]
    assert ["third.ll" in each and warning in each for each in told] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("own", "third", "reason"),
    [
        ("@0 = global i8 0", "@peek = weak global i8 1", "is a name in third"),
        ("@0 = global i8 0", "@__unnamed_1 = external global i8", "its name to the linker"),
        ("@0 = internal global i8 0\n@1 = global i8 0", "@__unnamed_2 = external global i8", "its name to the linker"),
        ("@0 = global i8 0", "@0 = internal global i8 1", None),
        ("@0 = internal global i8 0", "@peek = weak global i8 1", None),
    ],
)
async def test_the_linker_sees_a_numbered_global_get_a_name(editor, tmp_path, own, third, reason):
    (tmp_path / "third.ll").write_text(third + "\n", "utf-8")
    (tmp_path / "own.ll").write_text(own, "utf-8")
    await opened(editor, tmp_path)
    buffer = editor.open(own, (tmp_path / "own.ll").as_uri())
    await buffer.analysed()
    asked = buffer.ask("rename", position=buffer.at("@0"), new_name="peek")
    if reason is None:
        assert len((await asked).document_changes) == 1
    else:
        with pytest.raises(Exception, match=reason):
            await asked


@pytest.mark.parametrize("is_dump", [False, True])
async def test_rename_does_not_pass_over_an_open_file_that_is_no_whole_module(editor, tmp_path, is_dump):
    text = "declare void @look(ptr)\ndefine void @f() {\n  call void @look(ptr null) #3, !dbg !4\n  ret void\n}\n"
    text = "; *** IR Dump After InstCombinePass on [module] ***\n" * is_dump + text
    (tmp_path / "third.ll").write_text(text, "utf-8")
    main = await opened(editor, tmp_path)
    await editor.open(text, (tmp_path / "third.ll").as_uri()).analysed()
    asked = main.ask("rename", position=main.at("@look"), new_name="peek")
    if is_dump:
        with pytest.raises(Exception, match=r"third\.ll.*pass dump"):
            await asked
    else:
        assert len((await asked).document_changes) == 3


async def test_rename_does_not_pass_over_a_file_that_has_just_come(main, tmp_path):
    (tmp_path / "third.ll").write_text('module asm "jmp look"\n', "utf-8")
    with pytest.raises(Exception, match=r"third\.ll"):
        await main.ask("rename", position=main.at("@look"), new_name="peek")


async def test_a_comdat_is_not_renamed_onto_or_away_from_that_of_another_file(editor, tmp_path):
    def holding(*names):
        return "".join(f"${name} = comdat any\n@{name} = internal global i8 0, comdat\n" for name in names)

    assembly = r'module asm ".section .data.v,\22awG\22,@progbits,grouped,comdat"'
    (tmp_path / "third.ll").write_text(holding("theirs", "both") + assembly, "utf-8")
    (tmp_path / "own.ll").write_text(text := holding("mine", "both"), "utf-8")
    await opened(editor, tmp_path)
    own = editor.open(text, (tmp_path / "own.ll").as_uri())
    await own.analysed()
    for old, new in (("$mine", "theirs"), ("@mine", "theirs"), ("$both", "free_name")):
        with pytest.raises(Exception, match=r"third\.ll has a comdat"):
            await own.ask("rename", position=own.at(old), new_name=new)
    for old in ("$mine", "@mine"):
        with pytest.raises(Exception, match=r"third\.ll may have a comdat.*assembly"):
            await own.ask("rename", position=own.at(old), new_name="grouped")
    assert await own.ask("rename", position=own.at("$mine"), new_name="free_name")


async def test_an_edit_that_relies_on_another_file_says_so_and_sees_a_change_at_once(editor, main, library):
    [stack] = [each for each in await actions(main, "%small = call") if "%small" in each.title]
    assert stack.title == "Move %small to the stack (relies on lib é.ll)"
    assert (await editor.request(lsp.CODE_ACTION_RESOLVE, stack)).edit
    await editor.until(lambda: editor.got(lsp.WINDOW_SHOW_MESSAGE))
    assert "relies on lib é.ll" in editor.got(lsp.WINDOW_SHOW_MESSAGE)[0].message
    assert not [each for each in await actions(main, "@own") if "relies" in each.title]
    library.write_text(KEEPING, "utf-8")
    with pytest.raises(Exception, match="heap"):
        await editor.request(lsp.CODE_ACTION_RESOLVE, stack)


async def test_a_declaration_gets_what_its_definition_proves(editor, main):
    assert not await actions(main, "@malloc(i64)")
    action = (await actions(main, "@look(ptr)"))[0]
    assert "lib é.ll" in action.title
    assert main.apply((await editor.request(lsp.CODE_ACTION_RESOLVE, action)).edit)
    assert "@look(ptr captures(none) readonly dereferenceable(1)) nofree nosync nounwind willreturn" in main.text
    main.save()
    await main.analysed()
    assert not await actions(main, "@look(ptr c")


async def test_bitcode_is_shown_with_its_facts_and_never_edited(editor, library, tmp_path, tool):
    bitcode = library.with_suffix(".bc")
    subprocess.run([tool("llvm-as-22"), library], check=True)
    library.unlink()
    editor.configure({"project.files": [str(tmp_path)], "llvmBin": str(tool("llvm-dis-22").rpartition("/")[0])})
    main = editor.open(MAIN, (tmp_path / "main.ll").as_uri())
    assert MOVES in codes(await main.analysed())
    [definition] = await main.ask("definition", position=main.at("@keep"))
    with pytest.raises(Exception, match="bitcode"):
        await main.ask("rename", position=main.at("@look"), new_name="peek")
    shown = editor.open((await editor.execute("irls.disassemble", {"uri": definition.uri}))["text"], bitcode.as_uri())
    assert shown.slice(definition.range) == "@keep"
    assert "deduced-attributes" in codes(await shown.analysed())
    assert not await actions(shown, "@keep")
    assert "no such file" in (await editor.execute("irls.disassemble", {"uri": definition.uri + "x"}))["reason"]
