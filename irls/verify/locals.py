"""A function's names: each is defined once, numbers rise, and every operand has the type that is written before it.

The sound case is told by set operations over all (operand, type) pairs. Instructions are walked only to place a fault.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from irls.ir import types
from irls.ir.body import Body
from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.ir.values import Const, Node, Typed, Value, is_local, is_numbered
from irls.text import Note, Problem, Span
from irls.verify.constants import value_fault
from irls.verify.faults import MOST_SUGGESTIONS, Fault, Report, find_word, first_line, quote, suggest
from irls.verify.instructions import Plan
from irls.verify.intrinsics import is_intrinsic
from irls.verify.types import is_unknown, plain, same

Locals = dict[str, Type | None]
"""None where the type is in doubt."""
_NO_ADDRESS = Fault("intrinsic", "An intrinsic has no address: it can only be called")


class Statements(NamedTuple):
    """A body's instructions, followed by its debug records."""

    instructions: Sequence[Instruction]
    plans: Sequence[Plan]
    span_of: Callable[[int], Span]


def definition_span(text: str, body: Body, name: str) -> Span:
    """Where `name` is first defined."""
    if name in body.parameter_index:
        return find_word(text, (0, body.opening), name) or first_line(text, (0, body.opening))
    if name in body.defs:
        return first_line(text, body.span(body.defs[name]))
    return block_span(text, body, body.labels[name])


def block_span(text: str, body: Body, block: int) -> Span:
    return body.blocks[block].label or first_line(text, body.span(body.blocks[block].first))


def _names_in_order(body: Body) -> list[str]:
    names: list[str | None] = [parameter.name for parameter in body.parameters]
    for name, first, stop, _ in body.blocks:
        names.append(name)
        names += body.names[first:stop]
    return list(filter(None, names))


def _definitions(text: str, body: Body) -> Iterator[tuple[str, Span, bool]]:
    """In the order of the text: each name, its place, and whether it is written."""
    header = 0, body.opening
    for parameter in body.parameters:
        yield parameter.name, find_word(text, header, parameter.name) or header, parameter.named
    for number, block in enumerate(body.blocks):
        yield block.name, block_span(text, body, number), block.label is not None
        for index in range(block.first, block.stop):
            if name := body.names[index]:
                yield name, body.span(index), body.instructions[index].name is not None


def _rank(name: str) -> tuple[int, str]:
    return len(name), name


def check_definitions(report: Report, body: Body) -> set[str]:
    """Gives the names that are defined more than once."""
    names = _names_in_order(body)
    ranks = [(len(name), name) for name in names if name[1].isdigit()]
    if len(set(names)) == len(names) and ranks == sorted(ranks):
        return set()
    seen: dict[str, Span] = {}
    repeated, last, in_order = set(), ("", (0, 0), True), True
    for name, span, written in _definitions(report.text, body):
        place = first_line(report.text, span)
        if is_numbered(name):
            rises = _rank(name) > _rank(last[0])
            if not rises and in_order:
                how = "is here" if last[2] else "goes to this, which has no name"
                message = f"Expected a number above {quote(last[0])}, found {quote(name)}"
                report.add(Fault("numbering", message, name), span, notes=(Note(f"{quote(last[0])} {how}", *last[1]),))
            last, in_order = (name, place, written), rises
        elif name in seen and name != '%""':
            fault = Fault("redefinition", f"{quote(name)} is already defined", name)
            report.add(fault, span, notes=(Note("The first definition", *seen[name]),))
        if name in seen:
            repeated.add(name)
        seen.setdefault(name, place)
    return repeated


def local_types(view: Lookup, body: Body, plans: Sequence[Plan], repeated: set[str]) -> Locals:
    found: dict[str | None, Type | None] = dict(zip(body.names, map(attrgetter("result"), plans), strict=True))
    found.pop(None, None)
    found.update(dict.fromkeys(body.labels, types.LABEL))
    found.update((parameter.name, plain(view, parameter.type)) for parameter in body.parameters)
    found.update(dict.fromkeys(repeated))
    return found  # type: ignore[return-value]


