"""The hover: what the thing under the cursor is, then what the analysis found and why.

It reads the entity under the cursor and those that it names, and uses whichever analysis has finished.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lsprotocol import types as lsp

from irls.explain import layout, reference
from irls.explain.demangling import demangled
from irls.features import markup, source
from irls.features.context import Context
from irls.features.cursor import Cursor, cursor_at
from irls.features.markup import Bullets, Listing, Section
from irls.features.navigate import dumps
from irls.features.show.findings import findings
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token
from irls.ir import debug, floats, types
from irls.ir.definitions import Definition, GlobalValue, MetadataDefinition, Variable
from irls.ir.values import Value, leaves
from irls.ir.words import OPCODES
from irls.names import Symbol, definition_of
from irls.prose import code, join, link, say

_MOST_NODES = 6
_LONGEST_NAME = 1500
_WITH_OWN_WORDS = ("memory", "captures", "denormal_fpenv", "nofpclass", "uwtable", "thread_local")


def documentation(entry: reference.Entry) -> Iterator[Section]:
    yield say("`{}` ({})", entry.word, entry.kind)
    yield say("{} {}", entry.text, link("LangRef", entry.url))


def _place(cursor: Cursor, place: debug.SourcePlace) -> str:
    numbers = "".join(f":{number}" for number in (place.line, place.column) if number)
    text = f"{place.file or 'unknown file'}{numbers}"
    if path := source.file_of(place, cursor.context.uri):
        text = link(text, path.resolve().as_uri() + f"#L{place.line}" * bool(place.line))
    return say("{} in `{}`", text, place.function) if place.function else text


def _source(cursor: Cursor, node: Value | None) -> Iterator[Section]:
    if places := [_place(cursor, place) for place in debug.places(cursor.module.scope, node)]:
        yield "Source: " + places[0]
        yield Bullets(["inlined at " + place for place in places[1:]])


def _nodes(cursor: Cursor, definition: MetadataDefinition) -> Iterator[Section]:
    """A tuple means little without its members, so those follow it."""
    members = [] if definition.node.kind else [v for v in leaves(definition.node) if v[0] == "!" and v[1:].isdigit()]
    names = list(dict.fromkeys([definition.name, *members]))[:_MOST_NODES]
    yield Listing("\n".join(found.text for found in map(cursor.module.scope.definition, names) if found))
    yield from _source(cursor, definition.name)


def _global_value(cursor: Cursor, definition: GlobalValue) -> Iterator[Section]:
    scope = cursor.module.scope
    groups = filter(None, map(scope.definition, definition.attributes.get("#", ())))
    yield Listing("\n".join([definition.text, *(group.text for group in groups)]), longest=_LONGEST_NAME)
    if isinstance(definition, Variable) and (size := layout.size(scope, definition.type)):
        yield f"Its type takes {size}."
    yield from _source(cursor, dict(definition.attachments).get("!dbg"))


def _top_level(cursor: Cursor, name: str, definition: Definition | None) -> Iterator[Section]:
    if plain := demangled(name):
        yield Listing(plain, "cpp", _LONGEST_NAME)
    if isinstance(definition, GlobalValue):
        yield from _global_value(cursor, definition)
    elif isinstance(definition, MetadataDefinition):
        yield from _nodes(cursor, definition)
    elif definition:
        yield Listing(definition.text, longest=_LONGEST_NAME)
    if name[0] == "%" and (size := layout.size(cursor.module.scope, types.named(name))):
        yield f"{size}."
        yield Bullets(layout.fields(cursor.module.scope, types.named(name)))
    if name[0] == "@" and (entry := reference.describe(name)):
        yield from documentation(entry)
    if (entity := cursor.module.find(name)) and entity.kind in ("function", "declaration"):
        yield from findings(cursor.context, entity)


def _named(cursor: Cursor, name: str) -> Iterator[Section]:
    """What a section of a dump only uses is shown as the section that go to definition leads to has it."""
    document, module = cursor.context.document, cursor.module
    printed = dumps.version(document, module, name) if module.is_dump and not module.find(name) else None
    if printed:
        module = document.module_of(printed)
        line = document.position(document.start_of(printed) + printed.name_span[0])[0] + 1
        yield say(
            "As of {}:", link(code(module.title) if module.title else f"line {line}", f"{cursor.context.uri}#L{line}")
        )
    yield from _top_level(replace(cursor, module=module), name, module.scope.definition(name))


def _link(cursor: Cursor, function: Entity, name: str) -> str:
    found, document = definition_of(cursor.module, Symbol(name, function)), cursor.context.document
    line = document.position(document.start_of(function) + (found.start if found else 0))[0]
    return link(code(name), f"{cursor.context.uri}#L{line + 1}")


def _block(cursor: Cursor, function: Entity, block: int) -> Iterator[Section]:
    body = function.body
    cfg, loops = body.cfg, body.cfg.loops

    def listed(blocks: Sequence[int], most: int = 12) -> str:
        distinct = sorted(set(blocks))
        links = [_link(cursor, function, body.blocks[each].name) for each in distinct[:most]]
        return join(", ", links + [f"and {len(distinct) - most} more"] * (len(distinct) > most)) or "none"

    yield say("Block `{}`", body.blocks[block].name) + (", the entry" if block == 0 else "")
    facts = ["Predecessors: " + listed(cfg.predecessors[block]), "Successors: " + listed(cfg.successors[block])]
    if not cfg.dominators.reaches(block):
        facts.append("Unreachable from the entry")
    elif block:
        facts.append("Immediate dominator: " + listed([cfg.dominators.parent[block]]))
    header, depth = loops.header[block], 0
    outer = header
    while outer >= 0:
        outer, depth = loops.outer[outer], depth + 1
    if header == block:
        facts.append(f"Header of a loop of depth {depth}, with back edges from " + listed(loops.latches[block]))
    elif header >= 0:
        facts.append(say("In the loop of {}, at depth {}", listed([header]), depth))
    elif cfg.cycle[block] >= 0 and cfg.dominators.reaches(block):
        facts.append("On a cycle with more than one entry")
    yield Bullets(facts)


def _computed(cursor: Cursor, function: Entity, index: int) -> Iterator[Section]:
    """What an instruction's text leaves to be worked out."""
    instruction, scope = function.body.instructions[index], cursor.module.scope
    if offset := layout.address(scope, instruction):
        yield offset
    allocated = instruction.form.type if instruction.op == "alloca" else None
    if allocated and (size := layout.size(scope, allocated)):
        yield say("`{}` takes {}.", allocated, size)


