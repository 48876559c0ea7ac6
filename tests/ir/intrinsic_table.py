"""Prints `irls/ir/intrinsics.txt` by asking the libraries of LLVM 22 and 23, which `clang-22` and `clang-23` link to.

python tests/ir/intrinsic_table.py > irls/ir/intrinsics.txt

An intrinsic that both have keeps only the promises that both make.
"""

import ctypes
import json
import re
import shutil
import subprocess
import sys
import textwrap
from ctypes import byref, c_bool, c_char_p, c_size_t, c_uint, c_void_p

COMPILERS = ("clang-22", "clang-23")
HEADING = "The intrinsics of LLVM 22 and 23, printed by tests/ir/intrinsic_table.py. intrinsics.py gives the format."
ACCESSES = ("none", "read", "write", "readwrite")
ON_PARAMETERS = ("captures", "readnone", "readonly", "writeonly", "noundef", "returned")
ON_RESULTS = ("noalias",)
WARNINGS = ("convergent", "noduplicate", "nomerge", "returns_twice", "strictfp")
"""These forbid something, so they stay if either release has them."""
FUNCTION, MOST_POSITIONS = 2**32 - 1, 64
LAST = b"llvm.xcore.zext"
"""LLVM numbers them by target, and then by name."""


class Text(ctypes.Structure):
    """A `StringRef`, and the start of a `std::string`."""

    _fields_ = (("data", c_void_p), ("size", c_size_t))

    def __str__(self):
        return ctypes.string_at(self.data, self.size).decode()


def ask(compiler):
    """Each name, whether it is overloaded, and its attributes as LLVM prints them. One process holds one release."""
    linked = subprocess.check_output(["ldd", shutil.which(compiler)], text=True)
    llvm = ctypes.CDLL(re.search(r"=> (\S+/libLLVM\S+)", linked)[1])

    def bind(symbol, result, *parameters):
        return ctypes.CFUNCTYPE(result, *parameters)((symbol, llvm))

    name_of = bind("_ZN4llvm9Intrinsic11getBaseNameEj", Text, c_uint)
    number_of = bind("LLVMLookupIntrinsicID", c_uint, c_char_p, c_size_t)
    is_overloaded = bind("_ZN4llvm9Intrinsic12isOverloadedEj", c_bool, c_uint)
    attributes_of = bind(
        "_ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEjPNS_12FunctionTypeE", c_void_p, c_void_p, c_uint, c_void_p
    )
    spell = bind("_ZNK4llvm13AttributeList11getAsStringB5cxx11Ejb", None, c_void_p, c_void_p, c_uint, c_bool)
    context = bind("LLVMContextCreate", c_void_p)()
    # The signature gives only the width of a `range`.
    integer = bind("LLVMInt64TypeInContext", c_void_p, c_void_p)(context)
    signature = bind("LLVMFunctionType", c_void_p, c_void_p, c_void_p, c_uint, c_bool)(
        integer, (c_void_p * MOST_POSITIONS)(*[integer] * MOST_POSITIONS), MOST_POSITIONS, False
    )
    found, string = {}, (Text * 2)()
    for number in range(1, number_of(LAST, len(LAST)) + 1):
        attributes, printed = c_void_p(attributes_of(context, number, signature)), []
        for position in (FUNCTION, *range(MOST_POSITIONS)):
            spell(string, byref(attributes), position, False)
            printed.append(str(string[0]))
        found[str(name_of(number)).removeprefix("llvm.")] = is_overloaded(number), printed
    return found


def parsed(printed):
    return {word: argument or None for word, argument in re.findall(r"(\w+)(?:\(([^)]*)\))?", printed)}


def accesses(memory):
    """By location, with "" for all that are not named."""
    parts = (part.rpartition(": ") for part in memory.split(", "))
    found = {"": 0} | {location: ACCESSES.index(access) for location, _, access in parts}
    if "target_mem" in found:
        found |= dict.fromkeys(("target_mem0", "target_mem1"), found.pop("target_mem"))
    return found


def joined(memories):
    each = [accesses(memory) for memory in memories]
    bits = dict.fromkeys(sorted(set().union(*each)), 0)
    for location in bits:
        for own in each:
            bits[location] |= own.get(location, own[""])
    default = bits.pop("")
    return ", ".join([ACCESSES[default], *(f"{at}: {ACCESSES[own]}" for at, own in bits.items() if own != default)])


def shared(printed):
    """Of one position in each release."""
    each = [parsed(own) for own in printed]
    kept = {word: value for word, value in each[0].items() if all((word, value) in own.items() for own in each)}
    if any("readnone" in own for own in each) and all(own.keys() & {"readnone", "readonly"} for own in each):
        kept |= {} if "readnone" in kept else {"readonly": None}
    if all("memory" in own for own in each):
        kept["memory"] = joined(own["memory"] for own in each)
    return dict(sorted((kept | {word: None for own in each for word in WARNINGS if word in own}).items()))


def attributes(printed):
    function, *rest = map(shared, zip(*printed, strict=True))
    positions = {}
    for position, held in enumerate(rest):
        if kept := {word: value for word, value in held.items() if word in (ON_PARAMETERS if position else ON_RESULTS)}:
            positions[position] = kept
    return [function, positions]


def table():
    releases = [json.loads(subprocess.check_output([sys.executable, __file__, each])) for each in COMPILERS]
    paragraphs = {}
    for name in sorted(set().union(*releases)):
        overloaded, printed = zip(*(release[name] for release in releases if name in release), strict=True)
        stem = re.match(r"(?:\w+\.){0,3}", name)[0]
        stems = paragraphs.setdefault(json.dumps(attributes(printed)), {})
        stems.setdefault(stem, []).append(name.removeprefix(stem) + "*" * any(overloaded))
    blocks = [HEADING]
    for heading, stems in paragraphs.items():
        listing = " ".join(f"{stem or '.'} {' '.join(endings)}" for stem, endings in stems.items())
        blocks.append(f"{heading}\n{textwrap.fill(listing, 400)}")
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    sys.stdout.write(json.dumps(ask(sys.argv[1])) if sys.argv[1:] else table())
