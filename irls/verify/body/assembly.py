"""Inline assembly: its constraints against the call's result, arguments and labels."""

import re

from irls.ir.instructions import Form
from irls.ir.scope import Lookup
from irls.ir.types import VOID
from irls.ir.values import Const, unquote
from irls.verify.faults import Fault, Faults, counted, lately, quote

_CONSTRAINT = re.compile(r"(?:~\{[^}]*\}|[=!]?+\*?[&%]*(?:\{[^}]*\}|[^{&%*#]))")


def _fault(message: str) -> Fault:
    return Fault("inline-asm", message, "asm")


def assembly_faults(scope: Lookup, form: Form, assembly: Const) -> Faults:
    assert form.type and form.call
    text = unquote(assembly.words[-1])
    constraints = text.split(",") if text else []
    if (bad := next((each for each in constraints if not _CONSTRAINT.match(each)), None)) is not None:
        yield _fault(f"Expected a constraint such as `r`, `=m` or `~{{memory}}`, found {quote(bad)}")
        return
    outputs = [each for each in constraints if each[0] == "=" and each[1] != "*"]
    inputs = [each for each in constraints if each[0] not in "~!" and each not in outputs]
    result = scope.resolve(form.type.parts[0])
    # LLVM lets a single output go unused.
    fitting = (result.size,) if result.kind == "struct" else (0, 1) if result is VOID else (1,)
    if len(outputs) not in fitting:
        yield _fault(f"The constraints have {counted(len(outputs), 'output')}, but the result is {quote(result)}")
    elif len(inputs) != form.type.size:
        yield _fault(f"The constraints take {counted(len(inputs), 'argument')}, found {form.type.size}")
    elif form.type.flag:
        yield _fault("Inline assembly cannot be variadic")
    else:
        for slot, (constraint, attributes) in enumerate(zip(inputs, form.call.parameters, strict=False)):
            is_indirect = "*" in constraint[:2]
            if is_indirect and form.types[slot].kind != "ptr":
                message = f"The constraint {quote(constraint)} takes a pointer, found {quote(form.types[slot])}"
                yield Fault("inline-asm", message, slot=slot)
            elif "elementtype" in attributes and not is_indirect:
                yield Fault("inline-asm", "`elementtype` is only for an indirect constraint such as `*m`", slot=slot)
            elif is_indirect and "elementtype" not in attributes and "?" not in attributes:
                message = f"The constraint {quote(constraint)} needs `elementtype(...)` on its pointer"
                yield lately(Fault("inline-asm", message, slot=slot), 14)
    # Up to LLVM 14 a label was passed as a `blockaddress`, with no constraint of its own.
    labels, wanted = sum(each[0] == "!" for each in constraints), max(len(form.labels) - 1, 0) * (form.op == "callbr")
    if labels and labels != wanted:
        yield _fault(f"The constraints have {counted(labels, 'label')}, but the `{form.op}` has {wanted}")
