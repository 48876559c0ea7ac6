"""Why a move is refused, as data. `explain/motion.py` has a sentence for each kind."""

from typing import Literal, NamedTuple

from irls.analysis.motion.dependences import Dependence
from irls.analysis.motion.places import Gap, Pin

Kind = (
    Dependence
    | Pin
    | Gap
    | Literal[
        "word", "function-word", "unreachable", "two-blocks", "inside", "to-unreachable", "static-alloca",
        "operand", "user", "other-path", "more-paths", "fewer-paths", "more-often", "less-often", "endless",
        "second-return",
    ]
)  # fmt: skip


class MoveObstacle(NamedTuple):
    kind: Kind
    moved: int
    """The instruction of the run that cannot go."""
    other: int | None = None
    """The instruction in its way."""
    upward: bool = False
    word: str = ""
    """The word for which there is no rule."""
