"""What a `printf` or `scanf` format says of the variadic arguments that follow it."""

import re
from functools import lru_cache

from irls.analysis.solve import facts
from irls.analysis.solve.facts import Fate

FORMAT_SLOT = {"@printf": 0, "@fprintf": 1, "@sprintf": 1, "@snprintf": 2}
SCAN_SLOT = {
    f"@{version}{name}": int(name != "scanf")
    for version in ("", "__isoc99_", "__isoc23_")
    for name in ("scanf", "fscanf", "sscanf")
}

_SCAN = re.compile(rb"%(?:%|(\*?+)\d*+(?:hh|ll|[hlLjzt])?+([diouxXeEfFgGaAcspn]|\[\^?+\]?+[^\]]*+\]))|(%)")
_CONVERSION = re.compile(rb"%(?:[-+ #0']*+(\*|\d*+)(?:\.(\*|\d*+))?+(hh|ll|[hlLjzt])?+([diouxXeEfFgGaAcspn%]))?")
_FATES = {b"s": Fate(0, facts.READ, False), b"n": Fate(0, facts.WRITE, False)}


@lru_cache(maxsize=1 << 10)
def conversions(text: bytes) -> tuple[tuple[bytes, bytes], ...] | None:
    """For each argument in turn, its length modifier and its letter, or `*`. None for anything but standard C."""
    if b"\0" not in text:
        return None
    found = []
    for match in _CONVERSION.finditer(text.partition(b"\0")[0]):
        width, precision, length, letter = match.groups(b"")
        if not letter:
            return None
        found += [(b"", b"*")] * [width, precision].count(b"*") + [(length, letter)] * (letter != b"%")
    return tuple(found)


def fates(text: bytes, passed: list[str]) -> list[Fate] | None:
    """`passed` has the kinds of the arguments' types. Where one does not fit, any may be taken for any other."""
    listed = conversions(text)
    if listed is None or len(listed) != len(passed):
        return None
    wanted = ["ptr" if letter in b"spn" else "float" if letter in b"eEfFgGaA" else "int" for _, letter in listed]
    return [_FATES.get(letter, Fate()) for _, letter in listed] if wanted == passed else None


def scan_fates(text: bytes, passed: list[str]) -> list[Fate] | None:
    """The same for `scanf`, which only writes through its arguments."""
    found = _SCAN.findall(text.partition(b"\0")[0])
    stored = sum(bool(letter and not skipped) for skipped, letter, _ in found)
    standard = b"\0" in text and not any(other for _, _, other in found)
    return [_FATES[b"n"]] * stored if standard and passed == ["ptr"] * stored else None
