"""The `target datalayout` string, by the rules that every release has."""

import re

from irls.verify.faults import Fault, Faults, quote

_FORMS = {
    "[eE]": (".*", ""),
    "m": ("m:[aelmowx]", "`m:e`, or one of `a`, `l`, `m`, `o`, `w` and `x` after the colon"),
    "ni": (r"ni(?::0*[1-9]\d*)+", "`ni:` and address spaces other than 0"),
    "n": (r"n0*[1-9]\d*(?::0*[1-9]\d*)*", "`n` and widths, as in `n8:16:32`"),
    "p": (r"p[a-z]*\d*(?:\(\w+\))?:0*[1-9]\d*(?::\d+)+", "a size and an alignment, as in `p:64:64`"),
    "ve": ("ve", "`ve` alone"),
    "[ifv]": (r".\d*(?::\d+)+", "a size and an alignment, as in `i64:64`"),
    "a": (r"a0*(?::\d+)+", "an alignment, as in `a:0:64`"),
    "[AGPS]": (r".\d+(?:\(\w+\))?(?::.*)?", "a number after the letter"),
    "F": (r"F[in]\d+", "`Fi` or `Fn`, and an alignment"),
    "s": (".*", ""),
}
"""How a part starts, the whole of it, and that in words."""


def _objection(part: str) -> str:
    form = next((form for start, form in _FORMS.items() if re.match(start, part)), None)
    if form is None:
        return "a part such as `e`, `p:64:64` or `i64:64`"
    if not re.fullmatch(form[0], part, re.ASCII):
        return form[1]
    first, *rest = [int(re.sub(r"\(.*|\D", "", field)[:30] or 0) for field in part.split(":")]
    if part[0] in "pifvAGP" and first >= 2**24:
        return "a number below 2^24"
    alignments = {"p": rest[1:3], "S": [first], "F": [first]}.get(part[0], rest[:2] if part[0] in "ifva" else [])
    if any(bits % 8 or bits.bit_count() > 1 for bits in alignments) or (part[0] in "pifv" and alignments[:1] == [0]):
        return "alignments in bits that are a power of two of bytes"
    if len(alignments) == 2 and 0 < alignments[1] < alignments[0]:
        return "a preferred alignment that is no less than the required one"
    return ""


def layout_faults(text: str) -> Faults:
    for part in text.split("-") if text else ():
        if wanted := _objection(part):
            found = quote(part) if part else "an empty one"
            yield Fault("data-layout", f"In the data layout, expected {wanted}, found {found}", f'"{text}"')
            return
