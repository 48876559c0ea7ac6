"""What a hint means, and the part of its function's explanation that says why it holds."""

import re
from collections.abc import Callable, Iterator

from irls.analysis.attributes.align import ALIGN
from irls.analysis.solve.function import Function
from irls.explain import reference, trails
from irls.explain.hints import REPLACEABLE, Hint
from irls.explain.report import Paragraph
from irls.explain.states import state
from irls.prose import link, say

Explain = Callable[[Function, str | None], list[Paragraph]]
"""`report.explain`, which the hints of one position can share."""

_ATTRIBUTE = re.compile(r"(\w+)(?:\(.*?\)| \d+)?")
_OPENINGS = {
    "captures": r"`captures\(|Captures |Could not rule out ",
    "align": r"(?:The result|`%.*`) (?:is \d+-aligned|has every alignment)",
}
"""Of the paragraphs on an attribute, where it is not just the attribute's name."""
_ON_ALL = r"The function is |What holds relies on "


def _attributes(hint: Hint) -> list[re.Match[str]]:
    return list(_ATTRIBUTE.finditer(hint.label.removeprefix(REPLACEABLE)))


def meaning(hint: Hint) -> Iterator[Paragraph]:
    position = hint.deduction.position
    for attribute in _attributes(hint):
        if entry := reference.describe(attribute[1], "" if position == "function" else "parameter"):
            yield Paragraph(say("`{}`, deduced: {} {}", attribute[0], entry.text, link("LangRef", entry.url)))


def _opening(word: str, on_function: bool) -> str:
    """Older spellings are explained under today's."""
    if on_function and re.fullmatch(r"memory|read\w+|\w+only", word):
        return r"`memory\("
    return _OPENINGS.get("captures" if word == "nocapture" else word, rf"(?:`[^:]*)?`{word}\b")


def reasons(function: Function, hint: Hint, explain: Explain) -> list[Paragraph]:
    """All of the explanation, where no part of it is on this attribute alone."""
    position = hint.deduction.position
    if isinstance(position, tuple):
        value = function.body.instructions[position[0]].args[position[1]]
        said = say("The argument {} here.", state(function.node.values.of(value, position[0]), ALIGN))
        return [Paragraph(said, trails.origin(function, [ALIGN], value, position[0]))]
    paragraphs = explain(function, function.header.parameters[position].name if isinstance(position, int) else None)
    own = "|".join(_opening(attribute[1], position == "function") for attribute in _attributes(hint))
    if not any(re.match(own, paragraph.text) for paragraph in paragraphs):
        return paragraphs
    return [paragraph for paragraph in paragraphs if re.match(f"{own}|{_ON_ALL}", paragraph.text)]
