"""Which symbols a module's assembly may name. irls assembles nothing, so each answer is a "may".

A function `@ret` is taken to be named by the instruction `ret`. Some words stand nowhere in the text, since LLVM or the
assembler completes them: `handler_${0:c}` becomes `handler_3`, `loop${:uid}` becomes `loop0`, and `get_$(att$|intel$)`
one of two words. Each is read as a shell pattern, which fits all that the word may become, and may fit more.
"""

import re
from collections.abc import Iterator
from fnmatch import translate
from typing import NamedTuple

from irls.document import Module
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token
from irls.ir.definitions import Directive
from irls.ir.scope import Lookup, Scope
from irls.ir.symbols import PREFIX, stems
from irls.ir.values import bare, is_numbered, unquote
from irls.ir.words import FLAGS

_KEYWORD = re.compile(r"asm\b")
_MACRO, _PASTING = re.compile(r"(?i)\.(?:macro|irpc?)\b"), re.compile(r"(?i)\w\\\w|\\\(\)|\\\w+\\|\.altmacro")
_JOINING = re.compile(r"(?:\.|\w\$)\\")
"""With an argument that is written out, the pattern of such a word is enough. With an operand, it is not."""
_OPERAND = re.compile(r"\$\$|\$\{?([0-9]{1,9})")
_WHOLE = r"\$(?:[0-9]++|\{[0-9]+(?::[acPpX])?\})"
_PASTED = re.compile(rf"(?<=[\w.]){_WHOLE}|(?<!\$){_WHOLE}(?=[\w.]|\$[$(]|\$\{{(?::uid|[0-9]+:[cP]))")
"""An operand that is printed whole, with no gap between it and more of a word."""
_NO_SYMBOL = re.compile(r"(?:[=&%*|rwxyvfqn]|\{[^}]*\})+")
"""A constraint that allows only registers and numbers."""
_BARE_REGISTER, _REGISTERS = re.compile(r"(?<![\w.])\$\{[0-9]+:V\}"), ("[re]??", "r[0-9]*", "[xyz]mm[0-9]*")
_ESCAPED = re.compile(r'["\\\n]')
_OBJECT_PREFIXES = ("", "_", ".L", "L_", "l_")
_MADE_PREFIX = r"(?:\.[lst]?(?:text|data|bss|rodata)(?:\.\w+){0,3}\.|__cfi_|\.refptr\.|DW\.ref\.)?"
_MADE_SUFFIX = r"(?:_param_[0-9]+)?"
"""A code generator names a global's own section, its stubs and PTX's parameters after it."""
UNNAMED = "__unnamed_"

_ANY, _NUMBER, _CHOICE = "\0", "\1", "\2"
"""They stand in the text for what is filled in, while it is split into words."""
_IN_LLVM = re.compile(r"\$(?:(\$)|(\{:uid\})|([0-9]+|\{[0-9][^}]*\})|\{[^}]*\})")
_DIALECTS = re.compile(r"\$\$|\$\((.*?)\$\)", re.DOTALL)
_COUNTER, _ARGUMENT = re.compile(r"\\[@+]"), re.compile(r"\\\w+|(?<=[\w.])\$[0-9]|\$[0-9](?=_)")
"""Of the assembler's macros. Darwin's call an argument `$0`, which by itself is more often an immediate."""
_WORD = re.compile(rf"(?:[\w.]|(?<=[\w.])\$|[{_ANY}{_NUMBER}{_CHOICE}])+")
_WILDCARDS = str.maketrans({_ANY: "*", _NUMBER: "[0-9]*", _CHOICE: ""})


def _in_dialect(text: str, dialect: int) -> str:
    def chosen(found: re.Match[str]) -> str:
        return found[0] if found[1] is None else _CHOICE + "".join(found[1].split("$|")[dialect : dialect + 1])

    return _DIALECTS.sub(chosen, text)


def _filled(found: re.Match[str]) -> str:
    dollar, uid, operand = found.groups()
    return dollar or (_NUMBER if uid else _ANY if operand else " ")


def _built_words(text: str, *, inline: bool, has_macros: bool) -> Iterator[str]:
    """Not one that is only an operand or an argument, where that is written out at the place that gives it."""
    for each in {_IN_LLVM.sub(_filled, _in_dialect(text, dialect)) for dialect in (0, 1)} if inline else {text}:
        marked = _COUNTER.sub(_NUMBER, each)
        for word in _WORD.findall(_ARGUMENT.sub(_ANY, marked) if has_macros else marked):
            if (pattern := word.translate(_WILDCARDS)) != word and pattern.strip("*"):
                yield pattern
    if ".irpc" in text.lower():
        yield "?"
    if inline and _BARE_REGISTER.search(text):
        yield from _REGISTERS


class Piece(NamedTuple):
    """One string of assembly. The span is relative to its entity."""

    start: int
    end: int
    text: str
    inline: bool
    is_intel: bool
    symbolic: frozenset[int]
    """The operands that it prints, and whose constraints allow a symbol."""
    takes_values: bool
    """Whether an operand is more than a literal. Through offsets and inlining, any global may come to be that."""

    def pastes_a_symbol(self) -> bool:
        pasted = {int(number) for word in _PASTED.findall(self.text) for number in _OPERAND.findall(word)}
        return self.takes_values and not self.symbolic.isdisjoint(pasted)


def is_assembly(tokens: list[Token], string: int) -> bool:
    if [token.text for token in tokens[:2]] == ["module", "asm"]:
        # Since LLVM 23 it can have several strings, after properties such as `target_cpu: "x86-64"`.
        return not tokens[string - 1].text.endswith(":")
    at = string - 1
    while at > 0 and tokens[at].text in FLAGS["asm"]:
        at -= 1
    return tokens[at].text == "asm"


