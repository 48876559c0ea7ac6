"""A document as a test. Each part is read when it is first asked for, and a document that is no test costs nothing."""

from bisect import bisect_right
from weakref import WeakKeyDictionary

from irls.document import Document
from irls.filecheck.directives import Directive, find_directives
from irls.filecheck.script import COMMENT_PREFIXES, Call, Run, Word, read_script
from irls.filecheck.variables import Variables
from irls.lazy import cached_property

_PLAIN = Call((Word("CHECK", 0, 0),), COMMENT_PREFIXES, (), frozenset(), is_known=False)


class TestFile:
    """Offsets are absolute."""

    def __init__(self, text: str) -> None:
        self.text, self.script = text, read_script(text)
        calls = self.script.calls
        if not self.script.is_known and not any(word.text == "CHECK" for call in calls for word in call.prefixes):
            calls += (_PLAIN,)
        self.calls = calls if self.script.runs else (_PLAIN,)
        """With one for CHECK, where the RUN lines do not tell whether that is in use."""
        self.prefixes = tuple(sorted({word.text for call in self.calls for word in call.prefixes}))
        comments = {word for call in self.calls for word in call.comment_prefixes}
        self.comment_prefixes = tuple(sorted(comments.difference(self.prefixes))) or COMMENT_PREFIXES

    @cached_property
    def directives(self) -> list[Directive]:
        return list(find_directives(self.text, self.prefixes, self.comment_prefixes))

    @cached_property
    def variables(self) -> Variables:
        return Variables(self.calls, self.directives)

    def directive_at(self, offset: int) -> Directive | None:
        index = bisect_right(self.directives, offset, key=lambda each: each.start) - 1
        return self.directives[index] if index >= 0 and offset <= self.directives[index].end else None

    def run_at(self, offset: int) -> Run | None:
        """The command on whose lines the offset is."""
        for run in self.script.runs:
            if max(self.text.rfind(end, 0, run.start) for end in "\r\n") < offset <= run.end:
                return run
        return None


_read = WeakKeyDictionary[Document, TestFile]()


def read(document: Document) -> TestFile | None:
    if not document.has_test_lines:
        return None
    if (test := _read.get(document)) is None:
        test = _read[document] = TestFile(document.text)
    return test
