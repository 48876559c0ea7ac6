"""Verifies a function's body in stages. A stage that rests on a broken one is left out, so one mistake is one error.

A body with no error is safe to analyse: every local and label is defined once, types agree, every block ends in a
terminator, phis match their predecessors, and definitions dominate their uses.
"""

from operator import attrgetter

from irls.ir import types
from irls.ir.body import Body
from irls.ir.definitions import Header
from irls.ir.scope import Lookup
from irls.text import Note, Span
from irls.verify.body import exceptions, flow
from irls.verify.body.instructions import plan
from irls.verify.body.intrinsic_context import check_context
from irls.verify.body.locals import Locals, Statements, check_definitions, check_uses, local_types
from irls.verify.body.placement import check_placement
from irls.verify.faults import Fault, Report, quote
from irls.verify.metadata.attachments import check_attachments
from irls.verify.types import is_unknown, same


def _check_statements(view: Lookup, report: Report, statements: Statements) -> None:
    for index, (_, _, faults, rule) in enumerate(statements.plans):
        if rule or faults:
            _, _, form, args, _ = statements.instructions[index]
            if found := ([*faults, *rule(view, form, args)] if rule else faults):
                report.add_all(found, statements.span_of(index), form)


def _check_results(view: Lookup, report: Report, body: Body, header: Header, known: Locals) -> None:
    if types.VOID in known.values():
        for index, (op, name, form, _, _) in enumerate(body.instructions):
            if name and form.result is types.VOID:
                report.add(Fault("named-void", f"This `{op}` gives no value to name", name), body.span(index))
    wanted = header.type.parts[0]
    for block in body.blocks:
        if block.stop > block.first and (last := body.instructions[block.stop - 1]).op == "ret":
            found = last.form.types[0] if last.returned is not None else types.VOID
            if not same(view, found, wanted) and not is_unknown(view, found) and not is_unknown(view, wanted):
                message = f"Expected {quote(wanted)}, which {quote(header.name)} returns, found {quote(found)}"
                note = Note("The function", *(report.find((0, body.opening), header.name) or (0, 0)))
                report.add(Fault("type-mismatch", message), body.span(block.stop - 1), notes=(note,))


def _labels_are_defined(body: Body) -> bool:
    edges = sum(len(body.instructions[block.stop - 1].form.labels) for block in body.blocks)
    return len(body.labels) == len(body.blocks) and edges == sum(map(len, body.cfg.successors))


def check_body(view: Lookup, report: Report, body: Body, header: Header) -> None:
    if not body.blocks:
        if body.opening < len(report.text) > body.closing:
            fault = Fault("missing-terminator", "A function's body needs a block; without one, write `declare`")
            report.add(fault, (body.opening - 1, body.opening))
        return
    count = len(body.instructions)

    def span_of(index: int) -> Span:
        return body.span(index) if index < count else body.records[index - count][2:]

    instructions = body.instructions + [record.statement for record in body.records]
    forms = list(map(attrgetter("form"), instructions))
    plan_of = {form: view.ask(plan, form) for form in dict.fromkeys(forms)}
    statements = Statements(instructions, list(map(plan_of.__getitem__, forms)), span_of)
    repeated = check_definitions(report, body)
    known = local_types(view, body, statements.plans[:count], repeated)
    _check_statements(view, report, statements)
    check_uses(view, report, body, known, statements)
    _check_results(view, report, body, header, known)
    check_attachments(view, report, body, plan_of)
    check_placement(view, report, body, header)
    check_context(view, report, body, header)
    has_graph = flow.check_terminators(report, body, header.type.parts[0]) and _labels_are_defined(body)
    if has_graph:
        flow.check_edges(report, body)
        flow.check_dominance(report, body, repeated)
    if any(form.op in exceptions.OPCODES for form in plan_of):
        exceptions.check_exceptions(report, body, header, has_graph)
