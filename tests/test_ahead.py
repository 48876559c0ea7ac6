"""Reading ahead in workers, and early answers, change no final result."""

import os
import signal
from contextlib import closing
from functools import partial
from multiprocessing import active_children
from pathlib import Path

import pytest

from benchmarks import shapes
from benchmarks.wire import Wire, at
from irls import ahead, api
from irls.cli import documents
from irls.document import Document
from irls.engine import analyse, analyse_early, prepare
from irls.explain.reports import Reports
from irls.explain.summary import summarise
from irls.features.show.remarks import collect_remarks
from irls.settings import Settings
from irls.text import Edit

CLAIMS = Path(__file__).parent / "analysis" / "claims"
BROKEN = "define i32 @broken() {\n  ret i32 %nowhere\n}\n"
NODES = """define void @located() !dbg !3 {
  ret void, !dbg !4
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "located", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 1, scope: !SCOPE)
"""
TEXT = (CLAIMS / "fields.ll").read_text() + BROKEN


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(ahead, "BATCH", 200)


def read_ahead(text, workers=2, first=lambda: None, with_reports=False):
    """This process takes no batch back, so that it does not do the workers' share itself."""
    document, settings, seen = Document.parse(text), Settings(), []
    reports = Reports(document, settings) if with_reports else None

    def meanwhile(*arguments):
        if not seen:
            seen.append(first())
        prepare(document, settings, *arguments)

    with closing(ahead.ReadAhead(document, settings, workers)) as reader:
        reader._pool.take_back = lambda _: False
        reader.code(lambda: None, meanwhile, reports)
        reader.metadata(lambda: None)
    return reports or document


def results(document):
    return api.check_document(document, Settings(), True, None), summarise(analyse(document, Settings()))


def vouched(document):
    return [entity.name for entity in document.modules[0].functions if entity.sound_in is not None]


@pytest.mark.parametrize(("scope", "is_sound"), [("3", True), ("1", False)])
def test_workers_change_no_result(scope, is_sound):
    text = BROKEN.replace("broken", "first") + TEXT + NODES.replace("SCOPE", scope)
    document = read_ahead(text)
    assert len(vouched(document)) > 10 and "@first" not in vouched(document)
    assert document.modules[0].has_sound_debug_info == is_sound
    assert results(document) == results(Document.parse(text))


def test_a_workers_reports_spare_this_process_the_functions():
    text = shapes.loosened(TEXT) + "define void @exact() {\n  ret void\n}\n"
    reports, fresh = read_ahead(text, with_reports=True), Document.parse(text)
    document = reports.document
    remarks = collect_remarks(analyse(document, Settings(), vouched=reports.kept), lambda: None, reports).placed(
        document
    )
    assert len(reports.kept) > 10 and all(entity._parsed is None for entity in reports.kept)
    assert remarks and remarks == collect_remarks(analyse(fresh, Settings()), lambda: None).placed(fresh)
    assert results(document) == results(fresh)


def test_the_command_takes_the_workers_reports_and_has_no_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(ahead, "is_repaid", lambda _: True)
    monkeypatch.setattr(ahead, "spare_cores", lambda: 1)
    (file := tmp_path / "loose.ll").write_text(text := shapes.loosened(TEXT))
    reports = documents.read_for_reports(str(file), settings := Settings(remark_limit=1))
    found = api.check_document(reports.document, settings, True, None, reports)
    assert len(reports.kept) > 10 and len(found) > 10 and found == api.check(text)


def test_a_worker_that_dies_costs_no_result():
    def kill():
        [worker] = active_children()
        os.kill(worker.pid, signal.SIGTERM)

    document = read_ahead(TEXT, 1, kill)
    assert len(vouched(document)) > 10
    assert results(document) == results(Document.parse(TEXT))


def test_what_a_worker_found_sound_is_checked_again_once_the_module_changes():
    document = read_ahead(TEXT)
    assert "@keep" in vouched(document)
    start = TEXT.index("@sink = global")
    edited = document.edit(Edit(start, start + len("@sink"), "@drain"))
    assert results(edited) == results(Document.parse(edited.text))
    assert any("@sink" in each.message for each in results(edited)[0] if each.severity == "error")


@pytest.mark.parametrize("file", sorted(CLAIMS.glob("*.ll")), ids=lambda file: file.stem)
def test_an_early_answer_claims_nothing_that_the_whole_analysis_does_not(file):
    document = Document.parse(file.read_text())
    for whole in analyse(document, Settings()).functions():
        early = analyse_early(document, Settings(), [whole.entity]).function(whole.entity)
        (effects, memory, fates), known = early.as_written, whole.as_written
        assert (effects | known.effects, memory | known.memory) == (effects, memory)
        assert all(
            each.captures | final.captures == each.captures for each, final in zip(fates, known.arguments, strict=True)
        )
        assert all(each.align <= final.align for each, final in zip(early.parameters, whole.parameters, strict=True))


def test_the_server_shows_hints_before_a_large_file_is_analysed():
    body = "".join(f"  %v{n} = load i32, ptr %p, align 4, !annotation !0\n" for n in range(40))
    callee = "define void @callee(ptr %p) {\n  ret void\n}\n"
    caller = "define void @caller(ptr %p) {\n  call void @callee(ptr %p)\n  ret void\n}\n"
    filler = "".join(f"define void @f{n}(ptr %p) {{\n{body}  ret void\n}}\n" for n in range(600))
    text = caller + filler + callee + BROKEN + '!0 = !{!"a"}\n'
    assert len(text) > ahead.WORTH_A_WORKER
    with Wire() as wire:
        wire.open("untitled:1", 1, text)
        shown = {"textDocument": {"uri": "untitled:1"}, "range": {"start": at(0), "end": at(1)}}
        labels = partial(map, lambda hint: hint["label"])
        early = list(labels(wire.call("textDocument/inlayHint", shown)["result"]))
        assert wire.states["untitled:1"] == "analysing"
        assert any("captures(none)" in label for label in early)
        wire.settle("untitled:1")
        assert list(labels(wire.call("textDocument/inlayHint", shown)["result"])) == early
        assert [each["code"] for each in wire.published["untitled:1"]["diagnostics"] if each["severity"] == 1] == [
            "undefined-local"
        ]
