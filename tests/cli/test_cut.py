"""`irls cut` as a command. What each cut does is tested in tests/cut."""

import pytest

DUMP = """\
; *** IR Dump After SROAPass on f ***
define i32 @f(i32 %n) {
  %a = add i32 %n, 0
  ret i32 %a
}
; *** IR Dump After InstCombinePass on f ***
define i32 @f(i32 %n) {
  ret i32 %n
}
"""


def test_cuts_chain_and_one_with_nothing_to_do_passes_the_text_on(irls, folder):
    text = irls("cut", "extract", "sample.ll", "leak").stdout
    assert text == "@kept = global ptr null\n\ndefine void @leak(ptr %p) {\n  store ptr %p, ptr @kept\n  ret void\n}\n"
    idle = irls("cut", "strip", "-", "debug-info", stdin=text)
    assert (idle.exit_code, idle.stdout) == (0, text)


def test_in_place_and_diff(irls, folder):
    assert "-  %b = mul i32 %n, 3\n" in irls("cut", "instruction", "sample.ll", "9-10", "--diff").stdout
    assert irls("cut", "instruction", "sample.ll", "9-10", "-i").stdout == ""
    assert "%r = add i32 %v, poison" in (folder / "sample.ll").read_text()


def test_a_module_with_errors_is_left_alone(irls, folder):
    before = (folder / "broken.ll").read_text()
    result = irls("cut", "body", "broken.ll", "fine", "-i")
    assert (result.exit_code, (folder / "broken.ll").read_text()) == (1, before)
    assert "broken.ll:2:" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("extract sample.ll leek", "Did you mean @leak?"),
        ("poison sample.ll scratch entry", "has no value %entry"),
        ("block sample.ll scratch a", "has no block %a"),
        ("instruction sample.ll 1", "Line 1 holds no instruction"),
        ("instruction sample.ll 9-20", "in different functions"),
    ],
)
def test_a_wrong_call_names_its_cause(irls, arguments, message):
    result = irls("cut", *arguments.split())
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_a_function_of_a_dump_becomes_a_file_of_its_own(irls):
    result = irls("cut", "extract", "-", "f", "--section", "1", stdin=DUMP)
    assert "%a = add" in result.stdout
    assert ("InstCombine" in result.stdout, result.stdout.count("define")) == (False, 1)


def test_a_dump_that_lacks_what_the_function_needs_is_refused(irls):
    result = irls("cut", "extract", "-", "f", "--section", "1", stdin=DUMP.replace("add i32 %n, 0", "call i32 @g()"))
    assert (result.exit_code, "lacks `@g`. Make the dump with `-print-module-scope`" in result.stderr) == (1, True)


def test_fix_makes_no_cut(irls):
    assert irls("fix", "sample.ll", "--only", "cut").exit_code == 2
