"""The two sides of a step as text. The earlier side takes the later one's numbers, so only real changes differ."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from irls.history.forms import described
from irls.history.lineage import Delta, is_unchanged, lineage_of
from irls.history.matching import Item
from irls.history.statements import LOCAL
from irls.history.timeline import Step, Track

_ATTACHED = re.compile(r"( ![\w.]++ !| #)\d++")


class Sides(NamedTuple):
    before: str
    after: str


class Tally(NamedTuple):
    """Of instructions."""

    added: int
    removed: int
    changed: int


def _renumbered(item: Item, now: dict[int, Item], was: dict[int, Item]) -> str:
    def name(identity: object, written: str) -> str:
        if not written[1:].isdigit() or not isinstance(identity, int):
            return written
        if identity in now:
            return now[identity].statement.name or written
        return f"%old.{written[1:]}" if identity in was else written

    statement, partner = item.statement, now.get(item.identity)
    if statement.op == "label":
        return statement.text and f"{name(item.identity, statement.name)[1:]}:"
    if partner and is_unchanged(item, partner) and name(item.identity, statement.name) == partner.statement.name:
        return partner.statement.text
    identities = iter([item.identity] * bool(statement.name) + list(item.operands))
    text = LOCAL.sub(lambda found: name(next(identities, None), found[1]) if found[1] else found[0], statement.text)
    numbers = {found[1]: found[0] for found in _ATTACHED.finditer(partner.statement.text)} if partner else {}
    return _ATTACHED.sub(lambda found: numbers.get(found[1], found[0]), text)


def _laid_out(items: Sequence[Item], texts: Sequence[str]) -> Iterator[str]:
    is_first = True
    for item, text in zip(items, texts, strict=True):
        if item.statement.op == "label":
            text, is_first = text if is_first else f"\n{text}", False
        if text:
            yield f"{text}\n"
    if any(item.statement.op == "define" for item in items):
        yield "}\n"


def _delta(track: Track, step: Step) -> Delta | None:
    delta = lineage_of(track).deltas.get(step)
    return delta if step.before or step.kind == "created" else None


def sides(track: Track, step: Step) -> Sides | None:
    """None where the dump lacks one. Where only numbers or their definitions differ, those are shown."""
    if (delta := _delta(track, step)) is None:
        return None
    before, after = delta
    if step.after and step.after.kind == "body":
        before = [item for item in before if item.block]
    now, was = ({item.identity: item for item in side} for side in (after, before))
    old = "".join(_laid_out(before, [_renumbered(item, now, was) if now else item.statement.text for item in before]))
    new = "".join(_laid_out(after, [item.statement.text for item in after]))
    if old == new and step.before and step.after and step.before.kind == step.after.kind:
        is_whole = step.before.module and step.after.module
        old, new = (
            "".join(f"{line}\n" for line in [*each.text.splitlines(), *(described(each) if is_whole else ())])
            for each in (step.before, step.after)
        )
    return Sides(old, new)


def tally(track: Track, step: Step) -> Tally | None:
    if (delta := _delta(track, step)) is None:
        return None
    was, now = ({item.identity: item for item in side if item.statement.is_instruction} for side in delta)
    kept = was.keys() & now.keys()
    changed = sum(not is_unchanged(was[each], now[each]) for each in kept)
    return Tally(len(now) - len(kept), len(was) - len(kept), changed)
