"""The last step of a hover, a tooltip or documentation: sections of prose become Markdown or plain text.

Nothing else writes Markdown, and nothing here takes any, so the user's text stays text whatever it holds.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import quote

from lsprotocol import types as lsp

from irls.features.context import Context, capability
from irls.prose import Part, parts_of

HOVER = "text_document.hover.content_format"
"""Also for the tooltip of a hint, whose format a client has no way to state."""
COMPLETION = "text_document.completion.completion_item.documentation_format"
SIGNATURE = "text_document.signature_help.signature_information.documentation_format"

_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~#$]|!$|(?<=\])\(")
"""VS Code undoes the escapes of brackets in a link's label before it reads it, so `](` needs one more."""
_OPENS_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+]))")
_ADDRESS = re.compile(r"//|\S@|\S\.[^\W\d]{2}")
"""A word that some renderer takes for a web or mail address. No escape stops them all, but a code span does."""
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_MOST_LINES, _LONGEST_LINE, _MOST_BULLETS = 12, 400, 24


class Listing(NamedTuple):
    text: str
    language: str = "llvm"
    longest: int = _LONGEST_LINE


class Bullets(NamedTuple):
    items: Sequence[str]


class Aside(NamedTuple):
    text: str


class Rule:
    """A line across."""


Section = str | Listing | Bullets | Aside | Rule
"""A string is a paragraph: all text, unless it is `Prose`."""


def _shorten(text: str, most: int = _LONGEST_LINE) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", re.sub(r"[\r\n]\s*", " ", text))


def without_links(text: str) -> str:
    """For a notification, which is plain text, but in which VS Code makes a link of `[a](command:b)`."""
    return text.replace("](", "]\u200b(")


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _code(text: str) -> str:
    fence = _fence(text, 1)
    padding = " " * ("`" in text or (text[0] == text[-1] == " " and bool(text.strip())))
    return f"{fence}{padding}{text}{padding}{fence}"


def _runs(parts: Iterable[Part]) -> Iterator[Part]:
    """Neighbours of one kind are joined: two fences side by side would be read as one longer fence."""
    for (code, uri), run in groupby(parts, attrgetter("code", "uri")):
        if text := "".join(part.text for part in run):
            yield Part(text, code, uri)


def _addresses_as_code(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        if part.code or part.uri or not _ADDRESS.search(part.text):
            yield part
        else:
            yield from (Part(word, bool(_ADDRESS.search(word))) for word in re.split("( )", part.text) if word)


def _part(part: Part) -> str:
    text, code, uri = part
    # VS Code looks for the end of a link's label without counting the backticks of a fence.
    shown = _code(text) if code and not (uri and "`" in text) else _escape(text)
    return f"[{shown}]({quote(uri, safe='%/:@#?=+,', errors='replace')})" if uri else shown


def _line(text: str, markdown: bool) -> str:
    parts = [p._replace(text=one_line(_shorten(p.text) if p.code else p.text)) for p in parts_of(text)]
    if not markdown:
        return "".join(f"{p.text}: {p.uri}" if p.uri.startswith("https:") else p.text for p in parts)
    line = "".join(map(_part, _runs(_addresses_as_code(_runs(parts))))).strip()
    return _OPENS_BLOCK.sub(r"\1\\", line, count=1)


def _listing(listing: Listing, markdown: bool) -> str:
    lines = re.split(r"\r\n?|\n", listing.text.strip(), maxsplit=_MOST_LINES)
    kept = [*(_shorten(line, listing.longest) for line in lines[:_MOST_LINES]), *["…"] * (len(lines) > _MOST_LINES)]
    shown = _UNPRINTABLE.sub("\ufffd", "\n".join(kept))
    fence = _fence(shown, 3)
    return f"{fence}{listing.language}\n{shown}\n{fence}" if markdown else shown


def _section(section: Section, markdown: bool) -> str:
    match section:
        case Listing():
            return _listing(section, markdown)
        case Bullets(items):
            more = [f"… and {len(items) - _MOST_BULLETS} more"] * (len(items) > _MOST_BULLETS)
            return "\n".join(f"- {_line(item, markdown)}" for item in [*items[:_MOST_BULLETS], *more])
        case Aside(text):
            return f"*{_line(text, markdown)}*" if markdown else _line(text, markdown)
        case Rule():
            return "---" if markdown else ""
    return _line(section, markdown)


def render(sections: Iterable[Section], *, markdown: bool) -> str:
    return "\n\n".join(filter(None, (_section(section, markdown) for section in sections)))


def content(context: Context, formats: str, sections: Iterable[Section]) -> lsp.MarkupContent:
    """In the first known format that the client lists under the capability `formats`, or else as plain text."""
    listed = capability(context.capabilities, formats)
    known = [each for each in listed if isinstance(each, lsp.MarkupKind)] if isinstance(listed, Sequence) else []
    kind = known[0] if known else lsp.MarkupKind.PlainText
    return lsp.MarkupContent(kind, render(sections, markdown=kind is lsp.MarkupKind.Markdown))
