"""One entry for each allocation in the IR, in the order in which they are worth reading, and one row for each line."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from irls.document import Document
from irls.engine import Analysis
from irls.explain.allocations import calls
from irls.explain.allocations.advice import advice
from irls.explain.allocations.calls import Call, Calls, Size
from irls.explain.allocations.holders import Holders
from irls.explain.allocations.reasons import Reason, reason
from irls.explain.demangling import plain_name
from irls.explain.heap import Verdict
from irls.ir.debug import SourcePlace, compile_unit, own_place
from irls.prose import code, say

_UNOPTIMISED = "Unoptimised code hides much inside library calls. Compile with -O2, or rustc -O, to learn more."
_NO_DEBUG_INFO = "These are lines of the IR. Compile with -g to get source lines and variables."
_ORDER = (Verdict.STACK, Verdict.LOCAL, Verdict.OUTLIVES, Verdict.UNKNOWN)
_MOST_LISTED = 3


class Entry(NamedTuple):
    """`offset` is the call's in the document. `source` is None without debug info, and in a library's own code."""

    offset: int
    function: str
    name: str
    verdict: Verdict
    certain: bool
    """For one that outlives its function, whether that is no mere "may"."""
    size: Size
    in_loop: bool
    reason: str
    advice: str
    source: SourcePlace | None
    variable: str
    inlined_at: SourcePlace | None
    """The user's outermost line, where `source` lies in a function of theirs that was inlined."""
    in_library: bool
    is_unoptimised: bool
    """Whether it is a call into library code that an optimiser would have inlined."""

    @property
    def is_local(self) -> bool:
        return self.verdict in (Verdict.STACK, Verdict.LOCAL)

    @property
    def kind(self) -> str:
        return self.verdict.name.lower()


def _seen_from(place: SourcePlace, here: SourcePlace) -> str:
    return f"line {place.line}" if place.file == here.file else f"{place.file}:{place.line}"


def _placed(document: Document, call: Call, why: Reason) -> str:
    """The clause, with the line of the step that it speaks of where that is another."""
    function, here = call.function, own_place(call.frames)
    if why.step is None or why.step == call.at:
        return why.clause
    if here is None:
        line, _ = document.position(document.start_of(function.entity) + function.body.starts[why.step])
        return why.clause + f" (line {line + 1})"
    there = own_place(calls.frames_at(function, why.step))
    return why.clause + f" ({_seen_from(there, here)})" if there and there[:3] != here[:3] else why.clause


def _entry(document: Document, call: Call, holders: Holders) -> Entry:
    function, index, frames, _ = call
    why, size, in_loop = reason(call), calls.size(call), calls.in_loop(function, index)
    in_library = calls.is_library(frames) or calls.is_cleanup(call)
    source, outermost = (None, None) if in_library else (own_place(frames), own_place(frames[::-1]))
    unit = compile_unit(function.scope, source) if source else None
    return Entry(
        document.start_of(function.entity) + function.body.starts[index],
        function.entity.name,
        function.body.names[index] or "",
        why.verdict,
        why.certain,
        size,
        in_loop,
        _placed(document, call, why),
        advice(call, why, size, in_loop),
        source,
        holders.name(call) if source else "",
        None if outermost is source else outermost,
        in_library,
        bool(unit and unit.get("isOptimized") != "true" and calls.goes_into_library(call)),
    )


def entries(analysis: Analysis, checkpoint: Callable[[], None] = lambda: None) -> list[Entry]:
    """Those that can go to the stack, then the other local ones, then the rest; each kind by source line."""
    found, finder = list[Entry](), Calls()
    for function in analysis.functions():
        checkpoint()
        if listed := finder.of(function):
            holders = Holders(function)
            found += [_entry(analysis.document, call, holders) for call in listed]

    def line(entry: Entry) -> tuple[object, ...]:
        return (0, *entry.source[:4]) if entry.source else (1,)

    return sorted(found, key=lambda entry: (rank(entry), *line(entry), entry.offset))


def rank(entry: Entry) -> int:
    return _ORDER.index(entry.verdict)


def _any_element(variable: str) -> str:
    """Each copy of an unrolled loop has an index of its own."""
    return re.sub(r"\[\d+\]", "[…]", variable)


def rows(found: Iterable[Entry]) -> list[list[Entry]]:
    """Inlining, unrolling and templates copy a line. Copies that share a verdict and a variable share a row."""
    groups: dict[object, list[Entry]] = {}
    for entry in found:
        key = (entry.source[:3], entry.verdict, _any_element(entry.variable)) if entry.source else len(groups)
        groups.setdefault(key, []).append(entry)
    return [sorted(row, key=lambda entry: entry.size.bytes is None) for row in groups.values()]


def _size(row: Sequence[Entry]) -> str:
    sizes = {entry.size for entry in row}
    known = sorted(each.bytes for each in sizes if each.bytes is not None)
    if len(known) < len(sizes):
        return "size unknown"
    if any(each.is_bound for each in sizes):
        return f"up to {known[-1]} bytes"
    return f"{known[0]} to {known[-1]} bytes" if known[1:] else f"{known[0]} byte{'s' * (known[0] != 1)}"


def details(row: Sequence[Entry]) -> str:
    """Such as "48 bytes, in a loop, 2 copies"."""
    found = [_size(row), "in a loop" * any(entry.in_loop for entry in row), f"{len(row)} copies" * (len(row) > 1)]
    places = sorted({entry.inlined_at[:3]: entry.inlined_at for entry in row if entry.inlined_at}.values())
    if places and (here := row[0].source):
        listed = " and ".join(_seen_from(place, here) for place in places[:_MOST_LISTED])
        found.append(f"inlined at {listed}" + f" and {len(places) - _MOST_LISTED} more" * (len(places) > _MOST_LISTED))
    return ", ".join(filter(None, found))


def subject(row: Sequence[Entry]) -> str:
    first = row[0]
    name = first.variable if first.source else first.name
    if any(entry.variable != first.variable for entry in row):
        name = _any_element(name)
    return code(name) if name else "an allocation"


def outcome(row: Sequence[Entry]) -> str:
    """The verdict, and the reason for the first copy."""
    first, functions = row[0], {plain_name(entry.function) for entry in row}
    function = code(functions.pop()) if len(functions) == 1 else "its function"
    verdict = {
        Verdict.STACK: "can go on the stack",
        Verdict.LOCAL: say("is local to {}, but stays on the heap", function),
        Verdict.OUTLIVES: say("{} {}", "outlives" if all(entry.certain for entry in row) else "may outlive", function),
        Verdict.UNKNOWN: "may escape",
    }
    return say("{}: {}.", verdict[first.verdict], first.reason)


def message(row: Sequence[Entry]) -> str:
    """The whole line, but for its place."""
    return say("{} ({}) {}", subject(row), details(row), outcome(row)) + say(" {}", row[0].advice) * bool(row[0].advice)


def hint(found: Sequence[Entry]) -> str:
    """How to compile for a better report, or ""."""
    if any(entry.source is None and not entry.in_library for entry in found):
        return _NO_DEBUG_INFO
    return _UNOPTIMISED * any(entry.is_unoptimised and entry.verdict is Verdict.UNKNOWN for entry in found)
