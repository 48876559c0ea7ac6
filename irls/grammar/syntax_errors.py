"""Words a syntax error: what was expected, what was found, and what may have been meant."""

import unicodedata
from collections.abc import Collection
from itertools import islice, pairwise

from irls.grammar.lexer import Token, scan
from irls.grammar.parser import Start, Stop, literals
from irls.grammar.spelling import Fit, fit_in_line, nearest
from irls.grammar.terminals import CLASS_OF, MAX_NESTING
from irls.ir.words import OPCODES
from irls.text import LINE_END, Edit, Fix, Problem, Severity

# The first terminal stands for a whole kind of thing, and makes the others not worth naming.
_KINDS = {
    "UNREACHABLE": "an instruction",
    "DEFINE": "a definition or a declaration",
    "TYPE": "a type",
    "SPLAT": "a value",
    "METADATA": "metadata",
}
_OTHERS = {
    "$END": "the end of the statement",
    "TRAILING_COMMA": "`,`",
    "LOCAL": "a `%name`",
    "GLOBAL": "a `@name`",
    "INTEGER": "a number",
    "STRING": "a string",
    "GROUP": "a `#number`",
    "FLAG": "a keyword",
}
_SIGNS = (",", ")", "]", "}", ">", "=", "(", "[", "{")


def unknown_word(
    token: Token, candidates: Collection[str], detail: str = "", severity: Severity = "error", fit: Fit | None = None
) -> Problem:
    word = token.text.rstrip(":")
    close = nearest(word[:64], candidates, fit)
    message = f"Unknown word `{word[:64]}`{detail}" + (f". Did you mean `{close[0]}`?" if close else "")
    fixes = tuple(Fix(f"Change to `{c}`", (Edit(token.start, token.start + len(word), c),)) for c in close)
    code = "unknown-word" if severity == "warning" else "syntax"
    return Problem(token.start, token.end, code, message, severity, fixes=fixes)


def _describe(expected: frozenset[str]) -> str:
    names = literals()
    if "SPLAT" in expected and names[","] in expected:
        # LALR has not yet told a finished type from one that a value follows.
        return "a value, `,` or a closing bracket"
    if kind := next((text for terminal, text in _KINDS.items() if terminal in expected), None):
        return kind
    found = [f"`{sign}`" for sign in _SIGNS if names[sign] in expected]
    if "WORD" not in expected:
        found += [f"`{word}`" for word in sorted(names) if word[0].isalpha() and names[word] in expected][:4]
    found += [text for terminal, text in _OTHERS.items() if terminal in expected and "WORD" not in expected]
    found = list(dict.fromkeys(found))[:5] or ["an attribute"]
    return " or ".join(filter(None, [", ".join(found[:-1]), found[-1]]))


def _invisible(text: str, token: Token) -> Problem | None:
    """A character that no editor shows, as the token or right after it."""
    for each in [token, *islice(scan(text, token.end), 1)]:
        if len(each.text) == 1 and not each.text.isprintable() and each.start in (token.start, token.end):
            if unicodedata.category(each.text) == "Cs":
                return None
            name = unicodedata.name(each.text, "").lower()
            what = f"U+{ord(each.text):04X}" + f" ({name})" * bool(name)
            message = f"The character {what} may stand only in a string or comment"
            fix = Fix("Remove the character", (Edit(each.start, each.end, ""),))
            return Problem(each.start, each.end, "syntax", message, fixes=(fix,))
    return None


def syntax_error(
    text: str, start: Start, tokens: list[Token], terminals: list[str], stop: Stop, cut_short: bool
) -> Problem:
    """`cut_short` means that the token at the stop belongs to the next statement, or that the text ended."""
    at = min(stop.at, len(tokens) - 1)
    token, expected = tokens[at], _describe(stop.expected)
    for suspect in tokens[: at + 1]:
        if suspect.text == '"' or (suspect.text.endswith('"') and LINE_END.search(suspect.text)):
            quote = suspect.start + suspect.text.index('"')
            return Problem(quote, quote + 1, "syntax", 'This string has no closing `"` on its line')
    if not cut_short and (problem := _invisible(text, token)):
        return problem
    if token.text == "/*":
        return Problem(token.start, token.end, "syntax", "This comment has no closing `*/`")
    for first, second in pairwise([*tokens[max(at - 1, 0) : at + 1], *islice(scan(text, token.end), 1)]):
        if first.text == second.text == "," and not cut_short:
            fix = Fix("Remove the second `,`", (Edit(first.end, second.end, ""),))
            return Problem(second.start, second.end, "syntax", "This `,` follows another", fixes=(fix,))
    if terminals[at] == "TOO_DEEP":
        return Problem(token.start, token.end, "limit", f"irls reads brackets up to {MAX_NESTING} deep")
    if terminals[at] in ("WORD", "STRAY") and stop.at == at and not cut_short:
        fitting = [word for word, name in (CLASS_OF | literals()).items() if name in stop.expected]
        fit = fit_in_line(text, tokens[: at + 1], start)
        return unknown_word(
            token, OPCODES if expected == "an instruction" else fitting, f": expected {expected}", fit=fit
        )
    if stop.at and terminals[stop.at - 1] == "WORD":
        known = {*CLASS_OF, *literals(), "i1", "i8", "i16", "i32", "i64"}
        return unknown_word(tokens[stop.at - 1], known, fit=fit_in_line(text, tokens[: stop.at], start))
    if cut_short:
        last = tokens[stop.at - 1]
        return Problem(last.start, last.end, "syntax", f"Expected {expected} after `{last.text[:64]}`")
    found = token.text[:64] if token.text.isprintable() else ascii(token.text[:64])[1:-1]
    return Problem(token.start, token.end, "syntax", f"Expected {expected}, found `{found}`")
