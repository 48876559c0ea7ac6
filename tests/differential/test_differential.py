"""Offered edits keep a program's behaviour, and the trial notices when they do not."""

from dataclasses import replace

import pytest
from differential.programs import generate
from differential.trial import trial

from irls.analysis.attributes.frees import Frees
from irls.analysis.control.flow import Flow
from irls.analysis.memory.alias import Aliases
from irls.analysis.motion.dependences import Dependences
from irls.analysis.motion.speculation import Speculation
from irls.analysis.solve.function import Function
from irls.analysis.solve.summary import Summary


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


VALUE_GUARDS = {
    "frees": ("freed_object unusable_argument unusable_result", Frees, "of", lambda *_: []),
    "frames": ("slot_of_ended_call unusable_result", Frees, "by_return", lambda *_: False),
    "barriers": ("behind_throwing_call unusable_argument", Flow, "next_barrier", lambda *_: None),
    "poison": ("undefined_number", Summary, "may_poison", lambda *_: False),
}


@pytest.mark.parametrize("guard", VALUE_GUARDS)
def test_a_run_shows_a_wrong_fact_about_a_value(tools, monkeypatch, guard):
    features, *patch = VALUE_GUARDS[guard]
    monkeypatch.setattr(*patch)
    programs = (generate(seed, set(features.split())).text for seed in range(40))
    assert any(trial(tools, text, 0, attempts=0, kinds=[])[1] for text in programs)


def test_a_crash_that_irls_survives_fails_the_trial(tools, monkeypatch):
    monkeypatch.setattr("irls.engine.Summary", None)
    with pytest.raises(AssertionError, match="The analysis of"):
        trial(tools, generate(0, set()).text, 0, attempts=0)
