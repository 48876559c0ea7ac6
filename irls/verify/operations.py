"""The types, orderings and alignments that each opcode takes, for instructions and constant expressions alike.

The rules are the LangRef's, each in the most lenient form that it has had since LLVM 13. They see plain types.
"""

from collections.abc import Callable, Sequence

from irls.ir import types, words
from irls.ir.instructions import Form, accessed_type
from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.ir.values import Const, Value, integer_value
from irls.verify.faults import Fault, Faults, describe, quote
from irls.verify.types import contents, is_first_class, is_sized, is_unknown, same, space_fault

MAX_ALIGNMENT = 2**32

_CLASSES: dict[str, Callable[[Type], bool]] = {
    "an integer": lambda t: t.kind == "int",
    "a pointer": lambda t: t.kind == "ptr",
    "a vector": lambda t: t.kind == "vector",
    "an integer or a vector of them": lambda t: t.scalar.kind == "int",
    "a float or a vector of them": lambda t: t.scalar.kind == "float",
    "a pointer or a vector of them": lambda t: t.scalar.kind == "ptr",
    "an integer, a pointer or a vector of them": lambda t: t.scalar.kind in ("int", "ptr"),
    "an integer or a pointer": lambda t: t.kind in ("int", "ptr"),
    "`i1`": lambda t: t is types.I1,
    "`i1` or a vector of it": lambda t: t.scalar is types.I1,
    "a vector of `i32`": lambda t: t.kind == "vector" and t.scalar is types.I32,
    "a value": is_first_class,
}
_INT, _PTR, _VECTOR, _INTS, _FLOATS, _PTRS, _COMPARABLE, _EXCHANGEABLE, _BIT, _BITS, _MASK, _ANY = _CLASSES

# What each cast takes and gives, and whether the result is wider (1) or narrower (-1).
_CASTS = {
    "trunc": (_INTS, _INTS, -1),
    "fptrunc": (_FLOATS, _FLOATS, -1),
    "fpext": (_FLOATS, _FLOATS, 1),
    "inttoptr": (_INTS, _PTRS, 0),
    "addrspacecast": (_PTRS, _PTRS, 0),
    **dict.fromkeys(("zext", "sext"), (_INTS, _INTS, 1)),
    **dict.fromkeys(("fptoui", "fptosi"), (_FLOATS, _INTS, 0)),
    **dict.fromkeys(("uitofp", "sitofp"), (_INTS, _FLOATS, 0)),
    **dict.fromkeys(("ptrtoint", "ptrtoaddr"), (_PTRS, _INTS, 0)),
}
_OPERANDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(words.INTEGER_BINARY, (_INTS,)),
    **dict.fromkeys((*words.FLOAT_BINARY, "fneg", "fcmp"), (_FLOATS,)),
    **{op: (source,) for op, (source, _, _) in _CASTS.items()},
    **dict.fromkeys(("load", "atomicrmw", "indirectbr"), (_PTR,)),
    **dict.fromkeys(("switch", "alloca"), (_INT,)),
    "icmp": (_COMPARABLE,),
    "select": (_BITS,),
    "store": (_ANY, _PTR),
    "cmpxchg": (_PTR, _EXCHANGEABLE),
    "getelementptr": (_PTRS,),
    "extractelement": (_VECTOR, _INT),
    "insertelement": (_VECTOR, _ANY, _INT),
    "shufflevector": (_VECTOR, _VECTOR, _MASK),
}
_EQUAL_SLOTS = {
    **dict.fromkeys((*words.INTEGER_BINARY, *words.FLOAT_BINARY, "icmp", "fcmp", "shufflevector"), (0, 1)),
    **dict.fromkeys(("select", "cmpxchg"), (1, 2)),
}
_KIND_NAMES = {"int": "an integer", "float": "a float", "ptr": "a pointer", "byte": "a byte type"}
_ATOMIC_KINDS: dict[str, tuple[str, ...]] = {"": tuple(_KIND_NAMES), "xchg": ("int", "float", "ptr")}
_FORBIDDEN_ORDERINGS = {
    "load": (("release", "acq_rel"),),
    "store": (("acquire", "acq_rel"),),
    "fence": (("unordered", "monotonic"),),
    "atomicrmw": (("unordered",),),
    "cmpxchg": (("unordered",), ("unordered", "release", "acq_rel")),
}


