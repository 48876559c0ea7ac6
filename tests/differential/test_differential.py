"""Offered edits keep a program's behaviour, and the trial notices when they do not."""

from dataclasses import replace

import pytest
from differential.programs import generate
from differential.trial import trial

from irls.analysis.memory.alias import Aliases
from irls.analysis.motion.dependences import Dependences
from irls.analysis.motion.speculation import Speculation
from irls.analysis.solve.function import Function


@pytest.mark.parametrize("seed", range(12))
def test_facts_hold_and_offered_edits_change_nothing(tools, seed):
    applied, failure = trial(tools, generate(seed).text, seed, attempts=25)
    assert failure is None, f"{failure}\n{failure.step.before}"
    assert applied["move"]


def _altering_allocations(**changes):
    decided = Function.allocations._compute
    return property(lambda function: [replace(allocation, **changes) for allocation in decided(function)])


def _overstating_alignment():
    return property(lambda function: [(index, 4096) for index in function.summary.accesses])


WITHOUT_GUARD = {
    "memory dependences": ("move", Dependences, "data", lambda *_: None),
    "aliases": ("move", Aliases, "overlap", lambda *_: False),
    "speculation": ("move", Speculation, "is_safe", lambda *_: True),
    "zeroing": ("heap-to-stack", Function, "allocations", _altering_allocations(zeroed=False)),
    "removing frees": ("heap-to-stack", Function, "allocations", _altering_allocations(frees=())),
    "alignment": ("alignment", Function, "raisable", _overstating_alignment()),
}


@pytest.mark.parametrize("guard", WITHOUT_GUARD)
def test_the_trial_fails_without_a_guard(tools, monkeypatch, guard):
    kind, *patch = WITHOUT_GUARD[guard]
    monkeypatch.setattr(*patch)
    assert any(trial(tools, generate(seed, set()).text, seed, attempts=25, kinds=[kind])[1] for seed in range(30))


def test_a_crash_that_irls_survives_fails_the_trial(tools, monkeypatch):
    monkeypatch.setattr("irls.engine.Summary", None)
    with pytest.raises(AssertionError, match="The analysis of"):
        trial(tools, generate(0, set()).text, 0, attempts=0)
