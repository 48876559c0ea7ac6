"""Writes deduced attributes into the text.

    define void @f(ptr %p) #0    becomes    define void @f(ptr captures(none) %p) #0 nofree

The analysis says what may be written, and what each new attribute supersedes. That must go wherever it stands, since a
group overrides an attribute written beside it. A group that others use is never changed.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count

from irls.analysis.attributes.deductions import Deduction, Position
from irls.analysis.solve.function import Function
from irls.document import Document, Module
from irls.engine import Analysis
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token
from irls.ir.values import canonical
from irls.ir.words import MEMORY_ATTRIBUTES, OLD_MEMORY_ATTRIBUTES
from irls.lazy import cached_property
from irls.refactor.result import Change, Refusal, checked
from irls.refactor.statements import arguments_opener, attribute_runs, closer, item_start, line_after, without
from irls.text import Edit

_GROUP = re.compile(rf'"[^"]*+"|{lexer.COMMENT}|#(\d++)')


def _planned(deductions: Iterable[Deduction], written: Collection[str]) -> dict[Position, tuple[list[str], set[str]]]:
    """For each position, the spellings to add and the names to remove."""
    plan: dict[Position, tuple[list[str], set[str]]] = {}
    for deduction in deductions:
        if deduction.writable:
            added, removed = plan.setdefault(deduction.position, ([], set()))
            added.append(deduction.to_write)
            removed.update(deduction.replaces)
    added, removed = plan.get("function", ([], set()))
    if not set(added).isdisjoint(OLD_MEMORY_ATTRIBUTES):
        # To later releases `readonly argmemonly` is one attribute, so a half left in a group would override the other.
        added += [word for word in sorted(OLD_MEMORY_ATTRIBUTES) if word in written and word not in removed]
    if any(word.partition("(")[0] in MEMORY_ATTRIBUTES for word in added):
        # Also those that the text overrides: in `readonly #0`, it would count again once the group lost its `memory`.
        removed.update(MEMORY_ATTRIBUTES)
    return plan


def _runs(tokens: Sequence[Token], place: range, names: Collection[str]) -> Iterator[range]:
    """The tokens of each attribute in `place` that has one of these names."""
    return attribute_runs(tokens, place, lambda token: token.text in names)


def _removed(text: str, tokens: Sequence[Token], place: range, names: Collection[str]) -> list[Edit]:
    return [edit for run in _runs(tokens, place, names) for edit in without(text, tokens, run)]


def _appended(tokens: Sequence[Token], place: range, spellings: Sequence[str]) -> Edit:
    end = tokens[place.stop - 1].end
    touches = place.stop < len(tokens) and tokens[place.stop].start == end and tokens[place.stop].text not in ",)"
    return Edit(end, end, " " + " ".join(spellings) + " " * touches)


def _place(entity: Entity, position: Position) -> tuple[list[Token], range]:
    """The tokens of a position's statement, and those among which its attributes stand."""
    header = entity.header
    assert header
    if isinstance(position, tuple):
        tokens = lexer.tokens(entity.text, entity.body.span(position[0]))
        operand = entity.body.instructions[position[0]].form.tokens[position[1]]
        return tokens, range(item_start(tokens, operand), operand)
    statement = entity.statements[0]
    tokens = lexer.tokens(entity.text, (statement.start, statement.end))
    if isinstance(position, int):
        return tokens, range(header.parameters[position].first_token, header.parameters[position].token)
    if position == "return":
        return tokens, range(header.result_token)
    name = next(at for at, token in enumerate(tokens) if token.start == entity.name_span[0])
    return tokens, range(closer(tokens, name + 1) + 1, header.attributes_token)


class _Groups:
    """Takes attributes out of the groups of one module. `edits` has absolute offsets."""

    def __init__(self, document: Document, module: Module) -> None:
        self.document, self.module = document, module
        self.edits: list[Edit] = []

    @cached_property
    def _mentions(self) -> Counter[int]:
        """The definition counts as one. A number that is used but not defined is valid, so it is not free."""
        texts = (entity.text for entity in self.module.entities if "#" in entity.text)
        return Counter(int(number) for text in texts for number in _GROUP.findall(text) if number)

    @cached_property
    def _free_numbers(self) -> Iterator[int]:
        numbers = chain(range(max(self._mentions) + 1, 2**32), count())
        return (number for number in numbers if number not in self._mentions)

    @cached_property
    def _definitions(self) -> list[tuple[Entity, list[Token]]]:
        groups = [entity for entity in self.module.entities if entity.kind == "group"]
        return [(group, lexer.tokens(group.text, (0, group.statements[0].end))) for group in groups]

    @cached_property
    def _by_contents(self) -> dict[str, str]:
        """The groups that stay as they are whatever else is edited: the shared ones, and then the copies."""
        names = Counter(group.name for group, _ in self._definitions)
        return {
            _contents(tokens, ()): group.name
            for group, tokens in reversed(self._definitions)
            if names[group.name] == 1 and self._mentions[int(group.name[1:])] > 2
        }

    def lacking(self, name: str, names: Collection[str]) -> str:
        """What to write for the group `name` so that it lacks `names`: itself, another group, or nothing."""
        # Of two definitions the last counts, and a group with none is empty.
        group, tokens = next((each for each in reversed(self._definitions) if each[0].name == name), (None, []))
        if group is None or not any(token.text in names for token in tokens):
            return name
        if not (contents := _contents(tokens, names)):
            return ""
        if self._mentions[int(name[1:])] == 2:
            edits = _removed(group.text, tokens, _inside(tokens), names)
            self.edits += [edit.shifted(self.document.start_of(group)) for edit in edits]
            return name
        if contents not in self._by_contents:
            self._by_contents[contents] = copy = f"#{next(self._free_numbers)}"
            self.edits.append(
                line_after(self.document, self._definitions[-1][0], f"attributes {copy} = {{ {contents} }}")
            )
        return self._by_contents[contents]


