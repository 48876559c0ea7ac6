"""Names that mean something by themselves: to LLVM, to irls's own analyses, to the runtime or to the linker.

These are known, and refused. `ordinary` has the names that are known to mean nothing.
"""

import re

from irls.analysis.solve.runtime import MATH, is_helper, is_library
from irls.ir.definitions import Definition, GlobalValue, Variable
from irls.ir.symbols import stems
from irls.ir.values import bare, unquote
from irls.refactor.operand_words import may_be_reserved

_VECTOR_MATH = re.compile(rf"_ZGV[a-z][MN]|Sleef_|_simd_|amd_vr[ds]|armpl_s?v|v(?:{'|'.join(MATH)})f$")
"""A vectorizer that is given such a library calls these. It knows nothing of the calls that are there already."""
_OPENCL_STEMS = (*MATH, *"acospi asinpi atanpi atan2pi tanpi pown powr rootn rsqrt mad recip divide".split())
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
_POOL = re.compile(r"cst[0-9]+|str[0-9]+\.[0-9]+")
"""A constant with a section of its own would be in `.rodata.cst8` or `.rodata.str1.1`, which linkers merge."""
_MADE = re.compile(
    r"(.+?)(?:\.(?:kd|(?:num|numbered|uses|has)_\w+|private_seg_size|lazy_pointer|stub_helper)|_param_[0-9]+)"
)
"""What a code generator makes from a function's name: AMDGPU's resources, Mach-O's ifunc stubs and PTX's parameters."""
_OF_A_TARGET = re.compile(r"[.$][A-Za-z_]\w*")
"""How each target's own sections, tables and markers start: `.toc`, `.ARM.exidx`, `$cppxdata$f`. No list has all."""
_UNQUOTED = re.compile(r"(?:[0-9][\w$.]*|\.|)", re.ASCII)
"""Symbols that LLVM prints bare, and that an assembler reads as a number, as the current place, or as nothing."""
_PERSONALITY_ENDING = "rust_eh_personality"
"""Rust mangles this name, so LLVM knows it by its ending alone."""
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
    if (is_library(name) or name.endswith(_PERSONALITY_ENDING)) and (arriving or not is_data):
        return "LLVM and the runtime library"
    if arriving and _VECTOR_MATH.match(name):
        return "the libraries of vector mathematics"
    if arriving and name.startswith(_OPENCL_MATH):
        return "OpenCL's library"
    if arriving and (_is_the_assemblers(name, definition, prefixed) or (_POOL.fullmatch(name) and not prefixed)):
        return "the assembler"
    if name in (*_STREAMS, *_ENTRIES) and not is_local:
        return "the C runtime"
    if (_LINKER.match(name) and (arriving or not is_local)) or is_helper(name) or name in _SECTIONS:
        return "the compiler and the linker"
    return None


def is_misread(name: str, definition: Definition | None, *, bare_on: str | None = None) -> bool:
    """In assembly text. An object file can hold any name. `bare_on` is the triple, where registers have no sign."""
    if gets_a_prefix(name, definition):
        return False
    name = name.removeprefix("\x01")
    return bool(_UNQUOTED.fullmatch(name) or (bare_on is not None and may_be_reserved(name, bare_on)))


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
