"""Seeds, and changes to them. Every change is a function of the text and a random generator alone."""

import re
from pathlib import Path
from random import Random

from irls.document import Document
from irls.grammar import lexer
from irls.ir import words

PROJECT = Path(__file__).resolve().parents[1]
MOST_BYTES = 4096
ODD_NUMBERS = ["0", "1", "-1", "3", "64", "4294967296", "-9223372036854775808", "18446744073709551616", "9" * 30]
ODD_TYPES = "i1|i8|i64|i4096|ptr|i8*|ptr addrspace(1)|<2 x ptr>|<vscale x 2 x i8>|{}|void|token|label|metadata|half"
ODD_VALUES = ["null", "undef", "poison", "zeroinitializer", "none", "true", "0", "1.5", "{}", "[]", "!{}", 'c""']
ODD_CHARACTERS = [*'\0\t\r\n\f "\\{}()[]<>,*%@!#$^;:=|-.09xé😀\ufeff\u2028\udc80', "/*", "*/", "...", "\r\n"]
_WORDS = words.OPCODES, words.PARAMETER_ATTRIBUTES, words.FUNCTION_ATTRIBUTES, words.LINKAGES
VOCABULARY = [*map(sorted, _WORDS), ODD_TYPES.split("|"), ODD_VALUES]


def seeds() -> list[str]:
    """Each entity of the project's own files, with the others that it names: small inputs run fastest."""
    found = set()
    for file in (file for folder in ("examples", "tests") for file in (PROJECT / folder).rglob("*.ll")):
        written = file.read_bytes().decode("utf-8", "surrogateescape")
        text = re.sub(r"(?m)^\s*;.*\n|\s+; .*", "", written)
        found |= {written if "CHECK" in written or "IR Dump" in written else text}
        for module in Document.parse(text).modules:
            for first in module.entities:
                needed, size = [first], 0
                for entity in needed:
                    if (size := size + len(entity.text)) >= MOST_BYTES:
                        break
                    named = (module.find(name) for name in re.findall(r'[%@!#$](?:[-\w.$]+|"[^"]*")', entity.text))
                    needed += [other for other in dict.fromkeys(named) if other and other not in needed]
                found.add("".join(entity.text for entity in needed))
    return sorted(seed for seed in found if len(seed) < MOST_BYTES)


def roughly(text: str, other: str, chance: Random) -> str:
    """Any change. Those to characters seldom get past the parser, so most are to whole tokens and lines."""
    lines, way = text.split("\n"), chance.randrange(12)
    at = chance.randrange(len(lines))
    tokens = list(lexer.scan(line := lines[at]))
    if way < 2:
        start = chance.randint(0, len(line))
        lines[at] = line[:start] + chance.choice(ODD_CHARACTERS) * way + line[start + chance.randrange(1 - way, 3) :]
    elif way == 2:
        lines.insert(chance.randrange(len(lines)), lines.pop(at))
    elif way == 3:
        lines[at : at + 1] = [line] * chance.choice([0, 2])
    elif way == 4 or not tokens:
        lines.insert(at, chance.choice(other.split("\n")))
    else:
        token = chance.choice(tokens)
        if way < 7:
            near = lexer.scan(chance.choice(lines if way == 5 else other.split("\n")))
            choices = [each.text for each in near if each.kind == token.kind] or [""]
        elif way == 7:
            choices = [f"{chance.choice(chance.choice(VOCABULARY))} {token.text}", ""]
        elif way == 8:
            donor = chance.choice(other.split("\n")).split(" ")
            start = chance.randrange(len(donor))
            choices = [" ".join(donor[start : start + chance.randint(1, 4)])]
        elif token.kind == "integer":
            choices = ODD_NUMBERS
        else:
            choices = next((kin for kin in VOCABULARY if token.text in kin), ODD_VALUES)
        lines[at] = line[: token.start] + chance.choice(choices) + line[token.end :]
    return "\n".join(lines)[:MOST_BYTES]
