"""One function's state in a solve, and the work list that goes round a call cycle."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import NamedTuple, TypeVar

from irls.analysis.attributes.known import Known
from irls.analysis.attributes.needs import Needs
from irls.analysis.attributes.noalias import Freshness
from irls.analysis.attributes.values import Values
from irls.analysis.control.constants import Constants
from irls.analysis.solve.evaluation import Evaluation
from irls.analysis.solve.facts import Behaviour
from irls.analysis.solve.outside import Stub
from irls.analysis.solve.summary import Summary, Withdrawal
from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.ir.scope import Scope

T = TypeVar("T")


class StepError(Exception):
    """irls itself failed on one function."""

    def __init__(self, entity: Entity) -> None:
        self.entity = entity


class Origin(NamedTuple):
    """Where a body lies. In a project, `scope` also shows what the other files define."""

    module: Module
    scope: Scope
    file: tuple[str, Document] | None = None
    """The path and the text, unless it is the file under analysis."""


@dataclass(eq=False)
class Vertex:
    """One function's state in a solve."""

    name: str
    """Its entity's, but for a function of another file whose name is not the only one so spelled."""
    entity: Entity
    origin: Origin
    summary: Summary
    exact: bool
    closed: bool = False
    """Whether `callers` holds every use."""
    passed: tuple[tuple[str, int], ...] | None = None
    """The parameters for which every call passes one constant."""
    withdrawn: Withdrawal | None = None
    """What its summary no longer promises, since its body breaks that."""
    callers: list[tuple["Vertex", int]] = field(default_factory=list, repr=False)
    callees: list["Vertex | Stub | None"] = field(default_factory=list, repr=False)
    """For each of `summary.targets`, where its body may be relied on."""
    cyclic: frozenset[str] = frozenset()
    rank: int = 0
    behaviour: Behaviour = field(init=False)
    """What callers may rely on."""
    constants: Constants = field(init=False)
    evaluation: Evaluation = field(init=False)
    needs: Needs = field(init=False)
    values: Values = field(init=False)
    parameters: tuple[Known, ...] = ()
    result: Known = field(init=False)
    """What callers may rely on. `parameters` and `freshness` are of the body, replaceable or not."""
    freshness: Freshness | None = None
    """None unless it returns a pointer."""
    called_once: bool = False
    """Whether it cannot recurse because none of its callers can."""

    @property
    def needed(self) -> tuple[Known, ...]:
        return self.needs.parameters

    @property
    def returns_fresh(self) -> bool:
        """Whether the result of this body is deduced to be `noalias`."""
        return self.freshness is not None and self.freshness.holds

    def step(self, step: Callable[..., T], *inputs: Hashable) -> T:
        try:
            return self.summary.remember(step, *inputs)
        except Exception as error:
            raise StepError(self.entity) from error


def iterate(nodes: Iterable[Vertex], update: Callable[[Vertex], Iterable[Vertex]], direction: int) -> None:
    """Updates each node, and then those that an update names, in sweeps that turn round until none is left."""
    waiting = set(nodes)
    while waiting:
        sweep = sorted((node.rank * direction, node) for node in waiting)
        while sweep:
            position, node = heappop(sweep)
            waiting.remove(node)
            for reader in update(node):
                if reader not in waiting:
                    waiting.add(reader)
                    if reader.rank * direction > position:
                        heappush(sweep, (reader.rank * direction, reader))
        direction = -direction
