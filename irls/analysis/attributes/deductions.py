"""The attributes that hold but are not written, spelled for the file's LLVM.

Facts follow LLVM 22. A deduction is `writable` only where it is also true under the later meaning of `nofree`, which
forbids freeing through synchronisation, and only for a body that cannot be replaced. `withheld` has the reasons not to
write a fact about a value.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import lru_cache, partial
from typing import NamedTuple

from irls.analysis.attributes import known
from irls.analysis.attributes.align import ALIGN
from irls.analysis.attributes.dereferenceable import DEREFERENCEABLE
from irls.analysis.attributes.fact import Fact
from irls.analysis.attributes.known import Known, by_copy, claims
from irls.analysis.attributes.values import Values, written_parameters, written_result
from irls.analysis.solve import facts
from irls.analysis.solve.facts import FREES, MAX_ALIGN, SYNCS, Behaviour
from irls.analysis.solve.sites import OLD_MEMORY
from irls.analysis.solve.summary import Summary
from irls.ir.definitions import Parameter
from irls.ir.dialect import Dialect
from irls.ir.instructions import ADDRESS_SLOT, Attributes
from irls.ir.types import Type

Position = str | int | tuple[int, int]
"""`function`, `return`, a parameter's index, or a call's index and an argument's slot."""

_ACCESS_NAMES = ("readnone", "readonly", "writeonly")
_LOCATION_NAMES = ("argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly")


class Deduction(NamedTuple):
    """`replaces` names the written attributes that it supersedes, and `implied_by` the kind of a deduction at the same
    position that says this too. `in_the_file` is what an edit writes, where that has to say less than `text`."""

    position: Position
    kind: str
    text: str
    replaces: tuple[str, ...] = ()
    writable: bool = True
    replaceable: bool = False
    implied_by: str = ""
    in_the_file: str = ""

    @property
    def to_write(self) -> str:
        return self.in_the_file or self.text


class Withheld(Enum):
    """Why an attribute that holds is not written."""

    MAY_BE_FREED = auto()
    """LLVM 22 takes it to hold for good, and would hoist a load to where the object is gone."""
    WRITABLE = auto()
    """Beside `writable`, it would also say that the bytes can be written."""
    SANITIZED = auto()
    """Under MemorySanitizer, `noundef` is part of the ABI."""
    POISONED = auto()
    """A call's unmet `range` or `nonnull` gives poison, and with the callee's `noundef` would be undefined."""
    MAY_BE_NULL = auto()
    """LLVM asks the caller for `null_pointer_is_valid`, and in one without it takes the pointer for `nonnull`."""


class AtCalls(NamedTuple):
    """What the calls of a function say, which comes to stand beside whatever is written on it."""

    poisoned: bool
    """Whether one may make poison of the result."""
    writable: frozenset[int]


def _present(attributes: Attributes, *names: str) -> tuple[str, ...]:
    return tuple(name for name in names if name in attributes)


def _says_more(found: int, written: int) -> bool:
    """Not where they disagree, as a declaration and its definition may."""
    return found != written and not found & ~written


def _narrows(spelled: str, written: int) -> bool:
    # Folding errno into the default may say less than the text did.
    return _says_more(facts.read_memory(spelled) & ~facts.TARGET_STATE, written & ~facts.TARGET_STATE)


