"""The quick reading of C++ names agrees with the demangler, or gives up."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from irls.explain.demangling import plain_name
from irls.explain.sketches import sketch

NAMES = {
    "_Z1fv": "f()",
    "_ZL4stepPi": "step(…)",
    "_ZN1a1bE": "a::b",
    "_ZNSt6vectorIiSaIiEE9push_backEOi": "std::vector<…>::push_back(…)",
    "_ZNSt6vectorIiSaIiEED2Ev": "std::vector<…>::~vector()",
    "_ZNK3BoxILN1a4KindE3EEixEm": "Box<…>::operator[](…)",
    "_ZNK3BoxIL4Kind12EE2atB5cxx11Em": "Box<…>::at(…)",
    "_ZSt4moveIRA3_KcEOT_S3_": "std::move<…>(…)",
    "_ZZ4mainENKUlcE_clEc": "main(…)::{lambda}::operator()(…)",
    "_ZTV4Rect": "vtable for Rect",
    "_ZNKSt14_Bit_referencecvbEv": "std::_Bit_reference::operator bool()",
    "_ZNK3BoxIiEcvS0_Ev": "Box<…>…",
    "_ZNK3BoxcviEv": None,
    "_ZGVZ4mainE4once": "guard variable for main(…)::once",
    "_ZTv0_n24_N4RectD1Ev": "virtual thunk to Rect::~Rect()",
    "_ZZN1aIXadL_Z1fvEEE1gEvE1x": "a<…>…",
    "_ZN1aIXadL_Z1fvEEE1gEv": "a<…>…",
    "_ZN4core3fmt5write17h0123456789abcdefE": None,
    "_ZN1a99b": None,
    "main": None,
}


@pytest.mark.parametrize(("mangled", "wanted"), NAMES.items())
def test_a_name(mangled, wanted):
    assert sketch(mangled) == wanted


def test_a_damaged_name_never_raises():
    chance = random.Random(1)
    for _ in range(3000):
        letters = list(chance.choice(list(NAMES)))
        letters[chance.randrange(len(letters))] = chance.choice(["", "E", "I", "N", "L", "0", "9" * 5000, "Z", "é"])
        assert isinstance(sketch("".join(letters)), str | None)


def test_clangs_names_read_as_the_demangler_has_them(tool):
    source = Path(__file__).parents[1] / "allocations" / "sample.cpp"
    command = [tool("clang++-22"), "-S", "-emit-llvm", "-o", "-", source]
    names = set(re.findall(r"@(_Z[NS]\w+)\(", subprocess.check_output(command, text=True)))
    read = {name: found for name in names if (found := sketch(name)) and not re.search("operator|…$", found)}
    assert len(read) > len(names) * 0.7
    for name, found in read.items():
        assert re.sub(r"<…>|\(…?\)|(?<=std::)__cxx11::", "", found) == plain_name(f"@{name}")
