"""An immutable snapshot of a buffer: its text, its entities, and the modules that they form.

An edit makes a new snapshot that shares every chunk it did not touch, and with them all that is cached on them.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from irls.grammar.entity import Entity
from irls.grammar.splitter import Chunk, read_chunk, split_chunks
from irls.ir.definitions import Definition
from irls.ir.scope import Scope
from irls.lazy import cached_property
from irls.text import LINE_END, Edit, Encoding, Note, Problem, apply_edits, count_lines, index_at, width

MAX_SIZE = 256 * 2**20
"""The most characters that are read. A longer text is kept, but has no entities."""

_NOT_A_MODULE = re.compile(r"^(?:; Preheader:|; Loop:|# Machine code|[-+](?:define|  ))|\x1b\[", re.MULTILINE)


class _NodeIndex:
    """Where each `!n` is defined. Snapshots with the same runs of metadata share one index."""

    def __init__(self, runs: list[Entity]) -> None:
        self.runs = runs

    @cached_property
    def by_name(self) -> dict[str, Entity]:
        index: dict[str, Entity] = {}
        for run in reversed(self.runs):
            index.update(dict.fromkeys(run.nodes, run))
        return index


class Module:
    """One scope of names: the whole file, or one section of a pass dump or a `split-file` test.

    A `partial` module is a section of a dump that may use names defined elsewhere. One that is not `checked` holds
    something else than a module, such as a loop, machine code or a script.
    """

    def __init__(self, heading: str, entities: list[Entity], previous: "Module | None" = None) -> None:
        self.heading, self.entities = heading, entities
        self.title = heading.strip("\ufeff;#/*-: \t")
        self.functions = [entity for entity in entities if entity.kind == "function"]
        self.symbols = {entity.name: entity for entity in reversed(entities) if entity.name}
        """Each name but numbered metadata, with the first entity that defines it."""
        runs = [entity for entity in entities if entity.kind == "metadata"]
        self._nodes: _NodeIndex = previous._nodes if previous and previous._nodes.runs == runs else _NodeIndex(runs)
        self._newest_scope: tuple[list[Entity], Scope] | None = previous._newest_scope if previous else None
        """The last scope that this snapshot or an earlier one has built, with the entities that it was built for."""

    @property
    def nodes(self) -> dict[str, Entity]:
        """Each `!n`, with the first run of metadata that defines it."""
        return self._nodes.by_name

    def find(self, name: str) -> Entity | None:
        return self.symbols.get(name) or (self.nodes.get(name) if name[:1] == "!" else None)

    @cached_property
    def scope(self) -> Scope:
        """The previous snapshot's, where only function bodies changed."""
        entities, scope = self._newest_scope or ([], None)
        if scope is None or len(entities) != len(self.entities) or not all(map(_look_alike, entities, self.entities)):
            scope = self._new_scope()
        self._newest_scope = self.entities, scope
        return scope

    def _new_scope(self) -> Scope:
        symbols, nodes = self.symbols, self._nodes

        def find(name: str) -> Definition | None:
            entity = symbols.get(name) or (nodes.by_name.get(name) if name[:1] == "!" else None)
            return entity.find(name) if entity else None

        return Scope(find, lambda: nodes.by_name)

    @cached_property
    def address_takers(self) -> list[Entity]:
        """The entities that may hold a `blockaddress`, the one way to name another function's block."""
        return [entity for entity in self.entities if "blockaddress" in entity.text]

    @property
    def is_dump(self) -> bool:
        return "*** IR " in self.heading

    @property
    def partial(self) -> bool:
        return self.is_dump and "source_filename" not in self.symbols

    @cached_property
    def checked(self) -> bool:
        if self.is_dump:
            is_ir = not self.heading.startswith("#") and any(entity.kind != "text" for entity in self.entities)
            return is_ir and not any(_NOT_A_MODULE.search(entity.text) for entity in self.entities)
        return "." not in self.title or self.title.endswith(".ll")


def _look_alike(one: Entity, other: Entity) -> bool:
    return one is other or (one.kind == other.kind == "function" and one.definition == other.definition)


