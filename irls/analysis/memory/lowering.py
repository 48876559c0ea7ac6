"""Turns a function's instructions into the operations of the model. `Memory` is the solved result.

A pointer that meets an opcode with no rule here escapes, and a pointer that comes from one points into the world.
"""

from collections.abc import Mapping
from typing import NamedTuple

from irls.analysis import meanings
from irls.analysis.control.flow import Flow
from irls.analysis.memory import integers, placement
from irls.analysis.memory.calls import Call, Calls, Outcome, for_result
from irls.analysis.memory.events import ESCAPES, UNTOUCHED, Event
from irls.analysis.memory.graph import Graph
from irls.analysis.memory.library import FORKS, FROM_THERE_ON, MODELS, OWN_WORK, LibraryCall
from irls.analysis.memory.objects import Kind, Object, Pointer, Targets
from irls.analysis.memory.places import NULLS, Place
from irls.analysis.memory.spans import ANYWHERE, EVERY_BYTE, ZERO, Span, shifted
from irls.analysis.memory.transfer import Callee, Signature
from irls.analysis.solve import facts, libcalls
from irls.analysis.solve.facts import ADDRESS, EVERYTHING, READ, READ_WRITE, RET, WRITE, Fate
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.sites import HARMLESS_BUNDLES, Site
from irls.ir.instructions import ADDRESS_SLOT, Instruction, accessed_type
from irls.ir.types import Type
from irls.ir.values import Value, integer_value
from irls.ir.words import FLOAT_BINARY, INTEGER_BINARY
from irls.lazy import cached_property

_NO_POINTERS = INTEGER_BINARY | FLOAT_BINARY | {"br", "switch", "zext", "sext", "trunc", "fcmp", "unreachable"}
_AGGREGATES = ("struct", "named", "array")
_MERGES = frozenset({"select", "freeze", "insertvalue", "insertelement", "shufflevector"})
_PLAIN_ORDERINGS = ((), ("unordered",))
_FILLING = meanings.words("facts", "fills")


def may_hold_pointers(type_: Type) -> bool:
    return type_.kind == "ptr" or type_.kind in _AGGREGATES or (type_.kind == "vector" and type_.parts[0].kind == "ptr")


class Callees(NamedTuple):
    """The functions whose bodies count: those that it calls by name, and those that a pointer may lead to."""

    direct: Mapping[str, Callee]
    reachable: Mapping[str, Callee]
    cyclic: frozenset[str]
    """Those in the function's own call cycle."""
    trusts_odr: bool


