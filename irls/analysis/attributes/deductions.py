"""The attributes that hold but are not written, spelled for the file's LLVM.

Facts follow LLVM 22. A deduction is `writable` only where it is also true under the later meaning of `nofree`, which
forbids freeing through synchronisation, and only for a body that cannot be replaced.
"""

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.attributes.align import Alignments, by_copy
from irls.analysis.solve import facts
from irls.analysis.solve.facts import FREES, MAX_ALIGN, SYNCS, Behaviour
from irls.analysis.solve.sites import OLD_MEMORY
from irls.analysis.solve.summary import Summary
from irls.ir.definitions import Parameter
from irls.ir.dialect import Dialect
from irls.ir.instructions import Attributes

Position = str | int | tuple[int, int]
"""`function`, `return`, a parameter's index, or a call's index and an argument's slot."""

_ACCESS_NAMES = ("readnone", "readonly", "writeonly")
_LOCATION_NAMES = ("argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly")


class Deduction(NamedTuple):
    """`replaces` names the written attributes that it supersedes."""

    position: Position
    kind: str
    text: str
    replaces: tuple[str, ...] = ()
    writable: bool = True
    replaceable: bool = False


def _present(attributes: Attributes, *names: str) -> tuple[str, ...]:
    return tuple(name for name in names if name in attributes)


def _memory(summary: Summary, memory: int, dialect: Dialect) -> Iterator[Deduction]:
    written = summary.written.memory
    if not any(type_.scalar.kind == "ptr" for type_ in summary.header.type.parts[1:]) and not summary.header.type.flag:
        # With no pointer argument, a word on `argmem` would only be noise.
        memory = memory & ~(facts.READ_WRITE << facts.ARGUMENT) | memory >> facts.OTHER & written & facts.READ_WRITE
    if any("writable" in parameter.attributes for parameter in summary.header.parameters):
        # LLVM rejects `writable` on a function that cannot write through its arguments.
        memory |= written & facts.WRITE << facts.ARGUMENT
    spelled = facts.spell_memory(memory)
    if dialect.memory:
        # Folding errno into the default may say less than the text did.
        bits, theirs = (each & ~facts.TARGET_STATE for each in (facts.read_memory(spelled), written))
        if bits != theirs and not bits & ~theirs:
            yield Deduction(
                "function", "memory", f"memory({spelled})", _present(summary.attributes, "memory", *OLD_MEMORY)
            )
        return
    for names in (_ACCESS_NAMES, _LOCATION_NAMES if memory else ()):
        best = next((name for name in names if not memory & ~OLD_MEMORY[name]), None)
        if best and written & ~OLD_MEMORY[best] and "memory" not in summary.attributes:
            yield Deduction(
                "function", "memory", best, _present(summary.attributes, *(names if memory else OLD_MEMORY))
            )


def _parameter(
    summary: Summary, behaviour: Behaviour, position: int, align: int, dialect: Dialect
) -> Iterator[Deduction]:
    parameter: Parameter = summary.header.parameters[position]
    attributes, found, written = (
        parameter.attributes,
        behaviour.arguments[position],
        summary.written.arguments[position],
    )
    if found.captures != written.captures and (dialect.captures or not found.captures):
        text = f"captures({facts.spell_captures(found.captures)})" if dialect.captures else "nocapture"
        yield Deduction(position, "captures", text, _present(attributes, "captures", "nocapture"))
    # On a function that says `nofree`, the parameter's would only repeat it.
    if written.freed and not found.freed and summary.written.effects & FREES:
        lent = bool(found.captures & facts.PROVENANCE and behaviour.effects & SYNCS)
        if behaviour.effects & (FREES | SYNCS) and (not lent or behaviour.effects & FREES):
            yield Deduction(position, "nofree", "nofree", writable=not lent)
    access = found.access | ("writable" in attributes) * facts.WRITE
    if access != written.access and not _present(attributes, "inalloca", "preallocated", "swifterror"):
        yield Deduction(position, "memory", _ACCESS_NAMES[access], _present(attributes, *_ACCESS_NAMES))
    if attributes.get("align", 1) < align < MAX_ALIGN and not by_copy(attributes):
        yield Deduction(position, "align", f"align {align}", _present(attributes, "align"))


def _arguments(
    summary: Summary, alignments: Alignments, aligned: frozenset[tuple[str, int, int]]
) -> Iterator[Deduction]:
    """Leaves out what the callee's own parameter has, written or deduced."""
    theirs = {(name, slot): align for name, slot, align in aligned}
    for index, aligns in alignments.arguments.items():
        site, call = summary.sites[index], summary.body.instructions[index].form.call
        # An attribute that irls does not know hides the written ones, and may make alignment part of the ABI.
        for slot, align in enumerate(() if "?" in site.attributes else aligns):
            attributes = site.parameters[slot]
            known = max(attributes.get("align", 1), theirs.get((site.target or "", slot), 1))
            if call and known < align < MAX_ALIGN and not by_copy(attributes) and slot != site.frees:
                yield Deduction((index, slot), "align", f"align {align}", _present(call.parameters[slot], "align"))


def deduce(
    summary: Summary,
    behaviour: Behaviour,
    alignments: Alignments,
    return_align: int,
    exact: bool,
    aligned: frozenset[tuple[str, int, int]],
    dialect: Dialect,
) -> list[Deduction]:
    """`aligned` holds (callee, slot, alignment) for the parameters of the functions that it calls."""
    if summary.opaque:
        return []
    header, found = summary.header, []
    if header.result.get("align", 1) < return_align < MAX_ALIGN:
        found.append(Deduction("return", "align", f"align {return_align}", _present(header.result, "align")))
    for position, parameter in enumerate(header.parameters):
        if parameter.type.kind == "ptr":
            found += _parameter(summary, behaviour, position, alignments.parameters[position], dialect)
    for bit, name in facts.ATTRIBUTE_OF.items():
        if summary.written.effects & ~behaviour.effects & bit:
            kind = "nofree" if bit == FREES else "function"
            found.append(Deduction("function", kind, name, writable=bit != FREES or not behaviour.effects & SYNCS))
    found += _memory(summary, behaviour.memory, dialect)
    if not exact:
        found = [each._replace(writable=False, replaceable=True) for each in found]
    return found + list(_arguments(summary, alignments, aligned))
