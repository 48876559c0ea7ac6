import re
from pathlib import Path

import pytest

from irls.explain import reference
from irls.explain.layout import float_value
from irls.ir import words

TEXT = """\
target datalayout = "e-i64:64"
%S = type { i8, i64, [4 x i16] }
@table = global [3 x %S] zeroinitializer
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @_ZNSt6vectorIiSaIiEE9push_backERKi(ptr nofree, ptr) nofree #0
declare void @_ZN4core3fmt5write17h0123456789abcdefE()
declare void @open__file()

define double @f(ptr %p, i64 %n, i1) {
entry:
  %field = getelementptr inbounds nuw %S, ptr %p, i64 1, i32 1
  %cell = getelementptr %S, ptr %p, i64 0, i32 2, i64 %n
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = atomicrmw add ptr %p, i32 1 acquire, !note !0
  br label %latch
latch:
  %next = add nuw i64 %i, 1 ; mul
  %less = fcmp ult double 1.0, 2.0
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret double 0x400921FB54442D18
dead:
  unreachable
}

attributes #0 = { nounwind "frame-pointer"="all" }
!0 = !{!1, i32 7}
!1 = !{!"leaf"}
"""
ESCAPES = """\
@g = global ptr null
define void @keep(ptr %q) {
  store ptr %q, ptr @g
  ret void
}
define void @f(ptr %p) {
  call void @keep(ptr %p)
  ret void
}
"""
LANGREF = Path("/usr/share/doc/llvm-22-doc/html/LangRef.html")


async def hover(buffer, needle):
    found = await buffer.ask("hover", position=buffer.at(needle))
    return found.contents.value if found else ""


SAYS = {
    "i64 %|next, %n": ["%next = add nuw i64 %i, 1", "Of type `i64`", "[`%latch`]"],
    "i64 |%n, i1": ["i64 %n", "Parameter 2 of 3"],
    "%field": ["Offset from `%p`: 32 bytes"],
    "%cell = get|elementptr": ["`16 + 2 * %n` bytes", "#getelementptr-instruction"],
    "%S = type": ["24 bytes, aligned to 8", "offset 0: `i8`, 1 byte, then 7 bytes of padding", "field 2 at offset 16"],
    "@table": ["72 bytes"],
    "loop:": ["Header of a loop of depth 1", "Predecessors: [`%entry`]", "Immediate dominator: [`%entry`]"],
    "label |%latch": ["In the loop of [`%loop`]"],
    "dead:": ["Unreachable"],
    "0x4009": ["3.141592653589793"],
    "nofree |#0": ['nounwind "frame-pointer"="all"'],
    "!note |!0": ["!0 = !{!1, i32 7}", '!1 = !{!"leaf"}'],
    "@_ZNSt": ["std::vector<int, std::allocator<int>>::push_back(int const&)", "attributes #0"],
    "@_ZN4core": ["core::fmt::write"],
    "@llvm.memcpy": ["Copies bytes", "LangRef.html#llvm-memcpy-intrinsic"],
    "= |add": ["Integer sum"],
    "atomicrmw |add": ["Stores the old value plus"],
    "add |nuw": ["No unsigned wrap"],
    "inbounds |nuw": ["computing the offset"],
    "icmp |ult": ["as unsigned numbers"],
    "fcmp |ult": ["NaN"],
    "ptr |nofree": ["through this pointer"],
    ") |nofree": ["frees no memory"],
}


@pytest.mark.parametrize("damage", ["", "  %half = add i32 (\n"])
async def test_what_stands_under_the_cursor(editor, damage):
    buffer = editor.open(TEXT.replace("  %less", damage + "  %less"))
    for needle, parts in SAYS.items():
        text = await hover(buffer, needle)
        assert [part for part in parts if part not in text] == [], needle
    assert await hover(buffer, "; m|ul") == ""
    assert "```cpp" not in await hover(buffer, "@open__file")
    assert "loop" not in await hover(buffer, "done:")


async def test_findings_link_to_their_causes_and_say_when_they_are_old(editor):
    buffer = editor.open(ESCAPES)
    await buffer.analysed()
    fresh = await hover(buffer, "%p)")
    assert f"({buffer.uri}#L3)" in fresh
    assert "last save" not in fresh

    buffer.replace("@g = ", "; one more line\n@g = ")
    stale = await hover(buffer, "%p)")
    assert f"({buffer.uri}#L4)" in stale
    assert "as of last save" in stale

    buffer.replace("  store", "  fence acquire\n  store")
    assert f"({buffer.uri}#L4)" not in await hover(buffer, "%p)")
    assert "Saving will analyse it again" in await hover(buffer, "%q)")


async def test_causes_name_functions_as_the_source_does(editor):
    buffer = editor.open(ESCAPES.replace("@keep", "@_Z4keepPi"))
    await buffer.analysed()
    text = await hover(buffer, "%p)")
    assert "`keep(int*)`" in text
    assert "_Z4keep" not in text


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        ("0x3FB99999A0000000", "0.10000000149011612"),
        ("0x8000000000000000", "-0.0"),
        ("0x1", "5e-324"),
        ("0x7FF8000000000000", "NaN"),
        ("0xFFF0000000000000", "-infinity"),
        ("0xH3C00", "1.0"),
        ("0xRC040", "-3.0"),
        ("0xK4000C000000000000000", "3"),
        ("0xL00000000000000003FFF800000000000", "1.5"),
        ("0xM3FF00000000000000000000000000000", "1.0"),
        ("0xH3C000", None),
    ],
)
def test_hex_floats(literal, value):
    assert float_value(literal) == value


@pytest.mark.parametrize(
    ("type_name", "literal", "value"),
    [
        ("float", "f0x3FC00000", "1.5"),
        ("half", "f0x3C00", "1.0"),
        ("bfloat", "f0x3C00", "0.0078125"),
        ("fp128", "f0x3FFF8000000000000000000000000000", "1.5"),
        ("ppc_fp128", "f0x00000000000000003FF0000000000000", "1.0"),
        ("double", "f0x3FC00000", None),
        ("double", "-0x1.8p3", "-12.0"),
        ("float", "0.1", "0.10000000149011612"),
        ("float", "0.5", None),
        ("float", "1.0e999999999999999999", None),
        ("float", "+inf", None),
    ],
)
def test_floats_whose_value_depends_on_the_type(type_name, literal, value):
    assert float_value(literal, type_name) == value


def test_every_opcode_attribute_and_flag_is_described():
    vocabulary = words.OPCODES.union(
        words.ATTRIBUTES, words.DEBUG_RECORDS, words.ORDERINGS, words.GLOBAL_WORDS, words.TAIL_MARKERS
    ).union(*words.FLAGS.values())
    assert [word for word in sorted(vocabulary) if not reference.describe(word)] == []
    for opcode, predicates in words.PREDICATES.items():
        assert [word for word in sorted(predicates) if not reference.describe(word, opcode)] == []


def test_an_intrinsic_is_not_described_as_the_one_that_it_starts_with():
    assert reference.describe("@llvm.vector.reduce.add.nxv4i32").word == "@llvm.vector.reduce.add"
    assert reference.describe("@llvm.memcpy.element.unordered.atomic.p0.p0.i32") is None


@pytest.mark.skipif(not LANGREF.exists(), reason="llvm-22-doc is not installed")
def test_every_link_has_its_anchor_in_the_langref():
    anchors = set(re.findall(r' id="([^"]+)"', LANGREF.read_text("utf-8")))
    assert {entry.anchor for entry in reference.entries().values()} - anchors == set()
