"""A function's names: each is defined once, numbers rise, and every operand has the type that is written before it.

The sound case is told by set operations over all (operand, type) pairs. Instructions are walked only to place a fault.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, count, repeat
from operator import attrgetter, is_, is_not, not_
from typing import NamedTuple

from irls.ir import types
from irls.ir.body import Body
from irls.ir.definitions import Variable
from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.ir.values import Const, Node, Typed, Value, is_local, is_numbered
from irls.text import Note, Problem, Span
from irls.verify.body.instructions import CalleeType, Plan
from irls.verify.constants import value_fault
from irls.verify.faults import MOST_SUGGESTIONS, Fault, Report, first_line, quote, suggest, undefined
from irls.verify.intrinsics import is_foreign, is_intrinsic
from irls.verify.types import is_unknown, same

Locals = dict[str, Type | None]
"""None where the type is in doubt."""
_Uses = list[tuple[Fault, Span]]


class Statements(NamedTuple):
    """A body's instructions, followed by its debug records."""

    instructions: Sequence[Instruction]
    plans: Sequence[Plan]
    span_of: Callable[[int], Span]


def _definition_span(report: Report, body: Body, name: str) -> Span:
    """Where `name` is first defined."""
    if name in body.parameter_index:
        return report.find((0, body.opening), name) or first_line(report.text, (0, body.opening))
    if name in body.defs:
        return first_line(report.text, body.span(body.defs[name]))
    return block_span(report.text, body, body.labels[name])


def block_span(text: str, body: Body, block: int) -> Span:
    return body.blocks[block].label or first_line(text, body.span(body.blocks[block].first))


def _names_in_order(body: Body) -> list[str]:
    names: list[str | None] = [parameter.name for parameter in body.parameters]
    for name, first, stop, _ in body.blocks:
        names.append(name)
        names += body.names[first:stop]
    return list(filter(None, names))


def _definitions(report: Report, body: Body) -> Iterator[tuple[str, Span, bool]]:
    """In the order of the text: each name, its place, and whether it is written."""
    header = 0, body.opening
    for parameter in body.parameters:
        yield parameter.name, report.find(header, parameter.name) or header, parameter.named
    for number, block in enumerate(body.blocks):
        yield block.name, block_span(report.text, body, number), block.label is not None
        for index in range(block.first, block.stop):
            if name := body.names[index]:
                yield name, body.span(index), body.instructions[index].name is not None


def _rank(name: str) -> tuple[int, str]:
    return len(name), name


def check_definitions(report: Report, body: Body) -> set[str]:
    """Gives the names that are defined more than once."""
    names = _names_in_order(body)
    for name in names if "\\00" in report.text or "\0" in report.text else ():
        if "\\00" in name:
            report.add(
                Fault("syntax", "A name cannot hold a NUL character", name), _definition_span(report, body, name)
            )
    ranks = [(len(name), name) for name in names if name[1].isdigit()]
    if len(set(names)) == len(names) and ranks == sorted(ranks):
        return set()
    seen: dict[str, Span] = {}
    repeated, last, in_order = set(), ("", (0, 0), True), True
    for name, span, written in _definitions(report, body):
        place = first_line(report.text, span)
        if is_numbered(name):
            rises = _rank(name) > _rank(last[0])
            if not rises and in_order:
                how = "is here" if last[2] else "goes to this, which has no name"
                message = f"Expected a number above {quote(last[0])}, found {quote(name)}"
                report.add(Fault("numbering", message, name), span, notes=(Note(f"{quote(last[0])} {how}", *last[1]),))
            last, in_order = (name, place, written), rises
        elif name in seen:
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
    found.update((parameter.name, parameter.type) for parameter in body.parameters)
    found.update(dict.fromkeys(repeated))
    return found  # type: ignore[return-value]


def _wrapped_locals(value: Value) -> list[Typed]:
    """Those of `metadata i32 %x` and of a `!DIArgList`."""
    inner = value.values if isinstance(value, Node) and value.kind == "DIArgList" else (value,)
    return [each for each in inner if isinstance(each, Typed) and is_local(each.value)]


def _local_fault(view: Lookup, known: Locals, name: str, wanted: Type) -> Fault | None:
    if name not in known:
        kind = "Label" if wanted is types.LABEL else "Value"
        return Fault("undefined-local", f"{kind} {quote(name)} is not defined", name)
    own = known[name]
    if own is None or own is types.VOID or same(view, own, wanted) or is_unknown(view, own) or is_unknown(view, wanted):
        return None
    return Fault("type-mismatch", f"Expected {quote(wanted)}, found {quote(name)}, which is {quote(own)}", name)


