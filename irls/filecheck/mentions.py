"""Where the directives of a test name the functions and values of its IR.

A pattern describes a tool's output, not the input, so this is a reading by custom. A directive speaks of the function
that the last label named, or else of the one that it stands in or beside. A name that the input lacks is taken to be
made from the longest one that it has, as passes make `%x.i` and `%x1` from `%x`.
"""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from irls.document import Document
from irls.filecheck.directives import Directive, pieces
from irls.filecheck.testfile import TestFile
from irls.grammar.entity import Entity
from irls.ir import words
from irls.ir.types import PRIMITIVES, SIZED_NAME
from irls.ir.values import bare, canonical
from irls.lazy import cached_property
from irls.names import Symbol

_TOKEN = re.compile(r'[%@$!]"[^"]*"|[%@]-*[\w$.][-\w$.]*|[$!]?[\w.][\w$.]*(?:-[A-Za-z][\w$.]*)*', re.ASCII)
_MADE_FROM = re.compile(r"[._$]|(?<=\D)\d+(?=[._]|$)|(?:thread-pre-)?split\d*(?=\.|$)")
_PUT_BEFORE = re.compile(r"%ir(?:-block)?\.|%stack\.\d+\.|%?bb\.\d+\.|%not\.")
"""What machine IR puts before a name of the IR, and InstCombine before that of a value that it negates."""
_STACK_OBJECT = re.compile(r"\bid: [^,]*, name: +$")
_FROM_DEBUG_INFO = re.compile(r"\bDEBUG_(?:VALUE|LABEL): *$|\bDW_AT_\w*name\b")
_DECORATION = re.compile(r"__imp__?|\.refptr\.|\.L_?|[_.L]|l_|L_|\.\.")
"""What object formats put before a symbol."""
_HEADER = re.compile(r"\s*(?:define\b|@[^=]*$|[\w.]+:\s*(?:[#;/@].*)?$)|.*\b[Ff]unction\b(?! Attrs)")
_NOT_A_COMMENT = re.compile(r"\n(?![ \t]*;)")
_STRING = re.compile(r';.*|[@%$]"[^"\n]*"|"([^"\n]*)"')
_PRINTS_IR = re.compile(r"-stop-|-print|-debug\b|-run-pass|2>")
_CALL = re.compile(r"\b(?:call|invoke|declare)\b")
_KEYWORDS = frozenset({*words.OPCODES, *words.ATTRIBUTES, *words.GLOBAL_WORDS, *PRIMITIVES, *words.SIMPLE_CONSTANTS})
_KEYWORDS |= frozenset("define declare label ptr to x function for global constant type tail".split())


class Token(NamedTuple):
    """Something in a pattern that may be a name."""

    start: int
    text: str
    directive: Directive
    in_regex: bool

    @property
    def before(self) -> str:
        return self.directive.pattern[: self.start - self.directive.pattern_start]

    @property
    def after(self) -> str:
        return self.directive.pattern[self.start - self.directive.pattern_start + len(self.text) :]


class Mention(NamedTuple):
    """The span is that of the name, within the token and without a sigil."""

    symbol: Symbol
    start: int
    end: int
    token: Token
    is_sure: bool = True


def tokens_in(directive: Directive) -> Iterator[Token]:
    pattern = directive.pattern
    for kind, start, end in pieces(directive):
        if kind == "variable":
            start = end if pattern[start + 2] == "#" else pattern.find(":", start, end) + 1 or end
        for found in _TOKEN.finditer(pattern, start, end):
            text = found[0] if kind == "text" and found[0][0] in "%@" else found[0].rstrip(".$")
            if text.strip("%@"):
                yield Token(directive.pattern_start + found.start(), text, directive, kind != "text")


def locals_of(function: Entity) -> set[str]:
    body = function.body
    return {*body.defs, *body.labels, *body.parameter_index}


def _stems(name: str) -> Iterator[str]:
    """The name, and then those that it may be made from, longest first."""
    yield name
    yield from (name[: cut.start()] for cut in reversed(list(_MADE_FROM.finditer(name, 2))))


def _is_word(name: str) -> bool:
    """Whether it may well stand in IR without being a name."""
    return name in _KEYWORDS or SIZED_NAME.fullmatch(name) is not None or name.isdigit()


