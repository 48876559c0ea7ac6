"""What a solve is told of the functions whose bodies it does not have, since other files of a project define them."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from irls.analysis.attributes.known import Known
from irls.analysis.memory.transfer import Callee
from irls.analysis.solve.summary import Withdrawal
from irls.text import Spot

if TYPE_CHECKING:
    from irls.analysis.solve.reach import Promises
    from irls.analysis.solve.solver import Solution


class Stub(NamedTuple):
    """All that callers take from a solved function, as plain data. `Solution.stub` makes one.

    It stands where a `Vertex` does among a caller's `callees`, so a fact that is read there needs a field here.
    """

    name: str
    strict: Callee | None
    """None where its body may not be relied on."""
    trusting: Callee | None
    """For reports, where they may rely on more."""
    needed: tuple[Known, ...]
    parameters: tuple[Known, ...]
    result: Known
    returns_fresh: bool
    withdrawn: Withdrawal | None

    @property
    def exact(self) -> bool:
        return self.strict is not None

    @property
    def closed(self) -> bool:
        return False


Answers = dict[tuple[Hashable, str], tuple[object, Any]]
"""By a question and the function of another file that it is about: that function's version, and the answer."""


class Outside(Protocol):
    """The rest of the project. Its names are those of the solve, in which no two functions share one."""

    answers: Answers

    def solution_of(self, name: str) -> "Solution | None":
        """One that has the body of a function, loaded if need be."""

    def version_of(self, name: str) -> object:
        """As `Solution.version_of`. None where there is no body to load."""

    def spot_of(self, name: str) -> Spot | None:
        """Where another file defines a global."""

    def reach_of(self, name: str) -> "tuple[bool, Promises] | None":
        """As `Reach` says for the whole project. None for a body that the project does not have."""


NO_STUBS: Mapping[str, Stub] = {}
