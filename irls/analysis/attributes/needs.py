"""Backward: a use that is undefined unless its operand has some fact proves that fact, wherever the use must execute.

It grows from nothing, and never reads `values.py`, or a caller and its callee would justify each other. An attribute
that only makes poison, such as `nonnull` without `noundef`, proves nothing here.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from irls.analysis.attributes import known
from irls.analysis.attributes.fact import Fact
from irls.analysis.attributes.known import DEFINED, NOTHING, Known, by_copy, join, meet, written
from irls.analysis.attributes.shifts import SAME, Shifts
from irls.analysis.control.flow import Flow
from irls.analysis.control.ranges import Ranges
from irls.analysis.memory.places import NULLS, low_bit
from irls.analysis.solve.libcalls import MEMORY_INTRINSICS
from irls.analysis.solve.sites import Site
from irls.analysis.solve.summary import Summary
from irls.ir.instructions import ADDRESS_SLOT, Form, Instruction, accessed_type
from irls.ir.values import Value, is_local
from irls.lazy import cached_property

MOST_PROOFS = 24
_FUNCLET_EXITS = ("catchswitch", "cleanupret", "catchret")
_USES = frozenset({*ADDRESS_SLOT, "call", "invoke", "callbr", "br", "switch", "ret"})
_Demands = dict[Value, Known]
NOT_NULL = NOTHING._replace(nonnull=True)


class Proof(NamedTuple):
    """Instruction `at` is undefined unless a root has `level`."""

    level: Any
    at: int


@lru_cache(maxsize=4096)
def _accessed(size: int | None, align: int, null_is_address: bool) -> Known:
    return written({"noundef": None, "align": align, "dereferenceable": size}, null_is_address)


def excludes_null(predicate: str, other: Value) -> bool:
    return other in NULLS and predicate in ("ne", "ugt")


class Needs:
    """`callees` follows `summary.targets`: what each needs of its parameters."""

    def __init__(self, summary: Summary, flow: Flow, callees: tuple[tuple[Known, ...], ...]) -> None:
        self.summary, self.flow, self.shifts, self.ranges = summary, flow, Shifts(flow), Ranges(flow)
        self._callees: Mapping[str | None, tuple[Known, ...]] = dict(zip(summary.targets, callees, strict=True))
        self._proofs: dict[tuple[Fact, Value], list[Proof]] = {}
        self._of_root: dict[Value, tuple[Known, list[tuple[Known, int]]]] = {}
        self._of_form: dict[Form, Known] = {}
        self._of_site: dict[tuple[int, int | None], list[tuple[int, Known]]] = {}
        self._most_aligned: dict[Value, int] = {}
        self.early: dict[Value, list[tuple[Known, int]]] = {}
        """For a parameter, the demands that may be met before anything can keep control from going on."""
        parameters = summary.header.parameters
        wanted = {each.name for each in parameters if each.type.kind == "ptr" or "noundef" not in each.attributes}
        at_entry = self._must_execute(wanted) if wanted and not summary.opaque else {}
        needs = [NOTHING if by_copy(each.attributes) else at_entry.get(each.name, NOTHING) for each in parameters]
        self.parameters = tuple(
            join(need, written(each.attributes, summary.null_is_address_in(each.type))) if need.noundef else need
            for each, need in zip(parameters, needs, strict=True)
        )

    def _using(self, first: int, stop: int) -> list[int]:
        """The instructions that may demand something. A private slot has all that its accesses do."""
        instructions, live, slots = self.summary.body.instructions, self.flow.live, self.summary.places.slots
        return [at for at in range(first, stop) if instructions[at][0] in _USES and live[at] and at not in slots]

    def _demands(self, index: int) -> list[tuple[Value, Known]]:
        summary, instruction = self.summary, self.summary.body.instructions[index]
        op, _, form, args, _ = instruction
        if op in ADDRESS_SLOT:
            if (need := self._of_form.get(form)) is None:
                # A volatile access may use an address that is no memory, null included.
                size = None if "volatile" in form.flags else summary.shapes[accessed_type(form)].size
                null_is_address = summary.null_is_address_in(form.types[ADDRESS_SLOT[op]])
                need = self._of_form[form] = _accessed(size, summary.accesses[index], null_is_address)
            return [(args[ADDRESS_SLOT[op]], need)]
        if form.call:
            return self._of_call(summary.sites[index], instruction)
        if op == "ret" and args:
            need = written(summary.header.result, summary.null_is_address_in(form.types[0]))
            return [(args[0], need)] * need.noundef
        return [] if instruction.condition is None else [(args[0], DEFINED)]

    def _of_call(self, site: Site, call: Instruction) -> list[tuple[Value, Known]]:
        (_, _, form, args, _), count = call, len(site.parameters)
        transfers = site.intrinsic in MEMORY_INTRINSICS and len(args) > 3
        copies = self.flow.constants.of(args[2], form.types[2]) if transfers else None
        if (needs := self._of_site.get(key := (id(site), copies))) is None:
            needs = self._of_site[key] = list(self._of_arguments(site, form, copies))
        found = [(args[slot], need) for slot, need in needs if form.types[slot].kind == "ptr" or is_local(args[slot])]
        if not site.target and is_local(args[count]) and "?" not in site.attributes:
            may_be_null = self.summary.null_is_address_in(form.types[count])
            found.append((args[count], DEFINED if may_be_null else join(DEFINED, NOT_NULL)))
        return [*found, *self._assumed(call)] if site.intrinsic == "assume" else found

    def _of_arguments(self, site: Site, form: Form, copies: int | None) -> Iterator[tuple[int, Known]]:
        """By slot. `copies` is the length that a memory intrinsic is given."""
        needs = self._callees.get(site.target, ())
        for slot, attributes in enumerate(site.parameters):
            need = needs[slot] if slot < len(needs) else NOTHING
            if form.types[slot].kind != "ptr":
                if "noundef" in attributes or need.noundef:
                    yield slot, DEFINED
            elif not by_copy(attributes):
                null_is_address = self.summary.null_is_address_in(form.types[slot], site)
                need = _accessed(None if site.volatile else copies, 1, null_is_address) if copies else need
                if (own := written(attributes, null_is_address)).noundef or need.noundef:
                    yield slot, join(need, own)
                elif need != NOTHING:
                    yield slot, need

    def _assumed(self, call: Instruction) -> Iterator[tuple[Value, Known]]:
        _, _, form, args, _ = call
        for value, predicate, other in self.ranges.implied(args[0], True):
            if excludes_null(predicate, other):
                yield value, NOT_NULL
        for tag, slots in form.call.bundles if form.call else ():
            if not slots or (form.types[slots[0]].kind != "ptr" and tag != "noundef"):
                continue
            number, offset, *_ = [*(self.flow.constants.of(args[slot], form.types[slot]) for slot in slots[1:]), 0, 0]
            if tag == "align":
                is_valid = number and number & (number - 1) == 0 and offset is not None
                number = low_bit((number or 1) | (offset or 0)) if is_valid else 1
            if number or tag in ("nonnull", "noundef"):
                yield args[slots[0]], written({tag: number}, self.summary.null_is_address_in(form.types[slots[0]]))

    def _of_base(self, value: Value, demand: Known) -> Known:
        shift = self.shifts.of(value).shift
        return demand if shift is SAME else known.backward(demand, shift)

    # At the entry

    def _early_blocks(self, wanted: set[str]) -> dict[int, tuple[_Demands, list[int] | None]]:
        """The blocks that control can reach past no barrier: what each demands, and where it surely goes on to."""
        flow, body, found, pending = self.flow, self.summary.body, {}, [0]
        while pending:
            if (block := pending.pop()) in found:
                continue
            _, first, stop, _ = body.blocks[block]
            barrier, targets = flow.next_barrier(first, stop), flow.successors[block]
            own: _Demands = {}
            for index in self._using(first, stop if barrier is None else barrier + 1):
                for value, demand in self._demands(index):
                    if (root := self.shifts.root(value)) in wanted:
                        demand = self._of_base(value, demand)
                        own[root] = join(own.get(root, NOTHING), demand)
                        self.early.setdefault(root, []).append((demand, index))
            op = body.instructions[stop - 1].op
            stops = barrier is not None or not (targets or op == "unreachable") or op in _FUNCLET_EXITS
            found[block] = own, None if stops else targets
            pending += [] if stops else targets
        return found

    def _must_execute(self, wanted: set[str]) -> _Demands:
        """What every path from the entry demands. None stands for a path that is undefined, or that a finite loop
        must leave again: it demands anything."""
        cfg, blocks = self.summary.body.cfg, self._early_blocks(wanted)
        found: dict[int, _Demands | None] = {}
        for block in (block for block in reversed(cfg.order) if block in blocks) if self.early else ():
            own, targets = blocks[block]
            demands: _Demands | None = {} if targets is None else None
            for target in targets or ():
                if target in found:
                    theirs = found[target]
                else:
                    theirs = None if cfg.dominators.dominates(target, block) and self.flow.loop_ends(target) else {}
                if demands is None or theirs is None:
                    demands = theirs if demands is None else demands
                elif demands is not theirs:
                    demands = {root: meet(mine, theirs[root]) for root, mine in demands.items() if root in theirs}
            if own and demands is not None:
                demands = demands | {root: join(mine, demands.get(root, NOTHING)) for root, mine in own.items()}
            found[block] = demands
        return found.get(0) or {}

    # At any instruction

    @cached_property
    def _uses(self) -> dict[Value, list[tuple[Value, Known, int]]]:
        found: dict[Value, list[tuple[Value, Known, int]]] = {}
        root = self.shifts.root
        for index in self._using(0, len(self.summary.body.instructions)):
            for value, demand in self._demands(index):
                found.setdefault(root(value), []).append((value, demand, index))
        return {each: uses for each, uses in found.items() if self.summary.places.place(each).is_anchored}

    def most_aligned(self, root: Value) -> int:
        """No use of the root proves more alignment."""
        if (found := self._most_aligned.get(root)) is None:
            found = self._most_aligned[root] = max([1, *[demand.align for _, demand, _ in self._uses.get(root, ())]])
        return found

    def demands(self, root: Value) -> tuple[Known, list[tuple[Known, int]]]:
        """All that the uses of a root demand together, and what each does."""
        if (found := self._of_root.get(root)) is None:
            most, demands = NOTHING, []
            for value, demand, at in self._uses.get(root, ()):
                demands.append((demand := demand if value == root else self._of_base(value, demand), at))
                most = join(most, demand)
            found = self._of_root[root] = most, demands
        return found

    def proofs(self, fact: Fact, root: Value) -> list[Proof]:
        """The strongest few, and of equal ones the earliest."""
        if (found := self._proofs.get((fact, root))) is None:
            found = [Proof(fact.level(demand), at) for demand, at in self.demands(root)[1]]
            found.sort(key=itemgetter(0), reverse=True)
            found = self._proofs[fact, root] = found[:MOST_PROOFS]
        return found