class Mentions:
    def __init__(self, document: Document, test: TestFile) -> None:
        self.document, self.test = document, test
        self._functions = [entity for module in document.modules for entity in module.functions]
        self._starts = [document.start_of(entity) for entity in self._functions]
        self._globals = {name for module in document.modules for name in module.symbols}
        self._locals: dict[Entity, Container[str]] = {}

    def _defines(self, function: Entity, name: str) -> bool:
        if function not in self._locals:
            self._locals[function] = locals_of(function)
        return name in self._locals[function]

    @cached_property
    def _blocks(self) -> set[str]:
        return {label for function in self._functions for label in function.body.labels}

    def _global(self, token: Token) -> Mention | None:
        text, start = token.text, token.start
        if text[0] in "%@$!":
            name = canonical(text)
            if '"' in text or text[0] in "%!":
                return Mention(Symbol(name), start + 1, start + len(text), token) if name in self._globals else None
            stem = next((each for each in _stems(name) if each in self._globals), None)
            return Mention(Symbol(stem), start + 1, start + len(stem), token) if stem else None
        if "." in text and "@" + text not in self._globals and "%" + text in self._blocks:
            return None  # The block `f.body` is not made from the function `@f`.
        if self._is_string(token):
            return None
        decoration = _DECORATION.match(text)
        for skipped in (0, decoration.end()) if decoration else (0,):
            whole = "@" + text[skipped:]
            for stem in _stems(whole):
                if stem in self._globals and not stem[1:].isdigit() and whole[len(stem) :][:1] in ".$":
                    is_sure = self._stands_as_symbol(token, stem[1:])
                    if is_sure or not _is_word(stem[1:]):
                        first = start + skipped
                        return Mention(Symbol(stem), first, first + len(stem) - 1, token, is_sure)
        return None

    def _is_string(self, token: Token) -> bool:
        """Whether it comes from a string of the input, as of debug info or an attribute, which a rename leaves."""
        is_quoted = token.before.endswith('"') and token.after.startswith('"')
        return bool(is_quoted or _FROM_DEBUG_INFO.search(token.before)) and token.text in self._strings

    @cached_property
    def _strings(self) -> set[str]:
        return set(_STRING.findall(self.test.text))

    @cached_property
    def _runs_llc(self) -> bool:
        return any(word.text == "llc" for run in self.test.script.runs for word in run.programs)

    @cached_property
    def _checks_assembly(self) -> bool:
        """There a `%` marks a register, or a block in a comment."""
        commands = [self.test.text[run.start : run.end] for run in self.test.script.runs]
        return bool(commands) and all(
            re.match(r".*?RUN:\s*llc\b", each) and not _PRINTS_IR.search(each) for each in commands
        )

    def _is_in_sentence(self, token: Token, function: Entity) -> bool:
        """As `exit` is in "exit count for loop:". A list of blocks is no sentence."""
        if not token.text.isalpha() or token.after[:1] == ":":
            return False
        beside = re.findall(r"(?<![^ ])([A-Za-z]+) $", token.before) + re.findall(r"^ ([a-z]+)\b", token.after)
        return any("%" + word not in function.body.labels for word in beside)

    @staticmethod
    def _stands_as_symbol(token: Token, name: str) -> bool:
        """For a name without its sigil, as assembly and the reports of analyses have it."""
        before, after = token.before.strip(), token.after
        if before[-1:] in ("'", '"') and after[:1] == before[-1]:
            # Debug info, attributes and operand bundles quote strings that a rename leaves alone.
            return not (re.search(r'(?:[nN]ame: |[=!c])"$', before) or after.startswith(('"(', '"=')))
        if re.search(r"[Ff]unction:?$|^\.(?:globl|type|size|weak|hidden)$", before):
            return True
        if token.directive.kind == "LABEL" and (not before or not _is_word(name)):
            return before != "" or after[:1] in ":(" or after.startswith("{{")
        return not _is_word(name) and (bool(before) or after[:1] in ":" or after[:3] == " = " or token.text != name)

    @cached_property
    def labels(self) -> dict[Directive, Mention]:
        """The directives that announce a function, each with its name."""
        found, defined = {}, {entity.name for entity in self._functions}
        for directive in self.test.directives:
            pattern = directive.pattern
            if directive.kind == "LABEL" or (_HEADER.match(pattern) and not _CALL.search(pattern)):
                named = (m for token in tokens_in(directive) if (m := self._global(token)) and m.is_sure)
                functions = [each for each in named if each.symbol.name in defined]
                if functions and directive.kind != "NOT" and not self._is_block(functions[0].token):
                    found[directive] = min(functions, key=lambda each: each.token.text[0] != "@")
        return found

    def _is_block(self, token: Token) -> bool:
        """Whether it is the label of a block that has the name of a function."""
        if token.text[0] == "@" or token.after[:1] != ":":
            return False
        around, function = self._around(token.start), "@" + token.text
        owners = [each for each in around if self._defines(each, "%" + token.text)]
        if not owners or (len(around) == 1 and owners[0].name != function):
            return bool(owners)
        # In assembly it starts the function, but not where other patterns show that the output is IR.
        kin = (each for each in self.test.directives if each.prefix == token.directive.prefix)
        header = re.compile(rf"{re.escape(function)}\(|\bdefine\b.*@")
        return any(header.search(each.pattern) for each in kin)

    def function_of(self, label: Mention) -> Entity:
        """Of several parts of a `split-file` test that define it, the label's own or else the first."""
        alike = self._by_name[label.symbol.name]
        placed = self.document.entity_at(label.start) if len(alike) > 1 else None
        return (placed and self.document.module_of(placed[0]).find(label.symbol.name)) or alike[0]

    @cached_property
    def _by_name(self) -> dict[str, list[Entity]]:
        found: dict[str, list[Entity]] = {}
        for entity in self._functions:
            found.setdefault(entity.name, []).append(entity)
        return found

    def _place(self, offset: int) -> int:
        """2n + 1 in the nth function, and 2n above it."""
        index = bisect_right(self._starts, offset) - 1
        return 2 * index + 1 + (index < 0 or offset - self._starts[index] > self._functions[index].body.closing)

    def _around(self, offset: int) -> Sequence[Entity]:
        """The function that holds the offset, or else those below and above it."""
        index, is_inside = divmod(self._place(offset), 2)
        return self._functions[index : index + 1] + ([] if is_inside else self._functions[max(index - 1, 0) : index])

    @cached_property
    def _labelled(self) -> set[Entity]:
        return set(map(self.function_of, self.labels.values()))

    def _leads(self, directive: Directive) -> bool:
        """Whether it stands between two functions, nearer to the lower, which has no label to announce its checks."""
        index, is_inside = divmod(self._place(directive.start), 2)
        if is_inside or not 0 < index < len(self._functions) or self._functions[index] in self._labelled:
            return False
        end = self._starts[index - 1] + self._functions[index - 1].body.closing
        above, below = (
            len(_NOT_A_COMMENT.findall(self.test.text, *span))
            for span in ((end, directive.start), (directive.end, self._starts[index]))
        )
        return below - 1 < above  # The line of the lower `define` is among them.

    @cached_property
    def subjects(self) -> dict[Directive, Sequence[Entity]]:
        """The functions that each directive may speak of, the likeliest first."""
        found: dict[Directive, Sequence[Entity]] = {}
        together = {prefix: {prefix} for prefix in self.test.prefixes}
        for call in self.test.calls:
            for word in call.prefixes:
                together[word.text].update(other.text for other in call.prefixes)
        last: dict[str, tuple[Entity, int]] = {}
        for directive in self.test.directives:
            place, around = self._place(directive.start), self._around(directive.start)
            if label := self.labels.get(directive):
                last.update(dict.fromkeys(together[directive.prefix], (self.function_of(label), place)))
            function, named_at = last.get(directive.prefix, (None, -1))
            if function and (named_at == place or (function in around[-1:] and not self._leads(directive))):
                found[directive] = [function]
            elif place % 2 or 0 < place < 2 * len(self._functions):
                found[directive] = around
            else:
                found[directive] = list(dict.fromkeys([*around, *self._functions]))
        return found

    def _owners(self, token: Token, name: str) -> tuple[list[Entity], bool]:
        """The functions whose local the name may be, the likeliest first, and whether that is sure."""
        owners = [each for each in self.subjects[token.directive] if self._defines(each, name)]
        if len(owners) < 2:
            return owners, True
        pattern = token.directive.pattern
        texts = [" ".join(pattern[a:b].split()) for kind, a, b in pieces(token.directive) if kind == "text"]
        fitting = [each for each in owners if all(text in each.text for text in texts)]
        return fitting or owners, len(fitting) == 1

    def _local(self, token: Token) -> Iterator[Mention]:
        text, has_sigil = token.text, token.text[0] == "%"
        first, name = token.start + has_sigil, canonical(text) if has_sigil else "%" + text
        is_label = not has_sigil and (token.after[:1] == ":" or token.before.endswith(("%", "{")))
        is_label &= token.before.strip() in ("", "-", "{{^}}") or token.before.endswith(("%", "{"))
        # Machine IR lists the slot of an `alloca` as `name: x`, and the stack safety analysis as `x[4]:`.
        is_slot = _STACK_OBJECT.search(token.before) or (
            not token.before.strip() and re.match(r"\[\d*\]:", token.after)
        )
        has_sigil |= bool(is_slot)
        # `%bb.0` is a machine block, whether or not the IR has a block `%bb`.
        is_machine = self._runs_llc and re.match(r"%bb\.\d+\b", name) and not self._owners(token, name)[0]
        lead = _PUT_BEFORE.match(text)
        if is_machine and not lead:
            return
        if lead and (is_machine or not any(self._owners(token, each)[0] for each in _stems(name))):
            first, name, has_sigil = token.start + lead.end(), "%" + text[lead.end() :], True
            if name[1:].isdigit():
                return
        for stem in [name] if '"' in text or name[1:].isdigit() else _stems(name):
            owners, is_sure = self._owners(token, stem)
            if not has_sigil:
                owners = [each for each in owners if stem in each.body.labels and (is_label or not _is_word(stem[1:]))]
                is_sure &= bool(is_label) or not any(self._is_in_sentence(token, each) for each in owners)
            elif self._checks_assembly:
                owners = [each for each in owners if stem in each.body.labels]
            if not owners:
                continue
            end = token.start + len(text) if '"' in text else first + len(stem) - 1
            if has_sigil or is_label or name[len(stem) :][:1] in ".":
                yield from (Mention(Symbol(stem, owner), first, end, token, is_sure) for owner in owners)
            if edge := re.match(r"\.(.+)_crit_edge", name[len(stem) :]):
                owner = owners[0]
                target = next((each for each in _stems("%" + edge[1]) if each in owner.body.labels), None)
                yield from [Mention(Symbol(target, owner), end + 1, end + len(target), token)] if target else ()
            return
        yield from self._inlined(token, name, first) if has_sigil or is_label else ()

    def _inlined(self, token: Token, name: str, first: int) -> Iterator[Mention]:
        """The inliner adds `.i` to the callee's names, and ends its blocks with one that is named after the callee."""
        if (exit_ := re.match(r"%(.+?)\.exit", name)) and "@" + exit_[1] in self._by_name:
            yield Mention(Symbol("@" + exit_[1]), first, first + len(exit_[1]), token)
        elif copied := re.match(r"(%.+?)\.i\d*(?:\.|$)", name):
            owners = [each for each in self._functions if self._defines(each, copied[1])]
            caller = "".join(each.text for each in self.subjects[token.directive][:1])
            owners = [each for each in owners if f"{each.name}(" in caller] or owners
            for owner in owners:
                yield Mention(Symbol(copied[1], owner), first, first + len(copied[1]) - 1, token, len(owners) == 1)

    def _outlined(self, function: Mention) -> Iterator[Mention]:
        """What is extracted from `@f` is named after its first block: `@f.loop`, or `@f.1.loop` from a copy."""
        token = function.token
        if rest := re.fullmatch(r"(?:\.\d+)?\.(.+)", token.text[function.end - token.start :]):
            for owner in self._by_name.get(function.symbol.name, ()):
                if not rest[1].isdigit() and "%" + rest[1] in owner.body.labels:
                    yield Mention(
                        Symbol("%" + rest[1], owner), function.end + rest.start(1), function.end + rest.end(), token
                    )

    def _resolve(self, token: Token) -> list[Mention]:
        label = self.labels.get(token.directive)
        if label and label.token == token:
            return [label]
        found = self._global(token)
        if token.text[0] in "@$!" or (found and token.text[0] == "%"):
            return [found, *self._outlined(found)] if found else []
        locals_ = list(self._local(token))
        if found and locals_ and not token.after.startswith((":", "{{")):
            # A bare word that fits both a function and a block.
            return [each._replace(is_sure=False) for each in (*locals_, found)]
        return locals_ or ([found] if found else [])

    def at(self, offset: int) -> Mention | None:
        directive = self.test.directive_at(offset)
        for token in tokens_in(directive) if directive else ():
            if token.start <= offset <= token.start + len(token.text) and (found := self._resolve(token)):
                return min(found, key=lambda each: offset > each.end)
        return None

    def of(self, symbol: Symbol) -> list[Mention]:
        text = bare(symbol.name)
        directives = (each for each in self.test.directives if text in each.pattern or "\\" in each.pattern)
        tokens = (token for each in directives for token in tokens_in(each) if text in token.text or '"' in token.text)
        return [found for token in tokens for found in self._resolve(token) if found.symbol == symbol]
