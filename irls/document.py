"""An immutable snapshot of a buffer: its text, its entities, and the modules that they form.

An edit makes a new snapshot that shares every chunk it did not touch, and with them all that is cached on them.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, compress
from operator import attrgetter, is_not

from irls.grammar.entity import Entity
from irls.grammar.sections import TARGET, Arranged, Section, sections_of, title_of
from irls.grammar.splitter import Chunk, read_chunk, split_chunks
from irls.ir.definitions import Definition, joined
from irls.ir.scope import Scope
from irls.lazy import cached_property
from irls.settings import Settings
from irls.text import LINE_END, Edit, Encoding, Note, Problem, Span, Spot, apply_edits, count_lines, index_at, width

MAX_SIZE = 256 * 2**20
"""The most characters that are read. A longer text is kept, but has no entities."""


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

    `Section` says what it means to be `checked`, `partial` and `closed`.
    """

    def __init__(self, section: Section, previous: "Module | None" = None) -> None:
        self.section, self.heading, self.title = section, section.heading, title_of(section.heading)
        self.checked, self.partial, self.closed = section.checked, section.partial, section.closed
        self.release = section.release
        self.has_sound_debug_info = False
        """Whether another process has checked that already."""
        self.entities = entities = section.entities
        self.functions: list[Entity]
        self.symbols: dict[str, Entity]
        """Each name but numbered metadata, with the entity that defines it. Of several that is the first, but the last
        for a group or a directive, where LLVM lets it replace the others."""
        self._nodes: _NodeIndex
        self._containing: dict[str, list[Entity]] = {}
        if previous and (edited := _edited_functions(previous.entities, entities)) is not None:
            self._take_over(previous, edited)
        else:
            self._index(previous)
        self._newest_scope: tuple[Section, Scope] | None = previous._newest_scope if previous else None
        """The last scope that this snapshot or an earlier one has built, with the section that it was built for."""

    def _index(self, previous: "Module | None") -> None:
        entities = self.entities
        self.functions = [entity for entity in entities if entity.kind == "function"]
        self.symbols = {entity.name: entity for entity in reversed(entities) if entity.name}
        self.symbols.update((each.name, each) for each in entities if each.kind in ("group", "directive") and each.name)
        runs = [entity for entity in entities if entity.kind == "metadata"]
        self._nodes = previous._nodes if previous and previous._nodes.runs == runs else _NodeIndex(runs)

    def _take_over(self, previous: "Module", edited: dict[Entity, Entity]) -> None:
        """A key in a body does not pay for a look at every entity."""
        symbols, self._nodes = previous.symbols, previous._nodes
        self.functions = list(map(edited.get, previous.functions, previous.functions))
        self.symbols = symbols | {old.name: new for old, new in edited.items() if symbols.get(old.name) is old}
        for word, found in previous._containing.copy().items():
            if all((word in old.text) == (word in new.text) for old, new in edited.items()):
                self._containing[word] = list(map(edited.get, found, found))

    def containing(self, word: str) -> list[Entity]:
        """The entities with this in their text, be it in a comment. It is for a fixed word that few have."""
        if word not in self._containing:
            self._containing[word] = [entity for entity in self.entities if word in entity.text]
        return self._containing[word]

    @property
    def nodes(self) -> dict[str, Entity]:
        """Each `!n`, with the first run of metadata that defines it."""
        return self._nodes.by_name

    def find(self, name: str) -> Entity | None:
        return self.symbols.get(name) or (self.nodes.get(name) if name[:1] == "!" else None)

    @cached_property
    def scope(self) -> Scope:
        """The previous snapshot's, where only function bodies changed."""
        earlier = self._newest_scope
        scope = earlier[1] if earlier and _same_outside_bodies(earlier[0], self.section) else self._new_scope()
        self._newest_scope = self.section, scope
        return scope

    def _new_scope(self) -> Scope:
        symbols, nodes, section = self.symbols, self._nodes, self.section
        borrowed = {entity.name: entity for entity in section.target or ()}
        lists = [entity for entity in self.entities if entity.kind == "named_metadata" or entity.name == "asm"]

        def find(name: str) -> Definition | None:
            entity = symbols.get(name) or (nodes.by_name.get(name) if name[:1] == "!" else borrowed.get(name))
            if entity and (entity.kind == "named_metadata" or name == "asm"):
                return joined([each.definition for each in lists if each.name == name])
            return entity.find(name) if entity else None

        def is_unknown(name: str) -> bool:
            is_missing = section.partial and (name not in TARGET or section.target is None) and find(name) is None
            return is_missing or name in section.doubtful

        has_aliases = any(entity.is_alias for entity in self.entities if entity.kind == "type")
        return Scope(find, lambda: nodes.by_name, is_unknown, has_aliases)

    @property
    def address_takers(self) -> list[Entity]:
        """The entities that may hold a `blockaddress`, the one way to name another function's block."""
        return self.containing("blockaddress")

    @property
    def is_dump(self) -> bool:
        return self.section.is_dump


def _edited_functions(old: list[Entity], new: list[Entity]) -> dict[Entity, Entity] | None:
    """Each old version with its new one. None where the lists differ in more than versions of functions."""
    if len(old) != len(new):
        return None
    pairs = dict(compress(zip(old, new, strict=True), map(is_not, old, new)))
    are_versions = (one.kind == other.kind == "function" and one.name == other.name for one, other in pairs.items())
    return pairs if all(are_versions) else None


def _same_outside_bodies(one: Section, other: Section) -> bool:
    edited = _edited_functions(one.entities, other.entities)
    if edited is None or one._replace(entities=[]) != other._replace(entities=[]):
        return False
    return all(old.definition == new.definition for old, new in edited.items())


