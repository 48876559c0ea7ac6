"""A solve in which no fact rests on a promise that a body breaks, in this file or in one that a stub comes from."""

from collections.abc import Callable, Collection, Mapping

from irls.analysis.findings.distrust import distrusting, withdrawal
from irls.analysis.findings.finding import Finding
from irls.analysis.findings.inspection import inspect
from irls.analysis.findings.overpromises import AT_A_CALL, broken_promises
from irls.analysis.solve.outside import NO_STUBS, Outside, Stub
from irls.analysis.solve.solver import Solution
from irls.analysis.solve.summary import Withdrawal
from irls.analysis.solve.vertex import StepError, Vertex


def withdrawals(stubs: Mapping[str, Stub]) -> dict[str, Withdrawal]:
    return {name: stub.withdrawn for name, stub in stubs.items() if stub.withdrawn}


def without(nodes: Mapping[str, Vertex], withdrawn: Mapping[str, Withdrawal]) -> dict[str, Vertex]:
    """Unsolved copies of the vertices, which no longer make or hear these promises."""
    copies = {}
    for name, node in nodes.items():
        summary = distrusting(node.summary, name, withdrawn) if withdrawn else node.summary
        copies[name] = Vertex(name, node.entity, node.origin, summary, node.exact, node.closed, node.passed)
        copies[name].withdrawn = withdrawn.get(name)
    return copies


def _broken(node: Vertex, solution: Solution, checkpoint: Callable[[], None]) -> list[Finding]:
    checkpoint()
    try:
        return inspect(node, solution, broken_promises)
    except Exception as error:
        raise StepError(node.entity) from error


def keep_promises(solution: Solution, names: Collection[str], checkpoint: Callable[[], None]) -> bool:
    """Whether these functions break none, and irls fails on none of them."""
    try:
        solution.load(names, checkpoint)
        return not any(_broken(node, solution, checkpoint) for node in map(solution.node, names) if node)
    except StepError:
        return False


def solve(
    nodes: Mapping[str, Vertex],
    taken: Callable[[], Collection[str]],
    checkpoint: Callable[[], None],
    stubs: Mapping[str, Stub] = NO_STUBS,
    outside: Outside | None = None,
) -> Solution:
    """As `Solution`, again and again until no broken promise is new."""
    withdrawn = {name: each for name, each in withdrawals(stubs).items() if name not in nodes}
    while True:
        solution, before = Solution(without(nodes, withdrawn), taken, checkpoint, stubs, outside), dict(withdrawn)
        for node in solution.nodes.values():
            for finding in _broken(node, solution, checkpoint):
                name = finding.subject if finding.variant == AT_A_CALL else node.name
                if owner := solution.nodes.get(name) or stubs.get(name):
                    withdrawn[name] = withdrawal(len(owner.parameters), [finding], withdrawn.get(name))
        if withdrawn == before:
            return solution
