"""The forms that came with LLVM 23 are served like all others: hover, colour, completion and formatting."""

import subprocess

from lsp.test_tokens import decoded
from lsprotocol import types as lsp

TEXT = """\
target datalayout = "e-p3(shared):32:32"

module asm(target_features: "+sse2", target_cpu: "x86-64")
    ".globl marker"

@tile = addrspace("shared") global i32 0
@bits = global double f0x400921FB54442D18
@twelve = global double 0x1.8p3
@huge = global float +inf
@quiet = global float -qnan
@loud = global float +snan(0x1)
@tenth = global float 0.1

define b64 @f(ptr dead_on_return(4) %p, i32 %n) #0 prefalign(16) {
  %word = load b64, ptr %p
  %peak = atomicrmw fmaximumnum ptr %p, float 1.0 monotonic
  %each = atomicrmw elementwise add ptr %p, <2 x i32> splat (i32 1) monotonic
  %real = sitofp nsz i32 %n to float
  %slot = call elementtype(i32) ptr @llvm.structured.alloca.p0()
  ret b64 %word
}

attributes #0 = { flatten noipa nooutline denormal_fpenv(preservesign|ieee, float: dynamic) memory(target_mem: read) }
"""
COLOURS = {
    "number": "f0x400921FB54442D18 0x1.8p3 +inf -qnan +snan(0x1)",
    "type": "b64",
    "modifier": "dead_on_return prefalign flatten noipa nooutline denormal_fpenv elementwise nsz",
}
DESCRIBED = """
    f0x400921FB54442D18 0x1.8p3 +inf -qnan +snan 0.1 b64 dead_on_return prefalign fmaximumnum elementwise nsz flatten
    noipa nooutline denormal_fpenv preservesign target_mem @llvm.structured.alloca target_cpu"""
OFFERED = {
    "atomicrmw fm|aximumnum": "fmaximumnum fminimumnum",
    "atomicrmw e|lementwise": "elementwise",
    "sitofp n|sz": "nsz nnan",
    "{ f|latten": "flatten",
    "flatten n|oipa": "noipa nooutline",
    "nooutline d|enormal": "denormal_fpenv",
    "memory(t|arget": "target_mem:",
    "#0 p|refalign": "prefalign",
    "ptr @llvm.struct|ured": "@llvm.structured.alloca",
}


def test_llvm_23_reads_the_text(tool):
    subprocess.run([tool("clang-23"), "-cc1", "-x", "ir", "-emit-llvm", "-o", "-"], input=TEXT, text=True, check=True)


async def test_there_is_no_error_and_nothing_to_format(editor):
    buffer = editor.open(TEXT)
    assert [each.message for each in await buffer.analysed() if each.severity <= lsp.DiagnosticSeverity.Warning] == []
    assert not await buffer.ask("formatting", options=lsp.FormattingOptions(2, True))


async def test_each_has_a_colour(editor):
    buffer = editor.open(TEXT)
    found = " | ".join(decoded(buffer, await buffer.ask("semanticTokens/full"))).split(" | ")
    wanted = [f"{word} {colour}" for colour, words in COLOURS.items() for word in words.split()]
    assert [each for each in wanted if each not in found] == []


async def test_each_has_a_hover(editor):
    buffer = editor.open(TEXT)
    places = {word: buffer.position(TEXT.index(word) + 1) for word in DESCRIBED.split()}
    assert [word for word, place in places.items() if not await buffer.ask("hover", position=place)] == []


async def test_each_is_offered(editor):
    buffer, missing = editor.open(TEXT), []
    for needle, words in OFFERED.items():
        items = (await buffer.ask("completion", position=buffer.at(needle))).items
        missing += [word for word in words.split() if not any(item.label.startswith(word) for item in items)]
    assert missing == []
