"""The one editor of functions. It owns numbers, phis, uses and `; preds` comments.

A refactoring says what it wants in terms of the function as it stands, and takes the text edits at the end:

    editor = FunctionEditor(document, entity)
    editor.replace_uses("%3", "poison")
    editor.replace(7, [branch("%5")])
    edits = editor.edits()

What follows from that is the editor's business. An edge that goes takes its phi entries and its place in a `; preds`
comment along. Where the order of the numbered values changes they come out consecutive, which every LLVM accepts;
otherwise their gaps stay. Unnamed parameters, blocks without a label and unwritten results take numbers too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from irls.document import Document
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.grammar.lexer import NAME, Token
from irls.ir.instructions import Instruction
from irls.ir.values import bare, canonical, is_numbered, spell_name
from irls.names import Occurrence, label_holders, written_names
from irls.refactor.numbering import Defined, definitions
from irls.refactor.statements import (
    block_start,
    inserted,
    item_start,
    label_before,
    list_items,
    outermost_edits,
    replaced,
    with_item,
    without_items,
    without_lines,
)
from irls.text import Edit, Span

_PREDECESSORS = re.compile(rf"( *+)[ \t]*+(; *preds *= *)(%{NAME}(?: *, *%{NAME})*+)")


class Local(NamedTuple):
    """A value or label in new text, by the name that it has before the edit."""

    name: str


Part = str | Local


class NewStatement(NamedTuple):
    parts: tuple[Part, ...]
    result: str | None = None
    """A name from `FunctionEditor.fresh`, or that of an instruction which goes."""
    targets: tuple[str, ...] = ()
    """Of a terminator, one for each edge."""


def location(instruction: Instruction) -> str:
    """The `!dbg` attachment for a statement that takes this one's place."""
    node = instruction.attachment("!dbg")
    return f", !dbg {node}" if isinstance(node, str) else ""


def branch(target: str, attachments: str = "") -> NewStatement:
    return NewStatement(("br label ", Local(target), attachments), targets=(target,))


