"""What the kinds of warning share about one solved function, each part worked out only when it is first asked for.

All that a warning learns of other functions and of the module goes through a `Survey`, which records it. So the
warnings of a function stand for as long as its own evaluation and those answers do.
"""

from collections.abc import Callable
from math import prod
from typing import Generic, NamedTuple, TypeVar

from irls.analysis.control.constants import FOLDED
from irls.analysis.control.intervals import Bounds
from irls.analysis.control.ranges import Ranges
from irls.analysis.findings.finding import Chain, Link
from irls.analysis.findings.numbers import number
from irls.analysis.memory.events import Event
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.places import NULLS
from irls.analysis.memory.spans import Offset, shifted
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.linkage import EXACT_LINKAGES, ODR_LINKAGES
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.solver import Solution
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import Vertex
from irls.ir.definitions import Variable
from irls.ir.scope import Question, Scope, View
from irls.ir.types import Type
from irls.ir.values import Value, is_global, is_local
from irls.ir.words import FLOAT_BINARY, INTEGER_BINARY
from irls.lazy import cached_property

T = TypeVar("T")
MOST_CALLS = 4
"""How deep a chain goes into callees."""
FEWEST_STEPS = 1_200
"""With one more for each instruction, the budget of a function for following paths. Past it, irls says no more."""
OPTIMISED_SHARE = 6
"""Optimised code has many more paths that look wrong and cannot run, and gets only this fraction of the budget."""
_COPIES = ("memcpy", "memmove", "memcpy.inline", "@memcpy", "@memmove")
_COMPUTES = (FOLDED | INTEGER_BINARY | FLOAT_BINARY | {"getelementptr", "bitcast", "fcmp"}) - {
    *("select", "freeze", "udiv", "sdiv", "urem", "srem")
}
"""These hand poison on, and do nothing worse with it."""
_FILLS = ("memset", "memset.inline", "@memset")


class _Body(NamedTuple):
    evaluation: Evaluation
    scope: Scope


def _body(solution: Solution, name: str, trusting: bool) -> _Body | None:
    """A warning is a report, so it may rely on an `_odr` body. One in another file of the project is loaded."""
    if (holder := solution.holding(name)) is None or (node := holder.nodes[name]).summary.opaque:
        return None
    if not (node.exact or node.summary.header.linkage in ODR_LINKAGES):
        return None
    return _Body(holder.trusting.of(name) if trusting else node.evaluation, node.origin.scope)


class Survey:
    def __init__(self, solution: Solution, budget: int) -> None:
        self.optimised, self.budget, self._solution = solution.optimised, budget, solution
        self.inspections: dict[tuple[str, bool], Inspection | None] = {}
        self.asked: set[str] = set()
        """The functions of other files that `ask` has answered for."""
        self.unread: set[str] = set()
        """Those that `may_free` has said no of."""

    def may_free(self, name: str) -> bool:
        """Whether it takes the body to tell what a call of the function frees."""
        if self._solution.never_deallocates(name):
            self.unread.add(name)
        return name not in self.unread

    def body(self, name: str, trusting: bool = False) -> "Inspection | None":
        key = name, trusting
        if key not in self.inspections:
            found = _body(self._solution, name, trusting)
            self.inspections[key] = Inspection(name, *found, self) if found else None
        return self.inspections[key]

    def ask(self, question: Callable[["Inspection"], T], name: str) -> T | None:
        """Of one body alone, with plain data for an answer. That is kept, so that a save loads no other file for it."""
        solution = self._solution
        version = None if solution.node(name) else solution.version_of(name)
        if version is None or (known := solution.answers.get((question, name))) is None or known[0] != version:
            known = version, question(body) if (body := self.body(name)) else None
        if version is not None:
            solution.answers[question, name] = known
            self.asked.add(name)
        answer: T | None = known[1]
        return answer


def _size_of_type(scope: Scope, type_: Type) -> int | None:
    """A query."""
    extent = scope.extent(type_)
    return None if extent is None or extent.scalable else extent.stride


def _size_of_global(scope: Scope, name: str) -> int | None:
    """A query. Another definition may be larger, and a linker puts the globals of a section side by side."""
    found = scope.definition(name)
    if not isinstance(found, Variable) or found.initializer is None or "section" in found.words:
        return None
    return _size_of_type(scope, found.type) or None if found.linkage in EXACT_LINKAGES | ODR_LINKAGES else None


class Maker(NamedTuple):
    """Where a heap object comes from. The chain leads down to its allocator's call."""

    family: str
    chain: Chain


