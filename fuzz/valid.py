"""Changes that mostly leave a module valid: they know which values are at hand at each point, and of which type."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from fuzz import mutations
from irls import verify
from irls.document import Document
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.text import Edit

_SIZES = ["0", "1", "-1", "4", "8", "16", "129", "4294967296", "9223372036854775807", "-9223372036854775808"]
_CONSTANTS = {"ptr": ["null", "@fuzz.global", "inttoptr (i64 8 to ptr)"], "i1": ["true", "false"], "i64": _SIZES}
_DECLARED = {
    "@fuzz.global": "@fuzz.global = internal global [2 x ptr] zeroinitializer",
    "@fuzz.unknown": "declare ptr @fuzz.unknown(ptr)",
    "@malloc": "declare noalias ptr @malloc(i64)",
    "@calloc": "declare noalias ptr @calloc(i64, i64)",
    "@realloc": "declare ptr @realloc(ptr, i64)",
    "@aligned_alloc": "declare ptr @aligned_alloc(i64, i64)",
    "@free": "declare void @free(ptr)",
    "@_Znwm": "declare ptr @_Znwm(i64)",
    "@_ZdlPv": "declare void @_ZdlPv(ptr)",
    "@strlen": "declare i64 @strlen(ptr)",
    "@llvm.assume": "declare void @llvm.assume(i1)",
    "@llvm.memcpy.p0.p0.i64": "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)",
    "@llvm.memset.p0.i64": "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)",
    "@llvm.ptrmask.p0.i64": "declare ptr @llvm.ptrmask.p0.i64(ptr, i64)",
}
_STATEMENTS = """
    NEW = alloca [4 x ptr], align 16|NEW = alloca i8, I64|NEW = load ptr, PTR|NEW = load i64, PTR, align 1
    NEW = load volatile i32, PTR|NEW = load atomic ptr, PTR acquire, align 8|NEW = load <2 x ptr>, PTR
    store PTR, PTR|store I64, PTR, align 2|store atomic PTR, PTR release, align 8|fence seq_cst
    NEW = atomicrmw xchg PTR, PTR monotonic|NEW = cmpxchg PTR, PTR, PTR seq_cst seq_cst
    NEW = getelementptr i8, PTR, I64|NEW = getelementptr inbounds {ptr, i64}, PTR, I64, i32 1
    NEW = getelementptr <vscale x 2 x i8>, PTR, I64|NEW = getelementptr [0 x i64], PTR, I64, I64
    NEW = ptrtoint PTR to i64|NEW = inttoptr I64 to ptr|NEW = select I1, PTR, PTR|NEW = select I1, I64, I64
    NEW = freeze PTR|NEW = icmp eq PTR, null|NEW = icmp ult I64, 8|NEW = add nsw I64, 1|NEW = and I64, -16
    NEW = udiv I64, 0|NEW = shl I64, 63|NEW = insertvalue {ptr, i64} poison, PTR, 0
    NEW = call ptr @malloc(I64)|NEW = call ptr @calloc(I64, I64)|NEW = call ptr @realloc(PTR, I64)
    NEW = call ptr @aligned_alloc(I64, I64)|call void @free(PTR)|NEW = call ptr @_Znwm(I64)|call void @_ZdlPv(PTR)
    NEW = call i64 @strlen(PTR)|NEW = call ptr @fuzz.unknown(PTR)|NEW = call ptr CALLEE(PTR)|call void CALLEE()
    call void @llvm.assume(I1)|call void @llvm.assume(i1 true) ["align"(PTR, I64)]
    call void @llvm.memcpy.p0.p0.i64(PTR, PTR, I64, i1 false)|call void @llvm.memset.p0.i64(PTR, i8 0, I64, i1 false)
    NEW = call ptr @llvm.ptrmask.p0.i64(PTR, I64)|call void asm sideeffect "", "r,~{memory}"(PTR)
