"""Which intrinsic a name stands for, and the attributes that LLVM gives it in place of those of its declaration.

`intrinsics.txt` has a paragraph for each set of attributes. Its first line is JSON: the function's attributes, then
those of the result (0) and the parameters (from 1), as far as an analysis reads them. Names follow. A word that ends
in a dot begins the names after it, and `*` marks an intrinsic that takes type suffixes.
"""

import json
import re
from collections.abc import Collection, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from irls.ir.instructions import Attributes
from irls.ir.values import bare

_TYPE_SUFFIX = re.compile(r"\.(?:(?:[pifva]|nxv|bf|ppcf)\d|sl?_|x86amx|isVoid)")
_RENAMED = {
    "flt.rounds": "get.rounding",
    "dbg.addr": "dbg.declare",
    "experimental.stepvector": "stepvector",
    "experimental.vector.splice": "vector.splice.left",
    "vector.splice": "vector.splice.left",
    **{f"experimental.vector.{n}": f"vector.{n}" for n in "insert extract reverse interleave2 deinterleave2".split()},
}
"""Names that LLVM upgrades to an intrinsic with the same attributes."""


class Intrinsic(NamedTuple):
    attributes: Attributes
    positions: Mapping[int, Attributes]
    overloaded: bool


@cache
def _table() -> dict[str, Intrinsic]:
    found = {}
    for paragraph in files("irls.ir").joinpath("intrinsics.txt").read_text("utf-8").split("\n\n")[1:]:
        heading, _, listing = paragraph.partition("\n")
        attributes, written = json.loads(heading)
        positions = {int(position): held for position, held in written.items()}
        plain, overloaded, stem = Intrinsic(attributes, positions, False), Intrinsic(attributes, positions, True), ""
        for word in listing.split():
            if word[-1] == ".":
                stem = word.lstrip(".")
            elif word[-1] == "*":
                found[stem + word[:-1]] = overloaded
            else:
                found[stem + word] = plain
    return found | {old: found[new] for old, new in _RENAMED.items()}


def families() -> Collection[str]:
    return _table().keys()


def is_intrinsic(name: object) -> bool:
    return type(name) is str and name.startswith(("@llvm.", '@"llvm.'))


@lru_cache(maxsize=4096)
def family(name: str) -> str:
    """`memcpy` for `@llvm.memcpy.p0.p0.i64`. A suffix on one that is not overloaded makes it another function.

    The longest known name wins, since part of a name can look like a type: `@llvm.nvvm.add.rn.f16`.
    """
    whole, known = bare(name).removeprefix("llvm."), _table()
    bases = [whole[: suffix.start()] for suffix in _TYPE_SUFFIX.finditer(whole)]
    if whole in known or not bases:
        return whole
    base = next((base for base in reversed(bases) if base in known), bases[0])
    return base if base not in known or known[base].overloaded else whole


def intrinsic(name: str) -> Intrinsic | None:
    """By its family. None for one that neither LLVM 22 nor 23 has."""
    return _table().get(name)
