"""Whether a constant, a global or a piece of metadata can have the type that is written before it.

The walk recurses over brackets only, whose depth the grammar limits.
"""

from irls.ir import floats, types, words
from irls.ir.definitions import GlobalValue, Header, Variable
from irls.ir.instructions import Form
from irls.ir.results import result_of
from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.ir.values import Const, Node, Typed, Value, integer_value, is_local, is_numbered, string_bytes
from irls.verify.faults import Fault, Faults, counted, gravest, quote, undefined
from irls.verify.floats import judge
from irls.verify.metadata.fields import field_faults
from irls.verify.operations import index_fault, operation_faults
from irls.verify.types import is_unknown, same, type_fault

_KEYWORD_TYPES = {"true": "i1", "false": "i1", "none": "token"}
_FEWEST_OPERANDS = {"select": 3, "insertelement": 3, "shufflevector": 3, "fneg": 1, "extractvalue": 1}


def _mismatch(wanted: Type, found: str, word: str = "", see: str = "") -> Fault:
    return Fault("type-mismatch", f"Expected {quote(wanted)}, found {found}", word, see=see)


def _float_faults(literal: str, type_: Type) -> Faults:
    """Of what no release accepts. `releases/` has what only some do."""
    if type_.kind != "float":
        yield _mismatch(type_, f"the floating-point constant {quote(literal)}", literal)
    elif not (verdict := judge(literal, type_)).releases:
        yield Fault(verdict.code, verdict.objection, literal, replacement=verdict.replacement)


def _simple_faults(scope: Lookup, value: str, type_: Type) -> Faults:
    if value[0] == "%":
        yield Fault("invalid-constant", f"Expected a constant, found the local {quote(value)}", value)
    elif value[0] == "@":
        found = scope.definition(value)
        if found is None:
            # Each `@""` takes the next number.
            if not (is_numbered(value) and scope.definition('@""')):
                yield undefined(value)
        elif isinstance(found, GlobalValue) and (own := address_type(scope, found)) and own is not type_:
            yield _mismatch(type_, f"{quote(value)}, which is {quote(own)}", value, value)
    elif value in ("undef", "poison", "zeroinitializer"):
        if type_.kind in ("void", "function", "label"):
            yield Fault("invalid-constant", f"There is no `{value}` of {quote(type_)}", value)
    elif value == "null":
        if type_.kind != "ptr":
            yield _mismatch(type_, "the pointer `null`", value)
    elif value in _KEYWORD_TYPES:
        if type_.text != _KEYWORD_TYPES[value]:
            yield _mismatch(type_, f"`{value}`, which is `{_KEYWORD_TYPES[value]}`", value)
    elif floats.is_literal(value):
        yield from _float_faults(value, type_)
    elif type_.kind not in ("int", "byte"):
        yield _mismatch(type_, f"the integer {quote(value)}", value)


def address_type(scope: Lookup, found: GlobalValue) -> Type | None:
    """An alias lies where its target does. None where that is not written."""
    if isinstance(found, Variable) and found.kind in ("alias", "ifunc"):
        return found.initializer_type
    if isinstance(found, Header) and "addrspace" not in found.words and not scope.definition("datalayout"):
        # llvm-as puts it in address space 0, and opt where the triple says.
        return None if scope.layout.spaces["P"] else types.PTR
    return scope.address_type(found)


def _aggregate_faults(scope: Lookup, value: Const, type_: Type) -> Faults:
    body = scope.resolve(type_)
    kind = {"packed": "struct", "splat": "vector"}.get(value.op, value.op)
    count = len(value.operands) + value.omitted
    if body.kind != kind or (value.op != "splat" and body.flag != (value.op == "packed")):
        yield _mismatch(type_, {"packed": "a packed struct", "array": "an array"}.get(value.op, f"a {value.op}"))
    elif count != (wanted := 1 if value.op == "splat" else body.size):
        yield Fault("type-mismatch", f"Expected {counted(wanted, 'element')} for {quote(type_)}, found {count}")
    else:
        for position, operand in enumerate(value.operands):
            part = body.parts[position if kind == "struct" else 0]
            if operand.type is not part and not same(scope, operand.type, part):
                yield _mismatch(part, f"{quote(operand.type)} as element {position + value.omitted} of {quote(type_)}")
                return


