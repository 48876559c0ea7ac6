"""The instructions that are tied to their place, and the points where nothing may go, whatever it does."""

from collections.abc import Mapping
from typing import Literal

from irls.analysis.meanings import REFUSE
from irls.analysis.motion.effects import is_debug
from irls.analysis.solve.function import Function
from irls.ir.types import TOKEN
from irls.ir.values import integer_value
from irls.ir.words import PADS, TERMINATORS
from irls.lazy import cached_property

Pin = Literal["phi", "pad", "terminator", "tail-call", "token", "pinned", "wall"]
Gap = Literal["before-phi", "before-pad", "before-first", "after-tail-call", "after-last", "suspended", "wall"]


class Pins:
    def __init__(self, function: Function) -> None:
        self._function, self._body = function, function.body

    def _rules(self, index: int) -> Mapping[str, str]:
        return self._function.meaning(index).move

    def _block(self, index: int) -> range:
        block = self._body.blocks[self._body.block_of[index]]
        return range(block.first, block.stop)

    def pin(self, index: int) -> tuple[Pin, int] | None:
        """Why it cannot move, and the instruction that is the cause."""
        op, _, form, _, _ = self._body.instructions[index]
        if op == "phi" or op in PADS or op in TERMINATORS:
            return "phi" if op == "phi" else "terminator" if op in TERMINATORS else "pad", index
        if (gap := self._closed.get(index + 1)) and gap[0] == "after-tail-call":
            # What merely stands behind a `tail` call can leave.
            call = gap[1]
            if call == index or "musttail" in self._body.instructions[call].form.flags:
                return "tail-call", index
        if form.result is TOKEN or TOKEN in form.types[: len(form.call.parameters) if form.call else None]:
            return "token", index
        for near in (index, index - 1, index + 1):
            if near in self._block(index) and self._is_refused_call(near):
                return "wall", near
        rules = self._rules(index)
        fixed = not rules.keys().isdisjoint(("pinned", "comes-first", "comes-last"))
        return ("pinned", index) if fixed or (op == "alloca" and "argument-block" in rules) else None

    def _is_refused_call(self, index: int) -> bool:
        """An intrinsic without a rule may need its neighbours."""
        return REFUSE in self._rules(index) and self._rules(index)[REFUSE].startswith("llvm.")

    def gap(self, point: int) -> tuple[Gap, int] | None:
        """Why nothing can go just before `point`, and the instruction that is the cause."""
        op = self._body.instructions[point].op
        if op == "phi" or op in PADS:
            return "before-phi" if op == "phi" else "before-pad", point
        return self._closed.get(point)

    def is_suspended(self, index: int) -> bool:
        """Whether the instruction runs while its coroutine may be suspended."""
        return index in self._closed and self._closed[index][0] == "suspended"

    @cached_property
    def _closed(self) -> dict[int, tuple[Gap, int]]:
        found: dict[int, tuple[Gap, int]] = {}
        for index in self._function.summary.sites:
            rules, block = self._rules(index), self._block(index)
            after = range(index + 1, block.stop)
            if "comes-first" in rules:
                found |= dict.fromkeys(range(block.start, index + 1), ("before-first", index))
            if self._is_refused_call(index):
                found |= dict.fromkeys([index, *after[:1]], ("wall", index))
            if "suspends" in rules:
                self._close_suspended(index, found)
            if "tail-position" in rules and (way_out := self._after_frame_reuse(index, after)):
                found |= dict.fromkeys(way_out, ("after-tail-call", index))
            elif "comes-last" in rules:
                returns = self._body.instructions[block[-1]].op == "ret"
                found |= dict.fromkeys(after, ("after-tail-call" if returns else "after-last", index))
        return found

    def _after_frame_reuse(self, call: int, after: range) -> list[int]:
        """The way from a call that reuses the frame to its `ret`, which may be in the one block that follows.

        Under some conventions a `tail` call is as sure as `musttail`, where only markers and values follow it.
        Under `fastcc` that takes an option of the code generator, and a `ret` of its result right behind it.
        """
        body, sites, way = self._body, self._function.summary.sites, list(after)
        if "musttail" in body.instructions[call].form.flags:
            return way
        if "tail-by-option" in self._rules(call):
            rest = [body.instructions[index] for index in way if not is_debug(body.instructions[index])]
            return way if rest and rest[0].op == "ret" and rest[0].args in ((), (body.names[call],)) else []
        if "guaranteed-tail" not in self._rules(call) or not way:
            return []
        if len(targets := body.instructions[way[-1]].targets) == 1:
            way += self._block(body.blocks[body.labels[targets[0]]].first)
        returns = body.instructions[way[-1]].op == "ret"
        return way if returns and all(sites[index].intrinsic for index in way if index in sites) else []

    def _close_suspended(self, start: int, found: dict[int, tuple[Gap, int]]) -> None:
        """From a `coro.save` until the coroutine has resumed or left, its frame may be another thread's, or gone."""
        body, sites = self._body, self._function.summary.sites
        pending, seen = [start + 1], set[int]()
        while pending:
            first = pending.pop()
            for index in range(first, self._block(first).stop) if first < len(body.instructions) else ():
                found.setdefault(index, ("suspended", start))
                if index in sites and sites[index].intrinsic in ("coro.end", "coro.suspend"):
                    break
                targets = [target for target in self._ways_out(index, start) if body.labels[target] not in seen]
                seen.update(body.labels[target] for target in targets)
                pending += [body.blocks[body.labels[target]].first for target in targets]

    def _ways_out(self, index: int, suspend: int) -> tuple[str, ...]:
        """The targets of a terminator, without those that the result of `coro.suspend` selects on resuming."""
        last = self._body.instructions[index]
        if last.op != "switch" or last.condition != self._body.names[suspend]:
            return last.targets
        return (last.targets[0], *(case.target for case in last.cases if integer_value(case.value) not in (0, 1)))
