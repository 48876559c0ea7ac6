"""The signatures of the common intrinsics, with the old ones that LLVM still upgrades. Any other is taken on trust.

The types in an intrinsic's name are not checked, since LLVM corrects them.
"""

from collections.abc import Callable
from functools import cache

from irls.ir import types
from irls.ir.intrinsics import families
from irls.ir.intrinsics import family as family
from irls.ir.intrinsics import is_intrinsic as is_intrinsic
from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.ir.values import bare
from irls.verify.faults import counted
from irls.verify.types import plain

RESERVED_KINDS = ("metadata", "token", "x86_amx")
"""Only an intrinsic may take or return a type of these kinds."""
CONSTRAINED = "experimental.constrained."


def _each(prefix: str, names: str) -> str:
    return " ".join(prefix + name for name in names.split())


# A signature is its result, then its parameters; `|` parts alternatives. A capital stands for one type throughout, of
# a class in `_CLASSES`. `e` is an element of `V`, `b` is one `i1` for each element, `p` is a pointer, `*` is anything,
# and `...` is any number more. After `#`, the argument must be a literal.
_TABLE = {
    "abs": "I I #i1",
    "smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat expect": "I I I",
    "bswap bitreverse ctpop": "I I",
    "ctlz cttz": "I I #i1 | I I",
    "fshl fshr": "I I I I",
    "pdep pext": "I I I",
    "masked.sdiv masked.udiv masked.srem masked.urem": "V V V b",
    "scmp ucmp": "J I I",
    "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow": "* I I",
    "smul.with.overflow umul.with.overflow": "* I I",
    "smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat": "I I I #i32",
    "expect.with.probability": "I I I #double",
    "sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 fabs": "F F",
    "floor ceil trunc rint nearbyint round roundeven canonicalize arithmetic.fence": "F F",
    "pow atan2 copysign minnum maxnum minimum maximum minimumnum maximumnum": "F F F",
    "fma fmuladd": "F F F F",
    "powi ldexp": "F F I",
    "lround llround lrint llrint fptosi.sat fptoui.sat": "I F",
    "is.fpclass": "b F #i32",
    "fptrunc.round": "G F metadata",
    "memcpy memmove": "void P Q I #i1 | void P Q I * *",
    "memcpy.inline": "void P Q I #i1",
    "memset": "void P i8 I #i1 | void P i8 I * *",
    "memset.inline": "void P i8 I #i1",
    "memcpy.element.unordered.atomic memmove.element.unordered.atomic": "void P Q I #i32",
    "memset.element.unordered.atomic": "void P i8 I #i32",
    "lifetime.start lifetime.end": "void P | void * P",
    "invariant.start": "p #i64 P",
    "invariant.end": "void p #i64 P",
    "launder.invariant.group strip.invariant.group threadlocal.address": "P P",
    "objectsize": "I P #i1 #i1 #i1 | I P * * | I P *",
    "prefetch": "void P #i32 #i32 #i32 | void P * *",
    "ptrmask": "P P I",
    "is.constant": "i1 T",
    "ssa.copy": "T T",
    "vscale": "I",
    "stacksave thread.pointer addressofreturnaddress": "P",
    "stackrestore va_start va_end": "void P",
    "va_copy": "void P P",
    "frameaddress": "P #i32",
    "returnaddress": "p #i32",
    "eh.typeid.for": "i32 P",
    "assume cond.loop": "void i1",
    "trap debugtrap looptrap donothing sideeffect": "void",
    "ubsantrap": "void #i8",
    "gcroot": "void p p",
    "gcread": "p p p",
    "gcwrite": "void p p p",
    "localrecover": "p p p #i32",
    "localescape": "void ...",
    "stackprotector": "void p p",
    "init.trampoline": "void p p p",
    "read_register read_volatile_register": "I metadata",
    "write_register": "void metadata I",
    "get.dynamic.area.offset": "I",
    "readcyclecounter readsteadycounter": "i64",
    "eh.exceptioncode": "i32 token",
    "eh.exceptionpointer": "P token",
    "call.preallocated.setup": "token i32",
    "call.preallocated.arg": "p token i32",
    "call.preallocated.teardown": "void token",
    "callbr.landingpad": "T T",
    "experimental.gc.statepoint": "token #i64 #i32 P #i32 #i32 ...",
    "experimental.gc.result": "T token",
    "experimental.gc.relocate": "P token #i32 #i32",
    "experimental.gc.get.pointer.base": "P P",
    "experimental.gc.get.pointer.offset": "i64 P",
    "experimental.convergence.entry experimental.convergence.anchor experimental.convergence.loop": "token",
    "experimental.deoptimize": "* ...",
    "experimental.widenable.condition": "i1",
    "experimental.memset.pattern": "void P T I #i1",
    "matrix.column.major.load": "V p I #i1 #i32 #i32",
    "matrix.column.major.store": "void V p I #i1 #i32 #i32",
    _each("vp.", "trunc zext sext"): "J I * i32",
    _each("vp.", "fptoui fptosi lrint llrint"): "I F * i32",
    _each("vp.", "uitofp sitofp"): "F I * i32",
    _each("vp.", "fptrunc fpext"): "G F * i32",
    "vp.ptrtoint": "I P * i32",
    "vp.inttoptr": "P I * i32",
    "vp.icmp vp.fcmp": "b V V metadata b i32",
    _each(CONSTRAINED, "fadd fsub fmul fdiv frem pow atan2"): "F F F metadata metadata",
    _each(CONSTRAINED, "fma fmuladd"): "F F F F metadata metadata",
    _each(CONSTRAINED, "powi ldexp"): "F F I metadata metadata",
    _each(CONSTRAINED, "sqrt sin cos tan asin acos atan sinh cosh tanh"): "F F metadata metadata",
    _each(CONSTRAINED, "exp exp2 log log2 log10 rint nearbyint"): "F F metadata metadata",
    _each(CONSTRAINED, "ceil floor round roundeven trunc"): "F F metadata",
    _each(CONSTRAINED, "maxnum minnum maximum minimum"): "F F F metadata",
    _each(CONSTRAINED, "fptosi fptoui lround llround"): "I F metadata",
    _each(CONSTRAINED, "lrint llrint"): "I F metadata metadata",
    _each(CONSTRAINED, "sitofp uitofp"): "F I metadata metadata",
    _each(CONSTRAINED, "fcmp fcmps"): "b F F metadata metadata",
    CONSTRAINED + "fptrunc": "G F metadata metadata",
    CONSTRAINED + "fpext": "G F metadata",
    "experimental.guard": "void i1 ...",
    "experimental.noalias.scope.decl": "void metadata",
    "get.active.lane.mask": "V I I",
    "masked.load": "V P b V | V P #i32 b V",
    "masked.store": "void V P b | void V P #i32 b",
    "masked.gather": "V W b V | V W #i32 b V",
    "masked.scatter": "void V W b | void V W #i32 b",
    "masked.expandload": "V p b V",
    "masked.compressstore": "void V p b",
    "stepvector experimental.stepvector": "V",
    "experimental.stackmap": "void #i64 #i32 ...",
    "experimental.get.vector.length": "i32 I #i32 #i1",
    "matrix.transpose": "V * #i32 #i32",
    "matrix.multiply": "V * * #i32 #i32 #i32",
    "vp.is.fpclass": "b F #i32 b i32",
    "vector.reverse": "V V",
    "vector.extract": "V W #i64",
    "vector.insert": "V V W #i64",
    "vector.splice": "V V V *",
    "vector.reduce.fadd vector.reduce.fmul": "e e V",
    _each("vector.reduce.", "add mul and or xor smax smin umax umin fmax fmin fmaximum fminimum"): "e V",
}
_SIGNATURES = {
    name: [each.split() for each in row.split("|")] for names, row in _TABLE.items() for name in names.split()
}
_CLASSES: dict[str, tuple[Callable[[Type], bool], str]] = {
    **dict.fromkeys("IJ", (lambda type_: type_.scalar.kind == "int", "an integer")),
    **dict.fromkeys("FG", (lambda type_: type_.scalar.kind == "float", "a float")),
    **dict.fromkeys("PQ", (lambda type_: type_.scalar.kind == "ptr", "a pointer")),
    **dict.fromkeys("VW", (lambda type_: type_.kind == "vector", "a vector")),
    "T": (lambda _: True, "a value"),
}
_OTHER_STEMS = "clmul cond convert looptrap pdep pext ssa stackaddress stackprotectorcheck structured".split()
"""Of intrinsics that only releases before or after LLVM 22 have."""