def _expression_faults(scope: Lookup, value: Const, type_: Type) -> Faults:
    op, operands = value.op, tuple([each.type for each in value.operands])
    wanted = 1 if op in words.CASTS else _FEWEST_OPERANDS.get(op, 2)
    if op != "getelementptr" and len(operands) != wanted:
        yield Fault("invalid-constant", f"`{op}` takes {counted(wanted, 'operand')}, found {len(operands)}", op)
        return
    indices = tuple(int(word) for word in value.words if word.isdigit())
    form = Form(op, result_of(op, operands, value.type), operands, value.type, indices=indices)
    fault = next(operation_faults(scope, form), None)
    if op == "getelementptr":
        fault = fault or index_fault(scope, form, [each.value for each in value.operands[2:]])
    if fault:
        yield fault._replace(word=op, slot=None)
    elif (result := scope.result_type(form)) and not same(scope, result, type_):
        yield _mismatch(type_, f"a `{op}` that gives {quote(result)}", op)


def _signed_pointer_faults(scope: Lookup, value: Const) -> Faults:
    if not 2 <= len(value.operands) <= 5:
        yield Fault("invalid-constant", f"`ptrauth` takes 2 to 5 operands, found {len(value.operands)}", "ptrauth")
    for (type_, operand), wanted in zip(value.operands, ("ptr", "i32", "i64", "ptr", "ptr"), strict=False):
        is_number = integer_value(operand) is not None
        if not (type_.kind == "ptr" if wanted == "ptr" else type_.text == wanted and is_number):
            expected = "a pointer" if wanted == "ptr" else f"an `{wanted}` number"
            yield Fault("invalid-constant", f"`ptrauth` expects {expected} here, found {quote(type_)}", "ptrauth")


def _compound_faults(scope: Lookup, value: Const, type_: Type) -> Faults:
    if value.op == "cstring":
        of_bytes = type_.kind == "array" and type_.parts[0].kind == "byte"
        own = types.array(len(string_bytes(value.words[0])), types.byte(8) if of_bytes else types.I8)
        if not same(scope, own, type_):
            yield _mismatch(type_, f"a string of {quote(own)}")
    elif value.op == "asm":
        yield Fault("inline-asm", "Inline assembly can only be called", "asm")
    elif value.op in ("blockaddress", "dso_local_equivalent", "no_cfi"):
        if scope.definition(name := str(value.operands[0].value)) is None:
            yield undefined(name)
        elif type_.kind != "ptr":
            yield _mismatch(type_, f"a `{value.op}`, which is a pointer", value.op)
    else:
        inner = [value.type and scope.ask(type_fault, value.type)]
        inner += [value_fault(scope, operand, written) for written, operand in dict.fromkeys(value.operands)]
        if any(inner):
            yield from filter(None, inner)
        elif value.op == "ptrauth":
            yield from _signed_pointer_faults(scope, value)
        else:
            yield from (_expression_faults if value.op in words.OPCODES else _aggregate_faults)(scope, value, type_)


def metadata_faults(scope: Lookup, value: Value, *, in_function: bool = False) -> Faults:
    """With `in_function`, a local may stand at the top or in a `!DIArgList`. Whether it exists is not checked here."""
    if isinstance(value, Typed):
        if value.type is types.METADATA:
            yield Fault("invalid-metadata", "Inside metadata, write metadata without its type", "metadata")
        elif not (in_function and is_local(value.value)) and (fault := value_fault(scope, value.value, value.type)):
            yield fault
    elif isinstance(value, Node):
        yield from field_faults(value)
        for inner in value.values:
            if not isinstance(inner, str):
                yield from metadata_faults(scope, inner, in_function=in_function and value.kind == "DIArgList")


def value_fault(scope: Lookup, value: Value, type_: Type) -> Fault | None:
    """The first thing wrong with `type_ value`, where the value is no local of the function."""
    if type_ is types.METADATA and not is_local(value):
        return gravest(metadata_faults(scope, value, in_function=True))
    if (fault := scope.ask(type_fault, type_)) or is_unknown(scope, type_):
        return fault
    if isinstance(value, Const):
        return next(_compound_faults(scope, value, type_), None)
    return next(_simple_faults(scope, value, type_), None) if isinstance(value, str) else None
