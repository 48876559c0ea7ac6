"""All that one instruction does besides giving its result: the record from which code motion finds every dependence.

Each rule goes by the name that the table of meanings gives it. Whatever is not known of an instruction or a callee is
taken to happen.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from irls.analysis import meanings
from irls.analysis.meanings import REFUSE
from irls.analysis.memory.alias import Aliases, Location
from irls.analysis.solve import facts
from irls.analysis.solve.facts import READ, READ_WRITE, WRITE, Behaviour
from irls.analysis.solve.function import Function
from irls.analysis.solve.sites import Site
from irls.ir.body import Body
from irls.ir.definitions import Directive, Variable
from irls.ir.instructions import ADDRESS_SLOT, Instruction, accessed_type
from irls.ir.intrinsics import family, is_intrinsic
from irls.ir.types import Type
from irls.ir.values import Const, integer_value, is_global, leaves, unquote

# State that has no address. LIVENESS is which objects exist, and THREAD is which thread runs the function.
HIDDEN, STACK, LIVENESS, THREAD, CONVERGENCE, FUNCLET = (1 << bit for bit in range(6))
ANY_STATE = 63

Runs = Literal["any", "no more", "same"]

Rules = Mapping[str, str]

_SIDE_EFFECT = meanings.words("move", "side-effect")
_DENORMAL_MODE = meanings.words("move", "denormal-mode")
_COPIED_IN = meanings.words("move", "copied-in")
_OVERWRITTEN = meanings.words("move", "argument-block") | meanings.words("move", "spoils")
_MARKERS = frozenset({"lifetime", "saves-stack", "restores-stack"})
"""No attribute says what these do, so the rule for any call does not cover them."""
_PLAIN = _MARKERS | frozenset(
    """annotation assumes declares-scope fp-environment per-thread transfers
    calls chooses strict-floats speculatable loops-end passing tail-position tail-by-option guaranteed-tail
    alias-scope claims-live distinct-object holds-here parallel promise typed-access undefining""".split()
)
"""The intrinsics that have a rule of their own, and what a call of one may add that leaves that rule complete."""
_MMX = re.compile(r"(?i:\b(?:f?emms|mm[0-7])\b)|(?:^|,)[=&%]*(?:y|\^Ym)(?:,|$)")
"""An instruction, a register or a constraint."""


class Access(NamedTuple):
    location: Location
    mode: int
    slot: int | None
    """The operand that holds the pointer, unless a callee loads it."""
    upward: bool = False
    """Whether it starts at the pointer, even where its size is not known."""


class Effects(NamedTuple):
    accesses: tuple[Access, ...] = ()
    elsewhere: int = 0
    """Its access to all memory that has escaped."""
    reads: int = 0
    writes: int = 0
    """Of the state that has no address."""
    acquires: bool = False
    releases: bool = False
    atomic: bool = False
    """Monotonic or stronger."""
    unordered: bool = False
    """It is atomic and no more, which is enough for two fences to synchronise through."""
    relaxed: bool = False
    """It is a call that may hold monotonic accesses, which `nosync` allows."""
    fences: bool = False
    """It is a call that may hold a fence."""
    frees: bool = False
    """It is a call during which an object may be freed."""
    borrows: bool = False
    """It may touch a `noalias` parameter's object, which is private, or constant, only until the function returns."""
    stops: bool = False
    """It may unwind or never return."""
    visible: bool = False
    """It would be missed if the function were left just before it."""
    runs: Runs = "any"
    """How often it may run, against how often it did."""
    wall: bool = False
    """Nothing may pass it, since control, the frame or the registers change in ways that the graph does not show."""
    only_errno: bool = False
    """It is a function of the C library, and `elsewhere` stands for that library's `errno`."""


NOTHING = Effects()
_ANYTHING = Effects((), READ_WRITE, ANY_STATE, ANY_STATE, stops=True, visible=True, runs="same")
_WALL = _ANYTHING._replace(wall=True)


def is_debug(instruction: Instruction) -> bool:
    callee = instruction.callee
    return instruction.op.startswith("#dbg_") or (is_intrinsic(callee) and family(str(callee)).startswith("dbg."))


