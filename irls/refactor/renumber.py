"""Numbered values: putting them in order, naming them, and keeping them in order through other edits.

Numbers come out consecutive, which every LLVM accepts. Unnamed parameters, blocks without a label and unwritten results
take numbers too. An edit that adds, deletes or moves numbered values goes through three steps:

    order = [name for name in numbers(body) if name not in deleted]
    mapping = consecutive(order)  # the edit's own new text says `mapping.get(name, name)`
    edits = rename(document, entity, mapping, edits)
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Literal, NamedTuple

from irls.document import Document
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token, scan, tokens
from irls.ir.body import Body
from irls.ir.instructions import Instruction
from irls.ir.values import canonical, is_numbered
from irls.refactor.result import Change, Refusal, checked
from irls.text import Edit, Note, Span

_NUMBER = re.compile(r"%[0-9]++")
_PREDECESSORS = re.compile(r"( *+)[ \t]*+(; *preds *=[^\r\n]*+)")
_STEMS = {"parameter": "%arg", "block": "%bb", "result": "%v"}


class _Definition(NamedTuple):
    name: str
    kind: Literal["parameter", "block", "result"]
    position: int


def _definitions(body: Body) -> list[_Definition]:
    """The numbered ones, in the order of the text."""
    found = [_Definition(parameter.name, "parameter", index) for index, parameter in enumerate(body.parameters)]
    for number, block in enumerate(body.blocks):
        found.append(_Definition(block.name, "block", number))
        found += [_Definition(name, "result", i) for i in range(block.first, block.stop) if (name := body.names[i])]
    return [definition for definition in found if is_numbered(definition.name)]


def numbers(body: Body) -> list[str]:
    """The numbered parameters, blocks and results, written or not, in the order of the text."""
    return [definition.name for definition in _definitions(body)]


def consecutive(order: Iterable[str]) -> dict[str, str]:
    """The renaming that counts `order` from 0, without the names that it leaves alone."""
    return {name: f"%{number}" for number, name in enumerate(order) if name != f"%{number}"}


def rename(
    document: Document, entity: Entity, mapping: Mapping[str, str], edits: Sequence[Edit] = ()
) -> tuple[Edit, ...]:
    """`edits`, and those that rename numbered values wherever `edits` keep the text. All offsets are absolute."""
    if not mapping:
        return tuple(edits)
    start = document.start_of(entity)
    renames = [edit.shifted(start) for edit in _local_renames(entity, mapping)]
    if not mapping.keys().isdisjoint(entity.body.labels):
        renames += _address_renames(document, entity, mapping)
    replaced = sorted(edit[:2] for edit in edits if edit.start < edit.end)
    kept = list(edits)
    for edit in sorted(renames, reverse=True):
        while replaced and replaced[-1][0] >= edit.end:
            replaced.pop()
        if not replaced or replaced[-1][1] <= edit.start:
            kept.append(edit)
    return tuple(sorted(kept, key=lambda edit: edit[:2]))


def _header_tokens(entity: Entity) -> list[Token]:
    return tokens(entity.text, (entity.statements[0].start, entity.body.opening))


def _statements(body: Body) -> Iterator[tuple[Instruction, Span]]:
    yield from zip(body.instructions, zip(body.starts, body.ends, strict=True), strict=True)
    yield from ((record.statement, (record.start, record.end)) for record in body.records)


def _mentions(entity: Entity, wanted: Mapping[str, str] | None = None) -> Iterator[Token]:
    """Each number in a statement that stands for a local: not a numbered type, nor a `blockaddress`'s label."""
    for statement, span in _statements(entity.body):
        found = _NUMBER.findall(entity.text, *span)
        if found and (wanted is None or any(canonical(name) in wanted for name in found)):
            words = tokens(entity.text, span)
            for at, token in enumerate(words):
                local = token.kind == "local" and is_numbered(token.text) and at not in statement.form.type_tokens
                if local and not (at >= 4 and words[at - 4].text == "blockaddress"):
                    yield token


def _renamed(found: Iterable[Token], mapping: Mapping[str, str]) -> list[Edit]:
    return [Edit(token.start, token.end, new) for token in found if (new := mapping.get(canonical(token.text)))]


def _local_renames(entity: Entity, mapping: Mapping[str, str]) -> list[Edit]:
    text, body, header = entity.text, entity.body, _header_tokens(entity)
    edits = _renamed([*(header[p.token] for p in body.parameters), *_mentions(entity, mapping)], mapping)
    for block in body.blocks:
        if block.label is None:
            continue
        start, end = block.label
        comment = _PREDECESSORS.match(text, end)
        if new := mapping.get(block.name):
            # LLVM lines these comments up in one column.
            growth = len(new) - (end - start)
            padding = len(comment[1]) if comment else 0
            eaten = max(min(growth, padding - 1), 0)
            edits.append(Edit(start, end + eaten, f"{new[1:]}:" + " " * (-growth if padding > 1 else 0)))
        if comment:
            edits += _renamed(scan(text, comment.start(2) + 1, comment.end()), mapping)
    return edits


