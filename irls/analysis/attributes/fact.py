"""The record that each fact about a value fills in: its levels, how it is written, and how it passes an offset.

A level is a claim about a value *unless that is poison*, as `align` and `nonnull` are in the LangRef; only `noundef`
rules poison out. Every method must be monotone: a higher level in never gives a lower one out.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

from irls.analysis.attributes.shifts import Shift
from irls.analysis.control.flow import Flow
from irls.ir.instructions import Attributes, Instruction
from irls.ir.values import Value

if TYPE_CHECKING:
    from irls.analysis.attributes.known import Known


class Root(NamedTuple):
    """A constant, or an instruction's result, that is no offset from another value. A constant's `at` is -1."""

    flow: Flow
    value: Value
    at: int
    instruction: Instruction | None
    null_is_address: bool


class Fact:
    """The defaults suit a level that is a number, where more says more, and that nothing but `written` gives.

    Any level can be sorted, and of two that `join` would not just choose between, the greater is the more useful.
    """

    name: str
    """The attribute, the key in `irls facts`, and the field of `Known`."""
    nothing: Any = False
    everything: Any = True
    """What the solver assumes at first round a cycle."""
    of_any_type = False
    """Whether it is about more than pointers."""

    def meet(self, one: Any, other: Any) -> Any:
        """What holds when either does."""
        return min(one, other)

    def join(self, one: Any, other: Any) -> Any:
        """What holds when both do."""
        return max(one, other)

    def coarse(self, level: Any) -> Any:
        """At most `level`, and one of few. It ends a cycle that would lose a little on each of many turns."""
        return level

    def written(self, attributes: Attributes, null_is_address: bool) -> Any:
        raise NotImplementedError

    def made(self, root: Root) -> Any:
        """What a root has by its nature, beyond its attributes and what flows into it."""
        return self.nothing

    def forward(self, base: "Known", shift: Shift) -> Any:
        """For a pointer that lies at `shift` from the base."""
        return self.nothing

    def backward(self, demand: "Known", shift: Shift) -> Any:
        """For the base, where a pointer at `shift` from it must meet `demand` and must not be poison."""
        return self.nothing

    def implied(self, known: "Known") -> Any:
        """Its level, with what the other facts add."""
        return self.level(known)

    def after_free(self, level: Any) -> Any:
        """What is left once something may have freed the object."""
        return level

    def level(self, known: "Known") -> Any:
        return getattr(known, self.name)

    def claim(self, known: "Known", null_is_address: bool) -> int:
        """The attribute's argument, or whether it holds: what may be said outside the analysis."""
        level: int = self.level(known)
        return level

    def spell(self, claim: int) -> str:
        return self.name
