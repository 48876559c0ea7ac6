"""What irls knows of a function by its name: libc, C++ and Rust allocation, the OpenMP runtime, and intrinsics.

A signature is the result's letter, a colon, and a letter for each parameter:

    v void   i integer   d floating point   p any pointer   . variadic   ? anything
    n, r, w, m   a pointer that is not captured or freed, and is not accessed, read, written, or both
    N, R, W, M   the same, but it may come back in the result
    o, u         as w and m, but null asks for something else, so the call tells whether the pointer is null
    f            a pointer that is freed

A library function counts only where its declaration fits the signature. Deliberately not LLVM's table, which calls
`fclose` and `qsort` nofree, and stdio nounwind.
"""

from typing import NamedTuple

from irls.analysis import meanings
from irls.analysis.solve import facts
from irls.analysis.solve.facts import CALLS_BACK, FREES, HANGS, RECURSES, RETURNS, SYNCS, UNWINDS, Behaviour, Fate
from irls.ir.types import Type


class Allocator(NamedTuple):
    """Its kind is `alloc`, `duplicate`, `realloc` or `free`.

    `sizes` are the slots whose product is the size; `align` and `frees` are slots too.
    """

    kind: str
    family: str
    sizes: tuple[int, ...] = ()
    align: int | None = None
    frees: int | None = None
    contents: str = "uninitialized"
    """Or `zeroed`, or "" where it is neither."""


class Routine(NamedTuple):
    signature: str
    behaviour: Behaviour
    allocator: Allocator | None = None


_ACCESS = {"n": 0, "r": facts.READ, "w": facts.WRITE, "m": facts.READ_WRITE}
_ARGUMENTS = {letter: Fate(0, access, False) for letter, access in _ACCESS.items()}
_ARGUMENTS |= {k.upper(): Fate(facts.EVERYTHING << facts.RET, access, False) for k, access in _ACCESS.items()}
_ARGUMENTS |= {k: Fate(facts.IS_NULL | facts.IS_NULL << facts.RET, _ACCESS[like], False) for k, like in ("ow", "um")}
_ARGUMENTS["f"] = Fate(0)
_KINDS = {"v": "void", "i": "int", "d": "float"}


def _entries(effects: int, memory: str, listing: str) -> dict[str, Routine]:
    """`listing` has signatures, each followed by the names that share it."""
    found, signature = {}, ""
    for word in listing.split():
        if ":" in word:
            signature = word
            continue
        arguments = tuple(_ARGUMENTS.get(letter, Fate()) for letter in signature[2:].rstrip("."))
        found[word] = Routine(signature, Behaviour(effects, facts.read_memory(memory), arguments))
    return found


def _precisions(names: str) -> str:
    return " ".join(f"{name} {name}f {name}l" for name in names.split())


_HEAP = "argmem: readwrite, inaccessiblemem: readwrite, errnomem: write"
_OUTSIDE = SYNCS | HANGS | RETURNS | CALLS_BACK | RECURSES
_MATH = "sqrt cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p erf"

_NUMBER_PARSERS = """i:pwi strtol strtoul strtoll strtoull __isoc23_strtol __isoc23_strtoul __isoc23_strtoll
    __isoc23_strtoull  d:pw strtod strtof strtold"""
