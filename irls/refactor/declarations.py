"""Writes onto a declaration what its definition in another file of the project proves.

    declare void @look(ptr)    becomes    declare void @look(ptr captures(none) readonly) nounwind

From then on the file says it by itself, to LLVM too, and nothing checks it against a definition that changes.
"""

from collections.abc import Iterable
from copy import copy

from irls.analysis import meanings
from irls.analysis.attributes.deductions import AtCalls, Deduction, deduce
from irls.analysis.attributes.known import through
from irls.analysis.attributes.values import is_poisoned, passed_writable
from irls.analysis.solve import sites
from irls.engine import Analysis
from irls.grammar.entity import Entity
from irls.refactor import reliance
from irls.refactor.attributes import header_edits
from irls.refactor.result import Change, Refusal, checked
from irls.text import Edit


def proved(analysis: Analysis, entity: Entity) -> list[Deduction]:
    """What the declaration does not say yet, and may say."""
    definition = analysis.definition_of(entity)
    scope = analysis.document.module_of(entity).scope
    if definition is None or not definition.exact or (header := scope.header(entity.name)) is None:
        return []
    # The definition's facts, held against the declaration's text.
    declared = copy(definition.summary)
    declared.header, declared.attributes, declared.stated = header, scope.attributes(header.attributes), {}
    declared.promised, declared.traits = sites.declared(header, declared.attributes)
    # Only under the declaration's own `null_pointer_is_valid` does `dereferenceable` leave null open.
    declared.meaning = meanings.of_function(header, declared.attributes)
    if "?" in declared.attributes:
        return []
    result = through(definition.result, header.result, declared.null_is_address_in(header.type.parts[0]))
    direct = analysis.calls.get(definition.name, [])
    writable = passed_writable(direct) | {
        at for at, own in enumerate(header.parameters) if "writable" in own.attributes
    }
    calls = AtCalls(is_poisoned(result, [*direct, *analysis.calls_through_pointers(header)]), writable)
    facts = definition.as_written, definition.node.values, result, definition.returns_noalias, calls
    found = deduce(declared, *facts, exact=True, leaves_file=True, dialect=definition.dialect)
    return [each for each in found if each.writable]


def declarations(analysis: Analysis) -> list[Entity]:
    modules = analysis.document.modules if analysis.linked else ()
    return [entity for module in modules for entity in module.entities if entity.kind == "declaration"]


def declaration_edits(analysis: Analysis, entities: Iterable[Entity]) -> list[Edit]:
    return header_edits(analysis.document, ((entity, proved(analysis, entity)) for entity in entities))


def write_proved(analysis: Analysis, entities: Iterable[Entity]) -> Change | Refusal:
    written = {entity: found for entity in entities if (found := proved(analysis, entity))}
    if not written or not (linked := analysis.linked):
        return Refusal("No definition in the project proves more than the declaration says.")
    files = dict.fromkeys(filter(None, (linked.file_of(linked.scope.link_name(entity.name)) for entity in written)))
    edits, caveat = header_edits(analysis.document, written.items()), reliance.caveat(reliance.listed(list(files)))
    return checked(analysis.document, Change("Write what the definition proves", tuple(edits), caveat))