"""
_ON_POINTERS = "noalias|nonnull|noundef|nofree|readonly|writeonly|captures(none)|align 64|dereferenceable(8)|byval(i64)"
_ON_FUNCTIONS = "nounwind|willreturn|noreturn|nofree|nosync|norecurse|memory(none)|memory(argmem: read)|speculatable"
_TEST_LINES = r"""
    RUN: opt -S %s ¦ FileCheck %s|RUN: opt < %s ¦ FileCheck %s --check-prefixes=CHECK,A -DX=1 \|RUN: not opt %s 2>&1
    CHECK: LINE|CHECK-NEXT: LINE|CHECK-LABEL: LINE|A-SAME: LINE|CHECK-COUNT-2: LINE|CHECK-DAG{LITERAL}: LINE
    CHECK-EMPTY:|UNSUPPORTED: LINE|END.
    CHECK: [[X:%.*]] = LINE|CHECK-NOT: {{.*}}LINE [[X]]|CHECK: [[#%x,N:]] [[#N+1]] [[@LINE-1]]|COM: LINE|XFAIL: *
"""


def _one_of(choices: str, chance: Random) -> str:
    return chance.choice(re.split(r"\||\n +", choices.strip())).replace("¦", "|")


class _Point(NamedTuple):
    """An instruction. Edits at it are relative to its function."""

    document: Document
    entity: Entity
    index: int
    chance: Random

    def value(self, type_: str) -> str:
        body, module = self.entity.body, self.document.module_of(self.entity)
        found = [each.name for each in body.parameters if each.type.text == type_]
        for name, at in body.defs.items():
            result = body.instructions[at].form.result
            if result and result.text == type_ and body.instruction_dominates(at, self.index):
                found += [name] * (1 + 3 * name.startswith("%fuzz"))
        constants = [*_CONSTANTS.get(type_, ["zeroinitializer"]), "undef", "poison"]
        constants += [each.name for each in module.functions if type_ == "ptr"]
        return self.chance.choice(found if found and self.chance.random() < 0.8 else constants)

    def fresh(self) -> str:
        return f"%fuzz{self.chance.randrange(10**4)}"

    def before(self, text: str) -> list[Edit]:
        start = self.entity.body.starts[self.index]
        return [Edit(start, start, text + "\n  ")]


def _insert(point: _Point) -> list[Edit]:
    def filled(hole: re.Match[str]) -> str:
        if hole[0] in ("NEW", "CALLEE"):
            return point.fresh() if hole[0] == "NEW" else point.value("ptr")
        return f"{hole[0].lower()} {point.value(hole[0].lower())}"

    return point.before(re.sub(r"\b(?:NEW|CALLEE|PTR|I64|I1)\b", filled, _one_of(_STATEMENTS, point.chance)))


def _replace_operand(point: _Point) -> list[Edit]:
    body = point.entity.body
    form, tokens = body.instructions[point.index].form, lexer.tokens(point.entity.text, body.span(point.index))
    if not form.tokens:
        return []
    slot = point.chance.randrange(len(form.tokens))
    new = point.chance.choice(list(body.labels)) if slot in form.labels else point.value(form.types[slot].text)
    return [Edit(tokens[form.tokens[slot]].start, tokens[form.tokens[slot]].end, new)]


def _branch(point: _Point) -> list[Edit]:
    rest = point.fresh()
    other = point.chance.choice([rest, *list(point.entity.body.labels)[1:]])
    return point.before(f"br i1 {point.value('i1')}, label {other}, label {rest}\n{rest[1:]}:")


def _delete(point: _Point) -> list[Edit]:
    return [Edit(*point.entity.body.span(point.index), "")]


def _repeat(point: _Point) -> list[Edit]:
    statement = point.entity.text[slice(*point.chance.choice(_spans(point.entity)[: point.index + 1]))]
    return point.before(re.sub(r"^%\S+", point.fresh(), statement))


def _spans(entity: Entity) -> list[tuple[int, int]]:
    return list(zip(entity.body.starts, entity.body.ends, strict=True))


def _promise(point: _Point) -> list[Edit]:
    places = [
        (found.end(), _ON_POINTERS if found[1] else _ON_FUNCTIONS if found[2] else "internal|linkonce_odr|weak")
        for found in re.finditer(r"([(,] ?ptr)(?= [^\n]*\))|(\))(?= \{|\n)|^define", point.entity.text, re.M)
    ]
    at, choices = point.chance.choice(places or [(0, "")])
    return [Edit(at, at, f" {_one_of(choices, point.chance)}")]


def _check(point: _Point) -> list[Edit]:
    statement = point.entity.text[slice(*point.entity.body.span(point.index))].partition("\n")[0]
    line = "; " + _one_of(_TEST_LINES, point.chance).replace("LINE", statement, 1)
    return point.before(mutations.roughly(line, _TEST_LINES, point.chance) if point.chance.random() < 0.2 else line)


_CHANGES: list[Callable[[_Point], list[Edit]]]
_CHANGES = [*[_insert] * 4, *[_replace_operand] * 3, _branch, _delete, _repeat, _promise, _promise, _check]


def _functions(document: Document) -> list[Entity]:
    found = (entity for module in document.modules if module.checked for entity in module.functions)
    return [entity for entity in found if entity.body.instructions and not entity.body.broken]


def _is_valid(document: Document) -> bool:
    return all(problem.severity != "error" for problem in verify.check(document))


def seeds() -> list[str]:
    return [text for text in mutations.seeds() if _functions(document := Document.parse(text)) and _is_valid(document)]


def _changed(document: Document, other: str, chance: Random) -> str:
    functions = _functions(document)
    if not functions or chance.random() < 0.15:
        return mutations.roughly(document.text, other, chance)
    entity = chance.choice(functions)
    edits = chance.choice(_CHANGES)(_Point(document, entity, chance.randrange(len(entity.body.instructions)), chance))
    text = document.edit(*(edit.shifted(document.start_of(entity)) for edit in edits)).text
    module = document.module_of(entity)
    return text + "".join(f"\n{line}\n" for name, line in _DECLARED.items() if name in text and not module.find(name))


def gently(text: str, other: str, chance: Random) -> str:
    """A change that brings an error is drawn again, a few times."""
    document = Document.parse(text)
    for _ in range(4):
        if _is_valid(Document.parse(text := _changed(document, other, chance))):
            break
    return text