def effects_of(function: Function, aliases: Aliases, index: int) -> Effects:
    instruction, rules = function.body.instructions[index], function.meaning(index).move
    if REFUSE in rules or "wall" in rules or uses_mmx(function, index):
        return _WALL
    found = _by_opcode(function, aliases, index, rules)
    if len(instruction.targets) > 1:
        found = found._replace(writes=found.writes | CONVERGENCE)
    if "reads-table" in rules and instruction.arguments:
        found = found._replace(accesses=(*found.accesses, Access(aliases.location(index, 0), READ, 0)))
    if "reads-frame" in rules:
        found = found._replace(elsewhere=found.elsewhere | READ, only_errno=False)
    if "claims-live" in rules:
        # `dereferenceable` is true at its instruction only, which so stays between an allocation and its free.
        found = found._replace(reads=found.reads | LIVENESS | HIDDEN)
    # A tile lasts only while the tile registers stay configured.
    if ("floating" in rules and _mode_varies(function)) or _has_type(instruction, "x86_amx"):
        found = found._replace(reads=found.reads | HIDDEN)
    if sees_objects_move(function, index):
        found = found._replace(reads=found.reads | HIDDEN, runs="same" if found.runs == "same" else "no more")
    if "parallel" in rules and found.runs == "any":
        found = found._replace(runs="no more")
    if not found.reads & THREAD and any(thread_locals(function, instruction)):
        found = found._replace(reads=found.reads | THREAD)
    if found.accesses or found.elsewhere:
        constant = [a for a in found.accesses if a.mode == READ and aliases.is_constant(a.location)]
        # What does not change can still be given away, and freed.
        mortal = any(not is_global(a.location.address.base) and aliases.may_be_freed(a.location) for a in constant)
        accesses = tuple(access for access in found.accesses if access not in constant)
        borrows = any(aliases.is_the_callers(access.location) for access in found.accesses)
        found = found._replace(accesses=accesses, reads=found.reads | THREAD | LIVENESS * mortal, borrows=borrows)
    return found


def _by_opcode(function: Function, aliases: Aliases, index: int, rules: Rules) -> Effects:
    if "accesses" in rules:
        return _access(function, aliases, index, rules)
    if "calls" in rules:
        return _call(function, aliases, index, rules)
    if "allocates" in rules:
        return Effects(reads=STACK | FUNCLET | THREAD, writes=STACK * ("argument-block" in rules), runs="same")
    if "orders" in rules:
        return _ordered(function.body.instructions[index].form.orderings)
    if "next-argument" in rules:
        return Effects((Access(aliases.location(index, 0), READ_WRITE, 0),), READ_WRITE, visible=True, runs="same")
    return _ANYTHING if "funclet-edge" in rules else _computation(function, index, rules)


def _mode_varies(function: Function) -> bool:
    """Whether floating-point operations depend on an environment that a call may change."""
    rules, attributes = function.summary.meaning.move, function.attributes
    return "strict-floats" in rules or any("dynamic" in (attributes.get(name) or "") for name in _DENORMAL_MODE)


def thread_locals(function: Function, instruction: Instruction) -> Iterator[Variable]:
    """Those that its operands name. The address of one is computed where it is used."""
    values = (value for value in instruction.args if not isinstance(value, str) or is_global(value))
    found = (function.scope.definition(leaf) for value in values for leaf in leaves(value) if is_global(leaf))
    return (each for each in found if isinstance(each, Variable) and "thread_local" in each.words)


def _ordered(orderings: tuple[str, ...]) -> Effects:
    return Effects(
        acquires=not {"acquire", "acq_rel", "seq_cst"}.isdisjoint(orderings),
        releases=not {"release", "acq_rel", "seq_cst"}.isdisjoint(orderings),
        atomic=orderings not in ((), ("unordered",)),
        unordered=orderings == ("unordered",),
        visible=True,
        runs="same",
    )


def _computation(function: Function, index: int, rules: Rules) -> Effects:
    if "floating" in rules and "strict-floats" in function.summary.meaning.move:
        return Effects(reads=HIDDEN, writes=HIDDEN, visible=True, runs="same")
    # Each run of a freeze may choose another value, and each run of an fadd another NaN or sign of zero.
    return Effects(runs="no more") if "chooses" in rules else NOTHING


def sees_objects_move(function: Function, index: int) -> bool:
    """Whether it may look at the bits of a pointer, itself or in a callee, and those may change.

    A collector may move an object during any call, and a layout may say that an address space has such objects.
    """
    site = function.summary.sites.get(index)
    op, _, form, _, _ = function.body.instructions[index]
    orders = op == "icmp" and form.types[0].scalar.kind == "ptr" and form.predicate not in ("eq", "ne")
    if not orders and "reads-address" not in function.meaning(index).move and (site is None or site.library):
        return False
    layout = function.scope.definition("datalayout")
    spaces = any(type_.scalar.kind == "ptr" and type_.scalar.size for type_ in (*form.types, form.result) if type_)
    unstable = isinstance(layout, Directive) and any(part.startswith(("ni", "pu")) for part in layout.value.split("-"))
    return "collected" in function.summary.meaning.move or (spaces and unstable)


