"""Undef, poison and memory that is never written, where the value is branched on or must be well defined.

An undefined integer is followed as a few of the values that it may take, so that `undef & 0` is known to be 0 and a
bit field that has been set is known to be set. It goes on through arithmetic, private slots and merges.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from irls.analysis.attributes.noundef import NOUNDEF
from irls.analysis.control.constants import FOLDED, fold, signed
from irls.analysis.findings.deeds import only_in, surely, unguarded
from irls.analysis.findings.finding import Chain, Finding, Link
from irls.analysis.findings.inspection import Inspection
from irls.analysis.findings.paths.terms import PARAMETER
from irls.analysis.findings.paths.walk import Walk
from irls.analysis.findings.uses import uses
from irls.analysis.memory import spans
from irls.analysis.memory.events import Event
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.places import Slot
from irls.analysis.solve.facts import PROVENANCE, WRITE
from irls.analysis.solve.rules import Rule
from irls.ir.cfg import reach
from irls.ir.instructions import ADDRESS_SLOT, accessed_type
from irls.ir.types import Type
from irls.ir.values import Const, Value
from irls.ir.words import FLOAT_BINARY, INTEGER_BINARY

_CASTS = frozenset("bitcast ptrtoint inttoptr fptosi fptoui extractvalue extractelement".split())
_FLOATING = ("fadd", "fsub", "fmul", "fdiv", "fneg", "sitofp", "uitofp", "fpext", "fptrunc")
_KEEP_POISON = INTEGER_BINARY | FLOAT_BINARY | FOLDED | _CASTS | {"fcmp", "fneg", "getelementptr", "sitofp", "uitofp"}
_KEEP_UNDEF = _CASTS | {"add", "sub", "xor", "icmp", "fcmp", "getelementptr", *_FLOATING}
"""Whatever their other operands are."""
_MOST_MEMBERS, _MOST_COPIES = 64, 3
_DIVISIONS = ("udiv", "sdiv", "urem", "srem")
_WRAPPING = {"add": int.__add__, "sub": int.__sub__, "mul": int.__mul__}


class _Unsure(NamedTuple):
    """`why` is `undef`, `poison` or `unwritten`. `source` is set where it is so on only some paths."""

    why: str
    chain: Chain = ()
    samples: tuple[int, ...] | None = None
    """Some of the values that it may take, or None for any of its type."""
    source: int | None = None
    subject: str = ""
    filled: frozenset[int] = frozenset()
    """The members of an aggregate that have since been given a value."""


def _samples(type_: Type, near: list[int]) -> tuple[int, ...]:
    top = 1 << type_.size
    return tuple({each % top for each in (0, 1, -1, top // 2, top // 2 - 1, *near)})


def _has_bytes(inspection: Inspection, type_: Type) -> bool:
    """`{} undef` is how front ends write their unit value."""
    extent = inspection.scope.extent(type_) if type_.kind in ("struct", "array", "named") else None
    return extent is None or extent.size > 0


def _added_to(inspection: Inspection, value: Value) -> tuple[Value, ...]:
    """The operands of a sum, which is as undefined as either."""
    found = inspection.places.defining(value)
    return found[1].args if found and found[1].op in ("add", "sub", "xor", "fadd", "fsub") else ()


class _Spread:
    def __init__(self, inspection: Inspection) -> None:
        self.inspection, self.body = inspection, inspection.body
        self.unsure: dict[str, _Unsure] = {}
        self.pending: list[tuple[int, int, _Unsure]] = []
        self.found: list[Finding] = []
        """For the loads that say `!noundef` themselves, and the calls whose callee needs a defined value."""

    def define(self, at: int, unsure: _Unsure) -> None:
        if (name := self.body.names[at]) and name not in self.unsure:
            self.unsure[name] = unsure
            self.pending += [(user, slot, unsure) for user, slot in self.inspection.users(at)]

    def findings(self) -> Iterator[Finding]:
        reported = set[Chain]()
        for at, slot, unsure in self.pending:
            if need := self.need(at, slot):
                if unsure.chain[:1] not in reported and (finding := self._finding(at, slot, unsure, need)):
                    reported.update([unsure.chain[:1]] if unsure.chain else [])
                    yield finding
            else:
                self._pass_on(at, slot, unsure)

    def need(self, at: int, slot: int) -> str:
        """Why the operand must be well defined, or ""."""
        op, _, _, args, _ = self.body.instructions[at]
        summary = self.inspection.summary
        if site := summary.sites.get(at):
            if slot >= len(site.parameters):
                return "called" * (slot == len(site.parameters))
            if slot == site.frees:
                return "freed"
            if site.library and any(use.slot == slot and use.firm for use in uses(self.inspection, at)):
                return "accessed" * (args[slot] not in ("undef", "poison"))
            return "passed" * (
                NOUNDEF.written(site.parameters[slot], False) and not site.intrinsic.startswith("lifetime")
            )
        if op in ADDRESS_SLOT:
            # A store to poison is how a pass marks a place as unreachable.
            return "accessed" * (slot == ADDRESS_SLOT[op] and args[slot] not in ("undef", "poison"))
        if op == "ret":
            return "returned" * NOUNDEF.written(summary.header.result, False)
        return "branched" * (op in ("br", "switch", "indirectbr")) or "divided" * (op in _DIVISIONS and slot == 1)

    def _finding(self, at: int, slot: int, unsure: _Unsure, need: str) -> Finding | None:
        words: dict[str, str | int] = {"need": need, "holder": unsure.subject, "argument": slot + 1}
        words["partly"] = bool(unsure.filled)
        value = self.body.instructions[at].args[slot]
        name = "" if isinstance(value, Const) else self.inspection.spelled(value)
        finding = Finding("undefined-value", at, name, unsure.chain, unsure.why, words, slot)
        if unsure.source is None:
            return finding
        walk, source = Walk(self.inspection, [at], [at], sources=PARAMETER), self.body.instructions[unsure.source].form
        for step, _ in walk:
            if self.body.block_of[unsure.source] not in step.latest or not source.result:
                continue
            symbol = walk.terms.of(self.body.names[unsure.source] or "", source.result, step).symbol
            guessed = [each.parent.block for each in step.back() if each.guess and each.parent]
            if symbol and symbol.undefined and all(map(self._is_a_flag, guessed)) and walk.is_believable(step):
                return finding._replace(chain=unsure.chain + walk.route(step, None), words={**words, "path": 1})
        return None

    def _is_a_flag(self, block: int) -> bool:
        """A `switch` without a default, and a loop that may have no turns, tend to rest on what callers pass."""
        is_branch = self.body.instructions[self.body.blocks[block].stop - 1].op == "br"
        return is_branch and self.body.cfg.cycle[block] < 0

    def _pass_on(self, at: int, slot: int, unsure: _Unsure) -> None:
        instruction = self.body.instructions[at]
        if instruction.op == "store" and (held := self.inspection.places.slots.get(at)):
            for load in held.loads:
                if self.inspection.places.copies.get(self.body.names[load] or "") == instruction.args[0]:
                    self.define(load, unsure)
        elif instruction.op == "insertvalue":
            if slot == 0:
                self._fill(at, unsure)
        elif instruction.op == "insertelement":
            # Clang fills a vector variable lane by lane, and passes it whole whichever lanes are used.
            if slot == 0 and unsure.why != "unwritten":
                self._fill_lane(at, unsure)
        elif unsure.filled:
            is_lane = instruction.op == "extractelement" and slot == 0
            member = self.inspection.constant(at, 1) if is_lane else None
            member = instruction.form.indices[0] if instruction.op == "extractvalue" else member
            if member is not None and member not in unsure.filled:
                self.define(at, unsure._replace(filled=frozenset()))
        elif instruction.op == "phi":
            self._merge(at, unsure)
        elif instruction.op == "select":
            arms = [self._known(each) for each in instruction.args[1:]]
            if slot == 0 and unsure.why == "poison":
                self.define(at, unsure)
            elif slot and all(each and each.source is None and not each.filled and not each.samples for each in arms):
                # Poison in one arm alone says no more of the result than the other arm does.
                self.define(
                    at, self._noting(at, next((each for each in arms if each and each.why != "poison"), unsure))
                )
        elif unsure.why == "poison":
            if instruction.op in _KEEP_POISON:
                self.define(at, self._noting(at, unsure))
        elif changed := self._computed(at, slot, unsure):
            self.define(at, self._noting(at, changed))

    def _fill(self, at: int, unsure: _Unsure) -> None:
        form, scope = self.body.instructions[at].form, self.inspection.scope
        whole, filled = scope.resolve(form.types[0]), unsure.filled | {form.indices[0]}
        members = whole.parts if whole.kind == "struct" else whole.parts[:1] * min(whole.size, _MOST_MEMBERS)
        extents = (scope.extent(each) for position, each in enumerate(members) if position not in filled)
        if unsure.source is None and any(each and each.size for each in extents):
            self.define(at, self._noting(at, unsure)._replace(filled=filled))

    def _fill_lane(self, at: int, unsure: _Unsure) -> None:
        lanes, lane = self.body.instructions[at].form.types[0].size, self.inspection.constant(at, 2)
        if lane is not None and unsure.source is None and len(filled := unsure.filled | {lane}) < lanes:
            self.define(at, self._noting(at, unsure)._replace(filled=filled))

    def _noting(self, at: int, unsure: _Unsure) -> _Unsure:
        return unsure if unsure.chain else unsure._replace(chain=(self.inspection.link("from", at, unsure.why),))

    def _known(self, value: Value) -> _Unsure | None:
        return _Unsure(str(value)) if value in ("undef", "poison") else self.unsure.get(str(value))

    def _merge(self, at: int, unsure: _Unsure) -> None:
        flow, block = self.inspection.flow, self.body.block_of[at]
        live = [value for value, source, _ in self.body.instructions[at].entries if flow.edge_is_live(source, block)]
        live = [value for value in live if self.body.names[at] not in _added_to(self.inspection, value)]
        known = [self._known(value) for value in live]
        if all(each and each.source is None and not each.filled for each in known):
            self.define(at, self._noting(at, unsure))
        elif any(known) and not unsure.chain and not self.inspection.survey.optimised:
            self.define(at, self._noting(at, unsure)._replace(source=at))

    def _computed(self, at: int, slot: int, unsure: _Unsure) -> _Unsure | None:
        op, _, form, args, _ = self.body.instructions[at]
        others = [self.inspection.constant(at, each) for each in range(len(args)) if each != slot]
        if op in FOLDED and form.types[slot].kind == "int" and None not in others:
            numbers = [each for each in others if each is not None]
            before = unsure.samples or _samples(form.types[slot], numbers)
            after = {fold(form, [*numbers[:slot], each, *numbers[slot:]]) for each in before} - {None}
            whole = unsure.samples is None and op in ("add", "sub", "xor", "trunc", "icmp")
            kept = None if whole else tuple(sorted(each for each in after if each is not None))
            return unsure._replace(samples=kept) if len(after) > 1 else None
        keeps = (
            op in _KEEP_UNDEF and unsure.samples is None and not (slot and op in ("getelementptr", "extractelement"))
        )
        return unsure if keeps else None


def _unwritten_slots(spread: _Spread) -> None:
    inspection, body = spread.inspection, spread.body
    copies, entry = inspection.places.copies, body.blocks[0].stop
    for slot in {id(slot): slot for slot in inspection.places.slots.values()}.values():
        if slot.loads and not (slot.stores and slot.stores[0] < min(entry, slot.loads[0])):
            loads = [at for at in slot.loads if body.names[at] not in copies and inspection.flow.live[at]]
            for at, always in _bare_loads(inspection, slot, loads) if loads else ():
                root = str(inspection.places.place(body.instructions[at].args[0]).root)
                _unwritten(spread, at, inspection.link("allocated", body.defs[root], root), always)


def _restarted_slots(spread: _Spread) -> None:
    """`lifetime.start` forgets what was stored before it."""
    inspection, body = spread.inspection, spread.body
    for root, markers in inspection.summary.markers.items():
        starts = [at for at in markers if inspection.summary.sites[at].intrinsic == "lifetime.start"]
        for start in starts if len(starts) > 1 else ():
            for at in range(start, body.blocks[body.block_of[start]].stop):
                slot, (op, _, _, args, _) = inspection.places.slots.get(at), body.instructions[at]
                is_own = slot and op == "load" and inspection.places.place(args[0]).root == root
                if slot and is_own and inspection.flow.live[at] and not any(start < each < at for each in slot.stores):
                    _unwritten(spread, at, inspection.link("started", start, root), True)


def _bare_loads(inspection: Inspection, slot: Slot, loads: list[int]) -> Iterator[tuple[int, bool]]:
    """Those that a path reaches with no store on it, and whether every path does."""
    body, edges = inspection.body, list(inspection.flow.successors)
    first = {body.block_of[at]: at for at in reversed(slot.stores)}
    if all(any(body.instruction_dominates(store, at) for store in slot.stores[:2]) for at in loads):
        return
    own = {body.names[at] for at in slot.loads}
    if not any(own.isdisjoint(_added_to(inspection, body.instructions[at].args[0])) for at in slot.stores):
        # `int sum; while (...) sum += x;`
        yield from ((at, True) for at in loads)
        return
    for block in first:
        edges[block] = []
    bare, stored = (
        reach(edges, [0]),
        inspection.flow.order.after([at for at in slot.stores if inspection.flow.live[at]]),
    )
    for at in loads:
        is_bare = body.block_of[at] in bare and first.get(body.block_of[at], at) >= at
        if is_bare and not (stored(at) and inspection.survey.optimised):
            yield at, not stored(at)


def _unwritten(spread: _Spread, at: int, made: Link, always: bool) -> None:
    inspection = spread.inspection
    if not inspection.summary.shapes[accessed_type(inspection.body.instructions[at].form)].size:
        return
    chain = (made, inspection.link("unwritten" if always else "maybe-unwritten", at, made.subject))
    unsure = _Unsure("unwritten", chain, None, None if always else at, made.subject)
    if "!noundef" in inspection.body.instructions[at].form.attachments and always:
        spread.found.append(
            Finding(
                "undefined-value",
                at,
                inspection.body.names[at] or "",
                (made,),
                "unwritten",
                {"need": "loaded", "holder": made.subject},
            )
        )
    else:
        spread.define(at, unsure)


def _may_write(target: Object, event: Event, span: spans.Span) -> bool:
    if event.fate.captures & PROVENANCE or event.rule in (Rule.PENDING, Rule.RESIZE):
        return True
    if not event.fate.access & WRITE or event.rule in (Rule.MARKER, Rule.FREE):
        return False
    return not event.size or spans.overlap(spans.moved((0, 0, False, event.size), event.offset(target)), span)


def _starts_unwritten(inspection: Inspection, target: Object) -> bool:
    if not target.is_new or not target.name or target.shared:
        return False
    if target.kind is not Kind.HEAP:
        return True
    allocator = inspection.summary.sites[target.at].allocator
    return bool(allocator and allocator.kind == "alloc" and allocator.contents == "uninitialized")


def _writes(target: Object) -> list[Event]:
    return [
        each for each in target.events if each.fate.access & WRITE or each.fate.captures or each.rule is Rule.PENDING
    ]


def _is_unwritten(
    inspection: Inspection, target: Object, writes: list[Event], span: spans.Span, at: int, depth: int = 0
) -> bool:
    """A copy of bytes that were never written is no write."""
    for event in writes:
        if not _may_write(target, event, span) or not inspection.flow.order.may_precede(event.at, at):
            continue
        length = inspection.copied(event.at) if depth < _MOST_COPIES and not span[1] else None
        args = inspection.body.instructions[event.at].args
        to, source = map(inspection.surely_into, args[:2]) if length else (None, None)
        if not to or not source or to[0] is not target or not _starts_unwritten(inspection, source[0]):
            return False
        there = spans.moved(span, (source[1] - to[1], 0, False))
        if not _is_unwritten(inspection, source[0], _writes(source[0]), there, event.at, depth + 1):
            return False
    return True


def _needed_below(inspection: Inspection, call: int, inner: _Spread) -> Chain:
    """The chain to where the callee, whose spread this is, needs a defined value on every path."""
    callee = inner.inspection
    needs = [each for each in inner.findings() if "path" not in each.words]
    own: dict[int, Chain] = {each.at: (callee.link("needed", each.at, each.subject),) for each in needs}
    own = {at: own[at] for at in unguarded(callee, own)}
    return surely(inspection, call, partial(only_in, callee, own)) if own else ()


def _read_by_the_callee(inspection: Inspection, target: Object, writes: list[Event], event: Event) -> list[Finding]:
    """Of an object that neither the call nor anything before it may write."""
    at, slot, order = event.at, event.slot, inspection.flow.order
    changes = (each.at for each in writes if each.rule not in (Rule.MARKER, Rule.FREE))
    if slot is None or any(order.may_precede(each, at) for each in changes):
        return []
    callee, args = inspection.callee(at), inspection.body.instructions[at].arguments
    parameter = callee.model.parameters[slot] if callee and slot < len(callee.model.parameters) else None
    if callee is None or parameter is None or list(inspection.pointees(args[slot])) != [target] or _writes(parameter):
        return []
    inner, made = _Spread(callee), inspection.link("allocated", target.at, target.name)
    for each in parameter.events:
        load = callee.body.instructions[each.at]
        if load.op == "load" and each.size and list(callee.pointees(load.args[0])) == [parameter]:
            inner.define(each.at, _Unsure("unwritten", (callee.link("unwritten", each.at, parameter.name),)))
    chain, words = _needed_below(inspection, at, inner), {"holder": target.name}
    return [Finding("undefined-value", at, target.name, (made, *chain), "read-below", words)] * bool(chain)


def _unwritten_objects(spread: _Spread) -> None:
    inspection, body = spread.inspection, spread.body
    for target in inspection.model.graph.objects:
        if not target.events or not _starts_unwritten(inspection, target):
            continue
        writes = _writes(target)
        for event in target.events:
            instruction = body.instructions[event.at]
            if event.inside and not inspection.survey.optimised:
                spread.found += _read_by_the_callee(inspection, target, writes, event)
            if event.rule is not Rule.ACCESS or instruction.op != "load" or not event.size:
                continue
            span = spans.moved((0, 0, False, event.size), event.offset(target))
            if not _is_unwritten(inspection, target, writes, span, event.at):
                continue
            size = inspection.size_of(target)
            inside = size is None or span[1] or 0 <= span[0] <= size - event.size
            if inside and list(inspection.pointees(instruction.args[0])) == [target]:
                _unwritten(spread, event.at, inspection.link("allocated", target.at, target.name), True)


def _overflows(spread: _Spread) -> None:
    """Of constants, against `nsw` or `nuw`."""
    inspection, copies = spread.inspection, spread.inspection.places.copies
    for at in spread.body.where(*_WRAPPING):
        op, _, form, args, _ = spread.body.instructions[at]
        if form.flags and (args[0] in copies or str(args[0])[0] != "%") and inspection.flow.live[at]:
            left, right, bits = inspection.constant(at, 0), inspection.constant(at, 1), form.types[0].size
            if left is None or right is None:
                continue
            plain, with_signs = _WRAPPING[op](left, right), _WRAPPING[op](signed(left, bits), signed(right, bits))
            wraps = {"nuw": not 0 <= plain < 1 << bits, "nsw": signed(with_signs % (1 << bits), bits) != with_signs}
            if flag := next((flag for flag in sorted(form.flags) if wraps.get(flag)), None):
                spread.define(at, _Unsure("poison", (inspection.link("overflows", at, flag),)))


def _through_calls(spread: _Spread) -> None:
    """A callee that needs what it is given as `undef` or `poison`."""
    inspection = spread.inspection
    for at in inspection.model.calls.outcomes:
        instruction, callee = inspection.body.instructions[at], None
        given = [(slot, each) for slot, each in enumerate(instruction.arguments) if each in ("undef", "poison")]
        if given and inspection.flow.live[at]:
            callee = inspection.callee(at)
        for slot, word in given:
            if callee is None or slot >= len(callee.body.parameters) or spread.need(at, slot):
                continue
            inner, (name, type_, *_) = _Spread(callee), callee.body.parameters[slot]
            users = callee.body.users.get(name, ()) if _has_bytes(callee, type_) else ()
            inner.pending += [(user, use, _Unsure(str(word))) for user, use in users if callee.flow.live[user]]
            if chain := _needed_below(inspection, at, inner):
                words: dict[str, str | int] = {"argument": slot + 1, "holder": ""}
                spread.found.append(Finding("undefined-value", at, str(word), chain, "passed-below", words, slot))


def _in_part(spread: _Spread) -> None:
    """A constant aggregate or vector with an undefined member, as a result or an argument."""
    inspection = spread.inspection
    for at in (*inspection.exits, *inspection.model.calls.outcomes):
        for slot, value in enumerate(inspection.body.instructions[at].args):
            if not isinstance(value, Const) or value.op not in ("struct", "packed", "array", "vector"):
                continue
            members = enumerate(value.operands)
            bare = {
                n: each for n, (type_, each) in members if each in ("undef", "poison") and _has_bytes(inspection, type_)
            }
            if bare and inspection.flow.live[at]:
                filled = frozenset(range(len(value.operands) + 1)) - bare.keys()
                spread.pending.append((at, slot, _Unsure(str(next(iter(bare.values()))), filled=filled)))


def undefined_values(inspection: Inspection) -> Iterator[Finding]:
    spread, live = _Spread(inspection), inspection.flow.live
    for word in sorted(inspection.summary.literals & {"undef", "poison"}, key=str):
        holding = [at for at, each in enumerate(inspection.body.instructions) if word in each[3] and live[at]]
        for at in holding:
            slots = [slot for slot, value in enumerate(inspection.body.instructions[at].args) if value == word]
            types = inspection.body.instructions[at].form.types
            spread.pending += [(at, slot, _Unsure(str(word))) for slot in slots if _has_bytes(inspection, types[slot])]
    if inspection.summary.returns_twice is None:
        _unwritten_slots(spread)
        _restarted_slots(spread)
        _unwritten_objects(spread)
    if not inspection.survey.optimised:
        _overflows(spread)
        _in_part(spread)
        if not inspection.summary.literals.isdisjoint(("undef", "poison")):
            _through_calls(spread)
    yield from spread.found
    yield from spread.findings()
