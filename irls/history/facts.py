"""Where a fact about a function first holds, and where it is lost.

Facts are only compared between prints that show as much: whole modules where every print is one, and otherwise the
function on its own, to which every callee is unknown. Each is what `irls facts` gives, written or deduced.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from irls.document import Document
from irls.engine import analyse
from irls.explain.summary import summarise
from irls.history.forms import unnumbered
from irls.history.prints import Print
from irls.history.timeline import Sighting, Track
from irls.ir.values import bare
from irls.settings import Settings

_GROUP = re.compile(r" #\d++")
_ACCESSES = {"none": "readnone", "read": "readonly", "write": "writeonly"}


class Shift(NamedTuple):
    """A sighting with no step is one where another function changed."""

    sighting: Sighting
    gained: list[str]
    lost: list[str]


def _of_value(facts: dict[str, Any]) -> Iterator[str]:
    if (captures := facts.get("captures", "address, provenance")) != "address, provenance":
        yield f"captures({captures})"
    if facts.get("access") in _ACCESSES:
        yield _ACCESSES[facts["access"]]
    if facts.get("align", 1) > 1:
        yield f"align {facts['align']}"
    if facts.get("dereferenceable"):
        yield f"dereferenceable({facts['dereferenceable']})"
    yield from (name for name, value in facts.items() if value is True)


def _spelled(entry: dict[str, Any]) -> dict[str, str]:
    """Each fact by a key that outlasts renaming."""
    words = [*entry["attributes"], *[f"memory({entry['memory']})"] * (entry["memory"] != "readwrite")]
    words += [f"return {word}" for word in _of_value(entry.get("return", {}))]
    if stack := sum(allocation["stack"] for allocation in entry["allocations"]):
        words.append(f"heap-to-stack for {stack}")
    found = {word: word for word in words}
    for position, parameter in enumerate(entry["parameters"]):
        found |= {f"{position} {word}": f"%{parameter['name']} {word}" for word in _of_value(parameter)}
    return found


class _Reader:
    def __init__(self, document: Document, settings: Settings, checkpoint: Callable[[], None]) -> None:
        self._document, self._settings, self._checkpoint = document, settings, checkpoint

    def _find(self, entries: list[dict[str, Any]], shown: Print) -> dict[str, str] | None:
        entry = next((each for each in entries if each["name"] == bare(shown.function)), None)
        # What a pass may rely on is the body, whether or not the linker could pick another.
        return entry and _spelled(entry | entry.get("replaceable_body", {}))

    def in_module(self, shown: Print) -> dict[str, str] | None:
        assert shown.module
        analysis = analyse(self._document, self._settings, self._checkpoint, only=shown.module)
        return self._find(summarise(analysis), shown)

    def alone(self, shown: Print) -> dict[str, str] | None:
        """Its group is out of view, and could hold anything. The comment above it says what it does hold."""
        header, newline, body = shown.text.partition("\n")
        header = _GROUP.sub(lambda _: f" {shown.attributes}", header)
        settings = replace(self._settings, fragment="always", whole_program=False)
        analysis = analyse(Document.parse(header + newline + body, settings), settings, self._checkpoint)
        return self._find(summarise(analysis), shown)


def shifts(
    document: Document, settings: Settings, track: Track, checkpoint: Callable[[], None] = lambda: None
) -> list[Shift]:
    """The first lists what holds from the start."""
    sightings = [each for each in track.sightings if each.shown and each.shown.kind == "function"]
    reader = _Reader(document, settings, checkpoint)
    is_whole = all(each.shown and each.shown.module for each in sightings)
    known: dict[int, dict[str, str] | None] = {}

    def facts(at: int) -> dict[str, str] | None:
        if at not in known and (shown := sightings[at].shown):
            known[at] = reader.in_module(shown) if is_whole else reader.alone(shown)
        return known[at]

    texts = [each.shown and unnumbered(each.shown.text) for each in sightings] if not is_whole else []
    points = [at for at, each in enumerate(sightings) if not at or each.step or (texts and texts[at - 1] != texts[at])]
    if is_whole:
        # Between its own changes, only those of other functions count. They are found by halving.
        spans = [(first, stop - 1) for first, stop in zip(points, [*points[1:], len(sightings)], strict=False)]
        while spans:
            first, last = spans.pop()
            if first < last and facts(first) != facts(last):
                middle = (first + last) // 2
                spans += [(first, middle), (middle, last)] if first < middle else []
                points += [last] if first == middle else []
    found, old = list[Shift](), dict[str, str]()
    for at in sorted(points):
        if (new := facts(at)) is not None:
            gained, lost = [new[key] for key in new if key not in old], [old[key] for key in old if key not in new]
            if gained or lost or not found:
                found.append(Shift(sightings[at], gained, lost))
            old = new
    return found
