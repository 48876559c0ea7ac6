"""Verifies a document: its modules, and what can only be said of its text as a whole."""

from collections.abc import Callable, Iterator

from irls import filecheck
from irls.document import Document
from irls.filecheck.mistakes import mistakes
from irls.text import Problem
from irls.verify.module import modules
from irls.verify.pasted import explained, in_utf16


def _fragment_notices(document: Document) -> Iterator[Problem]:
    for module in document.modules:
        if lacks := module.section.lacks:
            kinds = " or ".join(filter(None, [", ".join(lacks[:-1]), lacks[-1]]))
            message = (
                f"Read as a fragment, since it has no {kinds}: what is missing is unknown, and no error. "
                "If it is a whole module, pass `--no-fragment` or set `irls.fragment` to `never`"
            )
            first = module.functions[0]
            yield from document.place(first, [Problem(*first.name_span, "fragment", message, "remark")])


def check(document: Document, checkpoint: Callable[[], None] = lambda: None, *, metadata: bool = True) -> list[Problem]:
    """Every problem, with absolute spans, in the order of the text.

    `checkpoint` is called between entities, and may raise to cancel. Without `metadata`, numbered nodes are left out.
    """
    if unreadable := in_utf16(document):
        return unreadable
    problems = [*modules.check(document, checkpoint, metadata=metadata), *_fragment_notices(document)]
    test = filecheck.read(document)
    problems = [*explained(document, problems), *(mistakes(test) if test else ())]
    return sorted(problems, key=lambda problem: (problem.start, problem.end))