class Memory:
    """Each of the roots in `focus` also points to an object of its own, whose events are those of it and its copies.
    Each call's result in `fresh` is taken for an allocation.
    """

    def __init__(
        self, flow: Flow, callees: Callees, focus: frozenset[Value] = frozenset(), fresh: frozenset[Value] = frozenset()
    ) -> None:
        self.flow, self.summary, self.body = flow, flow.summary, flow.body
        self._direct, self._cyclic, self._focus = callees.direct, callees.cyclic, focus
        self._fresh = fresh
        null_is_address = self.summary.null_is_address or any(
            c.transfer and c.transfer.null_is_address for c in callees.direct.values()
        )
        self.graph = graph = Graph(self.summary.word, null_is_address, callees.trusts_odr)
        self.calls = Calls(graph, callees.reachable.get)
        self._roots: dict[Value, Pointer] = {}
        self._slots: dict[int, Targets] = {}
        self._carried: dict[Value, tuple[Pointer, int]] = {}
        self._phis: list[tuple[int, Targets]] = []
        self._differences: list[tuple[int, int, int]] = []
        self._chosen: list[tuple[int, Targets]] = []
        self.parameters = [self._parameter(each.name, each.type) for each in self.summary.header.parameters]
        self._lower()
        self._fill_unwritten()
        graph.finish()

    # Values

    def pointer(self, value: Value) -> Pointer:
        """The places that an operand may hold."""
        return self._at(self.summary.places.place(value))

    def _at(self, place: Place) -> Pointer:
        root, start, stride, signed = place
        base = self._roots.get(root) or self._constant(root)
        if not start and not stride:
            return base
        if base is self.graph.anything or base is self.graph.nothing:
            return self.graph.anything
        return base[0], shifted(base[1], (start, stride, signed) if self.summary.has_offsets else ANYWHERE)

    def objects(self, value: Value) -> list[Object]:
        return list(self.pointer(value)[0].places)

    @property
    def roots(self) -> dict[Value, Pointer]:
        """The values that are not simply an offset from another."""
        return self._roots

    def is_result(self, made: Object) -> bool:
        """Whether the result of the call that makes it is this object or null."""
        return [each for each in self.objects(self.body.names[made.at] or "") if each.kind is not Kind.NULL] == [made]

    @cached_property
    def made_at(self) -> dict[int, list[Object]]:
        """The new objects, by the instruction that makes them."""
        found: dict[int, list[Object]] = {}
        for each in self.graph.objects:
            if each.is_new:
                found.setdefault(each.at, []).append(each)
        return found

    def carries(self, value: Value) -> Value | None:
        """For bytes that are loaded only to be stored again, where they come from."""
        return self.body.instructions[self.body.defs[str(value)]].address if value in self._carried else None

    def _constant(self, value: Value) -> Pointer:
        if value in NULLS or value in ("undef", "poison"):
            return self.graph.nothing
        if (static := self.summary.statics.get(value)) is None:
            return self.graph.anything
        found = self._roots[value] = self.graph.pointer_to(self.graph.of_static(static))
        return found

    def _parameter(self, name: str, type_: Type) -> Object | None:
        if type_.kind != "ptr":
            return None
        made = self.graph.make(Kind.PARAMETER, name=name)
        self._roots[name] = self.graph.pointer_to(made)
        return made

    def _define(self, index: int, pointer: Pointer) -> None:
        name = self.body.names[index] or ""
        if name in self._focus:
            own, site = (
                self.graph.pointer_to(self.graph.make(Kind.PARAMETER, index, name)),
                self.summary.sites.get(index),
            )
            pointer = own if site and "noalias" in site.result else self.graph.union([own, pointer])
        self._roots[name] = pointer
        if pointer is not self.graph.anything and (fate := placement.promised(self.summary, index)):
            self.graph.events.append(Event(index, Rule.DERIVED, fate, *pointer))

    def _use(self, index: int, slot: int, rule: Rule, fate: Fate) -> None:
        pointer = self.pointer(self.body.instructions[index].args[slot])
        self.graph.use(Event(index, rule, placement.placed(self.summary, index, slot, fate), *pointer, slot))

    # Instructions

    def _lower(self) -> None:
        body, live, places = self.body, self.flow.live, self.summary.places
        merges = {at: self.graph.variable() for at in integers.merges(self.summary) if live[at]}
        self._roots |= {body.names[at] or "": (targets, ZERO) for at, targets in merges.items()}
        for block in body.cfg.order:
            _, first, stop, _ = body.blocks[block]
            for index in range(first, stop):
                instruction = body.instructions[index]
                op = instruction.op
                if op in _NO_POINTERS or not live[index]:
                    continue
                if op in ADDRESS_SLOT:
                    if index in places.slots:
                        self._slot_access(index, instruction)
                    else:
                        self._access(index, instruction)
                elif instruction.form.call:
                    self._call(index, instruction)
                elif op != "getelementptr":
                    self._other(index, instruction)
                if self._focus and body.names[index] in self._focus and body.names[index] not in self._roots:
                    self._define(index, self.graph.anything)
        for index, targets in self._phis:
            for value, source, _ in body.instructions[index].entries:
                if self.flow.edge_is_live(source, body.block_of[index]):
                    self.graph.flow(self.pointer(value), targets)
        for index, targets in merges.items():
            op, _, _, args, _ = body.instructions[index]
            for value in args[::2] if op == "phi" else args[op == "select" :]:
                self.graph.flow(self._integer(value), targets)
        for index, targets in self._chosen:
            self._access_each_choice(index, targets)
        for *sides, difference in self._differences:
            is_size = integers.is_only_a_size(self.summary, body.names[difference] or "")
            rule = Rule.DISTANCE if is_size else Rule.DIFFERENCE
            self.graph.relate(
                [Event(at, rule, ESCAPES, *self.pointer(body.instructions[at].args[0]), 0) for at in sides]
            )

    def _fill_unwritten(self) -> None:
        """A return writes undef where `initializes` promises a write that the body does not make."""
        for parameter, made in zip(self.summary.header.parameters, self.parameters, strict=True):
            if made and _FILLING & parameter.attributes.keys():
                self.graph.solve()
                if not any(event.fate.access & WRITE and made in event.targets.places for event in self.graph.events):
                    pointer, instructions = self.graph.pointer_to(made), enumerate(self.body.instructions)
                    for index in (at for at, each in instructions if each.op == "ret" and self.flow.live[at]):
                        self.graph.use(Event(index, Rule.ACCESS, Fate(0, WRITE, False), *pointer))

    def _other(self, index: int, instruction: Instruction) -> None:
        graph, (op, _, form, args, _) = self.graph, instruction
        name = self.body.names[index] or ""
        if op == "alloca":
            self._roots[name] = graph.pointer_to(graph.make(Kind.FRAME, index, name))
            return
        if op == "inttoptr" and (carried := self._carried.get(args[0])):
            loaded = graph.load(carried[0], (0, 0, False, carried[1]), self.body.defs[str(args[0])], index)
            self._define(index, graph.union([loaded, graph.anything]))
        elif op == "inttoptr" and args[0] in self._roots:
            # It may be any other address too: a far offset, or a number beside the pointer in an aggregate.
            self._define(index, graph.union([self._roots[args[0]], graph.anything]))
        slots = [slot for slot, type_ in enumerate(form.types) if may_hold_pointers(type_)]
        if not slots:
            return
        if op == "phi":
            self._phis.append((index, targets := graph.variable()))
            self._define(index, (targets, ZERO))
        elif op in _MERGES:
            self._define(index, graph.union([self.pointer(args[slot]) for slot in slots]))
        elif op in ("extractvalue", "extractelement"):
            self._define(index, self.pointer(self.summary.places.member(instruction)))
        elif op == "icmp":
            self._compare(index, instruction)
        elif op == "ret":
            scalar = form.types[0].kind == "ptr"
            graph.flow(pointer := self.pointer(args[0]), graph.returned)
            graph.events.append(Event(index, Rule.RETURN, Fate(EVERYTHING << RET * scalar, 0, False), *pointer, 0))
        elif op == "ptrtoint":
            self._to_integer(index, name)
        elif op == "ptrtoaddr":
            self._use(index, 0, Rule.PTRTOADDR, Fate(ADDRESS, 0, False))
        elif op == "addrspacecast":
            self._use(index, 0, Rule.CAST, UNTOUCHED)
        elif op == "va_arg":
            graph.use(
                Event(index, Rule.ACCESS, Fate(0, READ_WRITE, False), *self.pointer(args[0]), 0, None, EVERY_BYTE)
            )
        elif op != "bitcast" or not form.result or form.result.scalar.kind != "ptr":
            for slot in slots:
                self._use(index, slot, Rule.UNTRACKED, ESCAPES)

    def _compare(self, index: int, instruction: Instruction) -> None:
        _, _, form, args, _ = instruction
        if form.predicate in ("eq", "ne") and (args[0] in NULLS or args[1] in NULLS):
            self._use(index, int(args[0] in NULLS), Rule.NULL_TEST, Fate(facts.IS_NULL, 0, False))
        else:
            fate = Fate(ADDRESS, 0, False)
            self.graph.relate([Event(index, Rule.COMPARE, fate, *self.pointer(args[slot]), slot) for slot in (0, 1)])

    def _to_integer(self, index: int, name: str) -> None:
        """It is a capture in any case, as in LLVM. But the pointer does not escape while its bits stay in view."""
        if (disguise := integers.disguise(self.summary, index)) is None:
            self._use(index, 0, Rule.PTRTOINT, ESCAPES)
            return
        self._differences += [(index, *each) for each in disguise.differences]
        if len(disguise.differences) < max(len(self.body.users.get(name, ())), 1):
            pointer = self._roots[name] = self.pointer(self.body.instructions[index].args[0])
            self.graph.events.append(Event(index, Rule.DISGUISED, ESCAPES, *pointer, 0))

    def _integer(self, value: Value) -> Pointer:
        """What an integer holds, taken for a pointer."""
        return self._roots.get(value) or (self.graph.nothing if _is_zero(value) else self.graph.anything)

    # Loads and stores

    def _slot_access(self, index: int, instruction: Instruction) -> None:
        """A private slot is one more variable."""
        op, _, form, args, _ = instruction
        if may_hold_pointers(accessed_type(form)):
            key = self.summary.places.slots[index].first
            if (targets := self._slots.get(key)) is None:
                targets = self._slots[key] = self.graph.variable()
            if op == "store":
                self.graph.flow(self.pointer(args[0]), targets)
            elif (copy := self.summary.places.copies.get(self.body.names[index] or "")) is None:
                self._define(index, (targets, ZERO))
            elif instruction.metadata or accessed_type(form).kind != "ptr":
                self._define(index, self.pointer(copy))

    def _access(self, index: int, instruction: Instruction) -> None:
        graph, (op, _, form, args, _) = self.graph, instruction
        slot, type_ = ADDRESS_SLOT[op], accessed_type(form)
        address, (size, pointers, plain) = self.pointer(args[slot]), self.summary.shapes[type_]
        volatile, align = "volatile" in form.flags, self.summary.accesses[index]
        access = READ_WRITE if volatile or form.orderings not in _PLAIN_ORDERINGS else READ if op == "load" else WRITE
        if volatile or op not in ("load", "store") or index in self.summary.store_captures:
            plain, pointers = plain.union(pointers), ()
        if op == "load":
            if not volatile and size and integers.is_only_moved(self.summary, index, type_, size):
                self._carried[self.body.names[index] or ""], plain = (address, size), frozenset()
            elif pointers:
                self._define(index, self._load(index, pointers))
            elif not volatile and size == graph.word and self._is_size_in_the_frame(index, address):
                loaded, plain = graph.load(address, (0, 0, False, size), index, index), frozenset()
                graph.events.append(Event(index, Rule.PTRTOADDR, Fate(ADDRESS, 0, False), *loaded))
        elif op == "store" and (carried := self._carried.get(args[0])):
            graph.copy(carried[0], address, size, index, 0)
            plain = frozenset()
        elif op == "store" and not volatile and size and size >= graph.word and _is_zero(args[0]):
            graph.fill(address, plain.union(pointers), graph.null)
            plain = frozenset()
        elif pointers:
            self._store(index, self.pointer(args[0]), pointers)
        elif op == "store" and type_.kind == "int" and args[0] in self._roots:
            self._store(index, self._roots[args[0]], tuple(plain))
            graph.fill(address, plain, graph.world)
            plain = frozenset()
        elif op == "store" and not volatile and type_.kind == "int" and size == graph.word <= align:
            graph.fill(address, plain, graph.world)
            plain = frozenset()
        elif may_hold_pointers(type_):
            fate = Fate(self.summary.store_captures.get(index, EVERYTHING), 0, False)
            for stored in range(len(args)):
                if stored != slot:
                    self._use(index, stored, Rule.PUBLISHED, fate)
        fate = placement.accessed(form, access, align)
        graph.use(Event(index, Rule.VOLATILE if volatile else Rule.ACCESS, fate, *address, slot, size, plain or None))

    def _is_size_in_the_frame(self, load: int, address: Pointer) -> bool:
        """As where a local holds either a pointer or a number, and this load is on the number's path."""
        is_alloca = address[0].readers is None and next(iter(address[0].places)).kind is Kind.FRAME
        return is_alloca and integers.is_only_a_size(self.summary, self.body.names[load] or "")

    def _load(self, index: int, fields: tuple[Span, ...]) -> Pointer:
        address = self.body.instructions[index].args[0]
        if self.summary.places.choices(address):
            self._chosen.append((index, result := self.graph.variable()))
            return result, ZERO
        pointer = self.pointer(address)
        return self.graph.union([self.graph.load(pointer, span, index, (index, span)) for span in fields])

    def _store(self, index: int, value: Pointer, fields: tuple[Span, ...]) -> None:
        address = self.body.instructions[index].args[1]
        if self.summary.places.choices(address):
            self._chosen.append((index, stored := self.graph.variable()))
            self.graph.flow(value, stored)
            return
        for span in fields:
            self.graph.store(value, self.pointer(address), span, index, 0)

    def _access_each_choice(self, index: int, value: Targets) -> None:
        """A choice between two fields, as on the way down a tree, would otherwise be every field from the first on."""
        graph, instruction = self.graph, self.body.instructions[index]
        size, pointers, _ = self.summary.shapes[accessed_type(instruction.form)]
        for place in self.summary.places.choices(instruction.args[ADDRESS_SLOT[instruction.op]]):
            for span in pointers or [(0, 0, False, size or 1)]:
                if instruction.op == "load":
                    graph.flow(graph.load(self._at(place), span, index, (index, span)), value)
                else:
                    graph.store((value, ZERO), self._at(place), span, index, 0)

    # Calls

    def _call(self, index: int, instruction: Instruction) -> None:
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
                    graph, self.calls, call, form.types, lambda at: self.flow.constants.of(args[at], form.types[at])
                )
            )
        elif site.target and callee and callee.transfer:
            outcome.targets[site.target] = callee
            self.calls.replay(call, site.target, callee.transfer, site.target in self._cyclic)
        elif site.target or site.intrinsic or not form.type or form.type.flag or _by_copy(site):
            self._by_attributes(call, site)
        else:
            signature = Signature(form.type, form.call.convention, call.behaviour, site.traits.convergent)
            self.calls.indirect(call, signature, target := self.pointer(args[count]))
            graph.events.append(Event(index, Rule.CALLEE, ESCAPES, *target, count))
        if site.returned is not None and result:
            self._define(index, self.pointer(args[site.returned]))
        elif name in self._fresh:
            # The callee may have left any pointer in it.
            self._define(index, made := graph.pointer_to(graph.make(Kind.HEAP, index, name)))
            graph.use(Event(index, Rule.ARGUMENT, UNTOUCHED, *made, plain=EVERY_BYTE))
        elif result:
            self._define(index, (result, ZERO))

    def _argument(self, index: int, slot: int, site: Site) -> Pointer | None:
        """None for one that is dealt with here."""
        graph, (_, _, form, args, _) = self.graph, self.body.instructions[index]
        pointer = self.pointer(args[slot])
        if form.types[slot].kind != "ptr" or site.volatile:
            access = READ_WRITE if site.volatile else self.flow.calls[index].arguments[slot].access
            self._use(index, slot, Rule.VOLATILE if site.volatile else Rule.ARGUMENT, Fate(EVERYTHING, access))
            return None
        if _FILLING & site.parameters[slot].keys() and not self.flow.calls[index].arguments[slot].access & WRITE:
            self._use(index, slot, Rule.ARGUMENT, Fate(0, WRITE, False))
        if "byval" not in site.parameters[slot]:
            return pointer
        self._use(index, slot, Rule.ACCESS, Fate(0, READ, False))
        copy = graph.pointer_to(graph.make(Kind.FRAME, index))
        copied = self.summary.shapes.get(site.parameters[slot]["byval"])
        graph.copy(pointer, copy, copied.size if copied else None, index, slot)
        return copy

    def _bundle_operand(self, index: int, slot: int, site: Site) -> None:
        call = self.body.instructions[index].form.call
        tag = next((bundle.tag for bundle in call.bundles if slot in bundle.slots), "") if call else ""
        if site.intrinsic == "assume" or tag in HARMLESS_BUNDLES:
            self._use(index, slot, Rule.ASSUME, Fate(ADDRESS, 0, False))
        elif tag in meanings.words("facts", "reading-bundle"):
            fate = placement.placed(self.summary, index, slot, Fate(0, READ, False))
            pointer = self.pointer(self.body.instructions[index].args[slot])
            self.graph.use(Event(index, Rule.ACCESS, fate, *pointer, slot, None, EVERY_BYTE))
        else:
            self._use(index, slot, Rule.BUNDLE, Fate(EVERYTHING))

    def _by_attributes(self, call: Call, site: Site) -> None:
        """A C library function works upward from its pointer, and returns nothing but a pointer into its argument."""
        graph, behaviour = self.graph, call.behaviour
        self.calls.add_effects(call.at, behaviour.effects, behaviour.memory)
        if not site.target and not site.intrinsic:
            self._use(call.at, len(site.parameters), Rule.CALLEE, ESCAPES)
        from_argument = False
        for position, argument in enumerate(call.arguments):
            if argument and "marker" in site.meaning.heap:
                graph.events.append(Event(call.at, Rule.MARKER, behaviour.arguments[position], *argument, position))
            elif argument:
                self.calls.pass_argument(
                    call, position, FROM_THERE_ON if site.library and not site.intrinsic else EVERY_BYTE
                )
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
        is_own = not site.library and allocator.family != libcalls.RUST_FAMILY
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
            fate = fate._replace(captures=fate.captures & EVERYTHING)
            rule, into = (Rule.FREE, None) if allocator.kind == "free" else (Rule.RESIZE, made or graph.anything)
            plain = EVERY_BYTE if is_own and fate.access & READ else None
            graph.record(Event(call.at, rule, fate, *freed, allocator.frees, None, plain, into), escapes=False)
            if into:
                graph.copy(freed, into, None, call.at, allocator.frees)


def _is_zero(value: Value) -> bool:
    return value in NULLS or integer_value(value) == 0


def _by_copy(site: Site) -> bool:
    return any("byval" in each or "inalloca" in each or "preallocated" in each for each in site.parameters)
