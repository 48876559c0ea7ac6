"""What a module still needs once some of its text is cut, and the edits that delete all else."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from irls.document import Document, Module
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.ir.definitions import GlobalValue
from irls.names import numbered_globals, written_names
from irls.refactor.cut import comments
from irls.refactor.numbering import close_global_gaps
from irls.refactor.result import Refusal
from irls.refactor.statements import outermost_edits, without_lines
from irls.text import Edit, Span


class StillNeeded:
    """`cuts_of` gives the absolute edits to an entity that stays. A name in what they replace is no use."""

    def __init__(self, document: Document, module: Module, cuts_of: Callable[[Entity], Iterable[Edit]]) -> None:
        self.document, self.module, self._cuts_of = document, module, cuts_of
        self.entities: set[Entity] = set()
        self.nodes: set[str] = set()
        self.missing: set[str] = set()
        """The names that are needed, and that the module does not define."""
        self.block_owners: set[Entity] = set()
        """The functions whose blocks some other needed entity names."""
        self._cuts: dict[Entity, Sequence[Edit]] = {}
        self._definitions: dict[str, list[Entity]] = {}
        for entity in module.entities:
            self._definitions.setdefault(entity.name, []).append(entity)
        self._definitions |= {name: [entity] for name, entity in numbered_globals(module).items()}

    def add(self, roots: Iterable[Entity | str]) -> None:
        """A metadata node is given by its name."""
        pending: list[Entity | str] = list(roots)
        while pending:
            top = pending.pop()
            if isinstance(top, Entity) and top not in self.entities:
                self.entities.add(top)
                pending += self._uses(top, None)
            elif isinstance(top, str) and top not in self.nodes and (run := self.module.nodes.get(top)):
                self.nodes.add(top)
                pending += self._uses(run, run.nodes[top])
            elif isinstance(top, str) and top not in self.nodes:
                self.missing.add(top)

    def _is_cut(self, entity: Entity, offset: int) -> bool:
        if entity not in self._cuts:
            self._cuts[entity] = outermost_edits(self._cuts_of(entity))
        cuts, at = self._cuts[entity], self.document.start_of(entity) + offset
        count = bisect_right(cuts, at, key=lambda edit: edit.start)
        return count > 0 and at < cuts[count - 1].end

    def _uses(self, entity: Entity, span: Span | None) -> Iterator[Entity | str]:
        self._is_cut(entity, 0)
        for (name, owner), _, start, _ in written_names(self.module, entity, span):
            if owner is entity or self._is_cut(entity, start):
                continue
            if owner:
                self.block_owners.add(owner)
            else:
                yield from self._definitions.get(name, [name])
        if "comdat" in entity.text and isinstance(definition := entity.definition, GlobalValue):
            words = lexer.scan(entity.text, *entity.statements[0][1:], runs=True)
            if any(word.text == "comdat" and not self._is_cut(entity, word.start) for word in words):
                yield from self._definitions.get(definition.words["comdat"], ())

    def _unneeded(self, entity: Entity) -> Iterator[Span]:
        base = self.document.start_of(entity)
        for name, (start, end) in entity.nodes.items():
            if name not in self.nodes:
                code = entity.text[start:end].rstrip()
                length = list(lexer.scan(code))[-1].end if ";" in code or "/*" in code else len(code)
                yield base + start, base + start + length
        if entity.kind not in ("metadata", "text") and entity not in self.entities:
            _, start, end = entity.statements[0]
            yield base + start, base + (entity.body.closing + 1 if entity.kind == "function" else end)
            if entity.kind in ("function", "declaration"):
                yield from {*comments.adjoining(self.document, entity), *comments.checks(self.document, entity)}

    def edits(self) -> list[Edit] | Refusal:
        """The cuts of what stays, and the deletion of the rest."""
        module = self.module
        gone = {entity for entity in module.entities if entity not in self.entities}
        if isinstance(renumbered := close_global_gaps(self.document, module, gone), Refusal):
            return renumbered
        spans = [span for entity in module.entities for span in self._unneeded(entity)]
        cuts = (edit for edits in self._cuts.values() for edit in edits)
        return list(outermost_edits([*without_lines(self.document.text, spans), *cuts, *renumbered]))
