"""Offsets into an object, and the runs of bytes at them. Plain tuples, since millions are made."""

from collections.abc import Collection
from functools import lru_cache
from itertools import repeat

Offset = tuple[int, int, bool]
"""`start + k * stride`, where the stride is 0 or a power of two, and whether `k` may be negative.

With stride 0 the flag says that the offset came from arithmetic that may wrap, so that repeating it may lead anywhere.
"""
Span = tuple[int, int, bool, int]
"""An offset and a size."""

ZERO: Offset = (0, 0, False)
UPWARD: Offset = (0, 1, False)
ANYWHERE: Offset = (0, 1, True)
ALL: Span = (*ANYWHERE, 1)
EVERY_BYTE = frozenset({ALL})
FROM_THERE_ON = frozenset({(*UPWARD, 1)})

_FARTHEST = 2**30
"""Nearer offsets are distinct at any index width from 32 bits up."""
_MOST_SPANS = 24


def shifted(one: Offset, other: Offset) -> Offset:
    if other is ZERO:
        return one
    start, stride = one[0] + other[0], one[1] | other[1]
    return (start, stride & -stride, one[2] or other[2]) if -_FARTHEST < start < _FARTHEST else ANYWHERE


def joined(old: Offset, new: Offset) -> Offset:
    """Covers both. An offset that falls a second time has no floor, so every chain of joins is short."""
    stride = old[1] | new[1] | new[0] - old[0]
    stride &= -stride
    if not stride:
        return old[0], 0, old[2] or new[2]
    if old[2] or new[2] or (new[0] < old[0] and old[1]):
        return old[0] % stride, stride, True
    return min(old[0], new[0]), stride, False


def is_start(offset: Offset) -> bool:
    return not offset[0] and not offset[1]


def of_null(offset: Offset) -> Offset:
    """All that is kept of an offset from null. Within bounds it gives null or poison, and else any address."""
    return ANYWHERE if offset[2] and not is_start(offset) else ZERO


def moved(span: Span, by: Offset) -> Span:
    start, stride, signed = shifted(by, span[:3])
    return start, stride, signed and stride > 0, span[3]


def overlap(one: Span, other: Span) -> bool:
    start, stride, signed, size = one
    other_start, other_stride, other_signed, other_size = other
    if not stride and not (other_stride and other_signed) and start + size <= other_start:
        return False
    if not other_stride and not (stride and signed) and other_start + other_size <= start:
        return False
    period = stride | other_stride
    period &= -period
    return not (period and size <= (other_start - start) % period <= period - other_size)


def meets(span: Span, others: Collection[Span]) -> bool:
    return bool(others) and any(map(overlap, others, repeat(span)))


@lru_cache(maxsize=1 << 14)
def all_moved(spans: frozenset[Span], by: Offset) -> frozenset[Span]:
    return frozenset([moved(span, by) for span in spans])


@lru_cache(maxsize=1 << 14)
def compacted(spans: frozenset[Span]) -> frozenset[Span]:
    """At least the same bytes, in a bounded number of spans. Neighbours join, and the farthest become one."""
    if ALL in spans:
        return EVERY_BYTE
    found: list[Span] = []
    for span in sorted(spans, key=lambda span: (not span[2], span[1] > 0, span)):
        last = found[-1] if found else ALL
        if not last[1] and not span[1] and span[0] <= last[0] + last[3]:
            found[-1] = last[0], 0, False, max(last[3], span[0] + span[3] - last[0])
        else:
            found.append(span)
    if len(found) <= _MOST_SPANS:
        return frozenset(found)
    rest = found[_MOST_SPANS - 1 :]
    return EVERY_BYTE if rest[0][2] else frozenset([*found[: _MOST_SPANS - 1], (min(rest)[0], 1, False, 1)])
