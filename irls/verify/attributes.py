"""Whether attributes fit their type, their function and each other. The grammar has seen to their place."""

import re
from collections.abc import Sequence
from itertools import chain, combinations, pairwise

from irls.ir import words
from irls.ir.instructions import Attributes, split_range
from irls.ir.scope import Lookup
from irls.ir.types import VOID, Type
from irls.verify.faults import Fault, Faults, lately, quote, undefined
from irls.verify.operations import alignment_faults
from irls.verify.types import is_sized, is_unknown, same, type_fault

_FOR_POINTERS = words.TYPE_ATTRIBUTES | frozenset(
    """align allocptr captures dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null initializes nest
    noalias nocapture nonnull readnone readonly swifterror writable""".split()
)
_KINDS = {
    **dict.fromkeys(_FOR_POINTERS, (("ptr",), "a pointer")),
    **dict.fromkeys(("signext", "zeroext"), (("int", "byte"), "an integer")),
    **dict.fromkeys(("allocalign", "range"), (("int",), "an integer")),
    "nofpclass": (("float", "array", "struct", "named"), "a float"),
}


def _pairs(*groups: str) -> list[tuple[str, str]]:
    return list(chain.from_iterable(combinations(group.split(), 2) for group in groups))


_PARAMETER_CONFLICTS = _pairs(
    "byval inalloca preallocated nest byref sret",
    "byval inalloca preallocated nest byref inreg",
    "readnone readonly writeonly",
    "zeroext signext noext",
    "inalloca readonly",
    "sret returned",
    "writable readnone",
    "writable readonly",
)
_FUNCTION_CONFLICTS = _pairs(
    "noinline alwaysinline",
    "optnone optsize optdebug",
    "optnone minsize optdebug",
    "sanitize_realtime sanitize_realtime_blocking",
    '"aarch64_pstate_sm_enabled" "aarch64_pstate_sm_compatible"',
    *(
        " ".join(f'"aarch64_{use}_{state}"' for use in ("new", "in", "out", "inout", "preserves"))
        for state in ("za", "zt0")
    ),
)
_WITHOUT_SIZE = ("elementtype", "sret")
"""Swift returns a value of a type whose layout it does not know through `sret`."""
_ONCE = ("nest", "returned", "sret", "swiftself", "swiftasync", "swifterror")
_STRING_VALUES = {
    '"frame-pointer"': ("all|non-leaf|none|reserved|non-leaf-no-reserve", "`all`, `non-leaf`, `reserved` or `none`"),
    **dict.fromkeys(
        ('"patchable-function-entry"', '"patchable-function-prefix"', '"warn-stack-size"'), (r"\d+", "a number")
    ),
    **dict.fromkeys(
        ('"no-jump-tables"', '"less-precise-fpmad"', '"no-inline-line-tables"', '"profile-sample-accurate"'),
        ("true|false|", "`true` or `false`"),
    ),
}
_DENORMALS = "(?:ieee|preserve-sign|positive-zero|dynamic|)"
_LATER_STRING_VALUES = {
    '"sign-return-address"': ("none|all|non-leaf", "`none`, `all` or `non-leaf`", 18),
    '"sign-return-address-key"': ("a_key|b_key", "`a_key` or `b_key`", 18),
    '"branch-target-enforcement"': ("true|false|", "`true` or `false`", 18),
    **dict.fromkeys(
        ('"branch-protection-pauth-lr"', '"guarded-control-stack"'), ("true|false|", "`true` or `false`", 19)
    ),
    **dict.fromkeys(
        ('"denormal-fp-math"', '"denormal-fp-math-f32"'),
        (f"{_DENORMALS}(?:,{_DENORMALS})?", "one or two of `ieee`, `preserve-sign`, `positive-zero` and `dynamic`", 20),
    ),
    '"patchable-function-entry-section"': (".+", "a name", 21),
    '"alloc-variant-zeroed"': (".+", "a function's name", 21),
}
"""With the first release that checks each."""


def _fault(word: str, message: str) -> Fault:
    return Fault("invalid-attribute", message, word)


