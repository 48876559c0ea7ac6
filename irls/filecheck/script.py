"""The lit lines of a test: each RUN command, and the options that it gives to FileCheck.

Substitutions are not expanded. A FileCheck call that holds one, or that a substitution may hide, is marked as such.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from irls.text import Span

LIT_LINE = re.compile(r"(?<![-\w])((?:RUN|REQUIRES|UNSUPPORTED|XFAIL|(?:RE)?DEFINE|ALLOW_RETRIES):|END\.)([^\r\n]*)")
SUBSTITUTION = re.compile(r"%(?:\{[^}\s]*\}|[/:]?[\w-]+|%)")
COMMENT_PREFIXES = ("COM", "RUN")

_WORD = re.compile(r"""(?:[^\s|&;"']|"[^"]*"|'[^']*')+|[|&;]+""")
_FILECHECK = re.compile(r"(?:.*/|%)?FileCheck(?:-\d+|\.exe)?")
_OPTION = re.compile(r"--?([-a-z]+)(?:=(.*))?")
_DEFINITION = re.compile(r"""["']?-D["']?#?(?:%[#.\w]+,)?(\$?\w+)=""")
_TAKES_VALUE = frozenset("check-prefix check-prefixes comment-prefixes input-file implicit-check-not".split())
_PATH = re.compile(r"%(?:[/:]?(?:[sSp](?![A-Za-z])|[tT])|\{[/:]?[sSptT][:}])")
_WRAPPERS = frozenset("not env ! %{ %} %else".split())


class Word(NamedTuple):
    """`text` has no quotes."""

    text: str
    start: int
    end: int


class Call(NamedTuple):
    """One use of FileCheck on this file."""

    prefixes: tuple[Word, ...]
    """Where none is given, CHECK with the span of the program's name."""
    comment_prefixes: tuple[str, ...]
    defined: tuple[Word, ...]
    """By `-D`."""
    flags: frozenset[str]
    is_known: bool
    """False where a substitution may add options, or the call is meant to fail."""


class Run(NamedTuple):
    """A command, from its first `RUN:` to the end of its last line."""

    start: int
    end: int
    keywords: tuple[Span, ...]
    commands: tuple[tuple[Word, ...], ...]
    """What stands between the pipes and other operators."""

    @property
    def programs(self) -> Iterator[Word]:
        for command in self.commands:
            words = (w for w in command if w.text not in _WRAPPERS and w.text[:1] != "-" and "=" not in w.text)
            if program := next(words, None):
                yield program


class Script(NamedTuple):
    runs: tuple[Run, ...]
    calls: tuple[Call, ...]
    is_known: bool
    """False where FileCheck may be given prefixes that `calls` lack."""


def _run(lines: list[re.Match[str]]) -> Run:
    start = lines[0].start(2)
    joined = ""
    for line in lines:
        joined = joined.ljust(line.start(2) - start) + line[2].rstrip().removesuffix("\\")
    commands: list[list[Word]] = [[]]
    for word in _WORD.finditer(joined):
        if word[0][0] not in "|&;":
            commands[-1].append(Word(re.sub("[\"']", "", word[0]), start + word.start(), start + word.end()))
        elif word[0] != "&":
            commands.append([])
    keywords = tuple(line.span(1) for line in lines)
    return Run(lines[0].start(), lines[-1].end(), keywords, tuple(map(tuple, filter(None, commands))))


def _runs(text: str) -> Iterator[Run]:
    pending = []
    for line in LIT_LINE.finditer(text):
        if line[1] == "END." and not line[2].strip():
            break
        if line[1] == "RUN:":
            pending.append(line)
            if not line[2].rstrip().endswith("\\"):
                yield _run(pending)
                pending = []
    if pending:
        yield _run(pending)


def _listed(text: str, word: Word, value: str) -> Iterator[Word]:
    at = max(text.rfind(value, word.start, word.end), word.start)
    for name in re.finditer(r"[^,]+", value):
        yield Word(name[0], at + name.start(), at + name.end())


def _is_opaque(word: str) -> bool:
    return "%" in _PATH.sub("", word) or "$" in word or "`" in word


def _call(text: str, command: tuple[Word, ...], at: int) -> Call | None:
    """None where the directives are in another file."""
    prefixes, comments, defined, flags, files = list[Word](), list[str](), [], set(), []
    is_known, words = all(word.text != "not" for word in command[:at]), iter(command[at + 1 :])
    for word in words:
        if definition := _DEFINITION.match(text, word.start):
            defined.append(Word(definition[1], *definition.span(1)))
        elif option := _OPTION.fullmatch(word.text):
            name, value = option.groups()
            if value is None and name in _TAKES_VALUE:
                value = (word := next(words, word)).text
            if name in ("check-prefix", "check-prefixes"):
                prefixes += _listed(text, word, value)
                is_known &= not _is_opaque(value)
            elif name == "comment-prefixes":
                comments += value.split(",")
            elif value not in ("false", "0"):
                flags.add(name)
        elif re.fullmatch(r"\d?[<>]+", word.text):
            next(words, None)
        elif _is_opaque(word.text):
            is_known &= word.text == "%}"
        elif not re.match(r"\d?[<>]|\d$", word.text):
            files.append(word.text)
    if files and not {"%s", "%/s"} & set(files) and not files[0].startswith("%t"):
        return None
    # A file under %t is most likely a part of this one, or made from it.
    is_known &= files[:1] in (["%s"], ["%/s"])
    named = tuple(word for word in prefixes if re.fullmatch(r"[-\w]+", word.text))
    default = () if prefixes else (command[at]._replace(text="CHECK"),)
    return Call(named or default, tuple(comments) or COMMENT_PREFIXES, tuple(defined), frozenset(flags), is_known)


def read_script(text: str) -> Script:
    runs, calls, is_known = tuple(_runs(text)), [], True
    for run in runs:
        for command in run.commands:
            places = [at for at, word in enumerate(command) if _FILECHECK.fullmatch(word.text)]
            for at, stop in zip(places, [*places[1:], len(command)], strict=False):
                call = _call(text, command[:stop], at)
                calls += [call] if call else []
                # The other file may be this one, by its name.
                is_known &= call is not None and call.is_known
            if not places:
                is_known &= not any("filecheck" in word.text.lower() or "%{" in word.text for word in command)
        # A suite may have a substitution of its own for FileCheck.
        later = [word.text for word in run.programs][1:]
        is_known &= not any(name[:1] == "%" and not _FILECHECK.fullmatch(name) for name in later)
    return Script(runs, tuple(calls), is_known)
