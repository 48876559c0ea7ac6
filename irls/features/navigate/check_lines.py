"""Navigation in the CHECK lines of a test: between FileCheck variables, from a pattern to the IR, and back."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lsprotocol import types as lsp

from irls import filecheck
from irls.document import Module
from irls.features.context import Context
from irls.features.cursor import cursor_at
from irls.filecheck.directives import Name
from irls.filecheck.mentions import Mention, Mentions
from irls.grammar.entity import Entity
from irls.names import Symbol, definition_of
from irls.text import Span


class Named(NamedTuple):
    """A name of the IR, and where it is written."""

    module: Module
    symbol: Symbol
    span: Span


def variable_at(context: Context, position: lsp.Position) -> tuple[filecheck.TestFile, Name] | None:
    test, offset = filecheck.read(context.document), context.offset(position)
    if test and (test.directive_at(offset) or test.run_at(offset)) and (name := test.variables.at(offset)):
        return test, name
    return None


def _named_at(context: Context, position: lsp.Position, *, whole_label: bool = False) -> Named | None:
    """With `whole_label`, all of a label stands for its function."""
    document, offset = context.document, context.offset(position)
    if (test := filecheck.read(document)) is None or (directive := test.directive_at(offset)) is None:
        return None
    mentions = Mentions(document, test)
    label = mentions.labels.get(directive) if whole_label else None
    if (mention := mentions.at(offset) or label) is None:
        return None
    name, function = mention.symbol
    placed = document.entity_at(offset)
    modules = [document.module_of(each) for each in (function, placed and placed[0]) if each]
    module = next(each for each in (*modules, *document.modules) if function or each.find(name))
    return Named(module, mention.symbol, (mention.start, mention.end))


def symbol_at(context: Context, position: lsp.Position) -> Named | None:
    """In the IR itself, or in a pattern."""
    if (cursor := cursor_at(context, position)) and (name := cursor.name):
        return Named(cursor.module, name.symbol, (cursor.base + name.start, cursor.base + name.end))
    return _named_at(context, position)


def _prefix_spans(context: Context, position: lsp.Position) -> list[Span]:
    """From a directive's prefix to the RUN lines that have it, and from there to its first directive."""
    test, offset = filecheck.read(context.document), context.offset(position)
    if test is None:
        return []
    words = [word for call in test.script.calls for word in call.prefixes]
    if (directive := test.directive_at(offset)) and offset < directive.pattern_start:
        return [(word.start, word.end) for word in words if word.text == directive.prefix]
    chosen = {word.text for word in words if word.start <= offset <= word.end}
    return [(each.start, each.pattern_start) for each in test.directives if each.prefix in chosen][:1]


def definition(context: Context, position: lsp.Position) -> list[lsp.Location]:
    spans: list[Span]
    if variable := variable_at(context, position):
        spans = [(each.start, each.end) for each in variable[0].variables.definitions[variable[1]]]
    elif (named := _named_at(context, position, whole_label=True)) and (found := definition_of(*named[:2])):
        base = context.document.start_of(found.entity)
        spans = [(base + found.start, base + found.end)]
    else:
        spans = _prefix_spans(context, position)
    return [context.location(*span) for span in spans]


def labels_of(context: Context, function: Entity) -> list[lsp.Location]:
    if (test := filecheck.read(context.document)) is None:
        return []
    mentions = Mentions(context.document, test)
    labels = (each for each in mentions.labels.values() if mentions.function_of(each) is function)
    return [_locate(context, each) for each in labels]


def _locate(context: Context, mention: Mention) -> lsp.Location:
    has_sigil = mention.start == mention.token.start + 1 and mention.token.text[0] in "%@$!"
    return context.location(mention.start - has_sigil, mention.end)


def mentions_of(context: Context, symbol: Symbol) -> list[lsp.Location]:
    if (test := filecheck.read(context.document)) is None:
        return []
    return [_locate(context, each) for each in Mentions(context.document, test).of(symbol) if each.is_sure]


def blocks(context: Context) -> Iterator[tuple[int, int]]:
    """The first and last line of each run of directives with one prefix, and the bare `;` that ends a generated one."""
    document, test = context.document, filecheck.read(context.document)
    lines = [(document.position(each.start)[0], each.prefix) for each in test.directives] if test else []
    for _, run in groupby(enumerate(lines), lambda each: (each[1][0] - each[0], each[1][1])):
        first, *others = (line for _, (line, _) in run)
        if others:
            yield first, others[-1] + (document.line(others[-1] + 1).strip() == ";")
