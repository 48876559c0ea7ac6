"""The symbols that LLVM knows by name. It folds calls to them, and emits new calls that bind to whatever has the name,
an `internal` function included.

No list of them is complete, so a name that is merely set aside for the toolchain may be one too.
"""

import re

from irls.analysis.solve.libcalls import LIBRARY

MATH = """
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
_FUNCTIONS = frozenset([*LIBRARY, *_LIBC, *(name + suffix for name in MATH for suffix in ("", "f", "l", "f128"))])
_RUNTIME = re.compile(
    r"_Z(?:n[wa][jm]|d[la]Pv|St9terminatev)|\?\?(?:[23]|_[UV])@|_Unwind_|objc_|omp_[gsi]|_except_handler[34]$"
    r"|_Qp?_|_a(?:ll|ull)(?:div|mul|rem)$|\.(?:u?div|u?rem|umul)$|@@[A-Z0-9@]+B$|hexagon_memcpy_|llvm_gc(?:da|ov)_"
    r"|clang\.arc\.|_tl[sv]_|(?:_fltused|_gp_disp|_TLS_MODULE_BASE_)$"
    r"|(?:emscripten_longjmp|emscripten_return_address|llvm_eh_typeid_for)$"
    r"|(?:rust_eh_personality|ProcessCLRException|gc\.safepoint_poll|llvm_gc_root_chain|inc_stack_0)$"
)
_HELPERS = re.compile(
    r"__(?:[a-z]+(?:[bdhkstx][cf]|[dhqst]i)[234]?(?:vfp)?|[a-z0-9]+[df][24]|memcpy_4"
    r"|[a-z0-9]+_(?:chk|finite|stret)"
    r"|[ds]to[iu]64|[iu]64to[ds]|(?:sin|cos|sincos)pif?|exp10f?|strn?dup|strtok_r|bzero|fentry__|morestack\w*"
    r"|_(?:bzero|mem[a-z]+|str[a-z]+)(?:64)?|_?(?:chkstk|tls_get_)\w*|\w+_personality_\w+|CxxFrameHandler[34]"
    r"|C_specific_handler|guard_\w+|clear_cache|dso_handle|size_returning_new\w*|small_\w*printf"
    r"|(?:aarch64|aeabi|arm|atomic|cxa|cyg_profile|emutls|gcc|gnu|hexagon|kmpc|llvm|mips16|mspabi|nvvm|riscv|rt"
    r"|safestack|sanitizer|security|ssp|stack|svml|sync|tls|wasm|x86|xray"
    r"|(?:a|df|hwa|m|t|ub)san)_\w+)$"
)
"""What a pass or a code generator calls or knows, even where it is `internal`, as a linked-in runtime is."""
_SET_ASIDE = re.compile(
    r"_(?!Z|R[A-Z])|(?:llvm|swift|objc|OBJC|ompx?|emscripten|wasm|hexagon|xray|OUTLINED_FUNCTION)_"
    r"|[gs]etTempRet0$|(?:save|test)Setjmp$"
)
"""C leaves a leading underscore to the implementation. A mangled name is the author's."""
_OF_A_FRONT_END = re.compile(
    r"_GLOBAL__(?:sub_)?[ID]_|__(?:cxx_global_|clang_call_terminate$|omp_outlined|const\.|dtor_|[a-zA-Z_]+__\.)"
)
"""What clang defines for the module's own use, and nothing looks up."""


def is_library(symbol: str) -> bool:
    """A function of the C library or of a language's runtime."""
    return symbol in _FUNCTIONS or bool(_RUNTIME.match(symbol))


def is_helper(symbol: str) -> bool:
    """One of the compiler's own."""
    return bool(_HELPERS.match(symbol))


def is_set_aside(symbol: str) -> bool:
    """For compilers and their runtimes, whether or not one is known to use it."""
    return bool(_SET_ASIDE.match(symbol)) and not _OF_A_FRONT_END.match(symbol)


def may_be_called(symbol: str) -> bool:
    """By a pass or a code generator, of its own accord."""
    return is_library(symbol) or is_set_aside(symbol)
