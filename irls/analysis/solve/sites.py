"""What the text alone says about a function or a call: its attributes, its callee's, its bundles, and its name."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from irls.analysis import meanings
from irls.analysis.meanings import REFUSE, Meaning, Word
from irls.analysis.solve import facts, libcalls
from irls.analysis.solve.facts import ADDRESS, READ, READ_WRITE, READS_ALL, RET, WRITES_ALL, Behaviour, Fate
from irls.analysis.solve.libcalls import Allocator
from irls.analysis.solve.linkage import MOST_ALIASES, called
from irls.ir import intrinsics
from irls.ir.definitions import Header, Variable
from irls.ir.instructions import Attributes, Form, Instruction
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import Const, bare, integer_value, is_global, leaves

HARMLESS_BUNDLES = meanings.words("facts", "inert-bundle")
BY_COPY = meanings.words("facts", "by-copy")
"""On such a parameter `align` is part of the ABI."""

_EFFECT_OF = {name: bit for bit, name in facts.ATTRIBUTE_OF.items()} | {"noreturn": facts.RETURNS}
_ACCESS_OF = {"readnone": 0, "readonly": READ, "writeonly": facts.WRITE}
OLD_MEMORY = {name: access * READS_ALL for name, access in _ACCESS_OF.items()} | {
    "argmemonly": READ_WRITE << facts.ARGUMENT,
    "inaccessiblememonly": READ_WRITE << facts.INACCESSIBLE,
    "inaccessiblemem_or_argmemonly": READ_WRITE << facts.ARGUMENT | READ_WRITE << facts.INACCESSIBLE,
}
_TELLING = frozenset({*_EFFECT_OF, *OLD_MEMORY, "memory"})
_OF_AN_ARGUMENT = frozenset({*_ACCESS_OF, "captures", "nocapture", "nofree"})
_ANY_FATE = Fate()


class Traits(NamedTuple):
    """What `settle` needs besides a behaviour. `added` is what bundles or `volatile` do, whatever the callee says."""

    result: str
    convergent: bool = False
    added_effects: int = 0
    added_memory: int = 0
    forwards: bool = False
    """Whether it passes on its caller's variadic arguments, which no operand shows."""
    known: bool = False
    """Whether it is a library function or an intrinsic."""


class Site(NamedTuple):
    """The attributes of the call and of its callee, merged. `target` is the callee, where its type is the call's."""

    attributes: Attributes
    result: Attributes
    parameters: tuple[Attributes, ...]
    written: Behaviour
    traits: Traits
    meaning: Meaning
    """Of every word of the call, and of its callee's header."""
    target: str | None = None
    intrinsic: str = ""
    allocator: Allocator | None = None
    library: bool = False
    """Whether `written` rests on the callee's name."""
    volatile: bool = False
    returned: int | None = None
    """The argument that is the result. Of a `byval` one, the callee has only a copy to return."""

    @property
    def frees(self) -> int | None:
        return self.allocator.frees if self.allocator else None

    @property
    def is_known_allocator(self) -> bool:
        """Whether it only allocates or frees. A program's own `allockind` function may do anything besides."""
        return self.allocator is not None and (self.library or self.allocator.family == libcalls.RUST_FAMILY)

    @property
    def is_refused_intrinsic(self) -> bool:
        """Whether it is a target's intrinsic, or another that heap-to-stack has no rule for."""
        return bool(self.intrinsic) and REFUSE in self.meaning.heap


def _argument(attributes: Attributes, type_: Type) -> Fate:
    if type_.kind != "ptr" or _OF_AN_ARGUMENT.isdisjoint(attributes):
        return _ANY_FATE
    captures = facts.read_captures(attributes["captures"]) if "captures" in attributes else facts.CAPTURES_ALL
    access = READ_WRITE
    for name in _ACCESS_OF.keys() & attributes.keys():
        access &= _ACCESS_OF[name]
    return Fate(0 if "nocapture" in attributes else captures, access, "nofree" not in attributes)


def read_behaviour(attributes: Attributes, parameters: Sequence[Attributes], types: Sequence[Type]) -> Behaviour:
    effects, memory = facts.ANY_EFFECT, facts.ANY_MEMORY
    for name in _TELLING.intersection(attributes):
        effects &= ~_EFFECT_OF.get(name, 0)
        memory &= facts.read_memory(attributes[name]) if name == "memory" else OLD_MEMORY.get(name, memory)
    return Behaviour(effects, memory, tuple(map(_argument, parameters, types)))


