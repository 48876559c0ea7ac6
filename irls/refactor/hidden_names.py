"""The places that name a global without writing `@name`: assembly, strings, hashes and other globals' names.

Some are found by their text alone, so a mention is a "may": a function `@ret` is taken to be named by the instruction
`ret`. Debug information is no mention. It describes the source, and nothing is looked up by it.
"""

import hashlib
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from irls.document import Module
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token
from irls.ir.definitions import Directive
from irls.ir.symbols import PREFIX, stems
from irls.ir.values import Node, bare, is_numbered, unquote
from irls.ir.words import FLAGS
from irls.refactor.built_names import built_words

_MACRO, _PASTING = re.compile(r"(?i)\.(?:macro|irpc?)\b"), re.compile(r"(?i)\w\\\w|\\\(\)|\\\w+\\|\.altmacro")
_PASTED_OPERAND = re.compile(r"(?<!\$)\$(?:[0-9]+|\{[0-9]+(?::[cPpX])?\})[A-Za-z_]|\w\$\{[0-9]+:[cPpX]\}")
_OPERAND, _NAMED_REGISTER = re.compile(r"\$\{?[0-9]"), re.compile(r"\{[^}]*\}")
_X86 = re.compile(r"x86_64|amd64|i[3-9]86")
_OBJECT_PREFIXES = ("", "_", ".L", "L_", "l_")
_MADE_PREFIX = r"(?:\.[lst]?(?:text|data|bss|rodata)(?:\.\w+){0,3}\.|__cfi_|\.refptr\.|DW\.ref\.)?"
_MADE_SUFFIX = r"(?:_param_[0-9]+)?"
"""A code generator names a global's own section, its stubs and PTX's parameters after it."""
_FOLLOWING_ATTRIBUTES = ('"alloc-variant-zeroed"',)
_NAMELESS_ATTRIBUTES = re.compile(
    r'"(?:target-.*|tune-cpu|frame-pointer|alloc-family|denormal-fp-math.*|sign-return-address.*|memprof|hlsl\..*)"'
)
_DESCRIPTIVE = ("!llvm.dbg.cu", "!llvm.ident", "!llvm.commandline", "!llvm.errno.tbaa")
_FINDERS = ("@dlsym", "@dlvsym", "@GetProcAddress", "@__cudaRegisterFunction", "@__cudaRegisterVar")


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


def _looked_up_strings(module: Module) -> set[str]:
    """Those of the tuples under named metadata, which is how linker options, symbol versions and the like are given."""
    roots = (each for each in module.entities if each.kind == "named_metadata" and each.name not in _DESCRIPTIVE)
    pending = [getattr(each.definition, "node", "") for each in roots]
    seen = set()
    while pending:
        if (value := pending.pop()) not in seen:
            seen.add(value)
            node = module.scope.node(value) if not str(value).startswith('!"') else None
            pending += node.values if isinstance(node, Node) and not node.kind else ()
    return {value[1:] for value in seen if isinstance(value, str) and value.startswith('!"')}


class _Search:
    def __init__(self, module: Module, name: str) -> None:
        self.module, self.is_global = module, name[0] == "@"
        self.name = "__unnamed_" if is_numbered(name) else bare(name)
        self.stems = stems(self.name)
        words = r"__unnamed_\d+" if is_numbered(name) else "|".join(map(re.escape, sorted(self.stems)))
        # On AIX a function's code is `.name`. Elsewhere that is a directive.
        entry = r"\.?" * ("aix" in module.scope.triple)
        self.word = re.compile(rf"(?<![\w.]){entry}{_MADE_PREFIX}{PREFIX}(?:{words}){_MADE_SUFFIX}(?!\w)")
        # The name of a vector variant ends in that of the scalar function, and LLVM uses it only for that function.
        self.scalar = re.compile(rf"(?:^|,)_ZGV(?:_LLVM_)?[^_]+_{re.escape(self.name)}(?:[(,]|$)")
        self.looked_up = _looked_up_strings(module)
        self.finds_by_name = any(map(module.find, _FINDERS))

    def fits(self, word: str) -> bool:
        """Whether a pattern of `built_words` may give this symbol."""
        return any(fnmatchcase(prefix + stem, word) for prefix in _OBJECT_PREFIXES for stem in self.stems)

    def _holder(self, entity: Entity, tokens: list[Token], at: int) -> tuple[str, bool] | None:
        """What the string at `at` is, where it may name the symbol, and whether it follows a rename."""
        text, before = unquote(tokens[at].text), tokens[at - 1].text
        if before == "=" and self.is_global and self.scalar.search(text):
            return f"the attribute `{tokens[at - 2].text}`", False
        if not self.word.search(text) and not self.word.search(text.replace("$$", "$")):
            return None
        if _is_assembly(tokens, at):
            return "the module's assembly" if entity.kind == "directive" else "inline assembly", False
        if not self.is_global:
            return None
        if entity.name[:1] == "^" and text == self.name:
            is_entry = before == "name:" and tokens[2].text == "gv:"
            return ("the summary", is_entry) if is_entry or before == "singleImplName:" else None
        if before == "=" and (key := tokens[at - 2]).kind == "string" and not _NAMELESS_ATTRIBUTES.fullmatch(key.text):
            return f"the attribute `{key.text}`", key.text in _FOLLOWING_ATTRIBUTES and text == self.name
        if before == "!" and tokens[at].text in self.looked_up and (text in self.stems or text[:1] in "-/ "):
            return "named metadata", False
        if before == "!" and at > 3 and tokens[at - 4].text == "@llvm.reloc.none":
            return "a relocation", False
        if before == "c" and any(token.text == '".drectve"' for token in tokens):
            return "a linker directive", False
        if before == "c" and self.finds_by_name and text.rstrip("\0") in self.stems:
            return "a string by which the program may look it up", False
        return None

    def in_strings(self, entity: Entity) -> Iterator[Mention]:
        if '"' not in entity.text or not any(part in entity.text for part in (*self.stems, "\\", "$$")):
            return
        tokens = list(lexer.scan(entity.text, runs=True))
        for at, token in enumerate(tokens):
            if token.kind == "string" and (found := self._holder(entity, tokens, at)):
                yield Mention(found[0], entity, token.start, token.end, found[1])