def _use_fault(view: Lookup, known: Locals, value: Value, wanted: Type | CalleeType) -> Fault | None:
    if isinstance(wanted, CalleeType):
        # An intrinsic needs no declaration.
        if (is_intrinsic(value) and not is_foreign(str(value))) or (isinstance(value, Const) and value.op == "asm"):
            return None
        if is_intrinsic(value):
            return None if view.definition(str(value)) else undefined(str(value))
        wanted = wanted.type
    if type(value) is not str:
        faults = (_local_fault(view, known, str(name), type_) for type_, name in _wrapped_locals(value))
        return next(filter(None, faults), None) or view.ask(value_fault, value, wanted)
    if value[0] == "%":
        return _local_fault(view, known, value, wanted)
    # BPF and Objective-C give variables such names.
    if value[0] == "@" and is_intrinsic(value) and not isinstance(view.definition(value), Variable):
        return Fault("intrinsic", f"{quote(value)} is an intrinsic: it can be called, but has no address", value)
    return view.ask(value_fault, value, wanted)


def _wrong_uses(view: Lookup, known: Locals, statements: Statements) -> dict[tuple[Value, Type | CalleeType], Fault]:
    operands = list(chain.from_iterable(map(attrgetter("args"), statements.instructions)))
    wanted = list(chain.from_iterable(map(attrgetter("types"), statements.plans)))
    pairs = set(compress(zip(operands, wanted, strict=True), map(is_not, wanted, repeat(types.METADATA))))
    pairs.difference_update(known.items())
    # Debug records share a few inline nodes, which are slow to hash. References are checked with the entity's text.
    metadata = compress(operands, map(is_, wanted, repeat(types.METADATA)))
    nodes = {id(value): value for value in metadata if type(value) is not str}
    pairs.update(zip(nodes.values(), repeat(types.METADATA)))
    return {pair: fault for pair in pairs if (fault := _use_fault(view, known, *pair))}


class _WrongUse(NamedTuple):
    statement: int
    slot: int
    fault: Fault
    retypes: str | None
    """The statement's result, where the type that is written here is its type too: then its uses may be right."""


def _placed(wrong: dict[tuple[Value, Type | CalleeType], Fault], statements: Statements) -> Iterator[_WrongUse]:
    suspects = {value for value, _ in wrong}
    are_clear = map(suspects.isdisjoint, map(attrgetter("args"), statements.instructions))
    for index in compress(count(), map(not_, are_clear)):
        (_, result, _, args, _), plan = statements.instructions[index], statements.plans[index]
        for slot, pair in enumerate(zip(args, plan.types, strict=True)):
            if fault := wrong.get(pair):
                retypes = fault.code == "type-mismatch" and pair[1] is plan.result
                yield _WrongUse(index, slot, fault, result if retypes else None)


def _mistakes(uses: Sequence[_WrongUse]) -> Iterator[_WrongUse]:
    """Without those that only follow from another.

    A phi and its increment that disagree each make the other wrong. The phi is blamed if more uses disagree with it.
    """
    retyped_at = {use.retypes: use.statement for use in uses}
    disputes = Counter[str | None](use.fault.word for use in uses)
    doubted: set[str | None] = set()
    for use in uses:
        name = use.fault.word
        blamed_later = retyped_at.get(name, -1) > use.statement and disputes[name] >= disputes[use.retypes]
        if name not in doubted and not blamed_later:
            doubted.add(use.retypes)
            yield use


def check_uses(view: Lookup, report: Report, body: Body, known: Locals, statements: Statements) -> None:
    if not (wrong := _wrong_uses(view, known, statements)):
        return
    uses: dict[str, _Uses] = {}
    for index, slot, fault, _ in _mistakes(list(_placed(wrong, statements))):
        (_, _, form, args, _), span = statements.instructions[index], statements.span_of(index)
        if fault.code in ("undefined-local", "type-mismatch") and fault.word.startswith("%"):
            place = report.locate(span, form, slot) if args[slot] == fault.word else report.find(span, fault.word)
            uses.setdefault(fault.word, []).append((fault, place or span))
        else:
            report.add(fault._replace(slot=slot), span, form)
    for number, (name, found) in enumerate(uses.items()):
        found.sort(key=lambda use: use[1])
        report.problems.append(_misuse(report, body, known, name, found, number < MOST_SUGGESTIONS))


def _misuse(report: Report, body: Body, known: Locals, name: str, uses: _Uses, guess: bool) -> Problem:
    """One problem for all the wrong uses of a name, since one mistake is behind them."""
    fault, span = uses[0]
    notes = tuple(Note("Also used here", *other) for _, other in uses[1 : MOST_SUGGESTIONS + 1])
    if name in known:
        notes = (Note(f"{quote(name)} is defined here", *_definition_span(report, body, name)), *notes)
        return Problem(*span, fault.code, fault.message, notes=notes)
    is_label = fault.message.startswith("Label")
    candidates = [each for each, type_ in known.items() if (type_ is types.LABEL) == is_label] if guess else []
    hint, fixes = suggest(name, candidates, [each for _, each in uses])
    return Problem(*span, fault.code, fault.message + hint, notes=notes, fixes=fixes)
