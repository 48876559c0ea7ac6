"""Which pass changed which function: each print is compared with what was last seen of its function.

A loop pass prints only its loop, yet may change blocks around it, and an SCC pass may change callers that it does not
print. Such a pass stays a *suspect* until the whole function is seen again. A difference is put down to the current
pass only where no suspect can explain it, or where `-print-changed` says so.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from irls.document import Document
from irls.grammar.lexer import NAME
from irls.history.forms import Forms, PrintedBlock, described, unnumbered
from irls.history.prints import Print, Stage, stages_of

_GLOBAL = re.compile(f"@{NAME}")
_EMPTIED = re.compile(r"\{\s++unreachable\s++\}\Z")
Kind = Literal["changed", "created", "deleted", "revealed"]


@dataclass(eq=False)
class Step:
    """A difference between two prints. It is `revealed` where it may all be the work of passes that ran earlier."""

    function: str
    kind: Kind
    by: Stage | None
    """The pass. None where the dump leaves it out."""
    seen: Stage
    """Where the result is printed, which for `-print-before-all` is under the next pass."""
    before: Print | None
    after: Print | None
    suspects: tuple[Stage, ...] = ()
    """Other passes whose work may be part of the difference."""
    certain: bool = True
    """Whether `by` surely has a part in it."""

    @property
    def start(self) -> int:
        return self.after.start if self.after else self.seen.start

    @property
    def is_change(self) -> bool:
        return self.kind != "revealed"


class Sighting(NamedTuple):
    stage: Stage
    shown: Print | None
    """None where the function is gone."""
    step: Step | None
    suspects: tuple[Stage, ...] = ()
    by: Stage | None = None
    """The pass that ran last, on whichever function."""


@dataclass(eq=False)
class Track:
    """One function from its first print on."""

    name: str
    sightings: list[Sighting] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    last: Print | None = None
    in_module: Print | None = None
    """Its last print in a whole module, unless it has changed since."""
    blocks: dict[str, PrintedBlock] = field(default_factory=dict)
    """Those that are known as they stand, numbers included. Only kept while there are suspects."""
    shapes: set[str] = field(default_factory=set)
    suspects: list[Stage] = field(default_factory=list)
    running: Stage | None = None
    """The pass that it was last printed before."""
    is_selected: bool = False
    """Whether it was printed on its own, so that `-filter-print-funcs` lets it through."""


def _announces(stages: list[Stage]) -> bool:
    """Whether it is from `-print-changed`. The quiet form looks like LLVM 14's `-print-after-all` with no repeats."""
    if any(stage.heading.time == "start" or stage.heading.outcome in ("unchanged", "filtered") for stage in stages):
        return True
    seen: dict[str, str] = {}
    for stage in stages:
        if stage.heading.time == "after" and stage.prints:
            if not stage.heading.unit or ";" in stage.module.heading[:6]:
                return False
            for shown in stage.prints:
                is_own = stage.heading.unit == "function" and shown.function in stage.heading.functions
                if is_own and seen.get(shown.function) == shown.text:
                    return False
                seen[shown.function] = shown.text
    return True


