"""Gives each token its terminal in llvm.lark. A word's terminal is its class, so many statements share one parse."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from irls.grammar.lexer import Token
from irls.ir import words
from irls.ir.types import PRIMITIVES

MAX_NESTING = 128
"""Building a type or a constant recurses over its brackets."""

_FLAGS = frozenset().union(*words.FLAGS.values(), *words.PREDICATES.values())
_CLASSES: dict[str, Iterable[str]] = {
    "FLAG": _FLAGS | words.ORDERINGS | words.GLOBAL_WORDS | words.VARIABLE_WORDS | words.COMDAT_KINDS,
    "ATTRIBUTE": words.ATTRIBUTES | words.CALLING_CONVENTIONS | {"thread_local", "syncscope", "inrange", "prefalign"},
    "TYPE_ATTRIBUTE": words.TYPE_ATTRIBUTES,
    "STRING_KEY": ("section", "partition", "gc", "code_model"),
    "DATA_KEY": ("personality", "prefix", "prologue"),
    "TYPE": PRIMITIVES,
    "CONSTANT": words.SIMPLE_CONSTANTS,
    "BINARY": words.INTEGER_BINARY | words.FLOAT_BINARY,
    "CAST": words.CASTS,
    "COMPARE": ("icmp", "fcmp"),
    "ELEMENT_OP": ("extractelement", "insertelement", "shufflevector"),
    "PAD": ("catchpad", "cleanuppad"),
    "TAIL": words.TAIL_MARKERS,
}
CLASS_OF = {word: name for name, members in _CLASSES.items() for word in members}
_NUMBERED_WORD = re.compile(r"([ib]|cc)\d+")
_DEFINING = {"local": "NEW_LOCAL", "global": "NEW_GLOBAL", "comdat": "NEW_COMDAT", "summary": "NEW_SUMMARY"}
_DEFINING |= dict.fromkeys(("metadata", "metadata_name"), "NEW_METADATA")
_END = Token("end", "", 0, 0)


def classify(text: str, tokens: Iterable[Token], literals: dict[str, str]) -> Iterator[tuple[Token, str]]:
    """`literals` names the terminals that the grammar spells out. No rule takes `STRAY`, `TOO_DEEP` or `BAD`."""
    rest = chain(tokens, (_END, _END))
    token, following = next(rest), next(rest)
    depth, argument_depth, previous, previous_end = 0, 0, "", token.start
    previous_word, opens_range = "", False
    for third in rest:
        kind, word = token.kind, token.text
        if kind == "word":
            terminal = literals.get(word) or CLASS_OF.get(word) or _unlisted(word)
            # A mistyped opcode on a line of its own is no attribute of the call above it.
            if terminal == "WORD" and not depth and "\n" in text[previous_end : token.start]:
                terminal = "STRAY"
        elif kind in ("punctuation", "sign"):
            terminal = literals.get(word, "BAD")
            if word in "([{<":
                depth += 1
            elif word in ")]}>":
                depth -= 1
            elif word == "," and not depth and _opens_option(following, third):
                terminal = "TRAILING_COMMA"
        else:
            terminal = _DEFINING[kind] if following.text == "=" and kind in _DEFINING else kind.upper()
        # A name ends a list that was left open, unless it is the type of a `range`.
        is_name = kind == "global" or (kind == "local" and not (opens_range and terminal == "LOCAL"))
        opens_range = word == "(" and previous_word == "range"
        if argument_depth and (depth < argument_depth or is_name):
            argument_depth = 0
        elif argument_depth:
            terminal = "ARGUMENT"
        elif word == "(" and (previous in ("ATTRIBUTE", "WORD") or (previous == "LABEL" and depth == 1)):
            argument_depth = depth
        yield token, "TOO_DEEP" if depth > MAX_NESTING else terminal
        token, following, previous, previous_word, previous_end = following, third, terminal, word, token.end


def _unlisted(word: str) -> str:
    numbered = _NUMBERED_WORD.fullmatch(word)
    return "WORD" if not numbered else "FLAG" if numbered[1] == "cc" else "TYPE"


def _opens_option(following: Token, third: Token) -> bool:
    return following.text in ("align", "addrspace") or (following.kind == "metadata_name" and third.text != "(")
