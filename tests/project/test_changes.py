"""Files change, and only what depends on them is solved again. The cache is disposable."""

import os
import pickle
import zlib

import pytest

import irls
from irls import Settings
from irls.document import Document
from irls.engine import analyse
from irls.explain.summary import summarise
from irls.project import jobs, program, sources
from irls.project import project as projects
from irls.project.cache import Cache
from irls.project.project import Project
from irls.workers import Pool


def calls(name, callee):
    return (
        f"declare void @{callee}(ptr)\ndefine void @{name}(ptr %p) {{\n  call void @{callee}(ptr %p)\n  ret void\n}}\n"
    )


LOOKS = "@sink = global ptr null\ndefine void @h(ptr %p) {\n  %v = load i8, ptr %p\n  ret void\n}\n"
KEEPS = LOOKS.replace("%v = load i8, ptr %p", "store ptr %p, ptr @sink")
UNUSED = "define void @unused() {\n  ret void\n}\n"


@pytest.fixture
def work(monkeypatch):
    """The files that were indexed and the functions that were solved, since it was last cleared."""
    done, index, solve = [], jobs.index, jobs.solve
    monkeypatch.setattr(jobs, "index", lambda path, tools: done.append(os.path.basename(path)) or index(path, tools))
    monkeypatch.setattr(jobs, "solve", lambda batch: done.extend(each.name for each in batch.bodies) or solve(batch))
    return done


@pytest.fixture
def folder(write):
    return write(a=calls("f", "g"), b=calls("g", "h"), c=LOOKS + UNUSED)


def opened(folder, pool=None):
    return Project(Settings(project_files=(str(folder),)), "", pool or Pool(0))


def captures(project, folder):
    document = Document.parse((folder / "a.ll").read_text())
    view = project.link(str(folder / "a.ll"), document)
    return summarise(analyse(document, Settings(), linked=view))[0]["parameters"][0]["captures"]


def test_only_what_a_change_bears_on_is_solved_again(folder, write, work):
    project = opened(folder)
    assert captures(project, folder) == "none"
    assert sorted(work) == ["@g", "@h", "b.ll", "c.ll"]
    for text, expected, redone in [
        (LOOKS + UNUSED.replace("  ret", "  fence seq_cst\n  ret"), "none", ["c.ll"]),
        (LOOKS.replace("%v", "%value") + UNUSED, "none", ["c.ll", "@h"]),
        (KEEPS + UNUSED, "address, provenance", ["c.ll", "@h", "@g"]),
        (LOOKS + UNUSED, "none", []),
    ]:
        work.clear()
        write(c=text)
        assert (captures(project, folder), work) == (expected, redone)


def test_what_a_callee_frees_is_kept_over_a_save_until_its_file_changes(write):
    caller = calls("f", "g").replace("  ret void", "  store i8 0, ptr %p\n  ret void")
    frees = "declare void @free(ptr)\ndeclare void @other(ptr)\n" + calls("g", "free").partition("\n")[2]
    folder = write(a=caller, b=frees.replace("call void @free", "call void @other"))
    project = opened(folder)

    def warnings(text):
        view = project.link(str(folder / "a.ll"), document := Document.parse(text))
        [function] = analyse(document, Settings(), linked=view).functions()
        return [finding.code for finding in function.findings], bool(view._used)

    assert warnings(caller) == ([], True)
    assert warnings(caller.replace("i8 0", "i8 1")) == ([], False)
    write(b=frees)
    assert warnings(caller) == (["use-after-free"], True)


def test_files_come_and_go(folder, write):
    project = opened(folder)
    (folder / "c.ll").unlink()
    assert captures(project, folder) != "none"
    write(d=LOOKS)
    assert project.is_outdated() and captures(project, folder) == "none" and not project.is_outdated()
    write(e=KEEPS)
    assert captures(project, folder) != "none"
    (folder / "e.ll").unlink()
    assert captures(project, folder) == "none"


def test_a_view_never_rests_on_a_file_that_has_been_written_since(folder, write):
    project, document = opened(folder), Document.parse(calls("f", "g"))
    assert project.link(str(folder / "a.ll"), document).is_complete
    write(c=KEEPS)
    view = project.view(str(folder / "a.ll"), document)
    assert not view.is_complete
    assert summarise(analyse(document, Settings(), linked=view))[0]["parameters"][0]["captures"] != "none"


def test_the_cache_serves_a_new_run_and_a_moved_folder(folder, work):
    captures(opened(folder), folder)
    work.clear()
    moved = folder.rename(folder.with_name("moved"))
    assert (captures(opened(moved), moved), work) == ("none", [])


