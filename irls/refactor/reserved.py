"""Names that mean something by themselves: to LLVM, to irls's own analyses, to the runtime or to the linker.

LLVM knows library functions by name. It folds calls to them, and emits new calls that bind to whatever has the name,
an `internal` function included. Any other external name is the author's to choose.
"""

import re

from irls.analysis.solve.libcalls import LIBRARY
from irls.ir.definitions import Definition, GlobalValue, Variable
from irls.ir.symbols import stems
from irls.ir.values import bare, unquote

_MATH = """
    acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs
    fdim floor fma fmax fmaximum fmaximum_num fmin fminimum fminimum_num fmod frexp hypot ilogb ldexp lgamma llrint
    llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow remainder remquo rint
    round roundeven scalbln scalbn sin sincos sincospi sinh sinpi sqrt tan tanh tgamma trunc
""".split()
_LIBC = """
    _Exit _IO_getc _IO_putc _alloca _chkstk _longjmp _mcount _setjmp abort abs access aligned_alloc atexit atof atoi
    atol atoll bcmp bcopy bzero calloc chmod chown clearerr closedir ctermid execl execle execlp execv execvP execve
    execvp execvpe exit fclose fdopen fegetenv fegetmode feof ferror fesetenv fesetmode fflush ffs ffsl ffsll fgetc
    fgetc_unlocked fgetpos fgets fgets_unlocked fileno fiprintf flockfile fls flsl flsll fopen fopen64 fork fprintf
    fputc fputc_unlocked fputs fputs_unlocked fread fread_unlocked free fscanf fseek fseeko fseeko64 fsetpos fstat
    fstat64 fstatvfs fstatvfs64 ftell ftello ftello64 ftrylockfile funlockfile fwrite fwrite_unlocked getc
    getc_unlocked getchar getchar_unlocked getcontext getenv getitimer getlogin_r getpwnam gets gettimeofday htonl
    htons iprintf isascii isdigit labs lchown llabs longjmp lstat lstat64 malloc mcount memalign memccpy memchr memcmp
    memcpy memmove mempcpy memrchr memset memset_pattern16 memset_pattern4 memset_pattern8 mkdir mktime ntohl ntohs
    open open64 opendir pclose perror popen posix_memalign pread printf putc putc_unlocked putchar putchar_unlocked
    puts pvalloc pwrite qsort read readlink realloc reallocarray reallocf realpath remove rename rewind rmdir scanf
    setbuf setcontext setitimer setjmp setvbuf siglongjmp sigsetjmp siprintf snprintf sprintf sscanf stat stat64
    statvfs statvfs64 stpcpy stpncpy strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup strlcat strlcpy
    strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strrchr strspn strstr strtod strtof strtok
    strtok_r strtol strtold strtoll strtoul strtoull strxfrm swapcontext system times tmpfile tmpfile64 toascii uname
    ungetc unlink unsetenv utime utimes valloc vec_calloc vec_free vec_malloc vec_realloc vfork vfprintf vfscanf
    vprintf vscanf vsnprintf vsprintf vsscanf wcslen write
""".split()
_FUNCTIONS = frozenset([*LIBRARY, *_LIBC, *(name + suffix for name in _MATH for suffix in ("", "f", "l", "f128"))])
_RUNTIME = re.compile(
    r"_Z(?:n[wa][jm]|d[la]Pv|St9terminatev)|\?\?(?:[23]|_[UV])@|_Unwind_|objc_|omp_[gsi]|_except_handler[34]$"
    r"|_Qp?_|_a(?:ll|ull)(?:div|mul|rem)$|\.(?:u?div|u?rem|umul)$|@@[A-Z0-9@]+B$|hexagon_memcpy_|llvm_gc(?:da|ov)_"
    r"|clang\.arc\.|_tl[sv]_|(?:_fltused|_gp_disp|_TLS_MODULE_BASE_)$"
    r"|(?:emscripten_longjmp|emscripten_return_address|llvm_eh_typeid_for)$"
    r"|(?:rust_eh_personality|ProcessCLRException|gc\.safepoint_poll|llvm_gc_root_chain)$"
)
_HELPERS = re.compile(
    r"__(?:[a-z]+(?:[bdhkstx]f|[dhqst]i)[234]?(?:vfp)?|[a-z0-9]+[df][24]|memcpy_4|[a-z0-9]+_(?:chk|finite|stret)"
    r"|[ds]to[iu]64|[iu]64to[ds]|(?:sin|cos|sincos)pif?|exp10f?|strn?dup|strtok_r|bzero|fentry__|morestack\w*"
    r"|_(?:bzero|mem[a-z]+|str[a-z]+)(?:64)?|_?(?:chkstk|tls_get_)\w*|\w+_personality_\w+|CxxFrameHandler[34]"
    r"|C_specific_handler|guard_\w+|clear_cache|dso_handle|size_returning_new\w*|small_\w*printf"
    r"|(?:aarch64|aeabi|arm|atomic|cxa|cyg_profile|emutls|gcc|gnu|hexagon|kmpc|llvm|mips16|mspabi|nvvm|riscv|rt"
    r"|safestack|sanitizer|security|ssp|stack|svml|sync|wasm|x86|(?:a|df|hwa|m|t|ub)san)_\w+)$"
)
"""What a pass or a code generator calls or knows, even where it is `internal`, as a linked-in runtime is."""
_VECTOR_MATH = re.compile(rf"_ZGV[a-z][MN]|Sleef_|_simd_|amd_vr[ds]|armpl_s?v|v(?:{'|'.join(_MATH)})f$")
"""A vectorizer that is given such a library calls these. It knows nothing of the calls that are there already."""
_OPENCL_STEMS = (*_MATH, *"acospi asinpi atanpi atan2pi tanpi pown powr rootn rsqrt mad recip divide".split())
_OPENCL_MATH = tuple(f"_Z{len(way + stem)}{way}{stem}" for way in ("", "native_", "half_") for stem in _OPENCL_STEMS)
"""AMDGPU's passes fold calls to these, even where the module defines them."""
_LABELS = re.compile(
    r"\.L|(?:CPI|JTI|PC)[0-9]+_[0-9]+$|(?:GCC_except_table|line_table_start|func_(?:[gl]ep|toc)|SJLJEH)[0-9]+$"
    r"|.+\$(?:local|pb|poff|frame_escape_[0-9]+|parent_frame_offset)$|DW\.ref\.|.+\.DW\.stub$|\?(?:catch|dtor)\$"
    r"|_(?:real|[xyz]mm)@|_ehhandler\$"
    r"|\.(?:l?(?:data|bss|rodata)|l?text|[st](?:data|bss)|(?:init|fini)_array|[cd]tors|gcc_except_table|eh_frame)(?:\.|$)"
    r"|\.(?:note\.|debug_|llvm[._]|comment$|stack_sizes$)|\.(?:symtab|strtab|group)$|\.(?:rela?|crel)\."
    r"|rel\.ro(?:\.|$)|xray_(?:instr_map|fn_idx)$|amdgpu\.max_|@feat\.00$"
)
"""What an assembler keeps to itself, the labels that a code generator makes, less the private prefix, and its sections,
each of which is a symbol on ELF. A variable `rel.ro` with a section of its own is in `.data.rel.ro`, and read-only."""
_MADE = re.compile(
    r"(.+?)(?:\.(?:kd|(?:num|numbered|uses|has)_\w+|private_seg_size|lazy_pointer|stub_helper)|_param_[0-9]+)"
)
"""What a code generator makes from a function's name: AMDGPU's resources, Mach-O's ifunc stubs and PTX's parameters."""
_OF_A_TARGET = re.compile(r"[.$][A-Za-z_]\w*")
"""How each target's own sections, tables and markers start: `.toc`, `.ARM.exidx`, `$cppxdata$f`. No list has all."""
_OPERAND_WORDS = re.compile(
    r"[a-z]{2}|[a-z]{1,4}[0-9]+[a-z]{0,2}(?:\.\w+)?|[re](?:[a-d]x|[sd]i|[sbi]p|iz)|(?:[sd]i|[sb]p)l|[wx]zr|[ws]sp|zero"
    r"|[er]?flags?|dirflag|[a-z]{1,3}(?:sr|cr)|and|xor|not|mod|sh[lr]|ls[lr]|ror|rrx|offset|\$.*",
    re.IGNORECASE,
)
"""What may be a register or an operator, where those have no sign of their own."""
_UNQUOTED = re.compile(r"(?:[0-9][\w$.]*|\.|)", re.ASCII)
"""Symbols that LLVM prints bare, and that an assembler reads as a number, as the current place, or as nothing."""
_STREAMS = ("stdin", "stdout", "stderr", "errno", "environ")
_ENTRIES = ("main", "wmain", "WinMain", "wWinMain", "DllMain", "_start", "_init", "_fini")
_LINKER = re.compile(r"__|section\$|segment\$|(?:_GLOBAL_OFFSET_TABLE_|_DYNAMIC|_etext|_edata|_end)$")
_SECTIONS = (".text", ".data", ".bss", ".rodata")
_METADATA = re.compile(
    r"(?:llvm|amdgpu|cfi|clang|dx|hipe|hlsl|nvvm|nvvmir|omp_offload|opencl|spirv|spv|wasm)\.|aliases$|symvers$"
)
_TYPES = re.compile(r"(?:dx|opencl|spirv)\.")


