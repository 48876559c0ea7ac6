"""Turns a function's instructions into the operations of the model. `Memory` is the solved result.

A pointer that meets an opcode with no rule here escapes, and a pointer that comes from one points into the world.
"""

from collections.abc import Iterator

from irls.analysis import meanings
from irls.analysis.control.flow import Flow
from irls.analysis.memory import integers
from irls.analysis.memory.accesses import Accesses
from irls.analysis.memory.calls import Calls
from irls.analysis.memory.events import ESCAPES, UNTOUCHED, Event
from irls.analysis.memory.graph import Graph
from irls.analysis.memory.invocations import FILLING, Callees, Invocations
from irls.analysis.memory.objects import Kind, Object, Pointer, Targets
from irls.analysis.memory.places import NULLS
from irls.analysis.memory.pointers import Pointers, is_zero, may_hold_pointers
from irls.analysis.memory.spans import EVERY_BYTE, ZERO
from irls.analysis.solve import facts, sites
from irls.analysis.solve.facts import ADDRESS, EVERYTHING, READ_WRITE, RET, WRITE, Fate
from irls.analysis.solve.rules import Rule
from irls.ir.instructions import ADDRESS_SLOT, Instruction
from irls.ir.values import Value
from irls.ir.words import FLOAT_BINARY, INTEGER_BINARY
from irls.lazy import cached_property

_NO_POINTERS = INTEGER_BINARY | FLOAT_BINARY | {"br", "switch", "zext", "sext", "trunc", "fcmp", "unreachable"}
_MERGES = frozenset({"select", "freeze", "insertvalue", "insertelement", "shufflevector"})
_RECORDED = meanings.words("facts", "recorded", "parameter")


