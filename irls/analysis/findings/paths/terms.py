"""The value of an operand on one path: a constant, or a symbol and an offset. Equal terms are equal values.

There are two readings. The *exact* one takes a cell to change wherever it may, and tells whether two pointers are one.
The *hopeful* one takes outside memory and read-only calls to give the same answer again unless a store is seen, and is
for branches: in `if (s->own) p = malloc(n); work(s); if (s->own) free(p);` no path should take the two tests apart.

A question looks at a fixed depth of operands, which bounds its recursion too. Past that, a value is a new symbol.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from irls.analysis.control.constants import FOLDED, fold, literal, signed
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.writes import Writes
from irls.analysis.solve.facts import WRITES_ALL
from irls.ir.instructions import Form, Instruction, accessed_type
from irls.ir.types import PTR, Type
from irls.ir.values import Value, is_global, is_local, leaves
from irls.ir.words import CASTS, FLOAT_BINARY, INTEGER_BINARY

MOST_DEPTH, MOST_WRITES = 40, 64
PARAMETER, ALLOCATION, UNKNOWN, COUNTER = 1, 2, 4, 8
"""What a symbol depends on. A counter is a value after any number of turns of a loop."""

_PURE = INTEGER_BINARY | FLOAT_BINARY | FOLDED | {"fcmp", "ptrtoint", "inttoptr", "extractvalue", "insertvalue"}
_OPAQUE = (CASTS - _PURE) | {"fneg", "extractelement", "insertelement", "shufflevector"}
"""These only compute too, and each result is a new symbol."""
_COUNTING = INTEGER_BINARY | FLOAT_BINARY | {"getelementptr", "trunc", "load", "call"}


@dataclass(eq=False, slots=True)
class Symbol:
    """`form` and `operands` say how it is computed, and `at` is the instruction that gives an opaque one."""

    sources: int
    form: Form | None = None
    operands: tuple["Term", ...] = ()
    at: int | None = None
    base: "Symbol | None" = None
    """For a pointer at a variable offset, the symbol that it is based on."""
    fresh: bool = False
    """Whether it is the address of an alloca, an allocation or a global, which no other such symbol is."""
    loops: frozenset[int] = frozenset()
    """The headers of the loops whose counters it depends on."""
    undefined: bool = False
    fixed: bool = False
    """Whether it follows from literals alone, though irls does not work it out. It may then have only one value."""


class Term(NamedTuple):
    symbol: Symbol | None
    offset: int = 0

    @property
    def base(self) -> Symbol | None:
        return self.symbol and (self.symbol.base or self.symbol)


@dataclass(eq=False, slots=True)
class Stage:
    """One block of a path. `turns` counts the back edges that have led to it in a row."""

    block: int
    parent: "Stage | None"
    latest: dict[int, "Stage"]
    """The last step in each block, up to this one."""
    facts: dict[Hashable, Any]
    depth: int = 0
    turns: int = 0
    widened: bool = False
    """Whether it stands for any later turn of its loop."""
    guess: Symbol | None = None
    """The condition that had to be guessed to come here."""
    state: Any = None
    ended: bool = False
    only: int | None = None
    """The one successor to go on to."""
    values: dict[tuple[Value, bool], Term] = field(default_factory=dict)

    def back(self) -> Iterator["Stage"]:
        step: Stage | None = self
        while step:
            yield step
            step = step.parent


class Bytes(NamedTuple):
    """The `size` bytes that lie `further` on from the operand `pointer`."""

    pointer: Value
    further: int
    size: int


def _member(whole: Term, extraction: Form) -> Term | None:
    """What an `insertvalue` has put there."""
    while whole.symbol and (form := whole.symbol.form) and form.op == "insertvalue":
        whole, inserted = whole.symbol.operands
        if all(mine == theirs for mine, theirs in zip(extraction.indices, form.indices, strict=False)):
            return inserted if form.indices == extraction.indices else None
    return None


def _are_fixed(operands: tuple[Term, ...]) -> bool:
    return bool(operands) and all(each.symbol is None or each.symbol.fixed for each in operands)


class Terms:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection, self._body, self._places = inspection, inspection.body, inspection.places
        self.writes = Writes(inspection)
        self.given: dict[Value, int] = {}
        """The integers that a call passes for parameters."""
        self._symbols: dict[Hashable, Symbol] = {}
        self._stores: dict[int, dict[int, list[int]]] = {}

    def _symbol(self, key: Hashable, sources: int, **others: Any) -> Term:
        if (found := self._symbols.get(key)) is None:
            found = self._symbols[key] = Symbol(sources, **others)
        return Term(found)

    def _derived(self, key: Hashable, operands: tuple[Term, ...], **others: Any) -> Term:
        if (found := self._symbols.get(key)) is None:
            found = self._symbols[key] = Symbol(0, operands=operands, fixed=_are_fixed(operands), **others)
            for symbol in (each.symbol for each in operands if each.symbol):
                found.sources |= symbol.sources
                found.loops |= symbol.loops
        return Term(found)

    def of(self, value: Value, type_: Type, step: Stage, exact: bool = True, depth: int = 0) -> Term:
        if not is_local(value):
            return self._outside(value, type_)
        if (index := self._body.defs.get(str(value))) is None:
            known = self.given.get(value, self._inspection.flow.constants.of(value, type_))
            return self._symbol(value, PARAMETER) if known is None else Term(None, known)
        home = step.latest[self._body.block_of[index]]
        if (found := home.values.get((value, exact))) is None:
            found = self._computed(index, type_, home, exact, depth + 1) if depth < MOST_DEPTH else None
            found = home.values[value, exact] = found or self._symbol((index, home), UNKNOWN, at=index)
        return found

    def _outside(self, value: Value, type_: Type) -> Term:
        if (number := literal(value, type_)) is not None:
            return Term(None, number)
        if value in ("undef", "poison"):
            return self._symbol(value, UNKNOWN, undefined=True)
        root, offset, stride, _ = self._places.place(value)
        if stride or root not in self._inspection.summary.statics:
            return self._symbol(value, UNKNOWN, fixed=not any(map(is_global, leaves(value))))
        return Term(self._symbol(root, 0, fresh=True).symbol, offset)

    def _computed(self, index: int, type_: Type, home: Stage, exact: bool, depth: int) -> Term | None:
        instruction, name = self._body.instructions[index], self._body.names[index] or ""
        op, _, form, args, _ = instruction
        if type_.kind == "ptr" and (place := self._places.place(name)).root != name and not place.stride:
            symbol, offset = self.of(place.root, type_, home, exact, depth)
            return Term(symbol, offset + place.offset)
        if type_.kind == "ptr" and (form.call or op == "load") and (known := self._inspection.surely_into(name)):
            target, offset = known
            if target.name != name and self._body.block_of[max(target.at, 0)] in home.latest:
                return Term(self.of(target.name, type_, home, exact, depth).symbol, offset)
        if op == "phi":
            assert home.parent
            value = instruction.incoming(self._body.blocks[home.parent.block].name) or ""
            if home.widened and self._counts(value):
                return self._symbol((index, home), COUNTER, loops=frozenset({home.block}))
            return self.of(value, type_, home.parent, exact, depth)
        if op == "load":
            return self._load(index, instruction, home, exact, depth)
        if op == "alloca":
            return self._symbol((index, home), 0, at=index, fresh=True)
        if form.call:
            return self._result(index, instruction, home, exact, depth)
        if op not in _PURE and op not in _OPAQUE and op not in ("getelementptr", "freeze", "bitcast"):
            return None
        operands = tuple([self.of(*each, home, exact, depth) for each in zip(args, form.types, strict=True)])
        if op == "getelementptr":
            return self._shifted(form, operands)
        copied = operands[0].symbol
        if op in ("freeze", "bitcast") and form.types[0] is type_ and not (copied and copied.undefined):
            return operands[0]
        if op in _PURE and type_.kind != "vector":
            return self._operation(form, operands, type_)
        return self._symbol((index, home), UNKNOWN, at=index, fixed=_are_fixed(operands))

    def _counts(self, value: Value) -> bool:
        """Whether a value that goes round a loop can be another on each turn."""
        found = self._places.defining(value)
        if found and found[1].op == "load" and found[0] in self._places.slots:
            return False
        return found is not None and found[1].op in _COUNTING

    def _operation(self, form: Form, operands: tuple[Term, ...], type_: Type) -> Term:
        op, first, last = form.op, operands[0], operands[-1]
        if op == "extractvalue" and (member := _member(first, form)):
            return member
        if op == "select" and first.symbol is None:
            return operands[1 if first.offset else 2]
        if op in FOLDED and op != "select" and not any(each.symbol for each in operands):
            if (number := fold(form, [each.offset for each in operands])) is not None:
                return Term(None, number)
        elif op in ("add", "sub") or (op == "xor" and type_.size == 1):
            if last.symbol is None or (first.symbol is None and op != "sub"):
                total = first.offset - last.offset if op == "sub" else first.offset + last.offset
                return Term(first.symbol or last.symbol, total % (1 << type_.size))
        elif op == "trunc" and (wide := first.symbol) and wide.form and wide.form.op in ("zext", "sext"):
            widened = wide.form.types[0]
            if widened is type_ and not first.offset:
                return wide.operands[0]
        return self._derived((op, form.predicate, form.indices, type_, operands), operands, form=form)

    def _shifted(self, form: Form, operands: tuple[Term, ...]) -> Term | None:
        (symbol, offset), indices = operands[0], operands[1:]
        spelled = ["%" if each.symbol else str(each.offset) for each in indices]
        scalar = form.type and all(each.kind != "vector" for each in form.types)
        scope = self._inspection.scope
        found = scope.gep_offset(form.type, form.types[1:], spelled, form.types[0].size) if form.type else None
        if found is None or not scalar or symbol is None:
            return None
        offset += found.constant
        if not found.variable:
            return Term(symbol, offset)
        offset += sum(signed(indices[at].offset, form.types[at + 1].size) * size for at, size in found.variable)
        key = symbol, tuple([(indices[at].symbol, size) for at, size in found.variable])
        return Term(self._derived(key, operands, base=symbol.base or symbol).symbol, offset)

    def _result(self, index: int, call: Instruction, home: Stage, exact: bool, depth: int) -> Term | None:
        inspection = self._inspection
        site, passed = inspection.summary.sites[index], list(zip(call.arguments, call.form.types, strict=False))
        if site.intrinsic.startswith("expect"):
            return self.of(*passed[0], home, exact, depth)
        if site.allocator:
            return self._symbol((index, home), ALLOCATION, at=index, fresh=True)
        memory = inspection.flow.calls[index].memory
        if (site.target or site.intrinsic) and not memory & WRITES_ALL and not (exact and memory):
            operands = tuple([self.of(*each, home, exact, depth) for each in passed])
            return self._symbol(
                (site.target or call.callee, operands), UNKNOWN, at=index, fixed=site.library and _are_fixed(operands)
            )
        return None

    # Memory

    def _load(self, index: int, load: Instruction, home: Stage, exact: bool, depth: int) -> Term | None:
        type_ = accessed_type(load.form)
        if (slot := self._places.slots.get(index)) is None:
            size = self._inspection.summary.shapes[type_].size
            if load.form.flags or size is None:
                return None
            return self.held(Bytes(load.args[0], 0, size), type_, home, index, exact, depth)
        if (stores := self._stores.get(slot.first)) is None:
            stores = self._stores[slot.first] = {}
            for store in slot.stores:
                stores.setdefault(self._body.block_of[store], []).append(store)
        crossed = None
        for step in home.back():
            for store in reversed(stores.get(step.block, ())):
                if step is not home or store < index:
                    return self._stored(store, step, crossed, exact, depth)
            crossed = step if step.widened else crossed
        return self._symbol(("never stored", slot.first), UNKNOWN, undefined=True)

    def _stored(self, store: int, step: Stage, crossed: Stage | None, exact: bool, depth: int) -> Term:
        _, _, form, args, _ = self._body.instructions[store]
        in_its_loop = crossed and crossed.parent and crossed.parent.latest[crossed.block].depth <= step.depth
        if crossed and in_its_loop and self._counts(args[0]):
            return self._symbol((store, crossed), COUNTER, loops=frozenset({crossed.block}))
        return self.of(args[0], form.types[0], step, exact, depth)

    def held(self, cell: Bytes, type_: Type, home: Stage, before: int, exact: bool = True, depth: int = 0) -> Term:
        """What the cell holds just before an instruction of the step `home`."""
        symbol, offset = self.of(cell.pointer, PTR, home, exact, depth)
        address, crossed, changed = Term(symbol, offset + cell.further), None, None
        persists = not exact and not (address.base and address.base.fresh and address.base.at is not None)
        for count, (step, at) in enumerate(self._writes_before(home, before)):
            self._inspection.survey.budget -= count % 4 == 3
            if at < 0:
                crossed = step
                continue
            op, _, form, args, _ = self._body.instructions[at]
            other = self.of(args[1], form.types[1], step, exact, depth + MOST_DEPTH // 2) if op == "store" else None
            if other and other.symbol is symbol:
                size = self._inspection.summary.shapes[form.types[0]].size or cell.size
                if other.offset + size <= address.offset or address.offset + cell.size <= other.offset:
                    continue
                if other == address and form.types[0] is type_ and changed is None:
                    return self._stored(at, step, crossed, exact, depth)
                return self._symbol((address, type_, changed or (step, at)), UNKNOWN)
            if changed is None and depth < MOST_DEPTH and (length := self._inspection.copied(at)):
                to = self.of(args[0], PTR, step, exact, depth + MOST_DEPTH // 2)
                if to.symbol is symbol and 0 <= (further := address.offset - to.offset) <= length - cell.size:
                    return self.held(
                        Bytes(args[1], further, cell.size), type_, step, at, exact, depth + MOST_DEPTH // 4
                    )
            if changed is None and type_.kind in ("int", "ptr") and self._zeroes(at, step, address, cell.size, depth):
                return Term(None)
            if count > MOST_WRITES or self.writes.may_change(at, *cell):
                changed = step, at
                if not persists:
                    return self._symbol((address, type_, changed), UNKNOWN)
                if count > MOST_WRITES:
                    break
        made = self._inspection.summary.sites.get(symbol.at) if symbol and symbol.at is not None else None
        is_zeroed = made and made.allocator and made.allocator.contents == "zeroed" and made.allocator.kind == "alloc"
        if is_zeroed and changed is None and type_.kind in ("int", "ptr"):
            return Term(None)
        return self.initial(address, type_)

    def _zeroes(self, at: int, step: Stage, address: Term, size: int, depth: int) -> bool:
        if depth >= MOST_DEPTH or not (length := self._inspection.zeroed(at)):
            return False
        to = self.of(self._body.instructions[at].args[0], PTR, step, True, depth + MOST_DEPTH // 2)
        return to.symbol is address.symbol and 0 <= address.offset - to.offset <= length - size

    def initial(self, address: Term, type_: Type) -> Term:
        """What is there when the function is called."""
        loops = address.symbol.loops if address.symbol else frozenset()
        return self._symbol((address, type_), UNKNOWN, loops=loops)

    def _writes_before(self, home: Stage, before: int) -> Iterator[tuple[Stage, int]]:
        """The latest first, and -1 at the start of a step that is widened."""
        for step in home.back():
            yield from (
                (step, at) for at in reversed(self.writes.of_block(step.block)) if step is not home or at < before
            )
            if step.widened:
                yield step, -1
