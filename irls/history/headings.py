"""What the heading of a section says. The two pass managers, and the releases of LLVM, each word it a little apart."""

import re
from typing import Literal, NamedTuple, cast

from irls.ir.values import spell_name

Time = Literal["start", "before", "after", "end", ""]
Unit = Literal["module", "scc", "function", "loop", ""]
Outcome = Literal["printed", "unchanged", "filtered", "invalidated", "ignored"]

_TITLE = re.compile(
    r"IR (?:Dump (?P<time>Before|After)|Pass|Deleted After) (?:\d+-)?(?P<name>.+?)(?: on (?P<unit>.*?))?"
    r"(?: (?P<outcome>omitted because no change|filtered out|ignored|\(?invalidated\)?))? \*\*\*"
)
_LOOP = re.compile(r"loop .+? in function (.*)|(?:Parallel )?Loop at depth .*")
_LEGACY_FUNCTION = re.compile(r"\*\*\* \(function: (.+)\)")
_OUTCOMES: dict[str, Outcome] = {"o": "unchanged", "f": "filtered", "ignored": "ignored"}
_MANAGER = re.compile(r"PassManager|PassAdaptor")


class Heading(NamedTuple):
    time: Time = ""
    """`end` is the result of `opt -S`, which has no heading."""
    name: str = ""
    """Of the pass."""
    unit: Unit = ""
    """Empty for the old pass manager, which does not say."""
    functions: tuple[str, ...] = ()
    """Those that it names. LLVM 14 names none for a loop, a long SCC is cut short, and `@0` has no name to give."""
    outcome: Outcome = "printed"


def _unit(text: str | None) -> tuple[Unit, list[str]]:
    if not text:
        return "" if text is None else "function", []
    if text == "[module]":
        return "module", []
    if text[0] == "(":
        return "scc", list(filter(None, text[1:-1].split(", ")))
    if loop := _LOOP.fullmatch(text):
        return "loop", [loop[1]] if loop[1] else []
    return "function", [text]


def read_heading(line: str) -> Heading:
    if not line or "IR Dump At Start" in line:
        return Heading("start" if line else "end", unit="module")
    if (title := _TITLE.search(line)) is None:
        return Heading(outcome="ignored")
    legacy = _LEGACY_FUNCTION.search(line)
    unit, names = _unit(legacy[1] if legacy else title["unit"])
    outcome: Outcome = "printed"
    if _MANAGER.search(title["name"]):
        outcome = "ignored"
    elif said := title["outcome"]:
        outcome = _OUTCOMES.get(said) or _OUTCOMES.get(said[0], "invalidated")
    time = cast(Time, (title["time"] or "after").lower())
    return Heading(time, title["name"], unit, tuple(spell_name("@", name) for name in names), outcome)
