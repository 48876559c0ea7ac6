"""Lowers a call instruction: its operands, and which of the ways in `calls` and `library` it goes."""

from collections.abc import Mapping
from typing import NamedTuple

from irls.analysis import meanings
from irls.analysis.memory import placement
from irls.analysis.memory.calls import Call, Calls, Outcome, for_result
from irls.analysis.memory.events import ESCAPES, UNTOUCHED, Event
from irls.analysis.memory.library import FORKS, MODELS, OWN_WORK, LibraryCall
from irls.analysis.memory.objects import Kind, Pointer
from irls.analysis.memory.pointers import Pointers, may_hold_pointers
from irls.analysis.memory.spans import ANYWHERE, EVERY_BYTE, UPWARD, ZERO
from irls.analysis.memory.transfer import Callee, Signature
from irls.analysis.solve import facts
from irls.analysis.solve.facts import ADDRESS, EVERYTHING, READ, READ_WRITE, RET, WRITE, Fate
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.sites import Site
from irls.ir.instructions import Instruction
from irls.ir.values import Value

FILLING = meanings.words("facts", "fills")


class Callees(NamedTuple):
    """The functions whose bodies count: those that it calls by name, and those that a pointer may lead to."""

    direct: Mapping[str, Callee]
    reachable: Mapping[str, Callee]
    cyclic: frozenset[str]
    """Those in the function's own call cycle."""
    trusts_odr: bool


