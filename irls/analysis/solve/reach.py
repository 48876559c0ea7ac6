"""What a call may lead to, for the questions that any body in view bears on, even one that can be replaced.

An indirect call may lead to each function of its type whose address is taken. Code out of view is taken to call back
only the functions that its caller names: with more, nearly every function would count as recursive.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from irls.analysis import meanings
from irls.analysis.memory.placement import stated_align
from irls.analysis.solve.facts import CALLS_BACK
from irls.analysis.solve.summary import Summary
from irls.ir.cfg import components
from irls.ir.types import Type
from irls.ir.values import is_local


class Promises(NamedTuple):
    """What some code says of any memory: a word by which it does not change, and the most alignment."""

    unchanging: str = ""
    align: int = 1


class Reach:
    def __init__(self, summaries: Mapping[str, Summary], address_taken: Collection[str]) -> None:
        self._number = {name: number for number, name in enumerate(summaries)}
        by_type: dict[Type | None, list[int]] = {}
        for name, summary in summaries.items():
            if name in address_taken:
                by_type.setdefault(summary.header.type, []).append(self._number[name])
        # One node stands for all functions of a type, which keeps the graph linear.
        types = {type_: len(summaries) + number for number, type_ in enumerate(by_type)}
        edges = [*(self._callees(summary, types) for summary in summaries.values()), *by_type.values()]
        self._promises = [*(summary.remember(_promises) for summary in summaries.values()), *[Promises()] * len(types)]
        self._cyclic: set[int] = set()
        for members in components(edges):
            if len(members) > 1 or members[0] in edges[members[0]]:
                self._cyclic.update(members)
            below = [self._promises[node] for member in members for node in (member, *edges[member])]
            together = Promises(max(each.unchanging for each in below), max(each.align for each in below))
            for member in members:
                self._promises[member] = together

    def _callees(self, summary: Summary, types: Mapping[Type | None, int]) -> list[int]:
        found = {self._number[name] for name in summary.targets if name in self._number}
        unseen = [
            (index, site)
            for index, site in summary.sites.items()
            if site.target not in self._number and site.written.effects & CALLS_BACK
        ]
        if unseen:
            found.update(self._number[name] for name in summary.mentions if name in self._number)
        called = (summary.body.instructions[index].form.type for index, site in unseen if site.target is None)
        return sorted(found.union(types[type_] for type_ in called if type_ in types))

    def may_recurse(self, name: str) -> bool:
        return self._number[name] in self._cyclic

    def promises(self, name: str) -> Promises:
        """Of the function and all below it."""
        return self._promises[self._number[name]]


def _promises(summary: Summary) -> Promises:
    forms = dict.fromkeys(each.form for each in summary.body.instructions if each.metadata)
    found = *(site.meaning for site in summary.sites.values()), *map(meanings.of_form, forms)
    aligns = [1, *summary.accesses.values(), *(align for name, align in summary.aligned.items() if is_local(name))]
    aligns += [parameter.attributes.get("align", 1) for parameter in summary.header.parameters]
    for at, site in summary.sites.items():
        if "stated-align" in site.meaning.heap:
            aligns += [stated_align(summary, at, slot) for slot in range(len(summary.body.instructions[at].args))]
    return Promises(max((meaning.heap.get("unchanging", "") for meaning in found), default=""), max(aligns))
