"""What one run of a body may do, given what its callees may: effects, memory, and the fate of each argument.

`Evaluation` is monotone in the callees' behaviours, which is what lets the solver start from optimism.
"""

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.attributes.captures import Trace, capturing, trace
from irls.analysis.control.constants import Constants
from irls.analysis.control.flow import Flow, synchronises
from irls.analysis.findings import placement
from irls.analysis.solve import facts
from irls.analysis.solve.facts import (
    ARGUMENT,
    HANGS,
    OTHER,
    READ,
    READ_WRITE,
    READS_ALL,
    SYNCS,
    WRITE,
    Argument,
    Behaviour,
)
from irls.analysis.solve.sites import settle
from irls.analysis.solve.summary import Summary
from irls.ir.cfg import reach, reverse
from irls.ir.instructions import ADDRESS_SLOT
from irls.ir.values import Value, is_global
from irls.lazy import cached_property

WRITE_PROVENANCE = facts.PROVENANCE & ~facts.READ_PROVENANCE
_ANYWHERE = READ_WRITE << ARGUMENT | READ_WRITE << facts.ERRNO | READ_WRITE << OTHER
_RARE = frozenset({"fence", "va_arg", "resume", "catchswitch", "cleanupret", "catchpad", "catchret", "ret"})


class Effect(NamedTuple):
    at: int
    rule: str
    effects: int
    memory: int = 0


