"""What a call may hold that its behaviour does not show: atomics, stack objects, and promises about its pointers.

The bodies that it may run are searched, up to a fixed number. Past that, it may hold anything.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

from irls.analysis import meanings
from irls.analysis.control.flow import is_unknown_intrinsic
from irls.analysis.motion.effects import uses_hidden_state, uses_mmx
from irls.analysis.solve.facts import CALLS_BACK, OTHER, READ, WRITE
from irls.analysis.solve.function import Function
from irls.analysis.solve.sites import Site
from irls.ir.values import Const, is_global

MOST_CALLEES = 64

UNSTATED_READS = frozenset({"reads-table", "reads-frame", "runs-data"})
"""With these, a call needs memory to stay as it is, although its `memory` attribute says that it reads none."""

_PROMISES = frozenset({"claims-live", "stores-back", "hidden-state", *UNSTATED_READS})
_WEAK_ORDERINGS = frozenset({"unordered", "monotonic"})
_STACK_RULES = frozenset({"finds-frame", "reads-frame", "saves-stack"})
_CLAIMING, _STORING = (meanings.words("move", rule) for rule in ("claims-live", "stores-back"))


class Callees:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._reaches = cache(partial(_may_reach, function))
        self._look_into = cache(partial(_look_into, function))
        self._promised: dict[frozenset[str], frozenset[str]] = {}

    def may_hold_atomics(self, site: Site) -> bool:
        return is_unknown_intrinsic(site) if site.intrinsic else self._reaches(site.target, _holds_atomics)

    def may_take_stack(self, index: int) -> bool:
        """Whether it is a call that may tell where the stack ends, as by the address of a slot of its own."""
        site = self._function.summary.sites.get(index)
        return site is not None and _runs_a_body(site) and self._reaches(site.target, _sees_stack)

    def promises(self, index: int) -> frozenset[str]:
        """Those of `_PROMISES`, `mmx` and `orders` that hold of what the call runs.

        A wrapper that only hands its pointer to a `dereferenceable` parameter is deduced to touch nothing, yet LLVM may
        speculate a load there. Of code out of view, the written attributes tell all.
        """
        names = frozenset(_targets(self._function, index))
        if names not in self._promised:
            self._promised[names] = self._promised_within(names)
        found = self._promised[names] | _of_pointed_headers(self._function, index)
        return found | {"runs-data"} if _may_run_data(self._function, index) else found

    def _promised_within(self, names: frozenset[str]) -> frozenset[str]:
        pending, seen, promised = list(names), set(names), set[str]()
        while pending and len(seen) <= MOST_CALLEES:
            own, targets = self._look_into(pending.pop())
            pending += targets - seen
            promised |= own
            seen |= targets
        return frozenset(promised | _PROMISES | {"orders"} if pending else promised)


def _runs_a_body(site: Site) -> bool:
    """Of the program's own, as `qsort` does too."""
    return not site.library or (not site.intrinsic and not site.allocator and bool(site.written.effects & CALLS_BACK))


def _holds_atomics(function: Function) -> bool:
    summary = function.summary
    ordered = any(function.body.instructions[index].form.orderings for index in summary.accesses)
    return ordered or any(map(is_unknown_intrinsic, summary.sites.values()))


def _sees_stack(function: Function) -> bool:
    copies = any("byval" in each.attributes for each in function.body.parameters)
    intrinsics = (site for site in function.summary.sites.values() if site.intrinsic)
    asks = any(site.is_refused_intrinsic or _STACK_RULES & site.meaning.move.keys() for site in intrinsics)
    return copies or asks or any(each.op == "alloca" for each in function.body.instructions)


def _may_reach(function: Function, callee: str | None, test: Callable[[Function], bool]) -> bool:
    """Whether the callee, or a function that it calls, passes the test or is out of view."""
    pending, seen = [callee], {callee}
    while pending:
        found = function.other(pending.pop())
        if found is None or not found.exact or len(seen) > MOST_CALLEES or test(found):
            return True
        for site in found.summary.sites.values():
            if _runs_a_body(site) and site.target not in seen:
                seen.add(site.target)
                pending.append(site.target)
    return False


def _pointed(function: Function, index: int) -> set[str]:
    outcome = function.evaluation.model.calls.outcomes.get(index)
    return outcome.reached if outcome else set()


def _may_run_data(function: Function, index: int) -> bool:
    """A call through a pointer may run a trampoline, or other code that the program writes, maps and unmaps.

    Without a `memory` attribute that leaves such reads out, its behaviour has them already.
    """
    callee = function.body.instructions[index].callee
    if callee is None or is_global(callee) or (isinstance(callee, Const) and callee.op == "asm"):
        return False
    if function.site(index).written.memory >> OTHER & READ:
        return False
    outcome = function.evaluation.model.calls.outcomes.get(index)
    return outcome is None or not outcome.is_followed


def _targets(function: Function, index: int) -> set[str]:
    """The functions that an instruction is known to call, by name or through a pointer."""
    site = function.summary.sites.get(index)
    return _pointed(function, index) | ({site.target} if site and site.target and not site.library else set())


def _of_pointed_headers(function: Function, index: int) -> set[str]:
    """No word of a call shows the attributes of a function that it reaches through a pointer."""
    found = set[str]()
    for name in _pointed(function, index):
        other = function.other(name)
        if header := other.header if other else function.scope.header(name):
            positions = header.result, *(each.attributes for each in header.parameters)
            found |= _PROMISES & meanings.read(meanings.attribute_words("parameter", *positions)).move.keys()
    return found


def _look_into(function: Function, name: str) -> tuple[set[str], set[str]]:
    """What one body promises, and the functions that it calls. One that the linker may replace may also stay."""
    promised, targets = set[str](), set[str]()
    if found := function.other(name):
        promised.update(_promised_by(found))
        for index in found.summary.sites:
            promised |= _of_pointed_headers(found, index)
            targets |= _targets(found, index)
    return promised, targets


def _promised_by(function: Function) -> Iterator[str]:
    """Its own slots are none of a caller's business, and a global is never freed."""
    summary, instructions = function.summary, function.body.instructions
    if any(_CLAIMING.intersection(each.form.attachments) for each in instructions):
        yield "claims-live"
    if not all(_WEAK_ORDERINGS.issuperset(each.form.orderings) for each in instructions):
        yield "orders"
    for index, site in summary.sites.items():
        yield from UNSTATED_READS & site.meaning.move.keys()
        if uses_mmx(function, index):
            yield "mmx"
        if uses_hidden_state(site):
            yield "hidden-state"
        if _may_run_data(function, index):
            yield "runs-data"
        if _CLAIMING & site.result.keys() or (site.intrinsic == "assume" and "bound" in site.meaning.move):
            yield "claims-live"
        for slot, attributes in enumerate(site.parameters):
            root = summary.places.place(instructions[index].args[slot]).root
            if summary.places.is_alloca(root):
                continue
            if _CLAIMING & attributes.keys() and not is_global(root):
                yield "claims-live"
            if _STORING & attributes.keys() and not function.call(index).arguments[slot].access & WRITE:
                yield "stores-back"
