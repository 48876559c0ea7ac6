"""The history as rows, each with a place in the dump. The command line prints them, and an editor lists them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from irls.document import Document
from irls.history import facts, wording
from irls.history.diffs import tally
from irls.history.lineage import Turn, lineage_of
from irls.history.prints import Print
from irls.history.timeline import Step, Timeline, Track
from irls.settings import Settings


class Row(NamedTuple):
    offset: int
    title: str
    detail: str


def step_row(timeline: Timeline, step: Step) -> Row:
    return Row(step.start, wording.title(step), wording.summary(step, tally(timeline.track_of(step), step)))


def fact_rows(
    document: Document, settings: Settings, track: Track, checkpoint: Callable[[], None] = lambda: None
) -> list[Row]:
    return [
        Row(shown.start, wording.cause(shift, is_first=not at), wording.effect(shift, is_first=not at))
        for at, shift in enumerate(facts.shifts(document, settings, track, checkpoint))
        if (shown := shift.sighting.shown)
    ]


def print_at(timeline: Timeline, offset: int) -> tuple[Track, Print] | None:
    """The print that an offset is in, or the only one of its section."""
    stage = timeline.stage_at(offset)
    found = timeline.sightings_in(stage) if stage else []
    if len(found) == 1 and not (stage and stage.is_whole and offset > found[0][1].start + len(found[0][1].text)):
        return found[0]
    for track, shown in found:
        end = shown.offsets[-1] if shown.offsets else shown.start + len(shown.text)
        if shown.start <= offset <= end:
            return track, shown
    return None


def _life(events: list[Turn]) -> list[Row]:
    rows = []
    for event in events:
        sighting, statement = event.sighting, event.statement
        is_gone = event.kind == "removed"
        offset = (sighting.shown.start if sighting.shown else sighting.stage.start) if is_gone else statement.start
        rows.append(Row(offset, wording.event(event), " ".join(statement.text.split())))
    return rows if events[-1].kind == "removed" else [*rows, Row(rows[-1].offset, "Never removed in this dump", "")]


def life_at(document: Document, timeline: Timeline, line: int) -> list[Row] | None:
    """Of the instruction on a line. None where there is none."""
    offset = document.offset(line)
    if (found := print_at(timeline, offset)) is None:
        return None
    lineage = lineage_of(found[0])
    for shown in filter(None, (found[1], found[1].earlier)):
        if identity := lineage.at(shown, offset):
            return _life(lineage.events[identity])
    return None


def lives_with(track: Track, text: str) -> Iterator[list[Row]]:
    """Of each instruction that holds `text` where it is brought in, changed or removed."""
    for events in lineage_of(track).events.values():
        if events[0].statement.is_instruction and any(text in event.statement.text for event in events):
            yield _life(events)


def quiet_spans(timeline: Timeline) -> Iterator[tuple[int, int, int]]:
    """The start, end and length of each run of sections that show nothing new."""
    loud = {step.seen for step in timeline.steps} | {
        track.sightings[0].stage for track in timeline.tracks if track.sightings
    }
    machine: set[str] = set()
    start, count = 0, 0
    for stage in timeline.stages:
        is_new_code = bool(stage.machine_code) and stage.machine_code not in machine
        machine.add(stage.machine_code)
        if stage in loud or is_new_code or timeline.is_announced(stage):
            if count:
                yield start, stage.start, count
            count = 0
        else:
            start, count = start if count else stage.start, count + 1
    if count:
        yield start, timeline.stages[-1].end, count