class Document:
    """Offsets count code points from the start of the text. Lines and columns start at 0."""

    def __init__(self, chunks: list[Chunk], sizes: list[int], lines: list[int], earlier: list[Module]) -> None:
        """Use `Document.parse`."""
        self._chunks, self._sizes, self._lines = chunks, sizes, lines
        self._newest_modules = earlier
        """Those of the last snapshot to have formed any, this one included."""
        self._offsets, self._first_lines = [0, *accumulate(sizes)], [0, *accumulate(lines)]
        self.size, self.line_count = self._offsets.pop(), self._first_lines.pop() + 1

    @staticmethod
    def parse(text: str) -> "Document":
        return Document([Chunk("", "", ())], [0], [0], []).edit(Edit(0, 0, text))

    def edit(self, *edits: Edit) -> "Document":
        """The document after edits whose offsets all refer to this one."""
        if not edits:
            return self
        first = max(self._chunk_at(min(edit.start for edit in edits)) - 1, 0)
        stop = self._chunk_at(max(edit.end for edit in edits)) + 2
        old = "".join(chunk.text for chunk in self._chunks[first:stop])
        new = apply_edits(old, [edit.shifted(-self._offsets[first]) for edit in edits])
        too_large = self.size - len(old) + len(new) > MAX_SIZE
        if too_large or any(mark in text for mark in ("/*", "*/") for text in (old, new)):
            # A block comment can reach any distance.
            first, stop, new = 0, len(self._chunks), apply_edits(self.text, edits)
        spare: dict[str, list[Chunk]] = {}
        for chunk in reversed(self._chunks[first:stop]):
            if chunk.entities:
                spare.setdefault(chunk.text, []).append(chunk)
        if too_large:
            fresh = [Chunk(new, "", ())]
        else:
            fresh = [spare[text].pop() if spare.get(text) else read_chunk(text) for text in split_chunks(new)]
        return Document(
            [*self._chunks[:first], *fresh, *self._chunks[stop:]],
            [*self._sizes[:first], *(len(chunk.text) for chunk in fresh), *self._sizes[stop:]],
            [*self._lines[:first], *(count_lines(chunk.text) for chunk in fresh), *self._lines[stop:]],
            self._newest_modules,
        )

    @property
    def text(self) -> str:
        """Joined anew each time: prefer `slice`, `line` or an entity's own text."""
        return "".join(chunk.text for chunk in self._chunks)

    @property
    def newline(self) -> str:
        """The line end to use in new text."""
        first = LINE_END.search(self._chunks[0].text)
        return first[0] if first else "\n"

    def slice(self, start: int, end: int) -> str:
        first = self._chunk_at(start)
        text = "".join(chunk.text for chunk in self._chunks[first : self._chunk_at(end) + 1])
        return text[start - self._offsets[first] : end - self._offsets[first]]

    def _chunk_at(self, offset: int) -> int:
        return bisect_right(self._offsets, offset) - 1

    def _line(self, line: int) -> tuple[int, str]:
        if line >= self.line_count:
            return self.size, ""
        index = bisect_right(self._first_lines, max(line, 0)) - 1
        text, row = self._chunks[index].text, max(line, 0) - self._first_lines[index]
        starts = self._chunks[index].line_starts
        end = starts[row + 1] if row + 1 < len(starts) else len(text)
        return self._offsets[index] + starts[row], text[starts[row] : end].rstrip("\r\n")

    def line(self, line: int) -> str:
        """Without its line end."""
        return self._line(line)[1]

    def offset(self, line: int, column: int = 0, encoding: Encoding = "utf-32") -> int:
        """A position past the end of its line, or of the text, means that end."""
        start, text = self._line(line)
        return start + index_at(text, column, encoding)

    def position(self, offset: int, encoding: Encoding = "utf-32") -> tuple[int, int]:
        index = self._chunk_at(offset)
        text, offset = self._chunks[index].text, offset - self._offsets[index]
        starts = self._chunks[index].line_starts
        row = bisect_right(starts, offset) - 1
        return self._first_lines[index] + row, width(text[starts[row] : offset], encoding)

    @cached_property
    def modules(self) -> list[Module]:
        sections: list[tuple[str, list[Entity]]] = [("", [])]
        for chunk in self._chunks:
            if chunk.heading:
                sections.append((chunk.heading, []))
            sections[-1][1].extend(chunk.entities)
        if len(sections) > 1 and not sections[0][1]:
            del sections[0]
        earlier = self._newest_modules
        by_first = {module.entities[0]: module for module in earlier if module.entities}
        modules = []
        for number, (heading, entities) in enumerate(sections):
            old = by_first.get(entities[0]) if entities else None
            if old is None and len(earlier) == len(sections):
                old = earlier[number]
            same = old is not None and old.heading == heading and old.entities == entities
            modules.append(old if old and same else Module(heading, entities, old))
        self._newest_modules = modules
        return modules

    @cached_property
    def _starts(self) -> dict[Entity, int]:
        return {entity: start for index in range(len(self._chunks)) for entity, start in self._placed(index)}

    def _placed(self, index: int) -> Iterator[tuple[Entity, int]]:
        start = self._offsets[index] + len(self._chunks[index].heading)
        for entity in self._chunks[index].entities:
            yield entity, start
            start += len(entity.text)

    @cached_property
    def _owners(self) -> dict[Entity, Module]:
        return {entity: module for module in self.modules for entity in module.entities}

    def __contains__(self, entity: Entity) -> bool:
        return entity in self._starts

    def start_of(self, entity: Entity) -> int:
        return self._starts[entity]

    def module_of(self, entity: Entity) -> Module:
        return self.modules[0] if len(self.modules) == 1 else self._owners[entity]

    def entity_at(self, offset: int) -> tuple[Entity, int] | None:
        """The entity that holds `offset`, and its start."""
        before = [placed for placed in self._placed(self._chunk_at(offset)) if placed[1] <= offset]
        return before[-1] if before else None

    def place(self, entity: Entity, problems: Iterable[Problem]) -> list[Problem]:
        """Problems that are relative to `entity`, with absolute spans."""
        placed = []
        for problem in problems:
            problem = problem.shifted(self.start_of(entity))
            if any(note.symbol for note in problem.notes):
                notes = (self._place_note(entity, note) for note in problem.notes)
                problem = replace(problem, notes=tuple(filter(None, notes)))
            placed.append(problem)
        return placed

    def _place_note(self, entity: Entity, note: Note) -> Note | None:
        if note.symbol is None:
            return note
        if (other := self.module_of(entity).find(note.symbol)) is None:
            return None
        start = self.start_of(other) + other.nodes.get(note.symbol, (0, 0))[0]
        return Note(note.message, start + note.start, start + note.end)
