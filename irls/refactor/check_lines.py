"""Carries new names into the CHECK and RUN lines of a test, and says which lines it had to leave.

LLVM prints numbered values consecutively, whatever the input has. So a number in a pattern is changed only where the
patterns of that function are seen to count as the input does, with its gaps or without them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from irls import filecheck
from irls.document import Document, Module
from irls.filecheck.directives import VARIABLE_NAME, Directive, Name
from irls.filecheck.mentions import Mention, Mentions, Token, tokens_in
from irls.grammar.entity import Entity
from irls.ir.values import bare, is_numbered, spell_name
from irls.names import Symbol
from irls.refactor.numbering import definitions
from irls.refactor.result import Change, Refusal
from irls.text import Edit

_MOST_LISTED = 5
_SORTED_PAIR = re.compile(r"\b(?:No|May|Partial|Must)Alias\b")
_SORTING_PASS = re.compile(r"\b(?:mergefunc|called-value-propagation|print-callgraph)\b")
_PLACE = re.compile(
    r"(?:\[\[#?@LINE(?P<by> *[-+] *\d+)?\]\]|(?:<stdin>|\.ll|\]\]|\}\}|^\s*):(?P<line>\d+))"
    r":(?P<column>\d+): *(?:error|warning)"
)
_Outcome = Edit | int
"""An edit, or the offset of something that may need one."""


def _changes_order(token: Token, new: str) -> bool:
    """`aa-eval` prints the two pointers of a pair in the order of their names."""
    pattern = token.directive.pattern
    if not _SORTED_PAIR.search(pattern) or "<->" in pattern:
        return False
    others = (each.text for each in tokens_in(token.directive) if each.text[0] in "%@" and each.text != token.text)
    return any((token.text < other) != (new < other) for other in others)


def _respelled(mention: Mention, new: str) -> _Outcome:
    token, text = mention.token, new[1:]
    if _changes_order(token, new):
        return mention.start
    is_whole = mention.end - mention.start >= len(token.text) - 1
    if not mention.is_sure or ('"' in new and (token.in_regex or not is_whole or token.text[0] not in "%@$")):
        return mention.start
    return Edit(mention.start, mention.end, text.replace("$", r"\$") if token.in_regex else text)


def _shortened(mentions: Mentions, symbol: Symbol, new: str) -> Iterator[_Outcome]:
    """A pattern may hold only a part of a name: `@test` matches `@test_one`, and so does `_one{{.*}}`."""
    old = symbol.name
    for directive, subjects in mentions.subjects.items():
        if not subjects or (symbol.function or mentions.document.module_of(subjects[0]).find(old)) not in subjects:
            continue
        for token in tokens_in(directive):
            is_open = not token.after or token.after.startswith(("{{", "[[")) or token.in_regex
            if not is_open or token.text in (old, old[1:]) or new.startswith(token.text):
                continue
            is_label = directive.kind == "LABEL" and not symbol.function
            if old.startswith(token.text) or (is_label and token.text in old and not token.before.strip()):
                if is_label and directive not in mentions.labels and not token.after and '"' not in new:
                    yield Edit(token.start, token.start + len(token.text), new[token.text[0] != "@" :])
                elif not mentions.at(token.start):
                    yield token.start


def _in_commands(test: filecheck.TestFile, old: str, new: str) -> Iterator[_Outcome]:
    """Options name functions, as in `-func=f` or `-implicit-check-not=@f`."""
    name = re.compile(rf"(?<![-\w$./%])@?({re.escape(bare(old))})(?![-\w$./<(])")
    for run in test.script.runs:
        programs = set(run.programs)
        for word in (word for command in run.commands for word in command if word not in programs):
            if re.match(r"--?(?:passes|p|check-prefix(?:es)?|aa-pipeline|m[a-z]+)=", word.text):
                continue
            for found in name.finditer(test.text, word.start, word.end):
                is_value = found[0][0] == "@" or "=" in test.text[word.start : found.start()]
                yield Edit(*found.span(1), new[1:]) if is_value and re.fullmatch(r".[\w.]+", new) else found.start()


def _in_filters(test: filecheck.TestFile, old: str, new: str) -> Iterator[int]:
    """An option may choose symbols by how their names start, as in `-exclude-prefixes=my_`."""
    for word in (word for run in test.script.runs for command in run.commands for word in command):
        option, _, values = word.text.partition("=")
        if "prefix" in option and "check-" not in option and "comment-" not in option:
            starts = filter(None, values.split(","))
            yield from (word.start for each in starts if bare(old).startswith(each) != bare(new).startswith(each))


def _in_order(test: filecheck.TestFile, module: Module, old: str, new: str) -> Iterator[int]:
    """Some passes take or print functions in the order of their names."""
    others = [each.name for each in module.functions if each.name != old]
    if any((old < other) != (new < other) for other in others):
        yield from (run.start for run in test.script.runs if _SORTING_PASS.search(test.text, run.start, run.end))


def _named(mentions: Mentions, module: Module, symbol: Symbol, new: str) -> Iterator[_Outcome]:
    document = mentions.document
    is_shared = not symbol.function and any(each is not module and each.find(symbol.name) for each in document.modules)
    found = mentions.of(symbol)
    for mention in found:
        placed = document.entity_at(mention.start) if is_shared else None
        holder = document.module_of(placed[0]) if placed else module
        if holder is module:
            yield _respelled(mention, new)
        elif not holder.find(symbol.name):
            yield mention.start
    taken = {mention.token.start for mention in found}
    yield from (each for each in _shortened(mentions, symbol, new) if _start(each) not in taken)
    if not symbol.function:
        yield from _in_filters(mentions.test, symbol.name, new)
    if symbol.name[0] == "@":
        yield from _in_commands(mentions.test, symbol.name, new)
        yield from _in_order(mentions.test, module, symbol.name, new)


def _start(outcome: _Outcome) -> int:
    return outcome if isinstance(outcome, int) else outcome.start


def _consecutive(names: Sequence[str]) -> list[str]:
    numbers = count()
    return [f"%{next(numbers)}" if is_numbered(name) else name for name in names]


def _number(token: Token) -> str | None:
    is_label = token.after[:1] == ":" and not token.before.strip()
    return (
        found[0].rjust(len(found[1]) + 1, "%")
        if (found := re.fullmatch(r"%?(\d+)", token.text)) and (is_label or token.text[0] == "%")
        else None
    )


def _fits(function: Entity, token: Token, name: str | None) -> bool:
    """Whether the pattern uses the number as the input uses `name`: for a block, or for a result of that opcode."""
    body = function.body
    if name is None or token.text[0] != "%":
        return name in body.labels
    if (defined := re.match(r"\s*=\s*(?:(?:must|no)?tail )?([a-z_]+)", token.after)) is None:
        return True
    return name in body.defs and body.instructions[body.defs[name]].op == defined[1]


def _numbered(mentions: Mentions, function: Entity, old: Sequence[str], new: Sequence[str]) -> Iterator[_Outcome]:
    directives = (each for each, subjects in mentions.subjects.items() if function in subjects[:1])
    numbers = {token: number for each in directives for token in tokens_in(each) if (number := _number(token))}
    printed = dict(zip(old, _consecutive(new), strict=True))
    for counted in _consecutive(old), old:
        meant: Mapping[str, str] = dict(zip(counted, old, strict=True))
        if all(_fits(function, token, meant.get(number)) for token, number in numbers.items()):
            for token, number in numbers.items():
                if (now := printed[meant[number]]) != number:
                    yield Edit(token.start, token.start + len(token.text), now[token.text[0] != "%" :])
            return
    if _consecutive(old) != _consecutive(new):
        yield from (token.start for token in numbers)


def _entry_label(mentions: Mentions, function: Entity, name: str) -> Iterator[_Outcome]:
    """LLVM prints no label for a numbered entry block. With a name, it comes between a header and its NEXT line."""
    test, document = mentions.test, mentions.document
    firsts: list[tuple[Directive, set[str]]] = []
    for label, mention in mentions.labels.items():
        is_header = "define" in label.pattern or (mention.token.text[0] == "@" and mention.token.after[:1] in "({")
        if is_header and mentions.function_of(mention) is function:
            for prefixes in ({word.text for word in call.prefixes} for call in test.calls):
                later = (each for each in test.directives if each.start > label.start and each.prefix in prefixes)
                first = next((each for each in later if each.kind != "SAME"), None)
                firsts += [(first, prefixes)] if label.prefix in prefixes and first and first.kind == "NEXT" else []
    for first, prefixes in firsts:
        margin = document.slice(document.offset(document.position(first.start)[0]), first.start)
        is_doubled = any(other != first and (other.prefix in prefixes or first.prefix in its) for other, its in firsts)
        if is_doubled or margin.strip("; \t") or '"' in name:
            yield first.start
        else:
            yield Edit(first.start, first.start, f"{first.prefix}-NEXT:  {name[1:]}:{document.newline}{margin}")


def _places(document: Document, edits: Sequence[Edit]) -> Iterator[Edit]:
    """A test of an error quotes its line and column, which edits before it move. LLVM counts columns in bytes."""
    test = filecheck.read(document)
    places = [(each, found) for each in (test.directives if test else ()) for found in _PLACE.finditer(each.pattern)]
    after = document.edit(*edits) if places else document

    def moved(offset: int) -> tuple[int, int]:
        growth = sum(len(text) - (end - start) for start, end, text in edits if end <= offset)
        return after.position(offset + growth, "utf-8")

    for directive, found in places:
        own, by = document.position(directive.start)[0], int((found["by"] or "0").replace(" ", ""))
        was = int(found["line"]) - 1 if found["line"] else own + by, int(found["column"]) - 1
        if min(was) < 0 or document.position(offset := document.offset(*was, "utf-8"), "utf-8") != was:
            continue
        line, column = moved(offset)
        now = {"line": line + 1, "by": line - moved(directive.start)[0], "column": column + 1}
        for group, value in now.items():
            if found[group] and int(found[group].replace(" ", "")) != value:
                start, end = (directive.pattern_start + at for at in found.span(group))
                yield Edit(start, end, f"{value:+}" if group == "by" else str(value))


def _finished(document: Document, change: Change, outcomes: Sequence[_Outcome]) -> Change:
    edits = {each for each in outcomes if isinstance(each, Edit)}
    # A directive that stands outside a comment is IR too.
    edits = {each for each in edits if not any(a < each.end and each.start < b for a, b, _ in change.edits)}
    edits.update(list(_places(document, [*change.edits, *edits])))
    left = sorted({document.position(each)[0] + 1 for each in outcomes if isinstance(each, int)})
    caveat = ""
    if left:
        lines = ", ".join(map(str, left[:_MOST_LISTED])) + f" and {len(left) - _MOST_LISTED} more" * (
            len(left) > _MOST_LISTED
        )
        caveat = (
            f"{change.title}: irls cannot tell how line{'s' * (len(left) > 1)} {lines} of the test should change, "
            f"and left {'them' if len(left) > 1 else 'it'}. Run the test to see whether it still passes."
        )
    return change._replace(edits=(*change.edits, *sorted(edits)), caveat=caveat)


def with_checks(document: Document, module: Module, symbol: Symbol, new: str, change: Change) -> Change:
    """`change` gives the symbol its new name in the IR."""
    if symbol.function and is_numbered(symbol.name):
        return with_numbers(document, symbol.function, change)
    if (test := filecheck.read(document)) is None or (symbol.name[0] in "#!^" and is_numbered(symbol.name)):
        # LLVM numbers attribute groups and metadata afresh when it prints them.
        return change
    mentions = Mentions(document, test)
    if is_numbered(symbol.name):
        number = re.compile(rf"{symbol.name[0]}\d")
        return _finished(document, change, [each.start for each in test.directives if number.search(each.pattern)])
    outcomes = list(_named(mentions, module, symbol, new))
    comdat = spell_name("$", bare(symbol.name))
    if symbol.name[0] == "@" and any(document.slice(start, end) == comdat for start, end, _ in change.edits):
        outcomes += _named(mentions, module, Symbol(comdat), "$" + new[1:])
    return _finished(document, change, outcomes)


def with_numbers(document: Document, function: Entity, change: Change) -> Change:
    """`change` names or renumbers values of the function, and leaves their order."""
    if not change.edits or function.kind != "function" or (test := filecheck.read(document)) is None:
        return change
    after = document.edit(*change.edits)
    edited = after.modules[document.modules.index(document.module_of(function))].find(function.name) or function
    versions = (document, function), (document if edited is function else after, edited)
    old, new = ([each.name for each in definitions(*version)] for version in versions)
    if len(old) != len(new):
        return change
    mentions, entries = Mentions(document, test), [each.body.blocks[0].name for each in (function, edited)]
    outcomes = list(_numbered(mentions, function, old, new))
    if is_numbered(entries[0]) and not is_numbered(entries[1]):
        outcomes += _entry_label(mentions, function, entries[1])
    return _finished(document, change, outcomes)


def rename_variable(document: Document, test: filecheck.TestFile, name: Name, typed: str) -> Change | Refusal:
    new = typed.strip()
    if not re.fullmatch(VARIABLE_NAME, new, re.ASCII):
        return Refusal("A FileCheck variable takes only letters, digits and `_`, and no digit first.")
    edits = tuple(Edit(each.start, each.end, new) for each in test.variables.family(name))

    def links(of: filecheck.TestFile) -> list[list[int]]:
        bound = of.variables.definitions
        rank = {each: at for at, each in enumerate(sorted(bound))}
        return [[rank[definition] for definition in bound[each]] for each in rank]

    if links(test) != links(filecheck.TestFile(document.edit(*edits).text)):
        return Refusal(f"With the name `{new}`, some use would stand for another definition than it does now.")
    return Change(f"Rename {name.text} to {new}", edits)
