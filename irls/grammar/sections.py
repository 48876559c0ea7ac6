"""Which lines of a text open sections, and what each section may assume about the rest.

`;--- part` and `; *** IR Dump ... ***` are comments to LLVM, and a comment must not change a fact or hide an error.
So they open sections only on evidence: a `RUN` line that calls `split-file`, sections that LLVM would reject as one
module, or sections that hold just what a pass prints. Where the text may still be one module, no section is closed.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from operator import attrgetter
from typing import Literal, NamedTuple

from irls.grammar.entity import Entity
from irls.grammar.fragments import lacking
from irls.grammar.lexer import SKIP
from irls.grammar.splitter import COLOUR_RESET, SPLIT_HEADING, Chunk, read_chunk
from irls.settings import Settings

Arrangement = Literal["module", "dump", "split"]
TARGET = ("triple", "datalayout")

_RUNS_SPLIT_FILE = re.compile(r"RUN:.*\bsplit-file\b")
_OTHER_FILE = re.compile(r"\.(?!ll$)\w+$")
_PRINTS_NOTHING = re.compile(r"omitted because|filtered out|ignored|invalidated|\*\*\* IR Deleted")
_ENDS_BODY = re.compile(rf"\}}{SKIP}\Z")
_PASS_LOG = re.compile(r"\ufeff?Running (?:pass|analysis): ")
_UNIQUE = frozenset({"function", "declaration", "variable", "type", "comdat"})
_heading = attrgetter("heading")


class Section(NamedTuple):
    heading: str
    entities: list[Entity]
    checked: bool = True
    """False where it holds something else than a module, such as a loop, machine code or a script."""
    partial: bool = False
    """Whether it may use names that it does not define."""
    closed: bool = True
    """Whether it is surely all of its module."""
    doubtful: frozenset[str] = frozenset()
    """The names whose definition in another section counts, should the text be one module."""
    target: tuple[Entity, ...] | None = None
    """For a part of a dump, the triple and layout that the dump's whole modules agree on."""
    is_dump: bool = False
    lacks: tuple[str, ...] = ()
    """For a fragment that was told by its text, the kinds of definition that it has none of."""
    release: int | None = None
    """The LLVM that the settings say it is meant for."""


def title_of(heading: str) -> str:
    return heading.removeprefix(COLOUR_RESET).strip("\ufeff;#/*-: \t")


def _opens_section(chunk: Chunk, arrangement: Arrangement) -> bool:
    return bool(chunk.heading) and arrangement == ("split" if SPLIT_HEADING.match(chunk.heading) else "dump")


def _cut(chunks: Sequence[Chunk], arrangement: Arrangement) -> list[list[Chunk]]:
    """The first is what stands before any heading."""
    parts: list[list[Chunk]] = [[]]
    for chunk in chunks:
        if _opens_section(chunk, arrangement):
            parts.append([])
        parts[-1].append(chunk)
    return parts


def _code(part: Sequence[Chunk]) -> Iterator[Entity]:
    return (entity for chunk in part for entity in chunk.entities if entity.kind != "text")


def _clash(parts: Sequence[Sequence[Chunk]]) -> bool:
    """Whether LLVM would reject the parts as one module: two define one name, or a later one states a target."""
    earlier: set[str] = set()
    for part in parts:
        own: set[str] = set()
        for entity in _code(part):
            if entity.name in TARGET and earlier - {"source_filename"}:
                return True
            own.update([entity.name] if entity.kind in _UNIQUE or entity.name == "source_filename" else entity.nodes)
        if not own.isdisjoint(earlier):
            return True
        earlier |= own - {"", '@""'}
    return False


def _is_comment(heading: str) -> bool:
    return heading.lstrip("\ufeff").startswith(";")


def _is_split(parts: list[list[Chunk]]) -> bool:
    headings = [part[0].heading for part in parts[1:]]
    preamble = "".join(chunk.text for chunk in parts[0])
    if not all(map(_is_comment, headings)) or _RUNS_SPLIT_FILE.search(preamble):
        return True
    named = "split-file" in preamble or any(title_of(heading).endswith(".ll") for heading in headings)
    return named and _clash(parts)


def _is_printed(part: Sequence[Chunk]) -> bool:
    """Whether it is what is printed after a pass over less than a module: whole functions, and nothing else."""
    code = list(_code(part))
    ended = not code or code[-1].kind != "function" or _ENDS_BODY.search(code[-1].text) is not None
    return ended and {entity.kind for entity in code} in (set(), {"function"}, {"declaration"})


def _is_dump(parts: list[list[Chunk]]) -> bool:
    before, *sections = parts
    if not all(_is_comment(part[0].heading) for part in sections):
        return True
    if any(_code(before)):
        return len(sections) > 1 and _clash(parts)
    return len(sections) == 1 or _clash(sections) or all(map(_is_printed, sections))


def _arrangement(chunks: Sequence[Chunk]) -> Arrangement:
    """`chunks` are cut at every line that looks like a heading."""
    if any(map(_heading, chunks)):
        if len(parts := _cut(chunks, "split")) > 1 and _is_split(parts):
            return "split"
        is_headed = any(_opens_section(chunk, "dump") for chunk in chunks)
        if is_headed and _is_dump(_cut([chunk.without_log for chunk in chunks], "dump")):
            return "dump"
    return "dump" if _PASS_LOG.match(chunks[0].text) else "module"


