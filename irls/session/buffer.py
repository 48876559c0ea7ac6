"""One open document, and when it is checked and analysed.

The newest version wins: an edit cancels the check of the last, and nothing is published for an older one. An edit does
not cancel an analysis, whose results still stand for the functions that it left alone.
"""

import asyncio
import threading
from collections.abc import Coroutine, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote

from lsprotocol import types as lsp

from irls import ahead, verify
from irls.document import Document
from irls.engine import Analysis, analyse, prepare
from irls.explain.reports import Reports
from irls.features.context import Context, Picked
from irls.features.show import diagnostics
from irls.features.show.diagnostics import Errors
from irls.features.show.remarks import Remarks, collect_remarks
from irls.project.view import Outlook
from irls.scheduler import Checkpoint, Lane, Scheduler
from irls.session import disk
from irls.session.client import Client
from irls.session.projects import Projects
from irls.settings import Settings
from irls.text import Edit, Encoding, Problem
from irls.verify import llvm_as

SMALL = 100_000
"""A text of fewer characters is checked in one go. A longer one shows the errors of the edited entity first."""
TYPING_PAUSE = 0.25
"""Seconds without an edit before an analysis, and before the text is compared with its file."""
DISK_PULSE = 1
"""Seconds between two looks at the file of an edited buffer."""
IDLE = 3
"""Seconds without an edit before this process catches up with what the workers have reported on."""

T = TypeVar("T")
_revisions = count(1)


class _Reading(NamedTuple):
    """Each is set once the workers are through with that part of the text."""

    code: asyncio.Event
    metadata: asyncio.Event


def _stands(analysis: Analysis, view: Outlook | None) -> bool:
    """Whether the project, as it is now, would give that analysis again."""
    seen = analysis.linked
    return seen.stands_for(view) if view and isinstance(seen, Outlook) else seen is view


