"""An edit on its way back to a file, in place or through `patch`."""

import os
import subprocess
from pathlib import Path

import pytest

from irls.cli import files, rewriting

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, owners and file names")
FILE = Path("sample.ll")


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("command", [("fix", FILE), ("move", FILE, 10, "--before", 9)])
def test_a_save_made_meanwhile_is_kept(irls, monkeypatch, command, linked):
    def read_then_save(path, llvm_bin):
        text, old = read(path, llvm_bin), FILE.stat()
        FILE.write_text(text.replace("%n, 3", "%n, 4"))
        os.utime(FILE, ns=(old.st_atime_ns, old.st_mtime_ns))
        return text

    if linked:
        os.link(FILE, "other.ll")
    read, saved = files.read, FILE.read_text().replace("%n, 3", "%n, 4")
    monkeypatch.setattr(files, "read", read_then_save)
    result = irls(*command, "-i")
    assert result.exit_code == 2 and "changed while" in result.stderr
    assert FILE.read_text() == saved and not list(Path().glob(".irls-*"))


def test_a_file_removed_meanwhile_does_not_come_back():
    with pytest.raises(files.FileProblem, match="No such file"):
        rewriting.replace("gone.ll", "", "new")
    assert not Path("gone.ll").exists()


@pytest.mark.parametrize("after", ["short", "long" * 1000])
def test_hard_links_stay_one_file(after):
    os.link(FILE, "other.ll")
    rewriting.replace(str(FILE), FILE.read_text(), after)
    assert FILE.samefile("other.ll") and FILE.read_text() == after


def test_an_overwrite_that_fails_is_undone(irls, monkeypatch):
    def full_once(descriptor):
        if os.fstat(descriptor).st_nlink > 1 and FILE.read_bytes() != before:
            raise OSError(28, "No space left on device")

    os.link(FILE, "other.ll")
    before = FILE.read_bytes()
    monkeypatch.setattr(os, "fsync", full_once)
    assert irls("fix", FILE, "-i").exit_code == 2
    assert FILE.read_bytes() == before


def test_the_draft_is_kept_where_undoing_fails_too(irls, monkeypatch):
    def broken(descriptor):
        if os.fstat(descriptor).st_nlink > 1:
            raise OSError(5, "Input/output error")

    os.link(FILE, "other.ll")
    expected = irls("fix", FILE).stdout
    monkeypatch.setattr(os, "fsync", broken)
    result = irls("fix", FILE, "-i")
    [kept] = Path().glob(".irls-*")
    assert result.exit_code == 2 and kept.name in result.stderr and kept.read_text() == expected


@pytest.mark.parametrize("may_give_away", [True, False])
def test_the_owner_stays_and_the_time_moves(irls, monkeypatch, may_give_away):
    def refuse(*_):
        raise PermissionError

    if os.geteuid() != 0:
        pytest.skip("only root can make another user's file")
    expected = irls("fix", FILE).stdout
    os.chown(FILE, 1234, 5678)
    os.utime(FILE, (0, 0))
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    assert irls("fix", FILE, "-i").exit_code == 0
    now = FILE.stat()
    assert (now.st_uid, now.st_gid, FILE.read_text()) == (1234, 5678, expected) and now.st_mtime > 0


@pytest.mark.parametrize("name", ["a b.ll", "a\tb.ll", 'a"\\b.ll', "a\nb.ll", " é .ll ", "./a  b.ll"])
def test_a_diff_applies_whatever_the_name(irls, tool, name):
    file = FILE.rename(name)
    expected = irls("fix", name).stdout_bytes
    subprocess.run([tool("patch"), "-p0", "--batch"], input=irls("fix", name, "--diff").stdout_bytes, check=True)
    assert file.read_bytes() == expected


def test_a_diff_names_the_file_as_patch_can_reach_it(irls, folder):
    Path("link.ll").symlink_to(FILE)
    for name in (folder / FILE, f"../{folder.name}/{FILE}", "link.ll"):
        assert irls("fix", name, "--diff").stdout.startswith("--- sample.ll\n+++ sample.ll\n")
