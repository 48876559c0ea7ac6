"""What the text alone says about a function or a call: its attributes, its callee's, its bundles, and its name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from irls.analysis.solve import facts, libcalls
from irls.analysis.solve.facts import ADDRESS, READ, READ_WRITE, READS_ALL, RET, WRITES_ALL, Argument, Behaviour
from irls.analysis.solve.libcalls import Allocator
from irls.ir.definitions import Header
from irls.ir.instructions import Attributes, Form
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import bare

HARMLESS_BUNDLES = frozenset({"funclet", "ptrauth", "kcfi", "convergencectrl"})
BY_COPY = ("byval", "byref", "inalloca", "preallocated")
"""On such a parameter `align` is part of the ABI."""

_EFFECT_OF = {name: bit for bit, name in facts.ATTRIBUTE_OF.items()} | {"noreturn": facts.RETURNS}
_ACCESS_OF = {"readnone": 0, "readonly": READ, "writeonly": facts.WRITE}
OLD_MEMORY = {name: access * READS_ALL for name, access in _ACCESS_OF.items()} | {
    "argmemonly": READ_WRITE << facts.ARGUMENT,
    "inaccessiblememonly": READ_WRITE << facts.INACCESSIBLE,
    "inaccessiblemem_or_argmemonly": READ_WRITE << facts.ARGUMENT | READ_WRITE << facts.INACCESSIBLE,
}


class Traits(NamedTuple):
    """What `settle` needs besides a behaviour. `added` is what bundles or `volatile` do, whatever the callee says."""

    result: str
    convergent: bool = False
    added_effects: int = 0
    added_memory: int = 0


class Site(NamedTuple):
    """The attributes of the call and of its callee, merged. `target` is the callee, where its type is the call's."""

    attributes: Attributes
    result: Attributes
    parameters: tuple[Attributes, ...]
    written: Behaviour
    traits: Traits
    target: str | None = None
    intrinsic: str = ""
    allocator: Allocator | None = None
    library: bool = False
    """Whether `written` rests on the callee's name."""
    volatile: bool = False

    @property
    def frees(self) -> int | None:
        return self.allocator.frees if self.allocator else None

    @property
    def returned(self) -> int | None:
        return next((slot for slot, attributes in enumerate(self.parameters) if "returned" in attributes), None)


def function_attributes(scope: Lookup, written: Attributes) -> Attributes:
    """A group that is not in view, as in a pass dump, may hold anything."""
    merged = scope.attributes(written)
    return merged if all(map(scope.definition, written.get("#", ()))) else {**merged, "?": ("#",)}


def _argument(attributes: Attributes, type_: Type) -> Argument:
    if type_.kind != "ptr":
        return Argument()
    captures = facts.read_captures(attributes["captures"]) if "captures" in attributes else facts.CAPTURES_ALL
    access = READ_WRITE
    for name in _ACCESS_OF.keys() & attributes.keys():
        access &= _ACCESS_OF[name]
    return Argument(0 if "nocapture" in attributes else captures, access, "nofree" not in attributes)


def read_behaviour(attributes: Attributes, parameters: Sequence[Attributes], types: Sequence[Type]) -> Behaviour:
    effects, memory = facts.ANY_EFFECT, facts.ANY_MEMORY
    for name, argument in attributes.items():
        effects &= ~_EFFECT_OF.get(name, 0)
        memory &= facts.read_memory(argument) if name == "memory" else OLD_MEMORY.get(name, memory)
    return Behaviour(effects, memory, tuple(map(_argument, parameters, types)))


def meet(one: Behaviour, other: Behaviour) -> Behaviour:
    """What holds when both do. `other` may list fewer arguments, and has what only a body can show."""
    both = zip(one.arguments, other.arguments, strict=False)
    shared = [Argument(a.captures & b.captures, a.access & b.access, a.freed and b.freed, *b[3:]) for a, b in both]
    arguments = (*shared, *one.arguments[len(shared) :])
    return Behaviour(one.effects & other.effects, one.memory & other.memory, arguments, one.fresh or other.fresh)


@lru_cache(maxsize=50_000)
def settle(written: Behaviour, deduced: Behaviour | None, traits: Traits) -> Behaviour:
    """Both together, with all that follows from them."""
    effects, memory, arguments, fresh = meet(written, deduced) if deduced else written
    if not memory & WRITES_ALL:
        effects &= ~facts.FREES
    # Not from a deduced `memory(none)`: the body may hold a convergent call without being marked convergent.
    if not deduced and not memory and not traits.convergent:
        effects &= ~facts.SYNCS
    effects, memory = effects | traits.added_effects, memory | traits.added_memory
    # Without a write, an exception or a result nothing can carry a pointer out, but hanging can tell its address.
    escapes = facts.CAPTURES_ALL
    if not memory & WRITES_ALL and not effects & facts.UNWINDS and traits.result == "void":
        escapes = ADDRESS | ADDRESS << RET if effects & facts.HANGS else 0
    settled = []
    for captures, access, freed, hazards, stated in arguments:
        access = (access & memory >> facts.ARGUMENT | traits.added_memory >> facts.ARGUMENT) & READ_WRITE
        freed = bool(traits.added_effects & facts.FREES or (freed and effects & facts.FREES and access & facts.WRITE))
        hazards |= facts.LENT if effects & facts.SYNCS and not deduced else 0
        settled.append(Argument(captures & escapes, access, freed, hazards, stated))
    return Behaviour(effects, memory, tuple(settled), fresh)


