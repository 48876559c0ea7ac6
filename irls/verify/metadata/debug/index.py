"""What the rules need to know of all numbered nodes at once, gathered without parsing most of them.

The lines of a run that have one shape (`nodes.py`) are a table: the shape is parsed once, and references are columns.
A run that is laid out in any other way is parsed in full, and each node is then a table of one row.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, count, repeat
from typing import TypeVar

from irls.grammar.entity import Entity
from irls.grammar.lexer import GAP_START
from irls.grammar.toplevel import parse_entity
from irls.ir.definitions import MetadataDefinition
from irls.ir.scope import Lookup
from irls.ir.values import Node, Value, integer_value, leaves
from irls.lazy import cached_property
from irls.verify.metadata.debug.rules import Breach, Wanted, flags, is_reference, own_breaches, sort_of, targets
from irls.verify.metadata.nodes import NO_SCOPE, shapes_of, without_strings

_REFERENCE = re.compile(r"![0-9]++")
_NUMBERS = {name: re.compile(rf"{name}: ([0-9]++)") for name in ("size", "arg")}
_PADDED = re.compile(rf"!(?:0|{GAP_START}++)[0-9]")
"""A gap with a comment in it needs no pattern: no such shape makes a table."""
_MOST_TYPEDEFS = 32
_IS_NESTED = ("DILocation", "DILexicalBlock", "DILexicalBlockFile", "DILocalVariable", "DILabel")
_SORT_NAMES = {
    "definition": "the definition of a function",
    "declaration": "a `!DISubprogram` without `DISPFlagDefinition`",
    "enumeration": "an enumeration",
    "tuple": "a list",
    "string": "a string",
    "constant": "a constant",
    "null": "`null`",
}
K = TypeVar("K")
T = TypeVar("T")
_Links = dict[Value | None, Value]
_Column = Callable[[str, str], Iterable[str]]
"""From a field and its value in the template, the value in each row."""


@dataclass(eq=False)
class Digest:
    """Of one run."""

    sorts: dict[Value, str | None] = field(default_factory=dict)
    members: dict[Value, Sequence[Value]] = field(default_factory=dict)
    """Of each tuple, in no order."""
    demands: defaultdict[Wanted, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The nodes that some field needs to be of a sort."""
    links: defaultdict[str, _Links] = field(default_factory=lambda: defaultdict(dict))
    """By field, each node's value, for the fields that `_links` picks."""
    is_suspect: bool = False
    """Whether some node may break a rule that `demands` does not cover."""


def nested(node: Node) -> Iterator[Node]:
    """`node`, and those that are written inside it."""
    stack = [node]
    while stack:
        yield (top := stack.pop())
        stack += [value for value in reversed(top.values) if isinstance(value, Node)]


def _links(node: Node) -> dict[str, Value | None]:
    """`type` leads on to the node that gives the size. LLVM ignores that of an artificial variable."""
    found = {name: node.get(name) for name in ("scope", "inlinedAt", "arg")} if node.kind in _IS_NESTED else {}
    if "size" in node.fields:
        found["size"] = node.get("size")
    elif node.kind == "DIDerivedType":
        found["type"] = node.get("baseType")
    elif node.kind == "DILocalVariable" and "DIFlagArtificial" not in flags(node):
        found["type"] = node.get("type")
    return found


class _Template:
    """What one node, or all those of one shape, add to a digest."""

    def __init__(self, node: Node) -> None:
        self.sort, self.values = sort_of(node), node.values
        self.links = [(name, value) for name, value in _links(node).items() if value not in (None, "null")]
        self.demands: list[tuple[Wanted, str]] = []
        self.is_suspect = False
        for each in nested(node):
            self.is_suspect |= any(own_breaches(each))
            for _, value, wanted in targets(each):
                if is_reference(value):
                    self.demands.append((wanted, str(value)))
                else:
                    self.is_suspect |= wanted.listed or sort_of(value) not in wanted.sorts

    def add(self, digest: Digest, names: Sequence[Value], column: _Column) -> None:
        digest.sorts.update(dict.fromkeys(names, self.sort))
        digest.is_suspect |= self.is_suspect
        for wanted, reference in self.demands:
            digest.demands[wanted].update(column("", reference))
        for name, value in self.links:
            # A node that is written in place has no name to go on from.
            is_hole = (integer_value(value) is not None) if name in _NUMBERS else is_reference(value)
            found = column(name, str(value)) if is_hole else repeat("?")
            digest.links[name].update(zip(names, found, strict=False))


@lru_cache(maxsize=1 << 13)
def _template(shape: str) -> tuple[_Template, int] | None:
    """With its number of references, each of which is now named by its position."""
    positions = count()
    statements, _, problems = parse_entity(_REFERENCE.sub(lambda _: f"!{next(positions)}", shape), "")
    definition = statements[0].definition if len(statements) == 1 and not problems else None
    if not isinstance(definition, MetadataDefinition) or ";" in shape or "/*" in shape:
        return None
    return _Template(definition.node), next(positions)


def _add_tuples(digest: Digest, template: _Template, lines: list[str]) -> bool:
    others = [value for value in template.values if not is_reference(value)]
    if any(isinstance(value, Node) and any(map(is_reference, leaves(value))) for value in others):
        return False
    rows = map(_REFERENCE.findall, without_strings("\n".join(lines)).split("\n"))
    members: dict[Value, Sequence[Value]] = {name: (*rest, *others) for name, *rest in rows}
    digest.members.update(members)
    template.add(digest, list(members), lambda *_: ())
    return True


