"""A part of a program gets, word for word, the answers that the linked module gives."""

from pathlib import Path

import pytest
from project.linked import differences

from irls import Settings
from irls.project import units

ROOT = Path(__file__).parents[2]
CLAIMS = ROOT / "tests/analysis/claims"
FINDINGS = ROOT / "tests/findings"


@pytest.fixture(autouse=True)
def llvm(tool):
    for name in ("llvm-split-22", "llvm-link-22", "llvm-dis-22"):
        tool(name)


@pytest.mark.parametrize(
    ("path", "keeps_locals"),
    [
        (CLAIMS / "effects-rules.ll", False),
        (CLAIMS / "align-rules.ll", True),
        (CLAIMS / "lifetimes.ll", False),
        (FINDINGS / "freed.ll", False),
        (FINDINGS / "promises.ll", True),
    ],
    ids=lambda each: getattr(each, "stem", each),
)
def test_the_parts_agree_with_the_linked_module(tmp_path, path, keeps_locals):
    assert list(differences(path, tmp_path, keeps_locals=keeps_locals)) == []


def test_so_they_do_as_a_whole_program(tmp_path):
    assert list(differences(ROOT / "examples/tour.ll", tmp_path, settings=Settings(whole_program=True))) == []


def test_a_cycle_that_is_too_large_only_loses_facts(tmp_path, monkeypatch):
    ring = "".join(
        f"define void @f{n}(ptr %p) {{\n  call void @f{(n + 1) % 8}(ptr %p)\n  ret void\n}}\n" for n in range(8)
    )
    (source := tmp_path / "ring.txt").write_text(ring)
    assert list(differences(source, tmp_path, explained=False)) == []
    monkeypatch.setattr(units, "LARGEST_UNIT", 0)
    lost = [each for each in differences(source, tmp_path, explained=False) if each[1] == "attributes"]
    assert lost and all(set(found) < set(linked) for _, _, found, linked in lost)
