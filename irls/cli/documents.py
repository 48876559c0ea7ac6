"""A command's input as a document. A large one is read on every core."""

from contextlib import closing
from functools import partial

from irls import ahead
from irls.cli import files
from irls.document import Document
from irls.settings import Settings


def read(path: str, settings: Settings, *, analyses: bool = True) -> Document:
    """With `analyses`, this process begins them while it waits for the others."""
    document, meanwhile = Document.parse(files.read(path, settings.llvm_bin), settings), None
    if ahead.is_repaid(document):
        if analyses:
            from irls.engine import prepare

            meanwhile = partial(prepare, document, settings)
        with closing(ahead.ReadAhead(document, settings)) as reader:
            reader.code(lambda: None, meanwhile)
            reader.metadata(lambda: None)
    return document
