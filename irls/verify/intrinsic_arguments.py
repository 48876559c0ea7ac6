"""What some intrinsics ask of their arguments beyond a signature. Each rule may rely on that signature."""

from collections.abc import Callable

from irls.ir.definitions import Variable
from irls.ir.instructions import Form
from irls.ir.scope import Lookup
from irls.ir.types import VOID
from irls.ir.values import Value, integer_value, is_local
from irls.verify.faults import Fault, Faults, describe, quote

Rule = Callable[[Lookup, Form, tuple[Value, ...]], Faults]


def _fault(slot: int, message: str) -> Fault:
    return Fault("intrinsic", message, slot=slot)


def _swaps_bytes(_: Lookup, form: Form, __: tuple[Value, ...]) -> Faults:
    if form.types[0].scalar.size % 16:
        yield _fault(0, f"Expected an even number of bytes to swap, found {quote(form.types[0])}")


def _power_of_two(slot: int, count: int) -> Rule:
    """In the signature with `count` arguments."""

    def rule(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
        if form.call and len(form.call.parameters) == count and (integer_value(args[slot]) or 1).bit_count() != 1:
            yield _fault(slot, f"Expected a power of two, found {describe(args[slot])}")

    return rule


def _prefetch(_: Lookup, __: Form, args: tuple[Value, ...]) -> Faults:
    for slot, most in ((1, 1), (2, 3)):
        if not 0 <= (integer_value(args[slot]) or 0) <= most:
            yield _fault(slot, f"Expected a number from 0 to {most}, found {describe(args[slot])}")


def _compares(_: Lookup, form: Form, __: tuple[Value, ...]) -> Faults:
    result, operand = form.result or VOID, form.types[0]
    if result.scalar.kind == "int" and (result.scalar.size < 2 or operand.with_scalar(result.scalar) is not result):
        yield _fault(0, f"Expected a result of at least 2 bits for each element, found {quote(result)}")


def _subvector(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    assert form.call
    slot = len(form.call.parameters) - 1
    part, index = form.types[1] if slot == 2 else form.result or VOID, integer_value(args[slot])
    if index and part.kind == "vector" and index % part.size:
        yield _fault(slot, f"Expected a multiple of {part.size}, the length of {quote(part)}, found {index}")


def _thread_local(scope: Lookup, _: Form, args: tuple[Value, ...]) -> Faults:
    found = scope.definition(args[0]) if isinstance(args[0], str) and not is_local(args[0]) else None
    if is_local(args[0]) or (isinstance(found, Variable) and "thread_local" not in found.words):
        yield _fault(0, f"Expected a `thread_local` global, found {describe(args[0])}")._replace(severity="warning")


def _fixed_point(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    if (integer_value(args[2]) or 0) > form.types[0].scalar.size:
        yield _fault(2, f"The scale is larger than {quote(form.types[0].scalar)}")


def _scope_declaration(scope: Lookup, _: Form, args: tuple[Value, ...]) -> Faults:
    if (node := scope.node(args[0])) and len(node.values) != 1:
        yield _fault(0, f"Expected a list of one scope, found {len(node.values)}")


RULES: dict[str, Rule] = {
    "bswap": _swaps_bytes,
    "masked.load": _power_of_two(1, 4),
    "masked.store": _power_of_two(2, 4),
    "masked.gather": _power_of_two(1, 4),
    "masked.scatter": _power_of_two(2, 4),
    **{f"{name}.element.unordered.atomic": _power_of_two(3, 4) for name in ("memcpy", "memmove", "memset")},
    "prefetch": _prefetch,
    **dict.fromkeys(("scmp", "ucmp"), _compares),
    **dict.fromkeys(("vector.extract", "vector.insert"), _subvector),
    "threadlocal.address": _thread_local,
    **dict.fromkeys(("smul.fix", "umul.fix", "sdiv.fix", "udiv.fix"), _fixed_point),
    "experimental.noalias.scope.decl": _scope_declaration,
}