class Timeline:
    def __init__(self, stages: list[Stage]) -> None:
        self.stages, self.steps = stages, list[Step]()
        self.tracks: list[Track] = []
        """A name has several where the dump is of several modules, or the function is deleted and made again."""
        self._tracks: dict[Step | Print, Track] = {}
        self._starts = [stage.start for stage in stages]
        self._forms, self._live, self._announces = Forms(), dict[str, Track](), _announces(stages)
        self._source: str | None = None
        """The `source_filename` of the last whole module."""
        self._previous: Stage | None = None
        self._function = ""
        """The last that a pass ran on."""
        self._unplaced: list[Stage] = []
        """SCC passes that were invalidated, and so name no function."""
        self._unlinked: dict[str, Stage] = {}
        """For each global, the last SCC pass since a whole module to take a mention of it away."""
        self._nameless: list[tuple[Stage, Print]] = []
        for stage in stages:
            self._read(stage)
        self.steps.sort(key=lambda step: step.start)

    @property
    def is_dump(self) -> bool:
        return any(stage.heading.time not in ("", "end") for stage in self.stages)

    def stage_at(self, offset: int) -> Stage | None:
        return self.stages[at - 1] if (at := bisect_right(self._starts, offset)) else None

    def track_of(self, step: Step) -> Track:
        return self._tracks[step]

    def sightings_in(self, stage: Stage) -> list[tuple[Track, Print]]:
        """The prints of a stage whose function is known."""
        return [(self._tracks[shown], shown) for shown in stage.prints if shown in self._tracks]

    def is_announced(self, stage: Stage) -> bool:
        """Whether LLVM says that it changed something, if only a global."""
        return self._announces and stage.heading.time == "after" and stage.heading.outcome == "printed"

    def _read(self, stage: Stage) -> None:
        heading = stage.heading
        if heading.outcome == "ignored" or stage.machine_code:
            return
        source = self._enter_module(stage)
        if heading.functions and heading.unit != "scc":
            self._function = heading.functions[0]
        named = [self._live[name] for name in heading.functions if name in self._live]
        for track in named:
            for suspect in [*self._unplaced, *[stage] * (heading.outcome == "filtered")]:
                self._suspect(track, suspect)
        if named:
            self._unplaced = []
        if heading.outcome == "invalidated" and not stage.prints:
            self._invalidated(stage)
        for shown in stage.prints:
            self._see(stage, shown)
        if stage.is_whole or (heading.unit == "module" and stage.module.checked and not stage.is_cut_off):
            self._bury(stage)
        self._source = source
        if heading.unit == "scc" and not stage.is_whole:
            self._suspect_callers(stage)
        if stage.prints:
            self._previous = stage
            if len(stage.prints) == 1 and not heading.functions:
                self._function = stage.prints[0].function

    def _enter_module(self, stage: Stage) -> str | None:
        """Gives its `source_filename`. One dump may hold the compilation of several modules."""
        stated = stage.module.symbols.get("source_filename") if stage.is_whole else None
        source = stated.text.strip().partition("\n")[0] if stated else self._source
        if stage.heading.time == "start" or self._source not in (None, source):
            self._live, self._source, self._previous = {}, None, None
        return source

    def _suspect(self, track: Track, stage: Stage) -> None:
        if not track.suspects and track.last and track.last.kind != "loop":
            self._know(track, track.last)
        if stage not in track.suspects:
            track.suspects.append(stage)
        if not stage.prints or stage.heading.unit == "scc":
            track.blocks = {}

    def _know(self, track: Track, shown: Print) -> None:
        track.blocks = self._forms.blocks(shown)
        track.shapes = {block.shape for block in track.blocks.values()}

    def _invalidated(self, stage: Stage) -> None:
        """The loop or SCC is gone, so there is nothing to print. For a loop, that is a change."""
        if stage.heading.unit != "loop" and "Loop" not in stage.heading.name:
            self._unplaced.append(stage)
        elif track := self._live.get(self._function):
            self._record(track, Step(track.name, "changed", stage, stage, track.last, None))
            self._suspect(track, stage)

    def _suspect_callers(self, stage: Stage) -> None:
        """A pass that changes a function's parameters rewrites its calls too."""
        for shown in stage.prints:
            track = self._live.get(shown.function)
            step = track.sightings[-1].step if track else None
            old, new = (each and each.entity and each.entity.header for each in (step and step.before, shown))
            if step and old and new and old.type != new.type:
                for other in self._live.values():
                    if (
                        other.last
                        and f"{shown.function}(" in other.last.text
                        and other.sightings[-1].stage is not stage
                    ):
                        self._suspect(other, stage)

    def _owner(self, stage: Stage, shown: Print) -> str:
        """The function of a loop or diff whose heading names none."""
        if shown.kind == "loop" and not self._announces:
            return self._function
        shapes = {block.shape for block in self._forms.blocks(shown.earlier or shown).values()}

        def likeness(track: Track) -> tuple[float, bool]:
            blocks = self._forms.blocks(track.last).values() if track.last else ()
            own = {block.shape for block in blocks} | (track.shapes if track.suspects else set())
            return len(shapes & own) / (
                1 if shown.kind == "loop" else len(shapes | own) or 1
            ), track.name == self._function

        best = max(self._live.values(), key=likeness, default=None)
        if shown.kind == "loop" or stage.heading.unit == "loop":
            return best.name if best and likeness(best)[0] else self._function
        return best.name if best and likeness(best)[0] == 1 else ""

    def _culprit(self, stage: Stage, track: Track) -> Stage | None:
        """The pass that has run on the function since its last print."""
        heading = stage.heading
        by = stage if heading.time == "after" else track.running
        if by and by.heading.unit in ("function", "loop") and by.heading.functions not in ((), (track.name,)):
            return None
        return by

    def _see(self, stage: Stage, shown: Print) -> None:
        shown.function = shown.function or self._owner(stage, shown)
        if not shown.function:
            self._nameless.append((stage, shown))
            return
        if (track := self._live.get(shown.function)) is None:
            track = self._live[shown.function] = Track(shown.function)
            self.tracks.append(track)
            self._adopt(track, shown.earlier or shown)
        self._tracks[shown] = track
        if shown.earlier and not shown.text.strip():
            self._delete(stage, track)
            return
        if shown.earlier and shown.earlier.text.strip():
            shown.earlier.function = shown.function
            self._compare(stage, track, shown.earlier, None)
        self._compare(stage, track, shown, self._culprit(stage, track))
        track.running = stage if stage.heading.time == "before" else None
        track.is_selected |= not stage.is_whole

    def _adopt(self, track: Track, first: Print) -> None:
        """LLVM's diff of a module does not say which function each part is of. One that leads to `first` is this."""
        chain = []
        for stage, shown in reversed(self._nameless):
            if not shown.function and shown.earlier and shown.text and self._forms.are_equal(shown, first):
                shown.function, first = track.name, shown.earlier
                chain.append((stage, shown))
        for stage, shown in reversed(chain):
            self._see(stage, shown)

    def _is_announced_for(self, stage: Stage, shown: Print) -> bool:
        heading = stage.heading
        if not self.is_announced(stage):
            return False
        is_alone = heading.unit in ("function", "loop") or not stage.is_whole
        if shown.kind == "body":
            return heading.unit in ("function", "loop")
        return shown.kind == "loop" or (is_alone and heading.functions == (shown.function,))

    def _compare(self, stage: Stage, track: Track, shown: Print, by: Stage | None) -> None:
        last, suspects = track.last, tuple(track.suspects)
        kind: Kind | None
        if by and self._is_announced_for(stage, shown):
            kind = "changed"
        elif last is None:
            kind = "created" if self._source is not None else None
            by = by or (self._previous if self._previous and self._previous.heading.time == "before" else None)
        elif suspects or "loop" in (shown.kind, last.kind):
            kind = self._compare_blocks(track, last, shown)
        else:
            kind = "changed" if self._differs(stage, track, last, shown) else None
        if kind == "changed" and by is None and _EMPTIED.search(shown.text):
            by = self._unseen_inliner(track)
        if kind == "changed" and by is None:
            kind = "revealed"
        step = kind and Step(track.name, kind, by, stage, last, shown, suspects, kind != "revealed" and by is not None)
        if step:
            self._record(track, step)
        if shown.kind == "loop":
            self._note_loop(track, shown, by, kind == "changed")
        else:
            track.suspects = []
        track.last, track.in_module = shown, shown if shown.module else None if step else track.in_module
        track.sightings.append(
            Sighting(stage, shown, step, suspects, stage if stage.heading.time == "after" else self._previous)
        )

    def _differs(self, stage: Stage, track: Track, last: Print, shown: Print) -> bool:
        if not self._forms.are_equal(last, shown):
            return True
        previous = self._previous
        if stage.heading.unit == "function" and previous and previous.heading.unit == "function":
            # Nothing but this pass can have moved a number.
            is_own = previous.heading.functions == stage.heading.functions == (track.name,)
            return is_own and last.kind == shown.kind == "function" and last.text != shown.text
        if shown.module is None or track.in_module is None:
            return False
        old, new = described(track.in_module), described(shown)
        return old != new and list(map(unnumbered, old)) != list(map(unnumbered, new))

    def _compare_blocks(self, track: Track, last: Print, shown: Print) -> Kind | None:
        if last.kind == shown.kind and last.text == shown.text:
            return None
        if not track.suspects and last.kind != "loop":
            self._know(track, last)
        blocks, known = self._forms.blocks(shown), track.blocks
        labels = known.keys() & blocks.keys() if shown.kind == "loop" else known.keys()
        if any(blocks.get(label) != known[label] for label in labels):
            return "changed"
        others = [block for label, block in blocks.items() if label not in known]
        if not track.suspects:
            return "changed" if others or self._header_differs(track, shown) else None
        if self._header_differs(track, shown) and all(each.heading.unit != "scc" for each in track.suspects):
            return "changed"
        return "revealed" if any(block.shape not in track.shapes for block in others) else None

    def _header_differs(self, track: Track, shown: Print) -> bool:
        earlier = (each.shown for each in reversed(track.sightings) if each.shown and each.shown.kind == "function")
        if shown.kind != "function" or (last := next(earlier, None)) is None:
            return False
        old, new = ((each.attributes, unnumbered(each.text.partition("\n")[0])) for each in (last, shown))
        return old != new

    def _note_loop(self, track: Track, shown: Print, by: Stage | None, changed: bool) -> None:
        blocks = self._forms.blocks(shown)
        ran_elsewhere = by and by.heading.time == "before" and track.last and self._forms.blocks(track.last) != blocks
        if by and (changed or ran_elsewhere):
            self._suspect(track, by)
        track.blocks = blocks if changed or ran_elsewhere else track.blocks | blocks
        track.shapes.update(block.shape for block in blocks.values())

    def _record(self, track: Track, step: Step) -> None:
        track.steps.append(step)
        self._tracks[step] = track
        self.steps.append(step)
        if step.by and step.by.heading.unit == "scc" and step.before and step.after:
            lost = set(_GLOBAL.findall(step.before.text)).difference(_GLOBAL.findall(step.after.text))
            self._unlinked.update(dict.fromkeys(lost, step.by))

    def _bury(self, stage: Stage) -> None:
        """A module that lacks a function has lost it."""
        present = {shown.function for shown in stage.prints}
        for track in [each for each in self._live.values() if each.name not in present]:
            if stage.is_whole or track.is_selected:
                self._delete(stage, track)
        if stage.heading.unit == "module":
            self._unlinked = {}

    def _unseen_inliner(self, track: Track) -> Stage | None:
        """The inliner empties and drops a function that it has taken the last call from, but prints only the caller."""
        return None if self._previous and self._previous.is_whole else self._unlinked.get(track.name)

    def _delete(self, stage: Stage, track: Track) -> None:
        by, last = self._culprit(stage, track), track.last
        step = Step(track.name, "deleted", by, stage, last, None, (), by is not None)
        emptied = track.steps[-1].by if track.steps and last and _EMPTIED.search(last.text) else None
        if emptied and emptied.heading.unit == "scc":
            step.by, step.certain = emptied, True
        elif (inliner := self._unseen_inliner(track)) and inliner is not by:
            step.by, step.suspects, step.certain = inliner, (by,) if by else (), False
        self._record(track, step)
        track.sightings.append(Sighting(stage, None, step))
        del self._live[track.name]


_timelines: WeakKeyDictionary[Document, Timeline] = WeakKeyDictionary()


def timeline_of(document: Document) -> Timeline:
    """It has no stages where the text is no dump."""
    if document not in _timelines:
        _timelines[document] = Timeline(stages_of(document))
    return _timelines[document]
