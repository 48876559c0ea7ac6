import subprocess
from xml.etree import ElementTree

from irls.document import Document
from irls.explain.graph import control_flow_graph

TEXT = """\
define void @"a\\5CN&amp;"(i1 %c, i8 %n) {
  br label %outer
outer:
  br label %"in\\22}ner"
"in\\22}ner":
  br i1 %c, label %"in\\22}ner", label %latch
latch:
  switch i8 %n, label %outer [ i8 1, label %done
                               i8 2, label %done ]
done:
  ret void
}
"""
SVG = "{http://www.w3.org/2000/svg}"


async def test_blocks_are_tied_to_their_lines_and_loops_are_marked(editor):
    buffer = editor.open("\n" + TEXT)
    graph = await editor.execute("irls.controlFlowGraph", {"uri": buffer.uri, "line": 3})
    lines = [(block["id"], block["line"], block["endLine"]) for block in graph["blocks"]]
    assert lines == [("b0", 2, 2), ("b1", 3, 4), ("b2", 5, 6), ("b3", 7, 9), ("b4", 10, 11)]
    edges = [line.strip() for line in graph["dot"].splitlines() if "->" in line]
    assert [edge[:8] for edge in edges if 'class="back"' in edge] == ["b2 -> b2", "b3 -> b1"]
    assert 'b3 -> b4 [label="1, 2"];' in edges


async def test_the_title_is_demangled(editor):
    buffer = editor.open("define void @_ZN1a1fEv() {\n  ret void\n}\n")
    graph = await editor.execute("irls.controlFlowGraph", {"uri": buffer.uri, "line": 0})
    assert (graph["function"], graph["title"]) == ("@_ZN1a1fEv", "a::f()")


async def test_a_broken_function_still_has_its_blocks(editor):
    buffer = editor.open(TEXT.replace("br label %outer", "br labl"))
    graph = await editor.execute("irls.controlFlowGraph", {"uri": buffer.uri, "line": 0})
    assert len(graph["blocks"]) == 5
    assert "b0 ->" not in graph["dot"]


def test_graphviz_shows_names_as_they_are_written(tool):
    [function] = Document.parse(TEXT.replace("done", '"&lt;\\5CN"')).modules[0].functions
    dot = control_flow_graph(function, {4: "remark"}, first_line=1).dot
    svg = ElementTree.fromstring(
        subprocess.run([tool("dot"), "-Tsvg"], input=dot.encode(), capture_output=True, check=True).stdout
    )
    texts = [text.text.replace("\xa0", " ") for text in svg.iter(f"{SVG}text")]
    assert {'loop %"in\\22}ner"', "loop %outer", '%"&lt;\\5CN"  (lines 10-11)'} <= set(texts)
    assert [group.get("id") for group in svg.iter(f"{SVG}g") if "remark" in group.get("class")] == ["b4"]
