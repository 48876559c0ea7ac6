"""Turns heap allocations into stack slots.

    %m = call ptr @malloc(i64 8)    becomes    %m = alloca i8, i64 8, align 16
    call void @free(ptr %m)

The analysis says which allocations can move, and which frees, `tail` markers and lifetime markers go with each. Unlike
LLVM's HeapToStack, the alloca always stands at the top of the entry block: anywhere else it would grow the stack in a
loop, or die at a `stackrestore`. Zeroing stays where the call was.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from irls.analysis.findings.heap import Allocation
from irls.analysis.solve.function import Function
from irls.document import Document, Module
from irls.engine import Analysis
from irls.explain.heap import reason
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token
from irls.ir.values import bare, canonical, is_numbered, leaves, spell_name
from irls.refactor.renumber import consecutive, numbers, rename
from irls.refactor.result import Change, Refusal, checked
from irls.refactor.statements import inserted, item_start, line_after, replaced, without
from irls.text import Edit, Note


def _tokens(entity: Entity, index: int) -> list[Token]:
    return lexer.tokens(entity.text, entity.body.span(index))


def _pointer_in(space: int, typed: bool) -> str:
    suffix = f" addrspace({space})" if space else ""
    return f"i8{suffix}*" if typed else f"ptr{suffix}"


def _result_type(module: Module, function: Function, index: int) -> str | None:
    """As the file must spell it. The IR model drops what a typed pointer points to, so that is read from the text."""
    call = function.body.instructions[index]
    if not function.dialect.typed_pointers:
        return str(call.form.result)
    callee = module.find(call.callee) if isinstance(call.callee, str) and call.callee[0] == "@" else None
    if callee is None or callee.header is None:
        return None
    tokens = lexer.tokens(callee.text, (callee.statements[0].start, callee.name_span[0]))[callee.header.result_token :]
    gaps = (at > 0 and token.start > tokens[at - 1].end and token.text != "*" for at, token in enumerate(tokens))
    return "".join(" " * gap + token.text for token, gap in zip(tokens, gaps, strict=True))


def _has_use_list_order(module: Module) -> bool:
    mentions = (entity for entity in module.entities if "uselistorder" in entity.text)
    return any(token.text in ("uselistorder", "uselistorder_bb") for e in mentions for token in lexer.scan(e.text))


def _hindrance(module: Module, function: Function, allocation: Allocation) -> str | None:
    """Why the allocation stays on the heap: it is not safe to move, or the edit cannot be written."""
    if allocation.obstacle is not None:
        return reason(function, allocation)
    if _result_type(module, function, allocation.index) is None:
        return "With typed pointers, irls moves only an allocation whose allocator is called directly."
    return None


class _Promotion:
    """The edit to one function. New values are numbered where the allocation is, so all are listed before any text."""

    def __init__(self, document: Document, function: Function, allocations: Sequence[Allocation]) -> None:
        self.document, self.function, self.entity, self.body = document, function, function.entity, function.body
        self.allocations = {allocation.index: allocation for allocation in sorted(allocations, key=lambda a: a.index)}
        self.space = function.scope.layout.spaces["A"]
        self.pointer = _pointer_in(self.space, function.dialect.typed_pointers)
        self.memset = f"@llvm.memset.p{self.space}{'i8' * function.dialect.typed_pointers}.i64"

        instructions = self.body.instructions
        self.removed = sorted({index for each in allocations for index in (each.index, *each.frees, *each.markers)})
        self.top = next(i for i, each in enumerate(instructions) if each.op != "alloca" and i not in self.allocations)
        """New allocas go before this instruction. An allocation that is before it already keeps its place."""
        self.lost_entries = self._lost_entries()
        self.empty_phis = [i for i, slots in self.lost_entries.items() if 2 * len(slots) == len(instructions[i].args)]
        module = document.module_of(self.entity)
        self.types = {index: _result_type(module, function, index) for index in self.allocations}
        self.slots = {index: self._slot_name(index) for index in self.allocations}
        self.mapping = self._mapping()

    def _lost_entries(self) -> dict[int, list[int]]:
        """For each phi of a pad, the label slots of the edges that go with a removed invoke."""
        body, lost = self.body, dict[int, list[int]]()
        for index in self.removed:
            if body.instructions[index].op == "invoke":
                source = body.blocks[body.block_of[index]].name
                phi = body.blocks[body.cfg.successors[body.block_of[index]][1]].first
                while body.instructions[phi].op == "phi":
                    lost.setdefault(phi, []).append(2 * body.instructions[phi].args[1::2].index(source) + 1)
                    phi += 1
        return lost

    def _slot_name(self, index: int) -> str:
        """The alloca takes the allocation's name, unless a cast must."""
        name, body = self.allocations[index].name, self.body
        if self.types[index] in (self.pointer, _pointer_in(self.space, typed=False)):
            return name
        if is_numbered(name):
            return f"{name}?stack"
        names = (spell_name("%", f"{bare(name)}.stack{serial or ''}") for serial in count())
        return next(n for n in names if n not in body.defs and n not in body.labels and n not in body.parameter_index)

    def _mapping(self) -> dict[str, str]:
        """Old names, and the placeholders of new numbered values, to what the result calls them."""
        body = self.body
        casts = [index for index, slot in self.slots.items() if slot != body.names[index]]
        gone = {body.names[index] for index in {*self.removed, *self.empty_phis}.difference(casts)}
        # Each number with the instruction that it stands at, and what goes first there: a label, allocas, a result.
        places = {block.name: (block.first, 0) for block in body.blocks} | {n: (i, 2) for n, i in body.defs.items()}
        order = {name: places.get(name, (-1, 0)) for name in numbers(body) if name not in gone}
        order |= {slot: (min(index, self.top), 1) for index, slot in self.slots.items() if is_numbered(slot)}
        changed = sorted(order, key=order.__getitem__)
        return consecutive(changed) if changed != numbers(body) else {}

    def _named(self, name: str) -> str:
        return self.mapping.get(name, name)

    def _alloca(self, index: int) -> str:
        allocation, space = self.allocations[index], f", addrspace({self.space})" if self.space else ""
        return f"{self._named(self.slots[index])} = alloca i8, i64 {allocation.size}, align {allocation.align}{space}"

    def _in_place_of(self, index: int) -> Iterator[str]:
        instruction = self.body.instructions[index]
        location = instruction.attachment("!dbg")
        located = f", !dbg {location}" if isinstance(location, str) else ""
        if allocation := self.allocations.get(index):
            slot = self._named(self.slots[index])
            if index < self.top:
                yield self._alloca(index)
            if self.slots[index] != allocation.name:
                same_space = instruction.form.result and instruction.form.result.size == self.space
                cast = f"{'bitcast' if same_space else 'addrspacecast'} {self.pointer} {slot} to {self.types[index]}"
                yield f"{self._named(allocation.name)} = {cast}{located}"
            if allocation.zeroed:
                arguments = f"{self.pointer} align {allocation.align} {slot}, i8 0, i64 {allocation.size}, i1 false"
                yield f"call void {self.memset}({arguments}){located}"
        if instruction.op == "invoke":
            yield f"br label {self._named(str(instruction.args[instruction.form.labels[0]]))}{located}"

    def _without_entries(self, phi: int) -> list[Edit]:
        """Each `[ value, %label ]` goes with the comma before it, or with the one after it while it is the first."""
        tokens, labels = _tokens(self.entity, phi), self.body.instructions[phi].form.tokens
        edits = []
        for earlier, slot in enumerate(sorted(self.lost_entries[phi])):
            start, stop = item_start(tokens, labels[slot - 1]) - 1, labels[slot] + 2
            run = range(start, stop + 1) if slot == 2 * earlier + 1 else range(start - 1, stop)
            edits += without(self.entity.text, tokens, run)
        return edits

    def _poisoned(self, others: Sequence[Edit]) -> Iterator[Edit]:
        """LLVM 14 rejects a phi without entries, so it goes. No path reaches its uses now, and any value will do."""
        body, names = self.body, {self.body.names[phi] for phi in self.empty_phis}
        statements = [(instruction, body.span(index)) for index, instruction in enumerate(body.instructions)]
        for statement, span in [*statements, *((each.statement, (each.start, each.end)) for each in body.records)]:
            if any(leaf in names for value in statement.args for leaf in leaves(value)):
                for at, token in enumerate(lexer.tokens(self.entity.text, span)):
                    is_use = canonical(token.text) in names and at not in statement.form.type_tokens
                    if is_use and not any(edit.start <= token.start < edit.end for edit in others):
                        yield Edit(token.start, token.end, "poison")

    def edits(self) -> tuple[Edit, ...]:
        text, body, newline = self.entity.text, self.body, self.document.newline
        hoisted = [self._alloca(index) for index in self.allocations if index > self.top]
        new = {index: list(self._in_place_of(index)) for index in (*self.removed, *self.empty_phis)}
        edits = []
        if self.top in new:
            new[self.top][:0] = hoisted
        elif hoisted:
            edits.append(inserted(text, body.starts[self.top], hoisted, newline))
        edits += [replaced(text, body.span(index), statements, newline) for index, statements in new.items()]
        edits += [edit for phi in self.lost_entries if phi not in new for edit in self._without_entries(phi)]
        for index in sorted({index for each in self.allocations.values() for index in each.untail} - new.keys()):
            tokens = _tokens(self.entity, index)
            marks = (at for at, token in enumerate(tokens) if token.text == "tail")
            edits += [replaced(text, (tokens[at].start, tokens[at].end), [], newline) for at in marks]
        if self.empty_phis:
            edits += list(self._poisoned(edits))
        start = self.document.start_of(self.entity)
        return rename(self.document, self.entity, self.mapping, [edit.shifted(start) for edit in edits])