def _add_table(digest: Digest, shape: str, lines: list[str]) -> bool:
    """False where the lines hold more than their shape shows, such as a `!1` in a string."""
    if not shape.startswith("!0 = "):
        return not shape.strip() or shape.lstrip().startswith(";")
    template, width = _template(shape) or (None, 0)
    if template is None or template.sort == "tuple":
        return template is not None and _add_tuples(digest, template, lines)
    text = "\n".join(lines)
    references = _REFERENCE.findall(text)
    numbers = {name: _NUMBERS[name].findall(text) for name, value in template.links if name in _NUMBERS}
    if len(references) != width * len(lines) or any(len(found) != len(lines) for found in numbers.values()):
        return False
    template.add(digest, references[::width], lambda name, own: numbers.get(name) or references[int(own[1:]) :: width])
    return True


def digest_of(_: Lookup, run: Entity) -> Digest:
    digest = Digest()
    if not _PADDED.search(run.text) and (shapes := run.cached(NO_SCOPE, shapes_of)):
        tables = defaultdict(list)
        for shape, line in zip(shapes, run.text.split("\n"), strict=True):
            tables[shape].append(line)
        if all(_add_table(digest, shape, lines) for shape, lines in tables.items()):
            return digest
    digest = Digest()
    for definition, _start, _end in run.statements:
        if isinstance(definition, MetadataDefinition):
            _Template(definition.node).add(digest, [definition.name], lambda _, own: [own])
            if not definition.node.kind:
                digest.members[definition.name] = definition.node.values
    return digest


def _ends(links: _Links) -> _Links:
    """Where each chain of links ends; a cycle ends somewhere on itself.

    Most nodes are no link's target. Among the others, each round doubles the steps taken.
    """
    inner = {name: links[name] for name in links.keys() & links.values()}
    for _ in range(len(inner).bit_length()):
        steps = list(inner.values())
        if (further := list(map(inner.get, steps, steps))) == steps:
            break
        inner = dict(zip(inner, further, strict=True))
    return dict(zip(links, map(inner.get, links.values(), links.values()), strict=True))


def _joined(parts: Iterable[Mapping[K, T]]) -> dict[K, T]:
    whole: dict[K, T] = {}
    for part in parts:
        whole.update(part)
    return whole


class Index:
    """The digests of a module's runs, joined."""

    def __init__(self, digests: list[Digest]) -> None:
        self.digests = digests

    @cached_property
    def sorts(self) -> dict[Value, str | None]:
        return _joined(digest.sorts for digest in self.digests)

    @cached_property
    def members(self) -> dict[Value, Sequence[Value]]:
        return _joined(digest.members for digest in self.digests)

    def _links(self, name: str) -> _Links:
        return _joined(digest.links.get(name, {}) for digest in self.digests)

    @cached_property
    def homes(self) -> _Links:
        """The subprogram around each location, block, variable and label."""
        return _ends(self._links("scope"))

    @cached_property
    def outermost(self) -> _Links:
        """For each location in inlined code, that of the outermost call."""
        return _ends(self._links("inlinedAt"))

    @cached_property
    def arguments(self) -> _Links:
        """The number of each variable that is a parameter."""
        return self._links("arg")

    @cached_property
    def _sizes(self) -> tuple[_Links, _Links]:
        return self._links("type"), self._links("size")

    def bits(self, variable: Value) -> int | None:
        (types, sizes), sized = self._sizes, variable
        for _ in range(_MOST_TYPEDEFS):
            if sized in sizes or sized not in types:
                break
            sized = types[sized]
        return integer_value(sizes.get(sized)) or None

    def sort(self, value: Value) -> str | None:
        return self.sorts.get(str(value)) if is_reference(value) else sort_of(value)

    def misfit(self, value: Value, wanted: Wanted) -> Value | None:
        """`value`, or the member of it, that is not what is wanted."""
        sort = self.sort(value)
        if sort is None or (not wanted.listed and sort in wanted.sorts):
            return None
        if not wanted.listed or sort != "tuple":
            return value
        members = value.values if isinstance(value, Node) else self.members.get(str(value), ())
        return next((each for each in members if (sort := self.sort(each)) and sort not in wanted.sorts), None)

    def breach(self, subject: str, value: Value, wanted: Wanted, word: str) -> Breach | None:
        if (wrong := self.misfit(value, wanted)) is None:
            return None
        sort = str(self.sort(wrong))
        found, see = _SORT_NAMES.get(sort, f"a `!{sort}`"), str(wrong) if is_reference(wrong) else ""
        takes = f"a list, each entry {wanted.description}" if wanted.listed else wanted.description
        return Breach(
            f"{subject} takes {takes}, " + (f"but `{see}` is {found}" if see else f"found {found}"), word, see=see
        )

    def breaches(self, node: Node) -> Iterator[Breach]:
        """Of a node and those inside it."""
        for each in nested(node):
            yield from own_breaches(each)
            found = (self.breach(f"`{name}`", value, wanted, name + ":") for name, value, wanted in targets(each))
            yield from filter(None, found)

    def all_fit(self, values: Collection[Value], wanted: Wanted) -> bool:
        """A quick test, which says no to what is written in place, and to what is not defined."""
        found = set(map(self.sorts.get, values))
        if wanted.listed and found == {"tuple"}:
            found = set(map(self.sorts.get, chain.from_iterable(map(self.members.__getitem__, values))))
        elif wanted.listed:
            return False
        return found <= wanted.sorts

    def misfits(self, names: set[str], wanted: Wanted) -> set[str]:
        if self.all_fit(names, wanted):
            return set()
        return {name for name in names if self.misfit(name, wanted) is not None}