class Memory(Pointers):
    """Each call's result in `fresh` is taken for an allocation."""

    def __init__(
        self, flow: Flow, callees: Callees, focus: frozenset[Value] = frozenset(), fresh: frozenset[Value] = frozenset()
    ) -> None:
        summary, transfers = flow.summary, (callee.transfer for callee in callees.direct.values())
        null_is_address = summary.null_is_address or any(each and each.null_is_address for each in transfers)
        super().__init__(flow, Graph(summary.word, null_is_address, callees.trusts_odr), focus)
        self.calls = Calls(self.graph, callees.reachable.get)
        self._phis: list[tuple[int, Targets]] = []
        self._differences: list[tuple[int, int, int]] = []
        self.parameters = [self.parameter(each.name, each.type) for each in summary.header.parameters]
        for parameter, made in zip(summary.header.parameters, self.parameters, strict=True):
            if made and not _RECORDED.isdisjoint(parameter.attributes):
                self.graph.use(Event(0, Rule.RECORDED, ESCAPES, *self.graph.pointer_to(made)))
        self._lower(Accesses(self), Invocations(self, self.calls, callees, fresh))
        self._keep_promises()
        self.graph.finish()

    @cached_property
    def made_at(self) -> dict[int, list[Object]]:
        """The new objects, by the instruction that makes them."""
        found: dict[int, list[Object]] = {}
        for each in self.graph.objects:
            if each.is_new:
                found.setdefault(each.at, []).append(each)
        return found

    def _lower(self, accesses: Accesses, invocations: Invocations) -> None:
        body, live = self.body, self.flow.live
        merges = {at: self.graph.variable() for at in integers.merges(self.summary) if live[at]}
        self.roots |= {body.names[at] or "": (targets, ZERO) for at, targets in merges.items()}
        for block in body.cfg.order:
            _, first, stop, _ = body.blocks[block]
            for index in range(first, stop):
                instruction = body.instructions[index]
                op = instruction.op
                if op in _NO_POINTERS or not live[index]:
                    continue
                if op in ADDRESS_SLOT:
                    accesses.lower(index, instruction)
                elif instruction.form.call:
                    invocations.lower(index, instruction)
                elif op != "getelementptr":
                    self._other(index, instruction)
                elif "inbounds" not in instruction.form.flags:
                    self._wander(index, instruction)
                if self._focus and body.names[index] in self._focus and body.names[index] not in self.roots:
                    self.define(index, self.graph.anything)
        for index, targets in self._phis:
            for value, source, _ in body.instructions[index].entries:
                if self.flow.edge_is_live(source, body.block_of[index]):
                    self.graph.flow(self.pointer(value), targets)
        for index, targets in merges.items():
            op, _, _, args, _ = body.instructions[index]
            for value in args[::2] if op == "phi" else args[op == "select" :]:
                self.graph.flow(self._integer(value), targets)
        accesses.finish()
        for *sides, difference in self._differences:
            is_size = integers.is_only_a_size(self.summary, body.names[difference] or "")
            rule = Rule.DISTANCE if is_size else Rule.DIFFERENCE
            self.graph.relate(
                [Event(at, rule, ESCAPES, *self.pointer(body.instructions[at].args[0]), 0) for at in sides]
            )

    def _keep_promises(self) -> None:
        """A return writes for `initializes` and `writable`, and frees for `allockind`, where the body does not."""
        header = self.summary.header
        freed = sites.deallocated(header, self.summary.attributes)
        for position, (parameter, made) in enumerate(zip(header.parameters, self.parameters, strict=True)):
            if made and position == freed and not any(fate.freed for fate in self._fates(made)):
                self._on_return(made, Rule.DEALLOCATOR, Fate(0, WRITE, True, facts.DEALLOCATED))
            fills = FILLING & parameter.attributes.keys()
            if made and fills and not any(fate.access & WRITE for fate in self._fates(made)):
                self._on_return(made, Rule.FILLED, Fate(0, WRITE, False))

    def _fates(self, target: Object) -> Iterator[Fate]:
        self.graph.solve()
        return (event.fate for event in self.graph.events if target in event.targets.places)

    def _on_return(self, target: Object, rule: Rule, fate: Fate) -> None:
        for index, instruction in enumerate(self.body.instructions):
            if instruction.op == "ret" and self.flow.live[index]:
                self.graph.use(Event(index, rule, fate, *self.graph.pointer_to(target)))

    def _other(self, index: int, instruction: Instruction) -> None:
        graph, (op, _, form, args, _) = self.graph, instruction
        name = self.body.names[index] or ""
        if op == "alloca":
            self.roots[name] = graph.pointer_to(graph.make(Kind.FRAME, index, name))
            return
        if op == "inttoptr" and (carried := self.carried.get(args[0])):
            loaded = graph.load(carried[0], (0, 0, False, carried[1]), self.body.defs[str(args[0])], index)
            self.define(index, graph.union([loaded, graph.anything]))
        elif op == "inttoptr" and args[0] in self.roots:
            # It may be any other address too: a far offset, or a number beside the pointer in an aggregate.
            self.define(index, graph.union([self.roots[args[0]], graph.anything]))
        slots = [slot for slot, type_ in enumerate(form.types) if may_hold_pointers(type_)]
        if not slots:
            return
        if op == "phi":
            self._phis.append((index, targets := graph.variable()))
            self.define(index, (targets, ZERO))
        elif op in _MERGES:
            # A load of unset memory has no places, and `freeze` makes it an address that lies in no object.
            self.define(
                index, graph.union([self.pointer(args[at]) for at in slots] + [graph.nothing] * (op == "freeze"))
            )
        elif op in ("extractvalue", "extractelement"):
            self.define(index, self.pointer(self.summary.places.member(instruction)))
        elif op == "icmp":
            self._compare(index, instruction)
        elif op == "ret":
            scalar = form.types[0].kind == "ptr"
            graph.flow(pointer := self.pointer(args[0]), graph.returned)
            graph.events.append(Event(index, Rule.RETURN, Fate(EVERYTHING << RET * scalar, 0, False), *pointer, 0))
            if align := self.summary.header.result.get("align"):
                graph.events.append(Event(index, Rule.DERIVED, Fate(0, 0, False, 0, align), *pointer))
        elif op == "ptrtoint":
            self._to_integer(index, name)
        elif op == "ptrtoaddr":
            self.use(index, 0, Rule.PTRTOADDR, Fate(ADDRESS, 0, False))
        elif op == "addrspacecast":
            self.use(index, 0, Rule.CAST, UNTOUCHED)
        elif op == "va_arg":
            graph.use(
                Event(index, Rule.ACCESS, Fate(0, READ_WRITE, False), *self.pointer(args[0]), 0, None, EVERY_BYTE)
            )
        elif op != "bitcast" or not form.result or form.result.scalar.kind != "ptr":
            for slot in slots:
                self.use(index, slot, Rule.UNTRACKED, ESCAPES)

    def _wander(self, index: int, instruction: Instruction) -> None:
        """Only an allocation can move, so an object that is plainly none needs no event."""
        targets, shift = self.pointer(instruction.args[0])
        if targets.readers is not None or any(each.is_outside or each.kind is Kind.HEAP for each in targets.places):
            self.graph.events.append(Event(index, Rule.DERIVED, Fate(0, 0, False, facts.WANDERS), targets, shift))

    def _compare(self, index: int, instruction: Instruction) -> None:
        _, _, form, args, _ = instruction
        if form.predicate in ("eq", "ne") and (args[0] in NULLS or args[1] in NULLS):
            self.use(index, int(args[0] in NULLS), Rule.NULL_TEST, Fate(facts.IS_NULL, 0, False))
        else:
            fate = Fate(ADDRESS, 0, False)
            self.graph.relate([Event(index, Rule.COMPARE, fate, *self.pointer(args[slot]), slot) for slot in (0, 1)])

    def _to_integer(self, index: int, name: str) -> None:
        """It is a capture in any case, as in LLVM. But the pointer does not escape while its bits stay in view."""
        if (disguise := integers.disguise(self.summary, index)) is None:
            self.use(index, 0, Rule.PTRTOINT, ESCAPES)
            return
        self._differences += [(index, *each) for each in disguise.differences]
        if not disguise.is_only_subtracted:
            pointer = self.roots[name] = self.pointer(self.body.instructions[index].args[0])
            self.graph.events.append(Event(index, Rule.DISGUISED, ESCAPES, *pointer, 0))

    def _integer(self, value: Value) -> Pointer:
        """What an integer holds, taken for a pointer."""
        return self.roots.get(value) or (self.graph.nothing if is_zero(value) else self.graph.anything)
