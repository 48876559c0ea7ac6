"""Calls: arguments against the function type, and the callee against the call."""

from irls.ir import types
from irls.ir.instructions import Form
from irls.ir.scope import Lookup, Scope
from irls.ir.values import Const, Value, integer_value, is_global, is_local
from irls.text import Severity
from irls.verify import intrinsics
from irls.verify.attributes import attribute_faults, range_bounds
from irls.verify.body import bundles
from irls.verify.body.assembly import assembly_faults
from irls.verify.body.intrinsic_arguments import Rule, rule_for
from irls.verify.faults import Fault, Faults, counted, describe, lately, quote
from irls.verify.types import same

_INVOKED = ("experimental.gc.statepoint", "donothing")
"""Of the intrinsics whose signature is known, the only ones that take `invoke`."""
_TILE = types.PRIMITIVES["x86_amx"]
_NEVER_CALLED = frozenset(
    f"amdgpu_{stage}" for stage in "kernel cs cs_chain cs_chain_preserve es gs hs ls ps vs".split()
) | {"spir_kernel"}


def form_faults(scope: Scope, form: Form) -> Faults:
    call, signature = form.call, form.type
    assert call and signature
    count = len(call.parameters)
    if count < signature.size or (count > signature.size and not signature.flag):
        wanted = f"{'at least ' * signature.flag}{counted(signature.size, 'argument')}"
        yield Fault("call", f"{quote(signature)} takes {wanted}, found {count}", slot=count)
        return
    for slot, wanted_type in enumerate(signature.parts[1:]):
        if not same(scope, wanted_type, form.types[slot]):
            message = f"Expected {quote(wanted_type)} as argument {slot + 1}, found {quote(form.types[slot])}"
            yield Fault("type-mismatch", message, slot=slot)
            return
    actual = types.function(signature.parts[0], form.types[:count]) if signature.flag else signature
    # A statepoint passes on its variadic arguments, so their place is not that of the parameter.
    faults = attribute_faults(scope, actual, call.attributes, call.result, call.parameters)
    yield from (fault for fault in faults if not (signature.flag and fault.word == "sret"))
    if "align" in call.attributes:
        yield Fault("invalid-attribute", "`align` applies to a function, an argument or a result, not to a call")
    if "denormal_fpenv" in scope.attributes(call.attributes):
        yield Fault("invalid-attribute", "`denormal_fpenv` applies to a function, not to a call", "denormal_fpenv")
    if call.convention in _NEVER_CALLED:
        yield lately(Fault("call", f"A function of `{call.convention}` cannot be called", call.convention), 21)
    yield from bundles.form_faults(form)


def _intrinsic_faults(scope: Scope, form: Form, name: str) -> Faults:
    assert form.type
    header = scope.header(name)
    if header and not same(scope, header.type, form.type):
        message = f"Expected a call of {quote(header.type)}, as {quote(name)} is declared, found {quote(form.type)}"
        # Where LLVM upgrades an old intrinsic, it never compares the two.
        severity: Severity = "error" if intrinsics.is_known(name) else "warning"
        yield Fault("intrinsic", message, name, severity=severity, see=name)
    elif mismatch := intrinsics.signature_mismatch(scope, name, form.type):
        yield Fault("intrinsic", f"{quote(name)} {mismatch}", name, see=name if header else "")
    elif intrinsics.family(name) == "structured.alloca" and form.call and "elementtype" not in form.call.result:
        yield Fault("intrinsic", f"{quote(name)} needs the object's type, as in `call elementtype(i32) ptr`", name)
    elif form.op == "invoke" and intrinsics.is_known(name) and intrinsics.family(name) not in _INVOKED:
        yield Fault("intrinsic", f"{quote(name)} cannot unwind, so it takes `call` and not `invoke`", name)


