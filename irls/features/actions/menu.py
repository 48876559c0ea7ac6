"""Code actions in two stages: a cheap list of offers, and the edit of the one that is chosen.

Between the two the client holds all the state, as the action's data. That names the text it was made for, so an action
is never applied to another.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import Any

from lsprotocol import types as lsp

from irls import verify
from irls.analysis.solve.function import Function
from irls.document import Document
from irls.engine import Analysis
from irls.features.actions.cuts import cut_offers
from irls.features.actions.moves import move_offers
from irls.features.actions.offer import CUT, MOVE, QUICK_FIX, REWRITE, Offer, Selection
from irls.features.actions.rewrites import rewrite_offers
from irls.features.context import Context, Json, capability
from irls.features.show.diagnostics import errors_at
from irls.grammar.entity import Entity
from irls.names import site_at
from irls.refactor import reliance
from irls.refactor.alignment import raise_alignment
from irls.refactor.attributes import write_attributes
from irls.refactor.declarations import declarations, proved, write_proved
from irls.refactor.heap_to_stack import heap_to_stack
from irls.refactor.move import move
from irls.refactor.remedies import call_remedies, remedy
from irls.refactor.renumber import name_values, renumber
from irls.refactor.result import Change, Refusal
from irls.refactor.retype import retyping_fixes
from irls.text import Fix, Problem

KINDS = [QUICK_FIX, MOVE, REWRITE, CUT]
RUN_ACTION = "irls.runAction"
JUDGED_UNASKED = 300
"""In a function of more instructions, moves are judged only on an explicit request, not at each cursor move."""


def _all_functions(analysis: Analysis) -> list[Entity]:
    return [function.entity for function in analysis.functions()]


def _write(analysis: Analysis, entity: Entity, position: Any = None) -> Change | Refusal:
    return write_attributes(analysis, [entity], tuple(position) if isinstance(position, list) else position)


FROM_TEXT: dict[str, Callable[[Document, Entity], Change | Refusal]] = {"renumber": renumber, "names": name_values}
FROM_FACTS: dict[str, Callable[..., Change | Refusal]] = {
    "move": lambda analysis, entity, start, stop, before: move(analysis, entity, range(start, stop), before),
    "heap-to-stack": lambda analysis, entity, *indices: heap_to_stack(analysis, entity, indices),
    "alignment": lambda analysis, entity, *only: raise_alignment(analysis, [entity], only or None),
    "file-alignment": lambda analysis, _: raise_alignment(analysis, _all_functions(analysis)),
    "attributes": _write,
    "file-attributes": lambda analysis, _: write_attributes(analysis, _all_functions(analysis)),
    "declaration": lambda analysis, entity: write_proved(analysis, [entity]),
    "file-declarations": lambda analysis, _: write_proved(analysis, declarations(analysis)),
}
_OUTCOMES: dict[str, Callable[[Function], object]] = {
    "heap-to-stack": lambda function: [each.index for each in function.allocations if each.obstacle is None],
    "alignment": lambda function: function.raisable,
    "attributes": lambda function: function.deductions(),
}
"""For each rewrite of one function, what it takes from the analysis."""


def build(analysis: Analysis, entity: Entity, action: str, arguments: Sequence[Any]) -> Change | Refusal:
    """One of `FROM_FACTS`."""

    def change(each: Analysis) -> Change | Refusal:
        return FROM_FACTS[action](each, entity, *arguments)

    if entity.kind == "declaration":
        return change(analysis)
    return reliance.told(analysis, _all_functions(analysis) if action.startswith("file-") else [entity], change)


def _with_reliance(analysis: Analysis, entity: Entity, offer: Offer) -> Offer:
    """Where the offer is one allocation or one position, its own edit decides."""

    def outcome(each: Analysis) -> object:
        if offer.arguments:
            return FROM_FACTS[offer.action](each, entity, *offer.arguments)
        return (function := each.function(entity)) and _OUTCOMES[offer.action](function)

    is_judged = offer.action in _OUTCOMES and not offer.refusal and reliance.files_behind(analysis, [entity])
    files = reliance.relied_on(analysis, [entity], outcome) if is_judged else ""
    return offer._replace(title=f"{offer.title} (relies on {files})") if files else offer


def declaration_at(context: Context, where: lsp.Range) -> Selection | None:
    entity, _ = context.document.entity_at(context.offset(where.start)) or (None, 0)
    return Selection(entity, 0, 0, range(0)) if entity and entity.kind == "declaration" else None


def declaration_offers(context: Context, params: lsp.CodeActionParams, entity: Entity) -> list[Offer]:
    analysis = context.analysis
    if not (analysis and is_wanted(params, REWRITE) and entity in analysis.document and proved(analysis, entity)):
        return []
    files = reliance.listed(reliance.files_behind(analysis, [entity]))
    return [
        Offer(f"Write the attributes that the definition in {files} proves", REWRITE, "declaration"),
        Offer("Write on all declarations what their definitions prove", REWRITE, "file-declarations"),
    ]


def select(context: Context, where: lsp.Range) -> Selection | None:
    """None outside a function. A selection is cut off at the end of the function that it starts in."""
    document = context.document
    start, end = sorted(map(context.offset, (where.start, where.end)))
    entity, at = document.entity_at(start) or (None, 0)
    if entity is None or entity.kind != "function" or not document.module_of(entity).checked:
        return None
    body, start, end = entity.body, start - at, end - at
    run = range(bisect_right(body.ends, start), bisect_left(body.starts, end))
    if not run:
        line = document.position(at + start)[0]
        first, last = (document.offset(line, column) - at for column in (0, len(document.line(line))))
        on_line = range(bisect_right(body.ends, first), bisect_left(body.starts, last))
        run = (range(max(run.start, on_line.start), on_line.stop) or on_line[-1:])[:1]
    return Selection(entity, start, end, run) if start <= body.closing else None


def is_explicit(params: lsp.CodeActionParams) -> bool:
    return params.context.trigger_kind != lsp.CodeActionTriggerKind.Automatic


def is_wanted(params: lsp.CodeActionParams, kind: str) -> bool:
    return not params.context.only or any(f"{kind}.".startswith(f"{each}.") or not each for each in params.context.only)


def resolves_edits(context: Context) -> bool:
    properties = capability(context.capabilities, "text_document.code_action.resolve_support.properties")
    keeps_data = context.supports("text_document.code_action.data_support")
    return keeps_data and isinstance(properties, Sequence) and "edit" in properties


def has_errors(context: Context, selection: Selection) -> bool:
    """Then no analysis will say anything about the function, and a quick fix should not wait for one."""
    problems = errors_at(context.document, context.document.start_of(selection.entity))
    return any(problem.severity == "error" for problem in problems)


def _retypings(document: Document, offset: int) -> list[Fix]:
    entity, base = document.entity_at(offset) or (None, 0)
    index = site_at(entity, offset - base).instruction if entity else None
    return retyping_fixes(document, entity, index) if entity and index is not None else []


def fix_offers(context: Context, params: lsp.CodeActionParams, errors: Sequence[Problem] | None) -> list[Offer]:
    """For the problems on the selected lines. `errors` are the document's, where they are known."""
    if not is_wanted(params, QUICK_FIX):
        return []
    document, (first, last) = context.document, sorted((params.range.start.line, params.range.end.line))
    start, end = document.offset(first), document.offset(last, len(document.line(last)))

    def selected(problem: Problem) -> bool:
        return problem.start <= end and start <= problem.end

    problems = errors_at(document, context.offset(params.range.start))
    # Only the check of the whole module knows every use of a missing symbol, or what happened to pasted text.
    missing = tuple(each.message for each in problems if each.code == "undefined-symbol" and selected(each))
    if errors is None and (missing or any(each.code == "syntax" and selected(each) for each in problems)):
        errors = verify.check(document, metadata=False)
    codes = {
        fix: problem.code
        for problem in [*problems, *(errors or ())]
        if selected(problem) or problem.message.startswith(missing)
        for fix in problem.fixes
    }
    for problem in problems:
        if problem.code == "type-mismatch":
            # One problem stands for all the wrong uses of a name, and has the others as notes.
            uses = [at for at in (problem.start, *(note.start for note in problem.notes)) if start <= at <= end]
            codes |= dict.fromkeys(_retypings(document, uses[0]) if uses else (), problem.code)
    return [Offer(fix.title, QUICK_FIX, "fix", fix.edits, solves=code) for fix, code in codes.items()]


