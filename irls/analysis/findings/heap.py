"""Heap to stack: may an allocation become one alloca in the entry block?

By either of two arguments: no event lets the object outlive the frame or be freed elsewhere; or its free must run, so
that any copy is dead by then. The second never holds on a GPU, where other threads cannot reach this thread's stack.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from math import prod
from typing import NamedTuple

from irls.analysis.control.ranges import Ranges
from irls.analysis.findings.turns import Turns
from irls.analysis.meanings import REFUSE
from irls.analysis.memory.events import RELATIONS, Event, fate_of
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.ownership import Survival, Until
from irls.analysis.memory.placement import meaning_at, refusing_word
from irls.analysis.memory.places import NO_OBJECT
from irls.analysis.memory.pointers import may_hold_pointers
from irls.analysis.memory.spans import is_start
from irls.analysis.solve import facts, libcalls
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.reach import Promises
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.summary import Summary
from irls.ir.values import bare
from irls.lazy import cached_property

FUNDAMENTAL_ALIGN = 16
"""What malloc gives on 64-bit targets, and more than it gives elsewhere."""
LARGEST = 2**31 - 1
SHARED = "__kmpc_alloc_shared"


class Bar(Enum):
    """What keeps an allocation on the heap."""

    OPAQUE = auto()
    WORD = auto()
    WORD_IN_CALLEE = auto()
    RETURNS_TWICE = auto()
    LAYOUT = auto()
    CONTENTS = auto()
    SIZE_UNKNOWN = auto()
    SIZE_ZERO = auto()
    SIZE_OVER = auto()
    SIZE_MEASURED = auto()
    ALIGN_UNKNOWN = auto()
    ALIGN_OVER = auto()
    ALIGN_HIDDEN = auto()
    ALIGN_ASKEW = auto()
    ADDRESS_SPACE = auto()
    CALL_FORM = auto()
    OUTPUT = auto()
    RECURSIVE = auto()
    RESIZED = auto()
    HEAP_ONLY = auto()
    OTHER_FAMILY = auto()
    SHARED_FREE = auto()
    SILENT_FREE = auto()
    SHARED_MARKER = auto()
    MUSTTAIL = auto()
    GPU_ATOMIC = auto()
    PROMISE = auto()
    OVERLAPS = auto()
    ESCAPES = auto()
    GPU_ESCAPES = auto()


class Obstacle(NamedTuple):
    """`event` is how the pointer escapes, and `survival` where control may then leave without its free."""

    bar: Bar
    at: int
    event: Event | None = None
    survival: Survival | None = None
    word: str = ""


@dataclass(frozen=True)
class Allocation:
    index: int
    name: str
    family: str
    object: Object
    size: int | None = None
    """The most that it can be."""
    is_bound: bool = False
    """Whether it may be smaller."""
    align: int = FUNDAMENTAL_ALIGN
    zeroed: bool = False
    frees: tuple[int, ...] = ()
    untail: tuple[int, ...] = ()
    markers: tuple[int, ...] = ()
    obstacle: Obstacle | None = None
    escape: Event | None = None
    """For one that moves although it escapes, because its free must run."""


class _Function:
    """What the allocations of one function share."""

    def __init__(self, evaluation: Evaluation, limit: int | None, recursive: bool, promises: Promises) -> None:
        self.evaluation, self.summary, self.recursive, self.promises = (
            evaluation,
            evaluation.summary,
            recursive,
            promises,
        )
        self.limit = LARGEST if limit is None else min(limit, LARGEST)
        self.ranges, self.turns = Ranges(evaluation.flow), Turns(evaluation.model)

    @cached_property
    def tail_calls(self) -> tuple[int, ...]:
        return tuple([at for at in self.summary.sites if "tail" in self.summary.body.instructions[at].form.flags])

    @cached_property
    def guaranteed_tail_call(self) -> int | None:
        return next((at for at in self.summary.sites if _must_stay_tail(self.summary, at)), None)


def _must_stay_tail(summary: Summary, at: int) -> bool:
    """Whether a call that would lose its `tail` cannot, since the program counts on the frame being reused."""
    flags = summary.body.instructions[at].form.flags
    return "musttail" in flags or ("tail" in flags and "guaranteed-tail" in meaning_at(summary, at).heap)


def size_of(ranges: Ranges, summary: Summary, index: int) -> tuple[int | None, bool]:
    """The most bytes that an allocator's call gives, if anything bounds them, and whether it may give fewer."""
    site, (_, _, form, args, _) = summary.sites[index], summary.body.instructions[index]
    slots = site.allocator.sizes if site.allocator else ()
    if not slots or any(form.types[slot].kind != "int" for slot in slots):
        return None, True
    # `allocsize` says "at least", and the result may promise more.
    promised = max(site.result.get(word, 0) for word in ("dereferenceable", "dereferenceable_or_null"))
    factors = [ranges.of(args[at], form.types[at], index) for at in slots]
    least, most = (max(prod(ends), promised) for ends in zip(*factors, strict=True))
    return most if least == most or most <= LARGEST else None, least != most


