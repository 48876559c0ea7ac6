"""A function's control flow once its callees are known: what each call may do, what can run, and which loops end."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping

from irls.analysis import meanings
from irls.analysis.control.constants import Constants, literal
from irls.analysis.control.order import Order
from irls.analysis.solve.facts import HANGS, READS_ALL, RETURNS, SYNCS, UNWINDS, WRITES_ALL, Behaviour
from irls.analysis.solve.sites import Site, settle
from irls.analysis.solve.summary import Summary
from irls.ir.cfg import reach, reverse
from irls.ir.instructions import ADDRESS_SLOT, Form, Instruction
from irls.ir.values import Const, Value, bare, is_global, leaves
from irls.lazy import cached_property

_CATCHING = frozenset(
    """__gxx_personality_v0 __gxx_personality_sj0 __gxx_personality_seh0 __xlcxx_personality_v1 __zos_cxx_personality_v2
    __objc_personality_v0 rust_eh_personality""".split()
)
"""The personalities to which `catch ptr null` and an empty filter mean every exception."""


def synchronises(form: Form) -> bool:
    return "synchronises" in meanings.of_form(form).facts


def is_unknown_intrinsic(site: Site) -> bool:
    """Whether it is a target's intrinsic, or another whose accesses may be atomic."""
    return site.is_refused_intrinsic or (bool(site.intrinsic) and "atomic" in site.meaning.heap)


