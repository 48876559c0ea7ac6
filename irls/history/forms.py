"""Printed code without what varies although the code does not.

Metadata, attribute groups and unnamed globals are numbered anew for each print, and differently in a function on its
own than in its module. Unnamed values shift whenever one before them comes or goes.
"""

import re
from typing import NamedTuple

from irls.document import Module
from irls.history.prints import LABEL, Print

_NUMBERED = re.compile(r"([!#@])\d++")
_LOCAL_NUMBER = re.compile(r"%\d++")
_DESCRIBED = re.compile(r" (#\d++)| !(?!dbg )[\w.]++ (!\d++)")


class PrintedBlock(NamedTuple):
    exact: str
    shape: str
    """The same wherever its unnamed values and its predecessors stand."""


def unnumbered(text: str) -> str:
    return _NUMBERED.sub(r"\1", text)


def _in_order(text: str) -> str:
    seen: dict[str, str] = {}
    return _NUMBERED.sub(lambda found: seen.setdefault(found[0], f"{found[1]}{len(seen)}"), text)


class Forms:
    """Each is worked out once for equal texts."""

    def __init__(self) -> None:
        self._normal: dict[str, str] = {}
        self._blocks: dict[str, dict[str, PrintedBlock]] = {}

    def normal(self, shown: Print) -> str:
        if shown.text not in self._normal:
            self._normal[shown.text] = _in_order(shown.text)
        return self._normal[shown.text]

    def blocks(self, shown: Print) -> dict[str, PrintedBlock]:
        """By label, which is empty for an entry block that has none."""
        if shown.text not in self._blocks:
            found: dict[str, list[str]] = {}
            lines: list[str] | None = None
            for line in unnumbered(shown.text).splitlines():
                if label := LABEL.match(line):
                    lines = found[label[1]] = [line]
                elif not line.startswith("  "):
                    lines = None
                elif lines is None:
                    lines = found[""] = ["", line]
                else:
                    lines.append(line)
            self._blocks[shown.text] = {
                label: PrintedBlock("\n".join(lines), _LOCAL_NUMBER.sub("%", "\n".join(lines[1:])))
                for label, lines in found.items()
            }
        return self._blocks[shown.text]

    def are_equal(self, one: Print, other: Print) -> bool:
        """Of two that show all of a function."""
        if "body" in (one.kind, other.kind):
            return self.blocks(one) == self.blocks(other)
        return one.attributes == other.attributes and (one.text == other.text or self.normal(one) == self.normal(other))


def _definition(module: Module, name: str) -> str:
    if (entity := module.find(name)) is None:
        return ""
    start, end = entity.nodes.get(name, (0, len(entity.text)))
    return entity.text[start:end].strip().partition("\n")[0].rstrip()


def described(shown: Print) -> list[str]:
    """The lines that define its attribute groups and attachments, where the whole module is in view."""
    names = dict.fromkeys(group or node for group, node in _DESCRIBED.findall(shown.text))
    return [_definition(shown.module, name) for name in names] if shown.module else []
