"""Heap to stack: may an allocation become one alloca in the entry block?

By either of two arguments: no use lets the pointer outlive the frame or be freed elsewhere; or its free must run, so
that any copy is dead by then. The second never holds on a GPU, where other threads cannot reach this thread's stack.
"""

from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from irls.analysis.attributes.captures import Trace, Use
from irls.analysis.attributes.effects import Evaluation
from irls.analysis.findings import placement, refusals
from irls.analysis.meanings import REFUSE
from irls.analysis.memory.pointers import NULLS, Place
from irls.analysis.solve import facts
from irls.analysis.solve.libcalls import Allocator
from irls.analysis.solve.reach import Promises
from irls.analysis.solve.summary import Summary
from irls.ir.cfg import reach
from irls.ir.values import Value

FUNDAMENTAL_ALIGN = 16
"""What malloc gives on 64-bit targets, and more than it gives elsewhere."""
LARGEST = 2**31 - 1
SHARED = "__kmpc_alloc_shared"
_MOST_BLOCKS = 2000


class Obstacle(NamedTuple):
    """`use` is how the pointer escapes, and `skips_free` where control may then leave without its free."""

    rule: str
    at: int
    use: Use | None = None
    skips_free: int | None = None
    word: str = ""


@dataclass(frozen=True)
class Allocation:
    index: int
    name: str
    family: str
    size: int = 0
    align: int = FUNDAMENTAL_ALIGN
    zeroed: bool = False
    frees: tuple[int, ...] = ()
    untail: tuple[int, ...] = ()
    markers: tuple[int, ...] = ()
    obstacle: Obstacle | None = None
    escape: Use | None = None
    """For one that moves although it escapes, because its free must run."""


