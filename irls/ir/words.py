"""The vocabulary of LLVM 13 to 23: every opcode, flag and attribute, and where each may stand."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _numbered(text: str) -> dict[int, str]:
    return {int(number): word for number, word in (pair.split(":") for pair in text.split())}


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
NUMBERED_CONVENTIONS = _numbered("""
    0:ccc 8:fastcc 9:coldcc 10:ghccc 13:anyregcc 14:preserve_mostcc 15:preserve_allcc 16:swiftcc 17:cxx_fast_tlscc
    18:tailcc 19:cfguard_checkcc 20:swifttailcc 21:preserve_nonecc 64:x86_stdcallcc 65:x86_fastcallcc 66:arm_apcscc
    67:arm_aapcscc 68:arm_aapcs_vfpcc 69:msp430_intrcc 70:x86_thiscallcc 71:ptx_kernel 72:ptx_device 75:spir_func
    76:spir_kernel 77:intel_ocl_bicc 78:x86_64_sysvcc 79:win64cc 80:x86_vectorcallcc 81:hhvmcc 82:hhvm_ccc
    83:x86_intrcc 84:avr_intrcc 85:avr_signalcc 87:amdgpu_vs 88:amdgpu_gs 89:amdgpu_ps 90:amdgpu_cs 91:amdgpu_kernel
    92:x86_regcallcc 93:amdgpu_hs 95:amdgpu_ls 96:amdgpu_es 97:aarch64_vector_pcs 98:aarch64_sve_vector_pcs
    100:amdgpu_gfx 102:aarch64_sme_preservemost_from_x0 103:aarch64_sme_preservemost_from_x2 104:amdgpu_cs_chain
    105:amdgpu_cs_chain_preserve 106:m68k_rtdcc 107:graalcc 110:riscv_vector_cc 111:aarch64_sme_preservemost_from_x1
    124:amdgpu_gfx_whole_wave
""")
"""`cc 18` and `cc18` are other spellings of `tailcc`."""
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
OLD_MEMORY_ATTRIBUTES = _words(
    "readnone readonly writeonly argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly"
)
"""On a function, those of one list together spell its `memory`."""
MEMORY_ATTRIBUTES = OLD_MEMORY_ATTRIBUTES | {"memory"}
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
