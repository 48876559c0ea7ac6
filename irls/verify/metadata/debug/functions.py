"""Debug info as a function uses it: its own subprogram, its instructions' locations, and its variables.

The sound case is told from the distinct locations and records alone. Instructions are walked only to place a breach.
"""

from collections.abc import Iterator
from itertools import compress, islice
from operator import itemgetter, not_
from typing import NamedTuple

from irls.grammar.entity import Entity
from irls.ir.definitions import GlobalValue, Header
from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import Node, Value, is_global
from irls.text import Span
from irls.verify.faults import quote
from irls.verify.metadata.debug.expressions import fragment
from irls.verify.metadata.debug.index import Index
from irls.verify.metadata.debug.rules import Breach, Wanted, is_reference, wanted

_LOCATION, _VARIABLE, _LABEL, _EXPRESSION = map(wanted, ("DILocation", "DILocalVariable", "DILabel", "DIExpression"))
_INTRINSICS = {"@llvm.dbg.declare": 3, "@llvm.dbg.value": 3, "@llvm.dbg.assign": 6, "@llvm.dbg.label": 1}
"""With their number of arguments. A call with another number is of an older form."""
_REPLACEABLE = ("weak", "linkonce", "common", "extern_weak")
Placed = tuple[Breach, Span]


class Uses(NamedTuple):
    locations: dict[Value, int]
    """Each with the first instruction that has it."""
    bare_calls: list[Placed]
    subjects: list[Value]
    """This and the rest are columns: a row for each debug record, or call that stands for one."""
    expressions: list[Value | None]
    """None for a label."""
    places: list[Value | None]
    spans: list[Span]


def attached(value: GlobalValue) -> list[Value]:
    return [node for kind, node in value.attachments if kind == "!dbg"]


def _inlinable_type(scope: Scope, name: str) -> Type | None:
    """LLVM takes a call of any other type for an indirect one."""
    callee = scope.header(name)
    is_inlinable = callee and callee.is_definition and callee.linkage not in _REPLACEABLE and attached(callee)
    return callee.type if callee and is_inlinable else None


def _bare_call(view: Lookup, call: Instruction) -> Breach | None:
    name = str(call.callee)
    if is_global(name) and view.ask(_inlinable_type, name) is call.form.type:
        message = f"This call needs a `!dbg`, since both functions have debug info and {quote(name)} can be inlined"
        return Breach(message, name, see=name)
    return None


def uses_of(view: Lookup, entity: Entity) -> Uses:
    body, locations, bare_calls = entity.body, dict[Value, int](), list[Placed]()
    has_own = bool(entity.header and attached(entity.header))
    rows: list[tuple[Value, Value | None, Value | None, Span]] = []
    for index, instruction in enumerate(body.instructions):
        _, _, form, args, metadata = instruction
        location = instruction.attachment("!dbg") if metadata else None
        if location is not None:
            locations.setdefault(location, index)
        if form.call:
            count = len(form.call.parameters)
            if type(callee := args[count]) is str and _INTRINSICS.get(callee) == count:
                rows.append((args[count > 1], args[2] if count > 1 else None, location, body.span(index)))
            elif location is None and has_own and (breach := _bare_call(view, instruction)):
                bare_calls.append((breach, body.span(index)))
    rows += [
        (args[0], None, args[1], (start, end)) if op == "#dbg_label" else (args[1], args[2], args[-1], (start, end))
        for (op, _, _, args, _), _, start, end in body.records
        if op[0] == "#"
    ]
    return Uses(locations, bare_calls, *[list(map(itemgetter(column), rows)) for column in range(4)])


def _home(index: Index, value: Value | None) -> Value | None:
    """The subprogram that a location, variable or label lies in, where that is beyond doubt."""
    if isinstance(value, Node):
        value = value.get("scope")
    home = index.homes.get(value, value) if type(value) is str else ""
    return home if index.sorts.get(home) == "definition" else None


def _outermost(index: Index, location: Value) -> Value:
    if isinstance(location, Node) and (call := location.get("inlinedAt")) not in (None, "null"):
        return "?" if isinstance(call, Node) else index.outermost.get(str(call), str(call))
    return index.outermost.get(location, location) if type(location) is str else location


def _location_breaches(index: Index, own: Value | None, location: Value) -> Iterator[Breach]:
    name = location if isinstance(location, str) else ""
    if breach := index.breach("An instruction's `!dbg`", location, _LOCATION, "!dbg"):
        yield breach
    elif isinstance(location, Node):
        yield from index.breaches(location)
    if is_reference(own) and (home := _home(index, _outermost(index, location))) not in (None, own):
        yield Breach(
            f"This location lies in `{home}`, but the function's subprogram is `{own}`", name or "!dbg", see=name
        )


