"""The server never looks for cycles among old objects, so an analysis must be freed by its reference counts alone."""

import gc
import weakref
from pathlib import Path

import pytest

from benchmarks import shapes
from irls import verify
from irls.document import Document
from irls.engine import analyse
from irls.explain.hints import hints
from irls.explain.report import explain
from irls.features.show.remarks import collect_remarks
from irls.project.project import Project
from irls.refactor.move import destinations
from irls.settings import Settings
from irls.text import Edit
from irls.workers import Pool

TESTS = Path(__file__).parents[1]
FILES = [TESTS / "analysis" / "claims" / f"{name}.ll" for name in ("fields", "lifetimes", "effects-rules")]


def used(document):
    """Weak references to the largest parts."""
    verify.check(document)
    analysis = analyse(document, Settings())
    collect_remarks(analysis, lambda: None)
    parts = []
    for function in analysis.functions():
        hints(function, Settings())
        for name in (None, *function.body.defs):
            explain(function, name, None)
        destinations(analysis, function.entity, range(1))
        parts += [function.entity, function.summary, function.solution, *function.evaluation.model.graph.objects]
    return list(map(weakref.ref, parts))


@pytest.mark.parametrize("file", [*FILES, *sorted(TESTS.glob("findings/**/*.ll"))[:8]], ids=lambda file: file.stem)
def test_nothing_of_a_closed_document_is_left(file):
    gc.disable()
    try:
        document = Document.parse(file.read_text())
        parts = used(document)
        parts += used(document.edit(Edit(document.size, document.size, "\n@one.more = global i8 0\n")))
        del document
        left = {type(each()).__name__ for each in parts if each() is not None}
        assert parts and not left
    finally:
        gc.enable()


def test_nothing_of_an_analysis_in_a_project_is_left(tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.ll").write_text(shapes.chained_file(number))
    settings, document = Settings(project_files=(str(tmp_path),)), Document.parse(shapes.chained_file(0))
    gc.disable()
    try:
        view = Project(settings, "", Pool(0)).link(str(tmp_path / "0.ll"), document)
        analysis = analyse(document, settings, linked=view)
        parts = [weakref.ref(view.solution_of(name)) for name in ("@f0", "@f1")]
        del analysis
        assert [each() for each in parts] == [None, None]
    finally:
        gc.enable()
