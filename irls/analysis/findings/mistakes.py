"""All the warnings of one function. Each is certain once its line runs, or on a path that its chain shows."""

from collections.abc import Iterator

from irls.analysis.findings.bounds import bounds_findings
from irls.analysis.findings.calls import call_findings
from irls.analysis.findings.finding import Finding
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.lifetime.freed import uses_after_free
from irls.analysis.findings.lifetime.frees import frees, invalid_frees
from irls.analysis.findings.lifetime.leaks import leaks
from irls.analysis.findings.lifetime.markers import outside_lifetimes
from irls.analysis.findings.lifetime.stack import stack_findings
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
    for each in (*value_findings(inspection), *bounds_findings(inspection), *undefined_values(inspection)):
        if not _is_meant(inspection, each) and can_run(inspection, each.at, True):
            yield each


def mistakes(inspection: Inspection) -> list[Finding]:
    """All but the broken promises, which the solver needs first."""
    if inspection.summary.opaque:
        return []
    first: dict[int, Finding] = {}
    for finding in _all(inspection):
        first.setdefault(finding.at, finding)
    lost = {finding.at: finding for finding in reversed(list(leaks(inspection)))}
    return [*first.values(), *lost.values()]
