"""What a callee does on every path that returns, given the constants that a call passes, with the chain down to it.

A transfer says what a callee may do, which rules a deed out at no cost. Only then is its body walked. The chain is at
most `MOST_CALLS` long, which bounds the recursion.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from irls.analysis.findings.finding import Chain
from irls.analysis.findings.inspection import MOST_CALLS, Inspection
from irls.analysis.findings.paths.knowledge import width
from irls.analysis.findings.paths.plain import is_avoidable
from irls.analysis.findings.paths.terms import Bytes, Stage, Term
from irls.analysis.findings.paths.walk import Walk
from irls.analysis.findings.uses import Use, role, uses
from irls.analysis.memory.objects import Kind, Object
from irls.ir.types import PTR
from irls.ir.values import Value

Given = list[int | None]
"""For each argument, the constant that it is."""


class Subject(NamedTuple):
    """A parameter, by its position, or a global; or with `cell`, the pointer that is held that far on from it."""

    root: int | str
    cell: int | None = None


class Deed(NamedTuple):
    """`use` is the chain's last instruction, and `offset` how far its pointer lies from the subject, if fixed."""

    chain: Chain
    use: Use | None = None
    offset: int | None = None


Wanted = Callable[[Use, int | None], bool]
Hit = Callable[[Walk, Stage, int], Deed | None]


def constants_at(inspection: Inspection, call: int, walk: Walk | None = None, step: Stage | None = None) -> Given:
    instruction = inspection.body.instructions[call]
    passed = zip(instruction.arguments, instruction.form.types, strict=False)
    if walk and step:
        return [walk.constant(value, type_, step) for value, type_ in passed]
    return [inspection.flow.constants.of(value, type_) for value, type_ in passed]


def _walk(callee: Inspection, marks: list[int], given: Given) -> Walk:
    walk = Walk(callee, [*marks, *callee.exits], [*marks, *callee.exits], counted=marks, exact=True)
    for parameter, number in zip(callee.body.parameters, given, strict=False):
        if number is not None and parameter.type.kind == "int":
            walk.terms.given[parameter.name] = number
        elif number is not None and "byval" not in parameter.attributes:
            term = walk.terms.of(parameter.name, parameter.type, walk.first)
            walk.suppose(term, walk.first, number, width(parameter.type))
    return walk


def _on_every_path(walk: Walk, marks: list[int], hit: Hit) -> Deed | None:
    if walk.inspection.summary.returns_twice is not None:
        return None
    found, marked = None, set(marks)
    for step, at in walk:
        if at in marked and (deed := hit(walk, step, at)):
            found, step.ended = found or deed, True
        elif walk.inspection.body.instructions[at].op in ("ret", "resume"):
            return None
    return found if walk.complete else None


def _behind(inspection: Inspection, at: int, deed: Deed | None) -> Deed | None:
    return deed and deed._replace(chain=(inspection.link("calls", at), *deed.chain))


def surely(
    caller: Inspection,
    call: int,
    direct: Callable[[Inspection], dict[int, Chain] | None],
    given: Given | None = None,
    depth: int = 1,
) -> Chain:
    """The chain below the call to one of the instructions that `direct` lists, or () where none must run.

    `direct` gives None for a function that cannot do the thing even in its callees.
    """
    callee = caller.callee(call) if depth <= MOST_CALLS and caller.survey.budget > 0 else None
    if callee is None or (own := direct(callee)) is None:
        return ()

    def hit(walk: Walk, step: Stage, at: int) -> Deed | None:
        if at in own:
            return Deed(own[at])
        chain = surely(callee, at, direct, constants_at(callee, at, walk, step), depth + 1)
        return _behind(callee, at, Deed(chain)) if chain else None

    # What an `invoke` throws may be caught, and what it does besides is seldom sure.
    calls = [at for at in callee.summary.sites if callee.body.instructions[at].op == "call" and callee.callee(at)]
    marks = [*own, *calls]
    deed = marks and _on_every_path(_walk(callee, marks, given or constants_at(caller, call)), marks, hit)
    return deed.chain if deed else ()


def only_in(home: Inspection, own: dict[int, Chain], callee: Inspection) -> dict[int, Chain] | None:
    """With the first two given, a `direct` for instructions of one function."""
    return own if callee is home else None


def possibly(callee: Inspection, marks: list[int], given: Given) -> Iterator[tuple[int, Given]]:
    """Those of `marks` that some path comes to, each with the constants that it passes on if it is a call."""
    seen = set()
    for step, at in (walk := _walk(callee, marks, given)) if marks else ():
        if at in marks and at not in seen:
            seen.add(at)
            yield at, constants_at(callee, at, walk, step)


def _objects(callee: Inspection, subject: Subject) -> list[Object]:
    """Those whose events include all that is done to the subject."""
    root, graph = subject.root, callee.model.graph
    if isinstance(root, str):
        holders = [each for each in graph.objects if each.static and each.name == root]
    else:
        holders = list(filter(None, callee.model.parameters[root : root + 1]))
        if holders and "byval" in callee.body.parameters[root].attributes and subject.cell is None:
            return []
    if subject.cell is None:
        return holders
    escaped = [graph.world] * any(each.escaped or each.plain for each in holders)
    return [*holders, *(child for each in holders for child in each.children.values()), *escaped]


