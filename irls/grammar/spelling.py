"""The few words that a mistyped one may have been meant as: near in spelling, and fitting the rest of its line."""

import re
from collections.abc import Callable, Collection
from difflib import SequenceMatcher, get_close_matches
from itertools import islice

from irls.grammar.lexer import Token, scan
from irls.grammar.parser import Start, Stop, parse_tokens
from irls.ir import words
from irls.ir.types import PRIMITIVES
from irls.text import LINE_END

Fit = Callable[[str], tuple[int, ...]]
"""Rates a word in the place of the mistyped one. More is better."""

_MOST_OFFERED, _MOST_TRIED, _MOST_TOKENS = 3, 8, 64
_NEAR, _MARGIN = 0.65, 0.15
"""In difflib's ratio: the least for any word, and how far one may fall behind the nearest."""
_INTEGER_OR_POINTER = re.compile(r"i\d+|ptr")
_FLAGS = frozenset().union(*words.FLAGS.values())
_ON_FLOATS = words.FLOAT_BINARY | {"fcmp", "fneg"}
_ON_OTHERS = words.INTEGER_BINARY | {"icmp"}


def nearest(word: str, candidates: Collection[str], fit: Fit | None = None) -> list[str]:
    """The likeliest first. A word that is cut short or spelled out, as `branch` is for `br`, is near too."""

    def ratio(candidate: str) -> float:
        return SequenceMatcher(None, candidate, word).ratio()

    def shares_start(candidate: str) -> bool:
        return min(len(word), len(candidate)) > 1 and (candidate.startswith(word) or word.startswith(candidate))

    ordered = sorted(candidates)
    near = get_close_matches(word, ordered, _MOST_TRIED, _NEAR)
    if fit:
        rated = {each: fit(each) for each in [*near, *islice(filter(shares_start, ordered), _MOST_TRIED)]}
        near = [each for each, rating in rated.items() if rating == max(rated.values())]
    near.sort(key=lambda each: (-ratio(each), not shares_start(each), each))
    return [each for each in near[:_MOST_OFFERED] if ratio(each) >= ratio(near[0]) - _MARGIN]


def fit_in_line(text: str, leading: list[Token], start: Start) -> Fit | None:
    """For the last of a statement's `leading` tokens: how far the line parses, then whether type and flag suit."""
    if len(leading) > _MOST_TOKENS:
        return None
    *before, mistyped = leading
    line_end = LINE_END.search(text, mistyped.end)
    rest = list(islice(scan(text, mistyped.end, line_end.start() if line_end else len(text)), _MOST_TOKENS))
    texts = [token.text for token in rest]
    type_ = next((each for each in texts if each in PRIMITIVES or _INTEGER_OR_POINTER.fullmatch(each)), "")
    unsuited = _ON_OTHERS if type_ in PRIMITIVES and PRIMITIVES[type_].kind == "float" else _ON_FLOATS
    flags = _FLAGS.intersection(texts[:1])

    def fit(word: str) -> tuple[int, bool, bool]:
        tokens = [*before, mistyped._replace(text=word), *rest]
        outcome = parse_tokens(text, tokens, start)
        reach = outcome.at if isinstance(outcome, Stop) else len(tokens) + 1
        return reach, not type_ or word not in unsuited, flags <= words.FLAGS.get(word, frozenset())

    return fit