def _ordinary_faults(scope: Scope, form: Form, name: str) -> Faults:
    """`name` is "" for an indirect call."""
    assert form.type and form.call
    header = scope.header(name) if name else None
    if name and header is None:
        return
    if header is None or not same(scope, header.type, form.type):
        if special := next((p for p in form.type.parts if p.kind in intrinsics.RESERVED_KINDS), None):
            yield Fault("call", f"Only an intrinsic can take or return {quote(special)}")
        elif header and not header.has_no_prototype:
            message = f"{quote(name)} has the type {quote(header.type)}, but is called as {quote(form.type)}"
            yield Fault("call-mismatch", message, name, severity="warning", see=name)
    elif header.convention != form.call.convention and not any(
        each[2:].isdigit() for each in (header.convention, form.call.convention)
    ):
        message = f"{quote(name)} has the convention `{header.convention}`, but is called with `{form.call.convention}`"
        yield Fault("call-mismatch", message, name, severity="warning", see=name)
    if any("sret" in attributes for attributes in form.call.parameters[form.type.size :]):
        yield Fault("invalid-attribute", "A variadic argument cannot be `sret`", "sret")
    declared = scope.attributes(header.attributes) if header else {}
    if "speculatable" in scope.attributes(form.call.attributes) and "speculatable" not in declared:
        yield Fault("invalid-attribute", "A call can be `speculatable` only if its callee is", "speculatable")
    if "preallocated" in form.call.attributes:
        message = "As an attribute of the call, `preallocated` is only for `@llvm.call.preallocated.arg`"
        yield Fault("invalid-attribute", message, "preallocated")
    is_prepared = any(bundle.tag == "preallocated" for bundle in form.call.bundles) != ("musttail" in form.flags)
    if not is_prepared and any("preallocated" in attributes for attributes in form.call.parameters):
        message = 'A `preallocated` argument needs either a `"preallocated"` bundle or `musttail`'
        yield Fault("invalid-attribute", message, "preallocated")
    for word in ("immarg", "elementtype"):
        if any(word in attributes for attributes in form.call.parameters):
            yield Fault("invalid-attribute", f"`{word}` is only for the arguments of intrinsics", word)


def _callee_faults(scope: Scope, form: Form, name: str) -> tuple[tuple[Fault, ...], list[int], Rule | None]:
    """With the arguments that must be literals, and any further rule for an intrinsic's arguments."""
    assert form.type
    if not intrinsics.is_intrinsic(name):
        return tuple(_ordinary_faults(scope, form, name)), [], None
    faults = tuple(_intrinsic_faults(scope, form, name))
    if faults:
        return faults, [], None
    if intrinsics.is_known(name):
        return faults, intrinsics.immediates(name, form.type.size), rule_for(name)
    return faults, [], rule_for(name) or _declared_literals


def _declared_literals(scope: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    """Only a warning for an intrinsic that LLVM may have, whose own attributes then replace those declared."""
    assert form.call
    header = scope.header(args[len(form.call.parameters)])
    for slot, parameter in enumerate(header.parameters if header else ()):
        if header and "immarg" in parameter.attributes:
            severity: Severity = "error" if intrinsics.is_foreign(header.name) else "warning"
            bounds, number = range_bounds(parameter.attributes.get("range")), integer_value(args[slot])
            if not _is_literal(args[slot]):
                yield _not_literal(header.name, slot, args[slot])._replace(severity=severity)
            elif number is not None and len(bounds) == 2 and bounds[0] < bounds[1] and number not in range(*bounds):
                message = f"Expected a number from {bounds[0]} to {bounds[1] - 1}, found {number}"
                yield Fault("intrinsic", message, slot=slot, severity=severity, see=header.name)


def _is_literal(value: Value) -> bool:
    return not (is_local(value) or is_global(value) or value in ("undef", "poison"))


def _not_literal(callee: Value, slot: int, value: Value) -> Fault:
    message = f"Argument {slot + 1} of {quote(callee)} must be a literal, found {describe(value)}"
    return Fault("intrinsic", message, slot=slot)


def operand_faults(scope: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    assert form.call
    callee = args[len(form.call.parameters)]
    if form.call.bundles:
        yield from bundles.operand_faults(scope, form, args)
    if isinstance(callee, Const):
        yield from assembly_faults(scope, form, callee) if callee.op == "asm" else ()
        return
    for slot, type_ in enumerate(form.types) if _TILE in form.types else ():
        if type_ is _TILE and not is_local(args[slot]):
            yield Fault("intrinsic", "An `x86_amx` argument cannot be a constant", slot=slot)
    faults, immediates, rule = scope.ask(_callee_faults, form, callee if is_global(callee) else "")
    yield from faults
    for slot in immediates:
        if slot < len(args) and not _is_literal(args[slot]):
            yield _not_literal(callee, slot, args[slot])
    if rule:
        yield from rule(scope, form, args)
