"""Which definition each use of a FileCheck variable stands for. That may differ from one RUN line to the next.

The directives are read once for all calls of FileCheck. A set of calls is an int, with a bit for each.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from irls.filecheck.directives import Directive, Name, variables_in
from irls.filecheck.script import Call


def _in_order_of_matching(directives: Iterable[Directive], users: Mapping[str, int]) -> Iterator[tuple[Directive, int]]:
    """Each with the calls that match it next.

    A NOT is tried once the directive after it has matched, and so may use what that defines.
    """
    waiting: list[tuple[Directive, int]] = []
    for directive in directives:
        calls = users.get(directive.prefix, 0)
        if directive.kind == "NOT":
            if variables_in(directive):
                waiting.append((directive, calls))
            continue
        due = [(each, among & calls) for each, among in waiting if among & calls]
        waiting = [(each, among & ~calls) for each, among in waiting if among & ~calls]
        yield from [*due, (directive, calls)] if directive.kind == "LABEL" else [(directive, calls), *due]
    yield from waiting


def _without(values: Mapping[Name, int], calls: int) -> dict[Name, int]:
    return {name: among & ~calls for name, among in values.items() if among & ~calls}


class Variables:
    def __init__(self, calls: Sequence[Call], directives: Sequence[Directive]) -> None:
        self.definitions: dict[Name, list[Name]] = {}
        """Of each name. A definition is its own."""
        self.undefined: dict[Name, Call] = {}
        """The uses that surely have no value, each with a call in which it has none."""
        users: dict[str, int] = {}
        values: dict[str, dict[Name, int]] = {}
        """For each variable, its definitions that hold now, and in which calls."""
        for number, call in enumerate(calls):
            for word in call.prefixes:
                users[word.text] = users.get(word.text, 0) | 1 << number
            for word in {each.text: each for each in call.defined}.values():
                given, name = values.setdefault(word.text, {}), Name(word.start, word.end, word.text, True)
                given[name], self.definitions[name] = given.get(name, 0) | 1 << number, [name]
        scoped = sum(1 << number for number, call in enumerate(calls) if "enable-var-scope" in call.flags)
        known = sum(1 << number for number, call in enumerate(calls) if call.is_known)
        for directive, among in _in_order_of_matching(directives, users):
            if directive.kind == "LABEL" and (ending := among & scoped):
                kept = ((text, held if text[0] == "$" else _without(held, ending)) for text, held in values.items())
                values = {text: held for text, held in kept if held}
            for name in variables_in(directive) if among else ():
                if name.defines:
                    values[name.text] = _without(values.get(name.text, {}), among) | {name: among}
                if lacking := self._bind(name, values.get(name.text, {}), among) & known:
                    self.undefined.setdefault(name, calls[(lacking & -lacking).bit_length() - 1])

    def _bind(self, name: Name, values: Mapping[Name, int], calls: int) -> int:
        """Gives the calls in which it has no value."""
        found = self.definitions.setdefault(name, [])
        for value, among in values.items():
            if among & calls and value not in found:
                found.append(value)
            calls &= ~among
        return calls

    def at(self, offset: int) -> Name | None:
        return next((name for name in self.definitions if name.start <= offset <= name.end), None)

    def family(self, name: Name) -> list[Name]:
        """All that must change with `name`: its definitions, their uses, the other definitions of those, and so on."""
        alike = {each: found for each, found in self.definitions.items() if each.text == name.text}
        linked: dict[Name, list[Name]] = {each: list(found) for each, found in alike.items()}
        for use, definitions in alike.items():
            for definition in definitions:
                linked[definition].append(use)
        members, pending = {name}, [name]
        while pending:
            fresh = set(linked[pending.pop()]) - members
            members |= fresh
            pending += fresh
        return sorted(members)
