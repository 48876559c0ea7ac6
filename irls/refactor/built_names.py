"""The words of assembly that LLVM or the assembler completes, so that they stand nowhere in the text.

`handler_${0:c}` becomes `handler_3`, `loop${:uid}` becomes `loop0`, and `get_$(att$|intel$)` one of two words. Each is
given as a shell pattern, which fits all that the word may become, and may fit more.
"""

import re
from collections.abc import Iterator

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


def built_words(text: str, *, inline: bool, has_macros: bool) -> Iterator[str]:
    """Not one that is only an operand or an argument, since that is written out where it is given."""
    for each in {_IN_LLVM.sub(_filled, _in_dialect(text, dialect)) for dialect in (0, 1)} if inline else {text}:
        marked = _COUNTER.sub(_NUMBER, each)
        for word in _WORD.findall(_ARGUMENT.sub(_ANY, marked) if has_macros else marked):
            if (pattern := word.translate(_WILDCARDS)) != word and pattern.strip("*"):
                yield pattern
