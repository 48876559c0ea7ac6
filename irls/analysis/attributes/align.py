"""Alignment, in two directions that must not feed each other.

Backward, `Needs`: an access that must execute makes a misaligned pointer undefined. It grows from nothing.
Forward, `Alignments`: from objects through offsets and merges. It is optimistic around cycles.
`align` without `noundef` only makes poison, so it proves nothing backward.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

from irls.analysis.control.flow import Flow
from irls.analysis.memory.places import NULLS, low_bit
from irls.analysis.solve.facts import MAX_ALIGN
from irls.analysis.solve.libcalls import MEMORY_INTRINSICS
from irls.analysis.solve.sites import BY_COPY
from irls.analysis.solve.summary import Summary
from irls.ir.instructions import ADDRESS_SLOT, Attributes
from irls.ir.values import Const, Value, integer_value, is_global
from irls.lazy import cached_property

_MOST_PROOFS = 24
_FUNCLET_EXITS = ("catchswitch", "cleanupret", "catchret")
_Demands = dict[Value, tuple[int, int]]
"""Root to its alignment, and an instruction that demands it."""


def is_noundef(attributes: Attributes) -> bool:
    return "noundef" in attributes or "dereferenceable" in attributes or "dereferenceable_or_null" in attributes


def by_copy(attributes: Attributes) -> bool:
    return any(name in attributes for name in BY_COPY)


class Needs:
    """`callees` follows `summary.targets`: what each needs of its parameters, 0 where it may not use one at all."""

    def __init__(self, summary: Summary, flow: Flow, callees: tuple[tuple[int, ...], ...]) -> None:
        self.summary, self.flow = summary, flow
        self.proofs: dict[Value, list[tuple[int, int]]] = {}
        """Root to each (alignment, instruction) that is undefined unless the root has it."""
        by_block: dict[int, list[tuple[int, Value, int]]] = {}
        body, place = summary.body, summary.places.place
        for index, pointer, align in self._demands(dict(zip(summary.targets, callees, strict=True))):
            root, offset, stride, _ = place(pointer)
            if offset or stride:
                align = min(align, low_bit(offset | stride))
            if self.flow.live[index]:
                self.proofs.setdefault(root, []).append((align, index))
                if root in body.parameter_index:
                    by_block.setdefault(body.block_of[index], []).append((index, root, align))
        self.at_entry = self._must_execute(by_block) if by_block and not summary.opaque else {}
        self.parameters = tuple(
            max(self.at_entry[p.name][0], p.attributes.get("align", 1))
            if p.name in self.at_entry and not by_copy(p.attributes)
            else 0
            for p in summary.header.parameters
        )

    def _demands(self, callees: Mapping[str | None, tuple[int, ...]]) -> Iterator[tuple[int, Value, int]]:
        instructions, constants = self.summary.body.instructions, self.flow.constants
        for index, align in self.summary.accesses.items():
            op, _, _, args, _ = instructions[index]
            yield index, args[ADDRESS_SLOT[op]], align
        for index, site in self.summary.sites.items():
            _, _, form, args, _ = instructions[index]
            needs = callees.get(site.target, ())
            copies = site.intrinsic in MEMORY_INTRINSICS and len(args) > 3 and constants.of(args[2], form.types[2])
            for slot, attributes in enumerate(site.parameters):
                need = needs[slot] if slot < len(needs) else 0
                undefined = form.types[slot].kind == "ptr" and (need or copies or is_noundef(attributes))
                if undefined and not by_copy(attributes):
                    yield index, args[slot], max(need, attributes.get("align", 1))
            for tag, slots in form.call.bundles if form.call and site.intrinsic == "assume" else ():
                if tag == "align" and len(slots) > 1 and form.types[slots[0]].kind == "ptr":
                    assumed, offset, *_ = [*(constants.of(args[slot], form.types[slot]) for slot in slots[1:]), 0]
                    if assumed and assumed & (assumed - 1) == 0 and offset is not None:
                        yield index, args[slots[0]], low_bit(assumed | offset)

    def _must_execute(self, by_block: Mapping[int, list[tuple[int, Value, int]]]) -> _Demands:
        """What every path from the entry demands. None stands for a path that is undefined, or that a finite loop
        must leave again: it demands anything."""
        flow, body = self.flow, self.summary.body
        known: dict[int, _Demands | None] = {}
        for block in reversed(body.cfg.order):
            _, first, stop, _ = body.blocks[block]
            barrier, targets = flow.next_barrier(first, stop), flow.successors[block]
            demands: _Demands | None = None
            op = body.instructions[stop - 1].op
            if barrier is not None or not (targets or op == "unreachable") or op in _FUNCLET_EXITS:
                demands, targets = {}, []
            for target in targets:
                if target in known:
                    theirs = known[target]
                else:
                    theirs = None if body.cfg.dominators.dominates(target, block) and flow.loop_ends(target) else {}
                if demands is None or theirs is None:
                    demands = theirs if demands is None else demands
                elif demands is not theirs:
                    demands = {root: min(own, theirs[root]) for root, own in demands.items() if root in theirs}
            own = [demand for demand in by_block.get(block, ()) if barrier is None or demand[0] <= barrier]
            if own and demands is not None:
                demands = dict(demands)
                for index, root, align in sorted(own, key=lambda demand: -demand[0]):
                    if align >= demands.get(root, (0, 0))[0]:
                        demands[root] = align, index
            known[block] = demands
        return known[0] or {}

    def proof(self, root: Value, at: int, above: int) -> tuple[int, int] | None:
        """The best (alignment, instruction) above `above`, of those that ran before `at` or must run right after."""
        body, best = self.summary.body, None
        proofs = self._sorted.get(root, ())
        block = body.block_of[at]
        for align, index in proofs[: min(bisect_left(proofs, -above, key=lambda proof: -proof[0]), _MOST_PROOFS)]:
            follows = index >= at and body.block_of[index] == block and self.flow.next_barrier(at, index) is None
            if follows or body.instruction_dominates(index, at):
                best = align, index
                break
        return best

    @cached_property
    def _sorted(self) -> dict[Value, list[tuple[int, int]]]:
        return {root: sorted(proofs, key=lambda proof: (-proof[0], proof[1])) for root, proofs in self.proofs.items()}


class Alignments:
    """`returns` follows `summary.targets`. An answer holds wherever the value is not poison."""

    def __init__(self, summary: Summary, needs: Needs, parameters: tuple[int, ...], returns: tuple[int, ...]) -> None:
        self.summary, self.needs, self.flow, self.parameters = summary, needs, needs.flow, parameters
        self._returns: dict[str | None, int] = dict(zip(summary.targets, returns, strict=True))
        self._roots: dict[Value, int] = {p.name: a for p, a in zip(summary.header.parameters, parameters, strict=True)}

    def of(self, value: Value, at: int | None = None) -> int:
        root = self.summary.places.place(value).root
        if root not in self._roots:
            self._solve(root)
        return self._through(value, at, self._roots[root])

    def inputs(self, root: Value) -> tuple[int, list[tuple[Value, int | None]]]:
        """A root has the larger of a known alignment, and the least among some values, each at some instruction."""
        summary, body = self.summary, self.summary.body
        known, found = summary.aligned.get(root, 1), summary.places.defining(root)
        if found is None:
            if isinstance(root, Const) and root.op == "inttoptr":
                return low_bit(integer_value(root.operands[0].value) or 1), []
            return MAX_ALIGN if root in NULLS or root == "poison" else known, []
        index, (op, _, form, args, _) = found
        if site := summary.sites.get(index):
            known = max(site.result.get("align", 1), self._returns.get(site.target, 1))
            if site.intrinsic == "ptrmask":
                mask = self.flow.constants.of(args[1], form.types[1])
                return max(known, 1 if mask is None else low_bit(mask | 1 << form.types[1].size)), [(args[0], index)]
            if site.returned is not None:
                return known, [(args[site.returned], index)]
            if site.allocator and (slot := site.allocator.align) is not None:
                asked = self.flow.constants.of(args[slot], form.types[slot]) or 1
                known = max(known, low_bit(asked) if asked & (asked - 1) == 0 else 1)
        elif op == "phi":
            incoming = [(v, body.labels[str(label)]) for v, label in zip(args[::2], args[1::2], strict=True)]
            edges = [
                (v, block)
                for v, block in incoming
                if self.flow.edge_is_live(body.blocks[block].name, body.block_of[index])
            ]
            return known, [(value, body.blocks[block].stop - 1) for value, block in edges]
        elif op == "select" or (op == "freeze" and self._is_noundef(args[0])):
            return known, [(value, index) for value in args[op == "select" :]]
        elif op == "load" and (slot_ := summary.places.slots.get(index)):
            stores = slot_.stores
            if len(stores) <= _MOST_PROOFS and self._is_initialised(index, stores):
                return known, [(body.instructions[store].args[0], store) for store in stores if self.flow.live[store]]
        return known, []

    def _is_initialised(self, load: int, stores: list[int]) -> bool:
        """An uninitialised slot gives `undef`, which has no alignment."""
        body = self.summary.body
        if any(body.instruction_dominates(store, load) for store in stores):
            return True
        storing = {body.block_of[store] for store in stores}
        pending, seen = [body.block_of[load]], set[int]()
        while pending and len(seen) < 4 * _MOST_PROOFS:
            if (block := pending.pop()) == 0:
                return False
            fresh = set(body.cfg.predecessors[block]) - storing - seen
            seen |= fresh
            pending += sorted(fresh)
        return not pending

    def _is_noundef(self, value: Value) -> bool:
        summary = self.summary
        if (position := summary.body.parameter_index.get(str(value))) is not None:
            return is_noundef(summary.header.parameters[position].attributes)
        if found := summary.places.defining(value):
            site = summary.sites.get(found[0])
            return (
                found[1].op == "alloca"
                or "!noundef" in found[1].form.attachments
                or bool(site and is_noundef(site.result))
            )
        return is_global(value)

    def _solve(self, start: Value) -> None:
        """The greatest fixpoint over the merges that `start` depends on. Results appear only once they are final."""
        place, roots = self.summary.places.place, self._roots
        equations: dict[Value, tuple[int, list[tuple[Value, int | None]]]] = {}
        readers: dict[Value, list[tuple[Value, Value, int | None]]] = {}
        pending = [start]
        while pending:
            if (root := pending.pop()) not in equations and root not in roots:
                equations[root] = self.inputs(root)
                for value, at in equations[root][1]:
                    readers.setdefault(place(value).root, []).append((root, value, at))
                    pending.append(place(value).root)
        trial = {root: MAX_ALIGN if inputs else known for root, (known, inputs) in equations.items()}
        pending = list(readers)
        while pending:
            source = pending.pop()
            for root, value, at in readers.get(source, ()):
                align = max(equations[root][0], self._through(value, at, trial.get(source) or roots[source]))
                if align < trial[root]:
                    trial[root] = align
                    pending.append(root)
        roots.update(trial)

    def _through(self, value: Value, at: int | None, align: int) -> int:
        root, offset, stride, _ = self.summary.places.place(value)
        step = low_bit(offset | stride)
        if at is not None and align < step and (proof := self.needs.proof(root, at, align)):
            align = proof[0]
        return min(align, step)

    @cached_property
    def arguments(self) -> dict[int, tuple[int, ...]]:
        """For each call that can run, what it passes; `align` at the call counts, since it would make poison."""
        instructions, found = self.summary.body.instructions, {}
        for index, site in self.summary.sites.items():
            if self.flow.live[index] and not site.intrinsic:
                _, _, form, args, _ = instructions[index]
                found[index] = tuple(
                    max(self.of(args[slot], index), each.get("align", 1)) if form.types[slot].kind == "ptr" else 1
                    for slot, each in enumerate(site.parameters)
                )
        return found

    @cached_property
    def raisable(self) -> list[tuple[int, int]]:
        """Loads and stores with the alignment that they could state. Null, which has every alignment, is left alone."""
        found, instructions = [], self.summary.body.instructions
        for index, stated in self.summary.accesses.items() if not self.summary.opaque else ():
            op, _, _, args, _ = instructions[index]
            wanted = op in ("load", "store") and self.flow.live[index]
            if wanted and stated < (align := self.of(args[ADDRESS_SLOT[op]], index)) < MAX_ALIGN:
                found.append((index, align))
        return found
