"""`noalias` on a result: it is null, or a fresh object to which no other pointer is left.

That is a fact about objects and not about a value, so it is read off the memory model and is no `Fact`. Unlike LLVM's
function-attrs, it follows the pointer through memory and through callees, and allows a comparison of the address.
"""

from typing import NamedTuple

from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.spans import ZERO
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.rules import Rule
from irls.analysis.solve.summary import Summary


class Freshness(NamedTuple):
    """`shared` is a returned object that the caller may reach in another way, and `model` the one that holds it."""

    model: Memory
    shared: Object | None

    @property
    def holds(self) -> bool:
        return self.shared is None


def _shared(model: Memory) -> Object | None:
    for each in model.graph.returned.places:
        # Even a copy inside the object itself is a pointer that is not based on the result.
        stored = any(event.rule in (Rule.HANDED, Rule.PUBLISHED) for event in each.events)
        if each.kind is not Kind.NULL and (each.kind is not Kind.HEAP or stored or not each.is_private):
            return each
    return model.graph.world if model.graph.leaves_null((model.graph.returned, ZERO)) else None


def freshness(summary: Summary, evaluation: Evaluation, fresh_callees: frozenset[str]) -> Freshness:
    """Where the model has lost the result of a call that is `noalias`, it is made again with an object for that."""
    model, names = evaluation.model, summary.body.names
    if model.graph.world in model.graph.returned.places:
        fresh = frozenset(
            names[index] or ""
            for index, site in summary.sites.items()
            if ("noalias" in site.result or site.target in fresh_callees)
            and model.graph.world in model.objects(names[index] or "null")
        )
        model = Memory(evaluation.flow, evaluation.callees, fresh=fresh) if fresh else model
    return Freshness(model, _shared(model))
