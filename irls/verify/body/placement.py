"""Calls and values that are only allowed in some functions, or before some instructions."""

from collections.abc import Iterator

from irls.ir.body import Body
from irls.ir.definitions import Header
from irls.ir.instructions import Form, Instruction
from irls.ir.scope import Lookup
from irls.ir.values import Const, is_global
from irls.ir.words import TERMINATORS
from irls.verify.faults import Fault, Report, lately, quote
from irls.verify.intrinsics import is_intrinsic
from irls.verify.types import same
from irls.verify.use_lists import count_faults

_MARKED = ("swifterror", "inalloca")
_ABI = ("sret", "byval", "inalloca", "inreg", "swiftself", "swiftasync", "swifterror", "preallocated", "byref")
_NOT_IN_TAIL_CONVENTIONS = ("inalloca", "inreg", "swifterror", "preallocated", "byref")


def _signature_messages(view: Lookup, header: Header, form: Form) -> Iterator[str]:
    call, signature = form.call, form.type
    assert call and signature
    own = [parameter.attributes for parameter in header.parameters]
    if call.convention[2:].isdigit() or header.convention[2:].isdigit():
        return
    if call.convention != header.convention:
        yield f"needs the function's convention, `{header.convention}`, found `{call.convention}`"
    elif call.convention in ("tailcc", "swifttailcc"):
        used = set[str]().union(*own, *call.parameters)
        yield from (f"in `{call.convention}` cannot pass `{word}`" for word in _NOT_IN_TAIL_CONVENTIONS if word in used)
    elif not same(view, signature, header.type):
        yield f"needs the function's own type, {quote(header.type)}, found {quote(signature)}"
    else:
        for ours, theirs in zip(own, call.parameters, strict=False):
            yield from (f"needs `{w}` where the function has it" for w in _ABI if (w in ours) != (w in theirs))


def _must_tail(view: Lookup, body: Body, header: Header, index: int) -> Iterator[str]:
    instruction, name = body.instructions[index], body.names[index]
    assert instruction.form.call
    if isinstance(instruction.callee, Const) and instruction.callee.op == "asm":
        yield "cannot be of inline assembly"
    if instruction.form.call.forwards_varargs != header.type.flag:
        yield "ends its arguments with `...` exactly where the function is variadic"
    if not is_intrinsic(instruction.callee):
        yield from _signature_messages(view, header, instruction.form)
    following = body.instructions[index + 1 : index + 3]
    if following and following[0].op == "bitcast":
        name, following = body.names[index + 1], following[1:]
    if following and following[0].op not in ("ret", "?"):
        yield f"must come just before `ret`, but `{following[0].op}` follows"
    elif following and following[0].returned not in (None, name, "undef", "poison"):
        yield "must have its result returned"


def _takes_error(view: Lookup, call: Instruction, slot: int) -> bool:
    """The callee's word for it is enough."""
    passed, header = call.form.call.parameters if call.form.call else (), view.header(call.callee)
    declared = [parameter.attributes for parameter in header.parameters] if header else []
    is_unknown = is_global(callee := str(call.callee)) and view.is_unknown(callee)
    marks = [*passed[slot : slot + 1], *declared[slot : slot + 1]]
    return slot >= len(passed) or is_unknown or any("swifterror" in each for each in marks)


def _check_swift_errors(view: Lookup, report: Report, body: Body, names: list[str]) -> None:
    for name in names:
        for index, slot in body.users.get(name, ()):
            op, _, form, _, _ = body.instructions[index]
            passed = form.call and _takes_error(view, body.instructions[index], slot)
            if not passed and (op, slot) not in (("load", 0), ("store", 1)):
                message = f"{quote(name)} is `swifterror`: it can only be loaded, stored to or passed as `swifterror`"
                report.add(Fault("invalid-attribute", message, slot=slot), body.span(index), form)


def _origin_fault(body: Body, index: int, slot: int, word: str) -> Fault | None:
    """An argument that is `swifterror` or `inalloca` comes from an alloca or parameter that says so too."""
    value = body.instructions[index].args[slot]
    origin = body.instructions[body.defs[value]] if isinstance(value, str) and value in body.defs else None
    if origin and origin.op == "alloca":
        fits = word in origin.form.flags
    elif word == "swifterror" and isinstance(value, str) and value in body.parameter_index:
        fits = word in body.parameters[body.parameter_index[value]].attributes
    else:
        fits = word != "swifterror" or origin is None or origin.op in ("?", "bitcast", "getelementptr", "addrspacecast")
    message = f"A `{word}` argument must come from `alloca {word}`{' or such a parameter' * (word == 'swifterror')}"
    return None if fits else Fault("invalid-attribute", message, slot=slot)


def _check_naked(report: Report, body: Body) -> None:
    for parameter in body.parameters:
        for index, slot in body.users.get(parameter.name, ())[:1]:
            message = f"A `naked` function has no prologue, so it cannot use its parameter {quote(parameter.name)}"
            report.add(
                lately(Fault("invalid-attribute", message, slot=slot), 20),
                body.span(index),
                body.instructions[index].form,
            )


def _check_records(report: Report, body: Body) -> None:
    """A debug record stands before an instruction of its block, and a `uselistorder` after the last block."""
    instructions = body.instructions
    for statement, before, start, end in body.records:
        if statement.op == "uselistorder":
            uses = body.users.get(name := str(statement.args[0]), ())
            if before < len(instructions):
                report.add(Fault("use-list-order", "A `uselistorder` belongs after the last block"), (start, end))
            elif (name in body.defs or name in body.parameter_index) and not body.broken:
                report.add_all(count_faults(name, len(uses), statement.form.indices), (start, end))
        elif before and instructions[before - 1].op in TERMINATORS:
            label = body.blocks[body.block_of[before]].label if before < len(instructions) else (end, end)
            if label and start < label[0]:
                message = "A debug record stands before an instruction, and this block has ended"
                report.add(Fault("syntax", message), (start, end))


def check_placement(view: Lookup, report: Report, body: Body, header: Header) -> None:
    errors = [parameter.name for parameter in body.parameters if "swifterror" in parameter.attributes]
    is_special = any(word in report.text for word in ("musttail", *_MARKED))
    for index, (_, _, form, _, _) in enumerate(body.instructions[:-1] if is_special else ()):
        if "swifterror" in form.flags:
            errors.append(body.names[index] or "")
        if "musttail" in form.flags and (message := next(_must_tail(view, body, header, index), "")):
            report.add(Fault("call", f"A `musttail` call {message}", "musttail"), body.span(index))
        for slot, attributes in enumerate(form.call.parameters if form.call else ()):
            faults = [_origin_fault(body, index, slot, word) for word in _MARKED if word in attributes]
            report.add_all(filter(None, faults), body.span(index), form)
    _check_swift_errors(view, report, body, errors)
    _check_records(report, body)
    if header.attributes and "naked" in view.attributes(header.attributes):
        _check_naked(report, body)
