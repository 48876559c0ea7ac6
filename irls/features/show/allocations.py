"""The result of `irls.allocations`: the rows of the report, each with its places in the IR and the source."""

from collections.abc import Callable, Sequence

from irls.engine import Analysis
from irls.explain.allocations import report
from irls.explain.allocations.report import Entry
from irls.explain.demangling import plain_name
from irls.features.context import Context, Json
from irls.features.source import file_of, position_of


def _source(context: Context, entry: Entry) -> Json | None:
    if entry.source is None:
        return None
    path, at = file_of(entry.source, context.uri), position_of(entry.source)
    uri = path.resolve().as_uri() if path else None
    return {"file": entry.source.file, "uri": uri, "line": at.line, "character": at.character}


def _row(context: Context, row: Sequence[Entry]) -> Json:
    first = row[0]
    return {
        "verdict": first.kind,
        "name": first.variable if first.source else first.name,
        "details": report.details(row),
        "message": str(report.message(row)),
        "source": _source(context, first),
        "copies": [{**context.point(entry.offset), "function": plain_name(entry.function)} for entry in row],
    }


def list_allocations(context: Context, analysis: Analysis, checkpoint: Callable[[], None]) -> Json:
    found = report.entries(analysis, checkpoint)
    functions = (entity for module in context.document.modules if module.checked for entity in module.functions)
    skipped = sum(analysis.function(entity) is None for entity in functions)
    left_out = f"{skipped} function{'s have' if skipped > 1 else ' has'} errors, and no report." * bool(skipped)
    return {
        "version": context.version,
        "allocations": [_row(context, row) for row in report.rows(entry for entry in found if not entry.in_library)],
        "hint": left_out or report.hint(found),
    }
