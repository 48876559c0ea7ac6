"""Completion: the words and names that can stand at the cursor, the likeliest first.

What can stand there is told from the statement's tokens so far, since a statement that is being typed does not parse.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import chain, islice
from typing import NamedTuple

from lsprotocol import types as lsp

from irls.explain import reference
from irls.explain.demangling import short_name
from irls.explain.graph import block_span
from irls.features import kinds, markup
from irls.features.context import Context
from irls.features.cursor import Cursor, Frame, cursor_at
from irls.features.show.signature import called
from irls.ir import floats, types, words
from irls.ir.body import Body

TRIGGERS = ["%", "@", "!", "#", "$"]
Kind = lsp.CompletionItemKind

_MOST, _LONGEST_PREFIX = 300, 1000
_PREFIX = re.compile(r'(?:[%@$]"[^"]*|[%@$!#+]?[-\w$.]*)\Z')
_TYPES = ["i1", "i8", "i16", "i32", "i64", "i128", "ptr", *types.PRIMITIVES, "b8", "b16", "b32", "b64"]
_STARTS_TYPE = re.compile(rf"(?:[ib][0-9]+|{'|'.join(_TYPES)})\Z|[%\[{{<]")
_TOP_LEVEL = ["define", "declare", "attributes", "target datalayout", "target triple", "source_filename", "module asm"]
_SAME_TYPE = words.INTEGER_BINARY | words.FLOAT_BINARY | {"icmp", "fcmp"}
_ARGUMENTS = {
    "captures": "none address address_is_null provenance read_provenance ret:",
    "memory": "none read write readwrite argmem: inaccessiblemem: errnomem: target_mem:",
    "denormal_fpenv": "ieee preservesign positivezero dynamic float:",
    "asm": "target_cpu: target_features:",
    "nofpclass": "nan snan qnan inf ninf pinf zero nzero pzero sub nsub psub norm nnorm pnorm all",
    "uwtable": "sync async",
    "thread_local": "localdynamic initialexec localexec",
}
_CONSTANTS = {"i1": ["true", "false"], "ptr": ["null"], "token": ["none"]}
_CONSTANTS |= {name: ["+inf", "-inf", "+qnan"] for name in floats.FORMATS}


class Candidate(NamedTuple):
    text: str
    kind: lsp.CompletionItemKind
    rank: int = 1
    """0 for what fits best. Within a rank, the order in which they come is kept."""
    detail: str | None = None


def _words(listed: Iterable[str], rank: int = 1) -> Iterator[Candidate]:
    return (Candidate(word, Kind.Keyword, rank) for word in sorted(listed))


def _named(cursor: Cursor, wanted: dict[str, lsp.CompletionItemKind], rank: int = 1) -> Iterator[Candidate]:
    return (
        Candidate(name, wanted[e.kind], rank) for name, e in reversed(cursor.module.symbols.items()) if e.kind in wanted
    )


def _globals(cursor: Cursor, function_rank: int, variable_rank: int) -> Iterator[Candidate]:
    yield from _named(cursor, {"function": Kind.Function, "declaration": Kind.Function}, function_rank)
    yield from _named(cursor, {"variable": Kind.Variable}, variable_rank)


def _types(cursor: Cursor, expected: str | None = None) -> Iterator[Candidate]:
    if expected:
        yield Candidate(expected, Kind.TypeParameter, 0)
    yield from (Candidate(name, Kind.TypeParameter) for name in _TYPES)
    yield from _named(cursor, {"type": Kind.Struct})


def _block_at(body: Body, offset: int) -> int:
    return max(bisect_right(range(len(body.blocks)), offset, key=lambda block: block_span(body, block)[0]) - 1, 0)


def _available(body: Body, offset: int) -> Iterator[int]:
    """The instructions that dominate `offset`, the nearest first."""
    here = block = _block_at(body, offset)
    dominators = body.cfg.dominators
    while body.blocks and block >= 0:
        for index in reversed(range(body.blocks[block].first, body.blocks[block].stop)):
            instruction = body.instructions[index]
            if instruction.op == "invoke":
                # Its result exists only past the edge to the normal destination.
                normal = body.labels.get(str(instruction.normal_target))
                others = set(body.cfg.predecessors[normal]) - {block} if normal is not None else set()
                if normal is None or not all(dominators.dominates(normal, other) for other in [here, *others]):
                    continue
            if block != here or body.starts[index] < offset:
                yield index
        # A block that nothing jumps to yet will at least come after the entry.
        block = dominators.parent[block] if dominators.reaches(block) else 0


def _values(cursor: Cursor, expected: str, *, anywhere: bool = False) -> Iterator[Candidate]:
    """`expected` is a type without its spaces. A phi's values may come from `anywhere`."""
    body = cursor.entity.body
    indices = range(len(body.instructions)) if anywhere else _available(body, cursor.statement_start)
    typed = [(body.names[i], cursor.module.scope.result_type(body.instructions[i].form)) for i in indices]
    for name, type_ in [*typed, *((parameter.name, parameter.type) for parameter in body.parameters)]:
        if name:
            fits = type_ is not None and type_.text.replace(" ", "") == expected
            yield Candidate(name, Kind.Variable, 0 if fits else 3, type_.text if type_ else None)
    yield from (Candidate(word, Kind.Constant) for word in _CONSTANTS.get(expected, []))
    yield from (Candidate(word, Kind.Constant, 2) for word in ("poison", "undef", "zeroinitializer"))
    yield from _globals(cursor, *((2, 1) if expected.startswith("ptr") else (4, 4)))