def _memory(summary: Summary, memory: int, dialect: Dialect, leaves_file: bool) -> Iterator[Deduction]:
    written = summary.promised.memory
    if not any(type_.scalar.kind == "ptr" for type_ in summary.header.type.parts[1:]) and not summary.header.type.flag:
        # With no pointer argument, a word on `argmem` would only be noise.
        memory = memory & ~(facts.READ_WRITE << facts.ARGUMENT) | memory >> facts.OTHER & written & facts.READ_WRITE
    if any("writable" in parameter.attributes for parameter in summary.header.parameters):
        # LLVM rejects `writable` on a function that cannot write through its arguments.
        memory |= written & facts.WRITE << facts.ARGUMENT
    spelled = facts.spell_memory(memory)
    if dialect.memory:
        if _narrows(spelled, written):
            # What another file keeps to itself is `inaccessiblemem` to this one, which is compiled alone.
            hidden = (memory >> facts.OTHER & facts.READ_WRITE) << facts.INACCESSIBLE & written
            alone = facts.spell_memory(memory | hidden) if leaves_file else spelled
            replaces = _present(summary.attributes, "memory", *OLD_MEMORY)
            found = Deduction("function", "memory", f"memory({spelled})", replaces, _narrows(alone, written))
            yield found if alone == spelled else found._replace(in_the_file=f"memory({alone})")
        return
    for names in (_ACCESS_NAMES, _LOCATION_NAMES if memory else ()):
        best = next((name for name in names if not memory & ~OLD_MEMORY[name]), None)
        if best and written & ~OLD_MEMORY[best] and "memory" not in summary.attributes:
            yield Deduction(
                "function", "memory", best, _present(summary.attributes, *(names if memory else OLD_MEMORY))
            )


def _parameter(summary: Summary, behaviour: Behaviour, position: int, dialect: Dialect) -> Iterator[Deduction]:
    parameter: Parameter = summary.header.parameters[position]
    attributes, found, written = (
        parameter.attributes,
        behaviour.arguments[position],
        summary.promised.arguments[position],
    )
    if _says_more(found.captures, written.captures) and (dialect.captures or not found.captures):
        text = f"captures({facts.spell_captures(found.captures)})" if dialect.captures else "nocapture"
        yield Deduction(position, "captures", text, _present(attributes, "captures", "nocapture"))
    # On a function that says `nofree`, the parameter's would only repeat it.
    if written.freed and not found.freed and summary.promised.effects & FREES:
        lent = bool(found.captures & facts.PROVENANCE and behaviour.effects & SYNCS)
        if behaviour.effects & (FREES | SYNCS) and (not lent or behaviour.effects & FREES):
            yield Deduction(position, "nofree", "nofree", writable=not lent)
    access = found.access | ("writable" in attributes) * facts.WRITE
    if _says_more(access, written.access) and not _present(attributes, "inalloca", "preallocated", "swifterror"):
        yield Deduction(position, "memory", _ACCESS_NAMES[access], _present(attributes, *_ACCESS_NAMES))


def withheld(values: Values, position: Position, fact: Fact, found: Known, calls: AtCalls) -> Withheld | None:
    summary, says_noundef = values.summary, known.written({fact.name: 1}, True).noundef
    if says_noundef and "sanitize_memory" in summary.attributes:
        return Withheld.SANITIZED
    if says_noundef and calls.poisoned and position == "return":
        return Withheld.POISONED
    parameter = summary.header.parameters[position] if isinstance(position, int) else None
    if fact is DEREFERENCEABLE and parameter and ("writable" in parameter.attributes or position in calls.writable):
        return Withheld.WRITABLE
    type_ = parameter.type if parameter else summary.header.type.parts[0]
    if fact is DEREFERENCEABLE and not found.nonnull and not type_.size:
        return Withheld.MAY_BE_NULL
    if fact.claim(known.after_free(found), True) == fact.claim(found, True):
        return None
    return Withheld.MAY_BE_FREED if parameter is None or values.frees.of(parameter.name) else None


def _of_value(
    summary: Summary,
    bar: Callable[[Position, Fact, Known], Withheld | None],
    position: Position,
    type_: Type,
    attributes: Attributes,
    written: Known,
    found: Known,
) -> Iterator[Deduction]:
    """One that another implies is written only where that other is not."""
    # On a copy, `align` is part of the ABI, and the rest goes without saying.
    if found == written or found.is_vacuous or by_copy(attributes) or "swifterror" in attributes:
        return
    new = _unsaid(written, found, type_, summary.null_is_address_in(type_))
    writable = {fact: bar(position, fact, found) is None for fact, _, _ in new}
    for fact, text, other in new:
        needed, replaces = writable[fact] and not (other and writable[other]), _present(attributes, fact.name)
        yield Deduction(position, fact.name, text, replaces, needed, False, other.name if other else "")


