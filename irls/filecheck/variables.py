"""Which definition each use of a FileCheck variable stands for. That may differ from one RUN line to the next."""

from collections.abc import Iterable, Iterator, Sequence

from irls.filecheck.directives import Directive, Name, variables_in
from irls.filecheck.script import Call


def _in_order_of_matching(directives: Iterable[Directive]) -> Iterator[Directive]:
    """A NOT is tried once the directive after it has matched, and so may use what that defines."""
    waiting = []
    for directive in directives:
        if directive.kind == "NOT":
            waiting.append(directive)
            continue
        if directive.kind != "LABEL":
            yield directive
        yield from waiting
        if directive.kind == "LABEL":
            yield directive
        waiting = []
    yield from waiting


class Variables:
    def __init__(self, calls: Iterable[Call], directives: Sequence[Directive]) -> None:
        self.definitions: dict[Name, list[Name]] = {}
        """Of each name. A definition is its own."""
        self.undefined: dict[Name, Call] = {}
        """The uses that surely have no value, each with a call in which it has none."""
        for call in calls:
            prefixes = {word.text for word in call.prefixes}
            self._bind(call, (each for each in directives if each.prefix in prefixes))

    def _bind(self, call: Call, directives: Iterable[Directive]) -> None:
        values = {word.text: Name(word.start, word.end, word.text, True) for word in call.defined}
        self.definitions.update((name, [name]) for name in values.values())
        is_scoped = "enable-var-scope" in call.flags
        for directive in _in_order_of_matching(directives):
            if directive.kind == "LABEL" and is_scoped:
                values = {text: name for text, name in values.items() if text[0] == "$"}
            for name in variables_in(directive):
                if name.defines:
                    values[name.text] = name
                known = self.definitions.setdefault(name, [])
                if (value := values.get(name.text)) is None:
                    if call.is_known:
                        self.undefined.setdefault(name, call)
                elif value not in known:
                    known.append(value)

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