def _labels(cursor: Cursor, *, incoming: bool = False) -> Iterator[Candidate]:
    """A phi names predecessors, and nothing may jump to the entry."""
    body = cursor.entity.body
    before = body.cfg.predecessors[_block_at(body, cursor.offset)] if incoming and body.blocks else []
    for index, block in enumerate(body.blocks):
        if incoming or index:
            yield Candidate(block.name, Kind.Reference, 0 if index in before else 1, "label")


def _split_type(operand: list[str]) -> tuple[str, list[str]]:
    """The operand's type without spaces, or "", and what follows it."""
    for index, item in enumerate(operand):
        if _STARTS_TYPE.match(item):
            rest = operand[index + 1 :]
            space = "".join(rest[:2]) if rest[:1] == ["addrspace"] else ""
            if "*" in rest:
                return f"ptr{space}", rest[len(rest) - rest[::-1].index("*") :]
            return item + space, rest[2:] if space else rest
    return "", operand


def _has_value(rest: list[str]) -> bool:
    return any(
        item[0] in "%@[{<" or item in words.SIMPLE_CONSTANTS or (item[-1].isdigit() and before != "align")
        for before, item in zip(["", *rest], rest, strict=False)
    )


def _function_attributes(cursor: Cursor) -> Iterator[Candidate]:
    yield from _words(words.FUNCTION_ATTRIBUTES)
    yield from _named(cursor, {"group": Kind.Property})


def _bracketed(cursor: Cursor, frames: list[Frame]) -> Iterator[Candidate]:
    frame, opcode = frames[-1], frames[0].opcode
    owner = "".join(frames[-2].operands[-1][-1:])
    type_, rest = _split_type(frame.operands[-1])
    callee = called(cursor, frames) if len(frames) == 2 else None
    is_list = len(frames) == 2 and frame.opener == "(" and owner[:1] in ("@", "%")
    if frame.opener == "(" and owner in _ARGUMENTS:
        yield from _words(_ARGUMENTS[owner].split())
    elif cursor.entity.kind == "group":
        yield from _words(words.FUNCTION_ATTRIBUTES)
    elif opcode == "phi" and len(frames) == 2 and (expected := _split_type(frames[0].operands[0])[0]):
        yield from _labels(cursor, incoming=True) if frame.operands[1:] else _values(cursor, expected, anywhere=True)
    elif not type_ or frame.operands[-1][-1] == "x":
        listed = callee.parameters[len(frame.operands) - 1 :] if callee else ()
        yield from _types(cursor, listed[0].type.text if listed else None)
    elif not _has_value(rest):
        if opcode or not is_list:
            yield from _values(cursor, type_)
        if is_list:
            yield from _words(words.PARAMETER_ATTRIBUTES, 2)