def _address_renames(document: Document, entity: Entity, mapping: Mapping[str, str]) -> Iterator[Edit]:
    """A `blockaddress(@f, %7)` may stand anywhere in the module."""
    for other in document.module_of(entity).address_takers:
        words = list(scan(other.text))
        for keyword, function, label in zip(words, words[2:], words[4:], strict=False):
            if keyword.text == "blockaddress" and canonical(function.text) == entity.name:
                yield from (edit.shifted(document.start_of(other)) for edit in _renamed([label], mapping))


def _written(entity: Entity) -> list[tuple[_Definition, Span | None]]:
    """Each numbered definition, with its span unless the number is left unwritten."""
    body, header = entity.body, _header_tokens(entity)

    def span(kind: str, index: int) -> Span | None:
        if kind == "parameter":
            token = header[body.parameters[index].token]
            return (token.start, token.end) if token.kind == "local" else None
        if kind == "block":
            return body.blocks[index].label
        return body.span(index) if body.instructions[index].name else None

    return [(definition, span(definition.kind, definition.position)) for definition in _definitions(body)]


def _resolved(document: Document, entity: Entity) -> list[tuple[_Definition, bool]] | Refusal:
    """Each numbered definition and whether it is written, provided that every number in use means one value.

    A call typed in without a result takes the number that the next line writes. The uses mean the written one, so the
    unwritten one is given a name that nothing mentions.
    """
    if entity.kind != "function" or entity.header is None or entity.body.broken:
        return Refusal(f"`{entity.name}` has a statement that does not parse, so some numbers cannot be found.")
    start, definitions = document.start_of(entity), _written(entity)
    spans: dict[str, Span] = {}
    for definition, span in definitions:
        if span and spans.setdefault(definition.name, span) != span:
            notes = tuple(Note("Defined here", start + a, start + b) for a, b in (spans[definition.name], span))
            return Refusal(f"`{definition.name}` is defined twice, so its uses could mean either.", notes)
    taken, found = set(spans), []
    for number, (definition, span) in enumerate(definitions):
        shadowed = span is None and definition.name in taken
        taken.add(definition.name)
        found.append((definition._replace(name=f"{definition.name}?{number}") if shadowed else definition, bool(span)))
    for token in _mentions(entity):
        if canonical(token.text) not in taken:
            note = Note("Used here", start + token.start, start + token.end)
            return Refusal(f"`{token.text}` is not defined, and could come to mean another value.", (note,))
    return found


def renumber(document: Document, entity: Entity) -> Change | Refusal:
    change = renumbering(document, entity)
    return change if isinstance(change, Refusal) else checked(document, change)


def name_values(document: Document, entity: Entity) -> Change | Refusal:
    change = naming(document, entity)
    return change if isinstance(change, Refusal) else checked(document, change)


def renumbering(document: Document, entity: Entity) -> Change | Refusal:
    """Has no edits where the numbers are consecutive already."""
    definitions = _resolved(document, entity)
    if isinstance(definitions, Refusal):
        return definitions
    mapping = consecutive(definition.name for definition, _ in definitions)
    return Change(f"Renumber the values of {entity.name}", rename(document, entity, mapping))


def naming(document: Document, entity: Entity) -> Change | Refusal:
    """A name keeps the number in it (`%arg0`, `%bb2`, `%v3`), so that the function still reads as it did."""
    definitions = _resolved(document, entity)
    if isinstance(definitions, Refusal):
        return definitions
    body, header = entity.body, _header_tokens(entity)
    taken = {*body.defs, *body.labels, *body.parameter_index}
    first_record = {record.before: record.start for record in reversed(body.records)}
    mapping, edits = {}, []
    for (old, kind, index), written in definitions:
        stem = "%entry" if (kind, index) == ("block", 0) else _STEMS[kind] + old[1:].partition("?")[0]
        new = mapping[old] = next(name for n in count() if (name := f"{stem}.{n}" if n else stem) not in taken)
        taken.add(new)
        if written:
            continue
        if kind == "parameter":
            at, text = header[body.parameters[index].token - 1].end, f" {new}"
        elif kind == "result":
            at, text = body.starts[index], f"{new} = "
        else:
            first = body.blocks[index].first
            at, text = _label(entity.text, first_record.get(first, body.starts[first]), new, document.newline)
        edits.append(Edit(at, at, text).shifted(document.start_of(entity)))
    return Change(f"Name the values of {entity.name}", rename(document, entity, mapping, edits))


def _label(text: str, statement: int, name: str, newline: str) -> tuple[int, str]:
    """On a line of its own, if the block's first statement starts one."""
    at = statement
    while text[at - 1] in " \t":
        at -= 1
    return (at, f"{name[1:]}:{newline}") if text[at - 1] in "\r\n" else (statement, f"{name[1:]}: ")
