"""Whether two pointers may reach the same bytes, and what code with no pointer of its own can do to an object.

It follows BasicAA: byte ranges from one base, then distinct objects, then objects that have not escaped yet. "Escaped"
is stricter than "captured". Capture tracking follows a pointer through a private slot, whereas here a pointer that is
loaded may be any pointer that was ever stored. Every budget ends in "may alias".
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from irls.analysis.memory.offsets import Address, decompose, operation, overlap
from irls.analysis.solve import facts
from irls.analysis.solve.facts import READ, READ_WRITE
from irls.analysis.solve.function import Function
from irls.ir.cfg import components
from irls.ir.definitions import Variable
from irls.ir.instructions import ADDRESS_SLOT, Form
from irls.ir.values import Value, is_global
from irls.lazy import cached_property

MOST_SOURCES = 64
MOST_EXACT_BLOCKS = 4000

_COPIED_SLOTS = {
    **dict.fromkeys(("getelementptr", "bitcast", "addrspacecast"), slice(0, 1)),
    "select": slice(1, 3),
    "phi": slice(0, None, 2),
}


class Origin(NamedTuple):
    """Where a pointer comes from.

    A `local` is an alloca, a new allocation, or a `noalias` or `byval` parameter: only its copies reach it. An
    `outside` pointer is older than the call. An `opaque` one is loaded, returned or made from an integer at `at`.
    """

    kind: Literal["local", "global", "outside", "opaque"]
    value: Value
    at: int | None = None


class Location(NamedTuple):
    address: Address
    size: int | None
    """None for any part of the object, below the pointer too."""
    origins: tuple[Origin, ...]


class _Spread(NamedTuple):
    copies: set[str]
    escapes: list[tuple[int, int]]
    """Each instruction that gives the pointer away, with the access that it grants."""


class Aliases:
    def __init__(self, function: Function) -> None:
        self._function, self._body = function, function.body
        self._pointers: dict[Value, tuple[Address, tuple[Origin, ...]]] = {}
        self._spreads: dict[Value, _Spread] = {}

    def location(self, index: int, slot: int, size: int | None = None) -> Location:
        instruction = self._body.instructions[index]
        pointer = instruction.args[slot]
        if pointer not in self._pointers:
            address = decompose(self._body, self._function.scope, pointer, instruction.form.types[slot].scalar.size)
            self._pointers[pointer] = address, self._origins(address.base)
        address, origins = self._pointers[pointer]
        return Location(address, size, origins)

    def _origins(self, pointer: Value) -> tuple[Origin, ...]:
        found, seen, stack = [], {pointer}, [pointer]
        while stack:
            value = stack.pop()
            step = operation(self._body, value)
            if step and step.op in _COPIED_SLOTS:
                sources = step.args[_COPIED_SLOTS[step.op]]
            elif step and step.op == "call" and self._intrinsic(value) == "threadlocal.address":
                sources = step.args[:1]
            else:
                found.append(self._origin(value))
                continue
            if len(seen) + len(sources) > MOST_SOURCES:
                return (Origin("opaque", pointer),)
            stack += [source for source in dict.fromkeys(sources) if source not in seen]
            seen.update(sources)
        return tuple(found)

    def _intrinsic(self, name: Value) -> str:
        return self._function.site(self._body.defs[str(name)]).intrinsic

    def _origin(self, value: Value) -> Origin:
        body, function = self._body, self._function
        if not isinstance(value, str):
            return Origin("opaque", value)
        if value in body.parameter_index:
            attributes = body.parameters[body.parameter_index[value]].attributes
            return Origin("local" if "noalias" in attributes or "byval" in attributes else "outside", value)
        if value in body.defs:
            index = body.defs[value]
            instruction = body.instructions[index]
            if instruction.form.call:
                site = function.site(index)
                fresh = "noalias" in site.result or (site.allocator is not None and site.allocator.kind == "alloc")
                return Origin("local" if fresh else "opaque", value, index)
            return Origin("local" if instruction.op == "alloca" else "opaque", value, index)
        return Origin("global" if self.variable(value) else "outside", value)

    def variable(self, value: Value) -> Variable | None:
        """Not an alias, which is another name for some global."""
        found = self._function.scope.definition(str(value)) if is_global(value) else None
        return found if isinstance(found, Variable) and found.kind in ("global", "constant") else None

    def is_constant(self, location: Location) -> bool:
        """Whether nothing may write it while the function runs."""
        return all(self._is_constant(origin.value) for origin in location.origins)

    def _is_constant(self, value: Value) -> bool:
        if (position := self._body.parameter_index.get(str(value))) is not None:
            return self._body.parameters[position].attributes.keys() >= {"noalias", "readonly"}
        variable = self.variable(value)
        return variable is not None and variable.kind == "constant"

    def overlap(self, one: Location, other: Location) -> bool | None:
        """True where they surely share a byte, False where they cannot, and None where they may."""
        if one.address.base == other.address.base and one.size is not None and other.size is not None:
            return overlap(one.address, one.size, other.address, other.size)
        return None if any(self._may_be_one(a, b) for a in one.origins for b in other.origins) else False

    def _may_be_one(self, one: Origin, other: Origin) -> bool:
        if one.value == other.value:
            return True
        if other.kind == "local":
            one, other = other, one
        if one.kind != "local":
            return not one.kind == other.kind == "global"
        if other.kind != "opaque":
            return False
        return other.value in self._spread(one.value).copies or bool(self._granted(one.value, other.at))

    def exposure(self, location: Location, at: int | None = None) -> int:
        """The access that other code may have to `location` once instruction `at` runs, or else at any time."""
        access = 0
        for origin in location.origins:
            access |= self._granted(origin.value, at) if origin.kind == "local" else READ_WRITE
        return access

    def is_published_atomically(self, location: Location) -> bool:
        """Then a fence that ran before the object escaped still orders the accesses to it."""
        return any(form.orderings for form in self._escaping(location))

    def escapes_to_a_call(self, location: Location) -> bool:
        return any(form.call for form in self._escaping(location))

    def _escaping(self, location: Location) -> Iterator[Form]:
        spreads = (self._spread(origin.value) for origin in location.origins if origin.kind == "local")
        return (self._body.instructions[index].form for spread in spreads for index, _ in spread.escapes)

    def _granted(self, local: Value, at: int | None) -> int:
        access = 0
        for index, granted in self._spread(local).escapes:
            if at is None or self.may_precede(index, at):
                access |= granted
                if access == READ_WRITE:
                    break
        return access

    def _spread(self, local: Value) -> _Spread:
        if local not in self._spreads:
            copies, escapes, stack = {str(local)}, dict[int, int](), [str(local)]
            while stack:
                for index, slot in self._body.users.get(stack.pop(), ()):
                    copied, granted = self._use(index, slot)
                    if copied and (name := self._body.names[index]) and name not in copies:
                        copies.add(name)
                        stack.append(name)
                    if granted:
                        escapes[index] = escapes.get(index, 0) | granted
            self._spreads[local] = _Spread(copies, self._earliest(escapes))
        return self._spreads[local]

    def _earliest(self, escapes: dict[int, int]) -> list[tuple[int, int]]:
        """The first of each sort in a block. In a large function, where all components count as in line, in any."""
        body, first = self._body, dict[tuple[int, int, bool, bool], int]()
        for index in sorted(escapes, key=lambda index: (-self._component[body.block_of[index]], index)):
            place = body.block_of[index] if len(body.blocks) <= MOST_EXACT_BLOCKS else 0
            form = body.instructions[index].form
            first.setdefault((place, escapes[index], bool(form.orderings), bool(form.call)), index)
        return [(index, escapes[index]) for index in first.values()]

    def _use(self, index: int, slot: int) -> tuple[bool, int]:
        """Whether the result is a copy of the pointer in `slot`, and the access that the use gives away."""
        op, _, form, _, _ = self._body.instructions[index]
        if op in _COPIED_SLOTS or op == "freeze":
            return True, 0
        if op in ("icmp", "ptrtoaddr", "ret") or (ADDRESS_SLOT.get(op) == slot and "volatile" not in form.flags):
            return False, 0
        if form.call is None or slot >= len(form.call.parameters):
            return False, READ_WRITE
        site = self._function.site(index)
        if site.intrinsic.startswith("lifetime."):
            return False, 0
        captures = self._function.call(index).arguments[slot].captures
        returned = facts.PROVENANCE if "returned" in site.parameters[slot] else captures >> facts.RET & facts.PROVENANCE
        if form.result is None or form.result.kind not in ("ptr", "void"):
            captures |= returned
        return bool(returned), {0: 0, facts.READ_PROVENANCE: READ}.get(captures & facts.PROVENANCE, READ_WRITE)

    @cached_property
    def _components(self) -> list[list[int]]:
        return components(self._body.cfg.successors)

    @cached_property
    def _component(self) -> dict[int, int]:
        """A block leads only to components with its own number or a lower one."""
        return {block: number for number, blocks in enumerate(self._components) for block in blocks}

    @cached_property
    def _leads_to(self) -> list[int]:
        """For each component, a bit set of those that it leads to. It takes quadratic space."""
        found: list[int] = []
        for number, blocks in enumerate(self._components):
            found.append(1 << number)
            for block in blocks:
                for following in self._body.cfg.successors[block]:
                    found[number] |= found[self._component[following]]
        return found

    def may_precede(self, first: int, second: int) -> bool:
        """Whether instruction `first` may have run by the time that `second` has."""
        block = self._body.block_of[first]
        one, other = self._component[block], self._component[self._body.block_of[second]]
        if self._function.returns_twice:
            return True
        if one == other:
            return first <= second or self._body.cfg.cycle[block] >= 0
        return one > other and (len(self._body.blocks) > MOST_EXACT_BLOCKS or bool(self._leads_to[one] >> other & 1))
