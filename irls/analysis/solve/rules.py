"""The reasons that an event, an effect or a step of an explanation can have. `explain/` words them."""

from enum import Enum, auto


class Rule(Enum):
    # What an instruction does to a pointer.
    ACCESS = auto()
    VOLATILE = auto()
    COPIED = auto()
    """Its bytes are copied to where the model does not follow them."""
    HELD = auto()
    """It is stored in an object that only this function can reach."""
    HANDED = auto()
    """It is stored where the caller can reach it."""
    PUBLISHED = auto()
    """It is stored where the world can reach it."""
    RETURN = auto()
    NULL_TEST = auto()
    COMPARE = auto()
    DIFFERENCE = auto()
    DISTANCE = auto()
    """A difference that is used only as a size, from which no pointer can be made."""
    PTRTOINT = auto()
    DISGUISED = auto()
    """It is turned into an integer whose bits stay in view."""
    PTRTOADDR = auto()
    CAST = auto()
    FREE = auto()
    RESIZE = auto()
    DEALLOCATOR = auto()
    """The function's own `allockind` says that it frees it, though no instruction does."""
    FILLED = auto()
    """The parameter's own `initializes` or `writable` says that it is written, though no instruction does that."""
    RECORDED = auto()
    """The parameter's own `swiftasync` puts a copy in the frame, before the first instruction."""
    MARKER = auto()
    ARGUMENT = auto()
    """It is given to a callee of which only the attributes count."""
    INSIDE = auto()
    """A callee's body does it."""
    PENDING = auto()
    """It is given to a callee that only a caller can know."""
    CALLEE = auto()
    BUNDLE = auto()
    ASSUME = auto()
    UNTRACKED = auto()
    CUT_OFF = auto()

    # What else an instruction does.
    CALL = auto()
    ORDERING = auto()
    RESUME = auto()
    RECURSION = auto()
    LOOP = auto()

    # How a pointer gets from one name to the next.
    DERIVED = auto()
    MERGED = auto()
    LOADED = auto()
    COMES_BACK = auto()
    MOVED = auto()
    """A resize makes a new object of it."""
    FORWARDED = auto()
    """A callee hands it to a function pointer."""
    UNTRACED = auto()
    """The search for its route was cut off."""
    REACHED = auto()
    """A callee can load it from memory that it is given."""
    PLAIN = auto()
    """The bytes that hold it are handled as plain data."""
    ESCAPES_FIRST = auto()

    # Why a chain cannot go on into a callee.
    RETURNS_TWICE = auto()
    VARIADIC = auto()
    INDIRECT = auto()
    UNKNOWN_WORD = auto()
    DECLARED = auto()
    LIBRARY = auto()
    REPLACEABLE = auto()
    OPAQUE = auto()
    BROKEN = auto()
    UNFOLLOWED = auto()
    """The callee's body counts, but shows no one instruction that is the cause."""

    @property
    def is_certain(self) -> bool:
        """Whether the instruction does the thing whenever it runs, as against irls not being able to rule it out."""
        return self in _CERTAIN


_CERTAIN = frozenset(
    {
        *(Rule.ACCESS, Rule.VOLATILE, Rule.HELD, Rule.HANDED, Rule.PUBLISHED, Rule.RETURN, Rule.NULL_TEST),
        *(Rule.COMPARE, Rule.DIFFERENCE, Rule.PTRTOINT, Rule.PTRTOADDR, Rule.CAST, Rule.FREE, Rule.RESIZE),
        *(Rule.MARKER, Rule.ARGUMENT, Rule.CALL, Rule.ORDERING, Rule.RESUME, Rule.RECURSION, Rule.DERIVED),
        *(Rule.DISTANCE, Rule.DISGUISED),
    }
)