def _remedy_offers(
    context: Context, selection: Selection, function: Function, problems: Sequence[Problem]
) -> list[Offer]:
    """`problems` are the verifier's, whose warnings on a call have quick fixes too."""
    document, shown = context.document, [each for each in function.findings if each.at in selection.run]
    changes = [(each.code, remedy(document, function, each)) for each in shown]
    for at in selection.run if problems else ():
        start, end = function.body.span(at)
        codes = {problem.code for problem in problems if start <= problem.start < end}
        changes += [each for each in call_remedies(document, function, at) if each[0] in codes] if codes else []
    kept = [(code, change) for code, change in changes if change and code not in context.settings.warnings_off]
    return [Offer(change.title, QUICK_FIX, "fix", change.edits, solves=code) for code, change in kept]


def offers(context: Context, params: lsp.CodeActionParams, selection: Selection, fresh: Analysis | None) -> list[Offer]:
    """`fresh` is the analysis of the context's text, if there is one."""
    entity, explicit = selection.entity, is_explicit(params)
    known = fresh or context.analysis
    function = known.function(entity) if known and entity in known.document else None
    problems = verify.check_entity(context.document.module_of(entity), entity)
    misnumbered = any(problem.code == "numbering" for problem in problems)
    found = list(rewrite_offers(context.document, selection, function, misnumbered))
    found = [_with_reliance(known, entity, offer) for offer in found] if known and known.linked else found
    if function and is_wanted(params, QUICK_FIX):
        found[:0] = _remedy_offers(context, selection, function, problems)
    if is_wanted(params, MOVE) and not entity.body.broken:
        judge = fresh if explicit or len(entity.body.instructions) <= JUDGED_UNASKED else None
        found += move_offers(context, selection, judge)
    refused = [offer for offer in found if offer.refusal and offer.kind == MOVE]
    if refused and explicit:
        reasons = [f"{offer.title}: {offer.refusal}" for offer in (refused[:1] if context.picked else refused)]
        found.append(Offer("Why can't this move?", MOVE, "explain", (" ".join(reasons),)))
    shows_refusals = context.supports("text_document.code_action.disabled_support")
    return [offer for offer in found if is_wanted(params, offer.kind) and (shows_refusals or not offer.refusal)]


def wants_only_cuts(params: lsp.CodeActionParams) -> bool:
    return list(params.context.only or ()) == [CUT]


def cuts(context: Context, params: lsp.CodeActionParams, selection: Selection | None) -> list[Offer]:
    """Never unasked: nearly every line has some, and a light bulb on each would say nothing."""
    if not is_explicit(params) or not is_wanted(params, CUT):
        return []
    offset = min(map(context.offset, (params.range.start, params.range.end)))
    return cut_offers(context.document, offset, selection, everything=wants_only_cuts(params))


def data_of(context: Context, selection: Selection | None, offer: Offer) -> Json:
    return {
        "uri": context.uri,
        "revision": context.revision,
        "function": context.document.start_of(selection.entity) if selection else None,
        "action": offer.action,
        "arguments": list(offer.arguments),
    }
