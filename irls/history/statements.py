"""A print as a list of statements, each with its shape and the local names that fill it."""

import re
from typing import NamedTuple

from irls.grammar.lexer import NAME
from irls.history.forms import unnumbered
from irls.history.prints import LABEL, Print

LOCAL = re.compile(rf'(%{NAME})|"[^"]*+"')
_RESULT = re.compile(rf"  (%{NAME}) = ")
_OPCODE = re.compile(r"\s*+(?:(?:must|no)?tail )?(#?\w*)")
_CALLEE = re.compile(rf"(@{NAME})\(")
_GLOBAL = re.compile(f"@{NAME}")
NO_INSTRUCTION = frozenset({"label", "parameter", "define", "attributes"})


class Statement(NamedTuple):
    op: str
    """An opcode, the name of a debug record, or one of `NO_INSTRUCTION`."""
    name: str
    """What it defines, if anything."""
    text: str
    """Empty for a parameter, and for the label of an entry block that has none. A label has no comment."""
    start: int
    shape: str = ""
    """Its text without local names, and without the numbers of metadata and groups."""
    uses: tuple[str, ...] = ()
    """Types such as `%struct.S` among them."""
    target: str = ""
    """The global that it calls, loads or stores to."""

    @property
    def is_instruction(self) -> bool:
        return self.op not in NO_INSTRUCTION and self.op[:1] != "#"


def _statement(text: str, start: int) -> Statement:
    result = _RESULT.match(text)
    rest = text[result.end() :] if result else text.lstrip()
    opcode = _OPCODE.match(rest)
    op = opcode[1] if opcode else ""
    targets = (_GLOBAL if op in ("load", "store") else _CALLEE).findall(rest)
    shape = unnumbered(LOCAL.sub(lambda found: "%" if found[1] else found[0], rest))
    uses = tuple(filter(None, LOCAL.findall(rest)))
    return Statement(op, result[1] if result else "", text, start, shape, uses, targets[-1] if targets else "")


def statements_of(shown: Print) -> list[Statement]:
    """Each block starts with a label. A loop's exit block, which is printed once for each edge, is given once."""
    header = shown.entity.header if shown.entity else None
    parameters = [each.name for each in header.parameters] if header else []
    found = [Statement("parameter", name, "", shown.start) for name in parameters]
    if shown.attributes:
        comment = f"; Function Attrs: {shown.attributes}"
        found.append(Statement("attributes", "", comment, shown.start, comment))
    labels: set[str] = set()
    is_in_block = is_repeat = False
    for start, line in shown.lines():
        if line.startswith("define "):
            found.append(_statement(line, start))
        elif label := LABEL.match(line):
            is_in_block, is_repeat = True, label[1] in labels
            labels.add(label[1])
            found += [] if is_repeat else [Statement("label", f"%{label[1]}", f"{label[1]}:", start)]
        elif not line.startswith("  "):
            is_in_block = is_repeat = False
        elif not is_repeat:
            if not is_in_block:
                number = sum(name[1].isdigit() for name in parameters)
                found.append(Statement("label", f"%{number}" if header else "", "", start))
                is_in_block = True
            if line[2:3] in (" ", "]") and line.lstrip()[:1] != "#" and found[-1].op != "label":
                found[-1] = found[-1]._replace(text=f"{found[-1].text}\n{line}")
            else:
                found.append(Statement("", "", line, start))
    return [each if each.op else _statement(each.text, each.start) for each in found]
