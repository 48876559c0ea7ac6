"""What an editor asks of a pass dump, about the function at a line. Each answer is JSON, and a refusal a `reason`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lsprotocol import types as lsp

from irls.explain.demangling import short_name
from irls.features.context import Context, Json
from irls.history import making, report, wording
from irls.history.diffs import sides
from irls.history.report import Row
from irls.history.timeline import Timeline, Track, timeline_of
from irls.ir.values import bare
from irls.llvm_tools import ToolError

TOPICS, DIRECTIONS = ("changes", "instruction", "facts"), ("next", "previous")

_NOT_A_DUMP: Json = {"reason": wording.NOT_A_DUMP}
_NO_FUNCTION: Json = {"reason": "Put the cursor in a function of the dump."}


class Whereabouts(NamedTuple):
    context: Context
    line: int
    function: str = ""
    """The one that was last asked about. It counts where the line belongs to none, or to several."""

    @property
    def timeline(self) -> Timeline:
        return timeline_of(self.context.document)

    @property
    def offset(self) -> int:
        return self.context.document.offset(self.line)

    def line_of(self, offset: int) -> int:
        return self.context.document.position(offset)[0]

    def track(self) -> Track | None:
        timeline, offset = self.timeline, self.offset
        unprinted = [timeline.track_of(step) for step in timeline.steps if not step.after and step.start == offset]
        if unprinted:
            return next((track for track in unprinted if track.name == self.function), unprinted[0])
        if found := report.print_at(timeline, offset):
            return found[0]
        stage = timeline.stage_at(offset)
        names = stage.heading.functions if stage else ()
        name = names[0] if names and self.function not in names else self.function
        named = [track for track in timeline.tracks if track.name == name and track.sightings]
        begun = [track for track in named if track.sightings[0].stage.start <= offset]
        return begun[-1] if begun else next(iter(named), None)

    def extent(self, track: Track) -> tuple[int, int]:
        """The lines to look back from and ahead from: all of a print is one place."""
        found = report.print_at(self.timeline, self.offset)
        start = self.line_of(found[1].start) if found and found[0] is track else self.line
        return min(start, self.line), self.line

    def row(self, row: Row, function: str) -> Json:
        return {"line": self.line_of(row.offset), "function": function, "title": row.title, "detail": row.detail}


def listing(place: Whereabouts, topic: str, checkpoint: Callable[[], None]) -> Json:
    context, timeline = place.context, place.timeline
    if not timeline.is_dump:
        return _NOT_A_DUMP
    if (track := place.track()) is None:
        return _all_changes(place) if topic == "changes" else _NO_FUNCTION
    name = short_name(track.name)
    if topic == "instruction":
        title, lacking = f"This instruction of {name}", "There is no instruction on this line."
        rows = report.life_at(context.document, timeline, place.line) or []
    elif topic == "facts":
        title, lacking = f"Facts about {name}", f"The dump holds no whole print of {name} that irls can analyse."
        rows = report.fact_rows(context.document, context.settings, track, checkpoint)
    else:
        title, lacking = f"Passes that changed {name}", f"No pass changed {name} in this dump."
        rows = [report.step_row(timeline, step) for step in track.steps]
    return {"title": title, "rows": [place.row(row, track.name) for row in rows]} if rows else {"reason": lacking}


def _all_changes(place: Whereabouts) -> Json:
    rows = [
        place.row(Row(step.start, wording.title(step), short_name(step.function)), step.function)
        for step in place.timeline.steps
    ]
    reason = (
        wording.NO_MACHINE_CODE if any(each.machine_code for each in place.timeline.stages) else "No function changed."
    )
    return {"title": "Passes that changed a function", "rows": rows} if rows else {"reason": reason}


def step(place: Whereabouts, direction: str) -> Json:
    if not place.timeline.is_dump:
        return _NOT_A_DUMP
    if (track := place.track()) is None:
        return _NO_FUNCTION
    first, last = place.extent(track)
    if direction == "next":
        found = next((each for each in track.steps if place.line_of(each.start) > last), None)
    else:
        found = next((each for each in reversed(track.steps) if place.line_of(each.start) < first), None)
    if found is None:
        return {"reason": f"No {'later' if direction == 'next' else 'earlier'} pass changed {short_name(track.name)}."}
    return place.row(report.step_row(place.timeline, found), track.name)


def diff(place: Whereabouts) -> Json:
    """Of the change that made the function what it is at this place, or else of its first."""
    if not place.timeline.is_dump:
        return _NOT_A_DUMP
    if (track := place.track()) is None:
        return _NO_FUNCTION
    found = report.print_at(place.timeline, place.offset)
    line = max(place.line, place.line_of(found[1].start)) if found and found[0] is track else place.line
    made = sum(place.line_of(each.start) <= line for each in track.steps)
    for each in track.steps[max(made - 1, 0) :]:
        if both := sides(track, each):
            return place.row(report.step_row(place.timeline, each), track.name) | both._asdict()
        if each.after:
            return {"reason": f"The dump does not show {short_name(track.name)} before {wording.title(each)}."}
    return {"reason": f"The dump shows no change of {short_name(track.name)} here."}


def _quiet_runs(context: Context) -> Iterator[tuple[int, int, str]]:
    document, timeline = context.document, timeline_of(context.document)
    for start, end, count in report.quiet_spans(timeline) if timeline.is_dump else ():
        first, last = document.position(start)[0], document.position(end - 1)[0]
        if last > first:
            yield first, last, f"{count} section{'s' * (count > 1)} with no change"


def quiet_passes(place: Whereabouts) -> Json:
    if not place.timeline.is_dump:
        return _NOT_A_DUMP
    folds = [{"line": first, "endLine": last, "text": text} for first, last, text in _quiet_runs(place.context)]
    return {"folds": folds} if folds else {"reason": "There is nothing to fold: each print shows a change."}


def folds(context: Context) -> list[lsp.FoldingRange]:
    is_labelled = context.supports("text_document.folding_range.folding_range.collapsed_text")
    return [
        lsp.FoldingRange(first, last, kind=lsp.FoldingRangeKind.Region, collapsed_text=text if is_labelled else None)
        for first, last, text in _quiet_runs(context)
    ]


def make_dump(place: Whereabouts, pipeline: str, checkpoint: Callable[[], None]) -> Json:
    """Of a large file, only the function at the line is printed."""
    document = place.context.document
    if place.timeline.is_dump:
        return {"reason": "This is a dump already. Run passes on a module, such as one that is cut out of a section."}
    entity, _ = document.entity_at(place.offset) or (None, 0)
    name = entity.name if entity and entity.kind == "function" else ""
    only = [bare(name)] if name and not making.is_small(document.text) else []
    try:
        text, note = making.make_dump(document.text, pipeline, only, place.context.settings.llvm_bin, checkpoint)
    except ToolError as error:
        return {"reason": str(error)}
    if only and not note:
        note = f"The file is large, so only {short_name(name)} is printed. Start outside a function to print all."
    return {"text": text, "line": making.line_of(text, name), **({"note": note} if note else {})}
