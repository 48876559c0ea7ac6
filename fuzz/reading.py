"""What the lexer, the parser and the verifier must do on any text. A failed assertion is a finding."""

from collections.abc import Iterable

from irls import api, verify
from irls.document import Document
from irls.grammar import lexer
from irls.text import Problem


def judge(document: Document, problems: Iterable[Problem]) -> None:
    for problem in problems:
        assert problem.code != "internal-error", problem.message
        for each in (problem, *problem.notes):
            assert 0 <= each.start <= each.end <= document.size, problem
        api.diagnose(document, [problem])


def read(text: str) -> tuple[Document, list[Problem]]:
    assert all(text[token.start : token.end] == token.text for token in lexer.scan(text, comments=True))
    document = Document.parse(text)
    assert document.text == text
    judge(document, problems := verify.check(document))
    return document, problems
