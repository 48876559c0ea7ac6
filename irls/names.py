"""Where names are written, and what each stands for.

Names are found in the text, not in the parse, so those in a broken statement count too. The parse only decides whether
a `%name` is a type or belongs to the function.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from irls.document import Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import COMMENT, GAP_START, METADATA_NAME, NAME, NODE_NUMBER, SKIP, scan
from irls.ir.definitions import GlobalValue
from irls.ir.scope import Lookup
from irls.ir.values import bare, canonical, is_numbered
from irls.text import Span

NAMELESS = '@""'
"""LLVM gives each global that is written so the next number."""
NUMBERED_GLOBAL = re.compile(r"@[0-9]")
_SPACED_NODE = re.compile(f"!{GAP_START}")
_WRITTEN = re.compile(
    rf"""(?=[%@$!#^";/bu])(?:
        (?P<name>[%@]{NAME}|{NODE_NUMBER}|[#^][0-9]++|(?<![-\w$.])\${NAME}(?!:))
      | (?P<list>{METADATA_NAME})(?={SKIP}=)
      | (?:blockaddress{SKIP}\(|uselistorder_bb){SKIP}(?P<function>@{NAME}){SKIP},{SKIP}(?P<block>%{NAME})
      | "[^"]*+" | {COMMENT}
    )""",
    re.VERBOSE,
)


class Symbol(NamedTuple):
    name: str
    """Canonical."""
    function: Entity | None = None
    """The owner of a value or label."""


class Occurrence(NamedTuple):
    """The span is relative to `entity`. A label's leaves out the colon; a bare `comdat` stands for its global's."""

    symbol: Symbol
    entity: Entity
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.entity.text[self.start : self.end]


class StatementSpan(NamedTuple):
    """A statement, or in a function a label."""

    start: int
    end: int
    type_tokens: frozenset[int] = frozenset()
    instruction: int | None = None


def site_at(entity: Entity, offset: int) -> StatementSpan:
    """The last one to start at or before `offset`, which may lie past its end. A token starts at its start."""
    found = [StatementSpan(0, 0)]
    if entity.kind == "metadata":
        found += [StatementSpan(*span) for span in entity.nodes.values() if span[0] <= offset]
    else:
        found += [StatementSpan(start, end, definition.type_tokens) for definition, start, end in entity.statements]
    if entity.kind == "function" and offset >= found[-1].end:
        body = entity.body
        if (index := bisect_right(body.starts, offset) - 1) >= 0:
            found.append(StatementSpan(*body.span(index), body.instructions[index].form.type_tokens, index))
        if count := bisect_right(body.records, offset, key=lambda record: record.start):
            record = body.records[count - 1]
            found.append(StatementSpan(record.start, record.end, record.statement.form.type_tokens))
        following = bisect_right(body.blocks, index, key=lambda block: block.first)
        for block in body.blocks[following:]:
            if block.label is None or block.label[0] > offset:
                break
            found.append(StatementSpan(*block.label))
    return max((site for site in found if site.start <= offset), key=lambda site: site[:2])


def _defines_local(entity: Entity, name: str) -> bool:
    if entity.kind != "function":
        return entity.header is not None and any(p.named and p.name == name for p in entity.header.parameters)
    body = entity.body
    return name in body.defs or name in body.labels or name in body.parameter_index


def is_type_and_local(lookup: Lookup, entity: Entity, name: str) -> bool:
    return name[0] == "%" and _defines_local(entity, name) and lookup.definition(name) is not None


def names_type(lookup: Lookup, entity: Entity, name: str, start: int) -> bool:
    """Whether the `%name` written at `start` is a type. An undefined one is a type where the grammar says so."""
    is_local, is_type = _defines_local(entity, name), lookup.definition(name) is not None
    if is_local != is_type:
        return is_type
    if entity.kind not in ("function", "declaration"):
        return True
    site = site_at(entity, start)
    return sum(1 for _ in scan(entity.text, site.start, start)) in site.type_tokens


def _implied_comdat(entity: Entity) -> Occurrence | None:
    if entity.name[:1] != "@" or "comdat" not in entity.text or not isinstance(entity.definition, GlobalValue):
        return None
    _, start, end = entity.statements[0]
    tokens = [
        token for token in scan(entity.text, start, end, runs=True) if token.text == "comdat" or token.kind == "comdat"
    ]
    if len(tokens) != 1:
        return None
    return Occurrence(Symbol("$" + entity.name[1:]), entity, tokens[0].start, tokens[0].end)


def numbered_globals(module: Module) -> dict[str, Entity]:
    """In the order of the text, each by the name that its uses have."""
    found, number = {}, 0
    for entity in module.entities:
        if entity.name == NAMELESS or NUMBERED_GLOBAL.match(entity.name):
            number = number if entity.name == NAMELESS else int(entity.name[1:20])
            found[f"@{number}"] = entity
            number += 1
    return found


def _global_named(module: Module, name: str) -> Entity | None:
    """A function that is written `@""` has its blocks taken by its number."""
    return module.find(name) or (numbered_globals(module).get(name) if NAMELESS in module.symbols else None)


def written_names(
    module: Module, entity: Entity, span: Span | None = None, only: str | None = None
) -> Iterator[Occurrence]:
    """The names with a sigil, in text order. `span` must start at a token; `only` keeps one spelling's occurrences."""
    for match in _WRITTEN.finditer(entity.text, *(span or (0, len(entity.text)))):
        if (last := match.lastgroup) is None:
            continue
        for group in ("function", "block") if last == "block" else (last,):
            name = canonical(match[group])
            if only is not None and name != only:
                continue
            owner = None
            if group == "block":
                owner = _global_named(module, canonical(match["function"])) or entity
            elif name[0] == "%" and not names_type(module.scope, entity, name, match.start()):
                owner = entity
            yield Occurrence(Symbol(name, owner), entity, *match.span(group))


def name_at(module: Module, entity: Entity, offset: int) -> Occurrence | None:
    """The name that holds `offset`, or else ends there."""
    site = site_at(entity, offset)
    touching = []
    for occurrence in written_names(module, entity, (site.start, max(site.end, offset))):
        if occurrence.start > offset:
            break
        if occurrence.end >= offset:
            touching.append(occurrence)
    if touching:
        return touching[-1]
    if site.instruction is None and offset <= site.end:
        for block in entity.body.blocks if entity.text[site.end - 1 : site.end] == ":" else ():
            if block.label == site[:2]:
                return Occurrence(Symbol(block.name, entity), entity, site.start, site.end - 1)
        if entity.text.find("comdat", max(offset - 6, 0), offset + 6) >= 0:
            implied = _implied_comdat(entity)
            return implied if implied and implied.start <= offset <= implied.end else None
    return None


def definition_of(module: Module, symbol: Symbol) -> Occurrence | None:
    """For a number that is left unwritten, an empty span where it would stand."""
    name, function = symbol
    if function is None:
        if (entity := module.find(name)) is None:
            return None
        if entity.kind != "metadata":
            return Occurrence(symbol, entity, *entity.name_span)
        token = next(scan(entity.text, entity.nodes[name][0]))
        return Occurrence(symbol, entity, token.start, token.end)
    for parameter in function.header.parameters if function.header else ():
        if parameter.name == name:
            token = list(scan(function.text, *function.statements[0][1:]))[parameter.token]
            return Occurrence(symbol, function, token.start, token.end if parameter.named else token.start)
    body = function.body
    if (index := body.defs.get(name)) is not None:
        token = next(scan(function.text, body.starts[index]))
        return Occurrence(symbol, function, token.start, token.end if body.instructions[index].name else token.start)
    if name in body.labels:
        block = body.blocks[body.labels[name]]
        start, end = (block.label[0], block.label[1] - 1) if block.label else [body.starts[block.first]] * 2
        return Occurrence(symbol, function, start, end)
    return None


def label_holders(module: Module) -> list[Entity]:
    """The entities that may name a block of another."""
    if "uselistorder_bb" not in module.symbols:
        return module.address_takers
    return [*module.address_takers, *(entity for entity in module.entities if entity.name == "uselistorder_bb")]


def block_addresses(module: Module, besides: Entity | None = None) -> set[tuple[str, str]]:
    """The function and the label of each `blockaddress`."""
    takers = (entity for entity in module.address_takers if entity is not besides)
    matches = (match for entity in takers for match in _WRITTEN.finditer(entity.text))
    return {(canonical(m["function"]), canonical(m["block"])) for m in matches if m[0].startswith("blockaddress")}


def addressed_labels(module: Module, function: Entity, besides: Entity | None = None) -> set[str]:
    return {label for owner, label in block_addresses(module, besides) if _global_named(module, owner) is function}


def _may_hold(text: str, name: str) -> bool:
    """A substring test that spares most entities from being read. A name can hide behind gaps, zeros and escapes."""
    if is_numbered(name):
        return name in text or name[0] + "0" in text or (name[0] == "!" and bool(_SPACED_NODE.search(text)))
    return bare(name) in text or "\\" in text


def occurrences_in(module: Module, entity: Entity, symbol: Symbol) -> list[Occurrence]:
    """In text order, the definition included."""
    found = []
    if _may_hold(entity.text, symbol.name):
        found += [each for each in written_names(module, entity, only=symbol.name) if each.symbol == symbol]
    if symbol.function is entity:
        labels = (block.label for block in entity.body.blocks if block.name == symbol.name)
        found += [Occurrence(symbol, entity, label[0], label[1] - 1) for label in labels if label]
    elif symbol.name[0] == "$" and entity.name[1:] == symbol.name[1:] and (implied := _implied_comdat(entity)):
        found.append(implied)
    return sorted(found, key=lambda each: each.start)


def occurrences(module: Module, symbol: Symbol) -> list[Occurrence]:
    entities, function = module.entities, symbol.function
    if function and symbol.name in function.body.labels:
        takers = set(label_holders(module))
        entities = [each for each in entities if each is function or each in takers]
    elif function:
        entities = [function]
    return [found for entity in entities for found in occurrences_in(module, entity, symbol)]
