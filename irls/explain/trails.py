"""Where a fact about a value comes from, or where it is lost.

The trail goes back from the value to an object, a parameter or a use, by the weakest input of each merge, the weakest
caller of a parameter and the weakest return of a callee.
"""

from collections.abc import Sequence
from typing import NamedTuple

from irls.analysis.attributes import known
from irls.analysis.attributes.align import ALIGN
from irls.analysis.attributes.dereferenceable import DEREFERENCEABLE
from irls.analysis.attributes.fact import Fact
from irls.analysis.attributes.known import Known
from irls.analysis.attributes.noundef import NOUNDEF
from irls.analysis.attributes.shifts import Shift
from irls.analysis.attributes.values import written_parameters, written_result
from irls.analysis.solve.function import Function
from irls.explain.chains import MOST_STEPS, callee_name, note_at
from irls.explain.states import WORDING, state
from irls.ir.values import Const, Value, is_global
from irls.prose import code, say
from irls.text import Note

_APART = say("This runs too, but at an offset with no `inbounds`, which says nothing of the bytes before it.")
_FREES = "This may free the object, or let another thread free it."


class _Point(NamedTuple):
    function: Function
    value: Value
    at: int | None = None
    into: int | None = None


class _Trail:
    """Follows the first of `facts`, and words each step for all of them."""

    def __init__(self, home: Function, facts: Sequence[Fact], start: _Point) -> None:
        self._home, self._fact, self._facts = home, facts[0], facts
        self._seen: set[tuple[str, Value]] = set()
        self.notes: list[Note] = []
        point: _Point | None = start
        while point and len(self.notes) < MOST_STEPS:
            point = self._step(point)

    def _state(self, found: Known) -> str:
        return state(found, *self._facts)

    def _note(self, function: Function, at: int | None, message: str) -> None:
        """On an instruction, or else on the function's name."""
        if at is not None:
            self.notes.append(note_at(self._home, function, at, message))
        else:
            self.notes.append(function.note(self._home, function.entity.name_span, message))

    def _is_new(self, function: Function, value: Value) -> bool:
        return (function.node.name, value) not in self._seen

    def _step(self, point: _Point) -> _Point | None:
        function, value, at, into = point
        fact, values = self._fact, function.node.values
        root, shift, _ = values.shifts.of(value)
        again = not self._is_new(function, root)
        self._seen |= {(function.node.name, root), (function.node.name, value)}
        at_birth, here = values.of(root), values.of(root, at, into)
        if value != root and (self._ends_at_offset(point, shift, here) or again):
            return None
        if at is not None:
            perishes = fact.after_free(fact.level(at_birth)) != fact.level(at_birth)
            free = values.free_before(root, at, into) if perishes else None
            left = at_birth if free is None else known.after_free(at_birth)
            if proof := values.proof(fact, root, at, into, fact.level(left)):
                needed = known.only(fact, proof.level)
                shown = f"This runs too, and needs a base that {self._state(here if self._facts[1:] else needed)}."
                self._note(function, proof.at, shown if WORDING[fact].has(needed) else _APART)
                return None
            if free is not None:
                self._note(function, free, _FREES)
                return None
            if fact.level(here) != fact.level(at_birth) and (test := values.null_test(root, at, into)) is not None:
                self._note(function, test, "This branch leads here only if it is not null.")
                if fact.level(here) == fact.everything:
                    return None
        if (position := function.body.parameter_index.get(str(root))) is not None:
            return self._parameter(function, position)
        return self._root(function, root, at_birth)

    def _ends_at_offset(self, point: _Point, shift: Shift, base: Known) -> bool:
        function, value, fact = point.function, point.value, self._fact
        index = function.body.defs.get(str(value), point.at)
        before, after = (fact.level(each) != fact.nothing for each in (base, function.node.values.of(*point[1:])))
        name = "The constant" if isinstance(value, Const) else code(value)
        if not shift.is_offset or (shift.is_zero and before and not after):
            why = "comes from a cast, from a slot that may be unset, or from a copy that may be poison"
            if fact is not ALIGN or shift.step == 1:
                self._note(function, index, say("{} {}, so it {}.", name, why, self._state(known.NOTHING)))
                return True
        if shift.is_zero:
            return False
        distance = "an offset that is a multiple of" if shift.stride else "a distance of"
        message = say("{} lies {} {} from its base.", name, distance, shift.step if shift.stride else shift.offset)
        ending = ""
        if before and not after:
            ending = WORDING[fact].lost_by_offset
        elif after and not before:
            ending = "By its flags, that gives poison sooner than null."
        self._note(function, index, message + f" {ending}" * bool(ending))
        return bool(ending)

    def _parameter(self, function: Function, position: int) -> _Point | None:
        fact, node, name = self._fact, function.node, function.header.parameters[position].name
        found, written = node.parameters[position], written_parameters(function.summary)[position]
        level = fact.level(found)
        if level != fact.nothing and fact.level(written) == level:
            own = function.header.parameters[position].attributes
            claim = fact.claim(written, True) * (fact.name in own)
            said = say("is written `{}`", fact.spell(claim)) if claim else f"{self._state(found)}, by its attributes"
            self._note(function, None, say("`{}` {}.", name, said))
            return None
        if level != fact.nothing and fact.level(known.join(written, node.needs.parameters[position])) == level:
            demands = [(fact.level(demand), at) for demand, at in node.needs.early[name]]
            _, at = min([each for each in demands if each[0] >= level] or [max(demands)])
            every = "always runs" if function.body.block_of[at] == 0 else "runs, or another use like it, on every path"
            is_joint = fact is DEREFERENCEABLE and max(demands)[0].size < level.size
            together = " with the accesses beside it" * is_joint
            shown = say("This {}, and{} is undefined unless `{}` {}.", every, together, name, self._state(found))
            self._note(function, at, shown if WORDING[fact].has(found) else _APART)
            return None
        calls = [(caller, at) for caller, at in node.callers if node.closed and caller.evaluation.flow.live[at]]
        if calls and not known.by_copy(function.header.parameters[position].attributes):
            return self._caller(function, position, [(function.other(caller.name), at) for caller, at in calls])
        why = "its address is taken, or nothing calls it" if function.header.is_local else "other modules can call it"
        use = say("aligned access of `{}`" if fact is ALIGN else "use of `{}` that would rule that out", name)
        self._note(function, None, say("No {} always runs, and its callers are unknown: {}.", use, why))
        if fact is not ALIGN:
            self._use_in_doubt(function, name)
        return None

    def _use_in_doubt(self, function: Function, name: str) -> None:
        """The first use that would show the fact, and what may keep it from running."""
        uses = [at for level, at in function.node.needs.proofs(self._fact, name) if level != self._fact.nothing]
        if not uses:
            return
        flow, use = function.flow, min(uses)
        if (barrier := flow.order.between((), flow.barriers, use)) is None:
            self._note(function, use, "This would, but a branch or a loop may keep control from getting here.")
        else:
            self._note(function, barrier, "This may not pass control on.")
            self._note(function, use, "So this use, which would, need not run.")

    def _caller(self, function: Function, position: int, calls: list[tuple[Function | None, int]]) -> _Point | None:
        fact = self._fact
        passed = [(caller.node.values.argument(at, position), caller, at) for caller, at in calls if caller]

        def rank(each: tuple[Known, Function, int]) -> tuple[object, bool, bool]:
            """Of equally weak arguments, one from outside says more than a recursive call's."""
            is_new = self._is_new(each[1], each[1].body.instructions[each[2]].args[position])
            return fact.level(each[0]), not is_new, each[1].name == function.name

        found, caller, at = min(passed, key=rank)
        weakest = "least aligned" if fact is ALIGN else "weakest"
        basis = say("Every caller is known, since the function is `{}`", function.header.linkage)
        self._note(caller, at, basis + f"; the {weakest} argument is this, which {self._state(found)}.")
        value = caller.body.instructions[at].args[position]
        follows = self._is_new(caller, value) and fact.level(caller.node.values.of(value, at)) == fact.level(found)
        return _Point(caller, value, at) if follows else None

    def _root(self, function: Function, root: Value, found: Known) -> _Point | None:
        fact, values = self._fact, function.node.values
        if is_global(root):
            message = say("`{}` {}.", root, self._state(found))
            self.notes.append(function.note(self._home, (0, len(str(root))), message, str(root)))
        if (index := function.body.defs.get(str(root))) is None:
            return None
        site, equation = function.summary.sites.get(index), values.equation(root)
        source = "The result of " + callee_name(function, index) if site else code(root)
        inputs = [(fact.level(values.of_input(root, each)), each) for each in equation.inputs]
        least = min((level for level, _ in inputs), default=None)
        weakest = [each for level, each in inputs if level == least]
        from_inputs = fact.level(equation.limit) != fact.nothing and (
            fact.level(found) == fact.nothing or fact.level(found) != fact.level(equation.own)
        )
        why = "" if inputs and from_inputs else self._why_not(function, index, found)
        self._note(function, index, say("{} {}{}.", source, self._state(found), why))
        if site and (callee := function.other(site.target)) and callee.exact:
            return self._returned(callee, found)
        for each in weakest if from_inputs else ():
            stored = fact.level(values.of(each.value, each.at, each.into))
            if fact.after_free(stored) != stored and (free := values.free_in_slot(root, each)) is not None:
                self._note(function, free, _FREES)
                return None
            if self._is_new(function, each.value):
                return self._operand(function, index, _Point(function, each.value, each.at, each.into))
        return None

    def _operand(self, function: Function, user: int, point: _Point) -> _Point | None:
        """A literal has no line of its own."""
        if isinstance(point.value, str) and point.value[0] not in "%@":
            self._note(function, point.at if point.into is None else user, say("It may be `{}` here.", point.value))
            return None
        return point

    def _why_not(self, function: Function, index: int, found: Known) -> str:
        if any(WORDING[fact].has(found) for fact in self._facts):
            return ""
        site, op = function.summary.sites.get(index), function.body.instructions[index].op
        callee = function.other(site.target) if site else None
        if callee and not callee.exact:
            return say(", since the callee is `{}`, so it can be replaced", callee.header.linkage)
        if self._fact is NOUNDEF and function.summary.may_poison(index):
            return ", since a flag or a promise here gives poison where it is broken"
        if op == "load":
            return ", since it is loaded from memory"
        return ", since no attribute rules that out" if site and not callee else ""

    def _returned(self, callee: Function, found: Known) -> _Point | None:
        fact, level = self._fact, self._fact.level(callee.node.result)
        is_written = fact.level(written_result(callee.summary)) == level != fact.nothing
        if is_written or level != fact.level(found) or not callee.evaluation.returns:
            return None
        at, value = weakest_return(callee, fact)
        return self._operand(callee, at, _Point(callee, value, at)) if self._is_new(callee, value) else None


