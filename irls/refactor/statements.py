"""Edits to single statements and the words in them, in any layout. Only `without_lines` loses a comment."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from irls.document import Document
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token, scan
from irls.ir.body import Body
from irls.ir.instructions import Instruction
from irls.text import LINE_END, Edit, Span

_NESTING = {"(": 1, "[": 1, "{": 1, "<": 1, ")": -1, "]": -1, "}": -1, ">": -1}
_BLANKS = re.compile(r"[ \t]*")
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:\r\n?|\n))*+")
_TRAILING_COMMENT = re.compile(r"[ \t]*;[^\r\n]*")


def outermost(tokens: Sequence[Token], start: int = 0, stop: int | None = None) -> Iterator[int]:
    """The indices of the tokens that are inside no bracket. The outermost brackets themselves are included."""
    depth = 0
    for at in range(start, len(tokens) if stop is None else stop):
        step = _NESTING.get(tokens[at].text, 0)
        if min(depth, depth + step) == 0:
            yield at
        depth += step


def closer(tokens: Sequence[Token], opener: int) -> int:
    """The index of the bracket that closes the one at `opener`."""
    return next(at for at in outermost(tokens, opener) if at > opener)


def item_start(tokens: Sequence[Token], inside: int) -> int:
    """The index of the first token of the list item that `inside` is in, such as a call's argument."""
    depth = 0
    for at in range(inside - 1, -1, -1):
        depth -= _NESTING.get(tokens[at].text, 0)
        if depth < 0 or (depth == 0 and tokens[at].text == ","):
            return at + 1
    return 0


def list_items(tokens: Sequence[Token], opener: int) -> list[range]:
    """The tokens of each item between the bracket at `opener` and its closer."""
    stop = closer(tokens, opener)
    commas = [at for at in outermost(tokens, opener + 1, stop) if tokens[at].text == ","]
    return [range(a + 1, b) for a, b in pairwise([opener, *commas, stop]) if b > a + 1]


def with_item(tokens: Sequence[Token], opener: int, position: int, item: str) -> Edit:
    """Adds to a list, so that `position` items come before."""
    items = list_items(tokens, opener)
    at = tokens[items[position - 1][-1] if position else opener].end
    return Edit(at, at, f", {item}" if position else item + ", " * bool(items))


def arguments_opener(tokens: Sequence[Token], call: Instruction) -> int:
    """The index of the `(` before a call's arguments."""
    if call.arguments:
        return item_start(tokens, call.form.tokens[0]) - 1
    openers = (at for at in outermost(tokens, call.form.tokens[0]) if tokens[at].text == "(")
    return next(at for at in openers if tokens[at + 1].text in (")", "..."))


def attachments(tokens: Sequence[Token]) -> Iterator[tuple[str, range]]:
    """The kind of each, and its tokens with any comma before them."""
    stop = 0
    for at in outermost(tokens):
        if at >= stop and tokens[at].kind == "metadata_name":
            if tokens[at + 1].kind == "metadata":
                stop = at + 2
            else:
                stop = closer(tokens, next(each for each in range(at, len(tokens)) if tokens[each].text in "({")) + 1
            yield tokens[at].text, range(at - (tokens[at - 1].text == ","), stop)


def attribute_runs(tokens: Sequence[Token], place: range, wanted: Callable[[Token], bool]) -> Iterator[range]:
    """The tokens of each attribute in `place` whose first token is `wanted`."""
    for at in outermost(tokens, place.start, place.stop):
        is_value = tokens[at].kind == "string" and tokens[at - 1].text == "="
        if not is_value and wanted(tokens[at]):
            following = tokens[at + 1].text if at + 1 < place.stop else ""
            if following == "(":
                yield range(at, closer(tokens, at + 1) + 1)
            else:
                yield range(at, at + (3 if following == "=" else 2 if tokens[at].text == "align" else 1))


def without(text: str, tokens: Sequence[Token], run: range) -> list[Edit]:
    """Deletes the tokens of `run`, each with the blanks before it. Comments and line ends among them stay."""
    edits: list[Edit] = []
    for at in run:
        start = tokens[at].start
        if at and not text[tokens[at - 1].end : start].strip(" \t"):
            start = tokens[at - 1].end
        if edits and edits[-1].end == start:
            start = edits.pop().start
        edits.append(Edit(start, tokens[at].end, ""))
    if run.stop < len(tokens) and tokens[run.stop].start == edits[-1].end and tokens[run.stop].kind != "punctuation":
        # In `ptr captures(address)noundef`, the neighbours must not run together.
        edits[-1] = edits[-1]._replace(text=" ")
    return edits


