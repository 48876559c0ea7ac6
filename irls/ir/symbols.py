"""How the assembler and the linker spell a global, so that two names in the text can be one symbol."""

import re

PREFIX = r"(?:__imp_|__real_|__wrap_|__emutls_[vt]\.)?(?:\.L|L\.\.|L#|[Ll$])?[_@#]?"
"""What object formats and linkers put before a name. `seed` is `_seed` on Mach-O, and `.Lseed` if private on ELF."""
_SUFFIX = r"(?:@.*|\$(?:local|stub|non_lazy_ptr))?"
_DECORATED = re.compile(r"\x01|#|__imp_|__real_|__wrap_|__emutls_|\.L|.+@")


def stems(symbol: str) -> set[str]:
    """The names that a symbol may be made from, which is more than itself only where it is spelled for the linker."""
    if not _DECORATED.match(symbol):
        return {symbol}
    symbol = symbol.removeprefix("\x01")
    tails = (symbol[cut:] for cut in range(min(len(symbol), 16)) if re.fullmatch(PREFIX, symbol[:cut]))
    return {stem for tail in tails for stem in (tail, re.sub(rf"(?<=.){_SUFFIX}$", "", tail, count=1))}
