"""The server's project: when it is read and solved, and which open buffers then hear of it.

One task does the work in passes, on a thread that mostly waits for workers. A change never cancels a pass, whose
results mostly stand, but asks for another. The files are also looked at now and then, since not every editor watches
them, and none watches outside its workspace.
"""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from irls import reading
from irls.document import Document
from irls.features.context import Context, Json
from irls.project import jobs, sources
from irls.project.neighbours import Neighbours
from irls.project.project import Project
from irls.project.view import Outlook
from irls.scheduler import Checkpoint, run_outside
from irls.session import disk
from irls.session.client import Client
from irls.settings import Settings

DISK_PULSE = 1.0
"""Seconds between two looks at the files, or twenty times what a look takes, if that is more."""
QUIETLY = 0.5
"""A pass that takes fewer seconds shows no progress."""


class Member(Protocol):
    """An open buffer."""

    path: Path | None
    context: Context

    @property
    def wants_project(self) -> bool: ...

    def relink(self) -> None: ...


def _basis(settings: Settings) -> object:
    return settings.project_files and (settings.project_files, settings.whole_program, settings.llvm_bin)


class Projects:
    def __init__(self, client: Client, buffers: Mapping[str, Member]) -> None:
        self._client, self._buffers, self._pool, self._settings = client, buffers, jobs.pool(), Settings()
        self._project: Project | None = None
        self._task: asyncio.Task[None] | None = None
        self._is_started = self._is_watching = self._is_paused = False
        self._woken, self._not_before = asyncio.Event(), 0.0
        self._state = "", 0
        self._reported: set[str] = set()
        """The files whose fault the user has been told of, and "" once told that there are none."""
        self.table: dict[str, Callable[[Json], Awaitable[Json | None]]] = {"irls.disassemble": self._disassemble}

    @property
    def is_running(self) -> bool:
        """Whether an analysis that lacks something of the project will get it."""
        return bool(self._settings.project_files) and not self._is_paused

    def start(self) -> None:
        """Before the client is initialised, it may not be asked anything."""
        self._is_started = True
        self._begin()

    def configure(self, settings: Settings) -> None:
        earlier, self._settings = self._settings, settings
        if _basis(settings) != _basis(earlier):
            self._begin()

    def _begin(self) -> None:
        self.stop()
        self._project, self._reported, self._is_paused = None, set(), False
        if self._settings.project_files and self._is_started:
            project = Project(self._settings, os.path.abspath(self._client.folder), self._pool, links_all=False)
            self._project, self._task = project, self._client.spawn(self._follow(project))
            for buffer in self._buffers.values():
                self.edited(buffer.path, buffer.context.document)
            if not self._is_watching:
                self._is_watching = True
                self._client.watch_files("**/*.{ll,bc}")

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def wake(self, delay: float = 0) -> None:
        self._not_before = time.monotonic() + delay
        self._is_paused = self._is_paused and delay > 0
        self._woken.set()

    def edited(self, path: Path | None, document: Document, delay: float = 0) -> None:
        if self._project and path:
            self._project.open(str(path), document)
            self.wake(delay)

    def closed(self, path: Path | None) -> None:
        if self._project and path:
            self._project.close(str(path))
            self.wake()

    def view(self, path: Path | None, document: Document, checkpoint: Checkpoint) -> Outlook | None:
        """Runs on a thread, as `neighbours` does."""
        project = self._project
        return project.view(str(path), document, checkpoint) if project and path else None

    def neighbours(self) -> Neighbours | None:
        project = self._project
        return project.neighbours() if project else None

    async def _follow(self, project: Project) -> None:
        while True:
            while (wait := self._not_before - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self._woken.clear()
            if not self._is_paused:
                await self._run(project)
            await self._changed(project)

    async def _run(self, project: Project) -> None:
        """After a fault, or once the user has cancelled, nothing more is done until a file is saved or opened."""
        work = asyncio.create_task(self._pass(project))
        try:
            if not (await asyncio.wait([work], timeout=QUIETLY))[0]:
                with self._client.progress("Analysing the project", work.cancel, lambda: self._state):
                    await asyncio.wait([work])
        finally:
            work.cancel()
        if work.cancelled() or work.exception():
            self._is_paused = True
            if not work.cancelled() and (fault := work.exception()):
                self._client.log_fault(fault)
                self._client.show(
                    "The analysis of the project failed. This is a fault in irls; its log has the details."
                )
            for buffer in self._buffers.values():
                buffer.relink()

    def _report(self, doing: str, done: int, total: int) -> None:
        self._state = f"{doing}: {done} of {total}", 100 * done // max(total, 1)

    async def _pass(self, project: Project) -> None:
        self._state = "", 0
        await run_outside(partial(project.refresh, progress=self._report))
        self._complain(project)
        for uri, buffer in list(self._buffers.items()):
            if buffer.path and buffer.wants_project and self._buffers.get(uri) is buffer:
                await run_outside(
                    partial(project.complete, str(buffer.path), buffer.context.document, progress=self._report)
                )
            if self._buffers.get(uri) is buffer:
                buffer.relink()
        self._complain(project)

    def _complain(self, project: Project) -> None:
        for message in project.complaints(self._reported):
            self._client.show(message)
        self._reported = {*project.faults(), *[""] * project.is_empty}

    async def _changed(self, project: Project) -> None:
        pulse = DISK_PULSE
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), pulse)
                return
            started = time.monotonic()
            if not self._is_paused and await asyncio.to_thread(project.is_outdated):
                return
            pulse = max(DISK_PULSE, 20 * (time.monotonic() - started))

    async def _disassemble(self, argument: Json) -> Json:
        uri, llvm_bin = argument.get("uri"), self._settings.llvm_bin
        if not isinstance(uri, str) or (path := disk.path_of(uri)) is None or reading.stamp(path) is None:
            return {"reason": "There is no such file."}

        def read(_: Any) -> Json:
            try:
                return {"text": sources.decode(sources.read(str(path), llvm_bin)[1], llvm_bin)}
            except reading.Unreadable as cause:
                return {"reason": f"{path.name} {cause}"}

        return await run_outside(read)