def alignment_faults(align: int | None, word: str = "align", most: int = MAX_ALIGNMENT) -> Faults:
    if align is not None and (align.bit_count() != 1 or align > most):
        yield Fault("alignment", f"Expected a power of two up to {most} after `{word}`, found {align}", word)


def _mismatch(form: Form, slot: int, wanted: str) -> Fault:
    message = f"`{form.op}` expects {wanted} here, found {quote(form.types[slot])}"
    return Fault("operand-type", message, slot=slot)


def _lanes(type_: Type) -> tuple[int, bool] | None:
    return (type_.size, type_.flag) if type_.kind == "vector" else None


def _bitcast_obstacle(source: Type, result: Type) -> str:
    if any(each.kind in ("array", "struct", "named", "void", "function") for each in (source, result)):
        return "it takes no aggregates"
    if {source.scalar.kind, result.scalar.kind} == {"ptr", "byte"}:
        return ""
    if (source.scalar.kind == "ptr") != (result.scalar.kind == "ptr"):
        return "use `ptrtoint` or `inttoptr` between pointers and other types"
    if source.scalar.kind == "ptr" and source.scalar is not result.scalar:
        return "use `addrspacecast` between address spaces"
    (count, scalable), (other_count, other_scalable) = _lanes(source) or (1, False), _lanes(result) or (1, False)
    if source.scalar.kind != "ptr":
        count, other_count = count * source.scalar.size, other_count * result.scalar.size
    return "their sizes differ" if (count, scalable) != (other_count, other_scalable) else ""


def _cast_obstacle(op: str, source: Type, result: Type) -> str:
    _, wanted, direction = _CASTS[op]
    if not _CLASSES[wanted](result):
        return f"it gives {wanted}"
    if _lanes(source) != _lanes(result):
        return "they differ in their number of elements"
    if direction and (result.scalar.size - source.scalar.size) * direction <= 0:
        return f"the result must be {'wider' if direction > 0 else 'narrower'}"
    return "the address spaces must differ" if op == "addrspacecast" and source is result else ""


def _cast(_: Lookup, form: Form) -> Faults:
    source, result = form.types[0], form.type or types.VOID
    obstacle = _bitcast_obstacle(source, result) if form.op == "bitcast" else _cast_obstacle(form.op, source, result)
    if obstacle:
        yield Fault("invalid-cast", f"`{form.op}` cannot turn {quote(source)} into {quote(result)}: {obstacle}")


def _needs_size(scope: Lookup, form: Form, type_: Type) -> Faults:
    if not is_sized(scope, type_):
        see = type_.text if type_.kind == "named" else ""
        yield Fault("invalid-type", f"`{form.op}` needs a type with a size, found {quote(type_)}", see, see=see)


def _access(scope: Lookup, form: Form) -> Faults:
    held = accessed_type(form)
    yield from _needs_size(scope, form, held)
    if not form.orderings:
        return
    kinds = _ATOMIC_KINDS.get(form.predicate, ("float",) if form.predicate.startswith("f") else ("int",))
    elementwise = "elementwise" in form.flags
    takes_vectors = form.predicate != "xchg" or elementwise
    bits = held.scalar.size * (held.size if held.kind == "vector" else 1)
    if (held.scalar if takes_vectors and not (held.flag and form.predicate) else held).kind not in kinds:
        wanted = " or ".join(_KIND_NAMES[kind] for kind in kinds)
        yield Fault("atomic", f"This atomic operation takes {wanted}, found {quote(held)}")
    elif elementwise and held.kind != "vector":
        yield Fault("atomic", f"`elementwise` takes a vector, found {quote(held)}", "elementwise")
    elif elementwise and "seq_cst" in form.orderings:
        yield Fault("atomic", "An `elementwise` operation cannot be `seq_cst`", "seq_cst")
    elif held.scalar.kind != "ptr" and (bits < 8 or bits.bit_count() != 1):
        yield Fault("atomic", f"An atomic access takes a power of two of bytes, found {quote(held)}")
    if form.align is None and "atomic" in form.flags:
        yield Fault("atomic", f"`{form.op} atomic` needs an explicit `align`", "atomic")


