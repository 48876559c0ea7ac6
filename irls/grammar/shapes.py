"""The fast path: a line that is one whole statement, read through its shape.

A line's shape is its text with names, numbers, strings and its comment cut out. The holes that are plain operands vary
freely. The others (a type's name, an alignment, part of a constant expression) are pinned: with the shape they select
the `Form`. Only a new form costs lexing and building. A line with any problem is never remembered.
"""

import re
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from irls.grammar.forms import build_statement
from irls.grammar.lexer import Token, scan
from irls.grammar.operands import MalformedError
from irls.grammar.parser import Stop, parse_tokens
from irls.ir.instructions import Form, Instruction
from irls.ir.values import canonical, label_name

Line = tuple[Instruction | str | None, int, int]
"""An instruction, a label's name, or None for a blank line; and its span in the line."""
_Pick = Callable[[Sequence[Any]], Any]

MOST_LINES, MOST_FORMS = 400_000, 60_000

# Opening with one character class lets `re` skip the text between holes quickly.
_HOLE = re.compile(
    r"""([-%@!#";0-9](?:
        (?<=[%@])(?:[-a-zA-Z$._][-a-zA-Z$._0-9]*+|"[^"]*+")
      | (?<=[%@!#])(?:[1-9][0-9]*+|0(?![0-9]))
      | (?<=[ (\[<][-0-9])[0-9]*+(?<!-)(?![-\w.$:])
      | (?<=")[^"]*+"
      | (?<=;)[^\n\r]*+
    ))""",
    re.VERBOSE,
)
_PLAIN = re.compile(r'[ \t]*+([-a-zA-Z$._0-9]++:|"[^"]*+":)?[ \t]*+(?:;[^\n\r]*+)?\r?')
_ONE_DIGIT = str.maketrans("-123456789", "0" * 10)
_first = itemgetter(0)


class _Template(NamedTuple):
    form: Form
    constants: list[Any]
    args: _Pick
    metadata: _Pick


class _Shape(NamedTuple):
    pinned: _Pick
    named: bool
    templates: dict[Any, _Template]


lines: dict[str, Line] = {}
_shapes: dict[tuple[str, str], _Shape] = {}
_form_count = [0]


def _pick(indices: Sequence[int]) -> _Pick:
    """Gives a tuple, whatever the number of indices."""
    if len(indices) == 1:
        only = indices[0]
        return lambda holes: (holes[only],)
    return itemgetter(*indices) if indices else lambda _: ()


def read_line(line: str) -> Line | None:
    """None where the line is anything but blank, a label, or exactly one sound statement."""
    if plain := _PLAIN.fullmatch(line):
        found: Line = (plain[1] and label_name(plain[1]), *plain.span(1))
    else:
        parts = _HOLE.split(line)
        holes = parts[1::2]
        key = "\0".join(parts[::2]), "".join(map(_first, holes)).translate(_ONE_DIGIT)
        if '%"' in line or '@"' in line:
            holes = [canonical(hole) if hole[0] in "%@" else hole for hole in holes]
        shape = _shapes.get(key)
        template = shape.templates.get(shape.pinned(holes)) if shape else None
        if shape is None or template is None:
            return _learn(line, parts, holes, key)
        form, constants, args, metadata = template
        end = len(line[: -len(parts[-1]) - len(holes[-1])].rstrip() if key[1][-1:] == ";" else line.rstrip())
        holes += constants
        fields = form.op, holes[0] if shape.named else None, form, args(holes), metadata(holes)
        instruction = tuple.__new__(Instruction, fields)
        found = instruction, len(line) - len(line.lstrip()), end
    if len(lines) >= MOST_LINES:
        lines.clear()
    lines[line] = found
    return found


def _hole_tokens(parts: list[str], tokens: list[Token]) -> dict[int, int] | None:
    """Token index to hole. None where some hole is not exactly one token, or a final comment."""
    by_span = {(token.start, token.end): index for index, token in enumerate(tokens)}
    found, at = {}, 0
    for number, part in enumerate(parts):
        if number % 2 and (index := by_span.get((at, at + len(part)))) is not None:
            found[index] = number // 2
        elif number % 2 and not (part[0] == ";" and at >= tokens[-1].end and number == len(parts) - 2):
            return None
        at += len(part)
    return found


def _learn(line: str, parts: list[str], holes: list[str], key: tuple[str, str]) -> Line | None:
    tokens = list(scan(line))
    if (
        not tokens
        or tokens[0].text == "}"
        or "/*" in key[0]
        or isinstance(tree := parse_tokens(line, tokens, "statement"), Stop)
    ):
        return None
    try:
        instruction, metadata_tokens, problems = build_statement(tree, tokens)
    except MalformedError:
        return None
    if problems:
        return None
    hole_of = _hole_tokens(parts, tokens)
    if hole_of is not None and (instruction.name is None or 0 in hole_of):
        constants: list[Any] = []

        def place(value: object, token: int) -> int:
            if type(value) is str and token in hole_of:
                return hole_of[token]
            constants.append(value)
            return len(holes) + len(constants) - 1

        args = list(map(place, instruction.args, instruction.form.tokens))
        metadata = list(map(place, instruction.metadata, metadata_tokens))
        free = {*args, *metadata, 0 if instruction.name else -1}
        _form_count[0] += 1
        if _form_count[0] > MOST_FORMS:
            _shapes.clear()
            _form_count[0] = 0
        pinned = _pick([hole for hole in hole_of.values() if hole not in free])
        shape = _shapes.setdefault(key, _Shape(pinned, instruction.name is not None, {}))
        shape.templates[pinned(holes)] = _Template(instruction.form, constants, _pick(args), _pick(metadata))
    found = lines[line] = instruction, tokens[0].start, tokens[-1].end
    return found
