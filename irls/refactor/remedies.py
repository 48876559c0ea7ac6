"""The quick fixes of warnings.

    %r = tail call i32 @f(ptr %slot)    becomes    %r = call i32 @f(ptr %slot)

Unlike a rewrite, a quick fix changes what the program does: it makes the text say the likeliest thing that was meant.
So `irls fix` applies none of them. One is offered only if the result is valid IR.
"""

from collections.abc import Callable, Iterator

from irls.analysis.findings.calls import ABI_WORDS, spell
from irls.analysis.findings.finding import Finding
from irls.analysis.findings.overpromises import AT_A_CALL
from irls.analysis.solve.function import Function
from irls.analysis.solve.sites import OLD_MEMORY
from irls.document import Document
from irls.grammar import lexer
from irls.ir.definitions import Header
from irls.ir.values import canonical, is_global, is_local
from irls.refactor.attributes import removal_edits
from irls.refactor.editor import FunctionEditor, Local, NewStatement, location
from irls.refactor.result import Change, checked
from irls.refactor.statements import attribute_runs, item_start, line_after, outermost, without
from irls.text import Edit

_DEALLOCATORS = {"malloc": "@free", "_Znwm": "@_ZdlPv", "_Znam": "@_ZdaPv"}
_PROMISES = {
    "readonly-contradicted": ("readonly", "readnone", "writeonly"),
    "memory-contradicted": ("memory", *OLD_MEMORY),
    "captures-contradicted": ("captures", "nocapture"),
    "nofree-contradicted": ("nofree",),
    "noreturn-contradicted": ("noreturn",),
    "nounwind-contradicted": ("nounwind",),
    "norecurse-contradicted": ("norecurse",),
    "noalias-contradicted": ("noalias",),
}


class _Mending:
    """Offsets in `editor` are relative to the function, and those in `others` are absolute."""

    def __init__(self, document: Document, function: Function, finding: Finding) -> None:
        self.document, self.function, self.finding, self.body = document, function, finding, function.body
        self.editor, self.module = FunctionEditor(document, function.entity), document.module_of(function.entity)
        self.instruction, self.tokens = self.body.instructions[finding.at], self.editor.tokens(finding.at)
        self.others: list[Edit] = []

    @property
    def is_plain_free(self) -> bool:
        allocator = self.function.site(self.finding.at).allocator
        is_void = self.instruction.op == "call" and not self.body.names[self.finding.at]
        return bool(allocator and allocator.kind == "free" and is_void)

    def declare(self, name: str, declaration: str) -> None:
        if self.module.find(name) is None:
            earlier = [each for each in self.module.entities if each.kind == "declaration" and each.header]
            self.others.append(line_after(self.document, [self.function.entity, *earlier][-1], declaration))

    def replace_word(self, old: str, new: str) -> bool:
        found = [token for token in self.tokens if canonical(token.text) == old]
        self.editor.rewrite([Edit(token.start, token.end, new) for token in found[:1]])
        return bool(found)

    def deallocation(self, pointer: str, located: str) -> NewStatement | None:
        """Typed pointers would need a cast, and a pad its bundle."""
        name = _DEALLOCATORS.get(str(self.finding.words["family"]))
        has_pads = any(each.op in ("catchpad", "cleanuppad") for each in self.body.instructions)
        if name is None or self.function.dialect.typed_pointers or has_pads or not is_local(pointer):
            return None
        self.declare(name, f"declare void {name}(ptr)")
        return NewStatement((f"call void {name}(ptr ", Local(pointer), f"){located}"))


def _remove_free(mending: _Mending) -> str | None:
    if not mending.is_plain_free or mending.finding.variant == "path" or "path" in mending.finding.words:
        return None
    mending.editor.delete(mending.finding.at)
    return "Remove this free"


def _add_free(mending: _Mending) -> str | None:
    before = int(mending.finding.words["before"])
    free = before >= 0 and mending.deallocation(mending.finding.subject, location(mending.body.instructions[before]))
    if not free:
        return None
    mending.editor.insert(before, [free])
    return f"Free {mending.finding.subject} at the end of {mending.body.blocks[mending.body.block_of[before]].name}"


def _change_deallocator(mending: _Mending) -> str | None:
    pointer = str(mending.instruction.args[mending.function.site(mending.finding.at).frees or 0])
    if "path" in mending.finding.words:
        return None
    if not mending.is_plain_free or not (free := mending.deallocation(pointer, location(mending.instruction))):
        return None
    mending.editor.replace(mending.finding.at, [free])
    return f"Call {_DEALLOCATORS[str(mending.finding.words['family'])]} instead"


