"""A function's body: instructions and blocks as small indices, with all else in side tables.

Spans are relative to the function's entity. Debug records stand apart from the instructions, so no analysis sees them.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter
from typing import NamedTuple

from irls.ir.cfg import Graph
from irls.ir.definitions import Parameter
from irls.ir.instructions import Form, Instruction
from irls.ir.types import VOID
from irls.ir.values import EMPTY_LOCAL, integer_value
from irls.ir.words import TERMINATORS
from irls.lazy import cached_property
from irls.text import Span


class Block(NamedTuple):
    name: str
    """Its number, where it has no label."""
    first: int
    stop: int
    """Its instructions are `range(first, stop)`."""
    label: Span | None
    """The span of `name:`."""


class Record(NamedTuple):
    """A debug record or a `uselistorder`, and the index of the instruction that follows it."""

    statement: Instruction
    before: int
    start: int
    end: int


@dataclass(eq=False)
class Body:
    parameters: tuple[Parameter, ...] = ()
    instructions: list[Instruction] = field(default_factory=list)
    names: list[str | None] = field(default_factory=list)
    """Each instruction's result, unwritten numbers included."""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    opening: int = 0
    """The offset just after `{`."""
    closing: int = 0
    """The offset of `}`, or of the end where it is missing."""
    broken: bool = False
    """Whether some statement, the header included, did not parse."""

    @cached_property
    def defs(self) -> dict[str, int]:
        """Name to the first instruction that defines it."""
        found = dict(zip(reversed(self.names), range(len(self.names) - 1, -1, -1), strict=True))
        found.pop(None, None)
        return found  # type: ignore[return-value]

    @cached_property
    def parameter_index(self) -> dict[str, int]:
        return {parameter.name: index for index, parameter in reversed(list(enumerate(self.parameters)))}

    @cached_property
    def labels(self) -> dict[str, int]:
        """Name to block."""
        return {block.name: index for index, block in reversed(list(enumerate(self.blocks)))}

    @cached_property
    def block_of(self) -> list[int]:
        found: list[int] = []
        for index, block in enumerate(self.blocks):
            found += [index] * (block.stop - block.first)
        return found

    @cached_property
    def users(self) -> dict[str, list[tuple[int, int]]]:
        """Local name to each (instruction, slot) that holds it as an operand. Metadata does not count."""
        found: dict[str, list[tuple[int, int]]] = {}
        for index, instruction in enumerate(self.instructions):
            for slot, value in enumerate(instruction.args):
                if type(value) is str and value[0] == "%":
                    if value in found:
                        found[value].append((index, slot))
                    else:
                        found[value] = [(index, slot)]
        return found

    @cached_property
    def forms(self) -> list[Form]:
        """Of its instructions, each once."""
        return list(dict.fromkeys(map(attrgetter("form"), self.instructions)))

    @cached_property
    def _by_opcode(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = defaultdict(list)
        for index, op in enumerate(map(itemgetter(0), self.instructions)):
            found[op].append(index)
        return found

    def where(self, *opcodes: str) -> list[int]:
        """The instructions with one of these, in order."""
        found: list[int] = []
        for opcode in self._by_opcode.keys() & opcodes:
            found += self._by_opcode[opcode]
        return sorted(found)

    def terminator(self, block: int) -> Instruction | None:
        _, first, stop, _ = self.blocks[block]
        return self.instructions[stop - 1] if stop > first and self.instructions[stop - 1].op in TERMINATORS else None

    @cached_property
    def cfg(self) -> Graph:
        """A successor is listed once for each edge. A label that is not defined gives no edge."""
        labels, successors = self.labels, list[list[int]]()
        for _, first, stop, _ in self.blocks:
            successors.append(targets := [])
            if stop > first and (last := self.instructions[stop - 1]).op in TERMINATORS:
                for slot in last.form.labels:
                    if type(name := last.args[slot]) is str and name in labels:
                        targets.append(labels[name])
        return Graph(successors)

    def span(self, index: int) -> Span:
        return self.starts[index], self.ends[index]

    def instruction_dominates(self, first: int, second: int) -> bool:
        """Whether `first` runs before `second` on every path to it. Results of an invoke need more care than this."""
        one, other = self.block_of[first], self.block_of[second]
        return first < second if one == other else self.cfg.dominators.dominates(one, other)


def _number_after(name: str) -> int:
    return (integer_value(name[1:]) or 0) + 1


def assemble(body: Body, items: list[tuple[Instruction | str, int, int]]) -> None:
    """Forms the blocks, and gives each unnamed block and result the number after the last."""
    instructions, names, starts, ends = body.instructions, body.names, body.starts, body.ends
    last = next((parameter.name for parameter in reversed(body.parameters) if parameter.name[1].isdigit()), "%-1")
    block: tuple[str, int] | None = None
    label: Span | None = None
    for item, start, end in items:
        if isinstance(item, str):
            if block:
                body.blocks.append(Block(*block, len(instructions), label))
            written = f"%{_number_after(last)}" if item == EMPTY_LOCAL else item
            block, label = (written, len(instructions)), (start, end)
            last = written if written[1].isdigit() else last
            continue
        op, name = item.op, item.name
        if op[0] == "#" or op == "uselistorder":
            body.records.append(Record(item, len(instructions), start, end))
            continue
        if block is None:
            last = f"%{_number_after(last)}"
            block, label = (last, len(instructions)), None
        if name is None or name == EMPTY_LOCAL:
            if item.form.result is not VOID and op != "?":
                name = last = f"%{_number_after(last)}"
        elif name[1].isdigit():
            last = name
        instructions.append(item)
        names.append(name)
        starts.append(start)
        ends.append(end)
        if op in TERMINATORS:
            body.blocks.append(Block(*block, len(instructions), label))
            block = None
    if block:
        body.blocks.append(Block(*block, len(instructions), label))
