"""Turns heap allocations into stack slots.

    %m = call ptr @malloc(i64 8)    becomes    %m = alloca i8, i64 8, align 16
    call void @free(ptr %m)

The analysis says which allocations can move, and which frees, `tail` markers and lifetime markers go with each. Unlike
LLVM's HeapToStack, the alloca always stands at the top of the entry block: anywhere else it would grow the stack in a
loop, or die at a `stackrestore`. Zeroing stays where the call was.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from irls.analysis.findings.heap import Allocation
from irls.analysis.solve.function import Function
from irls.document import Document, Module
from irls.engine import Analysis
from irls.explain.heap import judge
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.ir.body import Body
from irls.ir.dialect import producer_of
from irls.lazy import cached_property
from irls.refactor.editor import FunctionEditor, Local, NewStatement, branch, location
from irls.refactor.result import Change, Refusal, checked
from irls.refactor.statements import line_after, outermost_edits, replaced
from irls.text import Edit, Note

_FIRST_WITHOUT_SIZE, _MEMSET_PARAMETERS = 22, 4
_TELLS_APART = re.compile(r"!(?:tbaa|alias\.scope|[-\w.$]*\\)")
"""A kind that is written with an escape may be either."""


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
        return judge(function, allocation.index).paragraph.text
    if _result_type(module, function, allocation.index) is None:
        return "With typed pointers, irls moves only an allocation whose allocator is called directly."
    return None


def _top(body: Body, moving: Collection[int]) -> int:
    """The instruction of the entry block before which new allocas go. An allocation above it keeps its place.

    An `inalloca` must stay the most recent alloca, and after an invoke comes another block.
    """
    return next(
        index
        for index, each in enumerate(body.instructions)
        if "inalloca" in each.form.flags or not (each.op == "alloca" or (each.op == "call" and index in moving))
    )


class _Promotion:
    """The edit to one function."""

    def __init__(self, document: Document, function: Function, allocations: Sequence[Allocation]) -> None:
        self.function, self.entity, self.body = function, function.entity, function.body
        self.editor = FunctionEditor(document, function.entity)
        self.allocations = {allocation.index: allocation for allocation in sorted(allocations, key=lambda a: a.index)}
        self.space = function.scope.layout.spaces["A"]
        self.pointer = _pointer_in(self.space, function.dialect.typed_pointers)
        suffix = f"p{self.space}{'i8' * function.dialect.typed_pointers}"
        self.memset, self.marker = f"@llvm.memset.{suffix}.i64", f"@llvm.lifetime.start.{suffix}"

    def _is_reused(self, allocation: Allocation) -> bool:
        """Whether the objects of a loop's turns come to share a slot, where metadata may say that they cannot.

        That of another module counts too, once a callee is inlined from there.
        """
        if self.body.cfg.cycle[self.body.block_of[allocation.index]] < 0:
            return False
        sites = filter(None, (self.function.summary.sites.get(event.at) for event in allocation.object.events))
        is_lent = allocation.escape is not None or any(not (site.library or site.allocator) for site in sites)
        return is_lent or any(_TELLS_APART.search(each.text) for each in self.editor.module.functions)

    @cached_property
    def _marker_has_size(self) -> bool:
        """LLVM 22 dropped it, and still reads it."""
        module = self.editor.module
        if header := module.scope.header(self.marker):
            return len(header.parameters) > 1
        return (module.release or producer_of([each.text for each in module.entities]) or 0) < _FIRST_WITHOUT_SIZE

    @property
    def _memset_has_align(self) -> bool:
        """LLVM 7 dropped it, and later releases still read it."""
        header = self.editor.module.scope.header(self.memset)
        return header is not None and len(header.parameters) > _MEMSET_PARAMETERS

    def declarations(self) -> dict[str, str]:
        """The intrinsics that the edit calls, with their parameters."""
        found = {}
        if any(map(self._is_reused, self.allocations.values())):
            found[self.marker] = "i64, " * self._marker_has_size + self.pointer
        if any(allocation.zeroed for allocation in self.allocations.values()):
            found[self.memset] = f"{self.pointer}, i8, i64, i1"
        return found

    def _promote(self, allocation: Allocation, top: int) -> Iterator[NewStatement]:
        """What stands in the place of the call. The alloca takes the allocation's name, unless a cast must."""
        call, located = self.body.instructions[allocation.index], location(self.body.instructions[allocation.index])
        type_ = _result_type(self.editor.module, self.function, allocation.index)
        is_cast = type_ not in (self.pointer, _pointer_in(self.space, typed=False))
        slot = self.editor.fresh(allocation.name, "stack") if is_cast else allocation.name
        space = f", addrspace({self.space})" if self.space else ""
        alloca = NewStatement((f"alloca i8, i64 {allocation.size}, align {allocation.align}{space}",), slot)
        if allocation.index < top:
            yield alloca
        else:
            self.editor.insert(top, [alloca])
        if is_cast:
            cast = "bitcast" if call.form.result and call.form.result.size == self.space else "addrspacecast"
            yield NewStatement((f"{cast} {self.pointer} ", Local(slot), f" to {type_}{located}"), allocation.name)
        strict = " strictfp" * ("strictfp" in self.function.attributes)
        if self._is_reused(allocation):
            # Or else `!tbaa` could let one turn's load of a float sink below the next turn's store of an int.
            size = f"i64 {allocation.size}, " * self._marker_has_size
            yield NewStatement((f"call void {self.marker}({size}{self.pointer} ", Local(slot), f"){strict}{located}"))
        if allocation.zeroed:
            # All of the slot is zeroed, which is right too where its size is only a bound on what the call asks for.
            start = f"call void {self.memset}({self.pointer} align {allocation.align} "
            rest = f", i8 0, i64 {allocation.size}, " + f"i32 {allocation.align}, " * self._memset_has_align
            yield NewStatement((start, Local(slot), f"{rest}i1 false){strict}{located}"))

    def edits(self) -> tuple[Edit, ...]:
        editor, allocations, top = self.editor, self.allocations, _top(self.body, self.allocations)
        removed = {index for each in allocations.values() for index in (each.index, *each.frees, *each.markers)}
        for index in sorted(removed):
            call = self.body.instructions[index]
            new = list(self._promote(allocations[index], top)) if index in allocations else []
            editor.replace(index, [*new, branch(call.normal_target, location(call))] if call.normal_target else new)
        for index in sorted({index for each in allocations.values() for index in each.untail} - removed):
            marks = (token for token in editor.tokens(index) if token.text == "tail")
            editor.rewrite([replaced(editor.text, mark[2:], [], editor.document.newline) for mark in marks])
        return editor.edits()


def _is_named(module: Module, intrinsic: str) -> bool:
    """One that is called without a declaration gets none, since those calls may have another release's operands."""
    return module.find(intrinsic) is not None or any(intrinsic in each.globals.named for each in module.functions)


def _edits(document: Document, promotions: Iterable[_Promotion]) -> list[Edit]:
    edits, declared = list[Edit](), set[tuple[Module, str]]()
    for promotion in promotions:
        edits += promotion.edits()
        module = document.module_of(promotion.entity)
        for name, parameters in promotion.declarations().items():
            is_new = (module, name) not in declared and not _is_named(module, name)
            declared.add((module, name))
            if is_new:
                declarations = [each for each in module.entities if each.kind == "declaration" and each.header]
                declaration = f"declare void {name}({parameters})"
                edits.append(line_after(document, [promotion.entity, *declarations][-1], declaration))
    # One function's edit may renumber a `blockaddress` that another's takes away.
    return list(outermost_edits(edits))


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
