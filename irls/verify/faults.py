"""A broken rule before it has a place, and the report that gives it one.

A rule sees a form, a constant or a definition, which many statements share, so it cannot know an offset. It names an
operand or a word instead, and tokens are looked for only once something is wrong.
"""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from irls.grammar.lexer import scan
from irls.ir.instructions import Form
from irls.ir.releases import Releases, until
from irls.ir.values import Value, canonical, is_numbered
from irls.text import LINE_END, Edit, Fix, Note, Problem, Severity, Span

MOST_SUGGESTIONS = 20
"""Each compares a name with all the others."""
_LONGEST_QUOTE = 120


class Fault(NamedTuple):
    code: str
    message: str
    word: str = ""
    """The token to mark."""
    slot: int | None = None
    """The operand to mark, where there is no such word."""
    severity: Severity = "error"
    see: str = ""
    """A top-level name whose definition is involved."""
    replacement: str = ""
    """What a quick fix puts in place of `word`."""
    accepted: Releases | None = None
    """The releases that do not have this rule."""


Faults = Iterator[Fault]


def gravest(faults: Iterable[Fault]) -> Fault | None:
    """The first error, or else the first warning."""
    return min(faults, key=lambda fault: fault.severity != "error", default=None)


def quote(thing: object) -> str:
    text = str(thing)
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[:_LONGEST_QUOTE]}...`"


def describe(value: Value) -> str:
    return quote(value) if isinstance(value, str) else "this constant"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def lately(fault: Fault, since: int = 22) -> Fault:
    """A rule that the releases before `since` lack is only a warning, unless a later one is known to be meant."""
    return fault._replace(severity="warning", accepted=until(since - 1))


def undefined(name: str) -> Fault:
    kind = {"%": "Type", "@": "Global", "$": "Comdat", "#": "Attribute group"}.get(name[0], "Metadata")
    # LLVM takes a missing group for an empty one.
    severity: Severity = "warning" if name[0] == "#" else "error"
    return Fault("undefined-symbol", f"{kind} {quote(name)} is not defined", name, severity=severity)


def change_to(text: str, spans: Iterable[Span]) -> Fix:
    return Fix(f"Change to {quote(text)}", tuple(Edit(*span, text) for span in spans))


def suggest(name: str, candidates: Iterable[str], spans: Iterable[Span]) -> tuple[str, tuple[Fix, ...]]:
    """A sentence to add to a message, and its fix. One number is no more like another than any."""
    if is_numbered(name):
        return "", ()
    alike = [each for each in candidates if each[0] == name[0] and abs(len(each) - len(name)) <= 3]
    named = [each[1:] for each in alike if not is_numbered(each)]
    for close in get_close_matches(name[1:], named, n=1, cutoff=0.65) if len(name) <= _LONGEST_QUOTE else ():
        meant = name[0] + close
        return f". Did you mean {quote(meant)}?", (change_to(meant, spans),)
    return "", ()


def first_line(text: str, span: Span) -> Span:
    line_end = LINE_END.search(text, *span)
    return (span[0], line_end.start()) if line_end else span


class Report:
    """The problems of one entity's text. A missing symbol is listed once, and so is a statement's message."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.problems: list[Problem] = []
        self._seen: set[object] = set()
        self._scanned: dict[Span, tuple[list[Span], dict[str, Span]]] = {}

    def _tokens(self, statement: Span) -> tuple[list[Span], dict[str, Span]]:
        """Their spans, and each word's first. They are kept, since one `switch` can have thousands of faults."""
        if statement not in self._scanned:
            tokens = list(scan(self.text, *statement))
            words = {canonical(token.text): (token.start, token.end) for token in reversed(tokens)}
            self._scanned[statement] = [(token.start, token.end) for token in tokens], words
        return self._scanned[statement]

    def find(self, statement: Span, word: str) -> Span | None:
        return self._tokens(statement)[1].get(word) if word else None

    def locate(self, statement: Span, form: Form | None, slot: int | None) -> Span:
        if form and slot is not None:
            return self._tokens(statement)[0][form.tokens[slot]]
        return first_line(self.text, statement)

    def add(
        self,
        fault: Fault,
        statement: Span,
        form: Form | None = None,
        notes: tuple[Note, ...] = (),
        fixes: tuple[Fix, ...] = (),
    ) -> None:
        key = fault.word if fault.code == "undefined-symbol" else (statement, fault.message)
        if key in self._seen:
            return
        self._seen.add(key)
        span = self.find(statement, fault.word) or self.locate(statement, form, fault.slot)
        if fault.see:
            notes = (*notes, Note(f"{quote(fault.see)} is defined here", 0, 0, fault.see))
        if fault.replacement:
            fixes += (change_to(fault.replacement, [span]),)
        self.problems.append(Problem(*span, fault.code, fault.message, fault.severity, notes, fixes, fault.accepted))

    def add_all(self, faults: Iterable[Fault], statement: Span, form: Form | None = None) -> None:
        for fault in faults:
            self.add(fault, statement, form)
