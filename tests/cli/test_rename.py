"""`irls rename`, and what it and `irls fix` say of CHECK lines that cannot follow."""

from pathlib import Path

import pytest

TEST = (Path(__file__).parents[1] / "filecheck" / "passing.ll").read_text() + "!named = !{!0}\n!0 = !{}\n"


@pytest.mark.parametrize(
    ("arguments", "old", "new"),
    [
        ("twin other", "twin", "other"),
        ("%pair two", "%pair", "%two"),
        ("!0 4", "!0", "!4"),
        ("more extra --in caller", "more", "extra"),
        ("[[SUM]] TOTAL --line 20", "SUM", "TOTAL"),
    ],
)
def test_each_kind_of_name(irls, arguments, old, new):
    result = irls("rename", "-", *arguments.split(), stdin=TEST)
    assert (result.exit_code, result.stdout, result.stderr) == (0, TEST.replace(old, new), "")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("twin caller", 1, "already defined"),
        ("twim other", 2, "Did you mean @twin?"),
        ("%x y", 2, "needs --in"),
        ("SUM TOTAL --line 1", 2, "no FileCheck variable"),
        ("twin other --section 2", 2, "only 1 section"),
    ],
)
def test_a_refusal_says_why(irls, arguments, status, said):
    result = irls("rename", "-", *arguments.split(), stdin=TEST)
    assert (result.exit_code, result.stdout) == (status, "") and said in result.stderr


@pytest.mark.parametrize("command", ["rename - %5 sum --in twin", "fix - --only names"])
def test_lines_that_cannot_follow_are_named(irls, command):
    result = irls(*command.split(), stdin=TEST.replace("%3 = mul", "%3 = shl"))
    assert result.exit_code == 0 and "lines 35, 36, 37, 38 of the test" in result.stderr