def _call(cursor: Cursor, operand: list[str]) -> Iterator[Candidate]:
    type_, rest = _split_type(operand)
    if not type_:
        yield from _types(cursor)
        yield from _words(words.RETURN_ATTRIBUTES | words.FAST_MATH | words.CALLING_CONVENTIONS, 2)
    elif _has_value(rest):
        yield from _function_attributes(cursor)
    else:
        yield from _globals(cursor, 0, 3)
        yield from (each._replace(rank=1) for each in _values(cursor, "ptr") if each.rank == 0)


def _instruction(cursor: Cursor, frame: Frame) -> Iterator[Candidate]:
    opcode, operand = frame.opcode, frame.operands[-1]
    type_, rest = _split_type(operand)
    is_first = len(frame.operands) == 1
    if not opcode:
        if operand[-1:] and operand[-1] in words.TAIL_MARKERS:
            yield from _words(["call"])
        elif operand[-1:] == ["="] or not operand:
            yield from _words(words.OPCODES | words.TAIL_MARKERS | (set() if operand else words.DEBUG_RECORDS))
    elif opcode in words.CALLS and operand[-1:] in (["to"], ["unwind"]):
        yield from _words(["label"])
    elif opcode in words.CALLS:
        yield from _call(cursor, operand)
    elif opcode in _SAME_TYPE and not is_first:
        yield from _values(cursor, _split_type(frame.operands[0])[0]) if not operand else ()
    elif not type_ or operand[-1] == "to":
        if is_first and not type_:
            chosen = words.PREDICATES.get(opcode, frozenset())
            yield from _words(chosen, 0) if chosen.isdisjoint(operand) else ()
            yield from _words(words.FLAGS.get(opcode, frozenset()) - set(operand))
        elif opcode in words.ACCESSES | {"alloca"}:
            yield from _words(["align"])
        header = cursor.entity.header
        yield from (
            _words(words.ORDERINGS)
            if opcode == "fence"
            else _types(cursor, header.type.parts[0].text if header and opcode == "ret" else None)
        )
    elif _has_value(rest):
        yield from _words(["to"] if opcode in words.CASTS else words.ORDERINGS if opcode in words.ACCESSES else [])
    elif not (is_first and opcode in ("alloca", "load", "getelementptr", "phi", "landingpad")):
        yield from _values(cursor, type_)


def _top_level(cursor: Cursor, frame: Frame) -> Iterator[Candidate]:
    first, operand = frame.operands[0], frame.operands[-1]
    type_, rest = _split_type(operand[2:] if operand[1:2] == ["="] else operand)
    if not first:
        yield from _words(_TOP_LEVEL)
    elif first[0] in ("define", "declare"):
        if rest and _has_value(rest):
            yield from _function_attributes(cursor)
            yield from _words(
                ["unnamed_addr", "local_unnamed_addr", "section", "comdat", "prefalign", "gc", "personality"], 2
            )
            yield from _globals(cursor, 0, 3) if "personality" in rest else ()
        elif not type_:
            yield from _types(cursor)
            yield from _words(words.GLOBAL_WORDS | words.CALLING_CONVENTIONS | words.RETURN_ATTRIBUTES, 2)
    elif first[0][0] == "$":
        yield from _words(words.COMDAT_KINDS if "comdat" in first else ["comdat"])
    elif first[0][0] == "%":
        yield from _types(cursor) if "type" in first else _words(["type"])
    elif first[0][0] == "@":
        if {"global", "constant", "alias", "ifunc"}.isdisjoint(first):
            yield from _words(["global", "constant", "alias", "ifunc"], 0)
            yield from _words(words.GLOBAL_WORDS | words.VARIABLE_WORDS)
        elif type_:
            yield from _values(cursor, type_)
        else:
            yield from _types(cursor)
            yield from _words(["align", "section", "comdat"]) if operand is not first else ()


def _metadata(cursor: Cursor, frames: list[Frame], prefix: str) -> Iterator[Candidate]:
    """After an instruction's comma comes the kind of an attachment, and anywhere else a node."""
    kind = "metadata" if len(frames) == 1 and not frames[0].operands[-1] else "debug information"
    yield from _words(entry.word for entry in reference.entries().values() if entry.kind == kind)
    if kind != "metadata":
        nodes = (name for name in cursor.module.nodes if name.startswith(prefix))
        yield from (
            Candidate(name, Kind.Reference, 0) for name in nsmallest(_MOST + 1, nodes, key=lambda n: (len(n), n))
        )