# The parts of libstdc++'s containers that are compiled into the library. `memory/library.py` has what they do.
_LIST, _STRING = "_ZNSt8__detail15_List_node_base", "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"
_NODE = "St18_Rb_tree_node_base"
NUMBER_PARSERS = _entries(RETURNS, "none", _NUMBER_PARSERS).keys()
LIST_ROUTINES = _entries(
    RETURNS | HANGS,
    "readwrite",
    f"""v:p {_LIST}9_M_unhookEv {_LIST}10_M_reverseEv  v:pp {_LIST}7_M_hookEPS0_ {_LIST}4swapERS0_S1_
    v:ppp {_LIST}11_M_transferEPS0_S1_""",
)
TREE_WALKS = _entries(
    RETURNS | HANGS,
    "read",
    "p:p " + " ".join(f"_ZSt18_Rb_tree_{way}crementP{const}{_NODE}" for way in ("in", "de") for const in ("", "K")),
)
TREE_CHANGES = _entries(
    RETURNS | HANGS,
    "readwrite",
    f"v:ippp _ZSt29_Rb_tree_insert_and_rebalancebP{_NODE}S0_RS_  p:pp _ZSt28_Rb_tree_rebalance_for_eraseP{_NODE}RS_",
)
STRING_CHANGES = _entries(
    facts.ANY_EFFECT,
    "readwrite",
    f"""p:ppi {_STRING}9_M_appendEPKcm {_STRING}6appendEPKcm  p:piipi {_STRING}10_M_replaceEmmPKcm
    v:piipi {_STRING}9_M_mutateEmmPKcm  p:piiii {_STRING}14_M_replace_auxEmmmc  v:pii {_STRING}6resizeEmc
    v:pi {_STRING}7reserveEm {_STRING}9push_backEc  p:pp {_STRING}6appendEPKc {_STRING}pLEPKc  p:pi {_STRING}pLEc
    v:pii {_STRING}12_M_constructEmc""",
)
_CONST_STRING = _STRING.replace("_ZN", "_ZNK")
_FINDS = "4find 5rfind 13find_first_of 12find_last_of 17find_first_not_of 16find_last_not_of".split()
STRING_SEARCHES = _entries(
    RETURNS | HANGS,
    "read",
    f"i:pp {_CONST_STRING}7compareEPKc "
    + " ".join(f"i:ppii {_CONST_STRING}{find}EPKcmm  i:pii {_CONST_STRING}{find}Ecm" for find in _FINDS),
)
STRING_COMPARE, STRING_ERASE = f"{_CONST_STRING}7compareERKS4_", f"{_STRING}8_M_eraseEmm"
STRING_ASSIGN, STRING_CREATE = f"{_STRING}9_M_assignERKS4_", f"{_STRING}9_M_createERmm"
CALLING_BACK = _entries(
    facts.ANY_EFFECT, "readwrite", "v:piip qsort  p:ppiip bsearch  v:pip. __kmpc_fork_call __kmpc_fork_teams"
)

