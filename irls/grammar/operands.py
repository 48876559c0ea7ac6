"""Builds the parts that all statements share from a parse tree: types, values, metadata and modifiers."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from irls.grammar.lexer import Token
from irls.grammar.modifiers import AFTER_OPCODE, ARGUMENTS, NUMERIC, ModifierPlace
from irls.grammar.parser import Tree
from irls.grammar.syntax_errors import unknown_word
from irls.ir import types
from irls.ir.instructions import split_range
from irls.ir.types import Type
from irls.ir.values import Const, Node, Typed, Value, canonical, canonical_string, integer_value, unquote
from irls.ir.words import OLD_MEMORY_ATTRIBUTES
from irls.text import Problem

MAX_INTEGER_BITS = 2**24 - 1
_AGGREGATES = {"[": "array", "<": "vector", "{": "struct"}
_SPACE_NAME = re.compile(r'"\w{1,256}"')
_OTHER_SPELLING = {"captures": "nocapture", "nocapture": "captures"}
_NAMES = ("local", "global", "metadata")


def _plainly(word: str, spelling: str) -> str:
    """Of a token in an attribute's argument: without needless escapes, and a count in decimal."""
    if word == "allockind" and spelling.startswith('"'):
        return f'"{unquote(spelling)}"'
    is_count = word != "range" and re.fullmatch(r"u0x[0-9a-fA-F]{1,16}", spelling)
    return str(integer_value(spelling)) if is_count else spelling


