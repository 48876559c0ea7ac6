"""Which definition each name gets, by the linker's rules. A link is an immutable snapshot of a project's indexes.

Names are *link names*: one that the linker can see stands as it is, and a local one has its file's tag behind a
character that no name holds. A tag is the file's own name, so that summaries stay good when the folder moves.

The order in which the files are linked is not known. So where it would decide between two bodies that need not mean the
same, neither is taken.
"""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import NamedTuple

from irls.analysis.solve.reach import Outgoing, Reach, either
from irls.ir.symbols import stems
from irls.ir.values import FILE_MARK, bare, spell_name
from irls.lazy import cached_property
from irls.project.index import Claim, Index, Symbol
from irls.project.interfaces import agree


class Verdict(Enum):
    CHOSEN = "this definition is the program's"
    EQUIVALENT = "this is the first of several that mean the same"
    BROKEN = "this definition is the program's, but its file has errors"
    UNDECIDED = "nothing defines it, or the order of linking would decide"
    DUPLICATE = "several are strong"

    @property
    def prevails(self) -> bool:
        return self in (Verdict.CHOSEN, Verdict.EQUIVALENT)


class Binding(NamedTuple):
    tag: str
    symbol: Symbol
    verdict: Verdict


class Dispute(NamedTuple):
    """A name of one file, and the other files that define it strongly, or else that disagree with this one."""

    name: str
    is_duplicate: bool
    others: tuple[str, ...]


def _tags(paths: Iterable[str]) -> dict[str, str]:
    seen, tags = Counter[str](), {}
    for path in sorted(paths):
        seen[name := os.path.basename(path)] += 1
        tags[path] = name if seen[name] == 1 else f"{name}/{seen[name]}"
    return tags


def _verdict(name: str, claims: list[tuple[Symbol, Index]], respelled: list[Symbol]) -> Verdict:
    """The highest claim comes first. `respelled` are the claims under other names that may be the same symbol."""
    best, index = claims[0]
    rivals = [symbol for symbol, _ in claims[1:] if symbol.claim is best.claim]
    if best.claim is Claim.STRONG and any(not best.comdat or each.comdat != best.comdat for each in rivals):
        return Verdict.DUPLICATE
    # The linker keeps the first file's comdat, whatever the linkage of its members.
    rivals += [symbol for symbol, _ in claims[1:] if best.comdat and symbol.comdat == best.comdat]
    if best.comdat and best.comdat[1:] != name[1:]:
        # A comdat of another name may be kept from a file that has this one outside it, or not at all.
        rivals += [symbol for symbol, _ in claims[1:] if symbol.claim >= Claim.WEAK]
    rivals += [each for each in respelled if best.claim < Claim.STRONG and each.claim >= Claim.WEAK]
    if best.claim is Claim.DECLARED or (rivals and not all(each.is_odr for each in [best, *rivals])):
        return Verdict.UNDECIDED
    return Verdict.BROKEN if index.fault else Verdict.EQUIVALENT if best.is_odr else Verdict.CHOSEN


def _stems(name: str) -> list[str]:
    """The plain names that a global such as `@"\\01f"` may be the symbol of."""
    return [spell_name("@", each) for each in stems(bare(name)) - {bare(name)}] if name[1] == '"' else []


def _exported(index: Index) -> list[str]:
    return [name for name, symbol in index.symbols.items() if symbol.claim is not Claim.LOCAL]