def meet(one: Behaviour, other: Behaviour) -> Behaviour:
    """What holds when both do. `other` may list fewer arguments, and has what only a body can show."""
    both = zip(one.arguments, other.arguments, strict=False)
    shared = [Fate(a.captures & b.captures, a.access & b.access, a.freed and b.freed, *b[3:]) for a, b in both]
    arguments = (*shared, *one.arguments[len(shared) :])
    return Behaviour(one.effects & other.effects, one.memory & other.memory, arguments)


def _uncontradicted(written: Behaviour, deduced: Behaviour) -> Behaviour:
    """`deduced`, less what it denies of the text. `readonly` and a body that only writes do not make `readnone`."""

    def agreed(said: int, found: int) -> int:
        return said | found if said | found == READ_WRITE and found and not said & found else found

    shifts = range(0, facts.ANY_MEMORY.bit_length(), 2)
    memory = sum(agreed(written.memory >> at & READ_WRITE, deduced.memory >> at & READ_WRITE) << at for at in shifts)
    pairs = zip(written.arguments, deduced.arguments, strict=False)
    arguments = tuple(found._replace(access=agreed(said.access, found.access)) for said, found in pairs)
    return deduced._replace(memory=memory, arguments=arguments)


@lru_cache(maxsize=50_000)
def settle(written: Behaviour, deduced: Behaviour | None, traits: Traits) -> Behaviour:
    """Both together, with all that follows from them."""
    effects, memory, arguments = meet(written, _uncontradicted(written, deduced)) if deduced else written
    if traits.forwards:
        memory = facts.beyond_arguments(memory)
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
    # A body shows what becomes of its parameters, but not of variadic arguments.
    settled, seen = [], len(arguments if traits.known else deduced.arguments if deduced else ())
    for position, (captures, access, freed, hazards, stated) in enumerate(arguments):
        access = (access & memory >> facts.ARGUMENT | traits.added_memory >> facts.ARGUMENT) & READ_WRITE
        freed = bool(traits.added_effects & facts.FREES or (freed and effects & facts.FREES and access & facts.WRITE))
        hazards |= facts.UNSEEN * (position >= seen)
        settled.append(Fate(captures & escapes, access, freed, hazards, stated))
    return Behaviour(effects, memory, tuple(settled))


def freeing(written: Behaviour, attributes: Attributes, parameters: Sequence[Attributes]) -> Behaviour:
    """Less what would deny that an `allockind` function frees its block, however it is called. A free is a write."""
    allocator = _allocator(attributes, parameters) if "allockind" in attributes else None
    if allocator is None or allocator.frees is None:
        return written
    effects, memory, arguments = written
    fates = [fate._replace(access=fate.access & memory >> facts.ARGUMENT) for fate in arguments]
    block = fates[allocator.frees]
    if effects & facts.FREES and block.freed and block.access & facts.WRITE:
        return written
    fates[allocator.frees] = facts.either(block, Fate(0, facts.WRITE, True, facts.DEALLOCATED))
    return Behaviour(effects | facts.FREES, memory | facts.WRITE << facts.ARGUMENT, tuple(fates))


def across_files(scope: Lookup, name: str | None, written: Behaviour) -> Behaviour:
    """What one file of a project calls `inaccessiblemem` may be another's own globals."""
    memory = written.memory | (written.memory >> facts.INACCESSIBLE & READ_WRITE) << facts.OTHER
    widens = memory != written.memory and scope.ask(_is_written_elsewhere, name)
    return written._replace(memory=memory) if widens else written


def _is_written_elsewhere(scope: Scope, name: str | None) -> bool:
    return scope.is_written_elsewhere(name)


def declared(header: Header, attributes: Attributes) -> tuple[Behaviour, Traits]:
    parameters = [parameter.attributes for parameter in header.parameters]
    traits = Traits(header.type.parts[0].kind, "convergent" in attributes)
    return read_behaviour(attributes, parameters, header.type.parts[1:]), traits


