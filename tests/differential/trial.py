"""One trial: apply random edits that irls offers to a program, and compare what it does before and after."""

import os
import random
import re
import subprocess
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from irls.document import Document
from irls.engine import analyse
from irls.refactor.alignment import raise_alignment
from irls.refactor.attributes import write_attributes
from irls.refactor.heap_to_stack import heap_to_stack
from irls.refactor.move import destinations, move
from irls.refactor.result import Change
from irls.settings import Settings

SECONDS = 10
WORTH_MOVING = {"load", "store", "call", "atomicrmw", "udiv", "sdiv", "urem", "srem"}
ALIGNED_ACCESS = re.compile(r"(?m)^  (?:%\S+ = load|store) .*, (ptr [%@][\w.]+), align (\d+)")
CHECK_ALIGNMENT = """
define void @check.alignment(ptr %p, i64 %align) {
  %address = ptrtoint ptr %p to i64
  %excess = urem i64 %address, %align
  %aligned = icmp eq i64 %excess, 0
  br i1 %aligned, label %fine, label %trap
trap:
  call void @llvm.trap()
  unreachable
fine:
  ret void
}
"""


class Tools(NamedTuple):
    lli: str
    opt: str


class Step(NamedTuple):
    kind: str
    title: str
    before: str
    after: str


def observe(tools, text, optimised, seconds=SECONDS):
    """The exit status and the output, or what LLVM has against the text."""
    if not optimised:
        # Most processors forgive a misaligned access, so a wrong `align` would go unseen.
        text = ALIGNED_ACCESS.sub(r"  call void @check.alignment(\1, i64 \2)\n\g<0>", text) + CHECK_ALIGNMENT
    module = text.encode()
    # glibc then overwrites freed memory, so that a late read shows.
    environment = {**os.environ, "MALLOC_PERTURB_": "165", "LLVM_DISABLE_SYMBOLIZATION": "1"}
    try:
        if optimised:
            built = subprocess.run([tools.opt, "-O2"], input=module, capture_output=True, timeout=6 * seconds)
            if built.returncode:
                return "invalid", built.stderr.decode()
            module = built.stdout
        # LLVM's SelectionDAG can schedule a division above the call that would have exited before it.
        command = [tools.lli, "-O0", "-fast-isel"]
        done = subprocess.run(command, input=module, capture_output=True, timeout=seconds, env=environment)
    except subprocess.TimeoutExpired:
        return "timeout", ""
    return done.returncode, done.stdout.decode() or done.stderr.decode()


def _random_move(analysis, entity, chance):
    instructions = entity.body.instructions
    effectful = [index for index, instruction in enumerate(instructions) if instruction.op in WORTH_MOVING]
    first = chance.choice(effectful if effectful and chance.random() < 0.8 else range(len(instructions)))
    run = range(first, min(first + chance.choice([1, 1, 1, 2, 3]), len(instructions)))
    if legal := destinations(analysis, entity, run).legal:
        # The farthest destination crosses the most, so it is the likeliest to be wrong.
        result = move(analysis, entity, run, chance.choice([min, max, chance.choice])(legal))
        assert isinstance(result, Change), f"{entity.name}: an offered move of {run} was refused: {result}"
        return result
    return None


def _random_promotion(analysis, entity, chance):
    function = analysis.function(entity)
    if movable := [allocation.index for allocation in function.allocations if allocation.obstacle is None]:
        result = heap_to_stack(analysis, entity, [chance.choice(movable)])
        assert isinstance(result, Change), f"{entity.name}: an offered promotion was refused: {result}"
        return result
    return None


EDITS = {
    "move": (20, _random_move),
    "heap-to-stack": (3, _random_promotion),
    "attributes": (2, lambda analysis, entity, _: write_attributes(analysis, [entity])),
    "alignment": (1, lambda analysis, entity, _: raise_alignment(analysis, [entity])),
}


def random_steps(text, chance, attempts, kinds):
    document, steps = Document.parse(text), []
    for kind in chance.choices(kinds, [EDITS[kind][0] for kind in kinds], k=attempts):
        functions = document.modules[0].functions
        [entity] = chance.choices(functions, [len(each.body.instructions) for each in functions])
        change = EDITS[kind][1](analyse(document, Settings()), entity, chance)
        if isinstance(change, Change):
            document = document.edit(*change.edits)
            steps.append(Step(kind, f"{entity.name}: {change.title}", text, text := document.text))
    return steps


def trial(tools, text, seed, attempts, kinds=tuple(EDITS)):
    """The count of edits of each kind, and an edit that changed the program's behaviour, or None."""
    expected = observe(tools, text, optimised=False)
    assert expected[0] in (0, 3), f"the program itself does not run: {expected}"
    steps = random_steps(text, random.Random(seed), attempts, kinds)

    def differs(step):
        return any(observe(tools, step.after, optimised) != expected for optimised in (False, True))

    culprit = steps[bisect_left(steps, True, key=differs)] if steps and differs(steps[-1]) else None
    return Counter(step.kind for step in steps), culprit
