"""Puts each deduced attribute where it would be written. One that another hint implies is left out."""

from itertools import groupby
from typing import NamedTuple

from irls.analysis.attributes.deductions import Deduction, Position
from irls.analysis.attributes.known import FACTS
from irls.analysis.solve.function import Function
from irls.grammar import lexer
from irls.settings import Settings

REPLACEABLE = "this body:"
"""Opens a hint that holds for the body as written, but not for another that the linker may pick."""


class Hint(NamedTuple):
    offset: int
    label: str
    kind: str
    deduction: Deduction


def _offset(function: Function, tokens: list[lexer.Token], position: Position) -> int:
    header = function.header
    if isinstance(position, tuple):
        return function.entity.operand_span(*position)[0]
    if isinstance(position, int):
        parameter = header.parameters[position]
        return tokens[parameter.token].start if parameter.named else tokens[parameter.token - 1].end
    return tokens[header.result_token].start if position == "return" else tokens[header.attributes_token - 1].end


def hints(function: Function, settings: Settings) -> list[Hint]:
    shown = {
        "captures": settings.hint_captures,
        "nofree": settings.hint_nofree,
        **{fact.name: getattr(settings, f"hint_{fact.name}") for fact in FACTS},
        "noalias": settings.hint_noalias,
        "memory": settings.hint_memory,
        "function": settings.hint_function,
    }
    wanted = [each for each in function.deductions() if shown[each.kind] and not shown.get(each.implied_by)]
    wanted = [each for each in wanted if settings.hint_replaceable or not each.replaceable]
    _, start, end = function.entity.statements[0]
    tokens = lexer.tokens(function.entity.text, (start, end)) if wanted else []
    found = []
    for position, members in groupby(wanted, key=lambda deduction: deduction.position):
        offset, group = _offset(function, tokens, position), list(members)
        if group[0].replaceable:
            found.append(Hint(offset, " ".join([REPLACEABLE, *(each.text for each in group)]), group[0].kind, group[0]))
        else:
            found += [Hint(offset, each.text, each.kind, each) for each in group]
    return found
