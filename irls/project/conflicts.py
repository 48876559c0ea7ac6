"""The diagnostics of linking: two strong definitions, and a declaration that disagrees with its definition.

They are warnings, since each file is valid by itself, and only the user knows that these files make one program.
"""

import os
from collections.abc import Callable, Iterator

from irls.document import Document
from irls.project.index import Claim
from irls.project.link import Dispute, Link
from irls.project.sources import Changed
from irls.prose import code, join, say
from irls.text import Note, Problem

_MOST_NOTES = 4


def _notes(link: Link, dispute: Dispute, document_of: Callable[[str], Document]) -> Iterator[Note]:
    for tag in dispute.others[:_MOST_NOTES]:
        try:
            document = document_of(tag)
        except Changed:
            continue
        entity, symbol = document.modules[0].symbols[dispute.name], link.index(tag).symbols[dispute.name]
        verb = "declared" if symbol.claim is Claim.DECLARED else "defined"
        how = say(" as `{}`", symbol.interface.signature) * (not dispute.is_duplicate)
        spot = document.spot(link.paths[tag], entity, entity.name_span)
        yield Note(say("It is {} here{}.", verb, how), 0, 0, spot=spot)


def _wording(link: Link, tag: str, dispute: Dispute) -> tuple[str, str]:
    name, is_duplicate, others = dispute
    own, first = (link.index(each).symbols[name] for each in (tag, others[0]))
    files = join(" and ", (code(os.path.basename(link.paths[each])) for each in others[:2]))
    files += f" and {len(others) - 2} more" * (len(others) > 2)
    if is_duplicate:
        where = "also defined in" if own.claim is Claim.STRONG else "defined in each of"
        outcome = "so the files do not link, and no other file gets a fact from it"
        return "duplicate-symbol", say("`{}` is {} {}, {}", name, where, files, outcome)
    verbs = ["declared" if each.claim is Claim.DECLARED else "defined" for each in (own, first)]
    here, there = own.interface.signature, first.interface.signature
    template = say("`{}` is {} here as `{}`, but {} in {} as `{}`", name, verbs[0], here, verbs[1], files, there)
    return "declaration-mismatch", template + ", so no fact passes between them"


def conflicts(link: Link, tag: str, document: Document, document_of: Callable[[str], Document]) -> list[Problem]:
    """Of one file, with absolute spans."""
    found = []
    for dispute in link.disputes(tag):
        entity, notes = document.modules[0].symbols[dispute.name], tuple(_notes(link, dispute, document_of))
        found += document.place(entity, [Problem(*entity.name_span, *_wording(link, tag, dispute), "warning", notes)])
    return found