class Link:
    def __init__(self, files: Mapping[str, Index], is_whole: bool, earlier: "Link | None" = None) -> None:
        """`files` is by path. Work that `earlier` did for the same indexes is taken over."""
        self.files, self.is_whole, self.tags = files, is_whole, _tags(files)
        self.paths = {tag: path for path, tag in self.tags.items()}
        self._indexes: dict[str, Index] = {self.tags[path]: index for path, index in files.items()}
        self._holders: dict[str, tuple[str, ...]] = dict(earlier._holders) if earlier else {}
        """For each name that the linker can see, the files that declare or define it."""
        self._spellings: dict[str, frozenset[str]] = dict(earlier._spellings) if earlier else {}
        """For a name, the others that may be the same symbol. Some may be in no file any more."""
        self._bindings: dict[str, Binding | None] = earlier._bindings.copy() if earlier else {}
        self.touched: list[str] = []
        """The names that may mean something else than they did in `earlier`."""
        before = earlier._indexes if earlier else {}
        changed = sorted(tag for tag in {*before, *self._indexes} if before.get(tag) is not self._indexes.get(tag))
        self._follow({tag: (before.get(tag, Index()), self._indexes.get(tag, Index())) for tag in changed})
        calls_stand = all(_calls(before.get(tag)) == _calls(self._indexes.get(tag)) for tag in changed if earlier)
        self._reach: Reach | None = earlier._reach if earlier and calls_stand else None

    def _follow(self, changes: Mapping[str, tuple[Index, Index]]) -> None:
        holders: dict[str, set[str]] = {}
        for tag, (old, new) in changes.items():
            had, has = set(_exported(old)), set(_exported(new))
            for name in had ^ has:
                if name not in holders:
                    holders[name] = set(self._holders.get(name, ()))
                holders[name] ^= {tag}
            all_differ = (old.surroundings, old.fault) != (new.surroundings, new.fault)
            for name in {**old.symbols, **new.symbols}:
                if all_differ or old.symbols.get(name) != new.symbols.get(name):
                    self.touched += [name, name + FILE_MARK + tag]
        self._holders.update((name, tuple(sorted(tags))) for name, tags in holders.items())
        for name in holders:
            for stem in _stems(name):
                for one, other in ((name, stem), (stem, name)):
                    self._spellings[one] = self._spellings.get(one, frozenset()) | {other}
        if self._spellings:
            self.touched += [other for name in self.touched for other in self._spellings.get(name, ())]
        for name in self.touched:
            self._bindings.pop(name, None)

    @cached_property
    def layouts(self) -> str:
        """Those that the files state, one a line, if some file states none."""
        found = {index.layout for index in self.files.values() if index.layout or index.symbols}
        return "\n".join(sorted(found - {""})) if "" in found else ""

    def index(self, tag: str) -> Index:
        return self._indexes[tag]

    def holders(self, name: str) -> tuple[str, ...]:
        return self._holders.get(name, ())

    def qualified(self, tag: str, names: Iterable[str]) -> list[str]:
        """The link names of what a file writes."""
        symbols = self._indexes[tag].symbols
        return [
            name + FILE_MARK + tag if (symbol := symbols.get(name)) and symbol.claim is Claim.LOCAL else name
            for name in names
        ]

    def binding(self, name: str) -> Binding | None:
        """Where no definition prevails, it has the highest claim all the same."""
        if name not in self._bindings:
            self._bindings[name] = self._bind(name)
        return self._bindings[name]

    def _bind(self, name: str) -> Binding | None:
        written, is_local, tag = name.partition(FILE_MARK)
        if is_local:
            symbol = self._indexes.get(tag, Index()).symbols.get(written)
            return Binding(tag, symbol, Verdict.CHOSEN) if symbol and symbol.claim is Claim.LOCAL else None
        claims = [(index.symbols[name], index, tag) for tag in self.holders(name) if (index := self._indexes[tag])]
        # Of equal claims, one from a broken file comes last.
        claims.sort(key=lambda each: (-each[0].claim, bool(each[1].fault)))
        if not claims:
            return None
        respelled = [symbol for other in self._spellings.get(name, ()) for _, symbol in self._symbols(other)]
        return Binding(claims[0][2], claims[0][0], _verdict(name, [each[:2] for each in claims], respelled))

    def _symbols(self, name: str) -> list[tuple[str, Symbol]]:
        """What each file says of a link name."""
        if FILE_MARK in name:
            return [found[:2]] if (found := self.binding(name)) else []
        return [(tag, self._indexes[tag].symbols[name]) for tag in self.holders(name)]

    def body(self, name: str) -> Binding | None:
        """The binding of a function that can be solved."""
        found = self.binding(name)
        return found if found and found.verdict.prevails and found.symbol.body else None

    def fingerprint(self, name: str) -> object:
        """All that solving the name, or calling it, takes from the indexes."""
        if (found := self.binding(name)) is None:
            return None
        tag, symbol, verdict = found
        text = (symbol.body, self._indexes[tag].surroundings, symbol.constants, symbol.callers) if symbol.body else ()
        return tag, verdict.name, symbol.interface, self.named_by(name), text

    def named_by(self, name: str) -> list[str]:
        """What a function calls and mentions, or what a constant or an alias points to."""
        if (found := self.binding(name)) is None or not found.verdict.prevails:
            return []
        return self.qualified(found.tag, (*found.symbol.outgoing.targets, *found.symbol.outgoing.mentions))

    def through_tables(self, names: Iterable[str]) -> list[str]:
        """The names, and all that the constants and aliases among them lead to."""
        found = list(seen := dict.fromkeys(names))
        for name in found:
            if (binding := self.binding(name)) and binding.symbol.kind == "variable":
                found += (fresh := [each for each in self.named_by(name) if each not in seen])
                seen.update(dict.fromkeys(fresh))
        return found

    @property
    def reach(self) -> Reach:
        if self._reach is None:
            self._reach = Reach(self._outgoing, lambda type_: self._taken.get(type_, ()), self._addressed)
        return self._reach

    def _outgoing(self, name: str) -> Outgoing | None:
        """Every definition counts, since one that loses may be inlined or have an alias. Equal copies count once."""
        bodies, copies = [], set[Outgoing]()
        for tag, symbol in self._symbols(name):
            calls = symbol.outgoing
            if symbol.kind == "variable":
                # An alias is called as what it names.
                if calls.mentions and not symbol.interface.signature:
                    bodies.append(Outgoing(targets=tuple(self.qualified(tag, calls.mentions))))
            elif symbol.body and not (symbol.is_odr and calls in copies):
                copies.add(calls)
                targets, mentions, sealed = (
                    tuple(self.qualified(tag, each)) for each in (calls.targets, calls.mentions, calls.sealed)
                )
                bodies.append(calls._replace(targets=targets, mentions=mentions, sealed=sealed))
        return either(bodies) if bodies else None

    def _addressed(self) -> list[str]:
        return [name for tag, index in self._indexes.items() for name in self.qualified(tag, index.taken)]

    @cached_property
    def _taken(self) -> dict[str, list[str]]:
        by_type: dict[str, list[str]] = {}
        for name in dict.fromkeys(self._addressed()):
            for type_ in dict.fromkeys(symbol.outgoing.type for _, symbol in self._symbols(name) if symbol.body):
                by_type.setdefault(type_, []).append(name)
        return by_type

    def disputes(self, tag: str) -> list[Dispute]:
        found = []
        for name, own in self._indexes[tag].symbols.items():
            if own.claim is Claim.LOCAL or (binding := self.binding(name)) is None:
                continue
            is_duplicate = binding.verdict is Verdict.DUPLICATE
            if not is_duplicate and not binding.verdict.prevails:
                continue
            holders = self.holders(name) if is_duplicate or binding.tag == tag else [binding.tag]
            others = [
                each
                for each in holders
                if each != tag and (symbol := self._indexes[each].symbols[name])
                if (
                    symbol.claim is Claim.STRONG
                    if is_duplicate
                    else not agree(own.interface.signature, symbol.interface.signature)
                )
            ]
            found += [Dispute(name, is_duplicate, tuple(others))] if others else []
        return found


def _calls(index: Index | None) -> object:
    """All that `Reach` reads of a file."""
    return index and (index.taken, [(name, each.claim, each.outgoing) for name, each in index.symbols.items()])
