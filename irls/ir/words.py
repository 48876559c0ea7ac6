"""The vocabulary of LLVM 13 to 23: every opcode, flag and attribute, and where each may stand."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INTEGER_BINARY = _words("add sub mul udiv sdiv urem srem shl lshr ashr and or xor")
FLOAT_BINARY = _words("fadd fsub fmul fdiv frem")
CASTS = _words(
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast"
)
TERMINATORS = _words("ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable")
CALLS = _words("call invoke callbr")
PADS = _words("landingpad catchswitch catchpad cleanuppad")
ACCESSES = _words("load store cmpxchg atomicrmw")
PURE = (
    INTEGER_BINARY
    | FLOAT_BINARY
    | CASTS
    | _words(
        "fneg icmp fcmp select getelementptr extractelement insertelement shufflevector extractvalue insertvalue freeze"
    )
)
"""Opcodes that touch no memory and always pass control on. A division can still be undefined."""
OPCODES = PURE | TERMINATORS | CALLS | PADS | ACCESSES | _words("alloca fence phi va_arg")
DEBUG_RECORDS = _words("#dbg_value #dbg_declare #dbg_declare_value #dbg_assign #dbg_label")

FAST_MATH = _words("nnan ninf nsz arcp contract afn reassoc fast")
FLAGS: dict[str, frozenset[str]] = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), _words("nuw nsw")),
    **dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), _words("exact")),
    **dict.fromkeys((*FLOAT_BINARY, "fneg", "fcmp", "phi", "select", "call"), FAST_MATH),
    **dict.fromkeys(("fptrunc", "fpext", "sitofp"), FAST_MATH),
    "uitofp": FAST_MATH | {"nneg"},
    "zext": _words("nneg"),
    **dict.fromkeys(("load", "store"), _words("atomic volatile")),
    "or": _words("disjoint"),
    "icmp": _words("samesign"),
    "getelementptr": _words("inbounds nusw nuw inrange"),
    "alloca": _words("inalloca swifterror"),
    "cmpxchg": _words("weak volatile"),
    "atomicrmw": _words("volatile elementwise"),
    "asm": _words("sideeffect alignstack inteldialect unwind"),
}
"""The flags that may follow each opcode."""
TAIL_MARKERS = _words("tail musttail notail")
PREDICATES = {
    "icmp": _words("eq ne ugt uge ult ule sgt sge slt sle"),
    "fcmp": _words("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"),
    "atomicrmw": _words(
        "xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin fmaximum fminimum "
        "fmaximumnum fminimumnum uinc_wrap udec_wrap usub_cond usub_sat"
    ),
}
ORDERINGS = _words("unordered monotonic acquire release acq_rel seq_cst")
SIMPLE_CONSTANTS = _words("true false null none undef poison zeroinitializer")

LINKAGES = _words(
    "private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr external"
)
VISIBILITIES = _words("default hidden protected")
GLOBAL_WORDS = (
    LINKAGES | VISIBILITIES | _words("dso_local dso_preemptable dllimport dllexport unnamed_addr local_unnamed_addr")
)
VARIABLE_WORDS = _words(
    "thread_local externally_initialized no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit "
    "sanitize_memtag"
)
ASM_PROPERTIES = _words("target_cpu target_features")
COMDAT_KINDS = _words("any exactmatch largest nodeduplicate noduplicates samesize")
CALLING_CONVENTIONS = _words("""
    ccc fastcc coldcc tailcc ghccc anyregcc swiftcc swifttailcc preserve_mostcc preserve_allcc preserve_nonecc
    cxx_fast_tlscc cfguard_checkcc intel_ocl_bicc webkit_jscc hhvmcc hhvm_ccc graalcc win64cc x86_64_sysvcc
    x86_stdcallcc x86_fastcallcc x86_thiscallcc x86_vectorcallcc x86_regcallcc x86_intrcc
    arm_apcscc arm_aapcscc arm_aapcs_vfpcc aarch64_vector_pcs aarch64_sve_vector_pcs
    aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x1 aarch64_sme_preservemost_from_x2
    msp430_intrcc avr_intrcc avr_signalcc m68k_rtdcc riscv_vector_cc riscv_vls_cc ptx_kernel ptx_device
    spir_kernel spir_func amdgpu_vs amdgpu_ls amdgpu_hs amdgpu_es amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_cs_chain
    amdgpu_cs_chain_preserve amdgpu_kernel amdgpu_gfx amdgpu_gfx_whole_wave
    cheriot_compartmentcallcc cheriot_compartmentcalleecc cheriot_librarycallcc
""")

RETURN_ATTRIBUTES = _words(
    "align alignstack dereferenceable dereferenceable_or_null inreg noalias noext nofpclass nonnull noundef range "
    "signext zeroext"
)
TYPE_ATTRIBUTES = _words("byref byval elementtype inalloca preallocated sret")
PARAMETER_ATTRIBUTES = (
    RETURN_ATTRIBUTES
    | TYPE_ATTRIBUTES
    | _words(
        "allocalign allocptr captures dead_on_return dead_on_unwind immarg initializes nest nocapture nofree readnone "
        "readonly returned swiftasync swifterror swiftself writable writeonly"
    )
)
FUNCTION_ATTRIBUTES = _words("""
    align alignstack allockind allocsize alwaysinline argmemonly builtin cold convergent coro_elide_safe
    coro_only_destroy_when_complete disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable
    inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable memory minsize mustprogress naked nobuiltin
    nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge
    nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync nounwind
    null_pointer_is_valid optdebug optforfuzzing optnone optsize preallocated presplitcoroutine readnone readonly
    returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
    shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable
    vscale_range willreturn writeonly denormal_fpenv flatten noipa nooutline
""")
ATTRIBUTES = PARAMETER_ATTRIBUTES | FUNCTION_ATTRIBUTES
