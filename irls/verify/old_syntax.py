"""IR as it was written before LLVM 3.7, which old tutorials and answers still show, and its modern spelling.

load i32* %p                          load i32, i32* %p
getelementptr [4 x i8]* @s, i32 0     getelementptr [4 x i8], [4 x i8]* @s, i32 0
call i32 (i8*, ...)* @printf(...)     call i32 (i8*, ...) @printf(...)
!0 = metadata !{metadata !"x"}        !0 = !{!"x"}
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from irls.grammar.lexer import Token, scan
from irls.ir.words import FLAGS
from irls.text import Edit, Fix, Problem, Span, end_of_line

Texts = Sequence[tuple[int, str]]
"""The start and the text of entities."""

_TYPED = ("load", "getelementptr")
_DEPTH = dict.fromkeys("([{<", 1) | dict.fromkeys(")]}>", -1)
_LONGEST_TYPE = 2000


def _pointee(tokens: Sequence[Token], first: int) -> Span | None:
    """Where the type that starts at `first` is a typed pointer with a value after it, the span of what it points to."""
    depth = 0
    for at in range(first, min(first + _LONGEST_TYPE, len(tokens) - 1)):
        word, following = tokens[at].text, tokens[at + 1].text
        depth += _DEPTH.get(word, 0)
        if depth < 0 or (depth == 0 and word in (",", "=")):
            break
        if depth == 0 and word == "*" and following not in (",", "*", "(", "addrspace") and at > first:
            last = at - 5 if at - first > 4 and tokens[at - 4].text == "addrspace" else at - 1
            return tokens[first].start, tokens[last].end
    return None


def _explicit_types(text: str, tokens: Sequence[Token]) -> Iterator[tuple[Token, Edit | None]]:
    """Each `load` and `getelementptr`, with the edit that it needs."""
    for at, token in enumerate(tokens):
        if token.text in _TYPED:
            first = at + 1
            while first < len(tokens) and tokens[first].text in {"(", "atomic", *FLAGS[token.text]}:
                first += 1
            span = _pointee(tokens, first)
            yield token, span and Edit(span[0], span[0], text[slice(*span)] + ", ")


def _other_changes(tokens: Sequence[Token]) -> Iterator[Edit]:
    in_node = False
    for at, (token, following) in enumerate(pairwise(tokens)):
        in_node = in_node or (token.kind == "metadata" and following.text == "=")
        if in_node and token.text == "metadata":
            yield Edit(token.start, following.start, "")
        elif token.text == "*" and [each.text for each in tokens[max(at - 2, 0) : at]] == ["...", ")"]:
            is_callee = following.kind in ("global", "local") and tokens[at + 2 : at + 3] and tokens[at + 2].text == "("
            yield from [Edit(token.start, token.end, "")] if is_callee else ()


def old_syntax(texts: Texts, suspects: Texts, problems: list[Problem]) -> list[Problem]:
    """`suspects` are the entities with syntax errors. In a file that is otherwise modern, its other problems stay."""
    if not any(edit for _, text in suspects for _, edit in _explicit_types(text, list(scan(text)))):
        return problems
    places: list[Span] = []
    edits, is_mixed = list[Edit](), False
    for start, text in texts:
        tokens = list(scan(text))
        edits += [edit.shifted(start) for edit in _other_changes(tokens)]
        for token, edit in _explicit_types(text, tokens):
            is_mixed |= edit is None
            if edit:
                places.append((start + token.start, start + end_of_line(text, token.end)))
                edits.append(edit.shifted(start))
    message = "This is written as before LLVM 3.7. Now the type comes first, as in `load i32, ptr %p`"
    fix = Fix("Write the types as LLVM 3.7 and later do", tuple(edits))
    old = Problem(*places[0], "old-syntax", message, fixes=(fix,))
    others = [p for p in problems if not any(start <= p.start <= end for start, end in places)] if is_mixed else []
    return [old, *others]
