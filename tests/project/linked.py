"""Splits a module with llvm-split, and compares each part in its project with the module that llvm-link makes of them.

python -m tests.project.linked FILE... does so for any files, with and without their local symbols kept local.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from irls import Settings, api
from irls.document import Document
from irls.engine import analyse
from irls.explain.remarks import remarks
from irls.explain.report import explain
from irls.explain.summary import summarise
from irls.project.project import Project
from irls.workers import Pool

_PLACES = re.compile(r"line \d+|\.\d+\b")
"""Lines differ, and the linker renames one of two local symbols or types that are spelled alike."""
_WRITTEN_MEMORY = re.compile(r" memory\(readwrite, inaccessiblemem: none\)|, inaccessiblemem: none")
"""An edit counts another file's state as `inaccessiblemem`. The fact itself is compared under the key `memory`."""


def split(source, folder, parts, keeps_locals):
    """Gives the parts and the linked text."""

    def run(tool, *arguments):
        return subprocess.run([f"{tool}-22", *map(str, arguments)], check=True, capture_output=True, text=True).stdout

    run("llvm-split", "-j", parts, "-o", folder / "part", *["--preserve-locals"] * keeps_locals, source)
    paths = [folder / f"part{number}.ll" for number in range(parts)]
    for path in paths:
        run("llvm-dis", path.with_suffix(""), "-o", path)
    return paths, run("llvm-link", "-S", *paths)


def answers(analysis, explained):
    """All that irls says of each function, with no place in it."""
    found = {}
    for function, facts in zip(analysis.functions(), summarise(analysis), strict=True):
        said = [
            (each.code, _WRITTEN_MEMORY.sub("", each.message), *(note.message for note in each.notes))
            for each in remarks(function, analysis.settings)
        ]
        for name in [None, *function.body.parameter_index] * explained:
            said += [
                (text, *(note.message for note in notes))
                for text, notes in explain(function, name)
                if "relies on its callees" not in text
            ]
        said = [[_PLACES.sub("", text) for text in texts if "another file" not in text] for texts in said]
        assert not any("\0" in text for texts in said for text in texts), said
        for each in facts["allocations"]:
            each.update(line=0, reason=_PLACES.sub("", each["reason"]))
        for each in facts["parameters"]:
            del each["type"]
        found[facts["name"]] = {**facts, "line": 0, "said": said}
    return found


def differences(source, folder, *, parts=3, keeps_locals=False, settings=None, explained=True):
    """Yields (function, key, in the project, in the linked module)."""
    paths, text = split(source, folder, parts, keeps_locals)
    settings = settings or Settings()
    linked = answers(analyse(api.parse_for_editing(text), settings), explained)
    settings = replace(settings, project_files=(str(folder),))
    project = Project(settings, "", Pool(0))
    for path in paths:
        document = Document.parse(path.read_text("utf-8"))
        view = project.link(str(path), document)
        analysis = analyse(document, settings, linked=view)
        assert not analysis.faults and not list(project.complaints()) and not (view and view.conflicts())
        for name, found in answers(analysis, explained).items():
            expected = linked.get(name, found)
            yield from (
                (name, key, found.get(key), expected[key]) for key in expected if found.get(key) != expected[key]
            )


if __name__ == "__main__":
    count = 0
    for source in sys.argv[1:]:
        for keeps_locals in (False, True):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    for name, key, found, expected in differences(source, Path(folder), keeps_locals=keeps_locals):
                        count += 1
                        if isinstance(found, list):
                            found, expected = (
                                [e for e in one if e not in other]
                                for one, other in ((found, expected), (expected, found))
                            )
                        print(f"{source} @{name} {key}\n  project: {found}\n  linked:  {expected}", flush=True)
                except (subprocess.CalledProcessError, api.Refused):
                    print(f"{source}: LLVM or irls rejects it")
    sys.exit(f"{count} differences" if count else 0)
