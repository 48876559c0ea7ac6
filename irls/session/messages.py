"""Bytes into LSP messages, as forgivingly as the specification asks. What cannot be decoded is a value too."""

import json
import re
from collections.abc import Iterator
from enum import Enum
from typing import Any, BinaryIO, NamedTuple

from cattrs import Converter
from lsprotocol import types as lsp
from pygls.protocol import JsonRPCNotification, JsonRPCResponseMessage, default_converter

_LENGTH = re.compile(rb"content-length\s*:\s*([0-9]{1,12})\s*$", re.IGNORECASE)
_HEADER = re.compile(rb"[\w-]+\s*:")
_TEXT_METHOD = re.compile(r'"textDocument\\?/(didOpen|didChange)"')


class Malformed(NamedTuple):
    id: int | str | None
    code: int
    message: str


class Dropped(NamedTuple):
    """A notification that could not be decoded, which has no reply to say so."""

    method: str
    uri: str | None
    reason: str


def bodies(stream: BinaryIO) -> Iterator[str]:
    """Header names have any case. A body whose length was wrong or missing runs on into the next header."""
    length = None
    while line := stream.readline():
        if found := _LENGTH.search(line):
            length, line = int(found[1]), line[: found.start()]
        elif length is not None and not line.strip():
            # An editor passes on the stray bytes of a file that is not all UTF-8.
            yield stream.read(length).decode("utf-8", "surrogateescape")
            length = None
        if line.strip() and not _HEADER.match(line):
            yield line.decode("utf-8", "surrogateescape")


def parse(body: str) -> Iterator[dict[str, Any] | Malformed | Dropped]:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError) as error:
        fault = Malformed(None, lsp.ErrorCodes.ParseError, str(error))
    else:
        if isinstance(data, dict) and data.get("jsonrpc") == "2.0":
            yield data
            return
        number = data.get("id") if isinstance(data, dict) and "method" in data else None
        known = number if isinstance(number, int | str) else None
        fault = Malformed(known, lsp.ErrorCodes.InvalidRequest, f"Not JSON-RPC 2.0: {body[:80]}")
    yield fault
    if method := _TEXT_METHOD.search(body):
        yield Dropped(f"textDocument/{method[1]}", None, fault.message)


def dropped(data: dict[str, Any], reason: str) -> Dropped:
    match data:
        case {"params": {"textDocument": {"uri": str(uri)}}}:
            return Dropped(str(data.get("method")), uri, reason)
    return Dropped(str(data.get("method")), None, reason)


def _member(value: object, enumeration: type[Enum]) -> object:
    """A later LSP may add values. One that is unknown stays as it came, and so equals no member."""
    try:
        return enumeration(value)
    except ValueError:
        return value


def _string(value: object) -> str:
    """cattrs would make the text "None" of a null."""
    if not isinstance(value, str):
        raise TypeError("expected a string")
    return value


def make_converter() -> Converter:
    """Leaves results and untyped parameters to `json`: cattrs takes several times as long to walk plain data."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]

    def change(data: dict[str, Any], _: object) -> lsp.TextDocumentContentChangeEvent:
        text = _string(data["text"])
        if data.get("range") is None:
            return lsp.TextDocumentContentChangeWholeDocument(text)
        return lsp.TextDocumentContentChangePartial(converter.structure(data["range"], lsp.Range), text)

    converter.register_structure_hook(
        lsp.TextDocumentContentChangePartial | lsp.TextDocumentContentChangeWholeDocument, change
    )
    converter.register_structure_hook(
        lsp.VersionedTextDocumentIdentifier, lambda data, made: made(uri=_string(data["uri"]), version=data["version"])
    )
    converter.register_structure_hook(
        lsp.TextDocumentItem,
        lambda data, made: made(_string(data["uri"]), data.get("languageId"), data["version"], _string(data["text"])),
    )
    for each in lsp.ALL_TYPES_MAP.values():
        if isinstance(each, type) and issubclass(each, Enum):
            converter.register_structure_hook(each, _member)
            converter.register_unstructure_hook(each, lambda member: getattr(member, "value", member))
    converter.register_unstructure_hook(
        JsonRPCResponseMessage, lambda reply: {"jsonrpc": reply.jsonrpc, "id": reply.id, "result": reply.result}
    )
    converter.register_unstructure_hook(
        JsonRPCNotification, lambda news: {"jsonrpc": news.jsonrpc, "method": news.method, "params": news.params}
    )
    return converter