def _local(cursor: Cursor, function: Entity, name: str) -> Iterator[Section]:
    body, header = function.body, function.header
    position = next((i for i, each in enumerate(header.parameters) if each.name == name), None) if header else None
    if header and position is not None:
        yield Listing(f"{header.parameters[position].type} {name}")
        yield f"Parameter {position + 1} of {len(header.parameters)}."
    elif (index := body.defs.get(name)) is not None:
        yield Listing(function.text[slice(*body.span(index))])
        type_ = cursor.module.scope.result_type(body.instructions[index].form)
        where = say("defined in block {}.", _link(cursor, function, body.blocks[body.block_of[index]].name))
        yield say("Of type `{}`, {}", type_.text, where) if type_ else "It is " + where
        yield from _computed(cursor, function, index)
        yield from _source(cursor, body.instructions[index].attachment("!dbg"))
    else:
        if name in body.labels:
            yield from _block(cursor, function, body.labels[name])
        return
    if function.kind == "function":
        at = cursor.site.instruction
        yield from findings(cursor.context, function, name, None if at == body.defs.get(name) else at)


def _within(cursor: Cursor, token: Token) -> str:
    """The opcode that a word follows, or `parameter` where it stands in a list of them."""
    frames = cursor.frames_before(token.start)
    expressions = [word for word in frames[-1].operands[-1] if word in OPCODES]
    if expressions and token.text not in OPCODES:
        return expressions[-1]
    return "parameter" if frames[-1].opener == "(" else frames[0].opcode


def _described_word(cursor: Cursor, token: Token) -> str:
    """The words in the brackets of `memory(...)` and its like are described with their attribute."""
    frames = cursor.frames_before(token.start)
    owner = "".join(frames[-2].operands[-1][-1:]) if len(frames) > 1 and frames[-1].opener == "(" else ""
    return owner if owner in _WITH_OWN_WORDS and token.kind in ("word", "label") else token.text


def _float_type(cursor: Cursor) -> str:
    """A constant has the last type that its statement has named."""
    return next((token.text for token in reversed(cursor.tokens) if token.text in floats.FORMATS), "double")


def _token(cursor: Cursor, token: Token) -> Iterator[Section]:
    if token.kind == "float" and (value := layout.float_value(token.text, _float_type(cursor))):
        yield say("`{}` is {}", token.text, value)
    if (node := source.attached_node(cursor)) is not None:
        if isinstance(node, str) and isinstance(found := cursor.module.scope.definition(node), MetadataDefinition):
            yield from _nodes(cursor, found)
        else:
            yield from _source(cursor, node)
    if entry := reference.describe(_described_word(cursor, token), _within(cursor, token)):
        yield from documentation(entry)
    index = cursor.site.instruction
    if index is not None and cursor.entity.body.instructions[index].op == token.text:
        yield from _computed(cursor, cursor.entity, index)


def hover(context: Context, params: lsp.HoverParams, _: Sequence[Context]) -> lsp.Hover | None:
    if (cursor := cursor_at(context, params.position)) is None:
        return None
    if found := cursor.name:
        (name, function), span = found.symbol, (found.start, found.end)
        sections = _local(cursor, function, name) if function else _named(cursor, name)
    elif token := cursor.token:
        sections, span = _token(cursor, token), (token.start, token.end)
    else:
        return None
    contents = markup.content(context, markup.HOVER, sections)
    return lsp.Hover(contents, cursor.range(span)) if contents.value else None
