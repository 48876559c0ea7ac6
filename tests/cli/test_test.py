"""`irls test` with the real lit, opt and FileCheck."""

import json
import time
from pathlib import Path

import pytest

FAILING = (Path(__file__).parents[1] / "editors" / "dead_store.ll").read_text()
PASSING = FAILING.replace("NEXT:    store i32 41", "NEXT:    store i32 42")
SPLIT = """\
; RUN: split-file %s %t
; RUN: opt -S %t/b.ll | FileCheck %t/b.ll
;--- a.ll
; CHECK: @a = global i8 1
@a = global i8 0
;--- b.ll
@b = global i8 0
; CHECK: @b = global i8 1
"""


@pytest.fixture
def run(irls, folder, llvm_bin):
    def run_text(text, *flags, name="test.ll"):
        (path := folder / name).parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        return irls("test", name, "--llvm-bin", llvm_bin, *flags)

    return run_text


def found(result):
    return result.exit_code, [(each["line"], each["code"]) for each in json.loads(result.stdout)]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("test.ll", lambda text: text),
        ("my tests/größe; 1.ll", lambda text: text),
        ("windows.ll", lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()),
        ("mac.ll", lambda text: text.replace("\n", "\r")),
        ("colour.ll", lambda text: text.replace("FileCheck %s", "FileCheck --color %s")),
    ],
)
def test_a_failure_is_on_its_check_line_with_the_nearest_output(run, name, saved):
    assert found(run(saved(PASSING), "--format", "json", name=name)) == (0, [])
    result = run(saved(FAILING), "--format", "json", name=name)
    assert found(result) == (1, [(7, "test-failed")])
    assert "store i32 42, ptr %place, align 4" in result.stdout


@pytest.mark.parametrize(
    ("text", "status", "line", "code", "said"),
    [
        (PASSING.replace("CHECK:         ret", "CHECK-NOT: ret"), 1, 8, "test-failed", "excluded string"),
        (PASSING.replace("KEPT: store i32 41", "KEPT: store i32 40"), 1, 9, "test-failed", "KEPT: expected"),
        (PASSING.replace("=verify", "=nonsense"), 1, 2, "test-failed", "unknown pass name"),
        (PASSING.replace("ret i32 %sum", "ret i32 %none"), 1, 1, "test-failed", "line 13: use of undefined"),
        ("; XFAIL: *\n" + PASSING, 1, 1, "test-failed", "expects it to fail"),
        ("; REQUIRES: abacus\n" + PASSING, 0, 1, "test-skipped", "abacus"),
        ("; RUN: llvm-abacus %s\n", 1, 1, "test-not-run", "irls.llvmBin"),
        ("\n; RUN: no-such-abacus %s\n", 1, 2, "test-not-run", "Could not find no-such-abacus"),
        ("; REQUIRES: a &&\n" + PASSING, 1, 2, "test-not-run", "end of expression"),
        (SPLIT, 1, 8, "test-failed", "Nearest output"),
        (SPLIT.replace("split-file", "split-file --leading-lines"), 1, 8, "test-failed", "Nearest output"),
        ("; no test\n", 1, 1, "test-not-run", "no RUN line"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_each_outcome_has_its_line_and_cause(run, text, status, line, code, said):
    result = run(text, "--format", "json")
    assert found(result) == (status, [(line, code)]) and said in result.stdout


def test_what_is_expected_or_provided_passes(run):
    assert run("; XFAIL: *\n" + FAILING).exit_code == 0
    assert "1 passed" in run("; REQUIRES: x86-registered-target\n" + PASSING).stderr


def test_one_line_runs_with_those_that_prepare_it(run):
    assert run(FAILING, "--line", 2).exit_code == 0
    assert run("; RUN: false\n; RUN: echo a > %t\n; RUN: grep a %t\n", "--line", 3).exit_code == 0
    assert run(FAILING, "--line", 4).exit_code == 2


def test_the_output_can_be_shown(run):
    shown = run(FAILING, "--show", "output").stdout
    assert " store i32 42, ptr %place, align 4\n ret i32 %sum\n" in shown


def test_a_folder_is_searched_and_nothing_is_left_in_it(irls, folder, llvm_bin):
    (folder / "good.ll").write_text(PASSING + "; RUN: touch %t\n")
    (folder / "bad.ll").write_text(FAILING)
    before = set(folder.rglob("*"))
    result = irls("test", ".", "--llvm-bin", llvm_bin)
    assert (result.exit_code, result.stderr) == (1, "2 tests: 1 passed, 1 failed.\n")
    assert set(folder.rglob("*")) == before


def test_a_test_in_a_suite_gets_its_substitutions(run, folder):
    config = "import lit.formats\nconfig.name = 'own'\nconfig.suffixes = ['.ll']\n"
    config += "config.test_format = lit.formats.ShTest()\nconfig.substitutions.append(('%greet', 'echo hello'))\n"
    (folder / "lit.cfg.py").write_text(config)
    text = "; RUN: %greet | FileCheck %s\n; CHECK: {}\n"
    assert run(text.format("hello")).exit_code == 0
    assert found(run(text.format("goodbye"), "--format", "json")) == (1, [(2, "test-failed")])


def test_the_time_limit_ends_all_that_the_test_started(run, folder):
    result = run(f"; RUN: sh -c 'echo $$ > {folder}/pid; exec sleep 600'\n", "--timeout", 5)
    assert result.exit_code == 1 and "stopped after 5 seconds" in result.stdout
    command, deadline = Path("/proc", (folder / "pid").read_text().strip(), "cmdline"), time.monotonic() + 60
    while command.exists() and command.read_bytes():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_no_other_command_runs_a_run_line(irls, folder):
    (folder / "test.ll").write_text(f"; RUN: touch {folder}/ran\n")
    assert [irls(command, "test.ll").exit_code for command in ("check", "facts", "fix")] == [0, 0, 0]
    assert not (folder / "ran").exists()


def test_an_update_keeps_the_line_ends_and_then_runs_the_test(run, irls, folder, llvm_bin):
    text = FAILING.replace("\n", "\r\n")
    assert "+; CHECK: store i32 42" in run(text, "--update", "--diff").stdout
    assert (folder / "test.ll").read_bytes() == text.encode()
    assert run(text, "--update").exit_code == 0
    assert (folder / "test.ll").read_bytes().endswith(b"; CHECK: ret i32 %sum\r\n")
    (folder / "opt").symlink_to(llvm_bin / "opt")
    assert "Could not find update_test_checks.py" in irls("test", "test.ll", "--update", "--llvm-bin", ".").stderr
