"""Prints `irls/ir/intrinsics.txt` from the table that LLVM's development package installs.

python tests/ir/intrinsic_table.py > irls/ir/intrinsics.txt
"""

import json
import re
import sys
import textwrap
from pathlib import Path

SOURCE = Path("/usr/include/llvm-22/llvm/IR/IntrinsicImpl.inc")
HEADING = "The intrinsics of LLVM 22, printed by tests/ir/intrinsic_table.py. intrinsics.py gives the format."
LOCATIONS = ("argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1")
ACCESSES = ("none", "read", "write", "readwrite")
ON_PARAMETERS = ("captures", "readnone", "readonly", "writeonly", "noundef", "returned")
ON_RESULTS = ("noalias",)


def between(text, opening, closing):
    return text.partition(opening)[2].partition(closing)[0]


def memory(bits):
    accesses = {location: ACCESSES[bits >> 2 * at & 3] for at, location in enumerate(LOCATIONS)}
    default = accesses.pop("")
    return ", ".join([default, *(f"{location}: {each}" for location, each in accesses.items() if each != default)])


def attribute_sets(switch):
    found = {}
    for number, case in re.findall(r"case (\d+):(.*?)\}\);", switch, re.DOTALL):
        attributes = found[int(number)] = dict.fromkeys(sorted(map(str.lower, re.findall(r"Attribute::(\w+)\)", case))))
        if "CaptureInfo::none" in case:
            attributes["captures"] = "none"
        if bits := re.search(r"createFromIntValue\((\d+)", case):
            attributes["memory"] = memory(int(bits[1]))
    return found


def intrinsics(text):
    """Each name, whether it is overloaded, and its attributes."""
    of_functions = attribute_sets(between(text, "getIntrinsicFnAttributeSet(", "IntrinsicsToAttributesMap"))
    of_positions = attribute_sets(between(text, "getIntrinsicArgAttributeSet(", "getIntrinsicFnAttributeSet"))
    pairs, spans = (
        [(int(a), int(b)) for a, b in re.findall(r"\{(\d+), (\d+)\}", between(text, table, "};"))]
        for table in ("ArgAttrIdTable[]", "ArgAttributesInfoTable[]")
    )
    masks = between(text, "OTable[] = {", "};").split(",")
    for number, (own, span, name) in enumerate(re.findall(r"(\d+) << 8 \| (\d+), // llvm\.(\S+)", text), 1):
        start, count = spans[int(span)]
        positions = {}
        for position, held in pairs[start : start + count]:
            kept = ON_PARAMETERS if position else ON_RESULTS
            if attributes := {word: value for word, value in of_positions[held].items() if word in kept}:
                positions[position] = attributes
        yield name, f"(1<<{number % 8})" in masks[number // 8], [of_functions.get(int(own), {}), positions]


def table():
    paragraphs = {}
    for name, overloaded, attributes in intrinsics(SOURCE.read_text()):
        stem = re.match(r"(?:\w+\.){0,3}", name)[0]
        stems = paragraphs.setdefault(json.dumps(attributes), {})
        stems.setdefault(stem, []).append(name.removeprefix(stem) + "*" * overloaded)
    blocks = [HEADING]
    for attributes, stems in paragraphs.items():
        listing = " ".join(f"{stem or '.'} {' '.join(endings)}" for stem, endings in stems.items())
        blocks.append(f"{attributes}\n{textwrap.fill(listing, 400)}")
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    sys.stdout.write(table())
