"""Turns a definition into a declaration.

define internal void @f(i32 %n) #0 comdat !dbg !7 { ... }    becomes    declare void @f(i32 %n) #0
"""

from irls.document import Document
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.ir.definitions import Variable
from irls.ir.values import leaves
from irls.ir.words import LINKAGES
from irls.names import addressed_labels
from irls.refactor.cut import comments
from irls.refactor.cut.demands import recovered_frames
from irls.refactor.cut.result import absolute, refusal_at
from irls.refactor.result import Change, Refusal
from irls.refactor.statements import closer, outermost, without, without_lines
from irls.text import Edit

_DATA = ("prefix", "prologue", "personality")


def aliased(entity: Entity) -> list[str]:
    """The globals that an alias or an ifunc needs to be definitions."""
    found = entity.definition if entity.kind == "variable" else None
    is_alias = isinstance(found, Variable) and found.kind in ("alias", "ifunc")
    return list(leaves(found.initializer or "")) if isinstance(found, Variable) and is_alias else []


def body_edits(document: Document, entity: Entity) -> list[Edit]:
    """Offsets are absolute. What only a definition may have stands last in its header, but for linkage and comdat."""
    tokens = lexer.tokens(entity.text, entity.statements[0][1:])
    edits, stop = [Edit(tokens[0].start, tokens[0].end, "declare")], len(tokens)
    for at in outermost(tokens):
        if tokens[at].text in _DATA or tokens[at].kind == "metadata_name":
            stop = at
            break
        if tokens[at].text in LINKAGES or tokens[at].text == "comdat":
            is_named = tokens[at].text == "comdat" and at + 1 < len(tokens) and tokens[at + 1].text == "("
            edits += without(entity.text, tokens, range(at, (closer(tokens, at + 1) if is_named else at) + 1))
    edits.append(Edit(tokens[stop - 1].end, entity.body.closing + 1, ""))
    checks = comments.checks(document, entity)
    return absolute(document, entity, edits) + (without_lines(document.text, checks) if checks else [])


def alias_edits(entity: Entity, convention: str) -> list[Edit]:
    """For an alias or ifunc of a function type, whose `void (i32)` becomes `declare void @name(i32)`."""
    tokens = lexer.tokens(entity.text, entity.statements[0][1:])
    outer = list(outermost(tokens))
    keyword = next(token for token in tokens if token.text in ("alias", "ifunc"))
    comma = next(number for number, at in enumerate(outer) if tokens[at].text == ",")
    return [
        Edit(tokens[0].start, keyword.end, "declare" + f" {convention}" * (convention != "ccc")),
        Edit(tokens[outer[comma - 2] - 1].end, tokens[outer[comma - 2]].start, f" {tokens[0].text}"),
        Edit(tokens[outer[comma - 1]].end, tokens[-1].end, ""),
    ]


def delete_body(document: Document, entity: Entity) -> Change | Refusal:
    module = document.module_of(entity)
    if alias := next((each for each in module.entities if entity.name in aliased(each)), None):
        return Refusal(f"`{alias.name}` stands for `{entity.name}`, which must therefore have a body.")
    if addressed_labels(module, entity, besides=entity):
        return Refusal(f"A `blockaddress` elsewhere names a block of `{entity.name}`.")
    for name, user, index in recovered_frames(module.entities):
        if name == entity.name and user is not entity:
            return refusal_at(document, user, index, f"An `llvm.localrecover` needs the body of `{name}`.")
    if any(each.name[:1] == "^" and "function:" in each.text for each in module.entities):
        return Refusal("The module's summary describes its function bodies. Extract a function to drop that.")
    return Change(f"Turn {entity.name} into a declaration", tuple(body_edits(document, entity)))
