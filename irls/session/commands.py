"""Code actions and the commands of docs/protocol.md: all that may need a new analysis, or the client's consent.

An edit is built from the analysis of the very text it is for, and is dropped if that text changes meanwhile.
"""

from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from irls.engine import Analysis
from irls.features.actions import menu, moves, testing
from irls.features.actions.cuts import build_cut
from irls.features.actions.offer import Offer
from irls.features.context import Context, Json, Picked
from irls.features.show.allocations import list_allocations
from irls.features.show.flow import flow_graph
from irls.grammar.entity import Entity
from irls.refactor import move as motion
from irls.refactor.result import READ_ONLY, Change, Refusal
from irls.scheduler import Lane, Scheduler
from irls.session.buffer import Buffer
from irls.session.client import Client
from irls.text import Edit

T = TypeVar("T")

_NOT_OPEN = Refusal("This document is not open.")
_OUTDATED = Refusal("The text has changed since this was asked for. Try again.")
_NO_INSTRUCTION = Refusal("There is no instruction on this line.")


def field(argument: Json, key: str, kind: type[T]) -> T:
    if type(value := argument.get(key)) is not kind or (isinstance(value, int) and value < 0):
        raise JsonRpcInvalidParams(f"The argument needs {key!r}, of type {kind.__name__}.")
    return value


def _not_applied(refusal: Refusal) -> Json:
    return {"applied": False, "reason": refusal.reason}


