import pytest

TEXT = """\
%S = type { i8 }
@g = global i32 0
declare i32 @put(ptr noundef %where, i64, ...)

define i32 @f(i32 %n, ptr %p, i1 %c) personality ptr @put {
entry:
  %wide = zext i32 %n to i64
  %early = add i32 %n, 1
  br i1 %c, label %left, label %right
left:
  %aside = add i32 %n, 2
  br label %join
right:
  %got = invoke i32 (ptr, i64, ...) @put(ptr %p, i64 1) to label %join unwind label %join
join:
  %near = add i32 %n, 3
  HERE
  %late = add i32 %n, 4
  ret i32 %late
}
attributes #0 = { nounwind }
!0 = !{}
"""
# What is typed, what must come first, what else must be there, and what must not.
CASES = [
    ("%x = |", "", "add load call tail", "i32 %n #dbg_value"),
    ("sto|", "store", "", "add"),
    ("%x = add |", "nsw nuw", "i32 %S", "exact %n"),
    ("%x = add nsw |", "nuw", "i32", "nsw"),
    ("%x = icmp |", "eq ne", "ult samesign", "oeq"),
    ("%x = add i32 |", "%near %early %n", "%wide poison", "%aside %got %late %x %left"),
    ("%x = add i64 1, %|", "%wide", "%near", "%S poison"),
    ("%x = load i32, ptr |", "%p null @g", "@put", "%late"),
    ("%x = load i32, ptr %p, |", "align", "", "%p"),
    ("%x = load i32, ptr %p, !|", "", "!tbaa !dbg", "!0"),
    ("%x = load i32, ptr %p, !tbaa !|", "!0", "", "!dbg"),
    ("%x = alloca %|", "%S", "", "%n"),
    ("%x = zext i32 %n |", "to", "", "i32"),
    ("%x = zext i32 %n to |", "i1", "i64", "%n"),
    ("%x = phi i32 [ %|", "", "%aside %late", "%left"),
    ("%x = phi i32 [ 0, %|", "%left %right", "%entry", "%n"),
    ("br label %|", "%left %right %join", "", "%entry %n"),
    ("call i32 |", "@put @f", "%p", "%n"),
    ("call i32 @put(|)", "ptr", "i32", "%p"),
    ("call i32 @put(ptr %p, i64 noundef |", "%wide", "signext", "nounwind"),
    ("call i32 @put(ptr %p,\n    i64 |", "%wide", "", "add"),
    ("call i32 @put(ptr captures(|", "", "none address", "i32"),
    ("call i32 @put(ptr %p) |", "", "nounwind #0", "noundef %p"),
    ("%x = fadd float 1.0, +|", "", "+inf +qnan", "null"),
    ("%x = load b|", "", "b8 b64 bfloat", "br"),
    ("call i32 @put(ptr %p) denormal_fpenv(|", "", "ieee preservesign", "i32"),
    ("ret |", "i32", "void", "%n"),
    ("ret void\n}\ndef|", "define", "", "add"),
    ("ret void\n}\ndeclare void @h(ptr no|", "", "noalias nonnull", "nounwind"),
    ("ret void\n}\ndeclare void @h() no|", "", "nounwind", "nonnull"),
    ("ret void\n}\n@h = |", "alias constant global", "internal", "i32"),
    ("ret void\n}\n@h = global ptr @|", "@g", "@f", "null"),
]


def typing(editor, typed):
    text = TEXT.replace("HERE", typed)
    buffer = editor.open(text.replace("|", ""))
    return buffer, buffer.position(text.index("|"))


async def offered(editor, typed):
    buffer, position = typing(editor, typed)
    return buffer, sorted((await buffer.ask("completion", position=position)).items, key=lambda item: item.sort_text)


async def test_what_is_offered_follows_the_context(editor):
    for typed, first, present, absent in CASES:
        labels = [item.label for item in (await offered(editor, typed))[1]]
        assert labels[: len(first.split())] == first.split(), typed
        assert set(present.split()) <= set(labels), typed
        assert set(absent.split()).isdisjoint(labels), typed


@pytest.mark.parametrize("typed", ["; add %|", 'call void asm "mov %|", ""()'])
async def test_nothing_is_offered_in_comments_and_strings(editor, typed):
    assert (await offered(editor, typed))[1] == []


async def test_an_item_replaces_what_was_typed_with_its_sigil(editor):
    buffer, items = await offered(editor, "%x = add i32 %ear|, 1")
    assert "%x = add i32 %early, 1" in buffer.edited([items[0].text_edit])
    assert items[0].detail == "i32"


async def test_what_is_typed_in_full_comes_first(editor):
    buffer = editor.open("define void @f() {\n  br label %loop\nloop.end:\n  ret void\nloop:\n  ret void\n}\n")
    items = (await buffer.ask("completion", position=buffer.at("%loop|"))).items
    assert [item.label for item in sorted(items, key=lambda item: item.sort_text)] == ["%loop", "%loop.end"]


async def test_an_empty_document_offers_the_top_level(editor):
    buffer = editor.open("")
    assert "define" in [item.label for item in (await buffer.ask("completion", position=buffer.position(0))).items]


async def test_signature_help_follows_the_argument(editor):
    for typed, active in {
        "call i32 @put(|": 0,
        "call i32 @put(ptr getelementptr (i8, ptr @g, |": 0,
        "%x = call i32 (ptr, i64, ...) @put(ptr byval({ i8, i8 }) %p, i64 |1)": 1,
        "call i32 @put(ptr %p, i64 1, i8 2, i8 3, |": 2,
        "call i32 @put(ptr %p)|": None,
        "call i32 %p(|": None,
    }.items():
        buffer, position = typing(editor, typed)
        found = await buffer.ask("signatureHelp", position=position)
        assert (found and found.active_parameter) == active, typed
        if found:
            assert found.signatures[0].active_parameter == active
            assert found.signatures[0].label == "i32 @put(ptr noundef %where, i64, ...)"
            assert [each.label for each in found.signatures[0].parameters] == ["ptr noundef %where", "i64", "..."]
