"""Whether an instruction, exactly as written, is free of undefined behaviour at a place where it did not run before.

It follows `isSafeToSpeculativelyExecute`. It differs in that no attribute or metadata is dropped, so those that can
make the instruction undefined forbid it, and in that `dereferenceable` holds only until the object may have been freed.
"""

from collections.abc import Callable

from irls.analysis.memory.alias import Aliases, Location
from irls.analysis.memory.offsets import operation
from irls.analysis.motion.effects import LIVENESS, NOTHING, Effects, size_of
from irls.analysis.solve.facts import FREES, MAX_ALIGN, READS_ALL, SYNCS
from irls.analysis.solve.function import Function
from irls.ir.instructions import ADDRESS_SLOT, Attributes, Instruction, accessed_type
from irls.ir.types import Type
from irls.ir.values import Const, Value, integer_value, is_global, leaves
from irls.ir.words import PURE
from irls.lazy import cached_property

MOST_OPERANDS = 32

_DIVISIONS = frozenset({"udiv", "urem", "sdiv", "srem"})
_HARMLESS_METADATA = frozenset(
    {"!dbg", "!range", "!nonnull", "!align", "!annotation", "!prof", "!fpmath", "!nontemporal", "!nosanitize"}
)
_ALWAYS_DEFINED = ("dbg.", "lifetime.", "stacksave", "threadlocal.address", "experimental.noalias.scope.decl")
_SANITIZERS = frozenset({"sanitize_address", "sanitize_hwaddress", "sanitize_thread", "sanitize_memtag"})
_NEVER_POISON = frozenset({"icmp", "add", "sub", "mul", "and", "or", "xor", "trunc", "zext", "sext", "select"})
_UNDEFINING = frozenset({"dereferenceable", "dereferenceable_or_null", "byval", "?"})
_POISONING = frozenset({"nonnull", "align", "range", "nofpclass"})


