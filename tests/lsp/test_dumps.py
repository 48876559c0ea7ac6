"""Navigation in a pass dump stays in the dump, and sees the program as of the section at the cursor."""

import pytest
from lsprotocol import types as lsp


def function(name, mark, *callees):
    calls = "".join(f"  call void @{callee}(%T poison) ; {mark}\n" for callee in callees)
    return f"define void @{name}(%T %t) {{ ; {mark}\n{calls}  ret void\n}}\n"


def section(text):
    return f"; *** IR Dump After SomePass on something ***\n{text}"


INPUT = 'source_filename = "a.c"\n%T = type { i8 } ; input\n' + "".join(
    [function("leaf", "input"), function("late", "input"), function("main", "input", "leaf"), function("out", "input")]
)
DUMP = "".join(
    map(
        section,
        [
            function("leaf", "leaf 1"),
            function("other", "other 1", "leaf"),
            function("leaf", "leaf 2"),
            function("other", "other 2", "leaf"),
            function("main", "main 1", "leaf", "late", "out"),
            function("leaf", "leaf 3"),
            function("late", "late 1"),
            function("late", "late 2"),
            function("main", "main 2", "leaf"),
        ],
    )
)


def marks(editor, places):
    """The comment on the line of each."""
    return [editor.buffers[each.uri].text.splitlines()[each.range.start.line].split("; ")[1] for each in places]


async def definition(buffer, needle):
    return marks(buffer.editor, await buffer.ask("definition", position=buffer.at(needle)))


async def references(buffer, needle, declared=True):
    context = lsp.ReferenceContext(declared)
    return marks(buffer.editor, await buffer.ask("references", position=buffer.at(needle), context=context))


@pytest.mark.parametrize("input_open", [False, True])
async def test_a_callee_is_its_latest_version_before_the_section(editor, input_open):
    editor.open(INPUT * input_open)
    dump = editor.open(DUMP)
    assert await definition(dump, "@leaf(%T poison) ; main 1") == ["leaf 2"]
    assert await definition(dump, "@leaf(%T poison) ; main 2") == ["leaf 3"]
    assert await references(dump, "@leaf(%T poison) ; main 1") == ["main 1", "leaf 2", "other 2"]
    assert await references(dump, "@leaf(%T poison) ; main 1", False) == ["main 1", "other 2"]
    assert await definition(dump, "@late(%T poison)") == ["late 1"]
    assert await definition(dump, "@out(%T poison)") == ["input"] * input_open


async def test_the_input_never_leads_into_the_dump(editor):
    source, _ = editor.open(INPUT), editor.open(DUMP)
    assert await references(source, "@leaf(%T poison)") == ["input", "input"]


async def test_a_whole_module_gives_types_and_ends_the_search(editor):
    dump = editor.open(section(function("gone", "gone", "leaf")) + section(INPUT) + DUMP)
    assert await definition(dump, "%T poison) ; main 1") == ["input"]
    assert await references(dump, "@leaf(%T poison) ; other 1") == ["other 1", "input", "leaf 1"]


async def test_the_call_hierarchy_has_one_version_of_each_function(editor):
    editor.open(INPUT)
    dump = editor.open(DUMP)
    [item] = await dump.ask("prepareCallHierarchy", position=dump.at("@leaf(%T poison) ; main 2"))
    calls = await editor.request(lsp.CALL_HIERARCHY_INCOMING_CALLS, lsp.CallHierarchyIncomingCallsParams(item))
    assert marks(editor, [item, *(call.from_ for call in calls)]) == ["leaf 3", "other 2", "main 1"]


async def test_a_hover_shows_the_version_that_definition_leads_to(editor):
    versions = (f"define void @leaf(ptr %{name}) {{\n  ret void\n}}\n" for name in ("early", "latest", "later"))
    early, latest, later = map(section, versions)
    caller = section("define void @main() {\n  call void @leaf(ptr null)\n  call void @absent()\n  ret void\n}\n")
    dump = editor.open(early + latest + caller + later)
    shown = (await dump.ask("hover", position=dump.at("@leaf(ptr null)"))).contents.value
    assert "define void @leaf(ptr %latest)" in shown
    assert f"#L{dump.at('%latest').line + 1}" in shown.splitlines()[0]
    assert "As of" not in (await dump.ask("hover", position=dump.at("@leaf(ptr %later)"))).contents.value
    assert await dump.ask("hover", position=dump.at("@absent")) is None


async def test_a_remark_that_each_pass_repeats_is_listed_once(editor):
    module = """source_filename = "a.c"
declare ptr @malloc(i64)
define void @f() {{
  %{} = call ptr @malloc(i64 8)
  %other = call ptr @malloc(i64 8)
  ret void
}}
"""
    dump = editor.open("".join(section(module.format(name)) for name in ("p", "p", 1)))
    found = [each.severity.name for each in await dump.analysed() if each.code == "heap-to-stack"]
    assert found == ["Hint"] * 4 + ["Information"] * 2


async def test_a_move_is_refused_for_the_attributes_that_a_section_leaves_out(editor):
    dump = editor.open(section("define void @f() #4 {\n  %a = add i8 1, 2\n  %b = add i8 3, 4\n  ret void\n}\n"))
    argument = {"uri": dump.uri, "line": dump.at("%b =").line}
    found = await editor.request(
        lsp.WORKSPACE_EXECUTE_COMMAND, lsp.ExecuteCommandParams("irls.moveDestinations", [argument])
    )
    assert "`#4` are not in this text" in found["reason"]
