"""Keeps one function, with just what it needs: as llvm-extract does, but in the text, so that comments stay.

The functions that it names become declarations. Variables keep their initializers, which optimisations read.
"""

from irls.document import Document, Module
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.ir.definitions import Variable
from irls.ir.values import is_numbered
from irls.refactor.cut.declarations import alias_edits, aliased, body_edits
from irls.refactor.cut.demands import recovered_frames
from irls.refactor.cut.needs import StillNeeded
from irls.refactor.cut.result import absolute
from irls.refactor.result import Change, Refusal
from irls.refactor.statements import without
from irls.text import Edit

_ALWAYS = ("triple", "datalayout", "source_filename", "asm", "!llvm.module.flags")
_LASTING = {"linkonce": "weak", "linkonce_odr": "weak_odr", "internal": "", "private": "", "available_externally": ""}
"""With no caller left, `opt` would delete a function of these linkages."""


def _linkage_edits(function: Entity) -> list[Edit]:
    tokens = lexer.tokens(function.text, function.statements[0][1:])
    at = next((at for at, token in enumerate(tokens) if token.text in _LASTING), None)
    if at is None:
        return []
    new = _LASTING[tokens[at].text]
    if new:
        return [Edit(tokens[at].start, tokens[at].end, new)]
    # What is defined here for good cannot be imported.
    gone = [at, *(place for place, token in enumerate(tokens) if token.text == "dllimport")]
    return [edit for place in gone for edit in without(function.text, tokens, range(place, place + 1))]


def _is_declarable_alias(entity: Entity) -> bool:
    found = entity.definition if aliased(entity) else None
    return isinstance(found, Variable) and found.type.kind == "function" and not is_numbered(entity.name)


def _needs(document: Document, module: Module, function: Entity, bodies: set[Entity]) -> StillNeeded:
    def cuts_of(entity: Entity) -> list[Edit]:
        edits = []
        if entity is function:
            edits = _linkage_edits(entity)
        elif entity.kind == "function" and entity not in bodies:
            return body_edits(document, entity)
        elif entity not in bodies and _is_declarable_alias(entity):
            target = module.scope.header(aliased(entity)[0])
            edits = alias_edits(entity, target.convention if target else "ccc")
        return absolute(document, entity, edits)

    needs = StillNeeded(document, module, cuts_of)
    needs.add([function, *(entity for entity in module.entities if entity.name in _ALWAYS)])
    if any("DICompileUnit" in module.nodes[name].text[slice(*module.nodes[name].nodes[name])] for name in needs.nodes):
        needs.add(entity for entity in module.entities if entity.name == "!llvm.dbg.cu")
    return needs


def _other_sections(document: Document, module: Module) -> list[Edit]:
    """A function of a pass dump is extracted to be a file of its own."""
    first, last = module.entities[0], module.entities[-1]
    start = document.start_of(first) + len(first.text) - len(first.text.lstrip("\r\n"))
    return [Edit(0, start, ""), Edit(document.start_of(last) + len(last.text), document.size, "")]


def extract_function(document: Document, function: Entity) -> Change | Refusal:
    module, bodies = document.module_of(function), {function}
    while True:
        needs = _needs(document, module, function, bodies)
        aliases = (each for each in needs.entities if each in bodies or not _is_declarable_alias(each))
        named = [name for each in aliases for name in aliased(each)] + [each[0] for each in recovered_frames(bodies)]
        wanted = {*needs.block_owners, *filter(None, map(module.find, named))}
        if wanted <= bodies:
            break
        bodies |= wanted
    # To LLVM an undefined attribute group is empty.
    if module.is_dump and (missing := sorted(name for name in needs.missing if name[0] != "#")):
        return Refusal(f"This section of the dump lacks `{missing[-1]}`. Make the dump with `-print-module-scope`.")
    if isinstance(edits := needs.edits(), Refusal):
        return edits
    edits += _other_sections(document, module) if module.is_dump else ()
    return Change(f"Keep only {function.name} and what it needs", tuple(edits))
