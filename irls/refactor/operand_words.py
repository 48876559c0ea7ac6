"""The words that an assembler reads as a register or a keyword, where those have no sign of their own.

A target that has a row is held to that row, which a test compares with LLVM's assembler. On any other, all that has
the shape of a register may be one.
"""

import re

from irls.ir.triples import ANY_X86

_SHIFTS = r"ls[lr]|as[lr]|ror|rrx|msl"
_AARCH64 = (
    r"(?:(?:[bhsdqvwxzp]|pn|zt|ip)[0-9]+|w?sp|[wx]zr)(?:_hi|\.[\w.]*)?|za(?:[0-9]+[hv]?)?(?:\.\w+)?"
    rf"|fp|lr|vg(?:x[24])?|ffr|fp[cms]r|nzcv|[su]xt[bhwx]|mul|{_SHIFTS}"
)
_ARM = (
    r"(?:[rsdqavcp]|cr|mvfr)[0-9]+|sp|lr|pc|ip|fp|s[bl]|zr|vpr|[acs]psr(?:_\w+)?|itstate|ra_auth_code"
    rf"|fp(?:scr(?:_\w+)?|exc|sid|inst2?|cxtn?s)|{_SHIFTS}"
)
_BPF = (
    r"[rw][0-9]+|(?:[su]|[bl]e|bswap)(?:8|16|32|64)|ll|s|skb|goto|atomic_fetch_\w+|(?:cmp)?xchg(?:32_32|_64)"
    r"|addr_space_cast|load_acquire|store_release"
)
_INTEL = (
    r"[a-d][hl]|[c-gs]s|[re]?(?:[a-d]x|[sd]i|[sbi]p)|[re]iz|(?:[sd]i|[sb]p)l|r[0-9]+[bwd]?"
    r"|(?:[txyz]?mm|[cd]r|db|k|bnd|fp|st)[0-9]+|st|ssp|[er]?flags|dirflag|fp[cs][rw]|mxcsr|tmmcfg|[fg]s\.base"
    r"|and|x?or|not|mod|sh[lr]|eq|ne|[lg][et]|offset|length|size|type"
    r"|t?byte|(?:[dfqxo]|[xyz]?mm)?word|float|double|long"
)
_ANY_SHAPE = r"[a-z]{2}|[a-z]{1,4}[0-9]+[a-z]{0,2}(?:\.\w+)?|[a-z]{1,3}(?:sr|cr)|zero|flag"

_BY_TRIPLE = (
    (r"aarch64|arm64", _AARCH64),
    (r"arm|thumb", _ARM),
    (r"bpf", _BPF),
    (ANY_X86, _INTEL),
    (r"", "|".join((_ANY_SHAPE, _AARCH64, _ARM, _BPF, _INTEL))),
)


def may_be_reserved(name: str, triple: str) -> bool:
    """On x86 that is said of Intel's dialect. A leading `$` marks a register or a number on many targets."""
    words = next(words for target, words in _BY_TRIPLE if re.match(target, triple))
    return name[:1] == "$" or bool(re.fullmatch(words, name, re.IGNORECASE))
