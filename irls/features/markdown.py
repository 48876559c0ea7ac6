"""Markdown in which the user's text stays text, whatever it holds."""

import re
from urllib.parse import quote

_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~#$]|!(?=\[)|^[-+]|(?<=\w):(?=//)")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_CODE = re.compile(r'`((?:"[^"\n]*+"|[^`\n])++)`')
_MOST_LINES, _LONGEST_LINE = 12, 400


def shorten(text: str, most: int = _LONGEST_LINE) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _one_line(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", re.sub(r"\s*[\r\n]\s*", " ", text))


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", _one_line(text))


def code(text: str) -> str:
    text = _one_line(shorten(text))
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def prose(text: str) -> str:
    """Plain text with code between backticks. A backtick inside a quoted name is part of the name."""
    return "".join(code(part) if index % 2 else escape(part) for index, part in enumerate(_CODE.split(text)))


def block(text: str, language: str = "llvm", longest: int = _LONGEST_LINE) -> str:
    lines = re.split(r"\r\n?|\n", text.strip(), maxsplit=_MOST_LINES)
    shown = "\n".join([*(shorten(line, longest) for line in lines[:_MOST_LINES]), *["…"] * (len(lines) > _MOST_LINES)])
    fence = _fence(shown, 3)
    return f"{fence}{language}\n{_UNPRINTABLE.sub(chr(0xFFFD), shown)}\n{fence}"


def link(label: str, uri: str, line: int | None = None) -> str:
    """`label` is Markdown already. `line` starts at 1."""
    target = quote(uri, safe="%/:@#?=+,", errors="replace")
    return f"[{label}]({target}#L{line})" if line else f"[{label}]({target})"


def bullets(items: list[str], most: int = 24) -> str:
    more = [f"… and {len(items) - most} more"] if len(items) > most else []
    return "\n".join(f"- {item}" for item in items[:most] + more)
