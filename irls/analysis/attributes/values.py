"""Forward: what is known of each value of one body, from objects, parameters and callees, through offsets and merges.

It is optimistic round cycles, and works out only what is asked for. At an instruction, a value also has what the uses
in `needs.py` and the branches that lead there prove, less what a free may have ended since.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from irls.analysis import meanings
from irls.analysis.attributes import known, noundef
from irls.analysis.attributes.align import ALIGN
from irls.analysis.attributes.fact import Fact, Root
from irls.analysis.attributes.frees import Frees
from irls.analysis.attributes.known import DEFINED, EVERYTHING, FACTS, NOTHING, POISON, Known, join, meet, through
from irls.analysis.attributes.needs import MOST_PROOFS, NOT_NULL, Needs, Proof, excludes_null
from irls.analysis.attributes.shifts import SAME
from irls.analysis.control.ranges import stated
from irls.analysis.memory.places import NULLS
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.facts import MAX_ALIGN
from irls.analysis.solve.sites import Site
from irls.analysis.solve.summary import Summary
from irls.ir.instructions import Form, Instruction
from irls.ir.values import Value
from irls.lazy import cached_property

MOST_CHANGES = 12
"""A level that has dropped so often goes on dropping in coarse steps."""
_ALIGNMENT = NOTHING._replace(align=ALIGN.everything)
_UNALLOCATED = EVERYTHING._replace(dereferenceable=NOTHING.dereferenceable)


class Role(Enum):
    VALUE = auto()
    """The root may be this value."""
    OPERAND = auto()
    """The root is well defined only if this is."""
    FROZEN = auto()
    """The root is this value if that is well defined, and else may be anything."""
    CHOSEN = auto()
    """The root may be this value, where a comparison has found it not null."""


class Input(NamedTuple):
    """`value`, just before instruction `at`; or with `into`, on the way from that terminator into that block."""

    value: Value
    at: int
    role: Role = Role.VALUE
    into: int | None = None


class Equation(NamedTuple):
    """A root has what is its `own`, and as much of `limit` as all of its inputs have."""

    own: Known
    limit: Known = NOTHING
    inputs: tuple[Input, ...] = ()


class Values:
    """`results` follows `summary.targets`."""

    def __init__(
        self,
        summary: Summary,
        needs: Needs,
        evaluation: Evaluation,
        parameters: tuple[Known, ...],
        results: tuple[Known, ...],
    ) -> None:
        self.summary, self.needs, self.flow, self.parameters = summary, needs, needs.flow, parameters
        self.evaluation, self.frees, self.shifts = evaluation, Frees(evaluation), needs.shifts
        self._results: dict[str | None, Known] = dict(zip(summary.targets, results, strict=True))
        self._roots: dict[Value, Known] = {
            each.name: own for each, own in zip(summary.header.parameters, parameters, strict=True)
        }

    def of(self, value: Value, at: int | None = None, into: int | None = None) -> Known:
        """Just before instruction `at`, or else where the value is defined. `into` is as for an `Input`."""
        for root in self._sources(value) if value not in self._roots else ():
            if root not in self._roots:
                self._solve(root)
        return self._through(value, at, into, self._roots)

    def alignment(self, value: Value, at: int | None = None, above: int = 0) -> int:
        """The same as `of` gives, without the work on the other facts. One that is not `above` may come out lower."""
        root, shift, _ = self.shifts.of(value)
        if (step := MAX_ALIGN if shift is SAME else shift.step) <= above:
            return 1
        if root in self.summary.sizes:
            align = self.summary.surely_aligned(root)
        else:
            if root not in self._roots:
                self._solve(root)
            align = self._roots[root].align
        if at is not None and align < step and align < self.needs.most_aligned(root) > above:
            proof = self.proof(ALIGN, root, at, None, align)
            align = proof.level if proof else align
        return min(align, step)

    def of_input(self, root: Value, source: Input) -> Known:
        self.of(source.value)
        return self._given(root, source, self._roots)

    # At one place

    def _sources(self, value: Value) -> list[Value]:
        root, _, indices = self.shifts.of(value)
        return [root, *map(self.shifts.root, indices)] if indices else [root]

    def _through(self, value: Value, at: int | None, into: int | None, roots: dict[Value, Known]) -> Known:
        root, shift, indices = self.shifts.of(value)
        found = roots[root]
        if at is not None:
            found = self._at(root, found, at, into)
        elif value != root and value in self.summary.body.defs:
            found = self._surviving(root, found, self.summary.body.defs[str(value)], None)
        if shift is SAME:
            return found
        for index in indices if found.noundef else ():
            source, copied, _ = self.shifts.of(index)
            if copied is not SAME or not roots[source].noundef:
                found = meet(found, POISON)
        return known.forward(found, shift)

    def _surviving(self, root: Value, found: Known, at: int, into: int | None) -> Known:
        left = known.after_free(found)
        return found if left == found or self.free_before(root, at, into) is None else left

    def free_before(self, root: Value, at: int, into: int | None = None, since: int | None = None) -> int | None:
        """An instruction that may have freed the object since the root was defined, or else from `since` on."""
        frees, start = self.frees, self.summary.body.defs.get(str(root), -1) if since is None else since
        if into is not None and (at != start or since is not None) and at in frees.of(root):
            return at
        return None if at == start else frees.between(root, [start], at, from_start=since is not None)

    def _at(self, root: Value, found: Known, at: int, into: int | None) -> Known:
        found = self._surviving(root, found, at, into)
        hoped = join(found, self.needs.demands(root)[0])
        for fact, level, most in zip(FACTS, found, hoped, strict=True) if hoped != found else ():
            if level != most and (proof := self.proof(fact, root, at, into, level)):
                found = join(found, known.only(fact, proof.level))
        return join(found, NOT_NULL) if not found.nonnull and self.null_test(root, at, into) is not None else found

    def proof(self, fact: Fact, root: Value, at: int, into: int | None, above: Any) -> Proof | None:
        """The best use that shows more than `above`, of those that ran before `at` or must run right after."""
        body = self.summary.body
        for proof in self.needs.proofs(fact, root):
            level, index = proof
            if level <= above:
                break
            follows = index >= at and body.block_of[index] == body.block_of[at]
            if follows and into is None:
                if self.flow.next_barrier(at, index) is None:
                    return proof
            elif (follows or body.instruction_dominates(index, at)) and (
                fact.after_free(level) == level or self.free_before(root, at, into, index) is None
            ):
                return proof
        return None

    @cached_property
    def _compared(self) -> dict[Value, list[Value]]:
        """For a root, its names that are compared with null."""
        found: dict[Value, list[Value]] = {}
        for at in self.summary.body.where("icmp"):
            if (args := self.summary.body.instructions[at].args)[0] in NULLS or args[1] in NULLS:
                root, shift, _ = self.shifts.of(value := args[args[0] in NULLS])
                if shift.is_zero:
                    found.setdefault(root, []).append(value)
        return found

    def null_test(self, root: Value, at: int, into: int | None = None) -> int | None:
        """A branch that leads here only if the root is not null."""
        body, ranges = self.summary.body, self.needs.ranges
        for value in dict.fromkeys(map(ranges.source, self._compared.get(root, [])[:MOST_PROOFS])):
            on_edge = [test for test in ranges.tests(value) if test[:2] == (body.block_of[at], into)]
            for test in (*on_edge, *ranges.tests_before(value, at)):
                if excludes_null(test.predicate, test.other):
                    return body.blocks[test.source].stop - 1
        return None

    # Roots

    def equation(self, root: Value) -> Equation:
        summary = self.summary
        if (found := summary.places.defining(root)) is None:
            is_parameter = root in summary.body.parameter_index
            constant = Root(self.flow, root, -1, None, summary.null_is_address_at(root))
            return Equation(self._roots[root] if is_parameter else known.made(constant))
        index, instruction = found
        op, _, form, args, _ = instruction
        site, null_is_address = summary.sites.get(index), summary.null_is_address_in(form.result)
        if op == "load":
            return self._loaded(index, known.written(summary.stated.get(root, {}), null_is_address))
        limit = POISON if op in ("phi", "select") and summary.may_poison(index) else EVERYTHING
        if op == "phi":
            return Equation(NOTHING, limit, tuple(self._incoming(index, instruction)))
        if op == "select":
            return Equation(NOTHING, limit, tuple(self._choices(index, instruction)))
        own = known.made(Root(self.flow, root, index, instruction, null_is_address))
        if op == "freeze":
            return Equation(own, EVERYTHING, (Input(args[0], index, Role.FROZEN),))
        if site:
            own = self._result(site, instruction, own)
            if site.intrinsic == "ptrmask":
                return Equation(own, _ALIGNMENT, (Input(args[0], index),))
            if site.returned is not None:
                return Equation(own, meet(POISON, _UNALLOCATED), (Input(args[site.returned], index),))
        if not own.noundef and (operands := noundef.operands(self.flow, index)) is not None:
            return Equation(own, DEFINED, tuple([Input(each, index, Role.OPERAND) for each in operands]))
        return Equation(own)

    def _result(self, site: Site, call: Instruction, own: Known) -> Known:
        null_is_address = self.summary.null_is_address_in(call.form.result, site)
        theirs = received(self._results.get(site.target, NOTHING), call.form, null_is_address)
        if known.DEMANDED in site.result:
            theirs = through(theirs, site.result, null_is_address)
        return join(join(own, theirs), known.written(site.result, null_is_address))

    def _loaded(self, index: int, own: Known) -> Equation:
        slot, instructions = self.summary.places.slots.get(index), self.summary.body.instructions
        if slot is None or len(slot.stores) > MOST_PROOFS or self.shifts.may_be_unset(index):
            return Equation(own)
        stores = [Input(instructions[store].args[0], store) for store in slot.stores if self.flow.live[store]]
        return Equation(own, POISON if self.summary.may_poison(index) else EVERYTHING, tuple(stores))

    def _incoming(self, index: int, phi: Instruction) -> Iterator[Input]:
        body, block = self.summary.body, self.summary.body.block_of[index]
        for value, label, _ in phi.entries:
            if self.flow.edge_is_live(label, block):
                yield Input(value, body.blocks[body.labels[label]].stop - 1, Role.VALUE, block)

    def _choices(self, index: int, select: Instruction) -> Iterator[Input]:
        ranges, (condition, *arms) = self.needs.ranges, select.args
        for arm, holds in zip(arms, (True, False), strict=True):
            tested = self.shifts.root(arm) in self._compared and any(
                excludes_null(predicate, other) and ranges.source(value) == ranges.source(arm)
                for value, predicate, other in ranges.implied(condition, holds)
            )
            yield Input(arm, index, Role.CHOSEN if tested else Role.VALUE)
        yield Input(condition, index, Role.OPERAND)

    def free_in_slot(self, root: Value, source: Input) -> int | None:
        """An instruction that may free the object while a private slot holds the pointer that `root` loads."""
        slot = self.summary.places.slots.get(source.at)
        return self.frees.between(root, slot.stores, self.summary.body.defs[str(root)]) if slot else None

    def _given(self, root: Value, source: Input, roots: dict[Value, Known]) -> Known:
        value, at, role, into = source
        found = self._through(value, at, into, roots)
        if role is Role.OPERAND:
            return EVERYTHING if found.noundef else POISON
        if role is Role.FROZEN:
            return found if found.noundef else NOTHING
        if role is Role.CHOSEN:
            # Each use of `undef` may differ, so the comparison need not have seen the same pointer.
            return join(found, NOT_NULL) if found.noundef else found
        left = known.after_free(found)
        return found if left == found or self.free_in_slot(root, source) is None else left

    def _solve(self, start: Value) -> None:
        """The greatest fixpoint over the roots that `start` depends on. Results appear only once they are final."""
        equation = self.equation(start)
        if not equation.inputs:
            self._roots[start] = join(equation.own, equation.limit)
            return
        equations, trial, pending = {start: equation}, {start: join(equation.own, equation.limit)}, [start]
        readers: dict[Value, list[tuple[Value, Input]]] = {}
        while pending:
            root = pending.pop()
            for source in equations[root].inputs:
                for read in self._sources(source.value):
                    readers.setdefault(read, []).append((root, source))
                    if read in self._roots:
                        trial.setdefault(read, self._roots[read])
                    elif read not in trial:
                        equations[read] = equation = self.equation(read)
                        trial[read] = join(equation.own, equation.limit)
                        pending.append(read)
        waiting, changes = dict.fromkeys(readers), Counter[Value]()
        while waiting:
            for root, source in readers.get(waiting.popitem()[0], ()):
                own, before = equations[root].own, trial[root]
                if before != own and (after := join(own, meet(before, self._given(root, source, trial)))) != before:
                    changes[root] += 1
                    trial[root] = join(own, known.coarse(after)) if changes[root] > MOST_CHANGES else after
                    waiting[root] = None
        self._roots.update(trial)

    # What leaves the function

    def argument(self, index: int, slot: int) -> Known:
        """What a call hands to its callee, once the attributes at the call have had their say."""
        site, (_, _, form, args, _) = self.summary.sites[index], self.summary.body.instructions[index]
        attributes, type_ = site.parameters[slot], form.types[slot]
        if type_.kind != "ptr" and "noundef" in attributes:
            return DEFINED
        found = self.of(args[slot], index) if type_.kind == "ptr" or known.facts_of(type_) else NOTHING
        found = through(found, attributes, self.summary.null_is_address_in(type_, site))
        return found if type_.kind == "ptr" else meet(found, DEFINED)

    def returned(self, at: int, value: Value) -> Known:
        found, header = self.of(value, at), self.summary.header
        if meet(found, _UNALLOCATED) != found and self.frees.by_return(value):
            found = meet(found, _UNALLOCATED)
        attributes, type_ = header.result, header.type.parts[0]
        if found.noundef and (allowed := stated(attributes, type_)):
            low, high = self.needs.ranges.of(value, type_, at)
            if allowed[0] <= low and high <= allowed[1]:
                attributes = {name: argument for name, argument in attributes.items() if name != "range"}
        found = through(found, attributes, self.summary.null_is_address_in(type_))
        return found if type_.kind == "ptr" else meet(found, DEFINED)


def received(result: Known, call: Form, null_is_address: bool) -> Known:
    """What a call's own words make of its callee's result, which has been through those of the callee's header."""
    if "poisoning" in meanings.of_form(call).facts:
        result = meet(result, POISON)
    return through(result, call.call.result if call.call else {}, null_is_address)


def is_poisoned(result: Known, calls: Iterable[tuple[Summary, int]]) -> bool:
    """Whether one of these calls may make poison of a result that is well defined."""
    forms = {caller.body.instructions[index].form for caller, index in calls} if result.noundef else ()
    return not all(received(result, form, False).noundef for form in forms)


def passed_writable(calls: Iterable[tuple[Summary, int]]) -> frozenset[int]:
    """The slots that one of these calls says `writable` of."""
    sites = {id(site := caller.sites[index]): site for caller, index in calls}
    passed = (enumerate(site.parameters) for site in sites.values())
    return frozenset([slot for each in passed for slot, attributes in each if "writable" in attributes])


def written_parameters(summary: Summary) -> tuple[Known, ...]:
    return tuple(
        known.written(summary.stated.get(each.name, each.attributes), summary.null_is_address_in(each.type))
        for each in summary.header.parameters
    )


def written_result(summary: Summary) -> Known:
    return known.written(summary.header.result, summary.null_is_address_in(summary.header.type.parts[0]))