def _joined(chunks: Sequence[Chunk], arrangement: Arrangement, spare: dict[str, list[Chunk]]) -> Iterator[Chunk]:
    """A heading that opens no section is a comment in the entity above it, which may go on below."""
    starts = [
        at for at, chunk in enumerate(chunks) if not at or not chunk.heading or _opens_section(chunk, arrangement)
    ]
    for start, stop in pairwise([*starts, len(chunks)]):
        first = chunks[start]
        is_headed = _opens_section(first, arrangement)
        if stop - start == 1 and is_headed == bool(first.heading):
            yield first
        else:
            text = "".join(chunk.text for chunk in chunks[start:stop])
            known = spare[text].pop() if spare.get(text) else None
            yield known if known and bool(known.heading) == is_headed else read_chunk(text, headed=is_headed)


class Arranged:
    """The chunks of a text as they are read, which differ from those that it was cut into only around headings."""

    def __init__(self, cut: list[Chunk], earlier: "Arranged | None" = None) -> None:
        self.arrangement = _arrangement(cut)
        self.chunks, self._rejoined = cut, list[Chunk]()
        if not all(_opens_section(chunk, self.arrangement) for chunk in filter(_heading, cut)):
            spare: dict[str, list[Chunk]] = {}
            for chunk in reversed(earlier._rejoined if earlier else []):
                spare.setdefault(chunk.text, []).append(chunk)
            self.chunks, as_cut = list(_joined(cut, self.arrangement, spare)), set(cut)
            self._rejoined = [chunk for chunk in self.chunks if chunk not in as_cut]
        if self.arrangement == "dump":
            self.chunks = [chunk.without_log for chunk in self.chunks]


def _entities(part: Sequence[Chunk]) -> list[Entity]:
    return list(chain.from_iterable(map(attrgetter("entities"), part)))


def _split_sections(parts: list[list[Chunk]]) -> Iterator[Section]:
    may_be_one = all(_is_comment(part[0].heading) for part in parts if part[0].heading) and not _clash(parts)
    names = [{entity.name for entity in _code(part) if entity.kind not in _UNIQUE} for part in parts if may_be_one]
    counts = Counter(name for own in names for name in own)
    for number, part in enumerate(parts):
        section = Section(part[0].heading, _entities(part), not _OTHER_FILE.search(title_of(part[0].heading)))
        if may_be_one and len(parts) > 1:
            others = frozenset(name for name, count in counts.items() if count > (name in names[number]))
            section = section._replace(closed=False, doubtful=others)
        yield section


def _with_final_module(part: list[Chunk]) -> list[list[Chunk]]:
    """`opt -S` prints its result with no heading: a module, or with `-filter-print-funcs` the same functions again."""
    names, is_printed = set[str](), _is_printed(part)
    for at, chunk in enumerate(part[1:], 1):
        name = chunk.entities[0].name if chunk.entities else ""
        is_over = name == "source_filename" and (
            bool(names) or part[0].is_foreign or _PRINTS_NOTHING.search(part[0].heading)
        )
        if is_over or (is_printed and name and name in names):
            return [part[:at], part[at:]]
        names.add(name)
    return [part]


def _dump_sections(parts: list[list[Chunk]]) -> list[Section]:
    sections, targets = [], {}
    parts = [each for part in parts for each in _with_final_module(part)]
    for part in parts:
        heading, entities = part[0].heading, _entities(part)
        is_ir = not heading.startswith("#") and any(_code(part)) and not any(chunk.is_foreign for chunk in part)
        whole = any(entity.name == "source_filename" for entity in entities)
        if whole and is_ir:
            stated = tuple(entity for entity in entities if entity.name in TARGET)
            targets[tuple(entity.definition for entity in stated)] = stated
        partial = not whole and (len(parts) > 1 or not _is_comment(heading) or _is_printed(part))
        sections.append(Section(heading, entities, is_ir, partial, not partial, is_dump=True))
    target = next(iter(targets.values())) if len(targets) == 1 else None
    return [section._replace(target=target) if section.partial else section for section in sections]


def _sections(arranged: Arranged) -> list[Section]:
    chunks, arrangement = arranged.chunks, arranged.arrangement
    if arrangement == "module":
        return [Section("", _entities(chunks))]
    before, *parts = _cut(chunks, arrangement)
    if arrangement == "dump":
        return _dump_sections([before, *parts] if any(_code(before)) or not parts else parts)
    return list(_split_sections([before, *parts] if before else parts))


def sections_of(arranged: Arranged, settings: Settings) -> list[Section]:
    sections = _sections(arranged)
    if settings.fragment == "always":
        sections = [section._replace(partial=True, closed=False) for section in sections]
    elif settings.fragment == "auto" and len(sections) == 1 and not sections[0].partial:
        [only] = sections
        if lacks := lacking(only.entities):
            sections = [only._replace(partial=True, closed=False, lacks=lacks)]
    release = settings.llvm_version
    return [section._replace(release=release) for section in sections] if release else sections
