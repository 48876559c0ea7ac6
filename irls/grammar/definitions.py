"""Builds a top-level statement's definition from its parse tree."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

from irls.grammar import modifiers
from irls.grammar.forms import convention, result_attributes
from irls.grammar.lexer import Token
from irls.grammar.operands import Builder, MalformedError
from irls.grammar.parser import Tree
from irls.grammar.syntax_errors import unknown_word
from irls.ir import types, words
from irls.ir.definitions import (
    Definition,
    Directive,
    Group,
    Header,
    MetadataDefinition,
    Parameter,
    TypeDefinition,
    Variable,
)
from irls.ir.instructions import Attributes
from irls.ir.values import EMPTY_LOCAL, Node, canonical, integer_value, unquote
from irls.text import Problem

_Fields = dict[str, Any]
_AFTER_ATTRIBUTES = frozenset({"section", "partition", "comdat", "align", "prefalign", "gc"})
_SUMMARY_KINDS = ("module:", "gv:", "typeid:", "typeidCompatibleVTable:", "flags:", "blockcount:")


def build_definition(tree: Tree, tokens: list[Token], text: str) -> tuple[Definition, list[Problem]]:
    builder = Builder(tokens)
    kind, build = _BUILDERS[tree.rule]
    fields = build(builder, tree)
    type_tokens = builder.type_tokens
    if type_tokens and tree.rule == "variable":
        # A run stands for three tokens an element.
        index = [0, *accumulate(3 * token.text.count(",") if token.kind == "run" else 1 for token in tokens)]
        type_tokens = {index[at] for at in type_tokens}
    own = text[tokens[0].start : tokens[-1].end]
    return kind(text=own, type_tokens=frozenset(type_tokens), **fields), builder.problems


def _linkage(builder: Builder, found: Attributes) -> str:
    if words.LINKAGES.isdisjoint(found):
        return "external"
    # From the tokens, since `found` holds a repeated word once.
    (_, first), *more = [(at, token.text) for at, token in enumerate(builder.tokens) if token.text in words.LINKAGES]
    if more:
        raise MalformedError(builder.error(more[0][0], f"Expected one linkage, found `{first}` and `{more[0][1]}`"))
    return first


def _name_comdat(found: dict[str, Any], name: str) -> dict[str, Any]:
    return found | {"comdat": found["comdat"] or "$" + name[1:]} if "comdat" in found else found


def _parameters(builder: Builder, tree: Tree) -> tuple[Parameter, ...]:
    found, number = [], 0
    for position, child in enumerate(tree.children):
        if type(child) is Tree and child.rule == "parameter":
            named = type(child.children[-1]) is not Tree
            token = int(child.children[-1] if named else tree.children[position + 1])
            name = canonical(builder.tokens[token].text) if named else EMPTY_LOCAL
            name = f"%{number}" if name == EMPTY_LOCAL else name
            if name[1].isdigit():
                number = (integer_value(name[1:]) or 0) + 1
            attributes = builder.modifiers(child.all("modifier"), modifiers.PARAMETER)
            found.append(Parameter(name, builder.type(child.children[0]), attributes, named, token, child.first))
    return tuple(found)


def _header(builder: Builder, tree: Tree) -> _Fields:
    own, result = builder.words(tree), tree.all("type")[0]
    name, written = canonical(own[1]), tree.all("modifier")
    later = [each for each in written if each.first > result.first]
    before = builder.modifiers(written[: len(written) - len(later)], modifiers.BEFORE_FUNCTION)
    after = builder.modifiers(later, modifiers.AFTER_FUNCTION)
    attributes = {w: after[w] for w in after if w[0] in '"#?' or (w in words.FUNCTION_ATTRIBUTES and w != "align")}
    around = {word: before[word] for word in before if word in words.GLOBAL_WORDS}
    around |= {word: after[word] for word in after if word not in attributes}
    parameters = _parameters(builder, tree)
    closers = [each.first for each in later if builder.tokens[each.first].text in _AFTER_ATTRIBUTES]
    closers += [each.first for each in (*tree.all("data"), *tree.all("attachment")) if each.first > result.first]
    return {
        "name": name,
        "type": types.function(builder.type(result), tuple([each.type for each in parameters]), "..." in own),
        "linkage": _linkage(builder, before),
        "words": _name_comdat(around, name),
        "attributes": attributes,
        "attachments": tuple(builder.attachments(tree)),
        "is_definition": own[0] == "define",
        "convention": convention(before),
        "result": result_attributes(before),
        "parameters": parameters,
        "data": {builder.tokens[each.first].text: builder.typed(each.children[1]) for each in tree.all("data")},
        "result_token": result.first,
        "attributes_token": min(closers, default=len(builder.tokens)),
    }


def _variable(builder: Builder, tree: Tree) -> _Fields:
    name, _, kind, *_ = builder.words(tree)
    held = tree.all("type")[0]
    before, options, after = list[Tree](), list[Tree](), list[Tree]()
    for each in tree.all("modifier"):
        behind_comma = builder.tokens[each.first - 1].text == ","
        (before if each.first < held.first else options if behind_comma else after).append(each)
    found = builder.modifiers(before, modifiers.BEFORE_VARIABLE) | builder.modifiers(options, modifiers.VARIABLE_OPTION)
    type_ = builder.type(held)
    initializer: Any = next(map(builder.expression, tree.all("expression")), None)
    initializer_type = None
    for each in tree.all("value"):
        initializer_type, initializer = type_, builder.value(each)
    for each in tree.all("typed"):
        initializer_type, initializer = builder.typed(each)
    return {
        "name": canonical(name),
        "type": type_,
        "linkage": _linkage(builder, found),
        "words": _name_comdat(found, canonical(name)),
        "attributes": builder.modifiers(after, modifiers.AFTER_VARIABLE),
        "attachments": tuple(builder.attachments(tree)),
        "kind": kind,
        "initializer": initializer,
        "initializer_type": initializer_type,
    }


def _type(builder: Builder, tree: Tree) -> _Fields:
    return {"name": canonical(builder.tokens[0].text), "type": next(map(builder.type, tree.all("type")), types.OPAQUE)}


def _group(builder: Builder, tree: Tree) -> _Fields:
    attributes = builder.modifiers(tree.all("modifier"), modifiers.GROUP)
    return {"name": canonical(builder.tokens[1].text), "attributes": attributes}


def _metadata(builder: Builder, tree: Tree) -> _Fields:
    node = builder.node(tree.children[2])
    if not isinstance(node, Node):
        raise MalformedError(builder.error(2, f"Expected a node such as `!{{...}}`, found `{node}`"))
    return {"name": canonical(builder.tokens[0].text), "node": node}


def _directive(builder: Builder, tree: Tree) -> _Fields:
    own = builder.words(tree)
    name = canonical(own[1] if own[0] in ("target", "module") else own[0])
    if name[0] == "^" and own[2] not in _SUMMARY_KINDS:
        raise MalformedError(builder.error(2, f"Expected one of {' '.join(_SUMMARY_KINDS)}, found `{own[2]}`"))
    if name[0] == "$" and own[3] not in words.COMDAT_KINDS:
        raise MalformedError(builder.error(3, f"Expected one of {', '.join(sorted(words.COMDAT_KINDS))}"))
    for each in tree.all("property"):
        if (key := builder.tokens[each.first]).text[:-1] not in words.ASM_PROPERTIES:
            builder.problems.append(unknown_word(key, words.ASM_PROPERTIES, severity="warning"))
    strings = [unquote(word) for word in own if word[0] == '"' and name[0] != "^"]
    return {
        "name": name,
        "value": own[-1] if name[0] == "$" else "\n".join(strings),
        "operands": (*map(builder.typed, tree.all("typed")), *map(builder.value, tree.all("value"))),
        "indices": builder.numbers(tree),
    }


_BUILDERS: dict[str, tuple[type[Definition], Callable[[Builder, Tree], _Fields]]] = {
    "header": (Header, _header),
    "variable": (Variable, _variable),
    "type_definition": (TypeDefinition, _type),
    "group": (Group, _group),
    "metadata": (MetadataDefinition, _metadata),
    "directive": (Directive, _directive),
}
