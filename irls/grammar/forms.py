"""Builds an instruction, a debug record or a `uselistorder` from its parse tree."""

from typing import Any, NamedTuple

from irls.grammar import modifiers
from irls.grammar.lexer import Token
from irls.grammar.operands import Builder, MalformedError
from irls.grammar.parser import Tree
from irls.grammar.syntax_errors import unknown_word
from irls.ir import types, words
from irls.ir.instructions import Attributes, Bundle, Call, Form, Instruction
from irls.ir.results import result_of
from irls.ir.types import Type
from irls.ir.values import Typed, Value, canonical, integer_value, unquote
from irls.text import Problem

_OPERAND_COUNTS = {"select": 3, "extractelement": 2, "insertelement": 3, "shufflevector": 3}
_ORDERING_COUNTS = {"fence": 1, "cmpxchg": 2, "atomicrmw": 1}
_RECORD_LENGTHS = {"#dbg_label": 2, "#dbg_assign": 7}
_ON_RESULTS = words.RETURN_ATTRIBUTES | {"elementtype"}


class Built(NamedTuple):
    instruction: Instruction
    metadata_tokens: tuple[int, ...]
    problems: list[Problem]


def convention(found: Attributes) -> str:
    word = next((word for word in found if word in words.CALLING_CONVENTIONS or word[2:].isdigit()), "ccc")
    number = found.get("cc", integer_value(word[2:]))
    return word if number is None else words.NUMBERED_CONVENTIONS.get(number, f"cc{number}")


def result_attributes(found: Attributes) -> Attributes:
    return {word: found[word] for word in found if word in _ON_RESULTS or word[0] in '"?'}


class _Operands:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.types: list[Type] = []
        self.values: list[Value] = []
        self.tokens: list[int] = []

    def add(self, type_: Type, value: Value, tree: Tree) -> None:
        self.types.append(type_)
        self.values.append(value)
        self.tokens.append(tree.first)

    def add_typed(self, tree: Tree) -> None:
        self.add(*self.builder.typed(tree), tree.children[-1])

    def add_value(self, type_: Type, tree: Tree) -> None:
        self.add(type_, self.builder.value(tree), tree)


def build_statement(tree: Tree, tokens: list[Token]) -> Built:
    builder = Builder(tokens)
    own = builder.words(tree)
    name = canonical(own[0]) if own[1:2] == ["="] else None
    at = 2 if name else 0
    flags = {own[at]} & words.TAIL_MARKERS
    at += len(flags)
    op = own[at]
    operands, fields = _Operands(builder), dict[str, Any]()
    before, after, trailing = _sort_modifiers(tree)
    if op in words.CALLS:
        fields = _call(builder, tree, operands, builder.modifiers(before, modifiers.BEFORE_CALL), after)
    elif op[0] == "#":
        _record(builder, tree, operands)
    else:
        fields = _plain(builder, tree, op, operands)
        found = builder.modifiers(before, modifiers.AFTER_OPCODE.get(op, modifiers.NOWHERE))
        fields |= _flags(builder, op, at, found, own[at + 1 :], before if op == "fence" else after)
    options = builder.modifiers(trailing, modifiers.TRAILING.get(op, modifiers.NOWHERE))
    if op in _OPERAND_COUNTS and len(operands.types) != _OPERAND_COUNTS[op]:
        counts = f"{_OPERAND_COUNTS[op]} operands, found {len(operands.types)}"
        raise MalformedError(builder.error(at, f"`{op}` takes {counts}"))
    # Of two attachments of one kind, an instruction keeps the later.
    written = zip(builder.attachments(tree), tree.all("attachment"), strict=True)
    attachments = {kind: (node, each.children[1].first) for (kind, node), each in written}
    form = Form(
        op,
        result_of(op, operands.types, fields.get("type"), options.get("addrspace", 0)),
        tuple(operands.types),
        flags=frozenset(flags | fields.pop("flags", set())),
        align=options.get("align"),
        labels=_labels(builder, op, operands, len(tree.all("typed"))),
        attachments=tuple(attachments),
        tokens=tuple(operands.tokens),
        type_tokens=frozenset(builder.type_tokens),
        floats=tuple([token.text for token in tokens if token.kind == "float"]),
        **fields,
    )
    instruction = Instruction(op, name, form, tuple(operands.values), tuple([node for node, _ in attachments.values()]))
    return Built(instruction, tuple([token for _, token in attachments.values()]), builder.problems)


def _sort_modifiers(tree: Tree) -> tuple[list[Tree], list[Tree], list[Tree]]:
    """Those before the operands, those after them, and those behind a comma."""
    groups: tuple[list[Tree], list[Tree], list[Tree]] = ([], [], [])
    group = 0
    for child in tree.children:
        if type(child) is not Tree:
            group = 2 if child.type == "TRAILING_COMMA" else group
        elif child.rule == "modifier":
            groups[group].append(child)
        else:
            group = group or 1
    return groups