def _share_equal_entities(sections: list[Section]) -> None:
    """A dump prints the same function again after each pass that left it alone."""
    first: dict[str, Entity] = {}
    for section in sections:
        for entity in section.entities if section.is_dump and section.checked else ():
            entity.share_with(first.setdefault(entity.text, entity))


class Document:
    """Offsets count code points from the start of the text. Lines and columns start at 0."""

    def __init__(
        self, chunks: list[Chunk], sizes: list[int], lines: list[int], earlier: "Document | None", settings: Settings
    ) -> None:
        """Use `Document.parse`."""
        self._settings = settings
        self._chunks, self._sizes, self._lines = chunks, sizes, lines
        self._newest_modules: list[Module] = earlier._newest_modules if earlier else []
        """Those of the last snapshot to have formed any, this one included."""
        self._newest_arranged: Arranged | None = earlier._newest_arranged if earlier else None
        self._offsets, self._first_lines = [0, *accumulate(sizes)], [0, *accumulate(lines)]
        self.size, self.line_count = self._offsets.pop(), self._first_lines.pop() + 1

    @staticmethod
    def parse(text: str, settings: Settings | None = None) -> "Document":
        return Document([Chunk("", "", ())], [0], [0], None, settings or Settings()).edit(Edit(0, 0, text))

    def under(self, settings: Settings) -> "Document":
        """The same text as these settings have it read: this document, where that is no different."""
        if (settings.fragment, settings.llvm_version) == (self._settings.fragment, self._settings.llvm_version):
            return self
        return Document(self._chunks, self._sizes, self._lines, self, settings)

    def edit(self, *edits: Edit) -> "Document":
        """The document after edits whose offsets all refer to this one."""
        if not edits:
            return self
        first = max(self._chunk_at(min(edit.start for edit in edits)) - 1, 0)
        stop = self._chunk_at(max(edit.end for edit in edits)) + 2
        old = "".join(chunk.text for chunk in self._chunks[first:stop])
        new = apply_edits(old, [edit.shifted(-self._offsets[first]) for edit in edits])
        too_large = self.size - len(old) + len(new) > MAX_SIZE
        is_all = first == 0 and stop >= len(self._chunks)
        if not is_all and (too_large or any(mark in text for mark in ("/*", "*/") for text in (old, new))):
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
            self,
            self._settings,
        )

    @property
    def text(self) -> str:
        """Joined anew each time: prefer `slice`, `line` or an entity's own text."""
        return "".join(chunk.text for chunk in self._chunks)

    @cached_property
    def has_test_lines(self) -> bool:
        """Whether a comment looks like a line for lit or FileCheck."""
        return any(chunk.has_test_lines for chunk in self._chunks)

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
    def _arranged(self) -> Arranged:
        self._newest_arranged = arranged = Arranged(self._chunks, self._newest_arranged)
        return arranged

    @cached_property
    def _arranged_offsets(self) -> list[int]:
        chunks = self._arranged.chunks
        if len(chunks) == len(self._chunks):
            return self._offsets
        return [0, *accumulate(len(chunk.text) for chunk in chunks[:-1])]

    @cached_property
    def modules(self) -> list[Module]:
        sections, earlier = sections_of(self._arranged, self._settings), self._newest_modules
        _share_equal_entities(sections)
        by_first = {module.entities[0]: module for module in earlier if module.entities}
        modules = []
        for number, section in enumerate(sections):
            old = by_first.get(section.entities[0]) if section.entities else None
            if old is None and len(earlier) == len(sections):
                old = earlier[number]
            modules.append(old if old and old.section == section else Module(section, old))
        self._newest_modules = modules
        return modules

    @cached_property
    def _starts(self) -> dict[Entity, int]:
        if self._arranged.arrangement == "module":
            entities = self.modules[0].entities
            ends = accumulate(map(len, map(attrgetter("text"), entities)), initial=0)
            return dict(zip(entities, ends, strict=False))
        return {entity: start for index in range(len(self._arranged.chunks)) for entity, start in self._placed(index)}

    def _placed(self, index: int) -> Iterator[tuple[Entity, int]]:
        chunk = self._arranged.chunks[index]
        start = self._arranged_offsets[index] + len(chunk.heading)
        for entity in chunk.entities:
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
        index = bisect_right(self._arranged_offsets, offset) - 1
        before = [placed for placed in self._placed(index) if placed[1] <= offset]
        return before[-1] if before and offset <= before[-1][1] + len(before[-1][0].text) else None

    def place(self, entity: Entity, problems: Iterable[Problem]) -> list[Problem]:
        """Problems that are relative to `entity`, with absolute spans."""
        placed = []
        for problem in problems:
            problem = problem.shifted(self.start_of(entity))
            if problem.notes and any(note.symbol for note in problem.notes):
                notes = (self._place_note(entity, note) for note in problem.notes)
                problem = replace(problem, notes=tuple(filter(None, notes)))
            placed.append(problem)
        return placed

    def spot(self, path: str, entity: Entity, span: Span) -> Spot:
        """For a note in another file's analysis, where this is the file at `path`. It ends with its first line."""
        (line, column), end = (self.position(self.start_of(entity) + offset) for offset in span)
        text = self.line(line)
        return Spot(path, line, column, end[1] if end[0] == line else len(text), text)

    def _place_note(self, entity: Entity, note: Note) -> Note | None:
        if note.symbol is None:
            return note
        if (other := self.module_of(entity).find(note.symbol)) is None:
            return None
        start = self.start_of(other) + other.nodes.get(note.symbol, (0, 0))[0]
        return Note(note.message, start + note.start, start + note.end)
