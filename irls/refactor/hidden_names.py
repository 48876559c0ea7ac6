"""The places that name a global without writing `@name`: assembly, strings, hashes and other globals' names.

Some are found by their text alone, so a mention is a "may".
Debug information is no mention. It describes the source, and nothing is looked up by it.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irls.assembly import UNNAMED, Assembly, is_assembly, spellings, word_for
from irls.document import Module
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token
from irls.ir.definitions import Directive, Variable
from irls.ir.intrinsics import family, is_intrinsic
from irls.ir.symbols import stems
from irls.ir.triples import ANY_X86
from irls.ir.values import Const, Node, Value, bare, is_numbered, unquote
from irls.lazy import cached_property

_X86 = re.compile(ANY_X86)
_FOLLOWING_ATTRIBUTES = ('"alloc-variant-zeroed"',)
_MODULAR = '"modular-format"'
_NAMELESS_ATTRIBUTES = re.compile(
    r'"(?:target-.*|tune-cpu|frame-pointer|alloc-family|denormal-fp-math.*|sign-return-address.*|memprof|hlsl\..*)"'
)
_DESCRIPTIVE = ("!llvm.dbg.cu", "!llvm.ident", "!llvm.commandline", "!llvm.errno.tbaa")
_NAMELESS_INTRINSICS = re.compile(
    r"dbg\.|experimental\.(?:constrained|noalias)\.|(?:public\.)?type\.|(?:read|write)_(?:volatile_)?register|vp\."
)
"""Their metadata is a variable, a mode, a scope, a type or a register. That of any other may be a symbol."""
_DECORATED = re.compile(r"\?\w+")
_FINDER = re.compile(r"dlv?sym|GetProcAddress|__cudaRegister(?:Function|Var)|hexagon\.instrprof\.custom")
"""Anywhere in a name, since headers and wrappers respell it: `__dlsym_time64`, `lt_dlsym`."""


class Mention(NamedTuple):
    """The span is relative to `entity`."""

    holder: str
    """Such as `the module's assembly`."""
    entity: Entity
    start: int
    end: int
    follows: bool = False
    """Whether it is a string that holds just the name, and is sure to mean this global."""


def _hashes(module: Module, name: str) -> set[str]:
    """Its GUIDs, signed and unsigned. That of a local symbol is made with the name of the source file."""
    source = module.scope.definition("source_filename")
    file = source.value if isinstance(source, Directive) else "<unknown>"
    name, found = name.removeprefix("\x01"), set()
    for identifier in (name, f"{file};{name}", f"{file}:{name}"):
        digest = hashlib.md5(identifier.encode("utf-8", "replace"), usedforsecurity=False).digest()[:8]
        found |= {str(int.from_bytes(digest, "little", signed=signed)) for signed in (False, True)}
    return found


def _listed(module: Module, lists: Iterable[Entity]) -> set[str]:
    """The strings under named metadata, which is how linker options, symbol versions and the like are given."""
    return _strings_under(module, (getattr(each.definition, "node", "") for each in lists))


def _aspects(attribute: str) -> set[str]:
    """The symbols that a `"modular-format"` makes a call refer to: its implementation's name, joined to each aspect."""
    parts = attribute.split(",")
    return {f"{parts[4]}_{aspect}" for aspect in parts[5:]}


def _strings_under(module: Module, roots: Iterable[Value]) -> set[str]:
    pending, seen = list(roots), set()
    while pending:
        if (value := pending.pop()) not in seen:
            seen.add(value)
            node = module.scope.node(value) if not str(value).startswith('!"') else None
            pending += node.values if isinstance(node, Node) and not node.kind else ()
    return {unquote(value[1:]) for value in seen if isinstance(value, str) and value.startswith('!"')}


def finder(module: Module) -> str | None:
    """A function with which the program may look up a symbol by its name."""
    return next((name for name in module.symbols if name[0] == "@" and _FINDER.search(name)), None)


