"""The stubs of units, by key. They are kept by file, and outlast its versions: most edits leave most keys alone."""

import sys
from typing import Any

from irls.project.cache import Cache
from irls.project.index import Index
from irls.project.units import Solved

_SPARE = 100
"""A file keeps this many results beyond two for each of its symbols, for the versions that may come back."""


class _Bucket:
    def __init__(self) -> None:
        self.index: Index | None = None
        self.name = ""
        self.results: dict[str, dict[str, Solved]] = {}
        """The last to be used comes last."""
        self.is_saved = True


def _from_json(listed: dict[str, Any]) -> dict[str, Solved]:
    intern = sys.intern
    return {
        intern(name): Solved(intern(stub), intern(digest), tuple(map(intern, leads_to)))
        for name, (stub, digest, leads_to) in listed.items()
    }


class Results:
    """Only the thread that solves uses it."""

    def __init__(self, cache: Cache) -> None:
        self._cache, self._buckets = cache, dict[str, _Bucket]()

    def _bucket(self, tag: str, index: Index) -> _Bucket:
        bucket = self._buckets.get(tag) or self._buckets.setdefault(tag, _Bucket())
        if bucket.index is not index:
            bucket.index, name = index, f"stubs {tag} {index.contents}"
            if name != bucket.name:
                bucket.name, bucket.is_saved = name, not bucket.results
                bucket.results.update((key, _from_json(each)) for key, each in (self._cache.load(name) or {}).items())
        return bucket

    def get(self, tag: str, index: Index, key: str) -> dict[str, Solved] | None:
        results = self._bucket(tag, index).results
        if key in results:
            results[key] = results.pop(key)
        return results.get(key)

    def put(self, tag: str, index: Index, key: str, solved: dict[str, Solved]) -> dict[str, Solved]:
        bucket = self._bucket(tag, index)
        bucket.results[key], bucket.is_saved = _from_json(solved), False
        if len(bucket.results) > 2 * len(index.symbols) + _SPARE:
            del bucket.results[next(iter(bucket.results))]
        return bucket.results[key]

    def save(self) -> None:
        for bucket in self._buckets.values():
            if not bucket.is_saved:
                bucket.is_saved = True
                self._cache.store(bucket.name, bucket.results)
