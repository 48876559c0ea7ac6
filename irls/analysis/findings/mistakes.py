"""All the warnings of one function. Each is certain once its line runs, or on a path that its chain shows."""

from collections.abc import Callable, Iterator

from irls.analysis.findings.bounds import bounds_findings
from irls.analysis.findings.calls import call_findings
from irls.analysis.findings.extents import extent_findings
from irls.analysis.findings.finding import Finding
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.lifetime.freed import uses_after_free
from irls.analysis.findings.lifetime.frees import frees, invalid_frees
from irls.analysis.findings.lifetime.leaks import leaks
from irls.analysis.findings.lifetime.markers import outside_lifetimes
from irls.analysis.findings.lifetime.stack import stack_findings
from irls.analysis.findings.nulls import null_findings
from irls.analysis.findings.paths.walk import can_run
from irls.analysis.findings.undefined import undefined_values
from irls.analysis.findings.values import value_findings


def _is_meant(inspection: Inspection, finding: Finding) -> bool:
    """Undefined behaviour straight before `unreachable` only says the same again."""
    instructions, at = inspection.body.instructions, finding.at
    stop = inspection.body.blocks[inspection.body.block_of[at]].stop
    return at + 1 < stop and bool(inspection.flow.live[at + 1]) and instructions[at + 1].op == "unreachable"


def _all(inspection: Inspection) -> Iterator[Finding]:
    """Of two on one instruction, the first is kept."""
    listed = frees(inspection)
    yield from (each for each in invalid_frees(inspection, listed) if can_run(inspection, each.at, True))
    yield from uses_after_free(inspection, listed)
    yield from outside_lifetimes(inspection)
    yield from (each for each in call_findings(inspection) if can_run(inspection, each.at, False))
    yield from (each for each in stack_findings(inspection) if can_run(inspection, each.at, False))
    yield from _certain(inspection, bounds_findings, undefined_values)


def _certain(inspection: Inspection, *kinds: Callable[[Inspection], Iterator[Finding]]) -> Iterator[Finding]:
    for each in (each for kind in kinds for each in kind(inspection)):
        if not _is_meant(inspection, each) and can_run(inspection, each.at, True):
            yield each


def mistakes(inspection: Inspection) -> list[Finding]:
    """All but the broken promises, which the solver needs first."""
    if inspection.summary.opaque:
        return []
    found = list(_all(inspection))
    lost = {finding.at: finding for finding in reversed(list(leaks(inspection)))}
    first: dict[int, Finding] = {}
    # These have the most searches that come to nothing, so they get what is left of the budget.
    for finding in (*found, *_certain(inspection, value_findings, null_findings, extent_findings)):
        first.setdefault(finding.at, finding)
    return [*first.values(), *lost.values()]
