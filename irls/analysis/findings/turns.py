"""Whether anything can carry an object from one turn of a loop past its allocation in the next."""

from irls.analysis.memory.integers import cast_in
from irls.analysis.memory.lowering import Memory
from irls.analysis.memory.objects import Object
from irls.analysis.solve.rules import Rule
from irls.ir.cfg import reach
from irls.lazy import cached_property


class Turns:
    def __init__(self, model: Memory) -> None:
        self._model, self._body, self._places = model, model.body, model.summary.places

    @cached_property
    def _names(self) -> dict[Object, list[str]]:
        """The values that may point into each new object, or hold its address."""
        found: dict[Object, list[str]] = {}
        for name in self._body.defs:
            cast = cast_in(self._model.summary, name)
            for each in self._model.objects(name if cast is None else self._body.instructions[cast].args[0]):
                if each.is_new:
                    found.setdefault(each, []).append(name)
        return found

    def carrier(self, made: Object) -> int | None:
        """A store or a value that may still hold the previous turn's object when its call runs again."""
        body, places = self._body, self._places
        if stores := [event.at for event in made.events if event.rule is Rule.HELD]:
            return min(stores)
        for name in self._names[made]:
            index = body.defs[name]
            # What was stored before the call is the previous turn's.
            reloaded = index in places.slots and not (
                name in places.copies
                and all(body.instruction_dominates(made.at, store) for store in places.slots[index].stores)
            )
            if name != made.name and (reloaded or self._outlives(name, made.at)):
                return index
        return None

    def _outlives(self, name: str, call: int) -> bool:
        """Whether a use of the value can follow the call with no new definition between them."""
        body, defined = self._body, self._body.defs[name]
        if body.instruction_dominates(call, defined):
            return False
        home, successors = body.block_of[call], body.cfg.successors
        after = reach(successors, successors[home], avoiding=body.block_of[defined])
        for user, slot in body.users.get(name, ()):
            op, _, _, args, _ = body.instructions[user]
            at = body.blocks[body.labels[str(args[slot + 1])]].stop - 1 if op == "phi" else user
            if body.block_of[at] in after or (body.block_of[at] == home and at >= call):
                return True
        return False
