"""`irls allocations`. tests/allocations has it on real compiler output."""

import json
from pathlib import Path

import pytest

INLINED = (Path(__file__).parents[1] / "allocations/inlined.ll").read_text()
IN_HEADER = INLINED.replace('"fill", file: !1', '"fill", file: !7') + (
    '!7 = !DIFile(filename: "/usr/include/fill.h", directory: "")\n'
)
PLAIN = """\
declare ptr @malloc(i64)
declare void @free(ptr)

define ptr @made() {
  %m = call ptr @malloc(i64 4)
  ret ptr %m
}

define void @turns(i64 %n, i1 %c) {
  br label %loop
loop:
  %m = call ptr @malloc(i64 %n)
  call void @free(ptr %m)
  br i1 %c, label %loop, label %end
end:
  ret void
}
"""


def listed(irls, text, *flags):
    return json.loads(irls("allocations", "--format", "json", *flags, "-", stdin=text).stdout)


def test_text_groups_the_copies_of_a_line_that_share_a_verdict(irls):
    result = irls("allocations", "-", stdin=INLINED)
    assert [line.partition(" Try")[0] for line in result.stdout.splitlines()] == [
        "inlined.c:7:17: `block` (16 bytes, inlined at line 18) can go on the stack: it does not escape.",
        "inlined.c:7:17: `block` (4 bytes, inlined at line 16) outlives `publish`: "
        "it is stored in the global `last` (line 16).",
        "inlined.c:13:10: an allocation (8 bytes, 2 copies) may escape: it is passed to `keep`, which may keep it.",
    ]
    assert (result.exit_code, result.stderr) == (
        0,
        "3 allocations: 1 can go on the stack, 1 may outlive, 1 may escape.\n",
    )


def test_json_has_each_copy(irls):
    first, *others = listed(irls, INLINED)
    assert first == {
        "path": "-",
        "line": 24,
        "function": "scratch",
        "name": "p",
        "size": 16,
        "max_size": 16,
        "stack": True,
        "local": True,
        "in_loop": False,
        "verdict": "stack",
        "reason": "it does not escape",
        "advice": "Try a local variable or array.",
        "library": False,
        "source": {"path": "inlined.c", "line": 7, "column": 17, "variable": "block"},
        "inlined_at": {"path": "inlined.c", "line": 18, "column": 27},
    }
    assert [each["name"] for each in others] == ["p", "first", "second"]


def test_a_byte_order_mark_and_crlf_change_nothing(irls):
    assert listed(irls, ("\ufeff" + INLINED.replace("\n", "\r\n")).encode()) == listed(irls, INLINED)


def test_without_debug_info_it_gives_lines_of_the_ir_and_says_so_once(irls, folder):
    (folder / "plain.ll").write_text(PLAIN)
    result = irls("allocations", "plain.ll", "sample.ll")
    assert [line.partition(" (")[0] for line in result.stdout.splitlines()] == [
        "sample.ll:8: `%m`",
        "plain.ll:12: `%m`",
        "plain.ll:5: `%m`",
    ]
    assert "(size unknown, in a loop) is local to `turns`" in result.stdout
    assert result.output.count("-g") == 1


def test_the_limit_decides_between_stack_and_local(irls):
    first = listed(irls, INLINED, "--heap-limit", "8")[0]
    assert (first["stack"], first["local"], first["reason"]) == (False, True, "it is over the stack limit of 8 bytes")


def test_a_librarys_own_allocations_are_in_json_and_in_text_on_request(irls):
    assert [("source" in each, each["library"]) for each in listed(irls, IN_HEADER)][2:] == [(False, True)] * 2
    assert irls("allocations", "-", stdin=IN_HEADER).stdout.count("\n") == 2
    assert "<stdin>:9: `%first`" in irls("allocations", "--all", "-", stdin=IN_HEADER).stdout


@pytest.mark.parametrize(("frees", "local"), [(True, True), (False, False)])
def test_a_librarys_allocation_shows_at_the_line_that_calls_it(irls, frees, local):
    text = IN_HEADER.replace("  call void @free(ptr %p)", "  call void @fill(), !dbg !32\n  call void @free(ptr %p)")
    text = text.replace("call void @keep(ptr %first", "call void @free(ptr %first")
    text = text.replace("call void @keep(", "call void @free(") if frees else text
    [call] = [each for each in listed(irls, text) if each.get("source", {}).get("line") == 18]
    assert (call["stack"], call["local"], "`fill`" in call["reason"]) == (False, local, True)


def test_what_a_library_allocates_only_on_its_way_to_fail_does_not(irls):
    text = IN_HEADER.replace("  call void @free(ptr %p)", "  call void @fill(), !dbg !32\n  call void @free(ptr %p)")
    found = listed(irls, text.replace("!dbg !13\n  ret void", "!dbg !13\n  unreachable"))
    assert [each["source"]["line"] for each in found if "source" in each] == [7, 7]


@pytest.mark.parametrize(("language", "advice"), [("Rust", "#[inline]"), ("C_plus_plus_14", "[[clang::noescape]]")])
def test_the_advice_is_in_the_language_of_the_source(irls, language, advice):
    assert advice in listed(irls, INLINED.replace("C11", language))[-1]["advice"]


def test_errors_and_unreadable_files_cost_only_themselves(irls):
    broken, missing = irls("allocations", "broken.ll", "sample.ll"), irls("allocations", "none.ll", "sample.ll")
    assert (broken.exit_code, missing.exit_code) == (1, 2)
    assert "sample.ll:8" in broken.stdout and broken.stdout == missing.stdout
    assert "%missing" in broken.stderr and "none.ll" in missing.stderr


def test_a_file_without_any_says_so(irls):
    assert irls("allocations", "-", stdin="").output == "No heap allocations.\n"
    assert listed(irls, "") == []