def _takes_values(tokens: list[Token], string: int) -> bool:
    depth = 0
    for at in range(string, len(tokens)):
        text = tokens[at].text
        depth += (text == "(") - (text == ")")
        if text[0] in "@%" or (text == ")" and not depth):
            return text != ")"
    return False


def _piece(tokens: list[Token], at: int, inline: bool) -> Piece:
    _, spelled, start, end = tokens[at]
    text = unquote(spelled)
    if not inline:
        return Piece(start, end, text, False, False, frozenset(), False)
    written = unquote(tokens[at + 2].text) if at + 2 < len(tokens) and tokens[at + 2].kind == "string" else ""
    constraints = (each for each in written.split(",") if each[:1] != "~")
    allowing = {number for number, each in enumerate(constraints) if not _NO_SYMBOL.fullmatch(each)}
    printed = frozenset(int(number) for number in _OPERAND.findall(text) if number)
    is_intel = any("intel" in token.text for token in tokens[at - 2 : at + 1])
    return Piece(start, end, text, True, is_intel, printed & allowing, _takes_values(tokens, at))


def _pieces(_: Lookup, entity: Entity) -> tuple[Piece, ...]:
    tokens = list(lexer.scan(entity.text, runs=True)) if '"' in entity.text and _KEYWORD.search(entity.text) else []
    strings = (at for at, token in enumerate(tokens) if token.kind == "string" and is_assembly(tokens, at))
    return tuple(_piece(tokens, at, entity.kind == "function") for at in strings)


def spellings(name: str) -> set[str]:
    """Of a global or a comdat. One of them stands in each text that `word_for` matches."""
    return {UNNAMED} if is_numbered(name) else stems(bare(name))


def word_for(name: str, triple: str) -> re.Pattern[str]:
    """Finds the symbol of a global or a comdat in a text, however an object format may spell it."""
    words = rf"{UNNAMED}\d+" if is_numbered(name) else "|".join(map(re.escape, sorted(spellings(name))))
    # On AIX a function's code is `.name`. Elsewhere that is a directive.
    entry = r"\.?" * ("aix" in triple)
    return re.compile(rf"(?<![\w.]){entry}{_MADE_PREFIX}{PREFIX}(?:{words}){_MADE_SUFFIX}(?!\w)")


class _Reading:
    """Pieces that are assembled together, read once for any number of names."""

    def __init__(self, pieces: list[Piece], triple: str) -> None:
        self._pieces, self._triple = pieces, triple
        self._text = "\n".join(f"{piece.text}\n{piece.text.replace('$$', '$')}" for piece in pieces)
        self._has_macros = bool(_MACRO.search(self._text))
        self._unread = next(self._unread_pieces(), None)
        self._built = [
            (re.compile("|".join(map(translate, sorted(words)))), piece)
            for piece in pieces
            if (words := set(_built_words(piece.text, inline=piece.inline, has_macros=self._has_macros)))
        ]

    def _unread_pieces(self) -> Iterator[tuple[str, Piece]]:
        """What includes a file, or pastes words together in a macro or onto a symbol, may name anything."""
        for piece in self._pieces:
            if piece.pastes_a_symbol():
                yield "assembly that builds a name from an operand", piece
        gives_symbols = any(piece.symbolic and piece.takes_values for piece in self._pieces)
        for piece in self._pieces:
            pastes = _PASTING.search(piece.text) or (gives_symbols and _JOINING.search(piece.text))
            if ".include" in piece.text.lower() or (self._has_macros and pastes):
                yield "assembly that includes a file or builds names in a macro", piece

    def naming(self, name: str) -> tuple[str, Piece] | None:
        if self._unread or not self._pieces:
            return self._unread
        wanted = spellings(name)
        for words, piece in self._built:
            if any(words.match(prefix + stem) for prefix in _OBJECT_PREFIXES for stem in wanted):
                return "assembly that may build this name from parts", piece
        has_escapes = any(map(_ESCAPED.search, wanted))
        if has_escapes or any(stem in self._text for stem in wanted):
            word = word_for(name, self._triple)
            for piece in self._pieces:
                text = piece.text
                if word.search(text) or word.search(text.replace("$$", "$")) or (has_escapes and "\\" in text):
                    return "inline assembly" if piece.inline else "the module's assembly", piece
        return None


def _top_level(scope: Scope) -> _Reading:
    """A query."""
    found = scope.definition("asm")
    texts = [found.value] if isinstance(found, Directive) else []
    return _Reading([Piece(0, 0, text, False, False, frozenset(), False) for text in texts], scope.triple)


def named_at_top_level(scope: Scope, name: str) -> bool:
    """Whether `module asm` may name a global. That is all the assembly that a query can see."""
    return scope.ask(_top_level).naming(name) is not None


class Naming(NamedTuple):
    holder: str
    """Such as `inline assembly`."""
    entity: Entity
    piece: Piece


class Assembly:
    """All of one module's. Of equal pieces, the first stands for all."""

    def __init__(self, module: Module) -> None:
        first = dict[Piece, tuple[Entity, Piece]]()
        for entity in module.entities:
            for piece in entity.cached(module.scope, _pieces) if entity.kind in ("function", "directive") else ():
                first.setdefault(piece._replace(start=0, end=0), (entity, piece))
        self.pieces = list(first.values())
        self._entities = {piece: entity for entity, piece in self.pieces}
        self._reading = _Reading(list(self._entities), module.scope.triple)

    def naming(self, name: str) -> Naming | None:
        """A piece that may name this global or comdat, which need not exist."""
        found = self._reading.naming(name)
        return found and Naming(found[0], self._entities[found[1]], found[1])
