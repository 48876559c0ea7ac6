"""One solved function, as editors, explanations and edits see it. Everything here only reads the solution."""

from collections.abc import Callable

from irls.analysis.attributes.captures import capturing
from irls.analysis.attributes.deductions import AtCalls, Deduction, deduce, deduce_at_calls, raisable
from irls.analysis.attributes.known import Known
from irls.analysis.attributes.values import is_poisoned, passed_writable, written_parameters, written_result
from irls.analysis.findings import heap
from irls.analysis.findings.finding import Finding
from irls.analysis.findings.heap import Allocation
from irls.analysis.findings.inspection import consulted, inspect
from irls.analysis.findings.locality import Lifetime, despite_jumps, lifetimes, on_their_own_runs
from irls.analysis.findings.mistakes import mistakes
from irls.analysis.findings.overpromises import broken_promises
from irls.analysis.findings.promises import is_instrumentation
from irls.analysis.meanings import Meaning
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.placement import meaning_at
from irls.analysis.solve import facts, positions
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.facts import Behaviour
from irls.analysis.solve.reach import Promises
from irls.analysis.solve.sites import Site, settle
from irls.analysis.solve.solver import Solution
from irls.analysis.solve.vertex import Vertex
from irls.ir.dialect import Dialect
from irls.ir.values import Value
from irls.lazy import cached_property
from irls.settings import Settings
from irls.text import Note, Span

MOST_TRUSTED_CALLS = 300
"""In a function with more, lifetimes do not rely on `_odr` bodies: replaying them all would hold up every save."""


