"""The releases of LLVM that irls reads, and the forms that only some of them read.

Each row was found by giving the form to every release. A form with no row is read by all.
"""

from collections.abc import Iterable

from irls.ir import words
from irls.settings import NEWEST_LLVM, OLDEST_LLVM

OLDEST, NEWEST = OLDEST_LLVM, NEWEST_LLVM
Releases = frozenset[int]


def since(first: int) -> Releases:
    return frozenset(range(first, NEWEST + 1))


def until(last: int) -> Releases:
    return frozenset(range(OLDEST, last + 1))


EVERY_RELEASE, NO_RELEASE = since(OLDEST), Releases()

# `a/b` is the word `b` after the opcode `a`, or in the brackets of `a`. `a(` is `a` with brackets: for an opcode, a
# constant expression.
_ADDED = {
    14: """no_cfi disable_sanitizer_instrumentation !DIImportedEntity/elements: !DIStringType/stringLocationExpression:
        !DICompositeType/annotations: !DIDerivedType/annotations: !DIGlobalVariable/annotations:
        !DILocalVariable/annotations: !DISubprogram/annotations:""",
    15: """allockind allocalign allocptr fn_ret_thunk_extern no_sanitize_address no_sanitize_hwaddress
        nosanitize_bounds presplitcoroutine sanitize_address_dyninit uwtable( atomicrmw/fmax atomicrmw/fmin
        !DISubprogram/targetFuncName:""",
    16: """memory skipprofile target( aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2
        atomicrmw/uinc_wrap atomicrmw/udec_wrap !DIAssignID""",
    17: "nofpclass amdgpu_cs_chain amdgpu_cs_chain_preserve",
    18: """splat code_model coro_only_destroy_when_complete dead_on_unwind optdebug writable graalcc m68k_rtdcc
        disjoint zext/nneg""",
    19: """#dbg_value #dbg_declare #dbg_assign #dbg_label ptrauth inrange( initializes range hybrid_patchable
        sanitize_numerical_stability preserve_nonecc riscv_vector_cc aarch64_sme_preservemost_from_x1 uitofp/nneg
        trunc/nuw trunc/nsw getelementptr/nuw getelementptr/nusw !DIDerivedType/ptrAuthKey:
        !DIDerivedType/ptrAuthIsAddressDiscriminated: !DIDerivedType/ptrAuthExtraDiscriminator:
        !DIDerivedType/ptrAuthIsaPointer: !DIDerivedType/ptrAuthAuthenticatesNullValues:""",
    20: """captures noext coro_elide_safe nodivergencesource sanitize_realtime sanitize_realtime_blocking sanitize_type
        samesign atomicrmw/usub_cond atomicrmw/usub_sat !DIBasicType/num_extra_inhabitants:
        !DICompositeType/num_extra_inhabitants: !DICompositeType/specification:""",
    21: """dead_on_return riscv_vls_cc memory/errnomem: atomicrmw/fmaximum atomicrmw/fminimum !DIFixedPointType
        !DISubrangeType !DICompositeType/bitStride: !DICompositeType/enumKind: !DILabel/column: !DILabel/isArtificial:
        !DILabel/coroSuspendIdx: !DILocation/atomGroup: !DILocation/atomRank: !DISubprogram/keyInstructions:""",
    22: """ptrtoaddr #dbg_declare_value nocreateundeforpoison sanitize_alloc_token amdgpu_gfx_whole_wave
        cheriot_compartmentcallcc cheriot_compartmentcalleecc cheriot_librarycallcc memory/target_mem0:
        memory/target_mem1: !DIBasicType/dataSize: !DICompileUnit/sourceLanguageName:
        !DICompileUnit/sourceLanguageVersion:""",
    23: """denormal_fpenv flatten noipa nooutline prefalign dead_on_return( memory/target_mem: asm( call/elementtype
        elementwise atomicrmw/fmaximumnum atomicrmw/fminimumnum !DICompileUnit/dialect: !DIBasicType/scope:
        !DIBasicType/file: !DIBasicType/line: !DIFixedPointType/scope: !DIFixedPointType/file:
        !DIFixedPointType/line:""",
}
_REMOVED = {
    13: "noduplicates",
    15: "extractvalue( insertvalue( udiv( sdiv( urem( srem( fadd( fsub( fmul( fdiv( frem(",
    16: "fneg(",
    17: "select(",
    18: "and( or( lshr( ashr( zext( sext( fptrunc( fpext( fptoui( fptosi( uitofp( sitofp( webkit_jscc",
    19: "icmp( fcmp( shl(",
    20: "x86_mmx",
    21: "mul(",
    23: "uselistorder_bb",
}


def _fast_math(opcodes: Iterable[str], first: int) -> dict[str, Releases]:
    return {f"{op}/{flag}": since(first) for op in opcodes for flag in words.FAST_MATH}


READ_BY: dict[str, Releases] = {
    **{form: since(first) for first, row in _ADDED.items() for form in row.split()},
    **{form: until(gone - 1) for gone, row in _REMOVED.items() for form in row.split()},
    **_fast_math(("fptrunc", "fpext"), 20),
    **_fast_math(("sitofp", "uitofp"), 23),
    # LLVM 13 has it as an experiment, and 14 only with `-opaque-pointers`.
    "ptr": EVERY_RELEASE - {14},
}