class Commands:
    def __init__(self, client: Client, scheduler: Scheduler, buffers: Mapping[str, Buffer]) -> None:
        self._client, self._answer, self._buffers = client, scheduler.answer, buffers
        self._run = scheduler.run
        self.table: dict[str, Callable[[Json], Awaitable[Json | None]]] = {
            "irls.moveBefore": self._move_before,
            "irls.moveStep": self._move_step,
            "irls.moveDestinations": self._move_destinations,
            "irls.controlFlowGraph": self._control_flow_graph,
            "irls.allocations": self._allocations,
            menu.RUN_ACTION: self._run_action,
        }

    async def list_actions(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction | lsp.Command] | None:
        if (buffer := self._buffers.get(params.text_document.uri)) is None:
            return None
        context, errors = buffer.context, buffer.all_errors
        if context.is_bitcode:
            return []
        selection = await self._answer(lambda: menu.select(context, params.range))
        fresh = buffer.ready_analysis(context)
        if (
            selection
            and menu.is_explicit(params)
            and not menu.wants_only_cuts(params)
            and not await self._answer(lambda: menu.has_errors(context, selection))
        ):
            fresh = await buffer.analysis(context)

        def find() -> list[tuple[Offer, Json]]:
            found = menu.fix_offers(context, params, errors)
            found += menu.offers(context, params, selection, fresh) if selection else []
            found += menu.cuts(context, params, selection)
            if declared := menu.declaration_at(context, params.range):
                found += menu.declaration_offers(context, params, declared.entity)
            return [(offer, menu.data_of(context, selection or declared, offer)) for offer in found]

        listed = [await self._as_action(context, params, offer, data) for offer, data in await self._answer(find)]
        if not params.context.only and menu.is_explicit(params):
            listed += await self._answer(lambda: testing.commands_at(context, params.range.start))
        return [action for action in listed if action]

    async def _as_action(
        self, context: Context, params: lsp.CodeActionParams, offer: Offer, data: Json
    ) -> lsp.CodeAction | lsp.Command | None:
        """The laziest form that the client can use."""
        command = lsp.Command(title=offer.title, command=menu.RUN_ACTION, arguments=[data])
        can_apply = context.supports("workspace.apply_edit")
        if not context.supports("text_document.code_action.code_action_literal_support"):
            return command if can_apply and not offer.refusal else None
        solved = [diagnostic for diagnostic in params.context.diagnostics if diagnostic.code == offer.solves]
        action = lsp.CodeAction(offer.title, offer.kind, solved or None)
        if offer.refusal:
            action.disabled = lsp.CodeActionDisabled(offer.refusal)
        elif offer.action in ("pick-up", "put-down", "explain"):
            action.command = command
        elif offer.action == "cut" and can_apply:
            # A cut is judged only once it is chosen, and editors show no reason for a resolve that fails.
            action.command = command
        elif offer.action != "fix" and menu.resolves_edits(context):
            action.data = data
        elif offer.action != "fix" and can_apply:
            action.command = command
        elif isinstance(change := await self._build(data), Change):
            action.edit = context.workspace_edit(change.edits)
        else:
            return None
        return action

    async def resolve_action(self, action: lsp.CodeAction) -> lsp.CodeAction:
        if not isinstance(action.data, dict):
            return action
        if isinstance(change := await self._build(action.data), Refusal):
            code = lsp.LSPErrorCodes.ContentModified if change is _OUTDATED else lsp.LSPErrorCodes.RequestFailed
            raise JsonRpcException(change.reason, code)
        context = self._buffers[action.data["uri"]].context
        action.edit = await self._answer(lambda: context.workspace_edit(change.edits))
        if change.caveat:
            self._client.show(change.caveat)
        return action

    def _buffer_for(self, data: Json) -> Buffer | None:
        """None unless it still holds the text that the action was made for."""
        buffer = self._buffers.get(field(data, "uri", str))
        return buffer if buffer and buffer.context.revision == field(data, "revision", int) else None

    async def _build(self, data: Json) -> Change | Refusal:
        if (buffer := self._buffer_for(data)) is None:
            return _OUTDATED
        context, action, arguments = buffer.context, field(data, "action", str), field(data, "arguments", list)
        if action == "fix":
            return Change("Quick fix", tuple(Edit(*edit) for edit in arguments))
        if action == "cut":
            change = await self._answer(lambda: build_cut(context.document, *arguments))
        elif action in menu.FROM_TEXT:
            entity = _function(context, data)
            change = await self._answer(lambda: menu.FROM_TEXT[action](context.document, entity))
        elif action in menu.FROM_FACTS:
            entity, analysis = _function(context, data), await buffer.analysis(context)
            change = await self._answer(lambda: menu.build(analysis, entity, action, arguments))
        else:
            raise JsonRpcInvalidParams(f"There is no action {action!r}.")
        return change if self._buffer_for(data) else _OUTDATED

    async def _apply(self, buffer: Buffer, context: Context, change: Change) -> Refusal | None:
        if context.is_bitcode:
            return READ_ONLY
        edit = await self._answer(lambda: context.workspace_edit(change.edits))
        if buffer.context.revision != context.revision:
            return _OUTDATED
        failure = await self._client.apply(change.title, edit)
        if change.caveat and not failure:
            self._client.show(change.caveat)
        return Refusal(failure) if failure else None

    async def _run_action(self, data: Json) -> None:
        """A stock client drops a command's result, so a refusal is shown."""
        action, arguments = field(data, "action", str), field(data, "arguments", list)
        refusal: Refusal | None = None
        if action == "explain":
            self._client.show(" ".join(map(str, arguments)), lsp.MessageType.Info)
        elif (buffer := self._buffer_for(data)) is None:
            refusal = _OUTDATED
        elif action == "put-down":
            buffer.pick(None)
        elif action == "pick-up":
            refusal = await self._pick_up(buffer, _function(buffer.context, data), range(*arguments))
        else:
            context, change = buffer.context, await self._build(data)
            refusal = change if isinstance(change, Refusal) else await self._apply(buffer, context, change)
        if refusal:
            self._client.show(refusal.reason)

    async def _pick_up(self, buffer: Buffer, entity: Entity, run: range) -> Refusal | None:
        context = buffer.context
        analysis = await buffer.analysis(context)
        found = await self._answer(lambda: motion.destinations(analysis, entity, run))
        if buffer.context.revision != context.revision:
            return _OUTDATED
        buffer.pick(Picked(entity, run, found.legal, found.barriers))
        return None if found.legal else Refusal(found.reason)

    async def _move(self, argument: Json, target: Callable[[Context, Analysis, Entity, range], int | Refusal]) -> Json:
        uri, version, line = (
            field(argument, "uri", str),
            field(argument, "version", int),
            field(argument, "line", int),
        )
        if (buffer := self._buffers.get(uri)) is None:
            return _not_applied(_NOT_OPEN)
        if (context := buffer.context).version != version:
            return _not_applied(_OUTDATED)
        analysis = await buffer.analysis(context)

        def plan() -> tuple[Change, int] | Refusal:
            if (found := motion.instruction_at(context.document, line)) is None:
                return _NO_INSTRUCTION
            entity, run = found[0], range(found[1], found[1] + 1)
            if isinstance(before := target(context, analysis, entity, run), Refusal):
                return before
            if isinstance(change := menu.build(analysis, entity, "move", (run.start, run.stop, before)), Refusal):
                return change
            return change, moves.line_after(context, entity, run, before, change)

        if isinstance(planned := await self._answer(plan), Refusal):
            return _not_applied(planned)
        refusal = await self._apply(buffer, context, planned[0])
        return _not_applied(refusal) if refusal else {"applied": True, "line": planned[1]}

    async def _move_before(self, argument: Json) -> Json:
        line = field(argument, "beforeLine", int)

        def target(context: Context, analysis: Analysis, entity: Entity, run: range) -> int | Refusal:
            if (found := motion.instruction_at(context.document, line)) is None:
                return Refusal("There is no instruction on the line to move before.")
            return found[1] if found[0] is entity else moves.OTHER_FUNCTION

        return await self._move(argument, target)

    async def _move_step(self, argument: Json) -> Json:
        if (direction := field(argument, "direction", str)) not in moves.STEPS:
            raise JsonRpcInvalidParams(f"The direction must be one of {', '.join(moves.STEPS)}.")
        return await self._move(
            argument, lambda _, analysis, entity, run: motion.step(analysis, entity, run, direction)
        )

    async def _move_destinations(self, argument: Json) -> Json:
        buffer, line = self._buffers.get(field(argument, "uri", str)), field(argument, "line", int)
        nothing: Json = {
            "version": buffer.context.version if buffer else None,
            "instruction": "",
            "destinations": [],
            "barriers": [],
        }
        if buffer is None:
            return {**nothing, "reason": _NOT_OPEN.reason}
        context = buffer.context
        if (found := await self._answer(lambda: motion.instruction_at(context.document, line))) is None:
            return {**nothing, "reason": _NO_INSTRUCTION.reason}
        analysis, (entity, index) = await buffer.analysis(context), found
        return await self._answer(lambda: moves.list_destinations(context, analysis, entity, range(index, index + 1)))

    async def _control_flow_graph(self, argument: Json) -> Json | None:
        buffer, line = self._buffers.get(field(argument, "uri", str)), field(argument, "line", int)
        if buffer is None:
            return None
        context = buffer.context
        return await self._answer(lambda: flow_graph(context, line))

    async def _allocations(self, argument: Json) -> Json | None:
        if (buffer := self._buffers.get(field(argument, "uri", str))) is None:
            return None
        context = buffer.context
        analysis = await buffer.analysis(context)
        return await self._run(Lane.ANALYSIS, lambda checkpoint: list_allocations(context, analysis, checkpoint))


def _function(context: Context, data: Json) -> Entity:
    entity, _ = context.document.entity_at(field(data, "function", int)) or (None, 0)
    if entity is None or entity.kind != ("declaration" if "declaration" in data["action"] else "function"):
        raise JsonRpcInvalidParams("The action names no function.")
    return entity
