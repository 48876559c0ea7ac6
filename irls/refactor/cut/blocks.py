"""Folds a branch, or deletes a block. The blocks that nothing reaches any more go too.

br i1 %c, label %a, label %b    becomes    br label %a
"""

from irls.document import Document
from irls.grammar.entity import Entity
from irls.ir.instructions import Instruction
from irls.ir.words import PADS
from irls.refactor.cut.removal import UNREACHABLE, Removal
from irls.refactor.cut.result import refusal_at
from irls.refactor.editor import Local, NewStatement, branch, location
from irls.refactor.result import Change, Refusal
from irls.refactor.statements import (
    attachments,
    item_start,
    list_items,
    without,
    without_items,
    without_lines,
)
from irls.text import Edit


def can_fold(last: Instruction) -> bool:
    return last.op in ("switch", "indirectbr") or (last.op == "br" and last.condition is not None)


def fold_branch(document: Document, entity: Entity, index: int, target: str) -> Change | Refusal:
    last = entity.body.instructions[index]
    if not can_fold(last):
        return Refusal("Only a conditional `br`, a `switch` or an `indirectbr` can be folded.")
    if target not in last.targets:
        return Refusal(f"This `{last.op}` does not go to `{target}`.")
    removal = Removal(document, entity)
    removal.end_with(entity.body.block_of[index], [branch(target, location(last))])
    removal.sweep()
    return removal.change(f"Always branch to {target}")


def _as_call(removal: Removal, index: int) -> NewStatement:
    """An invoke without its labels."""
    invoke, tokens = removal.body.instructions[index], removal.editor.tokens(index)
    opcode = next(token for token in tokens if token.text == "invoke")
    end = tokens[invoke.form.tokens[invoke.form.labels[0]] - 3].end
    return NewStatement(("call", *removal.editor.quote(opcode.end, end), location(invoke)), removal.body.names[index])


def _without_labels(removal: Removal, index: int, name: str) -> list[Edit]:
    """For a switch's cases, an indirectbr's or a catchswitch's list, and a label to unwind to."""
    last, tokens, text = removal.body.instructions[index], removal.editor.tokens(index), removal.editor.text
    at = last.form.tokens
    cases = (range(at[case.slot] - 1, at[case.slot + 1] + 1) for case in last.cases if case.target == name)
    edits = without_lines(text, [(tokens[case.start].start, tokens[case[-1]].end) for case in cases])
    if last.op in ("indirectbr", "catchswitch"):
        items = list_items(tokens, item_start(tokens, at[last.form.labels[0]]) - 1)
        lost = [number for number, target in enumerate(last.targets[: len(items)]) if target == name]
        edits += without_items(text, tokens, items, lost)
    if last.unwind_target == name:
        edits.append(Edit(tokens[at[-1] - 1].start, tokens[at[-1]].end, "to caller"))
    # Branch weights are one for each edge.
    weights = (run for kind, run in attachments(tokens) if kind == "!prof")
    return edits + [edit for run in weights for edit in without(text, tokens, run)]


def _cut_edges(removal: Removal, source: int, name: str) -> Refusal | None:
    """Takes every edge to the block `name` out of the terminator of `source`."""
    index = removal.body.blocks[source].stop - 1
    last = removal.body.instructions[index]
    others = [target for target in last.targets if target != name]
    if last.op == "callbr" or (last.op == "catchswitch" and others in ([], [last.unwind_target])):
        reason = f"`{name}` cannot be taken out of this `{last.op}`. Delete that, or its block, instead."
        return refusal_at(removal.document, removal.entity, index, reason)
    if last.op == "invoke":
        goes_on = UNREACHABLE if last.normal_target == name else branch(others[0], location(last))
        removal.end_with(source, [_as_call(removal, index), goes_on])
    elif last.op == "cleanupret" or (last.op != "br" and len(others) > (last.op == "switch")):
        edits = _without_labels(removal, index, name)
        if last.op == "switch" and last.targets[0] == name:
            # A switch must have a default, so that of its first case that stays gets one more edge.
            others.insert(0, others[0])
            removal.editor.replace_uses(name, Local(others[0]), within=removal.body.span(index))
        removal.narrow(source, others, edits)
    else:
        removal.end_with(source, [branch(others[0], location(last)) if others else UNREACHABLE])
    return None


def _can_bypass(entity: Entity, block: int) -> bool:
    body = entity.body
    own = body.instructions[body.blocks[block].first : body.blocks[block].stop]
    sources = (body.instructions[body.blocks[source].stop - 1] for source in body.cfg.predecessors[block])
    goes_on = own[-1].op == "br" and own[-1].condition is None and body.cfg.successors[block] != [block]
    return goes_on and not any(each.op in PADS for each in own) and not any(each.op == "callbr" for each in sources)


def delete_block(document: Document, entity: Entity, block: int) -> Change | Refusal:
    """What led to a block that only goes on to another now leads there. Any other block's incoming edges are cut."""
    removal, name = Removal(document, entity), entity.body.blocks[block].name
    if block == 0:
        return Refusal("A function needs its entry block. Delete the instructions in it instead.")
    if _can_bypass(entity, block):
        removal.delete_block(block, bypass=True)
    elif removal.is_addressed(block):
        return Refusal(f"A `blockaddress` names `{name}`.")
    else:
        for source in dict.fromkeys(entity.body.cfg.predecessors[block]):
            if source != block and (refusal := _cut_edges(removal, source, name)):
                return refusal
        removal.sweep(doomed=block)
    return removal.change(f"Delete the block {name}")
