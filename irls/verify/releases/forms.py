"""Finds what only some releases read in an entity. Most of it shows in the tokens, and the rest in the instructions."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from operator import attrgetter
from typing import NamedTuple

from irls.grammar.entity import Entity
from irls.grammar.lexer import Token, scan
from irls.ir import floats, words
from irls.ir.definitions import MetadataDefinition
from irls.ir.instructions import Form, accessed_type
from irls.ir.releases import EVERY_RELEASE, NEWEST, READ_BY, Releases, since, until
from irls.ir.scope import Lookup
from irls.ir.types import PRIMITIVES, SIZED_NAME
from irls.ir.values import Node, is_numbered
from irls.text import Problem, Span
from irls.verify.faults import change_to, first_line, quote
from irls.verify.floats import judge
from irls.verify.intrinsics import family, is_intrinsic

_END = Token("end", "", 0, 0)
_PREFIXES = frozenset().union(*words.FLAGS.values(), *words.PREDICATES.values()) - words.OPCODES
"""What may stand between the opcode of a constant expression and its bracket."""
_NEW_LITERAL = re.compile(r"f0x|[-+][a-z]|.*[pP]")
_DOUBTFUL_LITERAL = re.compile(r"(?<![\w.$%@!])(?:[0-9]++\.[0-9]*+(?:[eE][-+]?[0-9]++)?|0x[HRLM][0-9a-fA-F]++)")
_MAY_HAVE_LITERAL = re.compile(
    r"[.x](?:(?<=0x)[HRLM]|(?<=[0-9]\.)(?<![\w.$%@!][0-9]\.)|(?<=[0-9]{2}\.)(?<![A-Za-z_.$%@!][0-9]{2}\.)).*"
)
"""To the end of its line. It is several times faster, since it does not start with a digit."""
_MAYBE_UNTYPED = re.compile(r"!DISubprogram(?![^\r\n]*\btype: !)")
"""Spares a run of metadata from being parsed."""
_WIDEST_TYPE = 2**23
_ASSUMPTIONS = frozenset(
    "align cold dereferenceable dereferenceable_or_null ignore nonnull noundef separate_storage".split()
)
"""Up to LLVM 22 any attribute could be assumed."""


class Use(NamedTuple):
    span: Span
    subject: str
    """Names the form in a sentence."""
    releases: Releases


def _lexical(token: Token, following: Token) -> tuple[str, Releases] | None:
    """The forms that are no single word."""
    kind, text = token.kind, token.text
    if kind == "float" and _NEW_LITERAL.match(text):
        return "this spelling of a floating-point constant", since(NEWEST)
    if kind == "comment" and text[0] == "/":
        return "a `/* */` comment", since(20)
    if kind == "word" and SIZED_NAME.fullmatch(text):
        if text[0] == "b":
            return "a byte type", since(NEWEST)
        return ("an integer of more than 2^23 bits", until(13)) if int(text[1:10]) > _WIDEST_TYPE else None
    if text == "inrange" and following.text != "(":
        return "`inrange` before an index", until(18)
    return None


def _token_uses(entity: Entity) -> Iterator[Use]:
    # For the statement and each open bracket, `owners` has the opcode or the word that what follows belongs to.
    owners, before, expression = [""], _END, _END
    for token, following in pairwise(chain(scan(entity.text, comments=True, runs=True), [_END])):
        kind, text, span = token.kind, token.text, (token.start, token.end)
        if found := _lexical(token, following):
            yield Use(span, *found)
        if kind == "comment":
            continue
        if text == "(" and (releases := READ_BY.get(expression.text + "(")):
            yield Use((expression.start, expression.end), f"a constant `{expression.text}` expression", releases)
        if kind == "string" and owners[-1] == "addrspace":
            yield Use(span, f"`addrspace({text})`", since(16 if text in ('"A"', '"G"', '"P"') else 22))
        elif kind == "string" and before.kind == "string" and entity.name == "asm":
            yield Use(span, "several strings after one `module asm`", since(NEWEST))
        elif kind in ("word", "label", "record") or (kind == "metadata_name" and following.text == "("):
            yield from _word_uses(token, owners[-1], following.text == "(")
        if text in ("(", "[", "{"):
            owners.append(before.text if text == "(" and before.text not in words.OPCODES else "")
        elif text in (")", "]", "}") and len(owners) > 1:
            owners.pop()
        elif text in words.OPCODES and before.text not in ("atomicrmw", "volatile", "elementwise"):
            owners[-1] = text
        expression = token if text in words.OPCODES else expression if text in _PREFIXES else _END
        before = token


def _word_uses(token: Token, owner: str, has_brackets: bool) -> Iterator[Use]:
    word = token.text
    subjects = {
        word: quote(word),
        f"{owner}/{word}": f"{quote(word)} {'on' if owner in words.OPCODES else 'in'} `{owner}`",
    }
    if has_brackets and word not in words.OPCODES:
        subjects[word + "("] = quote(word + "(...)")
    for form, subject in subjects.items():
        if (releases := READ_BY.get(form)) is not None:
            yield Use((token.start, token.end), subject, releases)


def _atomic(view: Lookup, form: Form) -> tuple[str, Releases] | None:
    held = view.resolve(accessed_type(form))
    if held.kind == "vector" and form.op != "cmpxchg":
        first = 22 if not form.predicate else 19 if form.predicate.startswith("f") else NEWEST
        return f"an atomic `{form.predicate or form.op}` of a vector", since(first)
    return ("an atomic `xchg` of a pointer", since(15)) if form.predicate == "xchg" and held.kind == "ptr" else None


def _body_uses(view: Lookup, entity: Entity) -> Iterator[Use]:
    body = entity.body
    for index, instruction in enumerate(body.instructions):
        form, found = instruction.form, None
        if form.orderings and form.op in words.ACCESSES:
            found = _atomic(view, form)
        elif form.op == "bitcast" and index and "musttail" in body.instructions[index - 1].form.flags:
            found = "a `bitcast` after a `musttail` call", until(22)
        elif form.call and is_intrinsic(callee := str(instruction.callee)):
            tags = (bundle.tag for bundle in form.call.bundles if bundle.tag not in _ASSUMPTIONS)
            if family(callee) == "assume" and (tag := next(tags, None)):
                found = f"an assumption of {quote(tag)}", until(22)
            elif family(callee).startswith("lifetime.") and len(form.call.parameters) == 1:
                found = "a lifetime marker without a size", since(22)
            elif view.definition(callee) is None and not view.is_unknown(callee):
                found = f"a call of {quote(callee)} without a declaration", since(18)
        if found:
            yield Use(first_line(entity.text, body.span(index)), *found)


def _numbering(entity: Entity) -> Iterator[Use]:
    body = entity.body
    places = [(parameter.name, entity.name_span) for parameter in body.parameters]
    for block in body.blocks:
        places.append((block.name, block.label or entity.name_span))
        places += [(body.names[index] or "", body.span(index)) for index in range(block.first, block.stop)]
    for number, (name, span) in enumerate(place for place in places if is_numbered(place[0])):
        if name != f"%{number}":
            yield Use(first_line(entity.text, span), f"{quote(name)} where `%{number}` is next", since(18))
            return


def _untyped_subprograms(entity: Entity) -> Iterator[Use]:
    for definition, start, end in entity.statements:
        node = definition.node if isinstance(definition, MetadataDefinition) else None
        if isinstance(node, Node) and node.kind == "DISubprogram" and node.get("type") in (None, "null"):
            yield Use(first_line(entity.text, (start, end)), "a `!DISubprogram` without a `type`", until(22))


def uses_in(view: Lookup, entity: Entity) -> list[Use]:
    """The first use of each form."""
    found = _token_uses(entity)
    if entity.kind == "function" and not entity.body.broken:
        found = chain(found, _body_uses(view, entity), _numbering(entity))
    elif entity.kind == "metadata" and _MAYBE_UNTYPED.search(entity.text):
        found = chain(found, _untyped_subprograms(entity))
    first: dict[str, Use] = {}
    for use in found:
        first.setdefault(use.subject, use)
    return list(first.values())


def _is_disputed(literal: str, type_name: str) -> bool:
    return bool(releases := judge(literal, PRIMITIVES[type_name]).releases) and releases != EVERY_RELEASE


def _doubtful_literals(entity: Entity) -> set[str]:
    """A body that has parsed lists its own, and is not searched."""
    text, found = entity.text, set[str]()
    if entity.kind == "function" and (body := entity.lone_body) and not body.broken:
        forms = [*body.forms, *(record.statement.form for record in body.records)]
        found.update(_DOUBTFUL_LITERAL.findall(" ".join(chain.from_iterable(map(attrgetter("floats"), forms)))))
        text = text[: body.opening]
    for each in _MAY_HAVE_LITERAL.finditer(text) if any(name in text for name in floats.FORMATS) else ():
        found.update(_DOUBTFUL_LITERAL.findall(text, text.rfind("\n", 0, each.start()) + 1, each.end()))
    return found


def disputed_floats(entity: Entity) -> list[Problem]:
    """Unlike a new word, `float 0.1` says nothing about the release: it is as likely a slip in a file for an older one.

    A constant has the last floating-point type that its statement has named.
    """
    literals = _doubtful_literals(entity)
    named = [name for name in floats.FORMATS if name in entity.text] if literals else []
    if not any(_is_disputed(literal, name) for literal in literals for name in named):
        return []
    problems, type_name = [], ""
    for before, (kind, text, start, end) in pairwise(scan(entity.text, runs=True)):
        if before.text in floats.FORMATS or before.text in words.OPCODES or before.text == "=":
            type_name = before.text if before.text in floats.FORMATS else ""
        has_other_type = before.kind == "local" or before.text == "ptr" or SIZED_NAME.fullmatch(before.text)
        if kind == "float" and type_name and not has_other_type and _is_disputed(text, type_name):
            releases, objection, replacement, code = judge(text, PRIMITIVES[type_name])
            fixes = (change_to(replacement, [(start, end)]),) if replacement else ()
            problems.append(Problem(start, end, code, objection, "remark", fixes=fixes, accepted=releases))
    return problems
