"""Solves one module: runs each function's steps in the order that its calls impose, to a fixpoint around cycles.

Every solve starts from nothing. It is quick all the same, since a step whose inputs are unchanged is remembered on its
summary; so an incremental result equals a fresh one by construction. There is no iteration limit.

1. Callers first: constant arguments of functions whose callers are all known.
2. Callees first, optimistic within a cycle: behaviours. Then the alignment that each body needs, from nothing.
3. Optimistic, in both directions: the alignment of parameters and results.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import TypeVar

from irls.analysis.attributes.align import Alignments, Needs, by_copy
from irls.analysis.attributes.effects import Evaluation
from irls.analysis.control.constants import Constants, literal
from irls.analysis.solve import facts
from irls.analysis.solve.facts import MAX_ALIGN, Argument, Behaviour
from irls.analysis.solve.reach import Reach
from irls.analysis.solve.sites import settle
from irls.analysis.solve.summary import Summary
from irls.document import Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import COMMENT, NAME
from irls.ir.cfg import components
from irls.ir.scope import Lookup
from irls.ir.values import canonical
from irls.lazy import cached_property

T = TypeVar("T")
_GLOBAL = re.compile(rf'(@{NAME})|"[^"]*+"|{COMMENT}')


class StepError(Exception):
    """irls itself failed on one function."""

    def __init__(self, entity: Entity) -> None:
        self.entity = entity


@dataclass(eq=False)
class Node:
    """One function's state in a solve."""

    entity: Entity
    summary: Summary
    exact: bool
    closed: bool = False
    """Whether `callers` holds every use."""
    callers: list[tuple["Node", int]] = field(default_factory=list, repr=False)
    callees: list["Node | None"] = field(default_factory=list, repr=False)
    """For each of `summary.targets`, where its body may be relied on."""
    cyclic: frozenset[str] = frozenset()
    rank: int = 0
    behaviour: Behaviour = field(init=False)
    """What callers may rely on."""
    constants: Constants = field(init=False)
    evaluation: Evaluation = field(init=False)
    needs: Needs = field(init=False)
    alignments: Alignments = field(init=False)
    floors: tuple[int, ...] = ()
    parameter_align: tuple[int, ...] = ()
    return_align: int = 1
    """Of the body, replaceable or not."""
    called_once: bool = False
    """Whether it cannot recurse because none of its callers can."""

    def step(self, step: Callable[..., T], *inputs: Hashable) -> T:
        try:
            return self.summary.remember(step, *inputs)
        except Exception as error:
            raise StepError(self.entity) from error


def _named_globals(_: Lookup, entity: Entity) -> frozenset[str]:
    text = entity.text[entity.name_span[1] :] if entity.kind == "declaration" else entity.text
    return frozenset(map(canonical, filter(None, _GLOBAL.findall(text)))) if "@" in text else frozenset()


def _constants(summary: Summary, known: tuple[tuple[str, int], ...]) -> Constants:
    return Constants(summary.pointers, dict(known))


def _return_align(_: Summary, evaluation: Evaluation, alignments: Alignments) -> int:
    return min((alignments.of(value, at) for at, value in evaluation.returns), default=MAX_ALIGN)


def _passed_aligns(summary: Summary, alignments: Alignments) -> dict[str, tuple[int, ...]]:
    """For each callee, the least that its calls pass."""
    found: dict[str, tuple[int, ...]] = {}
    for index, aligns in alignments.arguments.items():
        if target := summary.sites[index].target:
            found[target] = tuple(map(min, found.get(target, aligns), aligns))
    return found


def _iterate(nodes: Iterable[Node], update: Callable[[Node], Iterable[Node]], direction: int) -> None:
    """Updates each node, and then those that an update names, in sweeps that turn round until none is left."""
    waiting = set(nodes)
    while waiting:
        sweep = sorted((node.rank * direction, node) for node in waiting)
        while sweep:
            position, node = heappop(sweep)
            waiting.remove(node)
            for reader in update(node):
                if reader not in waiting:
                    waiting.add(reader)
                    if reader.rank * direction > position:
                        heappush(sweep, (reader.rank * direction, reader))
        direction = -direction