def _edits(document: Document, promotions: Iterable[_Promotion]) -> list[Edit]:
    edits, declared = list[Edit](), set[Module]()
    for promotion in promotions:
        edits += promotion.edits()
        module = document.module_of(promotion.entity)
        zeroes = any(allocation.zeroed for allocation in promotion.allocations.values())
        if zeroes and module not in declared and module.find(promotion.memset) is None:
            declared.add(module)
            declarations = [each for each in module.entities if each.kind == "declaration" and each.header]
            declaration = f"declare void {promotion.memset}({promotion.pointer}, i8, i64, i1)"
            edits.append(line_after(document, [promotion.entity, *declarations][-1], declaration))
    return edits


def promotion_edits(analysis: Analysis, entities: Iterable[Entity]) -> list[Edit]:
    """For every allocation of these functions that can move."""
    document, promotions = analysis.document, []
    pinned = {module for module in document.modules if _has_use_list_order(module)}
    for function in filter(None, map(analysis.function, entities)):
        module = document.module_of(function.entity)
        movable = [a for a in function.allocations if a.obstacle is None and not _hindrance(module, function, a)]
        if movable and module not in pinned:
            promotions.append(_Promotion(document, function, movable))
    return _edits(document, promotions)


def heap_to_stack(analysis: Analysis, entity: Entity, indices: Collection[int]) -> Change | Refusal:
    """Moves the allocations that the instructions `indices` make: all of them, or none."""
    document, function = analysis.document, analysis.function(entity)
    if function is None:
        return Refusal(f"`{entity.name}` has errors.")
    if not (allocations := [allocation for allocation in function.allocations if allocation.index in indices]):
        return Refusal("There is no heap allocation here.")
    module = document.module_of(entity)
    for allocation in allocations:
        if hindrance := _hindrance(module, function, allocation):
            start, end = (document.start_of(entity) + offset for offset in entity.body.span(allocation.index))
            return Refusal(hindrance, (Note("The allocation", start, end),))
    if _has_use_list_order(module):
        return Refusal("The module has a `uselistorder`, which adding or removing a use could make invalid.")
    subject = allocations[0].name if len(allocations) == 1 else f"{len(allocations)} allocations"
    edits = _edits(document, [_Promotion(document, function, allocations)])
    return checked(document, Change(f"Move {subject} to the stack", tuple(edits)))
