"""A function's control-flow graph as DOT: loops are clusters, and back edges are dashed.

It sets no colours, so that a theme can. A function with errors gives the blocks and edges that could be read.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from irls.grammar.entity import Entity
from irls.ir.body import Body
from irls.ir.instructions import Instruction
from irls.text import Span, count_lines

_WIDTH, _MOST_LINES = 72, 16
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ATTACHMENTS = re.compile(r"(?:, ![-\w.]+ !\d+)+$")


class DrawnBlock(NamedTuple):
    """A block. The span is relative to the function's entity."""

    id: str
    name: str
    start: int
    end: int


class ControlFlowGraph(NamedTuple):
    dot: str
    blocks: list[DrawnBlock]


def block_span(body: Body, block: int) -> Span:
    """From the label to the end of the last instruction."""
    _, first, stop, label = body.blocks[block]
    if label and first == stop:
        return label
    return label[0] if label else body.starts[first], body.ends[stop - 1]


def _escape(text: str) -> str:
    """For a quoted label, in which Graphviz also reads `\\N` and `&amp;`."""
    text = text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"
    return _UNPRINTABLE.sub("\ufffd", text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _rows(entity: Entity, block: int) -> list[str]:
    body = entity.body
    _, first, stop, _ = body.blocks[block]

    def row(index: int) -> str:
        return _ATTACHMENTS.sub("", " ".join(entity.text[slice(*body.span(index))].split()))

    if stop - first <= _MOST_LINES:
        return [row(index) for index in range(first, stop)]
    shown = _MOST_LINES - 2
    return [*map(row, range(first, first + shown)), f"… {stop - first - shown - 1} more", row(stop - 1)]


def _edge_names(last: Instruction) -> list[str]:
    """One for each label of a terminator."""
    slots = last.form.labels
    if last.op == "switch":
        cases = [last.args[slot - 1] for slot in slots[1:]]
        return ["default", *(case if isinstance(case, str) else "" for case in cases)]
    if len(slots) == 2 and last.op in ("br", "invoke"):
        return ["true", "false"] if last.op == "br" else ["", "unwind"]
    return [""] * len(slots)


def _edges(body: Body) -> Iterator[str]:
    loops = body.cfg.loops
    kinds = {(latch, header): "back" for header, latches in loops.latches.items() for latch in latches}
    kinds |= dict.fromkeys(loops.irreducible, "irreducible")
    for source in range(len(body.blocks)):
        if (last := body.terminator(source)) is None:
            continue
        names: dict[int, list[str]] = {}
        for slot, name in zip(last.form.labels, _edge_names(last), strict=True):
            if isinstance(label := last.args[slot], str) and label in body.labels:
                names.setdefault(body.labels[label], []).append(name)
        for target, listed in names.items():
            text = ", ".join(filter(None, listed))
            options = [f'label="{_escape(text)}"'] if text else []
            if kind := kinds.get((source, target)):
                options += [f'class="{kind}"', f"style={'dashed' if kind == 'back' else 'dotted'}"]
            yield f"b{source} -> b{target}" + (f" [{', '.join(options)}];" if options else ";")


def _clusters(body: Body, nodes: list[str]) -> Iterator[str]:
    """The nodes, each inside the clusters of its loops."""
    loops = body.cfg.loops
    members: dict[int, list[tuple[int, bool]]] = {}
    for block, header in enumerate(loops.header):
        if header == block:
            members.setdefault(loops.outer[block], []).append((block, True))
        members.setdefault(header, []).append((block, False))
    stack = [iter(members.get(-1, []))]
    while stack:
        for block, is_loop in stack[-1]:
            if is_loop:
                yield f'subgraph cluster_b{block} {{ class="loop"; label="loop {_escape(body.blocks[block].name)}";'
                stack.append(iter(members[block]))
                break
            yield nodes[block]
        else:
            stack.pop()
            if stack:
                yield "}"


def control_flow_graph(
    entity: Entity, marks: Mapping[int, str] | None = None, *, first_line: int | None = None
) -> ControlFlowGraph:
    """`marks` gives blocks a class. With the number of the entity's `first_line`, each node also shows its lines."""
    body = entity.body
    blocks = [DrawnBlock(f"b{index}", block.name, *block_span(body, index)) for index, block in enumerate(body.blocks)]
    nodes, line, counted = [], first_line or 0, 0
    for index, block in enumerate(blocks):
        title = _escape(block.name)
        if first_line is not None:
            line, counted = line + count_lines(entity.text[counted : block.start]), block.start
            more = count_lines(entity.text[block.start : block.end])
            title += f"  (lines {line}-{line + more})" if more else f"  (line {line})"
        label = "".join(f"{row}\\l" for row in [title, *(f"  {_escape(row)}" for row in _rows(entity, index))])
        mark = f', class="{_escape(marks[index])}"' if marks and index in marks else ""
        nodes.append(f'{block.id} [id="{block.id}", label="{label}"{mark}];')
    statements = [
        # Graphviz's WebAssembly build has no widths for "monospace", and would measure it as Times.
        'graph [fontname="Courier", fontsize=10, labeljust=l, style=rounded];',
        'node [shape=box, fontname="Courier", fontsize=10];',
        'edge [fontname="Courier", fontsize=9];',
        *_clusters(body, nodes),
        *_edges(body),
    ]
    lines = "".join(f"  {statement}\n" for statement in statements)
    return ControlFlowGraph(f'digraph "{_escape(entity.name)}" {{\n{lines}}}\n', blocks)