def size_of(function: Function, type_: Type) -> int | None:
    extent = function.scope.extent(type_)
    return extent.size if extent and not extent.scalable else None


def _access(function: Function, aliases: Aliases, index: int, rules: Rules) -> Effects:
    instruction = function.body.instructions[index]
    op, form = instruction.op, instruction.form
    location = aliases.location(index, ADDRESS_SLOT[op], size_of(function, accessed_type(form)))
    volatile, ordered = "volatile" in rules, _ordered(form.orderings)
    accesses = (Access(location, READ if op == "load" else READ_WRITE, ADDRESS_SLOT[op], upward=True),)
    if op == "load" and not volatile and not ordered.atomic:
        return Effects(accesses, unordered=ordered.unordered, runs="no more" if form.orderings else "any")
    return ordered._replace(accesses=accesses, writes=HIDDEN * volatile, stops=not function.passes_control(index))


def _is_plain_suspend(body: Body, index: int) -> bool:
    """Between a `coro.save` and its suspend, another thread may resume the coroutine, and so own its frame."""
    instruction = body.instructions[index]
    return instruction.callee == "@llvm.coro.suspend" and instruction.args[0] in ("none", body.names[index - 1])


def _has_type(instruction: Instruction, kind: str) -> bool:
    return any(type_.kind == kind for type_ in (*instruction.form.types, instruction.form.result) if type_)


def types_within(function: Function, types: Iterable[Type | None]) -> set[Type]:
    """These and all their parts, each named type as its body."""
    pending, found = [each for each in types if each], set[Type]()
    while pending:
        if (type_ := function.scope.resolve(pending.pop())) not in found:
            found.add(type_)
            pending += type_.parts
    return found


def has_constant(instruction: Instruction, operations: Collection[str]) -> bool:
    """Whether an operand is, or holds, a constant expression with one of these operations."""
    pending = list(instruction.args)
    while pending:
        if isinstance(value := pending.pop(), Const):
            if value.op in operations:
                return True
            pending += [operand.value for operand in value.operands]
    return False


def uses_mmx(function: Function, index: int) -> bool:
    """By type, as an intrinsic, or perhaps in assembly. Until the next `emms`, x87 arithmetic then gives NaN."""
    instruction = function.body.instructions[index]
    callee = instruction.callee
    if _has_type(instruction, "x86_mmx"):
        return True
    if isinstance(callee, Const) and callee.op == "asm":
        return any(_MMX.search(unquote(word)) for word in callee.words if word[0] == '"')
    return "mmx" in function.meaning(index).move


def uses_hidden_state(site: Site) -> bool:
    """Whatever its `memory` says. For a target's intrinsic that writes, LLVM names no register, as for `stmxcsr`."""
    writes = bool(site.written.memory & facts.WRITES_ALL)
    return "hidden-state" in site.meaning.move or (site.is_refused_intrinsic and writes)


def _call(function: Function, aliases: Aliases, index: int, rules: Rules) -> Effects:
    instruction, site = function.body.instructions[index], function.site(index)
    count, call = len(site.parameters), instruction.form.call
    if "suspends" in rules:
        return _ANYTHING if _is_plain_suspend(function.body, index + (site.intrinsic == "coro.save")) else _WALL
    if "returns_twice" in site.attributes:
        return _WALL
    if instruction.op != "call" or (call and call.bundles) or not _PLAIN.issuperset(rules):
        return _WALL if _MARKERS & rules.keys() else _any_call(function, aliases, index, rules)
    if "annotation" in rules:
        return Effects(runs="same")
    if "assumes" in rules:
        return NOTHING
    if "fp-environment" in rules and not any(type_.kind == "ptr" for type_ in instruction.form.types[:count]):
        return Effects(reads=HIDDEN | THREAD | FUNCLET, writes=HIDDEN, visible=True, runs="same")
    if "per-thread" in rules:
        return Effects(reads=THREAD)
    if "lifetime" in rules and count:
        # After a longjmp, or during a wait that never ends, the slot stays alive or dead for whoever has it.
        marked = Access(aliases.location(index, count - 1), WRITE, count - 1)
        return Effects((marked,), writes=LIVENESS, visible=True, runs="same")
    if "saves-stack" in rules:
        return Effects(reads=THREAD | FUNCLET, writes=STACK, runs="same")
    if "restores-stack" in rules:
        return Effects(reads=THREAD | FUNCLET, writes=STACK | LIVENESS, visible=function.returns_twice, runs="same")
    if "transfers" in rules and count == 4 and not site.volatile:
        size = integer_value(instruction.args[2], instruction.form.types[2].size)
        size = size if size is not None and size > 0 else None
        modes = (WRITE,) if site.intrinsic.startswith("memset") else (WRITE, READ)
        accesses = tuple(Access(aliases.location(index, slot, size), m, slot, True) for slot, m in enumerate(modes))
        return Effects(accesses, reads=FUNCLET, visible=True, runs="same")
    return _any_call(function, aliases, index, rules)