def through_pointer(scope: Scope, name: str, header: Header) -> Behaviour | None:
    """What its header says of a function that is called through a pointer. None where it needs more care."""
    attributes, positions = scope.attributes(header.attributes), [each.attributes for each in header.parameters]
    words = (
        *meanings.attribute_words("call", attributes),
        *meanings.attribute_words("parameter", header.result, *positions),
    )
    meaning = meanings.read([*words, ("convention", header.convention)])
    special = meaning.facts.keys() & {REFUSE, "returns-twice", "by-copy"} or REFUSE in meaning.heap
    known = libcalls.library_function(bare(header.name), header.type)
    allocator = _allocator(attributes, positions) or (known.allocator if known else None)
    if (
        special
        or (allocator and allocator.kind == "realloc")
        or header.type.flag
        or intrinsics.is_intrinsic(header.name)
        or bare(header.name) in libcalls.RETURNING_TWICE
    ):
        return None
    written, traits = declared(header, attributes)
    settled = settle(freeing(across_files(scope, name, written), attributes, positions), None, traits)
    if "null-is-address" in meaning.facts:
        settled = settled._replace(memory=facts.beyond_arguments(settled.memory))
    stated = zip(settled.arguments, positions, strict=True)
    return settled._replace(arguments=tuple([fate._replace(stated_align=own.get("align", 1)) for fate, own in stated]))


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


def deallocated(header: Header, attributes: Attributes) -> int | None:
    """The parameter that a function's own `allockind` says it frees."""
    allocator = _allocator(attributes, [each.attributes for each in header.parameters])
    return allocator.frees if allocator else None


def _merged(callee: Attributes, call: Attributes) -> Attributes:
    if not callee or not call:
        return callee or call
    merged = {**callee, **call}
    if "align" in callee:
        merged["align"] = max(callee["align"], merged["align"])
    return merged


def site_of(scope: Lookup, call: Instruction, no_builtins: frozenset[str]) -> Site:
    """`no_builtins` holds the caller's attributes that begin with `"no-builtin`."""
    if isinstance(callee := call.callee, Const) and callee.op == "bitcast":
        callee = callee.operands[0].value
    name = callee if type(callee) is str and callee[0] == "@" else None
    flag = libcalls.VOLATILE_SLOT.get(intrinsics.family(name)) if name and intrinsics.is_intrinsic(name) else None
    volatile = flag is not None and (max(flag, 0) >= len(call.arguments) or integer_value(call.arguments[flag]) != 0)
    return scope.ask(_site, call.form, name, volatile, no_builtins)


def _behind(scope: Scope, name: str | None) -> Header | None:
    """The function that a name stands for, through aliases."""
    for _ in range(MOST_ALIASES):
        found = scope.definition(name) if name else None
        if not isinstance(found, Variable) or found.kind != "alias" or found.initializer is None:
            return found if isinstance(found, Header) else None
        name = next(filter(is_global, leaves(found.initializer)), None)
    return None


def _callee_attributes(scope: Scope, form: Form, callee: str | None, intrinsic: str) -> list[Attributes]:
    """Those of the callee itself, of its result, and of each parameter."""
    assert form.type
    if known := intrinsics.intrinsic(intrinsic):
        return [known.attributes, *(known.positions.get(position, {}) for position in range(len(form.type.parts)))]
    header = _behind(scope, callee)
    own = scope.attributes(header.attributes) if header else {}
    if bare(header.name if header else callee or "@") in libcalls.RETURNING_TWICE:
        own = {**own, "returns_twice": None}
    if header and scope.header(callee) is header and header.type is form.type:
        return [own, header.result, *(parameter.attributes for parameter in header.parameters)]
    # A promise need not hold under another name or type, but a warning does.
    return [{name: own[name] for name in ("returns_twice", "convergent", "?") if name in own}, {}]


def _words(form: Form, intrinsic: str, attributes: Attributes, positions: Sequence[Attributes]) -> Iterator[Word]:
    assert form.call
    yield from meanings.attribute_words("call", attributes)
    yield from meanings.attribute_words("parameter", *positions)
    yield from meanings.form_words(form)
    yield "convention", form.call.convention
    yield from (("assumption" if intrinsic == "assume" else "bundle", bundle.tag) for bundle in form.call.bundles)
    if intrinsic:
        yield "intrinsic", intrinsic


