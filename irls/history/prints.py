"""A dump as a list of stages, each with the prints of functions that it holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import NAME
from irls.history.headings import Heading, read_heading
from irls.text import COLOUR

LABEL = re.compile(r'((?:[-\w$.]++|"[^"]*+")):\s*+(?:;.*)?$')
_LINE = re.compile(r"[^\r\n]++|(?<=\n)(?=\r?\n)")
_ATTRIBUTES = re.compile(r"; Function Attrs: ([^\r\n]*)\s*\Z")
_BODY_END = re.compile(r"[\r\n]\}")
_LOOP = re.compile(r"[\r\n]; (?:Preheader|Loop):")
_USED = re.compile(rf'c?"[^"]*+"|;.*|(@{NAME}|[#!]\d+)')
_PART_OF_DIFF = "*** IR for function "


@dataclass(eq=False)
class Print:
    """One function as one stage shows it: whole, only the blocks of a loop, or in a diff with no `define` line."""

    function: str
    """Empty where the dump does not say, until the timeline has worked it out."""
    kind: Literal["function", "loop", "body"]
    text: str
    start: int
    attributes: str = ""
    """What the comment above it lists."""
    entity: Entity | None = None
    module: Module | None = None
    """Only where the whole of it is printed."""
    offsets: list[int] | None = None
    """Where each line starts in the dump, if `text` is not a slice of that."""
    earlier: "Print | None" = None
    """The other side of a diff."""

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each with its offset in the dump."""
        if self.offsets is not None:
            return zip(self.offsets, self.text.split("\n"), strict=False)
        return ((self.start + line.start(), line[0]) for line in _LINE.finditer(self.text))


@dataclass(eq=False)
class Stage:
    """One section. Its span runs up to the next."""

    heading: Heading
    start: int
    end: int
    module: Module
    prints: list[Print] = field(default_factory=list)
    machine_code: str = ""
    is_cut_off: bool = False
    """Whether the dump ends in the middle of it, so that what it lacks may only be unprinted."""

    @property
    def is_whole(self) -> bool:
        return self.module.checked and not self.module.partial and not self.is_cut_off


def _functions(document: Document, module: Module) -> Iterator[Print]:
    above = module.heading
    for entity in module.entities:
        if entity.kind == "function" and (end := _BODY_END.search(entity.text)):
            comment = _ATTRIBUTES.match(above, max(above.rfind("; Function Attrs: "), 0))
            start, whole = document.start_of(entity), None if module.partial else module
            yield Print(
                entity.name, "function", entity.text[: end.end()], start, comment[1] if comment else "", entity, whole
            )
        above = entity.text if entity.text.strip() else above


def _from_lines(function: str, kind: Literal["loop", "body"], lines: list[tuple[int, str]]) -> Print:
    start = next((offset for offset, line in lines if line), lines[0][0] if lines else 0)
    return Print(function, kind, "\n".join(line for _, line in lines), start, offsets=[offset for offset, _ in lines])


def _loop(function: str, text: str, start: int) -> Print:
    lines = []
    for match in _LINE.finditer(text):
        if (line := match[0]) and not line.startswith(("  ", ";")) and not LABEL.match(line):
            break  # A log, or whatever else went to the same stream.
        lines.append((start + match.start(), "" if line[:1] == ";" else line))
    return _from_lines(function, "loop", lines)


def _diff(function: str, text: str, start: int) -> Iterator[Print]:
    lines = [(start + match.start(), COLOUR.sub("", match[0])) for match in _LINE.finditer(text)]
    lines = [(at, line) for at, line in lines if line[1:3] in ("", "  ") or LABEL.match(line, 1)]
    if any(line[:1] in ("+", "-") for _, line in lines):
        before, after = (
            _from_lines(function, "body", [(at, line[1:]) for at, line in lines if line[:1] in signs])
            for signs in (" -", " +")
        )
        after.earlier = before
        yield after


def _read(document: Document, stage: Stage, module: Module, start: int, end: int) -> None:
    if module.checked:
        stage.prints += _functions(document, module)
        return
    named = stage.heading.functions if stage.heading.unit != "scc" else ()
    function, text = named[0] if named else "", document.slice(start, end)
    if "# Machine code for" in text[:200]:
        stage.machine_code = text.strip()
    elif loop := _LOOP.search(text):
        stage.prints.append(_loop(function, text[loop.start() :], start + loop.start()))
    elif module.functions:
        stage.prints += _functions(document, module)
    else:
        stage.prints += _diff(function, text, start)


def _is_cut_off(last: Module, earlier: list[Stage]) -> bool:
    """As by `head`, a full disk or a tool that is killed. LLVM prints groups and metadata after all the functions."""
    if not last.checked:
        return False
    end = last.entities[-1]
    if not all(_BODY_END.search(each.text) for each in last.functions) or (end.text[-1:] != "\n" and end.problems):
        return True
    if last.partial:
        return False
    if any(name and not last.find(name) for each in last.entities for name in _USED.findall(each.text)):
        return True
    before = next((each.module for each in reversed(earlier) if each.is_whole), last)
    had, has = (any(each.kind == "named_metadata" for each in module.entities) for module in (before, last))
    return had and not has and len(last.functions) < len(before.functions)


def stages_of(document: Document) -> list[Stage]:
    """None where the text is no dump."""
    modules = [module for module in document.modules if module.is_dump and module.entities]
    starts = [document.start_of(module.entities[0]) - len(module.heading) for module in modules]
    stages: list[Stage] = []
    for module, start, end in zip(modules, starts, [*starts[1:], document.size], strict=False):
        if stages and _PART_OF_DIFF in module.heading:
            stages[-1].end = end
        else:
            stages.append(Stage(read_heading(module.heading), start, end, module))
        if stages[-1].heading.outcome in ("printed", "invalidated"):
            _read(document, stage := stages[-1], module, start + len(module.heading), end)
            if stage.heading.unit == "function" and not stage.heading.functions and len(stage.prints) == 1:
                stage.heading = stage.heading._replace(functions=tuple(filter(None, [stage.prints[0].function])))
    if stages and _is_cut_off(stages[-1].module, stages[:-1]):
        stages[-1].is_cut_off = True
        for shown in stages[-1].prints:
            shown.module = None
    return stages