class _Candidate:
    def __init__(self, function: _Function, made: Object) -> None:
        self.function, self.summary, self.object, self.index = function, function.summary, made, made.at
        self.body, self.site = self.summary.body, self.summary.sites[made.at]
        assert self.site.allocator
        self.allocator = self.site.allocator
        self.events = sorted(made.events, key=lambda event: event.at)
        self.on_gpu = self.summary.on_gpu or "on-gpu" in self.summary.meaning.heap or self.allocator.family == SHARED
        self.in_loop = self.body.cfg.cycle[self.body.block_of[self.index]] >= 0

    def word_obstacle(self) -> Obstacle | None:
        summary = self.summary
        if word := summary.meaning.heap.get(REFUSE) or summary.opaque:
            return Obstacle(Bar.OPAQUE, self.index, word=word)
        if word := refusing_word(self.site.meaning):
            return Obstacle(Bar.WORD, self.index, word=word)
        if (twice := summary.returns_twice) is not None:
            word = summary.sites[twice].meaning.facts.get(REFUSE, "")
            return Obstacle(Bar.WORD if word else Bar.RETURNS_TWICE, twice, word=word)
        return None

    def call_obstacle(self, size: int | None, is_bound: bool, align: int | None) -> Obstacle | None:
        form = self.body.instructions[self.index].form
        assert form.result
        bars = {
            Bar.LAYOUT: not self.summary.layout_known,
            Bar.CONTENTS: not self.allocator.contents,
            Bar.SIZE_UNKNOWN: size is None,
            Bar.SIZE_ZERO: size == 0,
            Bar.SIZE_OVER: (size or 0) > self.function.limit,
            Bar.SIZE_MEASURED: is_bound and self.function.promises.measures,
            Bar.ALIGN_UNKNOWN: not align or align & (align - 1) != 0 or align > facts.MAX_ALIGN,
            Bar.ADDRESS_SPACE: form.result.size not in (0, self.summary.stack_space),
            Bar.CALL_FORM: not self.is_removable(self.index),
            Bar.OUTPUT: self.has_output(self.index),
            # Even one that never runs would leave the slot dead until it does.
            Bar.SHARED_MARKER: self.function.promises.marks,
            Bar.RECURSIVE: self.function.recursive and not self.is_scoped,
        }
        return next((Obstacle(bar, self.index) for bar, applies in bars.items() if applies), None)

    def is_removable(self, call: int) -> bool:
        """Without one that never returns, code would run that the analyses have taken for dead."""
        form = self.body.instructions[call].form
        assert form.call
        is_plain = form.op != "callbr" and "musttail" not in form.flags
        returns = bool(self.function.evaluation.flow.calls[call].effects & facts.RETURNS)
        return is_plain and returns and all(bundle.tag == "funclet" for bundle in form.call.bundles)

    def has_output(self, call: int) -> bool:
        """Whether the call may write through another argument, such as a status, which would be lost with it."""
        summary, (_, _, form, args, _) = self.summary, self.body.instructions[call]
        for slot, fate in enumerate(self.function.evaluation.flow.calls[call].arguments):
            type_, root = form.types[slot], summary.places.place(args[slot]).root
            # No attribute speaks of a pointer inside an aggregate or a vector.
            writes = fate.access & facts.WRITE if type_.kind == "ptr" else may_hold_pointers(type_)
            is_fixed = root in NO_OBJECT or ((own := summary.statics.get(root)) and own.constant)
            if writes and not is_fixed and slot != summary.sites[call].frees:
                return True
        return False

    def event_bar(self, event: Event) -> Bar | None:
        """What rules the move out by either argument."""
        site, others = self.summary.sites.get(event.at), event.targets.places.keys() - {self.object}
        if event.rule is Rule.RESIZE:
            return Bar.RESIZED
        if event.rule is Rule.FREE and site and site.allocator:
            if not self.allocator.family or site.allocator.family != self.allocator.family:
                return Bar.OTHER_FAMILY
            if not is_start(event.offset(self.object)) or any(each.kind is not Kind.NULL for each in others):
                return Bar.SHARED_FREE
            if not self.is_removable(event.at) or self.body.names[event.at]:
                return Bar.CALL_FORM
            if self.has_output(event.at):
                return Bar.OUTPUT
        elif site and _must_stay_tail(self.summary, event.at):
            return Bar.MUSTTAIL
        elif event.fate.hazards & facts.DEALLOCATED:
            return Bar.SILENT_FREE
        hazards = event.fate.hazards
        if site and refusing_word(site.meaning):
            return Bar.WORD
        if hazards & facts.REFUSED:
            return Bar.WORD_IN_CALLEE if site else Bar.WORD
        if hazards & facts.CAST:
            return Bar.ADDRESS_SPACE
        return Bar.GPU_ATOMIC if self.on_gpu and hazards & facts.ATOMIC else None

    def event_obstacle(self) -> Obstacle | None:
        for event in self.events:
            if bar := self.event_bar(event):
                return Obstacle(bar, event.at, word=refusing_word(meaning_at(self.summary, event.at)))
        return None

    def escapes(self, event: Event) -> bool:
        """Where in the object two pointers lie says nothing of where the object does."""
        if event.rule is Rule.FREE:
            return False
        if event.rule in RELATIONS and event.other:
            sides = event.other[0].places.keys() - {self.object}
            # Null lies in no object, but arithmetic that may wrap can lead to it, or away from it.
            wraps = event.offset(self.object)[2] or self.function.evaluation.model.graph.leaves_null(event.other)
            with_null = event.rule is Rule.COMPARE and not wraps
            return any(not with_null or each.kind is not Kind.NULL for each in sides) or self._shows_a_wrap(event)
        freed = event.fate.freed and not self.is_scoped
        # No place within the object is null, wherever that lies.
        captures = event.captures(self.object) if event.offset(self.object)[2] else event.fate.captures
        return bool(captures & ~facts.IS_NULL or freed or event.rule is Rule.PENDING)

    def _shows_a_wrap(self, relation: Event) -> bool:
        """`p + k < p` gives the address away, where `k` may lead out of the object. `p + k == p` does not."""
        if not self._wanders:
            return False
        op, _, form, _, _ = self.body.instructions[relation.at]
        if op == "icmp" and form.predicate in ("eq", "ne"):
            return False
        start, stride, _ = relation.offset(self.object)
        size, _ = size_of(self.function.ranges, self.summary, self.index)
        # A callee's own offsets do not show here.
        return bool(relation.inside or stride) or not 0 <= start <= (size or 0)

    @cached_property
    def _wanders(self) -> bool:
        return any(event.fate.hazards & facts.WANDERS for event in self.events)

    @cached_property
    def is_scoped(self) -> bool:
        """Whether it is a variable that OpenMP has globalized, which only its own function frees, as the scope ends."""
        frees = [event.at for event in self.events if event.rule is Rule.FREE]
        if self.allocator.family != SHARED or any(e.fate.freed and self._frees_in_view(e) for e in self.events):
            return False
        return not self.function.evaluation.ownership.of_allocation(self.index, Until.EXIT, frees)

    def _frees_in_view(self, event: Event) -> bool:
        """Whether a callee may free it, other than by handing it to code of which nothing is known."""
        return event.rule is not Rule.FREE and not event.fate.hazards & facts.UNSEEN

    def lifetime_obstacle(self, escape: Event | None, frees: list[int]) -> Obstacle | None:
        function, ownership = self.function, self.function.evaluation.ownership
        if escape is None:
            carrier = function.turns.carrier(self.object) if self.in_loop else None
            overlaps = carrier is not None and ownership.of_allocation(self.index, Until.NEXT_TURN, frees)
            return Obstacle(Bar.OVERLAPS, carrier) if carrier is not None and overlaps else None
        if self.on_gpu or not frees:
            return Obstacle(Bar.GPU_ESCAPES if self.on_gpu else Bar.ESCAPES, escape.at, escape)
        if survival := ownership.of_allocation(self.index, Until.ANY_END, frees):
            return Obstacle(Bar.ESCAPES, escape.at, escape, survival)
        # A `realloc` that fails leaves the object to its free, but looks at the allocator's own header first.
        if resize := next((event for event in self.events if event.fate.is_remade), None):
            return Obstacle(Bar.RESIZED, resize.at)
        call = function.guaranteed_tail_call
        return None if call is None else Obstacle(Bar.MUSTTAIL, call)

    @property
    def hides_alignment(self) -> bool:
        """Whether the allocator may give more alignment than it states, which code out of view may count on.

        Its family does not tell: `valloc` is of `malloc`'s. And an `allockind` may leave out `allocalign`.
        """
        routine = libcalls.LIBRARY.get(bare(self.site.target or "@"))
        is_ordinary = routine and routine.allocator and routine.allocator.align is None
        return self.allocator.align is None and not is_ordinary and "align" not in self.site.result

    def is_askew(self, asked: int) -> bool:
        """Whether a program's own allocator may align a place past the start, as for a payload behind a tag."""
        if self.site.is_known_allocator:
            return False
        fate = fate_of(self.object, self.events)
        return bool(fate.hazards & facts.ASKEW) and fate.stated_align > max(asked, self.site.result.get("align", 1))

    def unseen_obstacle(self, unseen: bool, escapes: bool) -> Obstacle | None:
        """What the code that gets the object, and that was not followed, may take for granted."""
        if (unseen or escapes) and (word := self.function.promises.heap_only):
            return Obstacle(Bar.HEAP_ONLY, self.index, word=word)
        # A copy that has got out comes back as a pointer to anything, so its `realloc` is no event on this object.
        if (self.object.escaped or self.object.shared) and (word := self.function.promises.resizer):
            return Obstacle(Bar.HEAP_ONLY, self.index, word=word)
        promises = self.function.promises
        word = promises.constant_tag or promises.unchanging * (unseen or escapes)
        if word and (self.allocator.contents == "zeroed" or self.in_loop):
            return Obstacle(Bar.PROMISE, self.index, word=word)
        return Obstacle(Bar.ALIGN_HIDDEN, self.index) if escapes and self.hides_alignment else None

    def decide(self) -> Allocation:
        function, allocator, (_, _, form, args, _) = self.function, self.allocator, self.body.instructions[self.index]
        size, is_bound = size_of(function.ranges, self.summary, self.index)
        slot = allocator.align
        align = 1 if slot is None else function.evaluation.flow.constants.of(args[slot], form.types[slot])
        plain = Allocation(self.index, self.object.name, allocator.family, self.object, size, is_bound)
        if obstacle := self.word_obstacle() or self.call_obstacle(size, is_bound, align) or self.event_obstacle():
            return replace(plain, obstacle=obstacle)
        frees = [event.at for event in self.events if event.rule is Rule.FREE]
        uses = [event for event in self.events if event.rule is not Rule.FREE]
        escape = next(filter(self.escapes, uses), None)
        assert escape or not (self.object.escaped or self.object.shared)
        unseen = any(event.fate.hazards & facts.UNSEEN for event in uses if event.at != self.index)
        if obstacle := self.lifetime_obstacle(escape, frees) or self.unseen_obstacle(unseen, escape is not None):
            return replace(plain, obstacle=obstacle)
        if self.is_askew(align or 1):
            return replace(plain, obstacle=Obstacle(Bar.ALIGN_ASKEW, self.index))
        stated = [event.fate.stated_align for event in self.events]
        if unseen and self.hides_alignment:
            stated += [function.promises.align, 1 << (size or 1).bit_length() - 1]
        align = max(FUNDAMENTAL_ALIGN, align or 1, *stated)
        if align > max(FUNDAMENTAL_ALIGN, function.limit):
            return replace(plain, align=align, obstacle=Obstacle(Bar.ALIGN_OVER, self.index))
        tails = dict.fromkeys(event.at for event in uses if "tail" in self.body.instructions[event.at].form.flags)
        return replace(
            plain,
            align=align,
            zeroed=allocator.contents == "zeroed",
            frees=tuple(frees),
            untail=function.tail_calls if escape else tuple(tails),
            markers=tuple(self.summary.markers.get(self.object.name, ())),
            escape=escape,
        )


def allocations(
    summary: Summary, evaluation: Evaluation, limit: int | None, recursive: bool, promises: Promises
) -> list[Allocation]:
    """Every call of an allocator that can run. The last two are what `Reach` says of the function."""
    function, found = _Function(evaluation, limit, recursive, promises), []
    for made in evaluation.model.graph.objects:
        site = summary.sites[made.at] if made.kind is Kind.HEAP and made.name else None
        if site and site.allocator and site.allocator.kind == "alloc" and site.traits.result == "ptr":
            found.append(_Candidate(function, made).decide())
    return sorted(found, key=lambda allocation: allocation.index)