@cache
def _stems() -> frozenset[str]:
    return frozenset(name.split(".")[0] for name in families()).union(_OTHER_STEMS)


def is_foreign(name: str) -> bool:
    """Whether not even its first word is that of an intrinsic of some release. LLVM goes by its declaration alone."""
    return bare(name).split(".")[1] not in _stems()


def is_known(name: str) -> bool:
    return family(name) in _SIGNATURES


def _expected(token: str, found: Type, bound: dict[str, Type]) -> str:
    """What should stand in place of `found`, or "" where it fits."""
    if token in _CLASSES and not _CLASSES[token][0](found):
        return _CLASSES[token][1]
    if token in ("*", "p"):
        return "" if token == "*" or found.kind == "ptr" else "a pointer"
    model = bound.get("V") or bound.get("F") or found
    derived = {"e": model.scalar, "b": model.with_scalar(types.I1)}
    wanted = (bound | derived)[token].text if len(token) == 1 else token
    return "" if found.text == wanted else f"`{wanted}`"


def _mismatch(tokens: list[str], parts: list[Type]) -> str:
    pairs = [(token.lstrip("#"), part) for token, part in zip(tokens, parts, strict=False) if token != "..."]
    bound = {token: part for token, part in reversed(pairs) if token in _CLASSES}
    for position, (token, part) in sorted(enumerate(pairs), key=lambda pair: pair[1][0] not in _CLASSES):
        if wanted := _expected(token, part, bound):
            return f"{f'takes {wanted} as argument {position}' if position else f'returns {wanted}'}, found `{part}`"
    return ""


def _alternative(name: str, count: int) -> list[str] | None:
    options = _SIGNATURES.get(family(name), ())
    return next((each for each in options if len(each) - (each[-1] == "...") == count + 1), None)


def signature_mismatch(scope: Lookup, name: str, signature: Type) -> str:
    """The rest of a sentence that starts with the name, or ""."""
    if tokens := _alternative(name, signature.size):
        if signature.flag != (tokens[-1] == "..."):
            return f"is {'not ' * signature.flag}variadic, but is called as `{signature}`"
        return _mismatch(tokens, [plain(scope, part) for part in signature.parts])
    options = _SIGNATURES.get(family(name))
    return f"takes {counted(len(options[0]) - 1, 'argument')}, found {signature.size}" if options else ""


def immediates(name: str, count: int) -> list[int]:
    """The arguments that must be literals."""
    return [slot for slot, token in enumerate((_alternative(name, count) or [])[1:]) if token[0] == "#"]