def _inside(tokens: Sequence[Token]) -> range:
    """The tokens between the braces of `attributes #0 = { ... }`."""
    return range(4, len(tokens) - 1)


def _contents(tokens: Sequence[Token], lacking: Collection[str]) -> str:
    dropped = {at for run in _runs(tokens, _inside(tokens), lacking) for at in run}
    kept = [at for at in _inside(tokens) if at not in dropped]
    gaps = (at - 1 in dropped or tokens[at].start > tokens[at - 1].end for at in kept)
    return "".join(" " * gap + tokens[at].text for at, gap in zip(kept, gaps, strict=True)).lstrip()


def _removal(
    text: str, tokens: Sequence[Token], place: range, names: Collection[str], groups: _Groups
) -> Iterator[Edit]:
    yield from _removed(text, tokens, place, names)
    for at in place if names else ():
        if tokens[at].kind == "group":
            name = canonical(tokens[at].text)
            if not (other := groups.lacking(name, names)):
                yield from without(text, tokens, range(at, at + 1))
            elif other != name:
                yield Edit(tokens[at].start, tokens[at].end, other)


def _place_in_call(caller: Function, call: int, position: str | int) -> tuple[list[Token], range]:
    if isinstance(position, int):
        return _place(caller.entity, (call, position))
    tokens = lexer.tokens(caller.entity.text, caller.body.span(call))
    opener = arguments_opener(tokens, caller.body.instructions[call])
    return tokens, range(opener) if position == "return" else range(closer(tokens, opener) + 1, len(tokens))


def removal_edits(document: Document, function: Function, position: str | int, names: Collection[str]) -> list[Edit]:
    """Takes attributes off a function, its result or a parameter, and off the calls of it that repeat them."""
    groups, edits = _Groups(document, document.module_of(function.entity)), list[Edit]()
    places = [(function.entity, *_place(function.entity, position))]
    for node, call in function.solution.calls_of(function.node):
        if node.entity in document and (caller := function.other(node.name)):
            places.append((node.entity, *_place_in_call(caller, call, position)))
    for entity, tokens, place in places:
        edits += [
            edit.shifted(document.start_of(entity)) for edit in _removal(entity.text, tokens, place, names, groups)
        ]
    return edits + groups.edits


def _function_edits(entity: Entity, deductions: Iterable[Deduction], groups: _Groups) -> Iterator[Edit]:
    text, scope = entity.text, groups.module.scope
    written = scope.attributes(entity.header.attributes) if entity.header else {}
    for position, (added, removed) in _planned(deductions, written).items():
        tokens, place = _place(entity, position)
        yield from _removal(text, tokens, place, removed, groups)
        yield _appended(tokens, place, added)


def header_edits(document: Document, wanted: Iterable[tuple[Entity, Iterable[Deduction]]]) -> list[Edit]:
    """For definitions and declarations alike."""
    groups, edits = {module: _Groups(document, module) for module in document.modules}, list[Edit]()
    for entity, deductions in wanted:
        own = _function_edits(entity, deductions, groups[document.module_of(entity)])
        edits += [edit.shifted(document.start_of(entity)) for edit in own]
    return edits + [edit for each in groups.values() for edit in each.edits]


def attribute_edits(analysis: Analysis, entities: Iterable[Entity], position: Position | None = None) -> list[Edit]:
    wanted = (
        (function.entity, [each for each in function.deductions() if position in (None, each.position)])
        for function in filter(None, map(analysis.function, entities))
    )
    return header_edits(analysis.document, wanted)


def write_attributes(
    analysis: Analysis, entities: Iterable[Entity], position: Position | None = None
) -> Change | Refusal:
    """With `position`, as in a `Deduction`, only the attributes of that one position."""
    if edits := attribute_edits(analysis, entities := list(entities), position):
        return checked(analysis.document, Change("Write the deduced attributes", tuple(edits)))
    functions = filter(None, map(analysis.function, entities))
    left = [each for function in functions for each in function.deductions() if position in (None, each.position)]
    if not left:
        return Refusal("The text already says all that irls can deduce here.")
    if left[0].replaceable:
        return Refusal(f"`{left[0].text}` holds for this body, but the linker may choose another.")
    return Refusal(f"`{left[0].text}` holds, but not in a form that is safe to write into this file.")
