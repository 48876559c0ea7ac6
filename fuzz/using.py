"""All that a user can have irls do with a text. Beyond `reading`, it is a finding when irls rejects its own edit.

Which places are tried follows from the text, so that a finding can be replayed. Words with a `+` name a stage reached.
"""

from collections.abc import Iterator
from random import Random

from fuzz.reading import judge, read
from irls import filecheck, names
from irls.analysis.solve.function import Function
from irls.document import Document
from irls.engine import Analysis, analyse
from irls.explain.allocations import report as allocations
from irls.explain.graph import control_flow_graph
from irls.explain.hints import hints
from irls.explain.remarks import remarks
from irls.explain.report import explain
from irls.explain.summary import summarise
from irls.features.actions.cuts import build_cut, cut_offers
from irls.features.actions.offer import Selection
from irls.history.timeline import timeline_of
from irls.refactor.fix import KINDS, fix_all
from irls.refactor.move import destinations, move
from irls.refactor.remedies import remedy
from irls.refactor.rename import rename_symbol
from irls.refactor.result import Change, Refusal
from irls.settings import Settings

SETTINGS = Settings()


def _outcome(stage: str, result: Change | Refusal) -> str:
    if isinstance(result, Change):
        return f"+{stage}"
    assert "would not be valid" not in result.reason, f"{stage}: {result.reason}"
    return result.reason


def _ask(document: Document, function: Function, chance: Random) -> Iterator[str]:
    judge(document, problems := document.place(function.entity, remarks(function, SETTINGS)))
    yield from (problem.message for problem in problems)
    yield from (hint.deduction.text for hint in hints(function, SETTINGS))
    values = [None, *function.body.parameter_index, *function.body.defs]
    for name in chance.sample(values, min(len(values), 3)):
        explain(function, name)
    control_flow_graph(function.entity)
    for finding in function.findings:
        yield "+warned"
        remedy(document, function, finding)


def _edit(analysis: Analysis, function: Function, chance: Random) -> Iterator[str]:
    document, entity, body = analysis.document, function.entity, function.body
    run = range(first := chance.randrange(len(body.instructions)), first + 1)
    if legal := destinations(analysis, entity, run).legal:
        moved = move(analysis, entity, run, chance.choice(legal))
        assert isinstance(moved, Change), moved
        yield "+moved"
    start, end = body.span(first)
    offset = chance.choice([chance.randint(start, end), chance.randint(0, body.opening)])
    offers = cut_offers(document, document.start_of(entity) + offset, Selection(entity, start, end, run), True)
    for offer in chance.sample(offers, min(len(offers), 2)):
        yield _outcome("cut", build_cut(document, *offer.arguments))
    if occurrence := names.name_at(module := document.module_of(entity), entity, offset):
        yield _outcome("renamed", rename_symbol(document, module, occurrence.symbol, "fuzz.renamed"))


def _stages(text: str) -> Iterator[str]:
    (document, problems), chance = read(text), Random(text.encode("utf-8", "surrogateescape"))
    yield from (problem.message for problem in problems)
    yield from ["+read as a test"] if filecheck.read(document) else []
    timeline_of(document)
    analysis = analyse(document, SETTINGS)
    judge(document, analysis.faults)
    summarise(analysis)
    yield from map(allocations.message, allocations.rows(allocations.entries(analysis)))
    for function in (functions := list(analysis.functions())):
        yield "+analysed"
        yield from _ask(document, function, chance)
    if functions and all(problem.severity != "error" for problem in problems):
        yield "+valid"
        yield from _edit(analysis, chance.choice(functions), chance)
        fixed = fix_all(document, SETTINGS, KINDS)
        assert isinstance(fixed, Document), fixed
        yield from ["+fixed"] if fixed.text != text else []


def use(text: str) -> set[str]:
    return set(_stages(text))