LIBRARY = {
    **LIST_ROUTINES,
    **TREE_WALKS,
    **TREE_CHANGES,
    **STRING_CHANGES,
    **STRING_SEARCHES,
    **CALLING_BACK,
    **_entries(RETURNS | HANGS, "read", f"i:pp {STRING_COMPARE}"),
    **_entries(RETURNS | HANGS, "readwrite", f"v:pii {STRING_ERASE}"),
    **_entries(facts.ANY_EFFECT, "readwrite", f"v:pp {STRING_ASSIGN}  p:nmi {STRING_CREATE}"),
    **_entries(
        RETURNS,
        "argmem: readwrite",
        """i:r strlen wcslen  i:ri strnlen  i:rr strcmp strspn strcspn  i:rri strncmp memcmp bcmp wmemcmp
        p:Ri strchr strrchr  p:Rii memchr memrchr  p:Rr strstr strpbrk  p:Wr strcpy stpcpy  p:Mr strcat
        p:Wri strncpy stpncpy memcpy memmove mempcpy  p:Mri strncat  p:Wii memset  v:wi bzero
        p:Ri strchrnul wcschr wcsrchr  p:Riri memmem  p:Wrii memccpy  i:rr wcscmp  i:rri wcsncmp  p:Wr wcscpy""",
    ),
    **_entries(RETURNS, "readwrite", "p:prm strtok_r"),
    **_entries(RETURNS | SYNCS, _HEAP, "i:wii posix_memalign"),
    **_entries(RETURNS, "read", "i:rr strcasecmp strcoll  i:rri strncasecmp  i:i tolower toupper isalpha isspace"),
    **_entries(RETURNS, "read, errnomem: readwrite", "i:r atoi atol atoll  d:r atof"),
    **_entries(
        RETURNS,
        "read, argmem: readwrite, errnomem: readwrite",
        _NUMBER_PARSERS,
    ),
    **_entries(
        RETURNS,
        "none",
        f"""i:i abs labs llabs isdigit isascii ffs htonl htons ntohl ntohs
        d:d {_precisions("fabs floor ceil trunc round")}  d:dd {_precisions("fmin fmax copysign")}""",
    ),
    **_entries(
        RETURNS,
        "errnomem: write",
        f"d:d {_precisions(_MATH)}  d:dd {_precisions('pow fmod atan2 hypot')}  d:di {_precisions('ldexp scalbn')}",
    ),
    **_entries(RETURNS, "argmem: write", f"d:dw {_precisions('frexp modf')}"),
    # A stream can block, takes a lock and can run a program's own callbacks. It frees the buffer of a memory stream as
    # that grows, and unwinds when its thread is cancelled.
    **_entries(
        facts.ANY_EFFECT,
        "readwrite",
        """i:r puts  v:r perror  i:i putchar  i: getchar  i:r. printf scanf __isoc99_scanf __isoc23_scanf
        i:mr. fprintf fscanf __isoc99_fscanf __isoc23_fscanf
        i:m fgetc getc ftell  i:u fflush  v:m rewind  i:im fputc putc ungetc  i:rm fputs  p:Wim fgets
        i:wiim fread  i:riim fwrite  i:mii fseek  p:rr fopen  i:f fclose""",
    ),
    # These may load a locale's converter or a time zone, and free the last one.
    **_entries(facts.ANY_EFFECT, "readwrite", "i:wirr strftime  i:m mktime  i:wri strxfrm  i:ori mbstowcs wcstombs"),
    **_entries(
        _OUTSIDE,
        "readwrite",
        """i:mr. sprintf  i:wir. snprintf  i:rr. sscanf __isoc99_sscanf __isoc23_sscanf  i:m feof ferror fileno
        v:m clearerr""",
    ),
    **_entries(facts.ANY_EFFECT & ~RETURNS, "readwrite", "v: abort  v:i exit _Exit"),
    **_entries(
        RETURNS,
        "inaccessiblemem: read",
        """i: omp_get_thread_num omp_get_num_threads omp_get_max_threads omp_in_parallel omp_get_level
        __kmpc_get_hardware_thread_id_in_block __kmpc_get_warp_size""",
    ),
    **_entries(RETURNS, "argmem: read, inaccessiblemem: read", "i:r __kmpc_global_thread_num"),
}


def _allocators(effects: int, memory: str, listing: str, allocator: Allocator) -> None:
    for name, known in _entries(effects, memory, listing).items():
        LIBRARY[name] = known._replace(allocator=allocator)


_LOCKS = RETURNS | SYNCS
_allocators(_LOCKS, _HEAP, "p:i malloc", Allocator("alloc", "malloc", (0,)))
_allocators(_LOCKS, _HEAP, "p:ii calloc", Allocator("alloc", "malloc", (0, 1), contents="zeroed"))
_allocators(_LOCKS, _HEAP, "p:ii aligned_alloc memalign", Allocator("alloc", "malloc", (1,), 0))
_allocators(_LOCKS, _HEAP, "p:r strdup  p:ri strndup", Allocator("duplicate", "malloc", contents=""))
_allocators(_LOCKS | FREES, _HEAP, "p:fi realloc reallocf", Allocator("realloc", "malloc", (1,), frees=0))
_allocators(_LOCKS | FREES, _HEAP, "p:fii reallocarray", Allocator("realloc", "malloc", (1, 2), frees=0))
_allocators(_LOCKS | FREES, _HEAP, "v:f free", Allocator("free", "malloc", frees=0))
_allocators(_LOCKS, _HEAP, "p:i __kmpc_alloc_shared", Allocator("alloc", "__kmpc_alloc_shared", (0,)))
_allocators(_LOCKS | FREES, _HEAP, "v:fi __kmpc_free_shared", Allocator("free", "__kmpc_alloc_shared", frees=0))
# A program can replace these with code that keeps the pointer, and `new` runs its handler when memory is short.
_REPLACEABLE = facts.ANY_EFFECT & ~UNWINDS
for _new, _delete in (("_Znw", "_ZdlPv"), ("_Zna", "_ZdaPv")):
    _family, _aligned = _new + "m", "St11align_val_t"
    _allocators(facts.ANY_EFFECT, "readwrite", f"p:i {_new}m {_new}j", Allocator("alloc", _family, (0,)))
    _allocators(facts.ANY_EFFECT, "readwrite", f"p:ii {_new}m{_aligned}", Allocator("alloc", _family, (0,), 1))
    _allocators(_REPLACEABLE, "readwrite", f"p:in {_new}mRKSt9nothrow_t", Allocator("alloc", _family, (0,)))
    _deletes = f"v:p {_delete}  v:pi {_delete}m {_delete}j {_delete}{_aligned}  v:pii {_delete}m{_aligned}"
    _allocators(_REPLACEABLE, "readwrite", _deletes, Allocator("free", _family, frees=0))
