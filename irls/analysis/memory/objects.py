"""The nodes of the model: objects, and the sets of places that a value or a cell may hold."""

from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from irls.analysis.memory.spans import Offset, Span

if TYPE_CHECKING:
    from irls.analysis.memory.events import Event
    from irls.analysis.memory.statics import Static


class Kind(IntEnum):
    """The first three come from outside the function, so any two of them may be one object."""

    PARAMETER = 0
    LOADED = 1
    """What a pointer that someone else stored points to."""
    RESULT = 2
    """What a call returns whose target only a caller can know."""
    FRAME = 3
    HEAP = 4
    GLOBAL = 5
    WORLD = 6
    NULL = 7


_OUTSIDE, _NEW = (Kind.PARAMETER, Kind.LOADED, Kind.RESULT), (Kind.FRAME, Kind.HEAP)


class Targets:
    """The places that a value or a cell may hold. One with no `readers` list is complete from the start."""

    __slots__ = ("exposed", "places", "readers")

    def __init__(self, places: dict["Object", Offset] | None = None) -> None:
        self.places = places or {}
        self.readers: list[tuple[Callable[[Object, Offset, Any], None], Offset, Any]] | None = None if places else []
        self.exposed = False
        """For a cell: whether its bytes are also handled as plain data, so that what it holds has escaped."""


Pointer = tuple[Targets, Offset]
"""Each of the places, shifted by the offset."""

NO_SPANS = frozenset[Span]()


class Object:
    """It stands for every object that its origin gives in one run of the function."""

    # Defaults, since most objects never hold a pointer.
    escaped = False
    shared = False
    """Whether outside memory may hold a pointer to it, so that a pointer from outside may reach it too."""
    plain: frozenset[Span] | set[Span] = NO_SPANS
    """The bytes that are read or written as plain data: a pointer there escapes, and one loaded there may be any."""
    zeroed: frozenset[Span] | set[Span] = NO_SPANS
    numbered: frozenset[Span] | set[Span] = NO_SPANS
    """The words that are overwritten with a number: a pointer loaded there may be any, but none gets out by it."""
    parent: "Object | None" = None
    """For a loaded object, the first one that it was loaded from."""
    site: object = None
    """For a loaded object, the load that made it."""
    depth = 0
    static: "Static | None" = None
    kept = False
    """For a heap object, whether its allocator may have kept a copy, as a program's own `new` can."""
    strays = False
    """For a heap object, whether its call may leave one that the result does not point to: a further node of a list,
    or one that has got out by the time that the call fails."""
    aside = False
    """For a heap object, whether its callee only stores it, so that the result may be what was there before."""

    def __init__(self, kind: Kind, at: int = -1, name: str = "") -> None:
        self.kind, self.at, self.name = kind, at, name
        """`at` is the instruction that makes or first loads it, and `name` the value that points to its start."""
        self.is_outside, self.is_new = kind in _OUTSIDE, kind in _NEW
        """`is_new` says that this run of the function made it."""
        self.cells: dict[Span, Targets] = {}
        self.loads: dict[Span, Targets] = {}
        self.children: dict[Span, Object] = {}
        """For each load that can also give what someone else stored, the object that stands for that."""
        self.events: list[Event] = []

    def __repr__(self) -> str:
        return f"<{self.kind.name.lower()} {self.name or self.at}>"

    @property
    def is_private(self) -> bool:
        """Whether nothing can reach it but the pointers that the model shows."""
        return self.kind is Kind.NULL or (self.is_new and not (self.escaped or self.shared or self.kept))