class Flow:
    def __init__(self, summary: Summary, constants: Constants, callees: Mapping[str | None, Behaviour | None]) -> None:
        self.summary, self.body, self.constants = summary, summary.body, constants
        self.calls = {i: settle(s.written, callees.get(s.target), s.traits) for i, s in summary.sites.items()}
        self.live = bytearray(len(self.body.instructions))
        """Whether each instruction can run."""
        self.successors: list[list[int]] = [[] for _ in self.body.blocks]
        """The edges that can be taken."""
        last = sorted(i for i, call in self.calls.items() if not call.effects & RETURNS)
        pending, seen = [0], {0}
        while pending:
            block = pending.pop()
            _, first, stop, _ = self.body.blocks[block]
            at = bisect_left(last, first)
            if at < len(last) and last[at] < stop - 1:
                stop = last[at] + 1
            else:
                self.successors[block] = self._taken(stop - 1, self.body.cfg.successors[block])
            self.live[first:stop] = b"\1" * (stop - first)
            for following in self.successors[block]:
                if following not in seen:
                    seen.add(following)
                    pending.append(following)

    def _taken(self, index: int, targets: list[int]) -> list[int]:
        op, _, form, args, _ = self.body.instructions[index]
        if op == "invoke":
            effects = self.calls[index].effects
            # Under SEH a pad is also reached from a fault in a callee that is `nounwind`.
            funclet = self.body.instructions[self.first_non_phi(targets[1])].op != "landingpad"
            return targets[:1] * bool(effects & RETURNS) + targets[1:] * bool(effects & UNWINDS or funclet)
        if (
            op not in ("br", "switch")
            or len(targets) < 2
            or (known := self.constants.of(args[0], form.types[0])) is None
        ):
            return targets
        if op == "br":
            return [targets[not known]]
        cases = [literal(value, form.types[0]) for value in args[2::2]]
        return targets if None in cases else [targets[cases.index(known) + 1 if known in cases else 0]]

    def first_non_phi(self, block: int) -> int:
        index = self.body.blocks[block].first
        while self.body.instructions[index].op == "phi":
            index += 1
        return index

    def pad_of(self, invoke: int) -> Instruction:
        return self.body.instructions[self.first_non_phi(self.body.cfg.successors[self.body.block_of[invoke]][1])]

    def catches_all(self, invoke: int) -> bool:
        """A pad with only typed catches lets other exceptions through, with no `resume`.

        The personality says what a clause means. That of C ignores them, so the search for a handler goes on.
        """
        _, _, form, args, _ = self.pad_of(invoke)
        _, personality = self.summary.header.data.get("personality", (None, "null"))
        return not _CATCHING.isdisjoint(map(bare, filter(is_global, leaves(personality)))) and any(
            value == "null" if clause == "catch" else type_.kind == "array" and not type_.size
            for clause, type_, value in zip(form.clauses, form.types, args, strict=False)
        )

    def sees_every_exception(self, invoke: int) -> bool:
        return self.catches_all(invoke) or "cleanup" in self.pad_of(invoke).form.flags

    def narrow(self, index: int, effects: int) -> None:
        """For a call whose targets have become known. Its edges stay, and this must come before any question."""
        if (call := self.calls[index]).effects & ~effects:
            self.calls[index] = call._replace(effects=call.effects & effects)

    def through(self, call: int, without: Iterable[int]) -> "Flow":
        """The runs on which this call returns, less some instructions before it. It lies on no cycle."""
        part, own = Flow(self.summary, self.constants, {}), self.body.block_of[call]
        part.calls, part.successors, part.live = self.calls, self.successors.copy(), bytearray(len(self.live))
        if self.body.instructions[call].op == "invoke":
            part.successors[own] = self.body.cfg.successors[own][:1]
        leading, following = reach(reverse(self.successors), [own]), reach(part.successors, [own])
        for block, (_, first, stop, _) in enumerate(self.body.blocks):
            if block in following or block in leading:
                part.live[first:stop] = self.live[first:stop]
            if block not in following:
                part.successors[block] = [each for each in self.successors[block] if each in leading]
        for index in without:
            part.live[index] = False
        return part

    def edge_is_live(self, label: Value, block: int) -> bool:
        source = self.body.labels[str(label)]
        return self.successors[source] is self.body.cfg.successors[source] or block in self.successors[source]

    @cached_property
    def barriers(self) -> list[int]:
        """The instructions that may not pass control on, in order. A volatile load is one after LLVM 22."""
        instructions = self.body.instructions
        calls = [index for index, call in self.calls.items() if call.effects & (UNWINDS | HANGS)]
        return sorted(calls + [i for i in self.summary.accesses if "volatile" in instructions[i].form.flags])

    def next_barrier(self, first: int, stop: int) -> int | None:
        at = bisect_left(self.barriers, first)
        return self.barriers[at] if at < len(self.barriers) and self.barriers[at] < stop else None

    def _may_progress(self, index: int) -> bool:
        """Whether running for ever could be well defined because of this instruction."""
        op, _, form, args, _ = self.body.instructions[index]
        if call := self.calls.get(index):
            return self._call_may_progress(index, call)
        if op in ADDRESS_SLOT and not form.flags and not form.orderings:
            places = self.summary.places
            return op == "store" and not places.is_alloca(places.place(args[1]).root)
        return op in ADDRESS_SLOT or op == "fence"

    def _call_may_progress(self, index: int, call: Behaviour) -> bool:
        """Even with `nosync`, a read may be a monotonic load, by which a loop waits for another thread.

        It is known to be none only in the library, and in this function, whose accesses are judged one by one.
        """
        site, callee = self.summary.sites[index], self.body.instructions[index].callee
        if call.effects & SYNCS or (isinstance(callee, Const) and "sideeffect" in callee.words):
            return True
        if call.memory & WRITES_ALL:
            return not site.intrinsic.startswith("lifetime.")
        is_plain = site.library and not is_unknown_intrinsic(site)
        return bool(call.memory & READS_ALL) and not is_plain and site.target != self.summary.header.name

    @cached_property
    def is_silent(self) -> bool:
        """Whether nothing here counts as progress, so that `mustprogress` forbids running for ever."""
        return not any(live and self._may_progress(index) for index, live in enumerate(self.live))

    @cached_property
    def _progressing_loops(self) -> set[int]:
        loops, found = self.body.cfg.loops, set()
        for block, header in enumerate(loops.header):
            _, first, stop, _ = self.body.blocks[block]
            if (
                header >= 0
                and header not in found
                and any(self.live[i] and self._may_progress(i) for i in range(first, stop))
            ):
                while header >= 0 and header not in found:
                    found.add(header)
                    header = loops.outer[header]
        return found

    def loop_ends(self, header: int) -> bool:
        """Given that the loops and calls inside it do."""
        latches = self.body.cfg.loops.latches.get(header)
        if not latches or header in self.summary.counted:
            return bool(latches)
        bound = "mustprogress" in self.summary.attributes or self.summary.progressing.issuperset(latches)
        return bound and header not in self._progressing_loops

    @cached_property
    def endless_edges(self) -> list[tuple[int, int]]:
        """The edges that can be taken and close a cycle that may not end."""
        cfg = self.body.cfg
        edges = [(source, target) for source, target in cfg.retreating_edges if target in self.successors[source]]
        edges = [(a, b) for a, b in edges if not (cfg.dominators.dominates(b, a) and self.loop_ends(b))]
        return [] if edges and "mustprogress" in self.summary.attributes and self.is_silent else edges

    @cached_property
    def order(self) -> Order:
        return Order(self.body, self.successors, self.summary.returns_twice is not None)

    def passes_control(self, index: int) -> bool:
        return self.next_barrier(index, index + 1) is None and "?" not in self.body.instructions[index].form.flags
