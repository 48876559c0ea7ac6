import pytest
from pygls.exceptions import JsonRpcException

TEXT = """\
%x = type { i32 }
$f = comdat any
@0 = global ptr blockaddress(@f, %loop), comdat($f)
@1 = global ptr @0
@2 = global ptr @1
declare void @llvm.trap()

define i32 @f(i32, i32 %x) #0 comdat {
  %2 = alloca %x ; %x stays
  br label %loop

loop:                                             ; preds = %loop, %1
  %3 = phi i32 [ %0, %1 ], [ %4, %loop ]
  %4 = add i32 %3, %x, !note !0
  br label %loop
}
attributes #0 = { nounwind }
!0 = !{}
"""


async def renamed(editor, needle, name, text=TEXT):
    """The lines that are new."""
    buffer = editor.open(text)
    assert buffer.apply(await buffer.ask("rename", position=buffer.at(needle), new_name=name))
    return [line.strip() for line in buffer.text.splitlines() if line not in text.splitlines()]


async def test_a_value_is_renamed_but_not_the_type_or_comment_of_its_name(editor):
    for typed, spelled in {"y": "%y", "%y": "%y", 'a "b"': '%"a \\22b\\22"', '"7"': '%"7"', "é": '%"é"'}.items():
        assert await renamed(editor, "i32 |%x)", typed) == [
            f"define i32 @f(i32, i32 {spelled}) #0 comdat {{",
            f"%4 = add i32 %3, {spelled}, !note !0",
        ]
    assert await renamed(editor, "alloca |%x", "T") == ["%T = type { i32 }", "%2 = alloca %T ; %x stays"]


async def test_a_label_takes_its_address_and_comments_along(editor):
    assert await renamed(editor, "loop:", "again") == [
        "@0 = global ptr blockaddress(@f, %again), comdat($f)",
        "br label %again",
        "again:".ljust(50) + "; preds = %again, %1",
        "%3 = phi i32 [ %0, %1 ], [ %4, %again ]",
        "br label %again",
    ]


async def test_naming_a_number_renumbers_the_rest(editor):
    assert await renamed(editor, "%3 =", "i") == [
        "%i = phi i32 [ %0, %1 ], [ %3, %loop ]",
        "%3 = add i32 %i, %x, !note !0",
    ]
    assert await renamed(editor, "@1 =", "one") == ["@one = global ptr @0", "@1 = global ptr @one"]


async def test_an_unwritten_number_gets_a_written_name(editor):
    assert (await renamed(editor, "%0, |%1", "entry"))[:2] == ["entry:", "%1 = alloca %x ; %x stays"]
    assert (await renamed(editor, "[ |%0", "n"))[0] == "define i32 @f(i32 %n, i32 %x) #0 comdat {"


async def test_a_comdat_goes_with_its_function_but_not_the_other_way(editor):
    assert await renamed(editor, "i32 |@f", "g") == [
        "$g = comdat any",
        "@0 = global ptr blockaddress(@g, %loop), comdat($g)",
        "define i32 @g(i32, i32 %x) #0 comdat {",
    ]
    assert (await renamed(editor, "$f =", "c"))[2] == "define i32 @f(i32, i32 %x) #0 comdat($c) {"


async def test_groups_and_nodes_take_another_number(editor):
    assert (await renamed(editor, "#0 =", "5"))[1] == "attributes #5 = { nounwind }"
    assert await renamed(editor, "!0 =", "!9") == ["%4 = add i32 %3, %x, !note !9", "!9 = !{}"]


async def test_broken_statements_are_renamed_too(editor):
    text = TEXT.replace("add i32 %3, %x", "add %3 %x")
    assert (await renamed(editor, "%3 =", "i", text))[1] == "%3 = add %i %x, !note !0"


async def test_refusals_say_why(editor):
    for text, needle, name, reason in [
        (TEXT, "%3 =", "loop", "already defined, on line 12"),
        (TEXT, "%3 =", '"x"', "already defined, on line 8"),
        (TEXT, "%3 =", "9", "Numbers follow from position"),
        (TEXT, "%3 =", "", "cannot be empty"),
        (TEXT, "@1 =", "f", "already defined"),
        (TEXT, "@1 =", "llvm.x", "belong to LLVM"),
        (TEXT, "@llvm.trap", "trap", "has a meaning to LLVM"),
        (TEXT, "!0 =", "node", "another number"),
        (TEXT + "$g = comdat any\n", "i32 |@f", "g", "exists already"),
        (TEXT.replace("%3 = phi", "%three = phi"), "%2 =", "slot", "undefined or defined twice"),
    ]:
        with pytest.raises(JsonRpcException, match=reason):
            await renamed(editor, needle, name, text)


async def test_only_names_are_offered_for_renaming(editor):
    buffer = editor.open(TEXT)
    found = await buffer.ask("prepareRename", position=buffer.at("label %lo|op"))
    assert (buffer.slice(found.range), found.placeholder) == ("%loop", "loop")
    assert await buffer.ask("prepareRename", position=buffer.at("al|loca")) is None


async def test_named_and_numbered_block_addresses_are_not_mixed_for_an_old_llvm(editor):
    text = """\
@l = global [2 x ptr] [ptr blockaddress(@f, %1), ptr blockaddress(@f, %2)]
define void @f() {
  unreachable
1:
  ret void
2:
  ret void
}
"""
    assert "a:" in await renamed(editor, "1:", "a", text)
    with pytest.raises(JsonRpcException, match="blockaddress"):
        await renamed(editor, "1:", "a", text.replace("ptr", "i8*"))
