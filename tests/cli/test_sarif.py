"""What GitHub's code scanning reads."""

import json
import re
from pathlib import Path

from markdown_it import MarkdownIt

TWICE = "define void @{}() {{\n  %a = add i8 1, 1.0, !x !{}\n  ret void\n}}\n"
ESCAPES = """\
declare ptr @malloc(i64)
declare void @"`` ![x](https://x.example) \\\\[y](1) {0}"(ptr)
define void @f() {
  %m = call ptr @malloc(i64 4)
  call void @"`` ![x](https://x.example) \\\\[y](1) {0}"(ptr %m)
  ret void
}
"""


def run(irls, *paths):
    [found] = json.loads(irls("check", "--format", "sarif", *paths).stdout)["runs"]
    return found


def test_each_rule_has_descriptions_and_help(irls):
    found = run(irls, "sample.ll", "broken.ll")
    for result in found["results"]:
        rule = found["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert (rule["id"], rule["defaultConfiguration"]["level"]) == (result["ruleId"], result["level"])
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription", "help"))


def test_a_file_has_one_uri_however_it_is_typed(irls, folder, monkeypatch):
    def uris(*paths):
        results = run(irls, *paths)["results"]
        return {each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results}

    (folder / "sub").mkdir()
    assert uris("broken.ll", ".//broken.ll", "sub/../broken.ll", f"../{folder.name}/broken.ll") == {"broken.ll"}
    monkeypatch.chdir("sub")
    assert uris("../broken.ll") == {(folder / "broken.ll").as_uri()}
    assert run(irls, "..")["invocations"][0]["workingDirectory"]["uri"] == f"{Path.cwd().as_uri()}/"


def test_fingerprints_differ_and_outlast_edits_elsewhere(irls, folder):
    def fingerprints(above, node):
        (folder / "a.ll").write_text(f"{above}{TWICE.format('f', node)}{TWICE.format('g', node)}!{node} = !{{}}\n")
        return [each["partialFingerprints"]["primaryLocationLineHash"] for each in run(irls, "a.ll")["results"]]

    before = fingerprints("", 0)
    assert len(set(before)) == 2
    assert fingerprints("declare void @new()\n\n", 7) == before


def test_the_message_links_to_each_related_location_and_to_nothing_else(irls, folder):
    (folder / "a.ll").write_text(ESCAPES)
    [missed] = [each for each in run(irls, "a.ll")["results"] if each["ruleId"] == "heap-to-stack-missed"]
    text, related = missed["message"]["text"], [str(each["id"]) for each in missed["relatedLocations"]]
    assert related and re.findall(r"\]\((.*?)\)", re.sub(r"\\.", "", text)) == related
    assert "{{0}}" in text
    tokens = MarkdownIt().disable("backticks").parseInline(text)[0].children
    assert [each.attrs.get("href") for each in tokens if each.type in ("link_open", "image")] == related
