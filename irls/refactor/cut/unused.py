"""Removes what is unused: unreachable blocks, instructions that only compute, and top-level entities.

The functions that other modules can call are what counts as used, or all functions where there is no such one.
"""

from collections.abc import Iterator, Sequence

from irls.analysis.motion.effects import is_debug
from irls.assembly import Assembly
from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.ir.cfg import reach
from irls.ir.values import bare, leaves
from irls.refactor.cut.needs import StillNeeded
from irls.refactor.cut.removal import Removal
from irls.refactor.cut.values import only_computes
from irls.refactor.hidden_names import mentions
from irls.refactor.result import Change, Refusal
from irls.text import Edit

_DISCARDABLE = ("private", "internal", "linkonce", "linkonce_odr", "available_externally")


def _dead_code(document: Document, entity: Entity) -> Sequence[Edit]:
    """A debug record, or the call that stood for one, keeps no value alive."""
    if entity.kind != "function":
        return ()
    removal, body = Removal(document, entity), entity.body
    staying = removal.sweep(all_unreachable=True)
    indices = [index for index, block in enumerate(body.block_of) if block in staying]
    operands = [
        [] if is_debug(each) else [body.defs[leaf] for arg in each.args for leaf in leaves(arg) if leaf in body.defs]
        for each in body.instructions
    ]
    live = reach(operands, [index for index in indices if not only_computes(body.instructions[index])])
    for index in indices:
        if index not in live:
            removal.delete(index)
    change = removal.change("")
    return () if isinstance(change, Refusal) else change.edits


def _roots(module: Module) -> Iterator[Entity]:
    exported = [each for each in module.functions if each.header and each.header.linkage not in _DISCARDABLE]
    yield from exported or module.functions
    assembly = Assembly(module)
    strings = "".join(each.text for each in module.entities if each.kind == "group")
    for entity in module.entities:
        is_special = entity.kind == "variable" and entity.name.startswith("@llvm.")
        if entity.kind in ("directive", "named_metadata") or is_special:
            yield entity
        elif entity.name[:1] == "@":
            name = entity.name
            if assembly.naming(name) or (bare(name) in strings and any(mentions(module, name))):
                yield entity


def remove_unused(document: Document, module: Module) -> Change | Refusal:
    needs = StillNeeded(document, module, lambda entity: _dead_code(document, entity))
    needs.add(_roots(module))
    if isinstance(edits := needs.edits(), Refusal):
        return edits
    return Change("Remove what is unused", tuple(edits))
