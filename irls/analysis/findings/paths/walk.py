"""The search: depth first from the entry, along the edges that can be taken and that lead to what is looked for.

A loop is taken turn by turn for a few turns if it holds an instruction that matters. Any other is taken once, and then
once more with its counters unknown, which stands for every later turn.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from irls.analysis.control.constants import literal
from irls.analysis.findings.finding import Chain, Link
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.knowledge import FALSE, TRUE, Knowledge, Values, both, satisfying, single, width
from irls.analysis.findings.paths.plain import follows, plainly_reaches
from irls.analysis.findings.paths.terms import ALLOCATION, PARAMETER, Bytes, Stage, Symbol, Term, Terms
from irls.analysis.findings.paths.witness import has_witness
from irls.ir.types import PTR, Type
from irls.ir.values import Value

FEWEST_VISITS, MOST_VISITS, ALL_VISITS = 2, 16, 300
"""How many paths may come to one block, with a state and without: its share of all, within these bounds."""
MOST_TURNS = 3
MOST_SHOWN = 6
_NOT_NULL: Values = ((1, 2**64 - 1),)
_GIVES_UP = re.compile(r"(?:\b|[_\d])(?:die|fatal|panic|abort|exit)(?![a-z])", re.IGNORECASE)


class Walk:
    """Gives each of `marks` as a path comes to it. The caller then sets `state`, `ended` or `only` of the step.

    A path heads for one of `goals`, and once it has a state for one of `then`. `counted` are the instructions whose
    loops are taken turn by turn. With `exact`, no path is dropped for the hopeful reading of a branch. A path
    guesses only at what depends on `sources` alone.
    """

    def __init__(
        self,
        inspection: Inspection,
        marks: Iterable[int],
        goals: Iterable[int],
        then: Iterable[int] = (),
        counted: Iterable[int] = (),
        exact: bool = False,
        turns: int = MOST_TURNS,
        sources: int = -1,
    ) -> None:
        self.inspection, self._body, self._exact, self._turns = inspection, inspection.body, exact, turns
        self._sources = sources
        self.terms, self.knowledge = Terms(inspection), Knowledge(inspection)
        self.first = Stage(0, None, {}, {})
        self.first.latest[0] = self.first
        self.complete = True
        """Whether no path was dropped for a limit."""
        self._marks: dict[int, list[int]] = {}
        for at in sorted(set(marks)):
            self._marks.setdefault(self._body.block_of[at], []).append(at)
        self._distances = self._towards(goals), self._towards(then)
        self._loops = self._body.cfg.loops
        self._counted = {header for at in counted for header in self.loops_around(self._body.block_of[at])}

    def loops_around(self, block: int) -> Iterator[int]:
        header = self._loops.header[block]
        while header >= 0:
            yield header
            header = self._loops.outer[header]

    def _towards(self, goals: Iterable[int]) -> dict[int, int]:
        if self.inspection.survey.budget < 0:
            # The walk ends as it leaves the entry, so each further suspect must not cost a search of the whole graph.
            return dict.fromkeys(self.inspection.flow.successors[0], 0)
        found = dict.fromkeys((self._body.block_of[at] for at in goals), 0)
        pending, predecessors = deque(found), self._body.cfg.predecessors
        while pending:
            for source in predecessors[block := pending.popleft()]:
                if source not in found:
                    found[source] = found[block] + 1
                    pending.append(source)
        return found

    def __iter__(self) -> Iterator[tuple[Stage, int]]:
        survey, visits, live = self.inspection.survey, Counter[tuple[int, bool]](), self.inspection.flow.live
        pending: list[tuple[Stage, int]] = []
        step: Stage | None = self.first
        share = ALL_VISITS // max(*map(len, self._distances), 1)
        most = min(max(share, FEWEST_VISITS), MOST_VISITS) + self._turns - MOST_TURNS
        while step or pending:
            if step:
                for at in self._marks.get(step.block, ()):
                    if live[at] and not step.ended:
                        yield step, at
                pending += [] if step.ended else [(step, target) for target in self._onward(step)]
                step = None
                continue
            source, target = pending.pop()
            key = target, source.state is None
            survey.budget -= 1
            if survey.budget < 0:
                self.complete = False
                return
            if visits[key] >= most:
                self.complete = False
            elif step := self._enter(source, target):
                visits[key] += 1

    def _onward(self, step: Stage) -> list[int]:
        """The nearest last."""
        if step.guess and self._gives_up(step.block):
            self.complete = False
            return []
        distances = self._distances[step.state is not None]
        targets = self.inspection.flow.successors[step.block] if step.only is None else [step.only]
        return sorted((each for each in dict.fromkeys(targets) if each in distances), key=lambda each: -distances[each])

    def _gives_up(self, block: int) -> bool:
        """Whether it ends in a call such as `die(...)` or GNU's `error(1, ...)`, which C seldom declares `noreturn`."""
        inspection, (_, first, stop, _) = self.inspection, self._body.blocks[block]
        site = inspection.summary.sites.get(at := stop - 2) if stop - first > 1 else None
        if site is None or site.intrinsic or not site.target or self._body.names[at]:
            return False
        if site.target in ("@error", "@error_at_line"):
            return len(site.parameters) > 2 and bool(inspection.constant(at, 0))
        return bool(_GIVES_UP.search(site.target)) and inspection.callee(at) is None

    def _enter(self, source: Stage, target: int) -> Stage | None:
        step = Stage(target, source, source.latest, source.facts, source.depth + 1, state=source.state)
        if source.block in self._loops.latches.get(target, ()):
            step.turns, step.widened = source.latest[target].turns + 1, target not in self._counted
            if step.turns > (1 if step.widened else self._turns):
                self.complete = self.complete and step.widened
                return None
        last = self._body.instructions[self._body.blocks[source.block].stop - 1]
        if last.condition is not None and len(set(self.inspection.flow.successors[source.block])) > 1:
            term, bits = (
                self.terms.of(last.condition, last.form.types[0], source, self._exact),
                width(last.form.types[0]),
            )
            known, wanted = self.knowledge.values(term, bits, source.facts), self._leading(source.block, target, bits)
            if not both(known, wanted):
                return None
            if sum(high + 1 - low for low, high in both(known, wanted)) < sum(high + 1 - low for low, high in known):
                if term.symbol and term.symbol.sources & ~self._sources:
                    return None
                step.facts, step.guess = dict(source.facts), term.symbol
                if not self.knowledge.assume(term, wanted, bits, step.facts):
                    return None
        step.latest = source.latest | {target: step}
        return step

    def _leading(self, block: int, target: int, bits: int) -> Values:
        """The values of a block's condition that lead to `target`."""
        last, name = self._body.instructions[self._body.blocks[block].stop - 1], self._body.blocks[target].name
        if last.op == "br":
            return TRUE if last.targets[0] == name else FALSE
        is_default, cases = last.args[1] == name, zip(last.args[2::2], last.args[3::2], strict=True)
        numbers = [literal(value, last.form.types[0]) for value, label in cases if (label == name) != is_default]
        listed = sorted(number for number in numbers if number is not None)
        if not is_default:
            return tuple([(number, number) for number in listed])
        gaps = zip([-1, *listed], [*listed, 1 << bits], strict=True)
        return tuple([(low + 1, high - 1) for low, high in gaps if high - low > 1])

    # What a caller asks and tells

    def pointer(self, value: Value, step: Stage) -> Term:
        return self.terms.of(value, PTR, step)

    def held(self, cell: Bytes, step: Stage, before: int) -> Term:
        return self.terms.held(cell, PTR, step, before)

    def constant(self, value: Value, type_: Type, step: Stage) -> int | None:
        if type_.kind not in ("int", "ptr"):
            return None
        return single(self.knowledge.values(self.terms.of(value, type_, step), width(type_), step.facts))

    def may_be_null(self, value: Value, step: Stage) -> bool:
        term = self.terms.of(value, PTR, step, self._exact)
        return bool(both(self.knowledge.values(term, 64, step.facts), FALSE))

    def suppose(self, term: Term, step: Stage, number: int | None, bits: int = 64) -> bool:
        """That it is `number`, or else not null. False, with nothing added, where the path has ruled that out."""
        facts, values = dict(step.facts), _NOT_NULL if number is None else satisfying("eq", ((number, number),), bits)
        if holds := self.knowledge.assume(term, values, bits, facts):
            step.facts = facts
        return holds

    def suppose_object(self, value: Value, step: Stage) -> bool:
        """That an operand is not null."""
        return self.suppose(self.terms.of(value, PTR, step, self._exact), step, None)

    def after_return(self, step: Stage, call: int) -> None:
        """Goes on only where the call has returned."""
        if self._body.instructions[call].op == "invoke":
            step.only = self._body.cfg.successors[step.block][0]

    # What the guesses of a path are worth

    def guesses(self, step: Stage, since: Stage | None = None) -> list[tuple[Stage, Symbol]]:
        """In order, those on which it depends that the path comes to `step`."""
        found = []
        for each in step.back():
            if each is since:
                break
            if each.guess and each.parent and not follows(self.inspection, step.block, each.parent.block):
                found.append((each, each.guess))
        return found[::-1]

    def is_plain(self, step: Stage, since: Stage | None, allowed: int = PARAMETER | ALLOCATION) -> bool:
        """Whether those guesses are only of these sources, which no test elsewhere can be tied to unseen."""
        return all(not symbol.sources & ~allowed and not symbol.fixed for _, symbol in self.guesses(step, since))

    def may_choose(self, step: Stage) -> bool:
        """Whether none of those guesses is at what has only one value."""
        return not any(symbol.fixed for _, symbol in self.guesses(step))

    def _trusts_a_count(self, step: Stage) -> bool:
        """Whether the path guesses what a loop had counted to, anywhere but in that loop."""
        guessed = ((each.parent.block, each.guess.loops) for each in step.back() if each.guess and each.parent)
        return any(loops and not loops <= set(self.loops_around(block)) for block, loops in guessed)

    def is_believable(self, step: Stage) -> bool:
        """Whether its guesses can be seen to hold together."""
        return self.may_choose(step) and not self._trusts_a_count(step) and has_witness(self.knowledge, step.facts)

    def route(self, step: Stage, since: Stage | None) -> Chain:
        """The last branches that the path chooses, and the edges along which it unwinds."""
        body, found = self._body, list[Link]()
        for each in step.back():
            if each is since or each.parent is None or len(found) == MOST_SHOWN:
                break
            last, name = body.blocks[each.parent.block].stop - 1, body.blocks[each.block].name
            if body.instructions[last].unwind_target == name:
                found.append(self.inspection.link("unwinds", last, name))
            elif each.guess:
                found.append(self.inspection.link("branch", last, name))
        return tuple(dict.fromkeys(found[::-1]))


def can_run(inspection: Inspection, at: int, speculative: bool) -> bool:
    """Whether a path comes to an instruction. A `speculative` one is such as passes leave on paths that never run,
    so in optimised code it counts only where nothing but the success of an allocation decides that it is reached."""
    wary = speculative and inspection.survey.optimised
    if inspection.body.block_of[at] == 0:
        return True
    if wary and not plainly_reaches(inspection, 0, inspection.body.block_of[at], ALLOCATION):
        return False
    walk, is_in_doubt = Walk(inspection, [at], [at]), False
    for step, _ in walk:
        if walk.is_plain(step, None, ALLOCATION) if wary else walk.may_choose(step):
            return True
        step.ended = is_in_doubt = True
    return not wary and not is_in_doubt and not walk.complete
