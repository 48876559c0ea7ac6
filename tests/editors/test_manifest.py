"""The plug-ins' descriptions of irls agree with irls. These need no editor."""

import json
import re
import tomllib
from dataclasses import fields
from pathlib import Path

from irls.settings import Settings, read_settings

PROJECT = Path(__file__).parents[2]
MANIFEST = json.loads((PROJECT / "editors/vscode/package.json").read_text(encoding="utf-8"))
DECLARED = {
    key: schema for group in MANIFEST["contributes"]["configuration"] for key, schema in group["properties"].items()
}


def test_vscode_declares_every_setting_with_the_servers_default():
    defaults = {f"irls.{setting.metadata['key']}": setting.default for setting in fields(Settings)}
    defaults = json.loads(json.dumps(defaults))
    assert {key: schema["default"] for key, schema in DECLARED.items()} == defaults | {"irls.path": ""}


def test_the_server_takes_every_choice_that_vscode_offers():
    choices = [{key: choice} for key, schema in DECLARED.items() for choice in schema.get("enum", [])]
    assert choices
    assert [choice for choice in choices if read_settings(choice)[1]] == []


def test_the_extension_has_the_servers_version():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))
    assert MANIFEST["version"] == project["project"]["version"]


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (PROJECT / "editors/vscode/package-lock.json").read_text(encoding="utf-8")


def test_neovims_help_tags_are_current():
    folder = PROJECT / "editors/neovim/doc"
    written = re.findall(r"\*([^\s*]+)\*", (folder / "irls.txt").read_text(encoding="utf-8"))
    assert sorted(written) == [line.split("\t")[0] for line in (folder / "tags").read_text().splitlines()]