def _free_the_start(mending: _Mending) -> str | None:
    if not mending.is_plain_free or mending.function.dialect.typed_pointers:
        return None
    at, slot = mending.finding.at, mending.function.site(mending.finding.at).frees or 0
    (start, end), operand = mending.body.span(at), mending.tokens[mending.instruction.form.tokens[slot]]
    parts = (*mending.editor.quote(start, operand.start), Local(mending.finding.subject))
    mending.editor.replace(at, [NewStatement((*parts, *mending.editor.quote(operand.end, end)))])
    return f"Free {mending.finding.subject} instead"


def _remove_markers(mending: _Mending) -> str:
    place, name = mending.function.summary.places.place, mending.finding.subject
    for at, site in mending.function.summary.sites.items():
        if site.intrinsic.startswith("lifetime.") and place(mending.body.instructions[at].arguments[-1]).root == name:
            mending.editor.delete(at)
    return f"Remove the lifetime markers of {name}"


def _remove_tail(mending: _Mending) -> str | None:
    marks = [token for token in mending.tokens if token.text == "tail"]
    following = mending.tokens[mending.tokens.index(marks[0]) + 1] if marks else None
    if following is None:
        return None
    mending.editor.rewrite([Edit(marks[0].start, following.start, "")])
    return "Remove `tail`"


def _hoist_alloca(mending: _Mending) -> str | None:
    at, name = mending.finding.at, mending.finding.subject
    if not mending.finding.words["movable"] or any(map(is_local, mending.instruction.args)):
        return None
    start = next(token.start for token in mending.tokens if token.text == "alloca")
    mending.editor.insert(0, [NewStatement(mending.editor.quote(start, mending.body.ends[at]), name)])
    mending.editor.delete(at)
    return f"Move {name} to the entry block"


def _use_memmove(mending: _Mending) -> str | None:
    old = str(mending.instruction.callee)
    declared, new = mending.module.find(old), old.replace("memcpy", "memmove")
    if new == old or ".inline" in old or not mending.replace_word(old, new):
        return None
    if declared:
        text = declared.text[declared.statements[0].start : declared.statements[0].end]
        mending.declare(new, text.replace("memcpy", "memmove", 1).replace(" noalias", ""))
    return "Use `memmove`"


def _make_variable(mending: _Mending) -> str | None:
    name = mending.finding.subject
    if (
        mending.finding.variant
        or (entity := mending.module.find(name)) is None
        or mending.function.solution.spot_of(name)
    ):
        return None
    words = [token for token in lexer.tokens(entity.text, entity.statements[0][1:]) if token.text == "constant"]
    start = mending.document.start_of(entity)
    mending.others += [Edit(token.start, token.end, "global").shifted(start) for token in words[:1]]
    return f"Make {entity.name} a `global`" if words else None


def _lower_alignment(mending: _Mending) -> str:
    word = max(at for at in outermost(mending.tokens) if mending.tokens[at].text == "align")
    number, align = mending.tokens[word + 1], mending.finding.words["align"]
    mending.editor.rewrite([Edit(number.start, number.end, str(align))])
    return f"State `align {align}`"


def _zero_the_slot(mending: _Mending) -> str | None:
    """A lifetime marker would undo it."""
    name, sites = str(mending.finding.words["holder"]), mending.function.summary.sites.values()
    found = mending.function.summary.places.defining(name)
    if found is None or found[1].op != "alloca" or found[1].args or mending.function.dialect.typed_pointers:
        return None
    if any(site.intrinsic == "lifetime.start" for site in sites):
        return None
    (at, (_, _, form, _, _)), instructions = found, mending.body.instructions
    after = next(each for each in range(at, len(instructions)) if instructions[each].op != "alloca")
    align = f", align {form.align}" * bool(form.align)
    mending.editor.insert(
        after, [NewStatement((f"store {form.type} zeroinitializer, {form.result} ", Local(name), align))]
    )
    return f"Set {name} to zero first"


def _remove_promise(mending: _Mending) -> str | None:
    finding, function = mending.finding, mending.function
    position = "function" if finding.slot is None else finding.slot
    if finding.code == "noalias-contradicted" and finding.variant == "returned":
        position = "return"
    elif finding.code == "noalias-contradicted" or finding.variant == AT_A_CALL:
        function = function.other(finding.chain[0].symbol) or function
    if function.entity not in mending.document:
        return None
    mending.others += removal_edits(mending.document, function, position, _PROMISES[finding.code])
    place = "the calls of " * (finding.variant == AT_A_CALL)
    return f"Remove `{finding.words.get('word', 'noalias')}` from {place}{function.entity.name}"