def _wrapped_locals(value: Value) -> list[Typed]:
    """Those of `metadata i32 %x` and of a `!DIArgList`."""
    inner = value.values if isinstance(value, Node) and value.kind == "DIArgList" else (value,)
    return [each for each in inner if isinstance(each, Typed) and is_local(each.value)]


def _use_fault(view: Lookup, known: Locals, value: Value, wanted: Type) -> Fault | None:
    if type(value) is str:
        if value[0] == "!":
            return None
        if value[0] == "%":
            if value not in known:
                kind = "Label" if wanted is types.LABEL else "Value"
                return Fault("undefined-local", f"{kind} {quote(value)} is not defined", value)
            own = known[value]
            if (
                own in (None, types.VOID)
                or same(view, own, wanted)
                or is_unknown(view, own)
                or is_unknown(view, wanted)
            ):
                return None
            return Fault(
                "type-mismatch", f"Expected {quote(wanted)}, found {quote(value)}, which is {quote(own)}", value
            )
    for type_, local in _wrapped_locals(value):
        if fault := _use_fault(view, known, local, type_):
            return fault
    if is_intrinsic(value) and wanted is not types.METADATA:
        return _NO_ADDRESS._replace(word=str(value))
    return view.ask(value_fault, value, wanted)


def _is_callable_anyway(instruction: Instruction, slot: int) -> bool:
    """Inline assembly is no constant, and an intrinsic needs no declaration."""
    call, value = instruction.form.call, instruction.args[slot]
    if call is None or slot < len(call.parameters):
        return False
    # An ARC bundle names the intrinsic that it will call.
    return value.op == "asm" if isinstance(value, Const) else is_intrinsic(value)


def check_uses(view: Lookup, report: Report, body: Body, known: Locals, statements: Statements) -> None:
    instructions, plans, span_of = statements
    operands = chain.from_iterable(map(attrgetter("args"), instructions))
    pairs = set(zip(operands, chain.from_iterable(map(attrgetter("types"), plans)), strict=True))
    pairs.difference_update(known.items())
    wrong = {pair: fault for pair in pairs if (fault := _use_fault(view, known, *pair))}
    if not wrong:
        return
    uses: dict[str, list[tuple[Fault, Span]]] = {}
    for index, (instruction, plan) in enumerate(zip(instructions, plans, strict=True)):
        for slot, pair in enumerate(zip(instruction.args, plan.types, strict=True)):
            if (fault := wrong.get(pair)) is None or _is_callable_anyway(instruction, slot):
                continue
            if fault.code != "undefined-symbol" and not is_local(fault.word or " "):
                report.add(fault._replace(slot=slot), span_of(index), instruction.form)
                break
            if fault.code in ("undefined-local", "type-mismatch"):
                span = span_of(index)
                exact = report.locate(span, instruction.form, slot) if pair[0] == fault.word else None
                uses.setdefault(fault.word, []).append(
                    (fault, exact or find_word(report.text, span, fault.word) or span)
                )
            else:
                report.add(fault, span_of(index))
    for count, (name, found) in enumerate(uses.items()):
        found.sort(key=lambda use: use[1])
        report.problems.append(_misuse(report.text, body, known, name, found, count < MOST_SUGGESTIONS))


def _misuse(text: str, body: Body, known: Locals, name: str, uses: list[tuple[Fault, Span]], guess: bool) -> Problem:
    """One problem for all the wrong uses of a name, lately one mistake is behind them."""
    fault, span = uses[0]
    notes = tuple(Note("Also used here", *other) for _, other in uses[1 : MOST_SUGGESTIONS + 1])
    if name in known:
        notes = (Note(f"{quote(name)} is defined here", *definition_span(text, body, name)), *notes)
        return Problem(*span, fault.code, fault.message, notes=notes)
    is_label = fault.message.startswith("Label")
    candidates = [each for each, type_ in known.items() if (type_ is types.LABEL) == is_label] if guess else []
    hint, fixes = suggest(name, candidates, [each for _, each in uses])
    return Problem(*span, fault.code, fault.message + hint, notes=notes, fixes=fixes)
