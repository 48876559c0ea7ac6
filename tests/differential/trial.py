"""One trial: run a program against irls's facts, apply random edits that irls offers, and compare what it does."""

import logging
import os
import random
import subprocess
from bisect import bisect_left
from collections import Counter
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from differential.watch import MONITOR, watched

import irls
from irls.document import Document
from irls.engine import analyse
from irls.refactor.alignment import raise_alignment
from irls.refactor.attributes import write_attributes
from irls.refactor.heap_to_stack import heap_to_stack
from irls.refactor.move import destinations, move
from irls.refactor.result import Change
from irls.settings import Settings

SECONDS = 10
NORMAL_ENDS = (0, 3)
LATE_READS_SHOW = {"MALLOC_PERTURB_": "165", "MALLOC_MMAP_THRESHOLD_": str(1 << 19)}
"""glibc overwrites a small object when it is freed, and unmaps a large one."""
WORTH_MOVING = {"load", "store", "call", "atomicrmw", "udiv", "sdiv", "urem", "srem", "inttoptr"}


class Tools(NamedTuple):
    lli: str
    opt: str
    monitor: Path

    @classmethod
    def build(cls, lli, opt, compiler, folder):
        monitor = Path(folder, "monitor.so")
        subprocess.run([compiler, "-O1", "-U_FORTIFY_SOURCE", "-shared", "-fPIC", MONITOR, "-o", monitor], check=True)
        return cls(lli, opt, monitor)


class Step(NamedTuple):
    kind: str
    title: str
    before: str
    after: str


class Failure(NamedTuple):
    """A wrong fact of the program as it was given is a step of the kind "facts", which changes nothing."""

    step: Step
    symptom: str

    def __str__(self):
        return f"{self.step.title}: {self.symptom}"


def observe(tools, text, *, optimised=False, facts=(), seconds=SECONDS):
    """The exit status and the output, or what LLVM or the monitor has against the text."""
    environment = {**os.environ, **LATE_READS_SHOW, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    options = {"capture_output": True, "encoding": "latin-1", "env": environment}
    try:
        built = subprocess.run([tools.opt, "-S", *["-O2"] * optimised], input=text, timeout=6 * seconds, **options)
        if built.returncode:
            return "invalid", built.stderr
        module = built.stdout if optimised else watched(built.stdout, text, facts)
        # LLVM's SelectionDAG can schedule a division above the call that would have exited before it.
        command = [tools.lli, "-O0", "-fast-isel", f"--dlopen={tools.monitor}"]
        done = subprocess.run(command, input=module, timeout=seconds, **options)
    except subprocess.TimeoutExpired:
        return "timeout", ""
    return done.returncode, done.stdout if done.returncode in NORMAL_ENDS else done.stderr


def _offered(result, what):
    if not isinstance(result, Change):
        raise irls.Refused(f"{what} was refused: {result}")
    return result


def _random_move(analysis, entity, chance):
    instructions = entity.body.instructions
    effectful = [index for index, instruction in enumerate(instructions) if instruction.op in WORTH_MOVING]
    first = chance.choice(effectful if effectful and chance.random() < 0.8 else range(len(instructions)))
    run = range(first, min(first + chance.choice([1, 1, 1, 2, 3]), len(instructions)))
    if legal := destinations(analysis, entity, run).legal:
        # The farthest destination crosses the most, so it is the likeliest to be wrong.
        result = move(analysis, entity, run, chance.choice([min, max, chance.choice])(legal))
        return _offered(result, f"{entity.name}: an offered move of {run}")
    return None


def _random_promotion(analysis, entity, chance):
    function = analysis.function(entity)
    if movable := [allocation.index for allocation in function.allocations if allocation.obstacle is None]:
        result = heap_to_stack(analysis, entity, [chance.choice(movable)])
        return _offered(result, f"{entity.name}: an offered promotion")
    return None


EDITS = {
    "move": (20, _random_move),
    "heap-to-stack": (3, _random_promotion),
    "attributes": (2, lambda analysis, entity, _: write_attributes(analysis, [entity])),
    "alignment": (1, lambda analysis, entity, _: raise_alignment(analysis, [entity])),
}


def random_steps(text, chance, attempts, kinds):
    document = Document.parse(text)
    for kind in chance.choices(kinds, [EDITS[kind][0] for kind in kinds], k=attempts) if kinds else ():
        functions = [function for module in document.modules for function in module.functions]
        [entity] = chance.choices(functions, [len(each.body.instructions) for each in functions])
        analysis = analyse(document, Settings())
        change = analysis.function(entity) and EDITS[kind][1](analysis, entity, chance)
        if isinstance(change, Change):
            document = document.edit(*change.edits)
            yield Step(kind, f"{entity.name}: {change.title}", text, text := document.text)


def _errors(text):
    return [each.message for each in irls.check(text, remarks=False) if each.severity == "error"]


def _fix(text):
    """All that is left, in one step."""
    if _errors(text):
        return []
    fixed = irls.fix(text)
    return [Step("fix", "irls fix", text, fixed)] if fixed != text else []


class _Raising(logging.Handler):
    def emit(self, record):
        raise AssertionError(record.getMessage()) from (record.exc_info and record.exc_info[1])


@contextmanager
def _crashes_show():
    """irls logs a crash of its own and goes on with the pessimistic answer, which no run would find wrong."""
    log = logging.getLogger("irls")
    log.addHandler(handler := _Raising(logging.ERROR))
    try:
        yield
    finally:
        log.removeHandler(handler)


@_crashes_show()
def trial(tools, text, seed, attempts, kinds=(*EDITS, "fix"), false_errors=True):
    """The count of edits of each kind, and the first `Failure` or None."""
    expected = observe(tools, text, facts=irls.facts(text))
    if expected[0] not in NORMAL_ENDS:
        alone = observe(tools, text)
        assert alone[0] in NORMAL_ENDS, f"the program itself does not run: {alone}"
        return Counter(), Failure(Step("facts", "A fact is wrong", text, text), expected[1])
    if false_errors and (errors := _errors(text)):
        return Counter(), Failure(Step("facts", "An error is false", text, text), errors[0])
    steps = []
    try:
        for step in random_steps(text, random.Random(seed), attempts, [kind for kind in kinds if kind in EDITS]):
            steps.append(step)
        if "fix" in kinds:
            steps += _fix(steps[-1].after if steps else text)
    except irls.Refused as refusal:
        last = steps[-1].after if steps else text
        return Counter(), Failure(Step("refusal", "An edit fails irls's own check", last, last), str(refusal))

    @cache
    def symptom(step):
        seen = observe(tools, step.after, facts=irls.facts(step.after))
        # Where LLVM alone changes what the program does, its optimiser is no witness.
        if seen == expected and (seen := observe(tools, step.after, optimised=True)) != expected:
            return "it differs after -O2" if observe(tools, text, optimised=True) == expected else ""
        return "" if seen == expected else "it differs" if seen[0] in NORMAL_ENDS else f"{seen[1]} ({seen[0]})"

    applied = Counter(step.kind for step in steps)
    if not steps or not symptom(steps[-1]):
        return applied, None
    culprit = steps[bisect_left(steps, True, key=lambda step: bool(symptom(step)))]
    return applied, Failure(culprit, symptom(culprit))
