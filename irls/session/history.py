"""The commands that read a pass dump, and the one that makes one."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from pygls.exceptions import JsonRpcInvalidParams

from irls.features import history
from irls.features.context import Json
from irls.features.history import Whereabouts
from irls.scheduler import Checkpoint, Lane, Scheduler, run_outside
from irls.session.buffer import Buffer
from irls.session.commands import field

_NOT_OPEN: Json = {"reason": "This document is not open."}


def _choice(argument: Json, key: str, choices: tuple[str, ...]) -> str:
    if (value := field(argument, key, str)) not in choices:
        raise JsonRpcInvalidParams(f"The {key} must be one of {', '.join(choices)}.")
    return value


class History:
    def __init__(self, scheduler: Scheduler, buffers: Mapping[str, Buffer]) -> None:
        self._scheduler, self._buffers = scheduler, buffers
        self.table: dict[str, Callable[[Json], Awaitable[Json | None]]] = {
            "irls.history": self._list,
            "irls.historyStep": self._step,
            "irls.historyDiff": partial(self._ask, lambda place, _: history.diff(place)),
            "irls.quietPasses": partial(self._ask, lambda place, _: history.quiet_passes(place)),
            "irls.makeDump": self._make_dump,
        }

    def _place(self, argument: Json) -> Whereabouts | None:
        buffer, line = self._buffers.get(field(argument, "uri", str)), field(argument, "line", int)
        function = field(argument, "function", str) if argument.get("function") is not None else ""
        return Whereabouts(buffer.context, line, function) if buffer else None

    async def _ask(self, answer: Callable[[Whereabouts, Checkpoint], Json], argument: Json) -> Json:
        place = self._place(argument)
        return await self._scheduler.run(Lane.REQUEST, partial(answer, place)) if place else _NOT_OPEN

    async def _list(self, argument: Json) -> Json:
        topic = _choice(argument, "topic", history.TOPICS)
        return await self._ask(lambda place, checkpoint: history.listing(place, topic, checkpoint), argument)

    async def _step(self, argument: Json) -> Json:
        direction = _choice(argument, "direction", history.DIRECTIONS)
        return await self._ask(lambda place, _: history.step(place, direction), argument)

    async def _make_dump(self, argument: Json) -> Json:
        place, pipeline = self._place(argument), field(argument, "pipeline", str)
        return await run_outside(partial(history.make_dump, place, pipeline)) if place else _NOT_OPEN
