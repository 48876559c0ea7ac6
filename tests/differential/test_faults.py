"""Each fault still fits the code: putting it back changes an answer on the trap that it is named after."""

import multiprocessing
import re
from pathlib import Path

import pytest
from differential.faults import FAULTS, put_back
from traps import test_traps

import irls


def _answers(file):
    """What `fix` makes of the trap, and the moves that are wrongly offered."""
    wrong = []
    for claim in re.findall(r"(?m)^; MOVE (.*?) -- ", text := file.read_text()):
        try:
            test_traps.test_move(file, claim)
        except AssertionError:
            wrong.append(claim)
    try:
        return irls.fix(text), wrong
    except irls.Refused as refusal:
        return str(refusal), wrong


@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_shows_on_its_trap(fault):
    [file] = Path(test_traps.__file__).parent.glob(f"*/{fault}.ll")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(put_back, [fault])
        assert pool.apply(_answers, [file]) != _answers(file)