class Solution:
    def __init__(
        self, module: Module, summaries: dict[Entity, Summary], whole_program: bool, checkpoint: Callable[[], None]
    ) -> None:
        """A function without a summary is opaque, and an unknown caller of every name in its text."""
        self._checkpoint = checkpoint
        self.nodes: dict[str, Node] = {}
        self._mentioned: set[str] = set()
        for entity, summary in summaries.items():
            exact = ((whole_program and module.closed) or summary.final) and not summary.opaque
            self.nodes[entity.name] = Node(entity, summary, exact)
        cycles = self._link(module, summaries)
        for cycle in reversed(cycles):
            self._pass_constants(cycle)
        for cycle in cycles:
            self._solve_behaviours(cycle)
        self._solve_alignments()
        for cycle in reversed(cycles):
            if cycle[0].closed and not cycle[0].cyclic:
                cycle[0].called_once = all(
                    caller.called_once or not caller.behaviour.effects & facts.RECURSES
                    for caller, _ in cycle[0].callers
                )

    @cached_property
    def reach(self) -> Reach:
        return Reach({name: node.summary for name, node in self.nodes.items()}, self._mentioned)

    def _link(self, module: Module, summaries: dict[Entity, Summary]) -> list[list[Node]]:
        """Gives the cycles of the call graph, callees first."""
        nodes, mentioned = list(self.nodes.values()), self._mentioned
        for entity in module.entities:
            summary = summaries.get(entity)
            mentioned |= (
                summary.mentions if summary and not summary.opaque else entity.cached(module.scope, _named_globals)
            )
        for node in nodes:
            for index, site in node.summary.sites.items():
                if callee := self.nodes.get(site.target or ""):
                    callee.callers.append((node, index))
            node.callees = [
                callee if callee and callee.exact else None for callee in map(self.nodes.get, node.summary.targets)
            ]
        for node in nodes:
            visible = node.summary.header.is_local and node.exact and module.closed
            node.closed = visible and bool(node.callers) and node.entity.name not in mentioned
        number = {node: index for index, node in enumerate(nodes)}
        edges = [[number[callee] for callee in node.callees if callee] for node in nodes]
        cycles = [[nodes[index] for index in reversed(members)] for members in components(edges)]
        rank = 0
        for cycle in cycles:
            members = set(cycle)
            for node in cycle:
                node.cyclic = frozenset(callee.entity.name for callee in node.callees if callee and callee in members)
                node.rank = rank = rank + 1
        return cycles

    def _pass_constants(self, cycle: list[Node]) -> None:
        for node in cycle:
            parameters = node.summary.header.parameters if node.closed else ()
            known = [
                (each.name, self._passed(node, slot))
                for slot, each in enumerate(parameters)
                if not by_copy(each.attributes)
            ]
            node.constants = node.step(_constants, tuple(each for each in known if each[1] is not None))

    def _passed(self, node: Node, slot: int) -> int | None:
        """The constant that every call passes."""
        found = None
        for caller, index in node.callers:
            _, _, form, args, _ = caller.summary.body.instructions[index]
            if caller is node and args[slot] == node.summary.header.parameters[slot].name:
                continue
            fold = literal if node.entity.name in caller.cyclic or not caller.exact else caller.constants.of
            passed = fold(args[slot], form.types[slot])
            if passed is None or found not in (None, passed):
                return None
            found = passed
        return found

    def _solve_behaviours(self, cycle: list[Node]) -> None:
        def update(node: Node) -> Iterable[Node]:
            self._checkpoint()
            summary, before = node.summary, node.behaviour if node.cyclic else None
            callees = tuple([callee and callee.behaviour for callee in node.callees])
            node.evaluation = node.step(Evaluation, node.constants, callees, node.cyclic)
            node.behaviour = node.evaluation.behaviour if node.exact else settle(summary.written, None, summary.traits)
            if before is None or before == node.behaviour:
                return ()
            return [caller for caller, _ in node.callers if node.entity.name in caller.cyclic]

        if cycle[0].cyclic:
            for node in cycle:
                node.behaviour = Behaviour(0, 0, (Argument(0, 0, False),) * len(node.summary.header.parameters), True)
            _iterate(cycle, update, 1)
        else:
            update(cycle[0])
        for node in cycle:
            needs = [c.needs.parameters if c and c.entity.name not in node.cyclic else () for c in node.callees]
            node.needs = node.step(Needs, node.evaluation, tuple(needs))

    def _solve_alignments(self) -> None:
        for node in self.nodes.values():
            header = node.summary.header
            written = [each.attributes.get("align", 1) for each in header.parameters]
            node.floors = tuple(map(max, written, node.needs.parameters))
            node.parameter_align = tuple(
                MAX_ALIGN if node.closed and each.type.kind == "ptr" and not by_copy(each.attributes) else floor
                for each, floor in zip(header.parameters, node.floors, strict=True)
            )
            node.return_align = MAX_ALIGN if node.summary.traits.result == "ptr" else 1
        _iterate(self.nodes.values(), self._update_alignments, -1)

    def _update_alignments(self, node: Node) -> Iterable[Node]:
        self._checkpoint()
        summary, readers = node.summary, []
        returns = tuple([callee.return_align if callee else 1 for callee in node.callees])
        node.alignments = node.step(Alignments, node.needs, node.parameter_align, returns)
        if node.return_align > 1:
            deduced = 1 if summary.opaque else node.step(_return_align, node.evaluation, node.alignments)
            if (align := max(deduced, summary.header.result.get("align", 1))) < node.return_align:
                node.return_align = align
                readers += [caller for caller, _ in node.callers]
        for name, passed in (
            node.step(_passed_aligns, node.alignments).items() if any(c and c.closed for c in node.callees) else ()
        ):
            if (callee := self.nodes.get(name)) and callee.closed:
                lowered = tuple(map(max, callee.floors, map(min, callee.parameter_align, passed)))
                if lowered != callee.parameter_align:
                    callee.parameter_align = lowered
                    readers.append(callee)
        return readers