class Speculation:
    def __init__(self, function: Function, aliases: Aliases, effects: Callable[[int], Effects]) -> None:
        self._function, self._body, self._aliases, self._effects = function, function.body, aliases, effects

    def is_safe(self, index: int, at: int) -> bool:
        """Whether instruction `index` is defined, and does nothing to be seen, if it runs just before `at`."""
        instruction, effects = self._body.instructions[index], self._effects(index)
        op, args = instruction.op, instruction.args
        if any(isinstance(value, Const) and _may_trap(value) for value in args):
            return False
        if op in ("load", "store", "call") and not _HARMLESS_METADATA.issuperset(instruction.form.attachments):
            return False
        if op == "store":
            alive = self._is_alive(index, at) and self._is_alive(index, index)
            return alive and self.is_private_store(index, at) and self._can_access(index, at)
        if effects.visible:
            return False
        if op in _DIVISIONS:
            return self._can_divide(instruction)
        if op == "load":
            readable = self._can_access(index, at) or self._was_accessed(index, at)
            return readable and self._is_alive(index, at) and _SANITIZERS.isdisjoint(self._function.attributes)
        if op == "call":
            return self._can_call(index)
        if op == "alloca":
            return self.is_static(index)
        if op in ("br", "switch"):
            return len(args) == 1 or self._is_defined(args[0])
        return op in PURE or op in ("phi", "landingpad")

    def is_static(self, alloca: int) -> bool:
        instruction = self._body.instructions[alloca]
        constant = all(integer_value(count) is not None for count in instruction.args)
        return constant and self._body.block_of[alloca] == 0 and "inalloca" not in instruction.form.flags

    def is_private_store(self, index: int, at: int | None = None) -> bool:
        """Whether nothing can read what it stored once the function is left, at `at` or else anywhere."""
        instruction = self._body.instructions[index]
        if instruction.op != "store" or instruction.form.flags or self._has_hidden_edges:
            return False
        location = self._aliases.location(index, 1)
        slots = all(origin.at is not None and self._op(origin.at) == "alloca" for origin in location.origins)
        return slots and not self._aliases.exposure(location, at)

    def _op(self, index: int) -> str:
        return self._body.instructions[index].op

    @cached_property
    def _has_hidden_edges(self) -> bool:
        """A call that does not return may then still lead back into the function."""
        return self._function.returns_twice or any(i.op in ("catchpad", "cleanuppad") for i in self._body.instructions)

    @cached_property
    def _markers(self) -> dict[Value, list[int]]:
        found: dict[Value, list[int]] = {}
        for index in filter(self._is_marker, self._function.summary.sites):
            for origin in (origin for location, _ in self._effects(index).accesses for origin in location.origins):
                found.setdefault(origin.value, []).append(index)
        return found

    def _is_alive(self, access: int, at: int) -> bool:
        """Whether lifetime markers leave the accessed slot alive just before `at`."""
        body, site = self._body, self._function.site
        for origin in self._aliases.location(access, ADDRESS_SLOT[self._op(access)]).origins:
            markers = self._markers.get(origin.value, [])
            if len(markers) > MOST_OPERANDS:
                return False
            earlier = [marker for marker in markers if marker < at and body.block_of[marker] == body.block_of[at]]
            deciding = [max(earlier)] if earlier else [m for m in markers if self._aliases.may_precede(m, at)]
            started = not markers or any(body.instruction_dominates(marker, at) for marker in deciding)
            if not started or any(site(marker).intrinsic != "lifetime.start" for marker in deciding):
                return False
        return True

    def _can_divide(self, instruction: Instruction) -> bool:
        bits = instruction.form.types[0].scalar.size
        dividends, divisors = (_lanes(value, bits) for value in instruction.args)
        if instruction.op[0] == "s":
            overflows = -1 in divisors and (None in dividends or -(1 << bits - 1) in dividends)
            return not overflows and all(divisors)
        divisor = instruction.args[1]
        step = operation(self._body, divisor)
        sets_a_bit = step is not None and step.op == "or" and all(_lanes(step.args[1], bits))
        return all(divisors) or (sets_a_bit and self._is_defined(divisor))

    def _is_defined(self, wanted: Value) -> bool:
        """Neither undef nor poison."""
        body, stack = self._body, [wanted]
        for _ in range(MOST_OPERANDS):
            value = stack.pop()
            if not isinstance(value, str):
                return False
            if value in body.defs:
                index = body.defs[value]
                op, _name, form, args, _ = body.instructions[index]
                promised = "!noundef" in form.attachments or (form.call and "noundef" in self._result(index))
                if op in _NEVER_POISON and not form.flags:
                    stack += args
                elif not promised and op not in ("freeze", "alloca"):
                    return False
            elif value in body.parameter_index:
                if {"noundef", "dereferenceable"}.isdisjoint(body.parameters[body.parameter_index[value]].attributes):
                    return False
            elif value != "null" and integer_value(value) is None and not is_global(value):
                return False
            if not stack:
                return True
        return False

    def _result(self, call: int) -> Attributes:
        return self._function.site(call).result

    def _can_call(self, index: int) -> bool:
        instruction, site, effects = self._body.instructions[index], self._function.site(index), self._effects(index)
        if site.intrinsic.startswith(_ALWAYS_DEFINED):
            return True
        call, callee = instruction.form.call, self._function.scope.header(instruction.callee)
        if not call or not callee or callee.type is not instruction.form.type or callee.convention != call.convention:
            return False
        if "speculatable" not in site.attributes or call.bundles or effects.accesses or effects.elsewhere:
            return False
        if "noundef" in site.result or not _UNDEFINING.isdisjoint(site.result):
            return False
        for attributes, value in zip(site.parameters, instruction.args, strict=False):
            if not _UNDEFINING.isdisjoint(attributes):
                return False
            if "noundef" in attributes and not (_POISONING.isdisjoint(attributes) and self._is_defined(value)):
                return False
        return True

    def _can_access(self, index: int, at: int) -> bool:
        op, _, form, args, _ = self._body.instructions[index]
        type_, slot = accessed_type(form), ADDRESS_SLOT[op]
        location = self._aliases.location(index, slot, size_of(self._function, type_))
        address, extent = location.address, self._function.scope.extent(type_)
        if location.size is None or extent is None or not address.forward:
            return False
        if self._function.evaluation.location(args[slot]) & READS_ALL & ~self._function.written.memory:
            return False
        size, align = self._object(location, at)
        needed = form.align or extent.align
        aligned = (align >= needed and address.offset % needed == 0) or self._function.alignment(args[slot]) >= needed
        return aligned and address.offset + location.size <= size

    def _was_accessed(self, load: int, at: int) -> bool:
        """Whether the same bytes were accessed on every path to `at`, with nothing freed since."""
        body, wanted = self._body, self._body.instructions[load].form
        pointer = str(body.instructions[load].args[0])
        for index, slot in body.users.get(pointer, [])[:MOST_OPERANDS]:
            op, _, form, _, _ = body.instructions[index]
            if ADDRESS_SLOT.get(op) != slot or "volatile" in form.flags or accessed_type(form) is not wanted.type:
                continue
            aligned = form.align == wanted.align or (form.align or 1) >= (wanted.align or MAX_ALIGN)
            if aligned and body.instruction_dominates(index, at):
                return not self._may_be_freed(pointer, at)
        return False

    def _object(self, location: Location, at: int) -> tuple[int, int]:
        """How many bytes can be read from the location's base just before `at`, and their alignment."""
        body, base = self._body, location.address.base
        if variable := self._aliases.variable(base):
            size, align = self._extent(variable.type)
            return (0, 1) if variable.linkage == "extern_weak" else (size, variable.words.get("align") or align)
        if not isinstance(base, str):
            return 0, 1
        attributes: Attributes = {}
        if base in body.parameter_index:
            attributes = body.parameters[body.parameter_index[base]].attributes
            if "readnone" in attributes or "writeonly" in attributes:
                return 0, 1
            if attributes.get("byval"):
                return self._extent(attributes["byval"])[0], 1
        elif base in body.defs:
            index = body.defs[base]
            instruction = body.instructions[index]
            if instruction.op == "alloca" and instruction.form.type and self.is_permanent(index):
                size, align = self._extent(instruction.form.type)
                count = _lanes(instruction.args[0], instruction.form.types[0].size)[0] if instruction.args else 1
                return size * (count or 0), instruction.form.align or align
            if instruction.form.call:
                attributes = self._result(index)
            elif node := self._function.scope.node(instruction.attachment("!dereferenceable")):
                attributes = {"dereferenceable": integer_value(next(leaves(node), None))}
        size = attributes.get("dereferenceable") or 0
        return (size if size and not self._may_be_freed(base, at) else 0), 1

    def _extent(self, type_: Type) -> tuple[int, int]:
        extent = self._function.scope.extent(type_)
        return (extent.size, extent.align) if extent and not extent.scalable else (0, 1)

    @cached_property
    def _first_stacksave(self) -> int:
        calls = (i for i in range(self._body.blocks[0].stop) if self._body.instructions[i].form.call)
        return next((i for i in calls if self._function.site(i).intrinsic == "stacksave"), self._body.blocks[0].stop)

    def is_permanent(self, alloca: int) -> bool:
        """Whether no `stackrestore` can release it."""
        return self.is_static(alloca) and alloca < self._first_stacksave

    @cached_property
    def _after_freeing(self) -> dict[int, int]:
        """For each block that a free may come before or in, the first instruction that it may come before."""
        body, found = self._body, dict[int, int]()
        for index in reversed(range(len(body.instructions))):
            effects = NOTHING if self._op(index) in PURE else self._effects(index)
            # After a release or an acquire, another thread may have freed it.
            if (effects.writes & LIVENESS and not self._is_marker(index)) or effects.releases or effects.acquires:
                found[body.block_of[index]] = index + 1
        stack = list(found)
        while stack:
            for block in body.cfg.successors[stack.pop()]:
                if block not in found:
                    stack.append(block)
                found[block] = body.blocks[block].first
        return found

    def _is_marker(self, index: int) -> bool:
        return self._op(index) == "call" and self._function.site(index).intrinsic.startswith("lifetime.")

    def _may_be_freed(self, base: str, at: int) -> bool:
        if (position := self._body.parameter_index.get(base)) is not None:
            behaviour, own = self._function.as_written, "noalias" in self._body.parameters[position].attributes
            if not behaviour.effects & (FREES | SYNCS) or (own and not behaviour.arguments[position].freed):
                return False
        return at >= self._after_freeing.get(self._body.block_of[at], at + 1)


def _lanes(value: Value, bits: int) -> list[int | None]:
    if isinstance(value, Const) and value.op in ("vector", "splat"):
        return [integer_value(operand.value, bits) for operand in value.operands]
    return [integer_value(value, bits)]


def _may_trap(constant: Const) -> bool:
    """Up to LLVM 14, a constant expression may divide."""
    stack = [constant]
    while stack:
        top = stack.pop()
        if top.op in _DIVISIONS:
            return True
        stack += [operand.value for operand in top.operands if isinstance(operand.value, Const)]
    return False