class MalformedError(Exception):
    """The statement fits the grammar, but nothing can be built from it."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class Builder:
    """Serves one statement. `problems` are those that leave it usable."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.problems: list[Problem] = []
        self.type_tokens: set[int] = set()

    def error(self, at: int, message: str, code: str = "syntax") -> Problem:
        return Problem(self.tokens[at].start, self.tokens[at].end, code, message)

    def missing(self, at: int, message: str, candidates: Collection[str]) -> MalformedError:
        """Something required is absent. An unknown word in the statement is the likelier mistake."""
        for problem in self.problems:
            if problem.code == "unknown-word":
                token = next(token for token in self.tokens if token.start == problem.start)
                return MalformedError(unknown_word(token, candidates, f": {message}"))
        return MalformedError(self.error(at, message[0].upper() + message[1:]))

    def words(self, tree: Tree) -> list[str]:
        """The text of the tree's own tokens."""
        return [self.tokens[child].text for child in tree.children if type(child) is not Tree]

    def number(self, at: int) -> int:
        number = integer_value(self.tokens[at].text)
        if number is None or not 0 <= number < 2**64:
            raise MalformedError(
                self.error(at, f"Expected a number from 0 to 2^64 - 1, found `{self.tokens[at].text}`")
            )
        return number

    def numbers(self, tree: Tree) -> tuple[int, ...]:
        return tuple([self.number(number.first) for number in tree.all("number")])

    def space(self, tree: Tree) -> int:
        at = tree.children[2]
        token = self.tokens[at]
        if _SPACE_NAME.fullmatch(token.text):
            return types.symbolic_space(token.text[1:-1])
        if token.kind == "string" or (space := self.number(at)) >= 2**24:
            expected = "an address space below 2^24, or the name of one"
            raise MalformedError(self.error(at, f"Expected {expected}, found `{token.text}`", "invalid-type"))
        return space

    def type(self, tree: Tree) -> Type:
        built = self._base_type(tree)
        for child in tree.children:
            if type(child) is not Tree:
                continue
            if child.rule == "signature":
                built = types.function(built, self._types(child), "..." in self.words(child))
            elif child.rule == "star":
                opaque = self.tokens[tree.first].text == "ptr" and child is tree.all("star")[0] and built.kind == "ptr"
                if opaque or built.kind in ("void", "label", "metadata", "token"):
                    raise MalformedError(
                        self.error(child.first, f"There is no `{built}*`: write `ptr`", "invalid-type")
                    )
                built = types.pointer(*map(self.space, child.all("space")))
        return built

    def _types(self, tree: Tree) -> tuple[Type, ...]:
        return tuple(map(self.type, tree.all("type")))

    def _base_type(self, tree: Tree) -> Type:
        at = tree.children[0]
        word = self.tokens[at].text
        if word == "ptr":
            return types.pointer(*map(self.space, tree.all("space")))
        if word in types.PRIMITIVES:
            return types.PRIMITIVES[word]
        if word[0] in "ib":
            if not 0 < (bits := int(word[1:10])) <= MAX_INTEGER_BITS:
                kind = "An integer" if word[0] == "i" else "A byte type"
                raise MalformedError(self.error(at, f"{kind} has 1 to {MAX_INTEGER_BITS} bits", "invalid-type"))
            return types.integer(bits) if word[0] == "i" else types.byte(bits)
        if word[0] == "%":
            self.type_tokens.add(int(at))
            return types.named(canonical(word))
        parts, second = self._types(tree), self.tokens[at + 1].text
        if word == "target":
            if parts and any(number.first < tree.all("type")[-1].first for number in tree.all("number")):
                raise MalformedError(self.error(at, "A target type lists its types before its numbers", "invalid-type"))
            return types.target(self.tokens[at + 2].text, parts, self.numbers(tree))
        if word == "{" or second == "{":
            return types.struct(parts, word == "<")
        if word == "[":
            return types.array(self.number(at + 1), parts[0])
        return types.vector(self.number(at + (3 if second == "vscale" else 1)), parts[0], second == "vscale")

    def typed(self, tree: Tree) -> Typed:
        first, last = tree.children[0], tree.children[-1]
        if last.rule == "meta":
            return Typed(types.METADATA, self.meta(last))
        return Typed(self.type(first), self.value(last))

    def _operands(self, tree: Tree) -> tuple[Typed, ...]:
        return tuple(map(self.typed, tree.all("typed")))

    def value(self, tree: Tree) -> Value:
        at = tree.children[0]
        if type(at) is Tree:
            return self.expression(at)
        token = self.tokens[at]
        if len(tree.children) == 1:
            return canonical(token.text) if token.kind in _NAMES else token.text
        word, *rest = self.words(tree)
        if word == "c":
            return Const("cstring", words=(rest[0],))
        if word == "asm":
            return Const("asm", words=tuple(part for part in rest if part != ","))
        if word == "blockaddress":
            return Const(word, (Typed(types.PTR, canonical(rest[1])),), words=(canonical(rest[3]),))
        if word in ("dso_local_equivalent", "no_cfi"):
            return Const(word, (Typed(types.PTR, canonical(rest[0])),))
        omitted = rest[0].count(",") if self.tokens[at + 1].kind == "run" else 0
        op = "packed" if word == "<" and rest[0] == "{" else _AGGREGATES.get(word, word)
        return Const(op, self._operands(tree), omitted=omitted)

    def expression(self, tree: Tree) -> Const:
        op, *rest = self.words(tree)
        flags = [*self.modifiers(tree.all("modifier"), AFTER_OPCODE[op]), *(w for w in rest if w in ("true", "false"))]
        written = self._types(tree)
        words = (*flags, *map(str, self.numbers(tree)))
        return Const(op, self._operands(tree), written[0] if written else None, words)

    def meta(self, tree: Tree) -> Value:
        child = tree.children[0]
        if type(child) is Tree:
            return self.node(child) if child.rule == "node" else self.typed(child)
        return canonical_string("".join(self.words(tree)))

    def node(self, tree: Tree) -> Value:
        words = self.words(tree)
        if len(words) == 1:
            return canonical(words[0])
        distinct = words[0] == "distinct"
        if words[distinct] == "!":
            return Node("", tuple(map(self.meta, tree.all("meta"))), (), distinct)
        fields = [self._field(field) for field in tree.all("field")]
        return Node(words[distinct][1:], tuple([v for _, v in fields]), tuple([name for name, _ in fields]), distinct)

    def _field(self, tree: Tree) -> tuple[str, Value]:
        words = self.words(tree)
        name = words.pop(0)[:-1] if self.tokens[tree.first].kind == "label" else ""
        values = tuple(map(self.meta, tree.all("meta")))
        if not words:
            return name, values[0]
        return name, Node("", values) if words[0] == "{" else " ".join(words)

    def attachments(self, tree: Tree) -> list[tuple[str, Value]]:
        written = tree.all("attachment")
        return [(canonical(self.tokens[each.first].text), self.node(each.children[1])) for each in written]

    def modifiers(self, trees: Iterable[Tree], place: ModifierPlace) -> dict[str, Any]:
        """As `Attributes`. A word that does not fit the place is reported and left out.

        Of two spellings of one attribute the later counts, but `readonly` and its kin replace a `memory` anywhere.
        """
        found: dict[str, Any] = {}
        for tree in trees:
            first = tree.children[0]
            token = self.tokens[tree.first]
            word = token.text
            if type(first) is not Tree and first.type == "WORD":
                if not place.open:
                    raise MalformedError(unknown_word(token, place.fits))
                self.problems.append(unknown_word(token, place.fits, severity="warning"))
                found["?"] = (*found.get("?", ()), word)
            elif (word[0] if word[0] in '"#' else "cc" if word[2:].isdigit() else word) not in place.fits:
                self.problems.append(
                    self.error(tree.first, f"`{word}` does not apply to {place.name}", "misplaced-word")
                )
            elif word[0] == "#":
                found["#"] = (*found.get("#", ()), canonical(word))
            elif word[0] == '"':
                found[f'"{unquote(word)}"'] = unquote(self.tokens[first + 2].text) if tree.children[1:] else ""
            else:
                found.pop(_OTHER_SPELLING.get(word, ""), None)
                found[word] = self._argument(word, tree)
        if "memory" in found and not OLD_MEMORY_ATTRIBUTES.isdisjoint(found):
            del found["memory"]
        return found

    def _argument(self, word: str, tree: Tree) -> Any:
        first, *rest = tree.children
        if type(first) is Tree:
            return self.space(first)
        if first.type == "TYPE_ATTRIBUTE":
            return self.type(rest[1]) if rest else None
        if word in ("align", "cc"):
            return self.number(rest[min(len(rest) - 1, 1)])
        if word == "comdat":
            return canonical(self.tokens[rest[1]].text) if rest else None
        if first.type == "STRING_KEY":
            return unquote(self.tokens[rest[0]].text)
        expected = ARGUMENTS.get(word)
        if not rest and (expected is None or expected.optional):
            return None
        inner = [self.tokens[at] for at in rest[1 : -1 if len(rest) > 2 or "(" in self.words(tree) else None]]
        text = re.sub(r" (?=[,):])|(?<=\() ", "", " ".join(_plainly(word, token.text) for token in inner))
        if expected is None or not expected.pattern.fullmatch(text):
            wanted = f"such as `{word}({expected.example})`" if expected else ""
            message = f"Expected an argument {wanted}" if expected else f"`{word}` takes no argument"
            end = self.tokens[tree.children[-1]].end
            raise MalformedError(Problem(self.tokens[first].start, end, "attribute-argument", message))
        for token in inner if expected.known else ():
            if token.kind in ("word", "label") and token.text.rstrip(":") not in expected.known:
                self.problems.append(unknown_word(token, expected.known, severity="warning"))
        if inner[0].kind == "local":
            self.type_tokens.add(int(rest[1]))
            return " ".join((canonical(inner[0].text), *split_range(text)[1:]))
        return integer_value(text) if word in NUMERIC else text