def _added(meaning: Meaning, volatile: bool) -> tuple[int, int]:
    """The effects and the memory that a call has whatever its callee says."""
    effects, memory = 0, READS_ALL * ("reading-bundle" in meaning.facts)
    if "reads-table" in meaning.facts:
        memory |= READ << facts.ARGUMENT
    if "other-bundle" in meaning.facts:
        effects, memory = facts.FREES | facts.SYNCS | facts.CALLS_BACK | facts.RECURSES, facts.ANY_MEMORY
    if volatile:
        effects, memory = effects | facts.SYNCS | facts.HANGS, memory | READ_WRITE << facts.INACCESSIBLE
    return effects | facts.HANGS * ("returns-twice" in meaning.facts), memory


def promised_by(scope: Scope, form: Form) -> tuple[Attributes, Behaviour]:
    """A query: a call's own attributes, and what they say."""
    assert form.call
    own = scope.attributes(form.call.attributes)
    return own, read_behaviour(own, form.call.parameters, form.types)


def _site(scope: Scope, form: Form, callee: str | None, volatile: bool, no_builtins: frozenset[str]) -> Site:
    """A query."""
    callee = callee and called(scope, callee)
    call, signature, name = form.call, form.type, bare(callee or "@")
    assert call and signature
    intrinsic = intrinsics.family(callee) if callee and intrinsics.is_intrinsic(callee) else ""
    own, promised = scope.ask(promised_by, form)
    theirs, their_result, *formals = _callee_attributes(scope, form, callee, intrinsic)
    attributes, result = {**theirs, **own}, _merged(their_result, call.result)
    parameters = (*map(_merged, formals, call.parameters), *call.parameters[len(formals) :])
    meaning = meanings.read(_words(form, intrinsic, attributes, (result, *parameters)))
    if REFUSE in meaning.facts:
        worst = {"?": (meaning.facts[REFUSE],), "returns_twice": None, "convergent": None}
        unknown = Behaviour(arguments=(Fate(),) * len(parameters))
        return Site(worst, {}, ({},) * len(parameters), unknown, Traits("?"), meaning)

    written = across_files(scope, callee, meet(promised, read_behaviour(theirs, formals, form.types)))
    header = scope.header(callee)
    header = header if header and header.type is signature else None
    builtin = "builtin" in attributes or not (
        "nobuiltin" in attributes or no_builtins & {'"no-builtins"', f'"no-builtin-{name}"'}
    )
    known = libcalls.INTRINSICS[intrinsic] if "refined" in meaning.facts else None
    if header and builtin and not header.is_definition and not intrinsic:
        known = libcalls.library_function(name, signature)
    allocator = (_allocator(attributes, parameters) or (known.allocator if known else None)) if builtin else None
    if allocator and allocator.kind != "free" and any("returned" in each for each in parameters):
        # Its result is the argument, as where `realloc` grows a block in place, and no new object.
        allocator = None
    if known:
        # Under `strictfp` the rounding mode and the status flags count, and they are inaccessible memory.
        strict = "strictfp" in attributes and any(part.kind == "float" for part in signature.parts)
        memory = known.behaviour.memory | (READ_WRITE << facts.INACCESSIBLE) * (strict and not intrinsic)
        written = meet(written, known.behaviour._replace(memory=memory))
        if known.allocator and known.allocator.family in libcalls.IRREPLACEABLE and signature.parts[0].kind == "ptr":
            result = {**result, "noalias": None}
    written = freeing(written, attributes, parameters)
    if "hands-back" in meaning.facts and signature.parts[0].kind in ("ptr", "struct"):
        returned = [fate._replace(captures=fate.captures | facts.EVERYTHING << RET) for fate in written.arguments]
        written = written._replace(arguments=tuple(returned))
    if intrinsic and "nocallback" in attributes:
        written = written._replace(effects=written.effects & ~facts.CALLS_BACK)
    if "returns-twice" in meaning.facts:
        attributes["returns_twice"] = None
    library, convergent = bool(known or intrinsic), "convergent" in meaning.facts
    traits = Traits(signature.parts[0].kind, convergent, *_added(meaning, volatile), call.forwards_varargs, library)
    target = scope.link_name(callee) if header and callee else None
    passed = (slot for slot, each in enumerate(parameters) if "returned" in each and "byval" not in each)
    identity = target, intrinsic, allocator, library, volatile, next(passed, None)
    return Site(attributes, result, parameters, written, traits, meaning, *identity)