def _match_attribute(mending: _Mending) -> str | None:
    slot, tokens, words = mending.finding.slot, mending.tokens, mending.finding.words
    if slot is None:
        stop = next(at for at, token in enumerate(tokens) if token.text == str(mending.instruction.form.result))
        place = range(stop)
    else:
        stop = mending.instruction.form.tokens[slot]
        place = range(item_start(tokens, stop), stop)
    header = mending.function.scope.header(mending.finding.subject)
    assert header
    theirs = header.result if slot is None else header.parameters[slot].attributes
    wanted = [spell(word, theirs) for word in (*ABI_WORDS, *["align"] * ("byval" in theirs)) if word in theirs]
    dropped = (*ABI_WORDS, *["align"] * ("byval" in theirs and "align" in theirs))
    for run in attribute_runs(tokens, place, lambda token: token.text in dropped):
        mending.editor.rewrite(without(mending.editor.text, tokens, run))
    mending.editor.rewrite([Edit(tokens[stop].start, tokens[stop].start, "".join(f"{each} " for each in wanted))])
    return f"Write `{words['theirs']}` on the call" if words["theirs"] else f"Remove `{words['mine']}` from the call"


_REMEDIES: dict[str, Callable[[_Mending], str | None]] = {
    **dict.fromkeys(("double-free", "free-of-stack", "free-of-global"), _remove_free),
    **dict.fromkeys(("leak", "leak-on-path"), _add_free),
    **dict.fromkeys(_PROMISES, _remove_promise),
    "wrong-deallocator": _change_deallocator,
    "free-of-interior": _free_the_start,
    "use-after-lifetime": _remove_markers,
    "tail-call-alloca": _remove_tail,
    "alloca-in-loop": _hoist_alloca,
    "overlapping-copy": _use_memmove,
    "write-to-constant": _make_variable,
    "over-aligned-access": _lower_alignment,
    "undefined-value": _zero_the_slot,
    "abi-mismatch": _match_attribute,
}


def _valid(document: Document, title: str, edits: list[Edit]) -> Change | None:
    change = checked(document, Change(title, tuple(sorted(edits)))) if edits else None
    return change if isinstance(change, Change) else None


def remedy(document: Document, function: Function, finding: Finding) -> Change | None:
    """`function` may come from an earlier version of the document, if its own text is the same."""
    mending = _Mending(document, function, finding)
    title = _REMEDIES[finding.code](mending) if finding.code in _REMEDIES else None
    return _valid(document, title, [*mending.editor.edits(), *mending.others]) if title else None


def call_remedies(document: Document, function: Function, at: int) -> Iterator[tuple[str, Change]]:
    """For the verifier's warnings on a call by name, each with the code that it solves."""
    call = function.body.instructions[at]
    header = function.scope.header(call.callee) if call.form.call and is_global(call.callee or "") else None
    if header is None:
        return
    start, tokens = document.start_of(function.entity), lexer.tokens(function.entity.text, function.body.span(at))
    for code, title, edit in _call_edits(function, at, header, tokens):
        if change := _valid(document, title, [edit.shifted(start)]):
            yield code, change


def _call_edits(
    function: Function, at: int, header: Header, tokens: list[lexer.Token]
) -> Iterator[tuple[str, str, Edit]]:
    call = function.body.instructions[at]
    assert call.form.call and call.form.type
    callee = tokens[call.form.tokens[len(call.arguments)]]
    if header.type.flag and not call.form.type.flag and not function.dialect.typed_pointers:
        before = tokens[tokens.index(callee) - 1]
        parameters = ", ".join([*(each.text for each in header.type.parts[1:]), "..."])
        if before.text != ")":
            yield "call-mismatch", f"Call it as `{header.type}`", Edit(before.end, before.end, f" ({parameters})")
    if header.convention != call.form.call.convention and not header.convention[-1].isdigit():
        opcode = next(token for token in tokens if token.text == call.op)
        written = next((token for token in tokens if token.text == call.form.call.convention), None)
        place = (written.start, written.end, "") if written else (opcode.end, opcode.end, " ")
        yield "call-mismatch", f"Call it with `{header.convention}`", Edit(*place[:2], place[2] + header.convention)
    own = next((node for kind, node in function.header.attachments if kind == "!dbg"), None)
    if isinstance(own, str) and call.attachment("!dbg") is None:
        end = function.body.ends[at]
        yield "debug-info", "Give the call a location", Edit(end, end, f", !dbg !DILocation(line: 0, scope: {own})")