class Buffer:
    def __init__(
        self,
        client: Client,
        scheduler: Scheduler,
        projects: Projects,
        item: lsp.TextDocumentItem,
        encoding: Encoding,
        settings: Settings,
    ) -> None:
        self._client, self._scheduler, self._projects = client, scheduler, projects
        document = Document.parse(item.text, settings)
        self.context = Context(
            item.uri, item.version, document, encoding, settings, None, client.capabilities, next(_revisions)
        )
        self.path = disk.path_of(item.uri)
        self._path = None if self.context.is_bitcode else self.path
        """Of the file that a save writes."""
        self.context = replace(self.context, has_file=self._path is not None)
        self._errors: Errors | None = None
        self._checked: Document | None = None
        """The last text whose check came to its end."""
        self._complaints: list[Problem] = []
        self._failures: Sequence[Problem] = ()
        """Of the last run of this very text as a test."""
        self._remarks = Remarks()
        self._reports = Reports(document, settings)
        self._is_behind = False
        """Whether some reports are a worker's, on functions that this process has not read."""
        self._newest: Analysis | None = None
        """Newer than the context's, where an action needed the current text's."""
        self._one_analysis = threading.Lock()
        self._tasks: dict[str, asyncio.Task[Any]] = {}
        self._logged: set[str] = set()
        self._analysing, self._state = False, ""
        self._asked: Document | None = None
        """The last text whose analysis was asked for."""
        self._is_linked = False
        """Whether the project has had a turn. The first analysis is of the file alone, and so waits for nothing."""
        self._awaits_project = True
        self._reading: _Reading | None = None
        self._start("check", self._check(None))
        self._analyse_soon()

    def change(self, version: int, changes: Iterable[lsp.TextDocumentContentChangeEvent]) -> None:
        document, encoding, cursor = self.context.document, self.context.encoding, None
        for change in changes:
            start, end, cursor = 0, document.size, None
            if isinstance(change, lsp.TextDocumentContentChangePartial):
                ends = (change.range.start, change.range.end)
                start, end = sorted(document.offset(at.line, at.character, encoding) for at in ends)
                cursor = start
            document = document.edit(Edit(start, end, change.text))
        self.context = replace(self.context, version=version, document=document, revision=next(_revisions))
        self.pick(None)
        self._projects.edited(self.path, document, TYPING_PAUSE)
        self._complaints, self._failures = [], ()
        self._cancel("llvm-as")
        self._cancel("catch-up")
        self._start("check", self._check(cursor))
        self._start("disk", self._watch_disk())
        if not self.context.waits_for_save:
            self._analyse_soon(TYPING_PAUSE)
        self._tell_state()

    def save(self) -> None:
        self._cancel("disk")
        self.context = replace(self.context, has_file=self._path is not None)
        self._analyse_soon()
        if self.context.settings.llvm_as:
            self._start("llvm-as", self._ask_llvm_as())

    def configure(self, settings: Settings) -> None:
        if settings.llvm_as != self.context.settings.llvm_as:
            self._complaints = []
            self._cancel("llvm-as")
        self.context, self._awaits_project = replace(self.context, settings=settings), True
        if (document := self.context.document.under(settings)) is not self.context.document:
            self.context = replace(self.context, document=document, revision=next(_revisions))
            self._start("check", self._check(None))
        if settings.analyse_when == "off":
            self._cancel("analysis")
            self._cancel("catch-up")
            self._analysing = False
            self._show(None, Remarks())
        self._analyse_soon()

    @property
    def wants_project(self) -> bool:
        """Not while it waits for a save."""
        return self._asked is self.context.document and self.context.settings.analyse_when != "off"

    def relink(self) -> None:
        """The project has changed, or has more to tell."""
        self._is_linked = True
        if self.wants_project:
            self._start("relink", self._relink())

    async def _relink(self) -> None:
        while (running := self._tasks.get("analysis")) and not running.done():
            await asyncio.wait([running])
        context = self.context

        def look(checkpoint: Checkpoint) -> tuple[bool, bool]:
            view = self._view(context, checkpoint)
            return bool(context.analysis and _stands(context.analysis, view)), view is None or view.is_complete

        if self.wants_project:
            stands, is_complete = await self._scheduler.run(Lane.ANALYSIS, look)
            if self.wants_project and context.revision == self.context.revision:
                self._awaits_project = not is_complete
                if not stands:
                    self._analyse_now()
                self._tell_state()

    def _view(self, context: Context, checkpoint: Checkpoint) -> Outlook | None:
        return self._projects.view(self.path, context.document, checkpoint) if self._is_linked else None

    def pick(self, picked: Picked | None) -> None:
        if picked is not self.context.picked:
            self.context = replace(self.context, picked=picked)
            self._client.refresh_hints()

    def start_test(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """It replaces an earlier run, and ends when the document is closed."""
        self.cancel_test()
        task = self._tasks["test"] = asyncio.create_task(work)
        return task

    def cancel_test(self) -> None:
        self._cancel("test")

    def show_failures(self, context: Context, problems: Sequence[Problem]) -> None:
        if context.revision == self.context.revision:
            self._failures = problems
            self._publish()

    def stop(self) -> None:
        for name in list(self._tasks):
            self._cancel(name)

    def close(self) -> None:
        self.stop()
        self.context = replace(self.context, revision=next(_revisions))
        self._client.publish(self.context.uri, self.context.version, [])
        self._projects.closed(self.path)
        self._scheduler.discard(self)

    @property
    def _current_errors(self) -> list[Problem] | None:
        """Those of the current text, or None where it is not checked yet."""
        return self._errors.problems if self._errors and self._errors.document is self.context.document else None

    @property
    def all_errors(self) -> list[Problem] | None:
        """None until the check has come to its end."""
        return self._current_errors if self._checked is self.context.document else None

    def ready_analysis(self, context: Context) -> Analysis | None:
        """The analysis of exactly this snapshot, if there is one."""
        newest = self._newest
        return (
            newest if newest and newest.document is context.document and newest.settings == context.settings else None
        )

    async def analysis(self, context: Context) -> Analysis:
        """The analysis of exactly this snapshot. Every edit is built from one of these."""
        # Only a look at the project can tell whether another file has changed.
        ready = None if context.settings.project_files else self.ready_analysis(context)
        return ready or await self._scheduler.run(Lane.ANALYSIS, partial(self._solve, context))

    def _solve(self, context: Context, checkpoint: Checkpoint) -> Analysis:
        """Runs on a thread, so `_newest` and `_reports` are the fields that the event loop does not own."""
        # Two threads would do the same work twice over.
        with self._one_analysis:
            ready, view = self.ready_analysis(context), self._view(context, checkpoint)
            if ready is None or not _stands(ready, view):
                self._reports = reports = self._reports.after(context.document, context.settings)
                ready = analyse(context.document, context.settings, checkpoint, linked=view, vouched=reports.kept)
            self._newest = ready
            return self._newest

    def _start(self, name: str, work: Coroutine[Any, Any, None]) -> None:
        self._cancel(name)
        self._tasks[name] = self._client.spawn(work)

    def _cancel(self, name: str) -> None:
        if task := self._tasks.pop(name, None):
            task.cancel()

    async def _check(self, cursor: int | None) -> None:
        document, run = self.context.document, self._scheduler.run
        lane = Lane.EDIT
        if document.size >= SMALL:
            if cursor is not None:
                self._found(await run(Lane.EDIT, lambda _: diagnostics.errors_near(document, cursor, self._errors)))
            # Later edits leave most entities alone, so they do not cancel the reading.
            if not self._reading and ahead.is_repaid(document):
                self._reading = _Reading(asyncio.Event(), asyncio.Event())
                self._start("ahead", self._read_ahead(self.context, self._reading))
            if reading := self._reading:
                await reading.code.wait()
            self._found(await run(Lane.CHECK, partial(diagnostics.errors_but_metadata, document, self._errors)))
            if reading:
                await reading.metadata.wait()
            lane = Lane.METADATA
        self._found(Errors(document, await run(lane, partial(verify.check, document))))
        self._checked = document
        self._tell_state()
        self._log_faults(self._current_errors or ())

    async def _read_ahead(self, context: Context, reading: _Reading) -> None:
        document, settings = context.document, context.settings
        reader, analyses = ahead.ReadAhead(document, settings), settings.analyse_when != "off"
        meanwhile = partial(prepare, document, settings) if analyses else None
        # A project's solve takes every body of the file.
        reports = Reports(document, settings) if analyses and not settings.project_files else None
        try:
            await self._scheduler.run(Lane.CHECK, partial(reader.code, meanwhile=meanwhile, reports=reports))
            self._reports, self._is_behind = reports or self._reports, bool(reports and reports.kept)
            reading.code.set()
            await self._scheduler.run(Lane.METADATA, reader.metadata)
        finally:
            self._reading = None
            for event in reading:
                event.set()
            await asyncio.to_thread(reader.close)

    def _found(self, errors: Errors) -> None:
        known, self._errors = self._current_errors, errors
        if errors.problems != known:
            self._publish()

    async def _watch_disk(self) -> None:
        """Text that equals its file counts as saved, whichever of the two changed last."""
        await asyncio.sleep(TYPING_PAUSE)
        compared = None
        while self._path:
            stamp, waited = await asyncio.to_thread(disk.stamp, self._path), self.context.waits_for_save
            self.context = replace(self.context, has_file=stamp is not None)
            if waited and not stamp:
                self._analyse_soon()
            if stamp and stamp != compared and await asyncio.to_thread(disk.holds, self._path, self.context.document):
                self.save()
                return
            compared = stamp
            await asyncio.sleep(DISK_PULSE)

    async def _ask_llvm_as(self) -> None:
        await asyncio.wait([self._tasks["check"]])
        context = self.context
        self._complaints = await asyncio.to_thread(
            llvm_as.complaints, context.document, context.settings.llvm_as, self._current_errors or []
        )
        self._publish()

    def _analyse_soon(self, delay: float = 0) -> None:
        self._projects.edited(self.path, self.context.document, delay)
        self._analyse_now(delay)

    def _analyse_now(self, delay: float = 0) -> None:
        if self.context.settings.analyse_when != "off":
            self._analysing, self._asked = True, self.context.document
            self._start("analysis", self._analyse(self.context, delay))
        self._tell_state()

    async def _analyse(self, context: Context, delay: float) -> None:
        def job(checkpoint: Checkpoint) -> tuple[Analysis, Remarks]:
            analysis = self._solve(context, checkpoint)
            return analysis, collect_remarks(
                analysis, checkpoint, self._reports.after(context.document, context.settings)
            )

        await asyncio.sleep(delay)
        if self._reading:
            await self._reading.code.wait()
        name = unquote(context.uri.rpartition("/")[2])
        try:
            with nullcontext() if delay else self._client.progress(f"Analysing {name}"):
                analysis, remarks = await self._scheduler.run(Lane.ANALYSIS, job)
        except Exception as fault:
            self._client.log_fault(fault)
            self._client.show(f"The analysis of {name} failed. This is a fault in irls; its log has the details.")
            self._analysing = False
            self._show(None, Remarks())
        else:
            self._analysing = False
            if isinstance(analysis.linked, Outlook):
                self._awaits_project = not analysis.linked.is_complete
            self._show(analysis, remarks)
            self._log_faults(problem for problems in remarks.by_entity.values() for problem in problems)
            if self._is_behind:
                self._start("catch-up", self._catch_up(context))

    async def _catch_up(self, context: Context) -> None:
        """An edit outside a body voids every report. Its analysis is quick only if each step is remembered here."""

        def job(checkpoint: Checkpoint) -> None:
            collect_remarks(analyse(context.document, context.settings, checkpoint), checkpoint)

        await asyncio.sleep(IDLE)
        await self._scheduler.run(Lane.METADATA, job)
        self._is_behind = False

    def _show(self, analysis: Analysis | None, remarks: Remarks) -> None:
        self._scheduler.discard(self.context, self._remarks)
        self.context, self._remarks = replace(self.context, analysis=analysis), remarks
        self._publish()
        self._client.refresh_hints()

    def _log_faults(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            if problem.code == "internal-error" and problem.message not in self._logged:
                self._logged.add(problem.message)
                self._client.log_fault(f"{self.context.uri}: {problem.message}")

    def _publish(self) -> None:
        """Where the current text is not checked yet, its check will publish."""
        if (errors := self._current_errors) is not None:
            context = self.context
            problems = [*self._failures, *errors, *self._complaints]
            self._client.publish(context.uri, context.version, diagnostics.render(context, problems, self._remarks))
        self._tell_state()

    def _tell_state(self) -> None:
        context = self.context
        if context.settings.analyse_when == "off":
            state = "off"
        elif self._analysing:
            state = "analysing"
        elif context.analysis is None or context.stale:
            state = "stale"
        elif self._awaits_project and self.path and self._projects.is_running:
            state = "analysing"
        else:
            state = "current" if self._checked is context.document else "analysing"
        if state != self._state:
            self._state = state
            self._client.status(context.uri, state)
