import json
import re
from dataclasses import fields
from pathlib import Path

from irls.settings import Settings


def test_the_manual_lists_each_setting_with_its_default():
    section = (Path(__file__).parents[1] / "docs/features.md").read_text("utf-8").partition("## Settings")[2]
    listed = {key: json.loads(default) for key, default in re.findall(r"(?m)^\| `(.+?)` \| `(.+?)` \|", section)}
    assert listed == json.loads(json.dumps({setting.metadata["key"]: setting.default for setting in fields(Settings)}))
