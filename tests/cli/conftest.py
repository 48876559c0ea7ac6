import pytest
from click.testing import CliRunner

from irls.cli import main

SAMPLE = """\
@kept = global ptr null

declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @scratch(ptr %p, i32 %n) {
entry:
  %m = call ptr @malloc(i64 4)
  %a = add i32 %n, 1
  %b = mul i32 %n, 3
  store i32 %a, ptr %m
  %v = load i32, ptr %m
  call void @free(ptr %m)
  %r = add i32 %v, %b
  ret i32 %r
}

define void @leak(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}

define linkonce_odr i32 @inline(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
"""
BROKEN = """\
define i32 @f(i32 %n) {
  %a = add i32 %n, %missing
  ret i32 %a
}

define void @fine() {
  ret void
}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working directory, with a valid `sample.ll` and an invalid `broken.ll`."""
    (tmp_path / "sample.ll").write_text(SAMPLE)
    (tmp_path / "broken.ll").write_text(BROKEN)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def irls():
    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    return run