class Inspection:
    def __init__(self, name: str, evaluation: Evaluation, scope: Scope, survey: Survey) -> None:
        self.evaluation, self.survey, self.scope = evaluation, survey, View(scope)
        self.summary, self.flow, self.model = evaluation.summary, evaluation.flow, evaluation.model
        self.body, self.places, self.name = self.summary.body, self.summary.places, name
        self._sizes: dict[Object, int | None] = {}

    def link(self, role: str, at: int | None, subject: Value = "") -> Link:
        return Link(role, self.name, at, str(subject))

    def called(self, call: int) -> str | None:
        """The one function of the program that the call can reach."""
        site, outcome = self.summary.sites[call], self.model.calls.outcomes.get(call)
        if site.intrinsic or site.library or site.allocator or outcome is None:
            return None
        if site.target is None and outcome.is_followed and len(outcome.targets) == 1:
            return next(iter(outcome.targets))
        return site.target

    def callee(self, call: int) -> "Inspection | None":
        """The same, where its body counts."""
        return self.survey.body(name) if (name := self.called(call)) else None

    def constant(self, at: int, slot: int) -> int | None:
        _, _, form, args, _ = self.body.instructions[at]
        return number(self.flow, self.scope, args[slot], form.types[slot])

    def copied(self, at: int) -> int | None:
        """For a `memcpy` or `memmove`, its length if that is a constant."""
        site = self.summary.sites.get(at)
        is_copy = site and site.library and (site.intrinsic or site.target) in _COPIES
        return self.constant(at, 2) if is_copy else None

    def zeroed(self, at: int) -> int | None:
        """For a `memset` to 0, its length if that is a constant."""
        site = self.summary.sites.get(at)
        is_fill = site and site.library and (site.intrinsic or site.target) in _FILLS
        return self.constant(at, 2) if is_fill and self.constant(at, 1) == 0 else None

    def pointees(self, value: Value) -> dict[Object, Offset]:
        """All that it may point into, null aside."""
        targets, shift = self.model.pointer(value)
        return {each: shifted(offset, shift) for each, offset in targets.places.items() if each.kind is not Kind.NULL}

    def sole(self, value: Value) -> tuple[Object, Offset] | None:
        """The object that it points into, unless it is null."""
        found = self.pointees(value)
        return next(iter(found.items())) if len(found) == 1 else None

    def surely_into(self, value: Value) -> tuple[Object, int] | None:
        """Its object and offset, where the model gives it no other, and one run of the function has only one such."""
        targets, shift = self.model.pointer(value)
        if len(targets.places) != 1:
            return None
        [(target, offset)] = targets.places.items()
        start, stride, _ = shifted(offset, shift)
        is_single = target.kind is Kind.PARAMETER or (
            target.is_new and self.body.cfg.cycle[self.body.block_of[target.at]] < 0
        )
        return (target, start) if target.name and is_single and not stride else None

    def spelled(self, value: Value) -> str:
        """An operand's name, or the name that a constant expression is based on."""
        root = value if is_local(value) or is_global(value) else self.places.place(value).root
        return root if isinstance(root, str) else "the pointer"

    def is_on_the_stack(self, target: Object) -> bool:
        """Whether it is an alloca of this function, or a parameter that is its own copy."""
        if target.kind is Kind.PARAMETER:
            return "byval" in self.body.parameters[self.body.parameter_index[target.name]].attributes
        return target.kind is Kind.FRAME and bool(target.name)

    def size_of(self, target: Object) -> int | None:
        """In bytes, where it is a constant."""
        if target not in self._sizes:
            self._sizes[target] = self._size_of(target)
        return self._sizes[target]

    def _size_of(self, target: Object) -> int | None:
        if target.kind is Kind.GLOBAL:
            return self.scope.ask(_size_of_global, target.name)
        if target.kind is Kind.HEAP:
            factors = self._factors(target)
        elif not self.is_on_the_stack(target):
            return None
        elif target.kind is Kind.PARAMETER:
            copied = self.body.parameters[self.body.parameter_index[target.name]].attributes["byval"]
            factors = [copied and self.scope.ask(_size_of_type, copied)]
        else:
            _, _, form, args, _ = self.body.instructions[target.at]
            factors = [self.scope.ask(_size_of_type, form.type), self.constant(target.at, 0) if args else 1]
        known = [each for each in factors if each is not None]
        return prod(known) if known and known == factors else None

    def _factors(self, target: Object) -> list[int | None]:
        """Of a heap object's size, through functions that return their one allocation."""
        inspection, known = self, dict[Value, int | None]()
        for _ in range(MOST_CALLS):
            at, args = target.at, inspection.body.instructions[target.at].args
            passed = [
                known.get(inspection.ranges.source(value), inspection.constant(at, slot))
                for slot, value in enumerate(args)
            ]
            if allocator := inspection.summary.sites[at].allocator:
                return [passed[slot] for slot in allocator.sizes]
            callee = inspection.callee(at) if target in inspection.pointees(inspection.body.names[at] or "") else None
            fresh = [each for each in callee.model.graph.returned.places if each.kind is Kind.HEAP] if callee else []
            if callee is None or len(fresh) != 1 or callee.name in inspection.evaluation.callees.cyclic:
                break
            names = (each.name for each in callee.body.parameters)
            inspection, target, known = callee, fresh[0], dict(zip(names, passed, strict=False))
        return []

    def label(self, target: Object) -> str:
        return target.name or self.body.names[target.at] or "the object"

    def made(self, target: Object) -> Chain:
        """Where an object is allocated or defined, if that is in view."""
        if target.kind is Kind.GLOBAL:
            return (Link("defined", target.name, None, target.name),)
        if origin := self.origin(target):
            return origin.chain
        if target.is_new:
            return (self.link("allocated", target.at, self.label(target)),)
        return (self.link("copied", None, target.name),) * self.is_on_the_stack(target)

    def origin(self, target: Object) -> Maker | None:
        """For a heap object that its call returns, if one family of allocators is behind it."""
        inspection, chain = self, list[Link]()
        for _ in range(MOST_CALLS):
            name = inspection.body.names[target.at] if target.kind is Kind.HEAP else None
            if name is None or target not in inspection.pointees(name):
                return None
            chain.append(inspection.link("allocated", target.at, name))
            if allocator := inspection.summary.sites[target.at].allocator:
                return Maker(allocator.family, tuple(chain))
            callee = inspection.callee(target.at)
            fresh = [each for each in callee.model.graph.returned.places if each.kind is Kind.HEAP] if callee else []
            if callee is None or not fresh or len({callee.maker(each) for each in fresh}) > 1:
                return None
            inspection, target = callee, fresh[0]
        return None

    def maker(self, target: Object) -> str | int:
        site = self.summary.sites[target.at]
        return site.allocator.family if site.allocator else site.target or target.at

    @cached_property
    def events(self) -> dict[int, list[Event]]:
        found: dict[int, list[Event]] = {}
        for event in self.model.graph.events:
            found.setdefault(event.at, []).append(event)
        return found

    @cached_property
    def exits(self) -> list[int]:
        """Where control leaves by an instruction of its own: not a call that throws, nor one that ends the program."""
        instructions, ends = self.body.instructions, (block.stop - 1 for block in self.body.blocks)
        return [at for at in ends if self.flow.live[at] and instructions[at].op in ("ret", "resume")]

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges(self.flow)

    @cached_property
    def result(self) -> Bounds | None:
        """What the function can return, where that is an integer."""
        type_, returns = self.summary.header.type.parts[0], self.evaluation.returns
        if type_.kind != "int" or not returns:
            return None
        lows, highs = zip(*(self.ranges.of(value, type_, at) for at, value in returns), strict=True)
        return min(lows), max(highs)

    @cached_property
    def null_edges(self) -> dict[Value, list[tuple[int, int]]]:
        """For each root that is tested, the blocks that are entered only where it is null, and the branch."""
        body, found = self.body, dict[Value, list[tuple[int, int]]]()
        for block, targets in enumerate(self.flow.successors):
            last = body.blocks[block].stop - 1
            test = self.places.defining(body.instructions[last].args[0]) if len(targets) == 2 else None
            if test and body.instructions[last].op == "br" and test[1].op == "icmp" and test[1].args[1] == "null":
                place, target = self.places.place(test[1].args[0]), targets[test[1].form.predicate != "eq"]
                if test[1].form.predicate in ("eq", "ne") and place.is_root and len(body.cfg.predecessors[target]) == 1:
                    found.setdefault(place.root, []).append((target, last))
        return found

    def cut_null_test(self, test: int, edges: list[list[int]], null: bool) -> bool:
        """Takes out of `edges` those on which a comparison with null finds null, or else the others."""
        op, _, form, args, _ = self.body.instructions[test]
        if op != "icmp" or form.predicate not in ("eq", "ne") or not any(each in NULLS for each in args):
            return False
        branches = [user for user, _ in self.users(test) if self.body.instructions[user].op == "br"]
        for block in (self.body.block_of[user] for user in branches):
            kept = self.body.cfg.successors[block][(form.predicate == "eq") == null]
            edges[block] = [each for each in edges[block] if each == kept]
        return bool(branches)

    def cut_null_tests(self, name: str, edges: list[list[int]], null: bool) -> bool:
        """The same for each test of a call's result, and whether there is one."""
        tests = [event.at for each in self.pointees(name) for event in each.events if event.rule is Rule.NULL_TEST]
        own = [at for at in tests if any(self._is_copy(value, name) for value in self.body.instructions[at].args)]
        return sum(self.cut_null_test(at, edges, null) for at in own) > 0

    def _is_copy(self, value: Value, name: str) -> bool:
        """Also where it is stored and then loaded again in one block."""
        root = self.places.place(value).root
        found = self.places.defining(root)
        is_reloaded = (
            found and found[1].op == "load" and self.body.block_of[found[0]] == self.body.block_of[self.body.defs[name]]
        )
        return root == name or bool(is_reloaded and found and found[0] > self.body.defs[name])

    def only_speculated(self, at: int) -> bool:
        """Whether the result, and all that is computed from it, is only frozen, chosen between or merged on an edge
        that never runs, where poison does no harm."""
        pending, seen, is_used = [at], {at}, False
        for source in pending:
            for user, slot in self.users(source):
                instruction = self.body.instructions[user]
                if instruction.op in _COMPUTES:
                    pending += [user] * (user not in seen)
                    seen.add(user)
                elif instruction.op == "freeze" or (instruction.op == "select" and slot) or self._is_dead(user, slot):
                    is_used = True
                else:
                    return False
        return is_used

    def _is_dead(self, at: int, slot: int) -> bool:
        """Of a phi's operand."""
        instruction, block = self.body.instructions[at], self.body.block_of[at]
        sources = [each.source for each in instruction.entries if each.slot == slot] if instruction.op == "phi" else []
        return bool(sources) and not self.flow.edge_is_live(sources[0], block)

    def users(self, at: int) -> list[tuple[int, int]]:
        return [each for each in self.body.users.get(self.body.names[at] or "", ()) if self.flow.live[each[0]]]