class Invocations:
    def __init__(self, pointers: Pointers, calls: Calls, callees: Callees, fresh: frozenset[Value]) -> None:
        self._pointers, self.graph, self.summary, self.body = pointers, pointers.graph, pointers.summary, pointers.body
        self.flow = pointers.flow
        self.calls, self._direct, self._cyclic, self._fresh = calls, callees.direct, callees.cyclic, fresh

    def lower(self, index: int, instruction: Instruction) -> None:
        graph, site, (_, _, form, args, _) = self.graph, self.summary.sites[index], instruction
        assert form.call and form.result
        behaviour, outcome = self.flow.calls[index], Outcome()
        self.calls.outcomes[index] = outcome
        count, name = len(site.parameters), self.body.names[index] or ""
        result = graph.variable() if may_hold_pointers(form.result) else None
        arguments = [
            self._argument(index, slot, site) if may_hold_pointers(form.types[slot]) else None for slot in range(count)
        ]
        call = Call(
            index, arguments, result, placement.at_call(self.summary, index, for_result(behaviour, form.result))
        )
        for slot in range(count + 1, len(args)):
            if may_hold_pointers(form.types[slot]):
                self._bundle_operand(index, slot, site)
        callee = self._direct.get(site.target) if site.target else None
        bound = bool(site.traits.added_effects or site.traits.added_memory or site.traits.forwards)
        # On a GPU, the threads that it starts cannot reach this one's stack.
        if bound or "?" in site.attributes or (self.summary.on_gpu and site.target in FORKS):
            self._by_attributes(call, site)
        elif site.allocator:
            self._allocator(call, site, name)
        elif site.library and (model := MODELS.get(site.intrinsic or site.target or "")):
            effects, memory = OWN_WORK.get(site.target or "", behaviour[:2])
            self.calls.add_effects(index, effects & behaviour.effects, memory & behaviour.memory)
            model(
                LibraryCall(
                    graph,
                    self.calls,
                    call,
                    form.types,
                    lambda at: self.flow.constants.of(args[at], form.types[at]),
                )
            )
        elif site.target and callee and callee.transfer:
            outcome.targets[site.target] = callee
            self.calls.replay(call, site.target, callee.transfer, site.target in self._cyclic)
        elif site.target or site.intrinsic or not form.type or form.type.flag or _by_copy(site):
            self._by_attributes(call, site)
        else:
            signature = Signature(form.type, form.call.convention, call.behaviour, site.traits.convergent)
            self.calls.indirect(call, signature, target := self._pointers.pointer(args[count]))
            graph.events.append(Event(index, Rule.CALLEE, ESCAPES, *target, count))
        if site.returned is not None and result:
            self._pointers.define(index, self._pointers.pointer(args[site.returned]))
        elif name in self._fresh:
            # The callee may have left any pointer in it.
            self._pointers.define(index, made := graph.pointer_to(graph.make(Kind.HEAP, index, name)))
            graph.use(Event(index, Rule.ARGUMENT, UNTOUCHED, *made, plain=EVERY_BYTE))
        elif result:
            self._pointers.define(index, (result, ZERO))

    def _argument(self, index: int, slot: int, site: Site) -> Pointer | None:
        """None for one that is dealt with here."""
        graph, (_, _, form, args, _) = self.graph, self.body.instructions[index]
        pointer = self._pointers.pointer(args[slot])
        if form.types[slot].kind != "ptr" or site.volatile:
            access = READ_WRITE if site.volatile else self.flow.calls[index].arguments[slot].access
            self._pointers.use(index, slot, Rule.VOLATILE if site.volatile else Rule.ARGUMENT, Fate(EVERYTHING, access))
            return None
        if FILLING & site.parameters[slot].keys() and not self.flow.calls[index].arguments[slot].access & WRITE:
            self._pointers.use(index, slot, Rule.ARGUMENT, Fate(0, WRITE, False))
        if "byval" not in site.parameters[slot]:
            return pointer
        self._pointers.use(index, slot, Rule.ACCESS, Fate(0, READ, False))
        copy = graph.pointer_to(graph.make(Kind.FRAME, index))
        copied = self.summary.shapes.get(site.parameters[slot]["byval"])
        graph.copy(pointer, copy, copied.size if copied else None, index, slot)
        return copy

    def _bundle_operand(self, index: int, slot: int, site: Site) -> None:
        call = self.body.instructions[index].form.call
        tag = next((bundle.tag for bundle in call.bundles if slot in bundle.slots), "") if call else ""
        if site.intrinsic == "assume":
            self._pointers.use(index, slot, Rule.ASSUME, Fate(ADDRESS, 0, False))
        elif tag in meanings.words("facts", "reading-bundle"):
            fate = placement.placed(self.summary, index, slot, Fate(0, READ, False))
            pointer = self._pointers.pointer(self.body.instructions[index].args[slot])
            self.graph.use(Event(index, Rule.ACCESS, fate, *pointer, slot, None, EVERY_BYTE))
        else:
            self._pointers.use(index, slot, Rule.BUNDLE, Fate(EVERYTHING))

    def _by_attributes(self, call: Call, site: Site) -> None:
        """A C library function works upward from its pointer, and returns nothing but a pointer into its argument."""
        graph, behaviour = self.graph, call.behaviour
        self.calls.add_effects(call.at, behaviour.effects, behaviour.memory)
        if not site.target and not site.intrinsic:
            self._pointers.use(call.at, len(site.parameters), Rule.CALLEE, ESCAPES)
        from_argument = False
        for position, argument in enumerate(call.arguments):
            if argument and "marker" in site.meaning.heap:
                graph.events.append(Event(call.at, Rule.MARKER, behaviour.arguments[position], *argument, position))
            elif argument:
                self.calls.pass_argument(call, position, UPWARD if site.library and not site.intrinsic else ANYWHERE)
                from_argument |= behaviour.arguments[position].captures == EVERYTHING << RET
        if call.result:
            graph.add(
                graph.null if from_argument and site.library and not site.intrinsic else graph.world, ZERO, call.result
            )

    def _allocator(self, call: Call, site: Site, name: str) -> None:
        graph, allocator, behaviour = self.graph, site.allocator, call.behaviour
        assert allocator
        freed = call.arguments[allocator.frees] if allocator.frees is not None else None
        # A program's own deallocator may also follow the pointers in the block, and free what they lead to.
        is_own = not site.is_known_allocator
        frees_only_it = bool(freed) and not (is_own and behaviour.memory & WRITE << facts.OTHER)
        self.calls.add_effects(call.at, behaviour.effects & ~(facts.FREES * frees_only_it), behaviour.memory)
        for position, argument in enumerate(call.arguments):
            if argument and position != allocator.frees:
                self.calls.pass_argument(call, position)
        made = None
        if call.result and allocator.kind != "free":
            made = graph.pointer_to(heap := graph.make(Kind.HEAP, call.at, name))
            heap.kept = "noalias" not in site.result
            graph.flow(made, call.result)
            if heap.kept or not (freed or (allocator.contents and allocator.kind == "alloc")):
                graph.use(Event(call.at, Rule.ARGUMENT, UNTOUCHED, *made, plain=EVERY_BYTE))
            elif allocator.contents == "zeroed":
                graph.fill(made, EVERY_BYTE, graph.null)
        elif call.result:
            graph.add(graph.world, ZERO, call.result)
        if freed and allocator.frees is not None:
            fate = behaviour.arguments[allocator.frees]
            fate = fate._replace(
                captures=fate.captures & EVERYTHING, hazards=fate.hazards | facts.DEALLOCATED * (not fate.freed)
            )
            rule, into = (Rule.FREE, None) if allocator.kind == "free" else (Rule.RESIZE, made or graph.anything)
            plain = EVERY_BYTE if is_own and fate.access & READ else None
            graph.record(Event(call.at, rule, fate, *freed, allocator.frees, None, plain, into), escapes=False)
            if into:
                graph.copy(freed, into, None, call.at, allocator.frees)


def _by_copy(site: Site) -> bool:
    return any("byval" in each or "inalloca" in each or "preallocated" in each for each in site.parameters)