class _Search:
    def __init__(self, module: Module, name: str) -> None:
        self.module, self.is_global = module, name[0] == "@"
        self.name = UNNAMED if is_numbered(name) else bare(name)
        self.stems, self.word = spellings(name), word_for(name, module.scope.triple)
        # The name of a vector variant ends in that of the scalar function, and LLVM uses it only for that function.
        self.scalar = re.compile(rf"(?:^|,)_ZGV(?:_LLVM_)?[^_]+_{re.escape(self.name)}(?:[(,]|$)")
        lists = [each for each in module.entities if each.kind == "named_metadata" and each.name not in _DESCRIPTIVE]
        self.looked_up = _listed(module, lists)
        self.options = _listed(module, (each for each in lists if each.name == "!llvm.linker.options"))
        # For `/entry:f`, COFF's linkers also find `?f@@YAHXZ`.
        self.undecorated = {stem[1:] for stem in self.stems if _DECORATED.fullmatch(stem)}
        self.finds_by_name = finder(module) is not None

    @cached_property
    def _passed(self) -> set[str]:
        """The strings that an intrinsic may take for a symbol, as `llvm.reloc.none` does."""
        bodies = (each.body for each in self.module.containing("metadata") if each.kind == "function")
        calls = (each for body in bodies for each in body.instructions if is_intrinsic(each.callee))
        naming = (each for each in calls if not _NAMELESS_INTRINSICS.match(family(str(each.callee))))
        return _strings_under(self.module, (value for each in naming for value in each.arguments))

    def is_spelled_by(self, symbol: str) -> bool:
        """A numbered global's symbol has a count of the code generator's own in it."""
        found = stems(symbol)
        is_counted = self.name == UNNAMED and any(stem.startswith(UNNAMED) for stem in found)
        return is_counted or not self.stems.isdisjoint(found)

    def _is_in_option(self, text: str) -> bool:
        """A linker reads its options as a shell does, so a quote may stand anywhere."""
        unquoted = text.replace('"', "")
        return bool(self.word.search(unquoted)) or not self.undecorated.isdisjoint(re.findall(r"\w+", unquoted))

    def in_directive(self, entity: Entity) -> Iterator[Mention]:
        """One that is not written as a single string is not read, and so may name anything."""
        found = entity.definition if entity.kind == "variable" and "section" in entity.text else None
        if self.is_global and isinstance(found, Variable) and found.words.get("section") == ".drectve":
            value = found.initializer
            if not isinstance(value, Const) or value.op != "cstring" or self._is_in_option(unquote(value.words[0])):
                yield Mention("a linker directive", entity, *entity.name_span)

    def _holder(self, entity: Entity, tokens: list[Token], at: int) -> tuple[str, bool] | None:
        """What the string at `at` is, where it may name the symbol, and whether it follows a rename."""
        if not self.is_global:
            return None
        text, before = unquote(tokens[at].text), tokens[at - 1].text
        if before == "=" and self.scalar.search(text):
            return f"the attribute `{tokens[at - 2].text}`", False
        if before == "=" and tokens[at - 2].text == _MODULAR and self.stems & _aspects(text):
            return f"the attribute `{_MODULAR}`", False
        if before == "!" and text in self.options and self._is_in_option(text):
            return "named metadata", False
        if not self.word.search(text) or is_assembly(tokens, at):
            return None
        if entity.name[:1] == "^" and text == self.name:
            is_entry = before == "name:" and tokens[2].text == "gv:"
            return ("the summary", is_entry) if is_entry or before == "singleImplName:" else None
        if before == "=" and (key := tokens[at - 2]).kind == "string" and not _NAMELESS_ATTRIBUTES.fullmatch(key.text):
            return f"the attribute `{key.text}`", key.text in _FOLLOWING_ATTRIBUTES and text == self.name
        if before == "!" and text in self.looked_up and (text in self.stems or text[:1] in "-/ "):
            return "named metadata", False
        if before == "!" and text in self._passed:
            return "an intrinsic's metadata", False
        if before == "c" and self.finds_by_name and text.rstrip("\0") in self.stems:
            return "a string by which the program may look it up", False
        return None

    def in_strings(self, entity: Entity) -> Iterator[Mention]:
        signs = (*self.stems, *self.undecorated, _MODULAR, "\\")
        if '"' not in entity.text or not any(sign in entity.text for sign in signs):
            return
        tokens = list(lexer.scan(entity.text, runs=True))
        for at, token in enumerate(tokens):
            if token.kind == "string" and (found := self._holder(entity, tokens, at)):
                yield Mention(found[0], entity, token.start, token.end, found[1])


def symbol_operands(module: Module) -> Iterator[tuple[Mention, bool]]:
    """Inline assembly into which LLVM may print a symbol, and whether a register there goes without a `%`.

    Any global may come to be such an operand, through offsets and inlining.
    """
    for entity, piece in Assembly(module).pieces:
        if piece.symbolic:
            mention = Mention("inline assembly", entity, piece.start, piece.end)
            yield mention, piece.is_intel or not _X86.match(module.scope.triple)


def mentions(module: Module, name: str, besides: str = "") -> Iterator[Mention]:
    """Of a global or a comdat, which need not exist. The name of the global `besides` is none."""
    search = _Search(module, name)
    hashes = _hashes(module, search.name) if search.is_global else set()
    if named := Assembly(module).naming(name):
        yield Mention(named.holder, named.entity, named.piece.start, named.piece.end)
    for entity in module.entities:
        yield from search.in_strings(entity)
        yield from search.in_directive(entity)
        if any(number in entity.text for number in hashes):
            found = (token for token in lexer.scan(entity.text) if token.text in hashes)
            yield from (Mention("a GUID, which is a hash of the name", entity, *token[2:]) for token in found)
        is_other = entity.name[:1] == "@" and entity.name not in (name, besides) and not is_numbered(entity.name)
        if is_other and search.is_global and search.is_spelled_by(bare(entity.name)):
            yield Mention(f"`{entity.name}`, which is its name to the linker", entity, *entity.name_span)
