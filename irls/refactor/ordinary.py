"""The top-level names that are known to mean nothing to LLVM. A rename from or to any other comes with a warning.

`reserved` lists what is known to mean something, and no such list is complete. What a toolchain makes or looks up is,
however, spelled so as to keep clear of a program's own names: with a sign, a leading or doubled underscore, or its
owner's prefix. So a plain word is harmless, except in a module whose runtime or target does not keep to that.
"""

import re
from collections.abc import Iterator
from itertools import product

from irls.analysis.solve.runtime import is_set_aside
from irls.document import Module
from irls.ir.definitions import Definition, GlobalValue, is_declaration
from irls.ir.symbols import stems
from irls.ir.triples import ANY_X86
from irls.ir.values import bare, is_numbered
from irls.refactor.hidden_names import finder
from irls.refactor.reserved import gets_a_prefix, is_misread, made_from

_WORD = r"(?!.*__)[^\W_][\w -]*"
_MANGLED = r"_Z[\w$]+|_R[A-Z]\w+|_ZN[\w$.]+E|\?[\w?$@<>-]+"
_SYMBOL = re.compile(rf"(?:{_WORD}|{_MANGLED})(?:\.[0-9]+)*")
"""LLVM itself adds a number to make a name unique."""
_ENDING = re.compile(rf"\.{_WORD}")
_PRIVATE = re.compile(r"(?!.*(?:[A-Z][0-9]|[0-9]_[0-9]))[\w. -]+")
"""A private symbol has the prefix of a code generator's labels, which are numbered: `BB0_8`, `0_0_set_3`."""
_MARKS_REGISTERS = re.compile(rf"$|{ANY_X86}|wasm|nvptx|riscv|mips|powerpc|ppc|sparc|s390x|.*-apple-")
"""Targets whose assembly tells a register from a symbol, by a sign on either or by its place. Or no target at all."""
_READS_QUOTES = re.compile(rf"$|{ANY_X86}|aarch64|arm|thumb")
"""Targets whose assembly takes a quoted symbol wherever it takes a bare one. Or no target at all."""
_UNQUOTED = re.compile(r"[\w$.]+", re.ASCII)
_ON_MIPS = re.compile(r"[0-9].*|[a-z]{2}|[a-z]{1,3}[0-9]+|zero|msa[a-z]+|hwr_\w+")
"""There the private prefix is `$`, with which the registers start too."""
_IN_PTX = re.compile(r".*[0-9]|[A-Z_]+")
"""PTX declares `param0`, `func_retval0` and `WARP_SZ` among the program's names."""
_INVOKER = re.compile(r"invoke_[vijfdVFX]+")
"""Emscripten's exceptions and `setjmp` call through these, one for each signature."""
_OFFLOADING = ("@__kmpc_", "@__tgt_", "@omp_")


def _is_plain(module: Module, old: str, new: str) -> bool:
    symbol, former = bare(new), bare(old)
    if gets_a_prefix(symbol, module.scope.definition(old)):
        return bool(_PRIVATE.fullmatch(symbol))
    # Nothing is made from the old name any more, so `f.old` is free where `f` was.
    extends = symbol.startswith(former) and _SYMBOL.fullmatch(former) and _ENDING.fullmatch(symbol, len(former))
    return bool(extends or _SYMBOL.fullmatch(symbol))


def _is_spelled_around(module: Module, name: str, stem: str) -> bool:
    """Whether a global's name has the shape of a symbol made from `stem`: `f.cold`, `.text.f` or `f$tlv$init`."""
    symbol = bare(name)
    if stem == symbol or stem not in symbol:
        return False
    if _SYMBOL.fullmatch(symbol):
        return stem in made_from(symbol)
    if gets_a_prefix(symbol, module.scope.definition(name)) and not symbol.startswith(stem) and "$" not in symbol:
        return False
    return bool(re.search(rf"(?:^|\W)[L_]*{re.escape(stem)}(?!\w)", symbol))


def _neighbour_doubts(module: Module, old: str, new: str) -> Iterator[str]:
    """A symbol that is made from the new name may be taken. One made from the old name may serve a declaration."""
    definition, former, stem = module.scope.definition, bare(old), bare(new)
    for other in (name for name in module.symbols if name[0] == "@" and name != old and not is_numbered(name)):
        if _is_spelled_around(module, other, stem):
            yield f"A code generator may make a symbol from `{new}` that is spelled like `{other}`."
        for made, base, word in () if is_numbered(old) else ((other, old, former), (old, other, bare(other))):
            if word and _is_spelled_around(module, made, word) and is_declaration(definition(made)):
                yield f"`{made}` is only declared, and may be a symbol that a code generator makes from `{base}`."


def _is_local(definition: Definition | None) -> bool:
    return isinstance(definition, GlobalValue) and definition.is_local


def _lookup_doubts(module: Module, old: str) -> Iterator[str]:
    """Of an external global. The name that is looked up may come from another file, or be put together in the run."""
    if found := finder(module):
        yield f"`{found}` finds symbols by name, and the program may ask it for `{old}` or for the new name."


def linked_doubts(module: Module, old: str, new: str) -> Iterator[str]:
    """Why a module that does not have the external global `old` may still depend on its name."""
    yield from _lookup_doubts(module, old)
    for other, name in product(module.symbols, (old, new)):
        if other[0] == "@" and not is_numbered(other) and not is_numbered(name):
            for made, base in ((other, name), (name, other)):
                stem = bare(base)
                if stem and _is_spelled_around(module, made, stem) and not _is_local(module.scope.definition(other)):
                    yield f"`{made}` may be a symbol that a code generator makes from `{base}`."


def _symbol_doubts(module: Module, old: str, new: str) -> Iterator[str]:
    definition, triple = module.scope.definition(old), module.scope.triple
    for name in (old, new) if old[0] == "@" else (new,):
        if not gets_a_prefix(bare(name), definition) and all(map(is_set_aside, stems(bare(name)))):
            yield f"Names such as `{name}` are set aside for compilers and their runtimes, and LLVM may use this one."
    if not _is_plain(module, old, new):
        yield f"`{new}` is not a plain word, and a code generator may make or look up a symbol that is spelled so."
    if triple.startswith("nvptx") and _IN_PTX.fullmatch(bare(new)):
        yield f"PTX has names of its own that look like `{new}`, and one may hide it."
    if triple.startswith("wasm") and _INVOKER.fullmatch(bare(new)):
        yield f"Emscripten's exceptions call a helper with a name like `{new}`, and would call this instead."
    if not _MARKS_REGISTERS.match(triple) and is_misread(bare(new), definition, bare_on=triple):
        yield f"This target's assembler may read `{new}` as a register or an operator. `llc -filetype=obj` does not."
    if triple.startswith("mips") and gets_a_prefix(bare(new), definition) and _ON_MIPS.fullmatch(bare(new)):
        yield f"MIPS assembly spells a private `{new}` like a register. `llc -filetype=obj` does not."
    if not _READS_QUOTES.match(triple) and not _UNQUOTED.fullmatch(bare(new)):
        yield f"`{new}` needs quotes, which this target's assembler may not read. `llc -filetype=obj` needs none."
    if old[0] == "@":
        yield from _neighbour_doubts(module, old, new)
        yield from () if _is_local(definition) else _lookup_doubts(module, old)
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
