"""The facts of each function as plain data: the JSON of `irls facts`, whose keys are a promise.

The top level of an entry holds only what callers may rely on. What is true of a replaceable body alone stands apart.
"""

from typing import Any

from irls.analysis.attributes.known import FACTS, NOTHING, Known, claims
from irls.analysis.solve.facts import ATTRIBUTE_OF, Behaviour, Fate, spell_captures, spell_memory
from irls.analysis.solve.function import Function
from irls.document import Document
from irls.engine import Analysis
from irls.explain.heap import Verdict, judge
from irls.ir.types import Type
from irls.ir.values import bare

_ACCESSES = ("none", "read", "write", "readwrite")


def _behaviour(function: Function, behaviour: Behaviour) -> dict[str, Any]:
    parameters = []
    for index, parameter in enumerate(function.header.parameters):
        argument = behaviour.arguments[index] if parameter.type.kind == "ptr" else Fate()
        parameters.append(
            {
                "name": bare(parameter.name),
                "type": parameter.type.text,
                "captures": spell_captures(argument.captures),
                "nofree": not argument.freed,
                "access": _ACCESSES[argument.access],
            }
        )
    return {
        "attributes": [name for effect, name in ATTRIBUTE_OF.items() if not behaviour.effects & effect],
        "memory": spell_memory(behaviour.memory),
        "parameters": parameters,
    }


def _of_value(function: Function, type_: Type, found: Known) -> dict[str, Any]:
    """Every key is there for every type."""
    held = claims(found, type_, function.summary.null_is_address_in(type_))
    return {fact.name: held.get(fact, fact.claim(NOTHING, True)) for fact in FACTS}


def _add_values(
    entry: dict[str, Any], function: Function, parameters: tuple[Known, ...], result: Known, noalias: bool
) -> None:
    for listed, parameter, found in zip(entry["parameters"], function.header.parameters, parameters, strict=True):
        listed |= _of_value(function, parameter.type, found)
    entry["return"] = _of_value(function, function.header.type.parts[0], result) | {"noalias": noalias}


def _allocation(function: Function, index: int, line: int) -> dict[str, Any]:
    allocation, (verdict, _, paragraph, *_) = function.allocation(index), judge(function, index)
    return {
        "name": bare(function.body.names[index] or "%"),
        "line": line,
        "size": allocation.size if allocation and not allocation.is_bound else None,
        "stack": verdict is Verdict.STACK,
        "local": verdict in (Verdict.STACK, Verdict.LOCAL),
        "reason": str(paragraph.text),
    }


def _entry(document: Document, function: Function) -> dict[str, Any]:
    entity = function.entity

    def line(offset: int) -> int:
        return document.position(document.start_of(entity) + offset)[0] + 1

    entry = {"name": bare(entity.name), "line": line(entity.name_span[0]), **_behaviour(function, function.behaviour)}
    _add_values(entry, function, function.parameters, function.result, function.returns_noalias)
    entry["allocations"] = [
        _allocation(function, index, line(function.body.starts[index])) for index in function.allocating
    ]
    if not function.exact:
        entry["replaceable_body"] = body = _behaviour(function, function.as_written)
        fresh = function.returns_noalias or function.node.returns_fresh
        _add_values(body, function, function.node.parameters, function.body_result, fresh)
    if title := document.module_of(entity).title:
        entry["section"] = title
    return entry


def summarise(analysis: Analysis) -> list[dict[str, Any]]:
    return [_entry(analysis.document, function) for function in analysis.functions()]
