"""Where the object behind a pointer may come to an end, read off the memory model.

Once another thread may have heard from this one, it may have freed whatever it can reach, `noalias` or not.
"""

from collections.abc import Sequence

from irls.analysis.attributes.captures import capturing
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.facts import FREES, PROVENANCE, SYNCS
from irls.ir.instructions import ADDRESS_SLOT
from irls.ir.values import Value
from irls.lazy import cached_property

_ON_THE_STACK = frozenset({"byval", "inalloca", "preallocated"})


class Frees:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation, self._flow, self._summary = evaluation, evaluation.flow, evaluation.summary
        self._known: dict[Value, list[int]] = {}

    def of(self, root: Value) -> list[int]:
        """The instructions that may free it, in order."""
        if root not in self._known:
            objects = self._evaluation.model.objects(root)
            if objects and all(each.kind is Kind.PARAMETER for each in objects):
                found = [] if all(map(self._is_copy, objects)) else self._of_older
            elif objects and all(each.kind is Kind.NULL or (each.is_new and not each.kept) for each in objects):
                found = self._of_new(objects)
            else:
                found = self._of_any
            self._known[root] = found
        return self._known[root]

    def _of_new(self, objects: list[Object]) -> list[int]:
        """Until an object escapes, only what the model shows can free it."""
        found = {event.at for each in objects for event in each.events if event.fate.freed}
        found.update(self._summary.restores)
        escapes = [[event.at for event in capturing(each, PROVENANCE)] for each in objects if not each.is_private]
        if not all(escapes):
            return self._of_any
        if first := {at for each in escapes for at in each}:
            follows = self._flow.order.after(first)
            found.update(index for index in self._of_any if index in first or follows(index))
        return sorted(found)

    def between(self, root: Value, starts: Sequence[int], stop: int, *, from_start: bool = False) -> int | None:
        """One that may run after the last of `starts`, and before `stop`. With `from_start`, that one counts too."""
        return self._flow.order.between(starts, self.of(root), stop, from_start=from_start)

    def by_return(self, root: Value) -> bool:
        """Whether it may lie in the function's own frame."""
        model = self._evaluation.model
        objects = model.objects(root)
        if any(each.kind in (Kind.WORLD, Kind.LOADED, Kind.RESULT) for each in objects):
            objects += [each for each in model.graph.objects if each.escaped or each.shared]
        return any(each.kind is Kind.FRAME or self._is_copy(each) for each in objects)

    def _is_copy(self, target: Object) -> bool:
        """Whether it is an argument that lies on the stack for as long as the call lasts."""
        body = self._summary.body
        position = body.parameter_index.get(target.name)
        return position is not None and not _ON_THE_STACK.isdisjoint(body.parameters[position].attributes)

    @cached_property
    def _heard(self) -> list[int]:
        """An allocator's own lock tells no other thread about this object."""
        sites, instructions = self._summary.sites, self._summary.body.instructions
        found = [i for i, call in self._flow.calls.items() if call.effects & SYNCS and not sites[i].allocator]
        for index in self._summary.body.where("fence", *ADDRESS_SLOT):
            op, _, form, _, _ = instructions[index]
            if op == "fence" or (form.orderings and form.orderings != ("unordered",)) or "volatile" in form.flags:
                found.append(index)
        return found

    @cached_property
    def _of_older(self) -> list[int]:
        """For an object that existed before the function was called."""
        if not self._summary.written.effects & (FREES | SYNCS):
            return []
        return self._live({*self._evaluation.freeing, *self._heard})

    @cached_property
    def _of_any(self) -> list[int]:
        calls = [index for index, call in self._flow.calls.items() if call.effects & FREES]
        events = [event.at for event in self._evaluation.model.graph.events if event.fate.freed]
        return self._live({*calls, *events, *self._heard, *self._summary.restores})

    def _live(self, indices: set[int]) -> list[int]:
        return sorted([index for index in indices if self._flow.live[index]])
