"""Asks an llvm-as about a document, for the rules that irls leaves to LLVM, and finds its complaint a line."""

import re
from collections.abc import Iterator

from irls import llvm_tools
from irls.document import Document
from irls.text import Problem, Severity, Span

TIME_LIMIT = 30
"""In seconds."""

_LOCATED = re.compile(r"<stdin>:(\d+):(\d+): error: (.*)")
_PREAMBLE = re.compile(r"^\S*llvm-as\S*: (?:error: )?(?:assembly parsed, but does not verify as correct!)?")
_RENUMBERED = re.compile(r"(?:, ![\w.]+ !\d+)+$| #\d+")
_SYMBOL = re.compile(r'@(?:[-\w$.]+|"[^"]*")')
_NODE_KIND = re.compile(r"!\d+ = (?:distinct )?(!\w+\([^,)]*)")


def _clues(quoted: list[str]) -> Iterator[str]:
    """Text that may stand in the document, best first. LLVM renumbers metadata and groups when it quotes a line."""
    for line in quoted:
        yield _RENUMBERED.sub("", line).strip()
    for line in quoted:
        yield from (match[1] for match in _NODE_KIND.finditer(line))
        if line.startswith("  %"):
            yield line.strip().split("=")[0] + "="


def _find(document: Document, quoted: list[str]) -> Span:
    text, module = document.text, document.modules[0]
    for clue in _clues([line for line in quoted if "=" in line or line.startswith("  ")]):
        if clue and text.count(clue) == 1:
            return text.index(clue), text.index(clue) + len(clue)
    for name in _SYMBOL.findall("\n".join(quoted)):
        if entity := module.find(name):
            return document.start_of(entity) + entity.name_span[0], document.start_of(entity) + entity.name_span[1]
    return 0, len(document.line(0))


def _read(document: Document, output: str, severity: Severity) -> Problem | None:
    if located := _LOCATED.search(output):
        line = int(located[1]) - 1
        start = document.offset(line, int(located[2]) - 1, "utf-8")
        return Problem(start, max(start, document.offset(line, len(document.line(line)))), "llvm-as", located[3])
    lines = [rest for line in output.splitlines() if (rest := _PREAMBLE.sub("", line)).strip()]
    return Problem(*_find(document, lines[1:]), "llvm-as", lines[0].strip(), severity) if lines else None


def complaints(document: Document, program: str, known: list[Problem]) -> list[Problem]:
    """Nothing where `known` has an error: llvm-as stops at its first, which would most likely repeat that one."""
    first, *others = document.modules
    if others or first.heading or first.is_dump or first.partial or any(each.severity == "error" for each in known):
        return []
    source = document.text.removeprefix("\ufeff").encode("utf-8", "replace")
    try:
        done = llvm_tools.run([program, "-disable-output"], source, seconds=TIME_LIMIT)
    except llvm_tools.ToolError as failure:
        return [Problem(0, 0, "llvm-as", str(failure), "warning")]
    output = done.stderr.decode("utf-8", "replace") or (f"{program} failed silently" if done.returncode else "")
    # It accepts a file with invalid debug info, but says why it drops that.
    found = _read(document, output, "error" if done.returncode else "warning")
    return [found] if found else []
