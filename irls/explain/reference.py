"""What the words of LLVM IR mean, from `reference.toml`, each with its place in the LangRef."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from irls.ir.intrinsics import family, is_intrinsic
from irls.prose import marked

LANGREF = "https://llvm.org/docs/LangRef.html"


class Entry(NamedTuple):
    word: str
    kind: str
    text: str
    anchor: str

    @property
    def url(self) -> str:
        return f"{LANGREF}#{self.anchor}"


@cache
def entries() -> dict[tuple[str, str], Entry]:
    """By word and by where it has that meaning: after an opcode, on a `parameter`, or with "" anywhere else."""
    topics = tomllib.loads(files("irls.explain").joinpath("reference.toml").read_text("utf-8"))["topic"]
    return {
        (word, within): Entry(word, topic["kind"], marked(text), topic["anchor"].format(_slug(word)))
        for topic in topics
        for word, text in topic["words"].items()
        for within in topic.get("within", [""])
    }


def _slug(word: str) -> str:
    return re.sub(r"[._]", "-", word.lstrip("@!#")).lower()


def describe(word: str, within: str = "") -> Entry | None:
    """An intrinsic may carry its type suffixes."""
    known = entries()
    if re.fullmatch(r"i[0-9]{1,7}", word):
        text = f"An integer of width {int(word[1:])}. Instructions, not types, say whether it is signed."
        return Entry(word, "type", text, "integer-type")
    if re.fullmatch(r"b[0-9]{1,7}", word):
        text = f"{int(word[1:])} bits as memory holds them. Each may be poison, or part of a pointer."
        return Entry(word, "type", text, "type-system")
    if word[:1] in ("+", "-"):
        word = "+" + word[1:].partition("(")[0]
    if (word, "") not in known and is_intrinsic(word):
        word = f"@llvm.{family(word)}"
    return known.get((word, within)) or known.get((word, ""))
