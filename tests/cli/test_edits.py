"""`move` and `fix`, and where their result goes."""

import json
import os
import subprocess

import pytest


def test_move_prints_the_edited_module(irls, folder):
    lines = (folder / "sample.ll").read_text().split("\n")
    assert irls("move", "sample.ll", 10, "--before", 9).stdout.split("\n") == [
        *lines[:8],
        lines[9],
        lines[8],
        *lines[10:],
    ]
    moved = irls("move", "sample.ll", "9-10", "--before", 8).stdout.split("\n")
    assert moved == [*lines[:7], *lines[8:10], lines[7], *lines[10:]]


def test_a_refused_move_names_the_instruction_in_the_way(irls):
    result = irls("move", "sample.ll", 12, "--before", 11)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "sample.ll:12:3: error" in result.stderr and "sample.ll:11:3: note" in result.stderr


def test_list_answers_for_every_line(irls):
    result = irls("move", "sample.ll", 9, 15, 2, 999, "--list")
    assert (result.exit_code, json.loads(result.stdout)) == (0, {"9": [8, 11], "15": [], "2": [], "999": []})


def test_list_leaves_out_a_destination_that_no_line_names(irls):
    text = "define i8 @f(i8 %n) {\n %a = add i8 %n, 1  %b = add i8 %n, 2\n %c = add i8 %a, 3\n ret i8 %c\n}\n"
    assert json.loads(irls("move", "-", 3, "--list", stdin=text).stdout) == {"3": []}


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("move", "sample.ll", 9), 2, "either --before"),
        (("move", "sample.ll", 9, 10, "--before", 8), 2, "one line"),
        (("move", "sample.ll", "10-9", "--list"), 2, "neither a line"),
        (("move", "sample.ll", 2, "--before", 8), 2, "Line 2 holds no instruction"),
        (("move", "sample.ll", "9-19", "--before", 8), 2, "different functions"),
        (("move", "sample.ll", 9, "--before", 19), 1, "another function"),
        (("move", "broken.ll", 2, "--list"), 1, "has errors"),
        (("fix", "sample.ll", "--only", "attributes,all"), 2, "'all' is not one of"),
        (("fix", "-", "--in-place"), 2, "regular file"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(irls, arguments, status, words):
    result = irls(*arguments)
    assert (result.exit_code, result.stdout) == (status, "") and words in result.stderr


def test_names_and_numbers_change_only_on_request(irls):
    text = "define i8 @f(i8 %0) {\n  %5 = add i8 %0, 1\n  ret i8 %5\n}\n"
    assert "ret i8 %5" in irls("fix", "-", stdin=text).stdout
    assert irls("fix", "-", "--only", "renumber", stdin=text).stdout == text.replace("%5", "%2")
    assert "%0" not in (named := irls("fix", "-", "--only", "names", stdin=text).stdout) and "add i8" in named


def test_in_place_keeps_the_mode_the_link_and_every_byte(irls, folder):
    def saved(data):
        return b"\xef\xbb\xbf; caf\xe9\r\n" + data.replace(b"\n", b"\r\n").rstrip()

    file, link = folder / "sample.ll", folder / "link.ll"
    expected = saved(irls("fix", "sample.ll").stdout_bytes)
    file.write_bytes(saved(file.read_bytes()))
    file.chmod(0o640)
    link.symlink_to(file.name)
    result = irls("fix", "link.ll", "--in-place")
    assert (result.exit_code, result.stdout) == (0, "")
    assert link.is_symlink() and file.stat().st_mode & 0o777 == 0o640
    assert file.read_bytes() == expected
    assert sorted(os.listdir()) == ["broken.ll", "link.ll", "sample.ll"]


def test_a_failed_write_leaves_the_file_whole(irls, folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = (folder / "sample.ll").read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    result = irls("fix", "sample.ll", "--in-place")
    assert result.exit_code == 2 and "No space left" in result.stderr
    assert (folder / "sample.ll").read_bytes() == before and sorted(os.listdir()) == ["broken.ll", "sample.ll"]


def test_a_file_with_errors_is_refused_and_left_untouched(irls, folder):
    before = (folder / "broken.ll").read_bytes()
    result = irls("fix", "broken.ll", "--in-place")
    assert result.exit_code == 1 and "broken.ll:2:20: error" in result.stderr
    assert (folder / "broken.ll").read_bytes() == before


def test_the_diff_applies_with_patch(irls, folder, tool):
    file = folder / "sample.ll"
    file.write_bytes(b"; \f \xe2\x80\xa8\n" + file.read_bytes().rstrip())
    expected = irls("fix", "sample.ll").stdout_bytes
    subprocess.run([tool("patch"), "-p0"], input=irls("fix", "sample.ll", "--diff").stdout_bytes, check=True)
    assert file.read_bytes() == expected
    assert irls("fix", "sample.ll", "--diff").stdout == ""