def _fragment_breach(index: Index, variable: Value, part: tuple[int, int] | None) -> Breach | None:
    if part is None or (bits := index.bits(variable)) is None:
        return None
    offset, size = part
    if offset + size > bits:
        message = f"This fragment ends at bit {offset + size}, but `{variable}` has {bits}"
    elif size == bits:
        message = f"A fragment cannot be all of `{variable}`"
    else:
        return None
    return Breach(message, "DW_OP_LLVM_fragment", see=str(variable))


def _operand_breaches(index: Index, value: Value, expected: Wanted) -> Iterator[Breach]:
    if breach := index.breach("Here a debug record", value, expected, value if isinstance(value, str) else ""):
        yield breach
    elif isinstance(value, Node):
        yield from index.breaches(value)


def _record_breaches(scope: Scope, index: Index, uses: Uses, row: int) -> Iterator[Breach]:
    subject, expression, location = uses.subjects[row], uses.expressions[row], uses.places[row]
    if location is None:
        yield Breach("This call needs a `!dbg`", "call")
        return
    yield from _operand_breaches(index, subject, _LABEL if expression is None else _VARIABLE)
    yield from _operand_breaches(index, location, _LOCATION)
    yield from _operand_breaches(index, expression, _EXPRESSION) if expression else ()
    home, place, name = _home(index, subject), _home(index, location), subject if isinstance(subject, str) else ""
    if home != place and home and place:
        yield Breach(f"`{name or 'This'}` belongs to `{home}`, but its location lies in `{place}`", name, see=name)
    yield from filter(None, [_fragment_breach(index, subject, fragment(scope.node(expression)))])


def _are_plainly_sound(scope: Scope, index: Index, uses: Uses) -> bool:
    """The records. Equal expressions are mostly one object, and slow to hash."""
    _, _, subjects, expressions, places, _ = uses
    distinct = {key: each for key, each in zip(map(id, expressions), expressions, strict=True) if each}
    parts = {key: part for key, each in distinct.items() if (part := fragment(scope.node(each)))}
    pieces = set(zip(subjects, map(parts.get, map(id, expressions)), strict=True)) if parts else ()
    return (
        index.all_fit(list(compress(subjects, expressions)), _VARIABLE)
        and index.all_fit(list(compress(subjects, map(not_, expressions))), _LABEL)
        and index.all_fit([place or "" for place in places], _LOCATION)
        and list(map(index.homes.get, subjects)) == list(map(index.homes.get, places))
        and not any(any(_operand_breaches(index, each, _EXPRESSION)) for each in distinct.values())
        and not any(_fragment_breach(index, subject, part) for subject, part in pieces if part)
    )


def _parameter_breaches(scope: Scope, index: Index, uses: Uses) -> Iterator[Placed]:
    first: dict[Value, Value] = {}
    is_own = map(not_, map(index.outermost.get, uses.places))
    for subject, location, span in compress(zip(uses.subjects, uses.places, uses.spans, strict=True), is_own):
        if (number := index.arguments.get(subject, "0")) != "0" and type(location) is str:
            other = first.setdefault(number, subject)
            # LLVM merges equal nodes.
            if other != subject and scope.node(other) != scope.node(subject):
                yield Breach(f"`{subject}` and `{other}` both have `arg: {number}`", str(subject), see=str(other)), span


def function_breaches(scope: Scope, index: Index, entity: Entity, header: Header, uses: Uses) -> Iterator[Placed]:
    """Only the first wrong location and the first wrong record: a front end's slip tends to be on every line."""
    own = next(iter(attached(header)), None)
    own = own if own and index.sort(own) == "definition" else None
    homes = set(map(index.homes.get, map(index.outermost.get, uses.locations, uses.locations)))
    if not index.all_fit(uses.locations, _LOCATION) or (own and not homes <= {own}):
        found = (
            (breach, entity.body.span(at))
            for location, at in uses.locations.items()
            for breach in _location_breaches(index, own, location)
        )
        yield from islice(found, 1)
    if not _are_plainly_sound(scope, index, uses):
        found = (
            (each, span) for row, span in enumerate(uses.spans) for each in _record_breaches(scope, index, uses, row)
        )
        yield from islice(found, 1)
    yield from islice(_parameter_breaches(scope, index, uses), 1) if own else ()
    yield from uses.bare_calls