def gets_a_prefix(name: str, definition: Definition | None) -> bool:
    """A private symbol does, unless it has `\\01`."""
    return getattr(definition, "linkage", "") == "private" and name[:1] != "\x01"


def made_from(name: str) -> set[str]:
    """The names of the functions for which a code generator may define this symbol."""
    return {made[1] for made in map(_MADE.fullmatch, stems(name)) if made}


def _is_the_assemblers(name: str, definition: Definition | None, prefixed: bool = False) -> bool:
    """A name such as `.omp_outlined.` may keep the first word that it has."""
    if _LABELS.match(name):
        return True
    if prefixed:
        return name == "TOC"
    own = _OF_A_TARGET.match(bare(getattr(definition, "name", "@")))
    return bool(_OF_A_TARGET.match(name)) and not (own and name.startswith(own[0]))


def _symbol_meaning(name: str, definition: Definition | None, arriving: bool, prefixed: bool) -> str | None:
    is_local = isinstance(definition, GlobalValue) and definition.is_local
    is_data = isinstance(definition, Variable) and definition.kind in ("global", "constant")
    if (name in _FUNCTIONS or _RUNTIME.match(name)) and (arriving or not is_data):
        return "LLVM and the runtime library"
    if arriving and _VECTOR_MATH.match(name):
        return "the libraries of vector mathematics"
    if arriving and name.startswith(_OPENCL_MATH):
        return "OpenCL's library"
    if arriving and _is_the_assemblers(name, definition, prefixed):
        return "the assembler"
    if name in (*_STREAMS, *_ENTRIES) and not is_local:
        return "the C runtime"
    if (_LINKER.match(name) and (arriving or not is_local)) or _HELPERS.match(name) or name in _SECTIONS:
        return "the compiler and the linker"
    return None


