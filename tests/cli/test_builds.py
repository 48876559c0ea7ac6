"""`irls check` as a build uses it: warnings that fail it, and codes that are turned off."""

import json

import pytest

LEAKY = """\
declare ptr @malloc(i64)
declare fastcc void @quick()

define void @f() {
  %m = call ptr @malloc(i64 4)
  call void @quick()
  ret void
}
"""


@pytest.fixture(autouse=True)
def leaky(folder):
    (folder / "leaky.ll").write_text(LEAKY)


def checked(irls, *flags, file="leaky.ll"):
    result = irls("check", "--format", "json", *flags, file)
    return result.exit_code, {each["code"] for each in json.loads(result.stdout)}


def test_a_warning_fails_only_when_asked_to(irls):
    assert checked(irls)[0] == 0
    assert checked(irls, "--fail-on-warnings")[0] == 1
    assert checked(irls, "--fail-on-warnings", file="sample.ll")[0] == 0


def test_failing_on_warnings_looks_for_them_even_without_remarks(irls):
    assert checked(irls, "--no-remarks") == (0, {"call-mismatch"})
    assert checked(irls, "--no-remarks", "--fail-on-warnings") == (1, {"call-mismatch", "leak"})


def test_a_hidden_warning_is_neither_shown_nor_counted(irls):
    flags = "--no-remarks", "--fail-on-warnings", "--hide", "leak"
    assert checked(irls, *flags) == (1, {"call-mismatch"})
    assert checked(irls, *flags, "--hide", "call-mismatch") == (0, set())


def test_an_error_cannot_be_hidden(irls):
    assert checked(irls, "--no-remarks", "--hide", "undefined-local", file="broken.ll") == (1, {"undefined-local"})


def test_a_misspelt_code_is_refused(irls):
    result = irls("check", "--hide", "use-after-fre", "leaky.ll")
    assert result.exit_code == 2
    assert "Did you mean 'use-after-free'?" in result.stderr