def _alloca(scope: Lookup, form: Form) -> Faults:
    assert form.type and form.result
    yield from _needs_size(scope, form, form.type)
    yield from filter(None, [space_fault(scope, form.result.size)])
    if "swifterror" in form.flags and form.type.kind != "ptr":
        yield Fault("invalid-type", f"A `swifterror` alloca holds a pointer, found {quote(form.type)}", "swifterror")


def _gep(scope: Lookup, form: Form) -> Faults:
    assert form.type
    lanes = next(filter(None, map(_lanes, form.types)), None)
    for slot, type_ in enumerate(form.types[1:], 1):
        if type_.scalar.kind != "int":
            yield _mismatch(form, slot, _INTS)
        elif lanes and _lanes(type_) not in (None, lanes):
            yield _mismatch(form, slot, f"a scalar or a vector of {lanes[0]} elements")
    if len(form.types) > 1:
        yield from _needs_size(scope, form, form.type)
        is_tuple = scope.resolve(form.type).kind == "struct" and "scalable" in scope.ask(contents, form.type)
        if is_tuple and is_sized(scope, form.type):
            yield Fault("invalid-type", f"`getelementptr` cannot step over {quote(form.type)}, a scalable struct")


def _field_number(value: Value) -> int | None:
    """A vector of indices selects a field where all its elements do."""
    if isinstance(value, Const):
        numbers = {integer_value(each.value, 32) for each in value.operands}
        return numbers.pop() if len(numbers) == 1 else None
    return integer_value(value, 32)


def index_fault(scope: Lookup, form: Form, indices: Sequence[Value]) -> Fault | None:
    """`indices` are those of a GEP after the first, which never enters the type."""
    assert form.type
    current = form.type
    for slot, index in enumerate(indices, 2):
        if is_unknown(scope, current) or (isinstance(index, Const) and index.op in words.OPCODES):
            break
        body, see = scope.resolve(current), current.text if current.kind == "named" else ""
        if body.kind in ("array", "vector"):
            current = body.parts[0]
            continue
        number = _field_number(index)
        if body.kind != "struct":
            message = f"This index is one too many: {quote(current)} has no parts"
        elif form.types[slot].scalar is not types.I32 or form.types[slot].flag or number is None:
            found = describe(index) if number is None else quote(form.types[slot])
            message = f"A field of {quote(current)} is selected by a constant `i32`, found {found}"
        elif not 0 <= number < body.size:
            message = f"Expected a field of {quote(current)}, below {body.size}, found {number}"
        else:
            current = body.parts[number]
            continue
        return Fault("invalid-index", message, slot=slot, see=see)
    return None


def _member(scope: Lookup, form: Form) -> Faults:
    member = scope.member(form.types[0], form.indices)
    if member is None and "unknown" not in scope.ask(contents, form.types[0]):
        path = ", ".join(map(str, form.indices))
        yield Fault("invalid-index", f"{quote(form.types[0])} has no member at {path}")
    elif member and form.op == "insertvalue" and not same(scope, member, form.types[1]):
        yield _mismatch(form, 1, quote(member))