class _Read(NamedTuple):
    """What was taken from one body and its scope."""

    evaluation: Evaluation
    asked: dict[Question, object]


def _stands(read: object, solution: Solution, name: str, trusting: bool) -> bool:
    """A body in another file is not loaded again only to see that it is the same."""
    if not solution.node(name):
        return read == solution.version_of(name)
    if (body := _body(solution, name, trusting)) is None or not isinstance(read, _Read):
        return read is None and body is None
    return read.evaluation is body.evaluation and body.scope.agrees_with(read.asked)


class _Memo(Generic[T]):
    def __init__(self, _: Summary, evaluation: Evaluation, find: Callable[[Inspection], T], __: bool) -> None:
        self._evaluation, self._find = evaluation, find
        self._last: tuple[T, _Read, dict[tuple[str, bool], object], set[str]] | None = None

    def consulted(self, name: str, scope: Scope, solution: Solution) -> list[str]:
        if self._last is None:
            self.get(name, scope, solution)
        assert self._last
        return [other for other, _ in self._last[2]]

    def get(self, name: str, scope: Scope, solution: Solution) -> T:
        if self._last:
            found, own, others, unread = self._last
            if (
                scope.agrees_with(own.asked)
                and all(map(solution.never_deallocates, unread))
                and all(_stands(read, solution, *key) for key, read in others.items())
            ):
                return found
        budget = FEWEST_STEPS + len(self._evaluation.summary.body.instructions)
        survey = Survey(solution, budget // OPTIMISED_SHARE if solution.optimised else budget)
        try:
            found = self._find(inspection := Inspection(name, self._evaluation, scope, survey))
        finally:
            # They refer back to the survey, and would keep the whole solution alive.
            consulted, survey.inspections = survey.inspections, {}
        others = {(each, False): solution.version_of(each) for each in survey.asked}
        for key, each in consulted.items():
            read = _Read(each.evaluation, each.scope.asked) if each else None
            others[key] = read if key[0] in solution.nodes else solution.version_of(key[0])
        self._last = found, _Read(self._evaluation, inspection.scope.asked), others, survey.unread
        return found


def _memo(node: Vertex, solution: Solution, find: Callable[[Inspection], T]) -> _Memo[T]:
    return node.summary.remember(_Memo, node.evaluation, find, solution.optimised)


def consulted(node: Vertex, solution: Solution, find: Callable[[Inspection], object]) -> list[str]:
    """The functions whose bodies `inspect` has looked for."""
    return _memo(node, solution, find).consulted(node.name, node.origin.scope, solution)


def inspect(node: Vertex, solution: Solution, find: Callable[[Inspection], T]) -> T:
    """`find` of the function, computed again only once something that it read has changed."""
    return _memo(node, solution, find).get(node.name, node.origin.scope, solution)
