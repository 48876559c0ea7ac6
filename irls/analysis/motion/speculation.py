"""Whether an instruction, exactly as written, is free of undefined behaviour at a place where it did not run before.

It follows `isSafeToSpeculativelyExecute`. It differs in that no attribute or metadata is dropped, so those that can
make the instruction undefined forbid it, and in that `dereferenceable` holds only until the object may have been freed.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest

from irls.analysis import meanings
from irls.analysis.attributes import noundef
from irls.analysis.attributes.dereferenceable import DEREFERENCEABLE
from irls.analysis.attributes.effects import memory_of
from irls.analysis.attributes.shifts import SAME
from irls.analysis.control.ranges import Ranges
from irls.analysis.meanings import REFUSE
from irls.analysis.memory.alias import Aliases
from irls.analysis.memory.objects import Kind, Object
from irls.analysis.memory.offsets import operation
from irls.analysis.memory.placement import refusing_word
from irls.analysis.motion.effects import Effects, has_constant, sees_objects_move, size_of, thread_locals
from irls.analysis.motion.jumps import Jumps
from irls.analysis.solve.facts import READS_ALL, REFUSED
from irls.analysis.solve.function import Function
from irls.analysis.solve.sites import Site, read_behaviour
from irls.ir.definitions import GlobalValue
from irls.ir.instructions import ADDRESS_SLOT, Attributes, Call, Instruction, accessed_type
from irls.ir.values import Const, Value, integer_value
from irls.ir.words import PURE
from irls.lazy import cached_property

MOST_OPERANDS = 32

_DIVISIONS = meanings.words("move", "divides")
_POISONING = meanings.words("facts", "poisoning", "parameter")
_HOLDING_HERE = meanings.words("move", "holds-here")
_PASSING = meanings.words("move", "passing")
_ALWAYS_DEFINED = ("annotation", "lifetime", "saves-stack", "per-thread")


class Speculation:
    def __init__(
        self, function: Function, aliases: Aliases, ranges: Ranges, jumps: Jumps, effects: Callable[[int], Effects]
    ) -> None:
        self._function, self._body, self._aliases, self._effects = function, function.body, aliases, effects
        self._ranges, self._jumps = ranges, jumps

    def _rules(self, index: int) -> Mapping[str, str]:
        return self._function.meaning(index).move

    def is_safe(self, index: int, at: int) -> bool:
        """Whether instruction `index` is defined, and does nothing to be seen, if it runs just before `at`."""
        instruction, effects, rules = self._body.instructions[index], self._effects(index), self._rules(index)
        op, args = instruction.op, instruction.args
        # Up to LLVM 14, a constant expression may divide.
        if "promise" in rules or has_constant(instruction, _DIVISIONS):
            return False
        if self._jumps.mixes_turns and (op not in PURE or "divides" in rules):
            return False
        # Under emulation, to ask for the address of a thread-local that is not there is to read through null.
        missing = not all(map(_exists, thread_locals(self._function, instruction)))
        if missing or sees_objects_move(self._function, index):
            return False
        if "typed-access" in rules and not (op in ADDRESS_SLOT and self._has_its_type(index, at)):
            return False
        if op == "store":
            alive = self._is_alive(index, at) and self._is_alive(index, index)
            private = self.is_private_write(index, at) and not self._may_be_unchanging(index)
            return alive and private and self._can_access(index, at)
        if effects.visible and not self.is_private_write(index, at):
            return False
        if "divides" in rules:
            return self._can_divide(instruction, at)
        if op == "load":
            # A target may make an atomic load a compare-and-swap, which traps on memory that can only be read.
            readable = not effects.unordered and (self._can_access(index, at) or self._was_accessed(index, at))
            return readable and self._is_alive(index, at) and "sanitized" not in self._function.summary.meaning.move
        if op == "call":
            return self._can_call(index, at)
        if op == "alloca":
            return self._function.summary.is_static(index)
        if "branch" in rules:
            return len(args) == 1 or self._is_defined(args[0], at)
        return op in PURE or op in ("phi", "landingpad")

    def is_private_write(self, index: int, at: int | None = None) -> bool:
        """Whether it is a store or a lifetime marker that nothing sees if control stops, at `at` or else anywhere."""
        instruction = self._body.instructions[index]
        if self._is_marker(index):
            exposed = any(self._aliases.exposure(access.location, at) for access in self._effects(index).accesses)
            return not exposed and not self._function.returns_twice
        if instruction.op != "store" or instruction.form.flags or self._has_hidden_edges:
            return False
        location = self._aliases.location(index, 1)
        slots = all(each.kind is Kind.FRAME and each.name for each in location.objects)
        return slots and not self._aliases.exposure(location, at)

    def _may_be_unchanging(self, store: int) -> bool:
        """Whether a use of its slot, here or in a callee, promises that, as `invariant.start` does, or has no rule."""
        objects, slot = self._aliases.location(store, 1).objects, self._function.summary.places.slots.get(store)
        if slot and any(refusing_word(self._function.meaning(each)) for each in (*slot.loads, *slot.stores)):
            # The accesses to a private slot are no events.
            return True
        return any(event.fate.hazards & REFUSED for each in objects for event in each.events)

    def _op(self, index: int) -> str:
        return self._body.instructions[index].op

    @cached_property
    def _has_hidden_edges(self) -> bool:
        """A call that does not return may then still lead back into the function."""
        return self._function.returns_twice or any(i.op in ("catchpad", "cleanuppad") for i in self._body.instructions)

    @cached_property
    def _markers(self) -> dict[Object, list[int]]:
        found: dict[Object, list[int]] = {}
        for index in filter(self._is_marker, self._function.summary.sites):
            for target in (each for access in self._effects(index).accesses for each in access.location.objects):
                found.setdefault(target, []).append(index)
        return found

    def _is_alive(self, access: int, at: int) -> bool:
        """Whether lifetime markers leave the accessed slot alive just before `at`."""
        body, site = self._body, self._function.site
        for target in self._aliases.location(access, ADDRESS_SLOT[self._op(access)]).objects:
            markers = self._markers.get(target, [])
            if len(markers) > MOST_OPERANDS:
                return False
            earlier = [marker for marker in markers if marker < at and body.block_of[marker] == body.block_of[at]]
            deciding = [max(earlier)] if earlier else [m for m in markers if self._aliases.may_precede(m, at)]
            started = not markers or any(body.instruction_dominates(marker, at) for marker in deciding)
            if not started or any(site(marker).intrinsic != "lifetime.start" for marker in deciding):
                return False
        return True

    def _can_divide(self, instruction: Instruction, at: int) -> bool:
        type_, divisor = instruction.form.types[0], instruction.args[1]
        bits = type_.scalar.size
        dividends, divisors = (_lanes(value, bits) for value in instruction.args)
        may_overflow = instruction.op[0] == "s" and (None in dividends or -(1 << bits - 1) in dividends)
        if None not in divisors:
            return all(divisors) and not (may_overflow and -1 in divisors)
        if type_.kind != "int":
            step = operation(self._body, divisor)
            sets_a_bit = step is not None and step.op == "or" and all(_lanes(step.args[1], bits))
            return sets_a_bit and not may_overflow and self._is_defined(divisor, at)
        bounds = None
        if self._is_defined(divisor, at):
            bounds = self._ranges.of(divisor, type_, at)
        elif self._function.node.values.shifts.of(divisor).shift is SAME:
            # A test of a value says nothing of a copy that may be poison, or whose slot began a new life.
            bounds = self._ranges.tested(divisor, type_, at)
        low, high = bounds or (0, 0)
        return low > 0 and not (may_overflow and high == (1 << bits) - 1)

    def _is_available(self, value: Value, at: int) -> bool:
        """Facts about a value that is itself being moved rest on a place that it leaves."""
        index = self._body.defs.get(value) if isinstance(value, str) else None
        return index is None or self._body.instruction_dominates(index, at)

    def _is_defined(self, wanted: Value, at: int) -> bool:
        """Neither undef nor poison, just before `at`."""
        values, pending = self._function.node.values, [wanted]
        for _ in range(MOST_OPERANDS):
            if self._is_available(value := pending.pop(), at):
                if not values.of(value, at).noundef:
                    return False
            elif not values.equation(value).own.noundef:
                if (operands := noundef.operands(values.flow, self._body.defs[str(value)])) is None:
                    return False
                pending += operands
            if not pending:
                return True
        return False

    def _result(self, call: int) -> Attributes:
        return self._function.site(call).result

    def _can_call(self, index: int, at: int) -> bool:
        instruction, site, effects = self._body.instructions[index], self._function.site(index), self._effects(index)
        rules, call = self._rules(index), instruction.form.call
        if not call or call.bundles or "undefining" in rules or "noundef" in site.result:
            return False
        if rules.keys().isdisjoint(_ALWAYS_DEFINED):
            if "speculatable" not in rules or effects.accesses or effects.elsewhere:
                return False
            if not self._matches(call, site):
                return False
        if self._promises_more(call, site):
            return False
        return all(
            _POISONING.isdisjoint(attributes) and self._is_defined(value, at)
            for attributes, value in zip(site.parameters, instruction.args, strict=False)
            if "noundef" in attributes
        )

    def _promises_more(self, call: Call, site: Site) -> bool:
        """A callee's promises hold for all operands, but the call's own only for those that reach it."""
        scope, stated = self._function.scope, list[Attributes]()
        if callee := scope.header(site.target):
            stated = [scope.attributes(callee.attributes), *(each.attributes for each in callee.parameters)]
        positions, nothing = (scope.attributes(call.attributes), *call.parameters), dict[str, str]()
        return any(
            word not in theirs or own[word] != theirs[word]
            for own, theirs in zip_longest(positions, stated, fillvalue=nothing)
            for word in _HOLDING_HERE & own.keys()
        )

    def _matches(self, call: Call, site: Site) -> bool:
        """Whether the callee is sure to be there, and takes and gives its values in the way that the call does."""
        callee = self._function.scope.header(site.target)
        if site.intrinsic or callee is None:
            return bool(site.intrinsic) and call.convention == (callee.convention if callee else "ccc")
        mine, theirs = (call.result, *call.parameters), (callee.result, *(p.attributes for p in callee.parameters))
        same = all(_passing(a) == _passing(b) for a, b in zip(mine, theirs, strict=False))
        return same and call.convention == callee.convention and _exists(callee)

    def _has_its_type(self, index: int, at: int) -> bool:
        """Whether an access promises nothing new by its `!tbaa`: one that has run said the same of the same bytes."""
        body, access = self._body, self._body.instructions[index]
        location = self._aliases.location(index, ADDRESS_SLOT[access.op])
        starts = [marker for each in location.objects for marker in self._markers.get(each, [])]
        starts = [marker for marker in starts if self._function.site(marker).intrinsic == "lifetime.start"]
        return any(
            body.instructions[earlier].attachment("!tbaa") == access.attachment("!tbaa")
            and all(body.instruction_dominates(start, earlier) for start in starts)
            for earlier in self._earlier_accesses(index, at)
        )

    def _earlier_accesses(self, access: int, at: int) -> Iterator[int]:
        """Those of the same type through the same pointer, and not volatile, that run on every path to `at`."""
        body, wanted = self._body, self._body.instructions[access]
        for index in self._accesses.get(wanted.address, [])[:MOST_OPERANDS]:
            form = body.instructions[index].form
            same = (
                index != access and "volatile" not in form.flags and accessed_type(form) is accessed_type(wanted.form)
            )
            if same and body.instruction_dominates(index, at):
                yield index

    @cached_property
    def _accesses(self) -> dict[Value | None, list[int]]:
        found: dict[Value | None, list[int]] = {}
        for index in self._function.summary.accesses:
            found.setdefault(self._body.instructions[index].address, []).append(index)
        return found

    def _can_access(self, index: int, at: int) -> bool:
        """By what is deduced of its address: from objects, callers, callees, tests and other accesses."""
        function, (op, _, form, args, _) = self._function, self._body.instructions[index]
        values, slot = function.node.values, ADDRESS_SLOT[op]
        size, (root, shift, _) = size_of(function, accessed_type(form)), values.shifts.of(args[slot])
        if size is None or not shift.is_exact or not self._is_available(root, at):
            return False
        objects = self._aliases.location(index, slot, size).objects
        # The attribute stays in the text, and binds, even where the solver distrusts it.
        allowed = read_behaviour(function.attributes, (), ()).memory
        if memory_of(objects) & READS_ALL & ~allowed or not all(map(self._may_be_read, objects)):
            return False
        found = values.of(args[slot], at)
        there = DEREFERENCEABLE.claim(found, function.summary.null_is_address_in(form.types[slot]))
        align = max(found.align, min(self._natural_alignment(root), shift.step))
        return max(size, 1) <= there and function.summary.accesses[index] <= align

    def _natural_alignment(self, root: Value) -> int:
        """A global without `align` has at least that of its type."""
        variable = self._aliases.variable(root)
        extent = self._function.scope.extent(variable.type) if variable and "align" not in variable.words else None
        return extent.align if extent else 1

    def _may_be_read(self, target: Object) -> bool:
        position = self._body.parameter_index.get(target.name)
        return position is None or {"readnone", "writeonly"}.isdisjoint(self._body.parameters[position].attributes)

    def _was_accessed(self, load: int, at: int) -> bool:
        """Whether the same bytes were accessed on every path to `at`, with nothing freed since. Their offset from the
        root may be any."""
        values, aligns = self._function.node.values, self._function.summary.accesses
        root = values.shifts.root(self._body.instructions[load].args[0])
        return any(
            aligns[index] >= aligns[load] and values.free_before(root, at, since=index) is None
            for index in self._earlier_accesses(load, at)
        )

    def _is_marker(self, index: int) -> bool:
        return self._op(index) == "call" and "lifetime" in self._rules(index) and not self._effects(index).wall


def _passing(attributes: Attributes) -> Attributes:
    return {word: argument for word, argument in attributes.items() if word in _PASSING}


def _exists(value: GlobalValue) -> bool:
    """Whether the linker is sure to give it an address."""
    rules = meanings.read([("global", value.linkage), *meanings.attribute_words("global", value.words)]).move
    return "may-be-null" not in rules and REFUSE not in rules


def _lanes(value: Value, bits: int) -> list[int | None]:
    if isinstance(value, Const) and value.op in ("vector", "splat"):
        return [integer_value(operand.value, bits) for operand in value.operands]
    return [integer_value(value, bits)]
