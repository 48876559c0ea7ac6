"""Which statement of one version of a function is which of the next.

Numbers say nothing, so statements are paired by what they are, what they use and what surrounds them: the strictest
likeness first, and each pair then helps to tell its users and operands apart. The text cannot prove that two are one
instruction, so this is a best guess. It errs towards "removed and added": a loose likeness needs a shared operand.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from irls.history.statements import Statement

Operand = int | str | None
"""The identity of a statement, a name that nothing in view defines, or an unnamed value out of view."""


@dataclass(eq=False, slots=True)
class Item:
    identity: int
    statement: Statement
    operands: tuple[Operand, ...]
    block: int


class _Side:
    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.by_identity: dict[Operand, Item] = {item.identity: item for item in items}
        self.users: dict[Operand, list[str]] = {}
        self.around: dict[Item, tuple[str, str]] = {}
        shapes = ["", *(item.statement.shape for item in items), ""]
        for at, item in enumerate(items):
            self.around[item] = shapes[at], shapes[at + 2]
            for operand in item.operands:
                self.users.setdefault(operand, []).append(item.statement.shape)


Key = Callable[[_Side, Item], Hashable]


class _Matcher:
    def __init__(self, old: Sequence[Item], new: Sequence[Item]) -> None:
        self.old, self.new = _Side(old), _Side(new)
        self.same: dict[int, int] = {
            each: each
            for item in new
            for each in item.operands
            if isinstance(each, int) and each in self.old.by_identity
        }
        """The old identity of each statement that has a partner, on either side."""
        self._anchors: dict[Item, list[int | None]] = {}
        self._fresh: list[tuple[Item, Item]] = []

    def _pair(self, old: Item, new: Item) -> None:
        if old.identity not in self.same and new.identity not in self.same:
            self.same[old.identity] = self.same[new.identity] = old.identity
            self._fresh.append((old, new))

    def _free(self, side: _Side) -> list[Item]:
        return [item for item in side.items if item.identity not in self.same]

    def _operands(self, item: Item) -> tuple[Operand, ...]:
        return tuple([self.same.get(each) if isinstance(each, int) else each for each in item.operands])

    def _by(self, key: Key, fits: Callable[[Item, Item], bool] = lambda *_: True, *, ties: bool = False) -> None:
        """Pairs those that alone have their key. With `ties`, several that share one are paired in order."""
        groups: dict[Hashable, tuple[list[Item], list[Item]]] = {}
        for number, side in enumerate((self.old, self.new)):
            for item in self._free(side):
                if (found := key(side, item)) is not None:
                    groups.setdefault(found, ([], []))[number].append(item)
        for olds, news in groups.values():
            if ties or len(olds) == len(news) == 1:
                for new in news if olds else ():
                    if old := next((old for old in olds[:20] if fits(old, new)), None):
                        olds.remove(old)
                        self._pair(old, new)
        self._spread()

    def _spread(self) -> None:
        """The operands of a pair are a pair, where both are free and look alike."""
        while self._fresh:
            old, new = self._fresh.pop()
            if old.statement.shape == new.statement.shape:
                for first, second in zip(old.operands, new.operands, strict=False):
                    one, other = self.old.by_identity.get(first), self.new.by_identity.get(second)
                    if not one or not other or not one.statement.op == other.statement.op != "label":
                        continue
                    if one.statement.shape == other.statement.shape and self._agrees(one, other):
                        self._pair(one, other)

    def _forwards(self) -> None:
        """Follows chains of uses in one sweep."""
        olds: dict[Hashable, list[Item]] = {}
        for item in self._free(self.old):
            olds.setdefault((item.statement.shape, item.operands), []).append(item)
        free = [item for item in self._free(self.new) if item.operands]
        counts = Counter((item.statement.shape, item.operands) for item in free)
        for item in free:
            operands = self._operands(item)
            found = olds.get((item.statement.shape, operands), ())
            if len(found) == counts[item.statement.shape, item.operands] == 1 and None not in operands:
                self._pair(found[0], item)
        self._spread()

    def _blocks(self) -> None:
        """A block is the one that most of its statements came from."""
        votes = Counter(
            (old.block, item.block)
            for item in self.new.items
            if (old := self.old.by_identity.get(self.same.get(item.identity, -1))) and item.statement.is_instruction
        )
        for (first, second), _ in votes.most_common():
            if (old := self.old.by_identity.get(first)) and (new := self.new.by_identity.get(second)):
                self._pair(old, new)
        for side in (self.old, self.new):
            for direction, items in enumerate((side.items, side.items[::-1])):
                anchor = None
                for item in items:
                    if item.identity in self.same:
                        anchor = self.same[item.identity]
                    else:
                        self._anchors.setdefault(item, [None, None])[direction] = anchor

    def _agrees(self, old: Item, new: Item) -> bool:
        """Whether each operand is the same, or has been replaced. Nothing that was there replaces an `alloca`."""
        for first, second in zip(old.operands, new.operands, strict=False):
            was = self.old.by_identity.get(first) if isinstance(first, int) else None
            now = self.same.get(second) if isinstance(second, int) else second
            if was is None or was.statement.op == "label":
                if isinstance(first, str) and first != now and first[1] not in "0123456789":
                    return False
            elif first != now and (first in self.same or (was.statement.op == "alloca" and now is not None)):
                return False
        return True

    def _is_kin(self, old: Item, new: Item) -> bool:
        op = old.statement.op
        if op in ("load", "store") and not old.statement.target:
            address = self._operands(old)[-1:]
            return any(address) and address == self._operands(new)[-1:]
        shared = set(self._operands(old)) & set(self._operands(new)) - {None}
        return bool(shared or old.statement.target) or op in ("ret", "unreachable")

    def _exact(self, side: _Side, item: Item) -> Hashable:
        return None if item.statement.op in ("label", "parameter") else (item.statement.shape, self._operands(item))

    def _with(self, base: Key, extra: Key) -> Key:
        return lambda side, item: (found := base(side, item)) and (found, extra(side, item))

    def _anchored(self, base: Key, fits: Callable[[Item, Item], bool]) -> None:
        for direction in (0, 1):
            self._blocks()
            self._by(self._with(base, lambda _, item, at=direction: self._anchors[item][at]), fits, ties=True)  # type: ignore[misc]

    def _strictly(self) -> None:
        def users(side: _Side, item: Item) -> Hashable:
            return tuple(sorted(side.users.get(item.identity, ())))

        def grounded(side: _Side, item: Item) -> Hashable:
            return self._exact(side, item) if item.statement.target or any(self._operands(item)) else None

        self._forwards()
        self._by(self._with(self._with(self._exact, users), lambda side, item: side.around[item]))
        self._by(self._with(self._exact, lambda side, item: users(side, item) or item.identity))
        self._forwards()
        self._blocks()
        self._by(self._with(grounded, lambda _, item: self.same.get(item.block)))
        self._by(grounded)

    def run(self) -> None:
        def shape(_: _Side, item: Item) -> Hashable:
            return (item.statement.op not in ("label", "parameter") and item.statement.shape) or None

        def opcode(_: _Side, item: Item) -> Hashable:
            return (item.statement.op, item.statement.target) if shape(_, item) else None

        def name(_: _Side, item: Item) -> Hashable:
            statement = item.statement
            if statement.op in ("define", "attributes") or (statement.op == "label" and not statement.text):
                return statement.op
            return (statement.name, statement.op) if statement.name[1:2] not in "0123456789" else None

        old, new = ([each for each in side.items if each.statement.op == "parameter"] for side in (self.old, self.new))
        for pair in zip(old, new, strict=True) if len(old) == len(new) else ():
            self._pair(*pair)
        self._by(name)
        for _ in range(2):
            self._strictly()
        self._anchored(self._exact, self._agrees)
        self._strictly()
        self._anchored(shape, self._agrees)
        self._by(self._with(opcode, lambda _, item: frozenset(self._operands(item))), self._is_kin)
        self._anchored(opcode, self._is_kin)
        self._strictly()
        self._by(self._exact, lambda old, _: any(self._operands(old)) or bool(old.statement.target), ties=True)
        self._by(self._with(shape, lambda _, item: self.same.get(item.block, item.block)), self._agrees, ties=True)
        self._by(
            lambda _, item: (
                (item.statement.op, self.same.get(item.block, item.block))
                if item.statement.op in ("br", "switch")
                else None
            )
        )
        self._blocks()


def match(old: Sequence[Item], new: Sequence[Item]) -> dict[int, int]:
    """From the identities of `new` to those of `old`, for the statements that were there before.

    An operand of `new` may be an identity of `old`, for a value that is known but not in view. No identity is 0.
    """
    matcher = _Matcher(old, new)
    matcher.run()
    return {item.identity: matcher.same[item.identity] for item in new if item.identity in matcher.same}