def _any_call(function: Function, aliases: Aliases, index: int, rules: Rules) -> Effects:
    instruction, site = function.body.instructions[index], function.site(index)
    behaviour, behind = aliases.behind(index, function.call(index))
    form, callee = instruction.form, instruction.callee
    assert form.call and form.result
    memory, convergent = behaviour.memory, "convergent" in rules
    if isinstance(callee, Const) and (_SIDE_EFFECT & set(callee.words) or "~{memory}" in "".join(callee.words)):
        memory = facts.ANY_MEMORY
    passed = _arguments(function, aliases, index, behaviour, memory >> facts.ARGUMENT & READ_WRITE)
    accesses = (*passed, *(Access(location, mode, None) for location, mode in behind))
    other, errno = memory >> facts.OTHER & READ_WRITE, memory >> facts.ERRNO & READ_WRITE
    hidden = (memory >> facts.INACCESSIBLE | memory >> facts.TARGET_0 | memory >> facts.TARGET_1) & READ_WRITE
    floating = not site.intrinsic or any(type_.scalar.kind == "float" for type_ in (*form.types, form.result))
    strict = "strict-floats" in rules or "strict-floats" in function.summary.meaning.move
    if (strict and floating) or uses_hidden_state(site) or "collected" in rules:
        hidden = READ_WRITE
    elif floating and _mode_varies(function):
        hidden |= READ
    # Through a lock or a barrier, a call stands for all that other threads do. An allocator's guards only the heap.
    syncs = bool(behaviour.effects & facts.SYNCS) and not site.allocator
    # A lock in a global that the callee names is among the accesses, and no longer in `memory`.
    if syncs and ((memory | function.call(index).memory) & facts.WRITES_ALL or convergent):
        other = hidden = READ_WRITE
    changes = bool((other | errno | hidden) & WRITE) or any(access.mode & WRITE for access in accesses)
    frees = changes and bool(syncs or behaviour.effects & facts.FREES)
    stops, bound = not function.passes_control(index), "bound" in rules
    visible = changes or stops or convergent or syncs
    reads = HIDDEN * bool(hidden & READ) | LIVENESS * bound
    if not (site.intrinsic and "speculatable" in rules) or form.call.bundles:
        # After a suspend, `pthread_self` is another thread's. In a funclet, a call needs that funclet's bundle.
        reads |= THREAD | FUNCLET
    writes = HIDDEN * bool(hidden & WRITE) | LIVENESS * frees | CONVERGENCE * convergent
    if "argument-block" in rules:
        # The block must be the latest allocation on the stack, and the call may release it.
        writes |= STACK | LIVENESS
    # A callee may hold a freeze, or an operation that gives a NaN.
    determined = "determined" in rules and not floating
    return Effects(
        accesses,
        other | errno,
        reads,
        writes,
        acquires=syncs and not changes,
        relaxed=not site.library or (bool(site.intrinsic) and "refined" not in site.meaning.facts),
        fences=syncs,
        frees=frees,
        stops=stops,
        visible=visible,
        runs="same" if visible or bound or "noalias" in site.result else "any" if determined else "no more",
        only_errno=site.library and not other,
    )


def _arguments(
    function: Function, aliases: Aliases, index: int, behaviour: Behaviour, allowed: int
) -> Iterator[Access]:
    site, types = function.site(index), function.body.instructions[index].form.types
    for slot, argument in enumerate(behaviour.arguments):
        attributes = site.parameters[slot].keys()
        if attributes & _COPIED_IN:
            mode = READ
        else:
            mode = READ_WRITE if site.frees == slot or attributes & _OVERWRITTEN else argument.access & allowed
        if mode and types[slot].scalar.kind == "ptr":
            yield Access(aliases.location(index, slot), mode, slot)


def local_operands(instruction: Instruction) -> list[str]:
    """Also those that are wrapped as metadata."""
    return [leaf for value in instruction.args for leaf in leaves(value) if leaf[:1] == "%"]
