"""Calls: arguments against the function type, the callee against the call, and operand bundles."""

from collections import Counter

from irls.ir import types
from irls.ir.definitions import Header
from irls.ir.instructions import Form
from irls.ir.scope import Lookup, Scope
from irls.ir.values import Const, Value, is_global, is_local
from irls.text import Severity
from irls.verify import intrinsics
from irls.verify.assembly import assembly_faults
from irls.verify.attributes import attribute_faults
from irls.verify.faults import Fault, Faults, counted, describe, quote
from irls.verify.intrinsic_arguments import RULES, Rule
from irls.verify.types import same

_SINGLE_BUNDLES = frozenset(
    "deopt funclet gc-transition gc-live cfguardtarget preallocated ptrauth kcfi clang.arc.attachedcall".split()
)
_BUNDLE_TYPES = {"funclet": ("token",), "preallocated": ("token",), "ptrauth": ("i32", "i64"), "kcfi": ("i32",)}
_NEVER_INVOKED = frozenset("memcpy memmove memset assume expect sqrt trap lifetime.start lifetime.end".split())


def _bundle_faults(form: Form) -> Faults:
    assert form.call
    for tag, count in Counter(bundle.tag for bundle in form.call.bundles).items():
        if count > 1 and tag in _SINGLE_BUNDLES:
            yield Fault("operand-bundle", f"A call has at most one {quote(tag)} bundle, found {count}", f'"{tag}"')
    for tag, slots in form.call.bundles:
        found = tuple(form.types[slot].text for slot in slots)
        if found != _BUNDLE_TYPES.get(tag, found):
            message = f"A {quote(tag)} bundle holds `{', '.join(_BUNDLE_TYPES[tag])}`, found {quote(', '.join(found))}"
            yield Fault("operand-bundle", message, f'"{tag}"')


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
    yield from _bundle_faults(form)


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
    elif form.op == "invoke" and intrinsics.family(name) in _NEVER_INVOKED:
        yield Fault("intrinsic", f"{quote(name)} cannot unwind, so it takes `call` and not `invoke`", name)


def _has_no_prototype(header: Header) -> bool:
    """Clang calls these as whatever type the arguments make."""
    return header.type.flag and (not header.parameters or header.name.startswith("@objc_msgSend"))


def _ordinary_faults(scope: Scope, form: Form, name: str) -> Faults:
    """`name` is "" for an indirect call."""
    assert form.type and form.call
    header = scope.header(name) if name else None
    if name and header is None:
        return
    if header is None or not same(scope, header.type, form.type):
        if special := next((p for p in form.type.parts if p.kind in intrinsics.RESERVED_KINDS), None):
            yield Fault("call", f"Only an intrinsic can take or return {quote(special)}")
        elif header and not _has_no_prototype(header):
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
    return faults, intrinsics.immediates(name, form.type.size), RULES.get(intrinsics.family(name))


def operand_faults(scope: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    assert form.call
    callee = args[len(form.call.parameters)]
    if isinstance(callee, Const):
        yield from assembly_faults(scope, form, callee) if callee.op == "asm" else ()
        return
    faults, immediates, rule = scope.ask(_callee_faults, form, callee if is_global(callee) else "")
    yield from faults
    for slot in immediates:
        if slot < len(args) and (is_local(args[slot]) or args[slot] in ("undef", "poison")):
            message = f"Argument {slot + 1} of {quote(callee)} must be a literal, found {describe(args[slot])}"
            yield Fault("intrinsic", message, slot=slot)
    if rule:
        yield from rule(scope, form, args)
