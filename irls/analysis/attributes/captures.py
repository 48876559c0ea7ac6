"""Capture tracking: follows a pointer through all that is derived from it, and says what each use may do to it.

Follows the "Pointer Capture" section of the LangRef. Unlike LLVM's CaptureTracking it has no use limit, goes through
private slots, `freeze` and `ptrmask`, and widens a null test to `address` once the pointer has been shifted.
"""

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.control.flow import Flow
from irls.analysis.memory.pointers import NULLS
from irls.analysis.solve.facts import ADDRESS, EVERYTHING, IS_NULL, READ, READ_WRITE, RET, WRITE
from irls.analysis.solve.sites import HARMLESS_BUNDLES
from irls.ir.instructions import ADDRESS_SLOT

_SHIFTED = 16
"""In a derived value's state, beside the components that it carries."""
_ACCESS = {"load": READ, "store": WRITE}


class Use(NamedTuple):
    """`rule` names the reason, for explanations. `captures` holds the bits of `facts`."""

    at: int
    slot: int
    rule: str
    captures: int = 0
    access: int = 0
    freed: bool = False
    shifted: bool = False


class Trace(NamedTuple):
    uses: list[Use]
    """In the order of the text. Uses that only derive another pointer are left out."""
    derived: dict[str, int]
    """The pointer itself and each value that may be based on it."""

    @property
    def captures(self) -> int:
        bits = 0
        for use in self.uses:
            bits |= use.captures
        return bits | (bits & EVERYTHING) << RET


def _carried(components: int, state: int) -> int:
    """`p + k == null` compares the address with any value that the caller picks."""
    return (components | ADDRESS if state & _SHIFTED and components & IS_NULL else components) & state & EVERYTHING


def trace(flow: Flow, root: str) -> Trace:
    body, pointers, live = flow.body, flow.summary.pointers, flow.live
    derived, pending = {root: EVERYTHING}, [root]
    uses: dict[tuple[int, int], Use] = {}
    parked: dict[int, int] = {}

    def derive(index: int, state: int) -> None:
        name = body.names[index]
        if name and state & ~derived.get(name, 0):
            derived[name] = state | derived.get(name, 0)
            pending.append(name)

    while pending:
        name = pending.pop()
        state = derived[name]
        for index, slot in body.users.get(name, ()):
            if not live[index]:
                continue
            op, _, form, args, _ = body.instructions[index]
            use = None
            if op == "getelementptr":
                derive(index, state if all(each == "0" for each in args[1:]) else state | _SHIFTED)
            elif ADDRESS_SLOT.get(op) == slot:
                volatile = "volatile" in form.flags
                access = _ACCESS.get(op, READ_WRITE) if form.orderings in ((), ("unordered",)) else READ_WRITE
                use = (
                    Use(index, slot, "volatile", state & EVERYTHING, READ_WRITE)
                    if volatile
                    else Use(index, slot, "access", 0, access)
                )
            elif op == "store" and (private := pointers.slots.get(index)):
                if state & ~parked.get(id(private), 0):
                    parked[id(private)] = state | parked.get(id(private), 0)
                    for load in private.loads:
                        loaded = body.instructions[load].form.type
                        if loaded and loaded.kind == "ptr":
                            derive(load, state if private.whole else state | _SHIFTED)
                        elif live[load]:
                            uses[load, -1] = Use(load, 0, "reinterpreted", EVERYTHING)
            elif op in ("bitcast", "select", "freeze") and form.result and form.result.scalar.kind == "ptr":
                derive(index, state)
            elif op == "phi":
                if flow.edge_is_live(args[slot + 1], body.block_of[index]):
                    derive(index, state)
            elif op == "addrspacecast":
                derive(index, state | _SHIFTED)
                use = Use(index, slot, "cast")
            elif form.call:
                use, returned = _call_use(flow, index, slot, state)
                derive(index, returned)
            else:
                rule, components = _plain_use(flow, index, slot)
                components = _carried(components, state)
                access = READ_WRITE if op == "va_arg" else 0
                use = Use(index, slot, rule, components << RET if op == "ret" else components, access)
            if use:
                uses[index, slot] = use._replace(shifted=True) if state & _SHIFTED else use
    return Trace(sorted(uses.values()), derived)


def _plain_use(flow: Flow, index: int, slot: int) -> tuple[str, int]:
    op, _, form, args, _ = flow.body.instructions[index]
    if op == "icmp":
        is_null_test = form.predicate in ("eq", "ne") and args[1 - slot] in NULLS
        return ("null-test", IS_NULL) if is_null_test else ("compare", ADDRESS)
    if op == "store":
        return op, flow.summary.store_captures.get(index, EVERYTHING)
    if op in ("ptrtoaddr", "va_arg"):
        return op, ADDRESS if op == "ptrtoaddr" else 0
    return {"atomicrmw": "store", "cmpxchg": "store", "ptrtoint": op, "ret": op}.get(op, "untracked"), EVERYTHING


def _call_use(flow: Flow, index: int, slot: int, state: int) -> tuple[Use, int]:
    """The use, and the state in which the pointer may come back as the result."""
    site, form = flow.summary.sites[index], flow.body.instructions[index].form
    everything = state & EVERYTHING
    if slot >= len(site.parameters):
        assert form.call
        tag = next((bundle.tag for bundle in form.call.bundles if slot in bundle.slots), None)
        if site.intrinsic == "assume" or tag in HARMLESS_BUNDLES:
            return Use(index, slot, "assume", ADDRESS & state), 0
        if tag == "deopt":
            return Use(index, slot, "access", 0, READ), 0
        return Use(index, slot, "callee" if tag is None else "bundle", everything, READ_WRITE, tag is not None), 0
    if "byval" in site.parameters[slot]:
        return Use(index, slot, "access", 0, READ), 0
    if site.volatile and form.types[slot].kind == "ptr":
        return Use(index, slot, "volatile", everything, READ_WRITE), 0
    captures, access, freed, *_ = flow.calls[index].arguments[slot]
    if form.types[slot].kind != "ptr":
        captures = EVERYTHING
    returned = _carried(captures >> RET, state)
    captures = _carried(captures & EVERYTHING, state)
    if form.result and form.result.kind not in ("ptr", "void"):
        captures, returned = captures | returned, 0
    if "returned" in site.parameters[slot]:
        returned = state
    elif returned:
        returned |= _SHIFTED
    return Use(index, slot, "free" if slot == site.frees else "argument", captures, access, freed), returned


def capturing(found: Trace, components: int) -> Iterator[Use]:
    """The uses that capture any of `components` while the function still runs."""
    return (use for use in found.uses if use.captures & components & EVERYTHING)


def earliest_capture(flow: Flow, found: Trace, components: int = EVERYTHING) -> int | None:
    """The last instruction that runs before or as every capture: the first capture itself, if it dominates the rest."""
    body, earliest = flow.body, None
    for use in capturing(found, components):
        if earliest is None or body.instruction_dominates(use.at, earliest):
            earliest = use.at
        elif not body.instruction_dominates(earliest, use.at):
            earliest = body.blocks[body.cfg.dominators.common(body.block_of[earliest], body.block_of[use.at])].stop - 1
    return earliest
