"""Lowers loads, stores and atomic operations. Bytes carry pointers whatever their type."""

from irls.analysis.memory import integers, placement
from irls.analysis.memory.events import Event
from irls.analysis.memory.objects import Kind, Pointer, Targets
from irls.analysis.memory.pointers import Pointers, is_zero, may_hold_pointers
from irls.analysis.memory.spans import ZERO, Span
from irls.analysis.solve.facts import ADDRESS, EVERYTHING, READ, READ_WRITE, WRITE, Fate
from irls.analysis.solve.rules import Rule
from irls.ir.instructions import ADDRESS_SLOT, Instruction, accessed_type

_PLAIN_ORDERINGS = ((), ("unordered",))


class Accesses:
    def __init__(self, pointers: Pointers) -> None:
        self._pointers, self.graph, self.summary, self.body = pointers, pointers.graph, pointers.summary, pointers.body
        self._slots: dict[int, Targets] = {}
        self._chosen: list[tuple[int, Targets]] = []

    def lower(self, index: int, instruction: Instruction) -> None:
        if index in self.summary.places.slots:
            self._slot_access(index, instruction)
        else:
            self._access(index, instruction)

    def finish(self) -> None:
        """Once every value is defined, since a phi may choose one that comes later."""
        for index, targets in self._chosen:
            self._access_each_choice(index, targets)

    def _slot_access(self, index: int, instruction: Instruction) -> None:
        """A private slot is one more variable."""
        op, _, form, args, _ = instruction
        if may_hold_pointers(accessed_type(form)):
            key = self.summary.places.slots[index].first
            if (targets := self._slots.get(key)) is None:
                targets = self._slots[key] = self.graph.variable()
            if op == "store":
                self.graph.flow(self._pointers.pointer(args[0]), targets)
            elif (copy := self.summary.places.copies.get(self.body.names[index] or "")) is None:
                self._pointers.define(index, (targets, ZERO))
            elif instruction.metadata or accessed_type(form).kind != "ptr":
                self._pointers.define(index, self._pointers.pointer(copy))

    def _access(self, index: int, instruction: Instruction) -> None:
        graph, (op, _, form, args, _) = self.graph, instruction
        slot, type_ = ADDRESS_SLOT[op], accessed_type(form)
        address, (size, pointers, plain) = self._pointers.pointer(args[slot]), self.summary.shapes[type_]
        volatile, align = "volatile" in form.flags, self.summary.accesses[index]
        access = READ_WRITE if volatile or form.orderings not in _PLAIN_ORDERINGS else READ if op == "load" else WRITE
        # Two accesses of one aligned word cannot overlap in part, and so make a pointer of another's bytes.
        tears = any(width != graph.word or (align | start) % width for start, _, _, width in pointers)
        if volatile or tears or op not in ("load", "store") or index in self.summary.store_captures:
            plain, pointers = plain.union(pointers), ()
        is_as_wide = op == "store" and type_.kind == "int" and type_.size == 8 * graph.word
        # Without a layout the store has no size and no cell, but it still carries the pointer.
        is_a_word, disguised = is_as_wide and size == graph.word, is_as_wide and args[0] in self._pointers.roots
        if op == "load":
            if not volatile and size and integers.is_only_moved(self.summary, index, type_, size):
                self._pointers.carried[self.body.names[index] or ""], plain = (address, size), frozenset()
            elif pointers:
                self._pointers.define(index, self._load(index, pointers))
            elif not (volatile or tears) and size == graph.word and self._is_size_in_the_frame(index, address):
                loaded, plain = graph.load(address, (0, 0, False, size), index, index), frozenset()
                graph.events.append(Event(index, Rule.PTRTOADDR, Fate(ADDRESS, 0, False), *loaded))
        elif op == "store" and (carried := self._pointers.carried.get(args[0])):
            graph.copy(carried[0], address, size, index, 0)
            plain = frozenset()
        elif op == "store" and not volatile and size and not (size | align) % graph.word and is_zero(args[0]):
            graph.fill(address, plain.union(pointers), graph.null)
            plain = frozenset()
        elif pointers:
            self._store(index, self._pointers.pointer(args[0]), pointers)
        elif disguised and is_a_word and align >= graph.word:
            self._store(index, self._pointers.roots[args[0]], tuple(plain))
            graph.fill(address, plain, graph.world)
            plain = frozenset()
        elif is_a_word and align >= graph.word and not volatile:
            graph.fill(address, plain, graph.world)
            plain = frozenset()
        elif may_hold_pointers(type_) or disguised:
            fate = Fate(self.summary.store_captures.get(index, EVERYTHING), 0, False)
            for stored in range(len(args)):
                if stored != slot:
                    self._pointers.use(index, stored, Rule.PUBLISHED, fate)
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
        pointer = self._pointers.pointer(address)
        return self.graph.union([self.graph.load(pointer, span, index, (index, span)) for span in fields])

    def _store(self, index: int, value: Pointer, fields: tuple[Span, ...]) -> None:
        address = self.body.instructions[index].args[1]
        if self.summary.places.choices(address):
            self._chosen.append((index, stored := self.graph.variable()))
            self.graph.flow(value, stored)
            return
        for span in fields:
            self.graph.store(value, self._pointers.pointer(address), span, index, 0)

    def _access_each_choice(self, index: int, value: Targets) -> None:
        """A choice between two fields, as on the way down a tree, would otherwise be every field from the first on."""
        graph, instruction = self.graph, self.body.instructions[index]
        size, pointers, _ = self.summary.shapes[accessed_type(instruction.form)]
        for place in self.summary.places.choices(instruction.args[ADDRESS_SLOT[instruction.op]]):
            for span in pointers or [(0, 0, False, size or 1)]:
                if instruction.op == "load":
                    graph.flow(graph.load(self._pointers.at(place), span, index, (index, span)), value)
                else:
                    graph.store((value, ZERO), self._pointers.at(place), span, index, 0)
