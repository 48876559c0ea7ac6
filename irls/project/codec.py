"""Stubs and definitions as JSON, which is how they are kept, compared, cached and sent to workers.

Decoding builds only the records that these are declared to hold, so no text can make it run anything else.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from hashlib import blake2b
from typing import Any, get_args, get_type_hints

from irls.analysis.memory.statics import Static
from irls.analysis.solve.outside import Stub
from irls.ir import types
from irls.ir.definitions import Header, Variable
from irls.ir.types import Type

_TUPLE, _SET, _DICT, _BYTES, _TYPE = range(-5, 0)
_PLAIN = frozenset({type(None), bool, int, str})


def digest(*parts: object) -> str:
    """Of strings, numbers, and tuples or lists of them."""
    return digest_of(repr(parts).encode("utf-8", "surrogatepass"))


def digest_of(data: bytes) -> str:
    return blake2b(data, digest_size=14).hexdigest()


def _records(*roots: Any) -> Iterator[type]:
    """The named tuples, dataclasses and enums that the roots' annotations lead to."""
    pending = list(roots)
    for hint in pending:
        inner = list(get_args(hint))
        if isinstance(hint, type) and (is_dataclass(hint) or hasattr(hint, "_fields") or issubclass(hint, Enum)):
            yield hint
            inner += get_type_hints(hint).values()
        pending += [each for each in inner if each not in pending]


_RECORDS = list(_records(Stub, Header, Variable))
_NUMBER = {record: number for number, record in enumerate(_RECORDS)}
_FIELDS = {record: [field.name for field in fields(record)] for record in _RECORDS if is_dataclass(record)}


def _plain(value: Any) -> Any:
    kind = type(value)
    if kind in _PLAIN:
        return value
    if kind is tuple:
        return [_TUPLE, *map(_plain, value)]
    if kind is Type:
        return [_TYPE, value.kind, value.text, value.size, _plain(value.parts), value.flag]
    if kind is dict:
        return [_DICT, *map(_plain, value.items())]
    if kind is frozenset:
        return [_SET, *sorted(map(_plain, value), key=repr)]
    if kind is bytes:
        return [_BYTES, value.decode("latin-1")]
    if kind in _FIELDS:
        return [_NUMBER[kind], *[_plain(getattr(value, name)) for name in _FIELDS[kind]]]
    return [_NUMBER[kind], value.name] if isinstance(value, Enum) else [_NUMBER[kind], *map(_plain, value)]


def encode(value: object) -> str:
    """Equal values give equal text."""
    return json.dumps(_plain(value), separators=(",", ":"))


def decode(text: str, rename: Callable[[str], str] = str) -> Any:
    """`rename` is applied to the name of each global that a transfer holds."""

    def build(data: list[Any]) -> Any:
        tag, *parts = [build(each) if type(each) is list else each for each in data]
        if tag < 0:
            if tag == _BYTES:
                return parts[0].encode("latin-1")
            return types.make(*parts) if tag == _TYPE else {_TUPLE: tuple, _SET: frozenset, _DICT: dict}[tag](parts)
        record = _RECORDS[tag]
        if record is Static:
            parts[0] = rename(parts[0])
        if record in _FIELDS:
            return record(**dict(zip(_FIELDS[record], parts, strict=True)))
        return record[parts[0]] if issubclass(record, Enum) else record(*parts)

    return build(json.loads(text))
