"""Solves one module: runs each function's steps in the order that its calls impose, to a fixpoint around cycles.

Every solve starts from nothing. It is quick all the same, since a step whose inputs are unchanged is remembered on its
summary; so an incremental result equals a fresh one by construction. There is no iteration limit.

1. Callers first: constant arguments of functions whose callers are all known.
2. Callees first, optimistic within a cycle: behaviours. Then the alignment that each body needs, from nothing.
3. Optimistic, in both directions: the alignment of parameters and results.
"""

import re
from collections.abc import Callable, Iterable

from irls.analysis.attributes.align import Alignments, Needs, by_copy
from irls.analysis.control.constants import Constants, literal
from irls.analysis.memory.statics import ODR_LINKAGES
from irls.analysis.solve import facts
from irls.analysis.solve.behaviours import Behaviours
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.facts import MAX_ALIGN
from irls.analysis.solve.reach import Reach
from irls.analysis.solve.sites import settle
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import Vertex, iterate
from irls.document import Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import COMMENT, NAME
from irls.ir.cfg import components
from irls.ir.scope import Lookup
from irls.ir.values import canonical
from irls.lazy import cached_property

_GLOBAL = re.compile(rf'(@{NAME})|"[^"]*+"|{COMMENT}')


def _named_globals(_: Lookup, entity: Entity) -> frozenset[str]:
    text = entity.text[entity.name_span[1] :] if entity.kind == "declaration" else entity.text
    return frozenset(map(canonical, filter(None, _GLOBAL.findall(text)))) if "@" in text else frozenset()


def _constants(summary: Summary, known: tuple[tuple[str, int], ...]) -> Constants:
    return Constants(summary.places, dict(known))


def _return_align(_: Summary, evaluation: Evaluation, alignments: Alignments) -> int:
    return min((alignments.of(value, at) for at, value in evaluation.returns), default=MAX_ALIGN)


def _passed_aligns(summary: Summary, alignments: Alignments) -> dict[str, tuple[int, ...]]:
    """For each callee, the least that its calls pass."""
    found: dict[str, tuple[int, ...]] = {}
    for index, aligns in alignments.arguments.items():
        if target := summary.sites[index].target:
            found[target] = tuple(map(min, found.get(target, aligns), aligns))
    return found


class Solution:
    def __init__(
        self, module: Module, summaries: dict[Entity, Summary], whole_program: bool, checkpoint: Callable[[], None]
    ) -> None:
        """A function without a summary is opaque, and an unknown caller of every name in its text."""
        self._checkpoint = checkpoint
        self.nodes: dict[str, Vertex] = {}
        self._mentioned: set[str] = set()
        for entity, summary in summaries.items():
            exact = ((whole_program and module.closed) or summary.final) and not summary.opaque
            self.nodes[entity.name] = Vertex(entity, summary, exact)
        cycles = self._link(module, summaries)
        for cycle in reversed(cycles):
            self._pass_constants(cycle)
        self.strict = Behaviours(self.nodes, lambda node: node.exact, False, checkpoint)
        self.strict.solve(self.nodes.values())
        for cycle in cycles:
            self._take_behaviours(cycle)
        self._solve_alignments()
        for cycle in reversed(cycles):
            if cycle[0].closed and not cycle[0].cyclic:
                cycle[0].called_once = all(
                    caller.called_once or not caller.behaviour.effects & facts.RECURSES
                    for caller, _ in cycle[0].callers
                )

    @cached_property
    def trusting(self) -> Behaviours:
        """The same, but relying on `_odr` definitions too. It is for reports, and never for an edit or an attribute."""

        def counts(node: Vertex) -> bool:
            return node.exact or (node.summary.header.linkage in ODR_LINKAGES and not node.summary.opaque)

        return Behaviours(self.nodes, counts, True, lambda: None)

    @cached_property
    def reach(self) -> Reach:
        return Reach({name: node.summary for name, node in self.nodes.items()}, self._mentioned)

    def _link(self, module: Module, summaries: dict[Entity, Summary]) -> list[list[Vertex]]:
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

    def _pass_constants(self, cycle: list[Vertex]) -> None:
        for node in cycle:
            parameters = node.summary.header.parameters if node.closed else ()
            known = [
                (each.name, self._passed(node, slot))
                for slot, each in enumerate(parameters)
                if not by_copy(each.attributes)
            ]
            node.constants = node.step(_constants, tuple(each for each in known if each[1] is not None))

    def _passed(self, node: Vertex, slot: int) -> int | None:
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

    def _take_behaviours(self, cycle: list[Vertex]) -> None:
        for node in cycle:
            summary, node.evaluation = node.summary, self.strict.of(node.name)
            node.behaviour = node.evaluation.behaviour if node.exact else settle(summary.written, None, summary.traits)
            needs = [c.needs.parameters if c and c.name not in node.cyclic else () for c in node.callees]
            node.needs = node.step(Needs, node.evaluation.flow, tuple(needs))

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
        iterate(self.nodes.values(), self._update_alignments, -1)

    def _update_alignments(self, node: Vertex) -> Iterable[Vertex]:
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