def _plain(builder: Builder, tree: Tree, op: str, operands: _Operands) -> dict[str, Any]:
    written = next(map(builder.type, tree.all("type")), None)
    for child in tree.children:
        if type(child) is Tree and child.rule == "typed":
            operands.add_typed(child)
        elif type(child) is Tree and child.rule == "value":
            if op == "phi" and written:
                operands.add_value(types.LABEL if len(operands.types) % 2 else written, child)
            else:
                operands.add_value(operands.types[0] if operands.types else types.TOKEN, child)
    return {"type": written, "indices": builder.numbers(tree)}


def _flags(builder: Builder, op: str, at: int, found: Attributes, own: list[str], last: list[Tree]) -> dict[str, Any]:
    """`own` holds the words after the opcode that the grammar does not read as modifiers."""
    fields: dict[str, Any] = {"flags": {*found, *found.get("?", ())} - words.ORDERINGS - {"syncscope"}}
    if op == "landingpad":
        fields["flags"] |= {"cleanup"} & set(own)
        fields["clauses"] = tuple(word for word in own if word in ("catch", "filter"))
    if op == "catchswitch" and "caller" not in own:
        fields["flags"].add("unwind")
    if choices := words.PREDICATES.get(op):
        chosen = [word for word in (*found, *own) if word in choices]
        if len(chosen) != 1:
            raise builder.missing(at, f"`{op}` needs one of {', '.join(sorted(choices))}", choices)
        fields["predicate"] = chosen[0]
        fields["flags"] -= choices
    scope = (found if op == "fence" else builder.modifiers(last, modifiers.ORDERING)).get("syncscope")
    orderings = tuple(word for tree in last if (word := builder.tokens[tree.first].text) in words.ORDERINGS)
    wanted = _ORDERING_COUNTS.get(op, int("atomic" in found))
    if len(orderings) != wanted and not any(problem.severity == "error" for problem in builder.problems):
        kind = op if op in _ORDERING_COUNTS else f"{op} atomic" if wanted else f"{op}` without `atomic"
        counts = ("no ordering", "one ordering", "two orderings")[wanted]
        raise builder.missing(at, f"`{kind}` takes {counts}, found {len(orderings)}", ["atomic"])
    return fields | {"orderings": orderings, "syncscope": unquote(scope) if scope else ""}


def _call(builder: Builder, tree: Tree, operands: _Operands, before: Attributes, after: list[Tree]) -> dict[str, Any]:
    parameters = []
    for argument in tree.all("argument"):
        operands.add_typed(argument)
        parameters.append(builder.modifiers(argument.all("modifier"), modifiers.PARAMETER))
    signature = builder.type(tree.all("type")[0])
    if signature.kind != "function":
        signature = types.function(signature, tuple(operands.types))
    operands.add_value(types.pointer(before.get("addrspace", 0)), tree.all("value")[0])
    bundles = []
    for bundle in tree.all("bundle"):
        first = len(operands.types)
        for typed in bundle.all("typed"):
            operands.add_typed(typed)
        bundles.append(Bundle(unquote(builder.tokens[bundle.first].text), range(first, len(operands.types))))
    for typed in tree.all("typed"):
        operands.add_typed(typed)
    call = Call(
        builder.modifiers(after, modifiers.AFTER_CALL),
        result_attributes(before),
        tuple(parameters),
        convention(before),
        tuple(bundles),
        before.get("addrspace"),
        "..." in builder.words(tree),
    )
    return {"type": signature, "call": call, "flags": set(before) & (words.FAST_MATH | {"?"})}


def _record(builder: Builder, tree: Tree, operands: _Operands) -> None:
    name = builder.tokens[0].text
    if name not in words.DEBUG_RECORDS:
        raise MalformedError(unknown_word(builder.tokens[0], words.DEBUG_RECORDS))
    for meta in tree.all("meta"):
        value = builder.meta(meta)
        holds_value = name != "#dbg_label" and len(operands.types) in (0, 4)
        if not holds_value and (isinstance(value, Typed) or value in words.SIMPLE_CONSTANTS):
            raise MalformedError(
                builder.error(meta.first, f"Expected a node here, found `{builder.tokens[meta.first].text}`")
            )
        if isinstance(value, Typed):
            operands.add(*value, meta.children[0].children[-1])
        else:
            operands.add(types.METADATA, value, meta)
    if len(operands.types) != (wanted := _RECORD_LENGTHS.get(name, 4)):
        raise MalformedError(builder.error(0, f"`{name}` takes {wanted} operands, found {len(operands.types)}"))


def _labels(builder: Builder, op: str, operands: _Operands, typed: int) -> tuple[int, ...]:
    count = len(operands.types)
    if op in ("switch", "phi"):
        slots = range(1, count, 2)
    elif op in ("invoke", "callbr"):
        slots = range(count - typed, count)
    elif op in words.TERMINATORS and op not in ("ret", "resume"):
        slots = range(int(count > 1 or op != "br"), count)
    else:
        return ()
    for slot in slots:
        value = operands.values[slot]
        if operands.types[slot] is not types.LABEL or type(value) is not str or value[0] != "%":
            found = builder.tokens[operands.tokens[slot]].text
            found = found if op == "phi" else f"{operands.types[slot]} {found}"
            raise MalformedError(builder.error(operands.tokens[slot], f"Expected a block's label, found `{found}`"))
    return tuple(slots)
