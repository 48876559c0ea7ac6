"""Funclets: an unwind edge leaves some pads and enters one, and all the edges that leave a pad agree.

It sees only a body whose pads and edges are otherwise sound.
"""

from collections.abc import Iterator

from irls.ir.body import Body
from irls.ir.cfg import reach
from irls.verify.faults import Fault, lately, quote
from irls.verify.intrinsics import is_intrinsic

_CALLER = -1
"""Stands for the function itself, as a parent and as a destination."""
_DEEPEST = 256
"""Every edge walks up from its pad, which without a limit would be quadratic."""
_NO_CALLS = ("@llvm.objc.clang.arc", "@llvm.objc.arc.annotation")
_Found = Iterator[tuple[int, Fault, int | None]]
"""The instruction, its fault, and another instruction that is involved."""


def _fault(message: str) -> Fault:
    return Fault("exception-handling", message)


def _parent(body: Body, index: int) -> int:
    """The pad that an instruction's token names."""
    instruction = body.instructions[index]
    bundles = instruction.form.call.bundles if instruction.form.call else ()
    token = next((instruction.args[slots[0]] for tag, slots in bundles if tag == "funclet" and slots), instruction.pad)
    return body.defs.get(str(token), _CALLER)


def _edge_faults(body: Body, pads: dict[int, int]) -> _Found:
    instructions = body.instructions
    exits: dict[int, tuple[int, int]] = {}
    for block in body.blocks:
        last = instructions[index := block.stop - 1]
        if last.op not in ("invoke", "cleanupret", "catchswitch") or is_intrinsic(last.callee):
            continue
        target = pads[body.labels[last.unwind_target]] if last.unwind_target else _CALLER
        if target != _CALLER and instructions[target].op == "landingpad":
            continue
        outer = _CALLER if target == _CALLER else _parent(body, target)
        pad = index if last.op == "catchswitch" else _parent(body, index)
        if last.op == "cleanupret" and pad == outer:
            yield index, _fault("A `cleanupret` must leave its pad, but this one unwinds to a pad inside it"), target
        must_agree = True
        for _ in range(_DEEPEST):
            if pad == outer:
                break
            if pad in (target, _CALLER):
                message = "A pad cannot handle an exception from inside itself"
                yield index, _fault(message if pad == target else "This unwinds into more than one pad at once"), target
                break
            if must_agree and (first := exits.setdefault(pad, (target, index)))[0] != target:
                yield index, _fault("All the edges that unwind out of a pad must go to the same place"), first[1]
                break
            # A `catchswitch` speaks for its handlers, and has no way to say that it does not unwind.
            must_agree &= instructions[pad].op != "catchswitch" or (pad == index and target != _CALLER)
            pad = _parent(body, pad)
    seen: dict[int, int] = {}
    for start in exits:
        pad = start
        while pad in exits and pad not in seen:
            seen[pad], pad = start, exits[pad][0]
        if seen.get(pad) == start:
            yield exits[pad][1], _fault("These pads handle each other's exceptions"), exits[pad][0]


def _missing_tokens(body: Body, pads: dict[int, int]) -> _Found:
    """The Objective-C intrinsics become calls, which Windows' lowering deletes from a funclet that they do not name."""
    funclets = {block for block, index in pads.items() if body.instructions[index].op in ("catchpad", "cleanuppad")}
    inner = [
        [each for each in successors if each not in pads and body.instructions[block.stop - 1].op != "catchret"]
        for block, successors in zip(body.blocks, body.cfg.successors, strict=True)
    ]
    for block in sorted(reach(inner, funclets)):
        for index in range(body.blocks[block].first, body.blocks[block].stop):
            name = str(body.instructions[index].callee)
            if name.startswith("@llvm.objc.") and not name.startswith(_NO_CALLS) and _parent(body, index) == _CALLER:
                yield index, lately(_fault(f'In a funclet, {quote(name)} needs a `"funclet"` bundle'), 17), None


def funclet_faults(body: Body, pads: dict[int, int]) -> _Found:
    """`pads` has the pad of each block that starts with one."""
    if not body.broken and any(body.instructions[index].op != "landingpad" for index in pads.values()):
        yield from _edge_faults(body, pads)
        yield from _missing_tokens(body, pads)
