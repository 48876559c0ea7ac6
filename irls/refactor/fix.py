"""Applies every safe edit until none is left.

Each pass reads a fresh analysis of the text it edits, so no edit rests on a fact that another has made stale. The
result is verified once, as a whole: a check for each function would cost the size of the module each time.
"""

from collections.abc import Callable, Collection, Iterable

from irls import verify
from irls.document import Document
from irls.engine import Analysis, analyse
from irls.grammar.entity import Entity
from irls.refactor.alignment import alignment_edits
from irls.refactor.attributes import attribute_edits
from irls.refactor.heap_to_stack import promotion_edits
from irls.refactor.renumber import naming, renumbering
from irls.refactor.result import Change, Refusal
from irls.settings import Settings
from irls.text import Edit

_PASSES: dict[str, Callable[[Analysis, Iterable[Entity]], list[Edit]]] = {
    # In this order each feeds the next: an alloca has a known alignment, and a function without `free` is `nofree`.
    "heap-to-stack": promotion_edits,
    "alignment": alignment_edits,
    "attributes": attribute_edits,
}
_NAMING = {"names": naming, "renumber": renumbering}
DEFAULT_KINDS = tuple(_PASSES)
KINDS = (*_PASSES, *_NAMING)

_MOST_ROUNDS = 100
"""Each round only strengthens the text, and two or three settle it. The bound turns a fault in irls into a refusal."""


def _functions(document: Document) -> list[Entity]:
    return [entity for module in document.modules if module.checked for entity in module.functions]


def _settled(document: Document, settings: Settings, kinds: Collection[str]) -> Document | Refusal:
    passes = [edits_of for kind, edits_of in _PASSES.items() if kind in kinds]
    analysis: Analysis | None = None
    for _ in range(_MOST_ROUNDS):
        before = document
        for edits_of in passes:
            if analysis is None or analysis.document is not document:
                analysis = analyse(document, settings)
            document = document.edit(*edits_of(analysis, _functions(document)))
        if document is before:
            return document
    return Refusal("The edits do not settle. This is a fault in irls.")


def fix_all(
    document: Document,
    settings: Settings,
    kinds: Collection[str] = DEFAULT_KINDS,
    warn: Callable[[str], object] | None = None,
) -> Document | Refusal:
    """`document` has no errors. A function where an edit is refused is left as it is. `warn` gets each caveat."""
    result = _settled(document, settings, kinds)
    if isinstance(result, Refusal):
        return result
    for kind, change_of in _NAMING.items():
        if kind in kinds:
            changes = [each for entity in _functions(result) if isinstance(each := change_of(result, entity), Change)]
            result = result.edit(*(edit for change in changes for edit in change.edits))
            for change in changes:
                if warn and change.caveat:
                    warn(change.caveat)
    if error := next((problem for problem in verify.check(result) if problem.severity == "error"), None):
        return Refusal(f"The result would have an error, which is a fault in irls: {error.message}")
    return result