def _select(_: Lookup, form: Form) -> Faults:
    if (lanes := _lanes(form.types[0])) and lanes != _lanes(form.types[1]):
        yield _mismatch(form, 1, f"a vector of {lanes[0]} elements, like its condition")


def _insert_element(_: Lookup, form: Form) -> Faults:
    if form.types[1] is not form.types[0].scalar:
        yield _mismatch(form, 1, quote(form.types[0].scalar))


def _shuffle(_: Lookup, form: Form) -> Faults:
    if form.types[0].flag != form.types[2].flag:
        yield _mismatch(form, 2, f"a {'scalable' if form.types[0].flag else 'fixed'} mask")


def _branch(_: Lookup, form: Form) -> Faults:
    if len(form.types) > 1 and form.types[0] is not types.I1:
        yield _mismatch(form, 0, _BIT)


def _switch(_: Lookup, form: Form) -> Faults:
    slots = [slot for slot in range(2, len(form.types), 2) if form.types[slot] is not form.types[0]]
    if len(slots) > 1 and len(slots) == len(form.types) // 2 - 1:
        yield _mismatch(form, 0, f"{quote(form.types[2])}, like its cases")
    else:
        yield from (_mismatch(form, slot, f"{quote(form.types[0])}, like its condition") for slot in slots)


def _landing_pad(_: Lookup, form: Form) -> Faults:
    if not form.clauses and "cleanup" not in form.flags:
        yield Fault("exception-handling", "`landingpad` needs `cleanup`, or a `catch` or `filter` clause")
    for slot, clause in enumerate(form.clauses):
        if form.types[slot].kind != ("ptr" if clause == "catch" else "array"):
            yield _mismatch(form, slot, _PTR if clause == "catch" else "an array")


_RULES: dict[str, Callable[[Lookup, Form], Faults]] = {
    **dict.fromkeys(words.CASTS, _cast),
    **dict.fromkeys(words.ACCESSES, _access),
    **dict.fromkeys(("extractvalue", "insertvalue"), _member),
    "alloca": _alloca,
    "getelementptr": _gep,
    "select": _select,
    "insertelement": _insert_element,
    "shufflevector": _shuffle,
    "br": _branch,
    "switch": _switch,
    "landingpad": _landing_pad,
}


def _holds_floats(scope: Lookup, type_: Type) -> bool:
    return type_.scalar.kind == "float" or (type_.kind in ("array", "struct", "named") and is_sized(scope, type_))


def _can_give(op: str, result: Type) -> bool:
    return is_first_class(result) and (result is not types.TOKEN or op == "va_arg")


def operation_faults(scope: Lookup, form: Form) -> Faults:
    """The types of `form` are valid."""
    op, result = form.op, form.result or types.VOID
    yield from alignment_faults(form.align)
    for ordering, forbidden in zip(form.orderings, _FORBIDDEN_ORDERINGS.get(op, ()), strict=False):
        if ordering in forbidden:
            yield Fault("atomic", f"`{op}` cannot take the ordering `{ordering}` here", ordering)
    for slot, (wanted, type_) in enumerate(zip(_OPERANDS.get(op, ()), form.types, strict=False)):
        if not _CLASSES[wanted](type_):
            yield _mismatch(form, slot, wanted)
            return
    if (pair := _EQUAL_SLOTS.get(op)) and not same(scope, form.types[pair[0]], form.types[pair[1]]):
        yield _mismatch(form, pair[1], f"{quote(form.types[pair[0]])}, like the operand before")
    elif op in ("phi", "select", "va_arg") and not _can_give(op, result):
        yield Fault("invalid-type", f"`{op}` cannot give {quote(result)}")
    elif op in _RULES:
        yield from _RULES[op](scope, form)
    if (flags := form.flags & words.FAST_MATH) and op in ("phi", "select", "call") and not _holds_floats(scope, result):
        yield Fault(
            "misplaced-word", f"`{min(flags)}` needs a floating-point result, found {quote(result)}", min(flags)
        )
