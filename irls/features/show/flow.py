"""The result of `irls.controlFlowGraph`: a function's graph, with the lines of each block."""

from irls.explain.demangling import short_name
from irls.explain.graph import control_flow_graph
from irls.features.context import Context, Json
from irls.grammar.entity import Entity


def _marks(context: Context, entity: Entity) -> dict[int, str]:
    analysis = context.analysis
    if not analysis or entity not in analysis.document or not (function := analysis.function(entity)):
        return {}
    remarked = [allocation.index for allocation in function.allocations] + [index for index, _ in function.raisable]
    block_of = entity.body.block_of
    return {block_of[index]: "remark" for index in remarked} | {block_of[at]: "capture" for at in function.capturing}


def flow_graph(context: Context, line: int) -> Json | None:
    document = context.document
    entity, start = document.entity_at(document.offset(line, len(document.line(line)))) or (None, 0)
    if entity is None or entity.kind != "function" or document.offset(line) > start + entity.body.closing:
        return None
    graph = control_flow_graph(entity, _marks(context, entity))
    blocks = [
        {
            "id": id_,
            "name": name,
            "line": document.position(start + first)[0],
            "endLine": document.position(start + last)[0],
        }
        for id_, name, first, last in graph.blocks
    ]
    return {"function": entity.name, "title": short_name(entity.name), "dot": graph.dot, "blocks": blocks}
