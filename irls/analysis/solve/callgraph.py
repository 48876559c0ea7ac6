"""The first step of a solve: who calls whom, which functions have no other callers, and what constants those get."""

from collections.abc import Mapping

from irls.analysis.attributes.known import by_copy
from irls.analysis.control.constants import Constants, literal
from irls.analysis.solve.outside import Stub
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.unseen import called_unseen
from irls.analysis.solve.vertex import Origin, Vertex
from irls.grammar.entity import Entity
from irls.ir.cfg import components


def _constants(summary: Summary, known: tuple[tuple[str, int], ...]) -> Constants:
    return Constants(summary.places, dict(known))


def vertices_of(
    origin: Origin, summaries: Mapping[Entity, Summary], whole_program: bool
) -> tuple[dict[str, Vertex], set[str]]:
    """Of a whole module, and the names that it uses other than by a call.

    A function without a summary is opaque, and an unknown caller of every name in its text.
    """
    module, nodes, mentioned = origin.module, {}, set[str]()
    for entity in module.entities:
        found = summaries.get(entity)
        mentioned |= found.mentions if found and not found.opaque else entity.globals.named
    mentioned |= called_unseen(module, [entity.name for entity, each in summaries.items() if each.header.is_local])
    for entity, summary in summaries.items():
        exact = summary.is_exact(whole_program and module.closed)
        closed = summary.header.is_local and exact and module.closed and entity.name not in mentioned
        # LLVM may hoist such a call above the test that makes a fact true of its argument.
        closed = closed and "speculatable" not in summary.attributes
        nodes[entity.name] = Vertex(entity.name, entity, origin, summary, exact, closed)
    return nodes, mentioned


def vertices_among(origin: Origin, summaries: Mapping[Entity, Summary], whole_program: bool) -> dict[str, Vertex]:
    """Of some functions of a module. To them the others are only declared, and may be their callers."""
    whole = whole_program and origin.module.closed
    return {
        entity.name: Vertex(entity.name, entity, origin, summary, summary.is_exact(whole))
        for entity, summary in summaries.items()
    }


def arrange(named: Mapping[str, Vertex], stubs: Mapping[str, Stub]) -> list[list[Vertex]]:
    """Joins callers and callees, passes constants down, and gives the cycles of the call graph, callees first."""
    nodes = list(named.values())
    for node in nodes:
        for index, site in node.summary.sites.items():
            if callee := named.get(site.target or ""):
                callee.callers.append((node, index))
        found = (named.get(target) or stubs.get(target) for target in node.summary.targets)
        node.callees = [each if each and each.exact else None for each in found]
    number = {node: index for index, node in enumerate(nodes)}
    edges = [[number[each] for each in node.callees if isinstance(each, Vertex)] for node in nodes]
    cycles = [[nodes[index] for index in reversed(members)] for members in components(edges)]
    rank = 0
    for cycle in cycles:
        members = {node.name for node in cycle}
        for node in cycle:
            node.closed = node.closed and bool(node.callers)
            node.cyclic = frozenset(each.name for each in node.callees if each and each.name in members)
            node.rank = rank = rank + 1
    for cycle in reversed(cycles):
        for node in cycle:
            if node.passed is None:
                node.passed = _passed_constants(node) if node.closed else ()
            node.constants = node.step(_constants, node.passed)
    return cycles


def disconnect(named: Mapping[str, Vertex]) -> None:
    """Callers and callees refer to each other, and the server does not look for cycles among old objects."""
    for node in named.values():
        node.callers, node.callees = [], []


def _passed_constants(node: Vertex) -> tuple[tuple[str, int], ...]:
    parameters = enumerate(node.summary.header.parameters)
    known = [(each.name, _passed(node, slot)) for slot, each in parameters if not by_copy(each.attributes)]
    return tuple([(name, value) for name, value in known if value is not None])


def _passed(node: Vertex, slot: int) -> int | None:
    """The constant that every call passes."""
    found = None
    for caller, index in node.callers:
        _, _, form, args, _ = caller.summary.body.instructions[index]
        if caller is node and args[slot] == node.summary.header.parameters[slot].name:
            continue
        fold = literal if node.name in caller.cyclic or not caller.exact else caller.constants.of
        passed = fold(args[slot], form.types[slot])
        if passed is None or found not in (None, passed):
            return None
        found = passed
    return found
