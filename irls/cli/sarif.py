"""Diagnostics as SARIF 2.1.0, with what GitHub's code scanning reads. Every message is plain text."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from irls.api import Diagnostic, Place
from irls.cli import files
from irls.cli.reporters import path_of, printable
from irls.cli.sources import Source, Sources
from irls.explain.codes import Code, table

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "remark": "note"}
_PROBLEM_SEVERITIES = {"error": "error", "warning": "warning", "remark": "recommendation"}
_UNSTABLE = re.compile(r"\s+|(?<=[!#%@])[0-9]+")
"""Layout, and the numbers that a compiler gives out afresh."""

Json = dict[str, Any]


def _uri(path: str) -> str:
    """However a relative path was typed. One that leaves the working folder has no relative form that GitHub takes."""
    plain = Path(path)
    if ".." in plain.parts:
        # After a symbolic link, `..` does not undo the step before it.
        plain, here = plain.parent.resolve() / plain.name, Path.cwd()
        if not os.path.isabs(path) and plain.is_relative_to(here):
            plain = plain.relative_to(here)
    return plain.as_uri() if plain.is_absolute() else quote(os.fsencode(plain.as_posix()))


def _location(uri: str, place: Place, source: Source | None) -> Json:
    """In the source where there is one, since that is the file that a repository holds."""
    if source:
        uri, region = _uri(source.path), {"startLine": source.line, "startColumn": max(source.column, 1)}
    else:
        region = {"startLine": place.line, "startColumn": place.column}
        region |= {"endLine": place.end_line, "endColumn": place.end_column}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _escape(text: str) -> str:
    """In SARIF a brace opens a placeholder and a bracket opens a link, and IR types are full of both."""
    return re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text)).replace("{", "{{").replace("}", "}}")


def _rule(name: str, code: Code) -> Json:
    explained = f"{code.meaning} {code.advice}"
    return {
        "id": name,
        "name": name.title().replace("-", ""),
        "shortDescription": {"text": _escape(code.title)},
        "fullDescription": {"text": _escape(code.meaning)},
        "help": {"text": _escape(explained), "markdown": explained},
        "defaultConfiguration": {"level": _LEVELS[code.severity]},
        "properties": {
            "tags": ["performance" if code.severity == "remark" else "correctness"],
            "problem.severity": _PROBLEM_SEVERITIES[code.severity],
        },
    }


def _results(
    found: Sequence[tuple[str, Diagnostic]], sources: Mapping[str, Sources], rules: list[str]
) -> Iterator[Json]:
    uris, seen = {path: _uri(path) for path in dict(found)}, Counter[tuple[str, str]]()
    for path, d in found:
        uri, behind = uris[path], sources[path]
        source, notes = behind.get(d.place), [(place, behind.get(place), message) for place, message in d.notes]
        digest = sha256(files.encode(f"{d.code} {_UNSTABLE.sub('', d.place.source)}")).hexdigest()[:16]
        marked = source.path if source else path
        seen[marked, digest] += 1
        notes += [(d.place, None, "This is its IR.")] if source else []
        causes = (f"[Line {(at or place).line}]({n}): {_escape(text)}" for n, (place, at, text) in enumerate(notes))
        yield {
            "ruleId": d.code,
            "ruleIndex": rules.index(d.code),
            "level": _LEVELS[d.severity],
            "message": {"text": "\n".join([_escape(d.message), *causes])},
            "locations": [_location(uri, d.place, source)],
            "relatedLocations": [
                {
                    "id": number,
                    **_location(_uri(path_of(place) or path), place, at),
                    "message": {"text": _escape(message)},
                }
                for number, (place, at, message) in enumerate(notes)
            ],
            "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[marked, digest]}"},
        }


def as_sarif(found: Sequence[tuple[str, Diagnostic]], sources: Mapping[str, Sources], failures: Sequence[str]) -> str:
    names = sorted({d.code for _, d in found})
    rules = [_rule(name, table()[name]) if name in table() else {"id": name} for name in names]
    invocation = {
        "executionSuccessful": not failures,
        "toolExecutionNotifications": [{"level": "error", "message": {"text": _escape(each)}} for each in failures],
        "workingDirectory": {"uri": Path.cwd().as_uri().removesuffix("/") + "/"},
    }
    run = {
        "tool": {"driver": {"name": "irls", "version": version("irls"), "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": list(_results(found, sources, names)),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"
