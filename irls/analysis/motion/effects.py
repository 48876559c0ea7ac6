"""All that one instruction does besides giving its result: the record from which code motion finds every dependence.

Whatever is not known of an instruction or a callee is taken to happen.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from irls.analysis.memory.alias import Aliases, Location
from irls.analysis.solve import facts
from irls.analysis.solve.facts import READ, READ_WRITE, WRITE
from irls.analysis.solve.function import Function
from irls.ir.body import Body
from irls.ir.definitions import Variable
from irls.ir.instructions import ADDRESS_SLOT, Attributes, Instruction, accessed_type
from irls.ir.types import Type
from irls.ir.values import Const, Value, integer_value, is_global, leaves
from irls.ir.words import FLOAT_BINARY, PADS, PURE, TERMINATORS

# State that has no address. LIVENESS is which objects exist, and THREAD is which thread runs the function.
HIDDEN, STACK, LIVENESS, THREAD, CONVERGENCE, FUNCLET = (1 << bit for bit in range(6))
ANY_STATE = 63

Runs = Literal["any", "no more", "same"]

_ROUNDING = FLOAT_BINARY | {"fptrunc", "fpext", "sitofp", "uitofp"}
_FLOATING = _ROUNDING | {"fcmp", "fptosi", "fptoui"}
_FUNCLET_EDGES = frozenset({"catchswitch", "catchpad", "cleanuppad", "catchret", "cleanupret"})
_WALLS = ("coro.", "seh.", "experimental.gc.statepoint", "eh.sjlj.", "call.preallocated.")
_FP_ENVIRONMENT = ("experimental.constrained.", "get.rounding", "set.rounding")
_DEREFERENCEABLE = ("dereferenceable", "dereferenceable_or_null")
_TRANSFERS = {
    **dict.fromkeys(("memcpy", "memcpy.inline", "memmove"), (WRITE, READ)),
    **dict.fromkeys(("memset", "memset.inline"), (WRITE,)),
}


class Access(NamedTuple):
    location: Location
    mode: int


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
    relaxed: bool = False
    """It is a call that may hold monotonic accesses, which `nosync` allows."""
    fences: bool = False
    """It is a call that may hold a release fence."""
    stops: bool = False
    """It may unwind or never return."""
    visible: bool = False
    """It would be missed if the function were left just before it."""
    runs: Runs = "any"
    """How often it may run, against how often it did."""
    wall: bool = False
    """Nothing may pass it, since control or the frame changes in ways that the graph does not show."""


NOTHING = Effects()
_ANYTHING = Effects((), READ_WRITE, ANY_STATE, ANY_STATE, stops=True, visible=True, runs="same")
_WALL = _ANYTHING._replace(wall=True)


def is_debug(instruction: Instruction) -> bool:
    callee = instruction.callee
    return instruction.op.startswith("#dbg_") or (isinstance(callee, str) and callee.startswith("@llvm.dbg."))


def is_convergent(function: Function, index: int) -> bool:
    """Also where the text does not tell: LLVM knows the attributes of an intrinsic that is declared with none."""
    if function.body.instructions[index].form.call is None:
        return False
    site = function.site(index)
    undeclared = bool(site.intrinsic) and not site.library and "nounwind" not in site.attributes
    return "convergent" in site.attributes or "?" in site.attributes or undeclared


def effects_of(function: Function, aliases: Aliases, index: int) -> Effects:
    instruction = function.body.instructions[index]
    op, form = instruction.op, instruction.form
    if "?" in form.flags:
        return _WALL
    if op in PURE:
        found = _computation(function, op)
    elif op in ADDRESS_SLOT:
        found = _access(function, aliases, index)
    elif form.call:
        found = _call(function, aliases, index)
    elif op == "alloca":
        found = Effects(reads=STACK | FUNCLET | THREAD, writes=STACK * ("inalloca" in form.flags), runs="same")
    elif op == "fence":
        found = _ordered(form.orderings)
    elif op == "va_arg":
        found = Effects((Access(aliases.location(index, 0), READ_WRITE),), READ_WRITE, visible=True, runs="same")
    elif op in _FUNCLET_EDGES:
        found = _ANYTHING
    elif op in TERMINATORS or op in PADS or op == "phi":
        found = NOTHING
    else:
        return _WALL
    if len(form.labels) > 1 and op != "phi":
        found = found._replace(writes=found.writes | CONVERGENCE)
    if not found.reads & THREAD and any(_is_thread_local(function, value) for value in instruction.args):
        found = found._replace(reads=found.reads | THREAD)
    if found.accesses or found.elsewhere:
        accesses = tuple(a for a in found.accesses if a.mode != READ or not aliases.is_constant(a.location))
        found = found._replace(accesses=accesses, reads=found.reads | THREAD)
    return found


def _is_thread_local(function: Function, value: Value) -> bool:
    if isinstance(value, str) and not is_global(value):
        return False
    found = (function.scope.definition(leaf) for leaf in leaves(value) if is_global(leaf))
    return any(isinstance(each, Variable) and "thread_local" in each.words for each in found)


def _ordered(orderings: tuple[str, ...]) -> Effects:
    return Effects(
        acquires=not {"acquire", "acq_rel", "seq_cst"}.isdisjoint(orderings),
        releases=not {"release", "acq_rel", "seq_cst"}.isdisjoint(orderings),
        atomic=orderings not in ((), ("unordered",)),
        visible=True,
        runs="same",
    )


def _computation(function: Function, op: str) -> Effects:
    if op in _FLOATING and "strictfp" in function.attributes:
        return Effects(reads=HIDDEN, writes=HIDDEN, visible=True, runs="same")
    if op in ("ptrtoint", "ptrtoaddr", "inttoptr") and "gc" in function.header.words:
        # A collector may move the object during any call.
        return Effects(reads=HIDDEN, runs="no more")
    # Each run of a freeze may choose another value, and each run of an fadd another NaN.
    return Effects(runs="no more") if op == "freeze" or op in _ROUNDING else NOTHING


def size_of(function: Function, type_: Type) -> int | None:
    extent = function.scope.extent(type_)
    return extent.size if extent and not extent.scalable else None


def _access(function: Function, aliases: Aliases, index: int) -> Effects:
    instruction = function.body.instructions[index]
    op, form = instruction.op, instruction.form
    location = aliases.location(index, ADDRESS_SLOT[op], size_of(function, accessed_type(form)))
    volatile, ordered = "volatile" in form.flags, _ordered(form.orderings)
    accesses = (Access(location, READ if op == "load" else READ_WRITE),)
    if op == "load" and not volatile and not ordered.atomic:
        claims = any(f"!{word}" in form.attachments for word in _DEREFERENCEABLE)
        return Effects(accesses, reads=LIVENESS * claims, runs="no more" if form.orderings else "any")
    return ordered._replace(accesses=accesses, writes=HIDDEN * volatile, stops=not function.passes_control(index))


def _is_plain_suspend(body: Body, index: int) -> bool:
    """Between a `coro.save` and its suspend, another thread may resume the coroutine, and so own its frame."""
    instruction = body.instructions[index]
    return instruction.callee == "@llvm.coro.suspend" and instruction.args[0] in ("none", body.names[index - 1])


def _call(function: Function, aliases: Aliases, index: int) -> Effects:
    instruction, site = function.body.instructions[index], function.site(index)
    name, count = site.intrinsic, len(site.parameters)
    if name in ("coro.save", "coro.suspend") and _is_plain_suspend(function.body, index + (name == "coro.save")):
        return _ANYTHING
    if name.startswith(_WALLS) or "returns_twice" in site.attributes:
        return _WALL
    if instruction.op != "call" or (instruction.form.call and instruction.form.call.bundles):
        return _any_call(function, aliases, index)
    if name.startswith("dbg.") or name == "experimental.noalias.scope.decl":
        return Effects(runs="same")
    if name == "assume":
        return NOTHING
    if name.startswith(_FP_ENVIRONMENT) and not any(type_.kind == "ptr" for type_ in instruction.form.types[:count]):
        return Effects(reads=HIDDEN | THREAD | FUNCLET, writes=HIDDEN, visible=True, runs="same")
    if name == "threadlocal.address":
        return Effects(reads=THREAD)
    if name.startswith("lifetime.") and count:
        return Effects((Access(aliases.location(index, count - 1), WRITE),), writes=LIVENESS, runs="same")
    if name == "stacksave":
        return Effects(reads=THREAD | FUNCLET, writes=STACK, runs="same")
    if name == "stackrestore":
        return Effects(reads=THREAD | FUNCLET, writes=STACK | LIVENESS, runs="same")
    if name in _TRANSFERS and count == 4 and integer_value(instruction.args[3]) == 0:
        size = integer_value(instruction.args[2])
        size = size if size is not None and size > 0 else None
        accesses = tuple(Access(aliases.location(index, slot, size), m) for slot, m in enumerate(_TRANSFERS[name]))
        return Effects(accesses, reads=FUNCLET | _claims(site.parameters), visible=True, runs="same")
    return _any_call(function, aliases, index)


def _claims(positions: tuple[Attributes, ...]) -> int:
    """`dereferenceable` is true at the call only, so even a call that touches no memory stays above a free."""
    return LIVENESS * any(word in attributes for attributes in positions for word in _DEREFERENCEABLE)


def _any_call(function: Function, aliases: Aliases, index: int) -> Effects:
    instruction, site, behaviour = function.body.instructions[index], function.site(index), function.call(index)
    call, callee = instruction.form.call, instruction.callee
    assert call
    memory, convergent = behaviour.memory, is_convergent(function, index)
    if isinstance(callee, Const) and ("sideeffect" in callee.words or "~{memory}" in "".join(callee.words)):
        memory = facts.ANY_MEMORY
    accesses = tuple(_arguments(function, aliases, index, memory >> facts.ARGUMENT & READ_WRITE))
    elsewhere = (memory >> facts.OTHER | memory >> facts.ERRNO) & READ_WRITE
    hidden = memory >> facts.INACCESSIBLE & READ_WRITE
    floating = any(type_.scalar.kind == "float" for type_ in instruction.form.types)
    if "strictfp" in function.attributes and (floating or not site.intrinsic):
        hidden = READ_WRITE
    # Through a lock or a barrier, a call stands for all that other threads do. An allocator's guards only the heap.
    syncs = bool(behaviour.effects & facts.SYNCS) and not site.allocator
    if syncs and (memory & facts.WRITES_ALL or convergent):
        elsewhere = hidden = READ_WRITE
    changes = bool((elsewhere | hidden) & WRITE) or any(access.mode & WRITE for access in accesses)
    frees = changes and bool(syncs or behaviour.effects & facts.FREES)
    stops = not function.passes_control(index)
    bound = any(bundle.tag != "funclet" for bundle in call.bundles)
    visible = changes or stops or convergent or syncs
    # A callee may hold a freeze, or an operation that gives a NaN.
    steady = bool(site.intrinsic) and not floating
    reads = HIDDEN * bool(hidden & READ) | _claims((site.result, *site.parameters)) | LIVENESS * bound
    if not (site.intrinsic and "speculatable" in site.attributes) or call.bundles:
        # After a suspend, `pthread_self` is another thread's. In a funclet, a call needs that funclet's bundle.
        reads |= THREAD | FUNCLET
    return Effects(
        accesses,
        elsewhere,
        reads,
        HIDDEN * bool(hidden & WRITE) | LIVENESS * frees | CONVERGENCE * convergent,
        acquires=syncs and not changes,
        relaxed=not site.library,
        fences=syncs,
        stops=stops,
        visible=visible,
        runs="same" if visible or bound or "noalias" in site.result else "any" if steady else "no more",
    )


def _arguments(function: Function, aliases: Aliases, index: int, allowed: int) -> Iterator[Access]:
    site, types = function.site(index), function.body.instructions[index].form.types
    for slot, argument in enumerate(function.call(index).arguments):
        attributes = site.parameters[slot]
        if site.frees == slot or "inalloca" in attributes or "preallocated" in attributes:
            mode = READ_WRITE
        else:
            mode = READ if "byval" in attributes else argument.access & allowed
        if mode and types[slot].scalar.kind == "ptr":
            yield Access(aliases.location(index, slot), mode)


def local_operands(instruction: Instruction) -> list[str]:
    """Also those that are wrapped as metadata."""
    return [leaf for value in instruction.args for leaf in leaves(value) if leaf[:1] == "%"]