class Function:
    def __init__(self, node: Vertex, solution: Solution, settings: Settings, dialect: Callable[[], Dialect]) -> None:
        self.node, self.solution, self.settings, self._dialect = node, solution, settings, dialect
        self.name = node.name
        """By which the solution knows it. In another file of a project, that need not be its entity's."""
        self.module, self.scope, self.file = node.origin
        self.entity, self.summary, self.exact = node.entity, node.summary, node.exact
        self.header, self.body, self.attributes = node.summary.header, node.summary.body, node.summary.attributes
        self.evaluation, self.flow = node.evaluation, node.evaluation.flow
        self._followed: dict[str, tuple[Memory, Object | None]] = {}

    def other(self, name: str | None) -> "Function | None":
        """Another function of the module or its project, where it is defined and has no errors."""
        solution = self.solution.holding(name) if name else None
        return Function(solution.nodes[name], solution, self.settings, self._dialect) if name and solution else None

    def note(self, home: "Function", span: Span, message: str, symbol: str = "") -> Note:
        """On a span of this function, or of another `symbol` of its module, for a problem in `home`."""
        if self.file is None:
            return Note(message, *span, symbol or (None if self.entity is home.entity else self.entity.name))
        path, document = self.file
        return Note(message, 0, 0, spot=document.spot(path, self.module.symbols[symbol or self.entity.name], span))

    @property
    def dialect(self) -> Dialect:
        return self._dialect()

    @property
    def written(self) -> Behaviour:
        return settle(self.summary.written, None, self.summary.traits)

    @property
    def as_written(self) -> Behaviour:
        """What holds for this body, even where the linker may pick another."""
        found = self.evaluation.behaviour
        return found._replace(effects=found.effects & ~facts.RECURSES) if self.node.called_once else found

    @property
    def behaviour(self) -> Behaviour:
        """What callers may rely on."""
        return self.as_written if self.exact else self.written

    @property
    def parameters(self) -> tuple[Known, ...]:
        """What callers may rely on, like `result` and `returns_noalias`."""
        return self.node.parameters if self.exact else written_parameters(self.summary)

    @property
    def result(self) -> Known:
        return self.node.result

    @property
    def body_result(self) -> Known:
        """What holds for this body, even where the linker may pick another."""
        return positions.body_result(self.node)

    @property
    def returns_noalias(self) -> bool:
        return "noalias" in self.header.result or (self.exact and self.node.returns_fresh)

    @cached_property
    def said_at_calls(self) -> AtCalls:
        direct = [(caller.summary, index) for caller, index in self.node.callers] if self.exact else []
        # To find the other calls takes a look at every function, which is of use only before `noundef` is written.
        is_new = self.result.noundef and not written_result(self.summary).noundef
        others = self.solution.calls_through_pointers(self.header) if is_new and self.file is None else []
        return AtCalls(is_poisoned(self.result, [*direct, *others]), passed_writable(direct))

    def site(self, index: int) -> Site:
        return self.summary.sites[index]

    def meaning(self, index: int) -> Meaning:
        return meaning_at(self.summary, index)

    def call(self, index: int) -> Behaviour:
        call, site = self.flow.calls[index], self.summary.sites[index]
        if any("byval" in attributes for attributes in site.parameters):
            # The copy is read at the call, whatever the callee then does.
            pairs = zip(call.arguments, site.parameters, strict=True)
            arguments = tuple(each._replace(access=each.access | ("byval" in own) * facts.READ) for each, own in pairs)
            return call._replace(memory=call.memory | facts.READ << facts.ARGUMENT, arguments=arguments)
        return call

    def passes_control(self, index: int) -> bool:
        return self.flow.passes_control(index)

    def loop_ends(self, header: int) -> bool:
        return self.flow.loop_ends(header)

    def alignment(self, value: Value, at: int | None = None) -> int:
        return self.node.values.alignment(value, at)

    def follow(self, name: str) -> tuple[Memory, Object | None]:
        if name not in self._followed:
            self._followed[name] = self.evaluation.follow(name)
        return self._followed[name]

    @property
    def returns_twice(self) -> bool:
        return self.summary.returns_twice is not None

    @property
    def capturing(self) -> set[int]:
        """The instructions that may capture a parameter, an alloca or an allocation."""
        named = [each for each in self.evaluation.model.graph.objects if each.name and not each.static]
        return {event.at for each in named for event in capturing(each)}

    @property
    def allocates(self) -> bool:
        return any(site.allocator and site.allocator.kind == "alloc" for site in self.summary.sites.values())

    @cached_property
    def allocations(self) -> list[Allocation]:
        """The calls of allocators, which are all that could move to the stack."""
        if not self.allocates:
            return []
        # What lies below it can only add obstacles, and takes every callee's body to find out.
        inputs = self.evaluation, self.settings.heap_limit
        found = self.summary.remember(heap.allocations, *inputs, False, Promises())
        if all(each.obstacle for each in found):
            return found
        may_recurse, promises = self.solution.reach_of(self.name)
        recursive = may_recurse and bool(self.written.effects & facts.RECURSES)
        return self.summary.remember(heap.allocations, *inputs, recursive, promises)

    @cached_property
    def _allocation_at(self) -> dict[int, Allocation]:
        return {allocation.index: allocation for allocation in self.allocations}

    def allocation(self, index: int) -> Allocation | None:
        return self._allocation_at.get(index)

    @property
    def trusting(self) -> Evaluation:
        """For reports: relying on `_odr` bodies too, where it has few enough calls."""
        is_small = sum(not site.intrinsic for site in self.summary.sites.values()) <= MOST_TRUSTED_CALLS
        return self.solution.trusting.of(self.name) if is_small else self.evaluation

    def _lifetimes(self, trusting: bool) -> dict[int, Lifetime]:
        return self.summary.remember(lifetimes, self.trusting if trusting else self.evaluation)

    @property
    def allocating(self) -> list[int]:
        """Every call that gives fresh objects: allocators, `strdup`, `realloc`, and functions that hand one back."""
        return sorted(self._lifetimes(False).keys() | self._lifetimes(True).keys())

    def lifetime(self, index: int) -> Lifetime:
        """For one of `allocating`. It relies on `_odr` bodies only where that tells more."""
        strict = self._lifetimes(False).get(index)
        # A callee may also allocate in a body that only trust shows.
        settled = strict and strict.is_settled and self.site(index).allocator
        found = strict if settled else self._lifetimes(True).get(index) or strict
        assert found
        if found.takes_a_word and (trusted := self._lifetimes(True).get(index)) and not trusted.local:
            found = trusted
        if not found.is_settled:
            found = self.summary.remember(on_their_own_runs, found.evaluation).get(index, found)
        if found.local and found.event and self.solution.reach_of(self.name)[1].jumps:
            return despite_jumps(self.summary, found)
        return found

    @cached_property
    def broken_promises(self) -> list[Finding]:
        return inspect(self.node, self.solution, broken_promises)

    @property
    def findings(self) -> list[Finding]:
        """All its warnings, in the order of the text."""
        broken = [each for each in self.broken_promises if not is_instrumentation(each)]
        found = [*broken, *inspect(self.node, self.solution, mistakes)]
        return sorted(found, key=lambda finding: finding.at)

    @property
    def stands_alone(self) -> bool:
        """Whether it gets no heap object, and its warnings look for no body that the module has."""
        if any(each.kind is Kind.HEAP for each in self.evaluation.model.graph.objects):
            return False
        names = [name for find in (broken_promises, mistakes) for name in consulted(self.node, self.solution, find)]
        return not any(header and header.is_definition for header in map(self.scope.header, names))

    @property
    def raisable(self) -> list[tuple[int, int]]:
        return self.summary.remember(raisable, self.node.values)

    def _in_the_header(self, dialect: Dialect) -> list[Deduction]:
        node, leaves_file = self.node, self.name in self.solution.leaving
        inputs = self.as_written, node.values, self.body_result, node.returns_fresh, self.said_at_calls, self.exact
        return self.summary.remember(deduce, *inputs, leaves_file, dialect)

    def _at_calls(self) -> list[Deduction]:
        aligned = frozenset(
            (callee.name, slot, each.align)
            for callee in self.node.callees
            if callee
            for slot, each in enumerate(callee.parameters)
            if each.align > 1
        )
        return self.summary.remember(deduce_at_calls, self.node.values, aligned)

    def deductions(self, dialect: Dialect | None = None) -> list[Deduction]:
        found = self._in_the_header(dialect or self.dialect) + self._at_calls()
        # The author must first say which of the two is meant, the promise or the body.
        return [each._replace(writable=False) for each in found] if self.broken_promises else found

    @property
    def writable(self) -> list[Deduction]:
        """Nothing is written into the header of a body that can be replaced."""
        found = (self._in_the_header(self.dialect) if self.exact else []) + self._at_calls()
        return [each for each in found if each.writable] if found and not self.broken_promises else []