def _intrinsics() -> Iterator[Candidate]:
    """Those that have a description, without their type suffixes, after those that the module declares."""
    names = sorted(entry.word for entry in reference.entries().values() if entry.kind == "intrinsic")
    return (Candidate(name, Kind.Function, 2) for name in names)


def _candidates(cursor: Cursor, frames: list[Frame], prefix: str) -> Iterator[Candidate]:
    if prefix[:1] == "!":
        return _metadata(cursor, frames, prefix)
    if prefix[:1] == "$":
        return _named(cursor, {"comdat": Kind.Module})
    if frames[-1].operands[-1][-1:] == ["label"]:
        return _labels(cursor)
    if len(frames) > 1:
        return _bracketed(cursor, frames)
    entity = cursor.entity
    in_body = entity.kind == "function" and entity.body.opening <= cursor.offset <= entity.body.closing
    found = _instruction(cursor, frames[0]) if in_body else _top_level(cursor, frames[0])
    is_callee = frames[0].opcode in words.CALLS or frames[0].operands[0][:1] == ["declare"]
    return chain(found, _intrinsics()) if is_callee and prefix.startswith("@ll") else found


def _matches(prefix: str, text: str) -> bool:
    """The letters in order, as editors filter. A sigil must be the same, but need not have been typed."""
    letters = iter(text.lower())
    return (prefix[:1] not in TRIGGERS or prefix[0] == text[0]) and all(letter in letters for letter in prefix.lower())


def _item(context: Context, candidate: Candidate, order: int, replaced: lsp.Range, within: str) -> lsp.CompletionItem:
    text = candidate.text
    entry, plain = reference.describe(text, within), short_name(text)
    return lsp.CompletionItem(
        label=text,
        kind=kinds.known(context, kinds.COMPLETION, candidate.kind),
        detail=candidate.detail or (entry.kind if entry else markup.one_line(plain) if plain != text else None),
        documentation=markup.content(context, markup.COMPLETION, [entry.text]) if entry else None,
        sort_text=f"{order:04}",
        text_edit=lsp.TextEdit(replaced, text),
    )


def complete(context: Context, params: lsp.CompletionParams, _: Sequence[Context]) -> lsp.CompletionList:
    cursor = cursor_at(context, params.position)
    if cursor is None:
        line = lsp.Range(lsp.Position(params.position.line, 0), params.position)
        return lsp.CompletionList(False, [_item(context, each, 0, line, "") for each in _words(_TOP_LEVEL)])
    prefix = _prefix(cursor)
    if prefix is None:
        return lsp.CompletionList(False, [])
    start = cursor.offset - len(prefix)
    frames = cursor.frames_before(start)
    candidates = _candidates(cursor, frames, prefix)
    ranked = sorted(candidates, key=lambda each: (each.text != prefix, not each.text.startswith(prefix), each.rank))
    distinct: dict[str, Candidate] = {}
    for candidate in ranked:
        distinct.setdefault(candidate.text, candidate)
    found = list(islice((each for each in distinct.values() if _matches(prefix, each.text)), _MOST + 1))
    replaced, within = cursor.range((start, cursor.offset)), "parameter" if frames[1:] else frames[0].opcode
    items = [_item(context, each, order, replaced, within) for order, each in enumerate(found[:_MOST])]
    return lsp.CompletionList(len(found) > _MOST, items)


def _prefix(cursor: Cursor) -> str | None:
    """What has been typed of the word at the cursor. None in a comment or a string."""
    before = [token for token in cursor.tokens if token.start < cursor.offset]
    if before and before[-1].kind in ("comment", "string"):
        last = before[-1]
        is_name = last.start and cursor.entity.text[last.start - 1] in "%@$"
        if not is_name and (cursor.offset < last.end or (cursor.offset == last.end and last.text[0] == ";")):
            return None
    typed = cursor.entity.text[max(cursor.line_start, cursor.offset - _LONGEST_PREFIX) : cursor.offset]
    match = _PREFIX.search(typed)
    return match[0] if match else ""
