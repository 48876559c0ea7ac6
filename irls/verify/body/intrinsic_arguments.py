"""What some intrinsics ask of their arguments beyond a signature. Each rule may rely on that signature."""

from collections.abc import Callable, Collection
from functools import partial

from irls.ir import words
from irls.ir.definitions import Variable
from irls.ir.instructions import Form
from irls.ir.scope import Lookup
from irls.ir.types import I1, VOID, Type
from irls.ir.values import Const, Value, integer_value, is_local
from irls.verify.faults import Fault, Faults, counted, describe, lately, quote
from irls.verify.intrinsics import CONSTRAINED, family, is_known
from irls.verify.types import is_sized, same

Rule = Callable[[Lookup, Form, tuple[Value, ...]], Faults]
_ROUNDINGS = frozenset(f"round.{way}" for way in "dynamic tonearest tonearestaway downward upward towardzero".split())
_EXCEPTIONS = ("fpexcept.ignore", "fpexcept.maytrap", "fpexcept.strict")
_ORDERS = words.PREDICATES["fcmp"] - {"true", "false"}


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


def _within(*bounds: tuple[int, int, int]) -> Rule:
    """Each is a slot, and the least and the most that a literal there may be."""

    def rule(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
        for slot, least, most in bounds:
            if (number := integer_value(args[slot])) is not None and not least <= number <= most:
                yield _fault(slot, f"Expected a number from {least} to {most}, found {describe(args[slot])}")

    return rule


def _all(*rules: Rule) -> Rule:
    return lambda scope, form, args: (fault for rule in rules for fault in rule(scope, form, args))


def _lanes(type_: Type) -> tuple[int, bool] | None:
    return (type_.size, type_.flag) if type_.kind == "vector" else None


def _converts(direction: int = 0) -> Rule:
    """Element by element; with 1 to a wider type, and with -1 to a narrower one."""

    def rule(_: Lookup, form: Form, __: tuple[Value, ...]) -> Faults:
        source, result = form.types[0], form.result or VOID
        if _lanes(source) != _lanes(result):
            yield _fault(0, f"{quote(source)} and the result, {quote(result)}, differ in their number of elements")
        elif direction and (result.scalar.size - source.scalar.size) * direction <= 0:
            yield _fault(0, f"The result must be {'wider' if direction > 0 else 'narrower'} than {quote(source)}")

    return rule


def _one_of(slot: int, choices: Collection[str]) -> Rule:
    """A negative slot counts from the last argument."""

    def rule(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
        assert form.call
        at = slot % len(form.call.parameters)
        if str(args[at])[2:-1] not in choices:
            listed = ", ".join(f'`!"{choice}"`' for choice in sorted(choices))
            yield _fault(at, f"Expected one of {listed}, found {describe(args[at])}")

    return rule


def _constrained(scope: Lookup, form: Form, args: tuple[Value, ...], before: Collection[str] = _ROUNDINGS) -> Faults:
    assert form.type
    if form.type.parts[-2].kind == "metadata":
        yield from _one_of(-2, before)(scope, form, args)
    yield from _one_of(-1, _EXCEPTIONS)(scope, form, args)


def _atomic_elements(scope: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    assert form.call
    yield from _power_of_two(3, 4)(scope, form, args)
    size = integer_value(args[3]) or 0
    for slot, attributes in enumerate(form.call.parameters[:2]):
        if form.types[slot].kind == "ptr" and (attributes.get("align") or 0) < size:
            yield _fault(slot, f"Expected `align {size}` or more, the size of an element")


def _matrix(*shapes: tuple[int | None, int, int], stride: int | None = None) -> Rule:
    """Each shape is a matrix's slot, or None for the result, and the slots of its rows and columns."""

    def rule(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
        element = form.types[0].scalar
        for slot, *sides in shapes:
            held = form.result or VOID if slot is None else form.types[slot]
            rows, columns = (integer_value(args[side]) for side in sides)
            if rows is None or columns is None:
                return
            if held.kind != "vector" or held.size != rows * columns or (stride is None and held.scalar is not element):
                own = held.scalar if stride else element
                yield _fault(sides[0], f"A {rows} by {columns} matrix of {quote(own)} does not fit {quote(held)}")
            elif stride and 0 <= (step := integer_value(args[stride]) or rows) < rows:
                yield _fault(stride, f"Expected a stride of at least {counted(rows, 'row')}, found {step}")

    return rule


def _splice(scope: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    if not (vector := form.types[0]).flag:
        yield from _within((2, -vector.size, vector.size - 1))(scope, form, args)


def _steps(_: Lookup, form: Form, __: tuple[Value, ...]) -> Faults:
    if (element := (form.result or VOID).scalar).kind != "int" or element.size < 8:
        yield _fault(0, f"Expected a vector of integers of at least 8 bits, found one of {quote(element)}")


def _lane_mask(_: Lookup, form: Form, __: tuple[Value, ...]) -> Faults:
    if (result := form.result or VOID).scalar is not I1:
        yield _fault(0, f"Expected a vector of `i1` as the result, found {quote(result)}")


def _pointer_mask(scope: Lookup, form: Form, _: tuple[Value, ...]) -> Faults:
    pointer, mask = form.types[:2]
    bits = scope.layout.pointer(pointer.scalar.size)[2]
    if _lanes(pointer) != _lanes(mask):
        yield _fault(1, f"{quote(pointer)} and {quote(mask)} differ in their number of elements")
    elif mask.scalar.size != bits and scope.definition("datalayout") and scope.layout.known:
        yield lately(_fault(1, f"Expected a mask of {bits} bits, as the pointer's index has, found {quote(mask)}"), 18)


def _pattern(scope: Lookup, form: Form, _: tuple[Value, ...]) -> Faults:
    if not is_sized(scope, form.types[1]):
        yield _fault(1, f"A pattern needs a type with a size, found {quote(form.types[1])}")


def _element_type(slot: int, since: int | None = None) -> Rule:
    def rule(_: Lookup, form: Form, __: tuple[Value, ...]) -> Faults:
        assert form.call
        if slot < len(form.call.parameters) and "elementtype" not in form.call.parameters[slot]:
            fault = _fault(slot, "This pointer needs `elementtype(...)`, to say what it points to")
            yield lately(fault, since) if since else fault

    return rule


def _statepoint(scope: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    """The callee's own arguments follow the first five, and then two zeros."""
    assert form.call
    count, callee = integer_value(args[3]), form.call.parameters[2].get("elementtype")
    if count is None or not isinstance(callee, Type):
        return
    if (callee := scope.resolve(callee)).kind != "function":
        yield _fault(2, f"Expected a function's type in `elementtype`, found {quote(callee)}")
    elif count < callee.size or (count > callee.size and not callee.flag):
        yield _fault(3, f"{quote(callee)} takes {counted(callee.size, 'argument')}, found {count}")
    elif (found := len(form.call.parameters)) != count + 7:
        yield _fault(3, f"Expected {count + 7} arguments, of which the last two are `i32 0`, found {found}")
    else:
        for slot, wanted in enumerate(callee.parts[1:], 5):
            if not same(scope, wanted, form.types[slot]):
                yield _fault(slot, f"Expected {quote(wanted)}, found {quote(form.types[slot])}")
        yield from _within((count + 5, 0, 0), (count + 6, 0, 0))(scope, form, args)


def _compares(_: Lookup, form: Form, __: tuple[Value, ...]) -> Faults:
    result, operand = form.result or VOID, form.types[0]
    if result.scalar.kind == "int" and (result.scalar.size < 2 or operand.with_scalar(result.scalar) is not result):
        yield _fault(0, f"Expected a result of at least 2 bits for each element, found {quote(result)}")


def _subvector(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    assert form.call
    slot = len(form.call.parameters) - 1
    part, index = form.types[1] if slot == 2 else form.result or VOID, integer_value(args[slot])
    whole = form.types[0]
    if index and part.kind == "vector" and index % part.size:
        yield _fault(slot, f"Expected a multiple of {part.size}, the length of {quote(part)}, found {index}")
    elif part.scalar is not whole.scalar:
        yield _fault(0, f"{quote(part)} and {quote(whole)} differ in their elements")
    elif index is not None and part.flag == whole.flag and index + part.size > whole.size:
        yield _fault(slot, f"At {index}, {quote(part)} runs past the end of {quote(whole)}")


def _thread_local(scope: Lookup, _: Form, args: tuple[Value, ...]) -> Faults:
    found = scope.definition(args[0]) if isinstance(args[0], str) and not is_local(args[0]) else None
    is_other = is_local(args[0]) or isinstance(args[0], Const)
    if is_other or (isinstance(found, Variable) and found.kind != "alias" and "thread_local" not in found.words):
        yield lately(_fault(0, f"Expected a `thread_local` global, found {describe(args[0])}"), 19)


def _fixed_point(sign_bits: int) -> Rule:
    return lambda scope, form, args: _within((2, 0, form.types[0].scalar.size - sign_bits))(scope, form, args)


def _scope_declaration(scope: Lookup, _: Form, args: tuple[Value, ...]) -> Faults:
    if (node := scope.node(args[0])) and len(node.values) != 1:
        yield _fault(0, f"Expected a list of one scope, found {len(node.values)}")


_CONVERSIONS = {
    **dict.fromkeys("fptoui fptosi uitofp sitofp ptrtoint inttoptr lrint llrint lround llround".split(), _converts()),
    **dict.fromkeys(("trunc", "fptrunc"), _converts(-1)),
    **dict.fromkeys(("zext", "sext", "fpext"), _converts(1)),
}
_RULES: dict[str, Rule] = {
    "bswap": _swaps_bytes,
    "masked.load": _power_of_two(1, 4),
    "masked.store": _power_of_two(2, 4),
    "masked.gather": _power_of_two(1, 4),
    "masked.scatter": _power_of_two(2, 4),
    **{f"{name}.element.unordered.atomic": _atomic_elements for name in ("memcpy", "memmove", "memset")},
    "prefetch": _within((1, 0, 1), (2, 0, 3)),
    **dict.fromkeys(("is.fpclass", "vp.is.fpclass"), _within((1, 0, 1023))),
    "invariant.start": _within((0, -1, 2**63 - 1)),
    "experimental.get.vector.length": _within((1, 1, 2**31 - 1)),
    **dict.fromkeys(("scmp", "ucmp"), _compares),
    **dict.fromkeys(("vector.extract", "vector.insert"), _subvector),
    "vector.splice": _splice,
    **dict.fromkeys(("stepvector", "experimental.stepvector"), _steps),
    "get.active.lane.mask": _lane_mask,
    "ptrmask": _pointer_mask,
    "threadlocal.address": _thread_local,
    **dict.fromkeys(("smul.fix", "sdiv.fix", "smul.fix.sat", "sdiv.fix.sat"), _fixed_point(1)),
    **dict.fromkeys(("umul.fix", "udiv.fix", "umul.fix.sat", "udiv.fix.sat"), _fixed_point(0)),
    "experimental.noalias.scope.decl": _scope_declaration,
    "experimental.memset.pattern": _pattern,
    "experimental.gc.statepoint": _all(_within((1, 0, 2**31 - 1), (4, 0, 3)), _element_type(2, 15), _statepoint),
    "fptrunc.round": _one_of(1, _ROUNDINGS - {"round.dynamic"}),
    "matrix.transpose": _matrix((None, 1, 2)),
    "matrix.multiply": _matrix((0, 2, 3), (1, 3, 4), (None, 2, 4)),
    "matrix.column.major.load": _matrix((None, 3, 4), stride=1),
    "matrix.column.major.store": _matrix((0, 4, 5), stride=2),
    **dict.fromkeys(("lrint", "llrint", "lround", "llround"), _converts()),
    **{f"vp.{name}": rule for name, rule in _CONVERSIONS.items()},
    "vp.icmp": _one_of(2, words.PREDICATES["icmp"]),
    "vp.fcmp": _one_of(2, _ORDERS),
    **{CONSTRAINED + name: _all(rule, _constrained) for name, rule in _CONVERSIONS.items() if name != "trunc"},
    **dict.fromkeys((CONSTRAINED + "fcmp", CONSTRAINED + "fcmps"), partial(_constrained, before=_ORDERS)),
}
_WITHOUT_SIGNATURE: dict[str, Rule] = {
    **dict.fromkeys(("preserve.array.access.index", "preserve.struct.access.index"), _element_type(0)),
    **dict.fromkeys(("aarch64.ldxr", "aarch64.ldaxr", "arm.ldrex", "arm.ldaex"), _element_type(0, 15)),
    **dict.fromkeys(("aarch64.stxr", "aarch64.stlxr", "arm.strex", "arm.stlex"), _element_type(1, 15)),
}


def rule_for(name: str) -> Rule | None:
    own = family(name)
    if not is_known(name):
        return _WITHOUT_SIGNATURE.get(own)
    return _RULES.get(own, _constrained if own.startswith(CONSTRAINED) else None)
