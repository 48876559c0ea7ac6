"""Exception handling: where a pad stands, which edges lead to it, and which pad each token comes from."""

from collections.abc import Iterator

from irls.ir.body import Body
from irls.ir.definitions import Header
from irls.ir.words import PADS
from irls.text import Note
from irls.verify.body.funclets import funclet_faults
from irls.verify.faults import Fault, Report, describe, first_line, quote

OPCODES = PADS | {"invoke", "resume", "catchret", "cleanupret"}

_FUNCLETS = ("catchpad", "cleanuppad", "none")
_PARENTS = {
    "catchpad": ("catchswitch",),
    "catchret": ("catchpad",),
    "cleanupret": ("cleanuppad",),
    "cleanuppad": _FUNCLETS,
    "catchswitch": _FUNCLETS,
}
_Found = Iterator[tuple[int, str, int | None, int | None]]
"""The instruction, the message, the slot, and another instruction that is involved."""


def _either(ops: tuple[str, ...]) -> str:
    return " or ".join(f"`{op}`" for op in ops)


def _destinations(body: Body, index: int, slot: int) -> tuple[str, ...]:
    """The pads that an edge may lead to; none for an ordinary edge."""
    instruction = body.instructions[index]
    is_last = slot == len(instruction.args) - 1
    if instruction.op == "invoke" and is_last:
        return "landingpad", "catchswitch", "cleanuppad"
    if instruction.op == "catchswitch" and not (is_last and "unwind" in instruction.form.flags):
        return ("catchpad",)
    return ("catchswitch", "cleanuppad") if instruction.op in ("catchswitch", "cleanupret") else ()


def _edge_faults(body: Body, pads: dict[int, int]) -> _Found:
    blamed = set()
    for block, (_, _, stop, _) in enumerate(body.blocks):
        last = body.instructions[stop - 1]
        for slot, target in zip(last.form.labels, body.cfg.successors[block], strict=True):
            wanted, pad = _destinations(body, stop - 1, slot), pads.get(target)
            if target in blamed or (body.instructions[pad].op in wanted if pad is not None else not wanted):
                continue
            blamed.add(target)
            name, first, end, _ = body.blocks[target]
            if pad is not None and not wanted:
                yield stop - 1, f"{quote(name)} is an exception pad, so only unwinding may lead to it", slot, pad
            elif all(body.instructions[index].op != "?" for index in range(first, end)):
                yield stop - 1, f"Expected {quote(name)} to start with {_either(wanted)}", slot, first


def _faults(body: Body, header: Header, pads: dict[int, int], has_graph: bool) -> _Found:
    """Fills `pads` with the pad of each block."""
    instructions = body.instructions
    involved = body.where(*OPCODES)
    needy = [index for index in involved if instructions[index].op in PADS or instructions[index].op == "resume"]
    if needy and "personality" not in header.data:
        yield needy[0], f"`{instructions[needy[0]].op}` needs a function with a `personality`", None, None
    first_thrown = None
    for index in involved:
        op, form, pad = instructions[index].op, instructions[index].form, instructions[index].pad
        if op in PADS:
            block = body.block_of[index]
            pads.setdefault(block, index)
            if block == 0:
                yield index, f"`{op}` cannot stand in the entry block", None, None
            elif index > body.blocks[block].first and instructions[index - 1].op not in ("phi", "?"):
                yield index, f"`{op}` must come first in its block, after any `phi`", None, index - 1
        if pad is not None:
            parent = body.defs.get(str(pad))
            found = str(pad) if parent is None else instructions[parent].op
            is_undefined = found[0] == "%" and found not in body.parameter_index
            if found not in (*_PARENTS[op], "?") and not is_undefined:
                yield index, f"`{op}` expects a token of {_either(_PARENTS[op])}, found {describe(pad)}", 0, parent
        elif op in ("landingpad", "resume"):
            thrown = form.type or form.types[0]
            first_thrown = first_thrown or (thrown, index)
            if thrown is not first_thrown[0] and "named" not in (thrown.kind, first_thrown[0].kind):
                message = f"Expected {quote(first_thrown[0])}, as elsewhere in the function, found {quote(thrown)}"
                yield index, message, None, first_thrown[1]
    if has_graph:
        yield from _edge_faults(body, pads)


def check_exceptions(report: Report, body: Body, header: Header, has_graph: bool) -> None:
    pads: dict[int, int] = {}
    found = [
        (index, Fault("exception-handling", message, slot=slot), other)
        for index, message, slot, other in _faults(body, header, pads, has_graph)
    ]
    is_sound = has_graph and not found and all(problem.severity != "error" for problem in report.problems)
    for index, fault, other in funclet_faults(body, pads) if is_sound else found:
        notes = () if other is None else (Note("See this", *first_line(report.text, body.span(other))),)
        report.add(fault, body.span(index), body.instructions[index].form, notes)