def without_items(text: str, tokens: Sequence[Token], items: Sequence[range], lost: Collection[int]) -> list[Edit]:
    """Deletes items of a list. Each goes with the comma before it, or with the one after it while it is the first."""
    edits = []
    for earlier, number in enumerate(sorted(lost)):
        start, stop = items[number].start, items[number].stop
        run = range(start - 1, stop) if number > earlier else range(start, stop + (number + 1 < len(items)))
        edits += without(text, tokens, run)
        if (
            number == earlier
            and number + 1 not in lost
            and tokens[items[0].start - 1].end == tokens[items[0].start].start
        ):
            # The item that is now the first stands against the bracket, as the old one did.
            last = edits.pop()
            edits.append(Edit(last.start, last.end + len(_matched(_BLANKS, text, last.end)), ""))
    return edits


def without_lines(text: str, spans: Iterable[Span]) -> list[Edit]:
    """Deletes stretches of text, each with the comment beside it and the lines that it leaves blank.

    Of the blank lines above and below, one set stays.
    """
    joined: list[Span] = []
    for start, end in sorted(spans):
        end += len(_matched(_TRAILING_COMMENT, text, end))
        gap = text[joined[-1][1] : start] if joined else "."
        # A blank line between two deleted stretches may be all that parts their neighbours.
        if not gap.strip() and (len(LINE_END.findall(gap)) < 2 or _follows_blank_line(text, joined[-1][0])):
            start, end = joined[-1][0], max(joined.pop()[1], end)
        joined.append((start, end))
    edits: list[Edit] = []
    for start, end in joined:
        indentation = _indentation(text, start)
        end += len(_matched(_BLANKS, text, end))
        if indentation is not None and ((line_end := _matched(LINE_END, text, end)) or end == len(text)):
            start, end = start - len(indentation), end + len(line_end)
            if _follows_blank_line(text, start):
                end += len(_matched(_BLANK_LINES, text, end))
                if text[end : end + 1] in "}":
                    above = len(text[:start].rstrip())
                    above += len(_matched(_BLANKS, text, above))
                    start = max(above + len(_matched(LINE_END, text, above)), edits[-1].end if edits else 0)
        edits.append(Edit(start, end, ""))
    return edits


def _follows_blank_line(text: str, start: int) -> bool:
    first = start
    while first and text[first - 1] in " \t\r\n\ufeff":
        first -= 1
    return first == 0 or len(LINE_END.findall(text, first, start)) > 1


def outermost_edits(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """In the order of the text, without those that touch only text which another replaces."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.start < edit.end, -edit.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
        elif edit.end > kept[-1].end:
            # Two deletions can share the blanks between them.
            kept.append(edit._replace(start=kept[-1].end))
    return tuple(kept)


def block_start(body: Body, block: int) -> int:
    """Where its label, or else its first debug record or instruction, stands."""
    _, first, _, label = body.blocks[block]
    return (
        label[0] if label else next((each.start for each in body.records if each.before == first), body.starts[first])
    )


def label_before(text: str, start: int, name: str, newline: str) -> Edit:
    """On a line of its own, if the statement at `start` starts one."""
    if (indentation := _indentation(text, start)) is None:
        return Edit(start, start, f"{name[1:]}: ")
    return Edit(start - len(indentation), start - len(indentation), f"{name[1:]}:{newline}")


def _indentation(text: str, start: int) -> str | None:
    """None where something else stands before `start` on its line."""
    first = start
    while first and text[first - 1] in " \t":
        first -= 1
    return text[first:start] if text[first - 1 : first] in "\r\n\ufeff" else None


def inserted(text: str, start: int, statements: Sequence[str], newline: str) -> Edit:
    """Puts statements before the one at `start`, laid out as it is."""
    indentation = _indentation(text, start)
    gap = " " if indentation is None else newline + indentation
    return Edit(start, start, "".join(statement + gap for statement in statements))


def replaced(text: str, span: Span, statements: Sequence[str], newline: str) -> Edit:
    """Replaces a statement with any number of others. Its comments stay, and a line left blank goes."""
    (start, end), indentation = span, _indentation(text, span[0])
    line_break = newline + (indentation or "")
    comments = [token.text + line_break for token in scan(text, start, end, comments=True) if token.kind == "comment"]
    # Punctuation alone may have kept the old statement apart from its neighbours.
    before, after = (" " * bool(neighbour.strip()) for neighbour in (text[start - 1 : start], text[end : end + 1]))
    if statements or comments:
        new = "".join(comments) + (" " if indentation is None else line_break).join(statements)
        return Edit(start, end, before + new + after)
    end += len(_matched(_BLANKS, text, end))
    if indentation is not None and (line_end := _matched(LINE_END, text, end)):
        return Edit(start - len(indentation), end + len(line_end), "")
    return Edit(start, end, before)


def line_after(document: Document, entity: Entity, statement: str) -> Edit:
    """Puts a top-level statement on a new line after `entity` and the comment beside it. Offsets are absolute."""
    end = entity.body.closing + 1 if entity.kind == "function" else entity.statements[0].end
    end += document.start_of(entity) + len(_matched(_TRAILING_COMMENT, entity.text, end))
    return Edit(end, end, document.newline + statement)


def _matched(pattern: re.Pattern[str], text: str, start: int) -> str:
    match = pattern.match(text, start)
    return match[0] if match else ""
