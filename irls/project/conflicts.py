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
from irls.text import Note, Problem, Span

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


def _problem(link: Link, tag: str, dispute: Dispute, span: Span, notes: tuple[Note, ...]) -> Problem:
    name, is_duplicate, others = dispute
    own, first = (link.index(each).symbols[name] for each in (tag, others[0]))
    files = join(" and ", (code(os.path.basename(link.paths[each])) for each in others[:2]))
    files += f" and {len(others) - 2} more" * (len(others) > 2)
    if is_duplicate:
        where = "also defined in" if own.claim is Claim.STRONG else "defined in each of"
        message = say("`{}` is {} {}, so the files do not link, and it gives no other file a fact", name, where, files)
        return Problem(*span, "duplicate-symbol", message, "warning", notes)
    here, there = ("declared" if each.claim is Claim.DECLARED else "defined" for each in (own, first))
    message = say("`{}` is {} here as `{}`, but {} in {} ", name, here, own.interface.signature, there, files)
    message += say("as `{}`, so no fact passes between them", first.interface.signature)
    return Problem(*span, "declaration-mismatch", message, "warning", notes)


def conflicts(link: Link, tag: str, document: Document, document_of: Callable[[str], Document]) -> list[Problem]:
    """Of one file, with absolute spans."""
    found = []
    for dispute in link.disputes(tag):
        entity, notes = document.modules[0].symbols[dispute.name], tuple(_notes(link, dispute, document_of))
        found += document.place(entity, [_problem(link, tag, dispute, entity.name_span, notes)])
    return found
