"""What the graph alone shows of the paths that a search could find. It spares most searches that would come to nothing.

A guess is plain if it is of a parameter or of an allocation's success, or if the path's end follows either way.
"""

from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.terms import ALLOCATION, PARAMETER, UNKNOWN
from irls.ir.instructions import accessed_type
from irls.ir.values import Value, is_local

MOST_VALUES = 24


def _sources(inspection: Inspection, condition: Value) -> int:
    """What it depends on along every path. A merge that may give a constant depends on nothing."""
    body, places, found, pending = inspection.body, inspection.places, 0, [condition]
    for value in pending:
        if len(pending) > MOST_VALUES or not is_local(value):
            continue
        if (defined := places.defining(value)) is None:
            found |= PARAMETER * (inspection.flow.constants.of(value, body.parameters[0].type) is None)
            continue
        at, (op, _, _, args, _) = defined
        if site := inspection.summary.sites.get(at):
            pending += args[:1] if site.intrinsic.startswith("expect") else ()
            found |= ALLOCATION if site.allocator else 0 if site.intrinsic.startswith("expect") else UNKNOWN
        elif op == "load" and at not in places.slots:
            found |= UNKNOWN
        elif value in places.copies:
            pending.append(places.copies[str(value)])
        elif op not in ("phi", "load", "select", "alloca"):
            pending += args
    return found


def reads_a_number(inspection: Inspection, condition: Value) -> bool:
    """Whether it may be computed from an integer in memory, as the test of a reference count is."""
    pending = [condition]
    for value in pending:
        if len(pending) > MOST_VALUES or (defined := inspection.places.defining(value)) is None:
            continue
        at, (op, _, form, args, _) = defined
        if op in ("load", "atomicrmw", "cmpxchg"):
            if accessed_type(form).kind == "int":
                return True
        elif op not in ("alloca", "getelementptr") and not (op == "icmp" and form.types[0].kind == "ptr"):
            site = inspection.summary.sites.get(at)
            pending += [each for each in args if each not in pending] if site is None or site.intrinsic else ()
    return False


def follows(inspection: Inspection, goal: int, block: int) -> bool:
    """Whether the block `goal` comes after the branch of `block`, whichever way that goes."""
    return goal != block and inspection.body.cfg.post_dominators.dominates(goal, block)


def plainly_reaches(inspection: Inspection, start: int, goal: int, allowed: int = PARAMETER | ALLOCATION) -> bool:
    """From the end of the block `start` to the block `goal`."""
    body, successors = inspection.body, inspection.flow.successors
    pending, seen = [start], set[int]()
    for block in pending:
        condition = body.instructions[body.blocks[block].stop - 1].condition if len(successors[block]) > 1 else None
        if condition is None or follows(inspection, goal, block) or not _sources(inspection, condition) & ~allowed:
            if goal in successors[block]:
                return True
            pending += (fresh := [each for each in successors[block] if each not in seen])
            seen.update(fresh)
    return False


def is_avoidable(inspection: Inspection, marks: list[int]) -> bool:
    """Whether a path leaves the function without passing any of these, whatever its caller passes. A branch that
    depends on neither memory nor a call may be decided by that, so it counts only if both ways avoid them."""
    body, successors = inspection.body, inspection.flow.successors
    closed, avoiding = {body.block_of[at] for at in marks}, {body.block_of[at] for at in inspection.exits}
    avoiding -= closed
    pending = sorted(avoiding)
    for block in pending:
        for source in body.cfg.predecessors[block]:
            if source in avoiding or source in closed or block not in successors[source]:
                continue
            condition = body.instructions[body.blocks[source].stop - 1].condition
            if condition is None or avoiding.issuperset(successors[source]) or _is_open(inspection, condition):
                avoiding.add(source)
                pending.append(source)
    return 0 in avoiding


def _is_open(inspection: Inspection, condition: Value) -> bool:
    """A null test of what is loaded may be one of the very pointer that is asked about."""
    test = inspection.places.defining(condition)
    return bool(_sources(inspection, condition) & UNKNOWN) and not (test and "null" in test[1].args)