def _is_assembly(tokens: list[Token], string: int) -> bool:
    if [token.text for token in tokens[:2]] == ["module", "asm"]:
        # Since LLVM 23 it can have several strings, after properties such as `target_cpu: "x86-64"`.
        return not tokens[string - 1].text.endswith(":")
    at = string - 1
    while at > 0 and tokens[at].text in FLAGS["asm"]:
        at -= 1
    return tokens[at].text == "asm"


def _takes_a_global(tokens: list[Token], string: int) -> bool:
    """Whether a global is among the operands of inline assembly."""
    depth = 0
    for token in tokens[string:]:
        depth += (token.text == "(") - (token.text == ")")
        if token.kind == "global" or (token.text == ")" and not depth):
            return token.kind == "global"
    return False


def _assembly(module: Module) -> Iterator[tuple[Entity, list[Token], int]]:
    """Each string of it, by its place among the tokens of its entity."""
    for entity in module.entities:
        tokens = list(lexer.scan(entity.text, runs=True)) if "asm" in entity.text and '"' in entity.text else []
        for at, token in enumerate(tokens):
            if token.kind == "string" and _is_assembly(tokens, at):
                yield entity, tokens, at


def symbol_operands(module: Module) -> Iterator[tuple[Mention, bool]]:
    """Inline assembly into which LLVM may print a symbol, and whether a register there goes without a `%`.

    Any global may come to be such an operand, through offsets and inlining.
    """
    for entity, tokens, at in _assembly(module):
        constraints = unquote(tokens[at + 2].text) if entity.kind == "function" and at + 2 < len(tokens) else ""
        if _OPERAND.search(unquote(tokens[at].text)) and re.search("[A-Za-qs-z]", _NAMED_REGISTER.sub("", constraints)):
            is_intel = any("intel" in token.text for token in tokens[at - 2 : at + 1])
            mention = Mention("inline assembly", entity, tokens[at].start, tokens[at].end)
            yield mention, is_intel or not _X86.match(module.scope.triple)


def _unread_assembly(module: Module, search: _Search) -> Iterator[Mention]:
    """Assembly that includes a file, or pastes words together in a macro or onto a symbol, may name anything.

    Any other word that is filled in later may name what fits its fixed parts.
    """
    found = []
    for entity, tokens, at in _assembly(module):
        found.append((entity, token := tokens[at], text := unquote(token.text)))
        if _PASTED_OPERAND.search(text) and _takes_a_global(tokens, at):
            yield Mention("assembly that builds a name from an operand", entity, token.start, token.end)
    has_macros = any(_MACRO.search(text) for _, _, text in found)
    for entity, token, text in found:
        if ".include" in text.lower() or (has_macros and _PASTING.search(text)):
            yield Mention("assembly that includes a file or builds names in a macro", entity, token.start, token.end)
        elif any(map(search.fits, built_words(text, inline=entity.kind == "function", has_macros=has_macros))):
            yield Mention("assembly that may build this name from parts", entity, token.start, token.end)


def mentions(module: Module, name: str, besides: str = "") -> Iterator[Mention]:
    """Of a global or a comdat, which need not exist. The name of the global `besides` is none."""
    search = _Search(module, name)
    hashes = _hashes(module, search.name) if search.is_global else set()
    yield from _unread_assembly(module, search)
    for entity in module.entities:
        yield from search.in_strings(entity)
        if any(number in entity.text for number in hashes):
            found = (token for token in lexer.scan(entity.text) if token.text in hashes)
            yield from (Mention("a GUID, which is a hash of the name", entity, *token[2:]) for token in found)
        is_other = entity.name[:1] == "@" and entity.name not in (name, besides) and not is_numbered(entity.name)
        if is_other and search.is_global and not search.stems.isdisjoint(stems(bare(entity.name))):
            yield Mention(f"`{entity.name}`, which is its name to the linker", entity, *entity.name_span)