def numbers_in(argument: object) -> list[int]:
    return [] if argument is None else list(map(int, re.findall(r"(?<!\w)-?\d{1,4000}\b", str(argument))))


def range_bounds(argument: object) -> list[int]:
    """The name of its type may hold digits too."""
    return [number for word in split_range(str(argument))[1:] for number in numbers_in(word)]


def _conflicts(found: Attributes, pairs: list[tuple[str, str]]) -> Faults:
    for one, other in pairs if len(found) > 1 else ():
        if one in found and other in found:
            yield _fault(other, f"`{one}` and `{other}` exclude each other")
            return


def _argument_faults(scope: Lookup, word: str, argument: object, type_: Type) -> Faults:
    if isinstance(argument, Type):
        if fault := scope.ask(type_fault, argument):
            yield fault
        elif word not in _WITHOUT_SIZE and not is_sized(scope, argument):
            yield _fault(word, f"`{word}` needs a type with a size, found {quote(argument)}")
        elif (
            word in ("byval", "byref", "inalloca", "preallocated")
            and (extent := scope.extent(argument))
            and extent.stride >= 2**32
        ):
            yield lately(_fault(word, f"{quote(argument)} is too large to pass `{word}`"), 19)
    elif word in words.TYPE_ATTRIBUTES:
        yield _fault(word, f"Expected a type, as in `{word}(i32)`")
    elif word in ("align", "alignstack") and isinstance(argument, int):
        yield from alignment_faults(argument, word)
    elif word.startswith(("dereferenceable", "dead_on_return")) and argument in (0, "0"):
        yield _fault(word, f"`{word}` needs at least one byte")
    elif word == "range":
        own, bounds = split_range(str(argument))[0], range_bounds(argument)
        if own != type_.scalar.text and not (own[0] == "%" and scope.is_unknown(own)):
            yield _fault(word, f"Expected a range of {quote(type_.scalar)}, found one of `{own}`")
        elif len(bounds) == 2 and bounds[0] == bounds[1] != 0:
            yield _fault(word, "The bounds of a range must differ, unless both are 0")
    elif word == "initializes" and any(low >= high for low, high in pairwise(numbers_in(argument))):
        yield _fault(word, "The ranges of `initializes` must be in order, apart and not empty")
    elif word == "nofpclass" and any(not 0 < mask < 1024 for mask in numbers_in(argument)):
        yield _fault(word, f"Expected a mask from 1 to 1023, found {argument}")


def value_attribute_faults(scope: Lookup, found: Attributes, type_: Type) -> Faults:
    """Of one parameter, argument or result."""
    if is_unknown(scope, type_):
        return
    for word, argument in found.items():
        kinds, wanted = _KINDS.get(word, ((), ""))
        if (kinds and type_.scalar.kind not in kinds) or (word == "noundef" and type_ is VOID):
            yield _fault(word, f"`{word}` applies to {wanted or 'a value'}, found {quote(type_)}")
            return
        yield from _argument_faults(scope, word, argument, type_)
    if "immarg" in found and (others := sorted(found.keys() - {"immarg", "range", "?"})):
        yield _fault(others[0], f"`immarg` and `{others[0]}` exclude each other")
        return
    yield from _conflicts(found, _PARAMETER_CONFLICTS)


def _allocation_faults(scope: Lookup, found: Attributes, signature: Type) -> Faults:
    positions = numbers_in(found.get("allocsize"))
    if len(set(positions)) < len(positions):
        yield _fault("allocsize", "`allocsize` names one parameter twice")
    for position in positions:
        if position >= signature.size or signature.parts[position + 1].kind != "int":
            yield _fault("allocsize", f"`allocsize` names parameter {position}, but no integer stands there")
    if "allockind" in found:
        kinds = set(found["allockind"].strip('"').split(","))
        if len(kinds & {"alloc", "realloc", "free"}) != 1:
            yield _fault("allockind", "`allockind` needs exactly one of `alloc`, `realloc` and `free`")
        elif ("free" in kinds and len(kinds) > 1) or kinds >= {"zeroed", "uninitialized"}:
            yield _fault("allockind", f"The parts of {quote(found['allockind'])} exclude each other")


