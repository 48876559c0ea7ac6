"""Filetests. `; FACT @f [%p|ret] what answer -- why` and `; HEAP|LOCAL @f %m yes|no -- why` must be met exactly."""

import re
from functools import cache
from pathlib import Path

import pytest

import irls
from irls.analysis.solve.facts import read_captures, read_memory

FILES = sorted((Path(__file__).parent / "claims").glob("*.ll"))
CLAIMS = [
    (file, claim)
    for file in FILES
    for claim in re.findall(r"(?m)^; ((?:FACT|HEAP|LOCAL) .*?)(?: -- |$)", file.read_text())
]


@cache
def functions(file):
    return {f"@{function['name']}": function for function in irls.facts(file.read_text())}


@pytest.mark.parametrize(("file", "claim"), CLAIMS, ids=[claim for _, claim in CLAIMS])
def test_claim(file, claim):
    kind, name, subject, *rest = claim.split()
    function = functions(file)[name]
    if kind == "HEAP":
        moved = any(each["stack"] and f"%{each['name']}" == subject for each in function["allocations"])
        assert moved == (rest == ["yes"]), function["allocations"]
    elif kind == "LOCAL":
        [allocation] = [each for each in function["allocations"] if f"%{each['name']}" == subject]
        assert allocation["local"] == (rest == ["yes"]), allocation
    elif subject == "memory":
        assert read_memory(function["memory"]) == read_memory(" ".join(rest)), function["memory"]
    elif subject != "ret" and subject[0] != "%":
        assert (subject in function["attributes"]) == (rest == ["yes"])
    else:
        positions = {"ret": function["return"]} | {f"%{each['name']}": each for each in function["parameters"]}
        said, wanted = positions[subject][rest[0]], " ".join(rest[1:])
        if rest[0] == "captures":
            assert read_captures(said) == read_captures(wanted), said
        else:
            assert str(said) == {"yes": "True", "no": "False"}.get(wanted, wanted)
