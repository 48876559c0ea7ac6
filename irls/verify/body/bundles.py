"""Operand bundles: how many of a tag a call may have, and what each holds. Any other tag may hold anything."""

from collections import Counter

from irls.ir import words
from irls.ir.instructions import Bundle, Form
from irls.ir.scope import Lookup
from irls.ir.values import Value, integer_value
from irls.verify.faults import Fault, Faults, describe, lately, quote

_SINGLE = frozenset(
    """deopt funclet gc-transition gc-live cfguardtarget preallocated ptrauth kcfi clang.arc.attachedcall
    convergencectrl""".split()
)
_TYPES = {
    **dict.fromkeys(("funclet", "preallocated", "convergencectrl"), ("token",)),
    "ptrauth": ("i32", "i64"),
    "kcfi": ("i32",),
}
_ASSUMED = {
    "align": (("ptr", "int"), ("ptr", "int", "int")),
    "separate_storage": (("ptr", "ptr"),),
    **dict.fromkeys(("dereferenceable", "dereferenceable_or_null"), (("ptr", "int"),)),
}
"""The kinds of the operands."""
_KIND_NAMES = {"ptr": "a pointer", "int": "an integer"}


def _fault(tag: str, message: str) -> Fault:
    return Fault("operand-bundle", message, f'"{tag}"')


def form_faults(form: Form) -> Faults:
    assert form.call
    for tag, count in Counter(bundle.tag for bundle in form.call.bundles).items():
        if count > 1 and tag in _SINGLE:
            yield _fault(tag, f"A call has at most one {quote(tag)} bundle, found {count}")
    for tag, slots in form.call.bundles:
        found = tuple(form.types[slot].text for slot in slots)
        if found != _TYPES.get(tag, found):
            yield _fault(
                tag, f"A {quote(tag)} bundle holds `{', '.join(_TYPES[tag])}`, found {quote(', '.join(found))}"
            )
        elif tag == "cfguardtarget" and len(found) != 1:
            yield _fault(tag, f"A {quote(tag)} bundle holds one operand, found {len(found)}")
        elif tag == "clang.arc.attachedcall" and form.result and form.result.kind not in ("ptr", "void"):
            yield _fault(tag, f"A call with this bundle returns a pointer, found {quote(form.result)}")


def _assumption_faults(form: Form, bundle: Bundle) -> Faults:
    tag, kinds = bundle.tag, tuple(form.types[slot].kind for slot in bundle.slots)
    if tag in _ASSUMED:
        if kinds not in _ASSUMED[tag]:
            wanted = " and ".join(_KIND_NAMES[kind] for kind in _ASSUMED[tag][0])
            yield _fault(tag, f"An assumption of `{tag}` takes {wanted}")
    elif tag in ("nonnull", "noundef", "noalias") and len(kinds) != 1:
        yield _fault(tag, f"An assumption of `{tag}` takes one operand, found {len(kinds)}")
    elif tag == "cold" and kinds:
        yield _fault(tag, f"An assumption of `{tag}` takes no operand")
    elif tag not in words.ATTRIBUTES and tag != "ignore" and "-" not in tag:
        yield _fault(tag, f"An assumption is named after an attribute, such as `nonnull`, found {quote(tag)}")


def operand_faults(scope: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    assert form.call
    callee = args[len(form.call.parameters)]
    for bundle in form.call.bundles:
        tag, slots = bundle
        if callee == "@llvm.assume":
            yield from _assumption_faults(form, bundle)
        elif tag in ("ptrauth", "kcfi") and integer_value(args[slots[0]]) is None:
            yield _fault(tag, f"A `{tag}` bundle starts with a number, found {describe(args[slots[0]])}")
        elif tag == "ptrauth" and scope.header(callee):
            yield lately(_fault(tag, "Only an indirect call takes a `ptrauth` bundle"), 15)