def declared(header: Header, attributes: Attributes) -> tuple[Behaviour, Traits]:
    parameters = [parameter.attributes for parameter in header.parameters]
    traits = Traits(header.type.parts[0].kind, "convergent" in attributes)
    return read_behaviour(attributes, parameters, header.type.parts[1:]), traits


def _allocator(attributes: Attributes, parameters: Sequence[Attributes]) -> Allocator | None:
    kinds = re.findall(r"\w+", attributes.get("allockind", ""))
    kind = next((kind for kind in ("realloc", "free", "alloc") if kind in kinds), None)
    if kind is None:
        return None
    sizes = tuple(map(int, re.findall(r"\d+", attributes.get("allocsize", ""))))
    align, frees = (next((i for i, p in enumerate(parameters) if n in p), None) for n in ("allocalign", "allocptr"))
    return Allocator(
        kind,
        attributes.get('"alloc-family"', ""),
        sizes if all(slot < len(parameters) for slot in sizes) else (),
        align,
        None if kind == "alloc" else frees,
        next((word for word in ("zeroed", "uninitialized") if word in kinds), ""),
    )


def _merged(callee: Attributes, call: Attributes) -> Attributes:
    if not callee or not call:
        return callee or call
    merged = {**callee, **call}
    if "align" in callee:
        merged["align"] = max(callee["align"], merged["align"])
    return merged


def call_site(scope: Scope, form: Form, callee: str | None, volatile: bool, no_builtins: frozenset[str]) -> Site:
    """A query. `no_builtins` holds the caller's attributes that begin with `"no-builtin`."""
    call, signature = form.call, form.type
    assert call and signature
    header = scope.header(callee)
    name = bare(header.name if header else callee or "@")
    intrinsic = libcalls.intrinsic_name(name)
    if header and header.type is not signature:
        header = None
    attributes = function_attributes(scope, call.attributes)
    result, parameters = call.result, call.parameters
    written = read_behaviour(attributes, parameters, form.types)
    if header:
        theirs = function_attributes(scope, header.attributes)
        written = meet(written, declared(header, theirs)[0])
        attributes, result = {**theirs, **attributes}, _merged(header.result, result)
        fixed = [_merged(formal.attributes, own) for formal, own in zip(header.parameters, parameters, strict=False)]
        parameters = (*fixed, *parameters[len(fixed) :])
    unknown = Behaviour(arguments=(Argument(),) * len(parameters))
    # A pointer behind a type alias, as in `%P = type ptr`, is no pointer to the rules that follow.
    aliased = any(type_.kind == "named" and scope.resolve(type_).scalar.kind == "ptr" for type_ in form.types)
    if aliased or "?" in form.flags or any("?" in each for each in (attributes, result, *parameters)):
        return Site({"?": ()}, {}, ({},) * len(parameters), unknown, Traits("?"))

    builtin = "builtin" in attributes or not (
        "nobuiltin" in attributes or no_builtins & {'"no-builtins"', f'"no-builtin-{name}"'}
    )
    known = libcalls.INTRINSICS.get(intrinsic)
    if header and builtin and not header.is_definition and not intrinsic:
        known = libcalls.library_function(name, signature)
    allocator = (_allocator(attributes, parameters) or (known.allocator if known else None)) if builtin else None
    if known:
        written = meet(written, known.behaviour)
    if intrinsic and "nocallback" in attributes:
        written = written._replace(effects=written.effects & ~facts.CALLS_BACK)
    if intrinsic in libcalls.ARITHMETIC_INTRINSICS or intrinsic == "ptrmask":
        attributes = {**attributes, "speculatable": None}
    written = written._replace(fresh=allocator is not None and allocator.kind != "free")

    effects = memory = 0
    for bundle in call.bundles if intrinsic != "assume" else ():
        if bundle.tag == "deopt":
            memory |= READS_ALL
        elif bundle.tag not in HARMLESS_BUNDLES:
            effects, memory = facts.FREES | facts.SYNCS | facts.CALLS_BACK | facts.RECURSES, facts.ANY_MEMORY
    if volatile:
        effects, memory = effects | facts.SYNCS | facts.HANGS, memory | READ_WRITE << facts.INACCESSIBLE
    if intrinsic == "eh.sjlj.setjmp":
        attributes = {**attributes, "returns_twice": None}
    if "returns_twice" in attributes:
        effects |= facts.HANGS
    traits = Traits(signature.parts[0].kind, "convergent" in attributes, effects, memory)
    target = header.name if header else None
    return Site(attributes, result, parameters, written, traits, target, intrinsic, allocator, bool(known), volatile)