class Bomb:
    def __reduce__(self):
        return os._exit, (99,)


@pytest.mark.parametrize("harm", ["truncate", "flip", "swap", "pickle", "unsigned", "folder"])
def test_a_damaged_or_foreign_entry_is_recomputed(folder, work, cache_folder, harm):
    captures(opened(folder), folder)
    first, entries = sorted(work), {path: path.read_bytes() for path in cache_folder.iterdir()}
    for (path, data), other in zip(entries.items(), [*list(entries.values())[1:], *entries.values()], strict=False):
        path.unlink()
        harmed = {
            "truncate": data[:-5],
            "flip": data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
            "swap": other,
            "pickle": pickle.dumps(Bomb()),
            "unsigned": b"\n" + zlib.compress(b"[1]"),
        }
        path.mkdir() if harm == "folder" else path.write_bytes(harmed[harm])
    work.clear()
    assert (captures(opened(folder), folder), sorted(work)) == ("none", first)


def test_a_cache_that_cannot_be_written_costs_nothing(folder, cache_folder):
    cache_folder.parent.write_text("a file")
    assert captures(opened(folder), folder) == "none"


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    cache = Cache(tmp_path / "small", 350)
    for number in range(10):
        cache.store(str(number), os.urandom(40).hex())
        os.utime(cache._path(str(number)), (number, number))
    assert cache.load("0")
    cache.prune()
    assert sum(path.stat().st_size for path in (tmp_path / "small").iterdir()) <= 350
    assert cache.load("0") and cache.load("9") and not cache.load("1")


def test_workers_give_the_same_answers(folder, monkeypatch):
    monkeypatch.setattr(projects, "WORTH_A_WORKER", 0)
    monkeypatch.setattr(program, "WORTH_A_WORKER", 0)
    with Pool(1) as pool:
        assert captures(opened(folder, pool), folder) == "none"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"\x7fELF\2\1\1" + bytes(64), "not UTF-8"),
        (b"BC\xc0\xde5\x14\0\0", "llvm-dis"),
        (LOOKS[:-9].encode(), "half written, at line"),
        (b'source_filename = "c.c"\n' + LOOKS.replace(") {", ") #0 {").encode(), "half written"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(folder, text, words):
    (folder / "c.ll").write_bytes(text)
    project = opened(folder)
    assert captures(project, folder) != "none"
    [complaint] = project.complaints()
    assert "c.ll" in complaint and words in complaint


def test_a_file_as_editors_save_it_gives_the_same(folder, write):
    write(c="\ufeff" + LOOKS.replace("\n", "\r\n").rstrip())
    assert captures(opened(folder), folder) == "none"


def test_a_glob_follows_links_to_folders_and_never_goes_round(write, tmp_path):
    folder = write(a=UNUSED)
    for name in ("elsewhere/deep/b.ll", "project/.hidden/c.ll"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    for name, target in {"build": tmp_path / "elsewhere", "source": folder, "again": folder}.items():
        (folder / name).symlink_to(target)
    for pattern in ("**/*.ll", "**", "./**/**/?.ll"):
        found = sources.find([pattern], str(folder)).values()
        assert sorted(found) == [str(folder / "a.ll"), str(folder / "build/deep/b.ll")]


def test_globs_take_files_in_and_out_and_a_module_counts_once(folder):
    (folder / "c.bc").write_bytes(b"BC\xc0\xde")
    (folder / "deep").mkdir()
    (folder / "deep/copy.ll").write_text(KEEPS)
    (folder / "link.ll").symlink_to(folder / "c.ll")
    project = Project(Settings(project_files=("**/*", "!deep")), str(folder), Pool(0))
    assert captures(project, folder) == "none" and not list(project.complaints())


@pytest.mark.parametrize("path", ["a.ll", None])
def test_the_api_knows_a_text_by_its_path_or_its_contents(folder, path):
    settings, path = Settings(project_files=(str(folder),)), path and str(folder / path)
    assert irls.facts(calls("f", "g"), settings, path=path)[0]["parameters"][0]["captures"] == "none"
    assert not [each for each in irls.check(calls("f", "g"), settings, path=path) if each.severity == "warning"]
    told = []
    fixed = irls.fix(calls("f", "g"), settings, only=["declarations"], path=path, warn=told.append)
    assert fixed.startswith("declare void @g(ptr captures(none)") and "relies on b.ll" in told[0]