RUST_FAMILY = "__rust_alloc"
_RUST = Allocator("alloc", RUST_FAMILY, (0,), 1)
_allocators(_REPLACEABLE, "readwrite", "p:ii __rust_alloc", _RUST)
_allocators(_REPLACEABLE, "readwrite", "p:ii __rust_alloc_zeroed", _RUST._replace(contents="zeroed"))
_allocators(_REPLACEABLE, "readwrite", "p:piii __rust_realloc", Allocator("realloc", _RUST.family, (3,), 2, 0))
_allocators(_REPLACEABLE, "readwrite", "v:pii __rust_dealloc", Allocator("free", _RUST.family, frees=0))
FAMILIES = frozenset(known.allocator.family for known in LIBRARY.values() if known.allocator)
RESIZING = frozenset(name for name, known in LIBRARY.items() if known.allocator and known.allocator.kind == "realloc")
IRREPLACEABLE = ("malloc", "__kmpc_alloc_shared")
"""The families whose results are `noalias` without saying so. A program's own `new` may keep a copy."""
HEAP_ONLY = frozenset(
    """malloc_usable_size malloc_size malloc_zone_from_ptr _msize _aligned_msize _expand sallocx xallocx mi_usable_size
    tc_malloc_size __sanitizer_get_allocated_size""".split()
)
"""These ask the allocator about a block, and it has no record of a stack slot."""

RETURNING_TWICE = frozenset(
    "setjmp _setjmp __setjmp _setjmp3 _setjmpex sigsetjmp __sigsetjmp vfork getcontext savectx".split()
)
"""C compilers know these by name, so hand-written IR often leaves the attribute out."""
JUMPING = frozenset("longjmp _longjmp siglongjmp __longjmp_chk setcontext llvm.eh.sjlj.longjmp".split())
"""These end their callers' frames with neither a return nor an exception."""

INTRINSICS = {
    **_entries(RETURNS, "none", "?:n objectsize  ?:N ptrmask strip.invariant.group threadlocal.address"),
    **_entries(
        RETURNS,
        "argmem: readwrite",
        "?:wr memcpy memmove memcpy.inline  ?:w memset memset.inline  ?:mm lifetime.start lifetime.end",
    ),
    **_entries(RETURNS, "readwrite", "?:m va_start va_end  ?:mm va_copy  ?: stacksave stackrestore"),
    **_entries(RETURNS, "inaccessiblemem: readwrite", "?:N launder.invariant.group"),
    **_entries(RETURNS, "argmem: read, inaccessiblemem: readwrite", "?:r prefetch"),
    **_entries(HANGS, "inaccessiblemem: write", "?: trap ubsantrap"),
}
"""Those of which the LangRef says more than their attributes do."""
MEMORY_INTRINSICS = meanings.words("facts", "transfers")
VOLATILE_SLOT = dict.fromkeys((*MEMORY_INTRINSICS, "experimental.memset.pattern"), -1)
VOLATILE_SLOT |= {"matrix.column.major.load": 2, "matrix.column.major.store": 3}


def library_function(name: str, type_: Type) -> Routine | None:
    known = LIBRARY.get(name)
    if known is None or known.signature.endswith(".") != type_.flag:
        return None
    kinds = [_KINDS.get(letter, "ptr") for letter in known.signature.replace(":", "").rstrip(".")]
    return known if kinds == [part.kind for part in type_.parts] else None
