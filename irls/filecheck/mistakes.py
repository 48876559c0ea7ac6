"""Warnings about lines that look as if they check something, and do not.

FileCheck takes whatever is not exactly a directive for a comment, so the test passes. Prose must stay free of warnings:
a line counts only where its first word is a directive but for one slip, or has a suffix that only a directive has.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice

from irls.filecheck.directives import SUFFIX, SUFFIXES
from irls.filecheck.testfile import TestFile
from irls.ir.words import OPCODES
from irls.text import Edit, Fix, Note, Problem

_FIRST_WORD = re.compile(
    r"(?:^\ufeff?|[\r\n])[ \t]*+;[; \t]*+"
    rf"(?P<word>[A-Za-z][-\w]*+(?:[ :]-?{SUFFIX}(?=:)|:-{SUFFIX}\b)?)(?P<modifier>\{{LITERAL\}})?(?P<rest>[^\r\n]*)",
    re.ASCII,
)
_SUFFIXED = re.compile(rf"(.+?)(-{SUFFIX})?")
_STRAY_COLON = re.compile(r"[ \t]+:|[;.](?=\s)")
_IR_SIGN = re.compile(r"\[\[|\{\{|[%@!#][\w.]|\b(?:i\d+|ptr|void|label|float|double)\b")
_IR_START = re.compile(r"""\s+(?:[%@!][-\w.]+(?: =|\(|$)|\[\[|\{\{|[}\]]$|[\w.]+:$|unreachable$)""")
_STATEMENTS = frozenset({*OPCODES, "define", "declare", "attributes", "tail"})
_SWITCHED_OFF = re.compile(r"TODO|FIX|XXX|DISABLE|NOTE|XFAIL|SKIP|DONT|OLD|^COM\b|^(?:X|NO|NOT|FAIL|BUG)[-_]?CHECK")
_LIT_WORDS = ("RUN", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE", "REDEFINE")
_MOST_UNDEFINED, _MOST_IDLE = 100, 2
_NEARBY = 50
"""How many of the definitions above an undefined variable it may be a slip of."""


def _one_slip_apart(one: str, other: str) -> bool:
    """A letter is missing, added or wrong, or two are swapped."""
    at = next((n for n, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return abs(len(one) - len(other)) <= 1
    one, other = one[at:], other[at:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one == other[1::-1] + other[2:]


def _meant_suffix(typed: str) -> str | None:
    if count := re.fullmatch(r"COUNT[-_]?(\d+)", typed):
        return f"COUNT-{count[1]}"
    # NO, NOP and DAGS may well be part of a prefix.
    slips = (each for each in SUFFIXES if typed == each or (len(each) > 3 and _one_slip_apart(typed, each)))
    return next(slips, None) or next((each for each in SUFFIXES if sorted(typed) == sorted(each)), None)


def _meant(word: str, prefixes: Iterable[str]) -> str | None:
    """The directive that `word` is, but for a slip."""
    stem, suffix = _SUFFIXED.fullmatch(word).groups("")  # type: ignore[union-attr]
    for prefix in sorted(prefixes, key=len, reverse=True):
        if word.startswith(prefix) and (found := _meant_suffix(word[len(prefix) :].lstrip("-_ :").upper())):
            return f"{prefix}-{found}"
        if word.rstrip("-_") == prefix:
            return prefix
    for prefix in prefixes:
        # SSE2 and SSE3 are no slips of each other, and neither are CHECK and CHECKA.
        is_wordy = len(prefix) > 4 and re.sub(r"\d", "", stem) != re.sub(r"\d", "", prefix)
        if is_wordy and (stem.isupper() or suffix) and _one_slip_apart(stem.upper(), prefix.upper()):
            return prefix + suffix
    return None


def _reads_as_pattern(rest: str) -> bool:
    first = next(iter(rest.split()), "")
    return bool(_IR_START.match(rest) or (first in _STATEMENTS and _IR_SIGN.search(rest)))


def _misspelt(line: re.Match[str], meant: str) -> Problem:
    word, (start, end) = line["word"], line.span("word")
    colon = "" if line["rest"][:1] == ":" or line["modifier"] else ":"
    message = f"`{word}` is no directive, so this line checks nothing. Did you mean `{meant}`?"
    fix = Fix(f"Change to {meant}", (Edit(start, end, meant + colon),))
    return Problem(start, end, "check-misspelt", message, "warning", fixes=(fix,))


def _without_colon(line: re.Match[str]) -> Problem:
    at, stray = line.start("rest"), _STRAY_COLON.match(line["rest"])
    fix = Fix("Add the colon", (Edit(at, at + (stray.end() if stray else 0), ":"),))
    effect = "is never run" if line["word"] == "RUN" else "checks nothing"
    message = f"`{line['word']}` needs a colon straight after it. Without one this line {effect}"
    return Problem(*line.span("word"), "check-missing-colon", message, "warning", fixes=(fix,))


def _unused(test: TestFile, prefix: str, lines: list[re.Match[str]]) -> Problem:
    what = "this line checks" if len(lines) == 1 else f"its {len(lines)} lines check"
    message = f"No RUN line gives FileCheck the prefix `{prefix}`, so {what} nothing"
    spans = [(line.start("word"), line.start("word") + len(prefix)) for line in lines]
    fixes = tuple(
        Fix(f"Change the prefix to {other}", tuple(Edit(*span, other) for span in spans))
        for other in get_close_matches(prefix, test.prefixes, 1)
    )
    return Problem(*spans[0], "check-unused-prefix", message, "warning", fixes=fixes)


def _dead_lines(test: TestFile) -> Iterator[Problem]:
    live = {directive.start for directive in test.directives}
    foreign: dict[str, list[re.Match[str]]] = {}
    for line in _FIRST_WORD.finditer(test.text):
        word, rest = line["word"], line["rest"]
        if line.start("word") in live and ":" not in word:
            continue
        stem, suffix = _SUFFIXED.fullmatch(word).groups("")  # type: ignore[union-attr]
        if word == "RUN" and rest[:1] != ":" and "%s" in rest and ":" not in rest.split()[0][1:]:
            yield _without_colon(line)
        elif stem in test.prefixes:
            if suffix or re.match(r"[ \t]+:|;", rest) or _reads_as_pattern(rest):
                yield _without_colon(line)
        elif word not in (*_LIT_WORDS, *test.comment_prefixes) and (rest[:1] == ":" or ":" in word or suffix):
            foreign.setdefault(stem, []).append(line)
    for stem, lines in foreign.items():
        yield from _foreign_prefix(test, stem, lines)


def _foreign_prefix(test: TestFile, stem: str, lines: list[re.Match[str]]) -> Iterator[Problem]:
    """A RUN line that is switched off may name it, and then its lines are kept on purpose."""
    if _SWITCHED_OFF.search(stem) or re.search(rf"prefix(?:es)?[= ][-\w,]*\b{re.escape(stem)}(?![-\w])", test.text):
        return
    meant = [_meant(line["word"], test.prefixes) for line in lines]
    # Many lines of one spelling are a prefix of their own, unless the slip is in the suffix.
    is_slip = len(lines) <= 2 or any(
        stem.startswith(each) and stem[len(each) :].lstrip("-_ :") for each in test.prefixes
    )
    if all(meant) and is_slip and (test.script.is_known or all(each != stem and "-" in str(each) for each in meant)):
        yield from (_misspelt(line, str(each)) for line, each in zip(lines, meant, strict=True))
    elif test.script.is_known and test.script.runs and (lines := [line for line in lines if line["rest"][:1] == ":"]):
        has_suffix = any(line["word"] != stem for line in lines)
        is_kin = stem.startswith(("CHECK", *(f"{each}-" for each in test.prefixes)))
        has_patterns = stem.isupper() and all(_reads_as_pattern(line["rest"][1:]) for line in lines)
        if has_suffix or is_kin or has_patterns:
            yield _unused(test, stem, lines)


def _idle_prefixes(test: TestFile) -> Iterator[Problem]:
    """Each once. A test with many has never passed, unless its suite gives FileCheck `--allow-unused-prefixes`."""
    written, reported = {directive.prefix for directive in test.directives}, set[str]()
    suite_allows = len(set(test.prefixes) - written) > _MOST_IDLE
    for call in test.script.calls:
        idle = [word for word in call.prefixes if word.text not in written]
        if [word.text for word in call.prefixes] == ["CHECK"] and "implicit-check-not" in call.flags:
            continue
        is_allowed = (suite_allows or "allow-unused-prefixes" in call.flags) and len(idle) < len(call.prefixes)
        for word in idle if call.is_known and not is_allowed else ():
            if word.text not in reported:
                reported.add(word.text)
                message = f"No directive has the prefix `{word.text}`, which FileCheck takes for an error"
                yield Problem(word.start, word.end, "check-no-directive", message, "warning")


def _undefined_variables(test: TestFile) -> Iterator[Problem]:
    variables = test.variables
    if not variables.undefined:
        return
    defined = [name for name in variables.definitions if name.defines]
    for name, call in islice(variables.undefined.items(), _MOST_UNDEFINED):
        prefixes = ",".join(word.text for word in call.prefixes)
        message = f"`{name.text}` is not defined before this use" + f" when FileCheck runs with {prefixes}" * (
            len(test.calls) > 1
        )
        alike = [each for each in defined if each.text == name.text]
        nearest = sorted(alike, key=lambda each: abs(each.start - name.start))[:1]
        notes = tuple(Note("This definition does not reach it", each.start, each.end) for each in nearest)
        above = [] if alike else [each.text for each in defined if each.start < name.start][-_NEARBY:]
        fixes = tuple(
            Fix(f"Change to {other}", (Edit(name.start, name.end, other),))
            for other in get_close_matches(name.text, above, 1)
        )
        yield Problem(name.start, name.end, "check-undefined-variable", message, "warning", notes, fixes)


def mistakes(test: TestFile) -> list[Problem]:
    return [*_dead_lines(test), *_idle_prefixes(test), *_undefined_variables(test)]
