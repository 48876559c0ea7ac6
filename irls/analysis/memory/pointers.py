"""What each value of a function may point to, as the lowering finds it out."""

from irls.analysis.control.flow import Flow
from irls.analysis.memory import placement
from irls.analysis.memory.events import Event
from irls.analysis.memory.graph import Graph
from irls.analysis.memory.objects import Kind, Object, Pointer
from irls.analysis.memory.places import NO_OBJECT, NULLS, Place
from irls.analysis.memory.spans import ANYWHERE, shifted
from irls.analysis.solve.facts import Fate
from irls.analysis.solve.rules import Rule
from irls.ir.types import Type
from irls.ir.values import Value, integer_value

_AGGREGATES = ("struct", "named", "array")


def may_hold_pointers(type_: Type) -> bool:
    return type_.kind == "ptr" or type_.kind in _AGGREGATES or (type_.kind == "vector" and type_.parts[0].kind == "ptr")


def is_zero(value: Value) -> bool:
    return value in NULLS or integer_value(value) == 0


class Pointers:
    """Each of the roots in `focus` also points to an object of its own, whose events are those of it and its copies."""

    def __init__(self, flow: Flow, graph: Graph, focus: frozenset[Value]) -> None:
        self.flow, self.summary, self.body, self.graph, self._focus = flow, flow.summary, flow.body, graph, focus
        self.roots: dict[Value, Pointer] = {}
        """The values that are not simply an offset from another."""
        self.carried: dict[Value, tuple[Pointer, int]] = {}
        """For bytes that are loaded only to be stored again, their address and their size."""

    def pointer(self, value: Value) -> Pointer:
        """The places that an operand may hold."""
        return self.at(self.summary.places.place(value))

    def at(self, place: Place) -> Pointer:
        root, start, stride, signed = place
        base = self.roots.get(root) or self._constant(root)
        if not start and not stride:
            return base
        if base is self.graph.anything or base is self.graph.nothing:
            return self.graph.anything
        return base[0], shifted(base[1], (start, stride, signed) if self.summary.has_offsets else ANYWHERE)

    def objects(self, value: Value) -> list[Object]:
        return list(self.pointer(value)[0].places)

    def is_result(self, made: Object) -> bool:
        """Whether the call that makes it returns it, or else null."""
        results = [each for each in self.objects(self.body.names[made.at] or "") if each.kind is not Kind.NULL]
        return results == [made] and not made.aside

    def carries(self, value: Value) -> Value | None:
        """For bytes that are loaded only to be stored again, where they come from."""
        return self.body.instructions[self.body.defs[str(value)]].address if value in self.carried else None

    def _constant(self, value: Value) -> Pointer:
        if value in NO_OBJECT:
            return self.graph.nothing
        if (static := self.summary.statics.get(value)) is None:
            return self.graph.anything
        found = self.roots[value] = self.graph.pointer_to(self.graph.of_static(static))
        return found

    def parameter(self, name: str, type_: Type) -> Object | None:
        if type_.kind != "ptr":
            return None
        made = self.graph.make(Kind.PARAMETER, name=name)
        self.roots[name] = self.graph.pointer_to(made)
        return made

    def define(self, index: int, pointer: Pointer) -> None:
        name = self.body.names[index] or ""
        if name in self._focus:
            own, site = (
                self.graph.pointer_to(self.graph.make(Kind.PARAMETER, index, name)),
                self.summary.sites.get(index),
            )
            pointer = own if site and "noalias" in site.result else self.graph.union([own, pointer])
        self.roots[name] = pointer
        if pointer is not self.graph.anything and (fate := placement.promised(self.summary, index)):
            self.graph.events.append(Event(index, Rule.DERIVED, fate, *pointer))

    def use(self, index: int, slot: int, rule: Rule, fate: Fate) -> None:
        pointer = self.pointer(self.body.instructions[index].args[slot])
        self.graph.use(Event(index, rule, placement.placed(self.summary, index, slot, fate), *pointer, slot))