def weakest_return(function: Function, fact: Fact) -> tuple[int, Value]:
    return min(function.evaluation.returns, key=lambda each: fact.level(function.node.values.returned(*each)))


def origin(function: Function, facts: Sequence[Fact], value: Value, at: int | None = None) -> tuple[Note, ...]:
    return tuple(_Trail(function, facts, _Point(function, value, at)).notes)


def of_result(function: Function, facts: Sequence[Fact]) -> tuple[Note, ...]:
    fact, values, written = facts[0], function.node.values, written_result(function.summary)
    if fact.level(function.body_result) == fact.level(written) != fact.nothing:
        return (function.note(function, function.entity.name_span, "The header says so."),)
    at, value = weakest_return(function, fact)
    if fact.level(values.returned(at, value)) < fact.level(values.of(value, at)):
        framed = "It may point into this function's frame, which is gone after this."
        broken = "An attribute of the result gives poison here where it is broken."
        return (note_at(function, function, at, framed if fact is DEREFERENCEABLE else broken),)
    if isinstance(value, str) and value[0] not in "%@":
        return (note_at(function, function, at, say("It may be `{}` here.", value)),)
    return origin(function, facts, value, at)


def of_access(function: Function, index: int) -> tuple[Note, ...]:
    """Where the alignment of a load's or a store's address comes from."""
    return origin(function, [ALIGN], function.body.instructions[index].address or "", index)
