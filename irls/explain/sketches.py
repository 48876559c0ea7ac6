"""A C++ symbol's qualified name without its template arguments and parameters, ten times as fast as demangling it.

It follows the "External Names" section of the Itanium C++ ABI, and passes over what it leaves out by counting the
letters that open and close. At anything else, such as an expression among the arguments, it stops.
"""

import re

_TOKEN = re.compile(
    r"(?P<length>\d{1,9})|(?P<open>[IJNFZ]|Ul)|(?P<close>E)|(?P<literal>L(?=[NS\d]))"
    r"|(?:L(?:[a-z]n?\d+|Dn0?)E|S[0-9A-Z]*_|T\d*_|A\d*_|S[a-z]|D[a-suw-z]|[CD]\d|[a-zKPROVM]|_\d?)++"
)
_VALUE = re.compile(r"n?\d+E")
_TYPE = re.compile(r"S[0-9A-Z]*_|(?:St)?(\d{1,9})|(N)")
_PART = re.compile(r"(?P<tag>B)?L?(?P<length>\d{1,9})|(?P<member>[CD]\d)|(?P<code>cvb|[Sa-z][a-zA-Z])|(?P<group>I|Ul)")
_START = re.compile(r"_?_Z(?:(?P<table>T[VISThv]|GV)(?:(?<=[hv])[n\d_]++)?)?(?P<local>Z*)")
_NESTED = re.compile(r"N[rVK]*[RO]?")
_LAMBDA_NUMBER = re.compile(r"\d*_")
_RUST = re.compile(r"17h[0-9a-f]{16}E")
_TABLES = {None: "", "TV": "vtable for ", "TI": "typeinfo for ", "TS": "typeinfo name for ", "TT": "VTT for "}
_TABLES |= {"GV": "guard variable for ", "Th": "non-virtual thunk to ", "Tv": "virtual thunk to "}
_OPERATORS = """aS = pl + mi - ml * dv / rm % an & or | eo ^ pL += mI -= mL *= dV /= ls << rs >> eq == ne != lt < gt >
    le <= ge >= nt ! aa && oo || pp ++ mm -- pt -> cl () ix [] de * ad & ng - co ~ aN &= oR |=""".split()
_CODES = {code: f"operator{sign}" for code, sign in zip(_OPERATORS[::2], _OPERATORS[1::2], strict=True)}
_CODES |= {"St": "std", "Sa": "std::allocator", "So": "std::ostream", "Si": "std::istream", "cvb": "operator bool"}
_CODES |= {"nw": "operator new", "na": "operator new[]", "dl": "operator delete", "da": "operator delete[]"}
_KEY_LENGTH, _MOST_KEYS, _MOST_RECENT = 12, 2000, 16
_passed: dict[str, tuple[str, ...]] = {}
"""Lists of arguments that were passed over lately, by how they begin."""


class _GiveUp(Exception):
    """At something that the sketch has no rule for."""


def _match(pattern: re.Pattern[str], mangled: str, at: int) -> re.Match[str]:
    if found := pattern.match(mangled, at):
        return found
    raise _GiveUp


def _close(mangled: str, at: int) -> int:
    """The position after the `E` that closes what is open at `at`. A class's members all repeat its arguments."""
    recent = _passed.get(key := mangled[at : at + _KEY_LENGTH], ())
    for known in recent:
        if mangled.startswith(known, at):
            return at + len(known)
    if (end := _pass(mangled, at)) - at >= _KEY_LENGTH:
        if len(_passed) >= _MOST_KEYS:
            _passed.clear()
        _passed[key] = mangled[at:end], *recent[: _MOST_RECENT - 1]
    return end


def _pass(mangled: str, at: int) -> int:
    # `values` has the depth of each literal whose enumeration's name is being passed.
    depth, values = 1, list[int]()
    while depth:
        token = _match(_TOKEN, mangled, at)
        kind, at = token.lastgroup, token.end()
        if kind == "length":
            at += int(token[0])
        elif kind == "open":
            depth += 1
        elif kind == "close":
            depth -= 1
            if values and values[-1] == depth:
                values.pop()
                at = _match(_VALUE, mangled, at).end()
        elif kind == "literal":
            type_ = _match(_TYPE, mangled, at)
            if type_[2]:
                values.append(depth)
            else:
                at = _match(_VALUE, mangled, type_.end() + int(type_[1] or 0)).end()
    return at


def _name(mangled: str, at: int, parts: list[str]) -> int:
    """Adds to `parts`, and gives the position after the name."""
    nested, outer = _NESTED.match(mangled, at), len(parts)
    at = nested.end() if nested else at
    while mangled[at] != "E" if nested else parts[outer:] in ([], ["std"]) or mangled[at : at + 1] in ("I", "B"):
        part = _match(_PART, mangled, at)
        at = part.end()
        if part["length"]:
            word, at = mangled[at : at + int(part["length"])], at + int(part["length"])
            parts += [] if part["tag"] else ["(anonymous namespace)" if word.startswith("_GLOBAL__N") else word]
        elif part["code"] in _CODES:
            parts += _CODES[part["code"]].split("::")
        elif part["group"] == "Ul":
            parts.append("{lambda}")
            at = _match(_LAMBDA_NUMBER, mangled, _close(mangled, at)).end()
        elif part["group"] and parts:
            parts[-1] += "<…>"
            at = _close(mangled, at)
        elif part["member"] and parts:
            parts.append("~" * (part["member"][0] == "D") + parts[-1].removesuffix("<…>"))
        else:
            raise _GiveUp
    return at + bool(nested)


def sketch(mangled: str) -> str | None:
    """Such as `std::vector<…>::push_back(…)`. With a last `…` where it stops past some arguments, else None."""
    if (start := _START.match(mangled)) is None or _RUST.search(mangled, len(mangled) - 60):
        return None
    parts: list[str] = []
    try:
        at = _name(mangled, start.end(), parts)
        for _ in start["local"]:
            parts[-1] += "(…)"
            at = _name(mangled, _close(mangled, at), parts)
    except _GiveUp:
        return _TABLES[start["table"]] + "::".join(parts) + "…" if "…" in "".join(parts) else None
    except IndexError:
        return None
    rest = mangled[at:].partition(".")[0]
    parameters = "" if rest[:1] in ("", "_") else "()" if rest == "v" else "(…)"
    return _TABLES[start["table"]] + "::".join(parts) + parameters if parts and at <= len(mangled) else None
