"""Applies every safe edit until none is left.

Each pass reads a fresh analysis of the text it edits, so no edit rests on a fact that another has made stale. The
result is verified once, as a whole: a check for each function would cost the size of the module each time.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from irls import verify
from irls.document import Document
from irls.engine import Analysis, Linker, analyse
from irls.grammar.entity import Entity
from irls.ir.releases import NEWEST
from irls.refactor import reliance
from irls.refactor.alignment import alignment_edits
from irls.refactor.attributes import attribute_edits
from irls.refactor.declarations import declaration_edits, declarations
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
    "declarations": lambda analysis, _: declaration_edits(analysis, declarations(analysis)),
}
_NAMING = {"names": naming, "renumber": renumbering}
DEFAULT_KINDS = ("heap-to-stack", "alignment", "attributes")
KINDS = (*_PASSES, *_NAMING)

_MOST_ROUNDS = 100
"""Each round only strengthens the text, and two or three settle it. The bound turns a fault in irls into a refusal."""


def _functions(document: Document) -> list[Entity]:
    return [entity for module in document.modules if module.checked for entity in module.functions]


def _settled(
    document: Document, settings: Settings, kinds: Collection[str], linker: Linker | None, relied_on: dict[str, None]
) -> Document | Refusal:
    """`relied_on` gets the other files that an edit needs, and "" for the project as such."""
    passes = [edits_of for kind, edits_of in _PASSES.items() if kind in kinds]
    analysis: Analysis | None = None
    for _ in range(_MOST_ROUNDS):
        before = document
        for edits_of in passes:
            if analysis is None or analysis.document is not document:
                analysis = analyse(document, settings, linked=linker(document) if linker else None)
            edits = edits_of(analysis, functions := _functions(document))
            if edits and analysis.linked and (changed := set(edits) - set(edits_of(analysis.alone, functions))):
                edited = [found[0] for edit in sorted(changed) if (found := document.entity_at(edit.start))]
                relied_on.update(dict.fromkeys(["", *reliance.files_behind(analysis, edited)]))
            document = document.edit(*edits)
        if document is before:
            return document
    return Refusal("The edits do not settle. This is a fault in irls.")


def _for_its_release(document: Document, settings: Settings) -> Settings:
    """Where only older releases accept the text, nothing may be written that the newest of those cannot read."""
    newest = min((max(each.accepted) for each in verify.check(document) if each.accepted), default=NEWEST)
    return settings if settings.llvm_version or newest == NEWEST else replace(settings, llvm_version=newest)


def fix_all(
    document: Document,
    settings: Settings,
    kinds: Collection[str] = DEFAULT_KINDS,
    warn: Callable[[str], object] | None = None,
    linker: Linker | None = None,
) -> Document | Refusal:
    """`document` has no errors. A function where an edit is refused is left as it is. `warn` gets each caveat."""
    relied_on: dict[str, None] = {}
    dated = _for_its_release(document, settings)
    result = _settled(document.under(dated), dated, kinds, linker, relied_on)
    if isinstance(result, Refusal):
        return result
    result = result.under(settings)
    if warn and relied_on:
        warn(reliance.caveat(reliance.listed(list(filter(None, relied_on)))))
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