@lru_cache(maxsize=4096)
def _unsaid(written: Known, found: Known, type_: Type, null_is_address: bool) -> list[tuple[Fact, str, Fact | None]]:
    """Each fact that goes beyond the text, with its spelling and with another of them that implies it."""
    said = claims(written, type_, null_is_address)
    new = {
        fact: claim
        for fact, claim in claims(found, type_, null_is_address).items()
        if claim > said[fact] and (fact is not ALIGN or claim < MAX_ALIGN)
    }
    return [(fact, fact.spell(claim), known.implier(fact, new, null_is_address)) for fact, claim in new.items()]


def deduce_at_calls(summary: Summary, values: Values, aligned: frozenset[tuple[str, int, int]]) -> list[Deduction]:
    """Only `align`: the rest would stand on nearly every call. Leaves out what the callee's own parameter has.

    `aligned` holds (callee, slot, alignment) for the parameters of the functions that it calls.
    """
    found, theirs = [], {(name, slot): align for name, slot, align in aligned}
    for index, site in summary.sites.items() if not summary.opaque else ():
        _, _, form, args, _ = summary.body.instructions[index]
        # An attribute that irls does not know hides the written ones, and may make alignment part of the ABI.
        if not form.call or site.intrinsic or "?" in site.attributes or not values.flow.live[index]:
            continue
        for slot, attributes in enumerate(site.parameters):
            if form.types[slot].kind == "ptr" and not by_copy(attributes) and slot != site.frees:
                said = max(attributes.get("align", 1), theirs.get((site.target or "", slot), 1))
                if said < (align := values.alignment(args[slot], index, said)) < MAX_ALIGN:
                    replaces = _present(form.call.parameters[slot], "align")
                    found.append(Deduction((index, slot), "align", ALIGN.spell(align), replaces))
    return found


def raisable(summary: Summary, values: Values) -> list[tuple[int, int]]:
    """Loads and stores with the alignment that they could state. Null, which has every alignment, is left alone."""
    found, instructions = [], summary.body.instructions
    for index, stated in summary.accesses.items() if not summary.opaque else ():
        op, _, _, args, _ = instructions[index]
        wanted = op in ("load", "store") and values.flow.live[index]
        at = None if index in summary.places.slots else index
        if wanted and stated < (align := values.alignment(args[ADDRESS_SLOT[op]], at, stated)) < MAX_ALIGN:
            found.append((index, align))
    return found


def deduce(
    summary: Summary,
    behaviour: Behaviour,
    values: Values,
    result: Known,
    fresh: bool,
    calls: AtCalls,
    exact: bool,
    leaves_file: bool,
    dialect: Dialect,
) -> list[Deduction]:
    """For the header. `leaves_file` says that some of the behaviour may be that of another file of the project."""
    if summary.opaque:
        return []
    header, found, bar = summary.header, [], partial(withheld, values, calls=calls)
    if fresh and "noalias" not in header.result:
        found.append(Deduction("return", "noalias", "noalias"))
    if values.evaluation.returns:
        said = header.result, written_result(summary)
        found += _of_value(summary, bar, "return", header.type.parts[0], *said, result)
    for position, written in enumerate(written_parameters(summary)):
        _, type_, attributes, *_ = header.parameters[position]
        if type_.kind == "ptr":
            found += _parameter(summary, behaviour, position, dialect)
        found += _of_value(summary, bar, position, type_, attributes, written, values.parameters[position])
    for bit, name in facts.ATTRIBUTE_OF.items():
        if summary.promised.effects & ~behaviour.effects & bit:
            kind = "nofree" if bit == FREES else "function"
            found.append(Deduction("function", kind, name, writable=bit != FREES or not behaviour.effects & SYNCS))
    found += _memory(summary, behaviour.memory, dialect, leaves_file)
    if not exact:
        found = [each._replace(writable=False, replaceable=True) for each in found]
    return found
