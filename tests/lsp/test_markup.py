"""What a Markdown parser makes of what the server sends."""

import random
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from irls import prose
from irls.document import Document
from irls.engine import analyse
from irls.explain import reference
from irls.explain.remarks import remarks
from irls.explain.report import explain
from irls.features.markup import Aside, Bullets, Listing, render
from irls.settings import Settings

PARSER = MarkdownIt("gfm-like")
PARSER.validateLink = lambda uri: True  # As an editor, it follows file: and command: too.
FRAGMENTS = [
    *"` `` ``` * ** _ ~~ \\ ! [ ] ( ) < > | # - + = 1. 2) $ { } {} a é \t".split(" "),
    *[" ", "    ", "\n", "\r\n\r\n", "---", "&amp;", "<b>", "![x](https://x.example/x)", "](command:x)"],
    *["www.x.example", "a@x.example", "https://x.example", "x.com", "[x]: y"],
]
IMAGE = "`` ![x](https://x.example/x) <b>*y*"
MANGLED = ["??_Gfoo@@UEAAPEAXI@Z", f"_Z{len(IMAGE)}{IMAGE}Pi", "a`b", "`](command:x)`", IMAGE]
CHAIN = """\
@g = global ptr null
define void @"NAME"(ptr %q) {
  store ptr %q, ptr @g
  ret void
}
define void @f(ptr %"p NAME") {
"NAME":
  %v = getelementptr i8, ptr %"p NAME", i64 1, !dbg !3
  call void @"NAME"(ptr %v)
  ret void
}
!1 = !DIFile(filename: "NAME", directory: "/nowhere")
!2 = distinct !DISubprogram(name: "NAME", file: !1, line: 2)
!3 = !DILocation(line: 4, scope: !2)
"""


def tokens(markdown):
    return [each for token in PARSER.parse(markdown) for each in token.children or [token] if each.nesting >= 0]


def shown(found):
    return "".join(token.content for token in found)


def links(found):
    return [token.attrs["href"] for token in found if token.type == "link_open"]


def test_random_text_is_shown_as_it_is():
    chance, target = random.Random(1), "file:///a%20b.ll#L1"

    def text():
        return "".join(chance.choices(FRAGMENTS, k=chance.randint(1, 4)))

    for _ in range(1500):
        pieces = [chance.choice([str, prose.code])(text()) for _ in range(chance.randint(1, 4))]
        if linked := chance.random() < 0.4:
            pieces.insert(chance.randint(0, len(pieces)), prose.link(chance.choice([str, prose.code])(text()), target))
        line = prose.join("", pieces)
        section, frame = chance.choice([(line, set()), (Bullets([line]), {"bullet_list_open", "list_item_open"})])
        found = tokens(markdown := render([section], markdown=True))
        kinds = {token.type for token in found} - {"paragraph_open", "text", "code_inline", "link_open", "inline"}
        assert (kinds, links(found)) == (frame, [target] * linked), markdown
        assert "".join(shown(found).split()) == "".join("".join(part.text for part in line.parts).split()), markdown


@pytest.mark.parametrize("kind", [str, prose.code])
def test_a_label_holds_no_link_even_where_brackets_lose_their_escapes(kind):
    markdown = render([prose.link(kind("`![x](https://x.example/x)"), "file:///a")], markdown=True)
    found = tokens(re.sub(r"\\([\[\]])", r"\1", markdown))
    assert links(found) == ["file:///a"] and "image" not in {token.type for token in found}


def test_a_listing_cannot_be_left():
    [fence] = PARSER.parse(render([Listing("a\n```\n````\n![x](y)")], markdown=True))
    assert fence.content == "a\n```\n````\n![x](y)\n"


def test_plain_text_has_no_marks():
    line = prose.say("`{}` at {}", "%*a*", prose.link("line 1", "file:///a.ll#L1"))
    assert render([Listing("ret void"), line, Aside("Old.")], markdown=False) == "ret void\n\n%*a* at line 1\n\nOld."


def test_a_value_is_not_read_as_a_template():
    said = prose.say("`{}` and {other}", "a`{}", other="`b`") + prose.code("c") * False
    assert said == "`a`{}` and `b`"
    assert [part.text for part in said.parts if part.code] == ["a`{}"]


@pytest.mark.parametrize("name", [*MANGLED, "www.x.example/a.c", "a@x.example"])
async def test_no_name_becomes_markup_in_a_hover(editor, name):
    buffer = editor.open(CHAIN.replace("NAME", name))
    await buffer.analysed()
    for needle in ('@f(ptr |%"', "%v =", "@f", 'call void |@"', "!dbg !3"):
        found = tokens((await buffer.ask("hover", position=buffer.at(needle))).contents.value)
        assert not {token.type for token in found} & {"image", "html_inline", "html_block", "em_open", "strong_open"}
        assert [href for href in links(found) if not href.startswith((buffer.uri, reference.LANGREF))] == []
        assert name in shown(found)


async def test_no_name_becomes_markup_in_a_tooltip(editor):
    buffer = editor.open(CHAIN.replace("NAME", IMAGE))
    await buffer.analysed()
    hints = await buffer.ask("inlayHint", range=buffer.span(buffer.text))
    found = [token for hint in hints for token in tokens(hint.tooltip.value)]
    assert IMAGE in shown(found) and not {token.type for token in found} & {"image", "html_inline"}
    assert [href for href in links(found) if not href.startswith((buffer.uri, reference.LANGREF))] == []


async def test_a_demangled_name_is_one_piece_of_code(editor):
    buffer = editor.open(CHAIN.replace("NAME", MANGLED[0]))
    await buffer.analysed()
    found = tokens((await buffer.ask("hover", position=buffer.at('@f(ptr |%"'))).contents.value)
    assert any("foo::`scalar deleting dtor'" in token.content for token in found if token.type == "code_inline")


@pytest.mark.parametrize("formats", [None, ["plaintext"], ["plaintext", "markdown"]])
async def test_a_plain_text_client_gets_plain_text(start, formats):
    editor = await start(textDocument={"hover": {"contentFormat": formats}} if formats else {})
    buffer = editor.open(CHAIN.replace("NAME", "a_b"))
    await buffer.analysed()
    for needle in ("%v =", "getelementptr", "@f"):
        contents = (await buffer.ask("hover", position=buffer.at(needle))).contents
        assert contents.kind == "plaintext"
        assert not re.search(r"[`\\]|\]\(|---", contents.value)


def test_no_explanation_loses_its_parts():
    """A message that went through an f-string would show its backticks."""
    messages = [entry.text for entry in reference.entries().values()]
    for path in sorted(Path(__file__).parents[1].glob("analysis/**/*.ll")):
        for function in analyse(Document.parse(path.read_text("utf-8")), Settings()).functions():
            names = [None, *function.body.parameter_index, *function.body.defs]
            said = [paragraph for name in names for paragraph in explain(function, name)]
            said += [(problem.message, problem.notes) for problem in remarks(function, Settings())]
            messages += [each for text, notes in said for each in (text, *(note.message for note in notes))]
    assert len(messages) > 1000
    assert {text for text in messages if any("`" in p.text and not p.code for p in prose.parts_of(text))} == set()
