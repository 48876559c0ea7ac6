"""One body, given what is known of its callees: its flow, its memory model, its behaviour, and its transfer."""

from collections.abc import Callable, Iterator

from irls.analysis.attributes import captures, effects
from irls.analysis.attributes.effects import Effect
from irls.analysis.control.constants import Constants
from irls.analysis.control.flow import Flow
from irls.analysis.memory.events import Event
from irls.analysis.memory.invocations import Callees
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Object
from irls.analysis.memory.ownership import Ownership
from irls.analysis.memory.transfer import Callee, Export
from irls.analysis.solve import facts
from irls.analysis.solve.facts import Behaviour, Fate
from irls.analysis.solve.sites import settle
from irls.analysis.solve.summary import Summary
from irls.ir.values import Value
from irls.lazy import cached_property

_CONTROL = facts.SYNCS | facts.UNWINDS | facts.HANGS


class Evaluation:
    """`callees` follows `summary.targets`, with None where only the text counts, and `cyclic` names those in its cycle.
    `reachable` are the functions that it may come to call through a pointer.
    """

    def __init__(
        self,
        summary: Summary,
        constants: Constants,
        callees: tuple[Callee | None, ...],
        cyclic: frozenset[str],
        reachable: tuple[tuple[str, Callee], ...],
        trusts_odr: bool,
    ) -> None:
        direct = {name: callee for name, callee in zip(summary.targets, callees, strict=True) if callee}
        self.summary, self.callees = summary, Callees(direct, dict(reachable), cyclic, trusts_odr)
        self.flow = Flow(summary, constants, {name: callee.behaviour for name, callee in direct.items()})
        self.model = Memory(self.flow, self.callees)
        for index, outcome in self.model.calls.outcomes.items():
            if not outcome.deferred:
                self.flow.narrow(index, outcome.effects | ~_CONTROL)
        # The call itself clobbers such an argument.
        self._clobbers = any(
            {"inalloca", "preallocated"} & each.attributes.keys() for each in summary.header.parameters
        )
        self.effects, self.memory = 0, (facts.READ_WRITE << facts.ARGUMENT) * self._clobbers
        self._own_effects = self._own_memory = 0
        freeing = []
        for at, _, found, memory, in_transfer, _ in self.causes():
            self.effects, self.memory = self.effects | found, self.memory | memory
            if not in_transfer:
                self._own_effects, self._own_memory = self._own_effects | found, self._own_memory | memory
            if found & facts.FREES:
                freeing.append(at)
        self.freeing = frozenset(freeing)
        """The calls that may free what existed before this function's call."""
        deduced = None
        if not summary.opaque:
            fates = [self._fate(each) if each else Fate() for each in self.model.parameters]
            deduced = Behaviour(self.effects, self.memory, tuple(fates))
        self.behaviour = settle(summary.written, deduced, summary.traits)

    def causes(self) -> Iterator[Effect]:
        return effects.causes(self.model, self.callees.cyclic)

    def _fate(self, parameter: Object) -> Fate:
        return captures.parameter_fate(parameter, self.freeing, lambda at: self._precedes_a_free(at))

    @cached_property
    def _precedes_a_free(self) -> Callable[[int], bool]:
        return self.flow.order.before(self.freeing)

    def escape_before_a_free(self, target: Object) -> Event | None:
        return captures.escape_before_a_free(target, self.freeing, self._precedes_a_free)

    def follow(self, name: str) -> tuple[Memory, Object | None]:
        """The object whose events are those of a local pointer and its copies. None in dead code, and for a constant.

        Where the model has none for it alone, it is made again with that pointer taken for one more parameter.
        """
        root = self.summary.places.place(name).root
        model = self.model
        if root in self.summary.body.defs and not any(each.name == root for each in model.objects(root)):
            model = Memory(self.flow, self.callees, frozenset({root}))
        return model, next((each for each in model.objects(root) if each.name == root and not each.static), None)

    @cached_property
    def ownership(self) -> Ownership:
        return Ownership(self.model)

    @cached_property
    def export(self) -> Export:
        return Export(self.model.graph, self.model.parameters, self.model.calls.deferred, Ownership(self.model).strays)

    @cached_property
    def callee(self) -> Callee:
        """What a caller may rely on, if it may rely on this body."""
        if self.summary.opaque or self._clobbers:
            return Callee(self.behaviour)
        loses = any(outcome.loses for outcome in self.model.calls.outcomes.values())
        transfer = self.export.transfer(self._own_effects, self._own_memory, Ownership(self.model).releases(), loses)
        return Callee(self.behaviour, transfer)

    @cached_property
    def returns(self) -> list[tuple[int, Value]]:
        body = self.summary.body
        ends = [(block.stop - 1, body.instructions[block.stop - 1].returned) for block in body.blocks]
        return [(index, value) for index, value in ends if value is not None and self.flow.live[index]]