class Evaluation:
    """`callees` follows `summary.targets`, with None where only the text counts. `cyclic` names those in its cycle."""

    def __init__(
        self, summary: Summary, constants: Constants, callees: tuple[Behaviour | None, ...], cyclic: frozenset[str]
    ) -> None:
        self.summary, self.cyclic = summary, cyclic
        self.flow = Flow(summary, constants, dict(zip(summary.targets, callees, strict=True)))
        self._traces: dict[str, Trace] = {}
        self._locations: dict[Value, int] = {}
        self.effects = self.memory = 0
        if any({"inalloca", "preallocated"} & each.attributes.keys() for each in summary.header.parameters):
            self.memory = READ_WRITE << ARGUMENT  # The call itself clobbers such an argument.
        self.freeing: list[int] = []
        for at, _, effects, memory in self.causes():
            self.effects, self.memory = self.effects | effects, self.memory | memory
            if effects & facts.FREES:
                self.freeing.append(at)
        deduced = None
        if not summary.opaque:
            arguments = tuple(
                self._argument(p.name) if p.type.kind == "ptr" else Argument() for p in summary.header.parameters
            )
            deduced = Behaviour(self.effects, self.memory, arguments, self._returns_fresh())
        self.behaviour = settle(summary.written, deduced, summary.traits)

    def trace(self, name: str) -> Trace:
        if name not in self._traces:
            self._traces[name] = trace(self.flow, name)
        return self._traces[name]

    def location(self, pointer: Value) -> int:
        """The memory effects of reading and writing through a pointer."""
        pointers = self.summary.pointers
        start = pointers.place(pointer).root
        if (bits := self._locations.get(start)) is None:
            roots = pointers.roots(start)
            bits = 0 if roots is not None else _ANYWHERE
            for root in roots or ():
                if root in pointers.body.parameter_index:
                    bits |= READ_WRITE << ARGUMENT
                elif root in self.summary.read_only:
                    bits |= WRITE << OTHER
                elif not pointers.is_alloca(root):
                    separate = is_global(root) or self.flow.is_fresh(root)
                    bits |= _ANYWHERE & ~(separate * READ_WRITE << ARGUMENT)
            self._locations[start] = bits
        return bits

    def causes(self) -> Iterator[Effect]:
        """Each instruction that adds to the function's effects. Calls come first."""
        flow, summary, body = self.flow, self.summary, self.summary.body
        for index, call in flow.calls.items():
            if flow.live[index]:
                yield from self._call_causes(index, call)
        for index in summary.accesses:
            if flow.live[index] and index not in summary.pointers.slots:
                op, _, form, args, _ = body.instructions[index]
                plain = op in ("load", "store") and form.orderings in ((), ("unordered",))
                access = (READ if op == "load" else WRITE) if plain else READ_WRITE
                memory = self.location(args[ADDRESS_SLOT[op]]) & access * READS_ALL
                if "volatile" in form.flags:
                    yield Effect(index, "volatile", SYNCS | HANGS, memory | READ_WRITE << facts.INACCESSIBLE)
                if form.orderings and synchronises(form):
                    yield Effect(index, "ordering", SYNCS, facts.ANY_MEMORY)
                elif memory:
                    yield Effect(index, "access", 0, memory)
        for index in [index for index, each in enumerate(body.instructions) if each[0] in _RARE and flow.live[index]]:
            op = body.instructions[index].op
            if op in ("ret", "fence"):
                yield (
                    Effect(index, op, facts.RETURNS)
                    if op == "ret"
                    else Effect(index, "ordering", SYNCS, facts.ANY_MEMORY)
                )
            elif op == "resume" or (op in ("catchswitch", "cleanupret") and self._unwinds_to_caller(index)):
                yield Effect(index, "resume", facts.UNWINDS)
            elif op != "catchswitch":
                yield Effect(index, "access", 0, facts.ANY_MEMORY)
        for source, _ in flow.endless_edges:
            yield Effect(body.blocks[source].stop - 1, "loop", HANGS)

    def _unwinds_to_caller(self, index: int) -> bool:
        body = self.summary.body
        targets = body.cfg.successors[body.block_of[index]]
        return not targets or body.instructions[self.flow.first_non_phi(targets[-1])].op == "catchpad"

    def _call_causes(self, index: int, call: Behaviour) -> Iterator[Effect]:
        site, (_, _, form, args, _) = self.summary.sites[index], self.summary.body.instructions[index]
        memory = call.memory & ~(READ_WRITE << ARGUMENT)
        if site.traits.added_memory & READ_WRITE << OTHER or call.memory & READ_WRITE << OTHER:
            # The callee may reach an argument of ours through a copy that was captured.
            memory |= (call.memory >> OTHER & READ_WRITE) << ARGUMENT
        for slot, argument in enumerate(call.arguments):
            # Null is an ordinary address in another space, and to a callee with `null_pointer_is_valid`.
            if form.types[slot].scalar.kind == "ptr" and (args[slot] != "null" or site.intrinsic or not site.library):
                access = argument.access | ("byval" in site.parameters[slot]) * READ
                memory |= self.location(args[slot]) & access * READS_ALL
        yield Effect(index, "call", self.flow.call_effects(index), memory)
        if site.target in self.cyclic:
            # The solver is optimistic around a cycle, which cannot show that the cycle ends.
            bound = "mustprogress" in self.summary.attributes and self.flow.is_silent
            ends = bound or not site.written.effects & HANGS
            yield Effect(index, "recursion", facts.RECURSES | (0 if ends else HANGS))

    def _returns_fresh(self) -> bool:
        returns = self.returns
        return self.summary.traits.result == "ptr" and all(self.flow.is_fresh(value) for _, value in returns)

    @cached_property
    def returns(self) -> list[tuple[int, Value]]:
        body = self.summary.body
        ends = [(block.stop - 1, body.instructions[block.stop - 1]) for block in body.blocks]
        return [(i, last.args[0]) for i, last in ends if last.op == "ret" and last.args and self.flow.live[i]]

    @cached_property
    def _before_a_free(self) -> tuple[set[int], dict[int, int]]:
        """The blocks after which something may be freed, and the last instruction of each block that may free."""
        last = {self.summary.body.block_of[index]: index for index in sorted(self.freeing)}
        predecessors = reverse(self.flow.successors)
        return reach(predecessors, [source for block in last for source in predecessors[block]]), last

    def escapes_before_a_free(self, name: str) -> int | None:
        """A capture after which a call may free the copy."""
        for use in capturing(self.trace(name), WRITE_PROVENANCE) if self.freeing else ():
            blocks, last = self._before_a_free
            block = self.summary.body.block_of[use.at]
            if block in blocks or last.get(block, -1) > use.at or self.summary.returns_twice is not None:
                return use.at
        return None

    def _argument(self, name: str) -> Argument:
        found = self.trace(name)
        captures, access, hazards, stated = found.captures, 0, 0, placement.derived_align(self.flow, found)
        for use in found.uses:
            access |= use.access
            hazards |= placement.hazards(self.flow, use)
            stated = max(stated, placement.stated_align(self.flow, use))
        if captures & facts.PROVENANCE:
            access |= READ_WRITE if captures & WRITE_PROVENANCE else READ
        freed = any(use.freed for use in found.uses) or self.escapes_before_a_free(name) is not None
        return Argument(captures, access, freed, hazards, stated)
