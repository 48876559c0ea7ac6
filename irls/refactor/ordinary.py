"""The top-level names that are known to mean nothing to LLVM. A rename from or to any other comes with a warning.

`reserved` lists what is known to mean something, and no such list is complete. What a toolchain makes or looks up is,
however, spelled so as to keep clear of a program's own names: with a sign, a leading or doubled underscore, or its
owner's prefix. So a plain word is harmless, except in a module whose runtime or target does not keep to that.
"""

import re
from collections.abc import Iterator

from irls.analysis.solve.runtime import is_set_aside
from irls.document import Module
from irls.ir.definitions import GlobalValue
from irls.ir.symbols import stems
from irls.ir.values import bare, is_numbered
from irls.refactor.reserved import gets_a_prefix, is_misread

_WORD = r"(?!.*__)[^\W_][\w -]*"
_MANGLED = r"_Z[\w$]+|_R[A-Z]\w+|_ZN[\w$.]+E|\?[\w?$@<>-]+"
_SYMBOL = re.compile(rf"(?:{_WORD}|{_MANGLED})(?:\.[0-9]+)*")
"""LLVM itself adds a number to make a name unique."""
_ENDING = re.compile(rf"\.{_WORD}")
_PRIVATE = re.compile(r"(?!.*(?:[A-Z][0-9]|[0-9]_[0-9]))[\w. -]+")
"""A private symbol has the prefix of a code generator's labels, which are numbered: `BB0_8`, `0_0_set_3`."""
_MARKS_REGISTERS = re.compile(r"$|x86_64|amd64|i[3-9]86|wasm|nvptx|riscv|mips|powerpc|ppc|sparc|s390x|.*-apple-")
"""Targets whose assembly tells a register from a symbol, by a sign on either or by its place. Or no target at all."""
_IN_PTX = re.compile(r".*[0-9]|[A-Z_]+")
"""PTX declares `param0`, `func_retval0` and `WARP_SZ` among the program's names."""
_OFFLOADING = ("@__kmpc_", "@__tgt_", "@omp_")


def _is_plain(module: Module, old: str, new: str) -> bool:
    symbol, former = bare(new), bare(old)
    if gets_a_prefix(symbol, module.scope.definition(old)):
        return bool(_PRIVATE.fullmatch(symbol))
    # Nothing is made from the old name any more, so `f.old` is free where `f` was.
    extends = symbol.startswith(former) and _SYMBOL.fullmatch(former) and _ENDING.fullmatch(symbol, len(former))
    return bool(extends or _SYMBOL.fullmatch(symbol))


def _symbol_doubts(module: Module, old: str, new: str) -> Iterator[str]:
    definition, triple = module.scope.definition(old), module.scope.triple
    for name in (old, new) if old[0] == "@" else (new,):
        if not gets_a_prefix(bare(name), definition) and all(map(is_set_aside, stems(bare(name)))):
            yield f"Names such as `{name}` are set aside for compilers and their runtimes, and LLVM may use this one."
    if not _is_plain(module, old, new):
        yield f"`{new}` is not a plain word, and a code generator may make or look up a symbol that is spelled so."
    if triple.startswith("nvptx") and _IN_PTX.fullmatch(bare(new)):
        yield f"PTX has names of its own that look like `{new}`, and one may hide it."
    if not _MARKS_REGISTERS.match(triple) and is_misread(bare(new), definition, bare_on=triple):
        yield f"This target's assembler may read `{new}` as a register or an operator. `llc -filetype=obj` does not."
    headers = (each.definition for each in module.functions if "gc" in each.text)
    if any(isinstance(header, GlobalValue) and "gc" in header.words for header in headers):
        yield "This module has a garbage collector, whose strategy may make or look up symbols of any name."


def _doubts(module: Module, old: str, new: str) -> Iterator[str]:
    if old[0] in "@$":
        yield from _symbol_doubts(module, old, new)
    elif old[0] == "!" and not is_numbered(old):
        for name in (old, new):
            if "." in name:
                yield f"Metadata with a dotted name such as `{name}` is usually there for some tool to look up."
    elif new.startswith("%struct.") and any(name.startswith(_OFFLOADING) for name in module.symbols):
        yield f"OpenMP's passes look up their runtime's structs by name, and may take `{new}` for one."


def doubt(module: Module, old: str, new: str) -> str:
    """Why a rename that nothing forbids is still not known to be harmless. Empty where it is."""
    return next(_doubts(module, old, new), "")
