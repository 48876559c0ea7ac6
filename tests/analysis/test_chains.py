"""Properties of every chain of causes, over the filetests and over generated programs."""

import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from differential.programs import generate

from irls.analysis.solve.evidence import ESCAPE, why
from irls.analysis.solve.rules import Rule
from irls.document import Document
from irls.engine import analyse
from irls.explain import chains, heap
from irls.explain.clauses import clause, field
from irls.explain.demangling import brief_name
from irls.explain.report import explain
from irls.prose import parts_of
from irls.settings import Settings

HERE = Path(__file__).parent
FILES = sorted([*HERE.glob("claims/*.ll"), *HERE.glob("explanations/*.ll")])
NAME = re.compile(r'[%@](?:"[^"]*"|[-\w$.]+)')
RENAMES = (Rule.DERIVED, Rule.MERGED, Rule.LOADED, Rule.COMES_BACK)
GOES_ON = (*RENAMES, Rule.HELD, Rule.INSIDE, Rule.CALL, Rule.MOVED, Rule.FORWARDED, Rule.ESCAPES_FIRST)


def chains_of(text, monkeypatch):
    """Each chain that an explanation shows, with the value that it is about."""
    found, notes, subject = [], chains.notes, None
    monkeypatch.setattr(chains, "notes", lambda home, chain: found.append((subject, chain)) or notes(home, chain))
    analysis = analyse(Document.parse(text), Settings())
    for function in analysis.functions():
        named = [each.name for each in function.evaluation.model.graph.objects if each.name[:1] == "%"]
        for subject in (None, *named):
            explain(function, subject)
        subject = None
        for index in function.allocating:
            heap.judge(function, index)
    return [(subject, chain) for subject, chain in found if chain]


def line(step):
    return step.function.entity.text[slice(*step.function.body.span(step.at))]


def faults(subject, chain):
    for step in chain:
        hop, said, written = step.hop, clause(step), NAME.findall(line(step))
        # A call through a pointer may name its target.
        allowed = {*written, *map(brief_name, written), brief_name(hop.callee or "")}
        for part in parts_of(said):
            if part.code and NAME.fullmatch(part.text) and part.text not in allowed:
                yield f"{part.text} is not on its line"
        if not hop.certain and not re.search(
            r"\bmay\b|\bnot\b|\bno\b|cannot|nothing|more pointers|twice|is called", said
        ):
            yield "a doubt is stated as a fact"
        if hop.rule is Rule.UNTRACED or (hop.rule is Rule.BUNDLE and '[ "' not in line(step).replace('["', '[ "')):
            yield f"{hop.rule.name} is not the cause"
    first, last = chain[0], chain[-1]
    unnamed = Rule.DERIVED, Rule.CUT_OFF, Rule.DEALLOCATOR, Rule.FILLED, Rule.RECORDED
    if last.rule in GOES_ON:
        yield "it ends on the way"
    if subject and subject not in NAME.findall(line(first)) and first.rule not in unnamed:
        yield "it does not start at its subject"
    for step, following in pairwise(chain):
        same = step.function.entity is following.function.entity
        is_run = following.rule is Rule.DERIVED and following.hop.source is None
        if step.rule in RENAMES and same and not is_run and step.hop.name not in NAME.findall(line(following)):
            yield f"{step.hop.name} changes its name unseen"


def check(text, monkeypatch):
    found = chains_of(text, monkeypatch)
    for subject, chain in found:
        shown = "\n".join(f"{step.function.entity.name}: {line(step)}\n    {clause(step)}" for step in chain)
        assert not list(faults(subject, chain)), f"{subject}\n{shown}"
    return len(found)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_step_holds_the_value_that_it_names_and_leads_to_the_next(path, monkeypatch):
    check(path.read_text(), monkeypatch)


@pytest.mark.parametrize("seed", range(8))
def test_so_it_is_in_generated_programs(seed, monkeypatch):
    assert check(generate(seed).text, monkeypatch) > 10


@pytest.mark.parametrize("flags", ["-O0 -g", "-O0 -gdwarf-4", "-O1 -g"])
def test_a_chain_has_the_sources_names_for_its_fields(tool, flags, monkeypatch):
    source = HERE / "explanations" / "fields.cpp"
    text = subprocess.check_output([tool("clang-22"), *flags.split(), "-S", "-emit-llvm", "-o-", source], text=True)
    assert check(text, monkeypatch)
    functions = {each.entity.name: each for each in analyse(Document.parse(text), Settings()).functions()}
    for name, wanted in re.findall(r"(?m)^// FIELDS (\w+): (.*)", source.read_text("utf-8")):
        function = functions["@" + name]
        found = [field(step) for step in why(function, ESCAPE, function.header.parameters[0].name)]
        rest = iter(found)
        assert all(each in rest for each in wanted.split()), (name, found)