class _Candidate:
    def __init__(
        self, evaluation: Evaluation, index: int, allocator: Allocator, recursive: bool, promises: Promises
    ) -> None:
        self.recursive, self.promises = recursive, promises
        self.evaluation, self.flow, self.summary = evaluation, evaluation.flow, evaluation.summary
        self.body, self.index, self.allocator = self.summary.body, index, allocator
        self.name = self.body.names[index] or ""
        self.on_gpu = self.summary.on_gpu or "on-gpu" in self.summary.meaning.heap or allocator.family == SHARED

    def constant(self, slot: int) -> int | None:
        _, _, form, args, _ = self.body.instructions[self.index]
        return self.flow.constants.of(args[slot], form.types[slot])

    def operand(self, use: Use) -> Value:
        return self.body.instructions[use.at].args[use.slot]

    def is_only_this(self, value: Value, *, or_null: bool) -> bool:
        roots = self.summary.pointers.roots(value)
        return roots is not None and all(root == self.name or (or_null and root in NULLS) for root in roots)

    def call_obstacle(self, size: int | None, align: int | None, limit: int | None) -> str:
        op, _, form, _, _ = self.body.instructions[self.index]
        assert form.call and form.result
        rules = {
            "layout": not self.summary.layout_known,
            "contents": not self.allocator.contents,
            "size-unknown": size is None,
            "size-zero": size == 0,
            "size-over": (size or 0) > min(LARGEST, LARGEST if limit is None else limit),
            "align-unknown": not align or align & (align - 1) != 0 or align > facts.MAX_ALIGN,
            "address-space": form.result.size not in (0, self.summary.stack_space),
            "call-form": op == "callbr"
            or "musttail" in form.flags
            or any(b.tag != "funclet" for b in form.call.bundles),
            "recursive": self.recursive,
        }
        return next((rule for rule, applies in rules.items() if applies), "")

    def use_obstacle(self, use: Use) -> str:
        """What rules the move out by either argument."""
        _, _, form, _, _ = self.body.instructions[use.at]
        site = self.summary.sites.get(use.at)
        if use.rule == "free" and site and site.allocator:
            assert form.call
            if site.allocator.kind != "free":
                return "resized"
            if not self.allocator.family or site.allocator.family != self.allocator.family:
                return "other-family"
            if use.shifted or not self.is_only_this(self.operand(use), or_null=True):
                return "shared-free"
            if (
                "musttail" in form.flags
                or self.body.names[use.at]
                or any(b.tag != "funclet" for b in form.call.bundles)
            ):
                return "call-form"
        elif site and refusals.must_stay_tail(self.summary, use.at):
            return "musttail"
        elif site and "marker" in site.meaning.heap and not self.is_only_this(self.operand(use), or_null=False):
            return "shared-marker"
        hazards = placement.hazards(self.flow, use)
        if hazards & facts.REFUSED:
            return "word" if refusals.refusing_word(self.summary, use.at) else "word-in-callee"
        return (
            "address-space" if hazards & facts.CAST else "gpu-atomic" if self.on_gpu and hazards & facts.ATOMIC else ""
        )

    def escapes(self, use: Use) -> bool:
        if use.rule == "free":
            return False
        if use.rule == "compare":
            return not all(self.is_only_this(arg, or_null=False) for arg in self.body.instructions[use.at].args)
        lends = self.on_gpu and placement.hazards(self.flow, use) & facts.LENT
        return bool(use.captures & ~facts.IS_NULL or use.freed or lends)

    def skips_free(self, frees: list[int], *, only_turns: bool) -> int | None:
        """Where a path from the call may leave, hang or come back to the call, without freeing this very object.

        With `only_turns`, only coming back counts.
        """
        body, flow, summary = self.body, self.flow, self.summary
        exact: dict[int, list[int]] = {}
        for call in frees:
            if summary.pointers.place(body.instructions[call].args[summary.sites[call].frees or 0]) == Place(self.name):
                exact.setdefault(body.block_of[call], []).append(call)
        block, seen, endless = body.block_of[self.index], set[int](), flow.endless_edges
        is_invoke = body.instructions[self.index].op == "invoke"
        pending = [body.blocks[body.cfg.successors[block][0]].first if is_invoke else self.index + 1]
        while pending:
            first = pending.pop()
            block = body.block_of[first]
            last = body.blocks[block].stop - 1
            free = next((free for free in exact.get(block, ()) if free >= first), None)
            stop = last + 1 if free is None else free
            barrier = None if only_turns else flow.next_barrier(first, stop)
            if barrier is not None and not (barrier == last and self._lands(last)):
                return barrier
            if first <= self.index < stop or len(seen) > _MOST_BLOCKS:
                return self.index
            if free is None:
                targets = self._while_allocated(block)
                leaves = body.instructions[last].op in ("ret", "resume", "cleanupret", "catchswitch")
                if not only_turns and (leaves or any((block, target) in endless for target in targets)):
                    return last
                pending += [body.blocks[target].first for target in targets if target not in seen]
                seen.update(targets)
        return None

    def _lands(self, index: int) -> bool:
        """Whether an invoke surely goes on at one of its two labels."""
        if self.body.instructions[index].op != "invoke" or self.flow.calls[index].effects & facts.HANGS:
            return False
        return self.flow.catches_all(index) or "cleanup" in self.flow.pad_of(index).form.flags

    def _while_allocated(self, block: int) -> list[int]:
        """The successors, without the one that is taken only when the allocation failed."""
        targets, last, pointers = self.flow.successors[block], self.body.terminator(block), self.summary.pointers
        found = pointers.defining(last.args[0]) if last and last.op == "br" and len(targets) == 2 else None
        if found is None or found[1].op != "icmp" or found[1].form.predicate not in ("eq", "ne"):
            return targets
        tests_null = set(map(pointers.place, found[1].args)) == {Place(self.name), Place("null")}
        return [targets[found[1].form.predicate == "eq"]] if tests_null else targets

    def carried_over(self, found: Trace) -> int | None:
        """A value that may still hold the previous turn's object when the call runs again."""
        pointers = self.summary.pointers
        if self.body.cfg.cycle[self.body.block_of[self.index]] < 0:
            return None
        for name in found.derived:
            index = self.body.defs[name]
            # What was stored before the call is the previous turn's.
            reloaded = index in pointers.slots and not (
                name in pointers.copies
                and all(self.body.instruction_dominates(self.index, store) for store in pointers.slots[index].stores)
            )
            if name != self.name and (reloaded or self._outlives_the_call(name)):
                return index
        return None

    def _outlives_the_call(self, name: str) -> bool:
        """Whether a use of the value can follow the call with no new definition between them."""
        body, defined = self.body, self.body.defs[name]
        if body.instruction_dominates(self.index, defined):
            return False
        home, successors = body.block_of[self.index], body.cfg.successors
        after = reach(successors, successors[home], avoiding=body.block_of[defined])
        for user, slot in body.users.get(name, ()):
            op, _, _, args, _ = body.instructions[user]
            at = body.blocks[body.labels[str(args[slot + 1])]].stop - 1 if op == "phi" else user
            if body.block_of[at] in after or (body.block_of[at] == home and at >= self.index):
                return True
        return False

    def word_obstacle(self) -> Obstacle | None:
        summary = self.summary
        if word := summary.meaning.heap.get(REFUSE) or summary.opaque:
            return Obstacle("opaque", self.index, word=word)
        if word := refusals.refusing_word(summary, self.index):
            return Obstacle("word", self.index, word=word)
        if (twice := summary.returns_twice) is not None:
            word = summary.sites[twice].meaning.facts.get(REFUSE, "")
            return Obstacle("word" if word else "returns-twice", twice, word=word)
        return None

    def unseen_obstacle(self, unseen: bool, escapes: bool) -> Obstacle | None:
        """What the code that gets the object, and that was not followed, may take for granted."""
        reused = self.allocator.contents == "zeroed" or self.body.cfg.cycle[self.body.block_of[self.index]] >= 0
        if (unseen or escapes) and reused and self.promises.unchanging:
            return Obstacle("promise", self.index, word=self.promises.unchanging)
        hidden = escapes and refusals.hides_alignment(self.summary.sites[self.index])
        return Obstacle("align-hidden", self.index) if hidden else None

    def decide(self, limit: int | None, tail_calls: tuple[int, ...]) -> Allocation:
        allocator, instructions, sites = self.allocator, self.body.instructions, self.summary.sites
        factors = [self.constant(slot) for slot in allocator.sizes]
        size = prod(factor or 0 for factor in factors) if factors and None not in factors else None
        align = 1 if allocator.align is None else self.constant(allocator.align)
        plain = Allocation(self.index, self.name, allocator.family, size or 0)
        if obstacle := self.word_obstacle():
            return replace(plain, obstacle=obstacle)
        if rule := self.call_obstacle(size, align, limit):
            return replace(plain, obstacle=Obstacle(rule, self.index))
        found = self.evaluation.trace(self.name)
        for use in found.uses:
            if rule := self.use_obstacle(use):
                return replace(
                    plain, obstacle=Obstacle(rule, use.at, word=refusals.refusing_word(self.summary, use.at))
                )
        frees = [use.at for use in found.uses if use.rule == "free"]
        escape = next(filter(self.escapes, found.uses), None)
        untail = [use.at for use in found.uses if use.rule != "free" and "tail" in instructions[use.at].form.flags]
        if escape:
            skips = None if self.on_gpu or not frees else self.skips_free(frees, only_turns=False)
            if self.on_gpu or not frees or skips is not None:
                return replace(
                    plain, obstacle=Obstacle("gpu-escapes" if self.on_gpu else "escapes", escape.at, escape, skips)
                )
        elif (carrier := self.carried_over(found)) is not None and self.skips_free(frees, only_turns=True) is not None:
            return replace(plain, obstacle=Obstacle("overlaps", carrier))
        for call in tail_calls if escape else ():
            if refusals.must_stay_tail(self.summary, call):
                return replace(plain, obstacle=Obstacle("musttail", call))
        unseen = any(placement.hazards(self.flow, use) & facts.UNSEEN for use in found.uses if use.rule != "free")
        if obstacle := self.unseen_obstacle(unseen, escape is not None):
            return replace(plain, obstacle=obstacle)
        stated = [placement.stated_align(self.flow, use) for use in found.uses]
        if unseen and refusals.hides_alignment(sites[self.index]):
            stated += [self.promises.align, 1 << (size or 1).bit_length() - 1]
        align = max(FUNDAMENTAL_ALIGN, align or 1, placement.derived_align(self.flow, found), *stated)
        if align > max(FUNDAMENTAL_ALIGN, LARGEST if limit is None else limit):
            return replace(plain, align=align, obstacle=Obstacle("align-over", self.index))
        return replace(
            plain,
            align=align,
            zeroed=allocator.contents == "zeroed",
            frees=tuple(frees),
            untail=tail_calls if escape else tuple(dict.fromkeys(untail)),
            markers=tuple(u.at for u in found.uses if u.at in sites and sites[u.at].intrinsic.startswith("lifetime.")),
            escape=escape,
        )


def allocations(
    summary: Summary, evaluation: Evaluation, limit: int | None, recursive: bool, promises: Promises
) -> list[Allocation]:
    """Every allocation that can run. The last two are what `Reach` says of the function."""
    instructions, sites = summary.body.instructions, summary.sites
    found = [
        _Candidate(evaluation, index, site.allocator, recursive, promises)
        for index, site in sites.items()
        if site.allocator
        and site.allocator.kind == "alloc"
        and site.traits.result == "ptr"
        and evaluation.flow.live[index]
    ]
    if not found:
        return []
    tail_calls = tuple(index for index in sites if "tail" in instructions[index].form.flags)
    return [candidate.decide(limit, tail_calls) for candidate in found]
