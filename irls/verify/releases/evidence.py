"""Which releases a module is meant for, as far as its text shows.

The forms that it uses are proof. Its producer and its old spellings only narrow that down: a newer `opt` may have
printed it since, and a linked library brings the name of its own producer along.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from irls.document import Module
from irls.ir.dialect import old_spelling, producer_of
from irls.ir.releases import EVERY_RELEASE, NEWEST, Releases, since, until
from irls.verify.releases.forms import uses_in


class Evidence(NamedTuple):
    releases: Releases
    reasons: tuple[tuple[Releases, str], ...] = ()
    """What each sign allows, and the end of a sentence that starts with "this file"."""

    def narrowed(self, releases: Releases, reason: str) -> "Evidence":
        """A sign that contradicts those before it is passed over."""
        left = self.releases & releases
        return Evidence(left, (*self.reasons, (releases, reason))) if left and left != self.releases else self

    def against(self, accepted: Releases) -> str:
        """Why none of `accepted` is meant."""
        alone = (reason for releases, reason in self.reasons if not releases & accepted)
        return next(alone, " and ".join(reason for _, reason in self.reasons))


_known: WeakKeyDictionary[Module, Evidence] = WeakKeyDictionary()


def _gather(module: Module) -> Evidence:
    texts = [entity.text for entity in module.entities]
    found, producer = Evidence(EVERY_RELEASE), producer_of(texts)
    # Metadata is left out: it is half of a file with debug info, and is read only on demand.
    code = [each for each in module.entities if each.kind != "metadata"] if not producer or producer < NEWEST else []
    uses = [use for entity in code for use in entity.cached(module.scope, uses_in)]
    for use in uses:
        found = found.narrowed(use.releases, f"has {use.subject}")
    if any(use.subject == "`ptr`" for use in uses):
        found = found.narrowed(since(15), "has `ptr`, which before LLVM 15 was only an experiment")
    if producer:
        found = found.narrowed(frozenset({min(producer, NEWEST)}), f"comes from a compiler of LLVM {producer}")
    if NEWEST in found.releases and len(found.releases) > 1 and (spelling := old_spelling(texts)):
        found = found.narrowed(until(NEWEST - 1), f"has {spelling}, as an older release prints")
    return found


def evidence_of(module: Module) -> Evidence:
    if module not in _known:
        _known[module] = _gather(module)
    return _known[module]
