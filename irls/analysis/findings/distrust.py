"""Takes back the promises that bodies break, so that no fact is built on one.

Callers are solved as if the attribute were written neither on the function nor on its calls. That can bring code to
life which breaks further promises, so the module is solved again until none is new.
"""

from collections.abc import Mapping

from irls.analysis.findings.finding import Finding
from irls.analysis.solve import facts
from irls.analysis.solve.facts import READ_WRITE, Behaviour, Fate
from irls.analysis.solve.summary import Summary, Withdrawal

_EFFECT_OF = {
    "noreturn-contradicted": facts.RETURNS,
    "nounwind-contradicted": facts.UNWINDS,
    "norecurse-contradicted": facts.RECURSES,
    "nofree-contradicted": facts.FREES,
}


def withdrawal(parameters: int, broken: list[Finding], earlier: Withdrawal | None) -> Withdrawal:
    nothing = Behaviour(0, 0, (Fate(0, 0, False),) * parameters)
    (effects, memory, listed), shares_result = earlier or (nothing, False)
    arguments = list(listed)
    for code, *_, slot in broken:
        effects |= _EFFECT_OF.get(code, 0)
        shares_result |= code == "noalias-contradicted"
        if code == "memory-contradicted":
            memory = facts.ANY_MEMORY
        if slot is not None:
            captures = code == "captures-contradicted"
            does = Fate(facts.CAPTURES_ALL * captures, READ_WRITE * (not captures), not captures)
            arguments[slot] = facts.either(arguments[slot], does)
    return Withdrawal(Behaviour(effects, memory, tuple(arguments)), shares_result)


def distrusting(summary: Summary, own: str, withdrawn: Mapping[str, Withdrawal]) -> Summary:
    names = [name for name in dict.fromkeys((own, *summary.targets)) if name in withdrawn]
    return summary.remember(Summary.without, own, *[(name, withdrawn[name]) for name in names]) if names else summary