def _marks(
    callee: Inspection, subject: Subject, wanted: Wanted, below: dict[Hashable, bool], depth: int
) -> Iterator[int]:
    """The instructions that may make a wanted use of the subject, by the model. `below` has the parameters of further
    callees that have been looked at, and whether any such use is in view there."""
    is_held = subject.cell is not None
    for target in _objects(callee, subject):
        for event in target.events:
            at, slot, (start, _, _) = event.at, event.slot, event.offset(target)
            is_shared = sum(each.kind is not Kind.NULL for each in event.targets.places) > 1
            if not (event.fate.access or event.fate.freed) or (not is_held and (is_shared or slot is None)):
                continue
            if any(is_held or (use.slot == slot and wanted(use, start)) for use in uses(callee, at)):
                yield at
            elif depth < MOST_CALLS and at in callee.summary.sites and (inner := callee.callee(at)):
                if not is_held and (key := (inner.name, slot, start)) not in below:
                    below[key] = False
                    deeper = _marks(inner, Subject(slot or 0), partial(_further, wanted, start), below, depth + 1)
                    below[key] = next(deeper, None) is not None
                if is_held or below[inner.name, slot, start]:
                    yield at


def _further(wanted: Wanted, shift: int | None, use: Use, offset: int | None) -> bool:
    return wanted(use, _sum(shift, offset))


def touching(
    caller: Inspection,
    call: int,
    subject: Subject,
    wanted: Wanted,
    given: Given | None = None,
    depth: int = 1,
    null: bool = False,
) -> Deed | None:
    """A wanted use of the subject that the callee must make where that is not null, or else where it is."""
    callee = caller.callee(call) if depth <= MOST_CALLS and caller.survey.budget > 0 else None
    marks = list(_marks(callee, subject, wanted, {}, depth)) if callee else []
    if callee is None or not marks or is_avoidable(callee, marks):
        return None
    given = given or constants_at(caller, call)
    walk = _walk(callee, marks, given)
    which = subject.root
    name = callee.summary.written_as(which) if isinstance(which, str) else callee.body.parameters[which].name
    root = walk.pointer(name, walk.first)
    start = root if subject.cell is None else walk.terms.initial(Term(root.symbol, subject.cell), PTR)
    if start.symbol is None:
        return None
    if not walk.suppose(root, walk.first, 0 if null else None) or not (null or walk.suppose(start, walk.first, None)):
        return None

    def hit(_: Walk, step: Stage, at: int) -> Deed | None:
        for use in uses(callee, at):
            if (term := walk.pointer(use.pointer, step)).base is start.symbol:
                offset = term.offset if term.symbol is start.symbol else None
                if wanted(use, offset):
                    return Deed((callee.link(role(use.access), at, callee.spelled(use.pointer)),), use, offset)
        for inner, shift in passed_on(walk, step, at, start, [] if subject.cell is None else [(name, subject.cell)]):
            further = partial(_further, wanted, shift)
            if deed := touching(callee, at, inner, further, constants_at(callee, at, walk, step), depth + 1, null):
                return _behind(callee, at, deed._replace(offset=_sum(shift, deed.offset)))
        return None

    return _on_every_path(walk, marks, hit)


def unguarded(callee: Inspection, marks: Iterable[int]) -> list[int]:
    """Those that no other call can precede. A check of an argument may end in one that never returns, unmarked."""
    calls = [at for at, site in callee.summary.sites.items() if not site.library and not site.intrinsic]
    return [at for at in marks if not any(call != at and callee.flow.order.may_precede(call, at) for call in calls)]


def reaching(caller: Inspection, call: int, slot: int, wanted: Wanted) -> Deed | None:
    """As `touching`, for a use in the callee itself whose offset or length comes from the call's constants."""
    callee = caller.callee(call) if caller.survey.budget > 0 else None
    if callee is None or slot >= len(callee.body.parameters):
        return None
    events = (
        (target, each) for target in _objects(callee, Subject(slot)) for each in target.events if each.fate.access
    )
    marks = [each.at for target, each in events if (each.offset(target)[1] or not each.size) and uses(callee, each.at)]
    if not (marks := unguarded(callee, marks)) or is_avoidable(callee, marks):
        return None

    def hit(walk: Walk, step: Stage, at: int) -> Deed | None:
        start, passed = walk.pointer(callee.body.parameters[slot].name, step), constants_at(callee, at, walk, step)
        for use in uses(callee, at, *passed[2:3]):
            term = walk.pointer(use.pointer, step)
            if start.symbol and term.symbol is start.symbol and wanted(use, term.offset):
                return Deed((callee.link(role(use.access), at, callee.spelled(use.pointer)),), use, term.offset)
        return None

    return _on_every_path(_walk(callee, marks, constants_at(caller, call)), marks, hit)


def _sum(one: int | None, other: int | None) -> int | None:
    return None if one is None or other is None else one + other


def passed_on(
    walk: Walk, step: Stage, call: int, pointer: Term, cells: Iterable[tuple[Value, int]]
) -> list[tuple[Subject, int | None]]:
    """The ways by which a callee gets `pointer`, each with the offset that it gets it at. `cells` may hold it."""
    inspection, found = walk.inspection, list[tuple[Subject, int | None]]()
    if call not in inspection.summary.sites or inspection.callee(call) is None:
        return found
    instruction = inspection.body.instructions[call]
    passed = enumerate(zip(instruction.arguments, instruction.form.types, strict=False))
    terms = [(slot, walk.pointer(value, step)) for slot, (value, type_) in passed if type_.kind == "ptr"]
    for slot, term in terms:
        if term.base is pointer.base:
            found.append((Subject(slot), term.offset - pointer.offset if term.symbol is pointer.symbol else None))
    for holder, offset in cells:
        if inspection.body.block_of[inspection.body.defs.get(str(holder), 0)] not in step.latest:
            continue
        if walk.held(Bytes(holder, offset, inspection.summary.word), step, call) == pointer:
            symbol, start = walk.pointer(holder, step)
            found += [(Subject(slot, start + offset - term.offset), 0) for slot, term in terms if term.symbol is symbol]
            found += [(Subject(inspection.summary.known_as(holder), offset), 0)] * (
                holder in inspection.summary.statics
            )
    return found
