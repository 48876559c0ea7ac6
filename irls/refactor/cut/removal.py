"""Takes instructions, edges and blocks out of a function, along with whatever cannot stand without them."""

from collections.abc import Iterator, Sequence

from irls.document import Document
from irls.grammar.entity import Entity
from irls.ir.cfg import reach
from irls.ir.types import TOKEN
from irls.names import addressed_labels
from irls.refactor.cut import demands
from irls.refactor.cut.result import refusal_at
from irls.refactor.editor import FunctionEditor, NewStatement
from irls.refactor.result import Change, Refusal
from irls.text import Edit

UNREACHABLE = NewStatement(("unreachable",))


class Removal:
    def __init__(self, document: Document, entity: Entity) -> None:
        self.document, self.entity, self.body = document, entity, entity.body
        self.editor = FunctionEditor(document, entity)
        self.successors = list(self.body.cfg.successors)
        """As they will be."""
        self._gone: set[int] = set()
        self._orphans: set[str] = set()
        """The values whose uses get something else."""
        self._addressed = addressed_labels(self.editor.module, entity)

    def orphan(self, name: str | None) -> None:
        self._orphans.update([name] if name else ())

    def delete(self, index: int) -> None:
        self.editor.delete(index)
        self._gone.add(index)
        self.orphan(self.body.names[index])

    def end_with(self, block: int, statements: Sequence[NewStatement]) -> None:
        """Replaces the block's terminator."""
        index = self.body.blocks[block].stop - 1
        self.editor.replace(index, statements)
        self.successors[block] = [self.body.labels[name] for name in statements[-1].targets]
        if statements[0].result is None:
            self.orphan(self.body.names[index])
        if len(statements) == 1:
            self._gone.add(index)

    def narrow(self, block: int, targets: Sequence[str], edits: Sequence[Edit]) -> None:
        self.editor.retarget(block, targets, edits)
        self.successors[block] = [self.body.labels[name] for name in targets]

    def is_addressed(self, block: int) -> bool:
        return self.body.blocks[block].name in self._addressed

    def delete_block(self, block: int, *, bypass: bool = False) -> None:
        (self.editor.bypass_block if bypass else self.editor.delete_block)(block)
        for index in range(self.body.blocks[block].first, self.body.blocks[block].stop):
            self._gone.add(index)
            self.orphan(self.body.names[index])

    def sweep(self, *, all_unreachable: bool = False, doomed: int = -1) -> set[int]:
        """Deletes the blocks that nothing reaches any more, and gives the others. One whose address is taken stays."""
        blocks = range(len(self.body.blocks))
        before = blocks if all_unreachable else reach(self.body.cfg.successors, [0])
        roots = [block for block in blocks if block == 0 or block not in before or self.is_addressed(block)]
        staying = reach(self.successors, [block for block in roots if block != doomed])
        for block in blocks:
            if block not in staying:
                self.delete_block(block)
        return staying

    def _stranded_uses(self) -> Iterator[tuple[str, int]]:
        uses = ((name, user) for name in sorted(self._orphans) for user, _ in self.body.users.get(name, ()))
        return ((name, user) for name, user in uses if user not in self._gone)

    def _is_irreplaceable(self, name: str) -> bool:
        if name in self.body.parameter_index:
            parameter = self.body.parameters[self.body.parameter_index[name]]
            return parameter.type is TOKEN or "swifterror" in parameter.attributes
        instruction = self.body.instructions[index := self.body.defs[name]]
        must_be_returned = demands.leaves_for_good(instruction) and index not in self._gone
        return instruction.form.result is TOKEN or "swifterror" in instruction.form.flags or must_be_returned

    def _lost_frame(self) -> Refusal | None:
        if any(demands.calls(self.body.instructions[index], "@llvm.localescape") for index in self._gone):
            for name, user, index in demands.recovered_frames(self.editor.module.entities):
                if name == self.entity.name and not (user is self.entity and index in self._gone):
                    reason = "An `llvm.localrecover` needs this `llvm.localescape`. Delete that call first."
                    return refusal_at(self.document, user, index, reason)
        return None

    def change(self, title: str, *further: Edit) -> Change | Refusal:
        """A lifetime marker is only for an alloca, so it goes with its object. Some other uses take no substitute."""
        for name, user in list(self._stranded_uses()):
            instruction = self.body.instructions[user]
            if self._is_irreplaceable(name) or demands.needs_its_operands(instruction):
                reason = f"`{name}` is still used where no other value can stand in for it. Delete that use first."
                return refusal_at(self.document, self.entity, user, reason)
            if demands.calls(instruction, "@llvm.lifetime.") and instruction.op == "call":
                self.delete(user)
        return self._lost_frame() or Change(title, (*self.editor.edits(), *further))