def _function_faults(scope: Lookup, found: Attributes, signature: Type) -> Faults:
    yield from _conflicts(found, _FUNCTION_CONFLICTS)
    yield from alignment_faults(found.get("alignstack"), "alignstack")
    yield from _allocation_faults(scope, found, signature)
    if "memory" in found and re.search(r"target_mem\d.*target_mem:", str(found["memory"])):
        yield _fault("memory", "`target_mem` must come before `target_mem0` and `target_mem1`")
    if "optnone" in found and "noinline" not in found:
        yield _fault("optnone", "`optnone` needs `noinline` beside it")
    bounds = numbers_in(found.get("vscale_range"))
    if len(bounds) == 2 and bounds[0] > bounds[1] > 0:
        yield _fault("vscale_range", "The minimum of `vscale_range` is above its maximum")
    elif any(bounds) and not bounds[0]:
        yield lately(_fault("vscale_range", "The minimum of `vscale_range` must be above 0"), 14)
    elif any(bound.bit_count() > 1 for bound in bounds):
        yield lately(_fault("vscale_range", "The bounds of `vscale_range` are powers of two"), 17)
    for key, (pattern, wanted, since) in _LATER_STRING_VALUES.items():
        if key in found and not re.fullmatch(pattern, found[key]):
            yield lately(_fault(key, f"`{key}` takes {wanted}, found {quote(found[key])}"), since)
    for key, (pattern, wanted) in _STRING_VALUES.items():
        if key in found and not re.fullmatch(pattern, found[key]):
            yield _fault(key, f"`{key}` takes {wanted}, found {quote(found[key])}")


def group_faults(scope: Lookup, written: Attributes) -> Faults:
    return (undefined(name) for name in written.get("#", ()) if scope.definition(name) is None)


def attribute_faults(
    scope: Lookup, signature: Type, function: Attributes, result: Attributes, parameters: Sequence[Attributes]
) -> Faults:
    """Of a function or a call. `signature` has a parameter for each of `parameters`."""
    yield from group_faults(scope, function)
    groups = function.get("#", ())
    for fault in _function_faults(scope, scope.attributes(function), signature) if function else ():
        yield fault if fault.word in function or not groups else fault._replace(word=groups[0], see=groups[0])
    yield from value_attribute_faults(scope, result, signature.parts[0])
    for position, (found, type_) in enumerate(zip(parameters, signature.parts[1:], strict=True)):
        if not found:
            continue
        for fault in value_attribute_faults(scope, found, type_):
            yield fault._replace(slot=position)
        if "sret" in found and position > 1:
            yield _fault("sret", "`sret` belongs on the first or second parameter")
        if "writable" in found and not _writes_arguments(scope.attributes(function)):
            yield _fault("writable", "`writable` needs a function whose `memory` lets it write its arguments")
        if "inalloca" in found and position < len(parameters) - 1:
            yield _fault("inalloca", "`inalloca` belongs on the last parameter")
        if "returned" in found and not _can_return(scope, type_, signature.parts[0]):
            yield _fault("returned", f"A `returned` {quote(type_)} cannot be the result, {quote(signature.parts[0])}")
    for word in _ONCE if len(parameters) > 1 else ():
        if sum(word in found for found in parameters) > 1:
            yield _fault(word, f"Only one parameter can be `{word}`")


def _writes_arguments(found: Attributes) -> bool:
    if "memory" not in found or "?" in found:
        return True
    parts = [part.strip() for part in str(found["memory"]).split(",")]
    own = [part for part in parts if part.startswith("argmem")] or [part for part in parts if ":" not in part]
    return any("write" in part for part in own)


def _can_return(scope: Lookup, parameter: Type, result: Type) -> bool:
    """LLVM allows what it can bitcast without loss."""
    kinds = {parameter.kind, result.kind}
    return "vector" in kinds or kinds == {"ptr"} or same(scope, parameter, result)
