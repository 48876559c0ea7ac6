"""The table of diagnostic codes against the source and the manual."""

import ast
import re
from pathlib import Path

from irls.explain.codes import table

ROOT = Path(__file__).parents[2]


def literals(node):
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.IfExp(_, one, other):
            yield from literals(one)
            yield from literals(other)


def parameters(node):
    if isinstance(node, ast.FunctionDef):
        return [each.arg for each in node.args.args if each.arg != "self"]
    if isinstance(node, ast.ClassDef):
        own = [parameters(each) for each in node.body if getattr(each, "name", "") == "__init__"]
        return own[0] if own else [each.target.id for each in node.body if isinstance(each, ast.AnnAssign)]
    return []


def codes_in(sources):
    """Each string that is passed for, is the default of, or is assigned to something named `code`."""
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    slots = {(node.name, parameters(node).index("code")) for node in nodes if "code" in parameters(node)}
    given = []
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments):
                # What is spread is a span, and so counts twice.
                spread = [each for one in arguments for each in [one] * (1 + isinstance(one, ast.Starred))]
                given += [argument for slot, argument in enumerate(spread) if (name, slot) in slots]
            case ast.keyword("code", value) | ast.Assign([ast.Name("code")], value):
                given.append(value)
            case ast.AnnAssign(ast.Name("code"), _, value):
                given.append(value)
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                given += [value for name, value in zip(names, values, strict=False) if ast.unparse(name) == "code"]
            case ast.arguments(args=names, defaults=values):
                given += [value for name, value in zip(names[::-1], values[::-1], strict=False) if name.arg == "code"]
    return {text for node in given for text in literals(node) if re.fullmatch("[a-z][a-z0-9-]+", text)}


def test_every_code_in_the_source_has_an_entry_and_no_other_has():
    found = codes_in(path.read_text("utf-8") for path in ROOT.glob("irls/**/*.py"))
    assert sorted(found - table().keys()) == [], "add these to irls/explain/codes.toml"
    assert sorted(table().keys() - found) == []


def test_a_new_code_is_found():
    source = "def report(at, code): ...\nreport('x', 'one' if at else 'two')\nother(code='three')\nother('y')"
    assert codes_in([source]) == {"one", "two", "three"}


def test_every_code_is_in_the_manual():
    manual = "".join(path.read_text("utf-8") for path in ROOT.glob("docs/*.md"))
    assert [code for code in table() if f"`{code}`" not in manual] == []