class FunctionEditor:
    """For a definition, or for the parameters of a declaration. Offsets are relative to the entity until `edits`."""

    def __init__(self, document: Document, entity: Entity) -> None:
        self.document, self.entity, self.body, self.text = document, entity, entity.body, entity.text
        self.module = document.module_of(entity)
        self._defined = definitions(document, entity)
        self._taken = {each.name for each in self._defined}
        self._names: dict[str, str] = {}
        self._renumbers = False
        self._inserted: dict[int, list[NewStatement]] = {}
        self._replaced: dict[int, Sequence[NewStatement]] = {}
        self._retargeted: dict[int, Sequence[str]] = {}
        self._deleted_blocks: set[int] = set()
        self._bypassed: dict[str, str] = {}
        self._deleted_parameters: set[int] = set()
        self._added_parameters: list[tuple[str, str]] = []
        self._moved, self._moved_before = range(0), -1
        self._substitutes: dict[str, list[tuple[Part, Span]]] = {}
        self._rewritten: list[tuple[Span, Sequence[Part]]] = []

    def tokens(self, index: int) -> list[Token]:
        return lexer.tokens(self.text, self.body.span(index))

    def header_tokens(self) -> list[Token]:
        return lexer.tokens(self.text, self.entity.statements[0][1:])

    def fresh(self, like: str, suffix: str) -> str:
        """A name for a new value: a number where `like` is one, and otherwise `like` with the suffix."""
        stem = f"{like}?{suffix}" if is_numbered(like) else f"{bare(like)}.{suffix}"
        names = (f"{stem}{serial or ''}" for serial in count())
        name = next(n for n in (n if is_numbered(like) else spell_name("%", n) for n in names) if n not in self._taken)
        self._taken.add(name)
        return name

    def quote(self, start: int, end: int) -> tuple[Part, ...]:
        """A stretch of the function's text, to stand in a new statement."""
        parts = list[Part]()
        for found in self._locals_in(self.entity, (start, end)):
            parts += [self.text[start : found.start], Local(found.symbol.name)]
            start = found.end
        return (*parts, self.text[start:end])

    def rename(self, old: str, new: str) -> None:
        """`new` is no number. A definition that was left unwritten gets written."""
        self._names[old] = new

    def renumber(self) -> None:
        """Closes the gaps between the numbers, even if their order stays."""
        self._renumbers = True

    def replace_uses(self, name: str, substitute: Part, within: Span | None = None) -> None:
        self._substitutes.setdefault(name, []).append((substitute, within or (0, len(self.text))))

    def insert(self, before: int, statements: Sequence[NewStatement]) -> None:
        self._inserted.setdefault(before, []).extend(statements)

    def replace(self, index: int, statements: Sequence[NewStatement]) -> None:
        """If no new statement defines the old result, its uses get `poison`."""
        self._replaced[index] = statements
        block = self.body.block_of[index]
        if self.body.terminator(block) and index == self.body.blocks[block].stop - 1:
            self._retargeted[block] = statements[-1].targets

    def delete(self, index: int) -> None:
        self.replace(index, ())

    def rewrite(self, edits: Sequence[Edit]) -> None:
        """Edits that bring in no local name, and take away no definition and no edge."""
        self._rewritten += [((start, end), (text,)) for start, end, text in edits]

    def retarget(self, block: int, targets: Sequence[str], edits: Sequence[Edit]) -> None:
        """`edits` take labels out of the block's terminator. It is left with `targets`, all of which it had before."""
        self._retargeted[block] = targets
        self.rewrite(edits)

    def delete_block(self, block: int) -> None:
        """No terminator that stays may name it. Uses of its values get `poison`."""
        self._deleted_blocks.add(block)
        self._retargeted[block] = ()

    def bypass_block(self, block: int) -> None:
        """Deletes a block that has one successor, to which its predecessors go instead."""
        name, [target] = self.body.blocks[block].name, self._old_targets(block)
        self.delete_block(block)
        self.replace_uses(name, Local(target))
        self._bypassed[name] = target

    def delete_parameter(self, position: int) -> None:
        self._deleted_parameters.add(position)

    def add_parameter(self, type_: str, name: str) -> None:
        """After the last one. `name` is as a new statement's result."""
        self._added_parameters.append((type_, name))

    def reorder(self, run: range, before: int) -> None:
        """Numbers the values as if `run` stood before that instruction. The caller moves the text."""
        self._moved, self._moved_before = run, before

    def edits(self) -> tuple[Edit, ...]:
        """With absolute offsets, in the order of the text. A `blockaddress` may take them into other entities."""
        edges = self._new_edges()
        self._update_phis(edges)
        self._settle_names()
        own = [*self._parameter_edits(), *self._statement_edits(), *self._definition_edits()]
        own += [Edit(*span, self._spell(parts)) for span, parts in self._rewritten]
        own += self._comment_edits(edges)
        start = self.document.start_of(self.entity)
        return outermost_edits([*(edit.shifted(start) for edit in own), *self._use_edits()])

    def _locals_in(self, holder: Entity, span: Span | None = None) -> Iterator[Occurrence]:
        return (each for each in written_names(self.module, holder, span) if each.symbol.function is self.entity)

    def _old_targets(self, block: int) -> tuple[str, ...]:
        last = self.body.terminator(block)
        return last.targets if last else ()

    def _new_edges(self) -> dict[int, Counter[str]]:
        """For each block that stays and whose predecessors change, the number of edges from each."""
        body, edges = self.body, dict[int, Counter[str]]()
        if not self._retargeted:
            return edges
        for source, block in enumerate(body.blocks):
            old = self._old_targets(source)
            new = tuple([self._bypassed.get(name, name) for name in self._retargeted.get(source, old)])
            for targets, step in ((old, -1), (new, 1)) if new != old else ():
                for target in (body.labels[name] for name in targets):
                    if target not in edges:
                        edges[target] = Counter(body.blocks[each].name for each in body.cfg.predecessors[target])
                    edges[target][block.name] += step
        return {block: +sources for block, sources in edges.items() if block not in self._deleted_blocks}

    def _update_phis(self, edges: dict[int, Counter[str]]) -> None:
        for block, sources in edges.items():
            for index in range(self.body.blocks[block].first, self.body.blocks[block].stop):
                if self.body.instructions[index].op != "phi":
                    break
                if not sources:
                    # LLVM 14 rejects a phi without entries. No path reaches its uses now, so any value will do.
                    self.delete(index)
                elif index not in self._replaced:
                    self._update_phi(index, sources)

    def _update_phi(self, index: int, sources: Counter[str]) -> None:
        """An edge that is new takes the value of the bypassed block, unless its source has an entry already."""
        phi, tokens = self.body.instructions[index], self.tokens(index)
        entries, at = phi.entries, phi.form.tokens
        items = [range(item_start(tokens, at[each.slot]) - 1, at[each.slot + 1] + 2) for each in entries]
        wanted, lost = sources.copy(), []
        for number, entry in enumerate(entries):
            wanted[entry.source] -= 1
            lost += [number] if wanted[entry.source] < 0 else []
        if gained := list(wanted.elements()):
            bypassed = next((number for number in lost if entries[number].source in self._bypassed), None)
            own = {entry.source: number for number, entry in enumerate(entries)}
            parts = list[Part]()
            for source in gained:
                item = items[own.get(source, bypassed or 0)]
                value = self.quote(tokens[item.start + 1].start, tokens[item.stop - 4].end)
                parts += [", [ ", *value, ", ", Local(source), " ]"]
            if bypassed is None:
                self._rewritten.append(((tokens[items[-1][-1]].end,) * 2, parts))
            else:
                lost.remove(bypassed)
                span = tokens[items[bypassed].start].start, tokens[items[bypassed][-1]].end
                self._rewritten.append((span, ["[ ", *parts[1:]]))
        self.rewrite(without_items(self.text, tokens, items, lost))

    def _order(self) -> Iterator[str]:
        """All that the result defines, in the order of its text."""
        results = {each.position: each.name for each in self._defined if each.kind == "result"}
        for each in self._defined:
            if each.kind == "parameter" and each.position not in self._deleted_parameters:
                yield each.name
        yield from (name for _, name in self._added_parameters)
        for label in self._defined:
            if label.kind != "block" or label.position in self._deleted_blocks:
                continue
            yield label.name
            for index in range(self.body.blocks[label.position].first, self.body.blocks[label.position].stop):
                if index == self._moved_before:
                    yield from (results[moved] for moved in self._moved if moved in results)
                new = (*self._inserted.get(index, ()), *self._replaced.get(index, ()))
                yield from (statement.result for statement in new if statement.result)
                if index in results and index not in self._replaced and index not in self._moved:
                    yield results[index]

    def _settle_names(self) -> None:
        order = list(self._order())
        numbered = [name for name in order if is_numbered(name) and name not in self._names]
        if self._renumbers or numbered != [each.name for each in self._defined if is_numbered(each.name)]:
            self._names |= {name: f"%{number}" for number, name in enumerate(numbered) if name != f"%{number}"}
        kept = set(order)
        for each in self._defined:
            if each.name not in kept and each.kind != "block":
                self.replace_uses(each.name, "poison")

    def _name(self, old: str) -> str:
        return self._names.get(old, old)

    def _use(self, name: str, offset: int = 0) -> str:
        for substitute, (start, end) in self._substitutes.get(name, ()):
            if start <= offset < end:
                return self._name(substitute.name) if isinstance(substitute, Local) else substitute
        return self._name(name)

    def _spell(self, parts: Sequence[Part]) -> str:
        return "".join(self._use(part.name) if isinstance(part, Local) else part for part in parts)

    def _statement(self, statement: NewStatement) -> str:
        return (f"{self._name(statement.result)} = " if statement.result else "") + self._spell(statement.parts)

    def _parameter_edits(self) -> Iterator[Edit]:
        if not self._deleted_parameters and not self._added_parameters:
            return
        tokens = self.header_tokens()
        opener = next(at for at, token in enumerate(tokens) if token.start == self.entity.name_span[0]) + 1
        if added := ", ".join(f"{type_} {self._name(name)}" for type_, name in self._added_parameters):
            yield with_item(tokens, opener, len(self.body.parameters), added)
        yield from without_items(self.text, tokens, list_items(tokens, opener), self._deleted_parameters)

    def _statement_edits(self) -> Iterator[Edit]:
        body, newline = self.body, self.document.newline
        for index in self._inserted.keys() | self._replaced.keys():
            new = [self._statement(each) for each in (*self._inserted.get(index, ()), *self._replaced.get(index, ()))]
            if index in self._replaced:
                yield replaced(self.text, body.span(index), new, newline)
            else:
                yield inserted(self.text, body.starts[index], new, newline)
        spans = [(block_start(body, block), body.ends[body.blocks[block].stop - 1]) for block in self._deleted_blocks]
        yield from without_lines(self.text, spans)

    def _definition_edits(self) -> Iterator[Edit]:
        for each in self._defined:
            if (new := self._names.get(each.name)) is None or self._is_gone(each):
                continue
            if each.span and each.kind == "block":
                yield self._label_edit(each.span, new)
            elif each.span:
                yield Edit(*each.span, new)
            elif not is_numbered(new):
                yield self._written_out(each, new)

    def _is_gone(self, defined: Defined) -> bool:
        """Its name may live on, in a statement or a parameter that is new."""
        return defined.kind == "result" and defined.position in self._replaced

    def _label_edit(self, span: Span, new: str) -> Edit:
        """LLVM lines the `; preds` comments up in one column."""
        comment = _PREDECESSORS.match(self.text, span[1])
        growth, padding = len(new) - (span[1] - span[0]), len(comment[1]) if comment else 0
        eaten = max(min(growth, padding - 1), 0)
        return Edit(span[0], span[1] + eaten, f"{new[1:]}:" + " " * (-growth if padding > 1 else 0))

    def _written_out(self, defined: Defined, new: str) -> Edit:
        if defined.kind == "block":
            return label_before(self.text, block_start(self.body, defined.position), new, self.document.newline)
        if defined.kind == "result":
            return Edit(self.body.starts[defined.position], self.body.starts[defined.position], f"{new} = ")
        assert self.entity.header
        end = self.header_tokens()[self.entity.header.parameters[defined.position].token - 1].end
        return Edit(end, end, f" {new}")

    def _comment_edits(self, edges: dict[int, Counter[str]]) -> Iterator[Edit]:
        for number, block in enumerate(self.body.blocks if edges or self._names else ()):
            if not block.label or not (comment := _PREDECESSORS.match(self.text, block.label[1])):
                continue
            listed = [token for token in lexer.scan(self.text, *comment.span(3)) if token.kind == "local"]
            if number not in edges:
                yield from (Edit(t.start, t.end, new) for t in listed if (new := self._names.get(canonical(t.text))))
            elif sources := _in_order_of([canonical(token.text) for token in listed], edges[number].elements()):
                yield Edit(*comment.span(3), ", ".join(map(self._name, sources)))
            else:
                yield Edit(comment.start(2), comment.end(3), "; No predecessors!")

    def _use_edits(self) -> Iterator[Edit]:
        changed = self._names.keys() | self._substitutes.keys()
        holders = [self.entity] if changed else []
        if not changed.isdisjoint(self.body.labels):
            holders += [other for other in label_holders(self.module) if other is not self.entity]
        defining = {each.span[0] for each in self._defined if each.span}
        for holder in holders:
            start, is_own = self.document.start_of(holder), holder is self.entity
            for (name, _), _, first, last in self._locals_in(holder):
                is_use = name in changed and not (is_own and first in defining)
                if is_use and (new := self._use(name, first if is_own else 0)) != name:
                    yield Edit(start + first, start + last, new)


def _in_order_of(listed: Sequence[str], names: Iterable[str]) -> list[str]:
    rank = {name: at for at, name in reversed(list(enumerate(listed)))}
    return sorted(names, key=lambda name: rank.get(name, len(listed)))