def is_misread(name: str, definition: Definition | None, *, bare_registers: bool = False) -> bool:
    """In assembly text. An object file can hold any name."""
    if gets_a_prefix(name, definition):
        return False
    name = name.removeprefix("\x01")
    return bool(_UNQUOTED.fullmatch(name) or (bare_registers and _OPERAND_WORDS.fullmatch(name)))


def is_unwritable(name: str, definition: Definition | None, triple: str) -> bool:
    """PTX is only ever text, and has no quotes. LLVM respells the names of local symbols for it, and no others."""
    is_local = isinstance(definition, GlobalValue) and definition.is_local
    return triple.startswith("nvptx") and not is_local and not re.fullmatch(r"(?![0-9])[\w$]+", name, re.ASCII)


def meaning(name: str, definition: Definition | None, *, arriving: bool = False) -> str | None:
    """To whom a top-level name means something, as that of `definition`: its own, or one that is `arriving`."""
    if name[0] == "!":
        return "LLVM" if _METADATA.match(unquote(f'"{name[1:]}"')) else None
    if name[0] == "%":
        return "LLVM's targets" if _TYPES.match(bare(name)) else None
    if name[0] == "$":
        symbol = bare(name).removeprefix("\x01")
        return "the assembler" if arriving and _is_the_assemblers(symbol, definition) else None
    if name[0] != "@":
        return None
    if bare(name).startswith("llvm."):
        return "LLVM"
    prefixed = gets_a_prefix(bare(name), definition)
    found = (_symbol_meaning(stem, definition, arriving, prefixed) for stem in sorted(stems(bare(name))))
    return next(filter(None, found), None)
